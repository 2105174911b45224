//! Bounds the time, the stack and the memory that the algorithms on types take.
//!
//! The algorithms can't fail. Once the script is stopped they return early with a cautious answer, which is not
//! remembered here. So a caller that keeps an answer must check the limits first.

use std::borrow::Borrow;
use std::cell::{Cell, RefCell};
use std::hash::Hash;

use rustc_hash::FxHashMap;
use scopeguard::defer;

use super::{MAX_TYPE_DEPTH, Types};
use crate::limits::{Ledger, Stop};

/// How deeply the algorithms recurse, taken together. At this depth they need one to two megabytes of stack.
const MAX_RECURSION: u32 = MAX_TYPE_DEPTH + fourtrack_lang::depth_limit(200, 32);

/// An operation this short is finished even in a stopped script, so that the error can still be built.
const STEPS_ALWAYS_ALLOWED: usize = 1_000;

/// An operation this short costs no fuel.
const FREE_STEPS: usize = 256;
const STEPS_PER_FUEL: usize = 16;

/// The progress of the operation that is running.
pub(super) struct Work {
    recursion: Cell<u32>,
    steps: Cell<usize>,
    /// A stop ends the operation only after this many steps.
    allowed_steps: Cell<usize>,
    /// Counts answers that rest on a limit or on an unfinished declaration.
    guesses: Cell<u64>,
}

impl Default for Work {
    fn default() -> Work {
        Work {
            recursion: Cell::new(0),
            steps: Cell::new(0),
            allowed_steps: Cell::new(STEPS_ALWAYS_ALLOWED),
            guesses: Cell::new(0),
        }
    }
}

impl Types {
    pub(super) fn ledger(&self) -> &Ledger {
        &self.symbols.ledger
    }

    /// Runs one level of a recursive algorithm. It gives `None` at the recursion limit, or if the operation must end.
    pub(super) fn nested<R>(&self, level: impl FnOnce() -> R) -> Option<R> {
        let depth = self.work.recursion.get();
        if depth >= MAX_RECURSION {
            self.note_guess();
            return None;
        }
        if !self.step(1) {
            return None;
        }
        self.work.recursion.set(depth + 1);
        defer! { self.work.recursion.set(depth); }
        Some(level())
    }

    /// Runs parts of one operation, so that their steps add up.
    pub(super) fn together<R>(&self, parts: impl FnOnce() -> R) -> Option<R> {
        if self.work.recursion.get() == 0 { self.nested(parts) } else { Some(parts()) }
    }

    /// Counts work that is about to be done, and says whether the operation may go on.
    #[inline]
    pub(super) fn step(&self, count: usize) -> bool {
        let before = if self.work.recursion.get() == 0 { 0 } else { self.work.steps.get() };
        let steps = before + count;
        self.work.steps.set(steps);
        steps < FREE_STEPS || self.pay_for_steps(before, steps)
    }

    fn pay_for_steps(&self, before: usize, steps: usize) -> bool {
        let meter = &self.ledger().meter;
        meter.spend((steps / STEPS_PER_FUEL - before / STEPS_PER_FUEL) as u64);
        if steps > self.work.allowed_steps.get() && meter.is_stopped() {
            self.note_guess();
            return false;
        }
        true
    }

    /// Runs operations that a stop ends only after so many steps.
    pub(super) fn allowing_steps<R>(&self, steps: usize, run: impl FnOnce() -> R) -> R {
        let usual = self.work.allowed_steps.replace(steps);
        defer! { self.work.allowed_steps.set(usual); }
        run()
    }

    /// Stops the script over a question that has no cautious answer, and whose search has reached a limit.
    pub(super) fn give_up(&self) {
        self.note_guess();
        let meter = &self.ledger().meter;
        if !meter.is_stopped() {
            meter.interrupter().stop(Stop::TypesTooComplex);
        }
    }

    pub(super) fn note_guess(&self) {
        self.work.guesses.update(|guesses| guesses + 1);
    }

    /// Computes a result, and tells whether it rests on no guess.
    pub(super) fn with_certainty<R>(&self, compute: impl FnOnce() -> R) -> (R, bool) {
        let guesses = self.work.guesses.get();
        let result = compute();
        (result, self.work.guesses.get() == guesses)
    }

    /// Computes a result, and tells whether a stop has left it complete.
    pub(super) fn with_completeness<R>(&self, compute: impl FnOnce() -> R) -> (R, bool) {
        let (result, is_certain) = self.with_certainty(compute);
        (result, is_certain || !self.ledger().meter.is_stopped())
    }
}

/// Results that can be computed again. All are dropped when they outgrow their share of the memory limit.
pub(super) struct Memo<Key, Answer> {
    answers: RefCell<FxHashMap<Key, Answer>>,
    bytes: Cell<usize>,
}

const SMALLEST_MEMO: usize = 128 << 10;
const LARGEST_MEMO: usize = 32 << 20;

impl<Key, Answer> Default for Memo<Key, Answer> {
    fn default() -> Self {
        Memo { answers: RefCell::default(), bytes: Cell::new(0) }
    }
}

impl<Key: Eq + Hash, Answer: Copy> Memo<Key, Answer> {
    #[inline]
    pub fn get<Query: Eq + Hash + ?Sized>(&self, key: &Query) -> Option<Answer>
    where
        Key: Borrow<Query>,
    {
        self.answers.borrow().get(key).copied()
    }

    pub fn clear(&self) {
        self.answers.take();
        self.bytes.set(0);
    }

    /// `boxed_bytes` is what the key holds outside itself.
    pub fn insert(&self, ledger: &Ledger, key: Key, answer: Answer, boxed_bytes: usize) {
        let capacity = ledger.limit().map_or(LARGEST_MEMO, |limit| (limit / 32).clamp(SMALLEST_MEMO, LARGEST_MEMO));
        let mut answers = self.answers.borrow_mut();
        if self.bytes.get() > capacity {
            answers.clear();
            self.bytes.set(0);
        }
        answers.insert(key, answer);
        self.bytes.update(|bytes| bytes + size_of::<(Key, Answer)>() + boxed_bytes);
    }
}
