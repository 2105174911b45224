//! Leaves a loop that may run on threads or lanes with as little as possible to carry from one iteration to the next.
//!
//! `iterate` fetches an item at the end of one iteration for the next, and `enumerate` and `zip` keep a count each.
//! All of these can be worked out from one counter at the start of an iteration.

use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Operands, Var};
use fourtrack_runtime::primitives::{ADD_INT, ArrayOp, IF_ELSE, SUB_INT};
use fourtrack_runtime::{IntegerFormat, Intrinsic, Runtime, Type};

use super::counted::{LoopAnalysis, scaled};
use super::dependence::Executor;
use super::{Affine, Counted, Loop, LoopForest, intrinsic_of};
use crate::code::{StatementBuilder, jump};
use crate::infer::Analysis;

/// A longer computation is carried, and the loop runs as written.
const DEEPEST_RECIPE: usize = 8;

/// How to compute a value at the start of an iteration.
enum Recipe {
    Known(Operand),
    Sum(Affine),
    /// Does what this statement does, on other operands.
    Repeat(Var, Vec<Recipe>),
}

enum Change {
    /// The parameter moves so many times as far as the counter.
    Follow {
        param: Var,
        factor: i64,
    },
    Recompute {
        param: Var,
        recipe: Recipe,
    },
}

/// A loop's counter, and the values that its header gets from before the loop and from the iteration before.
struct Induction<'a> {
    loop_analysis: LoopAnalysis<'a>,
    counted: Counted,
    before: Block,
    entry: &'a Edge,
    back: &'a Edge,
}

/// The IR must be compact. This makes the changes of one loop, since they may open the way to others.
pub(in crate::optimize) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> bool {
    let forest = LoopForest::of(ir);
    for found in &forest.all {
        let is_hinted = found.has_hint(ir);
        let is_candidate = is_hinted || found.is_innermost(&forest.all) && is_arithmetic_on_arrays(ir, found);
        let is_counted = || forest.analyze(rt, ir, analysis, found).counted().is_some();
        if !is_candidate || !is_counted() {
            continue;
        }
        if found.blocks.iter().filter(|&&block| choose_without_branch(analysis, ir, block)).count() > 0 {
            return true;
        }
        let Some(iterations) = Induction::of(forest.analyze(rt, ir, analysis, found)) else {
            continue;
        };
        let changes = iterations.changes();
        // To compute a value again is a loss, unless lanes make up for it.
        if !is_hinted && !iterations.leave_only_reductions(&changes) {
            continue;
        }
        let counter = iterations.counted.counter;
        let before = iterations.before;
        if !changes.is_empty() {
            for change in changes {
                apply(ir, found.header, before, counter, change);
            }
            ir.retain_params(|ir, param| matches!(ir.vars[param].op, Op::Param));
            return true;
        }
    }
    false
}

/// Whether a loop has only the kinds of statement that lanes may take.
fn is_arithmetic_on_arrays(ir: &Ir, found: &Loop) -> bool {
    let mut has_access = false;
    for (_, var) in found.statements(ir) {
        match intrinsic_of(&ir.vars[var]) {
            Intrinsic::Array(ArrayOp::Get | ArrayOp::Set) => has_access = true,
            Intrinsic::Int(_) | Intrinsic::Float(_) | Intrinsic::IfElse | Intrinsic::Hint(_) => {}
            // These are often made for an exception alone.
            Intrinsic::Tuple | Intrinsic::NewStruct => {}
            _ => return false,
        }
    }
    has_access
}

