//! Defines structs, abstract types and primitive types, in three steps: a supertype or a field may mention the new type.

use std::cell::Cell;
use std::rc::Rc;

use fourtrack_lang::Span;
use fourtrack_runtime::metadata::{MetadataTracer, Traceable};
use fourtrack_runtime::types::{Category, Field, Role, TypeKind, TypeName, Types};
use fourtrack_runtime::{BindingId, Meaning, Outcome, Type, Value};

use super::constructors::add_default_constructors;
use super::globals::define_constant;
use crate::Vm;

/// What the syntax says about a type.
pub struct TypePlan {
    pub binding: BindingId,
    pub category: Category,
    /// Their types are not known yet.
    pub fields: Vec<Field>,
    pub always_set: usize,
    pub default_constructors: bool,
    pub span: Span,
    /// The type that is being defined, and whether it has its supertype. No step can be applied to another type.
    pub progress: Cell<Option<(TypeName, bool)>>,
}

impl Traceable for TypePlan {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.binding.trace(tracer);
        self.fields.trace(tracer);
        self.span.trace(tracer);
        self.progress.get().map(|(name, _)| name).trace(tracer);
    }
}

fn plan_of(vm: &Vm, handle: Value) -> Outcome<Rc<TypePlan>> {
    vm.as_handle(handle).ok_or_else(|| out_of_turn(vm))
}

fn out_of_turn(vm: &Vm) -> fourtrack_runtime::Thrown {
    vm.argument_error("no type definition is at this step")
}

pub fn begin(vm: &Vm, handle: Value, params: &[Value]) -> Outcome<Value> {
    let plan = plan_of(vm, handle)?;
    let binding = vm.binding(plan.binding);
    let params = params.iter().filter_map(|&param| vm.as_type(param)).collect::<Vec<_>>();
    let _types = vm.limits().reserve(Types::bytes_to_bind(params.len()))?;
    if let Some(index) = (0..params.len()).find(|&index| params[..index].contains(&params[index])) {
        return Err(vm.error(format!("the type parameter {} is repeated", vm.type_text(params[index]))));
    }
    let name = vm.types.declare(binding.name, binding.module.as_u32(), plan.category, Role::Type, &params);
    plan.progress.set(Some((name, false)));
    let wrapper = vm.type_value(vm.types.declaration(name).wrapper);
    // The library's declarations that the fields load may mention this one.
    if vm.properties(binding.module).is_lazy { define_constant(vm, plan.binding, wrapper) } else { Ok(wrapper) }
}

pub fn set_supertype(vm: &Vm, handle: Value, supertype: Value) -> Outcome<Value> {
    let plan = plan_of(vm, handle)?;
    let Some((name, false)) = plan.progress.take() else { return Err(out_of_turn(vm)) };
    let own = vm.text(vm.binding(plan.binding).name);
    let no_type = || vm.error(format!("invalid subtyping in definition of {own}: the supertype must be a type"));
    vm.types
        .set_supertype(name, vm.as_type(supertype).ok_or_else(no_type)?)
        .map_err(|fault| vm.throw_type_fault(fault))?;
    plan.progress.set(Some((name, true)));
    Ok(Value::NOTHING)
}

pub fn finish(vm: &Vm, handle: Value, field_types: &[Value]) -> Outcome<Value> {
    let plan = plan_of(vm, handle)?;
    let (Some((mut name, true)), true) = (plan.progress.take(), field_types.len() == plan.fields.len()) else {
        return Err(out_of_turn(vm));
    };
    let own = vm.text(vm.binding(plan.binding).name);
    let params = &vm.types.declaration(name).params;
    let field = |(&planned, &value): (&Field, &Value)| {
        let ty = vm
            .as_type(value)
            .filter(|&ty| !vm.types.is_vararg(ty) && !vm.types.has_free_vars(vm.types.close(params, ty)));
        Ok(Field { ty: ty.ok_or_else(|| vm.type_error(own, "type definition", Type::TYPE, value))?, ..planned })
    };
    vm.types.set_fields(name, plan.fields.iter().zip(field_types).map(field).collect::<Outcome<_>>()?, plan.always_set);

    // Running the same definition again keeps the type, and so its instances and its methods.
    let former = || super::reloading::former_value(vm, plan.binding).map(Meaning::Constant);
    if let Some(Meaning::Constant(old)) = vm.meaning(plan.binding).or_else(former)
        && let Some(old) = vm
            .as_type(old)
            .and_then(|old| vm.types.name_of(old).filter(|&name| vm.types.declaration(name).wrapper == old))
        && (Likeness { vm, old, new: name }).of_declarations()
    {
        name = old;
    }
    vm.check_limits()?;
    define_constant(vm, plan.binding, vm.type_value(vm.types.declaration(name).wrapper))?;
    if plan.default_constructors {
        add_default_constructors(vm, name, plan.span);
    }
    Ok(Value::NOTHING)
}

/// Compares two declarations, taking each one's mentions of itself as alike.
struct Likeness<'a> {
    vm: &'a Vm,
    old: TypeName,
    new: TypeName,
}

impl Likeness<'_> {
    fn of_declarations(&self) -> bool {
        let types = &self.vm.types;
        let [old, new] = [self.old, self.new].map(|name| types.declaration(name));
        let same_field = |(a, b): (&Field, &Field)| Field { ty: b.ty, ..*a } == *b && self.of(a.ty, b.ty);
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
        self.vm.meter().spend(1);
        match (self.vm.types.kind(old), self.vm.types.kind(new)) {
            _ if old == new => true,
            _ if self.vm.meter().is_stopped() => false,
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
