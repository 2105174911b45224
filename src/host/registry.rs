//! Adds the host's functions to method tables, and remembers them for
//! [`Engine::definitions`](crate::Engine::definitions).

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::rc::Rc;

use fourtrack_compiler::toplevel;
use fourtrack_lang::{is_identifier, is_keyword, is_operator, is_syntactic_operator, normalize};
use fourtrack_runtime::{
    BindingId, Body, HostFunction, Method, ModuleId, Outcome, Resolved, Runtime, Type, Value as Raw,
};
use rustc_hash::FxHashMap;
use scopeguard::defer;

use super::HostFn;
use super::parameters::Declared;
use crate::realm::{Bridge, Realm};

#[derive(Default)]
pub(crate) struct Registry {
    pub(super) types: RefCell<FxHashMap<TypeId, Type>>,
    /// For each signature, the latest function that accepts it, with the signature of its exact types.
    overloads: RefCell<FxHashMap<Type, (Type, DefineAgain)>>,
    pub(super) stubs: RefCell<Vec<Stub>>,
    /// The module that the running registration defines its names in, if one has been chosen.
    target: Cell<Option<ModuleId>>,
}

type DefineAgain = Rc<dyn Fn(&Runtime, Type)>;

/// A definition as an editor should see it.
pub(super) struct Stub {
    pub binding: BindingId,
    pub doc: String,
    pub shape: HostShape,
}

pub(super) enum HostShape {
    Method { name: String, params: Vec<(String, Declared)>, returns: Type },
    Type { supertype: Option<&'static str>, fields: Vec<(&'static str, Type, bool)> },
}

/// Describes a function that has just been registered, for the REPL's help and
/// [`Engine::definitions`](crate::Engine::definitions).
///
/// ```
/// # let mut engine = fourtrack::Engine::new();
/// engine.register_fn("tax", |price: f64| price * 0.2).parameters(["price"]).doc("The tax on a price.");
/// assert!(engine.definitions().contains("function tax(price::Real)::Float64 end"));
/// ```
pub struct Registration<'a> {
    realm: &'a Realm,
    /// There is none after a mistake.
    stub: Option<usize>,
}

impl<'a> Registration<'a> {
    pub(crate) fn of<Signature>(
        realm: &'a Realm,
        module: ModuleId,
        name: &str,
        function: impl HostFn<Signature>,
    ) -> Registration<'a> {
        let stub = realm.define(|bridge| bridge.registering_in(module, || bridge.register_fn(name, function)));
        let stub = stub.map_err(|mistake| realm.note_mistake(mistake));
        Registration { realm, stub: stub.ok() }
    }

    pub(super) fn of_stub(realm: &'a Realm, stub: usize) -> Registration<'a> {
        Registration { realm, stub: Some(stub) }
    }

    /// Gives the function a docstring.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("beep", || ()).doc("Makes a sound.");
    /// assert!(engine.help("beep")?.starts_with("Makes a sound."));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn doc(self, text: &str) -> Self {
        if let Some(index) = self.stub.filter(|_| !text.is_empty()) {
            let stub = &mut self.realm.registry.stubs.borrow_mut()[index];
            text.clone_into(&mut stub.doc);
            toplevel::add_docstring(&self.realm.vm, stub.binding, text.to_owned());
        }
        self
    }

    /// Names the parameters that scripts pass arguments for.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("greet", |name: &str| format!("Hello, {name}")).parameters(["name"]);
    /// assert!(engine.definitions().contains("greet(name::"));
    /// ```
    pub fn parameters(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        if let Some(index) = self.stub
            && let HostShape::Method { params, .. } = &mut self.realm.registry.stubs.borrow_mut()[index].shape
        {
            for ((name, _), new) in params.iter_mut().zip(names) {
                *name = new.into();
            }
        }
        self
    }
}

/// Where a host function goes.
pub(super) struct Placement<'a> {
    pub callee: Raw,
    pub module: ModuleId,
    /// Parameters that only dispatch sees, each with its place among all of them, in order.
    pub hidden: &'a [(usize, Type)],
}

