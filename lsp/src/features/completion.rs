//! Completion of names, members, keywords, keyword arguments, packages and LaTeX symbols.
//!
//! A name is put at the cursor in a copy of the file. So the copy is more often valid, and its index tells the scope.

use std::collections::BTreeSet;
use std::rc::Rc;

use fourtrack_lang::{KEYWORDS, Name, SOFT_KEYWORDS, is_identifier, is_name_char, is_name_start};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionParams, CompletionResponse, CompletionTextEdit,
    Documentation, Range, TextEdit,
};
use rustc_hash::FxHashSet;

use super::descriptions::{declarations, describe};
use super::{matches_loosely, place};
use crate::calls::callee_for_keyword;
use crate::files::{File, Workspace};
use crate::index::{DefinitionKind, OccurrenceId, Reference};
use crate::program::{ModuleRef, Program, Shape, Target};
use crate::server::Refusal;
use crate::{latex, library};

/// It ends the name at the cursor, which so is no keyword, and none that the file has.
const MARK: &str = "ˍ";
/// A longer list comes without docstrings, and the client asks again after the next letter.
const MOST_DESCRIBED: usize = 40;

/// A name, and what it means unless it is a keyword.
type Candidate = (Name, Option<Target>);

pub fn complete(workspace: &Workspace, params: CompletionParams) -> Result<Option<CompletionResponse>, Refusal> {
    let Some((file, offset)) = place(workspace, &params.text_document_position) else { return Ok(None) };
    let symbols = latex::name_start(&file.text[..offset]).map(|start| symbols(&file, start..offset));
    let list = symbols.filter(|list| !list.items.is_empty()).or_else(|| names(workspace, &file, offset));
    Ok(Some(CompletionResponse::List(list.unwrap_or_default())))
}

fn edit(range: Range, text: &str) -> Option<CompletionTextEdit> {
    Some(CompletionTextEdit::Edit(TextEdit::new(range, text.to_owned())))
}

fn symbols(file: &File, typed: std::ops::Range<usize>) -> CompletionList {
    let start = &file.text[typed.clone()];
    let mut names = latex::names(start);
    names.retain(|name| name != start);
    names.insert(0, start.to_owned());
    let items = names.into_iter().filter_map(|name| {
        let symbol = latex::symbol(&name)?;
        Some(CompletionItem {
            kind: Some(CompletionItemKind::TEXT),
            text_edit: edit(file.text.range(typed.clone()), &symbol),
            filter_text: Some(name.clone()),
            ..CompletionItem::new_simple(name, symbol)
        })
    });
    // Only common names are listed before they are written out.
    CompletionList { is_incomplete: true, items: items.collect() }
}

fn names(workspace: &Workspace, file: &File, offset: usize) -> Option<CompletionList> {
    let (before, after) = file.text.split_at(offset);
    // A leading digit is a coefficient, and a leading `!` an operator.
    let word = before[before.trim_end_matches(is_name_char).len()..].trim_start_matches(|it| !is_name_start(it));
    let stem = &before[..offset - word.len()];
    let last_word = &stem[stem.trim_end_matches(|it| is_name_char(it) || it == '.').len()..];
    if word.is_empty() && last_word.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let start = stem.strip_suffix('@').unwrap_or(stem).len();
    let typed = &before[start..];
    let copy = Rc::new(File::new(file.uri.clone(), [before, MARK, after].concat(), file.version));
    let occurrence =
        copy.index().occurrence_at(offset).filter(|&it| copy.index().occurrences[it].name.contains(MARK))?;
    let program = Program::of(workspace, &copy);

    let mut seen = FxHashSet::default();
    let fits = |name: &str| {
        let first = |text: &str| text.chars().next().map(|first| first.to_ascii_lowercase());
        let is_name = is_identifier(name.trim_start_matches('@')) || KEYWORDS.contains(&name) || name.contains(' ');
        is_name
            && !name.contains(MARK)
            && (typed.is_empty() || first(name) == first(typed))
            && matches_loosely(name, typed)
    };
    let candidates = candidates(&program, occurrence, &mut |name| fits(name) && seen.insert(name.clone()));
    let is_described = candidates.len() <= MOST_DESCRIBED;
    let items = candidates.into_iter().map(|(name, target)| CompletionItem {
        label: name.to_string(),
        kind: Some(kind(&program, target.as_ref())),
        sort_text: Some(format!("{}{}{name}", u8::from(!name.starts_with(typed)), rank(target.as_ref()))),
        text_edit: edit(file.text.range(start..offset), &name),
        documentation: target
            .filter(|_| is_described)
            .and_then(|it| describe(&program, &it))
            .map(Documentation::MarkupContent),
        ..CompletionItem::default()
    });
    let keywords = keyword_arguments(&program, &before[..start]).into_iter().filter(|name| fits(name));
    let keywords = keywords.map(|name| CompletionItem {
        label: format!("{name} ="),
        kind: Some(CompletionItemKind::PROPERTY),
        sort_text: Some(format!("{}0{name}", u8::from(!name.starts_with(typed)))),
        text_edit: edit(file.text.range(start..offset), &format!("{name} = ")),
        filter_text: Some(name),
        ..CompletionItem::default()
    });
    Some(CompletionList { is_incomplete: !is_described, items: items.chain(keywords).collect() })
}

