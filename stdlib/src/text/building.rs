//! Making strings from others.

use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Outcome, Runtime, Type, Value, primitives};
use smallvec::SmallVec;

use super::{Piece, byte_range, text, utf8};

primitives! {
    pub(crate) static PRIMITIVES;
    TEXT_CONCAT "text_concat" [Rest(Type::ANY)] -> Is(Type::STRING), Checked => |rt, a| join(rt, a, &[]);
    /// `(pieces::Array, delimiter)`.
    TEXT_JOIN "text_join" [Is(Type::ARRAY), Any] -> Is(Type::STRING), Any => |rt, a| {
        let pieces = rt.as_array(a[0]).expect("the signature asks for an array").items()?;
        join(rt, &pieces, &Piece::of(rt, a[1])?)
    };
    /// `(text, first, last)`: a copy of those bytes.
    TEXT_SLICE "text_slice" [Any, Is(Type::INT64), Is(Type::INT64)] -> Is(Type::STRING), Checked => |rt, a| {
        let bytes = text(rt, a[0])?.get(byte_range(a[1], a[2]));
        bytes.map(|bytes| rt.string_from_bytes(bytes)).ok_or_else(|| rt.bounds_error(a[0], &a[2..]))
    };
    // Folding a repetition could make a huge constant for code that never runs.
    TEXT_REPEAT "text_repeat" [Any, Is(Type::INT64)] -> Is(Type::STRING), Any => repeat;
    TEXT_REVERSE "text_reverse" [Any] -> Is(Type::STRING), Checked => reverse;
}

fn join(rt: &Runtime, values: &[Value], delimiter: &[u8]) -> Outcome<Value> {
    let mut pieces = SmallVec::<[Piece; 8]>::with_capacity(values.len());
    let mut size = delimiter.len().saturating_mul(values.len().saturating_sub(1));
    for &value in values {
        let piece = Piece::of(rt, value)?;
        size = size.saturating_add(piece.len());
        pieces.push(piece);
    }
    rt.build_string(size, |room| {
        let mut at = 0;
        let mut append = |bytes: &[u8]| {
            room[at..at + bytes.len()].copy_from_slice(bytes);
            at += bytes.len();
        };
        for (index, piece) in pieces.iter().enumerate() {
            if index > 0 && !delimiter.is_empty() {
                append(delimiter);
            }
            append(piece);
        }
    })
}

fn repeat(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let (piece, count) = (Piece::of(rt, args[0])?, int(args[1]));
    let count =
        usize::try_from(count).map_err(|_| rt.argument_error(format!("can't repeat a string {count} times")))?;
    rt.build_string(piece.len().saturating_mul(count), |room| match *piece {
        [] => {}
        [byte] => room.fill(byte),
        _ => room.chunks_exact_mut(piece.len()).for_each(|copy| copy.copy_from_slice(&piece)),
    })
}

fn reverse(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let bytes = text(rt, args[0])?;
    rt.build_string(bytes.len(), |room| {
        let mut end = room.len();
        for (_, character) in utf8::characters(bytes) {
            room[end - character.len()..end].copy_from_slice(character);
            end -= character.len();
        }
    })
}
