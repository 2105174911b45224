//! Copies the optimized code of small callees into their callers.

use cranelift_entity::EntityRef;
use fourtrack_runtime::ir::{Block, Cfg, Exit, Inlined, Ir, Op, Operand, Place, Slot, Statement, Var};
use fourtrack_runtime::primitives::ArrayOp;
use fourtrack_runtime::{Inlining, Intrinsic, Outcome, Runtime};

use super::edit::{cut_out, jump};
use super::loops;
use crate::infer::{Analysis, Inference, Lattice, Version, VersionId};
use crate::tiers::Policy;

/// What a callee may cost, outside loops and within them. Each constant argument raises that.
const ALLOWANCE: u32 = 36;
const ALLOWANCE_IN_LOOP: u32 = 90;
const BONUS_FOR_CONSTANT: u32 = 16;
const ALLOWANCE_ON_REQUEST: u32 = 600;
/// Cranelift's time grows faster than a function's size, so a caller this large takes only what is smaller than a call.
const LARGEST_CALLER: usize = 2500;
const CALL_COST: u32 = 6;
/// Each round inlines the calls that the last has brought in, so functions that call each other need an end.
const DEEPEST_NESTING: usize = 2;

pub(super) fn run(inference: Inference, ir: &mut Ir, caller: &Version) -> Outcome<bool> {
    let (vm, mut changed) = (inference.vm, false);
    if !ir.statements().any(|(_, statement)| matches!(statement.op, Op::Invoke(_))) {
        return Ok(false);
    }
    // Threads and lanes take no loop that has a call in it.
    let is_marked = ir.statements().any(|(_, statement)| loops::is_wish(statement));
    let depths = loops::depths(&Cfg::new(ir));
    // The code of a continuation runs once, apart from its loops. But a marked loop must see how its values start.
    let only_loops = vm.specialization(caller.specialization).inherited.is_some() && !is_marked;
    let mut blocks: Vec<Block> = ir.blocks.keys().filter(|&block| !only_loops || depths[block] > 0).collect();
    blocks.sort_by_key(|&block| std::cmp::Reverse(depths[block]));
    for block in blocks {
        for index in (0..ir.blocks[block].statements.len()).rev() {
            let call = &ir.vars[ir.blocks[block].statements[index]];
            let Op::Invoke(id) = call.op else { continue };
            let version = vm.version(VersionId::from_u32(id));
            let callee = vm.specialization(version.specialization);
            let known = |(arg, param): (&Operand, &Lattice)| {
                arg.constant().map_or_else(|| param.clone(), |value| Lattice::constant(vm, value))
            };
            let args: Box<[Lattice]> = call.args.iter().zip(&version.params).map(known).collect();
            let constants = args.iter().zip(&version.params).filter(|(arg, param)| arg != param).count();
            let nesting = ir.frames(call.place).filter(|(origin, _)| *origin == callee.ir.origin).count();
            let allowance = match callee.inlining {
                _ if nesting > DEEPEST_NESTING => continue,
                Inlining::Never => continue,
                _ if vm.policy(callee)? == Policy::Never => continue,
                _ if ir.vars.len() > LARGEST_CALLER => CALL_COST,
                Inlining::Always => ALLOWANCE_ON_REQUEST,
                Inlining::Auto if depths[block] > 0 && is_marked => ALLOWANCE_ON_REQUEST,
                Inlining::Auto if depths[block] > 0 => ALLOWANCE_IN_LOOP,
                Inlining::Auto => ALLOWANCE,
            } + BONUS_FOR_CONSTANT * constants.min(2) as u32;
            // A handler within inlined code would put the callers' frames into the trace too early.
            if callee.ir.vars.len() > 3 * allowance as usize
                || callee.ir.blocks.values().any(|data| data.handler.is_some())
            {
                continue;
            }
            let mut optimized = vm.optimized(version, inference.world)?;
            // Constants may decide most of a callee. Going only one level deep keeps recursion from unrolling.
            if constants > 0
                && caller.is_general(vm)
                && optimized.as_ref().is_some_and(|general| (allowance + 1..u32::MAX).contains(&general.cost))
            {
                optimized = vm.optimized(inference.version_for(version, args)?, inference.world)?;
            }
            if let Some(optimized) = optimized.filter(|optimized| optimized.cost <= allowance) {
                splice(vm, ir, block, index, &optimized.ir);
                changed = true;
            }
        }
    }
    Ok(changed)
}

