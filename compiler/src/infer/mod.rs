//! Type inference: abstract interpretation over constants, small unions and known fields.
//!
//! Only calls whose argument types are known exactly, or are small unions, are followed. This file finds the results
//! of whole functions. Those that call each other form a group, found as in Tarjan's algorithm, which is run again
//! until no result grows.
//!
//! A search runs on a stack of the compiler's own, and no limit here depends on the stack or the clock. The optimizer's
//! searches share their results. What a script can see comes from a search of its own: see [`queries`].

mod calls;
mod flow;
mod lattice;
mod primitives;
mod queries;
mod spread;
mod versions;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use fourtrack_runtime::ir::{Ir, promote_slots};
use fourtrack_runtime::{Outcome, Type, World};
use rustc_hash::FxHashSet;

pub(crate) use calls::{Callee, Case, Resolution};
pub(crate) use flow::Analysis;
pub(crate) use lattice::Lattice;
pub(crate) use primitives::{
    EffectSet, assigned_field, constructed_type, evaluate, field_position, intrinsic_for, primitive_effects, result_of,
};
use queries::Asking;
pub(crate) use queries::{Answers, PRIMITIVES, answer_query};
pub(crate) use spread::{Spread, SpreadItem};
use versions::State;
pub(crate) use versions::{Dependencies, Version, VersionId, Versions, check_version, version_holds};

use crate::code::{Specialization, SpecializationId};
use crate::{Stage, Vm};

/// Each overlay with a hook adds about four links for each call of the program.
const DEEPEST_CHAIN: usize = fourtrack_lang::depth_limit(800, 48);
/// How often one method may be in a chain of calls, and how often with ever larger types.
const MOST_REPEATS: usize = 36;
const MOST_GROWING_REPEATS: usize = 4;
/// How many bodies one search may analyse. Beyond that, calls stay dynamic.
const BUDGET: usize = 6000;

#[derive(Default)]
struct Search {
    /// The versions whose results are still guesses, in the order in which they were started.
    open: RefCell<Vec<VersionId>>,
    /// Those of them that are being analysed, outermost first.
    chain: RefCell<Vec<VersionId>>,
    /// The versions that are being optimized. Each infers its calls afresh, so they count as part of the chain.
    optimizing: RefCell<Vec<VersionId>>,
    /// The first place in `open` that the analysis at hand has taken a guess from.
    earliest_guess: Cell<Option<usize>>,
    guess_grew: Cell<bool>,
    spent: Cell<usize>,
}

/// Inference in one world, which records what it relies on.
#[derive(Clone, Copy)]
pub(crate) struct Inference<'a> {
    pub vm: &'a Vm,
    pub world: World,
    pub dependencies: &'a Dependencies,
    /// Where its results are kept.
    pub versions: &'a Versions,
    /// The query that it is for, if any.
    asking: Option<&'a Asking<'a>>,
}

/// A specialization's IR without slots.
pub(crate) fn in_ssa<'a>(vm: &Vm, specialization: &'a Specialization) -> Outcome<Cow<'a, Ir>> {
    let mut ir = Cow::Borrowed(&specialization.ir);
    if !ir.slots.is_empty() {
        promote_slots(vm.limits(), ir.to_mut(), true)?;
    }
    Ok(ir)
}

pub(crate) fn is_inferring(vm: &Vm) -> bool {
    !vm.versions.search.open.borrow().is_empty()
}

impl<'a> Inference<'a> {
    pub fn new(vm: &'a Vm, versions: &'a Versions, world: World, dependencies: &'a Dependencies) -> Inference<'a> {
        Inference { vm, world, dependencies, versions, asking: None }
    }

    /// The version of a specialization for any arguments of its types. Its result is a guess only if inference
    /// is under way. This may run transforms and generators, so it may collect garbage.
    pub fn infer(self, id: SpecializationId) -> Outcome<&'a Version> {
        let params = self.vm.specializations.get(id).types.iter().map(|&ty| Lattice::of(self.vm, ty)).collect();
        self.infer_with(id, params)
    }

