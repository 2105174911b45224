//! Final value replacement: a loop that only adds up terms that are linear in its counter skips to its last iteration.
//!
//! If the first term is `t` and each is `d` more than the one before, then `n` of them add up to `n t + d n (n - 1) / 2`.
//! That holds in wrapping arithmetic too. The loop stays as it is, and runs once.

use fourtrack_runtime::ir::{Edge, Exit, Ir, Operand, Var};
use fourtrack_runtime::primitives::{ADD_INT, EQ_INT, Hint, IF_ELSE, IntOp, LSHR_INT, MUL_INT, SUB_INT, WRAP_INT};
use fourtrack_runtime::{IntegerFormat, Intrinsic, Runtime, Type, Value};

use super::counted::LoopAnalysis;
use super::{LoopForest, add_preheader, intrinsic_of};
use crate::code::StatementBuilder;
use crate::infer::Analysis;

/// A longer loop takes milliseconds, and may be meant to: a script can wait like that, until its host stops it.
const FEWER_SKIPPED_THAN_TWO_TO: i64 = 20;
const DEEPEST_TERM: usize = 8;

/// A loop whose counter goes up by one until it equals `last`.
struct Summation {
    counter: Var,
    last: Operand,
    /// The header's other parameters, each with what an iteration adds to it.
    sums: Vec<(Var, Operand)>,
}

/// The IR must be compact.
pub(in crate::optimize) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> bool {
    // Each iteration costs fuel.
    if rt.meter().counts_fuel() {
        return false;
    }
    let forest = LoopForest::of(ir);
    let summation_of = |found| Some((found, forest.analyze(rt, ir, analysis, found).summation()?));
    let summations: Vec<_> = forest.innermost().filter_map(summation_of).collect();
    for (found, summation) in &summations {
        let before = add_preheader(ir, &forest.cfg, found);
        let params = ir.blocks[found.header].params.to_vec();
        let firsts = ir.blocks[before].params.to_vec();
        let place = ir.blocks[before].exit_place;
        let mut made = Vec::new();
        let mut skip = Skip {
            rt,
            code: StatementBuilder { ir, made: &mut made, place },
            ty: analysis.of(summation.counter.into()).ty(),
            counter: summation.counter,
            is_inside: &|var| forest.homes[var].is_some_and(|home| found.contains(home)),
        };
        let args = skip.last_values(summation, &params, &firsts);
        ir.blocks[before].statements = made;
        ir.blocks[before].exit = Exit::Jump(Edge { target: found.header, args });
    }
    !summations.is_empty()
}

impl LoopAnalysis<'_> {
    fn summation(self) -> Option<Summation> {
        let ir = self.ir;
        let (_, back) = self.back_edge()?;
        let (counter, last) = self.only_test()?;
        let ty = self.type_of(counter.into());
        IntegerFormat::of(ty).filter(|format| (32..=64).contains(&format.bits))?;
        let is_idle = |(block, var)| {
            intrinsic_of(&ir.vars[var]) == Intrinsic::Hint(Hint::Reorder)
                || self.analysis.effects(self.rt, ir, block, var).is_removable()
        };
        let params = &ir.blocks[self.found.header].params;
        if !params.contains(&counter) || params.len() < 2 || !self.found.statements(ir).all(is_idle) {
            return None;
        }
        let mut sums = Vec::new();
        for (&param, &next) in params.iter().zip(&back.args) {
            let term = self.added_to(param, next).filter(|_| self.type_of(param.into()) == ty)?;
            if param == counter {
                term.constant().filter(|step| step.bits() == 1)?;
            } else {
                sums.push((param, Some(term).filter(|&term| self.is_linear(term, counter, DEEPEST_TERM))?));
            }
        }
        Some(Summation { counter, last, sums })
    }

    /// The two sides of the loop's one branch, if that leaves it when a value equals an invariant.
    fn only_test(self) -> Option<(Var, Operand)> {
        let blocks = || self.found.blocks.iter().map(|&block| &self.ir.blocks[block]);
        let mut branches = blocks().filter(|data| data.handler.is_some() || !matches!(data.exit, Exit::Jump(_)));
        let (test, None) = (branches.next()?, branches.next()) else { return None };
        let Exit::Branch { condition, then, .. } = &test.exit else { return None };
        let comparison = &self.ir.vars[condition.var()?];
        let (Intrinsic::Int(IntOp::Eq), &[Operand::Var(counter), last]) =
            (intrinsic_of(comparison), &comparison.args[..])
        else {
            return None;
        };
        let is_plain = test.handler.is_none() && self.type_of(last) == self.type_of(counter.into());
        (is_plain && !self.found.contains(then.target) && !self.is_inside(last)).then_some((counter, last))
    }

    fn added_to(self, param: Var, next: Operand) -> Option<Operand> {
        let sum = &self.ir.vars[next.var()?];
        (intrinsic_of(sum) == Intrinsic::Int(IntOp::Add) && sum.args[0] == param.into()).then(|| sum.args[1])
    }

    /// Whether a value has the counter's type, and grows by the same amount in each iteration.
    fn is_linear(self, operand: Operand, counter: Var, depth: usize) -> bool {
        if self.type_of(operand) != self.type_of(counter.into()) || depth == 0 {
            return false;
        }
        let Some(var) = operand.var().filter(|&var| var != counter && self.is_inside(operand)) else { return true };
        let statement = &self.ir.vars[var];
        let is_linear = |&arg: &Operand| self.is_linear(arg, counter, depth - 1);
        let is_invariant = |&arg: &Operand| !self.is_inside(arg);
        match intrinsic_of(statement) {
            Intrinsic::Int(IntOp::Add | IntOp::Sub | IntOp::Neg) => statement.args.iter().all(is_linear),
            Intrinsic::Int(IntOp::Mul) => {
                statement.args.iter().all(is_linear) && statement.args.iter().any(is_invariant)
            }
            Intrinsic::Int(IntOp::Shl) => {
                let count = statement.args[1];
                is_linear(&statement.args[0]) && is_invariant(&count) && self.type_of(count) == Type::INT64
            }
            _ => false,
        }
    }
}