impl Bridge<'_> {
    /// Has `register` define its names in a module, along with the types that it is the first to need.
    pub(crate) fn registering_in<T>(self, module: ModuleId, register: impl FnOnce() -> T) -> T {
        let target = &self.realm.registry.target;
        let outer = target.replace(Some(module));
        defer! { target.set(outer); }
        register()
    }

    pub(super) fn target_module(self) -> ModuleId {
        self.realm.registry.target.get().unwrap_or(self.vm.main)
    }

    pub(super) fn target_binding(self, name: &str) -> BindingId {
        self.vm.binding_of(self.target_module(), self.vm.symbol(&normalize(name)))
    }

    /// Gives the index of its stub.
    pub(super) fn register_fn<Signature, F: HostFn<Signature>>(self, name: &str, function: F) -> Outcome<usize> {
        let (params, returns) = F::signature(self)?;
        let is_host_type = |param: &Declared| self.realm.registry.types.borrow().values().any(|&ty| ty == param.exact);
        let (binding, callee) = self.function_to_extend(name, params.iter().any(is_host_type))?;
        self.add_method(name, Placement { callee, module: self.target_module(), hidden: &[] }, function)?;

        let vm = self.vm;
        let name = self.vm.text(self.vm.binding(binding).name);
        let name = match vm.binding(binding).module {
            module if module == vm.main => name.to_owned(),
            module if is_identifier(name) => format!("{}.{name}", vm.module_path(module)),
            module => format!("{}.:({name})", vm.module_path(module)),
        };
        let params = params.into_iter().map(|param| (String::new(), param)).collect();
        Ok(self.add_stub(binding, "", HostShape::Method { name, params, returns }))
    }

    pub(super) fn add_stub(self, binding: BindingId, doc: &str, shape: HostShape) -> usize {
        self.vm.keep_forever(binding);
        let mut stubs = self.realm.registry.stubs.borrow_mut();
        stubs.push(Stub { binding, doc: String::new(), shape });
        let index = stubs.len() - 1;
        drop(stubs);
        Registration::of_stub(self.realm, index).doc(doc);
        index
    }

    /// A new function hides the library's of that name, as a script's would. But an operator, or a function of the
    /// host's own types, extends it.
    fn function_to_extend(self, name: &str, is_for_host_type: bool) -> Outcome<(BindingId, Raw)> {
        let vm = self.vm;
        let is_operator = is_operator(name) && !is_syntactic_operator(name);
        let is_qualified = name.split_once('.').is_some_and(|(module, _)| is_identifier(module));
        if !is_qualified && !is_operator {
            self.check_name(name)?;
        }
        let binding = if is_qualified { self.binding(name)? } else { self.target_binding(name) };
        if is_qualified && let Some(function) = vm.try_global(binding)? {
            let is_function = vm.isa(function, Type::FUNCTION) || vm.as_type(function).is_some();
            return if is_function {
                Ok((binding, function))
            } else {
                Err(self.cannot_register(name, "it is no function"))
            };
        }
        if (is_operator || is_for_host_type)
            && vm.meaning(binding).is_none()
            && let Resolved::Constant(function) = vm.resolve(binding, vm.latest_world())?
            && vm.isa(function, Type::FUNCTION)
        {
            return Ok((self.home_of(function).unwrap_or(binding), function));
        }
        if is_qualified && vm.properties(vm.binding(binding).module).is_built_in {
            return Err(self.cannot_register(name, "the library has no such function"));
        }
        toplevel::declare_function(vm, binding).map(|function| (binding, function))
    }

    pub(crate) fn check_name(self, name: &str) -> Outcome<()> {
        let is_name = is_identifier(&normalize(name)) && !is_keyword(name);
        if is_name { Ok(()) } else { Err(self.cannot_register(name, "scripts could not write that name")) }
    }

    pub(super) fn cannot_register(self, name: &str, reason: &str) -> fourtrack_runtime::Thrown {
        self.vm.argument_error(format!("cannot register `{name}`: {reason}"))
    }

    pub(super) fn add_method<Signature, F: HostFn<Signature>>(
        self,
        name: &str,
        place: Placement,
        function: F,
    ) -> Outcome<()> {
        let (params, returns) = F::signature(self)?;
        if params.iter().rev().skip(1).any(|param| param.repeats) {
            return Err(self.cannot_register(name, "only the last parameter can be a `Rest`"));
        }
        let fixed = params.iter().filter(|param| !param.repeats).count();
        if place.hidden.last().is_some_and(|&(at, _)| at >= fixed + place.hidden.len()) {
            return Err(self.cannot_register(name, "it has too few parameters"));
        }
        let function = Rc::new(function);
        let realm = self.realm.itself.clone();
        let hidden: Rc<[usize]> = place.hidden.iter().map(|&(at, _)| at).collect();
        let name = self.vm.symbol(name.rsplit_once('.').map_or(name, |(_, last)| last));
        let module = place.module;
        let define = move |rt: &Runtime, signature: Type| {
            let function = function.clone();
            let realm = realm.clone();
            let hidden = hidden.clone();
            let body = Box::new(move |_: &Runtime, args: &[Raw]| {
                let realm = realm.upgrade().expect("only a living engine runs scripts");
                let bridge = realm.bridge();
                bridge.vm.contain_panic(|| match &hidden[..] {
                    [] => function.invoke(bridge, args),
                    hidden => function.invoke(bridge, &without(hidden, args)),
                })
            });
            rt.define_method(Method::native(name, module, signature, Body::Host(HostFunction { body, returns })));
        };
        self.add_overload(&place, &params, Rc::new(define));
        Ok(())
    }

    fn add_overload(self, place: &Placement, params: &[Declared], define: DefineAgain) {
        let vm = self.vm;
        let types = &self.vm.types;
        let signature = |pick: fn(&Declared) -> Type| {
            let mut all: Vec<Type> =
                params.iter().map(|it| if it.repeats { types.vararg(pick(it), None) } else { pick(it) }).collect();
            for &(at, ty) in place.hidden.iter() {
                all.insert(at, ty);
            }
            all.insert(0, place.callee.ty());
            types.signature(&[], &all)
        };
        let accepted = signature(|param| param.accepted);
        let exact = signature(|param| param.exact);
        vm.keep_forever((accepted, exact));
        define(vm, accepted);
        let earlier = self.realm.registry.overloads.borrow_mut().insert(accepted, (exact, define.clone()));
        let earlier = earlier.filter(|_| exact != accepted).inspect(|(exact, define)| define(vm, *exact));
        // The wider signature alone could be ambiguous with one of the library's.
        let extends_library = place.hidden.is_empty()
            && self.home_of(place.callee).is_some_and(|home| vm.properties(vm.binding(home).module).is_built_in);
        if earlier.is_some() || extends_library && exact != accepted {
            define(vm, exact);
        }
    }
}

