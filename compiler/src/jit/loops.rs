//! Translates a loop that has a plan: the checks at its start, a copy for when they pass, and the loop as written.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::Value;
use fourtrack_runtime::heap::offsets;
use fourtrack_runtime::ir::{Block, Edge, Operand, Var};
use fourtrack_runtime::primitives::Hint;
use rustc_hash::FxHashMap;

use super::emit::{Held, Region, block_args};
use super::function::Function;
use crate::optimize::{Affine, Counted, Independence, Limit, Plan};

/// An address after strength reduction. The element lies at `base + counter * stride + offset`.
#[derive(Clone, Copy)]
pub(super) struct ReducedAddress {
    pub base: clif::Value,
    pub stride: clif::Value,
    pub offset: i64,
    pub counter: Var,
}

/// The copy of a loop that runs when the checks at its start have passed.
#[derive(Clone, Copy)]
pub(super) struct Checked<'e> {
    plan: &'e Plan,
    last: clif::Value,
    as_written: clif::Block,
    /// The length of an array bounds the number of iterations, and the body is small.
    is_short: bool,
}

/// A back edge whose machine block has been left empty.
pub(super) struct BackEdge<'e> {
    edge: &'e Edge,
    from: Block,
    machine_block: clif::Block,
}

/// A loop without a poll runs this many statements at most for each element of an array.
const MOST_UNPOLLED_STATEMENTS: usize = 256;

impl Checked<'_> {
    pub fn may_skip_poll(self, edge: &Edge) -> bool {
        self.is_short && edge.target == self.plan.found.header
    }
}

fn take_small_constant(index: &mut Affine) -> i64 {
    if index.constant.unsigned_abs() < 1 << 12 { std::mem::take(&mut index.constant) } else { 0 }
}

