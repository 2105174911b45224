//! Loop versioning and peeling: gives the hot path through a loop a loop of its own.
//!
//! Where a cold path joins the hot one again, its types and its writes spoil the rest of the iteration.
//! So the hot blocks are copied twice: for a peeled first iteration, and for a loop of the later ones.
//! A cold edge leads from a copy into the blocks as written, which finish that iteration and go back to the first copy.
//! Peeling settles the types that the loop starts with, and makes the tests that no iteration changes.
//!
//! For example, in `for x in items; total += x; end` over a `Vector{Any}` that has only held floats, `total` may be of
//! any type after a dynamic `+`. In the new loop that call is never made, so `total` stays a `Float64` in a register.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Cfg, Edge, Ir, Op, Operand, Var, promote_slots};
use fourtrack_runtime::{Inlining, Outcome, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Loop, find};
use crate::Vm;
use crate::code::{copy_block, demote_blocks, has_loop_hint};
use crate::infer::{Analysis, VersionId};
use crate::optimize::cold_blocks;
use crate::optimize::cost::{CALL_COST, cost_of_statement};
use crate::optimize::memory::Part;

/// The copies of a longer loop would cost too much to compile.
const LONGEST_VERSIONED_LOOP: usize = 800;

/// A block, and which of its exit's edges.
type EdgeId = (Block, usize);

/// The IR must be compact.
pub(in crate::optimize) fn run(vm: &Vm, ir: &mut Ir, analysis: &Analysis) -> Outcome<bool> {
    let all = find(&Cfg::new(ir));
    // Threads and SIMD need a loop in the shape that it was written in.
    if all.is_empty() || has_loop_hint(ir) {
        return Ok(false);
    }
    let is_cold = cold_blocks(ir);
    let splits = all.iter().filter(|found| found.is_innermost(&all) && can_split(ir, found)).filter_map(|found| {
        let path = HotPath { vm, ir, analysis, found, edges: FxHashSet::default(), cold_types: FxHashSet::default() };
        Some((found, path.hot_edges(&is_cold)?))
    });
    let splits: Vec<(&Loop, FxHashSet<EdgeId>)> = splits.collect();
    if splits.is_empty() {
        return Ok(false);
    }
    demote_blocks(ir, &splits.iter().flat_map(|(found, _)| found.blocks.iter().copied()).collect::<Vec<_>>());
    for (found, edges) in splits.iter() {
        split(ir, found, edges);
    }
    promote_slots(vm.limits(), ir, true)?;
    Ok(true)
}

fn can_split(ir: &Ir, found: &Loop) -> bool {
    let is_plain = |&block: &Block| {
        let goes_back = |edge: &Edge| edge.target <= block && edge.target != found.header;
        ir.blocks[block].handler.is_none()
            && !ir.blocks[block].edges().any(|edge| goes_back(edge) && found.contains(edge.target))
    };
    found.blocks.iter().all(is_plain) && found.statements(ir).count() <= LONGEST_VERSIONED_LOOP
}

struct HotPath<'a> {
    vm: &'a Vm,
    ir: &'a Ir,
    analysis: &'a Analysis,
    found: &'a Loop,
    /// The edges from which hot blocks lead to the next iteration.
    edges: FxHashSet<EdgeId>,
    /// A parameter of such a type will fail a test, and the iteration will take a cold path.
    cold_types: FxHashSet<(Var, Type)>,
}

