//! Picks the tier that runs a specialization, and moves code that gets hot to machine code.

mod deoptimize;
mod optimized;
mod osr;

use std::cell::{Cell, RefCell};

use fourtrack_runtime::ir::{Block, OriginKind};
use fourtrack_runtime::{Epoch, MethodId, ModuleId, Outcome, Type, Value, World, primitives};
use rustc_hash::FxHashSet;

pub(crate) use deoptimize::deoptimize;
pub(crate) use osr::replace_on_stack;

use crate::arguments::Parts;
use crate::code::{Fact, Specialization, SpecializationId, Target, note, unrecorded};
use crate::infer::{VersionId, is_inferring, version_holds};
use crate::interp::interpret;
use crate::jit::{EntryPoint, entry_of, generate_machine_code};
use crate::optimize::optimize_for_machine_code;
use crate::overlay::{asks_for_machine_code, overlay_tier};
use crate::resolve::resolve_call;
use crate::stats::Compiled;
use crate::{Stage, Tier, Vm};
use optimized::{optimize_for_interpreter, run_substitute};

/// A method is compiled when its calls, and twice the iterations of its loops, add up to this. Compiling takes about as
/// long as interpreting that many.
const HOT: u64 = 2000;
/// A call counts once more for each so many interpreted calls below it, since compiling it would take those in.
const CALLS_BELOW_FOR_A_CALL: u64 = 64;
/// Compiling a whole tree of calls takes as long as interpreting it a hundred times or so.
const MOST_FOR_CALLS_BELOW: u64 = 15;
/// Its caller is hot, and compiling that has inferred it already.
#[cfg(feature = "jit")]
const CALLS_FOR_ONE_FROM_MACHINE_CODE: u64 = 16;
/// A running loop moves to machine code after so many iterations. A method that is called often gets hot before that.
const HOT_LOOP: u64 = 1500;
/// Nothing can interrupt Cranelift, which takes about a second for so many.
const MOST_STATEMENTS: usize = 40_000;
/// A long splat would take a register for each item.
const MOST_ARGUMENTS: usize = 1000;

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    /// Machine code answers `:jit` in its place.
    CURRENT_TIER "current_tier" [] -> Is(Type::SYMBOL), Reads, as CurrentTier => |vm, _| Ok(Value::symbol(vm.symbol("interp")));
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
    vm.tiers.requested.borrow().contains(&(specialization.method, specialization.types.clone()))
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
    if hotness.calls.has_reached(HOT, policy_for(vm, specialization)?) { compile(vm, specialization) } else { Ok(None) }
}

/// Compiles what a call with arguments of these types runs, unless that must stay in the interpreter.
pub(crate) fn compile_now(vm: &Vm, types: &[Type]) -> Outcome<()> {
    if let Target::Script(id) = resolve_call(vm, types, fourtrack_runtime::ir::Reach::Seen, vm.world())?
        && policy_for(vm, vm.specializations.get(id))? != Policy::Never
    {
        compile(vm, vm.specializations.get(id))?;
    }
    Ok(())
}

fn may_compile(vm: &Vm) -> bool {
    !vm.tiers.is_compiling.get() && !is_inferring(vm)
}

/// The machine code for the running world, unless it can't be made now.
fn compile(vm: &Vm, specialization: &Specialization) -> Outcome<Option<EntryPoint>> {
    let Some(id) = specialization.id.get().filter(|_| may_compile(vm)) else { return Ok(None) };
    let hotness = &specialization.hotness;
    if specialization.ir.vars.len() > MOST_STATEMENTS || specialization.types.len() > MOST_ARGUMENTS {
        hotness.refuse();
        return Ok(None);
    }
    vm.tiers.is_compiling.set(true);
    let earlier = vm.code_memory.used();
    let outcome = vm.on_compiler_stack(|| compile_for_tier(vm, id));
    vm.tiers.is_compiling.set(false);
    hotness.compiled_bytes.update(|most| most.max(vm.code_memory.used() - earlier));
    let Some(compiled) = outcome.transpose()? else {
        // There was no stack to compile on. There may be one when the code has got hot again.
        hotness.calls.due.set(hotness.calls.count.get() + HOT);
        return Ok(None);
    };
    hotness.compiled.set(compiled.map(|(entry, version)| (vm.epoch(), entry, version)));
    hotness.calls.due.set(0);
    if compiled.is_none() && effective_tier(vm) != Tier::Interp {
        hotness.refuse();
    }
    Ok(compiled.map(|(entry, _)| entry))
}

fn compile_for_tier(vm: &Vm, id: SpecializationId) -> Outcome<Option<(EntryPoint, VersionId)>> {
    let mut compiled = None;
    if effective_tier(vm) != Tier::Interp {
        compiled = unrecorded(vm, || compile_version(vm, id, vm.world()))?;
    }
    if let Some((_, version)) = compiled {
        note(vm, vm.world(), || Fact::Version(version.as_u32()));
    }
    // That attempt may have changed the tier.
    if effective_tier(vm) == Tier::Interp && policy_for(vm, vm.specializations.get(id))? != Policy::Never {
        optimize_for_interpreter(vm, id)?;
    }
    Ok(compiled)
}

fn compile_version(vm: &Vm, id: SpecializationId, world: World) -> Outcome<Option<(EntryPoint, VersionId)>> {
    let (version, optimized) = optimize_for_machine_code(vm, id, world)?;
    if entry_of(vm, version).is_none() {
        let specialization = vm.specializations.get(id);
        match vm.stats.time(Stage::Codegen, || generate_machine_code(vm, version, &optimized)) {
            Ok(code) => vm.stats.compiled.borrow_mut().push(Compiled {
                description: describe_specialization(vm, specialization),
                from_loop: specialization.inherited_profile.is_some(),
                bytes: code.bytes,
            }),
            Err(reason) => {
                vm.stats.refused.borrow_mut().push(format!("{}: {reason}", describe_specialization(vm, specialization)))
            }
        }
    }
    Ok(entry_of(vm, version).map(|entry| (entry, version.id)))
}

fn describe_specialization(vm: &Vm, specialization: &Specialization) -> String {
    let origin = specialization.ir.origin;
    let parts = Parts::of_types(vm, &specialization.types);
    let list = |types: &[Type]| types.iter().map(|&ty| vm.type_text(ty)).collect::<Vec<_>>();
    let name = vm.text(origin.name);
    let subject = match origin.kind {
        OriginKind::TopLevel => "top-level code".to_owned(),
        OriginKind::Block => format!("a block in {name}"),
        _ if specialization.inherited_profile.is_some() => name.to_owned(),
        _ => format!(
            "{name}({})",
            list(&parts.positional[1..]).iter().map(|ty| format!("::{ty}")).collect::<Vec<_>>().join(", ")
        ),
    };
    let overlays = specialization.context.map(|context| list(vm.types.params(vm.types.params(context)[1])).join(", "));
    overlays.map_or_else(|| subject.clone(), |overlays| format!("{subject} with {overlays}"))
}
