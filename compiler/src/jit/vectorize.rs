//! Runs the first iterations of a loop on SIMD lanes. The ordinary loop does the rest, which is at least one iteration,
//! and all from the first group of lanes in which one would leave it.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::ir::{Block, Exit, Op, Operand, Var};
use fourtrack_runtime::primitives::{ArrayOp, IntOp};
use fourtrack_runtime::{Intrinsic, Type};
use rustc_hash::FxHashMap;

use super::emit::{Region, block_args};
use super::function::Translator;
use super::lanes::{Mask, integer_lanes, is_signed, vector_type};
use crate::code::intrinsic_of;
use crate::optimize::{Notes, Plan, Vectorization};

/// A loop on lanes, while it is being translated.
struct VectorLoop<'p> {
    plan: &'p Plan,
    lanes: &'p Vectorization,
    /// The vector type of the masks.
    integers: clif::Type,
    /// The values from before the loop, each in every lane.
    invariants: FxHashMap<Operand, clif::Value>,
    /// The counter in the first iteration that the lanes must not run.
    last: clif::Value,
    /// Where the lanes hand over to the ordinary loop. It takes the counter, and a vector for each reduction.
    done: clif::Block,
}

/// As many iterations as there are lanes.
struct LaneGroup<'p> {
    plan: &'p Plan,
    lanes: &'p Vectorization,
    integers: clif::Type,
    values: FxHashMap<Operand, clif::Value>,
    masks: FxHashMap<Block, Mask>,
    /// The counter in the first lane.
    counter: clif::Value,
    /// The lanes that would leave the loop, since that was last tested.
    leaving: Option<clif::Value>,
    /// The address and the mask of the store that [`Vectorization::last_store_of_bools`] names.
    verdicts: Option<(clif::Value, clif::Value)>,
}

/// Several groups in one iteration hide the latency of a reduction. A long body has enough to do without.
fn groups_for(plan: &Plan, lanes: &Vectorization) -> usize {
    let stores = plan.regular.iter().any(|access| access.writes);
    match lanes.needed.len() {
        // The stores of an earlier group can't be taken back.
        _ if stores && !lanes.independence.early_exits.is_empty() => 1,
        ..12 => 4,
        12..32 => 2,
        _ => 1,
    }
}

impl Translator<'_, '_> {
    /// Moves the header's parameters on past the iterations that it has run.
    pub fn run_vectorized(&mut self, plan: &Plan, lanes: &Vectorization, notes: Option<Notes>) {
        let counted = &plan.counted;
        let reductions = &lanes.independence.reductions;
        let integers = integer_lanes(lanes.bits);
        let params: Vec<Var> = [counted.counter].into_iter().chain(reductions.iter().map(|it| it.0)).collect();
        let firsts: Vec<clif::Value> = params.iter().map(|&param| self.scalar(param.into())).collect();
        let (after, reached) = self.code.block_like(&firsts);
        let (last_of_all, is_irregular) = self.check_range(counted, &counted.end);
        let last = self.last_of_share(plan).unwrap_or(last_of_all);
        // A short loop is spared the checks, unless a remark needs their outcome.
        if notes.is_none() {
            let span = self.span(counted, firsts[0], last);
            let is_short =
                self.code.ins().icmp_imm_u(IntCC::UnsignedLessThan, span, 2 * i64::from(integers.lane_count()));
            self.code.branch_off(is_short, after, &firsts);
        }
        let is_dependent = self.breaks_independence(counted, &lanes.independence, last);
        let is_unsafe = self.code.ins().bor(is_irregular, is_dependent);
        self.aside_if(is_unsafe, |function| {
            if let Some(notes) = notes {
                function.raise(notes.declined);
            }
            function.code.ins().jump(after, &block_args(&firsts));
        });
        if let Some(notes) = notes {
            self.raise(notes.applied);
        }

        let last = self.within_fuel(plan, firsts[0], last);
        let invariants = self.spread_invariants(plan, lanes, integers);
        let mut state = vec![firsts[0]];
        state.extend(self.neutral_parts(lanes, integers));
        let (done, finished) = self.code.block_like(&state);
        let vector_loop = VectorLoop { plan, lanes, integers, invariants, last, done };
        let groups = groups_for(plan, lanes);
        if groups > 1 {
            state = self.run_groups(&vector_loop, groups, &state);
        }
        state = self.run_groups(&vector_loop, 1, &state);
        self.code.ins().jump(done, &block_args(&state));

        self.code.builder.switch_to_block(done);
        self.burn_fuel_of_lanes(plan, firsts[0], finished[0]);
        let mut results = vec![finished[0]];
        for (number, &(param, combine)) in reductions.iter().enumerate() {
            let is_mask = self.known(param.into()).ty() == Type::BOOL;
            let mut total = firsts[1 + number];
            for lane in 0..integers.lane_count() {
                let part = self.code.ins().extractlane(finished[1 + number], lane as u8);
                let part = if is_mask { self.code.ins().icmp_imm_u(IntCC::NotEqual, part, 0) } else { part };
                total = self.code.combine(combine, total, part);
            }
            results.push(total);
        }
        self.code.ins().jump(after, &block_args(&results));

        self.code.builder.switch_to_block(after);
        for (param, register) in params.into_iter().zip(reached) {
            let held = self.number(self.known(param.into()).ty(), register);
            self.define(param, held);
        }
    }

