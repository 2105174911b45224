//! Records the look-ups that an overlay's compile-time hooks make, so that the code they produce depends on those.
//!
//! All runs of one overlay's hooks share a recording, and all code under the overlay relies on it.
//! That keeps the hooks' own caches warm, since a cache must miss once for each recording: see [`Epoch`].
//! The types that a hook asks for concern one piece of code, so their facts go to that code alone.

use std::cell::{Cell, RefCell};

use elsa::FrozenVec;
use fourtrack_runtime::{Epoch, Lookup, Outcome, Type, World};
use rustc_hash::{FxHashMap, FxHashSet};
use scopeguard::defer;

use super::{Assumptions, Fact};
use crate::Vm;

/// Counts from 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RecordingId(u32);

struct Recording {
    assumptions: Assumptions,
    facts: RefCell<FxHashSet<Fact>>,
    /// The world that its latest run has started in.
    world: Cell<World>,
}

#[derive(Default)]
pub(crate) struct Recordings {
    all: FrozenVec<Box<Recording>>,
    newest: RefCell<FxHashMap<Type, RecordingId>>,
    /// What inference has relied on for the hooks of the code that is being made, if some is.
    typing: RefCell<Option<FxHashSet<Fact>>>,
}

impl Recordings {
    fn get(&self, id: RecordingId) -> &Recording {
        &self.all[id.0 as usize - 1]
    }

    pub(super) fn assumptions(&self, id: RecordingId) -> &Assumptions {
        &self.get(id).assumptions
    }
}

/// The recording of an overlay type that holds in `world`. A new one starts with `first_facts`.
pub(crate) fn recording_for(
    vm: &Vm,
    overlay: Type,
    world: World,
    first_facts: impl FnOnce() -> Outcome<Vec<Fact>>,
) -> Outcome<RecordingId> {
    let recordings = &vm.recordings;
    let newest = recordings.newest.borrow().get(&overlay).copied();
    if let Some(id) = newest
        && recordings.assumptions(id).hold_in(vm, world)?
    {
        return Ok(id);
    }
    let assumptions = Assumptions::new(world);
    for fact in unrecorded(vm, first_facts)? {
        assumptions.add(fact);
    }
    if recordings.all.len() == Epoch::LAST_RECORDING as usize {
        return Err(vm.out_of_memory());
    }
    vm.code_memory.charge(size_of::<Recording>());
    recordings.all.push(Box::new(Recording { assumptions, facts: RefCell::default(), world: Cell::new(world) }));
    let id = RecordingId(recordings.all.len() as u32);
    recordings.newest.borrow_mut().insert(overlay, id);
    Ok(id)
}

/// Adds the look-ups of `run` to a recording that holds in the running world.
pub(crate) fn record<T>(vm: &Vm, id: RecordingId, run: impl FnOnce() -> T) -> T {
    // A hook that asks for another overlay's code depends on that overlay's hooks.
    if vm.epoch().recording() != id.0 {
        note(vm, vm.world(), || Fact::Recording(id));
    }
    let world = &vm.recordings.get(id).world;
    let outer = world.replace(vm.world());
    defer! { world.set(outer); }
    vm.in_recording(id.0, run)
}

/// Runs work of the compiler whose result one fact describes, so that its many look-ups need not be kept.
#[inline]
pub(crate) fn unrecorded<T>(vm: &Vm, run: impl FnOnce() -> T) -> T {
    vm.in_recording(0, run)
}

/// Makes a look-up in `world`, and adds the fact that describes its answer to the running recording, if there is one.
#[inline]
pub(crate) fn recorded<T>(
    vm: &Vm,
    world: World,
    look_up: impl FnOnce() -> Outcome<T>,
    describe: impl FnOnce(&T) -> Fact,
) -> Outcome<T> {
    let outcome = unrecorded(vm, look_up);
    // The hook may catch the exception, and no fact describes that.
    note(vm, world, || outcome.as_ref().map_or(Fact::NoInvalidation(world), describe));
    outcome
}

/// Adds a fact that holds in `world` to the running recording, if there is one.
#[inline]
pub(crate) fn note(vm: &Vm, world: World, fact: impl FnOnce() -> Fact) {
    if vm.is_recording() {
        add_fact(vm, world, fact());
    }
}

#[cold]
fn add_fact(vm: &Vm, world: World, fact: Fact) {
    let recording = vm.recordings.get(RecordingId(vm.epoch().recording()));
    let own_world = recording.world.get();
    // Through `eval` or `invokelatest`, a hook can see a world in which the other facts may not hold.
    let fact = if world == own_world { fact } else { Fact::NoInvalidation(own_world) };
    if !recording.facts.borrow().contains(&fact) {
        vm.code_memory.charge(4 * size_of::<Fact>());
        recording.facts.borrow_mut().insert(fact.clone());
        recording.assumptions.add_found_in(fact, own_world);
    }
}

/// Notes what the runtime has looked up for a hook, as `hasmethod` and `getglobal` have it do.
pub(crate) fn note_lookup(vm: &Vm, lookup: Lookup, world: World) {
    let fact = unrecorded(vm, || match lookup {
        Lookup::Methods(callee) => Ok(Fact::LastMethodChange(callee, vm.last_method_change(callee, world))),
        Lookup::Global(binding) => vm.resolve_and_watch(binding, world).map(|resolved| Fact::Global(binding, resolved)),
    });
    add_fact(vm, world, fact.unwrap_or(Fact::NoInvalidation(world)));
}

/// Runs the hooks that make one piece of code, and adds the facts behind the types that they ask for to its own.
pub(crate) fn with_typing_facts<T>(vm: &Vm, assumptions: &Assumptions, run_hooks: impl FnOnce() -> T) -> T {
    let typing = &vm.recordings.typing;
    let outer = typing.replace(Some(FxHashSet::default()));
    defer! {
        for fact in typing.replace(outer).into_iter().flatten() {
            vm.code_memory.charge(2 * size_of::<Fact>());
            assumptions.add(fact);
        }
    }
    run_hooks()
}

/// Takes over the facts of a search that a script has asked for.
pub(crate) fn note_typing_facts(vm: &Vm, facts: impl Iterator<Item = Fact>) {
    if let Some(typing) = &mut *vm.recordings.typing.borrow_mut() {
        typing.extend(facts);
    }
}
