//! Which texts are names, and the one spelling under which each is compared.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// The words that can't name a variable.
pub const KEYWORDS: &[&str] = &[
    "baremodule",
    "begin",
    "break",
    "catch",
    "const",
    "continue",
    "do",
    "else",
    "elseif",
    "end",
    "export",
    "false",
    "finally",
    "for",
    "function",
    "global",
    "if",
    "import",
    "let",
    "local",
    "macro",
    "module",
    "quote",
    "return",
    "struct",
    "true",
    "try",
    "using",
    "while",
];

/// The keywords whose words can also name a variable.
pub const SOFT_KEYWORDS: &[&str] =
    &["abstract type", "in", "isa", "mutable struct", "primitive type", "public", "where"];

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

/// Is this text spelled as a name? As in Julia's `isidentifier`, keywords are, but `true` and `false` are not.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(is_name_start) && text.chars().all(is_name_char) && !matches!(text, "true" | "false")
}

/// Can a name start with this character? Letters can, and so can currency signs, emoji and some of mathematics.
pub fn is_name_start(character: char) -> bool {
    use GeneralCategory::*;
    if character.is_ascii() {
        return character.is_ascii_alphabetic() || character == '_';
    }
    match character.general_category() {
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter => true,
        LetterNumber | CurrencySymbol => true,
        OtherSymbol => !matches!(character, '¦' | '←'..='⇿' | '⌿' | '\u{fffc}' | '\u{fffd}'),
        _ => is_mathematical_letter(character),
    }
}

/// Signs such as `∂`, `∞` and `∑`, which read as names although Unicode counts them among the operators.
fn is_mathematical_letter(character: char) -> bool {
    matches!(
        character,
        '⁺'..='⁾' | '₊'..='₎' | '℘' | '⅀'..='⅄' | '∀' | '∂'..='∇' | '∎'..='∑' | '∞'..='∢' | '∫'..='∳' | '∿' | '⊤' | '⊥'
            | '⊾'..='⋃' | '◸'..='◿' | '♯' | '⟀' | '⟁' | '⟘' | '⟙' | '⦛'..='⦴' | '⨀'..='⨆' | '⨉'..='⨖' | '⨛' | '⨜'
            | '\u{309b}' | '\u{309c}' | '𝛁' | '𝛛' | '𝛻' | '𝜕' | '𝜵' | '𝝏' | '𝝯' | '𝞉' | '𝞩' | '𝟃' | '𝟎'..='𝟡'
    )
}

/// Can this character stand in a name after the first?
pub fn is_name_char(character: char) -> bool {
    use GeneralCategory::*;
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || matches!(character, '_' | '!');
    }
    is_name_start(character)
        || is_mark_or_prime(character)
        || matches!(character.general_category(), DecimalNumber | OtherNumber | ConnectorPunctuation | ModifierSymbol)
}

/// Primes, subscripts and the like, which make a new operator of an old one: `+₁`.
pub(crate) fn is_operator_suffix(character: char) -> bool {
    const SCRIPTS: &str = "²³¹ʰʲʳʷʸˡˢˣᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁᵂᵃᵇᵈᵉᵍᵏᵐᵒᵖᵗᵘᵛᵝᵞᵟᵠᵡᵢᵣᵤᵥᵦᵧᵨᵩᵪᶜᶠᶥᶦᶫᶰᶸᶻᶿⱼⱽꜛꜜꜝ";
    !character.is_ascii()
        && (is_mark_or_prime(character)
            || matches!(character, '⁰' | 'ⁱ' | '⁴'..='₎' | 'ₐ'..='ₓ' | 'ₕ'..='ₜ')
            || SCRIPTS.contains(character))
}

fn is_mark_or_prime(character: char) -> bool {
    matches!(character, '′'..='‷' | '⁗') || character.general_category_group() == GeneralCategoryGroup::Mark
}

/// The spelling under which a name or an operator is compared: NFC, with look-alikes folded together.
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { Cow::Borrowed(text) } else { Cow::Owned(text.chars().map(fold_look_alike).nfc().collect()) }
}

fn fold_look_alike(character: char) -> char {
    match character {
        '\u{b5}' => 'μ',
        '\u{25b}' => 'ε',
        '\u{b7}' | '\u{387}' => '⋅',
        '\u{210f}' => 'ħ',
        '\u{2212}' => '-',
        other => other,
    }
}
