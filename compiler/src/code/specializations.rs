//! Specializations: a method's code for one list of argument types and one overlay context.
//!
//! The context's type ends the list, so the list is the whole key. Both tiers start from a specialization's IR.

use std::cell::{Cell, OnceCell, RefCell};

use cranelift_entity::{EntityRef, entity_impl};
use elsa::FrozenVec;
use fourtrack_runtime::ir::{Ir, Operands};
use fourtrack_runtime::{Inlining, MethodId, Primitive, Runtime, Type};
use rustc_hash::FxHashMap;

use super::{Assumptions, TypeProfile, changes_world};
use crate::arguments::Parts;
use crate::code_memory::CodeMemory;
use crate::interp::Code;
use crate::tiers::Hotness;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct SpecializationId(u32);
entity_impl!(SpecializationId);

pub(crate) struct Specialization {
    /// `None` for top-level code, for the plumbing of overlays, and for the rest of a function from a loop on.
    pub method: Option<MethodId>,
    /// The type words of the arguments. Only inference asks for abstract types, for a small method that covers them.
    pub types: Box<[Type]>,
    /// It has a parameter for each type, and no static parameters, keywords or `@with` statements.
    pub ir: Ir,
    pub inlining: Inlining,
    /// The world changes while it runs, so nothing about its calls and globals can be settled ahead.
    pub changes_world: bool,
    pub assumptions: Assumptions,
    pub forwarding: OnceCell<Forwarding>,
    pub frame_size: usize,
    pub code: OnceCell<Code>,
    pub hotness: Hotness,
    /// The type of the overlay context that it runs in.
    pub context: Option<Type>,
    /// For the rest of a function from some place on: the types that the function's calls had met.
    pub inherited_profile: Option<TypeProfile>,
    /// How many side exits have led to it.
    pub side_exits_taken: u8,
    /// Top-level code gets none: it is dropped when it has run.
    pub id: Cell<Option<SpecializationId>>,
}

/// The one primitive call that a library method comes down to. Its variables are the method's parameters.
pub(crate) struct Forwarding {
    pub primitive: &'static Primitive,
    pub args: Operands,
}

type SpecializationKey = (MethodId, Box<[Type]>);

#[derive(Default)]
pub(crate) struct Specializations {
    all: FrozenVec<Box<Specialization>>,
    /// Each key has one for each range of worlds.
    by_key: RefCell<FxHashMap<SpecializationKey, Vec<SpecializationId>>>,
}

impl Specializations {
    #[inline]
    pub fn get(&self, id: SpecializationId) -> &Specialization {
        &self.all[id.index()]
    }

    pub fn add(&self, memory: &CodeMemory, specialization: Specialization) -> SpecializationId {
        let id = SpecializationId::new(self.all.len());
        specialization.id.set(Some(id));
        memory.charge(bytes_of_code(&specialization.ir));
        self.all.push(Box::new(specialization));
        id
    }

    /// The specializations of a method for these types, oldest first.
    pub fn of(&self, key: &SpecializationKey) -> Vec<SpecializationId> {
        self.by_key.borrow().get(key).cloned().unwrap_or_default()
    }

    /// Lets [`Specializations::of`] find a specialization.
    pub fn register(&self, key: SpecializationKey, id: SpecializationId) {
        self.by_key.borrow_mut().entry(key).or_default().push(id);
    }

    /// For each method and list of types, the one that was made last.
    pub fn newest(&self) -> Vec<&Specialization> {
        self.by_key.borrow().values().filter_map(|ids| self.all.get(ids.last()?.index())).collect()
    }
}

impl Specialization {
    pub fn new(
        rt: &Runtime,
        method: Option<MethodId>,
        types: &[Type],
        mut ir: Ir,
        inlining: Inlining,
        assumptions: Assumptions,
    ) -> Specialization {
        ir.compact();
        let context = Parts::of_types(rt, types).context.copied();
        let changes_world = changes_world(&ir);
        let frame_size = Code::frame_size(&ir);
        let types = types.into();
        Specialization {
            method,
            types,
            ir,
            inlining,
            changes_world,
            assumptions,
            forwarding: Default::default(),
            frame_size,
            code: Default::default(),
            hotness: Default::default(),
            context,
            inherited_profile: None,
            side_exits_taken: 0,
            id: Default::default(),
        }
    }
}

/// What a call runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Target {
    /// It takes as many of the arguments as it has types, which leaves out a context that it has no use for.
    Script(SpecializationId),
    /// It takes the arguments after the callee, up to this count.
    Primitive(&'static Primitive, u32),
    Host(MethodId),
    NoMethod,
    /// An `overdub` that declares no keywords has met a keyword call.
    HookLacksKeywords,
}

/// What an IR takes, together with its bytecode and caches, or with its analysis.
pub(crate) fn bytes_of_code(ir: &Ir) -> usize {
    2 * (size_of::<Specialization>() + size_of_val(ir.vars.values().as_slice()))
        + size_of_val(ir.blocks.values().as_slice())
}
