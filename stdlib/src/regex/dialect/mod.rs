//! Rewrites a pattern from Julia's dialect, which is PCRE2's, into that of `fancy-regex`. What has no equivalent there
//! is refused by name.

mod classes;
mod escapes;
mod groups;

use super::Flags;
pub(super) use groups::Captures;
use groups::Group;

/// PCRE2 takes no larger count.
const LARGEST_COUNT: usize = 65535;
/// Matches the empty text. Unlike an empty pattern, `fancy-regex` lets it be repeated or be a branch.
const NOTHING: &str = "a{0}";
/// Options at the start of a pattern that change no match.
const IDLE_OPTIONS: [&str; 5] = ["(*LF)", "(*BSR_UNICODE)", "(*NO_JIT)", "(*NO_AUTO_POSSESS)", "(*NO_START_OPT)"];

pub(super) struct Translation {
    pub pattern: String,
    pub captures: Captures,
}

#[derive(Debug)]
pub(super) enum Refusal {
    /// PCRE2 refuses the pattern too, for this reason.
    Invalid(&'static str),
    /// These are valid, and left out.
    LeftOut(&'static str),
}

type Step<T = ()> = Result<T, Refusal>;

pub(super) fn translate(pattern: &str, flags: Flags) -> Step<Translation> {
    let first = Translator::new(pattern, flags, None).run()?;
    if !first.captures.are_referred_to {
        return Ok(first);
    }
    // A reference may come before its group.
    Translator::new(pattern, flags, Some(first.captures)).run()
}

/// The characters at the start of `text` that `belong`, if `end` follows them.
fn run_before<'a>(text: &'a str, belong: impl Fn(char) -> bool, end: &str) -> Option<&'a str> {
    let after = text.trim_start_matches(belong);
    after.starts_with(end).then(|| &text[..text.len() - after.len()])
}

/// What an extended pattern ignores.
fn is_pattern_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

/// What a quantifier would apply to.
#[derive(Clone, Copy)]
enum Last {
    Unrepeatable,
    Item,
    /// A group that was written without its parentheses, from this offset of the output on.
    Bare(usize),
    /// A group that takes no characters.
    Empty(usize),
    Quantifier,
}

struct Translator<'a> {
    rest: &'a str,
    output: String,
    /// As `(?m)` and the like have left them.
    flags: Flags,
    last: Last,
    /// How many items so far take characters.
    consumers: usize,
    open_groups: Vec<Group>,
    captures: Captures,
    /// What an earlier pass has found.
    all_captures: Option<Captures>,
    /// `(*ANYCRLF)` makes a carriage return end a line too.
    return_ends_line: bool,
    names_line_end: bool,
}

impl<'a> Translator<'a> {
    fn new(pattern: &'a str, flags: Flags, all_captures: Option<Captures>) -> Translator<'a> {
        Translator {
            rest: pattern,
            output: String::new(),
            flags,
            last: Last::Unrepeatable,
            consumers: 0,
            open_groups: Vec::new(),
            captures: Captures::default(),
            all_captures,
            return_ends_line: false,
            names_line_end: false,
        }
    }

    fn run(mut self) -> Step<Translation> {
        while self.leading_option() {}
        while let Some(c) = self.next() {
            self.item(c)?;
        }
        if !self.open_groups.is_empty() {
            return Err(Refusal::Invalid("a closing parenthesis is missing"));
        }
        let mut pattern = self.output;
        if self.return_ends_line && !self.names_line_end {
            // A search steps over both characters of a line's end at once.
            pattern = format!(r"(?:\G|(?!(?<=\r)\n))(?:{pattern})");
        }
        if self.flags.has(Flags::END_ANCHORED) {
            pattern = format!(r"(?:{pattern})\z");
        }
        Ok(Translation { pattern, captures: self.captures })
    }

    fn leading_option(&mut self) -> bool {
        if self.accept("(*ANYCRLF)") {
            self.return_ends_line = true;
            return true;
        }
        let is_unicode = !self.flags.has(Flags::ASCII);
        IDLE_OPTIONS.iter().any(|option| self.accept(option))
            || is_unicode && (self.accept("(*UTF)") || self.accept("(*UCP)"))
    }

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

    /// Like `until`, but `end` must come.
    fn closed_by(&mut self, end: &str) -> Step<&'a str> {
        if self.rest.contains(end) { Ok(self.until(end)) } else { Err(Refusal::Invalid("a bracket is not closed")) }
    }

    /// Writes what takes characters.
    fn consumer(&mut self, text: &str) {
        self.output += text;
        self.consumers += 1;
        self.last = Last::Item;
    }

