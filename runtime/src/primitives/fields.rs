//! Making tuples and structs, and reading and writing their fields and the globals of modules.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::atomics::wrong_ordering;
use super::{CHECKED, module, symbol};
use crate::types::TypeKind;
use crate::{NoGc, Outcome, Runtime, Symbol, Thrown, Type, Value, primitives};

primitives! {
    pub(super) static FIELD_PRIMITIVES;
    TUPLE "tuple" [Rest(Type::ANY)] -> Is(Type::TUPLE), Pure, as Tuple => |rt, a| Ok(rt.tuple(a));
    /// All but the first item.
    TUPLE_TAIL "tuple_tail" [Is(Type::TUPLE)] -> Is(Type::TUPLE), Pure, as TupleTail
        => |rt, a| Ok(rt.tuple(rt.tuple_items(a[0]).expect(CHECKED).get(1..).unwrap_or_default()));
    /// From a tuple of symbols and a tuple of values.
    NAMED_TUPLE "named_tuple" [Is(Type::TUPLE), Is(Type::TUPLE)] -> Is(Type::NAMED_TUPLE), Checked, as NamedTuple => named_tuple;
    /// The second's values win, in the first's places.
    MERGE_NAMED "merge_named" [Is(Type::NAMED_TUPLE), Is(Type::NAMED_TUPLE)] -> Is(Type::NAMED_TUPLE), Pure, as MergeNamed => merge_named;
    /// An instance of a struct, from values that already have the fields' types.
    NEW_STRUCT "new_struct" [Any, Rest(Type::ANY)] -> Instance, Any, as NewStruct => new_struct;
    /// A closure, from its type without parameters and what it captures. Their types become the parameters.
    CLOSURE "new_closure" [Is(Type::TYPE), Rest(Type::ANY)] -> Instance, Checked, as Closure => closure;
    /// See [`Primitive::for_count`](crate::Primitive::for_count) for further arguments, here and below.
    GETFIELD "getfield" [Any, Any, Rest(Type::ANY)] -> Is(Type::ANY), Any, as GetField => get_field;
    SETFIELD "setfield!" [Any, Any, Any, Rest(Type::ANY)] -> Is(Type::ANY), Any, as SetField => |rt, a| assign_field(rt, a, false);
    IS_DEFINED "isdefined" [Any, Any] -> Is(Type::BOOL), Reads, as IsDefined => is_defined;
    FIELD_COUNT "nfields" [Any] -> Is(Type::INT64), Pure, as FieldCount
        => |rt, a| Ok(Value::int(rt.layout(a[0].ty()).fields.len() as i64));
    GET_GLOBAL "getglobal" [Is(Type::MODULE), Is(Type::SYMBOL)] -> Is(Type::ANY), Any
        => |rt, a| rt.global(rt.binding_of(module(a[0]), symbol(a[1])));
}

impl Runtime {
    /// The index from 0 of the field of `ty` that a symbol, or an `Int` from 1, selects.
    #[inline(always)]
    pub fn field_index(&self, ty: Type, selector: Value) -> Option<usize> {
        match selector.as_symbol() {
            Some(name) => self.types.field_names(ty).iter().position(|&field| field == name),
            None => usize::try_from(selector.as_int()?)
                .ok()?
                .checked_sub(1)
                .filter(|&i| i < self.types.field_types(ty).len()),
        }
    }

    /// Whether `setfield!` may assign this field.
    pub fn is_assignable(&self, ty: Type, index: usize) -> bool {
        let constant = |name| self.types.declaration(name).fields[index].constant;
        self.layout(ty).is_mutable() && !self.types.name_of(ty).is_some_and(constant)
    }

    /// There must be a value for each name, and no name twice.
    pub fn named_tuple(&self, names: &[Symbol], values: &[Value]) -> Value {
        let types: SmallVec<[Type; 8]> = values.iter().map(|value| self.types.widen_singleton(value.ty())).collect();
        let ty = self.types.named_tuple(names, self.types.tuple(&types));
        self.new_struct(ty, values).expect("the type was made from the values")
    }
}

fn named_tuple(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let values = rt.tuple_items(args[1]).expect(CHECKED);
    let names: Option<Vec<Symbol>> = rt.fields(args[0]).map(|name| name?.as_symbol()).collect();
    let distinct = |names: &Vec<Symbol>| merge_by_name(names.iter().map(|&name| (name, ()))).0.len() == names.len();
    match names.filter(|names| names.len() == values.len() && distinct(names)) {
        Some(names) => Ok(rt.named_tuple(&names, &values)),
        None => Err(rt.argument_error("a named tuple needs a symbol of its own for each value")),
    }
}

