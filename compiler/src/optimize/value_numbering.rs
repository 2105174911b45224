//! Global value numbering and load elimination.
//!
//! A computation is dropped if the same one dominates it.
//! A read is dropped if, besides, no path between the two may write what they read.
//! A branch is decided if a branch on the same condition dominates it through one of its edges.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Cfg, Exit, Ir, Op, Operand, Operands, Var};
use fourtrack_runtime::{Intrinsic, Runtime, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::memory::{Part, Writes};
use crate::infer::Analysis;

/// A read is made again if more blocks than this lie between it and its earlier occurrence, which keeps the pass
/// linear.
const FARTHEST_OCCURRENCE: usize = 100;

#[derive(PartialEq, Eq, Hash)]
enum Computation {
    Narrow(Type),
    Primitive(&'static str),
}

/// A block, and an index among its statements.
type StatementPosition = (Block, usize);

/// The IR must be compact.
pub(super) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> bool {
    let mut numbering = Numbering { rt, analysis, cfg: Cfg::new(ir), writes: SecondaryMap::new() };
    let mut done: FxHashMap<(Computation, Operands), Vec<StatementPosition>> = FxHashMap::default();
    // For each condition, the blocks that are only entered with one answer.
    let mut answers: FxHashMap<Operand, Vec<(Block, bool)>> = FxHashMap::default();
    let mut changed = false;
    // A handler may be entered before the block that it covers has done anything.
    for block in ir.blocks.keys().filter(|&block| ir.blocks[block].handler.is_none()).collect::<Vec<_>>() {
        for index in 0..ir.blocks[block].statements.len() {
            let var = ir.blocks[block].statements[index];
            let Some((operation, read)) = numbering.repeatable(ir, block, var) else { continue };
            let occurrences =
                done.entry((operation, ir.vars[var].args.iter().map(|&arg| ir.source_of(arg)).collect())).or_default();
            let nearest = occurrences
                .iter()
                .rev()
                .take(FARTHEST_OCCURRENCE)
                .find(|(home, _)| numbering.cfg.dominates(*home, block));
            let earlier = nearest
                .filter(|&&from| read.is_none_or(|part| numbering.is_unclobbered(ir, part, from, (block, index))))
                .map(|&(home, index)| Operand::Var(ir.blocks[home].statements[index]))
                .filter(|&earlier| analysis.of(earlier) == analysis.of(var.into()));
            match earlier {
                Some(earlier) => ir.replace(var, Op::Copy, &[earlier]),
                None => occurrences.push((block, index)),
            }
            changed |= earlier.is_some();
        }
        let Exit::Branch { condition: condition @ Operand::Var(_), then, otherwise } = &ir.blocks[block].exit else {
            continue;
        };
        let known = answers.entry(ir.source_of(*condition)).or_default();
        let nearest =
            known.iter().rev().take(FARTHEST_OCCURRENCE).find(|(after, _)| numbering.cfg.dominates(*after, block));
        if let Some(&(_, answer)) = nearest {
            let Exit::Branch { condition, .. } = &mut ir.blocks[block].exit else { continue };
            *condition = Operand::Const(Value::bool(answer));
            changed = true;
        } else {
            let successors = [(then.target, true), (otherwise.target, false)];
            known.extend(successors.into_iter().filter(|&(after, _)| numbering.cfg.predecessors[after].len() == 1));
        }
    }
    changed
}

struct Numbering<'a> {
    rt: &'a Runtime,
    analysis: &'a Analysis,
    cfg: Cfg,
    writes: SecondaryMap<Block, Option<Writes>>,
}

impl Numbering<'_> {
    /// What a statement does and which part of the heap it reads, if doing that twice gives the same value.
    fn repeatable(&self, ir: &Ir, block: Block, var: Var) -> Option<(Computation, Option<Part>)> {
        let primitive = match ir.vars[var].op {
            Op::Narrow(ty) => return Some((Computation::Narrow(ty), None)),
            Op::Primitive(primitive) if !matches!(primitive.intrinsic, Intrinsic::None | Intrinsic::CurrentTier) => {
                primitive
            }
            _ => return None,
        };
        let effects = self.analysis.effects(self.rt, ir, block, var);
        let read = match effects.reads {
            true => Some(Part::touched_by(self.rt, ir, self.analysis, block, var)?),
            false => None,
        };
        (!effects.writes).then_some((Computation::Primitive(primitive.name), read))
    }

    /// Whether no path from one place to another, which it dominates, may change a part of the heap.
    fn is_unclobbered(
        &mut self,
        ir: &Ir,
        part: Part,
        (first, from): StatementPosition,
        (last, to): StatementPosition,
    ) -> bool {
        let rt = self.rt;
        let analysis = self.analysis;
        let writes_of =
            |block: Block, statements: &[Var]| Writes::of(rt, ir, analysis, statements.iter().map(|&var| (block, var)));
        if first == last {
            return !writes_of(first, &ir.blocks[first].statements[from..to]).clobber(part);
        }
        let mut seen: FxHashSet<Block> = [first].into_iter().collect();
        let mut waiting = self.cfg.predecessors[last].clone();
        while let Some(block) = waiting.pop() {
            if seen.insert(block) {
                let writes = self.writes[block].get_or_insert_with(|| writes_of(block, &ir.blocks[block].statements));
                if writes.clobber(part) || seen.len() > FARTHEST_OCCURRENCE {
                    return false;
                }
                waiting.extend(&self.cfg.predecessors[block]);
            }
        }
        !writes_of(first, &ir.blocks[first].statements[from..]).clobber(part)
            && !writes_of(last, &ir.blocks[last].statements[..to]).clobber(part)
    }
}
