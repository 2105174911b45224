//! Translates one version's optimized IR: its values, blocks and edges.

use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use cranelift_entity::SecondaryMap;
use cranelift_frontend::Variable;
use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Place, Var};
use fourtrack_runtime::{Intrinsic, Scalar, Type};
use rustc_hash::FxHashMap;

use super::convention::Convention;
use super::emit::{Emitter, Held, block_args, machine_type};
use super::loops::{BackEdge, ReducedAddress};
use super::native_of;
use super::repr::Repr;
use super::runtime::Action;
use super::runtime_calls::Escape;
use super::threads::{Worker, Workers};
use crate::Vm;
use crate::infer::{Analysis, Lattice, Version};
use crate::optimize::{Optimized, Plan, Plans, cold_blocks};

pub(super) struct Translator<'a, 'e> {
    pub vm: &'a Vm,
    pub code: &'e mut Emitter<'a>,
    pub ir: &'e Ir,
    pub analysis: &'e Analysis,
    pub plans: &'e Plans,
    pub workers: &'e Workers<'e>,
    pub version: &'e Version,
    pub convention: &'a Convention,
    values: SecondaryMap<Var, Option<Held>>,
    /// A worker may leave its loop, so what later code needs from such a loop goes through variables.
    variables: FxHashMap<Var, Vec<Variable>>,
    /// The machine block and its parameters. For the header of a loop with a plan, that changes where the loop starts.
    blocks: SecondaryMap<Block, Option<(clif::Block, Vec<Held>)>>,
    is_cold: SecondaryMap<Block, bool>,
    /// Where the result goes, if it doesn't fit the registers.
    pub memory: Option<clif::Value>,
    /// The ways out for the exceptions of each block that has a handler, and under `None` for all others.
    pub escapes: Vec<(Option<Block>, Escape)>,
    /// What is being translated.
    pub block: Block,
    pub place: Place,
    pub worker: Option<Worker<'e>>,
    /// In a worker and what it calls, which may run on any thread: the lowest address that the stack may reach.
    pub stack_floor: Option<clif::Value>,
    /// In a loop with a plan: where its unchecked accesses go.
    pub reduced_addresses: FxHashMap<Var, ReducedAddress>,
    /// The header of that loop, if an array's length bounds its iterations and its body is small.
    pub short_loop: Option<Block>,
    /// The back edges of the short loop, which are translated last.
    pub back_edges: Vec<BackEdge<'e>>,
}

/// What a function and its workers are translated from.
#[derive(Clone, Copy)]
pub(super) struct FunctionInput<'e> {
    pub version: &'e Version,
    pub optimized: &'e Optimized,
    pub plans: &'e Plans,
    pub workers: &'e Workers<'e>,
}

impl<'a, 'e> Translator<'a, 'e> {
    pub fn new(code: &'e mut Emitter<'a>, source: FunctionInput<'e>) -> Translator<'a, 'e> {
        let FunctionInput { version, optimized: Optimized { ir, analysis, .. }, plans, workers } = source;
        let vm = code.vm;
        let block = Block::ENTRY;
        let place = Place::NONE;
        let mut function = Translator {
            vm,
            code,
            ir,
            analysis,
            plans,
            workers,
            version,
            convention: &native_of(vm, version).convention,
            values: Default::default(),
            variables: Default::default(),
            blocks: Default::default(),
            is_cold: cold_blocks(ir),
            memory: Default::default(),
            escapes: Default::default(),
            block,
            place,
            worker: Default::default(),
            stack_floor: None,
            reduced_addresses: Default::default(),
            short_loop: None,
            back_edges: Vec::new(),
        };
        for &var in plans.by_header.values().flat_map(|plan| &plan.escaping) {
            let kinds = function.repr_of(var).kinds(vm).into_iter();
            function
                .variables
                .insert(var, kinds.map(|kind| function.code.builder.declare_var(machine_type(kind))).collect());
        }
        function
    }

    pub fn translate(&mut self) {
        let params = self.code.enter();
        self.translate_function(&params);
    }

    /// Translates the function for workers to call. Where it would throw, it only answers that it has failed.
    pub fn translate_for_workers(&mut self) {
        let params = self.code.enter();
        self.stack_floor = Some(params[0]);
        self.translate_function(&params);
    }

