//! Range check elimination by loop versioning: checks a counted loop's array indices once, before it starts.
//!
//! If the checks pass, a copy of the loop runs whose accesses have none. Otherwise the loop runs as written.
//! The copy also lacks the tests that [`super::predication`] finds.
//!
//! Each index is tested only at the two ends of the loop. That covers the iterations between only if the index moves
//! one way without wrapping around. It moves by less than 2^24 in an iteration, and the guard asks for fewer than 2^32
//! iterations. So it moves by less than 2^56, which can't take it out of an array and back in.
//! The other premise is that the loop changes the length of no array that it accesses in this way.
//!
//! For example, take `for i in a:b; v[2i + 1]; end`. If `b - a`, read as unsigned, is below 2^32, then checking `2a + 1`
//! and `2b + 1` is enough. A loop that ends on `i != b` with steps of 2 never meets a `b` at an odd distance, so the
//! guard refuses that too.

use fourtrack_runtime::ir::{Block, Cfg, Edge, Exit, Ir, Op, Operand, Statement, Var, promote_slots};
use fourtrack_runtime::primitives::{
    ADD_INT, AND_INT, ARRAY_GET, ARRAY_LENGTH, ARRAY_SET, ARRAY_SIZE, ArrayOp, EQ_INT, Hint, LE_INT, LSHR_INT, LT_INT,
    OR_INT, REM_INT, SUB_INT, WRAP_INT,
};
use fourtrack_runtime::{Outcome, Type, Value, primitives};

use super::counted::{FEWER_ITERATIONS_THAN_TWO_TO, LoopAnalysis};
use super::predication::{Comparison, Predicate};
use super::{Access, Affine, Counted, Loop, LoopForest, add_preheader, copy_loop, make_guard};
use crate::Vm;
use crate::code::{StatementBuilder, demote_blocks, jump};
use crate::infer::Analysis;
use crate::optimize::memory::{Part, Writes};

/// A second copy of a longer loop costs more to compile than its checks cost to run.
const LONGEST_COPIED_LOOP: usize = 400;
/// Without an access whose address gets simpler, the copy only saves a few tests.
const LONGEST_LOOP_COPIED_FOR_TESTS: usize = 40;

// No script can name these. Only machine code leaves out the check.
primitives! {
    #[allow(dead_code)] static UNLISTED for Vm;
    GET_IN_BOUNDS "array_get_inbounds" [Is(Type::ARRAY), Rest(Type::INT64)] -> Computed(fourtrack_runtime::primitives::element_type), Any,
        as Array(ArrayOp::Get) => |vm, a| ARRAY_GET.call(vm, a);
    SET_IN_BOUNDS "array_set_inbounds!" [Is(Type::ARRAY), Any, Rest(Type::INT64)] -> First, Any,
        as Array(ArrayOp::Set) => |vm, a| ARRAY_SET.call(vm, a);
    /// Stands where one copy of an unrolled loop's body ends, and takes its results.
    END_OF_COPY "end_of_copy" [Rest(Type::ANY)] -> Is(Type::NOTHING), Any, as Hint(Hint::EndOfCopy) => |_, _| Ok(Value::NOTHING);
}

/// Whether a statement is an access whose indices have been checked before its loop.
pub(crate) fn is_in_bounds(statement: &Statement) -> bool {
    matches!(statement.op, Op::Primitive(primitive) if *primitive == GET_IN_BOUNDS || *primitive == SET_IN_BOUNDS)
}

struct Candidate<'a> {
    found: &'a Loop,
    counted: Counted,
    accesses: Vec<Access>,
    predicates: Vec<Predicate>,
}

/// The block before a loop that picks one of its two versions.
struct RangeGuard {
    block: Block,
    /// The counter in the last iteration.
    last: Operand,
}

/// The IR must be compact.
pub(in crate::optimize) fn run(vm: &Vm, ir: &mut Ir, analysis: &Analysis) -> Outcome<bool> {
    let forest = LoopForest::of(ir);
    let innermost = forest.innermost().filter(|found| !ends_a_hinted_loop(ir, found, &forest.all));
    let candidates: Vec<Candidate> =
        innermost.filter_map(|found| candidate(vm, found, forest.analyze(vm, ir, analysis, found))).collect();
    if candidates.is_empty() {
        return Ok(false);
    }
    // A guard may use what an earlier loop defines, so all are made before that goes through slots.
    let guards: Vec<RangeGuard> =
        candidates.iter().map(|candidate| add_guard(vm, ir, &forest.cfg, candidate)).collect();
    demote_blocks(ir, &candidates.iter().flat_map(|it| it.found.blocks.iter().copied()).collect::<Vec<_>>());
    for (candidate, guard) in candidates.iter().zip(guards) {
        add_unchecked_copy(ir, candidate, guard);
    }
    promote_slots(vm.limits(), ir, true)?;
    Ok(true)
}

