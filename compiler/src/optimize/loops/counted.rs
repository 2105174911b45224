//! Induction variable analysis: recognizes loops that count, and array indices that are affine in the counter.

use std::cell::Cell;

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Cfg, Edge, Exit, Ir, Operand, Var};
use fourtrack_runtime::primitives::{ADD_INT, ArrayOp, IntOp, MUL_INT};
use fourtrack_runtime::{Intrinsic, Member, Runtime, Shape, Type, Value};

use super::{Loop, intrinsic_of};
use crate::code::StatementBuilder;
use crate::infer::Analysis;

/// With steps and slopes below this, and fewer than 2^32 iterations, no index can wrap around unnoticed.
const STEEPEST_SLOPE: u64 = 1 << 24;
pub(crate) const FEWER_ITERATIONS_THAN_TWO_TO: i64 = 32;
/// An unrolled loop adds to its counter once for each copy.
const LARGEST_EXPRESSION: usize = 600;

/// A sum of `Int`s with constant factors, in wrapping arithmetic.
#[derive(Clone, PartialEq, Eq, Hash, Default, Debug)]
pub(crate) struct Affine {
    /// Sorted, and without zeros.
    pub terms: Vec<(Var, i64)>,
    pub constant: i64,
}

impl Affine {
    pub(super) fn of(var: Var) -> Affine {
        Affine { terms: vec![(var, 1)], constant: 0 }
    }

    pub(super) fn plus(mut self, other: &Affine, factor: i64) -> Affine {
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

    /// Takes the constant out, if it is so small that an instruction can hold it as an offset.
    pub fn take_small_constant(&mut self) -> i64 {
        if self.constant.unsigned_abs() < 1 << 12 { std::mem::take(&mut self.constant) } else { 0 }
    }

    /// Writes statements that compute the sum, with `value_of` each term.
    pub(super) fn emit(&self, code: &mut StatementBuilder, value_of: impl Fn(Var) -> Operand) -> Operand {
        let mut total = Operand::Const(Value::int(self.constant));
        for &(var, factor) in &self.terms {
            let term = scaled(code, value_of(var), factor);
            total =
                if total == Operand::Const(Value::int(0)) { term } else { code.primitive(&ADD_INT, &[term, total]) };
        }
        total
    }

    pub fn slope(&self, counter: Var) -> i64 {
        self.terms.iter().find(|&&(var, _)| var == counter).map_or(0, |&(_, factor)| factor)
    }
}

pub(super) fn scaled(code: &mut StatementBuilder, value: Operand, factor: i64) -> Operand {
    if factor == 1 { value } else { code.primitive(&MUL_INT, &[value, Operand::Const(Value::int(factor))]) }
}

/// A loop with an `Int` that goes from its first value to the last in equal steps.
#[derive(Clone)]
pub(crate) struct Counted {
    /// A parameter of the header.
    pub counter: Var,
    pub step: i64,
    pub latch: Block,
    pub end: Limit,
    /// An unrolled loop has such tests in the middle of an iteration. None of them ends it while the counter is within
    /// its last value, but the counter may pass that without meeting it.
    pub earlier_tests: Vec<Block>,
    /// Other tests of the counter, as a loop over a `zip` has. Only the values at run time tell which comes first.
    pub other_ends: Vec<Limit>,
}

/// A test of the counter that every iteration makes, and that ends the loop.
#[derive(Clone)]
pub(crate) struct Limit {
    pub test: Block,
    /// The counter in the iteration that the test ends. If it `is_passed`, the last value that the test lets through.
    pub last: Affine,
    /// What the test compares with, if it asks for the order and not for equality.
    pub bound: Option<Affine>,
    /// The steps are so long that the counter may go past `last` without meeting it.
    pub is_passed: bool,
    /// What this block dominates runs only after the test has let the iteration go on.
    guard: Option<Block>,
}

impl Counted {
    /// Which of the header's parameters the counter is.
    pub fn position(&self, ir: &Ir, found: &Loop) -> usize {
        let mut params = ir.blocks[found.header].params.iter();
        params.position(|&param| param == self.counter).expect("the counter is a parameter")
    }

    pub fn is_test(&self, block: Block) -> bool {
        block == self.end.test || self.other_ends.iter().any(|end| end.test == block)
    }
}

/// A read or a write of an array's element.
#[derive(Clone)]
pub(crate) struct Access {
    pub statement: Var,
    pub array: Operand,
    pub element: Member,
    pub writes: bool,
    /// `None` for an index that changes in other ways than with the counter.
    pub indices: Vec<Option<Affine>>,
    /// The array stays the same, and the indices at the two ends of the loop tell whether all are in bounds.
    pub is_regular: bool,
    /// The loop's test keeps the last iteration from getting here.
    pub skips_last: bool,
}

impl Access {
    /// Whether an index changes with the counter.
    pub fn moves(&self, counter: Var) -> bool {
        self.indices.iter().flatten().any(|index| index.slope(counter) != 0)
    }
}

/// One loop of a compact IR, with all that is needed to ask about it.
#[derive(Clone, Copy)]
pub(super) struct LoopAnalysis<'a> {
    pub rt: &'a Runtime,
    pub ir: &'a Ir,
    pub analysis: &'a Analysis,
    pub cfg: &'a Cfg,
    pub homes: &'a SecondaryMap<Var, Option<Block>>,
    pub found: &'a Loop,
}

