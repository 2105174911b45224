//! Finds the program's methods that a call can reach, by following what inference knows about each call in them.

use std::collections::VecDeque;

use fourtrack_runtime::ir::{Op, OriginKind, Passing};
use fourtrack_runtime::types::TypeKind;
use fourtrack_runtime::{Match, MethodId, ModuleId, Outcome, Type};
use rustc_hash::FxHashMap;

use super::stages::{candidate_methods, transformed_code};
use super::typing::{Probed, probe};
use crate::Vm;
use crate::arguments::Parts;
use crate::infer::Lattice;
use crate::overlay::{Draft, ENTER, Subject, draft_with_argument_types};

/// Recursion can make new types without end, so a method is followed for at most so many lists of them.
const MOST_VISITS: usize = 16;

/// The code of the methods that fit `types`, and then of the others, once each.
pub(super) fn reachable_code(vm: &Vm, types: &[Type]) -> Outcome<Vec<Draft>> {
    let mut waiting = VecDeque::from(candidate_methods(vm, types)?);
    let context = Parts::of_types(vm, types).context.copied();
    let mut roots = waiting.len();
    let mut drafts = Vec::new();
    let mut visits: FxHashMap<MethodId, Vec<Box<[Type]>>> = FxHashMap::default();
    while let Some(subject) = waiting.pop_front() {
        vm.check_stack()?;
        let is_root = roots > 0;
        let method = subject.method().expect("a candidate is a method");
        roots = roots.saturating_sub(1);
        let earlier = visits.entry(method).or_default();
        if earlier.contains(&subject.types) || earlier.len() == MOST_VISITS {
            continue;
        }
        earlier.push(subject.types.clone());
        let Some(ir) = transformed_code(vm, &subject)? else { continue };
        let in_library = vm.properties(vm.method(method).module).is_built_in;
        if earlier.len() == 1 && (is_root || !in_library && ir.origin.kind == OriginKind::Method) {
            drafts.push(draft_with_argument_types(vm, ir.clone(), &subject));
        }
        let callees = callees_of(vm, &probe(vm, ir, Some(&subject))?, in_library, context)?;
        waiting.extend(callees.into_iter().filter(|callee| may_reach_program(vm, callee)));
    }
    Ok(drafts)
}

/// A vague call in the library could run much of it. Such a call is followed only if it is given a part of the program.
fn may_reach_program(vm: &Vm, subject: &Subject) -> bool {
    let method = vm.method(subject.method().expect("a candidate is a method"));
    let is_the_programs = |&ty: &Type| {
        vm.types
            .name_of(ty)
            .is_some_and(|name| !vm.properties(ModuleId::from_u32(vm.types.declaration(name).module)).is_built_in)
    };
    !vm.properties(method.module).is_built_in
        || !method.primitive
            && (subject.types.iter().all(|&ty| vm.types.is_leaf(ty)) || subject.types.iter().any(is_the_programs))
}

fn callees_of(
    vm: &Vm,
    Probed { ir, analysis, .. }: &Probed,
    in_library: bool,
    context: Option<Type>,
) -> Outcome<Vec<Subject>> {
    let enter = vm.base(ENTER.name)?.ty();
    let mut found = Vec::new();
    for (block, data) in ir
        .blocks
        .iter()
        .filter(|&(block, _)| analysis.is_reached(block) && !(in_library && analysis.is_throwing(block)))
    {
        for call in data.statements.iter().map(|&var| &ir.vars[var]) {
            let Op::Call { passing, .. } = &call.op else { continue };
            let args = analysis.all_at(vm, block, &call.args);
            if args.iter().any(Lattice::is_bottom) {
                continue;
            }
            let Some(types) = positional_types(vm, &args, passing.as_deref().unwrap_or_default()) else {
                found.extend(every_method(vm, args[0].ty(), context)?);
                continue;
            };
            let mut types = Parts::of_types(vm, &types).positional.to_vec();
            if types[0] == enter && types.len() > 2 {
                types.drain(..2);
            }
            for callee in vm.types.members(types[0]).collect::<Vec<_>>() {
                types[0] = callee;
                found.extend(candidate_methods(vm, &types.iter().copied().chain(context).collect::<Vec<_>>())?);
            }
        }
    }
    Ok(found)
}

/// The types of a call's arguments without its keywords, unless a splat leaves their number open.
fn positional_types(vm: &Vm, args: &[Lattice], passing: &[Passing]) -> Option<Vec<Type>> {
    let mut types = Vec::new();
    for (index, arg) in args.iter().enumerate() {
        match passing.get(index) {
            None | Some(Passing::Plain) => types.push(arg.ty()),
            Some(Passing::Splat) => types.extend(arg.items(vm)?.iter().map(Lattice::ty)),
            Some(Passing::Keyword(_) | Passing::KeywordSplat) => {}
        }
    }
    Some(types)
}

/// Each method of a callee, for the types that it declares.
pub(super) fn every_method(vm: &Vm, callee: Type, context: Option<Type>) -> Outcome<Vec<Subject>> {
    let subject = |method: MethodId| {
        let (variables, params) = vm.types.signature_params(vm.method(method).signature);
        let declared = params.iter().map(|&param| match *vm.types.kind(param) {
            TypeKind::Vararg { element, .. } => vm.types.close(&variables, element),
            _ => vm.types.close(&variables, param),
        });
        Subject { found: Some(Match { method, static_params: Vec::new() }), types: declared.chain(context).collect() }
    };
    Ok(vm.methods_of(callee, vm.world())?.into_iter().map(subject).collect())
}