/// A copy of such a loop would give the outer one a second back edge, and then that could not run on threads.
fn ends_a_hinted_loop(ir: &Ir, inner: &Loop, all: &[Loop]) -> bool {
    let leads_to =
        |header: Block| inner.blocks.iter().flat_map(|&it| ir.blocks[it].edges()).any(|it| it.target == header);
    let mut outer = all.iter().filter(|outer| outer.header != inner.header && outer.contains(inner.header));
    outer.any(|outer| outer.has_hint(ir) && leads_to(outer.header))
}

fn candidate<'a>(vm: &Vm, found: &'a Loop, loop_analysis: LoopAnalysis) -> Option<Candidate<'a>> {
    let ir = loop_analysis.ir;
    let counted = loop_analysis.counted()?;
    let mut accesses = loop_analysis.accesses(&counted);
    // Lanes need the copy however long the loop is, and a loop that suits them changes no length.
    if !(found.holds(ir, Hint::Simd) && loop_analysis.lanes(vm, &counted, &accesses).is_ok()) {
        if found.statements(ir).count() > LONGEST_COPIED_LOOP {
            return None;
        }
        let writes = Writes::of(vm, ir, loop_analysis.analysis, found.statements(ir));
        accesses.retain(|access| access.is_regular && !writes.clobber(Part::Length(Some(access.element.ty))));
    }
    let predicates = loop_analysis.predicates(&counted);
    let is_tight = found.statements(ir).count() <= LONGEST_LOOP_COPIED_FOR_TESTS;
    let gains = !accesses.is_empty() || is_tight && !predicates.is_empty();
    gains.then_some(Candidate { found, counted, accesses, predicates })
}

fn add_guard(vm: &Vm, ir: &mut Ir, cfg: &Cfg, candidate: &Candidate) -> RangeGuard {
    let Candidate { found, counted, accesses, predicates } = candidate;
    let block = add_preheader(ir, cfg, found);
    let first = ir.blocks[block].params[counted.position(ir, found)].into();
    let place = ir.blocks[block].exit_place;
    let mut made = Vec::new();
    let mut checks = Checks { vm, code: StatementBuilder { ir, made: &mut made, place }, counted, first };
    let last = checks.evaluate(&counted.end.last, first);
    let mut condition = checks.ends_in_time(last);
    for (array, extent, index, at_ends) in extremes(counted, accesses) {
        let at_ends = at_ends.map(|(end, near)| (checks.counter_at(end, last), near));
        let in_bounds = checks.are_in_bounds(array, extent, &index, at_ends);
        condition = checks.code.primitive(&AND_INT, &[condition, in_bounds]);
    }
    for predicate in predicates {
        let last = checks.counter_at(if predicate.skips_last { Iteration::LastButOne } else { Iteration::Last }, last);
        for comparison in &predicate.comparisons {
            let holds = checks.holds_throughout(comparison, last);
            condition = checks.code.primitive(&AND_INT, &[condition, holds]);
        }
    }
    ir.blocks[block].statements = made;
    make_guard(ir, block, condition);
    RangeGuard { block, last }
}

#[derive(Clone, Copy, PartialEq)]
enum Iteration {
    First,
    Last,
    /// For an access that the loop's test keeps the last iteration from.
    LastButOne,
}

/// What an index must stay within.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Length,
    Size(usize),
}

/// An array, an extent and an index, and where that is lowest and highest: in which iteration, and plus what constant.
type Extremes = (Operand, Extent, Affine, [(Iteration, i64); 2]);

