//! Lets a method for a `Vector`, a `Dict` or a `Set` take a value that only wraps one:
//! the copy of a host's field, a lazy vector or a lent slice.

use fourtrack_runtime::{Dispatch, Match, ModuleId, Outcome, Type, World};

use crate::Vm;

const RESIZABLE_WRAPPERS: [&str; 4] = ["FieldArray", "FieldDict", "FieldSet", "LazyVector"];

/// The method that unwraps the arguments and calls again, if that reaches a method which the call has missed.
/// `found` is what it has reached. The library's general methods are right for the wrappers, and so are kept.
pub(super) fn method_for_items(
    vm: &Vm,
    types: &[Type],
    has_keywords: bool,
    found: Option<&Match>,
    world: World,
) -> Outcome<Option<Match>> {
    let has_resizable = types[1..].iter().any(|&ty| items_type(vm, ty, &RESIZABLE_WRAPPERS).is_some());
    let lent = |ty: Type| items_type(vm, ty, &["LentVector"]);
    if !has_resizable && (found.is_some() || types[1..].iter().all(|&ty| lent(ty).is_none())) {
        return Ok(None);
    }
    let args = types[1..].iter().map(|&ty| items_type(vm, ty, &RESIZABLE_WRAPPERS).or(lent(ty)).unwrap_or(ty));
    let unwrapped: Vec<Type> = [types[0]].into_iter().chain(args).collect();
    let Dispatch::Found(other) = vm.dispatch(&unwrapped, has_keywords, world)? else { return Ok(None) };
    let is_librarys = vm.properties(vm.method(other.method).module).is_built_in;
    // What the library has only for a `Vector` would resize a loan.
    if found.map_or(is_librarys && !has_resizable, |found| is_librarys || found.method == other.method) {
        return Ok(None);
    }
    let stand_in = vm.as_type(vm.base("AnyCallee")?).unwrap_or(Type::ANY);
    Ok(if let Dispatch::Found(found) = vm.dispatch(&[stand_in], false, world)? { Some(found) } else { None })
}

/// The type of the container within one of these wrappers of `Base`.
fn items_type(vm: &Vm, ty: Type, wrappers: &[&str]) -> Option<Type> {
    let declaration = vm.types.declaration(vm.types.name_of(ty)?);
    let is_wrapper = declaration.module == ModuleId::BASE.as_u32() && wrappers.contains(&vm.text(declaration.name));
    is_wrapper.then(|| vm.types.field_types(ty)[0])
}
