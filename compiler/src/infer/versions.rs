//! Versions: a specialization together with what inference has settled about it.
//!
//! A specialization stays valid when a method that it calls is redefined. Its result type and its machine code
//! don't, so they belong to a version, which holds as long as its own facts and its callees' versions do.

use std::cell::{Cell, RefCell};

use cranelift_entity::{EntityRef, entity_impl};
use elsa::FrozenVec;
use fourtrack_runtime::{Outcome, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Inference, Lattice};
use crate::Vm;
use crate::code::{Assumptions, Fact, SpecializationId};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct VersionId(u32);
entity_impl!(VersionId);

pub(crate) struct Version {
    pub id: VersionId,
    pub specialization: SpecializationId,
    /// More than the specialization's types only where a caller's constants were followed into it.
    pub params: Box<[Lattice]>,
    pub dependencies: Dependencies,
    /// Callers that exist keep calling it, but no new ones do.
    pub superseded: Cell<bool>,
    pub(super) state: Cell<State>,
    /// Apart from those on the way to a `throw`.
    pub(super) has_dynamic_calls: Cell<bool>,
    /// What it returns, and how often that has grown.
    pub(super) result: RefCell<(Lattice, u8)>,
}

/// All that some inferred code relies on.
pub(crate) struct Dependencies {
    pub assumptions: Assumptions,
    pub callees: RefCell<Vec<VersionId>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Waiting,
    /// Its result is a guess so far. It has this place among the open versions.
    Open(usize),
    Done,
}

type VersionKey = (SpecializationId, Box<[Lattice]>);

#[derive(Default)]
pub(crate) struct Versions {
    all: FrozenVec<Box<Version>>,
    by_key: RefCell<FxHashMap<VersionKey, Vec<VersionId>>>,
    pub(super) search: super::Search,
}

impl Dependencies {
    pub fn new(world: World) -> Dependencies {
        Dependencies { assumptions: Assumptions::new(world), callees: RefCell::default() }
    }
}

impl Version {
    pub fn result(&self) -> Lattice {
        self.result.borrow().0.clone()
    }

    /// Whether it is for any arguments of the specialization's types.
    pub fn is_general(&self, vm: &Vm) -> bool {
        self.params
            .iter()
            .zip(&vm.specializations.get(self.specialization).types)
            .all(|(param, &ty)| *param == Lattice::of(vm, ty))
    }

    pub fn is_inferred(&self) -> bool {
        self.state.get() == State::Done
    }
}

impl Versions {
    pub fn get(&self, id: VersionId) -> &Version {
        &self.all[id.index()]
    }

    /// Hands over what the versions of a search of its own have relied on so far.
    pub fn take_facts(&self) -> impl Iterator<Item = Fact> {
        self.all.iter().flat_map(|version| version.dependencies.assumptions.take_facts())
    }
}

impl<'a> Inference<'a> {
    /// The version for this world, which may not have been inferred yet.
    pub(super) fn find_version(self, key: VersionKey) -> Outcome<&'a Version> {
        let Inference { vm, versions, world, .. } = self;
        let known = versions.by_key.borrow().get(&key).cloned().unwrap_or_default();
        for version in known.into_iter().rev().map(|id| versions.get(id)) {
            let fits = match version.state.get() {
                State::Waiting => true,
                State::Open(_) => version.dependencies.assumptions.are_known_in(vm, world),
                // A search of its own has only one world, so only the shared versions are ever looked up again.
                State::Done => version_holds(vm, version, world)?,
            };
            if fits {
                return Ok(version);
            }
        }
        if std::ptr::eq(versions, &*vm.versions) {
            vm.code_memory.charge(2 * (size_of::<Version>() + size_of_val(&*key.1)));
        }
        let version = Version {
            id: VersionId::new(versions.all.len()),
            specialization: key.0,
            params: key.1.clone(),
            dependencies: Dependencies::new(world),
            superseded: Cell::new(false),
            state: Cell::new(State::Waiting),
            has_dynamic_calls: Cell::new(false),
            result: RefCell::default(),
        };
        versions.by_key.borrow_mut().entry(key).or_default().push(version.id);
        Ok(versions.all.push_get(Box::new(version)))
    }
}

pub(crate) fn version_holds(vm: &Vm, version: &Version, world: World) -> Outcome<bool> {
    if !version.superseded.get() && version.dependencies.assumptions.are_known_in(vm, world) {
        version.dependencies.assumptions.confirm(world);
        return Ok(true);
    }
    check_version(vm, version, world)
}

/// Looks up again what a version relies on, and what its callees do unless that is known to hold.
pub(crate) fn check_version(vm: &Vm, root: &Version, world: World) -> Outcome<bool> {
    let mut waiting = vec![root];
    let mut seen = FxHashSet::from_iter([root.id]);
    while let Some(version) = waiting.pop() {
        let Dependencies { assumptions, callees } = &version.dependencies;
        if version.superseded.get() {
            return Ok(false);
        }
        if version.id != root.id && assumptions.are_known_in(vm, world) {
            continue;
        }
        if !assumptions.check(vm, world)? {
            return Ok(false);
        }
        waiting.extend(callees.borrow().iter().filter(|&&id| seen.insert(id)).map(|&id| vm.versions.get(id)));
    }
    for id in seen {
        vm.versions.get(id).dependencies.assumptions.confirm(world);
    }
    Ok(true)
}
