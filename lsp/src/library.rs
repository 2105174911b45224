//! What the built-in modules declare, from the library's index.

use fourtrack_runtime::library::{Entry, EntryKind};
use fourtrack_stdlib::LIBRARY;

/// The modules whose exports need no `using`.
pub const IMPLICIT_MODULES: [&str; 2] = ["Base", "Overlays"];

/// A name that the library declares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Declared {
    pub module: &'static str,
    pub name: &'static str,
}

/// The built-in module of this name. `Base` has all that `Core` has.
pub fn module(name: &str) -> Option<&'static str> {
    LIBRARY.modules.iter().copied().find(|&module| module == name || name == "Core" && module == "Base")
}

pub fn modules() -> impl Iterator<Item = &'static str> {
    LIBRARY.modules.iter().copied()
}

fn module_of(entry: &Entry) -> &'static str {
    LIBRARY.modules[usize::from(entry.module)]
}

fn declares(entry: &Entry) -> bool {
    matches!(entry.kind, EntryKind::Definition | EntryKind::Function | EntryKind::Method)
}

pub fn exports(module: &str, name: &str) -> bool {
    LIBRARY.named(name).iter().any(|entry| entry.kind == EntryKind::Export && module_of(entry) == module)
}

/// What `module.name` means. The library's modules see all that `Base` has, and export what they import.
pub fn member(module: &str, name: &str) -> Option<Declared> {
    let entries = LIBRARY.named(name);
    let declared_in = |wanted: &str| entries.iter().find(|entry| declares(entry) && module_of(entry) == wanted);
    let passed_on = || entries.iter().find(|entry| declares(entry)).or(entries.first());
    let is_exported = exports(module, name) || exports("Base", name);
    let entry = declared_in(module).or_else(|| declared_in("Base")).or_else(|| passed_on().filter(|_| is_exported))?;
    Some(Declared { module: module_of(entry), name: LIBRARY.text(entry.name) })
}

/// The names that a module exports, or with `all` also those that it declares. A name may come twice.
pub fn names(module: &str, all: bool) -> impl Iterator<Item = &'static str> {
    let is_listed = move |entry: &&Entry| entry.kind == EntryKind::Export || all && declares(entry);
    let entries = LIBRARY.entries.iter().filter(move |entry| module_of(entry) == module).filter(is_listed);
    entries.map(|entry| LIBRARY.text(entry.name))
}

impl Declared {
    fn entries(self) -> impl Iterator<Item = &'static Entry> {
        let is_own = move |entry: &&Entry| declares(entry) && module_of(entry) == self.module;
        LIBRARY.named(self.name).iter().filter(is_own)
    }

    /// The text of each of its declarations. Those with a docstring come first, since they are the main ones.
    pub fn sources(self) -> Vec<&'static str> {
        let mut entries: Vec<&Entry> = self.entries().collect();
        entries.sort_by_key(|entry| fourtrack_stdlib::docstring(entry).is_none());
        let source = |entry: &Entry| {
            &LIBRARY.files[usize::from(entry.file)].1[entry.source.start as usize..entry.source.end as usize]
        };
        entries.into_iter().map(source).collect()
    }

    pub fn docstrings(self) -> impl Iterator<Item = &'static str> {
        // A name of `Core` has its docstring at its export.
        let entries = LIBRARY.named(self.name).iter().filter(move |entry| module_of(entry) == self.module);
        entries.filter_map(fourtrack_stdlib::docstring)
    }

    /// The index doesn't tell types from constants, and has nothing for `Core`'s. So this goes by the spelling.
    pub fn is_type(self) -> bool {
        self.name.starts_with(char::is_uppercase) && self.name.contains(char::is_lowercase)
    }

    pub fn is_function(self) -> bool {
        let is_constant = self.name == "nothing" || self.entries().any(|entry| entry.kind == EntryKind::Definition);
        !is_constant && !self.name.starts_with(char::is_uppercase)
    }
}
