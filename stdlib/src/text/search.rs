//! Comparing, hashing and searching texts.

use std::hash::Hasher;

use fourtrack_runtime::platform::{to_offset, to_usize};
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{NoGc, Outcome, Type, Value, primitives};
use memchr::memmem;
use rustc_hash::FxHasher;

use super::{INT, Piece, STRING, span, unread_text, utf8};

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(span, string, offset)`: whether the other string has the same bytes at that offset.
    TEXT_EQUAL "text_equal" [STRING, INT, INT, STRING, INT] -> Is(Type::BOOL), Checked
        => |rt, a| Ok(Value::bool(span(rt, a)? == span(rt, &[a[3], a[4], a[2]])?));
    /// -1, 0 or 1, by the bytes of two pieces.
    TEXT_COMPARE "text_compare" [Any, Any] -> Is(Type::INT64), Checked
        => |rt, a| Ok(Value::int(Piece::of(rt, a[0])?.cmp(&Piece::of(rt, a[1])?) as i64));
    /// `(span, seed)`.
    TEXT_HASH "text_hash" [STRING, INT, INT, Is(Type::UINT64)] -> Is(Type::UINT64), Checked => |rt, a| {
        let mut hasher = FxHasher::with_seed(a[3].bits() as usize);
        hasher.write(span(rt, a)?);
        Ok(Value::uint(hasher.finish()))
    };
    /// `(text, piece, from)`: the first index from that one on at which the piece stands, or 0.
    TEXT_FIND "text_find" [Any, Any, Is(Type::INT64)] -> Is(Type::INT64), Checked => find;
    /// `(text, piece, end)`: the last index at which the piece stands without reaching past that byte, or 0.
    TEXT_FIND_LAST "text_find_last" [Any, Any, Is(Type::INT64)] -> Is(Type::INT64), Checked => find_last;
    TEXT_STARTS_WITH "text_starts_with" [Any, Any] -> Is(Type::BOOL), Checked => |rt, a| {
        let bytes = unread_text(rt, a[0])?.peek();
        let prefix = Piece::of(rt, a[1])?;
        Ok(Value::bool(bytes.starts_with(&prefix) && utf8::is_boundary(bytes, prefix.len())))
    };
    TEXT_ENDS_WITH "text_ends_with" [Any, Any] -> Is(Type::BOOL), Checked => |rt, a| {
        let bytes = unread_text(rt, a[0])?.peek();
        let suffix = Piece::of(rt, a[1])?;
        Ok(Value::bool(bytes.ends_with(&suffix) && utf8::is_boundary(bytes, bytes.len() - suffix.len())))
    };
}

fn index_or_zero(offset: Option<usize>) -> Value {
    Value::int(offset.map_or(0, |offset| offset as i64 + 1))
}

fn find(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let needle = Piece::of(rt, args[1])?;
    let skipped = to_offset(int(args[2]));
    let bytes = unread_text(rt, args[0])?.peek();
    let rest = bytes.get(skipped..).ok_or_else(|| rt.bounds_error(args[0], &args[2..]))?;
    let found = match *needle {
        [byte] if byte.is_ascii() => memchr::memchr(byte, rest),
        // Preparing to search on takes time, and is seldom needed.
        _ => memmem::find(rest, &needle).and_then(|first| {
            let is_whole = |at: &usize| utf8::is_whole(bytes, skipped + at, needle.len());
            Some(first).filter(is_whole).or_else(|| memmem::find_iter(rest, &*needle).find(is_whole))
        }),
    };
    rt.burn_fuel_for_bytes(found.unwrap_or(rest.len()))?;
    Ok(index_or_zero(found.map(|offset| skipped + offset)))
}

fn find_last(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let bytes = unread_text(rt, args[0])?.peek();
    let needle = Piece::of(rt, args[1])?;
    let start = bytes.get(..to_usize(int(args[2]))).ok_or_else(|| rt.bounds_error(args[0], &args[2..]))?;
    let found = memmem::rfind_iter(start, &*needle).find(|&at| utf8::is_whole(bytes, at, needle.len()));
    rt.burn_fuel_for_bytes(start.len() - found.unwrap_or(0))?;
    Ok(index_or_zero(found))
}
