//! Picks the tier that runs a specialization, and moves code that gets hot to machine code.

mod compile;
mod deoptimize;
mod optimized;
mod osr;

use std::cell::{Cell, RefCell};

use fourtrack_runtime::ir::Block;
use fourtrack_runtime::{Epoch, MethodId, ModuleId, Outcome, Type, Value, primitives};
use rustc_hash::FxHashSet;

use compile::{compile, may_compile};
pub(crate) use compile::{compile_now, compile_with_callees};
pub(crate) use deoptimize::{continuation_after, deoptimize};
use optimized::run_substitute;
pub(crate) use osr::replace_on_stack;

use crate::code::{Fact, Specialization, SpecializationId, note};
use crate::infer::{VersionId, version_holds};
use crate::interp::interpret;
use crate::jit::EntryPoint;
use crate::overlay::{asks_for_machine_code, overlay_tier};
use crate::{Tier, Vm};

/// A method is compiled when its calls, and twice the iterations of its loops, add up to this. Compiling takes about as
/// long as interpreting that many.
const HOT: u64 = 2000;
/// Much of that time is the same for every method, so one that always runs many statements is hot sooner.
const STATEMENTS_FOR_A_CALL: usize = 256;
const MOST_FOR_STATEMENTS: u64 = 4;
/// A call counts once more for each so many interpreted calls below it, since compiling it would take those in.
const CALLS_BELOW_FOR_A_CALL: u64 = 64;
/// Compiling a whole tree of calls takes as long as interpreting it a hundred times or so.
const MOST_FOR_CALLS_BELOW: u64 = 15;
/// Its caller is hot, and compiling that has inferred it already.
#[cfg(feature = "jit")]
const CALLS_FOR_ONE_FROM_MACHINE_CODE: u64 = 16;
/// A running loop moves to machine code after so many iterations. A method that is called often gets hot before that.
const HOT_LOOP: u64 = 1500;

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    /// Machine code answers `:jit` in its place.
    CURRENT_TIER "current_tier" [] -> Is(Type::SYMBOL), Reads, as CurrentTier => |vm, _| Ok(Value::symbol(vm.symbol("interp")));
    /// `@simd` starts the body of its loop with this.
    ALLOW_REORDERING "allow_reordering" [] -> Is(Type::NOTHING), Any, as Hint(fourtrack_runtime::primitives::Hint::Reorder)
        => |_, _| Ok(Value::NOTHING);
    /// Level 0 keeps a module's methods from being compiled because they are hot.
    SET_OPTLEVEL "set_optlevel" [Is(Type::MODULE), Is(Type::INT64)] -> Is(Type::NOTHING), Any => |vm, a| {
        let module = fourtrack_runtime::primitives::module(a[0]);
        let mut modules = vm.tiers.unoptimized.borrow_mut();
        _ = if a[1] == Value::int(0) { modules.insert(module) } else { modules.remove(&module) };
        Ok(Value::NOTHING)
    };
}

/// When one specialization is compiled.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Policy {
    /// It isn't inlined into compiled code either.
    Never,
    OnRequest,
    WhenHot,
    AtOnce,
}

type RequestedCall = (Option<MethodId>, Box<[Type]>);

#[derive(Default)]
pub(crate) struct Tiers {
    /// Hooks and generators run scripts in the middle of a compilation. Those are interpreted.
    is_compiling: Cell<bool>,
    interpreted_calls: Cell<u64>,
    unoptimized: RefCell<FxHashSet<ModuleId>>,
    /// What was compiled on request, and has been discarded since.
    pub requested: RefCell<FxHashSet<RequestedCall>>,
}

impl Tiers {
    /// Lets go of the metadata that has been freed.
    pub fn sweep(&self, vm: &Vm) {
        self.unoptimized.borrow_mut().retain(|&module| vm.has_module(module));
        self.requested.borrow_mut().retain(|(method, types)| {
            method.is_none_or(|method| vm.has_method(method)) && types.iter().all(|&ty| vm.types.contains(ty))
        });
    }
}

#[derive(Default)]
pub(crate) struct Hotness {
    /// The machine code, and the last epoch in which it was found to hold.
    compiled: Cell<Option<(Epoch, EntryPoint, VersionId)>>,
    substitute: Cell<Option<optimized::Substitute>>,
    /// It is too large to compile, or Cranelift has refused it.
    is_refused: Cell<bool>,
    calls: Counter,
    iterations: Counter,
    /// The rest of the code from a loop on, for each list of types that it was entered with.
    pub continuations: RefCell<Vec<(Block, SpecializationId)>>,
    /// The most memory that compiling it has taken, with the callees that nothing had needed before.
    pub compiled_bytes: Cell<usize>,
    /// How many time slices its unfinished compilation has had, and the memory that they have taken.
    slices: Cell<u32>,
    sliced_bytes: Cell<usize>,
}

/// It starts out due, so that the first event asks for the policy.
#[derive(Default)]
struct Counter {
    count: Cell<u64>,
    due: Cell<u64>,
}

impl Counter {
    #[inline]
    fn tick(&self) -> bool {
        self.count.update(|count| count + 1);
        self.count.get() >= self.due.get()
    }

    fn postpone(&self, events: u64) {
        self.due.set(self.count.get() + events);
    }

