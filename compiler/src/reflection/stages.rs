//! Shows scripts the code of methods, at each stage and under the caller's overlays.

use std::rc::Rc;

use fourtrack_runtime::ir::Ir;
use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::primitives::split_context;
use fourtrack_runtime::types::{TypeKind, TypeName};
use fourtrack_runtime::{Dispatch, Marks, Match, MethodId, Outcome, Param, RootSet, Type, Value, World, primitives};

use super::inlined::inlined_specialization;
use super::reachable::{every_method, reachable_code};
use crate::arguments::Parts;
use crate::code::{Assumptions, SpecializationId, Target, fold_globals};
use crate::infer::Version;
use crate::jit::machine_code_listing;
use crate::optimize::{Optimized, optimize_for_machine_code, optimize_specialization};
use crate::overlay::{Draft, Subject, apply_transforms, draft_with_argument_types};
use crate::resolve::{resolve_call, target_for};
use crate::tiers::{compile_now, compile_with_callees, effective_tier};
use crate::{Tier, Vm};

const CALL: Param = Param::Is(Type::TYPE);

// Each takes `Tuple{typeof(f), argument types...}`.
primitives! {
    pub(crate) static PRIMITIVES for Vm;
    LOWERED "lowered_code" [CALL] -> Is(Type::VECTOR_ANY), Any, contextual true
        => |vm, a| for_each_method(vm, a, lowered_value);
    /// This one takes a function, and gives the code of all its methods.
    LOWERED_METHODS "lowered_methods" [Any] -> Is(Type::VECTOR_ANY), Any, contextual true => |vm, a| {
        let (a, context) = split_context(vm, a);
        views_of(vm, every_method(vm, a[0].ty(), context.map(Value::ty))?, lowered_value)
    };
    TYPED "typed_code" [CALL] -> Is(Type::VECTOR_ANY), Any, contextual true => |vm, a| for_each_method(vm, a, |vm, subject| {
        lowered_draft(vm, subject)?.map(|mut draft| draft.infer(vm).and_then(|()| draft.into_value(vm))).transpose()
    });
    REACHABLE "reachable_code" [CALL] -> Is(Type::VECTOR_ANY), Any, contextual true => |vm, a| {
        let drafts = reachable_code(vm, &call_types(vm, a)?)?;
        let roots = RootSet::default();
        let values = drafts.into_iter().map(|draft| Ok(roots.add(vm, draft.into_value(vm)?)));
        vm.vector(Type::ANY, &values.collect::<Outcome<Vec<_>>>()?)
    };
    OPTIMIZED "optimized_code" [CALL] -> Is(Type::VECTOR_ANY), Any, contextual true => |vm, a| for_each_method(vm, a, |vm, subject| {
        let Some((_, optimized)) = optimized_for(vm, subject, optimize_specialization)? else { return Ok(None) };
        let mut draft = Draft::new(optimized.ir.clone(), None);
        for var in optimized.ir.vars.keys() { draft.types.vars[var] = Some(optimized.analysis.of(var.into()).ty()); }
        draft.types.result = Some(optimized.analysis.result.ty());
        draft.is_optimized = true;
        draft.into_value(vm).map(Some)
    });
    /// The call may end in the type of its keywords, as it does in such code. It gives `nothing` if there is no such code.
    INLINED "inlined_code" [CALL] -> Is(Type::ANY), Any, contextual true => inlined_code;
    /// Whether a method takes a call of these concrete types.
    DISPATCHES "dispatches" [CALL] -> Is(Type::BOOL), Any => |vm, a| {
        let types = call_types(vm, a)?;
        let are_concrete = types.iter().all(|&ty| vm.types.is_leaf(ty));
        Ok(Value::bool(are_concrete && !matches!(vm.dispatch(&types, false, vm.world())?, Dispatch::NoMethod)))
    };
    MACHINE_CODE "machine_code" [CALL] -> Is(Type::VECTOR_ANY), Any, contextual true => |vm, a| for_each_method(vm, a, |vm, subject| {
        if effective_tier(vm) == Tier::Interp {
            return Err(vm.error("there is no machine code, since this engine only interprets"));
        }
        let Some((version, optimized)) = optimized_for(vm, subject, optimize_for_machine_code)? else { return Ok(None) };
        let listing = vm.on_compiler_stack(|| Ok(machine_code_listing(vm, version, &optimized))).ok_or_else(|| vm.no_compiler_stack())??;
        let listing = listing.map_err(|reason| vm.error(format!("this code cannot be compiled: {reason}")))?;
        Ok(Some(vm.string(&listing)))
    });
    /// Compiles the call, whose types are all concrete.
    COMPILE "compile_call" [CALL] -> Is(Type::NOTHING), Any, contextual true => |vm, a| {
        let types = call_types(vm, a)?;
        if types.iter().all(|&ty| vm.types.is_leaf(ty)) {
            compile_now(vm, &types)?;
        }
        Ok(Value::NOTHING)
    };
    /// Compiles the call and its callees if its types are all concrete, and says whether some method might take it.
    PRECOMPILE "precompile_call" [CALL] -> Is(Type::BOOL), Any, contextual true => |vm, a| {
        let types = call_types(vm, a)?;
        if types.iter().all(|&ty| vm.types.is_leaf(ty)) {
            compile_with_callees(vm, &types)?;
        }
        Ok(Value::bool(!candidate_methods(vm, &types)?.is_empty()))
    };
}