impl HotPath<'_> {
    /// The edges of hot iterations, if a loop of only these would gain enough.
    fn hot_edges(mut self, is_cold: &SecondaryMap<Block, bool>) -> Option<FxHashSet<EdgeId>> {
        let ir = self.ir;
        let found = self.found;
        let hot: Vec<Block> =
            found.blocks.iter().copied().filter(|&block| !is_cold[block] && !self.is_slow_path(block)).collect();
        if hot.len() == found.blocks.len() {
            return None;
        }
        for &block in hot.iter().rev() {
            let edges: Vec<EdgeId> =
                self.exits(block).filter(|&(id, edge)| self.goes_on(id, edge)).map(|it| it.0).collect();
            if edges.is_empty() {
                continue;
            }
            self.edges.extend(edges);
            for &param in &ir.blocks[block].params {
                let types = self.analysis.of(param.into()).leaves(self.vm).filter(|types| types.len() > 1);
                let cold = types.into_iter().flatten().filter(|&ty| !self.completes(block, param, ty));
                self.cold_types.extend(cold.map(|ty| (param, ty)).collect::<Vec<_>>());
            }
        }
        let reached = self.reached_from(found.header, |_, _| true);
        self.edges.retain(|(block, _)| reached.contains(block));
        (!self.edges.is_empty() && self.is_worthwhile(&reached)).then_some(self.edges)
    }

    /// The library keeps what seldom happens, such as making room, in functions that are not to be inlined.
    fn is_slow_path(&self, block: Block) -> bool {
        self.ir.blocks[block].statements.iter().any(|&var| {
            let Op::Invoke(id) = self.ir.vars[var].op else { return false };
            let callee = self.vm.specializations.get(self.vm.versions.get(VersionId::from_u32(id)).specialization);
            callee.inlining == Inlining::Never && self.vm.properties(callee.ir.origin.module).has_cold_noinline
        })
    }

    fn exits(&self, block: Block) -> impl Iterator<Item = (EdgeId, &Edge)> {
        self.ir.blocks[block].exit.edges().enumerate().map(move |(number, edge)| ((block, number), edge))
    }

    fn goes_on(&self, (block, number): EdgeId, edge: &Edge) -> bool {
        let may_be_hot = |(&param, &arg): (&Var, &Operand)| {
            let types = self.analysis.on_edge(self.vm, self.ir, block, number, arg).leaves(self.vm);
            types.is_none_or(|types| types.iter().any(|&ty| !self.cold_types.contains(&(param, ty))))
        };
        edge.target == self.found.header
            || self.exits(edge.target).any(|(id, _)| self.edges.contains(&id))
                && self.ir.blocks[edge.target].params.iter().zip(&edge.args).all(may_be_hot)
    }

    /// Whether hot edges lead from a block to the next iteration when its parameter is of this type.
    fn completes(&self, start: Block, param: Var, ty: Type) -> bool {
        let is_open = |(block, number): EdgeId, edge: &Edge| {
            let mut passed = self.ir.blocks[edge.target].params.iter().zip(&edge.args);
            !self.analysis.on_edge(self.vm, self.ir, block, number, param.into()).meet(self.vm, ty).is_bottom()
                && !passed.any(|(&next, &arg)| arg == param.into() && self.cold_types.contains(&(next, ty)))
        };
        let exits = self.reached_from(start, is_open).into_iter().flat_map(|block| self.exits(block));
        exits
            .into_iter()
            .any(|(id, edge)| edge.target == self.found.header && self.edges.contains(&id) && is_open(id, edge))
    }

    fn reached_from(&self, start: Block, is_open: impl Fn(EdgeId, &Edge) -> bool) -> FxHashSet<Block> {
        let mut reached = FxHashSet::default();
        let mut waiting = vec![start];
        while let Some(block) = waiting.pop() {
            if reached.insert(block) {
                let onward = self.exits(block).filter(|&(id, edge)| {
                    edge.target != self.found.header && self.edges.contains(&id) && is_open(id, edge)
                });
                waiting.extend(onward.map(|(_, edge)| edge.target));
            }
        }
        reached
    }

    /// The hot iteration has a value of fewer types than the others, or a dear read that it could then make only once.
    /// Or it carries a float and makes no call. A call preserves no float register, so one on a cold path spills it.
    fn is_worthwhile(&self, hot: &FxHashSet<Block>) -> bool {
        let HotPath { vm, ir, analysis, .. } = *self;
        let is_dear_read = |(block, var): (Block, Var)| {
            hot.contains(&block)
                && cost_of_statement(&ir.vars[var]) >= CALL_COST
                && analysis.effects(vm, ir, block, var).is_removable()
                && Part::touched_by(vm, ir, analysis, block, var).is_some()
        };
        let is_float = |&param: &Var| matches!(analysis.of(param.into()).ty(), Type::FLOAT32 | Type::FLOAT64);
        let is_call =
            |(block, var): (Block, Var)| hot.contains(&block) && cost_of_statement(&ir.vars[var]) >= CALL_COST;
        !self.cold_types.is_empty()
            || self.found.statements(ir).any(is_dear_read)
            || ir.blocks[self.found.header].params.iter().any(is_float) && !self.found.statements(ir).any(is_call)
    }
}

fn split(ir: &mut Ir, found: &Loop, edges: &FxHashSet<EdgeId>) {
    let hot = || found.blocks.iter().filter(|&&block| (0..2).any(|number| edges.contains(&(block, number))));
    let mut copy = || hot().map(|&block| (block, copy_block(ir, block))).collect::<FxHashMap<Block, Block>>();
    let first = copy();
    let later = copy();
    for copies in [&first, &later] {
        for &block in hot() {
            let exits = ir.blocks[copies[&block]].exit.edges_mut().enumerate();
            for (_, edge) in exits.filter(|&(number, _)| edges.contains(&(block, number))) {
                edge.target = if edge.target == found.header { later[&edge.target] } else { copies[&edge.target] };
            }
        }
    }
    let entries = ir.blocks.values_mut().flat_map(|data| data.edges_mut());
    for edge in entries.filter(|edge| edge.target == found.header) {
        edge.target = first[&found.header];
    }
    for &block in found.blocks.iter() {
        ir.blocks[block].is_cold = true;
    }
}
