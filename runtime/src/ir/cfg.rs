//! Facts about the control-flow graph: order, predecessors, dominators and live values.
//! The edge to a handler counts as an edge from the start of each block that it covers.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::{Block, Ir, Op, Operand, Slot, Var};

pub struct Cfg {
    block_count: usize,
    /// The reachable blocks in reverse postorder.
    pub order: Vec<Block>,
    /// One entry for each edge from a reachable block.
    pub predecessors: SecondaryMap<Block, Vec<Block>>,
    position: SecondaryMap<Block, Option<u32>>,
    dominator: SecondaryMap<Block, Option<Block>>,
    /// When a walk of the dominator tree enters and leaves each block.
    interval: SecondaryMap<Block, (u32, u32)>,
}

/// Visits the `otherwise` edge first, so that in the result a `then` block follows its branch.
pub(super) fn reverse_postorder(ir: &Ir) -> Vec<Block> {
    let mut seen = vec![false; ir.blocks.len()];
    let mut order = Vec::with_capacity(ir.blocks.len());
    let mut stack = vec![(Block::ENTRY, false)];
    while let Some((block, finished)) = stack.pop() {
        if finished {
            order.push(block);
        } else if !std::mem::replace(&mut seen[block.index()], true) {
            stack.push((block, true));
            stack.extend(
                ir.blocks[block].edges().filter(|edge| !seen[edge.target.index()]).map(|edge| (edge.target, false)),
            );
        }
    }
    order.reverse();
    order
}

impl Cfg {
    pub fn new(ir: &Ir) -> Cfg {
        let (predecessors, position, dominator, interval) = Default::default();
        let mut cfg = Cfg {
            block_count: ir.blocks.len(),
            order: reverse_postorder(ir),
            predecessors,
            position,
            dominator,
            interval,
        };
        for (position, &block) in cfg.order.iter().enumerate() {
            cfg.position[block] = Some(position as u32);
            for edge in ir.blocks[block].edges() {
                cfg.predecessors[edge.target].push(block);
            }
        }
        cfg.find_dominators();
        cfg.number_dominator_tree();
        cfg
    }

    /// The iteration of Cooper, Harvey and Kennedy.
    fn find_dominators(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &self.order[1..] {
                // Latest first: the walks up the tree then stay short when a long chain of blocks shares a target.
                let visited = self.predecessors[block].iter().rev().copied();
                let visited = visited.filter(|&from| from == Block::ENTRY || self.dominator[from].is_some());
                let common = visited.reduce(|a, b| self.common_dominator(a, b));
                changed |= std::mem::replace(&mut self.dominator[block], common) != common;
            }
        }
    }

    fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let later = if self.position[a] > self.position[b] { &mut a } else { &mut b };
            *later = self.dominator[*later].unwrap_or(Block::ENTRY);
        }
        a
    }

    fn number_dominator_tree(&mut self) {
        let mut size: SecondaryMap<Block, u32> = SecondaryMap::with_default(1);
        for &block in self.order.iter().rev() {
            if let Some(parent) = self.dominator[block] {
                size[parent] += size[block];
            }
        }
        let mut next: SecondaryMap<Block, u32> = SecondaryMap::new();
        for &block in &self.order {
            let start = self.dominator[block].map_or(0, |parent| {
                next[parent] += size[block];
                next[parent] - size[block]
            });
            self.interval[block] = (start, start + size[block]);
            next[block] = start + 1;
        }
    }

    /// Unreachable blocks count too.
    pub(super) fn block_count(&self) -> usize {
        self.block_count
    }

    /// The nearest other block that every path to this one passes.
    pub fn dominator(&self, block: Block) -> Option<Block> {
        self.dominator[block]
    }

    pub fn dominates(&self, a: Block, b: Block) -> bool {
        (self.interval[a].0..self.interval[a].1).contains(&self.interval[b].0)
    }
}

/// What is still needed when a block starts.
pub struct Liveness {
    /// The block's own parameters come first.
    pub vars: Vec<Var>,
    pub slots: Vec<Slot>,
}

impl Liveness {
    pub fn at(ir: &Ir, cfg: &Cfg, start: Block) -> Liveness {
        let vars = ir.blocks[start].params.iter().chain(&Liveness::of_values(ir, cfg)[start]).copied().collect();
        let loads = ir
            .statements()
            .filter_map(|(_, statement)| if let Op::Load(slot) = statement.op { Some(slot) } else { None });
        let mut slots: Vec<Slot> = loads.collect();
        slots.sort_unstable_by_key(|slot| slot.index());
        slots.dedup();
        Liveness { vars, slots }
    }

    /// For each block, the values from earlier blocks that some path from its start uses.
    pub fn of_values(ir: &Ir, cfg: &Cfg) -> SecondaryMap<Block, Vec<Var>> {
        let mut home = SecondaryMap::<Var, Option<Block>>::new();
        let mut used_in = SecondaryMap::<Var, Vec<Block>>::new();
        for &block in &cfg.order {
            let data = &ir.blocks[block];
            for &var in data.params.iter().chain(&data.statements) {
                home[var] = Some(block);
            }
            for var in ir.operands_of(block).filter_map(Operand::var) {
                used_in[var].push(block);
            }
        }
        let mut live: SecondaryMap<Block, Vec<Var>> = SecondaryMap::new();
        for (var, waiting) in used_in.iter_mut() {
            while let Some(block) = waiting.pop() {
                if home[var] != Some(block) && live[block].last() != Some(&var) {
                    live[block].push(var);
                    waiting.extend(&cfg.predecessors[block]);
                }
            }
        }
        live
    }
}
