//! The one IR: SSA with block arguments, in index arenas.
//!
//! Lowering makes it, overlays edit it, inference annotates it, the optimizer rewrites it and both tiers run it.
//! Block 0 is the entry. Its parameters are the function itself and then the arguments, with the variable ones
//! packed in a tuple. [`verify`] lists the rules that every IR keeps.

mod assignments;
mod cfg;
mod parse;
mod print;
mod ssa;
mod verify;

use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use fourtrack_lang::Span;
use smallvec::SmallVec;

pub use assignments::{ASSIGNMENT, drop_assignments, is_assignment};
pub use cfg::{Cfg, Liveness};
pub use parse::{Parsed, Vocabulary, parse};
pub use print::{Annotations, Plain, print};
pub use ssa::{demote_to_slots, promote_slots};
pub use verify::{Fault, verify};

use crate::{BindingId, ModuleId, Primitive, RootSet, Runtime, Symbol, Type, Value};

/// The result of a statement, or a parameter of a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Var(u32);
entity_impl!(Var);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Block(u32);
entity_impl!(Block);

/// A variable of the frame. It holds [`Value::UNSET`] until it is stored to.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Slot(u32);
entity_impl!(Slot);

/// A call whose body was copied into this IR.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Inlined(u32);
entity_impl!(Inlined);

impl Block {
    pub const ENTRY: Block = Block(0);
}

#[derive(Clone)]
pub struct Ir {
    pub origin: Origin,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub vars: PrimaryMap<Var, Statement>,
    /// The source name of each slot.
    pub slots: PrimaryMap<Slot, Option<Symbol>>,
    /// What each inlined call called, and where it stood.
    pub inlined: PrimaryMap<Inlined, (Origin, Place)>,
    /// Keeps the constants alive. Copies of an IR share it.
    pub roots: RootSet,
    /// It has an `x^2` as a plain call of `^`, which is right only until a program extends `Base.literal_pow`.
    pub has_plain_powers: bool,
}

/// Whose code an IR is. Stack traces are made from this.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Origin {
    pub name: Symbol,
    pub module: ModuleId,
    pub kind: OriginKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum OriginKind {
    Method,
    TopLevel,
    /// The outlined body of a `@with` or `@without`. It carries the name of the code around it.
    Block,
    /// Plumbing that no trace shows.
    Hidden,
}

/// Where a statement comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Place {
    pub span: Span,
    pub inlined: Option<Inlined>,
}

impl Place {
    pub const NONE: Place = Place { span: Span::NONE, inlined: None };
}

impl From<Span> for Place {
    fn from(span: Span) -> Place {
        Place { span, inlined: None }
    }
}

#[derive(Clone)]
pub struct BlockData {
    pub params: Vec<Var>,
    pub statements: Vec<Var>,
    pub exit: Exit,
    pub exit_place: Place,
    /// Where an exception goes. The edge leaves from the block's start, so neither its arguments nor the handler
    /// can use the block's statements. Slots carry what was assigned since.
    pub handler: Option<Edge>,
    /// The optimizer expects it to run seldom or never, so its machine code is kept out of the way.
    pub is_cold: bool,
}

#[derive(Clone)]
pub struct Statement {
    pub op: Op,
    pub args: Operands,
    pub place: Place,
    /// The source variable that this value was assigned to.
    pub name: Option<Symbol>,
}

pub type Operands = SmallVec<[Operand; 3]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operand {
    Var(Var),
    Const(Value),
}

#[derive(Clone, Debug)]
pub enum Op {
    /// A parameter of a block.
    Param,
    /// Its operand, unchanged.
    Copy,
    /// Calls the first operand with the others. `passing` has an entry for each operand unless all are plain.
    Call {
        reach: Reach,
        passing: Option<Rc<[Passing]>>,
    },
    /// Runs a primitive on operands that fit its signature. No overlay sees it.
    Primitive(&'static Primitive),
    /// Reads a global, or throws `UndefVarError`.
    Global(BindingId),
    /// Converts its operand to the global's type and assigns it.
    SetGlobal(BindingId),
    Load(Slot),
    Store(Slot),
    /// Its operand, or `UndefVarError` with this name if that is [`Value::UNSET`].
    Defined(Symbol),
    /// The method's static parameter with this index, or [`Value::UNSET`] if the call left it open.
    StaticParam(u32),
    /// The call's keywords as a named tuple.
    Keywords,
    /// Calls the second operand, an outlined block, with the later ones, under the overlay that the first is.
    With,
    /// Calls the first operand, an outlined block, with the others, outside all overlays.
    Without,
    /// Moves top-level code on to the newest world, after a definition.
    LatestWorld,
    /// Calls the specialization that the optimizer knows by this number.
    Invoke(u32),
    /// Its operand, which inference has proved to be of this type here.
    Narrow(Type),
}

/// Which of the active overlays see a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Reach {
    /// All of them.
    Seen,
    /// The library's own business: seen only if a program defined the method.
    Quiet,
    /// Only the outermost so many. The others have handed it on.
    Outer(u8),
    /// None: this is the call of a hook. A method that declares no keywords is called without them.
    Hook,
}

