//! Modules that hold the host's API.

use std::cell::RefCell;

use fourtrack_lang::normalize;
use fourtrack_runtime::{BindingId, Meaning, ModuleId, Outcome};

use crate::host::Asynchronous;
use crate::realm::{Bridge, Realm};
use crate::{AsyncHostFn, Engine, ForeignType, HostFn, HostType, IntoValue, Registration, Result};

/// A module that the host fills, and that no script can change. See [`Engine::module`].
///
/// Each method defines something at once. [`HostModule::check`] reports mistakes, or else the next call into the engine.
pub struct HostModule<'e> {
    realm: &'e Realm,
    /// There is none if its name was wrong.
    module: Option<ModuleId>,
    last_function: Option<Registration<'e>>,
}

/// The host's modules whose names need no `using`.
#[derive(Default)]
pub(crate) struct OpenModules(RefCell<Vec<ModuleId>>);

impl Engine {
    /// Makes a module for the host's functions, types and constants, or goes on with one. Every module of a script knows
    /// it by name, and `using` it brings in all of its names.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.module("Physics").constant("G", 9.8).function("fall", |seconds: f64| 4.9 * seconds * seconds);
    /// assert_eq!(engine.eval::<f64>("Physics.fall(2) / Physics.G")?, 2.0);
    /// assert!(engine.run("Physics.fall(seconds) = 0").is_err());
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn module(&mut self, name: &str) -> HostModule<'_> {
        let realm = &*self.realm;
        let module = realm.define(|bridge| bridge.host_module(name)).map_err(|mistake| realm.note_mistake(mistake));
        HostModule { realm, module: module.ok(), last_function: None }
    }
}

impl<'e> HostModule<'e> {
    /// Adds a function, as [`Engine::register_fn`] does.
    pub fn function<Signature>(self, name: &str, function: impl HostFn<Signature>) -> Self {
        let last_function = self.module.map(|module| Registration::of(self.realm, module, name, function));
        HostModule { last_function, ..self }
    }

    /// Adds a function that returns a future, as [`Engine::register_async_fn`] does.
    pub fn async_function<Signature>(self, name: &str, function: impl AsyncHostFn<Signature>) -> Self {
        self.function(name, Asynchronous(function))
    }

    /// Gives the function that was added last a docstring.
    pub fn doc(self, text: &str) -> Self {
        HostModule { last_function: self.last_function.map(|function| function.doc(text)), ..self }
    }

    /// Names the parameters of the function that was added last.
    pub fn parameters(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        HostModule { last_function: self.last_function.map(|function| function.parameters(names)), ..self }
    }

    /// Adds a type with its methods. A type lives where it was first needed, and any other module gets a name for it.
    pub fn ty<T: HostType>(self) -> Self {
        self.define(|bridge, module| {
            let vm = bridge.vm;
            let ty = vm.type_value(bridge.host_type::<T>()?);
            match bridge.home_of(ty).map(|home| vm.binding(home)) {
                Some(home) if home.module != module => bridge.define_constant(module, vm.text(home.name), ty),
                _ => Ok(()),
            }
        })
    }

