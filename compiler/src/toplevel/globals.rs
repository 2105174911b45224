//! Declares constants, typed globals and functions, where what the name means already allows it.

use fourtrack_runtime::{BindingId, Meaning, Outcome, Resolved, Runtime, Thrown, Type, Value};

pub fn qualified_name(rt: &Runtime, binding: BindingId) -> String {
    let binding = rt.binding(binding);
    format!("{}.{}", rt.module_path(binding.module), rt.text(binding.name))
}

fn already_declared(rt: &Runtime, binding: BindingId, wanted: &str, meaning: Meaning) -> Thrown {
    let found = match meaning {
        Meaning::Variable(_) => "global",
        Meaning::Constant(_) => "constant",
        Meaning::Import { .. } => "as an import",
    };
    rt.error(format!("cannot declare {} {wanted}; it was already declared {found}", qualified_name(rt, binding)))
}

/// What a name is declared to be. Lowering declares a variable ahead of its assignment, which binds nobody yet.
fn firm_meaning(rt: &Runtime, binding: BindingId) -> Outcome<Option<Meaning>> {
    let is_firm =
        |&meaning: &Meaning| meaning != Meaning::Variable(Type::ANY) || !rt.binding(binding).value.get().is_unset();
    Ok(rt.meaning_to_replace(binding)?.filter(is_firm))
}

pub fn define_constant(rt: &Runtime, binding: BindingId, value: Value) -> Outcome<Value> {
    match firm_meaning(rt, binding)? {
        Some(Meaning::Constant(old)) if rt.identical(old, value) => {}
        None | Some(Meaning::Constant(_)) => rt.set_meaning(binding, Meaning::Constant(value)),
        Some(meaning) => return Err(already_declared(rt, binding, "constant", meaning)),
    }
    Ok(value)
}

/// `global name::ty`.
pub fn declare_global(rt: &Runtime, binding: BindingId, ty: Type) -> Outcome<()> {
    match firm_meaning(rt, binding)? {
        None => rt.set_meaning(binding, Meaning::Variable(ty)),
        Some(Meaning::Variable(old)) if rt.types.is_equal(old, ty) => {}
        Some(Meaning::Variable(_)) => {
            let name = qualified_name(rt, binding);
            return Err(rt.error(format!(
                "cannot set type for global {name}. It already has a value or is already set to a different type."
            )));
        }
        Some(meaning) => return Err(already_declared(rt, binding, "global", meaning)),
    }
    Ok(())
}

/// The function or the type that a method of this name extends, which is a new function if there is none.
pub fn declare_function(rt: &Runtime, id: BindingId) -> Outcome<Value> {
    let (binding, meaning) = (rt.binding(id), firm_meaning(rt, id)?);
    let name = rt.text(binding.name);
    let is_type = |value: Value| rt.as_type(value).is_some();
    // A lower-case name is no type, and looking it up would load a function that is about to be hidden.
    let is_library = rt.is_library(binding.module);
    let visible = match meaning.is_some() || is_library || name.starts_with(char::is_uppercase) {
        true => rt.resolve(id, rt.latest_world())?,
        false => Resolved::Undefined,
    };
    match (meaning, visible) {
        (_, Resolved::Constant(value)) if is_type(value) || is_library => Ok(value),
        (Some(Meaning::Import { from, extendable: false }), _) => {
            let function = qualified_name(rt, from);
            Err(rt.error(format!(
                "invalid method definition: function {function} must be explicitly imported to be extended"
            )))
        }
        (Some(_), Resolved::Constant(value)) if rt.singleton(value.ty()).is_some() && value != Value::NOTHING => {
            Ok(value)
        }
        (Some(_), _) => Err(rt.error(format!("cannot define function {name}; it already has a value"))),
        (None, _) => define_constant(rt, id, rt.new_function(binding.name, binding.module)),
    }
}