    fn translate_function(&mut self, params: &[clif::Value]) {
        let ir = self.ir;
        let convention = self.convention;
        let (memory, mut args) = convention.shape.arguments(params);
        self.memory = memory;
        for (&param, &repr) in ir.params().iter().zip(&convention.params) {
            let registers =
                args.split_off(..repr.kinds(self.vm).len()).expect("the signature was made from these").into();
            self.define(param, Held { repr, registers });
        }
        let later: Vec<Block> = ir.blocks.keys().skip(1).collect();
        for &block in later.iter() {
            self.declare(block);
        }
        self.check_stack();
        self.translate_body(Block::ENTRY);
        self.translate_blocks(&later);
        self.finish_escapes();
    }

    pub fn known(&self, operand: Operand) -> Lattice {
        self.analysis.at(self.vm, self.block, operand)
    }

    pub fn define(&mut self, var: Var, held: Held) {
        if self.variables.contains_key(&var) {
            let held = self.code.convert(&held, self.repr_of(var));
            for (&variable, register) in self.variables[&var].iter().zip(held.registers) {
                self.code.builder.def_var(variable, register);
            }
        } else {
            self.values[var] = Some(held);
        }
    }

    pub fn held(&mut self, operand: Operand) -> Held {
        match operand {
            Operand::Var(var) if let Some(variables) = self.variables.get(&var) => Held {
                repr: self.repr_of(var),
                registers: variables.iter().map(|&variable| self.code.builder.use_var(variable)).collect(),
            },
            Operand::Var(var) => self.values[var].clone().unwrap_or_else(Held::never),
            Operand::Const(value) => Held::constant(value),
        }
    }

    pub fn held_as(&mut self, operand: Operand, repr: Repr) -> Held {
        let held = self.held(operand);
        self.code.convert(&held, repr)
    }

    pub fn has_tag(&mut self, operand: Operand, ty: Type) -> clif::Value {
        let held = self.held(operand);
        self.code.has_tag(&held, ty)
    }

    /// The one register of an operand whose type is known.
    pub fn scalar(&mut self, operand: Operand) -> clif::Value {
        self.held_as(operand, Repr::of_leaf(self.vm, self.known(operand).ty())).registers[0]
    }

    pub fn repr_of(&self, var: Var) -> Repr {
        Repr::of(self.vm, &self.analysis.of(var.into()))
    }

    pub fn declare(&mut self, block: Block) {
        let target = self.code.builder.create_block();
        let data = &self.ir.blocks[block];
        let held_in_params = |&param: &Var| {
            let repr = self.repr_of(param);
            let kinds = repr.kinds(self.vm).into_iter();
            Held {
                repr,
                registers: kinds.map(|kind| self.code.builder.append_block_param(target, machine_type(kind))).collect(),
            }
        };
        let params = data.params.iter().map(held_in_params).collect();
        if self.is_cold[block] || self.analysis.is_throwing(block) || data.exit == Exit::Unreachable {
            self.code.builder.set_cold_block(target);
        }
        self.blocks[block] = Some((target, params));
    }

    pub fn target(&self, block: Block) -> clif::Block {
        self.blocks[block].as_ref().expect("a block is declared before an edge leads to it").0
    }

    pub fn start_block(&mut self, block: Block) {
        let (target, params) = self.blocks[block].clone().expect("a block is declared before it is translated");
        self.code.builder.switch_to_block(target);
        self.block = block;
        for (&param, held) in self.ir.blocks[block].params.iter().zip(params) {
            self.define(param, held);
        }
    }

    /// The blocks are in ascending order, so the header of a loop comes before its other blocks.
    pub fn translate_blocks(&mut self, blocks: &[Block]) {
        let mut planned: Vec<&Plan> = Vec::new();
        for &block in blocks {
            if planned.iter().any(|plan| plan.found.contains(block)) {
                continue;
            }
            self.start_block(block);
            match self.plans.by_header.get(&block) {
                Some(plan) => self.translate_loop(planned.push_mut(plan)),
                None => self.translate_body(block),
            }
        }
    }