impl<'e> Function<'_, 'e> {
    /// Starts in the header's machine block, whose parameters hold the first values.
    pub fn translate_loop(&mut self, plan: &'e Plan) {
        if let Some((independence, notes)) = &plan.threads {
            self.run_on_threads(plan, independence, *notes);
        }
        self.translate_versions(plan);
    }

    pub fn translate_versions(&mut self, plan: &'e Plan) {
        if plan.regular.is_empty() && plan.lanes.is_none() {
            return self.translate_copy(plan, false);
        }
        let counted = &plan.counted;
        let params = &self.ir.blocks[plan.found.header].params;
        let firsts: Vec<clif::Value> = params.iter().flat_map(|&param| self.held(param.into()).registers).collect();
        let (as_written, passed) = self.code.block_like(&firsts);
        let (last, is_irregular) = self.check_range(counted, &counted.end);
        let exceeds = self.exceeds_bounds(plan, last);
        let fails = self.code.ins().bor(is_irregular, exceeds);
        self.code.branch_off(fails, as_written, &firsts);
        self.reduced_addresses = self.reduce_addresses(plan);
        if let Some((lanes, notes)) = &plan.lanes {
            let last = self.last_of_share(plan).unwrap_or(last);
            self.run_vectorized(plan, lanes, *notes, last);
        }
        let moves = |index: &Option<Affine>| index.as_ref().is_some_and(|index| index.slope(plan.counted.counter) != 0);
        let is_short = plan.regular.iter().any(|access| access.element.size > 0 && access.indices.iter().any(moves))
            && plan.found.statements(self.ir).count() <= MOST_UNPOLLED_STATEMENTS
            && !self.vm.meter().counts_fuel();
        let checked = Checked { plan, last, as_written, is_short };
        self.checked = Some(checked);
        let outer_edges = std::mem::take(&mut self.back_edges);
        let steps_before = self.code.unbounded_steps;
        self.translate_copy(plan, false);
        let back_edges = std::mem::replace(&mut self.back_edges, outer_edges);
        self.checked = Some(checked);
        self.finish_back_edges(back_edges, self.code.unbounded_steps > steps_before);
        self.reduced_addresses = Default::default();
        self.checked = Default::default();
        self.code.builder.switch_to_block(as_written);
        self.block = plan.found.header;
        let mut passed = passed.into_iter();
        for &param in params {
            let repr = self.repr_of(param);
            self.define(param, Held { repr, registers: passed.by_ref().take(repr.kinds(self.vm).len()).collect() });
        }
        for (_, notes) in plan.lanes.iter() {
            self.raise(notes.declined);
        }
        self.code.builder.set_cold_block(as_written);
        self.translate_copy(plan, counted.earlier_tests.is_empty());
    }

    /// Whether a short loop needs a poll is known only when all of its body has been translated.
    pub fn defer_back_edge(&mut self, edge: &'e Edge) {
        let machine_block = self.code.builder.create_block();
        self.code.ins().jump(machine_block, &[]);
        self.back_edges.push(BackEdge { edge, from: self.block, machine_block });
    }

    /// The whole work of a short loop is bounded unless its body calls, allocates or loops. Only then it polls.
    fn finish_back_edges(&mut self, back_edges: Vec<BackEdge<'e>>, polls: bool) {
        for BackEdge { edge, from, machine_block } in back_edges {
            self.code.builder.switch_to_block(machine_block);
            self.block = from;
            self.place = self.ir.blocks[from].exit_place;
            if polls {
                self.poll();
            }
            self.leave_remainder(edge);
            self.jump_along(edge);
        }
        // For a loop around this one, the work in here is unbounded.
        self.code.unbounded_steps += 1;
    }

    /// Cranelift computes a value where it is first used. In an unrolled loop that would be after all the copies'
    /// loads, with too few registers to hold them, so each copy's results are computed where it ends.
    pub fn anchor_results_of_copy(&mut self) {
        let Some(plan) = self.plans.by_header.values().find(|plan| plan.counted.earlier_tests.contains(&self.block))
        else {
            return;
        };
        let leaving = self.ir.blocks[self.block].exit.edges().filter(|edge| !plan.found.contains(edge.target));
        for &result in leaving.flat_map(|edge| &edge.args) {
            for register in self.held(result).registers {
                self.code.anchor(register);
            }
        }
    }

    /// In a checked copy, the edge that stays in the loop, if the block ends with a test that can't leave it.
    pub fn certain_edge(&self) -> Option<&'e Edge> {
        let plan = self.checked?.plan;
        self.ir.blocks[self.block]
            .exit
            .edges()
            .find(|edge| plan.found.contains(edge.target) && plan.counted.earlier_tests.contains(&self.block))
    }

    /// On the back edge of an unrolled loop's checked copy, hands a last part of an iteration to the loop as written.
    pub fn leave_remainder(&mut self, edge: &Edge) {
        let Some(Checked { plan, last, as_written, .. }) = self.checked else { return };
        let counted = &plan.counted;
        let params = &self.ir.blocks[edge.target].params;
        if edge.target == plan.found.header && !counted.earlier_tests.is_empty() {
            let position =
                params.iter().position(|&param| param == counted.counter).expect("the counter is a parameter");
            let next = self.scalar(edge.args[position]);
            let left = self.span(counted, next, last);
            let is_past = self.code.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0);
            let passed = self.registers_for(edge);
            self.code.branch_off(is_past, as_written, &passed);
        }
    }

    /// Jumps to a new copy of the loop, with the values that the header's parameters have now.
    pub fn translate_copy(&mut self, plan: &'e Plan, is_cold: bool) {
        let header = plan.found.header;
        let blocks = &plan.found.blocks;
        let firsts: Vec<clif::Value> =
            self.ir.blocks[header].params.iter().flat_map(|&param| self.held(param.into()).registers).collect();
        for &block in blocks.iter() {
            self.declare(block, is_cold);
        }
        let start = self.target(header);
        self.code.ins().jump(start, &block_args(&firsts));
        self.start_block(header);
        self.translate_body(header);
        self.translate_blocks(&blocks[1..]);
    }

    pub fn mark(&mut self, var: Var, mark: Hint, operand: Operand) -> Held {
        let own =
            operand.constant().and_then(Value::as_int).filter(|_| mark == Hint::Note).map(|number| number as usize);
        if let Some(remark) = own.or(self.plans.declined.get(&var).copied()) {
            self.raise(remark);
        }
        Held::constant(Value::NOTHING)
    }

    pub fn raise(&mut self, remark: usize) {
        // Threads would fight over the flag, and the calling thread runs an iteration of its own.
        if self.worker.is_some() {
            return;
        }
        let flag = self.code.address(self.vm.remarks.flag(remark).as_ptr());
        let up = self.code.constant(I8, 1);
        self.code.store(Region::Machinery, up, flag, 0);
    }

    /// The value of a sum for one value of the counter.
    fn evaluate(&mut self, sum: &Affine, counter: Var, at: clif::Value) -> clif::Value {
        let mut total = self.code.constant(I64, sum.constant as u64);
        for &(var, factor) in &sum.terms {
            let value = if var == counter { at } else { self.scalar(var.into()) };
            let term = self.code.ins().imul_imm_s(value, factor);
            total = self.code.ins().iadd(total, term);
        }
        total
    }

    /// How far it is from one value of the counter to a later one.
    fn span(&mut self, counted: &Counted, from: clif::Value, to: clif::Value) -> clif::Value {
        if counted.step > 0 { self.code.ins().isub(to, from) } else { self.code.ins().isub(from, to) }
    }

    /// The counter's last value, and whether it fails to get there in fewer than 2^32 iterations.
    ///
    /// The checked copy tests each regular index only at the two ends of the loop. That covers the iterations between
    /// only if the index moves one way without wrapping around. It moves by less than 2^24 in an iteration, so in fewer
    /// than 2^32 it moves by less than 2^56, which can't take it out of an array and back in.
    ///
    /// For example, `for i in a:b; v[2i + 1]; end` gives `last = b`. If `b - a`, read as unsigned, is below 2^32, then
    /// checking `2a + 1` and `2b + 1` is enough. A loop that ends on `i != b` with steps of 2 never meets a `b` at an
    /// odd distance, so that fails too, and the loop as written runs.
    pub fn check_range(&mut self, counted: &Counted, end: &Limit) -> (clif::Value, clif::Value) {
        let first = self.scalar(counted.counter.into());
        let last = self.evaluate(&end.last, counted.counter, first);
        let span = self.span(counted, first, last);
        let mut excess = self.code.ins().ushr_imm_u(span, 32);
        if let Some(bound) = &end.bound {
            // Near the ends of `Int`, what is compared could wrap around on its way to the bound.
            let bound = self.evaluate(bound, counted.counter, first);
            let centred = self.code.ins().iadd_imm_s(bound, 1 << 62);
            let is_extreme = self.code.ins().ushr_imm_u(centred, 63);
            excess = self.code.ins().bor(excess, is_extreme);
        } else if counted.step.abs() > 1 && counted.earlier_tests.is_empty() {
            let rest = self.code.ins().urem_imm_u(span, counted.step.abs());
            excess = self.code.ins().bor(excess, rest);
        }
        (last, self.code.ins().icmp_imm_u(IntCC::NotEqual, excess, 0))
    }

    /// Whether a regular access is out of bounds at either end of the loop.
    fn exceeds_bounds(&mut self, plan: &Plan, last: clif::Value) -> clif::Value {
        let counter = plan.counted.counter;
        let first = self.scalar(plan.counted.counter.into());
        // Indices that differ only by a small constant need a check of the lowest and the highest.
        type Place = (Operand, usize, usize, Affine, bool);
        let mut groups: Vec<(Place, [i64; 2])> = Vec::new();
        for access in &plan.regular {
            for (dimension, mut index) in access.indices.iter().flatten().cloned().enumerate() {
                let near = take_small_constant(&mut index);
                let key = (access.array, access.indices.len(), dimension, index, access.skips_last);
                match groups.iter_mut().find(|(known, _)| *known == key) {
                    Some((_, [lowest, highest])) => (*lowest, *highest) = (near.min(*lowest), near.max(*highest)),
                    None => groups.push((key, [near; 2])),
                }
            }
        }
        let mut exceeds = self.code.constant(I8, 0);
        for ((array, dimensions, dimension, index, skips_last), [lowest, highest]) in groups {
            let last = if skips_last { self.code.ins().iadd_imm_s(last, -plan.counted.step) } else { last };
            let array = self.scalar(array);
            let slope = index.slope(counter) * plan.counted.step;
            let extent = self.extent(array, dimensions, dimension);
            let mut ends = if slope < 0 {
                vec![(last, lowest), (first, highest)]
            } else {
                vec![(first, lowest), (if slope == 0 { first } else { last }, highest)]
            };
            ends.dedup();
            for (end, near) in ends {
                let number = self.evaluate(&index, counter, end);
                let offset = self.code.ins().iadd_imm_s(number, near - 1);
                let is_outside = self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, offset, extent);
                exceeds = self.code.ins().bor(exceeds, is_outside);
            }
        }
        exceeds
    }

    /// Works out where the elements of the regular accesses lie.
    fn reduce_addresses(&mut self, plan: &Plan) -> FxHashMap<Var, ReducedAddress> {
        let counter = plan.counted.counter;
        let mut reduced_addresses = FxHashMap::default();
        let mut bases = FxHashMap::default();
        for access in &plan.regular {
            let mut indices: Vec<Affine> = access.indices.iter().flatten().cloned().collect();
            // Neighbours in a column share a register.
            let near = indices.first_mut().map_or(0, take_small_constant);
            let size = access.element.size;
            let (base, stride) = *bases.entry((access.array, indices.clone())).or_insert_with(|| {
                // The loop holds addresses within the array's buffer, also across safepoints.
                let array = self.scalar(access.array);
                self.code.anchor(array);
                self.locate(array, size, &indices, counter)
            });
            reduced_addresses
                .insert(access.statement, ReducedAddress { base, stride, offset: near * i64::from(size), counter });
        }
        reduced_addresses
    }

    /// The address of the element for a counter of zero, which may lie outside the array, and the stride.
    fn locate(
        &mut self,
        array: clif::Value,
        size: u32,
        indices: &[Affine],
        counter: Var,
    ) -> (clif::Value, clif::Value) {
        let mut base = self.header(array, offsets::ARRAY_DATA);
        let zero = self.code.constant(I64, 0);
        let mut stride = zero;
        let mut distance = self.code.constant(I64, size.into());
        for (dimension, index) in indices.iter().enumerate() {
            let extent = self.extent(array, indices.len(), dimension);
            let number = self.evaluate(index, counter, zero);
            let offset = self.code.ins().iadd_imm_s(number, -1);
            let bytes = self.code.ins().imul(offset, distance);
            let step = self.code.ins().imul_imm_s(distance, index.slope(counter));
            base = self.code.ins().iadd(base, bytes);
            stride = self.code.ins().iadd(stride, step);
            distance = self.code.ins().imul(distance, extent);
        }
        (self.code.anchor(base), stride)
    }

    pub fn reduced_address(&mut self, reduced: ReducedAddress, counter: clif::Value) -> clif::Value {
        let bytes = self.code.ins().imul(counter, reduced.stride);
        let address = self.code.ins().iadd(reduced.base, bytes);
        self.code.ins().iadd_imm_s(address, reduced.offset)
    }

    /// Whether another test ends the loop before `last`, or some arrays that must be apart share a buffer.
    pub fn breaks_independence(
        &mut self,
        counted: &Counted,
        independence: &Independence,
        last: clif::Value,
    ) -> clif::Value {
        let mut breaks = self.code.constant(I8, 0);
        let first = self.scalar(counted.counter.into());
        for end in &counted.other_ends {
            let (its_last, is_irregular) = self.check_range(counted, end);
            let its_span = self.span(counted, first, its_last);
            let span = self.span(counted, first, last);
            let is_sooner = self.code.ins().icmp(IntCC::UnsignedLessThan, its_span, span);
            let may_end = self.code.ins().bor(is_irregular, is_sooner);
            breaks = self.code.ins().bor(breaks, may_end);
        }
        for &(a, b, may_be_same) in &independence.apart {
            let arrays = [a, b].map(|array: Operand| self.scalar(array));
            let buffers = arrays.map(|array| self.header(array, offsets::ARRAY_BUFFER));
            let mut overlap = self.code.ins().icmp(IntCC::Equal, buffers[0], buffers[1]);
            if may_be_same {
                let differ = self.code.ins().icmp(IntCC::NotEqual, arrays[0], arrays[1]);
                overlap = self.code.ins().band(overlap, differ);
            }
            breaks = self.code.ins().bor(breaks, overlap);
        }
        breaks
    }
}
