//! One engine's runtime together with its compiler's caches.

use std::any::Any;
use std::ops::Deref;
use std::rc::{Rc, Weak};

use fourtrack_runtime::ir::Ir;
use fourtrack_runtime::library::Library;
use fourtrack_runtime::{Outcome, Primitive, RootSet, Runtime, Value};

use crate::infer::{Answers, Versions};
use crate::jit::Jit;
use crate::overlay::Overlays;
use crate::reclaim::{CodeBudget, Discardable};
use crate::remarks::Remarks;
use crate::specialize::Specializations;
use crate::stats::{Stage, Stats};
use crate::tiers::{Tier, Tiers};

#[derive(Clone, Copy, Default, Debug)]
pub struct Options {
    pub tier: Tier,
    /// Collects after each so many bytes of allocation. With 0, that is at every safepoint that follows one.
    pub gc_stress: Option<usize>,
    /// Measures the time in each stage.
    pub timing: bool,
    /// Verifies the IR after each pass, and the input of the code generator.
    pub verify: bool,
    /// The time limit of a call from the host.
    pub timeout: Option<std::time::Duration>,
}

pub struct Vm {
    pub(crate) options: Options,
    pub(crate) specializations: Discardable<Specializations>,
    pub(crate) overlays: Overlays,
    pub(crate) versions: Discardable<Versions>,
    pub(crate) answers: Discardable<Answers>,
    pub(crate) tiers: Tiers,
    pub(crate) jit: Discardable<Jit>,
    pub(crate) code_budget: CodeBudget,
    pub(crate) remarks: Remarks,
    pub stats: Stats,
    pub rt: Runtime,
}

impl Vm {
    /// Machine code holds the address of the `Vm`, so it lives in an `Rc`.
    pub fn new(library: &'static Library, options: Options) -> Rc<Vm> {
        let options = if cfg!(feature = "jit") { options } else { Options { tier: Tier::Interp, ..options } };
        Rc::new_cyclic(|vm: &Weak<Vm>| {
            let rt = Runtime::new(library, vm.clone());
            rt.heap.set_stress(options.gc_stress);
            Vm {
                options,
                specializations: Discardable::default(),
                overlays: Overlays::default(),
                versions: Discardable::default(),
                answers: Discardable::default(),
                tiers: Tiers::default(),
                jit: Discardable::default(),
                code_budget: CodeBudget::default(),
                remarks: Remarks::default(),
                stats: Stats::new(options.timing),
                rt,
            }
        })
    }

    /// The `Vm` that owns a runtime.
    pub(crate) fn of(rt: &Runtime) -> Rc<Vm> {
        (rt.executor() as Rc<dyn Any>).downcast().unwrap_or_else(|_| unreachable!("every runtime belongs to a `Vm`"))
    }
}

impl Deref for Vm {
    type Target = Runtime;

    #[inline]
    fn deref(&self) -> &Runtime {
        &self.rt
    }
}

/// The primitives that need the compiler.
pub(crate) static PRIMITIVES: &[&[&Primitive]] = &[
    crate::calls::PRIMITIVES,
    crate::fibers::PRIMITIVES,
    crate::infer::PRIMITIVES,
    crate::safepoints::PRIMITIVES,
    crate::tiers::PRIMITIVES,
    crate::overlay::PRIMITIVES,
    crate::overlay::IR_PRIMITIVES,
    crate::overlay::REMARK_PRIMITIVES,
    crate::overlay::TYPING_PRIMITIVES,
    crate::overlay::REFLECTION_PRIMITIVES,
    crate::toplevel::PRIMITIVES,
];

/// Runs top-level code, whose one parameter is unused, in the running world and under an overlay context.
pub(crate) fn run_top_level(rt: &Runtime, ir: Ir, context: Option<Value>) -> Outcome<Value> {
    let vm = Vm::of(rt);
    let args: Vec<Value> = [Value::NOTHING].into_iter().chain(context).collect();
    let _roots = RootSet::of(rt, &args);
    let specialization = vm.specialize_top_level(ir, &args)?;
    vm.stats.time(Stage::Run, || vm.interpret(&specialization, &vm.frame_of(&args, specialization.frame_size)?))
}
