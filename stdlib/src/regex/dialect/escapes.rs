//! What follows a backslash. Julia has PCRE2 read `\x` and `\u` as JavaScript does: unless exactly two or four digits
//! follow, they are plain letters.

use super::groups::RECURSION;
use super::{Flags, Refusal, Step, Translator};

const UNKNOWN: Refusal = Refusal::Invalid("it has an escape that is not valid");

impl<'a> Translator<'a> {
    pub(super) fn escape(&mut self, in_class: bool) -> Step {
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return self.numeric_escape(in_class);
        }
        let c = self.next().ok_or(Refusal::Invalid("it ends with a backslash"))?;
        match c {
            'Q' => self.until("\\E").chars().for_each(|c| self.literal(c)),
            'E' => {}
            'd' | 'D' | 'h' | 'H' | 's' | 'S' | 'v' | 'V' | 'w' | 'W' => self.shorthand_class(c, in_class),
            'p' | 'P' => self.property(c == 'P')?,
            'a' | 'e' | 'f' | 't' => self.consumer(&format!("\\{c}")),
            'n' => self.code(0x0a),
            'r' => self.code(0x0d),
            'b' if in_class => self.code(0x08),
            'x' => self.hexadecimal(c, 2),
            'u' => self.hexadecimal(c, 4),
            'U' => self.literal(c),
            'o' if self.accept("{") => self.braced_code(8)?,
            'N' if self.accept("{U+") => self.braced_code(16)?,
            'c' => {
                let letter = self.next().filter(|letter| matches!(letter, ' '..='~')).ok_or(UNKNOWN)?;
                self.code(u32::from(letter.to_ascii_uppercase()) ^ 0x40);
            }
            _ if !c.is_ascii_alphabetic() => self.literal(c),
            _ if in_class => return Err(UNKNOWN),
            'b' | 'B' => self.word_boundary(c),
            'A' | 'z' | 'G' | 'K' => self.unrepeatable(&format!("\\{c}")),
            'Z' => self.end_of_text(),
            'N' => self.any_within_line(),
            'R' => self.consumer(r"\R"),
            'g' if self.rest.starts_with(['<', '\'']) => return Err(RECURSION),
            'g' | 'k' => {
                let group = self.referred_group(c)?;
                self.backreference(group)?;
            }
            'X' | 'C' => return Err(Refusal::LeftOut(r"the escapes `\X` and `\C`")),
            _ => return Err(UNKNOWN),
        }
        Ok(())
    }

    fn code(&mut self, code: u32) {
        self.names_line_end |= matches!(code, 0x0a | 0x0d);
        self.consumer(&format!("\\x{{{code:x}}}"));
    }

    /// The digits that come next, without taking them.
    fn digits(&self, radix: u32, most: usize) -> &'a str {
        &self.rest[..self.rest.chars().take(most).take_while(|c| c.is_digit(radix)).count()]
    }

    fn take(&mut self, size: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(size);
        taken
    }

    fn hexadecimal(&mut self, letter: char, size: usize) {
        let digits = self.digits(16, size);
        match u32::from_str_radix(digits, 16) {
            Ok(code) if digits.len() == size => {
                self.take(size);
                self.code(code);
            }
            _ => self.literal(letter),
        }
    }

    fn braced_code(&mut self, radix: u32) -> Step {
        let largest = if self.flags.has(Flags::ASCII) { 0xff } else { u32::from(char::MAX) };
        let code = u32::from_str_radix(self.closed_by("}")?.trim(), radix).ok().filter(|&code| code <= largest);
        self.code(code.ok_or(UNKNOWN)?);
        Ok(())
    }

    /// A number refers to a group if it is small or so many groups came before it. Otherwise it is an octal code.
    fn numeric_escape(&mut self, in_class: bool) -> Step {
        let decimal = self.digits(10, usize::MAX);
        let octal = self.digits(8, 3);
        let could_refer = |number: usize| number < 10 || number <= self.captures.latest;
        if !in_class && !decimal.starts_with('0') && (octal.is_empty() || decimal.parse().is_ok_and(could_refer)) {
            self.take(decimal.len());
            return self.backreference(decimal);
        }
        let taken = self.take(octal.len().max(1));
        match u32::from_str_radix(taken, 8) {
            Ok(code) => self.code(code),
            Err(_) => self.consumer(taken),
        }
        Ok(())
    }

    fn referred_group(&mut self, letter: char) -> Step<&'a str> {
        for (opening, closing) in [("{", "}"), ("<", ">"), ("'", "'")] {
            if self.accept(opening) {
                return self.closed_by(closing).map(str::trim);
            }
        }
        let unsigned = self.rest.strip_prefix(['+', '-']).unwrap_or(self.rest);
        let after = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
        if letter == 'k' || after.len() == unsigned.len() {
            return Err(UNKNOWN);
        }
        Ok(self.take(self.rest.len() - after.len()))
    }
}
