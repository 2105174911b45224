//! The optimizer's passes by name, and the order in which they run.

use fourtrack_runtime::Outcome;

use super::optimizer::Optimizer;
use super::{dead, dispatch, fold, inline, loops, scalars, speculate, threading, value_numbering};

/// A rewrite of the IR. It says whether it has changed anything, and may leave copies and unreachable blocks behind.
pub(super) struct Pass {
    pub name: &'static str,
    pub run: fn(&mut Optimizer) -> Outcome<bool>,
}

pub(super) enum Step {
    /// Runs a pass. If that changes the IR, types are inferred again.
    Run(&'static Pass),
    /// Runs rounds of the simplifying passes. See [`Optimizer::simplify`].
    Simplify,
    /// Runs passes until one changes the IR.
    FirstOf(&'static [&'static Pass]),
    /// Runs steps at most so many times, until the last of them changes nothing.
    Repeat(usize, &'static [Step]),
    /// Runs a pass, and then the steps if it has changed the IR.
    After(&'static Pass, &'static [Step]),
    /// Runs steps if a loop asks for threads or SIMD.
    ForLoopHints(&'static [Step]),
}

pub(super) const MOST_ROUNDS: usize = 24;

pub(super) const PIPELINE: &[Step] = &[
    Step::Run(&SPECULATE),
    Step::Simplify,
    Step::Run(&HOIST),
    Step::ForLoopHints(&[Step::Repeat(MOST_ROUNDS, &[Step::FirstOf(&[&DEAD_CODE, &RESHAPE_LOOPS, &HOIST])])]),
    // Deciding a repeated test joins two paths into one, on which more is repeated.
    Step::After(
        &VERSION_LOOPS,
        &[Step::Repeat(3, &[Step::Simplify, Step::Run(&VALUE_NUMBERING)]), Step::Simplify, Step::Run(&HOIST)],
    ),
];

macro_rules! passes {
    ($($constant:ident $name:literal => $run:expr;)*) => {
        $(pub(super) const $constant: Pass = Pass { name: $name, run: $run };)*

        pub(super) const PASSES: &[Pass] = &[$($constant),*];
    };
}

passes! {
    SPECULATE "speculate" => |it| {
        it.has_speculated = speculate::run(it.vm, &mut it.ir, &it.analysis, &it.profile, it.version);
        Ok(it.has_speculated)
    };
    FOLD "fold" => |it| fold::run(it.inference, &mut it.ir, &it.analysis);
    DISPATCH "dispatch" => |it| dispatch::run(it.inference, &mut it.ir, &it.analysis, &mut it.profile);
    INLINE "inline" => |it| inline::run(it.inference, &mut it.ir, it.version);
    DEAD_CODE "dead_code" => |it| Ok(dead::run(it.vm, &mut it.ir, &it.analysis));
    THREAD_JUMPS "thread_jumps" => |it| threading::run(it.vm, &mut it.ir, &it.analysis);
    REPLACE_SCALARS "replace_scalars" => |it| scalars::run(it.vm, &mut it.ir, &it.analysis);
    HOIST "hoist" => |it| Ok(loops::hoist::run(it.vm, &mut it.ir, &it.analysis));
    RESHAPE_LOOPS "reshape_loops" => |it| Ok(loops::reshape::run(it.vm, &mut it.ir, &it.analysis));
    VERSION_LOOPS "version_loops" => |it| loops::versioning::run(it.vm, &mut it.ir, &it.analysis);
    VALUE_NUMBERING "value_numbering" => |it| Ok(value_numbering::run(it.vm, &mut it.ir, &it.analysis));
}