    pub fn translate_body(&mut self, block: Block) {
        let data = &self.ir.blocks[block];
        let is_called_by_worker = self.stack_floor.is_some() && self.worker.is_none();
        if !self.analysis.is_reached(block) || is_called_by_worker && self.analysis.is_throwing(block) {
            return self.throw(Action::Unreachable, &[]);
        }
        for &var in &data.statements {
            self.place = self.ir.vars[var].place;
            let held = self.statement(var);
            let repr = self.repr_of(var);
            if repr == Repr::Never {
                return self.throw(Action::Unreachable, &[]);
            }
            let held = if repr.leaf().is_some() { self.code.convert(&held, repr) } else { held };
            self.define(var, held);
        }
        self.place = data.exit_place;
        match &data.exit {
            Exit::Jump(edge) => self.take_edge(edge),
            Exit::Branch { condition, then, otherwise } => self.branch(*condition, [then, otherwise]),
            Exit::Return(_) if self.version.result().is_bottom() => self.throw(Action::Unexpected, &[]),
            Exit::Return(value) => {
                // Callers rely on the version's result, which came from an earlier analysis of the code as written.
                let held = self.held(*value);
                self.check_value(&held, &self.known(*value), &self.version.result());
                let result = self.held_as(*value, self.convention.result);
                let status = self.code.constant(I32, 0);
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
                let is_unset = self.has_tag(args[0], Type::UNSET);
                self.throw_if(is_unset, Action::Undefined(name), &[]);
                self.held(args[0])
            }
            Op::Primitive(primitive) => {
                let inline = match primitive.intrinsic {
                    _ if args.iter().any(|&arg| self.known(arg).is_bottom()) => None,
                    Intrinsic::Int(op) => self.integer_operation(var, primitive, op, args),
                    Intrinsic::Float(op) => self.float_operation(var, op, args),
                    Intrinsic::Array(op) => self.array_operation(var, primitive, op, args),
                    Intrinsic::Ephemeron => Some(self.ephemeron(primitive, args)),
                    Intrinsic::Math => Some(self.math(primitive, args)),
                    Intrinsic::Hint(hint) => Some(self.hint(var, hint, args)),
                    _ => self.object_operation(var, primitive, args),
                };
                inline.unwrap_or_else(|| self.call_body(primitive, args, &self.analysis.of(var.into())))
            }
            Op::Call { reach, ref passing } => self.dynamic_call(var, reach, passing.clone(), args),
            Op::Invoke(id) => self.direct_call(var, id, args),
            Op::Global(binding) => self.global(var, binding),
            Op::SetGlobal(binding) => self.set_global(binding, args[0]),
            Op::LatestWorld => self.runtime_call(Action::LatestWorld, &[], &self.analysis.of(var.into())),
            ref op => unreachable!("optimized IR has no {op:?} statement"),
        }
    }

    fn branch(&mut self, condition: Operand, edges: [&'e Edge; 2]) {
        if self.known(condition).ty() != Type::BOOL {
            let is_bool = self.has_tag(condition, Type::BOOL);
            let is_other = self.code.ins().bxor_imm_u(is_bool, 1);
            self.throw_if(is_other, Action::NotACondition, &[condition]);
        }
        let holds = self.held_as(condition, Repr::Scalar(Type::BOOL, Scalar::I8)).registers[0];
        let successors = edges.map(|edge| match self.blocks[edge.target] {
            Some((target, _)) if self.code.builder.func.layout.is_cold(target) => self.code.cold_block(),
            _ => self.code.builder.create_block(),
        });
        self.code.ins().brif(holds, successors[0], &[], successors[1], &[]);
        for (successor, edge) in successors.into_iter().zip(edges) {
            self.code.builder.switch_to_block(successor);
            self.take_edge(edge);
        }
    }

    fn take_edge(&mut self, edge: &'e Edge) {
        if self.leave_worker(edge) {
            return;
        }
        if self.short_loop == Some(edge.target) {
            return self.defer_back_edge(edge);
        }
        if edge.target <= self.block {
            self.code.unbounded_steps += 1;
            self.poll();
        }
        self.jump_along(edge);
    }

    pub fn registers_for(&mut self, edge: &Edge) -> Vec<clif::Value> {
        let pairs = self.ir.blocks[edge.target].params.iter().zip(&edge.args);
        pairs.flat_map(|(&param, &arg)| self.held_as(arg, self.repr_of(param)).registers).collect()
    }

    pub fn jump_along(&mut self, edge: &Edge) {
        let passed = self.registers_for(edge);
        let target = self.target(edge.target);
        self.code.ins().jump(target, &block_args(&passed));
    }
}
