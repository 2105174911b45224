//! Recognizes loops that count, and array indices that are linear in the counter.

use std::cell::Cell;

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Cfg, Exit, Ir, Operand, Var};
use fourtrack_runtime::primitives::{ArrayOp, IntOp};
use fourtrack_runtime::{Intrinsic, Member, Runtime, Shape, Type};

use super::{Loop, intrinsic_of};
use crate::infer::Analysis;

/// With steps and slopes below this, and fewer than 2^32 turns, no index can wrap around unnoticed.
const STEEPEST_SLOPE: u64 = 1 << 24;
/// An unrolled loop adds to its counter once for each copy.
const LARGEST_EXPRESSION: usize = 600;

/// A sum of `Int`s with constant factors, in wrapping arithmetic.
#[derive(Clone, PartialEq, Eq, Hash, Default, Debug)]
pub(crate) struct Linear {
    /// Sorted, and without zeros.
    pub terms: Vec<(Var, i64)>,
    pub constant: i64,
}

impl Linear {
    fn plus(mut self, other: &Linear, factor: i64) -> Linear {
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        for &(var, more) in &other.terms {
            match self.terms.binary_search_by_key(&var, |&(var, _)| var) {
                Ok(at) => self.terms[at].1 = self.terms[at].1.wrapping_add(more.wrapping_mul(factor)),
                Err(at) => self.terms.insert(at, (var, more.wrapping_mul(factor))),
            }
        }
        self.terms.retain(|&(_, factor)| factor != 0);
        self
    }

    pub fn slope(&self, counter: Var) -> i64 {
        self.terms.iter().find(|&&(var, _)| var == counter).map_or(0, |&(_, factor)| factor)
    }
}

/// A loop with an `Int` that goes from its first value to the last in equal steps.
#[derive(Clone)]
pub(crate) struct Counted {
    /// A parameter of the header.
    pub counter: Var,
    pub step: i64,
    pub last: Linear,
    pub latch: Block,
    /// The block whose branch ends the loop.
    pub test: Block,
    /// In a `while` loop the counter passes `last`, and is within it only in what this block dominates.
    pub guard: Option<Block>,
    /// An unrolled loop has such tests in the middle of a turn. None of them ends it while the counter is within
    /// `last`, but the counter may pass that without meeting it.
    pub earlier_tests: Vec<Block>,
}

/// A read or a write of an array's element.
#[derive(Clone)]
pub(crate) struct Access {
    pub statement: Var,
    pub array: Operand,
    pub element: Member,
    pub writes: bool,
    /// `None` for an index that changes in other ways than with the counter.
    pub indices: Vec<Option<Linear>>,
    /// The array stays the same, and the indices at the two ends of the loop tell whether all are in bounds.
    pub is_regular: bool,
}

/// One loop of a compact IR, with all that is needed to ask about it.
#[derive(Clone, Copy)]
pub(super) struct Study<'a> {
    pub rt: &'a Runtime,
    pub ir: &'a Ir,
    pub analysis: &'a Analysis,
    pub cfg: &'a Cfg,
    pub homes: &'a SecondaryMap<Var, Option<Block>>,
    pub found: &'a Loop,
}

