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

use crate::infer::{Analysis, Inference, Version, in_ssa};
use crate::specialize::SpecializationId;
use crate::{Stage, Vm};

const MOST_ROUNDS: usize = 24;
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
    pub(crate) fn optimize_specialization(
        &self,
        id: SpecializationId,
        world: World,
    ) -> Outcome<(&Version, Rc<Optimized>)> {
        loop {
            let version = self.infer(id, world)?;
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
        let outcome = self.stats.time(Stage::Optimize, || self.optimize_for_all_worlds(version, world));
        version.optimized.replace(outcome.clone().ok().flatten().map_or(Progress::Waiting, Progress::Done));
        outcome
    }

    /// Optimizing relies on more facts, found in `world`. Callers may count on the version in other worlds too.
    fn optimize_for_all_worlds(&self, version: &Version, world: World) -> Outcome<Option<Rc<Optimized>>> {
        self.check_stack()?;
        let (first, last) = version.reliance.assumptions.known_worlds(self);
        let inference = Inference { vm: self, world, reliance: &version.reliance };
        let optimized = self.within_search(version, || optimize(inference, version))?;
        for other in [first, last].into_iter().filter(|&other| other != world) {
            if !self.check_version(version, other)? {
                version.superseded.set(true);
                return Ok(None);
            }
        }
        self.charge_code(crate::reclaim::bytes_of_code(&optimized.ir));
        Ok(Some(Rc::new(optimized)))
    }
}

fn optimize(inference: Inference, version: &Version) -> Outcome<Optimized> {
    let (vm, specialization) = (inference.vm, inference.vm.specialization(version.specialization));
    let mut ir = in_ssa(specialization).into_owned();
    let mut hints = Hints::of(specialization);
    let analyze = |ir: &Ir| vm.stats.time(Stage::Infer, || inference.analyze(ir, &version.params));
    blocks::simplify(&mut ir);
    let mut analysis = analyze(&ir)?;
    vm.show_stage("show_after_inference", specialization, &ir, &analysis)?;
    let checked = |pass: &str, ir: &Ir, changed: bool| match changed && vm.options.verify {
        true => verify(ir).map(|()| true).map_err(|fault| vm.internal_error(format!("after {pass}, {fault}"))),
        false => Ok(changed),
    };
    let settle = |ir: &mut Ir| {
        blocks::simplify(ir);
        checked("simplifying blocks", ir, true).and_then(|_| analyze(ir))
    };
    let speculates =
        specialization.side_exits_taken < MOST_SIDE_EXITS && speculate::run(vm, &mut ir, &analysis, &hints, version);
    if checked("speculating", &ir, speculates)? {
        analysis = settle(&mut ir)?;
    }
    for round in 0..MOST_ROUNDS {
        let folded = fold::run(inference, &mut ir, &analysis)?;
        let mut changed = checked("folding", &ir, folded)?;
        let resolved = dispatch::run(inference, &mut ir, &analysis, &mut hints)?;
        changed |= checked("dispatch", &ir, resolved)?;
        let inlined = (changed || round == 0) && inline::run(inference, &mut ir, version)?;
        changed |= checked("inlining", &ir, inlined)?;
        // The analysis knows nothing of new statements.
        if !resolved && !inlined {
            let dropped = dead::run(vm, &mut ir, &analysis);
            changed |= checked("dropping dead code", &ir, dropped)?;
        }
        if !changed {
            let reshaped = threading::run(vm, &mut ir, &analysis)? || scalars::run(vm, &mut ir, &analysis);
            changed = checked("threading or scalar replacement", &ir, reshaped)?;
        }
        if !changed {
            break;
        }
        analysis = settle(&mut ir)?;
    }
    let hoisted = loops::hoist::run(vm, &mut ir, &analysis);
    if checked("hoisting", &ir, hoisted)? {
        analysis = settle(&mut ir)?;
    }
    let has_wish = ir.statements().any(|(_, statement)| is_wish(statement));
    for _ in (0..MOST_ROUNDS).take_while(|_| has_wish) {
        let reshaped = dead::run(vm, &mut ir, &analysis)
            || loops::reshape::run(vm, &mut ir, &analysis)
            || loops::hoist::run(vm, &mut ir, &analysis);
        if !checked("reshaping loops", &ir, reshaped)? {
            break;
        }
        analysis = settle(&mut ir)?;
    }
    vm.show_stage("show_after_optimization", specialization, &ir, &analysis)?;
    // Neither is inlined: recursion would unroll, and a guard that suits the callers so far may fail for a new one.
    let is_recursive = ir.statements().any(|(_, call)| matches!(call.op, Op::Invoke(id) if id == version.id.as_u32()));
    let cost = if speculates || is_recursive { u32::MAX } else { inline::cost(&ir, &analysis) };
    Ok(Optimized { cost, ir, analysis })
}
