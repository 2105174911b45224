//! Finds what a call with known argument types runs: dispatch, the overlays' hooks, then the specialization.

mod bind;
mod invoke;
mod specialize;
mod wrappers;

use std::cell::RefCell;

use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::{Body, Dispatch, Intrinsic, Match, Outcome, Type, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use bind::bind;
pub(crate) use invoke::invoked_target;
pub(crate) use specialize::{forwarding_of, specialize, specialize_top_level};

use crate::arguments::Parts;
use crate::code::{Fact, Target, Worlds, recorded};
use crate::overlay::{dispatch_types, hooks_around, interception, is_overdub, plumbing_for};
use crate::{Stage, Vm};

/// A splat can pass millions of arguments, and making the code for a call takes about this much for each.
const BYTES_PER_ARGUMENT: usize = 256;

type AnswerCache<Key, Answer> = RefCell<FxHashMap<Box<[Key]>, (Answer, Worlds)>>;

/// The calls that have been resolved.
#[derive(Default)]
pub(crate) struct Resolutions {
    /// By the numbers of the types, and then that of the reach.
    exact: AnswerCache<u32, Target>,
    covering: AnswerCache<Type, Option<Match>>,
    invocations: invoke::Invocations,
}

/// This may load library methods and run transforms, so it may collect garbage.
pub(crate) fn resolve_call(vm: &Vm, types: &[Type], reach: Reach, world: World) -> Outcome<Target> {
    let resolve = || resolve_with_cache(vm, types, reach, world);
    recorded(vm, world, resolve, |&target| Fact::Call(types.into(), reach, target))
}

fn resolve_with_cache(vm: &Vm, types: &[Type], reach: Reach, world: World) -> Outcome<Target> {
    let reach_number = match reach {
        Reach::Outer(count) => u32::from(count),
        Reach::Seen => 256,
        Reach::Quiet => 257,
        Reach::Hook => 258,
    };
    let key: SmallVec<[u32; 8]> = types.iter().map(|ty| ty.index()).chain([reach_number]).collect();
    let cache = &vm.resolutions.exact;
    let cached = cache.borrow_mut().get_mut(&key[..]).map(|(target, worlds)| {
        let valid = worlds.reach(vm, world);
        if valid {
            *worlds = worlds.including(world);
        }
        (*target, *worlds, valid)
    });
    if let Some((target, _, true)) = cached {
        return Ok(target);
    }
    vm.check_stack()?;
    let _code = vm.limits().reserve(types.len() * BYTES_PER_ARGUMENT)?;
    let resolve = || vm.without_suspension(|| resolve_afresh(vm, types, reach, world));
    let target = vm.stats.time(Stage::Specialize, resolve)?;
    // Once the script is stopped, a question about types may have been given up.
    vm.check_limits()?;
    if cached.is_none() {
        vm.code_memory.charge(2 * (size_of_val(&key[..]) + size_of::<(Box<[u32]>, Target, Worlds)>()));
    }
    let unchanged = cached.filter(|&(earlier, ..)| earlier == target);
    let worlds = unchanged.map_or(Worlds::only(world), |(_, worlds, _)| worlds.including(world));
    cache.borrow_mut().insert(key[..].into(), (target, worlds));
    Ok(target)
}

/// The one method for all calls with arguments of these types, some of which are abstract.
pub(crate) fn resolve_abstract_call(vm: &Vm, types: &[Type], world: World) -> Outcome<Option<Match>> {
    let cache = &vm.resolutions.covering;
    if let Some((found, _)) = cache.borrow().get(types).filter(|(_, worlds)| worlds.reach(vm, world)) {
        return Ok(found.clone());
    }
    let found = vm.stats.time(Stage::Specialize, || vm.covering_method(types, world))?;
    vm.check_limits()?;
    cache.borrow_mut().insert(types.into(), (found.clone(), Worlds::only(world)));
    Ok(found)
}

fn resolve_afresh(vm: &Vm, types: &[Type], reach: Reach, world: World) -> Outcome<Target> {
    let parts = Parts::of_types(vm, types);
    let needs_keywords = parts.keywords.is_some() && reach != Reach::Hook;
    let dispatched = dispatch_types(vm, types, world)?;
    let found = match vm.dispatch(&dispatched, needs_keywords, world)? {
        Dispatch::Found(found) => Some(found),
        Dispatch::NoMethod | Dispatch::Ambiguous(_) => None,
    };
    if let Some(hooked) = hooks_around(vm, types, reach, found.as_ref(), world)? {
        return Ok(Target::Script(hooked));
    }
    if let Some(intercepted) = interception(vm, types, found.as_ref(), world)? {
        return Ok(Target::Script(intercepted));
    }
    if reach != Reach::Hook
        && let Some(unwrapping) = wrappers::method_for_items(vm, &dispatched, needs_keywords, found.as_ref(), world)?
    {
        return target_for(vm, &unwrapping, types, world);
    }
    match found {
        None => Ok(Target::NoMethod),
        Some(found)
            if vm.method(found.method).keywords.is_none() && parts.keywords.is_some() && is_overdub(vm, types[0])? =>
        {
            Ok(Target::HookLacksKeywords)
        }
        Some(found) => target_for(vm, &found, types, world),
    }
}

/// What runs a method that has been picked. No hook sees this call any more.
pub(crate) fn target_for(vm: &Vm, found: &Match, types: &[Type], world: World) -> Outcome<Target> {
    let method = vm.method(found.method);
    let parts = Parts::of_types(vm, types);
    if let Some(declared) = method.keywords.as_ref().filter(|declared| !declared.accepts_others)
        && parts.keyword_names(vm).iter().any(|name| !declared.names.contains(name))
    {
        return Ok(Target::NoMethod);
    }
    // Dispatch may have looked through wrappers, but Rust code relies on its signature.
    let is_native = matches!(method.body, Body::Primitive(_) | Body::Host(_));
    if is_native && parts.context.is_some() && vm.types.match_signature(parts.positional, method.signature).is_none() {
        return Ok(Target::NoMethod);
    }
    Ok(match method.body {
        Body::Primitive(primitive) => match primitive.intrinsic {
            Intrinsic::Plumbing => Target::Script(plumbing_for(vm, primitive, types, world)?),
            _ if primitive.name == "invoke"
                && let Some(id) = invoke::specialize_invoke(vm, types, world)? =>
            {
                Target::Script(id)
            }
            _ if primitive.contextual => Target::Primitive(primitive, types.len() as u32),
            _ => Target::Primitive(primitive.for_count(parts.positional.len() - 1), parts.positional.len() as u32),
        },
        Body::Host(_) => Target::Host(found.method),
        _ => {
            let dropped = usize::from(method.primitive && parts.context.is_some());
            Target::Script(specialize(vm, found, &types[..types.len() - dropped], world)?)
        }
    })
}
