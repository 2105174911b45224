//! Graphemes and normal forms.

use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{NoGc, Outcome, Type, Value, primitives};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;
use unicode_segmentation::UnicodeSegmentation;

use super::{Pieces, part_bounds, string_of, text, utf8};

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(Vector{Int}, text)`: the bounds of what a reader sees as single characters.
    TEXT_GRAPHEMES "text_graphemes" [Is(Type::TYPE), Any] -> Instance, Any => graphemes;
    /// `(text, form)`: NFD (0), NFC (1), NFKD (2) or NFKC (3).
    TEXT_NORMALIZE "text_normalize" [Any, Is(Type::INT64)] -> Is(Type::STRING), Checked => |rt, a| {
        let text = valid(rt, a[0])?;
        // A run of combining marks is sorted in one piece, at twelve bytes for each.
        let longest_run = text.split(|c| canonical_combining_class(c) == 0).map(str::len).max().unwrap_or(0);
        let _marks = rt.limits().reserve(12 * longest_run)?;
        let characters = text.chars();
        match int(a[1]) {
            0 => string_of(rt, characters.nfd().map(u32::from)),
            1 => string_of(rt, characters.nfc().map(u32::from)),
            2 => string_of(rt, characters.nfkd().map(u32::from)),
            _ => string_of(rt, characters.nfkc().map(u32::from)),
        }
    };
}

/// A character that is not valid stands alone.
fn graphemes(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let bytes = text(rt, args[1])?;
    let mut parts = Pieces::new(rt.limits());
    let mut done = 0;
    while let Some(chunk) = bytes[done..].utf8_chunks().next() {
        let invalid = utf8::decode(&bytes[done + chunk.valid().len()..]).map(|(_, size)| size);
        for size in chunk.valid().graphemes(true).map(str::len).chain(invalid) {
            parts.push(done..done + size)?;
            done += size;
        }
    }
    part_bounds(rt, args[0], &parts)
}

fn valid(rt: &NoGc, value: Value) -> Outcome<&str> {
    std::str::from_utf8(text(rt, value)?).map_err(|_| rt.argument_error("the string is not valid UTF-8"))
}
