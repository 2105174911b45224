//! Binds names by Julia's rules of scope.
//!
//! Lowering does the same, but only for valid code whose macros have run, and it keeps no place for a declaration.

use fourtrack_lang::{Head, Node, Span};

use super::walk::Walker;
use super::{Definition, DefinitionId, DefinitionKind, OccurrenceId, Reference, Scope, ScopeId, Value};

#[derive(Clone, Copy)]
pub struct Binding {
    pub reach: Reach,
    pub kind: DefinitionKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// The variable of an enclosing local scope, or else a new one.
    Nearest,
    Local,
    Global,
}

impl Binding {
    pub const ASSIGNED: Binding = Binding { reach: Reach::Nearest, kind: DefinitionKind::Variable };

    pub fn local(kind: DefinitionKind) -> Binding {
        Binding { reach: Reach::Local, kind }
    }

    pub fn global(kind: DefinitionKind) -> Binding {
        Binding { reach: Reach::Global, kind }
    }
}

impl Walker<'_> {
    pub fn open_scope(&mut self) {
        let module = self.index.scopes[self.scope].module;
        self.index.scopes.push(Scope { module, parent: Some(self.scope), names: Default::default() });
        self.scope = self.index.scopes.len() - 1;
    }

    /// Walks in a scope, and returns to the present one.
    pub fn within<T>(&mut self, scope: ScopeId, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = walk(self);
        self.scope = outer;
        result
    }

    /// Walks in a new scope.
    pub fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.within(self.scope, |walker| {
            walker.open_scope();
            walk(walker)
        })
    }

    /// Binds the names on the left of an assignment, or in a parameter. `span` is the whole definition's.
    pub fn pattern(&mut self, node: &Node, binding: Binding, value: Option<Value>, span: Span) {
        match node.as_expr() {
            None if let Some(name) = node.as_symbol() => {
                let id = self.bind(name, node.span, binding, span);
                self.index.definitions[id].value = value;
            }
            Some((Head::Decl, [target, ty])) => {
                let declared = self.instance_of(ty);
                self.pattern(target, binding, declared.or(value), span);
            }
            Some((Head::Tuple | Head::Splat, parts)) => {
                for part in parts {
                    self.pattern(part, binding, None, span);
                }
            }
            Some((Head::Parameters, fields)) => {
                for field in fields {
                    self.fixed(|walker| walker.pattern(field, binding, None, span));
                }
            }
            Some((Head::MacroCall, [name, _, inner])) => {
                self.expr(name);
                self.pattern(inner, binding, value, span);
            }
            _ => drop(self.expr(node)),
        }
    }

    pub fn bind(&mut self, name: &str, name_span: Span, binding: Binding, span: Span) -> DefinitionId {
        let occurrence = self.mention(name, name_span, Reference::Global);
        let id = self.define(occurrence, binding.kind, span);
        let name = self.index.occurrences[occurrence].name.clone();
        let names = &mut self.index.scopes[self.scope].names;
        match binding.reach {
            Reach::Local => drop(names.entry(name).or_insert(Some(id))),
            // What a quote defines is no global of this module.
            Reach::Global if self.unquoted.is_none() => drop(names.insert(name, None)),
            Reach::Global | Reach::Nearest => {}
        }
        self.assignments.push(id);
        id
    }

    pub fn define(&mut self, occurrence: OccurrenceId, kind: DefinitionKind, span: Span) -> DefinitionId {
        let id = self.index.definitions.len();
        self.index.by_name.entry(self.index.occurrences[occurrence].name.clone()).or_default().push(id);
        self.index.definitions.push(Definition {
            kind,
            occurrence,
            span,
            container: self.container,
            docstring: None,
            signature: None,
            value: None,
            is_hygienic: false,
        });
        id
    }

    /// Gives each assignment its variable, and then each plain name its meaning.
    pub fn resolve_names(&mut self) {
        let index = &mut self.index;
        let declaration = |index: &super::Index, scope: ScopeId, name: &str| {
            let mut locals = index.lineage(scope).filter(|scope| scope.parent.is_some());
            locals.find_map(|scope| scope.names.get(name).copied())
        };
        // A scope comes after its parent, so outer variables are known first.
        self.assignments.sort_by_key(|&id| index.name_of(id).scope);
        for &id in &self.assignments {
            let name = index.name_of(id).name.clone();
            let scope = index.name_of(id).scope;
            match declaration(index, scope, &name) {
                Some(Some(_)) => {}
                None if index.scopes[scope].parent.is_some() => drop(index.scopes[scope].names.insert(name, Some(id))),
                _ => drop(index.modules[index.scopes[scope].module].globals.insert(name)),
            }
        }
        for id in 0..index.occurrences.len() {
            let occurrence = &index.occurrences[id];
            if matches!(occurrence.reference, Reference::Global)
                && let Some(Some(variable)) = declaration(index, occurrence.scope, &occurrence.name)
            {
                index.occurrences[id].reference = Reference::Local(variable);
            }
        }
    }
}
