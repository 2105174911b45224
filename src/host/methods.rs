//! Adds the host's functions to method tables.

use std::cell::RefCell;
use std::rc::Rc;

use fourtrack_lang::is_identifier;
use fourtrack_runtime::ir::{Origin, OriginKind};
use fourtrack_runtime::{Body, HostFunction, Keywords, Method, ModuleId, Outcome, Runtime, Type, Value as Raw};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::functions::{Declared, HostFn, Label, Native, Signature};
use super::stubs::HostShape;
use crate::realm::Bridge;

#[derive(Default)]
pub(super) struct Overloads {
    /// For each signature, the latest method that accepts it, with the signature of its exact types.
    latest: RefCell<FxHashMap<Type, (Type, HostMethod, Placement)>>,
    /// The signatures that exist only so that a call may leave out optional arguments.
    shortened: RefCell<FxHashSet<Type>>,
    /// For the exact signature of an associated function, the types that have one.
    pub owners: RefCell<FxHashMap<Type, Vec<String>>>,
}

type MethodBody = dyn Fn(Bridge, &[Raw], &Label) -> Outcome<Raw>;

/// A host function whose types are known to the engine. It may go in several places.
#[derive(Clone)]
pub(super) struct HostMethod {
    pub name: String,
    pub signature: Signature,
    pub body: Rc<MethodBody>,
    pub label: Rc<Label>,
    pub parameters: Rc<RefCell<Vec<String>>>,
}

/// Where a host function goes.
#[derive(Clone)]
pub(super) struct Placement {
    pub callee: Raw,
    pub module: ModuleId,
    /// Parameters that only dispatch sees, each with its place among all of them, in order.
    pub hidden: Vec<(usize, Type)>,
}

