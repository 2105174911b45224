//! Specializations: a method's code for one list of argument types and one overlay context.
//!
//! The context's type ends the list, so the list is the whole key. Both tiers start from a specialization's IR.

mod assumptions;
mod bind;
mod resolve;

use std::cell::{Cell, OnceCell, RefCell};

use cranelift_entity::{EntityRef, entity_impl};
use elsa::FrozenVec;
use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Operand, Operands};
use fourtrack_runtime::{Inlining, Match, MethodId, Outcome, Primitive, Runtime, Type, Value, World};
use rustc_hash::FxHashMap;

pub(crate) use assumptions::{Assumptions, Fact, Worlds};
pub(crate) use bind::{bind, changes_world, fill_static_params, fold_globals, pack_variable_arguments};
pub(crate) use resolve::Target;

use crate::calls::{Parts, types_of};
use crate::interp::Code;
use crate::optimize::Hints;
use crate::reclaim::bytes_of_code;
use crate::tiers::Warmth;
use crate::{Stage, Vm};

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
    pub warmth: Warmth,
    /// The type of the overlay context that it runs in.
    pub context: Option<Type>,
    /// For the rest of a function from some place on: the types that the function's calls had met.
    pub inherited: Option<Hints>,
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

type Key = (MethodId, Box<[Type]>);
type Covering = FxHashMap<Box<[Type]>, (Option<Match>, Worlds)>;

#[derive(Default)]
pub(crate) struct Specializations {
    all: FrozenVec<Box<Specialization>>,
    /// Each key has one for each range of worlds.
    by_key: RefCell<FxHashMap<Key, Vec<SpecializationId>>>,
    resolved: resolve::Cache,
    covering: RefCell<Covering>,
}

impl Specializations {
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
        let changes_world = bind::changes_world(&ir);
        let (frame_size, types) = (Code::frame_size(&ir), types.into());
        let (forwarding, code, warmth, id) = Default::default();
        Specialization {
            method,
            types,
            ir,
            inlining,
            changes_world,
            assumptions,
            forwarding,
            frame_size,
            code,
            warmth,
            context,
            inherited: None,
            side_exits_taken: 0,
            id,
        }
    }
}

impl Vm {
    #[inline]
    pub(crate) fn specialization(&self, id: SpecializationId) -> &Specialization {
        &self.specializations.all[id.index()]
    }

    pub(crate) fn add_specialization(&self, specialization: Specialization) -> SpecializationId {
        let id = SpecializationId::new(self.specializations.all.len());
        specialization.id.set(Some(id));
        self.charge_code(bytes_of_code(&specialization.ir));
        self.specializations.all.push(Box::new(specialization));
        id
    }

    /// The specialization of a method that is written in the language.
    pub(crate) fn specialize(&self, found: &Match, types: &[Type], world: World) -> Outcome<SpecializationId> {
        let key: Key = (found.method, types.into());
        let known = self.specializations.by_key.borrow().get(&key).cloned().unwrap_or_default();
        for id in known.into_iter().rev() {
            if self.specialization(id).assumptions.hold_in(self, world)? {
                return Ok(id);
            }
        }
        let (method, assumptions) = (self.method(found.method), Assumptions::new(world));
        let positional = self.dispatch_types(types, world)?;
        let lower = || method.ir_for(self, &positional, &found.static_params);
        let lowered = self.stats.time(Stage::Lower, || self.in_world(world, lower))?;
        let lowered = lowered.expect("the method isn't written in Rust");
        if lowered.is_volatile {
            assumptions.add(Fact::Undisturbed(world));
        }
        if lowered.ir.has_plain_powers {
            assumptions.add(Fact::OnlyLibraryMethods(self.base("literal_pow")?.ty()));
        }
        let ir = self.prepare(lowered.ir, Some(found), types, &assumptions, world)?;
        let id = self.add_specialization(Specialization::new(
            self,
            Some(found.method),
            types,
            ir,
            method.inlining,
            assumptions,
        ));
        self.specializations.by_key.borrow_mut().entry(key).or_default().push(id);
        // No trace shows the library's frames, so nobody misses this one.
        if self.is_library(method.module) && types.iter().all(|&ty| self.types.is_leaf(ty)) {
            self.find_forwarding(self.specialization(id), world)?;
        }
        Ok(id)
    }

    pub(crate) fn specialize_top_level(&self, ir: Ir, args: &[Value]) -> Outcome<Specialization> {
        let (types, assumptions) = (types_of(args), Assumptions::new(self.world()));
        let ir = self.prepare(ir, None, &types, &assumptions, self.world())?;
        Ok(Specialization::new(self, None, &types, ir, Inlining::Never, assumptions))
    }

    fn prepare(
        &self,
        mut ir: Ir,
        found: Option<&Match>,
        types: &[Type],
        assumptions: &Assumptions,
        world: World,
    ) -> Outcome<Ir> {
        fold_globals(self, &mut ir, assumptions, world)?;
        if Parts::of_types(self, types).context.is_some() {
            // What compile-time hooks call isn't recorded, so any redefinition makes them run again.
            assumptions.add(Fact::Undisturbed(world));
            let subject = crate::overlay::Subject { found: found.cloned(), types: types.into() };
            ir = self.in_world(world, || {
                self.apply_optimizations(self.apply_transforms(ir, &subject, assumptions)?, &subject, assumptions)
            })?;
        }
        bind::bind(self, &mut ir, found, types)?;
        Ok(ir)
    }

    fn find_forwarding(&self, specialization: &Specialization, world: World) -> Outcome<()> {
        let (ir, entry) = (&specialization.ir, &specialization.ir.blocks[Block::ENTRY]);
        let ([only], Exit::Return(Operand::Var(result))) = (&entry.statements[..], &entry.exit) else { return Ok(()) };
        let statement = &ir.vars[*only];
        let forwarding = match statement.op {
            _ if only != result => return Ok(()),
            Op::Primitive(primitive) => Forwarding { primitive, args: statement.args.clone() },
            Op::Call { reach, passing: None } => {
                let type_of = |&arg: &Operand| match arg {
                    Operand::Var(param) => specialization.types[param.index()],
                    Operand::Const(value) => value.ty(),
                };
                let types: Box<[Type]> = statement.args.iter().map(type_of).collect();
                let target = self.resolve_call(&types, reach, world)?;
                let Some(forwarding) = self.forwarding_of(target, &statement.args) else { return Ok(()) };
                specialization.assumptions.add(Fact::Call(types, reach, target));
                forwarding
            }
            _ => return Ok(()),
        };
        specialization.forwarding.get_or_init(|| forwarding);
        Ok(())
    }

    /// The primitive call that calling `target` with `args` comes down to, if it does.
    pub(crate) fn forwarding_of(&self, target: Target, args: &[Operand]) -> Option<Forwarding> {
        match target {
            Target::Primitive(primitive, count) => Some(Forwarding { primitive, args: args[1..count as usize].into() }),
            Target::Script(id) => self.specialization(id).forwarding.get().map(|inner| {
                let args = inner.args.iter().map(|&arg| arg.var().map_or(arg, |param| args[param.index()])).collect();
                Forwarding { primitive: inner.primitive, args }
            }),
            _ => None,
        }
    }
}