/// How an operand of a call is passed.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Passing {
    Plain,
    Splat,
    Keyword(Symbol),
    /// The operand is a named tuple of keywords.
    KeywordSplat,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Edge {
    pub target: Block,
    pub args: Vec<Operand>,
}

/// How a block ends.
#[derive(Clone, PartialEq, Debug)]
pub enum Exit {
    /// The block is still being built.
    Open,
    Jump(Edge),
    /// Throws `TypeError` unless the condition is a `Bool`.
    Branch {
        condition: Operand,
        then: Edge,
        otherwise: Edge,
    },
    /// In an outlined block, the operand tells the code around it how to go on.
    Return(Operand),
    /// The last statement always throws.
    Unreachable,
}

impl Op {
    pub const fn call(reach: Reach) -> Op {
        Op::Call { reach, passing: None }
    }
}

impl Operand {
    pub fn var(self) -> Option<Var> {
        match self {
            Operand::Var(var) => Some(var),
            Operand::Const(_) => None,
        }
    }

    pub fn constant(self) -> Option<Value> {
        match self {
            Operand::Var(_) => None,
            Operand::Const(value) => Some(value),
        }
    }
}

impl From<Var> for Operand {
    fn from(var: Var) -> Operand {
        Operand::Var(var)
    }
}

impl Edge {
    pub fn to(target: Block) -> Edge {
        Edge { target, args: Vec::new() }
    }
}

impl Exit {
    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        let (first, second) = match self {
            Exit::Jump(edge) => (Some(edge), None),
            Exit::Branch { then, otherwise, .. } => (Some(then), Some(otherwise)),
            Exit::Open | Exit::Return(_) | Exit::Unreachable => (None, None),
        };
        first.into_iter().chain(second)
    }

    pub fn edges_mut(&mut self) -> impl Iterator<Item = &mut Edge> {
        let (first, second) = match self {
            Exit::Jump(edge) => (Some(edge), None),
            Exit::Branch { then, otherwise, .. } => (Some(then), Some(otherwise)),
            Exit::Open | Exit::Return(_) | Exit::Unreachable => (None, None),
        };
        first.into_iter().chain(second)
    }

    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        let own = match self {
            Exit::Branch { condition: operand, .. } | Exit::Return(operand) => Some(*operand),
            _ => None,
        };
        own.into_iter().chain(self.edges().flat_map(|edge| edge.args.iter().copied()))
    }

    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut Operand)) {
        if let Exit::Branch { condition: operand, .. } | Exit::Return(operand) = self {
            visit(operand);
        }
        self.edges_mut().flat_map(|edge| &mut edge.args).for_each(visit);
    }
}

impl BlockData {
    /// The edges of the exit, and the one to the handler.
    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.exit.edges().chain(&self.handler)
    }

    pub fn edges_mut(&mut self) -> impl Iterator<Item = &mut Edge> {
        self.exit.edges_mut().chain(&mut self.handler)
    }
}

impl Ir {
    /// An IR with an open entry block.
    pub fn new(origin: Origin) -> Ir {
        let mut ir = Ir {
            origin,
            blocks: Default::default(),
            vars: Default::default(),
            slots: Default::default(),
            inlined: Default::default(),
            roots: RootSet::default(),
            has_plain_powers: false,
        };
        ir.add_block(None);
        ir
    }

    pub fn params(&self) -> &[Var] {
        &self.blocks[Block::ENTRY].params
    }

    /// An operand for `value`, which stays alive as long as this IR does.
    pub fn constant(&self, rt: &Runtime, value: Value) -> Operand {
        self.roots.add(rt, value);
        Operand::Const(value)
    }

    pub fn add_block(&mut self, handler: Option<Edge>) -> Block {
        self.blocks.push(BlockData {
            params: Default::default(),
            statements: Default::default(),
            exit: Exit::Open,
            exit_place: Place::NONE,
            handler,
            is_cold: Default::default(),
        })
    }

    pub fn add_param(&mut self, block: Block, name: Option<Symbol>) -> Var {
        let var = self.vars.push(Statement { op: Op::Param, args: Operands::new(), place: Place::NONE, name });
        self.blocks[block].params.push(var);
        var
    }

    /// Makes a statement that is in no block yet.
    pub fn make(&mut self, op: Op, args: &[Operand], place: impl Into<Place>) -> Var {
        self.vars.push(Statement { op, args: args.into(), place: place.into(), name: None })
    }

    pub fn push(&mut self, block: Block, op: Op, args: &[Operand], place: impl Into<Place>) -> Var {
        let var = self.make(op, args, place);
        self.blocks[block].statements.push(var);
        var
    }

