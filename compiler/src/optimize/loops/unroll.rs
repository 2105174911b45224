//! Full unrolling: replaces a short loop with a constant number of iterations by a copy of its body for each.
//!
//! The counter is then a constant in each copy, which decides the tests on it and the items that it picks from tuples.
//!
//! The copies keep the loop's test, and the last one leads to the loop as written.
//! So the count only decides whether this pays. Folding then finds that nothing reaches the loop.

use fourtrack_runtime::ir::{Block, Ir, Op, Operand, promote_slots};
use fourtrack_runtime::primitives::Hint;
use fourtrack_runtime::{Intrinsic, Outcome, Runtime};

use super::counted::LoopAnalysis;
use super::{Counted, Loop, LoopForest, copy_loop, has_loop};
use crate::code::{demote_blocks, intrinsic_of};
use crate::infer::Analysis;
use crate::optimize::cost::cost_of_statement;

/// A longer loop over arrays is better left to lanes, with its bounds checked ahead.
const MOST_ITERATIONS_OVER_ARRAYS: u32 = 16;
const MOST_ITERATIONS: u32 = 64;
/// What all the copies of one loop may cost.
const ALLOWANCE: u32 = 320;
/// Cranelift's time grows faster than a function's size.
const LARGEST_FUNCTION: usize = 2500;

/// The IR must be compact.
pub(in crate::optimize) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> Outcome<bool> {
    if !has_loop(ir) {
        return Ok(false);
    }
    let forest = LoopForest::of(ir);
    let mut size = ir.vars.len();
    let mut chosen: Vec<(&Loop, u32)> = Vec::new();
    for found in forest.innermost() {
        let loop_analysis = forest.analyze(rt, ir, analysis, found);
        let Some(copies) = loop_analysis.worthwhile_copies() else { continue };
        size += copies as usize * found.statements(ir).count();
        chosen.extend((size <= LARGEST_FUNCTION).then_some((found, copies)));
    }
    if chosen.is_empty() {
        return Ok(false);
    }
    demote_blocks(ir, &chosen.iter().flat_map(|(found, _)| found.blocks.iter().copied()).collect::<Vec<_>>());
    for (found, copies) in chosen {
        peel(ir, found, copies);
    }
    promote_slots(rt.limits(), ir, true)?;
    Ok(true)
}

impl LoopAnalysis<'_> {
    fn worthwhile_copies(self) -> Option<u32> {
        let counted = self.counted()?;
        let copies = self.most_passes(&counted)?;
        let mut cost = self.found.blocks.len() as u32 - 1;
        let mut has_call = false;
        let mut picks_item = false;
        let mut wants_lanes = false;
        for (_, var) in self.found.statements(self.ir) {
            let statement = &self.ir.vars[var];
            match intrinsic_of(statement) {
                Intrinsic::Hint(Hint::Reorder) => wants_lanes = true,
                Intrinsic::Hint(_) => return None,
                Intrinsic::Array(_) if copies > MOST_ITERATIONS_OVER_ARRAYS => return None,
                Intrinsic::GetField => picks_item |= self.is_inside(statement.args[1]),
                _ => {}
            }
            has_call |= matches!(statement.op, Op::Call { .. } | Op::Invoke(_));
            cost += cost_of_statement(statement);
        }
        // Beside a call, counting costs nothing worth saving. But an item of known type may decide the call.
        (cost * copies <= ALLOWANCE && (picks_item || !has_call && !wants_lanes)).then_some(copies)
    }

    /// How often the header runs at most, if that is a small constant.
    fn most_passes(self, counted: &Counted) -> Option<u32> {
        let header = self.found.header;
        let position = counted.position(self.ir, self.found);
        let outside = self.cfg.predecessors[header].iter().filter(|&&from| !self.found.contains(from));
        let entries = outside.flat_map(|&from| self.ir.blocks[from].edges()).filter(|edge| edge.target == header);
        let mut firsts = entries.map(|edge| edge.args[position]);
        let first @ Operand::Const(value) = firsts.next()? else { return None };
        if firsts.any(|other| other != first) || !counted.end.last.terms.is_empty() {
            return None;
        }
        let steps = counted.end.last.constant.checked_sub(value.as_int()?)?.checked_div(counted.step)?;
        let passes = u32::try_from(steps).ok()?.checked_add(1 + u32::from(counted.end.is_passed))?;
        (passes <= MOST_ITERATIONS).then_some(passes)
    }
}

/// Puts copies of a loop's first iterations before it. Its blocks must have been demoted.
fn peel(ir: &mut Ir, found: &Loop, count: u32) {
    let outside: Vec<Block> = ir.blocks.keys().filter(|&block| !found.contains(block)).collect();
    let mut next = found.header;
    for _ in 0..count {
        let copy_of = copy_loop(ir, found);
        for copy in found.blocks.iter().map(|&block| copy_of(block)) {
            for edge in ir.blocks[copy].edges_mut().filter(|edge| edge.target == copy_of(found.header)) {
                edge.target = next;
            }
            // Left in a copy, `@simd` would hold for the loop around this one.
            let vars = &ir.vars;
            ir.blocks[copy].statements.retain(|&var| intrinsic_of(&vars[var]) != Intrinsic::Hint(Hint::Reorder));
        }
        next = copy_of(found.header);
    }
    for block in outside {
        for edge in ir.blocks[block].edges_mut().filter(|edge| edge.target == found.header) {
            edge.target = next;
        }
    }
}
