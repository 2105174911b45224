//! Gives the usual turns of a loop a loop of their own.
//!
//! Where a rare way joins the usual one again, its types and its writes spoil the rest of the turn. So the usual blocks
//! are copied twice: for a first turn, and for a loop of the later ones. A rare edge leads from a copy into the blocks
//! as written, which finish that turn and go back to the first copy. That settles the types that the loop starts with,
//! and makes the tests that no turn changes.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::Inlining;
use fourtrack_runtime::Outcome;
use fourtrack_runtime::ir::{Block, Cfg, Edge, Ir, Op, Operand, Var, promote_slots};
use fourtrack_runtime::{Intrinsic, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Loop, find};
use crate::Vm;
use crate::infer::{Analysis, VersionId};
use crate::optimize::edit::{copy_block, demote_blocks, intrinsic_of};
use crate::optimize::rare_blocks;

/// The copies of a longer loop would cost too much to compile.
const LONGEST_SPLIT_LOOP: usize = 800;

/// A block, and which of its exit's edges.
type Way = (Block, usize);

/// The IR must be compact.
pub(in crate::optimize) fn run(vm: &Vm, ir: &mut Ir, analysis: &Analysis) -> Outcome<bool> {
    let all = find(&Cfg::new(ir));
    if all.is_empty() {
        return Ok(false);
    }
    let is_rare = rare_blocks(ir);
    let splits = all.iter().filter(|found| found.is_innermost(&all) && can_split(ir, found)).filter_map(|found| {
        let turn = Turn { vm, ir, analysis, found, ways: FxHashSet::default(), rare_types: FxHashSet::default() };
        Some((found, turn.usual_ways(&is_rare)?))
    });
    let splits: Vec<(&Loop, FxHashSet<Way>)> = splits.collect();
    if splits.is_empty() {
        return Ok(false);
    }
    demote_blocks(ir, &splits.iter().flat_map(|(found, _)| found.blocks.iter().copied()).collect::<Vec<_>>());
    splits.iter().for_each(|(found, ways)| split(ir, found, ways));
    promote_slots(vm.limits(), ir, true)?;
    Ok(true)
}

fn can_split(ir: &Ir, found: &Loop) -> bool {
    let is_plain = |&block: &Block| {
        let goes_back = |edge: &Edge| edge.target <= block && edge.target != found.header;
        ir.blocks[block].handler.is_none()
            && !ir.blocks[block].edges().any(|edge| goes_back(edge) && found.contains(edge.target))
    };
    found.blocks.iter().all(is_plain) && found.statements(ir).count() <= LONGEST_SPLIT_LOOP
}

struct Turn<'a> {
    vm: &'a Vm,
    ir: &'a Ir,
    analysis: &'a Analysis,
    found: &'a Loop,
    /// The edges from which usual blocks lead to the next turn.
    ways: FxHashSet<Way>,
    /// A parameter of such a type will fail a test, and the turn will take a rare way.
    rare_types: FxHashSet<(Var, Type)>,
}

