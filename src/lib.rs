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
//! | run scripts | [`Engine`], [`Script`], [`Error`] |
//! | set limits and permissions | [`Builder`], [`Limits`], [`InterruptHandle`] |
//! | call script functions | [`Function`], [`Value`] |
//! | pass values | [`IntoValue`], [`FromValue`], [`Serde`], [`Json`] |
//! | give scripts functions | [`Engine::register_fn`], [`Caller`], [`State`], [`Rest`] |
//! | give scripts types | [`HostType`](derive@HostType), [`methods`] |
//! | let scripts wait | [`Engine::eval_async`], [`Engine::register_async_fn`], [`SharedEngine`], [`Coroutine`] |
//! | watch or change calls | [`Overlay`], [`Ir`] |

#![deny(missing_docs)]

mod access;
mod builder;
mod call_limits;
mod convert;
mod diagnostic;
mod engine;
mod error;
mod evaluation;
mod function;
mod host;
mod inspection;
mod introspection;
mod limits;
mod loans;
mod realm;
mod report;
mod script;
mod script_functions;
mod stats;
mod value;
mod waiting;
mod watchdog;

pub use access::Access;
pub use builder::{Builder, Tier};
pub use call_limits::{Limited, Limits};
pub use convert::{Arguments, FromValue, IntoValue, Json, Serde};
pub use diagnostic::{Diagnostic, Location};
pub use engine::Engine;
pub use error::{Error, ErrorKind, Frame, Result};
/// Makes a struct or an enum a [`HostType`](trait@HostType).
///
/// Scripts can read and assign its `pub` fields as properties. Reading one gives a copy, so `body.position.x = 1` would
/// change only that copy. The collector drops the value, also in a cycle through [`Value`] and [`Function`] fields,
/// or `Option`s, `Box`es, vectors and maps of them.
///
/// | `#[fourtrack(...)]` | on | does |
/// |---|---|---|
/// | `name = "..."` | the type, a field | gives the name that scripts use |
/// | `operators(...)` | the type | passes on `Add`, `Sub`, `Mul`, `Div`, `Rem` (each also as `Mul<f64>`), `Neg`, `PartialEq`, `PartialOrd`, `Hash` and `Display` |
/// | `owned_bytes = function` | the type | counts what `function(&value)` gives as the value's own memory, for the collector and the memory limit |
/// | `readonly` | a field | lets scripts read it, but not assign it |
/// | `skip` | a field | hides it |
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
/// `self` is the first argument, and `new` is the constructor. Each must be a [`HostFn`].
/// `#[fourtrack(name = "...")]` renames one, and `#[fourtrack(skip)]` hides it.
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
pub use host::{AsyncHostFn, Caller, HostFn, HostType, Ir, IrCall, Overlay, Registration, Rest, State};
pub use inspection::ValueKind;
pub use limits::InterruptHandle;
pub use loans::Element;
pub use script::Script;
pub use script_functions::FunctionInfo;
pub use stats::Stats;
pub use value::Value;
pub use waiting::{AsyncCall, Coroutine, SharedEngine, Step};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding/scripts.md")]
#[doc = include_str!("../docs/embedding/reloading.md")]
#[doc = include_str!("../docs/embedding/values.md")]
#[doc = include_str!("../docs/embedding/data.md")]
#[doc = include_str!("../docs/embedding/inspecting.md")]
#[doc = include_str!("../docs/embedding/host-functions.md")]
#[doc = include_str!("../docs/embedding/host-types.md")]
#[doc = include_str!("../docs/embedding/lending.md")]
#[doc = include_str!("../docs/embedding/limits.md")]
#[doc = include_str!("../docs/embedding/sandbox.md")]
#[doc = include_str!("../docs/embedding/async.md")]
#[doc = include_str!("../docs/embedding/coroutines.md")]
#[doc = include_str!("../docs/embedding/pauses.md")]
#[doc = include_str!("../docs/embedding/overlays.md")]
#[doc = include_str!("../docs/embedding/cost.md")]
struct Guides;

/// What the code that the macros write refers to. It is no part of the API, and changes without notice.
#[doc(hidden)]
pub mod __derive {
    pub use fourtrack_runtime::{Outcome, Type, Value as Raw};

    pub use crate::convert::Typed;
    pub use crate::host::{Description, NoMethods};
    pub use crate::realm::Bridge;
    pub use crate::value::{Holds, HoldsNothing, Probe};
}
