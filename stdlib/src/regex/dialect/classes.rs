//! Classes of characters: in brackets, by a letter, and by a property.

use super::{Flags, Refusal, Step, Translator, run_before};

const WORD: &str = r"\p{L}\p{N}\p{Mn}\p{Pc}";
const SPACE: &str = r"\s\x{180e}";
const HORIZONTAL_SPACE: &str = r"\t\p{Zs}\x{180e}";
const VERTICAL_SPACE: &str = r"\n\x0b\f\r\x{85}\x{2028}\x{2029}";

/// With Unicode, these POSIX classes hold more than ASCII.
const POSIX_CLASSES: [(&str, &str); 13] = [
    ("alpha", r"\p{L}"),
    ("alnum", r"\p{L}\p{N}"),
    ("upper", r"\p{Lu}"),
    ("lower", r"\p{Ll}"),
    ("digit", r"\d"),
    ("xdigit", r"\p{Hex_Digit}"),
    ("space", SPACE),
    ("blank", HORIZONTAL_SPACE),
    ("word", WORD),
    ("punct", r"[:punct:]\p{P}"),
    ("cntrl", r"\p{Cc}"),
    ("graph", r"[^\p{Z}\p{Cc}\p{Co}\p{Cn}\x{61c}\x{180e}\x{2066}-\x{2069}]"),
    ("print", r"[^\p{Zl}\p{Zp}\p{Cc}\p{Co}\p{Cn}\x{61c}\x{2066}-\x{2069}]"),
];

/// The properties that PCRE2 adds to Unicode's.
const OWN_PROPERTIES: [(&str, &str); 5] =
    [("L&", r"\p{LC}"), ("Xan", r"\p{L}\p{N}"), ("Xsp", SPACE), ("Xps", SPACE), ("Xwd", WORD)];

fn bracketed(members: &str, is_negated: bool) -> String {
    [if is_negated { "[^" } else { "[" }, members, "]"].concat()
}

impl<'a> Translator<'a> {
    /// In PCRE2 classes don't nest, and `&&`, `--` and `~~` are no operators.
    pub(super) fn class(&mut self) -> Step {
        for (name, boundary) in [("[:<:]]", '<'), ("[:>:]]", '>')] {
            if self.accept(name) {
                self.word_boundary(boundary);
                return Ok(());
            }
        }
        if self.posix_name().is_some() {
            return Err(Refusal::Invalid("a POSIX class such as `[:alpha:]` belongs inside a class"));
        }
        let opening = if self.accept("^") { "[^" } else { "[" };
        self.output += opening;
        let start = self.output.len();
        let mut may_start_range = false;
        let mut ends_range = false;
        while let Some(c) = self.next() {
            let mut is_single = true;
            let is_dash = c == '-' && may_start_range && !self.rest.starts_with(']');
            match c {
                ']' if self.output.len() > start => {
                    self.consumer("]");
                    return Ok(());
                }
                ' ' | '\t' if self.flags.has(Flags::EXTENDED_CLASSES) => continue,
                '[' if self.posix_class()? => is_single = false,
                '\\' => {
                    is_single = !self.rest.starts_with(|c| "dDhHpPsSvVwW".contains(c));
                    self.escape(true)?;
                }
                _ if is_dash => self.output.push(c),
                _ => self.literal(c),
            }
            may_start_range = is_single && !is_dash && !ends_range;
            ends_range = is_dash;
        }
        Err(Refusal::Invalid("a class is not closed"))
    }

    fn posix_name(&self) -> Option<&'a str> {
        let name = run_before(self.rest.strip_prefix(':')?, |c| c.is_ascii_lowercase() || c == '^', ":]");
        name.filter(|name| !name.is_empty())
    }

    /// Translates a class such as `[:alpha:]`, if one follows its bracket.
    fn posix_class(&mut self) -> Step<bool> {
        let Some(written) = self.posix_name() else { return Ok(false) };
        self.until(":]");
        let name = written.strip_prefix('^').unwrap_or(written);
        let wider = POSIX_CLASSES.iter().find(|(known, _)| *known == name);
        if wider.is_none() && name != "ascii" {
            return Err(Refusal::Invalid("it names an unknown POSIX class"));
        }
        match wider.filter(|_| !self.flags.has(Flags::ASCII)) {
            // PCRE2 heeds the case in these alone, and the matcher can only ignore it in a whole class.
            Some(("upper" | "lower", _)) if self.flags.has(Flags::IGNORE_CASE) => {
                return Err(Refusal::LeftOut("`[:upper:]` and `[:lower:]` in patterns that ignore case"));
            }
            Some((_, members)) => self.output += &bracketed(members, name != written),
            None => self.output.extend(["[:", written, ":]"]),
        }
        Ok(true)
    }

    /// Translates `\d` and its like. A capital letter stands for the complement.
    pub(super) fn shorthand_class(&mut self, letter: char, in_class: bool) {
        let members = match (letter.to_ascii_lowercase(), self.flags.has(Flags::ASCII)) {
            ('w', false) => WORD,
            ('s', false) => SPACE,
            ('h', false) => HORIZONTAL_SPACE,
            ('v', false) => VERTICAL_SPACE,
            ('h', true) => r"\t \xa0",
            ('v', true) => r"\n\x0b\f\r\x85",
            _ => return self.consumer(&format!("\\{letter}")),
        };
        let class = bracketed(members, letter.is_ascii_uppercase());
        // Folding the case of a large class takes long, and would add nothing.
        let skips_folding = self.flags.has(Flags::IGNORE_CASE) && !in_class;
        self.consumer(&if skips_folding { format!("(?-i:{class})") } else { class });
    }

    /// Translates `\b` and `\B`, and the start (`<`) and the end (`>`) of a word.
    pub(super) fn word_boundary(&mut self, kind: char) {
        if !self.flags.has(Flags::DISPUTED_WORDS) {
            return self.unrepeatable(&format!("\\{kind}"));
        }
        let sides = |before: char, after: char| format!("(?<{before}[{WORD}])(?{after}[{WORD}])");
        let ways = match kind {
            '<' => sides('!', '='),
            '>' => sides('=', '!'),
            'b' => [sides('!', '='), sides('=', '!')].join("|"),
            _ => [sides('=', '='), sides('!', '!')].join("|"),
        };
        self.unrepeatable(&format!("(?-i:{ways})"));
    }

    pub(super) fn property(&mut self, is_negated: bool) -> Step {
        let written = if self.accept("{") { self.closed_by("}")?.into() } else { String::from_iter(self.next()) };
        let name = written.strip_prefix('^').unwrap_or(&written);
        let is_negated = is_negated != (name.len() < written.len());
        self.consumer(&match OWN_PROPERTIES.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
            Some((_, members)) => bracketed(members, is_negated),
            None => format!("\\{}{{{name}}}", if is_negated { 'P' } else { 'p' }),
        });
        Ok(())
    }
}