/// Indices that differ only by a small constant share one pair of checks.
fn extremes(counted: &Counted, accesses: &[Access]) -> Vec<Extremes> {
    let mut all: Vec<Extremes> = Vec::new();
    for access in accesses {
        for (dimension, mut index) in access.indices.iter().flatten().cloned().enumerate() {
            let near = index.take_small_constant();
            let extent = if access.indices.len() == 1 { Extent::Length } else { Extent::Size(dimension) };
            let last = if access.skips_last { Iteration::LastButOne } else { Iteration::Last };
            let ends = match index.slope(counted.counter) * counted.step {
                ..0 => [last, Iteration::First],
                0 => [Iteration::First; 2],
                1.. => [Iteration::First, last],
            };
            let is_alike = |known: &&mut Extremes| {
                known.0 == access.array && known.1 == extent && known.2 == index && known.3.map(|it| it.0) == ends
            };
            match all.iter_mut().find(is_alike) {
                Some((.., [(_, lowest), (_, highest)])) => {
                    *lowest = near.min(*lowest);
                    *highest = near.max(*highest);
                }
                None => all.push((access.array, extent, index, ends.map(|end| (end, near)))),
            }
        }
    }
    all
}

/// Writes the statements of a guard.
struct Checks<'a> {
    vm: &'a Vm,
    code: StatementBuilder<'a>,
    counted: &'a Counted,
    first: Operand,
}

fn int(number: i64) -> Operand {
    Operand::Const(Value::int(number))
}

/// How far it is from one value of the counter to a later one.
fn distance(code: &mut StatementBuilder, counted: &Counted, from: Operand, to: Operand) -> Operand {
    code.primitive(&SUB_INT, &if counted.step > 0 { [to, from] } else { [from, to] })
}

impl Checks<'_> {
    fn evaluate(&mut self, sum: &Affine, counter: Operand) -> Operand {
        sum.emit(&mut self.code, |var| if var == self.counted.counter { counter } else { var.into() })
    }

    fn counter_at(&mut self, iteration: Iteration, last: Operand) -> Operand {
        match iteration {
            Iteration::First => self.first,
            Iteration::Last => last,
            Iteration::LastButOne => self.code.primitive(&SUB_INT, &[last, int(self.counted.step)]),
        }
    }

    /// 1 if a sum starts 2^62 or more from zero, and otherwise 0.
    fn is_extreme(&mut self, sum: &Affine) -> Operand {
        let start = self.evaluate(sum, self.first);
        let centred = self.code.primitive(&ADD_INT, &[start, int(1 << 62)]);
        self.code.primitive(&LSHR_INT, &[centred, int(63)])
    }

    /// Whether a comparison holds for each value of the counter from the first to `last`.
    fn holds_throughout(&mut self, comparison: &Comparison, last: Operand) -> Operand {
        let Comparison { less, more, may_be_equal } = comparison;
        let [less_slope, more_slope] = [less, more].map(|side| side.slope(self.counted.counter));
        // The end at which the two sides are closest decides.
        let is_closing = (less_slope > more_slope) == (self.counted.step > 0);
        let counter = if is_closing { last } else { self.first };
        let sides = [self.evaluate(less, counter), self.evaluate(more, counter)];
        let mut holds = self.code.primitive(if *may_be_equal { &LE_INT } else { &LT_INT }, &sides);
        for (side, slope) in [(less, less_slope), (more, more_slope)] {
            if slope != 0 {
                let is_extreme = self.is_extreme(side);
                let cannot_wrap = self.code.primitive(&EQ_INT, &[is_extreme, int(0)]);
                holds = self.code.primitive(&AND_INT, &[holds, cannot_wrap]);
            }
        }
        holds
    }

    /// Whether the counter gets to `last` in few enough iterations.
    fn ends_in_time(&mut self, last: Operand) -> Operand {
        let counted = self.counted;
        let span = distance(&mut self.code, counted, self.first, last);
        let mut excess = self.code.primitive(&LSHR_INT, &[span, int(FEWER_ITERATIONS_THAN_TWO_TO)]);
        if let Some(bound) = &counted.end.bound {
            // Near the ends of `Int`, what is compared could wrap around on its way to the bound.
            let is_extreme = self.is_extreme(bound);
            excess = self.code.primitive(&OR_INT, &[excess, is_extreme]);
        } else if counted.step.abs() > 1 && counted.earlier_tests.is_empty() {
            let rest = self.code.primitive(&REM_INT, &[span, int(counted.step.abs())]);
            excess = self.code.primitive(&OR_INT, &[excess, rest]);
        }
        self.code.primitive(&EQ_INT, &[excess, int(0)])
    }

    /// Whether an index is within an extent at both ends, each a value of the counter and a constant to add.
    fn are_in_bounds(&mut self, array: Operand, extent: Extent, index: &Affine, ends: [(Operand, i64); 2]) -> Operand {
        let unsigned = Operand::Const(self.vm.type_value(Type::UINT64));
        let extent = match extent {
            Extent::Length => self.code.primitive(&ARRAY_LENGTH, &[array]),
            Extent::Size(dimension) => self.code.primitive(&ARRAY_SIZE, &[array, int(dimension as i64 + 1)]),
        };
        let extent = self.code.primitive(&WRAP_INT, &[unsigned, extent]);
        let mut check = |(counter, near): (Operand, i64)| {
            let from_zero = Affine { constant: index.constant.wrapping_add(near - 1), ..index.clone() };
            let offset = self.evaluate(&from_zero, counter);
            let offset = self.code.primitive(&WRAP_INT, &[unsigned, offset]);
            self.code.primitive(&LT_INT, &[offset, extent])
        };
        let lowest = check(ends[0]);
        if ends[0] == ends[1] {
            return lowest;
        }
        let highest = check(ends[1]);
        self.code.primitive(&AND_INT, &[lowest, highest])
    }
}

