//! Tidies the control-flow graph: skips empty blocks, and joins a block to its only predecessor.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Var};
use rustc_hash::FxHashMap;

/// Leaves the IR compact.
pub(super) fn simplify(ir: &mut Ir) {
    ir.tidy();
    if ir.blocks.len() > 1 && (merge_chains(ir) | skip_empty_blocks(ir) | merge_twin_params(ir)) {
        ir.tidy();
    }
}

fn merge_chains(ir: &mut Ir) -> bool {
    let mut entries: SecondaryMap<Block, u32> = SecondaryMap::new();
    ir.blocks.values().flat_map(|data| data.edges()).for_each(|edge| entries[edge.target] += 1);
    let mut changed = false;
    for block in ir.blocks.keys() {
        while let Exit::Jump(edge) = &ir.blocks[block].exit
            && entries[edge.target] == 1
            && edge.target > block
            && ir.blocks[edge.target].handler == ir.blocks[block].handler
        {
            let Edge { target, args } = edge.clone();
            let params = std::mem::take(&mut ir.blocks[target].params);
            params.iter().zip(args).for_each(|(&param, arg)| ir.replace(param, Op::Copy, &[arg]));
            let statements = std::mem::take(&mut ir.blocks[target].statements);
            let exit = std::mem::replace(&mut ir.blocks[target].exit, Exit::Unreachable);
            ir.blocks[target].handler = None;
            ir.blocks[block].is_rare |= ir.blocks[target].is_rare && block != Block::ENTRY;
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

/// Two parameters that get the same value on every edge are one. A range's item and its state are such twins.
fn merge_twin_params(ir: &mut Ir) -> bool {
    let mut passed: SecondaryMap<Var, Vec<Operand>> = SecondaryMap::new();
    for edge in ir.blocks.values().flat_map(|data| data.edges()).filter(|edge| edge.args.len() > 1) {
        ir.blocks[edge.target]
            .params
            .iter()
            .zip(&edge.args)
            .for_each(|(&param, &arg)| passed[param].push(ir.source_of(arg)));
    }
    let mut twins = Vec::new();
    for data in ir.blocks.values().skip(1) {
        let mut firsts: FxHashMap<&[Operand], Var> = FxHashMap::default();
        for &param in data.params.iter().filter(|&&param| !passed[param].is_empty()) {
            twins.extend(
                Some((param, *firsts.entry(&passed[param]).or_insert(param))).filter(|&(_, first)| first != param),
            );
        }
    }
    twins.iter().for_each(|&(twin, first)| ir.replace(twin, Op::Copy, &[first.into()]));
    ir.retain_params(|ir, param| matches!(ir.vars[param].op, Op::Param));
    !twins.is_empty()
}

/// The blocks that are marked as rare, and those that only they lead to or that lead only to them. The IR must be compact.
pub(crate) fn rare_blocks(ir: &Ir) -> SecondaryMap<Block, bool> {
    let mut is_rare = SecondaryMap::with_default(true);
    is_rare[Block::ENTRY] = false;
    for (block, data) in ir.blocks.iter() {
        if !is_rare[block] {
            let onward = data.edges().filter(|edge| edge.target > block);
            onward.for_each(|edge| is_rare[edge.target] = ir.blocks[edge.target].is_rare);
        }
    }
    for (block, data) in ir.blocks.iter().skip(1).rev() {
        if matches!(data.exit, Exit::Branch { .. }) && data.exit.edges().all(|edge| is_rare[edge.target]) {
            is_rare[block] = true;
        }
    }
    is_rare
}
