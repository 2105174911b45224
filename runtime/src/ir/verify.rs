//! Checks the rules that both tiers rely on. Blocks that can't be reached need only have valid edges.
//!
//! - Every edge names an existing block other than the entry, and has an argument for each of its parameters.
//! - Every block has an exit.
//! - A value is defined once, in a place that dominates its uses. What a block's statements define
//!   doesn't reach its handler.
//! - A block that handles exceptions is entered in no other way.
//! - Each statement has the operands that its kind needs, and its slot exists.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::{Block, Cfg, Exit, Ir, Op, Operand, Passing, Statement, Var};
use crate::Param;

/// A broken rule, and where it is broken.
#[derive(Debug, PartialEq)]
pub struct Fault {
    pub block: Block,
    /// `None` stands for the block's exit.
    pub statement: Option<Var>,
    pub message: String,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.statement {
            Some(var) => write!(f, "statement %{} {}", var.index() + 1, self.message),
            None => write!(f, "block {} {}", self.block.index() + 1, self.message),
        }
    }
}

pub fn verify(ir: &Ir) -> Result<(), Fault> {
    ir.blocks
        .keys()
        .try_for_each(|block| check_edges(ir, block).map_err(|message| Fault { block, statement: None, message }))?;
    let cfg = Cfg::new(ir);
    let definitions = find_definitions(ir, &cfg)?;
    for &block in &cfg.order {
        let data = &ir.blocks[block];
        let fault = |statement: Option<Var>| move |message: String| Fault { block, statement, message };
        let available = |operand: Operand, position: usize| match operand.var() {
            Some(var) => definitions.check_use(&cfg, var, block, position),
            None => Ok(()),
        };
        for (index, &var) in data.statements.iter().enumerate() {
            let statement = &ir.vars[var];
            check_shape(ir, statement).map_err(|message| fault(Some(var))(message.to_owned()))?;
            statement.args.iter().try_for_each(|&arg| available(arg, index + 1)).map_err(fault(Some(var)))?;
        }
        if data.exit == Exit::Open {
            return Err(fault(None)("has no branch or return at its end".to_owned()));
        }
        if data.exit.edges().any(|edge| definitions.is_handler[edge.target]) {
            return Err(fault(None)("branches to a block that handles exceptions".to_owned()));
        }
        data.exit.operands().try_for_each(|operand| available(operand, usize::MAX)).map_err(fault(None))?;
        data.handler.iter().flat_map(|edge| &edge.args).try_for_each(|&arg| available(arg, 1)).map_err(fault(None))?;
    }
    Ok(())
}

fn check_edges(ir: &Ir, block: Block) -> Result<(), String> {
    for edge in ir.blocks[block].edges() {
        let number = edge.target.index() + 1;
        match ir.blocks.get(edge.target) {
            None => return Err(format!("branches to block {number}, which doesn't exist")),
            Some(_) if edge.target == Block::ENTRY => return Err("branches to the entry block".to_owned()),
            Some(target) if target.params.len() != edge.args.len() => {
                return Err(format!(
                    "passes {} arguments to block {number}, which takes {}",
                    edge.args.len(),
                    target.params.len()
                ));
            }
            Some(_) => {}
        }
    }
    Ok(())
}

struct Definitions {
    /// The block, and the position in it: 0 for a parameter, from 1 for a statement.
    places: SecondaryMap<Var, Option<(Block, usize)>>,
    is_handler: SecondaryMap<Block, bool>,
    /// The graph in which each handler is entered from before the statements of the blocks that it covers.
    split: Option<Cfg>,
}

fn find_definitions(ir: &Ir, cfg: &Cfg) -> Result<Definitions, Fault> {
    let mut found = Definitions { places: SecondaryMap::new(), is_handler: SecondaryMap::new(), split: None };
    for &block in &cfg.order {
        let data = &ir.blocks[block];
        for edge in data.handler.iter() {
            found.is_handler[edge.target] = true;
        }
        let params = data.params.iter().map(|&var| (var, 0));
        for (var, position) in params.chain(data.statements.iter().copied().zip(1..)) {
            if found.places[var].replace((block, position)).is_some() {
                return Err(Fault { block, statement: Some(var), message: "stands in two places".to_owned() });
            }
        }
    }
    found.split = found.is_handler.values().any(|&handles| handles).then(|| Cfg::new(&with_blocks_split(ir)));
    Ok(found)
}

/// The bare graph in which block `n` holds only the parameters and the handler, and its statements
/// and exit are in block `n` plus the number of blocks.
fn with_blocks_split(ir: &Ir) -> Ir {
    let mut graph = Ir::new(ir.origin);
    for _ in 1..2 * ir.blocks.len() {
        graph.add_block(None);
    }
    for (block, data) in ir.blocks.iter() {
        let rest = Block::new(block.index() + ir.blocks.len());
        graph.blocks[block].handler = data.handler.clone();
        graph.blocks[block].exit = Exit::Jump(super::Edge::to(rest));
        graph.blocks[rest].exit = data.exit.clone();
    }
    graph
}

impl Definitions {
    fn check_use(&self, cfg: &Cfg, var: Var, block: Block, position: usize) -> Result<(), String> {
        let number = var.index() + 1;
        let Some((home, defined_at)) = self.places[var] else {
            return Err(format!("uses %{number}, which is not defined anywhere"));
        };
        let reaches = match &self.split {
            _ if home == block => defined_at < position,
            Some(split) if defined_at > 0 => split.dominates(Block::new(home.index() + split.block_count() / 2), block),
            _ => cfg.dominates(home, block),
        };
        if reaches { Ok(()) } else { Err(format!("uses %{number}, which is not defined on every path to it")) }
    }
}

fn check_shape(ir: &Ir, statement: &Statement) -> Result<(), &'static str> {
    let count = statement.args.len();
    let fits = match &statement.op {
        Op::Param => return Err("is a block's parameter"),
        Op::Load(slot) | Op::Store(slot) if !ir.slots.is_valid(*slot) => return Err("uses a slot that doesn't exist"),
        Op::Global(_) | Op::Load(_) | Op::StaticParam(_) | Op::Keywords | Op::LatestWorld => count == 0,
        Op::Copy | Op::SetGlobal(_) | Op::Store(_) | Op::Defined(_) | Op::Narrow(_) => count == 1,
        Op::Call { passing: Some(passing), .. } => passing.len() == count && passing.first() == Some(&Passing::Plain),
        Op::Call { passing: None, .. } | Op::Without | Op::Invoke(_) => count >= 1,
        Op::With => count >= 2,
        Op::Primitive(primitive) => match primitive.params {
            [fixed @ .., Param::Rest(_)] => count >= fixed.len(),
            fixed => count == fixed.len() || primitive.contextual && count == fixed.len() + 1,
        },
    };
    if fits { Ok(()) } else { Err("has the wrong number of operands") }
}
