//! The optimizer: rounds of inference and rewriting on one version's IR, until nothing changes.
//!
//! Callees are optimized before they are inlined, so each round has little left to do.
//! [`passes`] lists the passes and their order.

mod algebra;
mod blocks;
mod cost;
mod dead;
mod dispatch;
mod fold;
mod inline;
mod loops;
mod memory;
mod optimizer;
mod passes;
mod profile;
mod pure_callees;
mod scalars;
mod speculate;
mod threading;
mod value_numbering;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Ir, Op};
use fourtrack_runtime::{Outcome, World};
use rustc_hash::FxHashMap;

pub(crate) use blocks::cold_blocks;
pub(crate) use inline::InliningPolicy;
pub(crate) use loops::{
    Affine, Apart, Combine, Counted, FEWER_ITERATIONS_THAN_TWO_TO, Independence, Limit, Notes, Plan, Plans,
    VECTOR_BITS, Vectorization, is_in_bounds, osr_entry, plan, width_of,
};
pub use optimizer::pass_names;
pub(crate) use optimizer::run_named_passes;
use optimizer::{Checkpoint, Optimizer};
pub(crate) use pure_callees::PureCallees;

use crate::code::{SpecializationId, bytes_of_code};
use crate::infer::{Analysis, Dependencies, Inference, Version, VersionId, check_version};
use crate::overlay::show_stage;
use crate::{Stage, Vm};

/// The optimized code of each version.
#[derive(Default)]
pub(crate) struct OptimizedCode {
    progress: RefCell<SecondaryMap<VersionId, Progress>>,
    /// For the versions whose time slice has ended in the middle.
    checkpoints: RefCell<FxHashMap<VersionId, Checkpoint>>,
}

#[derive(Clone, Default)]
enum Progress {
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
    /// What its loops may call on other threads. Only code for the JIT has any.
    pub pure_callees: OnceCell<PureCallees>,
}

/// The version of a specialization that holds in `world`, and its optimized code.
/// Call this on the compiler's stack.
pub(crate) fn optimize_specialization(
    vm: &Vm,
    id: SpecializationId,
    world: World,
) -> Outcome<(&Version, Rc<Optimized>)> {
    loop {
        let dependencies = Dependencies::new(world);
        let version = vm.versions.get(Inference::new(vm, &vm.versions, world, &dependencies).infer(id)?.id);
        match optimized_code(vm, version, world)? {
            Some(optimized) => return Ok((version, optimized)),
            None if version.superseded.get() => {}
            None => return Err(vm.error("this code is being compiled, so its optimized form is not known yet")),
        }
    }
}

/// The same, with the passes for machine code. Their result is not kept, since the JIT reads it once.
pub(crate) fn optimize_for_machine_code(
    vm: &Vm,
    id: SpecializationId,
    world: World,
) -> Outcome<(&Version, Rc<Optimized>)> {
    loop {
        let (version, optimized) = optimize_specialization(vm, id, world)?;
        if let Some(finished) = finish_for_machine_code(vm, version, optimized, world)? {
            if loops::has_loop(&finished.ir) {
                let callees = pure_callees::find(vm, &finished, world)?;
                finished.pure_callees.get_or_init(|| callees);
            }
            return Ok((version, finished));
        }
    }
}

/// There is no result if the version has been superseded.
fn finish_for_machine_code(
    vm: &Vm,
    version: &Version,
    optimized: Rc<Optimized>,
    world: World,
) -> Outcome<Option<Rc<Optimized>>> {
    if !loops::has_loop(&optimized.ir) {
        return Ok(Some(optimized));
    }
    let finish = |inference| {
        let mut optimizer = Optimizer::resume(inference, version, &optimized);
        optimizer.schedule(passes::FOR_MACHINE_CODE);
        while !optimizer.has_finished() {
            optimizer.advance()?;
        }
        let Optimizer { ir, analysis, .. } = optimizer;
        Ok(Optimized { ir, analysis, cost: optimized.cost, pure_callees: OnceCell::new() })
    };
    vm.stats.time(Stage::Optimize, || optimize_for_all_worlds(vm, version, world, finish))
}

