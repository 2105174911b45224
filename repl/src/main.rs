//! The `fourtrack` program.

fn main() {}
