//! Conversions between Rust values and script values.
//!
//! A conversion may run script code, and so collect. What it has made so far stays in local variables or in a script
//! container, where the collector finds it, and never in a `Vec`.

mod buffered;
mod collections;
mod copies;
mod deserialize;
mod json;
mod parts;
mod scalars;
mod serde_error;
mod serialize;
mod shapes;

use fourtrack_runtime::{Outcome, Thrown, Type, Value as Raw};

pub(crate) use self::copies::Copied;
pub use self::json::Json;
pub(crate) use self::shapes::Shapes;
use crate::Value;
use crate::realm::Bridge;

/// What keeps the value of a [`Value`] alive.
const BYTES_PER_ROOT: usize = 64;

/// The script type that stands for a Rust type.
pub trait Typed {
    /// What values from Rust become.
    fn script_type(bridge: Bridge) -> Outcome<Type>;

    /// What a host function's parameter is declared as.
    fn accepted_type(bridge: Bridge) -> Outcome<Type> {
        Self::script_type(bridge)
    }
}

/// A Rust value that scripts can be given.
///
/// | Rust | script |
/// |---|---|
/// | `i8` to `u128`, `f32`, `f64`, `bool`, `char` | the type of the same width |
/// | `isize`, `usize` | `Int` |
/// | `String`, `&str` | `String` |
/// | `()`, `None` | `nothing` |
/// | tuples | `Tuple` |
/// | `Vec<T>`, `[T; N]`, `&[T]` | a new `Vector` |
/// | `HashMap`, `BTreeMap`, `HashSet`, `BTreeSet` | `Dict`, `Set` |
/// | `&mut [T]` of an [`Element`](crate::Element) | an `AbstractVector`, lent to the call |
/// | a [`HostType`](crate::HostType) | an object that the engine owns; `&T` and `&mut T` are lent to the call |
/// | [`Serde<T>`] | named tuples, vectors and dictionaries |
/// | [`Value`], `&Value` | the value itself |
/// | `Result<T, E>` | `T`, or an exception that keeps the error |
///
/// Wrap other types in [`Serde`], or derive `HostType`: this trait can't be implemented by hand.
///
/// ```
/// # let mut engine = fourtrack::Engine::new();
/// engine.set_global("scores", vec![("ada", Some(3_i64)), ("bob", None)])?;
/// assert_eq!(engine.eval::<i64>("count(score -> score[2] === nothing, scores)")?, 1);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub trait IntoValue: Typed {
    #[doc(hidden)]
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call;
}

/// A Rust value that can be made from a script's: the owned types in the table of [`IntoValue`], and
/// [`Function`](crate::Function). A [`HostType`](crate::HostType) is cloned. `()` takes any value.
///
/// A number converts only if it stays the same, except that a fraction is rounded to the nearest float.
/// Anything else fails with [`ErrorKind::Conversion`](crate::ErrorKind::Conversion).
/// A copy that would be larger than the [memory limit](crate::Builder::memory_limit) fails with
/// [`ErrorKind::OutOfMemory`](crate::ErrorKind::OutOfMemory).
///
/// ```
/// # let mut engine = fourtrack::Engine::new();
/// assert_eq!(engine.eval::<(u8, Vec<f64>)>("(2.0, 1:2)")?, (2, vec![1.0, 2.0]));
/// assert!(engine.eval::<i64>("2.5").is_err());
/// assert!(engine.eval::<f64>("2^53 + 1").is_err());
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub trait FromValue: Typed + Sized {
    #[doc(hidden)]
    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Self>;
}

/// The arguments of a call: `()`, or a tuple of up to twelve values. One argument is written `(x,)`.
///
/// ```
/// # let mut engine = fourtrack::Engine::new();
/// assert_eq!(engine.call::<f64>("sqrt", (16.0,))?, 4.0);
/// assert_eq!(engine.call::<String>("repeat", ("ab", 2))?, "abab");
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub trait Arguments {
    /// Gives `call` the callee, the arguments and one spare place.
    #[doc(hidden)]
    fn after<'call, T>(
        self,
        callee: Raw,
        bridge: Bridge<'call>,
        call: impl FnOnce(&mut [Raw]) -> Outcome<T>,
    ) -> Outcome<T>
    where
        Self: 'call;
}

