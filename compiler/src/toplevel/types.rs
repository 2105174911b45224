//! Defines structs, abstract types and primitive types, in three steps: a supertype or a field may mention the new type.

use std::cell::Cell;
use std::rc::Rc;

use fourtrack_lang::Span;
use fourtrack_runtime::types::{Category, Field, Role, TypeKind, TypeName, Types};
use fourtrack_runtime::{BindingId, Meaning, Outcome, Runtime, Symbol, Type, Value};

use super::constructors::add_default_constructors;
use super::globals::define_constant;

/// What the syntax says about a type.
pub struct TypePlan {
    pub binding: BindingId,
    pub category: Category,
    /// Each name, and whether it is `const`.
    pub fields: Vec<(Symbol, bool)>,
    pub always_set: usize,
    pub default_constructors: bool,
    pub span: Span,
    /// The type that is being defined, and whether it has its supertype. No step can be applied to another type.
    pub progress: Cell<Option<(TypeName, bool)>>,
}

fn plan_of(rt: &Runtime, handle: Value) -> Outcome<Rc<TypePlan>> {
    rt.as_handle(handle).ok_or_else(|| out_of_turn(rt))
}

fn out_of_turn(rt: &Runtime) -> fourtrack_runtime::Thrown {
    rt.argument_error("no type definition is at this step")
}

pub fn begin(rt: &Runtime, handle: Value, params: &[Value]) -> Outcome<Value> {
    let plan = plan_of(rt, handle)?;
    let (binding, params) =
        (rt.binding(plan.binding), params.iter().filter_map(|&param| rt.as_type(param)).collect::<Vec<_>>());
    let _types = rt.limits().reserve(Types::bytes_to_bind(params.len()))?;
    if let Some(index) = (0..params.len()).find(|&index| params[..index].contains(&params[index])) {
        return Err(rt.error(format!("the type parameter {} is repeated", rt.type_text(params[index]))));
    }
    let name = rt.types.declare(binding.name, binding.module.as_u32(), plan.category, Role::Type, &params);
    plan.progress.set(Some((name, false)));
    let wrapper = rt.type_value(rt.types.declaration(name).wrapper);
    // The library's declarations that the fields load may mention this one.
    if rt.is_library(binding.module) { define_constant(rt, plan.binding, wrapper) } else { Ok(wrapper) }
}

pub fn set_supertype(rt: &Runtime, handle: Value, supertype: Value) -> Outcome<Value> {
    let plan = plan_of(rt, handle)?;
    let Some((name, false)) = plan.progress.take() else { return Err(out_of_turn(rt)) };
    let own = rt.text(rt.binding(plan.binding).name);
    let no_type = || rt.error(format!("invalid subtyping in definition of {own}: the supertype must be a type"));
    rt.types
        .set_supertype(name, rt.as_type(supertype).ok_or_else(no_type)?)
        .map_err(|fault| rt.throw_type_fault(fault))?;
    plan.progress.set(Some((name, true)));
    Ok(Value::NOTHING)
}

pub fn finish(rt: &Runtime, handle: Value, field_types: &[Value]) -> Outcome<Value> {
    let plan = plan_of(rt, handle)?;
    let (Some((mut name, true)), true) = (plan.progress.take(), field_types.len() == plan.fields.len()) else {
        return Err(out_of_turn(rt));
    };
    let (own, params) = (rt.text(rt.binding(plan.binding).name), &rt.types.declaration(name).params);
    let field = |(&(name, constant), &value): (&(Symbol, bool), &Value)| {
        let ty = rt
            .as_type(value)
            .filter(|&ty| !rt.types.is_vararg(ty) && !rt.types.has_free_vars(rt.types.close(params, ty)));
        Ok(Field { name, constant, ty: ty.ok_or_else(|| rt.type_error(own, "type definition", Type::TYPE, value))? })
    };
    rt.types.set_fields(name, plan.fields.iter().zip(field_types).map(field).collect::<Outcome<_>>()?, plan.always_set);

    // Running the same definition again keeps the type, and so its instances and its methods.
    if let Some(Meaning::Constant(old)) = rt.meaning(plan.binding)
        && let Some(old) = rt
            .as_type(old)
            .and_then(|old| rt.types.name_of(old).filter(|&name| rt.types.declaration(name).wrapper == old))
        && (Likeness { rt, old, new: name }).of_declarations()
    {
        name = old;
    }
    rt.check_limits()?;
    define_constant(rt, plan.binding, rt.type_value(rt.types.declaration(name).wrapper))?;
    if plan.default_constructors {
        add_default_constructors(rt, name, plan.span);
    }
    Ok(Value::NOTHING)
}

/// Compares two declarations, taking each one's mentions of itself as alike.
struct Likeness<'a> {
    rt: &'a Runtime,
    old: TypeName,
    new: TypeName,
}

impl Likeness<'_> {
    fn of_declarations(&self) -> bool {
        let types = &self.rt.types;
        let [old, new] = [self.old, self.new].map(|name| types.declaration(name));
        let same_field = |(a, b): (&Field, &Field)| (a.name, a.constant) == (b.name, b.constant) && self.of(a.ty, b.ty);
        (old.name, old.module, old.category, &old.params, old.always_set)
            == (new.name, new.module, new.category, &new.params, new.always_set)
            && self.of(types.supertype(old.wrapper), types.supertype(new.wrapper))
            && old.fields.len() == new.fields.len()
            && old.fields.iter().zip(&new.fields).all(same_field)
    }

    fn of(&self, old: Type, new: Type) -> bool {
        let all = |old: &[Type], new: &[Type]| {
            old.len() == new.len() && old.iter().zip(new).all(|(&old, &new)| self.of(old, new))
        };
        self.rt.meter().spend(1);
        match (self.rt.types.kind(old), self.rt.types.kind(new)) {
            _ if old == new => true,
            _ if self.rt.meter().is_stopped() => false,
            (TypeKind::Data { name: a, params: old }, TypeKind::Data { name: b, params: new }) => {
                (a == b || (*a, *b) == (self.old, self.new)) && all(old, new)
            }
            (TypeKind::Union(old), TypeKind::Union(new)) => {
                old.len() == new.len() && old.iter().all(|&old| new.iter().any(|&new| self.of(old, new)))
            }
            (&TypeKind::UnionAll { var: a, body: old }, &TypeKind::UnionAll { var: b, body: new }) => {
                all(&[a, old], &[b, new])
            }
            _ => false,
        }
    }
}
