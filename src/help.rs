//! The help for a name or a keyword, as the REPL shows it.

use std::fmt::Write;

use fourtrack_compiler::toplevel;
use fourtrack_runtime::library::{Entry, EntryKind};
use fourtrack_runtime::{BindingId, Method, ModuleId, Outcome, Resolved, Type, Value as Raw};

use crate::realm::Bridge;
use crate::report::method_line_with_names;
use crate::{Engine, Result};

/// Help lists at most so many methods.
const MOST_METHODS: usize = 20;

impl Engine {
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
                && let Some(text) = bridge.ask_docs("keyword_help", Raw::symbol(vm.symbol(name)))?
            {
                return Ok(text);
            }
            bridge.help(binding)
        })
    }
}

impl Bridge<'_> {
    /// The text that a function of the module `Docs` gives.
    fn ask_docs(self, function: &str, subject: Raw) -> Outcome<Option<String>> {
        let vm = self.vm;
        let Some(docs) = vm.library_module(vm.symbol("Docs")) else { return Ok(None) };
        Ok(vm.copy_text(vm.call(&[vm.library_constant(docs, function)?, subject])?))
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
        let value = value.or_else(|| vm.library_module(name).map(Raw::module));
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
                methods.retain(|&id| self.constructs(vm.method(id), ty));
                let fields = self.ask_docs("field_lines", value)?.unwrap_or_default();
                format!("{} <: {}\n{fields}\n", vm.type_text(ty), vm.type_text(vm.types.supertype(ty)))
            }
            Some(ty) => format!("{}\n\n", vm.type_text(ty)),
            None if value.as_module().is_some() => {
                return Ok(self.ask_docs("module_summary", value)?.unwrap_or_default());
            }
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

    /// The methods of a type's constructor include those of its relatives, which calling it can't reach.
    fn constructs(self, method: &Method, ty: Type) -> bool {
        let types = &self.vm.types;
        let callee = types.signature_params(method.signature).1.first().map(|&callee| types.body(callee));
        let Some(made) = callee.and_then(|callee| types.as_type_singleton(callee)) else { return true };
        match types.name_of(made) {
            Some(name) => types.name_of(ty) == Some(name),
            None => types.is_subtype(ty, types.bounds(made).1),
        }
    }
}