fn without(hidden: &[usize], args: &[Raw]) -> smallvec::SmallVec<[Raw; 8]> {
    args.iter().enumerate().filter(|(at, _)| !hidden.contains(at)).map(|(_, &arg)| arg).collect()
}

impl Registry {
    pub fn definitions(&self, rt: &Runtime) -> String {
        let mut text =
            "# What the host defines. This file is for editors: running it would hide the real definitions.\n"
                .to_owned();
        for stub in self.stubs.borrow().iter() {
            stub.write(rt, &mut text).expect("a string takes any text");
        }
        text
    }
}

impl Stub {
    fn write(&self, rt: &Runtime, out: &mut String) -> std::fmt::Result {
        writeln!(out)?;
        if !self.doc.is_empty() {
            writeln!(
                out,
                "\"\"\"\n{}\n\"\"\"",
                self.doc.replace('\\', "\\\\").replace('$', "\\$").replace("\"\"\"", "\\\"\"\"")
            )?;
        }
        match &self.shape {
            HostShape::Method { name, params, returns } => {
                let param = |(name, param): &(String, Declared)| {
                    let name = if is_keyword(name) { "" } else { name };
                    format!("{name}::{}{}", rt.type_text(param.accepted), if param.repeats { "..." } else { "" })
                };
                let params = params.iter().map(param).collect::<Vec<_>>().join(", ");
                writeln!(out, "function {name}({params})::{} end", rt.type_text(*returns))
            }
            HostShape::Type { supertype, fields } => {
                let name = rt.text(rt.binding(self.binding).name);
                match supertype {
                    Some(supertype) => writeln!(out, "struct {name} <: {supertype}")?,
                    None => writeln!(out, "mutable struct {name}")?,
                }
                for &(name, ty, is_writable) in fields {
                    writeln!(out, "    {}{name}::{}", if is_writable { "" } else { "const " }, rt.type_text(ty))?;
                }
                writeln!(out, "end")
            }
        }
    }
}
