//! Runs passes on one version's IR, and keeps its analysis current.

use fourtrack_runtime::Outcome;
use fourtrack_runtime::ir::{Ir, verify};

use super::passes::{PASSES, Pass, Step, Validity};
use super::{Optimized, blocks};
use crate::code::{SpecializationId, TypeProfile};
use crate::infer::{Analysis, Dependencies, Inference, Version, in_ssa};
use crate::{Stage, Vm};

const MOST_ROUNDS: usize = 24;

/// One version's code while it is being optimized.
pub(super) struct Optimizer<'a> {
    pub vm: &'a Vm,
    pub inference: Inference<'a>,
    pub version: &'a Version,
    pub ir: Ir,
    pub analysis: Analysis,
    pub profile: TypeProfile,
    pub has_speculated: bool,
    /// The steps that are left, last first, each with how many rounds it has had.
    remaining: Vec<(&'static Step, usize)>,
}

/// An optimizer between two rounds, from which a later time slice goes on.
pub(super) struct Checkpoint {
    ir: Ir,
    analysis: Analysis,
    profile: TypeProfile,
    has_speculated: bool,
    remaining: Vec<(&'static Step, usize)>,
}

impl<'a> Optimizer<'a> {
    pub fn new(inference: Inference<'a>, version: &'a Version) -> Outcome<Optimizer<'a>> {
        let vm = inference.vm;
        let specialization = vm.specializations.get(version.specialization);
        let ir = in_ssa(vm, specialization)?.into_owned();
        let profile = TypeProfile::of(specialization);
        let mut optimizer = Optimizer::starting_with(inference, version, ir, Analysis::default());
        optimizer.profile = profile;
        optimizer.reanalyze()?;
        Ok(optimizer)
    }

    /// Goes on from code that has been optimized.
    pub fn resume(inference: Inference<'a>, version: &'a Version, optimized: &Optimized) -> Optimizer<'a> {
        Optimizer::starting_with(inference, version, optimized.ir.clone(), optimized.analysis.clone())
    }

    fn starting_with(inference: Inference<'a>, version: &'a Version, ir: Ir, analysis: Analysis) -> Optimizer<'a> {
        let vm = inference.vm;
        let profile = TypeProfile::default();
        Optimizer { vm, inference, version, ir, analysis, profile, has_speculated: false, remaining: Vec::new() }
    }

    pub fn from_checkpoint(inference: Inference<'a>, version: &'a Version, checkpoint: Checkpoint) -> Optimizer<'a> {
        let Checkpoint { ir, analysis, profile, has_speculated, remaining } = checkpoint;
        Optimizer { vm: inference.vm, inference, version, ir, analysis, profile, has_speculated, remaining }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            ir: self.ir.clone(),
            analysis: self.analysis.clone(),
            profile: self.profile.clone(),
            has_speculated: self.has_speculated,
            remaining: self.remaining.clone(),
        }
    }

    /// Makes these steps the next.
    pub fn schedule(&mut self, steps: &'static [Step]) {
        self.remaining.extend(steps.iter().rev().map(|step| (step, 0)));
    }

    pub fn has_finished(&self) -> bool {
        self.remaining.is_empty()
    }

    /// Runs one round of the next step.
    pub fn advance(&mut self) -> Outcome<()> {
        let Some((step, rounds)) = self.remaining.pop() else { return Ok(()) };
        match *step {
            Step::Once(pass, following) => {
                if self.run_round(&[pass])? {
                    self.schedule(following);
                }
            }
            Step::Rounds(passes) => {
                if self.run_round(passes)? && rounds + 1 < MOST_ROUNDS {
                    self.remaining.push((step, rounds + 1));
                }
            }
        }
        Ok(())
    }

    /// Says whether the IR has changed. The analysis is exact before and after.
    fn run_round(&mut self, passes: &[&Pass]) -> Outcome<bool> {
        let mut validity = Validity::Exact;
        for pass in passes {
            if pass.needs <= validity && (pass.run)(self)? {
                self.verify_after(pass.name)?;
                validity = validity.min(pass.leaves);
            }
        }
        if validity == Validity::Exact {
            return Ok(false);
        }
        self.reanalyze()?;
        Ok(true)
    }

    /// Makes the IR compact, and the analysis true of it.
    fn reanalyze(&mut self) -> Outcome<()> {
        blocks::simplify(&mut self.ir);
        self.verify_after("simplifying blocks")?;
        let analyze = || self.inference.analyze(&self.ir, &self.version.params);
        self.analysis = self.vm.stats.time(Stage::Infer, analyze)?;
        Ok(())
    }

    fn verify_after(&self, cause: &str) -> Outcome<()> {
        if self.vm.options.verify {
            verify(&self.ir).map_err(|fault| self.vm.internal_error(format!("after {cause}, {fault}")))?;
        }
        Ok(())
    }
}

/// The name of each of the optimizer's passes.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|pass| pass.name)
}

/// Runs the named passes once each on a specialization's IR.
pub(crate) fn run_named_passes(vm: &Vm, id: SpecializationId, names: &[&str]) -> Outcome<Ir> {
    let world = vm.world();
    let dependencies = Dependencies::new(world);
    let inference = Inference::new(vm, &vm.versions, world, &dependencies);
    let mut optimizer = Optimizer::new(inference, inference.infer(id)?)?;
    for name in names {
        let pass = PASSES.iter().find(|pass| pass.name == *name);
        optimizer.run_round(&[pass.ok_or_else(|| vm.error(format!("there is no pass `{name}`")))?])?;
    }
    Ok(optimizer.ir)
}
