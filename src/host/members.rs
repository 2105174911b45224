//! The properties, functions and constants of a host type, each of which becomes a method.

use std::marker::PhantomData;
use std::rc::Rc;

use fourtrack_compiler::toplevel;
use fourtrack_lang::Span;
use fourtrack_runtime::{Outcome, Type, Value as Raw};

use super::foreign::Outgoing;
use super::functions::{Label, Native};
use super::methods::{HostMethod, Placement};
use super::stubs::HostShape;
use crate::realm::Bridge;
use crate::{Caller, HostType, IntoValue, Value};

/// What a host type is to scripts.
pub(super) enum Kind {
    Object,
    Struct {
        fields: Vec<(String, FieldType)>,
        is_fieldwise: bool,
    },
    /// The names and the numbers of the variants.
    Enum(Vec<(String, i64)>),
}

pub type FieldType = fn(Bridge) -> Outcome<Type>;
type Member = Box<dyn FnOnce(&mut Description) -> Outcome<()>>;

/// What will be added to a type once it is declared.
#[derive(Default)]
pub struct Members(Vec<Member>);

/// The functions of a generic type. `#[methods]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `#[fourtrack::methods]` block",
    note = "a generic `HostType` needs one, even if it is empty"
)]
pub trait Methods {
    /// Adds them.
    fn add_to(members: &mut Members);
}

/// What the derive calls when no `#[methods]` has made an inherent function of this name.
pub trait NoMethods {
    /// Adds nothing.
    fn __fourtrack_methods(_: &mut Members) {}
}

impl<T> NoMethods for T {}

/// Lets the derive offer `copy` for a type that is `Clone`: the inherent method wins where it applies.
pub struct Cloned<T>(pub PhantomData<T>);

impl<T: HostType + Clone> Cloned<T> {
    /// Adds `copy`.
    pub fn add_copy(&self, members: &mut Members) {
        members.extension("copy", Native::of::<(), _, _>(|value: &T| value.clone()));
    }
}

/// What [`Cloned`] falls back on.
pub trait NotCloned {
    /// Adds nothing.
    fn add_copy(&self, _: &mut Members) {}
}

impl<T> NotCloned for Cloned<T> {}

/// The copy of a field of an enum's variant. Each variant may have another type under one name.
pub struct VariantField(Option<Value>);

impl VariantField {
    /// The variant has no such field.
    pub const ABSENT: VariantField = VariantField(None);

    /// Converts a field. `This` says which foreign types need no wrapper.
    pub fn of<This, T: Outgoing<Marker, This>, Marker>(caller: &mut Caller, field: T) -> crate::Result<VariantField> {
        caller.value(field.wrap()).map(|value| VariantField(Some(value)))
    }
}

impl IntoValue for VariantField {
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        bridge.open(&self.0.ok_or_else(|| bridge.vm.error("this variant has no field of that name"))?)
    }
}

impl Members {
    fn add(&mut self, member: impl FnOnce(&mut Description) -> Outcome<()> + 'static) {
        self.0.push(Box::new(member));
    }

    /// Makes the registration fail.
    pub(super) fn refuse(&mut self, reason: &'static str) {
        self.add(move |it| Err(it.bridge.cannot_register(it.name, reason)));
    }

    /// Adds a property that can be read.
    pub fn getter(&mut self, name: &str, getter: Native) {
        let name = name.to_owned();
        self.add(move |it| it.add_getter(name, getter));
    }

    /// Lets a property that has a getter be assigned.
    pub fn setter(&mut self, name: &str, setter: Native) {
        let name = name.to_owned();
        self.add(move |it| {
            let Some(field) = it.fields.iter_mut().find(|field| field.0 == name) else {
                return Err(it.bridge.cannot_register(&name, "a setter needs a getter before it"));
            };
            field.2 = true;
            it.add_accessor("set_host_field!", &name, setter.converting_arguments()).map(drop)
        });
    }

    /// Gives a property one of the library's functions that work on one item, and spare it a copy of all.
    pub fn item_accessor(&mut self, name: &'static str, function: &'static str, accessor: Native) {
        self.add(move |it| it.add_accessor(function, name, accessor.converting_arguments()).map(drop));
    }

    /// Adds a method to a function of `Base`, and tells no editor.
    pub fn extension(&mut self, name: &'static str, function: Native) {
        self.add(move |it| it.bridge.extend_library(name, &[], function));
    }

