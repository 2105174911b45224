//! Overlays under which values travel in wrappers that the program can't see.
//!
//! `wrapper_type(o)` names the wrappers. Dispatch takes one for its first type parameter, and the method gets it as it
//! is. A primitive would notice, so `intercept_primitive(o, call)` says what runs in place of each.

use std::cell::RefCell;

use fourtrack_runtime::{Body, Intrinsic, Match, Method, Outcome, Type, Value, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::context::Layer;
use crate::Vm;
use crate::calls::Parts;
use crate::specialize::{SpecializationId, Worlds};

#[derive(Default)]
pub(super) struct Cache(RefCell<FxHashMap<Layer, (Option<Type>, Worlds)>>);

type Types = SmallVec<[Type; 8]>;

impl Vm {
    /// The positional types of a call, as dispatch sees them.
    pub(crate) fn dispatch_types(&self, types: &[Type], world: World) -> Outcome<Types> {
        self.unwrapped(Parts::of_types(self, types).positional, self.layers_of(types), world)
    }

    /// The types without the wrappers of these overlays. Those of an outer overlay lie around those of an inner one.
    pub(super) fn unwrapped(&self, types: &[Type], layers: &[(Layer, ())], world: World) -> Outcome<Types> {
        let mut types = Types::from(types);
        for &(layer, ()) in layers {
            let Some(wrapper) = self.wrapper_type(layer, world)? else { continue };
            for ty in types.iter_mut().filter(|ty| self.types.is_leaf(**ty) && self.types.is_subtype(**ty, wrapper)) {
                *ty = self.types.params(*ty).first().copied().filter(|&inner| self.types.is_leaf(inner)).unwrap_or(*ty);
            }
        }
        Ok(types)
    }

    fn wrapper_type(&self, layer: Layer, world: World) -> Outcome<Option<Type>> {
        let cache = &self.overlays.wrapper_types.0;
        if let Some(&(ty, _)) = cache.borrow().get(&layer).filter(|(_, worlds)| worlds.reach(self, world)) {
            return Ok(ty);
        }
        let answer = self.in_world(world, || self.call_compile_time_hook("wrapper_type", layer, &[]))?;
        let ty = answer.map(|answer| self.closed_type("wrapper_type", answer)).transpose()?;
        cache.borrow_mut().insert(layer, (ty, Worlds::only(world)));
        Ok(ty)
    }

    /// What an overlay wants to run in place of a primitive, or of a call that has no method.
    pub(crate) fn interception(
        &self,
        types: &[Type],
        found: Option<&Match>,
        world: World,
    ) -> Outcome<Option<SpecializationId>> {
        let method = found.map(|found| self.method(found.method));
        let is_machinery =
            |body: &Body| matches!(body, Body::Primitive(it) if it.intrinsic == Intrinsic::Plumbing && it.contextual);
        if method.is_some_and(|method| !method.primitive || is_machinery(&method.body)) {
            return Ok(None);
        }
        let (layers, positional) = (self.layers_of(types), Parts::of_types(self, types).positional);
        for (index, &(layer, ())) in layers.iter().enumerate().rev() {
            if self.hook_methods("intercept_primitive", layer.ty, world)?.is_empty() {
                continue;
            }
            let call = self.type_value(self.types.tuple(&self.unwrapped(positional, &layers[..index], world)?));
            let is_written = |body: &Body| !matches!(body, Body::Primitive(_) | Body::Host(_));
            let kind = match method {
                None => "missing",
                Some(Method { body: Body::Host(_), .. }) => "host",
                Some(method) if !is_written(&method.body) => "native",
                Some(method) if self.is_library(method.module) => "library",
                Some(_) => "program",
            };
            let args = [call.into(), Value::symbol(self.symbol(kind)).into()];
            let answer = self.in_world(world, || self.call_compile_time_hook("intercept_primitive", layer, &args))?;
            let Some(answer) = answer.filter(|answer| answer.ty() != Type::NOTHING) else { continue };
            return match found.filter(|found| is_written(&self.method(found.method).body)) {
                Some(found) if answer.as_symbol() == Some(self.symbol("enter")) => {
                    self.specialize(found, types, world).map(Some)
                }
                _ if self.isa(answer, Type::FUNCTION) => self.redirected_call(types, index, answer, world).map(Some),
                _ => {
                    let (overlay, answer) = (self.type_text(layer.ty), self.brief_text(answer));
                    let message =
                        format!("the `intercept_primitive` of {overlay} cannot answer {answer} for a {kind} primitive");
                    Err(self.throw_message("OverlayError", message))
                }
            };
        }
        Ok(None)
    }
}