/// Converts any type that implements serde's traits.
///
/// A struct becomes a named tuple, and is read from a named tuple, a struct or a dictionary. A unit variant is a
/// symbol, and another variant is a named tuple with one field. Integers become `Int` where they fit.
/// Containers get the types of their items, so use [`Json`] for data that scripts edit.
///
/// ```
/// # use fourtrack::{Engine, Serde};
/// #[derive(serde::Serialize, serde::Deserialize, PartialEq, Debug)]
/// struct Order { item: String, count: u32 }
///
/// let mut engine = Engine::new();
/// engine.run("doubled(order) = (item = order.item, count = 2order.count)")?;
/// let Serde::<Order>(order) = engine.call("doubled", (Serde(Order { item: "tape".into(), count: 2 }),))?;
/// assert_eq!(order, Order { item: "tape".into(), count: 4 });
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Serde<T>(pub T);

impl<T> Typed for Serde<T> {
    fn script_type(_: Bridge) -> Outcome<Type> {
        Ok(Type::ANY)
    }
}

impl Typed for Value {
    fn script_type(_: Bridge) -> Outcome<Type> {
        Ok(Type::ANY)
    }
}

impl Typed for &Value {
    fn script_type(_: Bridge) -> Outcome<Type> {
        Ok(Type::ANY)
    }
}

impl IntoValue for Value {
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        bridge.open(&self)
    }
}

impl IntoValue for &Value {
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        bridge.open(self)
    }
}

impl FromValue for Value {
    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Value> {
        bridge.count_copy(BYTES_PER_ROOT)?;
        Ok(bridge.root(raw))
    }
}

impl<T: Typed, E> Typed for Result<T, E> {
    fn script_type(bridge: Bridge) -> Outcome<Type> {
        T::script_type(bridge)
    }
}

impl<T: IntoValue, E: Into<Box<dyn std::error::Error + Send + Sync>>> IntoValue for Result<T, E> {
    #[inline]
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        self.map_err(|error| bridge.throw_host_error(error.into()))?.into_raw(bridge)
    }
}

impl Bridge<'_> {
    #[cold]
    pub(crate) fn conversion_error(self, message: impl AsRef<str>) -> Thrown {
        self.vm.throw_message("ConversionError", message)
    }

    #[cold]
    pub(crate) fn mismatch(self, expected: &str, found: Raw) -> Thrown {
        self.conversion_error(format!("expected {expected}, found {}", self.describe(found)))
    }

    fn describe(self, raw: Raw) -> String {
        let ty = self.vm.type_text(self.vm.types.widen_singleton(raw.ty()));
        match raw.as_float().is_some() || matches!(raw.ty(), Type::INT64 | Type::BOOL) {
            true => format!("the {ty} {}", self.vm.brief_text(raw)),
            false if raw == Raw::NOTHING => "nothing".to_owned(),
            false => format!("a value of type {ty}"),
        }
    }

    /// A type of `Base`, with these parameters if there are any.
    pub(crate) fn library_type(self, name: &str, params: &[Type]) -> Outcome<Type> {
        let vm = self.vm;
        let found = vm.as_type(vm.base(name)?).and_then(|ty| Some((ty, vm.types.name_of(ty)?)));
        let (ty, declared) = found.ok_or_else(|| vm.internal_error(format!("the library's `{name}` is no type")))?;
        Ok(if params.is_empty() { ty } else { vm.types.instance(declared, params) })
    }

    pub(crate) fn is_library_instance(self, raw: Raw, name: &str) -> Outcome<bool> {
        Ok(self.vm.isa(raw, self.library_type(name, &[])?))
    }

    /// Calls a function of `Base` that converts, and gives `None` if it throws.
    fn try_base(self, name: &str, raw: Raw) -> Outcome<Option<Raw>> {
        self.call_base(name, &[raw]).map(Some).or_else(|thrown| self.vm.discard_exception(thrown).map(|()| None))
    }
}
