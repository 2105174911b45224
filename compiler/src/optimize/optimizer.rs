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
}

impl<'a> Optimizer<'a> {
    pub fn new(inference: Inference<'a>, version: &'a Version) -> Outcome<Optimizer<'a>> {
        let vm = inference.vm;
        let specialization = vm.specializations.get(version.specialization);
        let ir = in_ssa(vm, specialization)?.into_owned();
        let profile = TypeProfile::of(specialization);
        let mut optimizer =
            Optimizer { vm, inference, version, ir, analysis: Analysis::default(), profile, has_speculated: false };
        optimizer.reanalyze()?;
        Ok(optimizer)
    }

    /// Goes on from code that has been optimized.
    pub fn resume(inference: Inference<'a>, version: &'a Version, optimized: &Optimized) -> Optimizer<'a> {
        let ir = optimized.ir.clone();
        let analysis = optimized.analysis.clone();
        let profile = TypeProfile::default();
        Optimizer { vm: inference.vm, inference, version, ir, analysis, profile, has_speculated: false }
    }

    pub fn run_steps(&mut self, steps: &[Step]) -> Outcome<()> {
        for step in steps {
            match *step {
                Step::Once(pass, following) => {
                    if self.run_round(&[pass])? {
                        self.run_steps(following)?;
                    }
                }
                Step::Rounds(passes) => {
                    for _ in 0..MOST_ROUNDS {
                        if !self.run_round(passes)? {
                            break;
                        }
                    }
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
