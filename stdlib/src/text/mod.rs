//! Kernels for strings. A *text* is a `String` or a `SubString` of one, and its indices count bytes from 1.
//! A *piece* is whatever prints without running script code: a text, a `Char`, a `Symbol`, a `Bool` or an `Int`.
//! A *span* is three arguments: a `String`, an offset into it and a size. The busiest kernels take a text as a span,
//! so that compiled code need not put a `SubString` on the heap to call them.

pub(crate) mod building;
pub(crate) mod characters;
pub(crate) mod escapes;
mod newer;
pub(crate) mod numbers;
pub(crate) mod printf;
pub(crate) mod search;
pub(crate) mod splitting;
pub(crate) mod unicode;
mod utf8;

use std::ops::{Deref, Range};

use fourtrack_runtime::platform::{to_offset, to_usize};
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{ChargedVec, NoGc, Outcome, Param, Text, Type, Value};

const STRING: Param = Param::Is(Type::STRING);
const INT: Param = Param::Is(Type::INT64);

/// The bytes of a text, at the price of one pass over them.
#[inline(always)]
pub(crate) fn text(rt: &NoGc, value: Value) -> Outcome<&[u8]> {
    unread_text(rt, value)?.read()
}

/// A text, for a kernel that reads only a part of it.
#[inline(always)]
pub(crate) fn unread_text(rt: &NoGc, value: Value) -> Outcome<Text<'_>> {
    let text = rt.as_text(value).or_else(|| substring(rt, value));
    text.ok_or_else(|| rt.type_error("string", "", Type::STRING, value))
}

/// The fields of a `SubString` are a span.
#[inline(never)]
fn substring(rt: &NoGc, value: Value) -> Option<Text<'_>> {
    let mut fields = rt.fields(value);
    span_text(rt, fields.next()??, fields.next()??, fields.next()??)
}

/// The bytes of the span that the arguments start with.
#[inline(always)]
fn span<'rt>(rt: &'rt NoGc, args: &[Value]) -> Outcome<&'rt [u8]> {
    span_text(rt, args[0], args[1], args[2]).ok_or_else(|| rt.bounds_error(args[0], &args[1..3]))?.read()
}

#[inline]
fn span_text(rt: &NoGc, string: Value, offset: Value, size: Value) -> Option<Text<'_>> {
    rt.as_text(string)?.get(to_usize(offset.as_int()?)..)?.get(..to_usize(size.as_int()?))
}

/// The offsets of the parts of a text.
type Pieces<'rt> = ChargedVec<'rt, Range<usize>, 16>;

/// An instance of the type `Vector{Int}`, with the first and the last index of each part.
fn part_bounds(rt: &NoGc, vector_type: Value, parts: &[Range<usize>]) -> Outcome<Value> {
    let vector = rt.new_array(rt.type_argument(vector_type), &[2 * parts.len()])?;
    vector.with_words(.., |words, _| {
        for (bounds, part) in words.as_chunks_mut().0.iter_mut().zip(parts) {
            *bounds = [part.start as u64 + 1, part.end as u64];
        }
        Ok(())
    })?;
    Ok(vector.value())
}

/// A string of these characters, which may be many times as long as what they were made from.
fn string_of(rt: &NoGc, codes: impl Iterator<Item = u32>) -> Outcome<Value> {
    let mut bytes = Bytes::new(rt.limits());
    for code in codes {
        bytes.extend_from_slice(&Piece::of_char(code))?;
    }
    rt.string_from_bytes(&bytes)
}

/// The bytes of a string that is being made.
type Bytes<'rt> = ChargedVec<'rt, u8, 64>;

/// The offsets of the bytes from one index to another, both included.
pub(crate) fn byte_range(first: Value, last: Value) -> Range<usize> {
    if int(last) < int(first) { 0..0 } else { to_offset(int(first))..to_usize(int(last)) }
}

/// The bytes that a piece prints as.
pub(crate) enum Piece<'rt> {
    Borrowed(&'rt [u8]),
    /// The first so many bytes. There is room for any `Int`.
    Short([u8; 20], u8),
}

impl<'rt> Piece<'rt> {
    #[inline(always)]
    pub(crate) fn of(rt: &'rt NoGc, value: Value) -> Outcome<Piece<'rt>> {
        Ok(match value.ty() {
            Type::CHAR => Piece::of_char(value.bits() as u32),
            Type::BOOL => Piece::Borrowed(if value == Value::bool(true) { b"true" } else { b"false" }),
            Type::SYMBOL => {
                let name = rt.text(fourtrack_runtime::primitives::symbol(value));
                rt.burn_fuel_for_bytes(name.len())?;
                Piece::Borrowed(name.as_bytes())
            }
            Type::INT64 => Piece::of_int(int(value)),
            _ => Piece::Borrowed(text(rt, value)?),
        })
    }

    #[inline]
    fn of_char(code: u32) -> Piece<'rt> {
        if code < 0x80 {
            return Piece::of_byte(code as u8);
        }
        let mut room = [0; 20];
        let size = utf8::encode(code, &mut room);
        Piece::Short(room, size as u8)
    }

    fn of_byte(byte: u8) -> Piece<'rt> {
        Piece::Short([byte; 20], 1)
    }

    fn of_int(number: i64) -> Piece<'rt> {
        let mut room = [0; 20];
        let mut buffer = itoa::Buffer::new();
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