    pub fn finish(&mut self, block: Block, exit: Exit, place: impl Into<Place>) {
        self.blocks[block].exit = exit;
        self.blocks[block].exit_place = place.into();
    }

    /// Gives a statement another meaning, keeping its place and its uses.
    pub fn replace(&mut self, var: Var, op: Op, args: &[Operand]) {
        self.vars[var].op = op;
        self.vars[var].args = args.into();
    }

    /// Every statement that is in a block, in block order.
    pub fn statements(&self) -> impl Iterator<Item = (Var, &Statement)> {
        self.blocks.values().flat_map(|block| &block.statements).map(|&var| (var, &self.vars[var]))
    }

    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut Operand)) {
        for block in self.blocks.values_mut() {
            for &var in &block.statements {
                self.vars[var].args.iter_mut().for_each(&mut visit);
            }
            block.exit.for_each_operand(&mut visit);
            block.handler.iter_mut().flat_map(|edge| &mut edge.args).for_each(&mut visit);
        }
    }

    /// All that a block uses.
    pub fn operands_of(&self, block: Block) -> impl Iterator<Item = Operand> {
        let data = &self.blocks[block];
        let in_statements = data.statements.iter().flat_map(|&var| &self.vars[var].args);
        let in_handler = data.handler.iter().flat_map(|edge| &edge.args);
        in_statements.chain(in_handler).copied().chain(data.exit.operands())
    }

    pub fn use_counts(&self) -> SecondaryMap<Var, u32> {
        let mut counts = SecondaryMap::with_capacity(self.vars.len());
        let operands = self.blocks.keys().flat_map(|block| self.operands_of(block));
        for var in operands.filter_map(Operand::var) {
            counts[var] += 1;
        }
        counts
    }

    /// What an operand stands for once copies are looked through.
    pub fn source_of(&self, mut operand: Operand) -> Operand {
        while let Some(Statement { op: Op::Copy, args, .. }) = operand.var().map(|var| &self.vars[var]) {
            operand = args[0];
        }
        operand
    }

    /// Drops copies and unreachable blocks, and numbers the rest afresh, in reverse postorder.
    pub fn compact(&mut self) {
        let order = cfg::reverse_postorder(self);
        let mut new_blocks = vec![Block::ENTRY; self.blocks.len()];
        let mut new_vars = vec![Operand::Const(Value::UNSET); self.vars.len()];
        let mut blocks = PrimaryMap::with_capacity(order.len());
        let members =
            order.iter().flat_map(|&block| self.blocks[block].params.iter().chain(&self.blocks[block].statements));
        let count = members.filter(|&&var| !matches!(self.vars[var].op, Op::Copy)).count();
        let mut vars: PrimaryMap<Var, Statement> = PrimaryMap::with_capacity(count);
        let mut renumber = |var: &mut Var| {
            let old = &mut self.vars[*var];
            if matches!(old.op, Op::Copy) {
                return false;
            }
            let moved = Statement { op: old.op.clone(), args: std::mem::take(&mut old.args), ..*old };
            new_vars[var.index()] = vars.next_key().into();
            *var = vars.push(moved);
            true
        };
        for &block in &order {
            let old = &mut self.blocks[block];
            let mut params = std::mem::take(&mut old.params);
            let mut statements = std::mem::take(&mut old.statements);
            params.retain_mut(&mut renumber);
            statements.retain_mut(&mut renumber);
            let exit = std::mem::replace(&mut old.exit, Exit::Open);
            let handler = old.handler.take();
            new_blocks[block.index()] = blocks.push(BlockData { params, statements, exit, handler, ..*old });
        }
        let mut compacted = Ir {
            blocks,
            vars,
            slots: Default::default(),
            inlined: Default::default(),
            roots: self.roots.clone(),
            ..*self
        };
        compacted.for_each_operand(|operand| {
            let source = self.source_of(*operand);
            // Chains of copies are shortened as they are met, or a long one would cost quadratic time.
            let mut link = *operand;
            while let Some(var) = link.var().filter(|_| link != source) {
                link = std::mem::replace(&mut self.vars[var].args[0], source);
            }
            *operand = source.var().map_or(source, |var| new_vars[var.index()]);
        });
        self.blocks = compacted.blocks;
        self.vars = compacted.vars;
        for edge in self.blocks.values_mut().flat_map(BlockData::edges_mut) {
            edge.target = new_blocks[edge.target.index()];
        }
    }

    /// The frames that a statement at `place` runs in, innermost first.
    pub fn frames(&self, place: Place) -> impl Iterator<Item = (Origin, Span)> {
        let places = std::iter::successors(Some(place), |place| place.inlined.map(|call| self.inlined[call].1));
        places.map(|place| (place.inlined.map_or(self.origin, |call| self.inlined[call].0), place.span))
    }
}
