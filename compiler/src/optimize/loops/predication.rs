//! Loop predication: finds the tests in a counted loop that throw, and whose outcome its two ends tell.
//!
//! A view, or an array that a program defines, tests its indices with plain comparisons.
//! Where both sides of one are affine in the counter, it holds in all iterations if it holds in the first and the last.
//! The premise is that neither side wraps around, so a side that moves must start within 2^62 of zero.
//!
//! For example, in `for i in a:b; 1 <= i <= n || throw(...); end` it is enough to test `a` and `b`.

use fourtrack_runtime::Intrinsic;
use fourtrack_runtime::ir::{Block, Exit, Operand};
use fourtrack_runtime::primitives::IntOp;

use super::counted::LoopAnalysis;
use super::{Affine, Counted, intrinsic_of};

/// A longer conjunction stays in the loop.
const MOST_COMPARISONS: usize = 16;

/// A branch that stays in the loop if all of some comparisons hold, and otherwise leads to a `throw`.
pub(super) struct Predicate {
    pub block: Block,
    pub comparisons: Vec<Comparison>,
    /// The loop's test keeps the last iteration from getting here.
    pub skips_last: bool,
}

pub(super) struct Comparison {
    pub less: Affine,
    pub more: Affine,
    pub may_be_equal: bool,
}

impl LoopAnalysis<'_> {
    pub fn predicates(self, counted: &Counted) -> Vec<Predicate> {
        let ends_loop = |block: Block| block == counted.end.test || counted.earlier_tests.contains(&block);
        let others = self.found.blocks.iter().filter(|&&block| !ends_loop(block));
        others.filter_map(|&block| self.predicate(counted, block)).collect()
    }

    fn predicate(self, counted: &Counted, block: Block) -> Option<Predicate> {
        let Exit::Branch { condition, then, otherwise } = &self.ir.blocks[block].exit else { return None };
        let stays_if = self.found.contains(then.target);
        let leaving = if stays_if { otherwise.target } else { then.target };
        if self.found.contains(leaving) || !self.analysis.is_throwing(leaving) {
            return None;
        }
        let mut comparisons = Vec::new();
        let mut waiting: Vec<Operand> = vec![*condition];
        for _ in 0..2 * MOST_COMPARISONS {
            let Some(part) = waiting.pop() else {
                return Some(Predicate { block, comparisons, skips_last: self.skips_last(counted, block)? });
            };
            let statement = &self.ir.vars[part.var()?];
            match (intrinsic_of(statement), stays_if) {
                (Intrinsic::Int(IntOp::And), true) | (Intrinsic::Int(IntOp::Or), false) => {
                    waiting.extend(statement.args.iter());
                }
                (Intrinsic::Int(op @ (IntOp::Lt | IntOp::Le)), _) => {
                    let left = self.gentle_affine(statement.args[0], counted)?;
                    let right = self.gentle_affine(statement.args[1], counted)?;
                    let (less, more) = if stays_if { (left, right) } else { (right, left) };
                    comparisons.push(Comparison { less, more, may_be_equal: (op == IntOp::Le) == stays_if });
                }
                _ => return None,
            }
        }
        None
    }
}
