//! Finds what a call with known argument types runs: dispatch, the overlays' hooks, then the specialization.

use std::cell::RefCell;

use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::{Body, Dispatch, Intrinsic, Match, MethodId, Outcome, Primitive, Type, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::SpecializationId;
use super::assumptions::Worlds;
use crate::calls::Parts;
use crate::{Stage, Vm};

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Target {
    /// It takes as many of the arguments as it has types, which leaves out a context that it has no use for.
    Script(SpecializationId),
    /// It takes the arguments after the callee, up to this count.
    Primitive(&'static Primitive, u32),
    Host(MethodId),
    NoMethod,
    /// An `overdub` that declares no keywords has met a keyword call.
    HookLacksKeywords,
}

/// A splat can pass millions of arguments, and making the code for a call takes about this much for each.
const BYTES_PER_ARGUMENT: usize = 256;

type Answers = FxHashMap<Box<[u32]>, (Target, Worlds)>;

#[derive(Default)]
pub(super) struct Cache(RefCell<Answers>);

impl Vm {
    /// This may load library methods and run transforms, so it may collect garbage.
    pub(crate) fn resolve_call(&self, types: &[Type], reach: Reach, world: World) -> Outcome<Target> {
        let reach_number = match reach {
            Reach::Outer(count) => u32::from(count),
            Reach::Seen => 256,
            Reach::Quiet => 257,
            Reach::Hook => 258,
        };
        let key: SmallVec<[u32; 8]> = types.iter().map(|ty| ty.index()).chain([reach_number]).collect();
        let cache = &self.specializations.resolved.0;
        let cached = cache.borrow_mut().get_mut(&key[..]).map(|(target, worlds)| {
            let valid = worlds.reach(self, world);
            if valid {
                *worlds = worlds.including(world);
            }
            (*target, *worlds, valid)
        });
        if let Some((target, _, true)) = cached {
            return Ok(target);
        }
        self.check_stack()?;
        let _code = self.limits().reserve(types.len() * BYTES_PER_ARGUMENT)?;
        let resolve = || self.without_suspension(|| self.resolve_afresh(types, reach, world));
        let target = self.stats.time(Stage::Specialize, resolve)?;
        // Once the script is stopped, a question about types may have been given up.
        self.check_limits()?;
        if cached.is_none() {
            self.charge_code(2 * (size_of_val(&key[..]) + size_of::<(Box<[u32]>, Target, Worlds)>()));
        }
        let unchanged = cached.filter(|&(earlier, ..)| earlier == target);
        let worlds = unchanged.map_or(Worlds::only(world), |(_, worlds, _)| worlds.including(world));
        cache.borrow_mut().insert(key[..].into(), (target, worlds));
        Ok(target)
    }

    /// The one method for all calls with arguments of these types, some of which are abstract.
    pub(crate) fn resolve_abstract_call(&self, types: &[Type], world: World) -> Outcome<Option<Match>> {
        let cache = &self.specializations.covering;
        if let Some((found, _)) = cache.borrow().get(types).filter(|(_, worlds)| worlds.reach(self, world)) {
            return Ok(found.clone());
        }
        let found = self.stats.time(Stage::Specialize, || self.covering_method(types, world))?;
        self.check_limits()?;
        cache.borrow_mut().insert(types.into(), (found.clone(), Worlds::only(world)));
        Ok(found)
    }

    fn resolve_afresh(&self, types: &[Type], reach: Reach, world: World) -> Outcome<Target> {
        let parts = Parts::of_types(self, types);
        let needs_keywords = parts.keywords.is_some() && reach != Reach::Hook;
        let found = match self.dispatch(&self.dispatch_types(types, world)?, needs_keywords, world)? {
            Dispatch::Found(found) => Some(found),
            Dispatch::NoMethod | Dispatch::Ambiguous(_) => None,
        };
        if let Some(hooked) = self.hooks_around(types, reach, found.as_ref().map(|found| found.method), world)? {
            return Ok(Target::Script(hooked));
        }
        if let Some(intercepted) = self.interception(types, found.as_ref(), world)? {
            return Ok(Target::Script(intercepted));
        }
        match found {
            None => Ok(Target::NoMethod),
            Some(found)
                if self.method(found.method).keywords.is_none()
                    && parts.keywords.is_some()
                    && self.is_overdub(types[0])? =>
            {
                Ok(Target::HookLacksKeywords)
            }
            Some(found) => self.target_for(&found, types, world),
        }
    }

    /// What runs a method that has been picked. No hook sees this call any more.
    pub(crate) fn target_for(&self, found: &Match, types: &[Type], world: World) -> Outcome<Target> {
        let (method, parts) = (self.method(found.method), Parts::of_types(self, types));
        if let Some(declared) = method.keywords.as_ref().filter(|declared| !declared.accepts_others)
            && parts.keyword_names(self).iter().any(|name| !declared.names.contains(name))
        {
            return Ok(Target::NoMethod);
        }
        // Dispatch may have looked through wrappers, but Rust code relies on its signature.
        let is_native = matches!(method.body, Body::Primitive(_) | Body::Host(_));
        if is_native
            && parts.context.is_some()
            && self.types.match_signature(parts.positional, method.signature).is_none()
        {
            return Ok(Target::NoMethod);
        }
        Ok(match method.body {
            Body::Primitive(primitive) => match primitive.intrinsic {
                Intrinsic::Plumbing => Target::Script(self.plumbing_for(primitive, types, world)?),
                _ if primitive.contextual => Target::Primitive(primitive, types.len() as u32),
                _ => Target::Primitive(primitive, parts.positional.len() as u32),
            },
            Body::Host(_) => Target::Host(found.method),
            _ => {
                let dropped = usize::from(method.primitive && parts.context.is_some());
                Target::Script(self.specialize(found, &types[..types.len() - dropped], world)?)
            }
        })
    }
}
