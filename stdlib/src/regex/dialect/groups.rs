//! Parentheses, the flags that they set, and references to what they capture.

use rustc_hash::FxHashMap;

use super::{Flags, Last, NOTHING, Refusal, Step, Translator, run_before};

/// PCRE2 nests no deeper.
const DEEPEST: usize = fourtrack_lang::depth_limit(250, 32);
/// Calls of groups that call groups could double the translation at each step.
const LONGEST_WITH_CALLS: usize = 1 << 18;
const LOOKAROUNDS: [&str; 4] = ["?=", "?!", "?<=", "?<!"];
/// `fancy-regex` misses the matches that nest deeply.
pub(super) const RECURSION: Refusal = Refusal::LeftOut("recursive patterns");
const NO_SUCH_GROUP: Refusal = Refusal::Invalid("it refers to a group that does not exist");
const FLAG_LETTERS: [(&str, u32); 7] = [
    ("i", Flags::IGNORE_CASE),
    ("m", Flags::MULTILINE),
    ("s", Flags::DOT_ALL),
    ("x", Flags::EXTENDED),
    ("xx", Flags::EXTENDED_CLASSES),
    ("n", Flags::ONLY_NAMED_CAPTURE),
    ("J", Flags::DUPLICATE_NAMES),
];

/// The groups that capture. The matcher gives each a slot of its own, while in `(?|...)` several share a number.
#[derive(Default)]
pub(in crate::regex) struct Captures {
    /// The name for each number, or an empty string.
    pub names: Vec<String>,
    /// The number for each slot.
    pub numbers: Vec<usize>,
    /// The slot for each number, unless it has several.
    slots: Vec<Option<usize>>,
    /// The number for each name, unless it has several.
    by_name: FxHashMap<String, Option<usize>>,
    /// The translation of each closed group that holds no other, by its number, with the flags that it started under.
    bodies: FxHashMap<usize, (String, u32)>,
    /// The number of the group that was opened last.
    pub(super) latest: usize,
    pub(super) are_referred_to: bool,
}

/// A group that is open.
pub(super) struct Group {
    kind: Kind,
    /// Its offset in the output.
    start: usize,
    outer_flags: Flags,
    consumers_before: usize,
}

#[derive(Clone, Copy)]
enum Kind {
    /// A `(?:` that so far only groups. It is dropped, since `fancy-regex` nests less deeply than PCRE2.
    Redundant,
    Lookaround,
    /// The lookaround that a conditional group tests.
    Condition,
    Conditional {
        has_else: bool,
    },
    /// Each branch of `(?|` counts its groups from the same number.
    Reset {
        first: usize,
        highest: usize,
    },
    /// It has this number, and was the last of so many slots when it was opened.
    Capture {
        number: usize,
        slots: usize,
    },
    Other,
}

