//! Estimates the memory of a compiled pattern before it is compiled, since the matcher can't be stopped meanwhile.

use fancy_regex::Expr;
use fourtrack_runtime::{Outcome, Runtime};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, HirKind};
use regex_syntax::utf8::Utf8Sequences;

use super::Flags;
use super::watch::copies_in_repeat;

const BYTES_PER_PATTERN: usize = 32 << 10;
const BYTES_PER_ITEM: usize = 256;
/// An automaton spells out a class as sequences of byte ranges. A Unicode `\w` has about three thousand ranges.
const BYTES_PER_RANGE: usize = 20;
const BYTES_PER_STATE: usize = 128;
/// A search keeps both ends of each group for each state, in two tables.
const BYTES_PER_GROUP: usize = 4 * size_of::<usize>();
const BYTES_PER_AUTOMATON: usize = 8 << 10;
const CHARACTERS_PER_FUEL: usize = 256;
/// What the automata of one pattern may learn while they search, together.
const LEARNT_BYTES: usize = 16 << 20;
/// The matcher's own default for one automaton.
const MOST_LEARNT_BY_ONE: usize = 2 << 20;

/// What compiling a pattern makes.
pub(super) struct Size {
    pub bytes: usize,
    automata: usize,
}

impl Size {
    pub fn of(rt: &Runtime, pattern: &Expr, flags: Flags) -> Outcome<Size> {
        // A pattern that backtracks is split, and at worst each class or look-around gets an automaton of its own.
        let is_split = flags.has(Flags::STEPWISE) || pattern.has_descendant_or_self(needs_backtracking);
        let automata = if is_split { 1 + count_splits(pattern) } else { 1 };
        let states = bytes_of(rt, pattern, flags, flags.has(Flags::STEPWISE))?;
        let positions = (states / BYTES_PER_STATE).saturating_mul(BYTES_PER_GROUP * count_groups(pattern));
        let bytes = states.saturating_add(positions).saturating_add(BYTES_PER_PATTERN + BYTES_PER_AUTOMATON * automata);
        Ok(Size { bytes, automata })
    }

    /// The size of each automaton's cache.
    pub fn cache_bytes(&self) -> usize {
        MOST_LEARNT_BY_ONE.min(LEARNT_BYTES / self.automata)
    }
}

fn needs_backtracking(part: &Expr) -> bool {
    !matches!(
        part,
        Expr::Empty
            | Expr::Any { .. }
            | Expr::Literal { .. }
            | Expr::Concat(_)
            | Expr::Alt(_)
            | Expr::Group(_)
            | Expr::Repeat { .. }
            | Expr::Delegate { .. }
    )
}

fn count_splits(part: &Expr) -> usize {
    let is_own = matches!(part, Expr::Delegate { .. } | Expr::LookAround(..) | Expr::AtomicGroup(_));
    usize::from(is_own) + part.children_iter().map(count_splits).sum::<usize>()
}

fn count_groups(part: &Expr) -> usize {
    usize::from(matches!(part, Expr::Group(_))) + part.children_iter().map(count_groups).sum::<usize>()
}

/// Backtracking `counts` the turns of a repeat whose length varies, where an automaton writes them out.
fn bytes_of(rt: &Runtime, part: &Expr, flags: Flags, counts: bool) -> Outcome<usize> {
    // What is never backtracked into goes to an automaton.
    let counts = counts && !needs_backtracking(part);
    let mut inner = 0_usize;
    for child in part.children_iter() {
        inner = inner.saturating_add(bytes_of(rt, child, flags, counts)?);
    }
    Ok(match *part {
        Expr::Repeat { lo, hi, .. } if counts && lo != hi => inner,
        Expr::Repeat { lo, hi, .. } => inner.saturating_mul(copies_in_repeat(lo, hi)),
        Expr::Delegate { inner: ref class, casei } if !flags.has(Flags::ASCII) => {
            BYTES_PER_ITEM + BYTES_PER_RANGE * byte_ranges(rt, class, casei || flags.has(Flags::IGNORE_CASE))?
        }
        _ => inner.max(BYTES_PER_ITEM),
    })
}

/// A class that is not valid has none, and the matcher reports it.
fn byte_ranges(rt: &Runtime, class: &str, ignores_case: bool) -> Outcome<usize> {
    let parsed = ParserBuilder::new().case_insensitive(ignores_case).build().parse(class);
    let Ok(HirKind::Class(Class::Unicode(class))) = parsed.map(|parsed| parsed.into_kind()) else { return Ok(0) };
    // Folding the case of a class may visit each of its characters, here and again in the matcher.
    let folded: usize = if ignores_case { class.iter().map(|range| range.len()).sum() } else { 0 };
    rt.burn_fuel((folded / CHARACTERS_PER_FUEL) as u64)?;
    let sequences = class.iter().flat_map(|range| Utf8Sequences::new(range.start(), range.end()));
    Ok(sequences.map(|sequence| sequence.len()).sum())
}