/// The loop's blocks must have been demoted.
fn add_unchecked_copy(ir: &mut Ir, candidate: &Candidate, guard: RangeGuard) {
    let Candidate { found, counted, accesses, predicates } = candidate;
    let copy_of = copy_loop(ir, found);
    for &block in &found.blocks {
        let copy = copy_of(block);
        let stays = |edge: &Edge| found.blocks.iter().any(|&own| copy_of(own) == edge.target);
        let pairs: Vec<(Var, Var)> =
            ir.blocks[block].statements.iter().copied().zip(ir.blocks[copy].statements.iter().copied()).collect();
        for (original, copied) in pairs {
            if let Some(access) = accesses.iter().find(|access| access.statement == original) {
                ir.vars[copied].op = Op::Primitive(if access.writes { &SET_IN_BOUNDS } else { &GET_IN_BOUNDS });
            }
        }
        if counted.earlier_tests.contains(&block) {
            drop_test(ir, copy, stays);
        }
        if predicates.iter().any(|predicate| predicate.block == block) {
            let staying = ir.blocks[copy].exit.edges().find(|edge| stays(edge));
            ir.blocks[copy].exit = Exit::Jump(staying.expect("one edge stays in the loop").clone());
        }
        // An unrolled loop as written still runs the last few iterations.
        ir.blocks[block].is_cold |= counted.earlier_tests.is_empty();
    }
    if let Exit::Branch { then, .. } = &mut ir.blocks[guard.block].exit {
        then.target = copy_of(found.header);
    }
    if !counted.earlier_tests.is_empty() {
        leave_remainder(ir, found, counted, guard.last, copy_of(counted.latch), copy_of(found.header));
    }
}

/// Takes out a test in the middle of an unrolled iteration. It can't end the loop while the counter is within `last`.
fn drop_test(ir: &mut Ir, block: Block, stays: impl Fn(&Edge) -> bool) {
    let (staying, leaving): (Vec<Edge>, Vec<Edge>) = ir.blocks[block].exit.edges().cloned().partition(stays);
    let place = ir.blocks[block].exit_place;
    ir.push(block, Op::Primitive(&END_OF_COPY), &leaving[0].args, place);
    ir.blocks[block].exit = jump(staying[0].target, &staying[0].args);
}

/// Makes the back edge of an unrolled loop's copy hand a last, partial iteration to the loop as written.
fn leave_remainder(ir: &mut Ir, found: &Loop, counted: &Counted, last: Operand, latch: Block, header: Block) {
    let block = ir.add_block(None);
    let args: Vec<Operand> = (0..ir.blocks[header].params.len()).map(|_| ir.add_param(block, None).into()).collect();
    for edge in ir.blocks[latch].edges_mut().filter(|edge| edge.target == header) {
        edge.target = block;
    }
    let next = args[counted.position(ir, found)];
    let place = ir.blocks[latch].exit_place;
    let mut made = Vec::new();
    let mut code = StatementBuilder { ir, made: &mut made, place };
    let left = distance(&mut code, counted, next, last);
    // A comparison of order would be taken for a limit of the counter, which would hide the real one.
    let sign = code.primitive(&LSHR_INT, &[left, int(63)]);
    let condition = code.primitive(&EQ_INT, &[sign, int(0)]);
    ir.blocks[block].statements = made;
    let then = Edge { target: header, args: args.clone() };
    ir.finish(block, Exit::Branch { condition, then, otherwise: Edge { target: found.header, args } }, place);
}
