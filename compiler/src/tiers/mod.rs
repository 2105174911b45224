//! Picks the tier that runs a specialization, and moves code that gets hot to machine code.

mod continuation;
mod optimized;
mod side_exits;

use std::cell::{Cell, RefCell};

use fourtrack_runtime::ir::{Block, OriginKind};
use fourtrack_runtime::{MethodId, ModuleId, Outcome, Type, Value, World, primitives};
use rustc_hash::FxHashSet;

pub(crate) use side_exits::{CONTINUE_AT, SideExit};

use crate::calls::Parts;
use crate::infer::VersionId;
use crate::jit::Entry;
use crate::reclaim::Discardable;
use crate::specialize::{Specialization, SpecializationId, Target};
use crate::stats::Compiled;
use crate::{Stage, Vm};

/// A method is compiled when its calls, and twice the turns of its loops, add up to this. Compiling takes about as
/// long as interpreting that many.
const HOT: u64 = 2000;
/// A call counts once more for each so many interpreted calls below it, since compiling it would take those in.
const CALLS_BELOW_FOR_A_CALL: u64 = 64;
/// Compiling a whole tree of calls takes as long as interpreting it a hundred times or so.
const MOST_FOR_CALLS_BELOW: u64 = 15;
/// Its caller is hot, and compiling that has inferred it already.
#[cfg(feature = "jit")]
const CALLS_FOR_ONE_FROM_MACHINE_CODE: u64 = 16;
/// A running loop moves to machine code after so many turns. A method that is called often gets hot before that.
const HOT_LOOP: u64 = 1500;
/// Nothing can interrupt Cranelift, which takes about a second for so many.
const MOST_STATEMENTS: usize = 40_000;
/// A long splat would take a register for each item.
const MOST_ARGUMENTS: usize = 1000;