    fn unrepeatable(&mut self, text: &str) {
        self.output += text;
        self.last = Last::Unrepeatable;
    }

    fn literal(&mut self, c: char) {
        self.names_line_end |= matches!(c, '\r' | '\n');
        if c.is_ascii_punctuation() {
            self.consumer(&format!("\\x{:02x}", u32::from(c)));
        } else {
            self.consumer(c.encode_utf8(&mut [0; 4]));
        }
    }

    fn item(&mut self, c: char) -> Step {
        let multiline = self.flags.has(Flags::MULTILINE);
        let extended = self.flags.has(Flags::EXTENDED);
        match c {
            '\\' => self.escape(false)?,
            '[' => self.class()?,
            '(' => self.open_group()?,
            ')' => self.close_group()?,
            '|' => self.branch()?,
            '{' => self.brace()?,
            '?' | '+' if matches!(self.last, Last::Quantifier) => self.unrepeatable(c.encode_utf8(&mut [0; 4])),
            '?' | '+' | '*' => self.quantifier(c.encode_utf8(&mut [0; 4]))?,
            '.' if self.flags.has(Flags::DOT_ALL) => self.consumer("."),
            '.' => self.any_within_line(),
            '^' | '$' if multiline && self.return_ends_line => {
                return Err(Refusal::LeftOut("multiline anchors under `(*ANYCRLF)`"));
            }
            '^' if multiline && self.flags.has(Flags::FINAL_NEWLINE) => self.unrepeatable(r"(?m:^)(?!\z)"),
            '^' if multiline => self.unrepeatable("(?m:^)"),
            '^' => self.unrepeatable("^"),
            '$' if multiline => self.unrepeatable("(?m:$)"),
            '$' => self.end_of_text(),
            '#' if extended => _ = self.until("\n"),
            _ if extended && is_pattern_space(c) => {}
            _ => self.literal(c),
        }
        Ok(())
    }

    fn any_within_line(&mut self) {
        self.consumer(if self.return_ends_line { r"[^\r\n]" } else { r"\N" });
    }

    fn end_of_text(&mut self) {
        self.unrepeatable(match (self.return_ends_line, self.flags.has(Flags::FINAL_NEWLINE)) {
            (true, _) => r"(?=\r?\n?\z)",
            (false, true) => r"(?=\n?\z)",
            (false, false) => r"\z",
        });
    }

    fn quantifier(&mut self, text: &str) -> Step {
        match self.last {
            Last::Unrepeatable | Last::Quantifier => {
                return Err(Refusal::Invalid("a quantifier does not follow a repeatable item"));
            }
            Last::Item => {}
            Last::Bare(start) | Last::Empty(start) => {
                self.output.insert_str(start, "(?:");
                self.output.extend([if matches!(self.last, Last::Empty(_)) { NOTHING } else { "" }, ")"]);
            }
        }
        self.output += text;
        self.last = Last::Quantifier;
        Ok(())
    }

    /// A brace that starts no count stands for itself.
    fn brace(&mut self) -> Step {
        let inside = run_before(self.rest, |c| c.is_ascii_digit() || ", \t".contains(c), "}").unwrap_or_default();
        let (low, high) = inside.split_once(',').unwrap_or((inside, inside));
        let low = low.trim();
        let high = high.trim();
        if low.len() + high.len() == 0 || !low.bytes().chain(high.bytes()).all(|byte| byte.is_ascii_digit()) {
            self.literal('{');
            return Ok(());
        }
        self.until("}");
        let count = |digits: &str| {
            let count = digits.parse::<usize>().ok().filter(|&count| count <= LARGEST_COUNT);
            count.ok_or(Refusal::Invalid("a count is too large"))
        };
        let least = if low.is_empty() { 0 } else { count(low)? };
        if !high.is_empty() && count(high)? < least {
            return Err(Refusal::Invalid("the numbers of a count are out of order"));
        }
        self.quantifier(&if low == high { format!("{{{least}}}") } else { format!("{{{least},{high}}}") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(pattern: &str) -> String {
        translate(pattern, Flags(0)).unwrap().pattern
    }

    #[test]
    fn only_a_dash_between_two_characters_makes_a_range() {
        assert_eq!(plain(r"[a-c-e\d-.+-]"), r"[a-c\x2de\d\x2d\x2e\x2b\x2d]");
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
        assert_eq!(translate("a$", Flags(Flags::FINAL_NEWLINE)).unwrap().pattern, r"a(?=\n?\z)");
    }
}
