//! Rewrites a pattern from Julia's dialect, which is PCRE's, into that of `fancy-regex`.

use super::Flags;

const HORIZONTAL_SPACE: &str = r"\t\p{Zs}";
const VERTICAL_SPACE: &str = r"\n\x0b\f\r\x{85}\x{2028}\x{2029}";

/// With Unicode, these POSIX classes hold more than ASCII.
const POSIX_CLASSES: [(&str, &str); 9] = [
    ("[:alpha:]", r"\p{L}"),
    ("[:alnum:]", r"\p{L}\p{N}"),
    ("[:upper:]", r"\p{Lu}"),
    ("[:lower:]", r"\p{Ll}"),
    ("[:digit:]", r"\d"),
    ("[:space:]", r"\s"),
    ("[:blank:]", HORIZONTAL_SPACE),
    ("[:word:]", r"\w"),
    ("[:punct:]", r"[:punct:]\p{P}"),
];

/// Gives `None` for a pattern that calls a group, since `fancy-regex` misses the matches that nest deeply.
pub(super) fn translate(pattern: &str, flags: Flags) -> Option<String> {
    let mut translator = Translator { rest: pattern, output: String::new(), flags, enclosing: Vec::new() };
    while let Some(c) = translator.next() {
        if starts_call(c, translator.rest) {
            return None;
        }
        translator.item(c);
    }
    Some(translator.output)
}

fn starts_call(c: char, rest: &str) -> bool {
    match (c, rest.as_bytes()) {
        ('(', [b'?', b'+' | b'-', next, ..]) => next.is_ascii_digit(),
        ('(', [b'?', b'R' | b'&' | b'0'..=b'9', ..] | [b'?', b'P', b'>', ..]) => true,
        ('\\', [b'g', b'<' | b'\'', ..]) => true,
        _ => false,
    }
}

/// The characters at the start of `text` that `belong`, if `end` follows them.
fn run_before<'a>(text: &'a str, belong: impl Fn(char) -> bool, end: &str) -> Option<&'a str> {
    let after = text.trim_start_matches(belong);
    after.starts_with(end).then(|| &text[..text.len() - after.len()])
}

