//! Fourtrack's values, types, heap, methods, modules, IR and primitives.

pub mod symbol;
pub mod types;
