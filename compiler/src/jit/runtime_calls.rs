//! Translates what machine code leaves to Rust, the polls that may stop it, and the ways that its exceptions take.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use fourtrack_runtime::heap::offsets;
use fourtrack_runtime::ir::{Block, Op, Operand};
use fourtrack_runtime::limits::Stop;
use fourtrack_runtime::{Primitive, Type, Value};

use super::emit::{Held, MachineValues, Region};
use super::function::Translator;
use super::repr::Repr;
use super::runtime::{Action, FAILED, RuntimeCall, call_body, perform_runtime_call};
use crate::code::CONTINUE_AT;
use crate::infer::Lattice;

#[derive(Clone, Copy)]
pub(super) struct Escape {
    /// Runs the runtime call that it gets, which throws.
    pub throwing: clif::Block,
    /// Goes to the handler, or returns.
    thrown: clif::Block,
}

impl Translator<'_, '_> {
    /// A plain load would be merged with that of an earlier poll.
    pub fn limit(&mut self) -> clif::Value {
        let address = self.code.address(self.vm.meter().limit_address());
        self.code.ins().atomic_load(I64, MemFlagsData::trusted(), address)
    }

    /// Throws if the script has been stopped, or is out of fuel.
    pub fn poll(&mut self) {
        let limit = self.limit();
        if self.stack_floor.is_some() {
            // A worker can't be paused.
            let is_stopped =
                self.code.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, limit, Stop::LOWEST_LIMIT as i64);
            return self.throw_if(is_stopped, Action::FailedPoll, &[]);
        }
        // A stop or a request for a pause raises the limit so far that it turns negative.
        let is_raised = self.code.ins().icmp_imm_s(IntCC::SignedLessThan, limit, 0);
        let escape = self.escape();
        self.poll_in_full_if(is_raised, escape);
        if let Some(is_spent) = self.burn_fuel() {
            self.throw_if(is_spent, Action::FailedPoll, &[]);
        }
    }

    /// A function that calls no other can't be part of a recursion.
    pub fn check_stack(&mut self) {
        let has_call =
            self.ir.statements().any(|(_, statement)| matches!(statement.op, Op::Call { .. } | Op::Invoke(_)));
        if let Some(floor) = self.stack_floor {
            if has_call {
                self.poll();
                let pointer = self.code.ins().get_stack_pointer(I64);
                let is_full = self.code.ins().icmp(IntCC::UnsignedLessThan, pointer, floor);
                self.throw_if(is_full, Action::FailedPoll, &[]);
            }
        } else if has_call || self.vm.meter().counts_fuel() {
            let limit = self.limit();
            let pointer = self.code.ins().get_stack_pointer(I64);
            let is_full = self.code.ins().icmp(IntCC::UnsignedLessThan, pointer, limit);
            // No handler of the function covers its start.
            let outside = self.escape_of(None);
            self.poll_in_full_if(is_full, outside);
            if let Some(is_spent) = self.burn_fuel() {
                let runtime_call = self.describe(Action::FailedPoll, &[], Repr::Never);
                self.code.branch_off(is_spent, outside.throwing, &[runtime_call]);
            }
        }
    }

    fn poll_in_full_if(&mut self, condition: clif::Value, escape: Escape) {
        let aside = self.code.cold_block();
        let next = self.code.builder.create_block();
        self.code.ins().brif(condition, aside, &[], next, &[]);
        self.code.builder.switch_to_block(aside);
        let runtime_call = self.describe(Action::Poll, &[], Repr::of_leaf(self.vm, Type::NOTHING));
        // It has neither arguments nor a result, so it needs no words for them.
        let no_words = self.code.constant(I64, 0);
        let answer = self.code.call_on_cold_path(perform_runtime_call as *const (), [runtime_call, no_words]);
        let status = self.code.ins().ireduce(I32, answer);
        self.code.ins().brif(status, escape.thrown, &[], next, &[]);
        self.code.builder.switch_to_block(next);
    }

    fn burn_fuel(&mut self) -> Option<clif::Value> {
        let address = self.vm.meter().counts_fuel().then(|| self.code.address(self.vm.meter().fuel_address()))?;
        let fuel = self.code.load(I64, Region::Machinery, address, 0);
        let left = self.code.ins().iadd_imm_s(fuel, -1);
        self.code.store(Region::Machinery, left, address, 0);
        Some(self.code.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0))
    }

    fn all_held(&mut self, operands: &[Operand]) -> Vec<Held> {
        operands.iter().map(|&operand| self.held(operand)).collect()
    }

    /// Stores the operands for a runtime call, and returns its address.
    fn describe(&mut self, action: Action, args: &[Held], result: Repr) -> clif::Value {
        let registers: Vec<clif::Value> = args.iter().flat_map(|arg| arg.registers.iter().copied()).collect();
        if !registers.is_empty() {
            let words = self.code.scratch(registers.len());
            self.code.store_words(&registers, words);
        }
        let runtime_call = RuntimeCall {
            action,
            args: args.iter().map(|arg| arg.repr).collect(),
            result,
            frames: self.ir.frames(self.place).collect(),
        };
        self.code.address(self.vm.jit.runtime_calls.push_get(Box::new(runtime_call)))
    }

    /// Stores whole values for a call that leaves its result in the first, and returns their address.
    pub fn pass_values(&mut self, operands: &[Operand]) -> (clif::Value, Vec<Held>) {
        let passed: Vec<Held> = operands.iter().map(|&operand| self.held_as(operand, Repr::Tagged)).collect();
        let values = self.code.scratch(2 * operands.len().max(1));
        for (position, arg) in passed.iter().enumerate() {
            self.code.store_held(arg, Region::Machinery, values, position * size_of::<Value>());
        }
        (values, passed)
    }

    /// The result of such a call, which has answered its type word, or zero if it has thrown.
    pub fn take_result(&mut self, tag: clif::Value, values: clif::Value) -> Held {
        let has_failed = self.code.ins().icmp_imm_u(IntCC::Equal, tag, 0);
        self.throw_if(has_failed, Action::Unwind, &[]);
        Held {
            repr: Repr::Tagged,
            registers: [tag, self.code.load(I64, Region::Machinery, values, offsets::PAYLOAD)].into(),
        }
    }

    /// Calls a primitive's body. That takes more code than a runtime call, and less time.
    pub fn call_body(&mut self, primitive: &'static Primitive, operands: &[Operand], result: &Lattice) -> Held {
        if self.analysis.is_throwing(self.block) || *primitive == CONTINUE_AT {
            return self.runtime_call(Action::Primitive(primitive), operands, result);
        }
        let primitive = self.code.address(primitive);
        self.call_with_values(call_body as *const (), primitive, operands, result)
    }

    /// Calls a function of the runtime that takes `callee` and whole values.
    pub fn call_with_values(
        &mut self,
        function: *const (),
        callee: clif::Value,
        operands: &[Operand],
        result: &Lattice,
    ) -> Held {
        let (values, _) = self.pass_values(operands);
        let count = self.code.constant(I64, operands.len() as u64);
        let word = result.leaf(self.vm);
        let expected = self.code.constant(I32, word.map_or(0, |ty| ty.index().into()));
        let tag = self.code.call_runtime(function, &[callee, values, count, expected], I32);
        let held = self.take_result(tag, values);
        self.check_value(&held, &word.map_or(Lattice::ANY, Lattice::Type), result);
        held
    }

    /// A runtime call whose result is checked to be what inference has said.
    pub fn runtime_call(&mut self, action: Action, operands: &[Operand], result: &Lattice) -> Held {
        let args = self.all_held(operands);
        let repr = Repr::of(self.vm, result);
        let held = self.runtime_call_on(action, &args, repr);
        // Rust has checked the type word of a result that it had to take apart.
        let certain = if repr == Repr::Tagged { Lattice::ANY } else { Lattice::Type(result.ty()) };
        self.check_value(&held, &certain, result);
        held
    }

    pub fn runtime_call_on(&mut self, action: Action, args: &[Held], result: Repr) -> Held {
        let runtime_call = self.describe(action, args, result);
        let kinds = result.kinds(self.vm);
        let words = self.code.scratch(kinds.len());
        let thrown = self.escape().thrown;
        let status = self.code.call_runtime(perform_runtime_call as *const (), &[runtime_call, words], I32);
        self.code.branch_off(status, thrown, &[]);
        Held { repr: result, registers: self.code.load_words(&kinds, words) }
    }

    /// A runtime call whose result isn't needed, on a path that is seldom taken.
    pub fn cold_runtime_call(&mut self, action: Action, operands: &[Operand]) {
        let args = self.all_held(operands);
        let runtime_call = self.describe(action, &args, Repr::Tagged);
        let words = self.code.scratch(2);
        let thrown = self.escape().thrown;
        let answer = self.code.call_on_cold_path(perform_runtime_call as *const (), [runtime_call, words]);
        let status = self.code.ins().ireduce(I32, answer);
        self.code.branch_off(status, thrown, &[]);
    }

    /// Ends the machine block with a runtime call that throws.
    pub fn throw(&mut self, action: Action, operands: &[Operand]) {
        let args = self.all_held(operands);
        let runtime_call = self.describe(action, &args, Repr::Never);
        let throwing = self.escape().throwing;
        self.code.ins().jump(throwing, &[runtime_call.into()]);
    }

    pub fn throw_if(&mut self, condition: clif::Value, action: Action, operands: &[Operand]) {
        self.aside_if(condition, |function| function.throw(action, operands));
    }

    /// `cold` must end its block.
    pub fn aside_if(&mut self, condition: clif::Value, cold: impl FnOnce(&mut Self)) {
        let aside = self.code.cold_block();
        let next = self.code.builder.create_block();
        self.code.ins().brif(condition, aside, &[], next, &[]);
        self.code.builder.switch_to_block(aside);
        cold(self);
        self.code.builder.switch_to_block(next);
    }

    pub fn escape(&mut self) -> Escape {
        self.escape_of(self.ir.blocks[self.block].handler.as_ref().map(|_| self.block))
    }

    fn escape_of(&mut self, covered: Option<Block>) -> Escape {
        if let Some(&(_, escape)) = self.escapes.iter().rev().find(|(block, _)| *block == covered) {
            return escape;
        }
        let escape = Escape { throwing: self.code.cold_block(), thrown: self.code.cold_block() };
        self.code.builder.append_block_param(escape.throwing, I64);
        self.escapes.push((covered, escape));
        escape
    }

    pub fn finish_escapes(&mut self) {
        for (covered, Escape { throwing, thrown }) in std::mem::take(&mut self.escapes) {
            self.code.builder.switch_to_block(throwing);
            let runtime_call = self.code.builder.block_params(throwing)[0];
            let words = self.code.scratch(0);
            if self.worker.is_some() {
                return self.hand_back(runtime_call);
            }
            if self.stack_floor.is_none() {
                self.code.call_runtime(perform_runtime_call as *const (), &[runtime_call, words], I32);
            }
            self.code.ins().jump(thrown, &[]);
            self.code.builder.switch_to_block(thrown);
            if let Some(edge) = covered.and_then(|block| self.ir.blocks[block].handler.as_ref()) {
                self.jump_along(edge);
                continue;
            }
            let status = self.code.constant(I32, FAILED.into());
            let nothing: MachineValues = self.code.convert(&Held::never(), self.convention.result).registers;
            self.code.return_with(status, &nothing, self.memory);
        }
    }
}
