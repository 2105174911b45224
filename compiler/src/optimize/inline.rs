//! Copies the optimized code of small callees into their callers.

use fourtrack_runtime::ir::{Block, Cfg, Ir, Op, Operand};
use fourtrack_runtime::primitives::Hint;
use fourtrack_runtime::{Inlining, Intrinsic, Outcome};

use super::cost::CALL_COST;
use super::{loops, optimized_code};
use crate::code::{Specialization, has_loop_hint, intrinsic_of, splice};
use crate::infer::{Inference, Lattice, Version, VersionId};

/// What a callee may cost, outside loops and within them. Each constant argument raises that.
const ALLOWANCE: u32 = 36;
const ALLOWANCE_IN_LOOP: u32 = 90;
const BONUS_FOR_CONSTANT: u32 = 16;
const ALLOWANCE_ON_REQUEST: u32 = 600;
/// Cranelift's time grows faster than a function's size, so a caller this large takes only what is smaller than a call.
const LARGEST_CALLER: usize = 2500;
/// Each round inlines the calls that the last has brought in, so functions that call each other need an end.
const DEEPEST_NESTING: usize = 2;

/// What the inliner asks of the tier policy.
pub(crate) trait InliningPolicy {
    /// Code that must stay in the interpreter is not inlined into machine code either.
    fn may_inline(&self, callee: &Specialization) -> Outcome<bool>;
}

pub(super) fn run(inference: Inference, ir: &mut Ir, caller: &Version) -> Outcome<bool> {
    let vm = inference.vm;
    let mut changed = false;
    if !ir.statements().any(|(_, statement)| matches!(statement.op, Op::Invoke(_))) {
        return Ok(false);
    }
    // Threads and lanes take no loop that has a call in it.
    let allows_reordering = |statement| intrinsic_of(statement) == Intrinsic::Hint(Hint::Reorder);
    let has_hint = has_loop_hint(ir) || ir.statements().any(|(_, statement)| allows_reordering(statement));
    let depths = loops::depths(&Cfg::new(ir));
    // The code of a continuation runs once, apart from its loops. But a loop with a hint must see how its values start.
    let only_loops = vm.specializations.get(caller.specialization).inherited_profile.is_some() && !has_hint;
    let mut blocks: Vec<Block> = ir.blocks.keys().filter(|&block| !only_loops || depths[block] > 0).collect();
    blocks.sort_by_key(|&block| std::cmp::Reverse(depths[block]));
    for block in blocks {
        for index in (0..ir.blocks[block].statements.len()).rev() {
            let call = &ir.vars[ir.blocks[block].statements[index]];
            let Op::Invoke(id) = call.op else { continue };
            let version = vm.versions.get(VersionId::from_u32(id));
            let callee = vm.specializations.get(version.specialization);
            let known = |(arg, param): (&Operand, &Lattice)| {
                arg.constant().map_or_else(|| param.clone(), |value| Lattice::constant(vm, value))
            };
            let args: Box<[Lattice]> = call.args.iter().zip(&version.params).map(known).collect();
            let constants = args.iter().zip(&version.params).filter(|(arg, param)| arg != param).count();
            let nesting = ir.frames(call.place).filter(|(origin, _)| *origin == callee.ir.origin).count();
            let allowance = match callee.inlining {
                _ if nesting > DEEPEST_NESTING => continue,
                Inlining::Never => continue,
                _ if !vm.may_inline(callee)? => continue,
                _ if ir.vars.len() > LARGEST_CALLER => CALL_COST,
                Inlining::Always => ALLOWANCE_ON_REQUEST,
                Inlining::Auto if depths[block] > 0 && has_hint => ALLOWANCE_ON_REQUEST,
                Inlining::Auto if depths[block] > 0 => ALLOWANCE_IN_LOOP,
                Inlining::Auto => ALLOWANCE,
            } + BONUS_FOR_CONSTANT * constants.min(2) as u32;
            // A loop within a `try` runs neither on threads nor on lanes.
            if ir.blocks[block].handler.is_some() && has_loop_hint(&callee.ir) {
                continue;
            }
            // A handler within inlined code would put the callers' frames into the trace too early.
            if callee.ir.vars.len() > 3 * allowance as usize
                || callee.ir.blocks.values().any(|data| data.handler.is_some())
            {
                continue;
            }
            let mut optimized = optimized_code(vm, version, inference.world)?;
            // Constants may decide most of a callee. Going only one level deep keeps recursion from unrolling.
            if constants > 0
                && caller.is_general(vm)
                && optimized.as_ref().is_some_and(|general| (allowance + 1..u32::MAX).contains(&general.cost))
            {
                optimized = optimized_code(vm, inference.version_for(version, args)?, inference.world)?;
            }
            if let Some(optimized) = optimized.filter(|optimized| optimized.cost <= allowance) {
                splice(vm, ir, block, index, &optimized.ir);
                changed = true;
            }
        }
    }
    Ok(changed)
}
