//! Resolves `invoke(f, Tuple{types...}, args...)`, which calls the method for the given types.
//!
//! The types of such a call settle the method. So the call runs a copy of that method's specialization with two more
//! parameters, which is inferred and inlined as any other.

use std::cell::RefCell;

use fourtrack_runtime::ir::Block;
use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Dispatch, Outcome, Type, World};
use rustc_hash::FxHashMap;

use super::target_for;
use crate::Vm;
use crate::arguments::Parts;
use crate::code::{Assumptions, Fact, Specialization, SpecializationId, Target};
use crate::overlay::{dispatch_types, interception};

/// The copies that have been made, by the original and the types of the call of `invoke`.
#[derive(Default)]
pub(crate) struct Invocations(RefCell<FxHashMap<InvocationKey, SpecializationId>>);

type InvocationKey = (SpecializationId, Box<[Type]>);

/// There is none if the arguments are not of the `wanted` types.
pub(crate) fn invoked_target(vm: &Vm, wanted: Type, types: &[Type], world: World) -> Outcome<Option<Target>> {
    let positional = dispatch_types(vm, types, world)?;
    if !vm.types.is_subtype(vm.types.tuple(&positional[1..]), wanted) {
        return Ok(None);
    }
    let (vars, params) = vm.types.open(wanted);
    let declared = vm.types.signature(&vars, &[&positional[..1], vm.types.params(params)].concat());
    let has_keywords = Parts::of_types(vm, types).keywords.is_some();
    let Dispatch::Found(found) = vm.dispatch_as(declared, &positional, has_keywords, world)? else {
        return Ok(Some(Target::NoMethod));
    };
    Ok(Some(match interception(vm, types, Some(&found), world)? {
        Some(intercepted) => Target::Script(intercepted),
        None => target_for(vm, &found, types, world)?,
    }))
}

/// What a call of `invoke` with these types runs, if that is written in the language.
pub(super) fn specialize_invoke(vm: &Vm, types: &[Type], world: World) -> Outcome<Option<SpecializationId>> {
    let wanted = vm.types.as_type_singleton(types[2]).filter(|&ty| vm.types.name_of(ty) == Some(TypeName::TUPLE));
    let Some(wanted) = wanted else { return Ok(None) };
    let call = [&types[1..2], &types[3..]].concat();
    let Some(Target::Script(id)) = invoked_target(vm, wanted, &call, world)? else { return Ok(None) };
    let key = (id, types.into());
    if let Some(&copy) = vm.resolutions.invocations.0.borrow().get(&key) {
        return Ok(Some(copy));
    }
    let original = vm.specializations.get(id);
    let mut ir = original.ir.clone();
    for position in [0, 2] {
        ir.add_param(Block::ENTRY, None);
        ir.blocks[Block::ENTRY].params[position..].rotate_right(1);
    }
    let assumptions = Assumptions::new(world);
    assumptions.add(Fact::Specialization(id));
    // A primitive method takes no context.
    let taken = &types[..original.types.len() + 2];
    let copy = vm
        .specializations
        .add(&vm.code_memory, Specialization::new(vm, None, taken, ir, original.inlining, assumptions));
    vm.resolutions.invocations.0.borrow_mut().insert(key, copy);
    Ok(Some(copy))
}
