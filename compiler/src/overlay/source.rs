//! Overlays that work on the program's source: they get its code with marks, and none of the library's.

use fourtrack_runtime::{Marks, ModuleId, Outcome, Type, World};

use super::context::Layer;
use super::hooks::methods_of_hook;
use super::transform::layers_of;
use crate::Vm;

fn is_source_overlay(vm: &Vm, layer: Layer) -> Outcome<bool> {
    let supertype = vm.library_constant(ModuleId::OVERLAYS, "SourceOverlay")?;
    Ok(vm.types.is_subtype(layer.ty, vm.type_argument(supertype)))
}

/// Whether an overlay has a compile-time hook that gets the code of a module.
pub(super) fn has_hook_for(vm: &Vm, layer: Layer, hook: &'static str, module: ModuleId, world: World) -> Outcome<bool> {
    let has_methods = !methods_of_hook(vm, hook, layer.ty, world)?.is_empty();
    Ok(has_methods && !(vm.properties(module).is_built_in && is_source_overlay(vm, layer)?))
}

/// How the code of a module is lowered for a call with these types.
pub(crate) fn marks_under(vm: &Vm, types: &[Type], module: ModuleId) -> Outcome<Marks> {
    for &(layer, ()) in layers_of(vm, types).iter().filter(|_| !vm.properties(module).is_built_in) {
        if has_hook_for(vm, layer, "transform", module, vm.world())? && is_source_overlay(vm, layer)? {
            return Ok(Marks::With);
        }
    }
    Ok(Marks::Without)
}

/// Whether an overlay may rewrite or redirect the library's code in a call with these types.
pub(super) fn may_change_library(vm: &Vm, types: &[Type]) -> Outcome<bool> {
    for &(layer, ()) in layers_of(vm, types) {
        for hook in ["transform", "intercept_call"] {
            if has_hook_for(vm, layer, hook, ModuleId::BASE, vm.world())? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
