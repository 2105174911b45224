//! Tests of the type system. The expected answers in the tables are those of Julia 1.12.

mod construction;
mod dispatch;
mod limits;
mod printing;
mod properties;
mod relations;
mod world;
