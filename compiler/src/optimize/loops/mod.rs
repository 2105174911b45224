//! Finds the loops of an IR. The modules here move code out of them, and plan how the JIT runs them.

mod counted;
mod dependence;
pub(super) mod hoist;
mod lanes;
mod plan;

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::Intrinsic;
use fourtrack_runtime::ir::{Block, Cfg, Ir, Op, Operand, Statement, Var};

pub(crate) use counted::{Access, Counted, Linear};
pub(crate) use dependence::{Combine, Independence};
pub(crate) use lanes::Lanes;
pub(crate) use plan::{Notes, Plan, Plans, plan};

#[derive(Clone)]
pub(crate) struct Loop {
    pub header: Block,
    /// In ascending order. The header is among them.
    pub blocks: Vec<Block>,
}

impl Loop {
    pub fn contains(&self, block: Block) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }

    pub(super) fn statements<'a>(&'a self, ir: &'a Ir) -> impl Iterator<Item = (Block, Var)> {
        self.blocks.iter().flat_map(|&block| ir.blocks[block].statements.iter().map(move |&var| (block, var)))
    }

    fn is_innermost(&self, all: &[Loop]) -> bool {
        !all.iter().any(|other| other.header != self.header && self.contains(other.header))
    }
}

pub(super) fn intrinsic_of(statement: &Statement) -> Intrinsic {
    if let Op::Primitive(primitive) = statement.op { primitive.intrinsic } else { Intrinsic::None }
}

/// The block that defines each value.
fn homes(ir: &Ir) -> SecondaryMap<Var, Option<Block>> {
    let mut homes = SecondaryMap::with_capacity(ir.vars.len());
    for (block, data) in ir.blocks.iter() {
        data.params.iter().chain(&data.statements).for_each(|&var| homes[var] = Some(block));
    }
    homes
}

/// The loops that have one entry, outer ones first.
pub(super) fn find(cfg: &Cfg) -> Vec<Loop> {
    let mut last_found_in: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    let loop_at = |&header: &Block| {
        let mut waiting: Vec<Block> =
            cfg.predecessors[header].iter().copied().filter(|&from| cfg.dominates(header, from)).collect();
        waiting.first()?;
        let mut blocks = vec![header];
        last_found_in[header] = Some(header);
        while let Some(block) = waiting.pop() {
            if last_found_in[block].replace(header) != Some(header) {
                blocks.push(block);
                waiting.extend(&cfg.predecessors[block]);
            }
        }
        blocks.sort_unstable();
        Some(Loop { header, blocks })
    };
    cfg.order.iter().filter_map(loop_at).collect()
}

/// How many loops each block is in.
pub(super) fn depths(cfg: &Cfg) -> SecondaryMap<Block, u32> {
    let mut depths = SecondaryMap::new();
    find(cfg).iter().flat_map(|found| &found.blocks).for_each(|&block| depths[block] += 1);
    depths
}

/// All that a block uses.
pub(crate) fn operands_of(ir: &Ir, block: Block) -> impl Iterator<Item = Operand> {
    let data = &ir.blocks[block];
    let listed = data
        .statements
        .iter()
        .flat_map(|&var| &ir.vars[var].args)
        .chain(data.handler.iter().flat_map(|edge| &edge.args));
    listed.copied().chain(data.exit.operands())
}

/// If a loop lies within another, gives it a copy that only the caller's edge will enter, and returns the header to
/// go to. A way into the middle of the outer loop would otherwise make one loop of the two.
pub(crate) fn way_into(ir: &mut Ir, header: Block) -> Block {
    let all = find(&Cfg::new(ir));
    let is_nested = all.iter().any(|outer| outer.header != header && outer.contains(header));
    let Some(found) = all.iter().find(|found| found.header == header && is_nested && found.is_innermost(&all)) else {
        return header;
    };
    let copies = super::edit::copy_blocks(ir, &found.blocks);
    for &copy in &copies {
        for edge in ir.blocks[copy].edges_mut() {
            edge.target = found.blocks.binary_search(&edge.target).map_or(edge.target, |index| copies[index]);
        }
    }
    copies[found.blocks.binary_search(&header).expect("the header is in the loop")]
}
