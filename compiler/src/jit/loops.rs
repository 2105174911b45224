//! Translates a loop that has a plan: what runs before it, its strength-reduced addresses, and its polls.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::Value;
use fourtrack_runtime::heap::offsets;
use fourtrack_runtime::ir::{Block, Edge, Operand, Var};
use fourtrack_runtime::primitives::{Hint, int};
use rustc_hash::FxHashMap;

use super::emit::{Held, Region, block_args};
use super::function::Translator;
use crate::optimize::{Affine, Apart, Counted, FEWER_ITERATIONS_THAN_TWO_TO, Independence, Limit, Plan};

/// An address after strength reduction. The element lies at `base + counter * stride + offset`.
#[derive(Clone, Copy)]
pub(super) struct ReducedAddress {
    pub base: clif::Value,
    pub stride: clif::Value,
    pub offset: i64,
    pub counter: Var,
}

/// A back edge whose machine block has been left empty.
pub(super) struct BackEdge<'e> {
    edge: &'e Edge,
    from: Block,
    machine_block: clif::Block,
}

/// A loop without a poll runs this many statements at most for each element of an array.
const MOST_UNPOLLED_STATEMENTS: usize = 256;

impl<'e> Translator<'_, 'e> {
    /// Starts in the header's machine block, whose parameters hold the first values.
    pub fn translate_loop(&mut self, plan: &'e Plan) {
        if let Some((independence, notes)) = &plan.threads {
            self.run_on_threads(plan, independence, *notes);
        }
        self.translate_on_one_thread(plan);
    }

    pub fn translate_on_one_thread(&mut self, plan: &'e Plan) {
        self.reduced_addresses = self.reduce_addresses(plan);
        if let Some((lanes, notes)) = &plan.lanes {
            self.run_vectorized(plan, lanes, *notes);
        }
        // An index that moves and stays in bounds limits the iterations to the length of its array.
        let is_short = plan.regular.iter().any(|access| access.element.size > 0 && access.moves(plan.counted.counter))
            && plan.found.statements(self.ir).count() <= MOST_UNPOLLED_STATEMENTS
            && !self.vm.meter().counts_fuel();
        self.short_loop = is_short.then_some(plan.found.header);
        let steps_before = self.code.unbounded_steps;
        self.enter_loop(plan);
        self.finish_back_edges(self.code.unbounded_steps > steps_before);
        self.reduced_addresses.clear();
        self.short_loop = None;
    }

    /// Whether a short loop needs a poll is known only when all of its body has been translated.
    pub fn defer_back_edge(&mut self, edge: &'e Edge) {
        let machine_block = self.code.builder.create_block();
        self.code.ins().jump(machine_block, &[]);
        self.back_edges.push(BackEdge { edge, from: self.block, machine_block });
    }

    /// The whole work of a short loop is bounded unless its body calls, allocates or loops. Only then it polls.
    fn finish_back_edges(&mut self, polls: bool) {
        for BackEdge { edge, from, machine_block } in std::mem::take(&mut self.back_edges) {
            self.code.builder.switch_to_block(machine_block);
            self.block = from;
            self.place = self.ir.blocks[from].exit_place;
            if polls {
                self.poll();
            }
            self.jump_along(edge);
        }
        // For a loop around this one, the work in here is unbounded.
        self.code.unbounded_steps += 1;
    }

    /// Jumps to the loop itself, with the values that the header's parameters have now.
    fn enter_loop(&mut self, plan: &'e Plan) {
        let header = plan.found.header;
        let blocks = &plan.found.blocks;
        let firsts: Vec<clif::Value> =
            self.ir.blocks[header].params.iter().flat_map(|&param| self.held(param.into()).registers).collect();
        for &block in blocks.iter() {
            self.declare(block);
        }
        let start = self.target(header);
        self.code.ins().jump(start, &block_args(&firsts));
        self.start_block(header);
        self.translate_body(header);
        self.translate_blocks(&blocks[1..]);
    }

    pub fn hint(&mut self, var: Var, hint: Hint, args: &[Operand]) -> Held {
        match hint {
            Hint::Note => self.raise(int(args[0].constant().expect("a note has its remark's number")) as usize),
            Hint::Threads | Hint::Simd if let Some(&remark) = self.plans.declined.get(&var) => self.raise(remark),
            // Cranelift computes a value where it is first used. That would be after all the copies' loads,
            // with too few registers to hold them.
            Hint::EndOfCopy => {
                for &result in args {
                    for register in self.held(result).registers {
                        self.code.anchor(register);
                    }
                }
            }
            Hint::Threads | Hint::Simd | Hint::FastMath | Hint::Reorder => {}
        }
        Held::constant(Value::NOTHING)
    }

    pub fn raise(&mut self, remark: usize) {
        // Threads would fight over the flag, and the calling thread runs an iteration of its own.
        if self.stack_floor.is_some() {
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
    pub fn span(&mut self, counted: &Counted, from: clif::Value, to: clif::Value) -> clif::Value {
        if counted.step > 0 { self.code.ins().isub(to, from) } else { self.code.ins().isub(from, to) }
    }

    /// The counter's last value, and whether it fails to get there in few enough iterations.
    /// Threads and lanes share out the iterations by this. `optimize/loops/range_checks.rs` explains the conditions.
    pub fn check_range(&mut self, counted: &Counted, end: &Limit) -> (clif::Value, clif::Value) {
        let first = self.scalar(counted.counter.into());
        let last = self.evaluate(&end.last, counted.counter, first);
        let span = self.span(counted, first, last);
        let mut excess = self.code.ins().ushr_imm_u(span, FEWER_ITERATIONS_THAN_TWO_TO);
        if let Some(bound) = &end.bound {
            // Near the ends of `Int`, what is compared could wrap around on its way to the bound.
            let bound = self.evaluate(bound, counted.counter, first);
            let centred = self.code.ins().iadd_imm_s(bound, 1 << 62);
            let is_extreme = self.code.ins().ushr_imm_u(centred, 63);
            excess = self.code.ins().bor(excess, is_extreme);
        } else if counted.step.abs() > 1 {
            let rest = self.code.ins().urem_imm_u(span, counted.step.abs());
            excess = self.code.ins().bor(excess, rest);
        }
        (last, self.code.ins().icmp_imm_u(IntCC::NotEqual, excess, 0))
    }

    /// Works out where the elements of the regular accesses lie.
    fn reduce_addresses(&mut self, plan: &Plan) -> FxHashMap<Var, ReducedAddress> {
        let counter = plan.counted.counter;
        let mut reduced_addresses = FxHashMap::default();
        let mut bases = FxHashMap::default();
        for access in &plan.regular {
            let mut indices: Vec<Affine> = access.indices.iter().flatten().cloned().collect();
            // Neighbours in a column share a register.
            let near = indices.first_mut().map_or(0, Affine::take_small_constant);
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

    /// Whether another test ends the loop before `last`, or some arrays that must be apart share their elements.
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
        for &Apart { arrays, element_size, may_be_same } in &independence.apart {
            let arrays = arrays.map(|array: Operand| self.scalar(array));
            let [(start, end), (other_start, other_end)] = arrays.map(|array| {
                let start = self.header(array, offsets::ARRAY_DATA);
                let length = self.extent(array, 1, 0);
                let bytes = self.code.ins().imul_imm_s(length, i64::from(element_size));
                (start, self.code.ins().iadd(start, bytes))
            });
            let starts_before = self.code.ins().icmp(IntCC::UnsignedLessThan, start, other_end);
            let ends_after = self.code.ins().icmp(IntCC::UnsignedLessThan, other_start, end);
            let mut overlap = self.code.ins().band(starts_before, ends_after);
            if may_be_same {
                let differ = self.code.ins().icmp(IntCC::NotEqual, arrays[0], arrays[1]);
                overlap = self.code.ins().band(overlap, differ);
            }
            breaks = self.code.ins().bor(breaks, overlap);
        }
        breaks
    }
}
