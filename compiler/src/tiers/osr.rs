//! On-stack replacement (OSR): moves a running loop to machine code.
//!
//! The rest of the function, from the loop's header on, becomes a specialization of its own, called a continuation.
//! Its arguments are the values that are live at the header.

use std::cell::Cell;

use cranelift_entity::EntityRef;
use fourtrack_runtime::fiber::Frame;
use fourtrack_runtime::ir::{Block, Cfg, Edge, Exit, Ir, Liveness, Op, Operand, Place, demote_to_slots, promote_slots};
use fourtrack_runtime::{Inlining, Outcome, Type, Value};

use super::optimized::run_substitute;
use super::{HOT_LOOP, compile, may_compile, policy_for};
use crate::Vm;
use crate::arguments::{Arguments, types_of};
use crate::code::{Assumptions, Specialization, SpecializationId, TypeProfile, fold_globals};
use crate::interp::Code;
use crate::jit::EntryPoint;
use crate::optimize::osr_entry;

/// A loop whose values keep changing their types isn't compiled for each combination.
const MOST_CONTINUATIONS: usize = 16;

/// What the function returns, unless it has to go on in the interpreter. The header's parameters are set.
#[cold]
pub(crate) fn replace_on_stack(
    vm: &Vm,
    running: &Specialization,
    header: Block,
    registers: &[Cell<Value>],
) -> Option<Outcome<Value>> {
    match find_continuation(vm, running, header, registers) {
        Ok(Some((Continuation::Compiled(entry), frame))) => Some(entry.call(vm, &frame)),
        Ok(Some((Continuation::Optimized(id), frame))) => Some(run_substitute(vm, id, &frame)),
        Ok(None) => None,
        Err(thrown) => Some(Err(thrown)),
    }
}

enum Continuation {
    Compiled(EntryPoint),
    Optimized(SpecializationId),
}

/// The code to go on with, and its arguments.
/// This function's frame is large, and must be gone when that code runs, since a task copies its frames.
#[inline(never)]
fn find_continuation<'vm>(
    vm: &'vm Vm,
    running: &Specialization,
    header: Block,
    registers: &[Cell<Value>],
) -> Outcome<Option<(Continuation, Frame<'vm>)>> {
    let iterations = &running.hotness.iterations;
    let ir = &running.ir;
    let policy = policy_for(vm, running)?;
    if !iterations.has_reached(HOT_LOOP, policy) {
        return Ok(None);
    }
    iterations.count.set(0);
    iterations.due.set(HOT_LOOP);
    if !may_compile(vm) {
        return Ok(None);
    }
    let live = Liveness::at(ir, &Cfg::new(ir), header);
    let numbers =
        live.vars.iter().map(|var| var.index()).chain(live.slots.iter().map(|&slot| Code::slot_register(ir, slot)));
    let args: Arguments = numbers.map(|number| registers[number].get()).collect();
    let Some(id) = continuation_for(vm, running, header, &live, &types_of(&args))? else { return Ok(None) };
    let rest = vm.specializations.get(id);
    let frame = vm.frame_of(&args, 1)?;
    let continuation = match compile(vm, rest, policy)? {
        Some(entry) => Some(Continuation::Compiled(entry)),
        None if rest.hotness.is_refused.get() => {
            iterations.due.set(u64::MAX);
            None
        }
        None => rest.hotness.substitute_in(vm.epoch()).map(Continuation::Optimized),
    };
    Ok(continuation.map(|continuation| (continuation, frame)))
}

fn continuation_for(
    vm: &Vm,
    running: &Specialization,
    header: Block,
    live: &Liveness,
    types: &[Type],
) -> Outcome<Option<SpecializationId>> {
    let known = running.hotness.continuations.borrow().clone();
    let world = vm.world();
    for &(_, id) in known.iter().filter(|&&(block, id)| block == header && *vm.specializations.get(id).types == *types)
    {
        if vm.specializations.get(id).assumptions.hold_in(vm, world)? {
            return Ok(Some(id));
        }
    }
    if known.len() >= MOST_CONTINUATIONS {
        running.hotness.iterations.due.set(u64::MAX);
        return Ok(None);
    }
    let mut ir = rest_from(vm, &running.ir, header, live, types)?;
    let assumptions = Assumptions::new(world);
    fold_globals(vm, &mut ir, &assumptions, world)?;
    let rest = Specialization::new(vm, None, types, ir, Inlining::Never, assumptions);
    let id = vm.specializations.add(
        &vm.code_memory,
        Specialization {
            inherited_profile: Some(TypeProfile::of(running)),
            context: running.context,
            side_exits_taken: running.side_exits_taken,
            ..rest
        },
    );
    running.hotness.continuations.borrow_mut().push((header, id));
    Ok(Some(id))
}

/// The code from `start` on. It takes the live values, and then the contents of the live slots, which have these types.
pub(super) fn rest_from(vm: &Vm, whole: &Ir, start: Block, live: &Liveness, types: &[Type]) -> Outcome<Ir> {
    let mut ir = whole.clone();
    let own = whole.blocks[start].params.len();
    // In this order, no load that stands for a handler's argument is itself demoted.
    let start = osr_entry(&mut ir, start);
    let slots = demote_to_slots(&mut ir, &live.vars[own..]);
    let entry = &mut ir.blocks[Block::ENTRY];
    entry.params = Default::default();
    entry.statements = Default::default();
    entry.handler = Default::default();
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
