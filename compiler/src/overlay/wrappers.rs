//! Overlays under which values travel in wrappers that the program can't see.
//!
//! `wrapper_type(o)` names the wrappers. Dispatch takes one for its first type parameter, and the method gets it as it
//! is. A primitive would notice, so `intercept_primitive(o, call)` says what runs in place of each.
//! `intercept_call` says the same for methods, whether or not their calls are shown.

use std::cell::RefCell;

use fourtrack_runtime::{Body, Intrinsic, Match, Method, Outcome, Type, Value, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::context::Layer;
use super::hooks::methods_of_hook;
use super::plumbing::redirected_call;
use super::source::has_hook_for;
use super::transform::{call_compile_time_hook, layers_of};
use crate::Vm;
use crate::arguments::Parts;
use crate::code::{SpecializationId, Worlds};
use crate::overlay::Compiler;

#[derive(Default)]
pub(super) struct WrapperTypeCache(pub RefCell<FxHashMap<Layer, (Option<Type>, Worlds)>>);

type DispatchTypes = SmallVec<[Type; 8]>;

/// The positional types of a call, as dispatch sees them.
pub(crate) fn dispatch_types(vm: &Vm, types: &[Type], world: World) -> Outcome<DispatchTypes> {
    unwrapped(vm, Parts::of_types(vm, types).positional, layers_of(vm, types), world)
}

/// The types without the wrappers of these overlays. Those of an outer overlay lie around those of an inner one.
pub(super) fn unwrapped(vm: &Vm, types: &[Type], layers: &[(Layer, ())], world: World) -> Outcome<DispatchTypes> {
    let mut types = DispatchTypes::from(types);
    for &(layer, ()) in layers {
        let Some(wrapper) = wrapper_type_of(vm, layer, world)? else { continue };
        for ty in types.iter_mut().filter(|ty| vm.types.is_leaf(**ty) && vm.types.is_subtype(**ty, wrapper)) {
            *ty = vm.types.params(*ty).first().copied().filter(|&inner| vm.types.is_leaf(inner)).unwrap_or(*ty);
        }
    }
    Ok(types)
}

fn wrapper_type_of(vm: &Vm, layer: Layer, world: World) -> Outcome<Option<Type>> {
    let cache = &vm.overlays.wrapper_types.0;
    if let Some(&(ty, _)) = cache.borrow().get(&layer).filter(|(_, worlds)| worlds.reach(vm, world)) {
        return Ok(ty);
    }
    let answer = vm.in_world(world, || call_compile_time_hook(vm, "wrapper_type", layer, &[]))?;
    let ty = answer.map(|answer| vm.closed_type("wrapper_type", answer)).transpose()?;
    cache.borrow_mut().insert(layer, (ty, Worlds::only(world)));
    Ok(ty)
}

/// What an overlay wants to run in place of a primitive, or of a call that has no method.
pub(crate) fn interception(
    vm: &Vm,
    types: &[Type],
    found: Option<&Match>,
    world: World,
) -> Outcome<Option<SpecializationId>> {
    let method = found.map(|found| vm.method(found.method));
    let is_machinery =
        |body: &Body| matches!(body, Body::Primitive(it) if it.intrinsic == Intrinsic::Plumbing && it.contextual);
    if method.is_some_and(|method| !method.primitive || is_machinery(&method.body)) {
        return Ok(None);
    }
    let layers = layers_of(vm, types);
    let positional = Parts::of_types(vm, types).positional;
    for (index, &(layer, ())) in layers.iter().enumerate().rev() {
        if methods_of_hook(vm, "intercept_primitive", layer.ty, world)?.is_empty() {
            continue;
        }
        let call = vm.type_value(vm.types.tuple(&unwrapped(vm, positional, &layers[..index], world)?));
        let kind = match method {
            None => "missing",
            Some(Method { body: Body::Host(_), .. }) => "host",
            Some(method) if !is_written(&method.body) => "native",
            Some(method) if vm.properties(method.module).is_built_in => "library",
            Some(_) => "program",
        };
        let args = [call.into(), Value::symbol(vm.symbol(kind)).into()];
        let answer = vm.in_world(world, || call_compile_time_hook(vm, "intercept_primitive", layer, &args))?;
        let Some(answer) = answer.filter(|answer| answer.ty() != Type::NOTHING) else { continue };
        let found = found.filter(|found| is_written(&vm.method(found.method).body));
        return follow_answer(vm, "intercept_primitive", answer, types, index, found, world).map(Some);
    }
    Ok(None)
}

/// What the overlay at `index` wants to run in place of a method that is written in the language.
pub(super) fn call_interception(
    vm: &Vm,
    types: &[Type],
    index: usize,
    found: &Match,
    world: World,
) -> Outcome<Option<SpecializationId>> {
    let layers = layers_of(vm, types);
    let layer = layers[index].0;
    let parts = Parts::of_types(vm, types);
    let method = vm.method(found.method);
    if !is_written(&method.body) || !has_hook_for(vm, layer, "intercept_call", method.module, world)? {
        return Ok(None);
    }
    let call = vm.type_value(vm.types.tuple(&unwrapped(vm, parts.positional, &layers[..=index], world)?));
    let kind = match (method.primitive, parts.keywords) {
        (true, _) if vm.properties(method.module).is_built_in => "library",
        (true, _) => "program",
        (false, Some(_)) => "keywords",
        (false, None) => "method",
    };
    let args = [call.into(), Value::symbol(vm.symbol(kind)).into()];
    let answer = vm.in_world(world, || call_compile_time_hook(vm, "intercept_call", layer, &args))?;
    let answer = answer.filter(|answer| answer.ty() != Type::NOTHING);
    answer.map(|answer| follow_answer(vm, "intercept_call", answer, types, index, Some(found), world)).transpose()
}

fn is_written(body: &Body) -> bool {
    !matches!(body, Body::Primitive(_) | Body::Host(_))
}

/// `found` is the method, if it has a body to enter.
fn follow_answer(
    vm: &Vm,
    hook: &str,
    answer: Value,
    types: &[Type],
    index: usize,
    found: Option<&Match>,
    world: World,
) -> Outcome<SpecializationId> {
    match found {
        Some(found) if answer.as_symbol() == Some(vm.symbol("enter")) => vm.specialize(found, types, world),
        _ if vm.isa(answer, Type::FUNCTION) => redirected_call(vm, types, index, answer, world),
        _ => {
            let overlay = vm.type_text(layers_of(vm, types)[index].0.ty);
            let callee = vm.type_text(types[0]);
            let message = format!("the `{hook}` of {overlay} cannot answer {} for {callee}", vm.brief_text(answer));
            Err(vm.throw_message("OverlayError", message))
        }
    }
}

/// How many of these overlays lie at or outside the innermost that has wrappers.
pub(super) fn wrapping_depth<T>(vm: &Vm, layers: &[(Layer, T)], world: World) -> Outcome<usize> {
    let mut depth = 0;
    for (count, (layer, _)) in (1..).zip(layers) {
        if !methods_of_hook(vm, "wrapper_type", layer.ty, world)?.is_empty() {
            depth = count;
        }
    }
    Ok(depth)
}