/// The types of the call that a primitive is asked about, and that of the primitive's own context.
fn call_types(vm: &Vm, args: &[Value]) -> Outcome<Vec<Type>> {
    let (args, context) = split_context(vm, args);
    let call = vm.closed_type("reflection", args[0])?;
    let is_tuple = vm.types.name_of(call) == Some(TypeName::TUPLE) && vm.types.body(call) == call;
    let types = if is_tuple { vm.types.params(call) } else { &[] };
    let is_argument = |&ty: &Type| vm.types.is_type(ty) && Parts::of_types(vm, &[ty]).positional.len() == 1;
    if types.is_empty() || !types.iter().all(is_argument) {
        return Err(vm.argument_error(format!("{} does not give one type for each argument", vm.type_text(call))));
    }
    Ok(types.iter().copied().chain(context.map(Value::ty)).collect())
}

fn inlined_code(vm: &Vm, args: &[Value]) -> Outcome<Value> {
    let (args, context) = split_context(vm, args);
    let call = vm.closed_type("reflection", args[0])?;
    let given = if vm.types.name_of(call) == Some(TypeName::TUPLE) { vm.types.params(call) } else { &[] };
    let parts = Parts::of_types(vm, given);
    let is_argument = |&ty: &Type| Parts::of_types(vm, &[ty]).positional.len() == 1;
    let are_arguments =
        !parts.positional.is_empty() && parts.context.is_none() && parts.positional.iter().all(is_argument);
    if !are_arguments || !given.iter().all(|&ty| vm.types.is_type(ty) && vm.types.is_leaf(ty)) {
        return Err(
            vm.argument_error(format!("{} does not give a concrete type for each argument", vm.type_text(call)))
        );
    }
    let types: Vec<Type> = given.iter().copied().chain(context.map(Value::ty)).collect();
    // This is the code that runs, after the overlays' transforms and with their hooks around its calls.
    let Target::Script(id) = resolve_call(vm, &types, Reach::Quiet, vm.world())? else { return Ok(Value::NOTHING) };
    let specialization = vm.specializations.get(id);
    inlined_specialization(vm, specialization)?.map_or(Ok(Value::NOTHING), |draft| draft.into_value(vm))
}

/// A vector of what `view` gives for the methods that the call might run.
fn for_each_method(vm: &Vm, args: &[Value], view: impl Fn(&Vm, &Subject) -> Outcome<Option<Value>>) -> Outcome<Value> {
    views_of(vm, candidate_methods(vm, &call_types(vm, args)?)?, view)
}

fn views_of(vm: &Vm, subjects: Vec<Subject>, view: impl Fn(&Vm, &Subject) -> Outcome<Option<Value>>) -> Outcome<Value> {
    let roots = RootSet::default();
    let mut views = Vec::new();
    for subject in subjects {
        views.extend(view(vm, &subject)?.map(|value| roots.add(vm, value)));
    }
    vm.vector(Type::ANY, &views)
}

