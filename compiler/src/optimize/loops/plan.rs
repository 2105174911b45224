//! Plans how the JIT runs each counted loop: with which addresses strength-reduced, on threads, or on SIMD lanes.
//!
//! Threads and lanes run the first iterations if some checks pass, and the loop itself runs the rest.
//! Threads need a hint. Lanes are used without one too, where the cost model expects a gain.

use cranelift_entity::SecondaryMap;
use fourtrack_lang::Span;
use fourtrack_runtime::Intrinsic;
use fourtrack_runtime::ir::{Block, Cfg, Operand, Origin, Var};
use fourtrack_runtime::primitives::{Hint, int};
use rustc_hash::{FxHashMap, FxHashSet};

use super::counted::LoopAnalysis;
use super::dependence::{Executor, Legality, UNROLLED};
use super::{Access, Counted, Independence, Loop, LoopForest, Vectorization, has_loop, intrinsic_of, is_in_bounds};
use crate::Vm;
use crate::optimize::{Optimized, PureCallees};
use crate::remarks::Remark;

pub(crate) struct Plan {
    pub found: Loop,
    pub counted: Counted,
    pub is_innermost: bool,
    /// What the loop defines and later code uses, if workers may leave it.
    pub escaping: Vec<Var>,
    /// The accesses whose bounds have been checked ahead.
    pub regular: Vec<Access>,
    pub threads: Option<(Independence, Notes)>,
    /// There are notes if a hint has asked for the lanes.
    pub lanes: Option<(Vectorization, Option<Notes>)>,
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
    /// The hints that are declined, each with the remark that says why.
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

pub(crate) fn plan(vm: &Vm, optimized: &Optimized, threads_allowed: bool) -> Plans {
    let Optimized { ir, analysis, .. } = optimized;
    let callees = optimized.pure_callees.get();
    let mut plans = Plans::default();
    if !has_loop(ir) {
        return plans;
    }
    let forest = LoopForest::of(ir);
    let has_unchecked_access = |found: &Loop| found.statements(ir).any(|(_, var)| is_in_bounds(&ir.vars[var]));
    for found in forest.all.iter().filter(|found| found.has_hint(ir) || has_unchecked_access(found)) {
        let loop_analysis = forest.analyze(vm, ir, analysis, found);
        let is_within_threads =
            plans.by_header.values().any(|outer| outer.threads.is_some() && outer.found.contains(found.header));
        let obstacle = match () {
            () if is_within_threads => Some("it is inside a loop that runs on threads"),
            () if vm.meter().counts_fuel() => Some("the engine counts fuel"),
            () if !threads_allowed => Some("it uses the runtime, which only one thread may do"),
            () => None,
        };
        let plan =
            Planner { vm, loop_analysis, all: &forest.all, callees, declined: &mut plans.declined }.plan(obstacle);
        plans.by_header.extend(plan.map(|plan| (found.header, plan)));
    }
    Plans { cfg: Some(forest.cfg), homes: forest.homes, ..plans }
}

struct Planner<'a> {
    vm: &'a Vm,
    loop_analysis: LoopAnalysis<'a>,
    all: &'a [Loop],
    callees: Option<&'a PureCallees>,
    declined: &'a mut FxHashMap<Var, usize>,
}

impl Planner<'_> {
    fn plan(&mut self, obstacle_to_threads: Option<&str>) -> Option<Plan> {
        let vm = self.vm;
        let loop_analysis = self.loop_analysis;
        let LoopAnalysis { ir, found, .. } = self.loop_analysis;
        let counted = loop_analysis.counted();
        let is_innermost = found.is_innermost(self.all);
        let accesses = counted.as_ref().map(|counted| loop_analysis.accesses(counted)).unwrap_or_default();
        let countable = || match &counted {
            Some(_) if is_innermost && found.holds(ir, Hint::EndOfCopy) => Err(UNROLLED.to_owned()),
            Some(counted) => Ok(counted),
            None => Err(loop_analysis.why_uncounted(vm)),
        };
        let is_unchecked = |access: &Access| access.is_regular && is_in_bounds(&ir.vars[access.statement]);
        let callees = self.callees;
        let threads = self.grant(Hint::Threads, "threads", true, || {
            obstacle_to_threads.map_or(Ok(()), Err)?;
            loop_analysis.independence(vm, countable()?, &accesses, Executor::Threads, callees)
        });
        let are_all_unchecked = accesses.iter().all(is_unchecked);
        let lanes = if found.holds(ir, Hint::Simd) {
            let granted = self.grant(Hint::Simd, "SIMD lanes", are_all_unchecked, || {
                if !is_innermost {
                    return Err("it holds another loop".to_owned());
                }
                loop_analysis.lanes(vm, countable()?, &accesses)
            });
            granted.map(|(lanes, notes)| (lanes, Some(notes)))
        } else {
            let is_plain = is_innermost && are_all_unchecked && !found.holds(ir, Hint::EndOfCopy);
            let counted = counted.as_ref().filter(|_| is_plain);
            counted.and_then(|counted| self.profitable_lanes(counted, &accesses)).map(|lanes| (lanes, None))
        };
        let regular: Vec<Access> = accesses.into_iter().filter(is_unchecked).collect();
        if regular.is_empty() && threads.is_none() && lanes.is_none() {
            return None;
        }
        let outside = ir
            .blocks
            .keys()
            .filter(|&block| threads.is_some() && !found.contains(block))
            .flat_map(|block| ir.operands_of(block));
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

    fn profitable_lanes(&self, counted: &Counted, accesses: &[Access]) -> Option<Vectorization> {
        if !self.loop_analysis.may_gain_from_lanes(counted, accesses) {
            return None;
        }
        let lanes = self.loop_analysis.lanes(self.vm, counted, accesses).ok()?;
        self.loop_analysis.gains_from_lanes(counted, &lanes).then_some(lanes)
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

    /// If the loop has such a hint, asks `decide`, and makes the remarks.
    /// `passed_checks` is false for the version of a loop that runs when the checks of its indices have failed.
    fn grant<T>(
        &mut self,
        wanted: Hint,
        what: &str,
        passed_checks: bool,
        decide: impl FnOnce() -> Legality<T>,
    ) -> Option<(T, Notes)> {
        let vm = self.vm;
        let LoopAnalysis { ir, found, .. } = self.loop_analysis;
        let is_in_inner_loop =
            |block: Block| self.all.iter().any(|inner| inner.header > found.header && inner.contains(block));
        let is_hint = |&(block, var): &(Block, Var)| {
            intrinsic_of(&ir.vars[var]) == Intrinsic::Hint(wanted) && !is_in_inner_loop(block)
        };
        let (_, var) = found.statements(ir).find(is_hint)?;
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
                if !passed_checks {
                    self.declined.insert(var, declined);
                    return None;
                }
                Some((granted, Notes { applied, declined }))
            }
            Err(reason) => {
                self.declined.insert(var, remark(false, format!("does not run on {what}: {reason}")));
                None
            }
        }
    }
}