struct Translator<'a> {
    rest: &'a str,
    output: String,
    /// As `(?m)` and the like have left them.
    flags: Flags,
    /// The flags that come back at the end of each open group.
    enclosing: Vec<Flags>,
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn accept(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes the text before `end`, or all of it, and drops `end`.
    fn until(&mut self, end: &str) -> &'a str {
        let (before, after) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = after;
        before
    }

    fn literal(&mut self, c: char) {
        if c.is_ascii_punctuation() {
            self.output += &format!("\\x{:02x}", u32::from(c));
        } else {
            self.output.push(c);
        }
    }

    fn item(&mut self, c: char) {
        let multiline = self.flags.has(Flags::MULTILINE);
        let extended = self.flags.has(Flags::EXTENDED);
        match c {
            '\\' => self.escape(false),
            '[' => self.class(),
            '(' => self.group(),
            ')' => {
                self.flags = self.enclosing.pop().unwrap_or(self.flags);
                self.output.push(c);
            }
            '{' => self.brace(),
            '}' | ']' => self.literal(c),
            '^' if multiline && self.flags.has(Flags::FINAL_NEWLINE) => self.output += r"(?:(?m:^)(?!\z))",
            '^' if multiline => self.output += "(?m:^)",
            '$' if multiline => self.output += "(?m:$)",
            '$' => self.end_of_text(),
            '#' if extended => _ = self.until("\n"),
            _ if extended && c.is_whitespace() => {}
            _ => self.output.push(c),
        }
    }

    fn end_of_text(&mut self) {
        self.output += if self.flags.has(Flags::FINAL_NEWLINE) { r"(?=\n?\z)" } else { r"\z" };
    }

    /// A brace that starts no count stands for itself.
    fn brace(&mut self) {
        let is_count = |inside: &str| {
            let (low, high) = inside.split_once(',').unwrap_or((inside, ""));
            low.len() + high.len() > 0 && low.bytes().chain(high.bytes()).all(|byte| byte.is_ascii_digit())
        };
        if run_before(self.rest, |c| c.is_ascii_digit() || c == ',', "}").is_some_and(is_count) {
            let count = self.until("}");
            self.output.extend(["{", if count.starts_with(',') { "0" } else { "" }, count, "}"]);
        } else {
            self.literal('{');
        }
    }

    fn group(&mut self) {
        if self.accept("?#") {
            self.until(")");
            return;
        }
        let outer = self.flags;
        let is_flag = |c| "imsxU-".contains(c);
        let letters = self
            .rest
            .strip_prefix('?')
            .and_then(|rest| run_before(rest, is_flag, ":").or_else(|| run_before(rest, is_flag, ")")));
        let Some(letters) = letters else {
            self.enclosing.push(outer);
            return self.output.push('(');
        };
        self.rest = &self.rest[letters.len() + 1..];
        let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
        for (letter, flag) in [('m', Flags::MULTILINE), ('x', Flags::EXTENDED)] {
            let is_set = (outer.has(flag) || on.contains(letter)) && !off.contains(letter);
            self.flags.0 = self.flags.0 & !flag | if is_set { flag } else { 0 };
        }
        let others = letters.replace(['m', 'x'], "");
        let others = others.trim_end_matches('-');
        if self.next() == Some(':') {
            self.enclosing.push(outer);
            self.output.extend(["(?", others, ":"]);
        } else if !others.is_empty() {
            self.output.extend(["(?", others, ")"]);
        }
    }

    fn escape(&mut self, in_class: bool) {
        let Some(c) = self.next() else { return self.output.push('\\') };
        match c {
            'Q' => self.until("\\E").chars().for_each(|c| self.literal(c)),
            'E' => {}
            'h' | 'H' | 'v' | 'V' => {
                let members = if c.eq_ignore_ascii_case(&'h') { HORIZONTAL_SPACE } else { VERTICAL_SPACE };
                self.output.extend([if c.is_uppercase() { "[^" } else { "[" }, members, "]"]);
            }
            'Z' if !in_class => self.end_of_text(),
            'b' if in_class => self.output += r"\x08",
            '0' => {
                let count = self.rest.bytes().take(2).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
                let code = u8::from_str_radix(&self.rest[..count], 8).unwrap_or(0);
                self.rest = &self.rest[count..];
                self.output += &format!("\\x{code:02x}");
            }
            'g' | 'k' if self.accept("{") => {
                let group = self.until("}");
                self.output.extend([r"\k<", group, ">"]);
            }
            'p' | 'P' | 'x' if self.accept("{") => {
                let name = self.until("}");
                self.output += &format!("\\{c}{{{name}}}");
            }
            _ if c.is_ascii_alphanumeric() => self.output.extend(['\\', c]),
            _ => self.literal(c),
        }
    }

    /// In PCRE classes don't nest, and `&&`, `--` and `~~` are no operators.
    fn class(&mut self) {
        let opening = if self.accept("^") { "[^" } else { "[" };
        self.output += opening;
        let mut is_first = true;
        let mut may_start_range = false;
        let mut ends_range = false;
        while let Some(c) = self.next() {
            let mut is_single = true;
            let is_dash = c == '-' && may_start_range && !self.rest.starts_with(']');
            match c {
                ']' if !is_first => return self.output.push(c),
                '[' if self.posix_class() => is_single = false,
                '\\' => {
                    is_single = !self.rest.starts_with(|c| "dDhHpPsSvVwW".contains(c));
                    self.escape(true);
                }
                _ if is_dash => self.output.push(c),
                _ => self.literal(c),
            }
            is_first = false;
            may_start_range = is_single && !is_dash && !ends_range;
            ends_range = is_dash;
        }
    }

    /// Translates a class such as `[:alpha:]`, if one follows its bracket.
    fn posix_class(&mut self) -> bool {
        let is_in_name = |c: char| c.is_ascii_lowercase() || c == '^';
        let Some(name) = self.rest.strip_prefix(':').and_then(|rest| run_before(rest, is_in_name, ":]")) else {
            return false;
        };
        self.rest = &self.rest[name.len() + 3..];
        let class = format!("[:{name}:]");
        let wider = POSIX_CLASSES.iter().find(|(known, _)| *known == class && !self.flags.has(Flags::ASCII));
        self.output += wider.map_or(&class, |(_, members)| members);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(pattern: &str) -> String {
        translate(pattern, Flags(0)).unwrap()
    }

    #[test]
    fn only_a_dash_between_two_characters_makes_a_range() {
        assert_eq!(plain(r"[a-c-e\w-.+-]"), r"[a-c\x2de\w\x2d\x2e\x2b\x2d]");
    }

    #[test]
    fn a_brace_that_starts_no_count_is_literal() {
        assert_eq!(plain("a{2}{b}c{,3}"), r"a{2}\x7bb\x7dc{0,3}");
    }

    #[test]
    fn flags_end_with_their_group() {
        assert_eq!(plain("((?mx) a $) $"), r"(a(?m:$)) \z");
    }

    #[test]
    fn the_end_may_come_before_a_final_newline() {
        assert_eq!(translate("a$", Flags(Flags::FINAL_NEWLINE)).unwrap(), r"a(?=\n?\z)");
    }
}