/// The names and the items of two named tuples merged.
pub fn merge_by_name<T>(pairs: impl Iterator<Item = (Symbol, T)>) -> (Vec<Symbol>, Vec<T>) {
    /// Searching so many names is quicker than keeping an index.
    const FEW_NAMES: usize = 32;
    let mut names = Vec::new();
    let mut items = Vec::new();
    let mut later_positions = FxHashMap::default();
    for (name, item) in pairs {
        let early = names.iter().take(FEW_NAMES).position(|&earlier| earlier == name);
        if let Some(position) = early.or_else(|| later_positions.get(&name).copied()) {
            items[position] = item;
            continue;
        }
        if names.len() >= FEW_NAMES {
            later_positions.insert(name, names.len());
        }
        names.push(name);
        items.push(item);
    }
    (names, items)
}

fn merge_named(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let pairs = |&tuple: &Value| rt.types.field_names(tuple.ty()).iter().copied().zip(rt.fields(tuple).flatten());
    let (names, values) = merge_by_name(args.iter().flat_map(pairs));
    Ok(rt.named_tuple(&names, &values))
}

fn new_struct(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let ty = rt.closed_type("new", args[0])?;
    let values = &args[1..];
    if let Some(value) = rt.new_struct(ty, values).filter(|_| rt.types.may_be_constructed(ty)) {
        return Ok(value);
    }
    let TypeKind::Data { .. } = rt.types.kind(ty) else {
        return Err(rt.type_error("new", "", Type::DATATYPE, args[0]));
    };
    let fields = rt.types.field_types(ty);
    Err(match fields.iter().zip(values).find(|&(&field, &value)| !rt.isa(value, field)) {
        Some((&field, &value)) => rt.type_error("new", "", field, value),
        None => rt.error(format!("new: cannot make a {} from {} values", rt.type_text(ty), values.len())),
    })
}

fn closure(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let captured: SmallVec<[Type; 8]> = args[1..].iter().map(|value| value.ty()).collect();
    let ty = rt.types.closure_type(rt.type_argument(args[0]), &captured).map_err(|fault| rt.throw_type_fault(fault))?;
    let closure = rt.new_struct(ty, &args[1..]).filter(|_| rt.types.may_be_constructed(ty));
    closure.ok_or_else(|| rt.argument_error("this is no closure type for these values"))
}

fn no_such_field(rt: &Runtime, function: &str, target: Value, selector: Value) -> Thrown {
    match selector.ty() {
        Type::SYMBOL => rt.throw_new("FieldError", &[rt.type_value(rt.types.widen_singleton(target.ty())), selector]),
        Type::INT64 => rt.throw_new("BoundsError", &[target, selector]),
        _ => rt.type_error(function, "", Type::SYMBOL, selector),
    }
}

pub(super) fn get_field(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let target = args[0];
    let selector = args[1];
    match (rt.field_index(target.ty(), selector), target.as_module(), selector.as_symbol()) {
        (Some(index), ..) => rt.field(target, index).ok_or_else(|| rt.throw_new("UndefRefError", &[])),
        (None, Some(module), Some(name)) => rt.global(rt.binding_of(module, name)),
        _ => Err(no_such_field(rt, "getfield", target, selector)),
    }
}

pub(super) fn assign_field(rt: &NoGc, args: &[Value], may_be_atomic: bool) -> Outcome<Value> {
    let target = args[0];
    let selector = args[1];
    let value = args[2];
    let ty = rt.types.widen_singleton(target.ty());
    if !rt.layout(target.ty()).is_mutable() {
        return Err(rt.error(format!("setfield!: immutable struct of type {} cannot be changed", rt.type_text(ty))));
    }
    let index = rt.field_index(ty, selector).ok_or_else(|| no_such_field(rt, "setfield!", target, selector))?;
    if !rt.is_assignable(ty, index) {
        let field = rt.text(rt.types.field_names(ty)[index]);
        let ty = rt.type_text(ty);
        return Err(rt.error(format!("setfield!: const field .{field} of type {ty} cannot be changed")));
    }
    if rt.is_atomic(ty, index) && !may_be_atomic {
        return Err(wrong_ordering(rt, "setfield!", false));
    }
    match rt.set_field(target, index, value) {
        true => Ok(value),
        false => Err(rt.type_error("setfield!", "", rt.types.field_types(ty)[index], value)),
    }
}

fn is_defined(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let value = match (args[0].as_module(), args[1].as_symbol()) {
        (Some(module), Some(name)) => rt.try_global(rt.binding_of(module, name))?,
        (_, Some(name)) if let Some(vararg) = rt.as_type(args[0]).filter(|&ty| rt.types.is_vararg(ty)) => {
            let parts = if vararg == Type::VARARG { 0 } else { rt.types.kind(vararg).children().len() };
            return Ok(Value::bool(["T", "N"][..parts].contains(&rt.text(name))));
        }
        (Some(_), None) => return Err(rt.type_error("isdefined", "", Type::SYMBOL, args[1])),
        _ => rt.field_index(args[0].ty(), args[1]).and_then(|index| rt.field(args[0], index)),
    };
    Ok(Value::bool(value.is_some()))
}
