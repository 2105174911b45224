//! Closes the circles between the layers: implements each trait through which a layer calls one above it.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::rc::Rc;

use fourtrack_runtime::ir::{Block, Ir, Reach};
use fourtrack_runtime::library::Entry;
use fourtrack_runtime::{Executor, Lookup, Match, MethodId, Outcome, Primitive, Type, Value, World};

use crate::calls::{self, Tiering};
use crate::code::{Deoptimizer, Lookups, Query, SideExit, Specialization, SpecializationId, Target};
use crate::optimize::InliningPolicy;
use crate::overlay::{Compiler, Draft, Subject, Typing};
use crate::tiers::{self, Policy};
use crate::{Stage, Tier, Vm, code, infer, overlay, reflection, resolve, toplevel};

/// The primitives that need the compiler.
static PRIMITIVES: &[&[&Primitive]] = &[
    crate::calls::PRIMITIVES,
    crate::fibers::PRIMITIVES,
    crate::infer::PRIMITIVES,
    crate::lower::MARK_PRIMITIVES,
    crate::safepoints::PRIMITIVES,
    crate::tiers::PRIMITIVES,
    crate::overlay::PRIMITIVES,
    crate::overlay::IR_PRIMITIVES,
    crate::overlay::REMARK_PRIMITIVES,
    crate::reflection::TYPING_PRIMITIVES,
    crate::reflection::STAGE_PRIMITIVES,
    crate::toplevel::PRIMITIVES,
];

// SAFETY: see `safepoints`. A `Vm` lives in an `Rc`, and the host closes its fibers before it lets go of that.
unsafe impl Executor for Vm {
    fn call(&self, args: &[Value]) -> Outcome<Value> {
        calls::call_reaching(self, args, Reach::Seen)
    }

    fn load(&self, entry: &'static Entry) -> Outcome<()> {
        self.stats.time(Stage::Load, || toplevel::load(self, entry))
    }

    fn record(&self, lookup: Lookup, world: World) {
        code::note_lookup(self, lookup, world);
    }

    fn primitives(&self) -> &'static [&'static [&'static Primitive]] {
        PRIMITIVES
    }
}

impl Lookups for Vm {
    fn resolve_call(&self, types: &[Type], reach: Reach, world: World) -> Outcome<Target> {
        resolve::resolve_call(self, types, reach, world)
    }

    fn resolve_abstract_call(&self, types: &[Type], world: World) -> Outcome<Option<Match>> {
        resolve::resolve_abstract_call(self, types, world)
    }

    fn answer_query(&self, query: Query, world: World) -> Outcome<Type> {
        infer::answer_query(self, query, world)
    }

    fn methods_of_hook(&self, hook: &'static str, overlay: Type, world: World) -> Outcome<Rc<[MethodId]>> {
        overlay::methods_of_hook(self, hook, overlay, world)
    }

    fn is_unobserved(&self, callee: Type, reach: Reach, context: Type, world: World) -> Outcome<bool> {
        overlay::is_unobserved(self, callee, reach, context, world)
    }

    fn version_holds(&self, version: u32, world: World) -> Outcome<bool> {
        infer::version_holds(self, self.versions.get(infer::VersionId::from_u32(version)), world)
    }
}

impl Deoptimizer for Vm {
    fn deoptimize(&self, exit: &SideExit, values: &[Value]) -> Outcome<Value> {
        tiers::deoptimize(self, exit, values)
    }

    fn continuation_after(&self, exit: &SideExit, values: &[Value]) -> Outcome<SpecializationId> {
        tiers::continuation_after(self, exit, values)
    }
}

impl Compiler for Vm {
    fn specialize(&self, found: &Match, types: &[Type], world: World) -> Outcome<SpecializationId> {
        resolve::specialize(self, found, types, world)
    }

    fn target_for(&self, found: &Match, types: &[Type], world: World) -> Outcome<Target> {
        resolve::target_for(self, found, types, world)
    }

    fn call_target(&self, target: Target, args: &[Value]) -> Outcome<Value> {
        calls::call_target(self, target, args)
    }

    fn infer_types(&self, ir: Ir, subject: Option<&Subject>) -> Outcome<Typing> {
        reflection::infer_types(self, ir, subject)
    }

    fn inlined_method(&self, ir: Ir, subject: &Subject) -> Outcome<Option<Draft>> {
        reflection::inlined_method(self, ir, subject)
    }
}

impl InliningPolicy for Vm {
    fn may_inline(&self, callee: &Specialization) -> Outcome<bool> {
        // With no machine code at all, nothing is lost by inlining.
        Ok(tiers::effective_tier(self) == Tier::Interp || tiers::policy_for(self, callee)? != Policy::Never)
    }
}

impl Tiering for Vm {
    #[inline(always)]
    fn run_specialization(&self, specialization: &Specialization, frame: &[Cell<Value>]) -> Outcome<Value> {
        tiers::run_specialization(self, specialization, frame)
    }

    #[inline(always)]
    fn substitute_for(&self, specialization: &Specialization) -> Option<&Specialization> {
        specialization.hotness.substitute_in(self.epoch()).map(|id| self.specializations.get(id))
    }

    fn code_to_interpret<'vm>(&'vm self, called: &'vm Specialization) -> Outcome<&'vm Specialization> {
        tiers::code_to_interpret(self, called)
    }

    #[cfg(feature = "jit")]
    fn address_of_entry(&self, specialization: &Specialization) -> Option<usize> {
        specialization.hotness.entry_in(self.epoch()).map(|entry| entry.address())
    }

    #[cfg(feature = "jit")]
    #[inline(always)]
    fn count_call_from_machine_code(&self, specialization: &Specialization) {
        specialization.hotness.count_call_from_machine_code();
    }

    #[inline(always)]
    fn count_iteration(&self, running: &Specialization) -> bool {
        running.hotness.count_iteration()
    }

    #[inline(always)]
    fn replace_on_stack(
        &self,
        running: &Specialization,
        header: Block,
        frame: &[Cell<Value>],
    ) -> Option<Outcome<Value>> {
        tiers::replace_on_stack(self, running, header, frame)
    }
}
