//! Rust types as script types: what the derive and [`ForeignType`](crate::ForeignType) say about one, and its declaration.

use std::any::{TypeId, type_name};
use std::rc::Rc;

use fourtrack_runtime::types::{Field, TypeName};
use fourtrack_runtime::{Outcome, Type, Value as Raw};

use super::Holds;
use super::foreign::{Incoming, Outgoing};
use super::members::{FieldType, Kind, Members};
use super::registry::KnownType;
use super::stubs::HostShape;
use crate::loans::OwnedBytes;
use crate::realm::Bridge;
use crate::{FromValue, IntoValue};

/// A Rust type that scripts can hold and dispatch on. [The derive](derive@crate::HostType) implements it.
///
/// ```
/// # use fourtrack::{Engine, HostType};
/// #[derive(HostType)]
/// struct Player {
///     pub health: i64,
/// }
///
/// let mut engine = Engine::new();
/// engine.register_type::<Player>()?;
/// engine.run("hit!(player::Player) = player.health -= 1")?;
///
/// let mut player = Player { health: 3 };
/// engine.call::<()>("hit!", (&mut player,))?;
/// assert_eq!(player.health, 2);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub trait HostType: IntoValue + Holds + Send + Sized + 'static {
    #[doc(hidden)]
    fn name() -> String;

    /// A foreign type has none.
    #[doc(hidden)]
    fn definition() -> Option<Definition<Self>>;
}

/// The name of a Rust type without its paths, as an identifier: `Stack_i64` for `game::Stack<i64>`.
pub fn short_type_name<T>() -> String {
    let paths = type_name::<T>().split(|it: char| !it.is_alphanumeric() && it != '_' && it != ':');
    paths.filter_map(|path| path.rsplit(':').next().filter(|name| !name.is_empty())).collect::<Vec<_>>().join("_")
}

/// All that scripts get of a Rust type.
pub struct Definition<T> {
    pub(super) name: String,
    pub(super) doc: String,
    kind: Kind,
    form: Form<T>,
    /// Its properties, functions and constants.
    pub members: Members,
}

/// How the values of a type pass between Rust and scripts.
pub(super) enum Form<T> {
    Object { owned_bytes: Option<OwnedBytes<T>>, id: Option<Box<Identify<T>>> },
    Plain(Plain<T>),
}

type Identify<T> = dyn Fn(&T) -> u64;
type Write<T> = dyn Fn(Bridge, Type, &T) -> Outcome<Raw>;
type Read<T> = dyn Fn(Bridge, Raw) -> Outcome<T>;

pub(super) struct Plain<T> {
    pub write: Box<Write<T>>,
    /// It gets an instance of the type.
    pub read: Box<Read<T>>,
}

/// Converts the fields of a plain struct. `This` says which foreign types they have without a wrapper.
pub struct PlainFields<This>(std::marker::PhantomData<This>);

impl<This> PlainFields<This> {
    /// The script's type for a field of the type `T`.
    pub fn ty<T: Outgoing<Marker, This>, Marker>(bridge: Bridge) -> Outcome<Type> {
        T::Converted::script_type(bridge)
    }

    /// The script's value for a field.
    #[inline]
    pub fn write<T: Outgoing<Marker, This, Converted: 'static>, Marker>(bridge: Bridge, field: T) -> Outcome<Raw> {
        field.wrap().into_raw(bridge)
    }

    /// The Rust value of the field with this index.
    #[inline]
    pub fn read<T: Incoming<Marker, This>, Marker>(bridge: Bridge, raw: Raw, index: usize) -> Outcome<T> {
        let field = bridge.vm.field(raw, index).ok_or_else(|| bridge.vm.throw_new("UndefRefError", &[]))?;
        T::Converted::from_raw(bridge, field).map(T::unwrap)
    }
}