/// The optimized code of a version that holds in `world`. There is none while it is being made,
/// or if the version has been superseded.
pub(crate) fn optimized_code(vm: &Vm, version: &Version, world: World) -> Outcome<Option<Rc<Optimized>>> {
    let progress = &vm.optimized_code.progress;
    match &progress.borrow()[version.id] {
        Progress::Done(optimized) => return Ok(Some(optimized.clone())),
        Progress::Waiting if version.is_inferred() && !version.superseded.get() => {}
        _ => return Ok(None),
    }
    progress.borrow_mut()[version.id] = Progress::Running;
    let optimize =
        || vm.contain_panic(|| optimize_for_all_worlds(vm, version, world, |inference| optimize(inference, version)));
    let outcome = vm.stats.time(Stage::Optimize, optimize);
    if let Ok(Some(optimized)) = &outcome {
        vm.code_memory.charge(bytes_of_code(&optimized.ir));
        vm.time_slices.note_progress();
    }
    progress.borrow_mut()[version.id] = outcome.clone().ok().flatten().map_or(Progress::Waiting, Progress::Done);
    outcome
}

/// Optimizing relies on more facts, found in `world`. Callers may count on the version in other worlds too.
fn optimize_for_all_worlds<'a>(
    vm: &'a Vm,
    version: &'a Version,
    world: World,
    optimize: impl FnOnce(Inference<'a>) -> Outcome<Optimized>,
) -> Outcome<Option<Rc<Optimized>>> {
    vm.check_stack()?;
    let (first, last) = version.dependencies.assumptions.known_worlds(vm);
    let inference = Inference::new(vm, &vm.versions, world, &version.dependencies);
    let optimized = inference.within_search(version, || optimize(inference))?;
    for other in [first, last].into_iter().filter(|&other| other != world) {
        if !check_version(vm, version, other)? {
            version.superseded.set(true);
            return Ok(None);
        }
    }
    // Once the script is stopped, a question about types may have been given up.
    vm.check_limits()?;
    Ok(Some(Rc::new(optimized)))
}

fn optimize(inference: Inference, version: &Version) -> Outcome<Optimized> {
    let vm = inference.vm;
    let specialization = vm.specializations.get(version.specialization);
    let checkpoints = &vm.optimized_code.checkpoints;
    let checkpoint = checkpoints.borrow_mut().remove(&version.id);
    let mut optimizer = match checkpoint {
        Some(checkpoint) => Optimizer::from_checkpoint(inference, version, checkpoint),
        None => {
            let mut optimizer = Optimizer::new(inference, version)?;
            show_stage(vm, "show_after_inference", specialization, &optimizer.ir, &optimizer.analysis)?;
            optimizer.schedule(passes::PIPELINE);
            optimizer
        }
    };
    while !optimizer.has_finished() {
        if vm.time_slices.is_running(vm) {
            // Once the script is stopped, a question about types may have been given up.
            vm.check_limits()?;
            checkpoints.borrow_mut().insert(version.id, optimizer.checkpoint());
            vm.time_slices.end_if_due(vm)?;
        }
        optimizer.advance()?;
        vm.time_slices.note_progress();
    }
    checkpoints.borrow_mut().remove(&version.id);
    let Optimizer { ir, analysis, has_speculated, .. } = optimizer;
    show_stage(vm, "show_after_optimization", specialization, &ir, &analysis)?;
    // Neither is inlined: recursion would unroll, and a guard that suits the callers so far may fail for a new one.
    let is_recursive = ir.statements().any(|(_, call)| matches!(call.op, Op::Invoke(id) if id == version.id.as_u32()));
    let cost = if has_speculated || is_recursive { u32::MAX } else { cost::cost_of_code(&ir, &analysis) };
    Ok(Optimized { cost, ir, analysis, pure_callees: OnceCell::new() })
}
