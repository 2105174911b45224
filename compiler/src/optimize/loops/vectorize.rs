//! Decides whether an innermost loop with independent iterations can run on SIMD lanes, and which values need them.

use fourtrack_runtime::ir::{Block, Exit, Op, Operand, Var};
use fourtrack_runtime::primitives::{ArrayOp, FloatOp, IntOp};
use fourtrack_runtime::{IntegerFormat, Intrinsic, Type};
use rustc_hash::FxHashSet;

use super::counted::LoopAnalysis;
use super::dependence::Legality;
use super::{Access, Counted, Independence, intrinsic_of};
use crate::Vm;

#[derive(Clone)]
pub(crate) struct Vectorization {
    pub independence: Independence,
    /// The width of a lane, which every number among the values has. A `Bool` is a mask of that width.
    pub bits: u32,
    /// What the stores, the reductions and the branches are computed from, within the loop or before it.
    pub needed: FxHashSet<Operand>,
    /// The blocks that every iteration runs.
    pub unconditional: Vec<Block>,
}

fn width_of(ty: Type) -> Option<u32> {
    match ty {
        Type::FLOAT32 => Some(32),
        Type::FLOAT64 => Some(64),
        _ => IntegerFormat::of(ty).map(|format| format.bits).filter(|bits| [32, 64].contains(bits)),
    }
}

impl LoopAnalysis<'_> {
    pub fn lanes(self, vm: &Vm, counted: &Counted, accesses: &[Access]) -> Legality<Vectorization> {
        let ir = self.ir;
        let independence = self.independence(vm, counted, accesses, true)?;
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
            // A lane that meets an exception hands the iteration back, so it must not have stored anything.
            if access.writes && independence.throwing.iter().any(|&block| Some(block) >= self.homes[access.statement]) {
                return Err(format!("an exception may follow the store in line {}", self.line_of(access.statement)));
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
        let types: FxHashSet<Type> =
            needed.iter().map(|&operand| self.type_of(operand)).filter(|&ty| ty != Type::BOOL).collect();
        let widths: FxHashSet<Option<u32>> =
            types.into_iter().chain(accesses.iter().map(|access| access.element.ty)).map(width_of).collect();
        let unconditional =
            self.found.blocks.iter().copied().filter(|&block| self.cfg.dominates(block, counted.latch)).collect();
        match widths.into_iter().collect::<Vec<_>>()[..] {
            [Some(bits)] => Ok(Vectorization { independence, bits, needed, unconditional }),
            _ => Err("its values aren't all numbers of 32 bits, or all of 64".to_owned()),
        }
    }

    /// What a value is computed from, if lanes can compute it.
    fn lane_operands(self, var: Var) -> Option<Vec<Operand>> {
        let statement = &self.ir.vars[var];
        let home = self.homes[var]?;
        let args = &statement.args[..];
        let is_number = |operand: Operand| width_of(self.type_of(operand)).is_some();
        Some(match intrinsic_of(statement) {
            _ if matches!(statement.op, Op::Param) => self.passed_to(home, var),
            Intrinsic::Array(ArrayOp::Get) => Vec::new(),
            Intrinsic::Int(IntOp::And | IntOp::Or | IntOp::Xor | IntOp::Not) | Intrinsic::IfElse => args.to_vec(),
            Intrinsic::Int(
                IntOp::Add | IntOp::Sub | IntOp::Mul | IntOp::Neg | IntOp::Eq | IntOp::Ne | IntOp::Lt | IntOp::Le,
            ) if is_number(args[0]) => args.to_vec(),
            Intrinsic::Int(IntOp::Shl | IntOp::LogicalShr | IntOp::ArithmeticShr)
                if (0..width_of(self.type_of(args[0]))?.into()).contains(&self.rt.as_integer(args[1].constant()?)?) =>
            {
                vec![args[0]]
            }
            Intrinsic::Int(IntOp::Wrap) if self.type_of(args[1]) == Type::BOOL && is_number(var.into()) => {
                vec![args[1]]
            }
            Intrinsic::Int(IntOp::Wrap | IntOp::ToFloat | IntOp::Bitcast)
                if is_number(args[1]) && is_number(var.into()) =>
            {
                vec![args[1]]
            }
            Intrinsic::Float(
                FloatOp::Convert
                | FloatOp::ToInt
                | FloatOp::Floor
                | FloatOp::Ceil
                | FloatOp::Trunc
                | FloatOp::Round
                | FloatOp::CopySign,
            ) => return None,
            Intrinsic::Float(_) => args.to_vec(),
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