impl Translator<'_> {
    pub(super) fn open_group(&mut self) -> Step {
        if self.open_groups.len() >= DEEPEST {
            return Err(Refusal::Invalid("its parentheses are nested too deeply"));
        }
        match self.rest.as_bytes() {
            [b'?', b'+' | b'-', b'0'..=b'9', ..] | [b'?', b'R', ..] => return Err(RECURSION),
            [b'?', b'&' | b'0'..=b'9', ..] | [b'?', b'P', b'>', ..] => {
                let group = self.closed_by(")")?.trim_start_matches("?P>").trim_start_matches(['?', '&']);
                return self.subroutine(group);
            }
            [b'?', b'C', ..] => return Err(Refusal::LeftOut("callouts")),
            [b'?', b'*', ..] | [b'?', b'<', b'*', ..] => return Err(Refusal::LeftOut("non-atomic lookarounds")),
            _ => {}
        }
        if self.lookaround(Kind::Lookaround) {
            return Ok(());
        }
        for (opening, closing) in [("?<", ">"), ("?P<", ">"), ("?'", "'")] {
            if self.accept(opening) {
                let name = self.closed_by(closing)?;
                return self.capture(Some(name));
            }
        }
        if self.accept("?#") {
            self.closed_by(")")?;
        } else if self.accept("?P=") {
            let name = self.closed_by(")")?;
            self.backreference(name)?;
        } else if self.accept("?(") {
            self.conditional()?;
        } else if self.accept("?>") {
            self.enter(Kind::Other, "(?>");
        } else if self.accept("?|") {
            self.enter(Kind::Reset { first: self.captures.latest, highest: 0 }, "(?:");
        } else if self.accept("?") {
            self.set_flags()?;
        } else if self.accept("*FAIL)") || self.accept("*F)") {
            self.unrepeatable("(*FAIL)");
        } else if self.accept("*") {
            return Err(Refusal::LeftOut("verbs and options of the form `(*NAME)`"));
        } else if self.flags.has(Flags::ONLY_NAMED_CAPTURE) {
            self.enter(Kind::Redundant, "(?:");
        } else {
            self.capture(None)?;
        }
        Ok(())
    }

    fn enter(&mut self, kind: Kind, opening: &str) {
        let start = self.output.len();
        self.open_groups.push(Group { kind, start, outer_flags: self.flags, consumers_before: self.consumers });
        self.unrepeatable(opening);
    }

    fn lookaround(&mut self, kind: Kind) -> bool {
        let Some(opening) = LOOKAROUNDS.iter().find(|opening| self.accept(opening)) else { return false };
        self.enter(kind, &format!("({opening}"));
        true
    }

    fn capture(&mut self, name: Option<&str>) -> Step {
        let captures = &mut self.captures;
        captures.latest += 1;
        let number = captures.latest;
        captures.numbers.push(number);
        if number > captures.names.len() {
            captures.names.push(String::new());
            captures.slots.push(Some(captures.numbers.len()));
        } else {
            captures.slots[number - 1] = None;
        }
        if let Some(name) = name {
            if name.chars().next().is_none_or(char::is_numeric)
                || name.contains(|c: char| !c.is_alphanumeric() && c != '_')
            {
                return Err(Refusal::Invalid("the name of a group is not valid"));
            }
            let known = captures.by_name.entry(name.into()).or_insert(Some(number));
            if *known != Some(number) {
                *known = None;
                if !self.flags.has(Flags::DUPLICATE_NAMES) {
                    return Err(Refusal::Invalid("two groups have the same name"));
                }
            }
            captures.names[number - 1] = name.into();
        }
        self.enter(Kind::Capture { number, slots: self.captures.numbers.len() }, "(");
        Ok(())
    }

    /// Translates a call of an earlier group by a copy of it. What a call captures is forgotten, as in PCRE2.
    fn subroutine(&mut self, group: &str) -> Step {
        let captures = &self.captures;
        let number = group.parse().ok().or_else(|| *captures.by_name.get(group)?);
        let body = number.and_then(|number| captures.bodies.get(&number)).filter(|(_, flags)| *flags == self.flags.0);
        let body = body.filter(|(body, _)| self.output.len() + body.len() <= LONGEST_WITH_CALLS).ok_or(RECURSION)?;
        self.consumer(&format!("(?:{})", body.0));
        Ok(())
    }

    fn conditional(&mut self) -> Step {
        self.enter(Kind::Conditional { has_else: false }, "(?(");
        if self.lookaround(Kind::Condition) {
            return Ok(());
        }
        let test = match self.closed_by(")")? {
            "DEFINE" => "DEFINE".into(),
            "R" => return Err(RECURSION),
            group => self.slot(group.trim_matches(['<', '>', '\'']))?.to_string(),
        };
        self.output.extend([&test, ")", NOTHING]);
        Ok(())
    }

    /// Translates `(?i)` or `(?i:`, from after the question mark.
    fn set_flags(&mut self) -> Step {
        let resets = self.accept("^");
        let is_flag = |c| "imsxnJU-".contains(c);
        let Some(letters) = run_before(self.rest, is_flag, ":").or_else(|| run_before(self.rest, is_flag, ")")) else {
            let is_valid = self.rest.trim_start_matches(is_flag).starts_with(['a', 'r']);
            return Err(if is_valid {
                Refusal::LeftOut("the options `(?a)` and `(?r)`")
            } else {
                Refusal::Invalid("an unknown character follows `(?`")
            });
        };
        self.rest = &self.rest[letters.len()..];
        if self.next() == Some(':') {
            self.enter(Kind::Redundant, "(?:");
        }
        let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
        let outer = self.flags;
        for (letters, flag) in FLAG_LETTERS {
            let is_kept = outer.has(flag) && (!resets || flag == Flags::DUPLICATE_NAMES);
            let is_set = (is_kept || on.contains(letters)) && !off.contains(&letters[..1]);
            self.flags.0 = self.flags.0 & !flag | if is_set { flag } else { 0 };
        }
        // The matcher itself heeds these three.
        for (letter, flag) in [("i", Flags::IGNORE_CASE), ("s", Flags::DOT_ALL)] {
            if self.flags.has(flag) != outer.has(flag) {
                self.pass_flag(letter, self.flags.has(flag));
            }
        }
        if letters.contains('U') {
            self.pass_flag("U", !off.contains('U'));
        }
        self.last = Last::Unrepeatable;
        Ok(())
    }

    fn pass_flag(&mut self, letter: &str, is_set: bool) {
        self.output.extend([if is_set { "(?" } else { "(?-" }, letter, ")"]);
        if let Some(Group { kind: kind @ Kind::Redundant, .. }) = self.open_groups.last_mut() {
            *kind = Kind::Other;
        }
    }

    pub(super) fn branch(&mut self) -> Step {
        match self.open_groups.last_mut().map(|group| &mut group.kind) {
            Some(kind @ Kind::Redundant) => *kind = Kind::Other,
            Some(Kind::Conditional { has_else: true }) => {
                return Err(Refusal::Invalid("a conditional group has more than two branches"));
            }
            Some(Kind::Conditional { has_else }) => *has_else = true,
            Some(Kind::Reset { first, highest }) => {
                *highest = self.captures.latest.max(*highest);
                self.captures.latest = *first;
            }
            _ => {}
        }
        self.unrepeatable("|");
        Ok(())
    }

    pub(super) fn close_group(&mut self) -> Step {
        let group = self.open_groups.pop().ok_or(Refusal::Invalid("a closing parenthesis has no opening one"))?;
        self.flags = group.outer_flags;
        self.last = Last::Item;
        if let Kind::Capture { number, slots } = group.kind
            && slots == self.captures.numbers.len()
            && self.consumers > group.consumers_before
        {
            let body = self.output[group.start + "(".len()..].to_owned();
            self.captures.bodies.entry(number).or_insert((body, self.flags.0));
        }
        if let Kind::Redundant = group.kind {
            self.output.replace_range(group.start..group.start + "(?:".len(), "");
            self.last = Last::Bare(group.start);
        } else {
            self.output.push(')');
        }
        match group.kind {
            Kind::Lookaround => self.consumers = group.consumers_before,
            Kind::Reset { highest, .. } => self.captures.latest = self.captures.latest.max(highest),
            Kind::Condition => {
                self.unrepeatable(&format!("){NOTHING}"));
                return Ok(());
            }
            _ => {}
        }
        if self.consumers == group.consumers_before {
            self.last = Last::Empty(group.start);
        }
        Ok(())
    }

    pub(super) fn backreference(&mut self, group: &str) -> Step {
        let slot = self.slot(group)?;
        self.consumer(&format!(r"\k<{slot}>"));
        Ok(())
    }

    /// The matcher's slot for a name, a number, or a number with a sign, which counts from here.
    fn slot(&mut self, group: &str) -> Step<usize> {
        const SHARED: Refusal = Refusal::LeftOut("references to a name or a number that several groups share");
        self.captures.are_referred_to = true;
        let Some(all) = &self.all_captures else { return Ok(0) };
        let number = match group.parse::<isize>() {
            Ok(0) => return Err(NO_SUCH_GROUP),
            Ok(back @ ..0) => (self.captures.latest + 1).saturating_add_signed(back),
            Ok(ahead) if group.starts_with('+') => self.captures.latest.saturating_add_signed(ahead),
            Ok(number) => number.unsigned_abs(),
            Err(_) => all.by_name.get(group).ok_or(NO_SUCH_GROUP)?.ok_or(SHARED)?,
        };
        all.slots.get(number.wrapping_sub(1)).ok_or(NO_SUCH_GROUP)?.ok_or(SHARED)
    }
}
