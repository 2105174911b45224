//! The values of literals.

mod number;
mod text;

pub use self::number::number;
pub use self::text::{Layout, character, raw_string, string_piece};
