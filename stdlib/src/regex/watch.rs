//! Lets limits stop a search. The matcher has no hook for that, but it asks for its text at every step.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use fancy_regex::{Expr, Input};
use fourtrack_runtime::{Outcome, Runtime, Thrown};

/// The steps between two looks at the limits.
const STEPS_PER_POLL: u64 = 1024;
/// A scan of this many bytes counts as one step.
const BYTES_PER_STEP: usize = 1024;
/// So does the work on this many items of the pattern.
const ITEMS_PER_STEP: usize = 16;
/// An automaton reads the text in one step, and may work on each item of the pattern for each byte. So it gets a
/// pattern of more than this many items only if the product stays under [`MOST_UNWATCHED_WORK`].
const FEW_ITEMS: usize = 256;
const MOST_UNWATCHED_WORK: usize = 1 << 24;

/// What a pattern's shape says of the work of a search.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    /// The characters and classes in it, with counted repetitions written out.
    pub items: usize,
    /// The same, with only the longest in a choice of words, since an automaton learns those once and for all.
    busy_items: usize,
    /// One step may read the rest of the text, as a backreference or `(?=.*a)` does.
    scans: bool,
}

impl Cost {
    pub fn of(pattern: &Expr) -> Cost {
        let is_unbounded = |part: &Expr| matches!(part, Expr::Repeat { hi: usize::MAX, .. });
        let scans = pattern.has_descendant_or_self(|part| match part {
            Expr::LookAround(inner, _) | Expr::AtomicGroup(inner) => inner.has_descendant_or_self(is_unbounded),
            part => matches!(part, Expr::Backref { .. }),
        });
        Cost { items: items(pattern, false), busy_items: items(pattern, true), scans }
    }

    pub fn suits_automaton(self, bytes: usize) -> bool {
        self.busy_items <= FEW_ITEMS || self.busy_items.saturating_mul(bytes) <= MOST_UNWATCHED_WORK
    }
}

/// How often an automaton writes out what is repeated from `lo` to `hi` times.
pub(super) fn copies_in_repeat(lo: usize, hi: usize) -> usize {
    if hi == usize::MAX { lo } else { hi }.max(1)
}

fn items(pattern: &Expr, merges_words: bool) -> usize {
    let inner = pattern.children_iter().map(|part| items(part, merges_words));
    let is_word =
        |choice: &Expr| !choice.has_descendant_or_self(|it| !matches!(it, Expr::Literal { .. } | Expr::Concat(_)));
    match *pattern {
        Expr::Repeat { lo, hi, .. } => inner.sum::<usize>().saturating_mul(copies_in_repeat(lo, hi)),
        Expr::Alt(ref choices) if merges_words && choices.iter().all(is_word) => inner.max().unwrap_or(1),
        _ => inner.fold(0, usize::saturating_add).max(1),
    }
}

/// A text that burns fuel as it is read.
pub(super) struct Watched<'rt> {
    rt: &'rt Runtime,
    bytes: &'rt [u8],
    fuel_per_step: u64,
    unpaid: Cell<u64>,
}

/// Runs `search` on the text, or gives the halt that ended it.
pub(super) fn watched<T>(rt: &Runtime, bytes: &[u8], cost: Cost, search: impl FnOnce(&Watched) -> T) -> Outcome<T> {
    let for_scans = if cost.scans { bytes.len() / BYTES_PER_STEP } else { 0 };
    let for_items = cost.busy_items.min(bytes.len()) / ITEMS_PER_STEP;
    let text = Watched { rt, bytes, fuel_per_step: (1 + for_scans + for_items) as u64, unpaid: Cell::new(0) };
    match panic::catch_unwind(AssertUnwindSafe(|| search(&text))) {
        Ok(found) => rt.burn_fuel(text.unpaid.get()).map(|()| found),
        Err(cause) => Err(*cause.downcast::<Thrown>().unwrap_or_else(|other| panic::resume_unwind(other))),
    }
}

impl Watched<'_> {
    #[cold]
    fn poll(&self) {
        // A host that aborts on panics can't be unwound, and waits for the limit on backtracking.
        if let Err(thrown) = self.rt.burn_fuel(self.unpaid.take())
            && cfg!(panic = "unwind")
        {
            panic::resume_unwind(Box::new(thrown));
        }
    }
}

impl Input for Watched<'_> {
    /// The first and the last byte, counted from 1.
    type Match<'t>
        = [usize; 2]
    where
        Self: 't;

    #[inline]
    fn as_bytes(&self) -> &[u8] {
        self.unpaid.update(|unpaid| unpaid + self.fuel_per_step);
        if self.unpaid.get() >= STEPS_PER_POLL {
            self.poll();
        }
        self.bytes
    }

    fn make_match(&self, start: usize, end: usize) -> [usize; 2] {
        [start + 1, end]
    }

    fn len(&self) -> usize {
        self.bytes.len()
    }

    fn is_char_boundary(&self, index: usize) -> bool {
        Input::is_char_boundary(self.bytes, index)
    }

    fn is_ascii(&self) -> bool {
        self.bytes.is_ascii()
    }

    fn prev_codepoint_ix(&self, index: usize) -> usize {
        self.bytes.prev_codepoint_ix(index)
    }

    fn advance_position(&self, index: usize) -> usize {
        self.bytes.advance_position(index)
    }
}
