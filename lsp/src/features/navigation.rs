//! From a name to its definitions and its other occurrences, and renaming them all.

use std::collections::HashMap;
use std::rc::Rc;

use fourtrack_lang::{Span, is_identifier, is_keyword};
use lsp_types::{
    DocumentHighlight, DocumentHighlightParams, GotoDefinitionParams, GotoDefinitionResponse, Location,
    PrepareRenameResponse, Range, ReferenceParams, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use rustc_hash::FxHashSet;

use super::{Selection, place};
use crate::files::{File, Workspace};
use crate::index::{Occurrence, OccurrenceId, Reference};
use crate::program::{ModuleRef, PartId, Program, Target};
use crate::server::Refusal;

pub fn definitions(
    workspace: &Workspace,
    params: GotoDefinitionParams,
) -> Result<Option<GotoDefinitionResponse>, Refusal> {
    let params = &params.text_document_position_params;
    let of_name = || Selection::of(workspace, params).map(|it| locations(&it.program, &it.target));
    let found = included_file(workspace, params).map(|location| vec![location]).or_else(of_name);
    Ok(found.filter(|locations| !locations.is_empty()).map(GotoDefinitionResponse::Array))
}

fn included_file(workspace: &Workspace, params: &TextDocumentPositionParams) -> Option<Location> {
    let (file, offset) = place(workspace, params)?;
    let mut includes = file.index().modules.iter().flat_map(|module| &module.includes);
    let (path, _) = includes.find(|(_, span)| span.range().contains(&offset))?;
    Some(Location::new(workspace.at(&file.neighbour(path)?)?.uri.clone(), Range::default()))
}

/// The places of the names in a target's definitions.
fn locations(program: &Program, target: &Target) -> Vec<Location> {
    let definitions = program.definitions_of(target).into_iter();
    definitions.map(|(part, id)| program.parts[part].file.location(program.index(part).name_of(id).span)).collect()
}

/// An occurrence of the selected name.
struct Use {
    file: Rc<File>,
    occurrence: OccurrenceId,
    /// It is in the host's definitions, or in a package outside the workspace.
    is_foreign: bool,
}

impl Use {
    fn name(&self) -> &Occurrence {
        &self.file.index().occurrences[self.occurrence]
    }

    fn is_definition(&self) -> bool {
        let index = self.file.index();
        index.definitions_named(&self.name().name).iter().any(|&id| index.definitions[id].occurrence == self.occurrence)
    }
}

impl Selection {
    fn name(&self) -> &Occurrence {
        &self.file.index().occurrences[self.occurrence]
    }

    /// The uses in one part of a program. `is_meant` tells the selected target from others.
    fn uses_in(&self, program: &Program, part: PartId, is_meant: &mut dyn FnMut(Target) -> bool) -> Vec<Use> {
        let file = &program.parts[part].file;
        let is_foreign = program.parts[part].is_foreign;
        let named = file.index().occurrences.iter().enumerate().filter(|(_, it)| it.name == self.name().name);
        let meant = named.filter(|&(id, _)| program.resolve(part, id).is_some_and(&mut *is_meant));
        let mut uses: Vec<Use> =
            meant.map(|(occurrence, _)| Use { file: file.clone(), occurrence, is_foreign }).collect();
        uses.sort_by_key(|it| it.name().span.start);
        uses
    }

    /// Its uses in its own program, and in the other programs of the workspace that share a definition of it.
    fn uses(&self, workspace: &Workspace) -> Vec<Use> {
        let mut uses = Vec::new();
        for part in 0..self.program.parts.len() {
            uses.extend(self.uses_in(&self.program, part, &mut |target| target == self.target));
        }
        let is_variable = match self.target {
            Target::Local(part, id) => {
                self.program.index(part).definitions[id].kind != crate::index::DefinitionKind::Field
            }
            _ => self.target == Target::Unknown,
        };
        let mut searched: Vec<Rc<File>> = self.program.parts.iter().map(|part| part.file.clone()).collect();
        let defined = locations(&self.program, &self.target);
        let spelling = self.file.text.slice(self.name().span).trim_start_matches('@');
        for file in if is_variable { Vec::new() } else { workspace.all_files() } {
            if !file.text.contains(spelling) || searched.iter().any(|known| known.is_same(&file)) {
                continue;
            }
            let program = Program::of(workspace, &file);
            let mut is_meant = |target: Target| match target {
                Target::Library(_) | Target::Module(ModuleRef::Library(_)) => target == self.target,
                _ => locations(&program, &target).iter().any(|location| defined.contains(location)),
            };
            for (part, file) in program.parts.iter().map(|part| &part.file).enumerate() {
                if !searched.iter().any(|known| known.is_same(file)) {
                    uses.extend(self.uses_in(&program, part, &mut is_meant));
                    searched.push(file.clone());
                }
            }
        }
        // A file may be included twice.
        let mut seen = FxHashSet::default();
        uses.retain(|it| seen.insert((it.file.uri.as_str().to_owned(), it.name().span)));
        uses
    }
}

pub fn references(workspace: &Workspace, params: ReferenceParams) -> Result<Option<Vec<Location>>, Refusal> {
    Ok(Selection::of(workspace, &params.text_document_position).map(|selection| {
        let uses = selection.uses(workspace).into_iter();
        let wanted = uses.filter(|it| params.context.include_declaration || !it.is_definition());
        wanted.map(|it| it.file.location(it.name().span)).collect()
    }))
}

pub fn highlights(
    workspace: &Workspace,
    params: DocumentHighlightParams,
) -> Result<Option<Vec<DocumentHighlight>>, Refusal> {
    Ok(Selection::of(workspace, &params.text_document_position_params).map(|selection| {
        let Selection { program, target, file, .. } = &selection;
        let uses = selection.uses_in(program, program.subject, &mut |other| other == *target);
        uses.iter().map(|it| DocumentHighlight { range: file.text.range(it.name().span.range()), kind: None }).collect()
    }))
}

/// The uses of a name that can be renamed without changing what the program does.
fn renamable(workspace: &Workspace, params: &TextDocumentPositionParams) -> Result<(Selection, Vec<Use>), Refusal> {
    let selection = Selection::of(workspace, params).ok_or_else(|| Refusal::new("there is no known name here"))?;
    let uses = selection.uses(workspace);
    let obstacle = match selection.target {
        Target::Library(_) | Target::Module(ModuleRef::Library(_)) => "it is the library's",
        _ if !uses.iter().any(Use::is_definition) => "its definition was not found",
        _ if uses.iter().any(|it| it.is_foreign) => "it is the host's or a package's",
        _ if uses.iter().any(|it| it.name().is_fixed) => "it is also a field, a keyword or a part of another name",
        _ if uses.iter().any(|it| !it.file.index().syntax_faults.is_empty()) => "a file that has it has syntax errors",
        _ => return Ok((selection, uses)),
    };
    Err(Refusal::new(format!("`{}` can't be renamed: {obstacle}", selection.name().name)))
}

/// The range of a name, without the `@` of a macro's.
fn bare_range(file: &File, span: Span) -> Range {
    file.text.range(span.range().start + usize::from(file.text.slice(span).starts_with('@'))..span.range().end)
}

pub fn prepare_rename(
    workspace: &Workspace,
    params: TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>, Refusal> {
    let (selection, _) = renamable(workspace, &params)?;
    Ok(Some(PrepareRenameResponse::Range(bare_range(&selection.file, selection.name().span))))
}

#[expect(clippy::mutable_key_type, reason = "the protocol's types have URIs as keys")]
pub fn rename(workspace: &Workspace, params: RenameParams) -> Result<Option<WorkspaceEdit>, Refusal> {
    let (selection, uses) = renamable(workspace, &params.text_document_position)?;
    let sigil = if selection.name().name.starts_with('@') { "@" } else { "" };
    let new = params.new_name.strip_prefix(sigil).unwrap_or(&params.new_name);
    if !is_identifier(new) || is_keyword(new) {
        return Err(Refusal::new(format!("`{new}` is not a name")));
    }
    let whole = format!("{sigil}{new}");
    if whole != *selection.name().name && uses.iter().any(|it| is_taken(&selection, it, &whole)) {
        return Err(Refusal::new(format!("`{whole}` has another meaning there already")));
    }
    let mut changes: HashMap<_, Vec<TextEdit>> = HashMap::new();
    for it in &uses {
        changes
            .entry(it.file.uri.clone())
            .or_default()
            .push(TextEdit::new(bare_range(&it.file, it.name().span), new.into()));
    }
    Ok(Some(WorkspaceEdit::new(changes)))
}

/// Would the new name mean something else at this use, or hide something that is used in the variable's scope?
fn is_taken(selection: &Selection, at: &Use, new: &str) -> bool {
    let index = at.file.index();
    let is_plain = |it: &&Occurrence| matches!(it.reference, Reference::Global | Reference::Local(_));
    let mut namesakes = index.occurrences.iter().filter(|it| *it.name == *new).filter(is_plain);
    let is_hidden = is_plain(&at.name()) && index.lineage(at.name().scope).any(|scope| scope.names.contains_key(new));
    is_hidden
        || at.is_definition()
            && match &selection.target {
                Target::Local(_, first) => {
                    let home = &index.scopes[index.name_of(*first).scope];
                    namesakes.any(|it| index.lineage(it.scope).any(|scope| std::ptr::eq(scope, home)))
                }
                Target::Global(namespace, _) => match selection.program.lookup(*namespace, &new.into()) {
                    Some(Target::Library(_)) | None => namesakes.any(|it| matches!(it.reference, Reference::Global)),
                    Some(_) => true,
                },
                _ => namesakes.any(|it| matches!(it.reference, Reference::Global)),
            }
}
