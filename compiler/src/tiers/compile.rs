//! Takes a specialization to machine code: at once, in the background, or ahead of time.

use fourtrack_runtime::ir::{Op, OriginKind, Reach};
use fourtrack_runtime::{Outcome, Type, World};
use rustc_hash::FxHashSet;

use super::optimized::optimize_for_interpreter;
use super::{HOT, Policy, effective_tier, policy_for};
use crate::arguments::Parts;
use crate::code::{Fact, Specialization, SpecializationId, Target, note, unrecorded};
use crate::infer::{Version, VersionId, is_inferring};
use crate::jit::{
    EntryPoint, MachineCode, entry_of, generate_in_background, generate_machine_code, is_in_background,
    take_from_background,
};
use crate::optimize::{optimize_for_machine_code, optimize_specialization};
use crate::resolve::resolve_call;
use crate::stats::Compiled;
use crate::time_slices::Sliced;
use crate::{Stage, Tier, Vm};

/// Nothing can interrupt Cranelift, which takes about a second for so many.
const MOST_STATEMENTS: usize = 40_000;
/// A long splat would take a register for each item.
const MOST_ARGUMENTS: usize = 1000;
/// Inference bounds its work anew in each time slice. So after this many, a compilation is finished in one go.
const MOST_SLICES: u32 = 1000;
/// While a compilation waits for its next time slice, the clock is read after so many calls.
const CALLS_BETWEEN_ATTEMPTS: u64 = 8;
/// How many specializations one request may have compiled ahead of time.
const MOST_AHEAD_OF_TIME: usize = 500;

/// Compiles what a call with arguments of these types runs, unless that must stay in the interpreter.
pub(crate) fn compile_now(vm: &Vm, types: &[Type]) -> Outcome<()> {
    if let Target::Script(id) = resolve_call(vm, types, Reach::Seen, vm.world())? {
        compile_on_request(vm, vm.specializations.get(id))?;
    }
    Ok(())
}

/// The same, and all that its machine code calls directly.
pub(crate) fn compile_with_callees(vm: &Vm, types: &[Type]) -> Outcome<()> {
    let Target::Script(first) = resolve_call(vm, types, Reach::Seen, vm.world())? else { return Ok(()) };
    let mut seen = FxHashSet::from_iter([first]);
    let mut waiting = vec![first];
    while let Some(id) = waiting.pop() {
        if compile_on_request(vm, vm.specializations.get(id))?.is_none() {
            continue;
        }
        let optimize = || unrecorded(vm, || optimize_specialization(vm, id, vm.world()));
        let (_, optimized) = vm.on_compiler_stack(optimize).ok_or_else(|| vm.no_compiler_stack())??;
        let blocks = optimized.ir.blocks.iter().filter(|&(block, _)| !optimized.analysis.is_throwing(block));
        for &var in blocks.flat_map(|(_, data)| &data.statements) {
            let Op::Invoke(version) = optimized.ir.vars[var].op else { continue };
            let callee = vm.versions.get(VersionId::from_u32(version)).specialization;
            if seen.len() < MOST_AHEAD_OF_TIME && seen.insert(callee) {
                waiting.push(callee);
            }
        }
    }
    Ok(())
}

fn compile_on_request(vm: &Vm, specialization: &Specialization) -> Outcome<Option<EntryPoint>> {
    match policy_for(vm, specialization)? {
        Policy::Never => Ok(None),
        _ => compile(vm, specialization, Policy::AtOnce),
    }
}

pub(super) fn may_compile(vm: &Vm) -> bool {
    !vm.tiers.is_compiling.get() && !is_inferring(vm)
}

