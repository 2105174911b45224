//! Frees what redefinitions leave behind, between two calls from the host.
//!
//! No code runs then, so only a suspended fiber can see an old world again. A replaced method goes as soon as none can
//! call it. Specializations, versions and machine code point at each other in many ways, and all can be made again, so
//! they go together when they have outgrown a budget. What is still needed comes back as it gets hot. A suspended
//! fiber's frames may refer to any of them, so they stay while there is one.
//!
//! Code for methods and types that are older than the last clearing is the program's lasting part, and the budget is a
//! multiple of it. So an engine that redefines nothing soon stops clearing, and the work of compiling again stays in
//! proportion to that spent on the garbage.
//!
//! With no code left, little else refers to metadata. So that is when the types, methods and modules go that have died.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::Cell;

use cranelift_entity::EntityRef;
use fourtrack_lang::Node;
use fourtrack_runtime::metadata::{MetadataHolder, MetadataTracer, Traceable};

use crate::code::{Specialization, bytes_of_code};
use crate::overlay::trace_draft;
use crate::syntax::trace_syntax;
use crate::toplevel::{Pending, TypePlan};
use crate::{Tier, Vm};

/// So much may pile up however small the program is, unless the memory limit is near.
const SMALLEST_BUDGET: usize = 4 << 20;
const BUDGET_PER_LASTING_BYTE: usize = 3;

#[derive(Default)]
pub(crate) struct CodeBudget {
    /// What the lasting part took when it was last measured.
    lasting: Cell<usize>,
    cleared: Cell<Clearing>,
}

/// How many methods and types had been made, and how many bytes lived, when code was last discarded.
#[derive(Clone, Copy, Default)]
struct Clearing {
    methods: usize,
    types: usize,
    heap: usize,
    metadata: usize,
}

/// Frees replaced methods and, if it is time, all compiled code. Within a call from the host it does nothing,
/// nor while a reload may still be undone.
pub(crate) fn reclaim(vm: &Vm) {
    if vm.is_entered() || vm.scripts.is_reloading() {
        return;
    }
    vm.finish_abandoned_fibers();
    vm.forget_replaced_methods();
    if vm.has_unfinished_fibers() {
        return;
    }
    if vm.has_replaced_constants() && is_over_budget(vm, vm.ledger.recent()) {
        collect_between_calls(vm);
    }
    if is_over_budget(vm, 0) {
        // Only the lasting part can have raised the budget since.
        vm.code_budget.lasting.set(lasting_bytes(vm));
    }
    if is_over_budget(vm, 0) || vm.heap.is_stressed() {
        discard_code(vm);
    }
}

/// Whether there is a real need to reclaim. Discarding code is a long pause, so calls make one only then.
pub(crate) fn is_pressed(vm: &Vm) -> bool {
    is_short(vm, 0) || has_much_metadata(vm) && !vm.heap.holds_collections()
}

/// Has all machine code count fuel from now on, and says whether it does. No call from the host may be running.
pub(crate) fn start_counting_fuel(vm: &Vm) -> bool {
    if !vm.meter().counts_fuel() {
        vm.finish_abandoned_fibers();
        if vm.is_entered() || vm.has_unfinished_fibers() {
            return false;
        }
        vm.meter().count_fuel();
        discard_code(vm);
    }
    true
}

/// Collects from outside the engine's stack, too.
pub(crate) fn collect_between_calls(vm: &Vm) {
    // Without a stack nothing can have run, so there is nothing to collect.
    vm.enter(|| vm.collect_garbage()).ok();
}

/// `recent` bytes of the heap count as alive, beside those that the last collection found.
fn is_over_budget(vm: &Vm, recent: usize) -> bool {
    let CodeBudget { lasting, cleared } = &vm.code_budget;
    let smallest = smallest_budget(vm);
    // Old code keeps old constants alive.
    let holds_heap = vm.has_replaced_constants() && vm.ledger.heap() + recent > smallest + 2 * cleared.get().heap;
    let has_much_code = vm.code_memory.used() > smallest + BUDGET_PER_LASTING_BYTE * lasting.get();
    has_much_code || holds_heap || has_much_metadata(vm) || is_short(vm, recent)
}

