//! The optimizer's passes by name, and the order in which they run. All code goes through the same list.

use fourtrack_runtime::Outcome;

use super::optimizer::Optimizer;
use super::{dead, dispatch, fold, inline, loops, scalars, speculate, threading, value_numbering};

pub(super) const PIPELINE: &[Step] = &[
    Step::Once(&SPECULATE, &[]),
    Step::Rounds(SIMPLIFYING),
    // The second time is for the loop around one that has gone.
    Step::Once(&UNROLL_LOOPS, &[Step::Rounds(SIMPLIFYING), Step::Once(&UNROLL_LOOPS, &[Step::Rounds(SIMPLIFYING)])]),
    Step::Rounds(ON_LOOPS),
    Step::Once(&VERSION_LOOPS, &[Step::Rounds(SIMPLIFYING), Step::Rounds(ON_LOOPS)]),
];

/// What follows for code that the JIT is to translate. Its copies of loops would only burden a caller that inlines it.
pub(super) const FOR_MACHINE_CODE: &[Step] = &[
    Step::Once(&UNSWITCH_LOOPS, &[Step::Rounds(&[&FOLD, &DEAD_CODE]), Step::Rounds(&[&HOIST])]),
    Step::Once(&ELIMINATE_RANGE_CHECKS, &[]),
    Step::Once(&SUM_IN_CLOSED_FORM, &[]),
];

const SIMPLIFYING: &[&Pass] =
    &[&VALUE_NUMBERING, &FOLD, &DISPATCH, &INLINE, &DEAD_CODE, &THREAD_JUMPS, &REPLACE_SCALARS];

const ON_LOOPS: &[&Pass] = &[&HOIST, &DEAD_CODE, &NEST_LOOPS, &RESHAPE_LOOPS];

pub(super) enum Step {
    /// Runs a pass. If that changes the IR, the steps follow.
    Once(&'static Pass, &'static [Step]),
    /// Runs rounds of passes until one round changes nothing. Types are inferred again between two rounds.
    Rounds(&'static [&'static Pass]),
}

/// A rewrite of the IR. It says whether it has changed anything, and may leave copies and unreachable blocks behind.
pub(super) struct Pass {
    pub name: &'static str,
    /// A round skips the pass if earlier ones have left less than this.
    pub needs: Validity,
    /// The most that is left once the pass has changed something.
    pub leaves: Validity,
    pub run: fn(&mut Optimizer) -> Outcome<bool>,
}

/// How well the analysis fits the IR. Inference is the dearest part of a round, so passes share one where they can.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Validity {
    /// It says nothing of some blocks or statements.
    Outdated,
    /// What it says is still true, though the IR may now allow more.
    Sound,
    /// Nothing has changed, and the IR is compact.
    Exact,
}

macro_rules! passes {
    ($($constant:ident $name:literal, needs $needs:ident, leaves $leaves:ident => $run:expr;)*) => {
        $(const $constant: Pass = Pass { name: $name, needs: Validity::$needs, leaves: Validity::$leaves, run: $run };)*

        pub(super) const PASSES: &[Pass] = &[$($constant),*];
    };
}

passes! {
    SPECULATE "speculate", needs Exact, leaves Outdated => |it| {
        it.has_speculated = speculate::run(it.vm, &mut it.ir, &it.analysis, &it.profile, it.version);
        Ok(it.has_speculated)
    };
    VALUE_NUMBERING "value_numbering", needs Exact, leaves Sound
        => |it| Ok(value_numbering::run(it.vm, &mut it.ir, &it.analysis));
    FOLD "fold", needs Sound, leaves Sound => |it| fold::run(it.inference, &mut it.ir, &it.analysis);
    DISPATCH "dispatch", needs Sound, leaves Outdated
        => |it| dispatch::run(it.inference, &mut it.ir, &it.analysis, &mut it.profile);
    INLINE "inline", needs Outdated, leaves Outdated => |it| inline::run(it.inference, &mut it.ir, it.version);
    DEAD_CODE "dead_code", needs Sound, leaves Sound => |it| Ok(dead::run(it.vm, &mut it.ir, &it.analysis));
    THREAD_JUMPS "thread_jumps", needs Exact, leaves Outdated => |it| threading::run(it.vm, &mut it.ir, &it.analysis);
    REPLACE_SCALARS "replace_scalars", needs Exact, leaves Outdated => |it| scalars::run(it.vm, &mut it.ir, &it.analysis);
    UNROLL_LOOPS "unroll_loops", needs Exact, leaves Outdated => |it| loops::unroll::run(it.vm, &mut it.ir, &it.analysis);
    HOIST "hoist", needs Exact, leaves Outdated => |it| Ok(loops::hoist::run(it.vm, &mut it.ir, &it.analysis));
    NEST_LOOPS "nest_loops", needs Exact, leaves Outdated => |it| loops::nest::run(it.vm, &mut it.ir, &it.analysis);
    RESHAPE_LOOPS "reshape_loops", needs Exact, leaves Outdated
        => |it| Ok(loops::reshape::run(it.vm, &mut it.ir, &it.analysis));
    VERSION_LOOPS "version_loops", needs Exact, leaves Outdated
        => |it| loops::versioning::run(it.vm, &mut it.ir, &it.analysis);
    UNSWITCH_LOOPS "unswitch_loops", needs Exact, leaves Outdated
        => |it| loops::unswitch::run(it.vm, &mut it.ir, &it.analysis);
    SUM_IN_CLOSED_FORM "sum_in_closed_form", needs Exact, leaves Outdated
        => |it| Ok(loops::closed_forms::run(it.vm, &mut it.ir, &it.analysis));
    ELIMINATE_RANGE_CHECKS "eliminate_range_checks", needs Exact, leaves Outdated
        => |it| loops::range_checks::run(it.vm, &mut it.ir, &it.analysis);
}