impl Turn<'_> {
    /// The edges of usual turns, if a loop of only these would gain enough.
    fn usual_ways(mut self, is_rare: &SecondaryMap<Block, bool>) -> Option<FxHashSet<Way>> {
        let (ir, found) = (self.ir, self.found);
        let usual: Vec<Block> =
            found.blocks.iter().copied().filter(|&block| !is_rare[block] && !self.is_slow_path(block)).collect();
        if usual.len() == found.blocks.len() {
            return None;
        }
        for &block in usual.iter().rev() {
            let ways: Vec<Way> =
                self.exits(block).filter(|&(way, edge)| self.goes_on(way, edge)).map(|it| it.0).collect();
            if ways.is_empty() {
                continue;
            }
            self.ways.extend(ways);
            for &param in &ir.blocks[block].params {
                let types = self.analysis.of(param.into()).leaves(self.vm).filter(|types| types.len() > 1);
                let rare = types.into_iter().flatten().filter(|&ty| !self.completes(block, param, ty));
                self.rare_types.extend(rare.map(|ty| (param, ty)).collect::<Vec<_>>());
            }
        }
        let reached = self.reached_from(found.header, |_, _| true);
        self.ways.retain(|(block, _)| reached.contains(block));
        (!self.ways.is_empty() && self.is_worthwhile(&reached)).then_some(self.ways)
    }

    /// The library keeps what seldom happens, such as making room, in functions that are not to be inlined.
    fn is_slow_path(&self, block: Block) -> bool {
        self.ir.blocks[block].statements.iter().any(|&var| {
            let Op::Invoke(id) = self.ir.vars[var].op else { return false };
            let callee = self.vm.specialization(self.vm.version(VersionId::from_u32(id)).specialization);
            callee.inlining == Inlining::Never && self.vm.is_library(callee.ir.origin.module)
        })
    }

    fn exits(&self, block: Block) -> impl Iterator<Item = (Way, &Edge)> {
        self.ir.blocks[block].exit.edges().enumerate().map(move |(number, edge)| ((block, number), edge))
    }

    fn goes_on(&self, (block, number): Way, edge: &Edge) -> bool {
        let may_be_usual = |(&param, &arg): (&Var, &Operand)| {
            let types = self.analysis.on_edge(self.vm, self.ir, block, number, arg).leaves(self.vm);
            types.is_none_or(|types| types.iter().any(|&ty| !self.rare_types.contains(&(param, ty))))
        };
        edge.target == self.found.header
            || self.exits(edge.target).any(|(way, _)| self.ways.contains(&way))
                && self.ir.blocks[edge.target].params.iter().zip(&edge.args).all(may_be_usual)
    }

    /// Whether usual ways lead from a block to the next turn when its parameter is of this type.
    fn completes(&self, start: Block, param: Var, ty: Type) -> bool {
        let is_open = |(block, number): Way, edge: &Edge| {
            let mut passed = self.ir.blocks[edge.target].params.iter().zip(&edge.args);
            !self.analysis.on_edge(self.vm, self.ir, block, number, param.into()).meet(self.vm, ty).is_bottom()
                && !passed.any(|(&next, &arg)| arg == param.into() && self.rare_types.contains(&(next, ty)))
        };
        let exits = self.reached_from(start, is_open).into_iter().flat_map(|block| self.exits(block));
        exits
            .into_iter()
            .any(|(way, edge)| edge.target == self.found.header && self.ways.contains(&way) && is_open(way, edge))
    }

    fn reached_from(&self, start: Block, is_open: impl Fn(Way, &Edge) -> bool) -> FxHashSet<Block> {
        let (mut reached, mut waiting) = (FxHashSet::default(), vec![start]);
        while let Some(block) = waiting.pop() {
            if reached.insert(block) {
                let onward = self.exits(block).filter(|&(way, edge)| {
                    edge.target != self.found.header && self.ways.contains(&way) && is_open(way, edge)
                });
                waiting.extend(onward.map(|(_, edge)| edge.target));
            }
        }
        reached
    }

    /// The usual turn has a value of fewer types than the others, or a look-up that it could then make only once.
    fn is_worthwhile(&self, usual: &FxHashSet<Block>) -> bool {
        let mut statements = self.found.statements(self.ir).filter(|(block, _)| usual.contains(block));
        !self.rare_types.is_empty()
            || statements.any(|(_, var)| intrinsic_of(&self.ir.vars[var]) == Intrinsic::Attachment)
    }
}

fn split(ir: &mut Ir, found: &Loop, ways: &FxHashSet<Way>) {
    let usual = || found.blocks.iter().filter(|&&block| (0..2).any(|number| ways.contains(&(block, number))));
    let mut copy = || usual().map(|&block| (block, copy_block(ir, block))).collect::<FxHashMap<Block, Block>>();
    let (first, later) = (copy(), copy());
    for copies in [&first, &later] {
        for &block in usual() {
            let edges = ir.blocks[copies[&block]].exit.edges_mut().enumerate();
            for (_, edge) in edges.filter(|&(number, _)| ways.contains(&(block, number))) {
                edge.target = if edge.target == found.header { later[&edge.target] } else { copies[&edge.target] };
            }
        }
    }
    let entries = ir.blocks.values_mut().flat_map(|data| data.edges_mut());
    entries.filter(|edge| edge.target == found.header).for_each(|edge| edge.target = first[&found.header]);
    found.blocks.iter().for_each(|&block| ir.blocks[block].is_rare = true);
}