    fn infer_with(self, id: SpecializationId, params: Box<[Lattice]>) -> Outcome<&'a Version> {
        let version = self.find_version((id, params))?;
        let search = &self.versions.search;
        if version.state.get() == State::Waiting {
            // What a search of its own has finished is lost when it is cut off.
            let is_shared = std::ptr::eq(self.versions, &*self.vm.versions);
            if is_shared {
                self.vm.time_slices.end_if_due(self.vm)?;
            }
            let place = search.open.borrow().len();
            let outcome = self.vm.stats.time(Stage::Infer, || self.settle(version, place));
            search.end_if_idle(place);
            outcome.inspect_err(|_| self.close_from(place, State::Waiting))?;
            if is_shared && version.is_inferred() {
                self.vm.time_slices.note_progress();
            }
        }
        if let State::Open(place) = version.state.get() {
            search.note_guess(Some(place));
        }
        Ok(version)
    }

    /// Analyses a version, and if it is the first of a group, does so until the whole group is settled.
    fn settle(self, version: &'a Version, place: usize) -> Outcome<()> {
        let vm = self.vm;
        vm.check_stack()?;
        let search = &self.versions.search;
        let ir = in_ssa(vm, vm.specializations.get(version.specialization))?;
        let outer_guess = search.earliest_guess.take();
        let outer_grew = search.guess_grew.take();
        loop {
            version.state.set(State::Open(place));
            version.dependencies.assumptions.start_over(self.world);
            version.dependencies.callees.take();
            search.open.borrow_mut().push(version.id);
            search.chain.borrow_mut().push(version.id);
            search.spent.update(|spent| spent + 1);
            let inference = Inference { dependencies: &version.dependencies, ..self };
            let analysis = vm.contain_panic(|| inference.analyze(&ir, &version.params));
            search.chain.borrow_mut().pop();
            let analysis = analysis?;
            version.has_dynamic_calls.set(analysis.has_dynamic_calls(&ir));
            let (result, changes) = &mut *version.result.borrow_mut();
            let grew = result.grow(vm, &analysis.result, changes) | search.guess_grew.take();
            // Once the script is stopped, a question about types may have been given up.
            vm.check_limits()?;
            match search.earliest_guess.take() {
                Some(earliest) if earliest < place => {
                    search.earliest_guess.set(Some(earliest));
                    search.guess_grew.set(grew);
                    break;
                }
                Some(_) if grew => self.close_from(place, State::Waiting),
                _ => break self.close_from(place, State::Done),
            }
        }
        search.note_guess(outer_guess);
        search.guess_grew.update(|grew| grew | outer_grew);
        Ok(())
    }

    fn close_from(self, place: usize, state: State) {
        let mut open = self.versions.search.open.borrow_mut();
        let start = place.min(open.len());
        for id in open.drain(start..) {
            self.versions.get(id).state.set(state);
        }
    }

    /// Runs the optimization of a version under the same limits as inference.
    pub fn within_search<T>(self, version: &Version, optimize: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let search = &self.versions.search;
        search.optimizing.borrow_mut().push(version.id);
        search.spent.update(|spent| spent + 1);
        let result = self.vm.contain_panic(optimize);
        search.optimizing.borrow_mut().pop();
        search.end_if_idle(search.open.borrow().len());
        result
    }

    /// Whether inference should follow a call. Recursion can make new types without end.
    fn may_follow(self, callee: &Specialization) -> bool {
        let search = &self.versions.search;
        let chain = [&search.optimizing.borrow()[..], &search.chain.borrow()].concat();
        let size = |types: &[Type]| types.iter().map(|&ty| u64::from(self.vm.types.size(ty))).sum::<u64>();
        // A hook, or `map`, that is given another function is no more a repeat than a call of that function would be.
        let is_other_function = |(&a, &b): (&Type, &Type)| {
            self.vm.types.name_of(a) != self.vm.types.name_of(b)
                && [a, b].iter().all(|&ty| self.vm.types.is_subtype(ty, Type::FUNCTION))
        };
        let mut repeats = 0;
        let mut smaller = FxHashSet::default();
        for caller in chain.iter().map(|&id| self.vm.specializations.get(self.versions.get(id).specialization)) {
            if caller.id == callee.id {
                return true;
            }
            if caller.method.is_some()
                && caller.method == callee.method
                && !caller.types.iter().zip(&callee.types[..]).any(is_other_function)
            {
                repeats += 1;
                smaller.extend(Some(size(&caller.types)).filter(|&earlier| earlier < size(&callee.types)));
            }
        }
        repeats < MOST_REPEATS
            && smaller.len() < MOST_GROWING_REPEATS
            && chain.len() < DEEPEST_CHAIN
            && search.spent.get() < BUDGET
    }

    fn is_being_inferred(self, id: SpecializationId) -> bool {
        self.versions.search.chain.borrow().iter().any(|&open| self.versions.get(open).specialization == id)
    }
}

impl Search {
    fn end_if_idle(&self, open: usize) {
        if open == 0 && self.optimizing.borrow().is_empty() {
            self.spent.set(0);
        }
    }

    fn note_guess(&self, place: Option<usize>) {
        self.earliest_guess.set([self.earliest_guess.get(), place].into_iter().flatten().min());
    }
}