impl<'a> LoopAnalysis<'a> {
    pub fn is_inside(self, operand: Operand) -> bool {
        operand.var().and_then(|var| self.homes[var]).is_some_and(|home| self.found.contains(home))
    }

    pub fn type_of(self, operand: Operand) -> Type {
        self.analysis.of(operand).ty()
    }

    /// In terms of values from outside the loop, and the counter.
    pub fn affine(self, operand: Operand, counter: Var) -> Option<Affine> {
        self.affine_within(operand, counter, &Cell::new(LARGEST_EXPRESSION))
    }

    fn affine_within(self, operand: Operand, counter: Var, budget: &Cell<usize>) -> Option<Affine> {
        budget.set(budget.get().checked_sub(1)?);
        let var = match operand {
            _ if self.type_of(operand) != Type::INT64 => return None,
            Operand::Const(value) => return Some(Affine { constant: value.as_int()?, ..Affine::default() }),
            Operand::Var(var) => var,
        };
        let side = |position: usize| self.affine_within(self.ir.vars[var].args[position], counter, budget);
        let parts = || match intrinsic_of(&self.ir.vars[var]) {
            Intrinsic::Int(IntOp::Add) => Some(side(0)?.plus(&side(1)?, 1)),
            Intrinsic::Int(IntOp::Sub) => Some(side(0)?.plus(&side(1)?, -1)),
            Intrinsic::Int(IntOp::Neg) => Some(Affine::default().plus(&side(0)?, -1)),
            Intrinsic::Int(IntOp::Mul) => match (side(0)?, side(1)?) {
                (factor, other) | (other, factor) if factor.terms.is_empty() => {
                    Some(Affine::default().plus(&other, factor.constant))
                }
                _ => None,
            },
            _ => None,
        };
        parts().or_else(|| (var == counter || !self.is_inside(operand)).then(|| Affine::of(var)))
    }

    /// The one block that leads back to the header, and its edge.
    pub fn back_edge(self) -> Option<(Block, &'a Edge)> {
        let header = self.found.header;
        let mut latches = self.cfg.predecessors[header].iter().filter(|&&from| self.found.contains(from));
        let (&latch, None) = (latches.next()?, latches.next()) else { return None };
        let mut edges = self.ir.blocks[latch].exit.edges().filter(|edge| edge.target == header);
        edges.next().filter(|_| edges.next().is_none()).map(|edge| (latch, edge))
    }

    /// What each iteration adds to a parameter of the header whose next value is `next`, if that is a constant.
    pub fn step_of(self, param: Var, next: Operand) -> Option<i64> {
        self.affine(next, param).filter(|next| next.terms == [(param, 1)]).map(|next| next.constant)
    }

    /// Of several counters, the one that most accesses follow.
    /// In a tie, the one that is tested before an iteration does anything: another's test may be for a rare case, and
    /// its range longer than the arrays.
    pub fn counted(self) -> Option<Counted> {
        // A handler could enter the loop again with any value of the counter.
        if self.found.blocks.iter().any(|&block| self.ir.blocks[block].handler.is_some()) {
            return None;
        }
        self.counters()?.reduce(|best, other| {
            let merit = |counted: &Counted| {
                let regular = self.accesses(counted).iter().filter(|access| access.is_regular).count();
                (regular, counted.end.test == self.found.header)
            };
            if merit(&other) > merit(&best) { other } else { best }
        })
    }

    fn counters(self) -> Option<impl Iterator<Item = Counted>> {
        let (latch, back) = self.back_edge()?;
        let params = self.ir.blocks[self.found.header].params.iter().zip(&back.args);
        Some(params.filter_map(move |(&counter, &next)| {
            let step = self.step_of(counter, next).filter(|step| (1..STEEPEST_SLOPE).contains(&step.unsigned_abs()))?;
            let tests = self.found.blocks.iter().filter(|&&block| self.cfg.dominates(block, latch));
            let mut limits: Vec<Limit> = tests.filter_map(|&test| self.limit(test, counter, step)).collect();
            let mut end = limits.pop()?;
            let lies_beyond = |other: &&Limit| {
                let distance = other.last.constant.wrapping_sub(end.last.constant).wrapping_mul(step.signum());
                end.bound.is_none()
                    && other.bound.is_none()
                    && other.last.terms == end.last.terms
                    && (1..step.abs()).contains(&distance)
            };
            let earlier_tests = limits.iter().filter(lies_beyond).map(|limit| limit.test).collect();
            limits.retain(|_| step.abs() == 1);
            // In a `zip` the first test guards all the reads, so it must be the one that bounds the indices.
            if let Some(first) = limits.first_mut().filter(|first| first.bound.is_some() && end.bound.is_some()) {
                std::mem::swap(first, &mut end);
            }
            Some(Counted { counter, step, latch, end, earlier_tests, other_ends: limits })
        }))
    }

