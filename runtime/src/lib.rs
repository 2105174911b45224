//! Fourtrack's runtime: values, types, the heap, methods, modules, the IR and the core primitives.
//!
//! It knows no compiler, and runs script code through [`Executor`].

mod arena;
mod dispatch;
mod exception;
pub mod fiber;
pub mod heap;
mod identity;
pub mod ir;
mod layout;
pub mod library;
pub mod limits;
pub mod metadata;
mod method;
mod module;
mod module_properties;
mod naming;
mod plain_data;
pub mod platform;
mod prefetch;
pub mod primitives;
mod runtime;
pub mod symbol;
pub mod types;
mod value;
mod world;

pub use arena::Arena;
pub use dispatch::{Dispatch, Match};
pub use exception::{Cause, Exception, Halt, Outcome, Thrown, Trace, TraceFrame};
pub use heap::{Array, NoGc, RootSet, Text};
pub use layout::{Layout, Member, Scalar, Shape, Storage};
pub use limits::{ChargedVec, Ledger, Reservation};
pub use method::{
    Body, Closure, Deferred, Generated, Generator, HostFunction, Inlining, Keywords, Marks, Method, MethodId, TableKey,
};
pub use module::{Binding, BindingId, Checkpoint, Meaning, Module, ModuleId, Resolved};
pub use module_properties::ModuleProperties;
pub use primitives::{Effects, Intrinsic, Param, Primitive, Returns};
pub use runtime::{Executor, Runtime};
pub use symbol::Symbol;
pub use types::Type;
pub use value::{IntegerFormat, Value};
pub use world::{Epoch, Lookup, World};
