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
#![allow(unsafe_code)]

use std::cell::{Cell, UnsafeCell};
use std::ops::Deref;

use cranelift_entity::EntityRef;
use fourtrack_runtime::ir::Ir;

use crate::specialize::Specialization;
use crate::{Tier, Vm};

/// So much may pile up however small the program is, unless the memory limit is near.
const SMALLEST_BUDGET: usize = 4 << 20;
const BUDGET_PER_LASTING_BYTE: usize = 3;

/// Holds compiled code, or something that refers to it. A reference into it lasts until no fiber has a frame.
#[derive(Default)]
pub(crate) struct Discardable<T>(UnsafeCell<T>);

impl<T> Deref for Discardable<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: only `discard` writes, and it asks that no such reference is left.
        unsafe { &*self.0.get() }
    }
}

impl<T: Default> Discardable<T> {
    /// # Safety
    /// There is no reference to the content.
    unsafe fn discard(&self) {
        // SAFETY: as the caller promises.
        drop(unsafe { self.0.get().replace(T::default()) });
    }
}

#[derive(Default)]
pub(crate) struct CodeBudget {
    used: Cell<usize>,
    /// What the lasting part took when it was last measured.
    lasting: Cell<usize>,
    cleared: Cell<Clearing>,
}

/// How many methods, types and live bytes there were when code was last discarded.
#[derive(Clone, Copy, Default)]
struct Clearing {
    methods: usize,
    types: usize,
    heap: usize,
}

impl CodeBudget {
    pub fn used(&self) -> usize {
        self.used.get()
    }
}

/// What an IR takes, together with its bytecode and caches, or with its analysis.
pub(crate) fn bytes_of_code(ir: &Ir) -> usize {
    2 * (size_of::<Specialization>() + size_of_val(ir.vars.values().as_slice()))
        + size_of_val(ir.blocks.values().as_slice())
}

impl Vm {
    /// Counts memory that is freed when code is discarded.
    pub(crate) fn charge_code(&self, bytes: usize) {
        self.code_budget.used.update(|used| used + bytes);
        self.ledger.hold(bytes);
    }

    /// Frees replaced methods and, if it is time, all compiled code. Within a call from the host it does nothing.
    pub fn reclaim(&self) {
        if self.is_entered() {
            return;
        }
        self.finish_abandoned_fibers();
        self.forget_replaced_methods(self.oldest_suspended_world());
        if self.has_unfinished_fibers() {
            return;
        }
        if self.has_replaced_constants() && self.is_over_budget(self.ledger.recent()) {
            self.collect_between_calls();
        }
        if self.is_over_budget(0) {
            // Only the lasting part can have raised the budget since.
            self.code_budget.lasting.set(self.lasting_bytes());
        }
        if self.is_over_budget(0) || self.heap.is_stressed() {
            self.discard_code();
        }
    }

    /// Collects from outside the engine's stack, too.
    pub fn collect_between_calls(&self) {
        // Without a stack nothing can have run, so there is nothing to collect.
        self.enter(|| self.collect_garbage()).ok();
    }

    /// `recent` bytes of the heap count as alive, beside those that the last collection found.
    fn is_over_budget(&self, recent: usize) -> bool {
        let CodeBudget { used, lasting, cleared } = &self.code_budget;
        let smallest = self.ledger.limit().map_or(SMALLEST_BUDGET, |limit| SMALLEST_BUDGET.min(limit / 4));
        // Old code keeps old constants alive.
        let holds_heap =
            self.has_replaced_constants() && self.ledger.heap() + recent > smallest + 2 * cleared.get().heap;
        let is_short =
            self.ledger.room() < smallest + recent && (used.get() > smallest || self.has_replaced_constants());
        used.get() > smallest + BUDGET_PER_LASTING_BYTE * lasting.get() || holds_heap || is_short
    }

    fn lasting_bytes(&self) -> usize {
        let Clearing { methods, types, .. } = self.code_budget.cleared.get();
        let is_lasting = |specialization: &&Specialization| {
            specialization.method.is_some_and(|method| method.index() < methods)
                && specialization.types.iter().all(|ty| (ty.index() as usize) < types)
        };
        let own = |code: &Specialization| bytes_of_code(&code.ir) + code.warmth.compiled_bytes.get();
        let with_loops = |code: &Specialization| {
            let loops = code.warmth.continuations.borrow();
            own(code) + loops.iter().map(|&(_, id)| own(self.specialization(id))).sum::<usize>()
        };
        self.specializations.newest().into_iter().filter(is_lasting).map(with_loops).sum()
    }

    fn discard_code(&self) {
        if self.options.tier == Tier::Manual {
            let compiled =
                self.specializations.newest().into_iter().filter(|code| code.warmth.compiled_bytes.get() > 0);
            self.tiers.requested.borrow_mut().extend(compiled.map(|code| (code.method, code.types.clone())));
        }
        // SAFETY: the compiler and all code run only on a fiber, and `reclaim` has seen that none has a frame.
        // These are all that hold addresses in each other.
        unsafe {
            self.jit.discard();
            self.tiers.side_exits.discard();
            self.answers.discard();
            self.versions.discard();
            self.specializations.discard();
        }
        // The host's call caches hold for one world.
        self.new_world();
        self.stats.compiled.take();
        self.stats.refused.take();
        self.inferred.take();
        self.forget_replaced_constants();
        self.ledger.release(self.code_budget.used.take());
        self.collect_between_calls();
        let (methods, types) = (self.method_count(), self.types.count());
        self.code_budget.cleared.set(Clearing { methods, types, heap: self.ledger.heap() });
        self.code_budget.lasting.set(0);
    }
}
