//! Plans how the JIT runs each counted loop: with its bounds checked ahead, on threads, or on SIMD lanes.
//!
//! Each of these rests on checks that are made when the loop starts, so the loop as written is always compiled too.

use cranelift_entity::SecondaryMap;
use fourtrack_lang::Span;
use fourtrack_runtime::Intrinsic;
use fourtrack_runtime::ir::{Block, Cfg, Operand, Origin, Var};
use fourtrack_runtime::primitives::{Hint, int};
use rustc_hash::{FxHashMap, FxHashSet};

use super::counted::LoopAnalysis;
use super::dependence::Verdict;
use super::{Access, Counted, Independence, Loop, Vectorization, find, homes, intrinsic_of};
use crate::Vm;
use crate::optimize::Optimized;
use crate::optimize::memory::{Part, Writes};
use crate::remarks::Remark;

/// A second copy of a longer loop costs more to compile than its checks cost to run.
const LONGEST_COPIED_LOOP: usize = 400;

pub(crate) struct Plan {
    pub found: Loop,
    pub counted: Counted,
    pub is_innermost: bool,
    /// What the loop defines and later code uses.
    pub escaping: Vec<Var>,
    /// The accesses whose bounds are checked ahead.
    pub regular: Vec<Access>,
    pub threads: Option<(Independence, Notes)>,
    pub lanes: Option<(Vectorization, Notes)>,
}

/// The remarks for when the checks at the start pass, and for when they fail.
#[derive(Clone, Copy)]
pub(crate) struct Notes {
    pub applied: usize,
    pub declined: usize,
}

#[derive(Default)]
pub(crate) struct Plans {
    pub by_header: FxHashMap<Block, Plan>,
    /// The marks whose hint is declined, each with the remark that says why.
    pub declined: FxHashMap<Var, usize>,
    cfg: Option<Cfg>,
    homes: SecondaryMap<Var, Option<Block>>,
}

impl Plans {
    pub fn is_defined_in(&self, plan: &Plan, var: Var) -> bool {
        self.homes[var].is_some_and(|home| plan.found.contains(home))
    }

    /// Whether every way to the end of `block` defines the value.
    pub fn is_defined_by(&self, block: Block, var: Var) -> bool {
        self.cfg.as_ref().zip(self.homes[var]).is_some_and(|(cfg, home)| cfg.dominates(home, block))
    }
}

pub(crate) fn plan(vm: &Vm, Optimized { ir, analysis, .. }: &Optimized, threads_allowed: bool) -> Plans {
    let mut plans = Plans::default();
    if ir.blocks.iter().all(|(block, data)| data.edges().all(|edge| edge.target > block)) {
        return plans;
    }
    let cfg = Cfg::new(ir);
    let homes = homes(ir);
    let all = find(&cfg);
    for found in &all {
        let loop_analysis = LoopAnalysis { rt: vm, ir, analysis, cfg: &cfg, homes: &homes, found };
        let is_within_threads =
            plans.by_header.values().any(|outer| outer.threads.is_some() && outer.found.contains(found.header));
        let obstacle = match () {
            () if is_within_threads => Some("it is inside a loop that runs on threads"),
            () if vm.meter().counts_fuel() => Some("the engine counts fuel"),
            () if !threads_allowed => Some("it uses the runtime, which only one thread may do"),
            () => None,
        };
        let plan = Planner { vm, loop_analysis, all: &all, declined: &mut plans.declined }.plan(obstacle);
        plans.by_header.extend(plan.map(|plan| (found.header, plan)));
    }
    Plans { cfg: Some(cfg), homes, ..plans }
}

struct Planner<'a> {
    vm: &'a Vm,
    loop_analysis: LoopAnalysis<'a>,
    all: &'a [Loop],
    declined: &'a mut FxHashMap<Var, usize>,
}

