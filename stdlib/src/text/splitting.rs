//! Splitting, trimming and replacing, for the plain patterns that programs use most.

use std::ops::Range;

use fourtrack_runtime::{NoGc, Outcome, Type, Value, primitives};
use memchr::memmem;

use super::characters::is_space;
use super::{Piece, Pieces, part_bounds, text, unread_text, utf8};

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(Vector{Int}, text)`: the bounds of the runs of characters between white space.
    TEXT_WORDS "text_words" [Is(Type::TYPE), Any] -> Instance, Any => words;
    /// `(Vector{Int}, text, delimiter, keep_empty)`: the bounds of the parts between a piece that is not empty.
    TEXT_SPLIT "text_split" [Is(Type::TYPE), Any, Any, Is(Type::BOOL)] -> Instance, Any => |rt, a| {
        let parts = between(rt, text(rt, a[1])?, &Piece::of(rt, a[2])?, a[3] == Value::bool(true))?;
        part_bounds(rt, a[0], &parts)
    };
    /// `(text, old, new)`, for two pieces of which the first is not empty.
    TEXT_REPLACE "text_replace" [Any, Any, Any] -> Is(Type::STRING), Checked => replace;
    /// How many bytes of white space a text starts with.
    TEXT_LEADING_SPACE "text_leading_space" [Any] -> Is(Type::INT64), Checked => |rt, a| {
        let spaces = utf8::characters(unread_text(rt, a[0])?.peek()).take_while(|&(code, _)| is_space(code));
        let size = spaces.map(|(_, bytes)| bytes.len()).sum();
        rt.burn_fuel_for_bytes(size).map(|()| Value::int(size as i64))
    };
    /// How many bytes of white space a text ends with.
    TEXT_TRAILING_SPACE "text_trailing_space" [Any] -> Is(Type::INT64), Checked => trailing_space;
}

fn words(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let bytes = text(rt, args[1])?;
    let mut parts = Pieces::new(rt.limits());
    let mut start = 0;
    let mut at = 0;
    while let Some((code, size)) = utf8::decode(&bytes[at..]) {
        if is_space(code) {
            if at > start {
                parts.push(start..at)?;
            }
            start = at + size;
        }
        at += size;
    }
    if at > start {
        parts.push(start..at)?;
    }
    part_bounds(rt, args[0], &parts)
}

fn between<'rt>(rt: &'rt NoGc, bytes: &[u8], delimiter: &[u8], keeps_empty: bool) -> Outcome<Pieces<'rt>> {
    let mut parts = Pieces::new(rt.limits());
    let mut start = 0;
    let mut cut = |at: usize| {
        let part = std::mem::replace(&mut start, at + delimiter.len())..at;
        if keeps_empty || !part.is_empty() { parts.push(part) } else { Ok(()) }
    };
    match *delimiter {
        [byte] if byte.is_ascii() => memchr::memchr_iter(byte, bytes).try_for_each(&mut cut)?,
        _ => memmem::find_iter(bytes, delimiter)
            .filter(|&at| utf8::is_whole(bytes, at, delimiter.len()))
            .try_for_each(&mut cut)?,
    }
    cut(bytes.len())?;
    Ok(parts)
}

fn replace(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let bytes = text(rt, args[0])?;
    let new = Piece::of(rt, args[2])?;
    let kept = between(rt, bytes, &Piece::of(rt, args[1])?, true)?;
    let size = new.len().saturating_mul(kept.len() - 1).saturating_add(kept.iter().map(Range::len).sum());
    rt.build_string(size, |mut room| {
        for piece in kept.iter().flat_map(|part| [&new, &bytes[part.clone()]]).skip(1) {
            room.split_off_mut(..piece.len()).expect("the size is that of all pieces").copy_from_slice(piece);
        }
    })
}

fn trailing_space(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let bytes = unread_text(rt, args[0])?.peek();
    let mut end = bytes.len();
    while end > 0 {
        let start = utf8::start_of(bytes, end - 1);
        if !utf8::decode(&bytes[start..]).is_some_and(|(code, _)| is_space(code)) {
            break;
        }
        end = start;
    }
    rt.burn_fuel_for_bytes(bytes.len() - end)?;
    Ok(Value::int((bytes.len() - end) as i64))
}