    /// Adds a function. One without a name is a constructor.
    pub fn function(&mut self, name: Option<&str>, doc: &str, params: &[&str], function: Native) {
        let name = name.map(str::to_owned);
        let doc = doc.to_owned();
        let params = params.iter().map(|&name| name.to_owned()).collect();
        self.add(move |it| {
            it.has_constructor |= name.is_none();
            let method = it.bridge.method(name.as_deref().unwrap_or(it.name), function)?;
            method.parameters.replace(params);
            let stub = it.add_function(&method, name.is_some())?;
            it.bridge.add_doc(stub, &doc);
            Ok(())
        });
    }

    /// Makes `Type.name` what a function without parameters gives.
    pub fn constant(&mut self, name: &str, value: Native) {
        let name = name.to_owned();
        self.add(move |it| it.add_constant(&name, value));
    }

    /// Makes `Type.name` a function.
    pub fn variant_constructor(&mut self, name: &'static str, function: Native) {
        self.add(move |it| it.add_member_function(&it.bridge.method(name, function)?));
    }

    pub(super) fn register(self, bridge: Bridge, ty: Type, kind: Kind, stub: usize) -> Outcome<()> {
        let vm = bridge.vm;
        let name = bridge.name_of_type(ty);
        let (fields, members) = Default::default();
        let mut description = Description { bridge, ty, name, fields, members, has_constructor: false };
        match &kind {
            Kind::Object => {}
            Kind::Struct { fields, .. } => {
                for ((name, _), &ty) in fields.iter().zip(vm.types.field_types(ty)) {
                    description.add_field(name.clone(), ty)?;
                }
            }
            Kind::Enum(variants) => description.add_variants(variants)?,
        }
        self.0.into_iter().try_for_each(|add| add(&mut description))?;

        if matches!(kind, Kind::Struct { .. }) && !description.has_constructor {
            bridge.add_default_constructors(ty);
        }
        let names: Vec<String> = description.fields.iter().map(|field| field.0.clone()).collect();
        description.add_type_fact("host_field_names", Native::of::<(), _, _>(move || names.clone()))?;
        if let HostShape::Type { fields, .. } = &mut bridge.realm.registry.stubs.borrow_mut()[stub].shape {
            *fields = description.fields;
        }
        Ok(())
    }
}

impl Bridge<'_> {
    pub(super) fn add_default_constructors(self, ty: Type) {
        self.on_commit(move |bridge| {
            toplevel::add_default_constructors(
                bridge.vm,
                bridge.vm.types.name_of(ty).expect("it is declared"),
                Span::NONE,
            );
            Ok(())
        });
    }
}

/// A type that is getting its members.
struct Description<'a> {
    bridge: Bridge<'a>,
    ty: Type,
    name: &'a str,
    /// The name, the type, and whether it can be assigned.
    fields: Vec<(String, Type, bool)>,
    /// The properties of the type itself, each with its function if it is one.
    members: Vec<(String, Option<Raw>)>,
    has_constructor: bool,
}

