//! What a name means in a program.

use fourtrack_lang::{Name, Span};

use super::{MAIN, NamespaceId, PartId, Program, Shape};
use crate::index::{DefinitionId, DefinitionKind, MacroCall, OccurrenceId, Reference};
use crate::library::{self, Declared, IMPLICIT_MODULES};

/// A longer chain of imports and aliases is not followed.
const DEEPEST_SEARCH: usize = 40;

#[derive(Clone, PartialEq)]
pub enum Target {
    /// A local variable or a field, by its first definition.
    Local(PartId, DefinitionId),
    Global(NamespaceId, Name),
    Module(ModuleRef),
    Library(Declared),
    /// It is imported from what wasn't found.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ModuleRef {
    Program(NamespaceId),
    Library(&'static str),
}

impl Program {
    pub fn resolve(&self, part: PartId, occurrence: OccurrenceId) -> Option<Target> {
        let namespace = self.namespace_of(part, occurrence);
        let occurrence = &self.index(part).occurrences[occurrence];
        let name = &occurrence.name;
        match &occurrence.reference {
            Reference::Local(definition) => Some(Target::Local(part, *definition)),
            Reference::Global => self.lookup(namespace, name),
            Reference::Member(owner) => self.member(&self.shape(part, owner.as_ref()?)?, name),
            Reference::Path(0) => self.package(name).map(Target::Module),
            Reference::Path(dots) => {
                self.lookup((1..*dots).fold(namespace, |inner, _| self.namespaces[inner].parent), name)
            }
        }
    }

    /// The module that `using name` means.
    pub fn package(&self, name: &str) -> Option<ModuleRef> {
        if name == "Main" {
            return Some(ModuleRef::Program(MAIN));
        }
        let holder = self.packages.get(name).copied().flatten();
        let in_holder = holder.and_then(|holder| self.namespaces[holder].children.get(name));
        // The host's stub has each of its packages as a module.
        let is_hosts =
            |child: &&NamespaceId| self.namespaces[**child].definition.is_some_and(|it| self.parts[it.0].is_foreign);
        let found = self.namespaces[MAIN].children.get(name).filter(is_hosts).or(in_holder);
        library::module(name).map(ModuleRef::Library).or(found.map(|&module| ModuleRef::Program(module)))
    }

    pub fn member(&self, owner: &Shape, name: &Name) -> Option<Target> {
        match *owner {
            Shape::Module(ModuleRef::Program(namespace)) => self.lookup(namespace, name),
            Shape::Module(ModuleRef::Library(module)) => library_member(module, name),
            Shape::Fields(part, ref fields) => {
                let field = fields.iter().find(|&&field| self.index(part).name_of(field).name == *name)?;
                Some(Target::Local(part, *field))
            }
            Shape::Collection(_) => None,
        }
    }

    /// Runs a search, unless it is under way already.
    fn guarded<T>(&self, key: (NamespaceId, Name), search: impl FnOnce() -> Option<T>) -> Option<T> {
        if self.searches.borrow().len() >= DEEPEST_SEARCH || self.searches.borrow().contains(&key) {
            return None;
        }
        self.searches.borrow_mut().push(key);
        let found = search();
        self.searches.borrow_mut().pop();
        found
    }

    /// What a global name means in a module.
    pub fn lookup(&self, id: NamespaceId, name: &Name) -> Option<Target> {
        let namespace = &self.namespaces[id];
        if let Some(&child) = namespace.children.get(name) {
            return Some(Target::Module(ModuleRef::Program(child)));
        }
        let import = self.pieces(id).find_map(|(part, module)| {
            module.imports.iter().find(|(imported, _)| imported == name).map(|&(_, last)| (part, last))
        });
        let imported = || import.and_then(|(part, last)| self.guarded((id, name.clone()), || self.resolve(part, last)));
        let own = || {
            self.pieces(id).any(|(_, module)| module.globals.contains(name)).then(|| Target::Global(id, name.clone()))
        };
        let itself = || {
            let (part, definition) = namespace.definition?;
            (self.index(part).name_of(definition).name == *name).then_some(Target::Module(ModuleRef::Program(id)))
        };
        let used =
            || self.guarded((id, name.clone()), || namespace.usings.iter().find_map(|&it| self.exported(it, name)));
        let implicit = || match &**name {
            "Main" => Some(Target::Module(ModuleRef::Program(MAIN))),
            "Core" | "Base" | "Overlays" => library::module(name).map(|it| Target::Module(ModuleRef::Library(it))),
            _ if namespace.is_bare => None,
            _ => IMPLICIT_MODULES.iter().find_map(|&module| self.exported(ModuleRef::Library(module), name)),
        };
        imported().or_else(own).or_else(itself).or_else(used).or_else(implicit).or(import.map(|_| Target::Unknown))
    }

