//! Translates one version's optimized IR: its blocks, edges and exceptions, and what it leaves to Rust.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Place, Var};
use fourtrack_runtime::{Intrinsic, Scalar, Type};

use super::emit::{Emitter, Held, Region, Registers, block_args, machine_type};
use super::repr::Repr;
use super::runtime::{Action, Errand, FAILED, run_errand};
use crate::Vm;
use crate::infer::{Analysis, Lattice, Version};
use crate::optimize::Optimized;

pub(super) struct Function<'a, 'e> {
    pub vm: &'a Vm,
    pub code: &'e mut Emitter<'a>,
    pub ir: &'e Ir,
    pub analysis: &'e Analysis,
    version: &'e Version,
    values: SecondaryMap<Var, Option<Held>>,
    blocks: SecondaryMap<Block, Option<clif::Block>>,
    /// Where the result goes, if it doesn't fit the registers.
    memory: Option<clif::Value>,
    /// The ways out for the exceptions of each block that has a handler, and under `None` for all others.
    escapes: Vec<(Option<Block>, Escape)>,
    /// What is being translated.
    pub block: Block,
    pub place: Place,
}

#[derive(Clone, Copy)]
struct Escape {
    /// Runs the errand that it gets, which throws.
    throwing: clif::Block,
    /// Goes to the handler, or returns.
    thrown: clif::Block,
}

pub(super) fn translate<'a>(code: &mut Emitter<'a>, version: &Version, optimized: &Optimized) {
    let (vm, ir, params) = (code.vm, &optimized.ir, code.enter());
    let (memory, mut args) = version.convention(vm).shape.arguments(&params);
    let (values, blocks, escapes) = Default::default();
    let (analysis, block, place) = (&optimized.analysis, Block::ENTRY, Place::NONE);
    let mut function = Function { vm, code, ir, analysis, version, values, blocks, memory, escapes, block, place };
    for (&param, &repr) in ir.params().iter().zip(&version.convention(vm).params) {
        let registers = args.split_off(..repr.kinds(vm).len()).expect("the signature was made from these").into();
        function.values[param] = Some(Held { repr, registers });
    }
    ir.blocks.keys().skip(1).for_each(|block| function.declare(block));
    function.check_stack();
    ir.blocks.keys().for_each(|block| function.translate_block(block));
    function.finish_escapes();
}

impl Function<'_, '_> {
    pub fn known(&self, operand: Operand) -> Lattice {
        self.analysis.at(self.vm, self.block, operand)
    }

    pub fn held(&self, operand: Operand) -> Held {
        match operand {
            Operand::Var(var) => self.values[var].clone().unwrap_or_else(Held::never),
            Operand::Const(value) => Held::constant(value),
        }
    }

    pub fn held_as(&mut self, operand: Operand, repr: Repr) -> Held {
        self.code.convert(&self.held(operand), repr)
    }

    /// The one register of an operand whose type is known.
    pub fn scalar(&mut self, operand: Operand) -> clif::Value {
        self.held_as(operand, Repr::of_leaf(self.vm, self.known(operand).ty())).registers[0]
    }

    pub fn repr_of(&self, var: Var) -> Repr {
        Repr::of(self.vm, &self.analysis.of(var.into()))
    }

    fn declare(&mut self, block: Block) {
        let target = self.code.builder.create_block();
        for &param in &self.ir.blocks[block].params {
            let repr = self.repr_of(param);
            let registers = repr
                .kinds(self.vm)
                .into_iter()
                .map(|kind| self.code.builder.append_block_param(target, machine_type(kind)));
            self.values[param] = Some(Held { repr, registers: registers.collect() });
        }
        if self.analysis.is_doomed(block) || self.ir.blocks[block].exit == Exit::Unreachable {
            self.code.builder.set_cold_block(target);
        }
        self.blocks[block] = Some(target);
    }

