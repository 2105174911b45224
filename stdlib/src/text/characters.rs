//! The characters of a text, and what Unicode says about them.

use fourtrack_runtime::platform::to_offset;
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{NoGc, Outcome, Type, Value, primitives};
use smallvec::{SmallVec, smallvec};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_width::UnicodeWidthChar;

use super::newer::is_newer;
use super::{INT, Piece, STRING, span, string_of, text, unread_text, utf8};

primitives! {
    pub(crate) static PRIMITIVES;
    /// The character that starts at an index.
    TEXT_CHAR "text_char" [Any, Is(Type::INT64)] -> Is(Type::CHAR), Checked => char_at;
    /// The index at which the character that holds a byte starts.
    TEXT_CHAR_START "text_char_start" [Any, Is(Type::INT64)] -> Is(Type::INT64), Checked
        => |rt, a| locate(rt, a).map(|(bytes, offset)| Value::int(utf8::start_of(bytes, offset) as i64 + 1));
    /// The number of characters in a span.
    TEXT_LENGTH "text_length" [STRING, INT, INT] -> Is(Type::INT64), Checked => |rt, a| {
        let bytes = span(rt, a)?;
        Ok(Value::int(if bytes.is_ascii() { bytes.len() } else { utf8::characters(bytes).count() } as i64))
    };
    TEXT_IS_VALID "text_is_valid" [Any] -> Is(Type::BOOL), Checked
        => |rt, a| Ok(Value::bool(std::str::from_utf8(&Piece::of(rt, a[0])?).is_ok()));
    /// How many columns of a terminal a piece takes.
    TEXT_WIDTH "text_width" [Any] -> Is(Type::INT64), Checked
        => |rt, a| Ok(Value::int(text_width(&Piece::of(rt, a[0])?) as i64));
    TEXT_UPPER "text_upper" [Any] -> Is(Type::STRING), Checked => |rt, a| recase(rt, a[0], u8::to_ascii_uppercase, upper);
    TEXT_LOWER "text_lower" [Any] -> Is(Type::STRING), Checked => |rt, a| recase(rt, a[0], u8::to_ascii_lowercase, lower);
    /// Unicode's full case folding.
    TEXT_FOLD "text_fold" [Any] -> Is(Type::STRING), Checked => |rt, a| {
        let text = std::str::from_utf8(text(rt, a[0])?).map_err(|_| rt.argument_error("the string is not valid UTF-8"))?;
        string_of(rt, text.chars().flat_map(folded).map(u32::from))
    };
    CHAR_UPPER "char_upper" [Is(Type::CHAR)] -> Is(Type::CHAR), Pure => |_, a| Ok(Value::char(upper(a[0].bits() as u32)));
    CHAR_LOWER "char_lower" [Is(Type::CHAR)] -> Is(Type::CHAR), Pure => |_, a| Ok(Value::char(lower(a[0].bits() as u32)));
    /// Unicode's general category, as its abbreviation and its name.
    CHAR_CATEGORY "char_category" [Is(Type::CHAR)] -> Is(Type::STRING), Pure
        => |rt, a| Ok(rt.string(char::from_u32(a[0].bits() as u32).map_or("Cs: Other, surrogate", category)));
    CHAR_IS_UPPER "char_is_upper" [Is(Type::CHAR)] -> Is(Type::BOOL), Pure
        => |_, a| test(a, char::is_uppercase);
    CHAR_IS_LOWER "char_is_lower" [Is(Type::CHAR)] -> Is(Type::BOOL), Pure => |_, a| test(a, char::is_lowercase);
    CHAR_IS_LETTER "char_is_letter" [Is(Type::CHAR)] -> Is(Type::BOOL), Pure
        => |_, a| test(a, |c| group(c) == GeneralCategoryGroup::Letter);
    CHAR_IS_PUNCTUATION "char_is_punctuation" [Is(Type::CHAR)] -> Is(Type::BOOL), Pure
        => |_, a| test(a, |c| group(c) == GeneralCategoryGroup::Punctuation);
    CHAR_IS_NUMERIC "char_is_numeric" [Is(Type::CHAR)] -> Is(Type::BOOL), Pure => |_, a| test(a, char::is_numeric);
    CHAR_IS_SPACE "char_is_space" [Is(Type::CHAR)] -> Is(Type::BOOL), Pure => |_, a| Ok(Value::bool(is_space(a[0].bits() as u32)));
    CHAR_IS_PRINTABLE "char_is_printable" [Is(Type::CHAR)] -> Is(Type::BOOL), Pure => |_, a| test(a, is_printable);
}

/// The bytes of the first argument, and the offset in them of the second.
fn locate<'rt>(rt: &'rt NoGc, args: &[Value]) -> Outcome<(&'rt [u8], usize)> {
    let bytes = unread_text(rt, args[0])?.peek();
    let offset = to_offset(int(args[1]));
    if offset < bytes.len() { Ok((bytes, offset)) } else { Err(rt.throw_new("BoundsError", args)) }
}

fn char_at(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let (bytes, offset) = locate(rt, args)?;
    let decoded = utf8::decode(&bytes[offset..]).filter(|_| utf8::start_of(bytes, offset) == offset);
    decoded.map(|(code, _)| Value::char(code)).ok_or_else(|| rt.throw_new("StringIndexError", args))
}

