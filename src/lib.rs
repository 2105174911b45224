//! Fourtrack is an embeddable subset of Julia, with a JIT and *overlays*: values that change how code runs without
//! touching that code.
//!
//! ```
//! use fourtrack::{Engine, ErrorKind};
//!
//! let mut engine = Engine::new();
//! engine.register_fn("tax", |price: f64| price * 0.25);
//! engine.run("total(prices) = sum(p + tax(p) for p in prices)")?;
//!
//! let total = engine.function::<(Vec<f64>,), f64>("total")?;
//! assert_eq!(total.call(&mut engine, (vec![10.0, 20.0],))?, 37.5);
//!
//! let mut sandbox = Engine::builder().fuel(1_000_000).build();
//! assert_eq!(sandbox.run("while true end").unwrap_err().kind(), ErrorKind::OutOfFuel);
//! # Ok::<(), fourtrack::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | run scripts | [`Engine`], [`Script`], [`Engine::reload`], [`Error`] |
//! | set limits and permissions | [`Builder`], [`Limits`], [`InterruptHandle`] |
//! | call script functions | [`Function`], [`Value`] |
//! | pass values | [`IntoValue`], [`FromValue`], [`Serde`], [`Json`] |
//! | pass arrays and iterators without a copy | [`Element`], [`Lent`], [`Matrix`], [`Iter`] |
//! | give scripts functions | [`Engine::register_fn`], [`Caller`], [`State`], [`Rest`], [`Keywords`] |
//! | give scripts types | [`HostType`](derive@HostType), [`methods`], [`ForeignType`] |
//! | group them in a module | [`Engine::module`], [`Script::in_module`] |
//! | let scripts wait | [`Engine::eval_async`], [`Engine::register_async_fn`], [`SharedEngine`], [`Coroutine`] |
//! | watch or change calls | [`Overlay`], [`Ir`] |
//! | stop scripts and look | [`Debugger`], [`DebugClient`] |

#![deny(missing_docs)]

mod access;
mod builder;
mod call_limits;
mod checking;
mod convert;
mod debugger;
mod diagnostic;
mod engine;
mod error;
mod evaluation;
mod function;
mod help;
mod host;
mod host_module;
mod host_uses;
mod inspection;
mod introspection;
mod limits;
mod loans;
mod realm;
mod report;
mod script;
mod script_functions;
mod slices;
mod stats;
mod value;
mod waiting;
mod watchdog;

