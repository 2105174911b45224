//! Parsers of data formats. Each gives a tree of plain values, of which the library makes dictionaries.

pub(crate) mod json;
pub(crate) mod toml;

use fourtrack_runtime::{NoGc, Outcome, Thrown, Value};

/// A parser takes about as long for so many bytes as the slowest thing that costs one unit of fuel.
const BYTES_PER_FUEL: usize = 16;

enum Failure {
    /// What is wrong with the text, and at which offset.
    Invalid(String, usize),
    Thrown(Thrown),
}

impl From<Thrown> for Failure {
    fn from(thrown: Thrown) -> Failure {
        Failure::Thrown(thrown)
    }
}

fn invalid(cause: impl Into<String>, offset: usize) -> Failure {
    Failure::Invalid(cause.into(), offset)
}

fn too_deep(limit: usize, offset: usize) -> Failure {
    invalid(format!("the nesting is deeper than the limit of {limit}"), offset)
}

fn utf8(bytes: &[u8]) -> Result<&str, Failure> {
    str::from_utf8(bytes).map_err(|error| invalid("the text is not valid UTF-8", error.valid_up_to()))
}

/// The tree, or else a tuple of what is wrong and the index at which it is.
fn tree_or_fault(rt: &NoGc, parsed: Result<Value, Failure>) -> Outcome<Value> {
    match parsed {
        Ok(tree) => Ok(tree),
        Err(Failure::Invalid(cause, offset)) => Ok(rt.tuple(&[rt.string(&cause), Value::int(offset as i64 + 1)])),
        Err(Failure::Thrown(thrown)) => Err(thrown),
    }
}
