//! Remarks on what an optimization did or declined, and the hints with which overlays ask for one.
//!
//! Code raises a flag on each of its remarks as it runs. So `explain` lowers all flags, makes its call,
//! and reports the remarks whose flags are up.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};

use elsa::FrozenVec;
use fourtrack_lang::Span;
use fourtrack_runtime::ir::Origin;
use fourtrack_runtime::metadata::{MetadataTracer, Traceable};
use fourtrack_runtime::platform::to_usize;
use fourtrack_runtime::primitives::{Hint, int};
use fourtrack_runtime::{Outcome, Runtime, Type, Value, primitives};
use rustc_hash::FxHashSet;

use crate::Vm;

// Only the compiler writes these statements.
primitives! {
    pub(crate) static HINTS for Vm;
    /// Raises the flag of the remark with this number.
    NOTE "note" [Is(Type::INT64)] -> Is(Type::NOTHING), Any, as Hint(Hint::Note) => raise;
    /// Asks for the innermost loop around it to run on threads. The remark is for when the loop is interpreted.
    WANT_THREADS "want_threads" [Is(Type::INT64)] -> Is(Type::NOTHING), Any, as Hint(Hint::Threads) => raise;
    /// The same for SIMD lanes.
    WANT_LANES "want_lanes" [Is(Type::INT64)] -> Is(Type::NOTHING), Any, as Hint(Hint::Simd) => raise;
    /// The float operation that made this value may be reordered.
    FAST_MATH "fast_math" [Any] -> Is(Type::NOTHING), Any, as Hint(Hint::FastMath) => |_, _| Ok(Value::NOTHING);
}

pub(crate) struct Remark {
    pub overlay: Value,
    pub origin: Origin,
    pub span: Span,
    pub applied: bool,
    pub text: String,
}

#[derive(Default)]
pub(crate) struct Remarks {
    all: FrozenVec<Box<(Remark, AtomicBool)>>,
    /// Those that the interpreter has raised.
    interpreted: RefCell<FxHashSet<usize>>,
}

fn raise(vm: &Vm, args: &[Value]) -> Outcome<Value> {
    let number = to_usize(int(args[0]));
    if !vm.remarks.flag(number).swap(true, Ordering::Relaxed) {
        vm.remarks.interpreted.borrow_mut().insert(number);
    }
    Ok(Value::NOTHING)
}

/// IR that a script has kept may raise any remark, so they all stay.
impl Traceable for Remarks {
    fn trace(&self, tracer: &mut MetadataTracer) {
        for (remark, _) in self.all.iter() {
            remark.overlay.trace(tracer);
            remark.origin.trace(tracer);
            remark.span.trace(tracer);
        }
    }
}

impl Remarks {
    /// Returns the remark's number.
    pub fn add(&self, rt: &Runtime, remark: Remark) -> usize {
        rt.permanent.add(rt, remark.overlay);
        rt.ledger.charge(size_of::<Remark>() + remark.text.len());
        self.all.push(Box::new((remark, AtomicBool::new(false))));
        self.all.len() - 1
    }

    pub fn get(&self, number: usize) -> &Remark {
        &self.all[number].0
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Whether it was the interpreter that first raised a remark, since this was last asked.
    pub fn take_interpreted(&self, number: usize) -> bool {
        self.interpreted.borrow_mut().remove(&number)
    }

    pub fn flag(&self, number: usize) -> &AtomicBool {
        &self.all[number].1
    }

    /// The numbers of the remarks whose code has run since this was last called.
    pub fn take_raised(&self) -> Vec<usize> {
        (0..self.count()).filter(|&number| self.flag(number).swap(false, Ordering::Relaxed)).collect()
    }
}