impl Planner<'_> {
    fn plan(&mut self, obstacle_to_threads: Option<&str>) -> Option<Plan> {
        let vm = self.vm;
        let loop_analysis = self.loop_analysis;
        let LoopAnalysis { ir, found, .. } = self.loop_analysis;
        let is_covered = found.blocks.iter().any(|&block| ir.blocks[block].handler.is_some());
        let counted = loop_analysis.counted().filter(|_| !is_covered);
        let is_innermost = found.is_innermost(self.all);
        let accesses = counted.as_ref().map(|counted| loop_analysis.accesses(counted)).unwrap_or_default();
        let countable = || counted.as_ref().ok_or_else(|| loop_analysis.why_uncounted(vm));
        let threads = self.grant(Hint::Threads, "threads", || {
            obstacle_to_threads.map_or(Ok(()), Err)?;
            loop_analysis.independence(vm, countable()?, &accesses, false)
        });
        let lanes = self.grant(Hint::Simd, "SIMD lanes", || match () {
            () if !is_innermost => Err("it holds another loop".to_owned()),
            () if vm.meter().counts_fuel() => Err("the engine counts fuel".to_owned()),
            () => loop_analysis.lanes(vm, countable()?, &accesses),
        });
        let is_copied = is_innermost && found.statements(ir).count() <= LONGEST_COPIED_LOOP;
        let writes = is_copied.then(|| Writes::of(vm, ir, loop_analysis.analysis, found.statements(ir)));
        let stays_put = |access: &Access| {
            lanes.is_some()
                || writes.as_ref().is_some_and(|writes| !writes.clobber(Part::Length(Some(access.element.ty))))
        };
        let regular: Vec<Access> =
            accesses.into_iter().filter(|access| access.is_regular && stays_put(access)).collect();
        if regular.is_empty() && threads.is_none() && lanes.is_none() {
            return None;
        }
        let outside = ir.blocks.keys().filter(|&block| !found.contains(block)).flat_map(|block| ir.operands_of(block));
        let escaping: FxHashSet<Var> =
            outside.filter(|&operand| loop_analysis.is_inside(operand)).filter_map(Operand::var).collect();
        Some(Plan {
            found: found.clone(),
            counted: counted?,
            is_innermost,
            escaping: escaping.into_iter().collect(),
            regular,
            threads,
            lanes,
        })
    }

    /// Where the program's code stands, if some has been inlined into a loop of the library, as by `map`.
    fn program_code(&self) -> Option<(Origin, Span)> {
        let LoopAnalysis { ir, found, .. } = self.loop_analysis;
        found.statements(ir).find_map(|(_, var)| {
            let mut frames = ir.frames(ir.vars[var].place).collect::<Vec<_>>().into_iter().rev();
            frames.by_ref().find(|(origin, _)| self.vm.properties(origin.module).hides_frames)?;
            frames.find(|(origin, _)| !self.vm.properties(origin.module).hides_frames)
        })
    }

    /// If the loop has such a mark, asks `decide`, and makes the remarks.
    fn grant<T>(&mut self, mark: Hint, what: &str, decide: impl FnOnce() -> Verdict<T>) -> Option<(T, Notes)> {
        let vm = self.vm;
        let LoopAnalysis { ir, found, .. } = self.loop_analysis;
        let is_in_inner_loop =
            |block: Block| self.all.iter().any(|inner| inner.header > found.header && inner.contains(block));
        let is_mark = |&(block, var): &(Block, Var)| {
            intrinsic_of(&ir.vars[var]) == Intrinsic::Hint(mark) && !is_in_inner_loop(block)
        };
        let (_, var) = found.statements(ir).find(is_mark)?;
        let hint = vm.remarks.get(int(ir.vars[var].args[0].constant()?) as usize);
        let (origin, span, subject) =
            match self.program_code().filter(|_| vm.properties(hint.origin.module).hides_frames) {
                Some((origin, span)) => (origin, span, "the library's loop around this"),
                None => (hint.origin, hint.span, "the loop"),
            };
        let remark = |applied: bool, text: String| {
            vm.remarks.add(vm, Remark { applied, text: format!("{subject} {text}"), origin, span, ..*hint })
        };
        match decide() {
            Ok(granted) => {
                let applied = remark(true, format!("runs on {what} when it is long enough"));
                let declined = remark(
                    false,
                    format!(
                        "did not run on {what}: its arrays share memory or differ in length, or an index is out of bounds"
                    ),
                );
                Some((granted, Notes { applied, declined }))
            }
            Err(reason) => {
                self.declined.insert(var, remark(false, format!("does not run on {what}: {reason}")));
                None
            }
        }
    }
}
