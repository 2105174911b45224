//! The outline of a document, and the search for a definition in the workspace.

use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, OneOf, SymbolKind, WorkspaceSymbol,
    WorkspaceSymbolParams, WorkspaceSymbolResponse,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::descriptions::declaration;
use super::matches_loosely;
use crate::files::{File, Workspace};
use crate::index::{DefinitionId, DefinitionKind, Index, Reference};
use crate::server::Refusal;

const MOST_FOUND: usize = 500;
/// What lies deeper in modules is listed beside them, since clients limit how deep a message may nest.
const DEEPEST_OUTLINE: usize = 20;

/// The globals, the methods and the fields of structs. A variable counts where it is first assigned.
fn listed(index: &Index) -> impl Iterator<Item = DefinitionId> {
    let mut variables = FxHashSet::default();
    (0..index.definitions.len()).filter(move |&id| {
        let definition = &index.definitions[id];
        let name = index.name_of(id);
        match definition.kind {
            DefinitionKind::Field => definition.container.is_some_and(|outer| {
                matches!(index.name_of(outer).reference, Reference::Global)
                    && index.definitions[outer].kind == DefinitionKind::Struct
            }),
            _ if matches!(name.reference, Reference::Local(_)) || name.name.trim_matches('_').is_empty() => false,
            DefinitionKind::Variable => variables.insert((index.module_of(definition.occurrence), &name.name)),
            _ => true,
        }
    })
}

fn kind(kind: DefinitionKind) -> SymbolKind {
    match kind {
        DefinitionKind::Module => SymbolKind::MODULE,
        DefinitionKind::Struct => SymbolKind::STRUCT,
        DefinitionKind::Type => SymbolKind::CLASS,
        DefinitionKind::Function | DefinitionKind::Macro => SymbolKind::FUNCTION,
        DefinitionKind::Constant => SymbolKind::CONSTANT,
        DefinitionKind::Variable | DefinitionKind::Parameter => SymbolKind::VARIABLE,
        DefinitionKind::TypeVariable => SymbolKind::TYPE_PARAMETER,
        DefinitionKind::Field => SymbolKind::FIELD,
    }
}

pub fn of_document(
    workspace: &Workspace,
    params: DocumentSymbolParams,
) -> Result<Option<DocumentSymbolResponse>, Refusal> {
    let Some(file) = workspace.get(&params.text_document.uri) else { return Ok(None) };
    let index = file.index();
    let mut children: FxHashMap<Option<DefinitionId>, Vec<DefinitionId>> = FxHashMap::default();
    let mut depths: FxHashMap<DefinitionId, usize> = FxHashMap::default();
    for id in listed(index) {
        let container = index.definitions[id].container;
        let parent = container.filter(|outer| depths.get(outer).is_some_and(|&depth| depth < DEEPEST_OUTLINE));
        depths.insert(id, parent.map_or(0, |parent| depths[&parent] + 1));
        children.entry(parent).or_default().push(id);
    }
    Ok(Some(DocumentSymbolResponse::Nested(outline(&file, None, &mut children))))
}

fn outline(
    file: &File,
    parent: Option<DefinitionId>,
    children: &mut FxHashMap<Option<DefinitionId>, Vec<DefinitionId>>,
) -> Vec<DocumentSymbol> {
    let index = file.index();
    let ids = children.remove(&parent).unwrap_or_default();
    let symbol = |id: DefinitionId| {
        let definition = &index.definitions[id];
        #[expect(deprecated, reason = "the struct has no constructor")]
        DocumentSymbol {
            name: index.name_of(id).name.to_string(),
            detail: definition.signature.as_ref().map(|_| declaration(&file.text, index, id).heading),
            kind: kind(definition.kind),
            range: file.text.range(definition.span.range()),
            selection_range: file.text.range(index.name_of(id).span.range()),
            children: Some(outline(file, Some(id), children)),
            tags: None,
            deprecated: None,
        }
    };
    ids.into_iter().map(symbol).collect()
}

pub fn of_workspace(
    workspace: &Workspace,
    params: WorkspaceSymbolParams,
) -> Result<Option<WorkspaceSymbolResponse>, Refusal> {
    let files = workspace.all_files();
    let all = files.iter().flat_map(|file| listed(file.index()).map(move |id| (file, id, file.index().name_of(id))));
    let mut found: Vec<_> = all.filter(|(.., name)| matches_loosely(&name.name, &params.query)).collect();
    found.sort_by_key(|(.., name)| (!name.name.contains(&params.query), name.name.len()));
    let symbols = found.into_iter().take(MOST_FOUND).map(|(file, id, name)| {
        let definition = &file.index().definitions[id];
        WorkspaceSymbol {
            name: name.name.to_string(),
            kind: kind(definition.kind),
            container_name: definition.container.map(|outer| file.index().name_of(outer).name.to_string()),
            location: OneOf::Left(file.location(name.span)),
            tags: None,
            data: None,
        }
    });
    Ok(Some(WorkspaceSymbolResponse::Nested(symbols.collect())))
}
