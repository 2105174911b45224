//! Small edits and tests of the IR, which overlays and several passes make.

use cranelift_entity::EntityRef;
use fourtrack_runtime::ir::{
    Block, Edge, Exit, Inlined, Ir, Op, Operand, Operands, Place, Slot, Statement, Var, demote_to_slots,
};
use fourtrack_runtime::primitives::{GETFIELD, Hint};
use fourtrack_runtime::{Intrinsic, Primitive, Runtime, Value};
use rustc_hash::FxHashMap;

/// Takes out the statement at `index`, and moves those after it to a new block, whose parameter stands for its result.
/// The old block is left open.
pub(crate) fn cut_out(ir: &mut Ir, block: Block, index: usize) -> (Statement, Block) {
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

pub(crate) fn jump(target: Block, args: &[Operand]) -> Exit {
    Exit::Jump(Edge { target, args: args.to_vec() })
}

/// Makes statements, which the caller then puts into a block.
pub(crate) struct StatementBuilder<'a> {
    pub ir: &'a mut Ir,
    pub made: &'a mut Vec<Var>,
    pub place: Place,
}

impl StatementBuilder<'_> {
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

pub(crate) fn intrinsic_of(statement: &Statement) -> Intrinsic {
    if let Op::Primitive(primitive) = statement.op { primitive.intrinsic } else { Intrinsic::None }
}

/// The statement that made a value, looking through copies and narrowing.
pub(crate) fn definition(ir: &Ir, mut operand: Operand) -> Option<&Statement> {
    loop {
        let statement = &ir.vars[operand.var()?];
        match statement.op {
            Op::Copy | Op::Narrow(_) => operand = statement.args[0],
            _ => return Some(statement),
        }
    }
}

/// Passes what these blocks define through slots, so that they can be copied.
pub(crate) fn demote_blocks(ir: &mut Ir, blocks: &[Block]) {
    let defined = blocks.iter().flat_map(|&block| ir.blocks[block].params.iter().chain(&ir.blocks[block].statements));
    let defined: Vec<Var> = defined.copied().collect();
    demote_to_slots(ir, &defined);
}

/// The block must have been demoted.
pub(crate) fn copy_block(ir: &mut Ir, block: Block) -> Block {
    let mut data = ir.blocks[block].clone();
    let mut renamed: FxHashMap<Var, Var> = FxHashMap::default();
    let rename = |renamed: &FxHashMap<Var, Var>, operand: &mut Operand| {
        *operand = operand.var().and_then(|var| renamed.get(&var)).map_or(*operand, |&new| new.into());
    };
    for var in data.params.iter_mut().chain(&mut data.statements) {
        let mut statement = ir.vars[*var].clone();
        for arg in statement.args.iter_mut() {
            rename(&renamed, arg);
        }
        let new = ir.vars.push(statement);
        renamed.insert(std::mem::replace(var, new), new);
    }
    data.exit.for_each_operand(|operand| rename(&renamed, operand));
    for arg in data.handler.iter_mut().flat_map(|edge| &mut edge.args) {
        rename(&renamed, arg);
    }
    ir.blocks.push(data)
}

pub(crate) fn copy_blocks(ir: &mut Ir, blocks: &[Block]) -> Vec<Block> {
    demote_blocks(ir, blocks);
    blocks.iter().map(|&block| copy_block(ir, block)).collect()
}

/// Whether a statement asks for threads or lanes.
pub(crate) fn is_loop_hint(statement: &Statement) -> bool {
    matches!(intrinsic_of(statement), Intrinsic::Hint(Hint::Threads | Hint::Simd))
}

pub(crate) fn has_loop_hint(ir: &Ir) -> bool {
    ir.statements().any(|(_, statement)| is_loop_hint(statement))
}

/// Replaces the call at `index` by the callee's code, whose parameters get the call's operands.
pub(crate) fn splice(rt: &Runtime, ir: &mut Ir, block: Block, index: usize, callee: &Ir) {
    let (call, rest) = cut_out(ir, block, index);
    let frame = ir.inlined.push((callee.origin, call.place));
    let place = |place: Place| Place {
        inlined: Some(place.inlined.map_or(frame, |inner| Inlined::new(frame.index() + 1 + inner.index()))),
        ..place
    };
    for &(origin, at) in callee.inlined.values() {
        ir.inlined.push((origin, place(at)));
    }
    let first_var = ir.vars.len();
    let first_block = ir.blocks.len();
    let first_slot = ir.slots.len();
    for &name in callee.slots.values() {
        ir.slots.push(name);
    }
    let var = |var: Var| Var::new(first_var + var.index());
    let roots = ir.roots.clone();
    let operand = |operand: &mut Operand| match operand {
        Operand::Var(old) => *old = var(*old),
        Operand::Const(value) => _ = roots.add(rt, *value),
    };
    for statement in callee.vars.values() {
        let mut copy = Statement { place: place(statement.place), ..statement.clone() };
        copy.args.iter_mut().for_each(operand);
        if let Op::Load(slot) | Op::Store(slot) = &mut copy.op {
            *slot = Slot::new(first_slot + slot.index());
        }
        ir.vars.push(copy);
    }
    for data in callee.blocks.values() {
        let mut copy = data.clone();
        for old in copy.params.iter_mut().chain(&mut copy.statements) {
            *old = var(*old);
        }
        copy.exit.for_each_operand(operand);
        copy.handler.iter_mut().flat_map(|edge| &mut edge.args).for_each(operand);
        for edge in copy.edges_mut() {
            edge.target = Block::new(first_block + edge.target.index());
        }
        if let Exit::Return(result) = copy.exit {
            copy.exit = jump(rest, &[result]);
        }
        copy.handler = copy.handler.or_else(|| ir.blocks[block].handler.clone());
        copy.exit_place = place(copy.exit_place);
        ir.blocks.push(copy);
    }
    ir.finish(block, jump(Block::new(first_block), &call.args), call.place);
}
