//! Backslash escapes, as string literals have them.

use fourtrack_runtime::{NoGc, Outcome, Type, Value, primitives};
use rustc_hash::FxHashSet;

use super::characters::is_printable;
use super::{Bytes, Piece, text, utf8};

/// Each control character that has a letter, after that letter.
const LETTERS: [(u8, u8); 8] =
    [(b'a', 7), (b'b', 8), (b't', 9), (b'n', 10), (b'v', 11), (b'f', 12), (b'r', 13), (b'e', 27)];

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(piece, special)`: escapes backslashes, what is not printable, and the characters of `special`.
    TEXT_ESCAPE "text_escape" [Any, Any] -> Is(Type::STRING), Checked
        => |rt, a| escape(rt, &Piece::of(rt, a[0])?, &Piece::of(rt, a[1])?);
    TEXT_UNESCAPE "text_unescape" [Any] -> Is(Type::STRING), Checked => unescape;
}

fn escape(rt: &NoGc, bytes: &[u8], special: &[u8]) -> Outcome<Value> {
    let special: FxHashSet<u32> = utf8::characters(special).map(|(code, _)| code).collect();
    let mut escaped = Bytes::new(rt.limits());
    let mut characters = utf8::characters(bytes).peekable();
    while let Some((code, own_bytes)) = characters.next() {
        // An escape must not swallow a digit that follows it.
        let next = characters.peek().map_or(b' ', |(_, bytes)| bytes[0]);
        let is_special = code == u32::from(b'\\') || special.contains(&code);
        if char::from_u32(code).is_some_and(is_printable) {
            escaped.extend(is_special.then_some(b'\\'))?;
            escaped.extend_from_slice(own_bytes)?;
        } else if let Some(&(letter, _)) = LETTERS.iter().find(|&&(_, control)| u32::from(control) == code) {
            escaped.extend([b'\\', letter])?;
        } else {
            let sequence = match (code, next.is_ascii_hexdigit()) {
                (0, _) if !(b'0'..=b'7').contains(&next) => "\\0".into(),
                _ if code < 0x80 || utf8::is_malformed(code) => {
                    own_bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect::<Vec<_>>().concat()
                }
                (..=0xffff, true) => format!("\\u{code:04x}"),
                (..=0xffff, false) => format!("\\u{code:x}"),
                (_, true) => format!("\\U{code:08x}"),
                (_, false) => format!("\\U{code:x}"),
            };
            escaped.extend_from_slice(sequence.as_bytes())?;
        }
    }
    rt.string_from_bytes(&escaped)
}

fn unescape(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let mut rest = text(rt, args[0])?;
    let mut plain = Bytes::new(rt.limits());
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'\\' || rest.is_empty() {
            plain.push(byte)?;
        } else {
            let meaning = read_escape(&mut rest).ok_or_else(|| rt.argument_error("invalid escape sequence"))?;
            plain.extend_from_slice(&meaning)?;
        }
    }
    rt.string_from_bytes(&plain)
}

/// Takes what follows a backslash from `rest`, and gives its meaning.
fn read_escape(rest: &mut &[u8]) -> Option<Piece<'static>> {
    if rest[0].is_ascii_digit() {
        return Some(Piece::of_byte(read_number(rest, 8, 3)?.try_into().ok()?));
    }
    Some(match *rest.split_off_first()? {
        b'x' => Piece::of_byte(read_number(rest, 16, 2)? as u8),
        b'u' => Piece::of_char(read_number(rest, 16, 4)?),
        b'U' => Piece::of_char(read_number(rest, 16, 8).filter(|&code| code <= char::MAX.into())?),
        quoted @ (b'\\' | b'"' | b'\'' | b'$') => Piece::of_byte(quoted),
        other => Piece::of_byte(LETTERS.iter().find(|&&(letter, _)| letter == other)?.1),
    })
}

fn read_number(rest: &mut &[u8], radix: u32, most_digits: usize) -> Option<u32> {
    let count = rest.iter().take(most_digits).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
    u32::from_str_radix(std::str::from_utf8(rest.split_off(..count)?).ok()?, radix).ok()
}