    fn translate_block(&mut self, block: Block) {
        let data = &self.ir.blocks[block];
        self.block = block;
        self.blocks[block].inspect(|&target| self.code.builder.switch_to_block(target));
        if !self.analysis.is_reached(block) {
            return self.throw(Action::Unreachable, &[]);
        }
        for &var in &data.statements {
            self.place = self.ir.vars[var].place;
            let (held, repr) = (self.statement(var), self.repr_of(var));
            if repr == Repr::Never {
                return self.throw(Action::Unreachable, &[]);
            }
            self.values[var] = Some(if repr.leaf().is_some() { self.code.convert(&held, repr) } else { held });
        }
        self.place = data.exit_place;
        match &data.exit {
            Exit::Jump(edge) => self.take_edge(edge),
            Exit::Branch { condition, then, otherwise } => self.branch(*condition, [then, otherwise]),
            Exit::Return(value) => {
                let (result, status) =
                    (self.held_as(*value, self.version.convention(self.vm).result), self.code.constant(I32, 0));
                self.code.return_with(status, &result.registers, self.memory);
            }
            Exit::Unreachable | Exit::Open => self.throw(Action::Unreachable, &[]),
        }
    }

    fn statement(&mut self, var: Var) -> Held {
        let args = &self.ir.vars[var].args[..];
        match self.ir.vars[var].op {
            Op::Copy | Op::Narrow(_) => self.held(args[0]),
            Op::Defined(name) => {
                let is_unset = self.code.has_tag(&self.held(args[0]), Type::UNSET);
                self.throw_if(is_unset, Action::Undefined(name), &[]);
                self.held(args[0])
            }
            Op::Primitive(primitive) => {
                let inline = match primitive.intrinsic {
                    _ if args.iter().any(|&arg| self.known(arg).is_bottom()) => None,
                    Intrinsic::Int(op) => self.integer_operation(var, primitive, op, args),
                    Intrinsic::Float(op) => self.float_operation(var, op, args),
                    Intrinsic::Array(op) => self.array_operation(primitive, op, args),
                    _ => self.object_operation(var, primitive, args),
                };
                inline.unwrap_or_else(|| self.errand(Action::Primitive(primitive), args, self.repr_of(var)))
            }
            Op::Call { reach, ref passing } => self.dynamic_call(var, reach, passing.clone(), args),
            Op::Invoke(id) => self.direct_call(id, args),
            Op::Global(binding) => self.global(var, binding),
            Op::SetGlobal(binding) => self.set_global(binding, args[0]),
            Op::LatestWorld => self.errand(Action::LatestWorld, &[], self.repr_of(var)),
            ref op => unreachable!("optimized IR has no {op:?} statement"),
        }
    }

    fn branch(&mut self, condition: Operand, edges: [&Edge; 2]) {
        if self.known(condition).ty() != Type::BOOL {
            let is_bool = self.code.has_tag(&self.held(condition), Type::BOOL);
            let is_other = self.code.ins().bxor_imm_u(is_bool, 1);
            self.throw_if(is_other, Action::NotACondition, &[condition]);
        }
        let holds = self.held_as(condition, Repr::Scalar(Type::BOOL, Scalar::I8)).registers[0];
        let ways = edges.map(|_| self.code.builder.create_block());
        self.code.ins().brif(holds, ways[0], &[], ways[1], &[]);
        for (way, edge) in ways.into_iter().zip(edges) {
            self.code.builder.switch_to_block(way);
            self.take_edge(edge);
        }
    }

    fn take_edge(&mut self, edge: &Edge) {
        if edge.target <= self.block {
            // An interrupt raises the limit so far that it turns negative.
            let limit = self.limit();
            let is_stopped = self.code.ins().icmp_imm_s(IntCC::SignedLessThan, limit, 0);
            self.poll(is_stopped);
        }
        self.jump_along(edge);
    }

    fn jump_along(&mut self, edge: &Edge) {
        let pairs = self.ir.blocks[edge.target].params.iter().zip(&edge.args);
        let passed: Vec<clif::Value> =
            pairs.flat_map(|(&param, &arg)| self.held_as(arg, self.repr_of(param)).registers).collect();
        self.code.ins().jump(self.blocks[edge.target].expect("no edge leads to the entry"), &block_args(&passed));
    }

    /// A plain load would be merged with that of an earlier poll.
    fn limit(&mut self) -> clif::Value {
        let address = self.code.address(self.vm.stack.limit_address());
        self.code.ins().atomic_load(I64, MemFlagsData::trusted(), address)
    }