primitives! {
    pub(crate) static PRIMITIVES;
    /// Machine code answers `:jit` in its place.
    CURRENT_TIER "current_tier" [] -> Is(Type::SYMBOL), Reads, as CurrentTier => |rt, _| Ok(Value::symbol(rt.symbol("interp")));
    /// Level 0 keeps a module's methods from being compiled because they are hot.
    SET_OPTLEVEL "set_optlevel" [Is(Type::MODULE), Is(Type::INT64)] -> Is(Type::NOTHING), Any => |rt, a| {
        let (vm, module) = (Vm::of(rt), fourtrack_runtime::primitives::module(a[0]));
        let mut modules = vm.tiers.unoptimized.borrow_mut();
        _ = if a[1] == Value::int(0) { modules.insert(module) } else { modules.remove(&module) };
        Ok(Value::NOTHING)
    };
}

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Tier {
    /// Code starts in the interpreter, and is compiled when it gets hot.
    #[default]
    Auto,
    /// Never makes machine code. What gets hot is optimized, and still interpreted.
    Interp,
    /// Compiles each method at its first call.
    Jit,
    /// Compiles only what a script asks for.
    Manual,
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

type Call = (Option<MethodId>, Box<[Type]>);

#[derive(Default)]
pub(crate) struct Tiers {
    /// Hooks and generators run scripts in the middle of a compilation. Those are interpreted.
    is_compiling: Cell<bool>,
    /// The system has refused executable memory, so the engine goes on as in [`Tier::Interp`].
    pub lacks_executable_memory: Cell<bool>,
    interpreted_calls: Cell<u64>,
    unoptimized: RefCell<FxHashSet<ModuleId>>,
    pub side_exits: Discardable<elsa::FrozenVec<Box<SideExit>>>,
    /// What was compiled on request, and has been discarded since.
    pub requested: RefCell<FxHashSet<Call>>,
}

#[derive(Default)]
pub(crate) struct Warmth {
    /// The machine code, and the last world in which it was found to hold.
    compiled: Cell<Option<(World, Entry, VersionId)>>,
    substitute: Cell<Option<optimized::Substitute>>,
    /// It is too large to compile, or Cranelift has refused it.
    is_refused: Cell<bool>,
    calls: Counter,
    turns: Counter,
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

impl Warmth {
    fn refuse(&self) {
        self.is_refused.set(true);
        self.calls.due.set(u64::MAX);
    }

    /// Counts a turn of a loop, and says whether to try [`Vm::finish_in_machine_code`].
    #[inline]
    pub fn count_iteration(&self, _: &Vm) -> bool {
        self.calls.count.update(|count| count + 2);
        self.turns.tick()
    }

    /// Comes before [`Vm::run`], which counts the call once.
    #[cfg(feature = "jit")]
    pub fn count_call_from_machine_code(&self) {
        self.calls.count.update(|count| count + CALLS_FOR_ONE_FROM_MACHINE_CODE - 1);
    }

    #[inline]
    pub fn entry_in(&self, world: World) -> Option<Entry> {
        self.compiled.get().filter(|&(known, ..)| known == world).map(|(_, entry, _)| entry)
    }
}

impl Vm {
    /// `frame` is of the specialization's size, and starts with the arguments.
    #[inline]
    pub(crate) fn run(&self, specialization: &Specialization, frame: &[Cell<Value>]) -> Outcome<Value> {
        let warmth = &specialization.warmth;
        let entry = match warmth.entry_in(self.world()) {
            None if let Some(id) = warmth.substitute_in(self.world()) => return self.run_substitute(id, frame),
            None if warmth.calls.tick() => self.warm_up(specialization)?,
            entry => entry,
        };
        if let Some(entry) = entry {
            return entry.call(self, frame);
        }
        let before = self.tiers.interpreted_calls.get() + 1;
        self.tiers.interpreted_calls.set(before);
        let outcome = self.interpret(specialization, frame);
        let below = self.tiers.interpreted_calls.get() - before;
        warmth.calls.count.update(|count| count + MOST_FOR_CALLS_BELOW.min(below / CALLS_BELOW_FOR_A_CALL));
        outcome
    }

    /// The tier that the engine is in.
    pub(crate) fn tier(&self) -> Tier {
        if self.tiers.lacks_executable_memory.get() { Tier::Interp } else { self.options.tier }
    }

    pub(crate) fn policy(&self, specialization: &Specialization) -> Outcome<Policy> {
        let wish = specialization.context.map(|context| self.overlay_tier(context)).transpose()?.flatten();
        Ok(match self.tier() {
            // What overlays ask of the optimizer is meant for machine code.
            Tier::Interp if specialization.context.is_some() => Policy::Never,
            Tier::Interp => Policy::WhenHot,
            _ if let Some(wish) = wish => {
                if wish == Tier::Jit {
                    Policy::AtOnce
                } else {
                    Policy::Never
                }
            }
            Tier::Manual if self.was_requested(specialization) => Policy::AtOnce,
            Tier::Manual => Policy::OnRequest,
            _ if self.tiers.unoptimized.borrow().contains(&specialization.ir.origin.module) => Policy::Never,
            Tier::Auto if specialization.context.is_some() && self.asks_for_machine_code(specialization) => {
                Policy::AtOnce
            }
            Tier::Auto => Policy::WhenHot,
            Tier::Jit => Policy::AtOnce,
        })
    }

    fn was_requested(&self, specialization: &Specialization) -> bool {
        self.tiers.requested.borrow().contains(&(specialization.method, specialization.types.clone()))
    }

    #[cold]
    fn warm_up(&self, specialization: &Specialization) -> Outcome<Option<Entry>> {
        let warmth = &specialization.warmth;
        if let Some((_, entry, version)) = warmth.compiled.get() {
            if self.version_holds(self.version(version), self.world())? {
                warmth.compiled.set(Some((self.world(), entry, version)));
                return Ok(Some(entry));
            }
            // Code that is redefined again and again isn't worth compiling each time.
            warmth.compiled.set(None);
            warmth.calls.count.set(0);
        }
        if warmth.calls.has_reached(HOT, self.policy(specialization)?) {
            self.compile(specialization)
        } else {
            Ok(None)
        }
    }

    /// Compiles what a call with arguments of these types runs, unless that must stay in the interpreter.
    pub(crate) fn compile_now(&self, types: &[Type]) -> Outcome<()> {
        if let Target::Script(id) = self.resolve_call(types, fourtrack_runtime::ir::Reach::Seen, self.world())?
            && self.policy(self.specialization(id))? != Policy::Never
        {
            self.compile(self.specialization(id))?;
        }
        Ok(())
    }

    fn may_compile(&self) -> bool {
        !self.tiers.is_compiling.get() && !self.is_inferring()
    }

    /// The machine code for the running world, unless it can't be made now.
    fn compile(&self, specialization: &Specialization) -> Outcome<Option<Entry>> {
        let Some(id) = specialization.id.get().filter(|_| self.may_compile()) else { return Ok(None) };
        let warmth = &specialization.warmth;
        if specialization.ir.vars.len() > MOST_STATEMENTS || specialization.types.len() > MOST_ARGUMENTS {
            warmth.refuse();
            return Ok(None);
        }
        self.tiers.is_compiling.set(true);
        let earlier = self.code_budget.used();
        let outcome = self.on_compiler_stack(|| self.compile_for_tier(id));
        self.tiers.is_compiling.set(false);
        warmth.compiled_bytes.update(|most| most.max(self.code_budget.used() - earlier));
        let Some(compiled) = outcome.transpose()? else {
            // There was no stack to compile on. There may be one when the code has got hot again.
            warmth.calls.due.set(warmth.calls.count.get() + HOT);
            return Ok(None);
        };
        warmth.compiled.set(compiled.map(|(entry, version)| (self.world(), entry, version)));
        warmth.calls.due.set(0);
        if compiled.is_none() && self.tier() != Tier::Interp {
            warmth.refuse();
        }
        Ok(compiled.map(|(entry, _)| entry))
    }

    fn compile_for_tier(&self, id: SpecializationId) -> Outcome<Option<(Entry, VersionId)>> {
        let mut compiled = None;
        if self.tier() != Tier::Interp {
            compiled = self.compile_version(id, self.world())?;
        }
        // That attempt may have changed the tier.
        if self.tier() == Tier::Interp && self.policy(self.specialization(id))? != Policy::Never {
            self.optimize_for_interpreter(id)?;
        }
        Ok(compiled)
    }

    fn compile_version(&self, id: SpecializationId, world: World) -> Outcome<Option<(Entry, VersionId)>> {
        let (version, optimized) = self.optimize_specialization(id, world)?;
        if version.native.entry().is_none() {
            let specialization = self.specialization(id);
            match self.stats.time(Stage::Codegen, || self.generate(version, &optimized)) {
                Ok(code) => self.stats.compiled.borrow_mut().push(Compiled {
                    description: self.description(specialization),
                    from_loop: specialization.inherited.is_some(),
                    bytes: code.bytes,
                }),
                Err(reason) => {
                    self.stats.refused.borrow_mut().push(format!("{}: {reason}", self.description(specialization)))
                }
            }
        }
        Ok(version.native.entry().map(|entry| (entry, version.id)))
    }

    fn description(&self, specialization: &Specialization) -> String {
        let (origin, parts) = (specialization.ir.origin, Parts::of_types(self, &specialization.types));
        let list = |types: &[Type]| types.iter().map(|&ty| self.type_text(ty)).collect::<Vec<_>>();
        let name = self.text(origin.name);
        let subject = match origin.kind {
            OriginKind::TopLevel => "top-level code".to_owned(),
            OriginKind::Block => format!("a block in {name}"),
            _ if specialization.inherited.is_some() => name.to_owned(),
            _ => format!(
                "{name}({})",
                list(&parts.positional[1..]).iter().map(|ty| format!("::{ty}")).collect::<Vec<_>>().join(", ")
            ),
        };
        let overlays =
            specialization.context.map(|context| list(self.types.params(self.types.params(context)[1])).join(", "));
        overlays.map_or_else(|| subject.clone(), |overlays| format!("{subject} with {overlays}"))
    }
}
