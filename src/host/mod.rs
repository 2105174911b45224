//! What the host defines for scripts: functions, types and overlays.

mod functions;
mod ir;
mod overlays;
mod parameters;
mod registry;
mod types;

pub(crate) use functions::Asynchronous;
pub use functions::{AsyncHostFn, HostFn};
pub use ir::{Ir, IrCall};
pub use overlays::Overlay;
pub use parameters::{Caller, Rest, State};
pub use registry::Registration;
pub(crate) use registry::Registry;
pub(crate) use types::Object;
pub use types::{Description, HostType, NoMethods};
