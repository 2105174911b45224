//! Loop-invariant code motion (LICM), for arithmetic and for reads that nothing in the loop can change.
//! What may throw moves only if the first iteration would reach it before any other effect.

use fourtrack_runtime::ir::{Block, Cfg, Ir, Op, Operand, Operands, Var};
use fourtrack_runtime::primitives::Hint;
use fourtrack_runtime::{Intrinsic, Runtime};
use rustc_hash::FxHashMap;

use super::{Loop, add_preheader, find, homes, intrinsic_of};
use crate::infer::Analysis;
use crate::optimize::memory::{Part, Writes};

/// The IR must be compact. An outer loop would only hold more registers, so it is left alone unless it is to run on
/// threads.
pub(in crate::optimize) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> bool {
    let cfg = Cfg::new(ir);
    let all = find(&cfg);
    let mut homes = homes(ir);
    let chosen = all.iter().filter(|found| found.is_innermost(&all) || found.holds(ir, Hint::Threads));
    let chosen: Vec<(&Loop, Writes)> =
        chosen.map(|found| (found, Writes::of(rt, ir, analysis, found.statements(ir)))).collect();
    let mut changed = false;
    for (found, writes) in chosen {
        let mut moved = Vec::new();
        let mut is_first_effect = ir.blocks[found.header].handler.is_none();
        for (block, var) in found.statements(ir) {
            is_first_effect &= block == found.header;
            let effects = analysis.effects(rt, ir, block, var);
            let may_run_early = effects.is_removable() || is_first_effect && !effects.writes;
            // What is known only after a test in the loop doesn't hold before it.
            let is_invariant = |&arg: &Operand| {
                arg.var().is_none_or(|var| homes[var].is_none_or(|home| !found.contains(home)))
                    && analysis.at(rt, block, arg) == analysis.of(arg)
            };
            if may_run_early
                && ir.vars[var].args.iter().all(is_invariant)
                && keeps_result(rt, ir, analysis, block, var, &writes)
            {
                homes[var] = None;
                moved.push(var);
            } else if !matches!(intrinsic_of(&ir.vars[var]), Intrinsic::Hint(Hint::Reorder)) {
                is_first_effect &= effects.is_removable();
            }
        }
        if !moved.is_empty() {
            for &block in found.blocks.iter() {
                ir.blocks[block].statements.retain(|&var| homes[var].is_some());
            }
            let before = add_preheader(ir, &cfg, found);
            // Outer loops come first, so the new block is outside all loops that are still to come.
            for &var in moved.iter() {
                homes[var] = Some(before);
            }
            merge_duplicates(ir, &moved);
            ir.blocks[before].statements = moved;
            changed = true;
        }
    }
    changed
}

/// Two reads of a view's parent must be seen to give one array. Nothing is written between these statements.
fn merge_duplicates(ir: &mut Ir, moved: &[Var]) {
    let mut firsts: FxHashMap<(&str, Operands), Var> = FxHashMap::default();
    for &var in moved {
        let Op::Primitive(primitive) = ir.vars[var].op else { continue };
        let args = ir.vars[var].args.iter().map(|&arg| ir.source_of(arg)).collect();
        let first = *firsts.entry((primitive.name, args)).or_insert(var);
        if first != var {
            ir.replace(var, Op::Copy, &[first.into()]);
        }
    }
}

/// Whether a statement gives the same in each iteration, if its arguments do.
fn keeps_result(rt: &Runtime, ir: &Ir, analysis: &Analysis, block: Block, var: Var, writes: &Writes) -> bool {
    match intrinsic_of(&ir.vars[var]) {
        Intrinsic::None | Intrinsic::CurrentTier => false,
        _ if analysis.effects(rt, ir, block, var).reads => {
            Part::touched_by(rt, ir, analysis, block, var).is_some_and(|part| !writes.clobber(part))
        }
        _ => true,
    }
}
