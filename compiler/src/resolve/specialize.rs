//! Makes the specialization of a method: lowers it, applies the overlays' hooks, and binds it to the call.

use cranelift_entity::EntityRef;
use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Operand};
use fourtrack_runtime::{Inlining, Match, Outcome, Type, Value, World};

use super::{bind, resolve_call};
use crate::arguments::{Parts, types_of};
use crate::code::{
    Assumptions, Fact, Forwarding, Specialization, SpecializationId, Target, fold_globals, note, recorded,
    with_typing_facts,
};
use crate::overlay::{apply_optimizations, apply_transforms, dispatch_types, marks_under, rely_on_hooks};
use crate::{Stage, Vm};

/// The specialization of a method that is written in the language.
pub(crate) fn specialize(vm: &Vm, found: &Match, types: &[Type], world: World) -> Outcome<SpecializationId> {
    recorded(vm, world, || find_or_make(vm, found, types, world), |&id| Fact::Specialization(id))
}

fn find_or_make(vm: &Vm, found: &Match, types: &[Type], world: World) -> Outcome<SpecializationId> {
    let key = (found.method, types.into());
    let known = vm.specializations.of(&key);
    for id in known.into_iter().rev() {
        if vm.specializations.get(id).assumptions.hold_in(vm, world)? {
            return Ok(id);
        }
    }
    let method = vm.method(found.method);
    let assumptions = Assumptions::new(world);
    let positional = dispatch_types(vm, types, world)?;
    let marks = marks_under(vm, types, method.module)?;
    let lower = || method.ir_for(vm, &positional, &found.static_params, marks);
    let lowered = vm.stats.time(Stage::Lower, || vm.in_world(world, lower))?;
    let lowered = lowered.expect("the method isn't written in Rust");
    if lowered.is_volatile {
        assumptions.add(Fact::NoInvalidation(world));
    }
    if lowered.ir.has_plain_powers {
        assumptions.add(Fact::OnlyLibraryMethods(vm.base("literal_pow")?.ty()));
    }
    let ir = prepare(vm, lowered.ir, Some(found), types, &assumptions, world)?;
    let id = vm
        .specializations
        .add(&vm.code_memory, Specialization::new(vm, Some(found.method), types, ir, method.inlining, assumptions));
    vm.specializations.register(key, id);
    // No trace shows the library's frames, so nobody misses this one.
    if vm.properties(method.module).hides_frames && types.iter().all(|&ty| vm.types.is_leaf(ty)) {
        find_forwarding(vm, vm.specializations.get(id), world)?;
    }
    Ok(id)
}

pub(crate) fn specialize_top_level(vm: &Vm, ir: Ir, args: &[Value]) -> Outcome<Specialization> {
    let types = types_of(args);
    let assumptions = Assumptions::new(vm.world());
    let ir = prepare(vm, ir, None, &types, &assumptions, vm.world())?;
    // A hook may have evaluated this code, whose own facts are never checked.
    note(vm, vm.world(), || Fact::NoInvalidation(vm.world()));
    Ok(Specialization::new(vm, None, &types, ir, Inlining::Never, assumptions))
}

fn prepare(
    vm: &Vm,
    mut ir: Ir,
    found: Option<&Match>,
    types: &[Type],
    assumptions: &Assumptions,
    world: World,
) -> Outcome<Ir> {
    fold_globals(vm, &mut ir, assumptions, world)?;
    if Parts::of_types(vm, types).context.is_some() {
        rely_on_hooks(vm, types, assumptions, world)?;
        let subject = crate::overlay::Subject { found: found.cloned(), types: types.into() };
        let run_hooks =
            || apply_optimizations(vm, apply_transforms(vm, ir, &subject, assumptions)?, &subject, assumptions);
        ir = vm.in_world(world, || with_typing_facts(vm, assumptions, run_hooks))?;
    }
    bind(vm, &mut ir, found, types)?;
    Ok(ir)
}

fn find_forwarding(vm: &Vm, specialization: &Specialization, world: World) -> Outcome<()> {
    let ir = &specialization.ir;
    let entry = &specialization.ir.blocks[Block::ENTRY];
    let ([only], Exit::Return(Operand::Var(result))) = (&entry.statements[..], &entry.exit) else { return Ok(()) };
    let statement = &ir.vars[*only];
    let forwarding = match statement.op {
        _ if only != result => return Ok(()),
        Op::Primitive(primitive) => Forwarding { primitive, args: statement.args.clone() },
        Op::Call { reach, passing: None } => {
            let type_of = |&arg: &Operand| match arg {
                Operand::Var(param) => specialization.types[param.index()],
                Operand::Const(value) => value.ty(),
            };
            let types: Box<[Type]> = statement.args.iter().map(type_of).collect();
            let target = resolve_call(vm, &types, reach, world)?;
            let Some(forwarding) = forwarding_of(vm, target, &statement.args) else { return Ok(()) };
            specialization.assumptions.add(Fact::Call(types, reach, target));
            forwarding
        }
        _ => return Ok(()),
    };
    specialization.forwarding.get_or_init(|| forwarding);
    Ok(())
}

/// The primitive call that calling `target` with `args` comes down to, if it does.
pub(crate) fn forwarding_of(vm: &Vm, target: Target, args: &[Operand]) -> Option<Forwarding> {
    match target {
        Target::Primitive(primitive, count) => Some(Forwarding { primitive, args: args[1..count as usize].into() }),
        Target::Script(id) => vm.specializations.get(id).forwarding.get().map(|inner| {
            let args = inner.args.iter().map(|&arg| arg.var().map_or(arg, |param| args[param.index()])).collect();
            Forwarding { primitive: inner.primitive, args }
        }),
        _ => None,
    }
}