/// A branch that only picks one of two integers becomes an `ifelse`, which may be a minimum or a maximum.
fn choose_without_branch(analysis: &Analysis, ir: &mut Ir, block: Block) -> bool {
    let Exit::Branch { condition, then, otherwise } = ir.blocks[block].exit.clone() else { return false };
    let type_of = |operand: Operand| analysis.of(operand).ty();
    let pairs = || then.args.iter().zip(&otherwise.args);
    let is_choice = |(&a, &b): (&Operand, &Operand)| {
        a == b || type_of(a) == type_of(b) && type_of(a) != Type::BOOL && IntegerFormat::of(type_of(a)).is_some()
    };
    if then.target != otherwise.target || type_of(condition) != Type::BOOL || !pairs().all(is_choice) {
        return false;
    }
    let place = ir.blocks[block].exit_place;
    let chosen = |(&a, &b): (&Operand, &Operand)| {
        if a == b { a } else { ir.push(block, Op::Primitive(&IF_ELSE), &[condition, a, b], place).into() }
    };
    let args: Operands = pairs().map(chosen).collect();
    ir.finish(block, jump(then.target, &args), place);
    true
}

impl<'a> Induction<'a> {
    fn of(loop_analysis: LoopAnalysis<'a>) -> Option<Induction<'a>> {
        let LoopAnalysis { ir, cfg, found, .. } = loop_analysis;
        let outside = cfg.predecessors[found.header].iter().filter(|&&from| !found.contains(from));
        let mut entries = outside
            .flat_map(|&from| ir.blocks[from].exit.edges().map(move |edge| (from, edge)))
            .filter(|(_, edge)| edge.target == found.header);
        let ((before, entry), None) = (entries.next()?, entries.next()) else { return None };
        let is_covered = found.blocks.iter().any(|&block| ir.blocks[block].handler.is_some());
        let counted = loop_analysis.counted().filter(|counted| !is_covered && counted.earlier_tests.is_empty())?;
        Some(Induction { loop_analysis, counted, before, entry, back: loop_analysis.back_edge()?.1 })
    }

    /// Each parameter of the header, with its first value and its next.
    fn params(&self) -> impl Iterator<Item = (Var, Operand, Operand)> {
        let params = self.loop_analysis.ir.blocks[self.loop_analysis.found.header].params.iter();
        params.zip(&self.entry.args).zip(&self.back.args).map(|((&param, &first), &next)| (param, first, next))
    }

    fn changes(&self) -> Vec<Change> {
        let change = |(param, first, next): (Var, Operand, Operand)| match self.loop_analysis.step_of(param, next) {
            Some(step) => (step.checked_rem(self.counted.step)? == 0)
                .then(|| Change::Follow { param, factor: step / self.counted.step }),
            None => Some(Change::Recompute { param, recipe: self.recipe(first, next, DEEPEST_RECIPE)? }),
        };
        self.params().filter(|&(param, ..)| param != self.counted.counter).filter_map(change).collect()
    }

    fn leave_only_reductions(&self, changes: &[Change]) -> bool {
        let is_changed = |var: Var| {
            changes.iter().any(|(Change::Follow { param, .. } | Change::Recompute { param, .. })| *param == var)
        };
        let is_reduction = |var: Var| self.loop_analysis.reduction(var, &self.counted, Executor::Lanes).is_ok();
        self.params().all(|(param, ..)| param == self.counted.counter || is_changed(param) || is_reduction(param))
    }

    /// A recipe that gives `first` in the first iteration, and in each other what `next` was in the iteration before.
    fn recipe(&self, first: Operand, next: Operand, depth: usize) -> Option<Recipe> {
        let loop_analysis = self.loop_analysis;
        let ir = self.loop_analysis.ir;
        if first == next {
            return Some(Recipe::Known(next));
        }
        if let Some(sum) = self.sum(first, next) {
            return Some(Recipe::Sum(sum));
        }
        let early = first.var()?;
        let late = next.var()?;
        let (Op::Primitive(done), Op::Primitive(again)) = (&ir.vars[early].op, &ir.vars[late].op) else { return None };
        let may_repeat = match intrinsic_of(&ir.vars[late]) {
            Intrinsic::Int(_) | Intrinsic::Float(_) | Intrinsic::Math | Intrinsic::IfElse => true,
            Intrinsic::GetField => {
                !loop_analysis.analysis.effects(loop_analysis.rt, ir, loop_analysis.homes[late]?, late).reads
            }
            Intrinsic::Array(ArrayOp::Get) => {
                loop_analysis.is_inside(next)
                    && self.is_fresh(early, self.before)
                    && self.is_fresh(late, self.counted.latch)
            }
            _ => false,
        };
        let is_exact = |arg: &Operand| loop_analysis.analysis.of(*arg).leaf(loop_analysis.rt).is_some();
        let early_args = &ir.vars[early].args;
        let late_args = &ir.vars[late].args;
        if !may_repeat || done != again || early_args.len() != late_args.len() || !late_args.iter().all(is_exact) {
            return None;
        }
        let parts = early_args.iter().zip(late_args).map(|(&a, &b)| self.recipe(a, b, depth.checked_sub(1)?));
        let parts = parts.collect::<Option<Vec<Recipe>>>()?;
        Some(if loop_analysis.is_inside(next) { Recipe::Repeat(late, parts) } else { Recipe::Known(next) })
    }

    fn sum(&self, first: Operand, next: Operand) -> Option<Affine> {
        let Counted { counter, step, .. } = self.counted;
        let mut sum = self.loop_analysis.affine(next, counter)?;
        let start = self.params().find(|it| it.0 == counter)?.1;
        let slope = sum.slope(counter);
        sum.constant = sum.constant.wrapping_sub(slope.wrapping_mul(step));
        let at_start = sum.clone().plus(&Affine::of(counter), slope.wrapping_neg());
        (at_start.plus(&self.loop_analysis.affine(start, counter)?, slope)
            == self.loop_analysis.affine(first, counter)?)
        .then_some(sum)
    }

    /// Whether nothing is written between a read and the end of `last`, which has only one way to it from there.
    fn is_fresh(&self, read: Var, last: Block) -> bool {
        let LoopAnalysis { rt, ir, analysis, cfg, .. } = self.loop_analysis;
        let mut block = last;
        loop {
            for &var in ir.blocks[block].statements.iter().rev() {
                let is_mark = matches!(intrinsic_of(&ir.vars[var]), Intrinsic::Hint(_));
                if var == read || !is_mark && analysis.effects(rt, ir, block, var).writes {
                    return var == read;
                }
            }
            let [earlier] = cfg.predecessors[block][..] else { return false };
            if ir.blocks[earlier].handler.is_some() {
                return false;
            }
            block = earlier;
        }
    }
}

/// Turns a parameter into a copy of a value that the header starts by computing.
fn apply(ir: &mut Ir, header: Block, before: Block, counter: Var, change: Change) {
    let place = ir.blocks[header].exit_place;
    let mut made = Vec::new();
    let (param, value) = match change {
        Change::Follow { param, factor } => {
            let entry = ir.blocks[before].exit.edges().find(|edge| edge.target == header).expect("it is the entry");
            let position = |wanted: Var| ir.blocks[header].params.iter().position(|&it| it == wanted);
            let [first, start] = [param, counter].map(|it| entry.args[position(it).expect("it is a parameter")]);
            let mut ahead = Vec::new();
            let mut code = StatementBuilder { ir, made: &mut ahead, place };
            let origin = scaled(&mut code, start, factor);
            let offset = code.primitive(&SUB_INT, &[first, origin]);
            ir.blocks[before].statements.extend(ahead);
            let mut code = StatementBuilder { ir, made: &mut made, place };
            let distance = scaled(&mut code, counter.into(), factor);
            (param, code.primitive(&ADD_INT, &[distance, offset]))
        }
        Change::Recompute { param, recipe } => {
            (param, cook(&mut StatementBuilder { ir, made: &mut made, place }, &recipe))
        }
    };
    ir.replace(param, Op::Copy, &[value]);
    ir.blocks[header].statements.splice(0..0, made.into_iter().chain([param]));
}

fn cook(code: &mut StatementBuilder, recipe: &Recipe) -> Operand {
    match recipe {
        Recipe::Known(operand) => *operand,
        Recipe::Sum(sum) => sum.emit(code, Operand::Var),
        Recipe::Repeat(model, parts) => {
            let args: Operands = parts.iter().map(|part| cook(code, part)).collect();
            code.place = code.ir.vars[*model].place;
            code.emit(code.ir.vars[*model].op.clone(), &args)
        }
    }
}
