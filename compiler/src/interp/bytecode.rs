//! The interpreter's register form of the IR.
//!
//! A frame holds the IR's values, numbered as there, then its slots, one spare register, and the constants that
//! quick instructions may need.

use std::cell::{Cell, RefCell};

use cranelift_entity::{EntityRef, SecondaryMap};
use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Place, Slot, Var};
use fourtrack_runtime::{Epoch, IntegerFormat, Type, Value};
use rustc_hash::FxHashMap;

use super::inline_caches::{CallSite, SiteKind, SiteOperand};
use super::instruction::{Instruction, Register};
use crate::infer::VersionId;

#[derive(Default)]
pub(crate) struct Code {
    /// Nothing that can run script code keeps them borrowed.
    pub(super) instructions: RefCell<Vec<Instruction>>,
    /// For each instruction.
    pub(super) origins: Vec<InstructionSource>,
    pub(super) sites: Vec<CallSite>,
    pub(super) constants: Vec<Value>,
    pub(super) first_constant: usize,
    /// The epoch in which the current cases of the sites hold.
    pub(super) epoch: Cell<Epoch>,
    /// The sites that have a current case.
    pub(super) resolved: RefCell<Vec<u32>>,
}

#[derive(Clone, Copy)]
pub(super) struct InstructionSource {
    pub place: Place,
    /// Where an exception goes.
    pub handler: Option<u32>,
    /// It counts only for a call.
    pub site: u32,
}

/// Every call copies these constants into its frame, so functions, types, names and texts stay out.
fn gets_a_register(constant: Value) -> bool {
    match constant.ty() {
        Type::STRING | Type::SYMBOL | Type::MODULE => false,
        Type::FLOAT64 | Type::NOTHING => true,
        ty => constant.bits() != 0 || IntegerFormat::of(ty).is_some(),
    }
}

impl Code {
    pub fn frame_size(ir: &Ir) -> usize {
        let constants = ir.statements().flat_map(|(_, statement)| &statement.args).filter_map(|arg| arg.constant());
        Code::spare_register(ir) + 1 + constants.filter(|&constant| gets_a_register(constant)).count()
    }

    pub fn slot_register(ir: &Ir, slot: Slot) -> usize {
        ir.vars.len() + slot.index()
    }

    fn spare_register(ir: &Ir) -> usize {
        ir.vars.len() + ir.slots.len()
    }

    /// The IR must be compact, so that its blocks are in reverse postorder.
    pub(super) fn new(ir: &Ir) -> Code {
        let mut assembler = Assembler {
            ir,
            code: Code { first_constant: Code::spare_register(ir) + 1, ..Code::default() },
            place: Place::NONE,
            handler: None,
            uses: ir.use_counts(),
            shared: SecondaryMap::new(),
            constants: FxHashMap::default(),
        };
        // Code lasts, so it gets no more room than it needs.
        let is_site = |op: &Op| matches!(op, Op::Call { .. } | Op::Primitive(_) | Op::Invoke(_));
        assembler.code.sites.reserve_exact(ir.statements().filter(|(_, statement)| is_site(&statement.op)).count());
        assembler.code.instructions.get_mut().reserve(ir.vars.len() + 2 * ir.blocks.len());
        assembler.code.origins.reserve(ir.vars.len() + 2 * ir.blocks.len());
        let mut starts: SecondaryMap<Block, u32> = SecondaryMap::new();
        let mut jumps: Vec<(usize, Block)> = Vec::new();
        for slot in ir.slots.keys() {
            assembler.copy(Code::slot_register(ir, slot) as Register, Operand::Const(Value::UNSET));
        }
        let landings = assembler.reserve_landings();
        for (block, data) in ir.blocks.iter() {
            starts[block] = assembler.code.origins.len() as u32;
            assembler.handler = landings[block];
            assembler.share_registers(block);
            for &var in data.statements.iter() {
                assembler.statement(var);
            }
            assembler.exit(block, &mut jumps);
        }
        let landing_starts = assembler.landings(&mut jumps);
        for (at, block) in jumps {
            assembler.aim(at, starts[block]);
        }
        let mut code = assembler.code;
        code.instructions.get_mut().shrink_to_fit();
        code.origins.shrink_to_fit();
        for origin in &mut code.origins {
            origin.handler = origin.handler.map(|landing| landing_starts[landing as usize]);
        }
        code
    }
}

