//! Conversions between Rust values and script values.
//!
//! A conversion may run script code, and so collect. What it has made so far stays in local variables or in a script
//! container, where the collector finds it, and never in a `Vec`.

mod arguments;
mod buffered;
mod collections;
mod copies;
mod deserialize;
mod iterators;
mod json;
mod parts;
mod scalars;
mod serde_error;
mod serialize;
mod shapes;
mod standard;

use fourtrack_runtime::{Outcome, Thrown, Type, Value as Raw};

pub use self::arguments::{Arguments, Keywords, Splat};
pub(crate) use self::collections::for_tuples;
pub(crate) use self::copies::Copied;
pub use self::iterators::Iter;
pub use self::json::Json;
pub(crate) use self::shapes::Shapes;
pub use self::standard::Symbol;
use crate::error::Origin;
use crate::realm::Bridge;
use crate::slices::ElementType;
use crate::{Access, Caller, Error, ErrorKind, Result, Value};

/// What keeps the value of a [`Value`] alive.
const BYTES_PER_ROOT: usize = 64;

const CONVERSION_PREFIX: &str = "ConversionError: ";

/// A Rust value that scripts can be given.
///
/// | Rust | script |
/// |---|---|
/// | `i8` to `u128`, `f32`, `f64`, `bool`, `char` | the type of the same width |
/// | `isize`, `usize` | `Int` |
/// | `String`, `&str`, `Box<str>`, `Arc<str>`, `Cow<str>`, `PathBuf`, `&Path` | `String` |
/// | [`Symbol`] | `Symbol` |
/// | `Duration` | seconds, as a `Float64` |
/// | `()`, `None` | `nothing` |
/// | tuples | `Tuple` |
/// | `Vec<T>`, `VecDeque<T>`, `[T; N]`, `&[T]` | a new `Vector`; that of a long `Vec` of numbers takes over its memory |
/// | `HashMap`, `BTreeMap`, `HashSet`, `BTreeSet` | `Dict`, `Set` |
/// | `&mut [T]` of an [`Element`](crate::Element) | an `AbstractVector`, lent to the call |
/// | [`Lent`](crate::Lent), [`Matrix`](crate::Matrix) | a vector that is lent for reading, and a matrix |
/// | [`Iter`] | an iterator |
/// | a [`HostType`](crate::HostType) | an object that the engine owns; `&T` and `&mut T` are lent to the call |
/// | [`Foreign<T>`](crate::Foreign) | the same, for a type of another crate |
/// | [`Serde<T>`] | named tuples, vectors and dictionaries |
/// | [`Value`], `&Value` | the value itself |
/// | `Result<T, E>` | `T`, or an exception that keeps the error |
///
/// ```
/// # let mut engine = fourtrack::Engine::new();
/// engine.set_global("scores", vec![("ada", Some(3_i64)), ("bob", None)])?;
/// assert_eq!(engine.eval::<i64>("count(score -> score[2] === nothing, scores)")?, 1);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub trait IntoValue: Sized {
    /// Makes the script's value. To give a type a conversion of its own, implement this method.
    ///
    /// ```
    /// # use fourtrack::{Access, Engine, IntoValue, Result, Value};
    /// struct UserId(u32);
    ///
    /// impl IntoValue for UserId {
    ///     fn into_value(self, engine: &mut impl Access) -> Result<Value> {
    ///         format!("u{}", self.0).into_value(engine)
    ///     }
    /// }
    /// assert_eq!(Engine::new().call::<String>("uppercase", (UserId(7),))?, "U7");
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    fn into_value(self, engine: &mut impl Access) -> Result<Value> {
        engine.realm().value(self)
    }

    /// How many levels of containers are copies. What lies deeper may be a value that scripts hold already.
    #[doc(hidden)]
    const COPIED_DEPTH: u8 = u8::MAX;

    /// Every result of the conversion is of this type.
    #[doc(hidden)]
    fn script_type(_: Bridge) -> Outcome<Type> {
        Ok(Type::ANY)
    }

    /// The crate's own types implement this in place of `into_value`, and so need no handle.
    #[doc(hidden)]
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        bridge.open(&bridge.convert_by_hand(|caller| self.into_value(caller))?)
    }

    #[doc(hidden)]
    fn into_vector<'call>(items: Vec<Self>, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        bridge.vector_of(items.into_iter())
    }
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
pub trait FromValue: Sized {
    /// Makes the Rust value. To give a type a conversion of its own, implement this method. A host function's parameter
    /// of such a type takes any argument.
    ///
    /// ```
    /// # use fourtrack::{Access, Engine, Error, FromValue, Result, Value};
    /// struct UserId(u32);
    ///
    /// impl FromValue for UserId {
    ///     fn from_value(value: &Value, engine: &mut impl Access) -> Result<UserId> {
    ///         let text: String = value.get(engine)?;
    ///         let number = text.strip_prefix('u').and_then(|digits| digits.parse().ok());
    ///         number.map(UserId).ok_or_else(|| Error::conversion(format!("`{text}` is no user")))
    ///     }
    /// }
    /// assert_eq!(Engine::new().eval::<UserId>(r#""u7""#)?.0, 7);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    fn from_value(value: &Value, engine: &mut impl Access) -> Result<Self> {
        value.get(engine)
    }

    /// Whether a call may leave out an argument of this type at its end.
    #[doc(hidden)]
    const IS_OPTIONAL: bool = false;

    #[doc(hidden)]
    const ELEMENT: Option<ElementType<Self>> = None;

    /// The script's type that is nearest to this one.
    #[doc(hidden)]
    fn exact_type(_: Bridge) -> Outcome<Type> {
        Ok(Type::ANY)
    }

    /// What a host function's parameter is declared as.
    #[doc(hidden)]
    fn accepted_type(bridge: Bridge) -> Outcome<Type> {
        Self::exact_type(bridge)
    }

    /// The crate's own types implement this in place of `from_value`, and so need no handle.
    #[doc(hidden)]
    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Self> {
        let value = Value::from_raw(bridge, raw)?;
        bridge.convert_by_hand(|caller| Self::from_value(&value, caller))
    }
}

