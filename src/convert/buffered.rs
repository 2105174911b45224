//! Keeps numbers checked where serde buffers them: under `flatten`, and in untagged and internally tagged enums.
//!
//! There serde reads a value before it knows the Rust type, and later turns any number into a float with `as`.
//! So each number that a float would change is noted. The value around it is then read again with a marker in the
//! number's place, and the types that refuse the marker tell what the number has become.

use std::cell::RefCell;

use serde::de::{Expected, Unexpected};

use super::serde_error::SerdeError;

/// It is no UTF-8, so no string takes it.
pub(super) const MARKER: &[u8] = b"\xffnumber";

/// Each suspect costs a reading. A struct has few, but the keys of a map may give any number of them.
const MOST_SUSPECTS: usize = 64;

thread_local! {
    /// What was expected in the marker's place. An untagged enum drops its variants' errors, and an error has no context.
    static EXPECTATIONS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Number {
    Whole(i128),
    Float(f64),
}

impl Number {
    /// Whether the Rust type of this name would hold the number as it is. Only a fraction may be rounded.
    fn fits(self, name: &str) -> bool {
        match (self, name) {
            (Number::Whole(number), "f32") => number as f32 as i128 == number,
            (Number::Whole(number), "f64") => number as f64 as i128 == number,
            (Number::Whole(number), "i32") => i32::try_from(number).is_ok(),
            (Number::Whole(number), "u32") => u32::try_from(number).is_ok(),
            (Number::Whole(_), "i64" | "u64" | "i128" | "u128" | "isize" | "usize") => true,
            (Number::Float(number), "f32") => (number as f32).is_finite() == number.is_finite(),
            (Number::Float(_), "f64") => true,
            // This is how `serde_json::Value`, `Number` and their like describe themselves.
            _ => name.starts_with("any ") || name.contains("number"),
        }
    }
}

/// A number that an `f32` would change, with the nearest field or key around it.
#[derive(PartialEq)]
struct Suspect {
    number: Number,
    place: String,
}

/// The state of one conversion.
#[derive(Default)]
pub(super) struct BufferedNumbers {
    /// Those within the innermost value that is being checked.
    suspects: RefCell<Vec<Suspect>>,
    marked: RefCell<Option<Suspect>>,
}

impl BufferedNumbers {
    /// Notes a number that is read without a type, and says whether to give the marker in its place.
    pub fn is_marked(&self, number: Number, place: impl FnOnce() -> String) -> bool {
        if number.fits("f32") {
            return false;
        }
        let suspect = Suspect { number, place: place() };
        if let Some(marked) = &*self.marked.borrow() {
            return *marked == suspect;
        }
        // The numbers of one field all become the same type, so one of each sort is enough.
        let sort = |number: Number| (matches!(number, Number::Whole(_)), number.fits("f64"));
        let mut suspects = self.suspects.borrow_mut();
        let is_known = suspects.iter().any(|known| known.place == suspect.place && sort(known.number) == sort(number));
        if !is_known && suspects.len() < MOST_SUSPECTS {
            suspects.push(suspect);
        }
        false
    }

    /// Reads a value, and fails if it has changed a buffered number.
    pub fn checking<T>(&self, read: impl Fn() -> Result<T, SerdeError>) -> Result<T, SerdeError> {
        let outer = self.suspects.take();
        let value = read();
        let suspects = self.suspects.replace(outer);
        let value = value?;
        for suspect in suspects {
            self.check(suspect, &|| read().map(drop))?;
        }
        Ok(value)
    }

    fn check(&self, suspect: Suspect, read: &dyn Fn() -> Result<(), SerdeError>) -> Result<(), SerdeError> {
        let number = suspect.number;
        let place = if suspect.place.is_empty() { String::new() } else { format!(" under {}", suspect.place) };
        self.marked.replace(Some(suspect));
        let outer = EXPECTATIONS.take();
        let outcome = read();
        let expectations = EXPECTATIONS.replace(outer);
        self.marked.replace(None);
        if let Err(thrown @ SerdeError::Thrown(_)) = outcome {
            return Err(thrown);
        }
        let float = expectations.iter().find(|name| matches!(name.as_str(), "f32" | "f64"));
        let Some(float) = float.filter(|_| !expectations.iter().any(|name| number.fits(name))) else { return Ok(()) };
        let number = match number {
            Number::Whole(number) => number.to_string(),
            Number::Float(number) => format!("{number:?}"),
        };
        Err(SerdeError::new(format_args!("expected a number that fits `{float}`, found {number}{place}")))
    }
}

pub(super) fn note_refusal(found: Unexpected, expected: &dyn Expected) {
    if found == Unexpected::Bytes(MARKER) {
        EXPECTATIONS.with_borrow_mut(|expectations| expectations.push(expected.to_string()));
    }
}