    /// The limit that the branch at the end of `test` puts on the counter, if it is such a test.
    ///
    /// Range checks are dropped on the word of this, so `last` must be exact.
    /// The premise is that one side is the counter plus an invariant, that the other side is invariant, and that exactly
    /// one edge leaves the loop. A test of order must also face the way in which the counter moves.
    ///
    /// For example, take `while i + 1 < n` with steps of 1. The sides are equal at `i = n - 1`, and `<` fails there.
    /// So `last` is `n - 1`. With `<=` the test still passes there, and `last` is `n`.
    /// With steps of 2 the counter may skip that value, so `last` is the greatest that passes: `n - 2` for `<`.
    fn limit(self, test: Block, counter: Var, step: i64) -> Option<Limit> {
        let Exit::Branch { condition, then, otherwise } = &self.ir.blocks[test].exit else { return None };
        let comparison = &self.ir.vars[condition.var()?];
        let stays_if = self.found.contains(then.target);
        let (Intrinsic::Int(op), &[left, right]) = (intrinsic_of(comparison), &comparison.args[..]) else {
            return None;
        };
        let left = self.affine(left, counter)?;
        let right = self.affine(right, counter)?;
        let counter_is_left = left.slope(counter) != 0;
        let (moving, bound) = if counter_is_left { (left, right) } else { (right, left) };
        if moving.slope(counter) != 1 || bound.slope(counter) != 0 || stays_if == self.found.contains(otherwise.target)
        {
            return None;
        }
        let inside = if stays_if { then.target } else { otherwise.target };
        let guard = Some(inside).filter(|&it| it != self.found.header && self.cfg.predecessors[it].len() == 1);
        // The counter's value when the two sides are equal.
        let mut last = bound.clone().plus(&moving, -1).plus(&Affine::of(counter), 1);
        match (op, stays_if) {
            (IntOp::Eq, false) | (IntOp::Ne, true) => Some(Limit { test, last, bound: None, is_passed: false, guard }),
            (IntOp::Lt | IntOp::Le, _) if (counter_is_left == stays_if) == (step > 0) => {
                let ends_at_bound = (op == IntOp::Lt) == stays_if;
                let is_passed = step.abs() > 1;
                let beyond = i64::from(!ends_at_bound) - i64::from(is_passed);
                last.constant = last.constant.wrapping_add(beyond * step.signum());
                Some(Limit { test, last, bound: Some(bound), is_passed, guard })
            }
            _ => None,
        }
    }

    /// An affine value that moves so slowly that it can't wrap around and come back.
    pub fn gentle_affine(self, operand: Operand, counted: &Counted) -> Option<Affine> {
        let sum = self.affine(operand, counted.counter)?;
        let speed = sum.slope(counted.counter).unsigned_abs().saturating_mul(counted.step.unsigned_abs());
        (speed < STEEPEST_SLOPE).then_some(sum)
    }

    /// Whether the loop's test keeps the last iteration from a block.
    /// There is no answer if the block may run with the counter past its last value.
    pub fn skips_last(self, counted: &Counted, block: Block) -> Option<bool> {
        let is_guarded = counted.end.guard.is_some_and(|guard| self.cfg.dominates(guard, block));
        if counted.end.is_passed {
            return is_guarded.then_some(false);
        }
        Some(is_guarded && counted.earlier_tests.is_empty())
    }

    pub fn accesses(self, counted: &Counted) -> Vec<Access> {
        let access = |(block, statement): (Block, Var)| {
            let args = &self.ir.vars[statement].args;
            let intrinsic = intrinsic_of(&self.ir.vars[statement]);
            let Intrinsic::Array(op @ (ArrayOp::Get | ArrayOp::Set)) = intrinsic else { return None };
            let array = args[0];
            let writes = op == ArrayOp::Set;
            let known = self.analysis.at(self.rt, block, array);
            let Shape::Array { element, dimensions } = self.rt.layout(known.leaf(self.rt)?).shape else { return None };
            let indices = args[1 + usize::from(writes)..].iter().map(|&index| self.gentle_affine(index, counted));
            let indices: Vec<Option<Affine>> = indices.collect();
            let skips_last = self.skips_last(counted, block);
            let is_regular = !self.is_inside(array)
                && (!writes || self.analysis.at(self.rt, block, args[1]).is_within(self.rt, element.ty))
                && known == self.analysis.of(array)
                && (indices.len() == 1 || indices.len() == dimensions as usize)
                && indices.iter().all(Option::is_some)
                && skips_last.is_some();
            let skips_last = skips_last == Some(true);
            Some(Access { statement, array, element, writes, indices, is_regular, skips_last })
        };
        self.found.statements(self.ir).filter_map(access).collect()
    }
}
