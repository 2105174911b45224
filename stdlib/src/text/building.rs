//! Making strings from others.

use std::ops::Deref;

use fourtrack_runtime::platform::to_usize;
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Array, ChargedVec, NoGc, Outcome, Type, Value, primitives};

use super::{Piece, byte_range, text, unread_text, utf8};

primitives! {
    pub(crate) static PRIMITIVES;
    TEXT_CONCAT "text_concat" [Rest(Type::ANY)] -> Is(Type::STRING), Checked => concatenate;
    /// `(pieces::Array, delimiter)`.
    TEXT_JOIN "text_join" [Is(Type::ARRAY), Any] -> Is(Type::STRING), Any => |rt, a| {
        let pieces = array(rt, a[0]);
        join(rt, pieces.len(), &Piece::of(rt, a[1])?, |index| Piece::of(rt, pieces.item(index)?))
    };
    /// `(strings::Array, spans::Array, delimiter)`, with an offset and a size in `spans` for each string.
    TEXT_JOIN_SPANS "text_join_spans" [Is(Type::ARRAY), Is(Type::ARRAY), Any] -> Is(Type::STRING), Any => join_spans;
    /// `(text, first, last)`: a copy of those bytes.
    TEXT_SLICE "text_slice" [Any, Is(Type::INT64), Is(Type::INT64)] -> Is(Type::STRING), Checked => |rt, a| {
        let bytes = unread_text(rt, a[0])?.get(byte_range(a[1], a[2]));
        rt.string_from_bytes(bytes.ok_or_else(|| rt.bounds_error(a[0], &a[2..]))?.read()?)
    };
    // Folding a repetition could make a huge constant for code that never runs.
    TEXT_REPEAT "text_repeat" [Any, Is(Type::INT64)] -> Is(Type::STRING), Any => repeat;
    TEXT_REVERSE "text_reverse" [Any] -> Is(Type::STRING), Checked => reverse;
}

fn array(rt: &NoGc, value: Value) -> Array<'_> {
    rt.as_array(value).expect("the signature asks for an array")
}

fn concatenate(rt: &NoGc, values: &[Value]) -> Outcome<Value> {
    let mut pieces = ChargedVec::<Piece>::new(rt.limits());
    for &value in values {
        pieces.push(Piece::of(rt, value)?)?;
    }
    join(rt, pieces.len(), &[], |index| Ok(&*pieces[index]))
}

fn join_spans(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let strings = array(rt, args[0]);
    let delimiter = Piece::of(rt, args[2])?;
    let mismatch = || rt.argument_error("the spans don't fit the strings");
    let spans =
        array(rt, args[1]).with_words(.., |words, limits| ChargedVec::<u64>::collect(limits, words.iter().copied()))?;
    join(rt, spans.len() / 2, &delimiter, |index| {
        let offset = to_usize(spans[2 * index] as i64);
        let size = to_usize(spans[2 * index + 1] as i64);
        let text = rt.as_text(strings.item(index)?).and_then(|text| text.get(offset..)?.get(..size));
        text.ok_or_else(mismatch)?.read()
    })
}

/// Reads each piece twice, to size the result and to fill it, which is quicker than keeping a long list of them.
fn join<P: Deref<Target = [u8]>>(
    rt: &NoGc,
    count: usize,
    delimiter: &[u8],
    piece: impl Fn(usize) -> Outcome<P>,
) -> Outcome<Value> {
    let mut size = delimiter.len().saturating_mul(count.saturating_sub(1));
    for index in 0..count {
        size = size.saturating_add(piece(index)?.len());
    }
    let mut copied = Ok(());
    let joined = rt.build_string(size, |room| {
        let mut at = 0;
        let mut append = |bytes: &[u8]| {
            match *bytes {
                [] => {}
                [byte] => room[at] = byte,
                _ => room[at..at + bytes.len()].copy_from_slice(bytes),
            }
            at += bytes.len();
        };
        copied = (0..count).try_for_each(|index| {
            if index > 0 {
                append(delimiter);
            }
            piece(index).map(|piece| append(&piece))
        });
    })?;
    copied.map(|()| joined)
}

fn repeat(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let piece = Piece::of(rt, args[0])?;
    let count = int(args[1]);
    if count < 0 {
        return Err(rt.argument_error(format!("can't repeat a string {count} times")));
    }
    rt.build_string(piece.len().saturating_mul(to_usize(count)), |room| match *piece {
        [] => {}
        [byte] => room.fill(byte),
        _ => fill_by_doubling(room, &piece),
    })
}

/// Fills the room, whose length is a multiple of the piece's, with few and long copies.
fn fill_by_doubling(room: &mut [u8], piece: &[u8]) {
    let Some(start) = room.get_mut(..piece.len()) else { return };
    start.copy_from_slice(piece);
    let mut filled = piece.len();
    while filled < room.len() {
        let count = filled.min(room.len() - filled);
        room.copy_within(..count, filled);
        filled += count;
    }
}

fn reverse(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let bytes = text(rt, args[0])?;
    rt.build_string(bytes.len(), |room| {
        let mut end = room.len();
        for (_, character) in utf8::characters(bytes) {
            room[end - character.len()..end].copy_from_slice(character);
            end -= character.len();
        }
    })
}
