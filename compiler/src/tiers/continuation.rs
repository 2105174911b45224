//! Moves a running loop to machine code. The rest of the function, from the loop's header on, becomes a
//! specialization of its own, whose arguments are the values that are still needed.

use std::cell::Cell;

use cranelift_entity::EntityRef;
use fourtrack_runtime::ir::{Block, Cfg, Edge, Exit, Ir, Liveness, Op, Operand, Place, demote_to_slots, promote_slots};
use fourtrack_runtime::{Inlining, Outcome, Type, Value};

use super::HOT_LOOP;
use crate::Vm;
use crate::calls::{Arguments, types_of};
use crate::interp::Code;
use crate::optimize::{Hints, way_into};
use crate::specialize::{Assumptions, Specialization, SpecializationId, fold_globals};

/// A loop whose values keep changing their types isn't compiled for each combination.
const MOST_CONTINUATIONS: usize = 16;

impl Vm {
    /// What the function returns, unless it has to go on in the interpreter. The header's parameters are set.
    #[cold]
    pub(crate) fn finish_in_machine_code(
        &self,
        running: &Specialization,
        header: Block,
        registers: &[Cell<Value>],
    ) -> Option<Outcome<Value>> {
        self.try_to_finish(running, header, registers).transpose()
    }

    fn try_to_finish(
        &self,
        running: &Specialization,
        header: Block,
        registers: &[Cell<Value>],
    ) -> Outcome<Option<Value>> {
        let (turns, ir) = (&running.warmth.turns, &running.ir);
        if !turns.has_reached(HOT_LOOP, self.policy(running)?) {
            return Ok(None);
        }
        turns.count.set(0);
        turns.due.set(HOT_LOOP);
        if !self.may_compile() {
            return Ok(None);
        }
        let live = Liveness::at(ir, &Cfg::new(ir), header);
        let numbers =
            live.vars.iter().map(|var| var.index()).chain(live.slots.iter().map(|&slot| Code::slot_register(ir, slot)));
        let args: Arguments = numbers.map(|number| registers[number].get()).collect();
        let Some(id) = self.continuation(running, header, &live, &types_of(&args))? else { return Ok(None) };
        let (rest, frame) = (self.specialization(id), self.frame_of(&args, 1)?);
        match self.compile(rest)? {
            Some(entry) => entry.call(self, &frame).map(Some),
            None if rest.warmth.is_refused.get() => {
                turns.due.set(u64::MAX);
                Ok(None)
            }
            None => rest.warmth.substitute_in(self.world()).map(|id| self.run_substitute(id, &frame)).transpose(),
        }
    }

    fn continuation(
        &self,
        running: &Specialization,
        header: Block,
        live: &Liveness,
        types: &[Type],
    ) -> Outcome<Option<SpecializationId>> {
        let (known, world) = (running.warmth.continuations.borrow().clone(), self.world());
        for &(_, id) in known.iter().filter(|&&(block, id)| block == header && *self.specialization(id).types == *types)
        {
            if self.specialization(id).assumptions.hold_in(self, world)? {
                return Ok(Some(id));
            }
        }
        if known.len() >= MOST_CONTINUATIONS {
            running.warmth.turns.due.set(u64::MAX);
            return Ok(None);
        }
        let (mut ir, assumptions) = (rest_from(self, &running.ir, header, live, types)?, Assumptions::new(world));
        fold_globals(self, &mut ir, &assumptions, world)?;
        let rest = Specialization::new(self, None, types, ir, Inlining::Never, assumptions);
        let id = self.add_specialization(Specialization {
            inherited: Some(Hints::of(running)),
            context: running.context,
            side_exits_taken: running.side_exits_taken,
            ..rest
        });
        running.warmth.continuations.borrow_mut().push((header, id));
        Ok(Some(id))
    }
}

/// The code from `start` on. It takes the live values, and then the contents of the live slots, which have these types.
pub(super) fn rest_from(vm: &Vm, whole: &Ir, start: Block, live: &Liveness, types: &[Type]) -> Outcome<Ir> {
    let (mut ir, own) = (whole.clone(), whole.blocks[start].params.len());
    // In this order, no load that stands for a handler's argument is itself demoted.
    let start = way_into(&mut ir, start);
    let slots = demote_to_slots(&mut ir, &live.vars[own..]);
    let entry = &mut ir.blocks[Block::ENTRY];
    (entry.params, entry.statements, entry.handler) = Default::default();
    // A parameter is taken to be assigned, so a variable that isn't comes in as a constant, which keeps its checks.
    let take = |ir: &mut Ir, name| {
        let is_unset = types[ir.params().len()] == Type::UNSET;
        let param = ir.add_param(Block::ENTRY, name);
        if is_unset { Operand::Const(Value::UNSET) } else { param.into() }
    };
    let args: Vec<Operand> = (0..own).map(|_| take(&mut ir, None)).collect();
    for &slot in slots.iter().chain(&live.slots) {
        let name = ir.slots[slot];
        let value = take(&mut ir, name);
        ir.push(Block::ENTRY, Op::Store(slot), &[value], Place::NONE);
    }
    ir.finish(Block::ENTRY, Exit::Jump(Edge { target: start, args }), Place::NONE);
    promote_slots(vm.limits(), &mut ir, true)?;
    Ok(ir)
}
