//! Types of other crates, for which the host can neither derive nor implement a trait.

use std::any::type_name;
use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use fourtrack_runtime::{Outcome, Type, Value as Raw};

use super::types::{Definition, PlainFields, short_type_name};
use super::{HostFn, HostType, Native};
use crate::realm::Bridge;
use crate::{Engine, FromValue, IntoValue, Result};

/// Makes a type of another crate a [`HostType`](trait@HostType), once [`Engine::register_foreign`] has described it.
///
/// The functions of its own [`ForeignType`] need no wrapper. Nor do the fields and the methods of a host type that has
/// `#[fourtrack(foreign(...))]`.
///
/// ```
/// # use fourtrack::{Engine, Foreign, ForeignType};
/// use std::net::Ipv4Addr;
///
/// let mut engine = Engine::new();
/// engine.register_foreign(ForeignType::<Ipv4Addr>::new("Address").getter("is_private", Ipv4Addr::is_private))?;
/// engine.register_fn("router", || Foreign(Ipv4Addr::new(10, 0, 0, 1)));
/// assert!(engine.eval::<bool>("router().is_private")?);
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
#[repr(transparent)]
pub struct Foreign<T>(pub T);

#[allow(unsafe_code)]
impl<T> Foreign<T> {
    /// Wraps a reference, to lend the value to a call for reading.
    pub fn from_ref(value: &T) -> &Foreign<T> {
        // SAFETY: the wrapper is transparent.
        unsafe { &*std::ptr::from_ref(value).cast() }
    }

    /// Wraps a reference, to lend the value to a call.
    pub fn from_mut(value: &mut T) -> &mut Foreign<T> {
        // SAFETY: the wrapper is transparent.
        unsafe { &mut *std::ptr::from_mut(value).cast() }
    }
}

impl<T> Deref for Foreign<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Foreign<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Send + 'static> HostType for Foreign<T> {
    fn name() -> String {
        short_type_name::<T>()
    }

    fn definition() -> Option<Definition<Self>> {
        None
    }
}

impl<T: Send + 'static> IntoValue for Foreign<T> {
    fn script_type(bridge: Bridge) -> Outcome<Type> {
        bridge.host_type::<Self>()
    }

    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        bridge.own(self)
    }
}

impl<T: Clone + Send + 'static> FromValue for Foreign<T> {
    fn exact_type(bridge: Bridge) -> Outcome<Type> {
        bridge.host_type::<Self>()
    }

    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Self> {
        bridge.borrow::<Self>(raw).map(|value| Foreign(value.0.clone()))
    }
}

/// Describes a type of another crate, for [`Engine::register_foreign`]. It offers what
/// [the derive](derive@crate::HostType) does.
///
/// Its functions are [`HostFn`]s that may also take and give a `T` without the wrapper [`Foreign`].
///
/// ```
/// # use fourtrack::{Engine, Foreign, ForeignType};
/// # #[derive(Clone, Copy)]
/// # struct Vec2([f32; 2]);
/// # impl Vec2 {
/// #     const X: Vec2 = Vec2([1.0, 0.0]);
/// #     fn length(self) -> f32 { self.0[0].hypot(self.0[1]) }
/// #     fn dot(self, other: Vec2) -> f32 { self.0[0] * other.0[0] + self.0[1] * other.0[1] }
/// #     fn to_array(&self) -> [f32; 2] { self.0 }
/// #     fn from_array(parts: [f32; 2]) -> Vec2 { Vec2(parts) }
/// # }
/// let vec2 = ForeignType::<Vec2>::new("Vec2")
///     .plain(["x", "y"], Vec2::to_array, Vec2::from_array)
///     .fieldwise()
///     .constant("X", Vec2::X)
///     .getter("len", |v| v.length())
///     .function("dot", Vec2::dot);
///
/// let mut engine = Engine::new();
/// engine.register_foreign(vec2)?;
/// assert_eq!(engine.eval::<f32>("v = 3Vec2.X + Vec2(0, 4); v.len + dot(v, Vec2.X)")?, 8.0);
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[must_use]
pub struct ForeignType<T>(Definition<Foreign<T>>);

