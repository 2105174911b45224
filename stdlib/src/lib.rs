//! Fourtrack's library. Most of it is written in the language, under `library/`. This crate holds the index of that
//! source, the primitives that it builds on, and the [`Host`] through which it reaches the world outside.

#![forbid(unsafe_code)]

mod big_integers;
mod big_steps;
mod clock;
mod commands;
mod files;
mod formats;
mod host;
mod index;
mod math;
mod matrix_product;
mod packages;
mod reflection;
mod regex;
mod scans;
mod sha;
mod sorting;
mod streams;
mod syntax;
mod system;
mod terminal;
mod text;

pub use clock::HostClock;
pub use host::{Host, Includer, Packages, Permissions};
pub use index::{LIBRARY, docstring};