/// The keywords of the function whose next argument starts after `before`.
fn keyword_arguments(program: &Program, before: &str) -> BTreeSet<String> {
    let callee = callee_for_keyword(before).and_then(|at| program.index(program.subject).occurrence_at(at));
    let target = callee.and_then(|callee| program.resolve(program.subject, callee));
    let methods = target.iter().flat_map(|target| declarations(program, target)).filter_map(|it| it.method);
    let written = methods.flat_map(|method| method.keywords).filter(|keyword| !keyword.ends_with("..."));
    written.filter_map(|keyword| keyword.split(|letter| !is_name_char(letter)).next().map(str::to_owned)).collect()
}

/// What may stand in the place of a name, nearest first.
fn candidates(program: &Program, id: OccurrenceId, is_wanted: &mut dyn FnMut(&Name) -> bool) -> Vec<Candidate> {
    let part = program.subject;
    let index = program.index(part);
    let occurrence = &index.occurrences[id];
    let namespace = program.namespace_of(part, id);
    let mut found = Vec::new();
    let mut offer = |name: Name, meaning: &dyn Fn(&Name) -> Option<Target>| {
        if is_wanted(&name) {
            let target = meaning(&name);
            found.push((name, target));
        }
    };
    match &occurrence.reference {
        Reference::Member(owner) => {
            let Some(owner) = owner.as_ref().and_then(|owner| program.shape(part, owner)) else { return found };
            let names = match &owner {
                Shape::Module(module) => program.names_in(*module, true),
                Shape::Fields(part, fields) => {
                    fields.iter().map(|&it| program.index(*part).name_of(it).name.clone()).collect()
                }
                Shape::Collection(_) => Vec::new(),
            };
            for name in names {
                offer(name, &|name| program.member(&owner, name).or(Some(Target::Unknown)));
            }
        }
        Reference::Path(0) => {
            for name in library::modules() {
                offer(name.into(), &|name| program.package(name).map(Target::Module));
            }
        }
        Reference::Path(_) | Reference::Global | Reference::Local(_) => {
            for (name, definition) in index.lineage(occurrence.scope).flat_map(|scope| &scope.names) {
                if let Some(definition) = definition {
                    offer(name.clone(), &|_| Some(Target::Local(part, *definition)));
                }
            }
            let own = program.names_in(ModuleRef::Program(namespace), true);
            let used = program.used_by(namespace).flat_map(|module| program.names_in(module, false));
            for name in own.into_iter().chain(used).chain(["Base", "Core", "Main"].map(Name::from)) {
                offer(name, &|name| program.lookup(namespace, name).or(Some(Target::Unknown)));
            }
            for &keyword in KEYWORDS.iter().chain(SOFT_KEYWORDS) {
                offer(keyword.into(), &|_| None);
            }
        }
    }
    found
}

fn rank(target: Option<&Target>) -> u8 {
    match target {
        Some(Target::Local(..)) => 0,
        Some(Target::Global(..) | Target::Module(ModuleRef::Program(_)) | Target::Unknown) => 1,
        None => 2,
        Some(Target::Library(_) | Target::Module(ModuleRef::Library(_))) => 3,
    }
}

fn kind(program: &Program, target: Option<&Target>) -> CompletionItemKind {
    let definition = match target {
        None => return CompletionItemKind::KEYWORD,
        Some(Target::Module(_)) => return CompletionItemKind::MODULE,
        Some(Target::Library(declared)) if declared.is_function() => return CompletionItemKind::FUNCTION,
        Some(Target::Library(declared)) if declared.is_type() => return CompletionItemKind::STRUCT,
        Some(Target::Library(_)) => return CompletionItemKind::CONSTANT,
        Some(target) => program.definitions_of(target).into_iter().next(),
    };
    match definition.map(|(part, id)| program.index(part).definitions[id].kind) {
        Some(DefinitionKind::Function | DefinitionKind::Macro) => CompletionItemKind::FUNCTION,
        Some(DefinitionKind::Struct | DefinitionKind::Type) => CompletionItemKind::STRUCT,
        Some(DefinitionKind::Constant) => CompletionItemKind::CONSTANT,
        Some(DefinitionKind::Field) => CompletionItemKind::FIELD,
        Some(DefinitionKind::TypeVariable) => CompletionItemKind::TYPE_PARAMETER,
        _ => CompletionItemKind::VARIABLE,
    }
}