    /// Adds a type of another crate, as [`Engine::register_foreign`] does.
    pub fn foreign<T: Send + 'static>(self, ty: ForeignType<T>) -> Self {
        self.define(|bridge, _| ty.register(bridge).map(drop))
    }

    /// Adds a constant, or gives one a new value. Compiled code has its value built in, so a change costs recompiling.
    pub fn constant(self, name: &str, value: impl IntoValue + 'e) -> Self {
        self.define(|bridge, module| bridge.define_constant(module, name, value.into_raw(bridge)?))
    }

    /// Lets all scripts use the module's names without `using`, also those that are added later.
    /// They hide the library's names, and a script's own names hide them.
    pub fn export_to_all(self) -> Self {
        self.define(|bridge, module| {
            let vm = bridge.vm;
            let names = vm.names_in(module).into_iter().filter(|&name| name != vm.module(module).name);
            let bindings: Vec<BindingId> = names.map(|name| vm.binding_of(module, name)).collect();
            bindings.iter().try_for_each(|&binding| bridge.check_shareable(binding))?;
            bridge.realm.open_modules.0.borrow_mut().push(module);
            bindings.into_iter().try_for_each(|binding| bridge.publish(binding))
        })
    }

    /// Fails if a registration was wrong, here or earlier.
    pub fn check(self) -> Result<()> {
        self.realm.take_mistakes()
    }

    fn define(self, define: impl FnOnce(Bridge<'e>, ModuleId) -> Outcome<()>) -> Self {
        let realm = self.realm;
        if let Some(module) = self.module
            && let Err(mistake) = realm.define(|bridge| bridge.registering_in(module, || define(bridge, module)))
        {
            realm.note_mistake(mistake);
        }
        HostModule { last_function: None, ..self }
    }
}

impl std::fmt::Debug for HostModule<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("HostModule").finish_non_exhaustive()
    }
}

impl Bridge<'_> {
    fn host_module(self, name: &str) -> Outcome<ModuleId> {
        let vm = self.vm;
        self.check_name(name)?;
        let symbol = vm.symbol(&normalize(name));
        if let Some(module) = vm.host_module(symbol) {
            return Ok(module);
        }
        let is_taken = vm.meaning(vm.binding_of(vm.main, symbol)).is_some() || vm.shared_binding(symbol).is_some();
        if is_taken || vm.library_module(symbol).is_some() {
            return Err(self.cannot_register(name, "something else has that name"));
        }
        Ok(vm.new_host_module(symbol))
    }

    fn define_constant(self, module: ModuleId, name: &str, value: fourtrack_runtime::Value) -> Outcome<()> {
        let vm = self.vm;
        self.check_name(name)?;
        let binding = vm.binding_of(module, vm.symbol(&normalize(name)));
        match vm.meaning(binding) {
            Some(Meaning::Constant(old)) if vm.identical(old, value) => return Ok(()),
            Some(Meaning::Constant(old)) if self.home_of(old) != Some(binding) && old.as_module() != Some(module) => {}
            Some(_) => return Err(self.cannot_register(name, "something else has that name")),
            None => {}
        }
        vm.set_meaning(binding, Meaning::Constant(value));
        self.publish(binding)
    }

    /// Lets the modules of scripts see a name that the host has defined.
    pub(crate) fn publish(self, binding: BindingId) -> Outcome<()> {
        let vm = self.vm;
        let module = vm.binding(binding).module;
        let name = vm.binding(binding).name;
        if vm.is_host_module(module) {
            vm.add_export(module, name);
        }
        if self.realm.is_open_module(module) {
            self.check_shareable(binding)?;
            vm.share(binding);
        }
        // What the host puts in `Main` hides the library's names only there.
        let is_free = || ![ModuleId::BASE, ModuleId::OVERLAYS].iter().any(|&library| vm.is_exported(library, name));
        if module == vm.main && vm.shared_binding(name).is_none() && is_free() {
            vm.share(binding);
        }
        Ok(())
    }

    fn check_shareable(self, binding: BindingId) -> Outcome<()> {
        let vm = self.vm;
        let name = vm.binding(binding).name;
        match vm.shared_binding(name).filter(|&other| vm.meaning(other) != vm.meaning(binding)) {
            Some(other) => {
                let [own, other] = [binding, other].map(|id| vm.module_path(vm.binding(id).module));
                let name = vm.text(name);
                Err(vm.argument_error(format!(
                    "cannot export `{own}.{name}` to all: that name stands for `{other}.{name}`"
                )))
            }
            None => Ok(()),
        }
    }
}

impl Realm {
    pub(crate) fn is_open_module(&self, module: ModuleId) -> bool {
        self.open_modules.0.borrow().contains(&module)
    }
}
