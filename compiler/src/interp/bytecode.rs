//! The interpreter's register form of the IR. Each value has a register of its own, numbered like the value.

use std::cell::Cell;
use std::rc::Rc;

use cranelift_entity::{EntityRef, SecondaryMap};
use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Passing, Place, Reach, Slot, Var};
use fourtrack_runtime::primitives::{FloatOp, IntOp};
use fourtrack_runtime::{BindingId, Intrinsic, Primitive, Symbol, Type, Value, World};

use crate::specialize::Target;

/// A register, or a constant if the top bit is set.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Source(u32);

const CONSTANT: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Move {
        to: u32,
        from: Source,
    },
    Call {
        to: u32,
        site: u32,
    },
    /// A call with splats or keywords.
    Spread {
        to: u32,
        site: u32,
    },
    Primitive {
        to: u32,
        site: u32,
        primitive: &'static Primitive,
    },
    Identical {
        to: u32,
        left: Source,
        right: Source,
    },
    Global {
        to: u32,
        binding: BindingId,
    },
    SetGlobal {
        to: u32,
        binding: BindingId,
        from: Source,
    },
    Defined {
        to: u32,
        from: Source,
        name: Symbol,
    },
    LatestWorld {
        to: u32,
    },
    Jump {
        target: u32,
    },
    /// A back edge, which polls and counts.
    Loop {
        target: u32,
        header: Block,
    },
    Unless {
        condition: Source,
        target: u32,
    },
    Return {
        value: Source,
    },
    Unreachable,
    // A call rewrites itself into one of these when it comes down to that primitive, and back if its guard fails.
    Int {
        op: IntOp,
        to: u32,
        left: Source,
        right: Source,
        site: u32,
    },
    Float {
        op: FloatOp,
        to: u32,
        left: Source,
        right: Source,
        site: u32,
    },
    Field {
        index: u16,
        to: u32,
        of: Source,
        ty: Type,
        site: u32,
    },
}

/// A call's operands, and its inline cache.
pub(super) struct Site {
    pub args: Box<[(Source, Cell<Type>)]>,
    pub reach: Reach,
    pub passing: Option<Rc<[Passing]>>,
    /// The world in which arguments of the cached types resolve to `target`.
    pub world: Cell<World>,
    pub target: Cell<Target>,
}

#[derive(Default)]
pub(crate) struct Code {
    pub(super) instructions: Vec<Cell<Instruction>>,
    pub(super) constants: Vec<Cell<Value>>,
    pub(super) sites: Vec<Site>,
    /// For each instruction, where it comes from and where its exceptions go.
    pub(super) origins: Vec<(Place, Option<u32>)>,
}

impl Source {
    #[inline(always)]
    pub fn read(self, registers: &[Cell<Value>], constants: &[Cell<Value>]) -> Value {
        let values = if self.0 & CONSTANT == 0 { registers } else { constants };
        values[(self.0 & !CONSTANT) as usize].get()
    }

    pub fn is_constant(self) -> bool {
        self.0 & CONSTANT != 0
    }
}

impl Code {
    /// The slots come after the values, and last is one register for moves that go round in a circle.
    pub fn frame_size(ir: &Ir) -> usize {
        ir.vars.len() + ir.slots.len() + 1
    }

    pub fn slot_register(ir: &Ir, slot: Slot) -> usize {
        ir.vars.len() + slot.index()
    }

    /// The IR must be compact, so that its blocks are in reverse postorder.
    pub(super) fn new(ir: &Ir) -> Code {
        let mut assembler = Assembler { ir, code: Code::default(), place: Place::NONE, handler: None };
        let mut starts: SecondaryMap<Block, u32> = SecondaryMap::new();
        let mut jumps: Vec<(usize, Block)> = Vec::new();
        for slot in ir.slots.keys() {
            let from = assembler.source(Operand::Const(Value::UNSET));
            assembler.emit(Instruction::Move { to: Code::slot_register(ir, slot) as u32, from });
        }
        let landings = assembler.reserve_landings();
        for (block, data) in ir.blocks.iter() {
            starts[block] = assembler.code.instructions.len() as u32;
            assembler.handler = landings[block];
            data.statements.iter().for_each(|&var| assembler.statement(var));
            assembler.exit(block, &mut jumps);
        }
        let landing_starts = assembler.landings(&mut jumps);
        for (at, block) in jumps {
            assembler.aim(at, starts[block]);
        }
        let mut code = assembler.code;
        code.origins
            .iter_mut()
            .for_each(|(_, handler)| *handler = handler.map(|landing| landing_starts[landing as usize]));
        code
    }
}

struct Assembler<'a> {
    ir: &'a Ir,
    code: Code,
    place: Place,
    /// Until the end, the number of a landing.
    handler: Option<u32>,
}