impl<T: 'static> Definition<T> {
    /// A type whose instances are objects that hold the Rust value.
    pub fn new(name: String, doc: &str) -> Definition<T> {
        let form = Form::Object { owned_bytes: None, id: None };
        Definition { name, doc: doc.to_owned(), kind: Kind::Object, form, members: Members::default() }
    }

    /// Counts what a value owns outside itself.
    pub fn set_owned_bytes(&mut self, measure: impl Fn(&T) -> usize + 'static) {
        match &mut self.form {
            Form::Object { owned_bytes, .. } => *owned_bytes = Some(Rc::new(measure)),
            Form::Plain(_) => self.members.refuse("a plain type owns no memory"),
        }
    }

    /// Makes the objects with one id equal.
    pub fn set_id<Id: Into<u64>>(&mut self, id_of: impl Fn(&T) -> Id + 'static) {
        match &mut self.form {
            Form::Object { id, .. } => *id = Some(Box::new(move |value| id_of(value).into())),
            Form::Plain(_) => self.members.refuse("a plain type has no identity"),
        }
    }

    /// Makes the type an immutable struct with these fields.
    pub fn set_fields<const N: usize>(
        &mut self,
        fields: [(&str, FieldType); N],
        write: impl Fn(Bridge, &T) -> Outcome<[Raw; N]> + 'static,
        read: impl Fn(Bridge, Raw) -> Outcome<T> + 'static,
    ) {
        let write = move |bridge: Bridge, ty: Type, value: &T| bridge.plain_instance(ty, &write(bridge, value)?);
        let fields = fields.into_iter().map(|(name, ty)| (name.to_owned(), ty)).collect();
        self.set_plain(Kind::Struct { fields, is_fieldwise: false }, Box::new(write), Box::new(read));
    }

    /// Gives a plain struct arithmetic.
    pub fn set_fieldwise(&mut self) {
        match &mut self.kind {
            Kind::Struct { is_fieldwise, .. } => *is_fieldwise = true,
            _ => self.members.refuse("`fieldwise` needs a struct that has been made `plain`"),
        }
    }

    /// Makes the type an `Enum`. Each variant has its name, its number and its value.
    pub fn set_variants(&mut self, variants: Vec<(String, i64, T)>, clone: fn(&T) -> T, is_same: fn(&T, &T) -> bool) {
        let names = variants.iter().map(|(name, number, _)| (name.clone(), *number)).collect();
        let variants = Rc::new(variants);
        let known = variants.clone();
        let write = move |bridge: Bridge, ty: Type, value: &T| {
            let found = known.iter().find(|(.., variant)| is_same(variant, value));
            let unknown = || format!("this value is none of the variants of {}", bridge.name_of_type(ty));
            bridge.plain_instance(ty, &[Raw::int(found.ok_or_else(|| bridge.conversion_error(unknown()))?.1)])
        };
        let read = move |bridge: Bridge, raw: Raw| {
            let number = bridge.vm.field(raw, 0).and_then(Raw::as_int);
            let found = variants.iter().find(|variant| Some(variant.1) == number);
            found.map(|(.., value)| clone(value)).ok_or_else(|| bridge.mismatch("one of the variants", raw))
        };
        self.set_plain(Kind::Enum(names), Box::new(write), Box::new(read));
    }

    fn set_plain(&mut self, kind: Kind, write: Box<Write<T>>, read: Box<Read<T>>) {
        if !matches!(self.form, Form::Object { owned_bytes: None, id: None }) {
            self.members.refuse("a plain type has one set of fields or variants, no memory of its own and no identity");
        }
        self.kind = kind;
        self.form = Form::Plain(Plain { write, read });
    }
}