impl Bridge<'_> {
    /// Gives the index of its stub.
    pub(super) fn register_fn(self, name: &str, function: Native) -> Outcome<usize> {
        self.atomically(|| {
            let method = self.method(name, function)?;
            self.add_named_method(&method).map(|(stub, _)| stub)
        })
    }

    /// A function that is bound to no name, and has no stub.
    pub(crate) fn anonymous_fn<Shape>(self, name: &str, function: impl HostFn<Shape>) -> Outcome<Raw> {
        let callee = self.vm.new_function(self.vm.symbol(name), self.vm.main);
        let place = Placement { callee, module: self.vm.main, hidden: Vec::new() };
        self.atomically(|| self.add_method(&self.method(name, Native::of(function))?, place)).map(|()| callee)
    }

    pub(super) fn method(self, name: &str, function: Native) -> Outcome<HostMethod> {
        let signature = self.within(|| format!("the function `{name}`"), (function.signature)(self))?;
        if signature.params.iter().rev().skip(1).any(|param| param.repeats) {
            return Err(self.cannot_register(name, "only the last parameter can be a `Rest`"));
        }
        let parameters = Rc::<RefCell<Vec<String>>>::default();
        let label = Rc::new(Label::Function { name: name.to_owned(), parameters: parameters.clone() });
        Ok(HostMethod {
            name: name.to_owned(),
            signature,
            body: Rc::from(function.body as Box<MethodBody>),
            label,
            parameters,
        })
    }

    pub(super) fn takes_host_type(self, method: &HostMethod) -> bool {
        method.signature.params.iter().any(|param| self.rust_name_of(param.exact).is_some())
    }

    /// Adds a method to the function of its name. Gives the index of its stub, and where it goes.
    pub(super) fn add_named_method(self, method: &HostMethod) -> Outcome<(usize, Placement)> {
        let vm = self.vm;
        let is_for_host_type = self.takes_host_type(method);
        let (binding, callee) = self.function_to_extend(&method.name, is_for_host_type)?;
        let place = Placement { callee, module: self.target_module(), hidden: Vec::new() };
        self.add_method(method, place.clone())?;
        if is_for_host_type {
            self.extend_hidden_function(method, &place)?;
            self.note_equality(method, callee)?;
        }
        let name = vm.text(vm.binding(binding).name);
        let name = match vm.binding(binding).module {
            module if module == vm.main || vm.is_host_module(module) => name.to_owned(),
            module if is_identifier(name) => format!("{}.{name}", vm.module_path(module)),
            module => format!("{}.:({name})", vm.module_path(module)),
        };
        Ok((self.add_stub(binding, "", HostShape::Method(HostMethod { name, ..method.clone() })), place))
    }

    /// Lets the library's own code find a method for a host type, too.
    pub(super) fn extend_hidden_function(self, method: &HostMethod, place: &Placement) -> Outcome<()> {
        let hidden = self.function_hidden_by(place.callee);
        hidden.map_or(Ok(()), |callee| self.add_method(method, Placement { callee, ..place.clone() }))
    }

    /// Objects that are equal must not hash by their identity.
    fn note_equality(self, method: &HostMethod, callee: Raw) -> Outcome<()> {
        match method.signature.params[..] {
            [left, right] if left.exact == right.exact && callee == self.vm.base("==")? => {
                let answer = Native::giving(Type::BOOL, |_| Ok(Raw::bool(true)));
                self.extend_library("has_host_equality", &[(0, left.exact)], answer)
            }
            _ => Ok(()),
        }
    }

    /// Adds a method to a function of `Base`, and tells no editor.
    pub(super) fn extend_library(self, name: &str, hidden: &[(usize, Type)], function: Native) -> Outcome<()> {
        self.add_method(&self.method(name, function)?, self.library_place(name, hidden)?)
    }

    pub(super) fn library_place(self, name: &str, hidden: &[(usize, Type)]) -> Outcome<Placement> {
        Ok(Placement { callee: self.vm.base(name)?, module: ModuleId::BASE, hidden: hidden.to_vec() })
    }

    /// Gives a function of `Base` that takes a handle its one method, in every world.
    pub(crate) fn supply(self, name: &str, body: fn(Bridge, Raw) -> Outcome<Raw>) -> Outcome<()> {
        let signature = Signature { params: vec![Declared::exactly(Type::HANDLE)], ..Signature::default() };
        let body = Box::new(move |bridge: Bridge, args: &[Raw], _: &Label| body(bridge, args[0]));
        let method = self.method(name, Native { signature: Box::new(|_| Ok(signature)), body })?;
        let place = self.library_place(name, &[])?;
        let signature = self.signature_type(&place, &method.signature.params, |param| param.exact);
        self.vm.add_ageless_method(self.runtime_method(&method, &place, signature));
        Ok(())
    }

    pub(super) fn add_method(self, method: &HostMethod, place: Placement) -> Outcome<()> {
        let fixed = method.signature.params.iter().filter(|param| !param.repeats).count();
        if place.hidden.last().is_some_and(|&(at, _)| at >= fixed + place.hidden.len()) {
            return Err(self.cannot_register(&method.name, "it has too few parameters"));
        }
        let method = method.clone();
        self.on_commit(move |bridge| {
            bridge.define_overload(&method, &place);
            bridge.define_shorter_forms(&method, &place)
        });
        Ok(())
    }

    pub(super) fn signature_type(self, place: &Placement, params: &[Declared], pick: fn(&Declared) -> Type) -> Type {
        let types = &self.vm.types;
        let mut all: Vec<Type> =
            params.iter().map(|it| if it.repeats { types.vararg(pick(it), None) } else { pick(it) }).collect();
        for &(at, ty) in &place.hidden {
            all.insert(at, ty);
        }
        all.insert(0, place.callee.ty());
        types.signature(&[], &all)
    }

    pub(super) fn define_overload(self, method: &HostMethod, place: &Placement) {
        let vm = self.vm;
        let overloads = &self.realm.registry.overloads;
        let accepted = self.signature_type(place, &method.signature.params, |param| param.accepted);
        let exact = self.signature_type(place, &method.signature.params, |param| param.exact);
        vm.keep_forever((accepted, exact));
        vm.define_method(self.runtime_method(method, place, accepted));
        overloads.shortened.borrow_mut().remove(&accepted);
        let earlier = overloads.latest.borrow_mut().insert(accepted, (exact, method.clone(), place.clone()));
        if exact == accepted {
            return;
        }
        if let Some((exact, method, place)) = &earlier {
            vm.define_method(self.runtime_method(method, place, *exact));
        }
        // The wider signature alone could be ambiguous with one of the library's.
        let extends_library = place.hidden.is_empty()
            && self.home_of(place.callee).is_some_and(|home| vm.properties(vm.binding(home).module).is_built_in);
        if earlier.is_some() || extends_library {
            vm.define_method(self.runtime_method(method, place, exact));
        }
    }

    /// Lets calls leave out the optional arguments, where that takes no call from another method.
    fn define_shorter_forms(self, method: &HostMethod, place: &Placement) -> Outcome<()> {
        let vm = self.vm;
        let shortened = &self.realm.registry.overloads.shortened;
        let params = &method.signature.params;
        // A hook sees the arguments that a call has.
        let is_hook = self.home_of(place.callee).is_some_and(|home| vm.binding(home).module == ModuleId::OVERLAYS);
        for count in (method.signature.required()..params.len()).filter(|&count| !is_hook && params[count].is_optional)
        {
            let signature = self.signature_type(place, &params[..count], |param| param.accepted);
            let is_in_the_way = |other: Type| {
                let is_own = vm.types.signature_params(other).1[0] == place.callee.ty();
                // A method for a host type is meant to take calls from the more general ones.
                let loses_calls = match self.takes_host_type(method) {
                    true => vm.types.is_subtype(other, signature),
                    false => vm.types.may_overlap(signature, other),
                };
                is_own && loses_calls && !shortened.borrow().contains(&other)
            };
            let others = vm.methods_of(place.callee.ty(), vm.latest_world())?;
            if !others.into_iter().any(|id| is_in_the_way(vm.method(id).signature)) {
                vm.keep_forever(signature);
                shortened.borrow_mut().insert(signature);
                vm.define_method(self.runtime_method(method, place, signature));
            }
        }
        Ok(())
    }

    fn runtime_method(self, method: &HostMethod, place: &Placement, signature: Type) -> Method {
        let vm = self.vm;
        let HostMethod { body, label, parameters, .. } = method.clone();
        let realm = self.realm.itself.clone();
        let hidden: Box<[usize]> = place.hidden.iter().map(|&(at, _)| at).collect();
        // The names would stand at the wrong parameters.
        let parameters = if hidden.is_empty() { parameters } else { Rc::default() };
        let name = vm.symbol(method.name.rsplit_once('.').map_or(&*method.name, |(_, last)| last));
        let origin = Origin { name, module: place.module, kind: OriginKind::Method };
        let body = Box::new(move |_: &Runtime, args: &[Raw]| {
            let realm = realm.upgrade().expect("only a living engine runs scripts");
            let bridge = realm.bridge();
            let result = bridge.vm.contain_panic(|| match &hidden[..] {
                [] => body(bridge, args, &label),
                hidden => body(bridge, &without(hidden, args), &label),
            });
            result.inspect_err(|_| bridge.vm.unwind_through_host(origin))
        });
        let keywords = method.signature.keywords.map(|keywords| Keywords {
            names: keywords.0.unwrap_or_default().iter().map(|name| vm.symbol(name)).collect(),
            accepts_others: keywords.0.is_none(),
        });
        let function = HostFunction { body, returns: method.signature.returns, parameters };
        Method { keywords, ..Method::native(name, place.module, signature, Body::Host(function)) }
    }
}

fn without(hidden: &[usize], args: &[Raw]) -> SmallVec<[Raw; 8]> {
    args.iter().enumerate().filter(|(at, _)| !hidden.contains(at)).map(|(_, &arg)| arg).collect()
}