fn test(args: &[Value], holds: impl Fn(char) -> bool) -> Outcome<Value> {
    Ok(Value::bool(char::from_u32(args[0].bits() as u32).is_some_and(|c| holds(c) && !is_newer(c))))
}

fn group(c: char) -> GeneralCategoryGroup {
    if is_newer(c) { GeneralCategoryGroup::Other } else { c.general_category_group() }
}

/// Julia leaves out the line and paragraph separators.
#[inline]
pub(super) fn is_space(code: u32) -> bool {
    char::from_u32(code).is_some_and(|c| c.is_whitespace() && !matches!(c, '\u{2028}' | '\u{2029}'))
}

pub(super) fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    group(c) != GeneralCategoryGroup::Other && !matches!(c, '\u{2028}' | '\u{2029}')
}

pub(super) fn text_width(bytes: &[u8]) -> usize {
    utf8::characters(bytes).map(|(code, _)| char::from_u32(code).map_or(1, width)).sum()
}

/// Julia goes by the category first: marks take no room, and letters always take some.
fn width(c: char) -> usize {
    use GeneralCategory::*;
    if c.is_ascii() {
        return usize::from(!c.is_ascii_control());
    }
    match c.general_category() {
        Unassigned => 1,
        _ if matches!(c, '\u{ad}' | '\u{17a4}' | '\u{17d8}') || is_newer(c) => 1,
        // These marks and this filler are wide.
        _ if matches!(c, '\u{302e}' | '\u{302f}' | '\u{3164}' | '\u{16ff0}' | '\u{16ff1}') => 2,
        NonspacingMark | SpacingMark | EnclosingMark | Control | Format | LineSeparator | ParagraphSeparator => 0,
        _ => c.width().unwrap_or(1).clamp(1, 2),
    }
}

/// Folding is the small form of the capital form, but for the dotless i and for Cherokee, which folds to capitals.
fn folded(c: char) -> SmallVec<[char; 4]> {
    match c {
        'ı' => smallvec![c],
        '\u{13a0}'..='\u{13fd}' | '\u{ab70}'..='\u{abbf}' => c.to_uppercase().collect(),
        _ => c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect(),
    }
}

/// Case maps one character to one. Where Unicode's full mapping gives several, the character mostly stays.
fn upper(code: u32) -> u32 {
    match char::from_u32(code) {
        Some('ß') => 'ẞ'.into(),
        // Greek letters with an iota below have a single capital as well.
        Some('ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ') => code + 8,
        Some('ᾳ' | 'ῃ' | 'ῳ') => code + 9,
        Some(c) if c.to_uppercase().len() == 1 => recased(c, c.to_uppercase().next()),
        _ => code,
    }
}

fn lower(code: u32) -> u32 {
    char::from_u32(code).map_or(code, |c| recased(c, c.to_lowercase().next()))
}

fn recased(c: char, other: Option<char>) -> u32 {
    other.filter(|&other| other != c && !is_newer(other) && !is_newer(c)).unwrap_or(c).into()
}

fn recase(rt: &NoGc, value: Value, ascii: impl Fn(&u8) -> u8, unicode: fn(u32) -> u32) -> Outcome<Value> {
    let bytes = text(rt, value)?;
    if bytes.is_ascii() {
        return rt
            .build_string(bytes.len(), |room| room.iter_mut().zip(bytes).for_each(|(new, old)| *new = ascii(old)));
    }
    string_of(rt, utf8::characters(bytes).map(|(code, _)| unicode(code)))
}

fn category(c: char) -> &'static str {
    use GeneralCategory::*;
    match if is_newer(c) { Unassigned } else { c.general_category() } {
        UppercaseLetter => "Lu: Letter, uppercase",
        LowercaseLetter => "Ll: Letter, lowercase",
        TitlecaseLetter => "Lt: Letter, titlecase",
        ModifierLetter => "Lm: Letter, modifier",
        OtherLetter => "Lo: Letter, other",
        NonspacingMark => "Mn: Mark, nonspacing",
        SpacingMark => "Mc: Mark, spacing combining",
        EnclosingMark => "Me: Mark, enclosing",
        DecimalNumber => "Nd: Number, decimal digit",
        LetterNumber => "Nl: Number, letter",
        OtherNumber => "No: Number, other",
        ConnectorPunctuation => "Pc: Punctuation, connector",
        DashPunctuation => "Pd: Punctuation, dash",
        OpenPunctuation => "Ps: Punctuation, open",
        ClosePunctuation => "Pe: Punctuation, close",
        InitialPunctuation => "Pi: Punctuation, initial quote",
        FinalPunctuation => "Pf: Punctuation, final quote",
        OtherPunctuation => "Po: Punctuation, other",
        MathSymbol => "Sm: Symbol, math",
        CurrencySymbol => "Sc: Symbol, currency",
        ModifierSymbol => "Sk: Symbol, modifier",
        OtherSymbol => "So: Symbol, other",
        SpaceSeparator => "Zs: Separator, space",
        LineSeparator => "Zl: Separator, line",
        ParagraphSeparator => "Zp: Separator, paragraph",
        Control => "Cc: Other, control",
        Format => "Cf: Other, format",
        Surrogate => "Cs: Other, surrogate",
        PrivateUse => "Co: Other, private use",
        Unassigned => "Cn: Other, not assigned",
    }
}