    /// Moves the end of the lanes' work forward, so that they run no iteration that the fuel doesn't pay for.
    fn within_fuel(&mut self, plan: &Plan, first: clif::Value, last: clif::Value) -> clif::Value {
        if !self.vm.meter().counts_fuel() {
            return last;
        }
        let address = self.code.address(self.vm.meter().fuel_address());
        let fuel = self.code.load(I64, Region::Machinery, address, 0);
        let zero = self.code.constant(I64, 0);
        let budget = self.code.ins().smax(fuel, zero);
        let span = self.span(&plan.counted, first, last);
        let paid = self.code.ins().umin(span, budget);
        if plan.counted.step > 0 { self.code.ins().iadd(first, paid) } else { self.code.ins().isub(first, paid) }
    }

    /// An iteration costs what it does in the ordinary loop.
    fn burn_fuel_of_lanes(&mut self, plan: &Plan, first: clif::Value, reached: clif::Value) {
        if self.vm.meter().counts_fuel() {
            let span = self.span(&plan.counted, first, reached);
            let iterations = self.code.ins().udiv_imm_u(span, plan.counted.step.abs());
            let address = self.code.address(self.vm.meter().fuel_address());
            let fuel = self.code.load(I64, Region::Machinery, address, 0);
            let left = self.code.ins().isub(fuel, iterations);
            self.code.store(Region::Machinery, left, address, 0);
        }
    }

    fn spread_invariants(
        &mut self,
        plan: &Plan,
        lanes: &Vectorization,
        integers: clif::Type,
    ) -> FxHashMap<Operand, clif::Value> {
        let mut invariants = FxHashMap::default();
        for &operand in &lanes.needed {
            if operand.var().is_none_or(|var| !self.plans.is_defined_in(plan, var)) {
                let scalar = self.scalar(operand);
                let vector = self.code.spread(scalar, self.analysis.of(operand).ty(), integers);
                invariants.insert(operand, self.code.anchor(vector));
            }
        }
        invariants
    }

    /// For each reduction, a vector that changes nothing when it is combined with another.
    fn neutral_parts(&mut self, lanes: &Vectorization, integers: clif::Type) -> Vec<clif::Value> {
        let mut parts = Vec::new();
        for &(param, combine) in &lanes.independence.reductions {
            let ty = self.known(param.into()).ty();
            let so_far = self.scalar(param.into());
            let neutral = self.code.neutral(combine, self.code.type_of(so_far), ty);
            parts.push(self.code.spread(neutral, ty, integers));
        }
        parts
    }

    /// A loop that runs so many groups at a time, as long as there is room for them.
    /// Its state before and after is the counter, and a vector for each reduction.
    fn run_groups(&mut self, vector_loop: &VectorLoop, groups: usize, before: &[clif::Value]) -> Vec<clif::Value> {
        let &VectorLoop { plan, lanes, integers, last, done, .. } = vector_loop;
        let reductions = &lanes.independence.reductions;
        let group_stride = plan.counted.step * i64::from(integers.lane_count());
        let stride = group_stride * groups as i64;
        // Each group has its own part of each reduction.
        let mut start = before.to_vec();
        for _ in 1..groups {
            start.extend(self.neutral_parts(lanes, integers));
        }
        let (iteration, current) = self.code.block_like(&start);
        let (given_up, state_given_up) = self.code.block_like(&start);
        let (ended, state_at_end) = self.code.block_like(&start);
        // The counter from which there is no room left. A signed difference tells on which side of it a counter is.
        let limit = self.code.ins().iadd_imm_s(last, -stride);
        let go_on = |function: &mut Self, state: &[clif::Value]| {
            let left = function.span(&plan.counted, state[0], limit);
            let has_room = function.code.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, left, 0);
            function.code.ins().brif(has_room, iteration, &block_args(state), ended, &block_args(state));
        };
        go_on(self, &start);

