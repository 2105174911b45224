//! Finds the loops of an IR.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Cfg};

pub(super) struct Loop {
    pub header: Block,
    /// The header is among them.
    pub blocks: Vec<Block>,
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
