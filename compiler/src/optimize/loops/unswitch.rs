//! Loop unswitching: takes a branch that no iteration changes out of a short loop, which gets a copy for each answer.
//!
//! The copies are straight code more often, so their invariants can be hoisted, and they may run on SIMD lanes.
//! For example, `x << n` tests the sign of `n`, and a sort tests its direction in each comparison.

use fourtrack_runtime::ir::{Block, Cfg, Exit, Ir, Op, Operand, promote_slots};
use fourtrack_runtime::{Intrinsic, Outcome, Runtime, Type, Value};

use super::counted::LoopAnalysis;
use super::{Loop, LoopForest, add_preheader, copy_loop, make_guard};
use crate::code::{definition, demote_blocks, has_loop_hint, intrinsic_of};
use crate::infer::Analysis;
use crate::optimize::cold_blocks;
use crate::optimize::cost::cost_of_statement;

/// In a dearer loop one predictable branch is not worth the time to compile a copy.
const DEAREST_LOOP: u32 = 48;

struct Switch<'a> {
    found: &'a Loop,
    condition: Operand,
    /// The blocks that branch on the condition.
    tests: Vec<Block>,
}

/// The IR must be compact.
pub(in crate::optimize) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> Outcome<bool> {
    // A hint's remark speaks of the loop as it was written.
    if has_loop_hint(ir) {
        return Ok(false);
    }
    let forest = LoopForest::of(ir);
    let is_cold = cold_blocks(ir);
    let innermost = forest.innermost().filter(|found| !is_cold[found.header]);
    let switch_of = |found| switch(found, forest.analyze(rt, ir, analysis, found));
    let switches: Vec<Switch> = innermost.filter_map(switch_of).collect();
    if switches.is_empty() {
        return Ok(false);
    }
    // A condition may come from an earlier loop, so all guards are made before that goes through slots.
    let guards: Vec<Block> = switches.iter().map(|switch| add_guard(ir, &forest.cfg, switch)).collect();
    demote_blocks(ir, &switches.iter().flat_map(|it| it.found.blocks.iter().copied()).collect::<Vec<_>>());
    for (switch, guard) in switches.iter().zip(guards) {
        add_copy(ir, switch, guard);
    }
    promote_slots(rt.limits(), ir, true)?;
    Ok(true)
}

fn switch<'a>(found: &'a Loop, loop_analysis: LoopAnalysis) -> Option<Switch<'a>> {
    let ir = loop_analysis.ir;
    let statements = || found.statements(ir).map(|(_, var)| &ir.vars[var]);
    if statements().map(cost_of_statement).sum::<u32>() > DEAREST_LOOP
        || statements().any(|statement| matches!(statement.op, Op::Call { .. }))
        || found.blocks.iter().any(|&block| ir.blocks[block].handler.is_some())
    {
        return None;
    }
    let invariant_condition = |block: Block| {
        let exit = &ir.blocks[block].exit;
        let &Exit::Branch { condition, .. } = exit else { return None };
        // What such a test tells about a type would be lost with it.
        let narrows = matches!(
            intrinsic_of(definition(ir, condition)?),
            Intrinsic::Isa | Intrinsic::Identical | Intrinsic::NotIdentical
        );
        let is_invariant = !loop_analysis.is_inside(condition) && loop_analysis.type_of(condition) == Type::BOOL;
        (is_invariant && !narrows && exit.edges().all(|edge| found.contains(edge.target))).then_some(condition)
    };
    let condition = found.blocks.iter().find_map(|&block| invariant_condition(block))?;
    let tests = found.blocks.iter().copied().filter(|&block| invariant_condition(block) == Some(condition));
    Some(Switch { found, condition, tests: tests.collect() })
}

fn add_guard(ir: &mut Ir, cfg: &Cfg, switch: &Switch) -> Block {
    let guard = add_preheader(ir, cfg, switch.found);
    make_guard(ir, guard, switch.condition);
    guard
}

/// The copy runs if the condition holds. The loop's blocks must have been demoted.
fn add_copy(ir: &mut Ir, switch: &Switch, guard: Block) {
    let copy_of = copy_loop(ir, switch.found);
    if let Exit::Branch { then, .. } = &mut ir.blocks[guard].exit {
        then.target = copy_of(switch.found.header);
    }
    for (block, answer) in switch.tests.iter().flat_map(|&test| [(copy_of(test), true), (test, false)]) {
        if let Exit::Branch { condition, .. } = &mut ir.blocks[block].exit {
            *condition = Operand::Const(Value::bool(answer));
        }
    }
}
