//! Strings and characters: escapes, line ends, and the indentation of triple-quoted strings.

use crate::ast::Literal;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

const BLANKS: [char; 2] = [' ', '\t'];

/// How the lines of a string are laid out in the source.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// A newline right after the opening quotes is no part of the string.
    is_triple_quoted: bool,
    /// How many blanks all lines share, which are no part of it either.
    indentation: usize,
}

impl Layout {
    /// The layout of a string with escapes, from the pieces of text around its interpolations.
    pub fn new<'a>(quote: &str, first: &'a str, rest: impl Iterator<Item = &'a str>) -> Layout {
        Layout::measure(quote, std::iter::once(first).chain(rest), true)
    }

    fn measure<'a>(quote: &str, pieces: impl Iterator<Item = &'a str>, has_escapes: bool) -> Layout {
        if quote.len() < 3 {
            return Layout::default();
        }
        let mut shared: Option<&str> = None;
        for piece in pieces {
            for (newline, _) in piece.match_indices('\n') {
                let before = piece[..newline].trim_end_matches('\r');
                let line = &piece[newline + 1..];
                let is_continued = has_escapes && (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
                if is_continued || line.starts_with(['\n', '\r']) {
                    continue;
                }
                let blanks = &line[..line.len() - line.trim_start_matches(BLANKS).len()];
                let common = shared.unwrap_or(blanks).bytes().zip(blanks.bytes()).take_while(|(a, b)| a == b).count();
                shared = Some(&blanks[..common]);
            }
        }
        Layout { is_triple_quoted: true, indentation: shared.map_or(0, str::len) }
    }

    /// If `text` starts with a line end, what follows that and the shared indentation.
    fn next_line(self, text: &str) -> Option<&str> {
        let line = text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\n', '\r']))?;
        let blanks = line.len() - line.trim_start_matches(BLANKS).len();
        Some(&line[blanks.min(self.indentation)..])
    }

    fn skip_opening_newline(self, text: &str) -> &str {
        self.next_line(text).filter(|_| self.is_triple_quoted).unwrap_or(text)
    }
}

/// The value of the text at `span`, which lies between a string's quotes and interpolations.
pub fn string_piece(text: &str, span: Span, layout: Layout, is_first: bool) -> Result<Literal, Diagnostic> {
    let text = if is_first { layout.skip_opening_newline(text) } else { text };
    Ok(Literal::String(unescape(text, span, layout)?.into()))
}

/// The value of a character literal, given with its quotes.
pub fn character(quoted: &str, span: Span) -> Result<Literal, Diagnostic> {
    let bytes = unescape(&quoted[1..quoted.len() - 1], Span { end: span.end - 1, ..span }, Layout::default())?;
    let code = match (std::str::from_utf8(&bytes), &bytes[..]) {
        (_, []) => return Err(Diagnostic::syntax("this character literal is empty", span)),
        (Ok(text), _) if text.chars().count() == 1 => text.chars().next().map(u32::from),
        (Err(_), &[0xed, middle @ 0xa0..=0xbf, last @ 0x80..=0xbf]) => {
            Some(0xd000 | u32::from(middle & 0x3f) << 6 | u32::from(last & 0x3f))
        }
        (Err(_), &[lead, ref rest @ ..]) if is_one_sequence(lead, rest) => {
            Some(bytes.iter().fold(0, |code, &byte| code << 8 | u32::from(byte)) | Literal::MALFORMED_CHAR)
        }
        _ => None,
    };
    code.map(Literal::Char).ok_or_else(|| {
        Diagnostic::syntax("a character literal holds exactly one character", span)
            .with_hint("write a string in double quotes")
    })
}

/// Whether a string would hold these bytes as one character, though it be overlong or cut short.
fn is_one_sequence(lead: u8, rest: &[u8]) -> bool {
    let announced = lead.leading_ones() as usize;
    rest.is_empty()
        || (2..=4).contains(&announced) && rest.len() < announced && rest.iter().all(|byte| byte & 0xc0 == 0x80)
}

