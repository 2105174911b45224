//! The optimizer: rounds of inference and rewriting on one version's IR, until nothing changes.
//!
//! Callees are optimized before they are inlined, so each round has little left to do. A pass returns whether it
//! changed anything, and may leave copies and unreachable blocks behind.

mod blocks;
mod dead;
mod dispatch;
mod edit;
mod fold;
mod hints;
mod inline;
mod loops;
mod memory;
mod repeats;
mod scalars;
mod speculate;
mod threading;

use std::rc::Rc;

use fourtrack_runtime::ir::{Ir, Op, verify};
use fourtrack_runtime::{Outcome, World};

pub(crate) use blocks::rare_blocks;
pub(crate) use hints::Hints;
pub(crate) use inline::splice;
pub(crate) use loops::{
    Combine, Counted, Independence, Lanes, Limit, Linear, Notes, Plan, Plans, is_wish, plan, way_into,
};

use crate::infer::{Analysis, Inference, Reliance, Version, in_ssa};
use crate::specialize::SpecializationId;
use crate::{Stage, Vm};

const MOST_ROUNDS: usize = 24;
/// Dropping a repeated test makes one way of two, on which more is repeated.
const ROUNDS_AFTER_SPLITTING: usize = 3;
/// A side exit is a call, so only so many may follow one another.
const MOST_SIDE_EXITS: u8 = 3;

#[derive(Clone, Default)]
pub(crate) enum Progress {
    #[default]
    Waiting,
    Running,
    Done(Rc<Optimized>),
}

pub(crate) struct Optimized {
    /// It is compact, and has no slots.
    pub ir: Ir,
    pub analysis: Analysis,
    /// What inlining it adds to a caller.
    cost: u32,
}

impl Vm {
    /// The version of a specialization that holds in `world`, and its optimized code.
    /// Call this on the compiler's stack.
    pub(crate) fn optimize_specialization(
        &self,
        id: SpecializationId,
        world: World,
    ) -> Outcome<(&Version, Rc<Optimized>)> {
        loop {
            let reliance = Reliance::new(world);
            let version = self.version(Inference::new(self, &self.versions, world, &reliance).infer(id)?.id);
            match self.optimized(version, world)? {
                Some(optimized) => return Ok((version, optimized)),
                None if version.superseded.get() => {}
                None => return Err(self.error("this code is being compiled, so its optimized form is not known yet")),
            }
        }
    }

    /// The optimized code of a version that holds in `world`. There is none while it is being made,
    /// or if the version has been superseded.
    pub(crate) fn optimized(&self, version: &Version, world: World) -> Outcome<Option<Rc<Optimized>>> {
        match &*version.optimized.borrow() {
            Progress::Done(optimized) => return Ok(Some(optimized.clone())),
            Progress::Waiting if version.is_inferred() && !version.superseded.get() => {}
            _ => return Ok(None),
        }
        version.optimized.replace(Progress::Running);
        let optimize = || self.contain_panic(|| self.optimize_for_all_worlds(version, world));
        let outcome = self.stats.time(Stage::Optimize, optimize);
        version.optimized.replace(outcome.clone().ok().flatten().map_or(Progress::Waiting, Progress::Done));
        outcome
    }

    /// Optimizing relies on more facts, found in `world`. Callers may count on the version in other worlds too.
    fn optimize_for_all_worlds(&self, version: &Version, world: World) -> Outcome<Option<Rc<Optimized>>> {
        self.check_stack()?;
        let (first, last) = version.reliance.assumptions.known_worlds(self);
        let inference = Inference::new(self, &self.versions, world, &version.reliance);
        let optimized = inference.within_search(version, || optimize(inference, version))?;
        for other in [first, last].into_iter().filter(|&other| other != world) {
            if !self.check_version(version, other)? {
                version.superseded.set(true);
                return Ok(None);
            }
        }
        self.charge_code(crate::reclaim::bytes_of_code(&optimized.ir));
        // Once the script is stopped, a question about types may have been given up.
        self.check_limits()?;
        Ok(Some(Rc::new(optimized)))
    }
}

