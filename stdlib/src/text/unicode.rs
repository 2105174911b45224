//! Graphemes and normal forms.

use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Outcome, Runtime, Type, Value, primitives};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::{part_bounds, text};

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(Vector{Int}, text)`: the bounds of what a reader sees as single characters.
    TEXT_GRAPHEMES "text_graphemes" [Is(Type::TYPE), Any] -> Instance, Any => |rt, a| {
        let parts = valid(rt, a[1])?.grapheme_indices(true).map(|(start, grapheme)| start..start + grapheme.len());
        part_bounds(rt, a[0], &parts.collect::<Vec<_>>())
    };
    /// `(text, form)`: NFD (0), NFC (1), NFKD (2) or NFKC (3).
    TEXT_NORMALIZE "text_normalize" [Any, Is(Type::INT64)] -> Is(Type::STRING), Checked => |rt, a| {
        let characters = valid(rt, a[0])?.chars();
        let normal: String = match int(a[1]) {
            0 => characters.nfd().collect(),
            1 => characters.nfc().collect(),
            2 => characters.nfkd().collect(),
            _ => characters.nfkc().collect(),
        };
        Ok(rt.string(&normal))
    };
}

fn valid(rt: &Runtime, value: Value) -> Outcome<&str> {
    std::str::from_utf8(text(rt, value)?).map_err(|_| rt.argument_error("the string is not valid UTF-8"))
}
