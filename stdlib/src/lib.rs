//! Fourtrack's library: primitives in Rust, and modules in the language.
