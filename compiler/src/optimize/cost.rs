//! The cost model: roughly how many machine instructions some code takes.

use fourtrack_runtime::Intrinsic;
use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Statement};
use fourtrack_runtime::primitives::ArrayOp;

use crate::infer::Analysis;

pub(super) const CALL_COST: u32 = 6;

pub(super) fn cost_of_statement(statement: &Statement) -> u32 {
    match statement.op {
        Op::Copy | Op::Narrow(_) => 0,
        Op::Primitive(primitive) => match primitive.intrinsic {
            Intrinsic::Hint(_) => 0,
            Intrinsic::None | Intrinsic::Math | Intrinsic::Ephemeron | Intrinsic::Array(ArrayOp::New) => CALL_COST,
            Intrinsic::Array(_) | Intrinsic::NewStruct => 2,
            _ => 1,
        },
        Op::Call { .. } | Op::Invoke(_) => CALL_COST,
        _ => 2,
    }
}

/// What is on the way to a `throw` counts little, since it is kept out of the way.
pub(super) fn cost_of_code(ir: &Ir, analysis: &Analysis) -> u32 {
    let of_block = |block: Block| {
        let data = &ir.blocks[block];
        if analysis.is_throwing(block) {
            return data.statements.len() as u32;
        }
        let statements: u32 = data.statements.iter().map(|&var| cost_of_statement(&ir.vars[var])).sum();
        statements + u32::from(matches!(data.exit, Exit::Branch { .. }))
    };
    ir.blocks.keys().map(of_block).sum()
}
