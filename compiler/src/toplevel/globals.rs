//! Declares constants, typed globals and functions, where what the name means already allows it.

use fourtrack_runtime::{BindingId, Meaning, Outcome, Resolved, Thrown, Type, Value};

use crate::Vm;

pub fn qualified_name(vm: &Vm, binding: BindingId) -> String {
    let binding = vm.binding(binding);
    format!("{}.{}", vm.module_path(binding.module), vm.text(binding.name))
}

fn already_declared(vm: &Vm, binding: BindingId, wanted: &str, meaning: Meaning) -> Thrown {
    let found = match meaning {
        Meaning::Variable(_) => "global",
        Meaning::Constant(_) => "constant",
        Meaning::Import { .. } => "as an import",
    };
    vm.error(format!("cannot declare {} {wanted}; it was already declared {found}", qualified_name(vm, binding)))
}

/// What a name is declared to be. Lowering declares a variable ahead of its assignment, which binds nobody yet.
fn firm_meaning(vm: &Vm, binding: BindingId) -> Outcome<Option<Meaning>> {
    vm.check_redefinable(binding)?;
    let is_firm =
        |&meaning: &Meaning| meaning != Meaning::Variable(Type::ANY) || !vm.binding(binding).value.get().is_unset();
    Ok(vm.meaning_to_replace(binding)?.filter(is_firm))
}

pub fn define_constant(vm: &Vm, binding: BindingId, value: Value) -> Outcome<Value> {
    match firm_meaning(vm, binding)? {
        Some(Meaning::Constant(old)) if vm.identical(old, value) => {}
        None | Some(Meaning::Constant(_)) => vm.set_meaning(binding, Meaning::Constant(value)),
        Some(meaning) => return Err(already_declared(vm, binding, "constant", meaning)),
    }
    Ok(value)
}

/// `global name::ty`.
pub fn declare_global(vm: &Vm, binding: BindingId, ty: Type) -> Outcome<()> {
    match firm_meaning(vm, binding)? {
        None => vm.set_meaning(binding, Meaning::Variable(ty)),
        Some(Meaning::Variable(old)) if vm.types.is_equal(old, ty) => {}
        Some(Meaning::Variable(_)) => {
            let name = qualified_name(vm, binding);
            return Err(vm.error(format!(
                "cannot set type for global {name}. It already has a value or is already set to a different type."
            )));
        }
        Some(meaning) => return Err(already_declared(vm, binding, "global", meaning)),
    }
    Ok(())
}

/// The function or the type that a method of this name extends, which is a new function if there is none.
pub fn declare_function(vm: &Vm, id: BindingId) -> Outcome<Value> {
    let binding = vm.binding(id);
    let meaning = firm_meaning(vm, id)?;
    let name = vm.text(binding.name);
    let is_type = |value: Value| vm.as_type(value).is_some();
    // A lower-case name is no type, and looking it up would load a function that is about to be hidden.
    let is_lazy = vm.properties(binding.module).is_lazy;
    let visible = match meaning.is_some() || is_lazy || name.starts_with(char::is_uppercase) {
        true => vm.resolve(id, vm.latest_world())?,
        false => Resolved::Undefined,
    };
    match (meaning, visible) {
        (_, Resolved::Constant(value)) if is_type(value) || is_lazy => Ok(value),
        (Some(Meaning::Import { from, extendable: false }), _) => {
            let function = qualified_name(vm, from);
            Err(vm.error(format!(
                "invalid method definition: function {function} must be explicitly imported to be extended"
            )))
        }
        (Some(_), Resolved::Constant(value)) if vm.singleton(value.ty()).is_some() && value != Value::NOTHING => {
            Ok(value)
        }
        (Some(_), _) => Err(vm.error(format!("cannot define function {name}; it already has a value"))),
        (None, _) => {
            let former = super::reloading::former_value(vm, id).filter(|&value| !is_type(value));
            define_constant(vm, id, former.unwrap_or_else(|| vm.new_function(binding.name, binding.module)))
        }
    }
}