/// Writes the statements before the loop.
struct Skip<'a> {
    rt: &'a Runtime,
    code: StatementBuilder<'a>,
    /// The type of the counter and of the sums.
    ty: Type,
    counter: Var,
    is_inside: &'a dyn Fn(Var) -> bool,
}

impl Skip<'_> {
    /// What the header's parameters hold in the last iteration, from their first values.
    fn last_values(&mut self, summation: &Summation, params: &[Var], firsts: &[Var]) -> Vec<Operand> {
        let first_of =
            |param: Var| firsts[params.iter().position(|&it| it == param).expect("it is a parameter")].into();
        let first = first_of(self.counter);
        let int = |number| Operand::Const(Value::int(number));

        let distance = self.code.primitive(&SUB_INT, &[summation.last, first]);
        let distance = self.wrapped(Type::INT64, distance);
        let excess = self.code.primitive(&LSHR_INT, &[distance, int(FEWER_SKIPPED_THAN_TWO_TO)]);
        let is_short = self.code.primitive(&EQ_INT, &[excess, int(0)]);
        let count = self.code.primitive(&IF_ELSE, &[is_short, distance, int(0)]);
        let fewer = self.code.primitive(&SUB_INT, &[count, int(1)]);
        let product = self.code.primitive(&MUL_INT, &[count, fewer]);
        let pairs = self.code.primitive(&LSHR_INT, &[product, int(1)]);
        let [count, pairs, one] = [count, pairs, int(1)].map(|number| self.wrapped(self.ty, number));
        let second = self.code.primitive(&ADD_INT, &[first, one]);

        let mut skipped = |param: Var| {
            let Some(&(_, term)) = summation.sums.iter().find(|&&(sum, _)| sum == param) else {
                return self.code.primitive(&ADD_INT, &[first, count]);
            };
            let [earlier, later] = [first, second].map(|counter| self.value_at(term, counter));
            let difference = self.code.primitive(&SUB_INT, &[later, earlier]);
            let base = self.code.primitive(&MUL_INT, &[count, earlier]);
            let growth = self.code.primitive(&MUL_INT, &[pairs, difference]);
            let added = self.code.primitive(&ADD_INT, &[base, growth]);
            self.code.primitive(&ADD_INT, &[first_of(param), added])
        };
        params.iter().map(|&param| skipped(param)).collect()
    }

    fn wrapped(&mut self, ty: Type, number: Operand) -> Operand {
        self.code.primitive(&WRAP_INT, &[Operand::Const(self.rt.type_value(ty)), number])
    }

    /// Computes a term for one value of the counter.
    fn value_at(&mut self, term: Operand, counter: Operand) -> Operand {
        match term.var().filter(|&var| (self.is_inside)(var)) {
            None => term,
            Some(var) if var == self.counter => counter,
            Some(var) => {
                let statement = self.code.ir.vars[var].clone();
                let args: Vec<Operand> = statement.args.iter().map(|&arg| self.value_at(arg, counter)).collect();
                self.code.emit(statement.op, &args)
            }
        }
    }
}
