//! The embedding API.

#![deny(missing_docs)]

mod builder;
mod engine;
mod error;
mod report;
mod script;

pub use builder::{Builder, Tier};
pub use engine::Engine;
pub use error::{Error, ErrorKind, Frame, Result};
pub use script::Script;
