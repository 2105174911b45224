//! Signature help: the methods of the call around the cursor.

use fourtrack_lang::is_name_char;
use lsp_types::{
    Documentation, ParameterInformation, ParameterLabel, SignatureHelp, SignatureHelpParams, SignatureInformation,
};

use super::descriptions::{Method, declarations, docstrings, markdown};
use super::{Selection, place};
use crate::calls::{Call, open_call};
use crate::files::{LARGEST_FILE, Workspace};
use crate::server::Refusal;

pub fn help(workspace: &Workspace, params: SignatureHelpParams) -> Result<Option<SignatureHelp>, Refusal> {
    let place = place(workspace, &params.text_document_position_params).filter(|&(_, offset)| offset <= LARGEST_FILE);
    Ok(place.and_then(|(file, offset)| {
        let call = open_call(&file.text[..offset])?;
        let Selection { program, target, .. } = Selection::at(workspace, file.clone(), call.callee?)?;
        let declarations = declarations(&program, &target);
        let shared = docstrings(&target, &declarations).into_iter().next();
        let methods = declarations.iter().filter_map(|it| Some((it.method.as_ref()?, it.docstring.clone())));
        let signatures: Vec<SignatureInformation> =
            methods.map(|(method, docstring)| information(method, docstring.or(shared.clone()), &call)).collect();
        let active = signatures.iter().position(|signature| signature.active_parameter.is_some()).unwrap_or(0);
        let active_parameter = signatures.get(active)?.active_parameter;
        Some(SignatureHelp { signatures, active_signature: Some(active as u32), active_parameter })
    }))
}

fn information(method: &Method, docstring: Option<String>, call: &Call) -> SignatureInformation {
    let (label, places) = method.label();
    let units = |offset: usize| label[..offset].encode_utf16().count() as u32;
    let parameter = |place: std::ops::Range<usize>| ParameterInformation {
        label: ParameterLabel::LabelOffsets([units(place.start), units(place.end)]),
        documentation: None,
    };
    SignatureInformation {
        parameters: Some(places.into_iter().map(parameter).collect()),
        documentation: docstring.map(|text| Documentation::MarkupContent(markdown(text))),
        active_parameter: active_parameter(method, call).map(|index| index as u32),
        label,
    }
}

fn active_parameter(method: &Method, call: &Call) -> Option<usize> {
    let repeated = |parameters: &[String]| parameters.iter().position(|parameter| parameter.ends_with("..."));
    let keyword = match call.keyword {
        Some(name) => {
            method.keywords.iter().position(|it| it.split(|letter| !is_name_char(letter)).next() == Some(name))
        }
        None if call.is_after_semicolon => (!method.keywords.is_empty()).then_some(0),
        None if call.position < method.positional.len() => return Some(call.position),
        None => return repeated(&method.positional),
    };
    Some(method.positional.len() + keyword.or_else(|| repeated(&method.keywords))?)
}
