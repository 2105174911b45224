//! What one file defines and mentions, found from its syntax alone. What a global name means is left to the program.
//!
//! Modules, scopes, definitions and occurrences refer to each other by their places in the lists of the [`Index`].

mod definitions;
mod macros;
mod modules;
mod scopes;
mod walk;

use fourtrack_lang::{Diagnostic, FileId, Name, Span, recover};
use rustc_hash::{FxHashMap, FxHashSet};

pub type ModuleId = usize;
pub type ScopeId = usize;
pub type DefinitionId = usize;
pub type OccurrenceId = usize;

#[derive(Default)]
pub struct Index {
    pub syntax_faults: Vec<Diagnostic>,
    /// The first is the file's top level, which belongs to the module that includes it. A parent comes before its children.
    pub modules: Vec<Module>,
    pub scopes: Vec<Scope>,
    pub definitions: Vec<Definition>,
    pub occurrences: Vec<Occurrence>,
    pub macro_calls: Vec<MacroCall>,
    /// Code that may rightly name what doesn't exist: quotes, and branches for other versions of Julia.
    pub tentative: Vec<Span>,
    by_name: FxHashMap<Name, Vec<DefinitionId>>,
}

#[derive(Default)]
pub struct Module {
    pub parent: ModuleId,
    /// The file's top level has none.
    pub definition: Option<DefinitionId>,
    pub is_bare: bool,
    pub globals: FxHashSet<Name>,
    pub exports: FxHashSet<Name>,
    /// Each imported name, and the last part of its path.
    pub imports: Vec<(Name, OccurrenceId)>,
    /// The modules whose exports it uses.
    pub usings: Vec<OccurrenceId>,
    pub includes: Vec<(String, Span)>,
    /// It includes a file whose path is computed.
    pub includes_unknown: bool,
    /// It evaluates code, which may define any name.
    pub evaluates: bool,
    /// It may export more than `exports`, by evaluating code or through `@reexport`.
    pub exports_unknown: bool,
}

pub struct Scope {
    pub module: ModuleId,
    /// A module's own scope has none, and no locals.
    pub parent: Option<ScopeId>,
    /// Each name that it declares, with its first definition. A name that it declares `global` has none.
    pub names: FxHashMap<Name, Option<DefinitionId>>,
}

pub struct Definition {
    pub kind: DefinitionKind,
    /// Its name.
    pub occurrence: OccurrenceId,
    /// The whole statement, or the parameter or field.
    pub span: Span,
    /// The module, type or function that it stands in.
    pub container: Option<DefinitionId>,
    pub docstring: Option<String>,
    pub signature: Option<Signature>,
    /// What a variable or a field holds, or a function returns.
    pub value: Option<Value>,
    /// It is a macro that defines no name but those in its arguments.
    pub is_hygienic: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DefinitionKind {
    Module,
    Struct,
    /// An abstract or a primitive type, or an enum.
    Type,
    Function,
    Macro,
    Constant,
    Variable,
    Parameter,
    TypeVariable,
    Field,
}

pub struct Signature {
    pub callee: Span,
    pub positional: Vec<Span>,
    pub keywords: Vec<Span>,
    /// The result's type and the `where` clauses.
    pub rest: Span,
}

/// A name in the text.
pub struct Occurrence {
    pub name: Name,
    pub span: Span,
    pub scope: ScopeId,
    pub reference: Reference,
    /// Its spelling means more than the variable, as a keyword's does. So it can't be renamed.
    pub is_fixed: bool,
}

pub enum Reference {
    Global,
    /// A local variable or a field, by its first definition.
    Local(DefinitionId),
    /// It follows a dot.
    Member(Option<Value>),
    /// It starts the path of an import, after so many dots.
    Path(usize),
}

/// What the syntax tells about a value, as far as that leads to its fields.
#[derive(Clone)]
pub enum Value {
    /// That of a name.
    Name(OccurrenceId),
    /// An instance of the named type, or what the named function returns.
    MadeBy(OccurrenceId),
    /// A collection of these.
    Collection(Box<Value>),
    /// An element of this.
    Element(Box<Value>),
    /// A named tuple with these fields.
    Record(Vec<DefinitionId>),
}

pub struct MacroCall {
    pub name: OccurrenceId,
    /// The top-level statement around it, if it stands in a local scope.
    pub statement: Option<Span>,
}

impl Index {
    pub fn of(text: &str) -> Index {
        let code = recover(FileId(0), text);
        Index { syntax_faults: code.faults, ..walk::index(&code.tree, text) }
    }

    /// The name at an offset, or else the one that ends there.
    pub fn occurrence_at(&self, offset: usize) -> Option<OccurrenceId> {
        let within = |occurrence: &Occurrence| occurrence.span.range().contains(&offset);
        let before = |occurrence: &Occurrence| occurrence.span.range().end == offset;
        let is_word = |occurrence: &Occurrence| occurrence.name.starts_with(fourtrack_lang::is_name_start);
        let find = |fits: &dyn Fn(&Occurrence) -> bool| self.occurrences.iter().rposition(fits);
        find(&|it| within(it) && is_word(it)).or_else(|| find(&before)).or_else(|| find(&within))
    }

    pub fn definitions_named(&self, name: &str) -> &[DefinitionId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn name_of(&self, definition: DefinitionId) -> &Occurrence {
        &self.occurrences[self.definitions[definition].occurrence]
    }

    pub fn module_of(&self, occurrence: OccurrenceId) -> ModuleId {
        self.scopes[self.occurrences[occurrence].scope].module
    }

    /// The innermost module whose text has this offset.
    pub fn module_at(&self, offset: usize) -> ModuleId {
        let covers = |definition: DefinitionId| self.definitions[definition].span.range().contains(&offset);
        self.modules.iter().rposition(|module| module.definition.is_some_and(covers)).unwrap_or(0)
    }

    /// A scope, and those around it.
    pub fn lineage(&self, scope: ScopeId) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(&self.scopes[scope]), |scope| Some(&self.scopes[scope.parent?]))
    }

    pub fn fields_of(&self, structure: DefinitionId) -> impl Iterator<Item = DefinitionId> {
        let end = self.definitions[structure].span.end;
        let within =
            (structure + 1..self.definitions.len()).take_while(move |&id| self.definitions[id].span.end <= end);
        within.filter(move |&id| {
            self.definitions[id].kind == DefinitionKind::Field && self.definitions[id].container == Some(structure)
        })
    }
}