fn optimize(inference: Inference, version: &Version) -> Outcome<Optimized> {
    let (vm, specialization) = (inference.vm, inference.vm.specialization(version.specialization));
    let (ir, hints) = (in_ssa(vm, specialization)?.into_owned(), Hints::of(specialization));
    let mut work = Work { inference, version, ir, analysis: Analysis::default(), hints };
    work.settle()?;
    vm.show_stage("show_after_inference", specialization, &work.ir, &work.analysis)?;
    let speculates = specialization.side_exits_taken < MOST_SIDE_EXITS
        && speculate::run(vm, &mut work.ir, &work.analysis, &work.hints, version);
    if work.checked("speculating", speculates)? {
        work.settle()?;
    }
    work.simplify()?;
    work.improve_loops()?;
    let Work { ir, analysis, .. } = work;
    vm.show_stage("show_after_optimization", specialization, &ir, &analysis)?;
    // Neither is inlined: recursion would unroll, and a guard that suits the callers so far may fail for a new one.
    let is_recursive = ir.statements().any(|(_, call)| matches!(call.op, Op::Invoke(id) if id == version.id.as_u32()));
    let cost = if speculates || is_recursive { u32::MAX } else { inline::cost(&ir, &analysis) };
    Ok(Optimized { cost, ir, analysis })
}

/// One version's code while it is being optimized.
struct Work<'a> {
    inference: Inference<'a>,
    version: &'a Version,
    ir: Ir,
    analysis: Analysis,
    hints: Hints,
}

impl Work<'_> {
    /// Passes on whether a pass has changed anything.
    fn checked(&self, pass: &str, changed: bool) -> Outcome<bool> {
        let vm = self.inference.vm;
        if changed && vm.options.verify {
            verify(&self.ir).map_err(|fault| vm.internal_error(format!("after {pass}, {fault}")))?;
        }
        Ok(changed)
    }

    /// Makes the IR compact, and the analysis true of it.
    fn settle(&mut self) -> Outcome<()> {
        blocks::simplify(&mut self.ir);
        self.checked("simplifying blocks", true)?;
        let analyze = || self.inference.analyze(&self.ir, &self.version.params);
        self.analysis = self.inference.vm.stats.time(Stage::Infer, analyze)?;
        Ok(())
    }

    fn apply(&mut self, name: &str, pass: impl FnOnce(&Vm, &mut Ir, &Analysis) -> Outcome<bool>) -> Outcome<bool> {
        let changed = pass(self.inference.vm, &mut self.ir, &self.analysis)?;
        if self.checked(name, changed)? {
            self.settle()?;
        }
        Ok(changed)
    }

    fn simplify(&mut self) -> Outcome<()> {
        let (inference, vm) = (self.inference, self.inference.vm);
        for round in 0..MOST_ROUNDS {
            let folded = fold::run(inference, &mut self.ir, &self.analysis)?;
            let mut changed = self.checked("folding", folded)?;
            let resolved = dispatch::run(inference, &mut self.ir, &self.analysis, &mut self.hints)?;
            changed |= self.checked("dispatch", resolved)?;
            let inlined = (changed || round == 0) && inline::run(inference, &mut self.ir, self.version)?;
            changed |= self.checked("inlining", inlined)?;
            // The analysis knows nothing of new statements.
            if !resolved && !inlined {
                let dropped = dead::run(vm, &mut self.ir, &self.analysis);
                changed |= self.checked("dropping dead code", dropped)?;
            }
            if !changed {
                let reshaped = threading::run(vm, &mut self.ir, &self.analysis)?
                    || scalars::run(vm, &mut self.ir, &self.analysis)?;
                changed = self.checked("threading or scalar replacement", reshaped)?;
            }
            if !changed {
                break;
            }
            self.settle()?;
        }
        Ok(())
    }

    fn improve_loops(&mut self) -> Outcome<()> {
        let hoist = |vm: &Vm, ir: &mut Ir, analysis: &Analysis| Ok(loops::hoist::run(vm, ir, analysis));
        self.apply("hoisting", hoist)?;
        if self.ir.statements().any(|(_, statement)| is_wish(statement)) {
            let reshape = |vm: &Vm, ir: &mut Ir, analysis: &Analysis| {
                Ok(dead::run(vm, ir, analysis) || loops::reshape::run(vm, ir, analysis) || hoist(vm, ir, analysis)?)
            };
            for _ in 0..MOST_ROUNDS {
                if !self.apply("reshaping loops", reshape)? {
                    break;
                }
            }
        } else if self.apply("splitting off usual turns", loops::usual::run)? {
            for _ in 0..ROUNDS_AFTER_SPLITTING {
                self.simplify()?;
                if !self.apply("dropping repeats", |vm, ir, analysis| Ok(repeats::run(vm, ir, analysis)))? {
                    break;
                }
            }
            self.simplify()?;
            self.apply("hoisting", hoist)?;
        }
        Ok(())
    }
}
