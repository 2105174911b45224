//! The cost model for SIMD lanes: whether a loop that has not asked for them gains from them.

use fourtrack_runtime::Intrinsic;
use fourtrack_runtime::ir::{Exit, Operand, Var};
use fourtrack_runtime::primitives::{ArrayOp, FloatOp, IntOp};

use super::counted::LoopAnalysis;
use super::{Access, Counted, VECTOR_BITS, Vectorization, intrinsic_of, width_of};
use crate::processor::has_avx512;

/// The copies of a longer body take more time to compile than they are likely to save.
const LONGEST_BODY: usize = 150;
/// A loop that counts to a constant below this is over before lanes have paid for their checks.
const FEWEST_ITERATIONS: u64 = 16;
/// Counting, testing and jumping back.
const LOOP_OVERHEAD: u32 = 2;

/// In instructions of the simplest kind.
struct Costs {
    scalar: u32,
    vector: u32,
}

impl LoopAnalysis<'_> {
    /// What can be told before the dependences are looked at.
    /// An access that moves also bounds the work of the lanes, which don't poll.
    pub fn may_gain_from_lanes(self, counted: &Counted, accesses: &[Access]) -> bool {
        let last = &counted.end.last;
        let is_short = counted.step > 0 && last.terms.is_empty() && last.constant.unsigned_abs() < FEWEST_ITERATIONS;
        !is_short
            && accesses.iter().any(|access| access.moves(counted.counter))
            && self.found.statements(self.ir).count() <= LONGEST_BODY
    }

    /// Lanes run both sides of each branch, where the ordinary loop is taken to run each side half of the time.
    pub fn gains_from_lanes(self, counted: &Counted, lanes: &Vectorization) -> bool {
        let mut twice_scalar = 2 * LOOP_OVERHEAD;
        let mut vector = 1;
        for &block in &self.found.blocks {
            let data = &self.ir.blocks[block];
            let is_masked = !lanes.unconditional.contains(&block);
            let weight = if is_masked { 1 } else { 2 };
            for &var in &data.statements {
                let costs = self.costs(var, lanes, is_masked);
                twice_scalar += weight * costs.scalar;
                vector += costs.vector;
            }
            if block != self.found.header {
                vector += 2 * data.params.len() as u32;
            }
            if matches!(data.exit, Exit::Branch { .. }) && !counted.is_test(block) {
                twice_scalar += weight;
                vector += 1;
            }
        }
        // A gain of less than a fifth is within the error of this model.
        let count = VECTOR_BITS / lanes.bits;
        5 * 2 * vector <= 4 * count * twice_scalar
    }

    fn costs(self, var: Var, lanes: &Vectorization, is_masked: bool) -> Costs {
        let statement = &self.ir.vars[var];
        let intrinsic = intrinsic_of(statement);
        let is_narrow = |operand: Operand| width_of(self.type_of(operand)) != Some(lanes.bits);
        let (scalar, vector) = match intrinsic {
            Intrinsic::Array(ArrayOp::Set) => {
                let store = if is_narrow(statement.args[1]) { 3 } else { 1 };
                (1, if is_masked { 3 * store } else { store })
            }
            _ if !lanes.needed.contains(&var.into()) => (0, 0),
            Intrinsic::Array(_) if is_narrow(var.into()) => (1, 2),
            // Cranelift has one instruction for the first two only with AVX-512, and on x86-64 none for the third.
            Intrinsic::Int(IntOp::Mul | IntOp::ArithmeticShr) if lanes.bits == 64 && !has_avx512() => (1, 7),
            Intrinsic::Int(IntOp::ToFloat) if lanes.bits == 64 && !is_narrow(statement.args[1]) => (1, 7),
            Intrinsic::Int(IntOp::ToFloat) => (2, 2),
            Intrinsic::Int(IntOp::Wrap) => (0, 0),
            Intrinsic::Float(FloatOp::Div | FloatOp::Sqrt) => (10, 10),
            Intrinsic::Float(FloatOp::Min | FloatOp::Max) => (5, 8),
            Intrinsic::IfElse => (1, 2),
            _ => (1, 1),
        };
        Costs { scalar, vector }
    }
}
