//! Readers of data formats. Each finds the structure of a text, and the library makes values of it.

pub(crate) mod toml;