impl Study<'_> {
    pub fn is_inside(self, operand: Operand) -> bool {
        operand.var().and_then(|var| self.homes[var]).is_some_and(|home| self.found.contains(home))
    }

    pub fn type_of(self, operand: Operand) -> Type {
        self.analysis.of(operand).ty()
    }

    /// In terms of values from outside the loop, and the counter.
    fn linear(self, operand: Operand, counter: Var) -> Option<Linear> {
        self.linear_within(operand, counter, &Cell::new(LARGEST_EXPRESSION))
    }

    fn linear_within(self, operand: Operand, counter: Var, budget: &Cell<usize>) -> Option<Linear> {
        budget.set(budget.get().checked_sub(1)?);
        let var = match operand {
            _ if self.type_of(operand) != Type::INT64 => return None,
            Operand::Const(value) => return Some(Linear { constant: value.as_int()?, ..Linear::default() }),
            Operand::Var(var) => var,
        };
        let side = |position: usize| self.linear_within(self.ir.vars[var].args[position], counter, budget);
        let parts = || match intrinsic_of(&self.ir.vars[var]) {
            Intrinsic::Int(IntOp::Add) => Some(side(0)?.plus(&side(1)?, 1)),
            Intrinsic::Int(IntOp::Sub) => Some(side(0)?.plus(&side(1)?, -1)),
            Intrinsic::Int(IntOp::Neg) => Some(Linear::default().plus(&side(0)?, -1)),
            Intrinsic::Int(IntOp::Mul) => match (side(0)?, side(1)?) {
                (factor, other) | (other, factor) if factor.terms.is_empty() => {
                    Some(Linear::default().plus(&other, factor.constant))
                }
                _ => None,
            },
            _ => None,
        };
        parts().or_else(|| {
            (var == counter || !self.is_inside(operand)).then(|| Linear { terms: vec![(var, 1)], constant: 0 })
        })
    }

    pub fn counted(self) -> Option<Counted> {
        let (header, blocks) = (self.found.header, &self.ir.blocks);
        let mut latches = self.cfg.predecessors[header].iter().filter(|&&from| self.found.contains(from));
        let (&latch, None) = (latches.next()?, latches.next()) else { return None };
        let back = blocks[latch].exit.edges().find(|edge| edge.target == header)?;
        blocks[header].params.iter().zip(&back.args).find_map(|(&counter, &next)| {
            let step = self.linear(next, counter).filter(|next| next.terms == [(counter, 1)])?.constant;
            let tests = self.found.blocks.iter().filter(|&&block| self.cfg.dominates(block, latch));
            let limits: Vec<_> = tests.filter_map(|&test| Some((test, self.limit(test, counter, step)?))).collect();
            let (test, (last, guard)) =
                limits.last().cloned().filter(|_| (1..STEEPEST_SLOPE).contains(&step.unsigned_abs()))?;
            let lies_beyond = |other: &Linear| {
                other.terms == last.terms
                    && (1..step.abs()).contains(&other.constant.wrapping_sub(last.constant).wrapping_mul(step.signum()))
            };
            let earlier =
                limits.iter().filter(|(_, (other, its_guard))| guard.or(*its_guard).is_none() && lies_beyond(other));
            Some(Counted {
                counter,
                step,
                latch,
                test,
                guard,
                earlier_tests: earlier.map(|&(block, _)| block).collect(),
                last,
            })
        })
    }

    /// The counter's last value, if the branch at the end of `test` sets one, and the guard.
    fn limit(self, test: Block, counter: Var, step: i64) -> Option<(Linear, Option<Block>)> {
        let Exit::Branch { condition, then, otherwise } = &self.ir.blocks[test].exit else { return None };
        let (comparison, stays_if) = (&self.ir.vars[condition.var()?], self.found.contains(then.target));
        let (Intrinsic::Int(op), &[left, right]) = (intrinsic_of(comparison), &comparison.args[..]) else {
            return None;
        };
        let (left, right) = (self.linear(left, counter)?, self.linear(right, counter)?);
        let counter_is_left = left.slope(counter) != 0;
        let (moving, mut last) = if counter_is_left { (left, right) } else { (right, left) };
        if moving.terms != [(counter, 1)]
            || last.slope(counter) != 0
            || stays_if == self.found.contains(otherwise.target)
        {
            return None;
        }
        let inside = if stays_if { then.target } else { otherwise.target };
        let stays_before = (counter_is_left == stays_if) == (step > 0);
        let (shortfall, guard) = match (op, stays_if) {
            (IntOp::Eq, false) | (IntOp::Ne, true) => (moving.constant, None),
            (IntOp::Lt | IntOp::Le, _)
                if stays_before && moving.constant == 0 && self.cfg.predecessors[inside].len() == 1 =>
            {
                (if (op == IntOp::Lt) == stays_if { step.signum() } else { 0 }, Some(inside))
            }
            _ => return None,
        };
        last.constant = last.constant.wrapping_sub(shortfall);
        Some((last, guard))
    }

    pub fn accesses(self, counted: &Counted) -> Vec<Access> {
        let access = |(block, statement): (Block, Var)| {
            let (args, intrinsic) = (&self.ir.vars[statement].args, intrinsic_of(&self.ir.vars[statement]));
            let Intrinsic::Array(op @ (ArrayOp::Get | ArrayOp::Set)) = intrinsic else { return None };
            let (array, writes) = (args[0], op == ArrayOp::Set);
            let known = self.analysis.at(self.rt, block, array);
            let Shape::Array { element, dimensions } = self.rt.layout(known.leaf(self.rt)?).shape else { return None };
            let is_gentle = |index: &Linear| {
                index.slope(counted.counter).unsigned_abs().saturating_mul(counted.step.unsigned_abs()) < STEEPEST_SLOPE
            };
            let indices = args[1 + usize::from(writes)..]
                .iter()
                .map(|&index| self.linear(index, counted.counter).filter(is_gentle));
            let indices: Vec<Option<Linear>> = indices.collect();
            let is_regular = !self.is_inside(array)
                && (!writes || self.analysis.at(self.rt, block, args[1]).is_within(self.rt, element.ty))
                && known == self.analysis.of(array)
                && (indices.len() == 1 || indices.len() == dimensions as usize)
                && indices.iter().all(Option::is_some)
                && counted.guard.is_none_or(|guard| self.cfg.dominates(guard, block));
            Some(Access { statement, array, element, writes, indices, is_regular })
        };
        self.found.statements(self.ir).filter_map(access).collect()
    }
}
