//! Finds the loops of an IR. The modules here move code out of them, and plan how the JIT runs them.

pub(super) mod closed_forms;
mod counted;
mod dependence;
pub(super) mod hoist;
mod lane_costs;
pub(super) mod nest;
mod plan;
mod predication;
pub(super) mod range_checks;
mod reductions;
pub(super) mod reshape;
pub(super) mod unroll;
pub(super) mod unswitch;
mod vectorize;
pub(super) mod versioning;

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Cfg, Edge, Exit, Ir, Operand, Var};
use fourtrack_runtime::primitives::Hint;
use fourtrack_runtime::{Intrinsic, Runtime};

pub(crate) use counted::{Access, Affine, Counted, FEWER_ITERATIONS_THAN_TWO_TO, Limit};
pub(crate) use dependence::{Apart, Independence};
pub(crate) use plan::{Notes, Plan, Plans, plan};
pub(crate) use range_checks::is_in_bounds;
pub(crate) use reductions::Combine;
pub(crate) use vectorize::{VECTOR_BITS, Vectorization, width_of};

use self::counted::LoopAnalysis;
use crate::code::{copy_block, copy_blocks, intrinsic_of, is_loop_hint};
use crate::infer::Analysis;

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

    pub fn statements<'a>(&'a self, ir: &'a Ir) -> impl Iterator<Item = (Block, Var)> {
        self.blocks.iter().flat_map(|&block| ir.blocks[block].statements.iter().map(move |&var| (block, var)))
    }

    fn has_hint(&self, ir: &Ir) -> bool {
        self.statements(ir).any(|(_, var)| is_loop_hint(&ir.vars[var]))
    }

    fn holds(&self, ir: &Ir, hint: Hint) -> bool {
        self.statements(ir).any(|(_, var)| intrinsic_of(&ir.vars[var]) == Intrinsic::Hint(hint))
    }

    fn is_innermost(&self, all: &[Loop]) -> bool {
        !all.iter().any(|other| other.header != self.header && self.contains(other.header))
    }
}

/// The loops of an IR, with what their analyses share.
struct LoopForest {
    cfg: Cfg,
    /// Outer ones first.
    all: Vec<Loop>,
    homes: SecondaryMap<Var, Option<Block>>,
}

impl LoopForest {
    fn of(ir: &Ir) -> LoopForest {
        let cfg = Cfg::new(ir);
        LoopForest { all: find(&cfg), homes: homes(ir), cfg }
    }

    fn innermost(&self) -> impl Iterator<Item = &Loop> {
        self.all.iter().filter(|found| found.is_innermost(&self.all))
    }

    fn analyze<'a>(&'a self, rt: &'a Runtime, ir: &'a Ir, analysis: &'a Analysis, found: &'a Loop) -> LoopAnalysis<'a> {
        LoopAnalysis { rt, ir, analysis, cfg: &self.cfg, homes: &self.homes, found }
    }
}

/// The IR must be compact.
pub(super) fn has_loop(ir: &Ir) -> bool {
    ir.blocks.iter().any(|(block, data)| data.edges().any(|edge| edge.target <= block))
}

/// Makes the block through which every edge from outside enters a loop.
fn add_preheader(ir: &mut Ir, cfg: &Cfg, found: &Loop) -> Block {
    let header = found.header;
    let before = ir.add_block(None);
    let args = (0..ir.blocks[header].params.len()).map(|_| ir.add_param(before, None).into()).collect();
    ir.finish(before, Exit::Jump(Edge { target: header, args }), ir.blocks[header].exit_place);
    for &from in cfg.predecessors[header].iter().filter(|&&from| !found.contains(from)) {
        for edge in ir.blocks[from].edges_mut().filter(|edge| edge.target == header) {
            edge.target = before;
        }
    }
    before
}

/// Makes a preheader branch. Both edges lead to the loop, until one is given a copy of it.
fn make_guard(ir: &mut Ir, preheader: Block, condition: Operand) {
    let Exit::Jump(edge) = ir.blocks[preheader].exit.clone() else { unreachable!("a preheader ends in a jump") };
    ir.blocks[preheader].exit = Exit::Branch { condition, then: edge.clone(), otherwise: edge };
}

/// Copies a loop whose blocks have been demoted. It gives each block's copy, and a block outside the loop as it is.
fn copy_loop<'a>(ir: &mut Ir, found: &'a Loop) -> impl Fn(Block) -> Block + use<'a> {
    let copies: Vec<Block> = found.blocks.iter().map(|&block| copy_block(ir, block)).collect();
    let copy_of = move |block: Block| found.blocks.binary_search(&block).map_or(block, |index| copies[index]);
    for &block in &found.blocks {
        for edge in ir.blocks[copy_of(block)].edges_mut() {
            edge.target = copy_of(edge.target);
        }
    }
    copy_of
}

/// The block that defines each value.
fn homes(ir: &Ir) -> SecondaryMap<Var, Option<Block>> {
    let mut homes = SecondaryMap::with_capacity(ir.vars.len());
    for (block, data) in ir.blocks.iter() {
        for &var in data.params.iter().chain(&data.statements) {
            homes[var] = Some(block);
        }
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
    for &block in find(cfg).iter().flat_map(|found| &found.blocks) {
        depths[block] += 1;
    }
    depths
}

/// The block at which to go on with a running loop. It may be the header of a copy that only this way leads to.
///
/// A way into the middle of an outer loop would make one loop of the two, so an inner loop is copied whole.
/// A loop that asks for threads or lanes gets a copy for one iteration, which shows how its values depend on its
/// counter.
pub(crate) fn osr_entry(ir: &mut Ir, header: Block) -> Block {
    let all = find(&Cfg::new(ir));
    let is_nested = all.iter().any(|outer| outer.header != header && outer.contains(header));
    let is_copied = |found: &&Loop| if is_nested { found.is_innermost(&all) } else { found.has_hint(ir) };
    let Some(found) = all.iter().find(|found| found.header == header).filter(is_copied) else { return header };
    let copies = copy_blocks(ir, &found.blocks);
    for &copy in &copies {
        for edge in ir.blocks[copy].edges_mut().filter(|edge| is_nested || edge.target != header) {
            edge.target = found.blocks.binary_search(&edge.target).map_or(edge.target, |index| copies[index]);
        }
    }
    copies[found.blocks.binary_search(&header).expect("the header is in the loop")]
}
