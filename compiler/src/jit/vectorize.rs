//! Runs the first iterations of a loop on SIMD lanes. The ordinary loop does the rest, which is at least one iteration,
//! and all from the first group of lanes in which one would throw.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::ir::{Block, Exit, Op, Operand, Var};
use fourtrack_runtime::primitives::{ArrayOp, IntOp};
use fourtrack_runtime::{IntegerFormat, Intrinsic, Type};
use rustc_hash::FxHashMap;

use super::emit::{Emitter, block_args};
use super::function::Translator;
use crate::optimize::{Combine, Notes, Plan, Vectorization};

const VECTOR_BITS: u32 = 128;
/// Several groups of lanes in one iteration hide the latency of a reduction.
const GROUPS: usize = 4;

/// The lanes that take some way. `None` is all of them.
type Mask = Option<clif::Value>;

impl Emitter<'_> {
    /// The value that changes nothing when it is combined with another.
    pub fn neutral(&mut self, combine: Combine, machine: clif::Type, ty: Type) -> clif::Value {
        let float =
            |number: f64| if machine.bits() == 32 { (number as f32).to_bits().into() } else { number.to_bits() };
        let bits = match combine {
            Combine::Add if machine.is_float() => float(-0.0),
            Combine::Multiply if machine.is_float() => float(1.0),
            Combine::And if ty != Type::BOOL => u64::MAX,
            Combine::Multiply | Combine::And => 1,
            Combine::Add | Combine::Or | Combine::Xor => 0,
            Combine::Min(format) => u64::MAX >> (64 - format.bits + u32::from(format.signed)),
            Combine::Max(format) => u64::from(format.signed) << (format.bits - 1),
        };
        self.constant(machine, bits)
    }

    fn combine(&mut self, combine: Combine, x: clif::Value, y: clif::Value) -> clif::Value {
        match (combine, self.type_of(x).lane_type().is_float()) {
            (Combine::Add, true) => self.ins().fadd(x, y),
            (Combine::Add, false) => self.ins().iadd(x, y),
            (Combine::Multiply, true) => self.ins().fmul(x, y),
            (Combine::Multiply, false) => self.ins().imul(x, y),
            (Combine::And, _) => self.ins().band(x, y),
            (Combine::Or, _) => self.ins().bor(x, y),
            (Combine::Xor, _) => self.ins().bxor(x, y),
            (Combine::Min(format), _) if format.signed => self.ins().smin(x, y),
            (Combine::Min(_), _) => self.ins().umin(x, y),
            (Combine::Max(format), _) if format.signed => self.ins().smax(x, y),
            (Combine::Max(_), _) => self.ins().umax(x, y),
        }
    }

    /// A scalar in every lane. A `Bool` becomes a mask.
    fn spread(&mut self, scalar: clif::Value, integers: clif::Type) -> clif::Value {
        let lane =
            if self.type_of(scalar).bits() == 8 { self.ins().bmask(integers.lane_type(), scalar) } else { scalar };
        let vector = self.type_of(lane).by(integers.lane_count()).expect("the lanes fill a vector");
        self.ins().splat(vector, lane)
    }

    fn blend(&mut self, mask: Mask, chosen: clif::Value, other: clif::Value) -> clif::Value {
        let Some(mask) = mask else { return chosen };
        let mask = self.reinterpret(mask, self.type_of(chosen));
        self.ins().bitselect(mask, chosen, other)
    }
}

struct LaneGroup<'p> {
    plan: &'p Plan,
    lanes: &'p Vectorization,
    /// The vector type of the masks.
    integers: clif::Type,
    values: FxHashMap<Operand, clif::Value>,
    masks: FxHashMap<Block, Mask>,
    /// The counter in the first lane.
    counter: clif::Value,
}

impl Translator<'_, '_> {
    /// Moves the header's parameters on past the iterations that it has run.
    pub fn run_vectorized(&mut self, plan: &Plan, lanes: &Vectorization, notes: Notes) {
        let counted = &plan.counted;
        let (last_of_all, is_irregular) = self.check_range(counted, &counted.end);
        let last = self.last_of_share(plan).unwrap_or(last_of_all);
        let reductions = &lanes.independence.reductions;
        let count = VECTOR_BITS / lanes.bits;
        let integers =
            clif::Type::int(lanes.bits as u16).and_then(|lane| lane.by(count)).expect("the lanes fill a vector");
        let groups = if lanes.independence.throwing.is_empty() { GROUPS } else { 1 };
        let mut values = FxHashMap::default();
        for &operand in &lanes.needed {
            if operand.var().is_none_or(|var| !self.plans.is_defined_in(plan, var)) {
                let scalar = self.scalar(operand);
                let vector = self.code.spread(scalar, integers);
                values.insert(operand, self.code.anchor(vector));
            }
        }
        // The counter, and then each group's part of each reduction.
        let mut state = vec![self.scalar(counted.counter.into())];
        for &(param, combine) in (0..groups).flat_map(|_| reductions) {
            let so_far = self.scalar(param.into());
            let neutral = self.code.neutral(combine, self.code.type_of(so_far), self.known(param.into()).ty());
            state.push(self.code.spread(neutral, integers));
        }
        let (iteration, current) = self.code.block_like(&state);
        let (done, reached) = self.code.block_like(&state);
        let stride = counted.step * (groups as i64 * i64::from(count));
        let has_room = |code: &mut Emitter, counter: clif::Value| {
            let left = if stride > 0 { code.ins().isub(last, counter) } else { code.ins().isub(counter, last) };
            code.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, left, stride.abs())
        };
        let is_dependent = self.breaks_independence(counted, &lanes.independence, last);
        let is_unsafe = self.code.ins().bor(is_irregular, is_dependent);
        self.aside_if(is_unsafe, |function| {
            function.raise(notes.declined);
            function.code.ins().jump(done, &block_args(&state));
        });
        self.raise(notes.applied);
        let is_long_enough = has_room(self.code, state[0]);
        self.code.ins().brif(is_long_enough, iteration, &block_args(&state), done, &block_args(&state));

