//! Kernels for strings. A *text* is a `String` or a `SubString` of one, and its indices count bytes from 1.
//! A *piece* is whatever prints without running script code: a text, a `Char`, a `Symbol`, a `Bool` or an `Int`.

pub(crate) mod building;
pub(crate) mod characters;
pub(crate) mod escapes;
pub(crate) mod numbers;
pub(crate) mod printf;
pub(crate) mod search;
pub(crate) mod splitting;
pub(crate) mod unicode;
mod utf8;

use std::ops::{Deref, Range};

use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Outcome, Runtime, Type, Value};

/// A text: some bytes of a `String`.
#[derive(Clone, Copy)]
struct View<'rt> {
    string: Value,
    offset: usize,
    bytes: &'rt [u8],
}

impl<'rt> View<'rt> {
    #[inline]
    fn of(rt: &'rt Runtime, value: Value) -> Outcome<View<'rt>> {
        match rt.as_bytes(value) {
            Some(bytes) => Ok(View { string: value, offset: 0, bytes }),
            None => View::of_substring(rt, value).ok_or_else(|| rt.type_error("string", "", Type::STRING, value)),
        }
    }

    /// The fields of a `SubString` are the string, an offset into it and a size.
    fn of_substring(rt: &'rt Runtime, value: Value) -> Option<View<'rt>> {
        let count = |index| usize::try_from(rt.field(value, index)?.as_int()?).ok();
        let (string, offset) = (rt.field(value, 0)?, count(1)?);
        Some(View { string, offset, bytes: rt.as_bytes(string)?.get(offset..)?.get(..count(2)?)? })
    }

    /// Some ranges of the bytes, as an instance of the type `Vector{SubString{String}}`.
    fn substrings(self, rt: &Runtime, vector_type: Value, parts: &[Range<usize>]) -> Outcome<Value> {
        let vector = rt.new_array(rt.type_argument(vector_type), &[parts.len()])?;
        for (index, part) in parts.iter().enumerate() {
            let fields = [self.string, Value::int((self.offset + part.start) as i64), Value::int(part.len() as i64)];
            let substring = rt.new_struct(vector.element_type(), &fields);
            vector.store(index, substring.ok_or_else(|| rt.argument_error("expected a vector of substrings"))?);
        }
        Ok(vector.value())
    }
}

#[inline]
pub(crate) fn text(rt: &Runtime, value: Value) -> Outcome<&[u8]> {
    View::of(rt, value).map(|view| view.bytes)
}

/// The offsets of the bytes from one index to another, both included.
pub(crate) fn byte_range(first: Value, last: Value) -> Range<usize> {
    if int(last) < int(first) { 0..0 } else { (int(first) as usize).wrapping_sub(1)..int(last) as usize }
}

/// The bytes that a piece prints as.
pub(crate) enum Piece<'rt> {
    Borrowed(&'rt [u8]),
    /// The first so many bytes. There is room for any `Int`.
    Short([u8; 20], u8),
}

impl<'rt> Piece<'rt> {
    #[inline]
    pub(crate) fn of(rt: &'rt Runtime, value: Value) -> Outcome<Piece<'rt>> {
        Ok(match value.ty() {
            Type::CHAR => Piece::of_char(value.bits() as u32),
            Type::BOOL => Piece::Borrowed(if value == Value::bool(true) { b"true" } else { b"false" }),
            Type::SYMBOL => Piece::Borrowed(rt.text(fourtrack_runtime::primitives::symbol(value)).as_bytes()),
            Type::INT64 => Piece::of_int(int(value)),
            _ => Piece::Borrowed(text(rt, value)?),
        })
    }

    fn of_char(code: u32) -> Piece<'rt> {
        let mut room = [0; 20];
        let size = utf8::encode(code, &mut room);
        Piece::Short(room, size as u8)
    }

    fn of_int(number: i64) -> Piece<'rt> {
        let (mut room, mut buffer) = ([0; 20], itoa::Buffer::new());
        let digits = buffer.format(number).as_bytes();
        room[..digits.len()].copy_from_slice(digits);
        Piece::Short(room, digits.len() as u8)
    }
}

impl Deref for Piece<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Piece::Borrowed(bytes) => bytes,
            Piece::Short(room, size) => &room[..usize::from(*size)],
        }
    }
}
