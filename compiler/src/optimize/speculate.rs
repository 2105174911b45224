//! In a loop, a call on unknown types that has only ever met one list of them gets a guard that leaves the function
//! when it fails: the rest then runs as a continuation. So the loop itself is compiled for exact types.
//! A loop with such calls that hasn't run yet is left to a continuation as a whole, which will learn their types.

use std::rc::Rc;

use fourtrack_runtime::ir::{Block, Cfg, Edge, Exit, Ir, Liveness, Op, Operand, Operands, Place, Var};
use fourtrack_runtime::primitives::ISA;
use fourtrack_runtime::{Type, Value};

use super::loops::{self, Loop};
use crate::Vm;
use crate::code::{CONTINUE_AT, SideExit, TypeProfile, cut_out};
use crate::infer::{Analysis, Lattice, Version};

/// Each exit lists all live values, so their number is bounded.
const MOST_GUARDS: usize = 200;
/// A side exit is a call, so only so many may follow one another.
const MOST_SIDE_EXITS: u8 = 3;

/// The IR must not have been optimized yet, since continuations are made from it.
pub(super) fn run(vm: &Vm, ir: &mut Ir, analysis: &Analysis, profile: &TypeProfile, version: &Version) -> bool {
    if profile.is_empty() || vm.specializations.get(version.specialization).side_exits_taken >= MOST_SIDE_EXITS {
        return false;
    }
    let cfg = Cfg::new(ir);
    let depths = loops::depths(&cfg);
    let untried: Vec<Block> =
        loops::find(&cfg).iter().filter_map(|found| untried_body(vm, ir, analysis, profile, found)).collect();
    type TypeGuard = (Block, Block, Vec<(Operand, Type)>);
    let mut guards: Vec<TypeGuard> = Vec::new();
    for block in ir
        .blocks
        .keys()
        .filter(|&block| depths[block] > 0 && analysis.is_reached(block) && !analysis.is_throwing(block))
    {
        let mut cut = Vec::new();
        for index in (0..ir.blocks[block].statements.len()).rev() {
            let var = ir.blocks[block].statements[index];
            if let Some(tests) =
                tests_for(vm, ir, analysis, profile, block, var).filter(|_| guards.len() + cut.len() < MOST_GUARDS)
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
    if guards.is_empty() && untried.is_empty() {
        return false;
    }
    let whole = Rc::new(ir.clone());
    let profile = Rc::new(profile.clone());
    let live = Liveness::of_values(ir, &Cfg::new(ir));
    // Makes `block` the way out to the code from `start` on, which has the handlers and notes this frame in a trace.
    let leave = |ir: &mut Ir, block: Block, start: Block| {
        let vars: Vec<Var> = whole.blocks[start].params.iter().chain(&live[start]).copied().collect();
        let number = vm.side_exits.add(SideExit::new(
            version.specialization,
            whole.clone(),
            start,
            vars.clone(),
            profile.clone(),
        ));
        let args: Operands =
            [Operand::Const(Value::int(number))].into_iter().chain(vars.into_iter().map(Operand::Var)).collect();
        let rest = ir.push(block, Op::Primitive(&CONTINUE_AT), &args, Place::NONE);
        ir.finish(block, Exit::Return(rest.into()), Place::NONE);
        ir.blocks[block].is_cold = true;
    };
    for (mut block, start, tests) in guards {
        let way_out = ir.add_block(None);
        leave(ir, way_out, start);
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
    for body in untried {
        ir.blocks[body].statements = Default::default();
        ir.blocks[body].handler = Default::default();
        leave(ir, body, body);
    }
    true
}

/// The first block with a call, in a loop that has made none. The header may well have run, over nothing.
fn untried_body(vm: &Vm, ir: &Ir, analysis: &Analysis, profile: &TypeProfile, found: &Loop) -> Option<Block> {
    let calls = || found.statements(ir).filter(|&(_, var)| matches!(ir.vars[var].op, Op::Call { passing: None, .. }));
    let is_dynamic = |(block, var): (Block, Var)| {
        let is_unknown = |arg: &Lattice| !arg.is_bottom() && arg.leaves(vm).is_none();
        analysis.is_reached(block)
            && !analysis.is_throwing(block)
            && analysis.resolution(var).is_none()
            && analysis.all_at(vm, block, &ir.vars[var].args).iter().any(is_unknown)
    };
    let is_untried = !calls().any(|(_, var)| profile.has_run(&ir.vars[var])) && calls().any(is_dynamic);
    calls().next().filter(|_| is_untried).map(|(block, _)| block)
}

fn tests_for(
    vm: &Vm,
    ir: &Ir,
    analysis: &Analysis,
    profile: &TypeProfile,
    block: Block,
    var: Var,
) -> Option<Vec<(Operand, Type)>> {
    let call = Some(&ir.vars[var]).filter(|call| matches!(call.op, Op::Call { passing: None, .. }))?;
    let known = analysis.all_at(vm, block, &call.args);
    let types = profile
        .only_list(vm, call, &known)
        .filter(|_| analysis.resolution(var).is_none() && analysis.is_settled(var))?;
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