impl<T: Send + 'static> ForeignType<T> {
    /// A type that scripts know by this name, and can so far only hold and pass on.
    pub fn new(name: impl Into<String>) -> Self {
        ForeignType(Definition::new(name.into(), ""))
    }

    /// Gives the type a docstring.
    pub fn doc(mut self, text: impl Into<String>) -> Self {
        self.0.doc = text.into();
        self
    }

    /// Makes it an immutable struct with these fields, which lies inline as a script's struct does.
    /// Unless it is given the function `new`, its constructor takes the fields.
    pub fn plain<Field: IntoValue + FromValue + Copy + 'static, const N: usize>(
        mut self,
        names: [&str; N],
        to_fields: impl Fn(&T) -> [Field; N] + 'static,
        from_fields: impl Fn([Field; N]) -> T + 'static,
    ) -> Self {
        let write = move |bridge: Bridge, value: &Foreign<T>| {
            let mut fields = [Raw::NOTHING; N];
            for (raw, field) in fields.iter_mut().zip(to_fields(value)) {
                *raw = field.into_raw(bridge)?;
            }
            Ok(fields)
        };
        let read = move |bridge: Bridge, raw: Raw| {
            let mut fields = [None; N];
            for (index, field) in fields.iter_mut().enumerate() {
                *field = Some(PlainFields::<()>::read::<Field, Direct>(bridge, raw, index)?);
            }
            Ok(Foreign(from_fields(fields.map(|field| field.expect("each has been read")))))
        };
        self.0.set_fields(names.map(|name| (name, Field::script_type as _)), write, read);
        self
    }

    /// Gives a plain struct `+` and `-`, and `*` and `/` with a number, which work on each field.
    /// They are compiled with the script, and never call the host.
    pub fn fieldwise(mut self) -> Self {
        self.0.set_fieldwise();
        self
    }

    /// Makes it an `Enum` with these variants, which are numbered from 0. Scripts write one as `Type.Name`.
    pub fn variants<'a>(mut self, variants: impl IntoIterator<Item = (&'a str, T)>) -> Self
    where
        T: Clone + PartialEq,
    {
        let variants =
            variants.into_iter().zip(0..).map(|((name, value), number)| (name.into(), number, Foreign(value)));
        self.0.set_variants(variants.collect(), Foreign::clone, Foreign::eq);
        self
    }

    /// Adds a property that scripts can read.
    pub fn getter<Return, Marker>(mut self, name: &str, get: impl Fn(&T) -> Return + Send + 'static) -> Self
    where
        Return: Outgoing<Marker, Only<T>, Converted: 'static>,
    {
        self.0.members.getter(name, Native::of::<(), _, _>(move |value: &Foreign<T>| get(value).wrap()));
        self
    }

    /// Lets scripts assign a property that has a getter. `set` may give a `Result`.
    pub fn setter<Given, Marker, Return>(
        mut self,
        name: &str,
        set: impl Fn(&mut T, Given) -> Return + Send + 'static,
    ) -> Self
    where
        Given: Incoming<Marker, Only<T>>,
        Return: IntoValue + 'static,
    {
        let set = move |value: &mut Foreign<T>, given: Given::Converted| set(value, Given::unwrap(given));
        self.0.members.setter(name, Native::of::<(), _, _>(set));
        self
    }

    /// Adds a function or an operator, as [`methods`](crate::methods) does. `new` is the constructor.
    pub fn function<Shape>(mut self, name: &str, function: impl HostFn<Shape, Only<T>>) -> Self {
        self.0.members.function(Some(name).filter(|&name| name != "new"), "", &[], Native::of(function));
        self
    }

    /// Adds `Type.name`.
    pub fn constant<Constant, Marker>(mut self, name: &str, value: Constant) -> Self
    where
        Constant: Outgoing<Marker, Only<T>, Converted: 'static> + Clone + Send + 'static,
    {
        self.0.members.constant(name, Native::of::<(), _, _>(move || value.clone().wrap()));
        self
    }

    /// Has scripts show a value as `Display` does.
    pub fn display(mut self) -> Self
    where
        T: Display,
    {
        self.0.members.extension("host_text", Native::of::<(), _, _>(|value: &Foreign<T>| value.0.to_string()));
        self
    }

    /// Counts what `measure` gives as a value's own memory, for the collector and the memory limit.
    pub fn owned_bytes(mut self, measure: impl Fn(&T) -> usize + 'static) -> Self {
        self.0.set_owned_bytes(move |value| measure(value));
        self
    }

    pub(crate) fn register(self, bridge: Bridge) -> Outcome<Type> {
        bridge.register_type(type_name::<T>(), self.0)
    }
}

