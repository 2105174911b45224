//! Splits a loop that counts in several digits into an inner loop and an outer one.
//!
//! A loop over Cartesian indices or a product has a back edge that steps `i` and keeps `j`, and others that start `i` anew.
//! Those others get a header of their own. The first edge is then the only one of an inner loop, which is counted.
//!
//! Those ways may meet before they go back, as when `iterate` loads the next element.
//! Then the first gets a copy of the rest of the iteration, and the next round splits the loop.

use fourtrack_runtime::ir::{Block, Cfg, Edge, Exit, Ir, Operand, Var, promote_slots};
use fourtrack_runtime::{Outcome, Runtime};

use super::counted::LoopAnalysis;
use super::{LoopForest, has_loop};
use crate::code::copy_blocks;
use crate::infer::Analysis;

/// How many statements may be copied to give one way its own back edge.
const LONGEST_TAIL: usize = 60;

/// A block, and which of its exit's edges.
type EdgeId = (Block, usize);

/// A way to the next iteration, with what the header's parameters get on it.
struct Way {
    edge: EdgeId,
    args: Vec<Operand>,
}

enum Change {
    Split { header: Block, inner: EdgeId },
    CopyTail { tail: Vec<Block>, inner: EdgeId },
}

/// The IR must be compact.
pub(in crate::optimize) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> Outcome<bool> {
    if !has_loop(ir) {
        return Ok(false);
    }
    let forest = LoopForest::of(ir);
    let changes: Vec<Change> =
        forest.innermost().filter_map(|found| forest.analyze(rt, ir, analysis, found).nesting()).collect();
    // Copies would lead into other loops from blocks that the graph doesn't know, so they come last.
    for change in &changes {
        if let &Change::Split { header, inner } = change {
            add_outer_header(ir, &forest.cfg, header, inner);
        }
    }
    for change in &changes {
        if let Change::CopyTail { tail, inner } = change {
            copy_tail(ir, tail, *inner);
            promote_slots(rt.limits(), ir, true)?;
            break;
        }
    }
    Ok(!changes.is_empty())
}

impl LoopAnalysis<'_> {
    fn nesting(self) -> Option<Change> {
        let header = self.found.header;
        let blocks = &self.found.blocks;
        if blocks.iter().any(|&block| self.ir.blocks[block].handler.is_some()) {
            return None;
        }
        let back = self.ways_to(header);
        let [only] = &back[..] else { return Some(Change::Split { header, inner: self.inner_way(&back)? }) };
        let position = blocks.iter().rposition(|&block| self.cfg.predecessors[block].len() > 1).filter(|&it| it > 0)?;
        let tail = &blocks[position..];
        let size: usize = tail.iter().map(|&block| self.ir.blocks[block].statements.len()).sum();
        if size > LONGEST_TAIL || !tail.iter().all(|&block| self.cfg.dominates(tail[0], block)) {
            return None;
        }
        let merged = &self.ir.blocks[tail[0]].params;
        let mut ways = self.ways_to(tail[0]);
        for way in &mut ways {
            let source = |&arg: &Operand| merged.iter().position(|&it| arg == it.into()).map_or(arg, |at| way.args[at]);
            way.args = only.args.iter().map(source).collect();
        }
        Some(Change::CopyTail { tail: tail.to_vec(), inner: self.inner_way(&ways)? })
    }

    /// The edges within the loop that lead to a block.
    fn ways_to(self, target: Block) -> Vec<Way> {
        let mut ways = Vec::new();
        for &block in &self.found.blocks {
            for (number, edge) in self.ir.blocks[block].exit.edges().enumerate() {
                ways.extend((edge.target == target).then(|| Way { edge: (block, number), args: edge.args.clone() }));
            }
        }
        ways
    }

    /// The way that keeps some parameter of the header, and steps one that all the others start anew.
    fn inner_way(self, ways: &[Way]) -> Option<EdgeId> {
        let params = &self.ir.blocks[self.found.header].params;
        let is_inner = |way: &&Way| {
            let is_digit = |(position, &param): (usize, &Var)| {
                let mut others = ways.iter().filter(|other| other.edge != way.edge);
                self.step_of(param, way.args[position]).is_some_and(|step| step != 0)
                    && others.all(|other| !self.is_inside(other.args[position]))
            };
            let keeps_some = params.iter().zip(&way.args).any(|(&param, &arg)| arg == param.into());
            keeps_some && params.iter().enumerate().any(is_digit)
        };
        ways.iter().find(is_inner).map(|way| way.edge)
    }
}

fn copy_tail(ir: &mut Ir, tail: &[Block], (from, number): EdgeId) {
    let copies = copy_blocks(ir, tail);
    for &copy in &copies {
        for edge in ir.blocks[copy].edges_mut() {
            edge.target = tail.binary_search(&edge.target).map_or(edge.target, |index| copies[index]);
        }
    }
    ir.blocks[from].exit.edges_mut().nth(number).expect("the edge was found there").target = copies[0];
}

fn add_outer_header(ir: &mut Ir, cfg: &Cfg, header: Block, inner: EdgeId) {
    let outer = ir.add_block(None);
    let args = (0..ir.blocks[header].params.len()).map(|_| ir.add_param(outer, None).into()).collect();
    ir.finish(outer, Exit::Jump(Edge { target: header, args }), ir.blocks[header].exit_place);
    for &from in &cfg.predecessors[header] {
        for (number, edge) in ir.blocks[from].exit.edges_mut().enumerate() {
            if edge.target == header && (from, number) != inner {
                edge.target = outer;
            }
        }
    }
}
