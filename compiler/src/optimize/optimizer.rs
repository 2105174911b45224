//! Runs passes on one version's IR, and keeps its analysis current.

use fourtrack_runtime::ir::{Ir, verify};
use fourtrack_runtime::{Inlining, Outcome, Type};

use super::blocks;
use super::passes::{self, MOST_ROUNDS, PASSES, Pass, Step};
use crate::code::{Assumptions, Specialization, TypeProfile, has_loop_hint};
use crate::infer::{Analysis, Dependencies, Inference, Version, in_ssa};
use crate::{Stage, Vm};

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

    /// Says whether the last step has changed the IR.
    pub fn run_steps(&mut self, steps: &[Step]) -> Outcome<bool> {
        let mut changed = false;
        for step in steps {
            changed = self.run_step(step)?;
        }
        Ok(changed)
    }

    fn run_step(&mut self, step: &Step) -> Outcome<bool> {
        match *step {
            Step::Run(pass) => self.run_and_reanalyze(pass),
            Step::Simplify => self.simplify(),
            Step::FirstOf(passes) => {
                for pass in passes {
                    if self.run_and_reanalyze(pass)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Step::Repeat(most_rounds, steps) => {
                let mut rounds = 0;
                while rounds < most_rounds && self.run_steps(steps)? {
                    rounds += 1;
                }
                Ok(rounds > 0)
            }
            Step::After(pass, steps) => {
                let changed = self.run_and_reanalyze(pass)?;
                if changed {
                    self.run_steps(steps)?;
                }
                Ok(changed)
            }
            Step::ForLoopHints(steps) => Ok(has_loop_hint(&self.ir) && self.run_steps(steps)?),
        }
    }

    /// Inference is the dearest part of a round. So the passes that can do with an older analysis share one.
    fn simplify(&mut self) -> Outcome<bool> {
        for round in 0..MOST_ROUNDS {
            let folded = self.run(&passes::FOLD)?;
            let resolved = self.run(&passes::DISPATCH)?;
            let inlined = (folded || resolved || round == 0) && self.run(&passes::INLINE)?;
            // The analysis knows nothing of the statements that those two make.
            let has_new_statements = resolved || inlined;
            let dropped = !has_new_statements && self.run(&passes::DEAD_CODE)?;
            let changed = folded
                || has_new_statements
                || dropped
                || self.run(&passes::THREAD_JUMPS)?
                || self.run(&passes::REPLACE_SCALARS)?;
            if !changed {
                return Ok(round > 0);
            }
            self.reanalyze()?;
        }
        Ok(true)
    }

    fn run(&mut self, pass: &Pass) -> Outcome<bool> {
        let changed = (pass.run)(self)?;
        if changed {
            self.verify_after(pass.name)?;
        }
        Ok(changed)
    }

    fn run_and_reanalyze(&mut self, pass: &Pass) -> Outcome<bool> {
        let changed = self.run(pass)?;
        if changed {
            self.reanalyze()?;
        }
        Ok(changed)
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

/// Runs the named passes once each on an IR whose parameters have these types. This is for the tests of passes.
pub fn run_passes(vm: &Vm, ir: Ir, types: &[Type], names: &[&str]) -> Outcome<Ir> {
    verify(&ir).map_err(|fault| vm.error(format!("the IR is not valid: {fault}")))?;
    let world = vm.world();
    let specialization = Specialization::new(vm, None, types, ir, Inlining::Never, Assumptions::new(world));
    let id = vm.specializations.add(&vm.code_memory, specialization);
    let dependencies = Dependencies::new(world);
    let inference = Inference::new(vm, &vm.versions, world, &dependencies);
    let mut optimizer = Optimizer::new(inference, inference.infer(id)?)?;
    for name in names {
        let pass = PASSES.iter().find(|pass| pass.name == *name);
        optimizer.run_and_reanalyze(pass.ok_or_else(|| vm.error(format!("there is no pass `{name}`")))?)?;
    }
    Ok(optimizer.ir)
}
