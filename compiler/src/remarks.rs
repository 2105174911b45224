//! Remarks on what an optimization did or declined, and the marks with which overlays ask for one.
//!
//! Code raises a flag on each of its remarks as it runs. So `explain` lowers all flags, makes its call,
//! and reports the remarks whose flags are up.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};

use elsa::FrozenVec;
use fourtrack_lang::Span;
use fourtrack_runtime::ir::Origin;
use fourtrack_runtime::primitives::{Mark, int};
use fourtrack_runtime::{Outcome, Runtime, Type, Value, primitives};
use rustc_hash::FxHashSet;

use crate::Vm;
use crate::safepoints::reentrant;

// Only the compiler writes these statements.
primitives! {
    #[allow(dead_code)] static UNLISTED with reentrant;
    /// Raises the flag of the remark with this number.
    NOTE "note" [Is(Type::INT64)] -> Is(Type::NOTHING), Any, as Mark(Mark::Note) => raise;
    /// Asks for the innermost loop around it to run on threads. The remark is for when the loop is interpreted.
    WANT_THREADS "want_threads" [Is(Type::INT64)] -> Is(Type::NOTHING), Any, as Mark(Mark::Threads) => raise;
    /// The same for SIMD lanes.
    WANT_LANES "want_lanes" [Is(Type::INT64)] -> Is(Type::NOTHING), Any, as Mark(Mark::Lanes) => raise;
    /// The float operation that made this value may be reordered.
    FAST_MATH "fast_math" [Any] -> Is(Type::NOTHING), Any, as Mark(Mark::FastMath) => |_, _| Ok(Value::NOTHING);
}

pub(crate) struct Remark {
    pub overlay: Value,
    pub origin: Origin,
    pub span: Span,
    pub applied: bool,
    pub text: String,
}

#[derive(Default)]
pub(crate) struct Remarks(
    FrozenVec<Box<(Remark, AtomicBool)>>,
    /// Those that the interpreter has raised.
    RefCell<FxHashSet<usize>>,
);

fn raise(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let (vm, number) = (Vm::of(rt), int(args[0]) as usize);
    if !vm.remark_flag(number).swap(true, Ordering::Relaxed) {
        vm.remarks.1.borrow_mut().insert(number);
    }
    Ok(Value::NOTHING)
}

impl Vm {
    /// Returns the remark's number.
    pub(crate) fn add_remark(&self, remark: Remark) -> usize {
        self.permanent.add(self, remark.overlay);
        self.ledger.charge(size_of::<Remark>() + remark.text.len());
        self.remarks.0.push(Box::new((remark, AtomicBool::new(false))));
        self.remarks.0.len() - 1
    }

    pub(crate) fn remark(&self, number: usize) -> &Remark {
        &self.remarks.0[number].0
    }

    pub(crate) fn remark_count(&self) -> usize {
        self.remarks.0.len()
    }

    /// Whether it was the interpreter that first raised a remark, since this was last asked.
    pub(crate) fn take_interpreted(&self, number: usize) -> bool {
        self.remarks.1.borrow_mut().remove(&number)
    }

    pub(crate) fn remark_flag(&self, number: usize) -> &AtomicBool {
        &self.remarks.0[number].1
    }

    /// The numbers of the remarks whose code has run since this was last called.
    pub(crate) fn take_raised_remarks(&self) -> Vec<usize> {
        (0..self.remarks.0.len()).filter(|&number| self.remark_flag(number).swap(false, Ordering::Relaxed)).collect()
    }
}
