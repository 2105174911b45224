//! The characters that are part of a word for only one of PCRE2 and the matcher.
//!
//! The matcher's own word boundaries are fast, and right unless a text has such a character. For a text that has one,
//! the boundaries are spelled out as look-arounds.

use std::cell::Cell;

use fancy_regex::{Assertion, Expr};
use fourtrack_runtime::{Outcome, Runtime};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

pub(super) fn is_boundary(part: &Expr) -> bool {
    use Assertion::{LeftWordBoundary, NotWordBoundary, RightWordBoundary, WordBoundary};

    matches!(part, Expr::Assertion(WordBoundary | NotWordBoundary | LeftWordBoundary | RightWordBoundary))
}

/// The answer for the last text, since a loop over its matches asks again for each.
#[derive(Default)]
pub(super) struct DisputedWords(Cell<Option<(Identity, bool)>>);

/// The address and the size of a text, which only a collection can give to another, and the number of collections.
type Identity = (usize, usize, u64);

impl DisputedWords {
    pub fn occur_in(&self, rt: &Runtime, text: &[u8]) -> Outcome<bool> {
        let identity = (text.as_ptr().addr(), text.len(), rt.heap.stats().collections);
        if let Some((known, occur)) = self.0.get()
            && known == identity
        {
            return Ok(occur);
        }
        rt.burn_fuel_for_bytes(text.len())?;
        let occur = !text.is_ascii() && text.utf8_chunks().any(|chunk| chunk.valid().chars().any(is_disputed));
        self.0.set(Some((identity, occur)));
        Ok(occur)
    }
}

fn is_disputed(c: char) -> bool {
    // The common scripts have none, and looking up a category takes long.
    if matches!(c, ..'²' | '¿'..'\u{488}' | '\u{48a}'..'\u{900}' | '\u{3041}'..'\u{3190}' | '\u{4e00}'..'\u{a600}') {
        return false;
    }
    let is_word = matches!(c.general_category_group(), GeneralCategoryGroup::Letter | GeneralCategoryGroup::Number)
        || matches!(c.general_category(), GeneralCategory::NonspacingMark | GeneralCategory::ConnectorPunctuation);
    is_word != regex_syntax::is_word_character(c)
}
