//! In a loop, a call on unknown types that has only ever met one list of them gets a guard that leaves the function
//! when it fails: the rest then runs as a continuation. So the loop itself is compiled for exact types.

use std::rc::Rc;

use fourtrack_runtime::ir::{Block, Cfg, Edge, Exit, Ir, Liveness, Op, Operand, Operands, Place, Var};
use fourtrack_runtime::primitives::ISA;
use fourtrack_runtime::{Type, Value};

use super::dispatch::Hints;
use super::edit::cut_out;
use super::loops;
use crate::Vm;
use crate::infer::{Analysis, Version};
use crate::tiers::{CONTINUE_AT, SideExit};

/// Each exit lists all live values, so their number is bounded.
const MOST_GUARDS: usize = 200;

/// The IR must not have been optimized yet, since continuations are made from it.
pub(super) fn run(vm: &Vm, ir: &mut Ir, analysis: &Analysis, hints: &Hints, version: &Version) -> bool {
    if hints.is_empty() {
        return false;
    }
    let depths = loops::depths(&Cfg::new(ir));
    let mut guards: Vec<(Block, Block, Vec<(Operand, Type)>)> = Vec::new();
    for block in
        ir.blocks.keys().filter(|&block| depths[block] > 0 && analysis.is_reached(block) && !analysis.is_doomed(block))
    {
        let mut cut = Vec::new();
        for index in (0..ir.blocks[block].statements.len()).rev() {
            let var = ir.blocks[block].statements[index];
            if let Some(tests) =
                tests_for(vm, ir, analysis, hints, block, var).filter(|_| guards.len() + cut.len() < MOST_GUARDS)
            {
                cut.push((split_before(ir, block, index), tests));
            }
        }
        // Each guard ends the block before the one that starts with its call.
        let mut before = block;
        for (start, tests) in cut.into_iter().rev() {
            guards.push((std::mem::replace(&mut before, start), start, tests));
        }
    }
    if guards.is_empty() {
        return false;
    }
    let (whole, hints) = (Rc::new(ir.clone()), Rc::new(hints.clone()));
    let live = Liveness::of_values(ir, &Cfg::new(ir));
    for (mut block, start, tests) in guards {
        let vars = live[start].clone();
        let exit = SideExit::new(version.specialization, whole.clone(), start, vars.clone(), hints.clone());
        let args: Operands = [Operand::Const(Value::int(vm.add_side_exit(exit)))]
            .into_iter()
            .chain(vars.into_iter().map(Operand::Var))
            .collect();
        // The continuation has the handlers, and notes this frame in a trace.
        let way_out = ir.add_block(None);
        let rest = ir.push(way_out, Op::Primitive(&CONTINUE_AT), &args, Place::NONE);
        let result = ir.push(way_out, Op::Narrow(version.result().ty()), &[rest.into()], Place::NONE);
        ir.finish(way_out, Exit::Return(result.into()), Place::NONE);
        for (operand, ty) in tests {
            let condition =
                ir.push(block, Op::Primitive(&ISA), &[operand, Operand::Const(vm.type_value(ty))], Place::NONE).into();
            let passed = ir.add_block(ir.blocks[block].handler.clone());
            ir.finish(
                block,
                Exit::Branch { condition, then: Edge::to(passed), otherwise: Edge::to(way_out) },
                Place::NONE,
            );
            block = passed;
        }
        ir.finish(block, Exit::Jump(Edge::to(start)), Place::NONE);
    }
    true
}

fn tests_for(
    vm: &Vm,
    ir: &Ir,
    analysis: &Analysis,
    hints: &Hints,
    block: Block,
    var: Var,
) -> Option<Vec<(Operand, Type)>> {
    let call = Some(&ir.vars[var]).filter(|call| matches!(call.op, Op::Call { passing: None, .. }))?;
    let known = analysis.all_at(vm, block, &call.args);
    let types =
        hints.only_list(vm, call, &known).filter(|_| analysis.resolution(var).is_none() && analysis.is_settled(var))?;
    let tests = call.args.iter().zip(&known).zip(types).filter(|((_, known), _)| known.leaf(vm).is_none());
    Some(tests.map(|((&arg, _), &ty)| (arg, ty)).collect::<Vec<_>>()).filter(|tests| !tests.is_empty())
}

/// Moves the statements from `index` on to a new block, which the old one jumps to.
fn split_before(ir: &mut Ir, block: Block, index: usize) -> Block {
    let (statement, rest) = cut_out(ir, block, index);
    let var = ir.blocks[rest].params.remove(0);
    ir.blocks[rest].statements.insert(0, var);
    ir.finish(block, Exit::Jump(Edge::to(rest)), statement.place);
    ir.vars[var] = statement;
    rest
}