/// The text that a string macro receives, given with its quotes. Backslashes escape only the quote,
/// and themselves when they come before one.
pub fn raw_string(quoted: &str) -> String {
    let quote = &quoted[..1];
    let delimiter = if quoted.len() >= 6 && quoted.starts_with(&quote.repeat(3)) { &quoted[..3] } else { quote };
    let text = &quoted[delimiter.len()..quoted.len() - delimiter.len()];
    let layout = Layout::measure(delimiter, std::iter::once(text), false);

    let mut rest = layout.skip_opening_newline(text);
    let mut value = String::with_capacity(rest.len());
    while let Some(special) = rest.find(['\\', '\n', '\r']) {
        value.push_str(&rest[..special]);
        rest = &rest[special..];
        if let Some(line) = layout.next_line(rest) {
            value.push('\n');
            rest = line;
        } else {
            let after = rest.trim_start_matches('\\');
            let backslashes = rest.len() - after.len();
            let kept = if after.is_empty() || after.starts_with(quote) { backslashes / 2 } else { backslashes };
            value.push_str(&rest[..kept]);
            rest = after;
        }
    }
    value + rest
}

/// `text` ends where `span` does.
fn unescape(text: &str, span: Span, layout: Layout) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some(special) = rest.find(['\\', '\n', '\r']) {
        bytes.extend_from_slice(&rest.as_bytes()[..special]);
        rest = &rest[special..];
        if let Some(line) = layout.next_line(rest) {
            bytes.push(b'\n');
            rest = line;
        } else if let Some(line) = layout.next_line(&rest[1..]) {
            rest = line.trim_start_matches(BLANKS);
        } else {
            let (escape, after) = rest.split_at(escape_length(rest));
            if push_escape(escape, &mut bytes).is_none() {
                let place = Span { start: span.end - rest.len() as u32, end: span.end - after.len() as u32, ..span };
                return Err(Diagnostic::syntax(format!("`{escape}` is not a valid escape"), place)
                    .with_hint("write `\\\\` for a backslash, or use a `raw\"...\"` string"));
            }
            rest = after;
        }
    }
    bytes.extend_from_slice(rest.as_bytes());
    Ok(bytes)
}

/// The length of the escape that starts `text`.
fn escape_length(text: &str) -> usize {
    let digits = |radix: u32, most: usize| text[2..].chars().take(most).take_while(|it| it.is_digit(radix)).count();
    match text[1..].chars().next() {
        Some('x') => 2 + digits(16, 2),
        Some('u') => 2 + digits(16, 4),
        Some('U') => 2 + digits(16, 8),
        Some('0'..='7') => 2 + digits(8, 2),
        other => 1 + other.map_or(0, char::len_utf8),
    }
}

fn push_escape(escape: &str, bytes: &mut Vec<u8>) -> Option<()> {
    let byte = match *escape.as_bytes().get(1)? {
        b'u' | b'U' => return push_code_point(u32::from_str_radix(&escape[2..], 16).ok()?, bytes),
        b'x' => u8::from_str_radix(&escape[2..], 16).ok()?,
        b'0'..=b'7' => u8::from_str_radix(&escape[1..], 8).ok()?,
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0b,
        b'f' => 0x0c,
        b'r' => b'\r',
        b'e' => 0x1b,
        plain @ (b'\\' | b'"' | b'\'' | b'`' | b'$') => plain,
        _ => return None,
    };
    bytes.push(byte);
    Some(())
}

/// Unlike Rust, Julia encodes surrogates too.
fn push_code_point(code: u32, bytes: &mut Vec<u8>) -> Option<()> {
    if (0xd800..=0xdfff).contains(&code) {
        bytes.extend([0xed, 0x80 | (code >> 6 & 0x3f) as u8, 0x80 | (code & 0x3f) as u8]);
    } else {
        bytes.extend_from_slice(char::from_u32(code)?.encode_utf8(&mut [0; 4]).as_bytes());
    }
    Some(())
}