impl Error {
    /// An error of the kind [`ErrorKind::Conversion`], for [`FromValue::from_value`]. Scripts get a `ConversionError`.
    ///
    /// ```
    /// let error = fourtrack::Error::conversion("expected a colour");
    /// assert_eq!(error.message(), "ConversionError: expected a colour");
    /// ```
    pub fn conversion(message: impl std::fmt::Display) -> Error {
        Error::outside(ErrorKind::Conversion, format!("{CONVERSION_PREFIX}{message}"))
    }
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

impl IntoValue for Value {
    const COPIED_DEPTH: u8 = 0;

    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        bridge.open(&self)
    }
}

impl IntoValue for &Value {
    const COPIED_DEPTH: u8 = 0;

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

impl<T: IntoValue, E: Into<Box<dyn std::error::Error + Send + Sync>>> IntoValue for Result<T, E> {
    const COPIED_DEPTH: u8 = T::COPIED_DEPTH;

    fn script_type(bridge: Bridge) -> Outcome<Type> {
        T::script_type(bridge)
    }

    #[inline]
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        self.map_err(|error| bridge.throw_host_error(error.into()))?.into_raw(bridge)
    }
}

impl Bridge<'_> {
    /// Runs a conversion that the host has written.
    fn convert_by_hand<T>(self, convert: impl FnOnce(&mut Caller) -> Result<T>) -> Outcome<T> {
        // A type may convert its parts, and a script's value may hold itself.
        self.vm.check_stack()?;
        convert(&mut Caller(self.realm)).map_err(|error| match error.message().strip_prefix(CONVERSION_PREFIX) {
            Some(message) if matches!(error.0.origin, Origin::Outside) => self.conversion_error(message),
            _ => self.throw_host_error(error.into()),
        })
    }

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
