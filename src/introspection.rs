//! What a console or an editor asks about names: completions and help.

use std::fmt::Write;

use fourtrack_compiler::toplevel;
use fourtrack_lang::{KEYWORDS, SOFT_KEYWORDS};
use fourtrack_runtime::library::{Entry, EntryKind};
use fourtrack_runtime::types::Role;
use fourtrack_runtime::{BindingId, ModuleId, Outcome, Resolved, Runtime, Type, Value as Raw};

use crate::realm::Bridge;
use crate::report::method_line_with_names;
use crate::{Engine, Result};

/// Help lists at most so many methods.
const MOST_METHODS: usize = 20;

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

    /// The docstrings of a name and the methods of its function, or what a keyword is for, as the REPL shows them for `?name`.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("\"Twice as much.\"\ndouble(x::Int) = 2x")?;
    /// assert_eq!(engine.help("double")?, "Twice as much.\n\n1 method:\n  double(x::Int64) at script:2");
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn help(&mut self, name: &str) -> Result<String> {
        self.realm.enter(|bridge @ Bridge { vm, .. }| {
            let binding = bridge.binding(name)?;
            // Some keywords can also name a variable.
            if vm.try_global(binding)?.is_none()
                && let Some(docs) = vm.library_module(vm.symbol("Docs"))
                && let Some(text) =
                    vm.copy_text(vm.call(&[vm.library_constant(docs, "keyword_help")?, Raw::symbol(vm.symbol(name))])?)
            {
                return Ok(text);
            }
            bridge.help(binding)
        })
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

    fn help(self, binding: BindingId) -> Outcome<String> {
        let vm = self.vm;
        let name = vm.binding(binding).name;
        let is_own = vm.meaning(binding).is_some() && !vm.properties(vm.binding(binding).module).is_built_in;
        let mut value = vm.try_global(binding)?;
        if value.is_none()
            && let Some(entry) = vm.library.named(vm.text(name)).iter().find(|entry| entry.kind == EntryKind::Export)
        {
            value = vm.try_global(vm.binding_of(entry.module(), name))?;
        }
        let mut parts = toplevel::docstrings(vm, binding);
        let home = value.and_then(|value| self.home_of(value));
        parts.extend(home.filter(|&home| home != binding).into_iter().flat_map(|home| toplevel::docstrings(vm, home)));
        let library_home = home.map(|home| vm.binding(home)).filter(|home| vm.properties(home.module).is_lazy);
        for name in [(!is_own).then_some(name), library_home.map(|home| home.name)].into_iter().flatten() {
            // `TOML.parse` has nothing to do with `parse`.
            let is_same_function = |entry: &&Entry| {
                entry.kind == EntryKind::Extension || library_home.is_none_or(|home| home.module == entry.module())
            };
            let entries = vm.library.named(vm.text(name)).iter().filter(is_same_function);
            let texts: Vec<String> = entries
                .filter_map(fourtrack_stdlib::docstring)
                .map(str::to_owned)
                .filter(|text| !parts.contains(text))
                .collect();
            parts.extend(texts);
        }
        match value {
            None if !parts.is_empty() => {}
            None => parts.push(self.summary(binding, vm.global(binding)?)?),
            Some(value) => parts.push(self.summary(binding, value)?),
        }
        Ok(parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n"))
    }

    fn summary(self, binding: BindingId, value: Raw) -> Outcome<String> {
        let vm = self.vm;
        let mut methods = vm.methods_of(value.ty(), vm.world())?;
        let mut text = match vm.as_type(value) {
            Some(ty) if vm.types.name_of(ty).is_some() => {
                format!("{} <: {}\n\n", vm.type_text(ty), vm.type_text(vm.types.supertype(ty)))
            }
            Some(ty) => format!("{}\n\n", vm.type_text(ty)),
            None if vm.isa(value, Type::FUNCTION) => String::new(),
            None => {
                let kind = if matches!(vm.resolve(binding, vm.world())?, Resolved::Constant(_)) {
                    "constant"
                } else {
                    "variable"
                };
                return Ok(format!(
                    "`{}` is a {kind} of type {}.",
                    vm.text(vm.binding(binding).name),
                    vm.type_text(value.ty())
                ));
            }
        };
        write!(text, "{} method{}:", methods.len(), if methods.len() == 1 { "" } else { "s" }).ok();
        // The program's own matter most, and then those of `Base`.
        methods.sort_by_key(|&id| {
            (vm.properties(vm.method(id).module).is_built_in, vm.method(id).module != ModuleId::BASE)
        });
        for &id in methods.iter().take(MOST_METHODS) {
            write!(text, "\n  {}", method_line_with_names(vm, vm.method(id))).ok();
        }
        if methods.len() > MOST_METHODS {
            write!(text, "\n  and {} more, which `methods` lists", methods.len() - MOST_METHODS).ok();
        }
        Ok(text)
    }
}
