//! Decides whether an innermost loop with independent iterations can run on SIMD lanes, and which values need them.

use fourtrack_runtime::ir::{Block, Exit, Op, Operand, Var};
use fourtrack_runtime::primitives::{ArrayOp, FloatOp, IntOp};
use fourtrack_runtime::{IntegerFormat, Intrinsic, Type};
use rustc_hash::FxHashSet;

use super::counted::LoopAnalysis;
use super::dependence::{Executor, Legality};
use super::{Access, Counted, Independence, intrinsic_of};
use crate::Vm;
use crate::processor::has_instruction_for;

/// The widest vectors that Cranelift has.
pub(crate) const VECTOR_BITS: u32 = 128;

#[derive(Clone)]
pub(crate) struct Vectorization {
    pub independence: Independence,
    /// The width of a lane, which is that of the widest number.
    /// `jit/lanes.rs` says how the narrower ones are held.
    pub bits: u32,
    /// What the stores, the reductions and the branches are computed from, within the loop or before it.
    pub needed: FxHashSet<Operand>,
    /// The blocks that every iteration runs.
    pub unconditional: Vec<Block>,
    /// The last access of every iteration, if that stores a `Bool`. It can wait, so several vectors share one store.
    pub last_store_of_bools: Option<Var>,
}

/// The bits that a number takes in an array, if lanes can hold it.
pub(crate) fn width_of(ty: Type) -> Option<u32> {
    match ty {
        Type::BOOL => Some(8),
        Type::FLOAT32 => Some(32),
        Type::FLOAT64 => Some(64),
        _ => IntegerFormat::of(ty).map(|format| format.bits).filter(|bits| [8, 16, 32, 64].contains(bits)),
    }
}