/// Each method that a call with these types might run, with the types narrowed to what it takes.
pub(super) fn candidate_methods(vm: &Vm, types: &[Type]) -> Outcome<Vec<Subject>> {
    let parts = Parts::of_types(vm, types);
    let subject = |found: Match, positional: &[Type]| {
        let context = parts.context.filter(|_| !vm.method(found.method).primitive);
        Subject { found: Some(found), types: positional.iter().chain(parts.keywords).chain(context).copied().collect() }
    };
    if parts.positional.iter().all(|&ty| vm.types.is_leaf(ty)) {
        return Ok(match vm.dispatch(parts.positional, parts.keywords.is_some(), vm.world())? {
            Dispatch::Found(found) => vec![subject(found, parts.positional)],
            Dispatch::NoMethod | Dispatch::Ambiguous(_) => Vec::new(),
        });
    }
    let signature = |method: MethodId| vm.method(method).signature;
    let mut fitting: Vec<(MethodId, Vec<Type>)> = Vec::new();
    for method in vm.methods_of(types[0], vm.world())? {
        fitting.extend(narrowed_to(vm, parts.positional, signature(method)).map(|narrowed| (method, narrowed)));
    }
    let is_shadowed = |(method, narrowed): &(MethodId, Vec<Type>)| {
        fitting.iter().any(|&(other, _)| {
            other != *method
                && vm.types.is_subtype(vm.types.tuple(narrowed), signature(other))
                && vm.types.is_more_specific(signature(other), signature(*method))
        })
    };
    let reachable = fitting.iter().filter(|candidate| !is_shadowed(candidate));
    Ok(reachable
        .map(|(method, narrowed)| {
            let is_exact = narrowed.iter().all(|&ty| vm.types.is_leaf(ty));
            let solved = is_exact.then(|| vm.types.match_signature(narrowed, signature(*method))).flatten();
            subject(Match { method: *method, static_params: solved.unwrap_or_default() }, narrowed)
        })
        .collect())
}

/// What is left of each type in the calls that fit a signature, if any do.
fn narrowed_to(vm: &Vm, types: &[Type], signature: Type) -> Option<Vec<Type>> {
    if !vm.types.may_overlap(vm.types.tuple(types), signature) {
        return None;
    }
    let (variables, declared) = vm.types.signature_params(signature);
    let narrow = |(index, &ty): (usize, &Type)| {
        let declared = *declared.get(index).or(declared.last())?;
        let declared = match *vm.types.kind(declared) {
            TypeKind::Vararg { element, .. } => element,
            _ => declared,
        };
        Some(vm.types.narrow(ty, vm.types.close(&variables, declared))).filter(|&ty| ty != Type::BOTTOM)
    };
    types.iter().enumerate().map(narrow).collect()
}

/// A method's code after the transforms, unless it is written in Rust, or generated and the types are too vague.
pub(super) fn transformed_code(vm: &Vm, subject: &Subject) -> Outcome<Option<Ir>> {
    let found = subject.found.as_ref().expect("reflection looks at methods");
    let method = vm.method(found.method);
    let positional = Parts::of_types(vm, &subject.types).positional;
    let lowered = match positional.iter().all(|&ty| vm.types.is_leaf(ty)) {
        true => method.ir_for(vm, positional, &found.static_params, Marks::Without)?.map(|generated| generated.ir),
        false => method.ir(vm)?.map(|ir| Ir::clone(&ir)),
    };
    let Some(mut ir) = lowered else { return Ok(None) };
    let assumptions = Assumptions::new(vm.world());
    fold_globals(vm, &mut ir, &assumptions, vm.world())?;
    apply_transforms(vm, ir, subject, &assumptions).map(Some)
}

fn optimized_for<'vm>(
    vm: &'vm Vm,
    subject: &Subject,
    optimize: impl FnOnce(&'vm Vm, SpecializationId, World) -> Outcome<(&'vm Version, Rc<Optimized>)>,
) -> Outcome<Option<(&'vm Version, Rc<Optimized>)>> {
    if let Some(&vague) = subject.types.iter().find(|&&ty| !vm.types.is_leaf(ty)) {
        return Err(vm.argument_error(format!(
            "code is only optimized for concrete types, and {} is none",
            vm.type_text(vague)
        )));
    }
    match target_for(vm, subject.found.as_ref().expect("reflection looks at methods"), &subject.types, vm.world())? {
        Target::Script(id) => {
            let optimized = vm.on_compiler_stack(|| optimize(vm, id, vm.world()));
            optimized.unwrap_or_else(|| Err(vm.no_compiler_stack())).map(Some)
        }
        _ => Ok(None),
    }
}

fn lowered_draft(vm: &Vm, subject: &Subject) -> Outcome<Option<Draft>> {
    Ok(transformed_code(vm, subject)?.map(|ir| draft_with_argument_types(vm, ir, subject)))
}

fn lowered_value(vm: &Vm, subject: &Subject) -> Outcome<Option<Value>> {
    lowered_draft(vm, subject)?.map(|draft| draft.into_value(vm)).transpose()
}
