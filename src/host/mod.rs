//! What the host defines for scripts: functions, types and overlays.
//!
//! | part | does |
//! |---|---|
//! | [`functions`], [`parameters`], [`caller`], [`keywords`] | turn a Rust function into a body and a signature |
//! | [`methods`], [`names`] | add it to a function, and find that function |
//! | [`types`], [`members`], [`foreign`] | describe a type and declare it |
//! | [`objects`], [`holds`] | make and borrow its instances, and find the handles in them |
//! | [`registry`], [`stubs`] | make each registration whole or nothing, and remember it |
//! | [`overlays`], [`ir`] | let Rust functions be hooks |

mod caller;
mod foreign;
mod functions;
mod holds;
mod ir;
mod keywords;
mod members;
mod methods;
mod names;
mod objects;
mod overlays;
mod parameters;
mod registry;
mod stubs;
mod types;

pub use caller::Caller;
pub use foreign::{Foreign, ForeignType, Incoming, Knows, Outgoing};
pub(crate) use functions::Asynchronous;
pub use functions::{AsyncHostFn, HostFn, Native};
pub use holds::{Holds, HoldsNothing, Probe};
pub use ir::{Ir, IrCall};
pub use members::{Cloned, Members, Methods, NoMethods, NotCloned, VariantField};
pub(crate) use objects::Object;
pub use overlays::Overlay;
pub(crate) use parameters::WriteBack;
pub use parameters::{Rest, State};
pub(crate) use registry::Registry;
pub use stubs::Registration;
pub use types::{Definition, HostType, PlainFields, short_type_name};