impl Bridge<'_> {
    /// The script's type for `T`, which is registered when it is first needed.
    pub fn host_type<T: HostType>(self) -> Outcome<Type> {
        self.form::<T>().map(|(ty, _)| ty)
    }

    #[inline]
    pub(super) fn known_form<T: 'static>(self) -> Option<(Type, Rc<Form<T>>)> {
        let types = self.realm.registry.types.borrow();
        let known = types.get(&TypeId::of::<T>())?;
        Some((known.ty, known.form.clone().downcast().ok()?))
    }

    #[inline]
    pub(super) fn form<T: HostType>(self) -> Outcome<(Type, Rc<Form<T>>)> {
        self.known_form().map_or_else(|| self.register_on_demand(), Ok)
    }

    #[cold]
    fn register_on_demand<T: HostType>(self) -> Outcome<(Type, Rc<Form<T>>)> {
        let unknown = || self.vm.argument_error(format!("`register_foreign` has not been called for `{}`", T::name()));
        self.register_type(type_name::<T>(), T::definition().ok_or_else(unknown)?)?;
        Ok(self.known_form().expect("it has just been registered"))
    }

    pub(super) fn register_type<T: 'static>(self, rust_name: &'static str, definition: Definition<T>) -> Outcome<Type> {
        let Definition { name, doc, kind, form, members } = definition;
        let whole = move || format!("the Rust type `{rust_name}`");
        self.atomically(|| {
            if let Some((ty, _)) = self.known_form::<T>() {
                let reason = format!("{} is registered already, as {}", whole(), self.name_of_type(ty));
                return Err(self.cannot_register(&name, &reason));
            }
            let (ty, stub) = self.within(whole, self.declare_type(&name, &doc, &kind))?;
            self.add_type(TypeId::of::<T>(), KnownType { ty, rust_name, form: Rc::new(form) });
            self.check_later(move |bridge| bridge.within(whole, members.register(bridge, ty, kind, stub)));
            Ok(ty)
        })
    }

    /// Gives the index of its stub too.
    fn declare_type(self, name: &str, doc: &str, kind: &Kind) -> Outcome<(Type, usize)> {
        let vm = self.vm;
        let (supertype, fields) = match kind {
            Kind::Object => ("HostObject", vec![("cell", self.cell_type()?)]),
            Kind::Enum(_) => ("HostEnum", vec![("value", Type::INT64)]),
            Kind::Struct { fields, is_fieldwise } => {
                let fields = fields.iter().map(|(name, ty)| Ok((&**name, self.plain_field_type(name, ty(self)?)?)));
                (if *is_fieldwise { "FieldwiseHostStruct" } else { "HostStruct" }, fields.collect::<Outcome<_>>()?)
            }
        };
        let field = |(name, ty)| Field { name: vm.symbol(name), ty, constant: true, is_atomic: false };
        let fields = fields.into_iter().map(field).collect();
        let (binding, ty) = self.declare_struct(name, self.library_type(supertype, &[])?, fields)?;
        let supertype = matches!(kind, Kind::Enum(_)).then_some("Enum{Int64}");
        let shape = HostShape::Type { is_mutable: matches!(kind, Kind::Object), supertype, fields: Vec::new() };
        Ok((ty, self.add_stub(binding, doc, shape)))
    }

    /// A write to a mutable part of a plain value would reach nothing.
    fn plain_field_type(self, name: &str, ty: Type) -> Outcome<Type> {
        let types = &self.vm.types;
        for member in types.members(ty) {
            if types.name_of(member) == Some(TypeName::ARRAY) || self.is_object_type(member)? {
                let reason = format!("a plain type cannot hold a {}", self.vm.type_text(member));
                return Err(self.cannot_register(name, &reason));
            }
        }
        Ok(ty)
    }

    pub(super) fn is_object_type(self, ty: Type) -> Outcome<bool> {
        Ok(self.vm.types.is_subtype(ty, self.library_type("HostObject", &[])?))
    }

    pub(super) fn plain_instance(self, ty: Type, fields: &[Raw]) -> Outcome<Raw> {
        self.vm.new_struct(ty, fields).ok_or_else(|| self.vm.internal_error("a field is not of its type".to_owned()))
    }
}