    fn exported(&self, module: ModuleRef, name: &Name) -> Option<Target> {
        match module {
            ModuleRef::Library(module) => library::exports(module, name).then(|| library_member(module, name))?,
            ModuleRef::Program(id) if self.pieces(id).any(|(_, module)| module.exports.contains(name)) => {
                // It may be defined by code that is evaluated.
                Some(self.lookup(id, name).unwrap_or_else(|| Target::Global(id, name.clone())))
            }
            ModuleRef::Program(id) if self.exports_unknown(id) => self.lookup(id, name),
            ModuleRef::Program(_) => None,
        }
    }

    fn exports_unknown(&self, id: NamespaceId) -> bool {
        self.pieces(id).any(|(_, module)| module.exports_unknown || module.includes_unknown)
    }

    /// The names that a module has, or only those that it exports. A name may come twice.
    pub fn names_in(&self, module: ModuleRef, all: bool) -> Vec<Name> {
        match module {
            ModuleRef::Library(module) => library::names(module, all).map(Name::from).collect(),
            ModuleRef::Program(id) => {
                let exports = self.pieces(id).flat_map(|(_, module)| &module.exports);
                let pieces = self.pieces(id).filter(|_| all);
                let own = pieces.flat_map(|(_, it)| it.globals.iter().chain(it.imports.iter().map(|(name, _)| name)));
                exports.chain(own).cloned().collect()
            }
        }
    }

    /// The modules whose exports a module sees.
    pub fn used_by(&self, id: NamespaceId) -> impl Iterator<Item = ModuleRef> {
        let implicit = IMPLICIT_MODULES.into_iter().filter(move |_| !self.namespaces[id].is_bare);
        self.namespaces[id].usings.iter().copied().chain(implicit.map(ModuleRef::Library))
    }

    /// Each method of a function, and the first assignment of a variable.
    pub fn definitions_of(&self, target: &Target) -> Vec<(PartId, DefinitionId)> {
        let (parts, name) = match target {
            Target::Local(part, first) => (*part..part + 1, &*self.index(*part).name_of(*first).name),
            Target::Global(_, name) => (0..self.parts.len(), &**name),
            Target::Library(declared) => (0..self.parts.len(), declared.name),
            Target::Module(ModuleRef::Program(id)) => return self.namespaces[*id].definition.into_iter().collect(),
            Target::Module(ModuleRef::Library(_)) | Target::Unknown => return Vec::new(),
        };
        let mut found: Vec<(PartId, DefinitionId)> = Vec::new();
        for part in parts {
            let index = self.index(part);
            for &id in index.definitions_named(name) {
                let is_reassignment = !found.is_empty() && index.definitions[id].kind == DefinitionKind::Variable;
                if !is_reassignment && self.resolve(part, index.definitions[id].occurrence).as_ref() == Some(target) {
                    found.push((part, id));
                }
            }
        }
        found
    }

    /// May a module have names that the program doesn't show?
    pub fn is_open(&self, id: NamespaceId) -> bool {
        let has_hidden_names = |&(part, module): &(PartId, usize)| {
            let index = self.index(part);
            let is_global = |call: &&MacroCall| call.statement.is_none() && index.module_of(call.name) == module;
            index.modules[module].evaluates
                || index.modules[module].includes_unknown
                || part != self.subject && !index.syntax_faults.is_empty()
                || index.macro_calls.iter().filter(is_global).any(|call| self.may_define_any(part, call))
        };
        let is_unclear = |used: &ModuleRef| match *used {
            ModuleRef::Program(used) => self.exports_unknown(used) || self.namespaces[used].is_incomplete,
            ModuleRef::Library(_) => false,
        };
        let namespace = &self.namespaces[id];
        namespace.is_incomplete
            || namespace.usings.iter().any(is_unclear)
            || namespace.pieces.iter().any(has_hidden_names)
    }

    /// The statements of a file in which a macro may define local names.
    pub fn open_statements(&self, part: PartId) -> Vec<Span> {
        let calls = self.index(part).macro_calls.iter();
        calls.filter_map(|call| call.statement.filter(|_| self.may_define_any(part, call))).collect()
    }

    /// The checker knows what the library's macros do, and reports those that nothing defines.
    fn may_define_any(&self, part: PartId, call: &MacroCall) -> bool {
        let name = &self.index(part).occurrences[call.name];
        match self.resolve(part, call.name) {
            Some(Target::Library(_)) => false,
            None => matches!(name.reference, Reference::Member(_)),
            Some(target) => {
                let methods = self.definitions_of(&target);
                methods.is_empty() || methods.iter().any(|&(part, id)| !self.index(part).definitions[id].is_hygienic)
            }
        }
    }
}

fn library_member(module: &'static str, name: &str) -> Option<Target> {
    let inner = library::module(name).map(|inner| Target::Module(ModuleRef::Library(inner)));
    inner.or_else(|| library::member(module, name).map(Target::Library))
}
