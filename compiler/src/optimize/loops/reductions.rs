//! Recognizes the values that a loop carries from iteration to iteration, but that can be computed in parts.

use fourtrack_runtime::ir::{Block, Exit, Operand, Var};
use fourtrack_runtime::primitives::{FloatOp, Hint, IntOp};
use fourtrack_runtime::{IntegerFormat, Intrinsic, Type};
use rustc_hash::FxHashSet;

use super::counted::LoopAnalysis;
use super::dependence::{Executor, Legality};
use super::{Counted, intrinsic_of};

/// How the parts of a reduction are put together.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Combine {
    Add,
    Multiply,
    And,
    Or,
    Xor,
    Min(IntegerFormat),
    Max(IntegerFormat),
}

impl LoopAnalysis<'_> {
    /// A parameter is a reduction if all that the loop does with it is to combine it with other values, in one way.
    pub fn reduction(self, param: Var, counted: &Counted, executor: Executor) -> Legality<Combine> {
        let ir = self.ir;
        let name = self.name_of(param.into(), "a variable");
        let carried = || format!("{name} carries a value from one iteration to the next");
        let family = self.derived_from(param);
        let is_member = |operand: &Operand| operand.var().is_some_and(|var| family.contains(&var));
        let mut combine = None;
        for (_, var) in self.found.statements(ir).filter(|(_, var)| family.contains(var)) {
            let args = &ir.vars[var].args;
            let intrinsic = intrinsic_of(&ir.vars[var]);
            let way = match intrinsic {
                Intrinsic::IfElse => self.extreme(var, &is_member),
                // It decides such a choice and nothing else, or that choice is no extreme.
                Intrinsic::Int(IntOp::Lt | IntOp::Le) if self.is_only_a_condition(var) => continue,
                _ if args.iter().filter(|arg| is_member(arg)).count() != 1 => None,
                Intrinsic::Int(IntOp::Sub) | Intrinsic::Float(FloatOp::Sub) if is_member(&args[0]) => {
                    Some(Combine::Add)
                }
                Intrinsic::Int(IntOp::Add) | Intrinsic::Float(FloatOp::Add) => Some(Combine::Add),
                Intrinsic::Int(IntOp::Mul) | Intrinsic::Float(FloatOp::Mul) => Some(Combine::Multiply),
                Intrinsic::Int(IntOp::And) => Some(Combine::And),
                Intrinsic::Int(IntOp::Or) => Some(Combine::Or),
                Intrinsic::Int(IntOp::Xor) => Some(Combine::Xor),
                _ => None,
            };
            combine = Some(way.filter(|&way| combine.is_none_or(|earlier| earlier == way)).ok_or_else(carried)?);
            if matches!(intrinsic, Intrinsic::Float(_)) && !self.is_fast(var) {
                return Err(format!(
                    "{name} is a float reduction, and another order would change its rounding, which `FastMath()` would allow"
                ));
            }
        }
        for &block in &self.found.blocks {
            let exit = &ir.blocks[block].exit;
            let is_tested = matches!(exit, Exit::Branch { condition, .. } if is_member(condition));
            let is_mixed = exit.edges().filter(|edge| self.found.contains(edge.target)).any(|edge| {
                let is_own =
                    |&to: &Var| if edge.target == self.found.header { to == param } else { family.contains(&to) };
                ir.blocks[edge.target].params.iter().zip(&edge.args).any(|(to, arg)| is_own(to) != is_member(arg))
            });
            // Where an exception leaves a thread, the reduction is still in parts.
            let mut ways_out = exit.edges().filter(|edge| !counted.is_test(block) && !self.found.contains(edge.target));
            let is_seen = ways_out.any(|edge| {
                edge.args.iter().any(is_member)
                    || self
                        .reachable_from(edge.target)
                        .into_iter()
                        .any(|later| ir.operands_of(later).any(|arg| is_member(&arg)))
            });
            if is_tested || is_mixed || is_seen && executor == Executor::Threads {
                return Err(carried());
            }
        }
        let ty = self.type_of(param.into());
        let is_number = IntegerFormat::of(ty).is_some_and(|format| format.bits <= 64)
            || matches!(ty, Type::FLOAT32 | Type::FLOAT64);
        combine
            .filter(|&way| is_number && (ty != Type::BOOL || !matches!(way, Combine::Add | Combine::Multiply)))
            .ok_or_else(carried)
    }

    /// Which extreme a choice between the reduction and another integer keeps, if it compares just these two.
    fn extreme(self, choice: Var, is_member: &impl Fn(&Operand) -> bool) -> Option<Combine> {
        let &[condition, chosen, other] = &self.ir.vars[choice].args[..] else { return None };
        let comparison = &self.ir.vars[condition.var()?];
        let format = IntegerFormat::of(self.type_of(choice.into())).filter(|format| format.bits >= 8)?;
        if !matches!(intrinsic_of(comparison), Intrinsic::Int(IntOp::Lt | IntOp::Le))
            || is_member(&chosen) == is_member(&other)
        {
            return None;
        }
        match comparison.args[..] {
            [less, more] if [less, more] == [chosen, other] => Some(Combine::Min(format)),
            [less, more] if [less, more] == [other, chosen] => Some(Combine::Max(format)),
            _ => None,
        }
    }

    fn is_only_a_condition(self, var: Var) -> bool {
        let decides = |&(_, choice): &(Block, Var)| {
            intrinsic_of(&self.ir.vars[choice]) == Intrinsic::IfElse && self.ir.vars[choice].args[0] == var.into()
        };
        self.found.statements(self.ir).filter(decides).count() == self.ir.use_counts()[var] as usize
    }

    /// The values of one iteration that are computed from `param`.
    fn derived_from(self, param: Var) -> FxHashSet<Var> {
        let ir = self.ir;
        let mut family = FxHashSet::from_iter([param]);
        let mut count = 0;
        while std::mem::replace(&mut count, family.len()) < family.len() {
            for data in self.found.blocks.iter().map(|&block| &ir.blocks[block]) {
                let computed =
                    data.statements.iter().filter(|&&var| !matches!(intrinsic_of(&ir.vars[var]), Intrinsic::Hint(_)));
                let within = data
                    .exit
                    .edges()
                    .filter(|edge| edge.target != self.found.header && self.found.contains(edge.target));
                let passed = within.flat_map(|edge| ir.blocks[edge.target].params.iter().zip(&edge.args));
                for (&var, arg) in
                    computed.flat_map(|var| ir.vars[*var].args.iter().map(move |arg| (var, arg))).chain(passed)
                {
                    family.extend(arg.var().filter(|arg| family.contains(arg)).map(|_| var));
                }
            }
        }
        family
    }

    fn is_fast(self, var: Var) -> bool {
        let allows = |(_, hint): (Block, Var)| {
            intrinsic_of(&self.ir.vars[hint]) == Intrinsic::Hint(Hint::FastMath)
                && self.ir.vars[hint].args[0] == var.into()
        };
        self.found.holds(self.ir, Hint::Reorder) || self.found.statements(self.ir).any(allows)
    }
}
