//! What a console asks about names: which ones there are, and where a value got its own.

use fourtrack_lang::{KEYWORDS, SOFT_KEYWORDS};
use fourtrack_runtime::library::EntryKind;
use fourtrack_runtime::types::Role;
use fourtrack_runtime::{BindingId, ModuleId, Outcome, Runtime, Value as Raw};

use crate::Engine;
use crate::realm::Bridge;

impl Engine {
    /// The names that could finish `start`, in order. After a dot, they are the names in a module or the properties of a
    /// value, without what comes before the dot.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("track = (title = \"Intro\", tempo = 120)")?;
    /// assert_eq!(engine.completions("track.t"), ["tempo", "title"]);
    /// assert!(engine.completions("printl").contains(&"println".to_owned()));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn completions(&mut self, start: &str) -> Vec<String> {
        let (owner, start) = start.rsplit_once('.').map_or((None, start), |(owner, start)| (Some(owner), start));
        let names = self.realm.enter(|bridge| match owner {
            Some(owner) => bridge.members_of(owner),
            None => Ok(visible_names(bridge.vm, bridge.vm.main)
                .into_iter()
                .chain(KEYWORDS.iter().chain(SOFT_KEYWORDS).copied())
                .map(str::to_owned)
                .collect()),
        });
        let mut names: Vec<String> = names.unwrap_or_default();
        names.retain(|name| name.starts_with(start));
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// The names that code in `module` can use without qualifying them, with repeats.
pub(crate) fn visible_names(rt: &Runtime, module: ModuleId) -> Vec<&str> {
    let mut names = own_names(rt, module);
    let mut shared: Vec<&str> = rt.shared_names().into_iter().map(|name| rt.text(name)).collect();
    shared.sort_unstable();
    names.extend(shared);
    for used in rt.usings(module).into_iter().chain([ModuleId::BASE, ModuleId::OVERLAYS]) {
        if rt.properties(used).is_lazy {
            let exports =
                rt.library.entries.iter().filter(|entry| entry.kind == EntryKind::Export && entry.module() == used);
            names.extend(exports.map(|entry| rt.library.text(entry.name)));
        } else {
            names.extend(
                rt.names_in(used).into_iter().filter(|&name| rt.is_exported(used, name)).map(|name| rt.text(name)),
            );
        }
    }
    names
}

fn own_names(rt: &Runtime, module: ModuleId) -> Vec<&str> {
    let declared =
        rt.library.entries.iter().filter(|entry| entry.module() == module && entry.kind != EntryKind::Extension);
    let declared = declared.map(|entry| rt.library.text(entry.name));
    let all = rt.names_in(module).into_iter().map(|name| rt.text(name)).chain(declared);
    all.filter(|name| !name.is_empty() && !name.contains('#')).collect()
}

impl Bridge<'_> {
    fn members_of(self, path: &str) -> Outcome<Vec<String>> {
        let vm = self.vm;
        let mut names = path.split('.').map(|name| vm.symbol(name));
        let Some(first) = names.next() else { return Ok(Vec::new()) };
        // In `using Name: ...`, the module is not yet a global.
        let built_in = || vm.library_module(first).map(Raw::module);
        let Some(mut owner) = vm.try_global(vm.binding_of(vm.main, first))?.or_else(built_in) else {
            return Ok(Vec::new());
        };
        for name in names {
            owner = self.call_base("getproperty", &[owner, Raw::symbol(name)])?;
        }
        if let Some(module) = owner.as_module() {
            return Ok(own_names(vm, module).into_iter().map(str::to_owned).collect());
        }
        self.property_names(owner)
    }

    /// The global under which a function or a type was declared.
    pub(crate) fn home_of(self, value: Raw) -> Option<BindingId> {
        let vm = self.vm;
        let ty = self.vm.as_type(value);
        let declaration = vm.types.declaration(vm.types.name_of(ty.unwrap_or(value.ty()))?);
        let module = Some(ModuleId::from_u32(declaration.module))
            .filter(|&module| module != ModuleId::CORE)
            .unwrap_or(ModuleId::BASE);
        (ty == Some(declaration.wrapper) || declaration.role == Role::Function)
            .then(|| vm.binding_of(module, declaration.name))
    }
}