fn smallest_budget(vm: &Vm) -> usize {
    vm.ledger.limit().map_or(SMALLEST_BUDGET, |limit| SMALLEST_BUDGET.min(limit / 4))
}

fn has_much_metadata(vm: &Vm) -> bool {
    vm.ledger.kept() > smallest_budget(vm) + 2 * vm.code_budget.cleared.get().metadata
}

/// Whether the memory limit is near, and discarding code would help.
fn is_short(vm: &Vm, recent: usize) -> bool {
    let smallest = smallest_budget(vm);
    let new_metadata = vm.ledger.kept().saturating_sub(vm.code_budget.cleared.get().metadata);
    vm.ledger.room() < smallest + recent
        && (vm.code_memory.used() + new_metadata > smallest || vm.has_replaced_constants())
}

fn lasting_bytes(vm: &Vm) -> usize {
    let Clearing { methods, types, .. } = vm.code_budget.cleared.get();
    let is_lasting = |specialization: &&Specialization| {
        specialization.method.is_some_and(|method| method.index() < methods)
            && specialization.types.iter().all(|ty| (ty.index() as usize) < types)
    };
    let own = |code: &Specialization| bytes_of_code(&code.ir) + code.hotness.compiled_bytes.get();
    let with_loops = |code: &Specialization| {
        let loops = code.hotness.continuations.borrow();
        own(code) + loops.iter().map(|&(_, id)| own(vm.specializations.get(id))).sum::<usize>()
    };
    vm.specializations.newest().into_iter().filter(is_lasting).map(with_loops).sum()
}

fn discard_code(vm: &Vm) {
    if vm.options.tier == Tier::Manual {
        let compiled = vm.specializations.newest().into_iter().filter(|code| code.hotness.compiled_bytes.get() > 0);
        vm.tiers.requested.borrow_mut().extend(compiled.map(|code| crate::tiers::requested_call(vm, code)));
    }
    // SAFETY: the compiler and all code run only on a fiber, and `reclaim` has seen that none has a frame.
    // These are all that hold addresses in each other.
    unsafe {
        vm.jit.discard();
        vm.side_exits.discard();
        vm.answers.discard();
        vm.versions.discard();
        vm.optimized_code.discard();
        vm.resolutions.discard();
        vm.plumbing.discard();
        vm.recordings.discard();
        vm.specializations.discard();
    }
    // The host's call caches hold for one world.
    vm.new_world();
    vm.stats.compiled.take();
    vm.stats.refused.take();
    vm.inferred.take();
    vm.forget_replaced_constants();
    vm.code_memory.release();
    collect_between_calls(vm);
    collect_metadata(vm);
    let methods = vm.method_count();
    let types = vm.types.count();
    vm.code_budget.cleared.set(Clearing { methods, types, heap: vm.ledger.heap(), metadata: vm.ledger.kept() });
    vm.code_budget.lasting.set(0);
}

/// It follows the discarding of all code, and a full collection.
fn collect_metadata(vm: &Vm) {
    let collect = || {
        // SAFETY: no fiber has a frame, so nothing is borrowed. `Vm` traces what it holds, or sweeps it here.
        unsafe {
            if vm.rt.collect_metadata(vm) {
                vm.overlays.sweep(vm);
                vm.expansions.sweep(&vm.ledger);
                vm.docstrings.sweep(vm);
                vm.scripts.sweep(vm);
                vm.tiers.sweep(vm);
            }
        }
    };
    // Without a stack nothing can have run, so there is nothing to collect.
    vm.enter(collect).ok();
}

impl MetadataHolder for Vm {
    fn trace_roots(&self, tracer: &mut MetadataTracer) {
        self.named_files.trace(tracer);
        self.remarks.trace(tracer);
    }

    fn trace_content(&self, content: &dyn Any, tracer: &mut MetadataTracer) {
        if let Some(Pending(unit, ..)) = content.downcast_ref() {
            unit.trace(tracer);
        } else if let Some(plan) = content.downcast_ref::<TypePlan>() {
            plan.trace(tracer);
        } else if let Some(tree) = content.downcast_ref::<Node>() {
            trace_syntax(tree, tracer);
        } else {
            trace_draft(content, tracer);
        }
    }

    fn trace_generated_name(&self, name: &str, tracer: &mut MetadataTracer) {
        self.expansions.trace_name(name, tracer);
    }
}