/// Roughly the number of machine instructions on the paths that return.
pub(super) fn cost(ir: &Ir, analysis: &Analysis) -> u32 {
    let of_statement = |&var: &Var| match ir.vars[var].op {
        Op::Copy | Op::Narrow(_) => 0,
        Op::Primitive(primitive) => match primitive.intrinsic {
            Intrinsic::Mark(_) => 0,
            Intrinsic::None | Intrinsic::Math | Intrinsic::Array(ArrayOp::New) => CALL_COST,
            Intrinsic::Array(_) | Intrinsic::NewStruct => 2,
            _ => 1,
        },
        Op::Call { .. } | Op::Invoke(_) => CALL_COST,
        _ => 2,
    };
    let of_block = |block: Block| match (&ir.blocks[block], analysis.is_doomed(block)) {
        (data, true) => data.statements.len() as u32,
        (data, false) => {
            data.statements.iter().map(of_statement).sum::<u32>() + u32::from(matches!(data.exit, Exit::Branch { .. }))
        }
    };
    ir.blocks.keys().map(of_block).sum()
}

/// Replaces the call at `index` by the callee's code, whose parameters get the call's operands.
pub(crate) fn splice(rt: &Runtime, ir: &mut Ir, block: Block, index: usize, callee: &Ir) {
    let (call, rest) = cut_out(ir, block, index);
    let frame = ir.inlined.push((callee.origin, call.place));
    let place = |place: Place| Place {
        inlined: Some(place.inlined.map_or(frame, |inner| Inlined::new(frame.index() + 1 + inner.index()))),
        ..place
    };
    callee.inlined.values().for_each(|&(origin, at)| _ = ir.inlined.push((origin, place(at))));
    let (first_var, first_block, first_slot) = (ir.vars.len(), ir.blocks.len(), ir.slots.len());
    callee.slots.values().for_each(|&name| _ = ir.slots.push(name));
    let (var, roots) = (|var: Var| Var::new(first_var + var.index()), ir.roots.clone());
    let operand = |operand: &mut Operand| match operand {
        Operand::Var(old) => *old = var(*old),
        Operand::Const(value) => _ = roots.add(rt, *value),
    };
    for statement in callee.vars.values() {
        let mut copy = Statement { place: place(statement.place), ..statement.clone() };
        copy.args.iter_mut().for_each(operand);
        if let Op::Load(slot) | Op::Store(slot) = &mut copy.op {
            *slot = Slot::new(first_slot + slot.index());
        }
        ir.vars.push(copy);
    }
    for data in callee.blocks.values() {
        let mut copy = data.clone();
        copy.params.iter_mut().chain(&mut copy.statements).for_each(|old| *old = var(*old));
        copy.exit.for_each_operand(operand);
        copy.handler.iter_mut().flat_map(|edge| &mut edge.args).for_each(operand);
        copy.edges_mut().for_each(|edge| edge.target = Block::new(first_block + edge.target.index()));
        if let Exit::Return(result) = copy.exit {
            copy.exit = jump(rest, &[result]);
        }
        copy.handler = copy.handler.or_else(|| ir.blocks[block].handler.clone());
        copy.exit_place = place(copy.exit_place);
        ir.blocks.push(copy);
    }
    ir.finish(block, jump(Block::new(first_block), &call.args), call.place);
}
