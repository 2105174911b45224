//! Splitting, trimming and replacing, for the plain patterns that programs use most.

use std::ops::Range;

use fourtrack_runtime::{Outcome, Runtime, Type, Value, primitives};
use memchr::memmem;
use smallvec::SmallVec;

use super::characters::is_space;
use super::{Piece, part_bounds, text, utf8};

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(Vector{Int}, text)`: the bounds of the runs of characters between white space.
    TEXT_WORDS "text_words" [Is(Type::TYPE), Any] -> Instance, Any => words;
    /// `(Vector{Int}, text, delimiter, keep_empty)`: the bounds of the parts between a piece that is not empty.
    TEXT_SPLIT "text_split" [Is(Type::TYPE), Any, Any, Is(Type::BOOL)] -> Instance, Any => |rt, a| {
        let mut parts = between(text(rt, a[1])?, &Piece::of(rt, a[2])?);
        if a[3] == Value::bool(false) {
            parts.retain(|part| part.start < part.end);
        }
        part_bounds(rt, a[0], &parts)
    };
    /// `(text, old, new)`, for two pieces of which the first is not empty.
    TEXT_REPLACE "text_replace" [Any, Any, Any] -> Is(Type::STRING), Checked => replace;
    /// How many bytes of white space a text starts with.
    TEXT_LEADING_SPACE "text_leading_space" [Any] -> Is(Type::INT64), Checked => |rt, a| {
        let spaces = utf8::characters(text(rt, a[0])?).take_while(|&(code, _)| is_space(code));
        Ok(Value::int(spaces.map(|(_, bytes)| bytes.len() as i64).sum()))
    };
    /// How many bytes of white space a text ends with.
    TEXT_TRAILING_SPACE "text_trailing_space" [Any] -> Is(Type::INT64), Checked => trailing_space;
}

type Parts = SmallVec<[Range<usize>; 16]>;

fn words(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let bytes = text(rt, args[1])?;
    let (mut parts, mut start, mut at) = (Parts::new(), 0, 0);
    while let Some((code, size)) = utf8::decode(&bytes[at..]) {
        if is_space(code) {
            if at > start {
                parts.push(start..at);
            }
            start = at + size;
        }
        at += size;
    }
    if at > start {
        parts.push(start..at);
    }
    part_bounds(rt, args[0], &parts)
}

fn between(bytes: &[u8], delimiter: &[u8]) -> Parts {
    let (mut parts, mut start) = (Parts::new(), 0);
    let mut cut = |at: usize| parts.push(std::mem::replace(&mut start, at + delimiter.len())..at);
    match *delimiter {
        [byte] => memchr::memchr_iter(byte, bytes).for_each(&mut cut),
        _ => memmem::find_iter(bytes, delimiter).for_each(&mut cut),
    }
    cut(bytes.len());
    parts
}

fn replace(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let (bytes, new) = (text(rt, args[0])?, Piece::of(rt, args[2])?);
    let kept = between(bytes, &Piece::of(rt, args[1])?);
    let size = new.len().saturating_mul(kept.len() - 1).saturating_add(kept.iter().map(Range::len).sum());
    rt.build_string(size, |mut room| {
        for piece in kept.iter().flat_map(|part| [&new, &bytes[part.clone()]]).skip(1) {
            room.split_off_mut(..piece.len()).expect("the size is that of all pieces").copy_from_slice(piece);
        }
    })
}

fn trailing_space(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let bytes = text(rt, args[0])?;
    let mut end = bytes.len();
    while end > 0 {
        let start = utf8::start_of(bytes, end - 1);
        if !utf8::decode(&bytes[start..]).is_some_and(|(code, _)| is_space(code)) {
            break;
        }
        end = start;
    }
    Ok(Value::int((bytes.len() - end) as i64))
}
