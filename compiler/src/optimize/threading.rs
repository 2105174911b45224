//! Jump threading: an edge that decides the test at the end of a short block gets its own copy of the block, without
//! the test. This is what turns `iterate` and the check of its result into a bare loop.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Var, promote_slots};
use fourtrack_runtime::primitives::IntOp;
use fourtrack_runtime::{Intrinsic, Outcome, Runtime, Value};
use rustc_hash::FxHashMap;

use crate::code::{copy_block, demote_blocks};
use crate::infer::{Analysis, Lattice, result_of};

const LONGEST_COPIED_BLOCK: usize = 6;

struct Thread {
    from: Block,
    /// Which of its exit's edges.
    edge: usize,
    through: Block,
    answer: bool,
}

pub(super) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> Outcome<bool> {
    let mut entries: SecondaryMap<Block, u32> = SecondaryMap::new();
    for edge in ir.blocks.values().flat_map(|data| data.edges()) {
        entries[edge.target] += 1;
    }
    let mut threads = Vec::new();
    for (from, data) in ir.blocks.iter().filter(|&(block, _)| analysis.is_reached(block)) {
        for (number, edge) in
            data.exit.edges().enumerate().filter(|(_, edge)| entries[edge.target] > 1 && edge.target != from)
        {
            let known = |operand: Operand| analysis.on_edge(rt, ir, from, number, operand);
            let answer = answer_on(rt, ir, analysis, edge, known)?;
            threads.extend(answer.map(|answer| Thread { from, edge: number, through: edge.target, answer }));
        }
    }
    if threads.is_empty() {
        return Ok(false);
    }
    let mut copied: Vec<Block> = threads.iter().map(|thread| thread.through).collect();
    copied.sort_unstable();
    copied.dedup();
    demote_blocks(ir, &copied);
    let mut copies: FxHashMap<(Block, bool), Block> = FxHashMap::default();
    for Thread { from, edge, through, answer } in threads {
        let copy = *copies.entry((through, answer)).or_insert_with(|| copy_without_test(ir, through, answer));
        ir.blocks[from].exit.edges_mut().nth(edge).expect("the edge was found there").target = copy;
    }
    promote_slots(rt.limits(), ir, true)?;
    Ok(true)
}

/// Which way the target's branch goes when it is entered by this edge. Only tests of types and of identity count:
/// arithmetic on a loop's first values would peel off one iteration after another.
fn answer_on(
    rt: &Runtime,
    ir: &Ir,
    analysis: &Analysis,
    edge: &Edge,
    on_edge: impl Fn(Operand) -> Lattice,
) -> Outcome<Option<bool>> {
    let data = &ir.blocks[edge.target];
    let (Exit::Branch { condition, .. }, ..=LONGEST_COPIED_BLOCK) = (&data.exit, data.statements.len()) else {
        return Ok(None);
    };
    let mut local: Vec<(Var, Lattice)> =
        data.params.iter().zip(&edge.args).map(|(&param, &arg)| (param, on_edge(arg))).collect();
    let known = |local: &[(Var, Lattice)], operand: Operand| {
        local
            .iter()
            .find(|(var, _)| operand == (*var).into())
            .map_or_else(|| on_edge(operand), |(_, known)| known.clone())
    };
    for &var in &data.statements {
        let statement = &ir.vars[var];
        let args: Vec<Lattice> = statement.args.iter().map(|&arg| known(&local, arg)).collect();
        let result = match statement.op {
            Op::Narrow(ty) => args[0].meet(rt, ty),
            Op::Primitive(primitive) if is_test(primitive.intrinsic) => result_of(rt, primitive, &args)?,
            Op::Call { .. } | Op::Invoke(_) => return Ok(None),
            _ => analysis.of(var.into()),
        };
        local.push((var, result));
    }
    Ok(known(&local, *condition).as_const().and_then(Value::as_bool))
}

fn is_test(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Intrinsic::Isa | Intrinsic::Identical | Intrinsic::NotIdentical | Intrinsic::Int(IntOp::Not))
}

fn copy_without_test(ir: &mut Ir, block: Block, answer: bool) -> Block {
    let copy = copy_block(ir, block);
    let Exit::Branch { then, otherwise, .. } = &ir.blocks[copy].exit else {
        unreachable!("the block ends with a test")
    };
    ir.blocks[copy].exit = Exit::Jump(if answer { then.clone() } else { otherwise.clone() });
    copy
}