        self.code.builder.switch_to_block(iteration);
        let mut next = vec![self.code.ins().iadd_imm_s(current[0], stride)];
        for number in 0..groups {
            let counter = self.code.ins().iadd_imm_s(current[0], counted.step * number as i64 * i64::from(count));
            let mut group =
                LaneGroup { plan, lanes, integers, values: values.clone(), masks: FxHashMap::default(), counter };
            group.values.extend(
                reductions
                    .iter()
                    .zip(&current[1 + number * reductions.len()..])
                    .map(|(&(param, _), &part)| (param.into(), part)),
            );
            next.extend(self.translate_group(&mut group, done, &current));
        }
        let goes_on = has_room(self.code, next[0]);
        self.code.ins().brif(goes_on, iteration, &block_args(&next), done, &block_args(&next));

        self.code.builder.switch_to_block(done);
        for (number, &(param, combine)) in reductions.iter().enumerate() {
            let parts = reached[1 + number..].iter().step_by(reductions.len()).copied();
            let whole = parts.reduce(|a, b| self.code.combine(combine, a, b)).expect("there is a group");
            let ty = self.known(param.into()).ty();
            let mut total = self.scalar(param.into());
            for lane in 0..count {
                let part = self.code.ins().extractlane(whole, lane as u8);
                let part = if ty == Type::BOOL { self.code.ins().icmp_imm_u(IntCC::NotEqual, part, 0) } else { part };
                total = self.code.combine(combine, total, part);
            }
            let held = self.number(ty, total);
            self.define(param, held);
        }
        let counter = self.number(Type::INT64, reached[0]);
        self.define(counted.counter, counter);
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
                    let throws = self.code.ins().vany_true(mask);
                    self.code.branch_off(throws, give_up, state);
                }
            }
        }
        parts
    }

    fn lane_statement(&mut self, group: &mut LaneGroup, var: Var, mask: Mask) {
        let (Op::Primitive(primitive), args) = (&self.ir.vars[var].op, &self.ir.vars[var].args[..]) else { return };
        if primitive.intrinsic == Intrinsic::Array(ArrayOp::Set) {
            let new = group.values[&args[1]];
            let address = self.reduced_address(self.reduced_addresses[&var], group.counter);
            let old = mask.map_or(new, |_| self.code.load_elements(self.code.type_of(new), address));
            let blended = self.code.blend(mask, new, old);
            return self.code.store_elements(blended, address);
        }
        if !group.lanes.needed.contains(&var.into()) {
            return;
        }
        let vector = match self.analysis.of(var.into()).ty() {
            Type::FLOAT32 => clif::types::F32X4,
            Type::FLOAT64 => clif::types::F64X2,
            _ => group.integers,
        };
        let operands: Vec<clif::Value> = args.iter().filter_map(|arg| group.values.get(arg).copied()).collect();
        let result = match primitive.intrinsic {
            Intrinsic::Array(_) => {
                let address = self.reduced_address(self.reduced_addresses[&var], group.counter);
                let access = group.plan.regular.iter().find(|access| access.statement == var);
                let moves = access.is_some_and(|access| {
                    access.indices.iter().flatten().any(|index| index.slope(group.plan.counted.counter) != 0)
                });
                let loaded = self.code.load_elements(if moves { vector } else { vector.lane_type() }, address);
                if moves { loaded } else { self.code.ins().splat(vector, loaded) }
            }
            Intrinsic::IfElse => self.code.blend(Some(operands[0]), operands[1], operands[2]),
            Intrinsic::Int(op) => self.lane_integers(op, args, &operands, vector),
            Intrinsic::Float(op) => self
                .code
                .float_instruction(op, operands[0], operands[operands.len() - 1])
                .expect("lanes convert no floats"),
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
        let signed = IntegerFormat::of(self.analysis.of(last).ty()).is_some_and(|format| format.signed);
        let count = last.constant().and_then(|count| self.vm.as_integer(count)).unwrap_or(0) as i64;
        let plain = self.code.integer_instruction(op, signed, x, y);
        let ins = self.code.ins();
        match op {
            _ if let Some(result) = plain => result,
            IntOp::Shl => ins.ishl_imm_u(x, count),
            IntOp::LogicalShr => ins.ushr_imm_u(x, count),
            IntOp::ArithmeticShr => ins.sshr_imm_u(x, count),
            IntOp::ToFloat if signed => ins.fcvt_from_sint(vector, x),
            IntOp::ToFloat => ins.fcvt_from_uint(vector, x),
            // A mask's `true` has all bits set.
            IntOp::Wrap if self.analysis.of(last).ty() == Type::BOOL => ins.ineg(x),
            IntOp::Wrap | IntOp::Bitcast => self.code.reinterpret(x, vector),
            other => unreachable!("lanes were planned for {other:?}"),
        }
    }
}
