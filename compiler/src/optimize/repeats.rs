//! Drops what every way to it has done already: a computation, a read that nothing has disturbed since, or a test.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Cfg, Exit, Ir, Op, Operand, Operands, Var};
use fourtrack_runtime::{Intrinsic, Runtime, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::memory::{Part, Writes};
use crate::infer::Analysis;

/// A read is made again if more blocks than this lie between it and its twin, which keeps the pass linear.
const FARTHEST_TWIN: usize = 100;

#[derive(PartialEq, Eq, Hash)]
enum Work {
    Narrow(Type),
    Primitive(&'static str),
}

/// A block, and an index among its statements.
type Position = (Block, usize);

/// The IR must be compact.
pub(super) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> bool {
    let mut search = Search { rt, analysis, cfg: Cfg::new(ir), writes: SecondaryMap::new() };
    let mut done: FxHashMap<(Work, Operands), Vec<Position>> = FxHashMap::default();
    // For each condition, the blocks that are only entered with one answer.
    let mut answers: FxHashMap<Operand, Vec<(Block, bool)>> = FxHashMap::default();
    let mut changed = false;
    // A handler may be entered before the block that it covers has done anything.
    for block in ir.blocks.keys().filter(|&block| ir.blocks[block].handler.is_none()).collect::<Vec<_>>() {
        for index in 0..ir.blocks[block].statements.len() {
            let var = ir.blocks[block].statements[index];
            let Some((work, read)) = search.repeatable(ir, block, var) else { continue };
            let twins =
                done.entry((work, ir.vars[var].args.iter().map(|&arg| ir.source_of(arg)).collect())).or_default();
            let nearest = twins.iter().rev().take(FARTHEST_TWIN).find(|(home, _)| search.cfg.dominates(*home, block));
            let twin = nearest
                .filter(|&&from| read.is_none_or(|part| search.is_undisturbed(ir, part, from, (block, index))))
                .map(|&(home, index)| Operand::Var(ir.blocks[home].statements[index]))
                .filter(|&twin| analysis.of(twin) == analysis.of(var.into()));
            match twin {
                Some(twin) => ir.replace(var, Op::Copy, &[twin]),
                None => twins.push((block, index)),
            }
            changed |= twin.is_some();
        }
        let Exit::Branch { condition: condition @ Operand::Var(_), then, otherwise } = &ir.blocks[block].exit else {
            continue;
        };
        let known = answers.entry(ir.source_of(*condition)).or_default();
        let nearest = known.iter().rev().take(FARTHEST_TWIN).find(|(after, _)| search.cfg.dominates(*after, block));
        if let Some(&(_, answer)) = nearest {
            let Exit::Branch { condition, .. } = &mut ir.blocks[block].exit else { continue };
            (*condition, changed) = (Operand::Const(Value::bool(answer)), true);
        } else {
            let ways = [(then.target, true), (otherwise.target, false)];
            known.extend(ways.into_iter().filter(|&(after, _)| search.cfg.predecessors[after].len() == 1));
        }
    }
    changed
}

struct Search<'a> {
    rt: &'a Runtime,
    analysis: &'a Analysis,
    cfg: Cfg,
    writes: SecondaryMap<Block, Option<Writes>>,
}

impl Search<'_> {
    /// What a statement does and which part of the heap it reads, if doing that twice gives the same value.
    fn repeatable(&self, ir: &Ir, block: Block, var: Var) -> Option<(Work, Option<Part>)> {
        let primitive = match ir.vars[var].op {
            Op::Narrow(ty) => return Some((Work::Narrow(ty), None)),
            Op::Primitive(primitive) if !matches!(primitive.intrinsic, Intrinsic::None | Intrinsic::CurrentTier) => {
                primitive
            }
            _ => return None,
        };
        let conduct = self.analysis.conduct(self.rt, ir, block, var);
        let read = match conduct.reads {
            true => Some(Part::touched_by(self.rt, ir, self.analysis, block, var)?),
            false => None,
        };
        (!conduct.writes).then_some((Work::Primitive(primitive.name), read))
    }

    /// Whether no way from one place to another, which it dominates, may change a part of the heap.
    fn is_undisturbed(&mut self, ir: &Ir, part: Part, (first, from): Position, (last, to): Position) -> bool {
        let (rt, analysis) = (self.rt, self.analysis);
        let writes_of =
            |block: Block, statements: &[Var]| Writes::of(rt, ir, analysis, statements.iter().map(|&var| (block, var)));
        if first == last {
            return !writes_of(first, &ir.blocks[first].statements[from..to]).disturb(part);
        }
        let mut seen: FxHashSet<Block> = [first].into_iter().collect();
        let mut waiting = self.cfg.predecessors[last].clone();
        while let Some(block) = waiting.pop() {
            if seen.insert(block) {
                let writes = self.writes[block].get_or_insert_with(|| writes_of(block, &ir.blocks[block].statements));
                if writes.disturb(part) || seen.len() > FARTHEST_TWIN {
                    return false;
                }
                waiting.extend(&self.cfg.predecessors[block]);
            }
        }
        !writes_of(first, &ir.blocks[first].statements[from..]).disturb(part)
            && !writes_of(last, &ir.blocks[last].statements[..to]).disturb(part)
    }
}