impl Engine {
    /// Defines a type of another crate. See [`ForeignType`]. After an error, nothing of it is defined.
    pub fn register_foreign<T: Send + 'static>(&mut self, ty: ForeignType<T>) -> Result<()> {
        self.realm.define(|bridge| ty.register(bridge).map(drop))
    }
}

/// Says that the functions of a type may take and give the foreign type `T` without a wrapper.
pub trait Knows<T> {}

pub struct Only<T>(PhantomData<T>);

impl<T> Knows<T> for Only<T> {}

/// A result or a field, which converts by itself or once its foreign parts are wrapped.
#[diagnostic::on_unimplemented(
    message = "scripts cannot be given a `{Self}`",
    note = "it must be `IntoValue`; a type of another crate needs `Foreign` or `#[fourtrack(foreign(...))]`"
)]
pub trait Outgoing<Marker, This> {
    /// What is converted.
    type Converted: IntoValue;

    /// Wraps the foreign parts.
    fn wrap(self) -> Self::Converted;
}

/// The reverse of [`Outgoing`].
pub trait Incoming<Marker, This> {
    /// What is converted.
    type Converted: FromValue;

    /// Unwraps the foreign parts.
    fn unwrap(converted: Self::Converted) -> Self;
}

pub struct Direct;
pub struct Itself;
pub struct Within<Marker>(PhantomData<Marker>);

impl<T: IntoValue, This> Outgoing<Direct, This> for T {
    type Converted = T;

    #[inline]
    fn wrap(self) -> T {
        self
    }
}

impl<T: FromValue, This> Incoming<Direct, This> for T {
    type Converted = T;

    #[inline]
    fn unwrap(converted: T) -> T {
        converted
    }
}

impl<T: Wrap<Marker, This, Wrapped: IntoValue>, Marker, This> Outgoing<Within<Marker>, This> for T {
    type Converted = T::Wrapped;

    fn wrap(self) -> T::Wrapped {
        self.add_wrappers()
    }
}

impl<T: Wrap<Marker, This, Wrapped: FromValue>, Marker, This> Incoming<Within<Marker>, This> for T {
    type Converted = T::Wrapped;

    fn unwrap(converted: T::Wrapped) -> T {
        T::remove_wrappers(converted)
    }
}

/// A foreign type that `This` knows, or a container of one.
pub trait Wrap<Marker, This> {
    type Wrapped;

    fn add_wrappers(self) -> Self::Wrapped;
    fn remove_wrappers(wrapped: Self::Wrapped) -> Self;
}

impl<T, This: Knows<T>> Wrap<Itself, This> for T {
    type Wrapped = Foreign<T>;

    fn add_wrappers(self) -> Foreign<T> {
        Foreign(self)
    }

    fn remove_wrappers(wrapped: Foreign<T>) -> T {
        wrapped.0
    }
}

macro_rules! containers {
    ($([$($generics:tt)*] $bare:ty => $wrapped:ty, |$container:ident, $convert:ident| $map:expr;)*) => {$(
        impl<T: Wrap<Marker, This>, Marker, This, $($generics)*> Wrap<Within<Marker>, This> for $bare {
            type Wrapped = $wrapped;

            fn add_wrappers(self) -> $wrapped {
                let ($container, $convert) = (self, T::add_wrappers);
                $map
            }

            fn remove_wrappers($container: $wrapped) -> $bare {
                let $convert = T::remove_wrappers;
                $map
            }
        }
    )*};
}

containers! {
    [] Option<T> => Option<T::Wrapped>, |item, convert| item.map(convert);
    [E] Result<T, E> => Result<T::Wrapped, E>, |item, convert| item.map(convert);
    [const N: usize] [T; N] => [T::Wrapped; N], |items, convert| items.map(convert);
    [] Vec<T> => Vec<T::Wrapped>, |items, convert| items.into_iter().map(convert).collect();
    [K: Eq + Hash] HashMap<K, T> => HashMap<K, T::Wrapped>,
        |map, convert| map.into_iter().map(|(key, item)| (key, convert(item))).collect();
}