struct Assembler<'a> {
    ir: &'a Ir,
    code: Code,
    place: Place,
    /// Until the end, the number of a landing.
    handler: Option<u32>,
    uses: SecondaryMap<Var, u32>,
    /// The values that are computed right in the register of the parameter that they are passed to.
    shared: SecondaryMap<Var, Option<Var>>,
    constants: FxHashMap<Value, Register>,
}

impl Assembler<'_> {
    fn emit(&mut self, instruction: Instruction) -> usize {
        self.code.instructions.get_mut().push(instruction);
        self.code.origins.push(InstructionSource {
            place: self.place,
            handler: self.handler,
            site: self.code.sites.len() as u32,
        });
        self.code.origins.len() - 1
    }

    fn aim(&mut self, at: usize, start: u32) {
        if let Instruction::Jump { target } | Instruction::Loop { target, .. } | Instruction::Unless { target, .. } =
            &mut self.code.instructions.get_mut()[at]
        {
            *target = start;
        }
    }

    fn register(&self, var: Var) -> Register {
        self.shared[var].unwrap_or(var).as_u32()
    }

    fn spare(&self) -> Register {
        Code::spare_register(self.ir) as Register
    }

    /// Saves the move of a value that only this block's jump uses, if the parameter's old value is dead by then.
    fn share_registers(&mut self, block: Block) {
        const LOOKED_BACK: usize = 16;
        let ir = self.ir;
        let data = &self.ir.blocks[block];
        let (Exit::Jump(edge), None) = (&data.exit, &data.handler) else { return };
        for (&param, &arg) in ir.blocks[edge.target].params.iter().zip(&edge.args) {
            let Some(var) = arg.var().filter(|&var| self.uses[var] == 1 && !edge.args.contains(&param.into())) else {
                continue;
            };
            let mut latest_first = data.statements.iter().rev().take(LOOKED_BACK);
            if latest_first.find(|&&other| other == var || ir.vars[other].args.contains(&param.into())) == Some(&var) {
                self.shared[var] = Some(param);
            }
        }
    }

    fn copy(&mut self, to: Register, from: Operand) {
        self.emit(match from {
            Operand::Var(var) => Instruction::Move { to, from: self.register(var) },
            Operand::Const(value) => Instruction::Constant { to, value },
        });
    }

    /// A register that holds the operand for the next instruction.
    fn load(&mut self, operand: Operand) -> Register {
        operand.var().map(|var| self.register(var)).unwrap_or_else(|| {
            self.copy(self.spare(), operand);
            self.spare()
        })
    }

    fn source(&mut self, operand: Operand) -> SiteOperand {
        match operand {
            Operand::Var(var) => SiteOperand::Register(self.register(var)),
            Operand::Const(value) if gets_a_register(value) => {
                SiteOperand::Register(*self.constants.entry(value).or_insert_with(|| {
                    self.code.constants.push(value);
                    (self.code.first_constant + self.code.constants.len() - 1) as Register
                }))
            }
            Operand::Const(value) => SiteOperand::Constant(value),
        }
    }

    fn call(&mut self, var: Var, callee: SiteKind) {
        let site = self.code.sites.len() as u32;
        let args = self.ir.vars[var].args.iter().map(|&arg| self.source(arg)).collect();
        let spreads = matches!(callee, SiteKind::Spreading(..));
        let at = self.emit(if spreads { Instruction::Spread { site } } else { Instruction::Call });
        self.code.sites.push(CallSite::new(var, at, self.register(var), self.uses[var] > 0, callee, args));
    }

    fn statement(&mut self, var: Var) {
        let statement = &self.ir.vars[var];
        let to = self.register(var);
        let args = &statement.args[..];
        self.place = statement.place;
        let instruction = match statement.op {
            Op::Copy | Op::Narrow(_) => return self.copy(to, args[0]),
            Op::Call { reach, passing: None } => return self.call(var, SiteKind::First(reach)),
            Op::Call { reach, passing: Some(ref passing) } => {
                return self.call(var, SiteKind::Spreading(reach, passing.clone()));
            }
            Op::Invoke(version) => return self.call(var, SiteKind::Version(VersionId::from_u32(version))),
            Op::Primitive(primitive) => return self.call(var, SiteKind::Primitive(primitive)),
            Op::Global(binding) => Instruction::Global { to, binding },
            Op::SetGlobal(binding) => Instruction::SetGlobal { binding, from: self.load(args[0]) },
            Op::Load(slot) => Instruction::Move { to, from: Code::slot_register(self.ir, slot) as Register },
            Op::Store(slot) => {
                self.copy(Code::slot_register(self.ir, slot) as Register, args[0]);
                return self.give_result(var, args[0]);
            }
            Op::Defined(name) => Instruction::Defined { to, from: self.load(args[0]), name },
            Op::LatestWorld => Instruction::LatestWorld,
            Op::Param | Op::StaticParam(_) | Op::Keywords | Op::With | Op::Without => {
                unreachable!("a specialization's IR has no {:?} statement", statement.op)
            }
        };
        self.emit(instruction);
        match statement.op {
            Op::SetGlobal(_) => self.give_result(var, args[0]),
            Op::LatestWorld => self.give_result(var, Operand::Const(Value::NOTHING)),
            _ => {}
        }
    }

    fn give_result(&mut self, var: Var, result: Operand) {
        if self.uses[var] > 0 {
            self.copy(self.register(var), result);
        }
    }

    fn exit(&mut self, block: Block, jumps: &mut Vec<(usize, Block)>) {
        let data = &self.ir.blocks[block];
        self.place = data.exit_place;
        let next = Block::new(block.index() + 1);
        match &data.exit {
            Exit::Jump(edge) => self.edge(block, edge, Some(next), jumps),
            Exit::Branch { condition, then, otherwise } => {
                let condition = self.load(*condition);
                let test = self.emit(Instruction::Unless { condition, target: 0 });
                if otherwise.args.is_empty() && otherwise.target > block {
                    jumps.push((test, otherwise.target));
                    self.edge(block, then, Some(next), jumps);
                } else {
                    self.edge(block, then, None, jumps);
                    self.aim(test, self.code.origins.len() as u32);
                    self.edge(block, otherwise, Some(next), jumps);
                }
            }
            Exit::Return(value) => {
                let value = self.load(*value);
                self.emit(Instruction::Return { value });
            }
            Exit::Unreachable | Exit::Open => _ = self.emit(Instruction::Unreachable),
        }
    }

    /// Falls through if the edge leads to `next`.
    fn edge(&mut self, from: Block, edge: &Edge, next: Option<Block>, jumps: &mut Vec<(usize, Block)>) {
        self.pass_arguments(edge);
        if edge.target <= from {
            jumps.push((self.emit(Instruction::Loop { target: 0, header: edge.target }), edge.target));
        } else if Some(edge.target) != next {
            jumps.push((self.emit(Instruction::Jump { target: 0 }), edge.target));
        }
    }

    /// The moves take effect together: none overwrites a register that a later one reads.
    fn pass_arguments(&mut self, edge: &Edge) {
        let passed = || self.ir.blocks[edge.target].params.iter().map(|param| param.as_u32()).zip(&edge.args);
        let constants: Vec<_> = passed().filter(|(_, arg)| arg.var().is_none()).collect();
        let mut moves: Vec<_> = passed().filter_map(|(to, arg)| Some((to, self.register(arg.var()?)))).collect();
        moves.retain(|&(to, from)| to != from);
        while let Some(&(last, _)) = moves.last() {
            match moves.iter().rposition(|&(to, _)| moves.iter().all(|&(_, from)| from != to)) {
                Some(free) => {
                    let (to, from) = moves.remove(free);
                    self.emit(Instruction::Move { to, from });
                }
                None => {
                    let spare = self.spare();
                    self.emit(Instruction::Move { to: spare, from: last });
                    for (_, from) in moves.iter_mut().filter(|(_, from)| *from == last) {
                        *from = spare;
                    }
                }
            }
        }
        for (to, &constant) in constants {
            self.copy(to, constant);
        }
    }

    /// Numbers the blocks that have a handler.
    fn reserve_landings(&self) -> SecondaryMap<Block, Option<u32>> {
        let mut landings = SecondaryMap::new();
        let covered = self.ir.blocks.iter().filter(|(_, data)| data.handler.is_some());
        for ((block, _), number) in covered.zip(0..) {
            landings[block] = Some(number);
        }
        landings
    }

    /// Emits the edge to each such block's handler, and returns where each starts.
    fn landings(&mut self, jumps: &mut Vec<(usize, Block)>) -> Vec<u32> {
        self.handler = None;
        let edges = self.ir.blocks.values().filter_map(|data| data.handler.as_ref());
        let landing = |edge: &Edge| {
            let start = self.code.origins.len() as u32;
            self.pass_arguments(edge);
            jumps.push((self.emit(Instruction::Jump { target: 0 }), edge.target));
            start
        };
        edges.map(landing).collect()
    }
}