    /// Whether it is time to compile. If not, the counter falls due when it may be.
    fn has_reached(&self, hot: u64, policy: Policy) -> bool {
        self.due.set(match policy {
            Policy::Never | Policy::OnRequest => u64::MAX,
            Policy::WhenHot => hot,
            Policy::AtOnce => 0,
        });
        self.count.get() >= self.due.get()
    }
}

impl Hotness {
    fn refuse(&self) {
        self.is_refused.set(true);
        self.calls.due.set(u64::MAX);
    }

    #[inline]
    pub fn count_iteration(&self) -> bool {
        self.calls.count.update(|count| count + 2);
        self.iterations.tick()
    }

    #[cfg(feature = "jit")]
    pub fn count_call_from_machine_code(&self) {
        self.calls.count.update(|count| count + CALLS_FOR_ONE_FROM_MACHINE_CODE - 1);
    }

    #[inline]
    pub fn entry_in(&self, epoch: Epoch) -> Option<EntryPoint> {
        self.compiled.get().filter(|&(known, ..)| known == epoch).map(|(_, entry, _)| entry)
    }
}

/// `frame` is of the specialization's size, and starts with the arguments.
#[inline]
pub(crate) fn run_specialization(vm: &Vm, specialization: &Specialization, frame: &[Cell<Value>]) -> Outcome<Value> {
    let hotness = &specialization.hotness;
    let entry = match hotness.entry_in(vm.epoch()) {
        None if let Some(id) = hotness.substitute_in(vm.epoch()) => return run_substitute(vm, id, frame),
        None if hotness.calls.tick() => tier_up(vm, specialization)?,
        entry => entry,
    };
    if let Some(entry) = entry {
        return entry.call(vm, frame);
    }
    let before = vm.tiers.interpreted_calls.get() + 1;
    vm.tiers.interpreted_calls.set(before);
    let outcome = interpret(vm, specialization, frame);
    let below = vm.tiers.interpreted_calls.get() - before;
    hotness.calls.count.update(|count| count + MOST_FOR_CALLS_BELOW.min(below / CALLS_BELOW_FOR_A_CALL));
    outcome
}

/// Counts a call in an engine without machine code, and gives what the interpreter should run for it.
pub(crate) fn code_to_interpret<'vm>(vm: &'vm Vm, called: &'vm Specialization) -> Outcome<&'vm Specialization> {
    let hotness = &called.hotness;
    if let Some(id) = hotness.substitute_in(vm.epoch()) {
        return Ok(vm.specializations.get(id));
    }
    if hotness.calls.tick() {
        tier_up(vm, called)?;
    }
    Ok(called)
}

/// The tier that the engine is in.
pub(crate) fn effective_tier(vm: &Vm) -> Tier {
    if vm.lacks_executable_memory.get() { Tier::Interp } else { vm.options.tier }
}

pub(crate) fn policy_for(vm: &Vm, specialization: &Specialization) -> Outcome<Policy> {
    let requested = specialization.context.map(|context| overlay_tier(vm, context)).transpose()?.flatten();
    Ok(match effective_tier(vm) {
        // What overlays ask of the optimizer is meant for machine code.
        Tier::Interp if specialization.context.is_some() => Policy::Never,
        Tier::Interp => Policy::WhenHot,
        _ if let Some(requested) = requested => {
            if requested == Tier::Jit {
                Policy::AtOnce
            } else {
                Policy::Never
            }
        }
        Tier::Manual if was_requested(vm, specialization) => Policy::AtOnce,
        Tier::Manual => Policy::OnRequest,
        _ if vm.tiers.unoptimized.borrow().contains(&specialization.ir.origin.module) => Policy::Never,
        Tier::Auto if specialization.context.is_some() && asks_for_machine_code(vm, specialization) => Policy::AtOnce,
        Tier::Auto => Policy::WhenHot,
        Tier::Jit => Policy::AtOnce,
    })
}

fn was_requested(vm: &Vm, specialization: &Specialization) -> bool {
    vm.tiers.requested.borrow().contains(&requested_call(vm, specialization))
}

/// A context's type may be freed and made anew, so the types of its overlays stand for it.
pub(crate) fn requested_call(vm: &Vm, specialization: &Specialization) -> RequestedCall {
    let own = specialization.types.iter().filter(|&&ty| Some(ty) != specialization.context);
    let overlays = specialization.context.iter().flat_map(|&context| vm.types.params(vm.types.params(context)[1]));
    (specialization.method, own.chain(overlays).copied().collect())
}

#[cold]
fn tier_up(vm: &Vm, specialization: &Specialization) -> Outcome<Option<EntryPoint>> {
    let hotness = &specialization.hotness;
    if let Some((_, entry, version)) = hotness.compiled.get() {
        if version_holds(vm, vm.versions.get(version), vm.world())? {
            note(vm, vm.world(), || Fact::Version(version.as_u32()));
            hotness.compiled.set(Some((vm.epoch(), entry, version)));
            return Ok(Some(entry));
        }
        // Code that is redefined again and again isn't worth compiling each time.
        hotness.compiled.set(None);
        hotness.calls.count.set(0);
    }
    let policy = policy_for(vm, specialization)?;
    if hotness.calls.has_reached(calls_until_hot(specialization), policy) {
        compile(vm, specialization, policy)
    } else {
        Ok(None)
    }
}

fn calls_until_hot(specialization: &Specialization) -> u64 {
    let always_run = specialization.ir.blocks[Block::ENTRY].statements.len();
    HOT / MOST_FOR_STATEMENTS.min(1 + (always_run / STATEMENTS_FOR_A_CALL) as u64)
}