impl LoopAnalysis<'_> {
    pub fn lanes(self, vm: &Vm, counted: &Counted, accesses: &[Access]) -> Legality<Vectorization> {
        let ir = self.ir;
        let independence = self.independence(vm, counted, accesses, Executor::Lanes, None)?;
        for access in accesses {
            let slopes: Vec<i64> =
                access.indices.iter().flatten().map(|index| index.slope(counted.counter) * counted.step).collect();
            if !access.is_regular
                || !matches!(slopes.split_first(), Some((0 | 1, others)) if others.iter().all(|&slope| slope == 0))
            {
                return Err(format!(
                    "line {} doesn't go through its array one neighbour after another",
                    self.line_of(access.statement)
                ));
            }
            if access.writes && self.type_of(ir.vars[access.statement].args[1]) != access.element.ty {
                return Err(format!("line {} stores into an array of several types", self.line_of(access.statement)));
            }
            // A lane that leaves the loop hands the iteration back, so it must not have stored anything.
            let follows = |&block: &Block| Some(block) >= self.homes[access.statement];
            if access.writes && independence.early_exits.iter().any(follows) {
                return Err(format!("the loop may end after the store in line {}", self.line_of(access.statement)));
            }
        }
        let mut needed = FxHashSet::default();
        let mut waiting: Vec<Operand> = independence.reductions.iter().map(|&(param, _)| param.into()).collect();
        for (block, var) in self.found.statements(ir) {
            match intrinsic_of(&ir.vars[var]) {
                Intrinsic::Array(ArrayOp::Set) => waiting.push(ir.vars[var].args[1]),
                Intrinsic::Array(ArrayOp::Get) => waiting.push(var.into()),
                Intrinsic::Hint(_) => {}
                _ if self.analysis.effects(vm, ir, block, var).is_removable() => {}
                _ => waiting.push(var.into()),
            }
        }
        for &block in self.found.blocks.iter().filter(|&&block| !counted.is_test(block)) {
            if let Exit::Branch { condition, .. } = ir.blocks[block].exit {
                waiting.push(condition);
            }
        }
        while let Some(operand) = waiting.pop() {
            if let Some(var) =
                operand.var().filter(|&var| needed.insert(operand) && self.is_inside(operand) && var != counted.counter)
            {
                let unfit = || {
                    format!("lanes have no instruction for `{}` in line {}", self.callee_of(vm, var), self.line_of(var))
                };
                waiting.extend(self.lane_operands(var).ok_or_else(unfit)?);
            }
            needed.insert(operand);
        }
        let bits = self.lane_width(&needed, &independence).ok_or("its numbers don't fit lanes of one width")?;
        let unconditional: Vec<Block> =
            self.found.blocks.iter().copied().filter(|&block| self.cfg.dominates(block, counted.latch)).collect();
        let is_access = |&(_, var): &(Block, Var)| accesses.iter().any(|access| access.statement == var);
        let last_store_of_bools = self.found.statements(ir).filter(is_access).last().and_then(|(block, var)| {
            let is_store = intrinsic_of(&ir.vars[var]) == Intrinsic::Array(ArrayOp::Set);
            let stores_bool = is_store && self.type_of(ir.vars[var].args[1]) == Type::BOOL;
            (stores_bool && unconditional.contains(&block)).then_some(var)
        });
        Ok(Vectorization { independence, bits, needed, unconditional, last_store_of_bools })
    }

    /// The width of the widest number, if those that can't be held in wider lanes have it too.
    fn lane_width(self, needed: &FxHashSet<Operand>, independence: &Independence) -> Option<u32> {
        let mut bits = 8;
        for &operand in needed {
            bits = bits.max(width_of(self.type_of(operand))?);
        }
        let fits = |&operand: &Operand| {
            let ty = self.type_of(operand);
            let is_reduction = independence.reductions.iter().any(|&(param, _)| operand == param.into());
            let own = operand.var().filter(|_| self.is_inside(operand));
            let is_narrow = ty != Type::BOOL && width_of(ty) != Some(bits);
            let source = own.and_then(|var| self.ir.vars[var].args.last().copied());
            let is_from_wide_integer = source.is_some_and(|source| width_of(self.type_of(source)) == Some(64));
            match own.map(|var| intrinsic_of(&self.ir.vars[var])) {
                // No processor multiplies lanes of bytes.
                Some(Intrinsic::Int(IntOp::Mul)) if bits == 8 => false,
                Some(Intrinsic::Int(IntOp::LogicalShr | IntOp::ArithmeticShr | IntOp::Bitcast)) => !is_narrow,
                // By way of `Float64` it would be rounded twice.
                Some(Intrinsic::Int(IntOp::ToFloat)) if is_narrow && is_from_wide_integer => false,
                _ => !is_narrow || !is_reduction,
            }
        };
        needed.iter().all(fits).then_some(bits)
    }

    /// What a value is computed from, if lanes can compute it.
    fn lane_operands(self, var: Var) -> Option<Vec<Operand>> {
        let statement = &self.ir.vars[var];
        let home = self.homes[var]?;
        let args = &statement.args[..];
        let is_number =
            |operand: Operand| self.type_of(operand) != Type::BOOL && width_of(self.type_of(operand)).is_some();
        Some(match intrinsic_of(statement) {
            _ if matches!(statement.op, Op::Param) => self.passed_to(home, var),
            Intrinsic::Array(ArrayOp::Get) => Vec::new(),
            Intrinsic::Int(IntOp::And | IntOp::Or | IntOp::Xor | IntOp::Not | IntOp::Eq | IntOp::Ne) => args.to_vec(),
            Intrinsic::IfElse if self.type_of(args[0]) == Type::BOOL => args.to_vec(),
            Intrinsic::Int(IntOp::Add | IntOp::Sub | IntOp::Mul | IntOp::Neg | IntOp::Lt | IntOp::Le)
                if is_number(args[0]) =>
            {
                args.to_vec()
            }
            Intrinsic::Int(IntOp::Shl | IntOp::LogicalShr | IntOp::ArithmeticShr)
                if is_number(args[0])
                    && (0..width_of(self.type_of(args[0]))?.into())
                        .contains(&self.rt.as_integer(args[1].constant()?)?) =>
            {
                vec![args[0]]
            }
            Intrinsic::Int(IntOp::Wrap | IntOp::ToFloat)
                if self.type_of(args[1]) == Type::BOOL && is_number(var.into()) =>
            {
                vec![args[1]]
            }
            Intrinsic::Int(IntOp::Wrap | IntOp::ToFloat | IntOp::Bitcast)
                if is_number(args[1]) && is_number(var.into()) =>
            {
                vec![args[1]]
            }
            Intrinsic::Float(FloatOp::Convert) => vec![args[1]],
            Intrinsic::Float(op) if op != FloatOp::ToInt && has_instruction_for(op) => args.to_vec(),
            _ => return None,
        })
    }

    /// The arguments that a parameter gets within the loop.
    fn passed_to(self, block: Block, param: Var) -> Vec<Operand> {
        let position =
            self.ir.blocks[block].params.iter().position(|&other| other == param).expect("it is the block's parameter");
        let edges = self.found.blocks.iter().flat_map(|&from| self.ir.blocks[from].exit.edges());
        edges.filter(|edge| edge.target == block).map(|edge| edge.args[position]).collect()
    }
}