    /// A function that calls no other can't be part of a recursion.
    fn check_stack(&mut self) {
        if self.vm.stack.is_metered()
            || self.ir.statements().any(|(_, statement)| matches!(statement.op, Op::Call { .. } | Op::Invoke(_)))
        {
            let (limit, pointer) = (self.limit(), self.code.ins().get_stack_pointer(I64));
            let is_full = self.code.ins().icmp(IntCC::UnsignedLessThan, pointer, limit);
            // No handler of the function covers its start.
            let outside = self.escape_of(None).throwing;
            let errand = self.describe(Action::FailedPoll, &[], Repr::Never);
            self.code.branch_off(is_full, outside, &[errand]);
            if let Some(is_spent) = self.burn_fuel() {
                self.code.branch_off(is_spent, outside, &[errand]);
            }
        }
    }

    fn poll(&mut self, is_stopped: clif::Value) {
        self.throw_if(is_stopped, Action::FailedPoll, &[]);
        if let Some(is_spent) = self.burn_fuel() {
            self.throw_if(is_spent, Action::FailedPoll, &[]);
        }
    }

    fn burn_fuel(&mut self) -> Option<clif::Value> {
        let address = self.vm.stack.is_metered().then(|| self.code.address(self.vm.stack.fuel_address()))?;
        let fuel = self.code.load(I64, Region::Machinery, address, 0);
        let left = self.code.ins().iadd_imm_s(fuel, -1);
        self.code.store(Region::Machinery, left, address, 0);
        Some(self.code.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0))
    }

    /// Stores the operands for an errand, and returns its address.
    fn describe(&mut self, action: Action, operands: &[Operand], result: Repr) -> clif::Value {
        let args: Vec<Held> = operands.iter().map(|&operand| self.held(operand)).collect();
        let registers: Vec<clif::Value> = args.iter().flat_map(|arg| arg.registers.iter().copied()).collect();
        if !registers.is_empty() {
            let words = self.code.scratch(registers.len());
            self.code.store_words(&registers, words);
        }
        let errand = Errand {
            action,
            args: args.iter().map(|arg| arg.repr).collect(),
            result,
            frames: self.ir.frames(self.place).collect(),
        };
        self.code.address(self.vm.jit.errands.push_get(Box::new(errand)))
    }

    pub fn errand(&mut self, action: Action, operands: &[Operand], result: Repr) -> Held {
        let (errand, kinds) = (self.describe(action, operands, result), result.kinds(self.vm));
        let (words, thrown) = (self.code.scratch(kinds.len()), self.escape().thrown);
        let status = self.code.call_runtime(run_errand as *const (), &[errand, words], I32);
        self.code.branch_off(status, thrown, &[]);
        Held { repr: result, registers: self.code.load_words(&kinds, words) }
    }

    /// Ends the machine block with an errand that throws.
    fn throw(&mut self, action: Action, operands: &[Operand]) {
        let (errand, throwing) = (self.describe(action, operands, Repr::Never), self.escape().throwing);
        self.code.ins().jump(throwing, &[errand.into()]);
    }

    pub fn throw_if(&mut self, condition: clif::Value, action: Action, operands: &[Operand]) {
        self.aside_if(condition, |function| function.throw(action, operands));
    }

    /// `rare` must end its block.
    pub fn aside_if(&mut self, condition: clif::Value, rare: impl FnOnce(&mut Self)) {
        let (aside, next) = (self.code.cold_block(), self.code.builder.create_block());
        self.code.ins().brif(condition, aside, &[], next, &[]);
        self.code.builder.switch_to_block(aside);
        rare(self);
        self.code.builder.switch_to_block(next);
    }

    fn escape(&mut self) -> Escape {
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

    fn finish_escapes(&mut self) {
        for (covered, Escape { throwing, thrown }) in std::mem::take(&mut self.escapes) {
            self.code.builder.switch_to_block(throwing);
            let (errand, words) = (self.code.builder.block_params(throwing)[0], self.code.scratch(0));
            self.code.call_runtime(run_errand as *const (), &[errand, words], I32);
            self.code.ins().jump(thrown, &[]);
            self.code.builder.switch_to_block(thrown);
            if let Some(edge) = covered.and_then(|block| self.ir.blocks[block].handler.as_ref()) {
                self.jump_along(edge);
                continue;
            }
            let status = self.code.constant(I32, FAILED.into());
            let nothing: Registers =
                self.code.convert(&Held::never(), self.version.convention(self.vm).result).registers;
            self.code.return_with(status, &nothing, self.memory);
        }
    }
}
