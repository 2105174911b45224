//! What cached code relied on, and in which worlds that is known to hold.
//!
//! A definition invalidates nothing by itself. Code is checked when it is next entered in another world, and only
//! if some definition has invalidated an earlier look-up since. What holds in two worlds is taken to hold between
//! them. That is exact unless a definition has been undone, and then a task from the time between sees it undone early.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::{BindingId, Match, MethodId, Outcome, Resolved, Runtime, Type, World};
use scopeguard::defer;

use super::{RecordingId, SpecializationId, Target, unrecorded};
use crate::Vm;

/// The look-ups of the layers above, which checking a fact repeats.
pub(crate) trait Lookups {
    fn resolve_call(&self, types: &[Type], reach: Reach, world: World) -> Outcome<Target>;
    fn resolve_abstract_call(&self, types: &[Type], world: World) -> Outcome<Option<Match>>;
    fn answer_query(&self, query: Query, world: World) -> Outcome<Type>;
    fn methods_of_hook(&self, hook: &'static str, overlay: Type, world: World) -> Outcome<Rc<[MethodId]>>;
    fn is_unobserved(&self, callee: Type, reach: Reach, context: Type, world: World) -> Outcome<bool>;
    fn version_holds(&self, version: u32, world: World) -> Outcome<bool>;
}

/// A call of `return_type`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Query {
    pub callee: Type,
    pub arguments: Type,
    pub context: Option<Type>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    Global(BindingId, Resolved),
    Call(Box<[Type]>, Reach, Target),
    /// The function has this method and no other.
    SoleMethod(Type, MethodId),
    /// Every call with arguments of these types, some of them abstract, runs this method.
    Covering(Box<[Type]>, MethodId),
    /// `return_type` gives this type.
    Answer(Query, Type),
    /// What a specialization relies on holds.
    Specialization(SpecializationId),
    /// No program has added a method to the function.
    OnlyLibraryMethods(Type),
    /// The function has got no method after this world.
    LastMethodChange(Type, World),
    /// The hook has these methods for the overlay type.
    HookMethods(&'static str, Type, Rc<[MethodId]>),
    /// No overlay of the context has a hook for a call of the function.
    Unobserved {
        callee: Type,
        reach: Reach,
        context: Type,
    },
    /// What an overlay's compile-time hooks have looked up holds.
    Recording(RecordingId),
    /// The version with this number holds.
    Version(u32),
    /// No definition after this world has changed the answer to any look-up.
    NoInvalidation(World),
}

/// The worlds in which something has been found to hold.
#[derive(Clone, Copy)]
pub(crate) struct Worlds {
    from: World,
    until: World,
}

impl Worlds {
    pub fn only(world: World) -> Worlds {
        Worlds { from: world, until: world }
    }

    /// Whether it holds in `world` too, without a new check.
    pub fn reach(self, rt: &Runtime, world: World) -> bool {
        self.from <= world && (world <= self.until || rt.last_invalidation() <= self.until)
    }

    pub fn including(self, world: World) -> Worlds {
        Worlds { from: self.from.min(world), until: self.until.max(world) }
    }
}

pub(crate) struct Assumptions {
    facts: RefCell<Vec<Fact>>,
    worlds: Cell<Worlds>,
    /// The first later world in which a fact was found false.
    ended: Cell<Option<World>>,
    is_being_checked: Cell<bool>,
}

impl Assumptions {
    pub fn new(world: World) -> Assumptions {
        Assumptions {
            facts: RefCell::default(),
            worlds: Cell::new(Worlds::only(world)),
            ended: Cell::new(None),
            is_being_checked: Cell::new(false),
        }
    }

    pub fn add(&self, fact: Fact) {
        self.facts.borrow_mut().push(fact);
    }

    /// Adds a fact to others that hold in `world`. It may not hold in the other worlds that they do.
    pub(super) fn add_found_in(&self, fact: Fact, world: World) {
        self.add(fact);
        self.worlds.set(Worlds::only(world));
    }

    /// Leaves no facts behind, so only a search that is never checked may use this.
    pub fn take_facts(&self) -> Vec<Fact> {
        self.facts.take()
    }

    /// Forgets the facts. Those that are added next were found in `world`.
    pub fn start_over(&self, world: World) {
        self.facts.take();
        self.worlds.set(Worlds::only(world));
        self.ended.set(None);
    }

    /// The first and the last world in which they hold without a new check.
    pub fn known_worlds(&self, rt: &Runtime) -> (World, World) {
        let Worlds { from, until } = self.worlds.get();
        (from, if self.are_known_in(rt, rt.latest_world()) { rt.latest_world() } else { until })
    }

    pub fn are_known_in(&self, rt: &Runtime, world: World) -> bool {
        self.worlds.get().reach(rt, world)
    }

    pub fn hold_in(&self, vm: &Vm, world: World) -> Outcome<bool> {
        let hold = self.are_known_in(vm, world) || self.check(vm, world)?;
        if hold {
            self.confirm(world);
        }
        Ok(hold)
    }

    pub fn confirm(&self, world: World) {
        self.worlds.update(|worlds| worlds.including(world));
    }

    /// Looks everything up again.
    pub fn check(&self, vm: &Vm, world: World) -> Outcome<bool> {
        if self.ended.get().is_some_and(|ended| ended <= world) {
            return Ok(false);
        }
        // A hook that runs code under its own overlay makes a circle of facts. The cautious answer ends it.
        if self.is_being_checked.replace(true) {
            return Ok(false);
        }
        defer! { self.is_being_checked.set(false); }
        vm.check_stack()?;
        let facts = self.facts.borrow().clone();
        for fact in facts {
            if !unrecorded(vm, || fact.holds(vm, world))? {
                if world > self.worlds.get().until {
                    self.ended.set(Some(world));
                }
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Fact {
    fn holds(self, vm: &Vm, world: World) -> Outcome<bool> {
        Ok(match self {
            Fact::Global(binding, resolved) => vm.resolve_and_watch(binding, world)? == resolved,
            // Resolving may run a transform that now throws. That is for the call to report.
            Fact::Call(types, reach, target) => match vm.resolve_call(&types, reach, world) {
                Ok(found) => found == target,
                Err(thrown) => vm.discard_exception(thrown).map(|()| false)?,
            },
            Fact::SoleMethod(function, method) => vm.sole_method(function, world)? == Some(method),
            Fact::Covering(types, method) => {
                vm.resolve_abstract_call(&types, world)?.is_some_and(|found| found.method == method)
            }
            Fact::Answer(query, ty) => match vm.answer_query(query, world) {
                Ok(answer) => answer == ty,
                Err(thrown) => vm.discard_exception(thrown).map(|()| false)?,
            },
            Fact::Specialization(id) => vm.specializations.get(id).assumptions.hold_in(vm, world)?,
            Fact::OnlyLibraryMethods(function) => vm.has_only_library_methods(function, world),
            Fact::LastMethodChange(function, last) => vm.last_method_change(function, world) == last,
            Fact::HookMethods(hook, overlay, methods) => vm.methods_of_hook(hook, overlay, world)? == methods,
            Fact::Unobserved { callee, reach, context } => vm.is_unobserved(callee, reach, context, world)?,
            Fact::Recording(id) => vm.recordings.assumptions(id).hold_in(vm, world)?,
            Fact::Version(version) => vm.version_holds(version, world)?,
            Fact::NoInvalidation(since) => Worlds::only(since).reach(vm, world),
        })
    }
}