pub use access::Access;
pub use builder::{Builder, Tier};
pub use call_limits::{Limited, Limits};
pub use convert::{Arguments, FromValue, IntoValue, Iter, Json, Keywords, Serde, Splat, Symbol};
pub use debugger::{DebugClient, Debugger};
pub use diagnostic::{Diagnostic, Location};
pub use engine::Engine;
pub use error::{Error, ErrorKind, Frame, Result};
/// Lets the collector find the handles in a struct or an enum that lies within a host type. See [`Holds`](trait@Holds).
///
/// ```
/// #[derive(fourtrack::Holds)]
/// struct Listener {
///     event: String,
///     action: fourtrack::Function<(), ()>,
/// }
///
/// #[derive(fourtrack::HostType)]
/// struct Button(Vec<Listener>);
/// ```
pub use fourtrack_macros::Holds;
/// Makes a struct or an enum a [`HostType`](trait@HostType).
///
/// Scripts can read and assign a struct's `pub` fields as properties. Reading one gives a copy that remembers its field,
/// so `body.position.x = 1` and `push!(body.tags, "hot")` change the Rust value. If no variant of an enum has fields,
/// scripts can write each as `Type.Name`. A type that is `Clone` has `copy` and `deepcopy`.
///
/// The collector drops the value, also in a cycle through the fields that have [`Holds`](trait@Holds).
///
/// | `#[fourtrack(...)]` | on | does |
/// |---|---|---|
/// | `name = "..."` | the type, a field, a variant | gives the name that scripts use |
/// | `plain` | a `Copy` struct, an enum without fields | makes it an immutable value that lies inline, as a script's `struct` or `@enum` does; all fields are shown |
/// | `fieldwise` | a plain struct | gives it `+` and `-`, and `*` and `/` with a number, which work on each field and never call the host |
/// | `variants` | an enum with fields | gives scripts `Type.Name(fields...)`, and the fields for reading; those without a name are `_1`, `_2` and so on |
/// | `operators(...)` | the type | passes on `Add`, `Sub`, `Mul`, `Div`, `Rem` (each also as `Mul<f64>`), `Neg`, `PartialEq`, `PartialOrd`, `Hash` and `Display` |
/// | `foreign(...)` | the type | lets its fields and methods have these [foreign types](ForeignType) without a wrapper |
/// | `id = function` | the type | makes objects equal if `function(&value)` gives one unsigned integer; otherwise those that are lent from one address are |
/// | `owned_bytes = function` | the type | counts what `function(&value)` gives as the value's own memory, for the collector and the memory limit |
/// | `readonly` | a field | lets scripts read it, but not change it |
/// | `skip` | a field, a variant | hides it |
///
/// Each instance of a generic type is a type of its own, such as `Stack_i64`, and needs a [`methods`] block.
///
/// ```
/// #[derive(fourtrack::HostType, Clone, PartialEq, PartialOrd)]
/// #[fourtrack(operators(Add, PartialOrd))]
/// struct Money {
///     #[fourtrack(readonly)]
///     cents: i64,
/// }
///
/// impl std::ops::Add for Money {
///     type Output = Money;
///     fn add(self, other: Money) -> Money {
///         Money { cents: self.cents + other.cents }
///     }
/// }
///
/// let mut engine = fourtrack::Engine::new();
/// engine.set_global("fee", Money { cents: 150 })?;
/// assert_eq!(engine.eval::<i64>("max(fee, fee + fee).cents")?, 300);
/// # Ok::<(), fourtrack::Error>(())
/// ```
///
/// A value that can't move to another thread with its engine is refused:
///
/// ```compile_fail,E0277
/// #[derive(fourtrack::HostType)]
/// struct Shared(std::rc::Rc<i64>);
/// ```
pub use fourtrack_macros::HostType;
/// Gives scripts the functions in one `impl` block of a [`HostType`](derive@HostType), with their docs.
///
/// `self` is the first argument, and `new` is the constructor. Each must be a [`HostFn`], but may also give a reference,
/// which is copied. Scripts call one without `self` as `Type.name(...)` or as `name(Type, ...)`. No call of a library
/// function with other types is affected.
///
/// | `#[fourtrack(...)]` | does |
/// |---|---|
/// | `name = "..."` | gives the name that scripts use |
/// | `getter` | makes the function a property |
/// | `setter` | lets scripts assign the property whose name follows `set_` |
/// | `constant` | makes an associated constant `Type.NAME` |
/// | `skip` | hides the function |
///
/// ```
/// #[derive(fourtrack::HostType)]
/// struct Counter(i64);
///
/// #[fourtrack::methods]
/// impl Counter {
///     fn new() -> Counter {
///         Counter(0)
///     }
///
///     #[fourtrack(name = "next!")]
///     fn next(&mut self) -> i64 {
///         self.0 += 1;
///         self.0
///     }
/// }
///
/// let mut engine = fourtrack::Engine::new();
/// engine.register_type::<Counter>()?;
/// assert_eq!(engine.eval::<i64>("counter = Counter(); next!(counter); next!(counter)")?, 2);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub use fourtrack_macros::methods;
pub use function::Function;
pub use host::{
    AsyncHostFn, Caller, Foreign, ForeignType, Holds, HostFn, HostType, Ir, IrCall, Overlay, Registration, Rest, State,
};
pub use host_module::HostModule;
pub use inspection::ValueKind;
pub use limits::InterruptHandle;
pub use script::Script;
pub use script_functions::FunctionInfo;
pub use slices::{Element, Lent, Matrix};
pub use stats::Stats;
pub use value::Value;
pub use waiting::{AsyncCall, Coroutine, SharedEngine, Step};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/debugging.md")]
#[doc = include_str!("../docs/editors.md")]
#[doc = include_str!("../docs/embedding/scripts.md")]
#[doc = include_str!("../docs/embedding/values.md")]
#[doc = include_str!("../docs/embedding/host-functions.md")]
#[doc = include_str!("../docs/embedding/host-types.md")]
#[doc = include_str!("../docs/embedding/lending.md")]
#[doc = include_str!("../docs/embedding/limits.md")]
#[doc = include_str!("../docs/embedding/sandbox.md")]
#[doc = include_str!("../docs/embedding/async.md")]
#[doc = include_str!("../docs/embedding/cost.md")]
struct Guides;

/// What the code that the macros write refers to. It is no part of the API, and changes without notice.
#[doc(hidden)]
pub mod __derive {
    pub use fourtrack_runtime::{Outcome, Type, Value as Raw};

    pub use crate::host::{
        Cloned, Definition, HoldsNothing, Incoming, Knows, Members, Methods, Native, NoMethods, NotCloned, Outgoing,
        PlainFields, Probe, VariantField, short_type_name,
    };
    pub use crate::realm::Bridge;
}

/// What the language server needs. It is no part of the API, and changes without notice.
#[doc(hidden)]
pub mod __editor {
    pub use fourtrack_compiler::toplevel::{NameOrigin as Origin, Surroundings};

    pub use crate::checking::{Fault, faults, missing_member, misuses};
}