impl Assembler<'_> {
    fn emit(&mut self, instruction: Instruction) -> usize {
        self.code.instructions.push(Cell::new(instruction));
        self.code.origins.push((self.place, self.handler));
        self.code.instructions.len() - 1
    }

    fn aim(&mut self, at: usize, start: u32) {
        if let Instruction::Jump { target } | Instruction::Loop { target, .. } | Instruction::Unless { target, .. } =
            self.code.instructions[at].get_mut()
        {
            *target = start;
        }
    }

    fn source(&mut self, operand: Operand) -> Source {
        match operand {
            Operand::Var(var) => Source(var.as_u32()),
            Operand::Const(value) => {
                self.code.constants.push(Cell::new(value));
                Source((self.code.constants.len() as u32 - 1) | CONSTANT)
            }
        }
    }

    fn site(&mut self, args: &[Operand], reach: Reach, passing: Option<Rc<[Passing]>>) -> u32 {
        let args = args.iter().map(|&arg| (self.source(arg), Cell::new(Type::BOTTOM))).collect();
        self.code.sites.push(Site {
            args,
            reach,
            passing,
            world: Cell::new(World(u64::MAX)),
            target: Cell::new(Target::NoMethod),
        });
        self.code.sites.len() as u32 - 1
    }

    fn statement(&mut self, var: Var) {
        let (statement, to) = (&self.ir.vars[var], var.as_u32());
        let args = &statement.args[..];
        self.place = statement.place;
        let instruction = match statement.op {
            Op::Copy => Instruction::Move { to, from: self.source(args[0]) },
            Op::Call { reach, passing: None } => Instruction::Call { to, site: self.site(args, reach, None) },
            Op::Call { reach, ref passing } => {
                Instruction::Spread { to, site: self.site(args, reach, passing.clone()) }
            }
            Op::Primitive(primitive) if primitive.intrinsic == Intrinsic::Identical => {
                Instruction::Identical { to, left: self.source(args[0]), right: self.source(args[1]) }
            }
            Op::Primitive(primitive) => {
                Instruction::Primitive { to, primitive, site: self.site(args, Reach::Seen, None) }
            }
            Op::Global(binding) => Instruction::Global { to, binding },
            Op::SetGlobal(binding) => Instruction::SetGlobal { to, binding, from: self.source(args[0]) },
            Op::Load(slot) => Instruction::Move { to, from: Source(Code::slot_register(self.ir, slot) as u32) },
            Op::Store(slot) => {
                let from = self.source(args[0]);
                self.emit(Instruction::Move { to: Code::slot_register(self.ir, slot) as u32, from });
                Instruction::Move { to, from }
            }
            Op::Defined(name) => Instruction::Defined { to, from: self.source(args[0]), name },
            Op::LatestWorld => Instruction::LatestWorld { to },
            Op::Param | Op::StaticParam(_) | Op::Keywords | Op::With | Op::Without | Op::Invoke(_) | Op::Narrow(_) => {
                unreachable!("a specialization's IR has no {:?} statement", statement.op)
            }
        };
        self.emit(instruction);
    }

    fn exit(&mut self, block: Block, jumps: &mut Vec<(usize, Block)>) {
        let data = &self.ir.blocks[block];
        self.place = data.exit_place;
        let next = Block::new(block.index() + 1);
        match &data.exit {
            Exit::Jump(edge) => self.edge(block, edge, Some(next), jumps),
            Exit::Branch { condition, then, otherwise } => {
                let condition = self.source(*condition);
                let test = self.emit(Instruction::Unless { condition, target: 0 });
                if otherwise.args.is_empty() && otherwise.target > block {
                    jumps.push((test, otherwise.target));
                    self.edge(block, then, Some(next), jumps);
                } else {
                    self.edge(block, then, None, jumps);
                    self.aim(test, self.code.instructions.len() as u32);
                    self.edge(block, otherwise, Some(next), jumps);
                }
            }
            Exit::Return(value) => {
                let value = self.source(*value);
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
        let params = self.ir.blocks[edge.target].params.iter().map(|param| param.as_u32());
        let mut moves: Vec<(u32, Source)> = params.zip(&edge.args).map(|(to, &arg)| (to, self.source(arg))).collect();
        moves.retain(|&(to, from)| Source(to) != from);
        while let Some(&(last, _)) = moves.last() {
            match moves.iter().rposition(|&(to, _)| moves.iter().all(|&(_, from)| from != Source(to))) {
                Some(free) => {
                    let (to, from) = moves.remove(free);
                    self.emit(Instruction::Move { to, from });
                }
                None => {
                    let spare = Code::frame_size(self.ir) as u32 - 1;
                    self.emit(Instruction::Move { to: spare, from: Source(last) });
                    moves
                        .iter_mut()
                        .filter(|(_, from)| *from == Source(last))
                        .for_each(|(_, from)| *from = Source(spare));
                }
            }
        }
    }

    /// Numbers the blocks that have a handler.
    fn reserve_landings(&self) -> SecondaryMap<Block, Option<u32>> {
        let mut landings = SecondaryMap::new();
        let covered = self.ir.blocks.iter().filter(|(_, data)| data.handler.is_some());
        covered.zip(0..).for_each(|((block, _), number)| landings[block] = Some(number));
        landings
    }

    /// Emits the edge to each such block's handler, and returns where each starts.
    fn landings(&mut self, jumps: &mut Vec<(usize, Block)>) -> Vec<u32> {
        self.handler = None;
        let edges = self.ir.blocks.values().filter_map(|data| data.handler.as_ref());
        let landing = |edge: &Edge| {
            let start = self.code.instructions.len() as u32;
            self.pass_arguments(edge);
            jumps.push((self.emit(Instruction::Jump { target: 0 }), edge.target));
            start
        };
        edges.map(landing).collect()
    }
}

#[cfg(test)]
#[test]
fn an_instruction_takes_three_words() {
    assert_eq!(size_of::<Instruction>(), 24);
}