        self.code.builder.switch_to_block(iteration);
        let mut next = vec![self.code.ins().iadd_imm_s(current[0], stride)];
        let mut leaving = None;
        let mut verdicts = Vec::new();
        for number in 0..groups {
            let counter = self.code.ins().iadd_imm_s(current[0], group_stride * number as i64);
            let mut values = vector_loop.invariants.clone();
            for (&(param, _), &part) in reductions.iter().zip(&current[1 + number * reductions.len()..]) {
                values.insert(param.into(), part);
            }
            let mut group = LaneGroup {
                plan,
                lanes,
                integers,
                values,
                masks: FxHashMap::default(),
                counter,
                leaving,
                verdicts: None,
            };
            next.extend(self.translate_group(&mut group, given_up, &current));
            leaving = group.leaving;
            verdicts.extend(group.verdicts);
        }
        if let Some(&(address, _)) = verdicts.first() {
            self.code.store_masks(verdicts.iter().map(|&(_, mask)| mask).collect(), address);
        }
        self.give_up_if_any(leaving, given_up, &current);
        go_on(self, &next);

        self.code.builder.switch_to_block(given_up);
        let state = self.merge_groups(lanes, &state_given_up);
        self.code.ins().jump(done, &block_args(&state));
        self.code.builder.switch_to_block(ended);
        self.merge_groups(lanes, &state_at_end)
    }

    /// Combines the groups' parts of each reduction into one vector.
    fn merge_groups(&mut self, lanes: &Vectorization, state: &[clif::Value]) -> Vec<clif::Value> {
        let reductions = &lanes.independence.reductions;
        let mut merged = vec![state[0]];
        for (number, &(_, combine)) in reductions.iter().enumerate() {
            let parts = state[1 + number..].iter().step_by(reductions.len()).copied();
            merged.extend(parts.reduce(|a, b| self.code.combine(combine, a, b)));
        }
        merged
    }

    fn give_up_if_any(&mut self, leaving: Option<clif::Value>, give_up: clif::Block, state: &[clif::Value]) {
        if let Some(leaving) = leaving {
            let leaves = self.code.ins().vany_true(leaving);
            self.code.branch_off(leaves, give_up, state);
        }
    }

    /// Runs every block for all lanes, and returns the new parts of the reductions.
    fn translate_group(
        &mut self,
        group: &mut LaneGroup,
        give_up: clif::Block,
        state: &[clif::Value],
    ) -> Vec<clif::Value> {
        let ir = self.ir;
        let found = &group.plan.found;
        let counted = &group.plan.counted;
        if group.lanes.needed.contains(&counted.counter.into()) {
            let first = self.code.ins().splat(group.integers, group.counter);
            let second = self.code.ins().iadd_imm_s(group.counter, counted.step);
            group.values.insert(counted.counter.into(), self.code.ins().insertlane(first, second, 1));
        }
        let mut parts = Vec::new();
        for &block in &found.blocks {
            let mask =
                group.masks.get(&block).copied().flatten().filter(|_| !group.lanes.unconditional.contains(&block));
            for &var in ir.blocks[block].statements.iter() {
                if intrinsic_of(&ir.vars[var]) == Intrinsic::Array(ArrayOp::Set) {
                    self.give_up_if_any(group.leaving.take(), give_up, state);
                }
                self.lane_statement(group, var, mask);
            }
            for (number, edge) in ir.blocks[block].exit.edges().enumerate() {
                let mask = match ir.blocks[block].exit {
                    Exit::Branch { condition, .. } if !counted.is_test(block) => {
                        let holds = if number == 0 {
                            group.values[&condition]
                        } else {
                            self.code.ins().bnot(group.values[&condition])
                        };
                        Some(mask.map_or(holds, |mask| self.code.ins().band(mask, holds)))
                    }
                    _ => mask,
                };
                let passed = ir.blocks[edge.target].params.iter().zip(&edge.args);
                if edge.target == found.header {
                    parts.extend(
                        passed.filter(|&(&param, _)| param != counted.counter).map(|(_, arg)| group.values[arg]),
                    );
                } else if found.contains(edge.target) {
                    for (&param, arg) in passed.filter(|&(&param, _)| group.lanes.needed.contains(&param.into())) {
                        let new = group.values[arg];
                        let earlier = group.values.get(&param.into()).copied();
                        group
                            .values
                            .insert(param.into(), earlier.map_or(new, |earlier| self.code.blend(mask, new, earlier)));
                    }
                    let joined = group
                        .masks
                        .get(&edge.target)
                        .map_or(mask, |&earlier| earlier.zip(mask).map(|(a, b)| self.code.ins().bor(a, b)));
                    group.masks.insert(edge.target, joined);
                } else if let Some(mask) = mask.filter(|_| !counted.is_test(block)) {
                    group.leaving = Some(group.leaving.map_or(mask, |earlier| self.code.ins().bor(earlier, mask)));
                }
            }
        }
        parts
    }

    fn lane_statement(&mut self, group: &mut LaneGroup, var: Var, mask: Mask) {
        let (Op::Primitive(primitive), args) = (&self.ir.vars[var].op, &self.ir.vars[var].args[..]) else { return };
        if primitive.intrinsic == Intrinsic::Array(ArrayOp::Set) {
            let ty = self.analysis.of(args[1]).ty();
            let new = group.values[&args[1]];
            let address = self.reduced_address(self.reduced_addresses[&var], group.counter);
            if group.lanes.last_store_of_bools == Some(var) {
                group.verdicts = Some((address, new));
                return;
            }
            let old = mask.map_or(new, |_| self.code.load_lanes(ty, address, group.integers));
            let blended = self.code.blend(mask, new, old);
            return self.code.store_lanes(ty, blended, address, group.integers);
        }
        if !group.lanes.needed.contains(&var.into()) {
            return;
        }
        let ty = self.analysis.of(var.into()).ty();
        let operands: Vec<clif::Value> = args.iter().filter_map(|arg| group.values.get(arg).copied()).collect();
        let result = match primitive.intrinsic {
            Intrinsic::Array(_) => {
                let address = self.reduced_address(self.reduced_addresses[&var], group.counter);
                let access = group.plan.regular.iter().find(|access| access.statement == var);
                if access.is_some_and(|access| access.moves(group.plan.counted.counter)) {
                    self.code.load_lanes(ty, address, group.integers)
                } else {
                    self.code.load_into_all_lanes(ty, address, group.integers)
                }
            }
            Intrinsic::IfElse => self.code.blend(Some(operands[0]), operands[1], operands[2]),
            Intrinsic::Int(IntOp::ToFloat) => {
                self.code.lanes_to_floats(operands[0], self.analysis.of(args[1]).ty(), ty)
            }
            Intrinsic::Int(op) => {
                let result = self.lane_integers(op, args, &operands, vector_type(ty, group.integers));
                let stays_in_range = matches!(op, IntOp::And | IntOp::Or | IntOp::Xor);
                if stays_in_range { result } else { self.code.wrap_lanes(result, ty) }
            }
            Intrinsic::Float(op) => self.code.float_lanes(op, &operands, ty, group.integers),
            other => unreachable!("lanes were planned for {other:?}"),
        };
        group.values.insert(var.into(), result);
    }

    fn lane_integers(
        &mut self,
        op: IntOp,
        args: &[Operand],
        operands: &[clif::Value],
        vector: clif::Type,
    ) -> clif::Value {
        let x = operands[0];
        let y = operands[operands.len() - 1];
        let last = args[args.len() - 1];
        let signed = is_signed(self.analysis.of(last).ty());
        let count = last.constant().and_then(|count| self.vm.as_integer(count)).unwrap_or(0) as i64;
        let plain = self.code.integer_instruction(op, signed, x, y);
        let ins = self.code.ins();
        match op {
            _ if let Some(result) = plain => result,
            IntOp::Shl => ins.ishl_imm_u(x, count),
            IntOp::LogicalShr => ins.ushr_imm_u(x, count),
            IntOp::ArithmeticShr => ins.sshr_imm_u(x, count),
            // A mask's `true` has all bits set.
            IntOp::Wrap if self.analysis.of(last).ty() == Type::BOOL => ins.ineg(x),
            IntOp::Wrap | IntOp::Bitcast => self.code.reinterpret(x, vector),
            other => unreachable!("lanes were planned for {other:?}"),
        }
    }
}
