//! Small edits that several passes make.

use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Operands, Place, Statement, Var, demote_to_slots};
use fourtrack_runtime::primitives::GETFIELD;
use fourtrack_runtime::{Intrinsic, Primitive, Value};
use rustc_hash::FxHashMap;

/// Takes out the statement at `index`, and moves those after it to a new block, whose parameter stands for its result.
/// The old block is left open.
pub(super) fn cut_out(ir: &mut Ir, block: Block, index: usize) -> (Statement, Block) {
    let rest = ir.add_block(ir.blocks[block].handler.clone());
    ir.blocks[rest].statements = ir.blocks[block].statements.split_off(index + 1);
    let var = ir.blocks[block].statements.remove(index);
    let exit = std::mem::replace(&mut ir.blocks[block].exit, Exit::Open);
    ir.finish(rest, exit, ir.blocks[block].exit_place);
    ir.blocks[rest].params.push(var);
    let statement = ir.vars[var].clone();
    ir.replace(var, Op::Param, &[]);
    (statement, rest)
}

pub(super) fn jump(target: Block, args: &[Operand]) -> Exit {
    Exit::Jump(Edge { target, args: args.to_vec() })
}

/// Makes statements, which the caller then puts into a block.
pub(super) struct Emitter<'a> {
    pub ir: &'a mut Ir,
    pub made: &'a mut Vec<Var>,
    pub place: Place,
}

impl Emitter<'_> {
    pub fn emit(&mut self, op: Op, args: &[Operand]) -> Operand {
        let var = self.ir.make(op, args, self.place);
        self.made.push(var);
        var.into()
    }

    pub fn primitive(&mut self, primitive: &'static Primitive, args: &[Operand]) -> Operand {
        self.emit(Op::Primitive(primitive), args)
    }

    pub fn field(&mut self, of: Operand, index: usize) -> Operand {
        self.primitive(&GETFIELD, &[of, Operand::Const(Value::int(index as i64 + 1))])
    }

    pub fn fields(&mut self, of: Operand, indices: std::ops::Range<usize>) -> Operands {
        indices.map(|index| self.field(of, index)).collect()
    }
}

pub(super) fn intrinsic_of(statement: &Statement) -> Intrinsic {
    if let Op::Primitive(primitive) = statement.op { primitive.intrinsic } else { Intrinsic::None }
}

/// The statement that made a value, looking through copies and narrowing.
pub(super) fn definition(ir: &Ir, mut operand: Operand) -> Option<&Statement> {
    loop {
        let statement = &ir.vars[operand.var()?];
        match statement.op {
            Op::Copy | Op::Narrow(_) => operand = statement.args[0],
            _ => return Some(statement),
        }
    }
}

/// Passes what these blocks define through slots, so that they can be copied.
pub(super) fn demote_blocks(ir: &mut Ir, blocks: &[Block]) {
    let defined = blocks.iter().flat_map(|&block| ir.blocks[block].params.iter().chain(&ir.blocks[block].statements));
    let defined: Vec<Var> = defined.copied().collect();
    demote_to_slots(ir, &defined);
}

/// The block must have been demoted.
pub(super) fn copy_block(ir: &mut Ir, block: Block) -> Block {
    let mut data = ir.blocks[block].clone();
    let mut renamed: FxHashMap<Var, Var> = FxHashMap::default();
    let rename = |renamed: &FxHashMap<Var, Var>, operand: &mut Operand| {
        *operand = operand.var().and_then(|var| renamed.get(&var)).map_or(*operand, |&new| new.into());
    };
    for var in data.params.iter_mut().chain(&mut data.statements) {
        let mut statement = ir.vars[*var].clone();
        statement.args.iter_mut().for_each(|arg| rename(&renamed, arg));
        let new = ir.vars.push(statement);
        renamed.insert(std::mem::replace(var, new), new);
    }
    data.exit.for_each_operand(|operand| rename(&renamed, operand));
    data.handler.iter_mut().flat_map(|edge| &mut edge.args).for_each(|arg| rename(&renamed, arg));
    ir.blocks.push(data)
}

pub(super) fn copy_blocks(ir: &mut Ir, blocks: &[Block]) -> Vec<Block> {
    demote_blocks(ir, blocks);
    blocks.iter().map(|&block| copy_block(ir, block)).collect()
}
