//! Tidies the control-flow graph: skips empty blocks, and joins a block to its only predecessor.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Var};
use rustc_hash::FxHashMap;

/// Leaves the IR compact.
pub(super) fn simplify(ir: &mut Ir) {
    ir.tidy();
    if ir.blocks.len() > 1 && (merge_chains(ir) | skip_empty_blocks(ir) | merge_congruent_params(ir)) {
        ir.tidy();
    }
}

fn merge_chains(ir: &mut Ir) -> bool {
    let mut entries: SecondaryMap<Block, u32> = SecondaryMap::new();
    for edge in ir.blocks.values().flat_map(|data| data.edges()) {
        entries[edge.target] += 1;
    }
    let mut changed = false;
    for block in ir.blocks.keys() {
        while let Exit::Jump(edge) = &ir.blocks[block].exit
            && entries[edge.target] == 1
            && edge.target > block
            && ir.blocks[edge.target].handler == ir.blocks[block].handler
        {
            let Edge { target, args } = edge.clone();
            let params = std::mem::take(&mut ir.blocks[target].params);
            for (&param, arg) in params.iter().zip(args) {
                ir.replace(param, Op::Copy, &[arg]);
            }
            let statements = std::mem::take(&mut ir.blocks[target].statements);
            let exit = std::mem::replace(&mut ir.blocks[target].exit, Exit::Unreachable);
            ir.blocks[target].handler = None;
            ir.blocks[block].is_cold |= ir.blocks[target].is_cold && block != Block::ENTRY;
            ir.blocks[block].statements.extend(params.into_iter().chain(statements));
            ir.finish(block, exit, ir.blocks[target].exit_place);
            changed = true;
        }
    }
    changed
}

fn skip_empty_blocks(ir: &mut Ir) -> bool {
    let uses = ir.use_counts();
    // Where each empty block leads. Later blocks come first, so that a chain of them is skipped in one step.
    let mut shortcuts: SecondaryMap<Block, Option<Edge>> = SecondaryMap::new();
    let mut changed = false;
    for block in ir.blocks.keys().rev() {
        let data = &ir.blocks[block];
        let is_only_passed =
            |&param: &Var| data.exit.operands().filter(|&arg| arg == param.into()).count() == uses[param] as usize;
        let is_empty = data.statements.is_empty() && data.params.iter().all(is_only_passed);
        let mut exit = std::mem::replace(&mut ir.blocks[block].exit, Exit::Open);
        for edge in exit.edges_mut() {
            let Some(onward) = &shortcuts[edge.target] else { continue };
            let params = &ir.blocks[edge.target].params;
            let passed =
                |&arg: &Operand| params.iter().position(|&param| arg == param.into()).map_or(arg, |at| edge.args[at]);
            *edge = Edge { target: onward.target, args: onward.args.iter().map(passed).collect() };
            changed = true;
        }
        if let (true, Exit::Jump(edge)) = (is_empty, &exit) {
            shortcuts[block] = Some(edge.clone()).filter(|edge| edge.target != block);
        }
        ir.blocks[block].exit = exit;
    }
    changed
}

/// Two parameters that get the same value on every edge are one. A range's item and its state are such a pair.
fn merge_congruent_params(ir: &mut Ir) -> bool {
    let mut passed: SecondaryMap<Var, Vec<Operand>> = SecondaryMap::new();
    for edge in ir.blocks.values().flat_map(|data| data.edges()).filter(|edge| edge.args.len() > 1) {
        for (&param, &arg) in ir.blocks[edge.target].params.iter().zip(&edge.args) {
            passed[param].push(ir.source_of(arg));
        }
    }
    let mut pairs = Vec::new();
    for data in ir.blocks.values().skip(1) {
        let mut firsts: FxHashMap<&[Operand], Var> = FxHashMap::default();
        for &param in data.params.iter().filter(|&&param| !passed[param].is_empty()) {
            pairs.extend(
                Some((param, *firsts.entry(&passed[param]).or_insert(param))).filter(|&(_, first)| first != param),
            );
        }
    }
    for &(congruent, first) in pairs.iter() {
        ir.replace(congruent, Op::Copy, &[first.into()]);
    }
    ir.retain_params(|ir, param| matches!(ir.vars[param].op, Op::Param));
    !pairs.is_empty()
}

/// The blocks that are marked as cold, and those that only they lead to or that lead only to them.
/// The IR must be compact.
pub(crate) fn cold_blocks(ir: &Ir) -> SecondaryMap<Block, bool> {
    let mut is_cold = SecondaryMap::with_default(true);
    is_cold[Block::ENTRY] = false;
    for (block, data) in ir.blocks.iter() {
        if !is_cold[block] {
            let onward = data.edges().filter(|edge| edge.target > block);
            for edge in onward {
                is_cold[edge.target] = ir.blocks[edge.target].is_cold;
            }
        }
    }
    for (block, data) in ir.blocks.iter().skip(1).rev() {
        if matches!(data.exit, Exit::Branch { .. }) && data.exit.edges().all(|edge| is_cold[edge.target]) {
            is_cold[block] = true;
        }
    }
    is_cold
}
