//! Signature help: the methods of the call around the cursor. The call is found by its lexemes, as it is seldom whole.

use fourtrack_lang::{Lexeme, LexemeKind, is_keyword, is_name_char, lex};
use lsp_types::{
    Documentation, ParameterInformation, ParameterLabel, SignatureHelp, SignatureHelpParams, SignatureInformation,
};

use super::descriptions::{Method, declarations, docstrings, markdown};
use super::{Selection, place};
use crate::files::{LARGEST_FILE, Workspace};
use crate::server::Refusal;

/// A bracket that is open at the cursor.
#[derive(Default)]
struct Call<'a> {
    /// The offset of the callee's name, if the bracket is a call's.
    callee: Option<usize>,
    /// How many positional arguments come before the one at hand.
    position: usize,
    is_after_semicolon: bool,
    /// The keyword that the argument at hand is for.
    keyword: Option<&'a str>,
}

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

/// The innermost call that `before` leaves open.
fn open_call(before: &str) -> Option<Call<'_>> {
    let lexemes = lex(before);
    let text = |lexeme: &Lexeme| &before[lexeme.span.range()];
    let mut open: Vec<Call> = Vec::new();
    // The name that a bracket right here would call, as in `f(`, `f.(` and `T{S}(`.
    let mut callee = None;
    let mut type_names = Vec::new();
    for (at, lexeme) in lexemes.iter().enumerate() {
        let touching = callee.take().filter(|_| !lexeme.spaced);
        match (lexeme.kind, open.last_mut()) {
            (LexemeKind::Word | LexemeKind::MacroName, _) if !is_keyword(text(lexeme)) => {
                callee = Some(lexeme.span.range().start);
            }
            (LexemeKind::Operator, _) if text(lexeme) == "." => callee = touching,
            (LexemeKind::OpenRound, _) => open.push(Call { callee: touching, ..Call::default() }),
            (LexemeKind::OpenSquare | LexemeKind::OpenCurly, _) => {
                type_names.extend((lexeme.kind == LexemeKind::OpenCurly).then_some(touching));
                open.push(Call::default());
            }
            (LexemeKind::CloseRound | LexemeKind::CloseSquare | LexemeKind::CloseCurly, _) => {
                callee = type_names.pop_if(|_| lexeme.kind == LexemeKind::CloseCurly).flatten();
                open.pop();
            }
            (LexemeKind::Comma, Some(call)) => call.position += usize::from(call.keyword.take().is_none()),
            (LexemeKind::Semicolon, Some(call)) => (call.is_after_semicolon, call.keyword) = (true, None),
            (LexemeKind::Operator, Some(call)) if text(lexeme) == "=" => call.keyword = Some(text(&lexemes[at - 1])),
            _ => {}
        }
    }
    open.into_iter().rfind(|call| call.callee.is_some())
}