impl Description<'_> {
    /// The type of the `Val` that stands for a name.
    fn selector(&self, name: &str) -> Outcome<Type> {
        let vm = self.bridge.vm;
        self.bridge.library_type("Val", &[vm.types.symbol_constant(vm.symbol(name))])
    }

    fn type_of_type(&self) -> Type {
        self.bridge.vm.types.type_of_type(self.ty)
    }

    fn add_type_fact(&self, function: &str, fact: Native) -> Outcome<()> {
        self.bridge.extend_library(function, &[(0, self.type_of_type())], fact)
    }

    fn add_field(&mut self, name: String, ty: Type) -> Outcome<()> {
        if self.fields.iter().any(|field| field.0 == name) {
            return Err(self.bridge.cannot_register(self.name, &format!("two fields are named `{name}`")));
        }
        self.fields.push((name, ty, false));
        Ok(())
    }

    fn add_getter(&mut self, name: String, getter: Native) -> Outcome<()> {
        let signature = self.add_accessor("host_field", &name, getter)?.signature;
        if signature.copied_depth < u8::MAX {
            let depth = Native::giving(Type::INT64, move |_| Ok(Raw::int(signature.copied_depth.into())));
            self.bridge.extend_library("copied_depth", &[(0, self.ty), (1, self.selector(&name)?)], depth)?;
        }
        self.add_field(name, signature.returns)
    }

    fn add_accessor(&self, function: &str, field: &str, accessor: Native) -> Outcome<HostMethod> {
        let bridge = self.bridge;
        let label = Rc::new(Label::Field(self.name.to_owned(), field.to_owned()));
        let method = HostMethod { name: function.to_owned(), label, ..bridge.method(field, accessor)? };
        bridge.add_method(&method, bridge.library_place(function, &[(1, self.selector(field)?)])?)?;
        Ok(method)
    }

    fn add_constant(&mut self, name: &str, value: Native) -> Outcome<()> {
        if self.members.iter().any(|member| member.0 == name) {
            return Err(self.bridge.cannot_register(name, "the type has a constant or a function of that name"));
        }
        self.members.push((name.to_owned(), None));
        self.bridge.extend_library("host_member", &[(0, self.type_of_type()), (1, self.selector(name)?)], value)
    }

    fn add_variants(&mut self, variants: &[(String, i64)]) -> Outcome<()> {
        let ty = self.ty;
        let instance = move |bridge: Bridge, number: i64| bridge.plain_instance(ty, &[Raw::int(number)]);
        for &(ref name, number) in variants {
            self.add_constant(name, Native::giving(ty, move |bridge| instance(bridge, number)))?;
        }
        let (names, numbers): (Vec<String>, Vec<i64>) = variants.iter().cloned().unzip();
        let tuple_of = |item: Type| self.bridge.vm.types.tuple(&vec![item; variants.len()]);
        let instances = Native::giving(tuple_of(ty), move |bridge| {
            Ok(bridge.vm.tuple(&numbers.iter().map(|&number| instance(bridge, number)).collect::<Outcome<Vec<_>>>()?))
        });
        let names = Native::giving(tuple_of(Type::SYMBOL), move |bridge| {
            Ok(bridge.vm.tuple(&names.iter().map(|name| Raw::symbol(bridge.vm.symbol(name))).collect::<Vec<_>>()))
        });
        self.add_type_fact("instances", instances)?;
        self.add_type_fact("instance_names", names)
    }

    /// Gives the index of its stub.
    fn add_function(&mut self, method: &HostMethod, is_named: bool) -> Outcome<usize> {
        let bridge = self.bridge;
        let takes_self = method.signature.params.first().is_some_and(|first| first.exact == self.ty);
        let is_member = is_named && !takes_self && fourtrack_lang::is_identifier(&method.name);
        if is_member {
            self.add_member_function(method)?;
        }
        let is_associated = is_member && !bridge.takes_host_type(method);
        if is_associated {
            let (_, callee) = bridge.function_to_extend(&method.name, true)?;
            let place = Placement { callee, module: bridge.target_module(), hidden: vec![(0, self.type_of_type())] };
            bridge.extend_hidden_function(method, &place)?;
            bridge.add_method(method, place)?;
        }
        let (stub, place) = bridge.add_named_method(method)?;
        if is_associated {
            let method = method.clone();
            let owner = self.name.to_owned();
            bridge.on_commit(move |bridge| {
                refuse_if_ambiguous(bridge, method, &place, owner);
                Ok(())
            });
        }
        Ok(stub)
    }

    /// Adds a method to the function `Type.name`.
    fn add_member_function(&mut self, method: &HostMethod) -> Outcome<()> {
        let bridge = self.bridge;
        let module = bridge.target_module();
        let callee = match self.members.iter().find(|member| member.0 == method.name).and_then(|member| member.1) {
            Some(function) => function,
            None => {
                let function = bridge.vm.new_function(bridge.vm.symbol(&method.name), module);
                let ty = function.ty();
                let value = move |bridge: Bridge| Ok(bridge.vm.singleton(ty).expect("it is a function's type"));
                self.add_constant(&method.name, Native::giving(ty, value))?;
                *self.members.last_mut().expect("it has just been added") = (method.name.clone(), Some(function));
                function
            }
        };
        bridge.add_method(method, Placement { callee, module, hidden: Vec::new() })
    }
}

/// Replaces an associated function's method with an error, if another type has one that takes the same.
fn refuse_if_ambiguous(bridge: Bridge, method: HostMethod, place: &Placement, owner: String) {
    let signature = bridge.signature_type(place, &method.signature.params, |param| param.exact);
    let mut all_owners = bridge.realm.registry.overloads.owners.borrow_mut();
    let owners = all_owners.entry(signature).or_default();
    owners.retain(|other| *other != owner);
    owners.push(owner);
    if owners.len() > 1 {
        let choices: Vec<String> = owners.iter().map(|owner| format!("`{owner}.{}`", method.name)).collect();
        let message = format!("this call of `{}` is ambiguous; write {}", method.name, choices.join(" or "));
        let body = Rc::new(move |bridge: Bridge, _: &[Raw], _: &Label| Err(bridge.vm.error(&message)));
        bridge.define_overload(&HostMethod { body, ..method }, place);
    }
}