/// The machine code for the running world, unless it can't be made now.
pub(super) fn compile(vm: &Vm, specialization: &Specialization, policy: Policy) -> Outcome<Option<EntryPoint>> {
    let Some(id) = specialization.id.get().filter(|_| may_compile(vm)) else { return Ok(None) };
    let hotness = &specialization.hotness;
    if specialization.ir.vars.len() > MOST_STATEMENTS || specialization.types.len() > MOST_ARGUMENTS {
        hotness.refuse();
        return Ok(None);
    }
    let is_sliced =
        vm.options.compiles_in_background && policy == Policy::WhenHot && hotness.slices.get() < MOST_SLICES;
    if is_sliced && !vm.time_slices.is_next_due() {
        hotness.calls.postpone(CALLS_BETWEEN_ATTEMPTS);
        return Ok(None);
    }
    vm.tiers.is_compiling.set(true);
    let earlier = vm.code_memory.used();
    let outcome = vm.on_compiler_stack(|| match is_sliced {
        true => vm.time_slices.run(vm, || compile_for_tier(vm, id)),
        false => compile_for_tier(vm, id).map(Sliced::Finished),
    });
    vm.tiers.is_compiling.set(false);
    let bytes = hotness.sliced_bytes.take() + vm.code_memory.used() - earlier;
    hotness.compiled_bytes.update(|most| most.max(bytes));
    match outcome.transpose()? {
        // There was no stack to compile on. There may be one when the code has got hot again.
        None => hotness.calls.postpone(HOT),
        Some(Sliced::CutOff { has_progress }) => {
            hotness.slices.update(|count| count + u32::from(has_progress));
            hotness.sliced_bytes.set(bytes);
            hotness.calls.postpone(CALLS_BETWEEN_ATTEMPTS);
        }
        Some(Sliced::Finished(compiled)) => {
            hotness.compiled.set(compiled.map(|(entry, version)| (vm.epoch(), entry, version)));
            hotness.slices.set(0);
            hotness.calls.due.set(0);
            if compiled.is_none() && effective_tier(vm) != Tier::Interp {
                hotness.refuse();
            }
            return Ok(compiled.map(|(entry, _)| entry));
        }
    }
    Ok(None)
}

fn compile_for_tier(vm: &Vm, id: SpecializationId) -> Outcome<Option<(EntryPoint, VersionId)>> {
    let mut compiled = None;
    if effective_tier(vm) != Tier::Interp {
        compiled = unrecorded(vm, || compile_version(vm, id, vm.world()))?;
    }
    if let Some((_, version)) = compiled {
        note(vm, vm.world(), || Fact::Version(version.as_u32()));
    }
    // That attempt may have changed the tier.
    if effective_tier(vm) == Tier::Interp && policy_for(vm, vm.specializations.get(id))? != Policy::Never {
        optimize_for_interpreter(vm, id)?;
    }
    Ok(compiled)
}

fn compile_version(vm: &Vm, id: SpecializationId, world: World) -> Outcome<Option<(EntryPoint, VersionId)>> {
    let (mut version, _) = optimize_specialization(vm, id, world)?;
    let is_sliced = vm.time_slices.is_running(vm);
    if is_sliced && is_in_background(vm, version) {
        let code = vm.stats.time(Stage::Codegen, || take_from_background(vm, version));
        record(vm, version, code.ok_or_else(|| vm.time_slices.end(vm))?);
    } else if entry_of(vm, version).is_none() {
        vm.time_slices.end_if_due(vm)?;
        let optimized;
        (version, optimized) = optimize_for_machine_code(vm, id, world)?;
        if is_sliced {
            match vm.stats.time(Stage::Codegen, || generate_in_background(vm, version, &optimized)) {
                Ok(()) => return Err(vm.time_slices.end(vm)),
                Err(reason) => record(vm, version, Err(reason)),
            }
        } else {
            record(vm, version, vm.stats.time(Stage::Codegen, || generate_machine_code(vm, version, &optimized)));
        }
    }
    Ok(entry_of(vm, version).map(|entry| (entry, version.id)))
}

/// Adds what has become of a version to the statistics.
fn record(vm: &Vm, version: &Version, code: Result<MachineCode, String>) {
    let specialization = vm.specializations.get(version.specialization);
    let description = describe_specialization(vm, specialization);
    let from_loop = specialization.inherited_profile.is_some();
    match code {
        Ok(code) => vm.stats.compiled.borrow_mut().push(Compiled { description, from_loop, bytes: code.bytes }),
        Err(reason) => vm.stats.refused.borrow_mut().push(format!("{description}: {reason}")),
    }
}

fn describe_specialization(vm: &Vm, specialization: &Specialization) -> String {
    let origin = specialization.ir.origin;
    let parts = Parts::of_types(vm, &specialization.types);
    let list = |types: &[Type]| types.iter().map(|&ty| vm.type_text(ty)).collect::<Vec<_>>();
    let name = vm.text(origin.name);
    let subject = match origin.kind {
        OriginKind::TopLevel => "top-level code".to_owned(),
        OriginKind::Block => format!("a block in {name}"),
        _ if specialization.inherited_profile.is_some() => name.to_owned(),
        _ => format!(
            "{name}({})",
            list(&parts.positional[1..]).iter().map(|ty| format!("::{ty}")).collect::<Vec<_>>().join(", ")
        ),
    };
    let overlays = specialization.context.map(|context| list(vm.types.params(vm.types.params(context)[1])).join(", "));
    overlays.map_or_else(|| subject.clone(), |overlays| format!("{subject} with {overlays}"))
}
