//! Building types, and asking about types, modules, functions and symbols.

use smallvec::SmallVec;

use super::{module, symbol};
use crate::naming::Viewpoint;
use crate::types::{Category, Declaration, TypeFault, TypeKind};
use crate::{ModuleId, NoGc, Outcome, Runtime, Thrown, Type, Value, primitives};

const TYPE: crate::Param = crate::Param::Is(Type::TYPE);

primitives! {
    pub(super) static REFLECTION_PRIMITIVES;
    /// `T{parameters...}`.
    APPLY_TYPE "apply_type" [Any, Rest(Type::ANY)] -> Is(Type::ANY), Checked => apply_type;
    /// From a name, a lower bound and an upper bound.
    TYPE_VAR "type_var" [Is(Type::SYMBOL), Any, Any] -> Is(Type::TYPEVAR), Checked
        => |rt, a| Ok(rt.type_value(rt.types.var(symbol(a[0]), any_type(rt, "TypeVar", a[1])?, any_type(rt, "TypeVar", a[2])?)));
    /// The same, but different from all other variables.
    NEW_TYPE_VAR "new_type_var" [Is(Type::SYMBOL), Any, Any] -> Is(Type::TYPEVAR), Any => |rt, a| {
        let lower = any_type(rt, "TypeVar", a[1])?;
        let upper = any_type(rt, "TypeVar", a[2])?;
        Ok(rt.type_value(rt.types.unique_var(symbol(a[0]), lower, upper)))
    };
    /// `body where variable`, from the variable and the body.
    UNION_ALL "union_all" [Is(Type::TYPEVAR), Any] -> Is(Type::ANY), Checked
        => |rt, a| Ok(rt.type_value(rt.types.union_all(rt.type_argument(a[0]), any_type(rt, "UnionAll", a[1])?)));
    IS_SUBTYPE "<:" [Any, Any] -> Is(Type::BOOL), Checked
        => |rt, a| Ok(Value::bool(rt.types.is_subtype(compared_type(rt, a[0])?, compared_type(rt, a[1])?)));
    TYPEJOIN "typejoin" [TYPE, TYPE] -> Is(Type::TYPE), Pure
        => |rt, a| Ok(rt.type_value(rt.types.typejoin(rt.type_argument(a[0]), rt.type_argument(a[1]))));
    SUPERTYPE "supertype" [TYPE] -> Is(Type::TYPE), Checked
        => |rt, a| declaration(rt, a[0]).map(|_| rt.type_value(rt.types.supertype(rt.type_argument(a[0]))));
    TYPE_PARAMETERS "type_parameters" [TYPE] -> Is(Type::TUPLE), Pure
        => |rt, a| Ok(type_tuple(rt, rt.types.params(rt.types.body(rt.type_argument(a[0]))).iter().copied()));
    UNION_MEMBERS "union_members" [TYPE] -> Is(Type::TUPLE), Pure => |rt, a| Ok(type_tuple(rt, rt.types.members(rt.type_argument(a[0]))));
    /// The same in the order in which Julia lists them.
    LISTED_UNION_MEMBERS "listed_union_members" [TYPE] -> Is(Type::TUPLE), Pure
        => |rt, a| Ok(type_tuple(rt, rt.types.listed_members(rt.type_argument(a[0]), &Viewpoint::main(rt)).into_iter()));
    /// The variable and the body of a `UnionAll`, the name and the bounds of a `TypeVar`, or the parameters of a `Vararg`.
    TYPE_PARTS "type_parts" [Any] -> Is(Type::TUPLE), Checked => type_parts;
    TYPE_NAME "type_name" [TYPE] -> Is(Type::SYMBOL), Checked => |rt, a| Ok(Value::symbol(declaration(rt, a[0])?.name));
    TYPE_MODULE "type_module" [TYPE] -> Is(Type::MODULE), Checked
        => |rt, a| Ok(Value::module(ModuleId::from_u32(declaration(rt, a[0])?.module)));
    /// The type without its parameters.
    TYPE_WRAPPER "type_wrapper" [TYPE] -> Is(Type::TYPE), Checked => |rt, a| Ok(rt.type_value(declaration(rt, a[0])?.wrapper));
    TYPE_TEXT "type_text" [Any] -> Is(Type::STRING), Any => |rt, a| {
        let ty = rt.as_type(a[0]).ok_or_else(|| rt.type_error("type_text", "", Type::TYPE, a[0]))?;
        rt.string_from_bytes(rt.type_text(ty).as_bytes())
    };
    /// The same as seen from a module, or from none. It has the type, the module, a stream's `:compact` or `nothing`,
    /// and the variables that are bound around the type.
    TYPE_TEXT_FROM "type_text_from" [Any, Any, Any, Rest(Type::TYPEVAR)] -> Is(Type::STRING), Any => |rt, a| {
        let ty = rt.as_type(a[0]).ok_or_else(|| rt.type_error("type_text_from", "", Type::TYPE, a[0]))?;
        let viewpoint = Viewpoint { rt, module: a[1].as_module(), is_compact: a[2].as_bool(), uses_show: true, home: None };
        let bound: Vec<Type> = a[3..].iter().filter_map(|&var| rt.as_type(var)).collect();
        rt.string_from_bytes(rt.types.show_under(ty, &bound, &viewpoint).as_bytes())
    };
    /// The same for the type of a parameter. It has the type, the method's module, and the method's variables.
    PARAMETER_TYPE_TEXT "parameter_type_text" [Any, Is(Type::MODULE), Rest(Type::TYPEVAR)] -> Is(Type::STRING), Any => |rt, a| {
        let ty = rt.as_type(a[0]).ok_or_else(|| rt.type_error("parameter_type_text", "", Type::TYPE, a[0]))?;
        let bound: Vec<Type> = a[2..].iter().filter_map(|&var| rt.as_type(var)).collect();
        rt.string_from_bytes(rt.parameter_text(ty, &bound, module(a[1])).as_bytes())
    };
    FIELD_NAMES "fieldnames" [TYPE] -> Is(Type::TUPLE), Checked => field_names;
    FIELD_TYPE "fieldtype" [TYPE, Any] -> Is(Type::TYPE), Checked => field_type;
    IS_CONCRETE "isconcretetype" [Any] -> Is(Type::BOOL), Pure => |rt, a| test(rt, a[0], |ty| rt.types.is_concrete(ty));
    IS_ABSTRACT "isabstracttype" [Any] -> Is(Type::BOOL), Pure
        => |rt, a| test(rt, a[0], |ty| category(rt, ty) == Some(Category::Abstract));
    IS_MUTABLE "ismutabletype" [Any] -> Is(Type::BOOL), Pure => |rt, a| test(rt, a[0], |ty| rt.is_mutable_type(ty));
    IS_BITS "isbitstype" [Any] -> Is(Type::BOOL), Pure => |rt, a| test(rt, a[0], |ty| rt.is_bits(ty));
    TYPE_SIZE "type_size" [TYPE] -> Is(Type::INT64), Checked => type_size;

    MODULE_NAME "module_name" [Is(Type::MODULE)] -> Is(Type::SYMBOL), Pure => |rt, a| Ok(Value::symbol(rt.module(module(a[0])).name));
    MODULE_PARENT "module_parent" [Is(Type::MODULE)] -> Is(Type::MODULE), Pure
        => |rt, a| Ok(Value::module(rt.module(module(a[0])).parent));
    FUNCTION_NAME "function_name" [Is(Type::FUNCTION)] -> Is(Type::SYMBOL), Checked
        => |rt, a| Ok(Value::symbol(declaration(rt, rt.type_value(a[0].ty()))?.name));
    MAKE_SYMBOL "make_symbol" [Is(Type::STRING)] -> Is(Type::SYMBOL), Checked => |rt, a| {
        let text = rt.text_argument(a[0]).read_str()?.ok_or_else(|| rt.argument_error("a symbol must be valid UTF-8"))?;
        if text.contains('\0') {
            return Err(rt.argument_error("a symbol may not contain \\0"));
        }
        // The table of symbols charges for its copy only once it has made it.
        let _copy = rt.limits().reserve(text.len())?;
        Ok(Value::symbol(rt.symbol(text)))
    };
    SYMBOL_TEXT "symbol_text" [Is(Type::SYMBOL)] -> Is(Type::STRING), Pure => |rt, a| rt.string_from_bytes(rt.text(symbol(a[0])).as_bytes());
}

impl Runtime {
    pub fn throw_type_fault(&self, fault: TypeFault) -> Thrown {
        match fault {
            TypeFault::Bound { within, var, expected, got } => {
                self.type_error(self.text(within), self.text(var), expected, self.type_value(got))
            }
            TypeFault::TooManyParameters { ty } => {
                self.error(format!("too many parameters for type {}", self.type_text(ty)))
            }
            TypeFault::TooDeep => {
                self.error(format!("types may be nested at most {} deep", crate::types::MAX_TYPE_DEPTH))
            }
            TypeFault::Invalid(message) => self.error(message),
        }
    }
}

/// A type, perhaps with free variables, or a variable.
fn any_type(rt: &Runtime, function: &str, value: Value) -> Outcome<Type> {
    rt.as_type(value)
        .filter(|&ty| !rt.types.is_vararg(ty))
        .ok_or_else(|| rt.type_error(function, "", Type::TYPE, value))
}

fn compared_type(rt: &Runtime, value: Value) -> Outcome<Type> {
    rt.as_type(value).filter(|&ty| rt.types.is_type(ty)).ok_or_else(|| rt.type_error("<:", "", Type::TYPE, value))
}

fn type_tuple(rt: &Runtime, types: impl Iterator<Item = Type>) -> Value {
    rt.tuple(&types.map(|ty| rt.type_value(ty)).collect::<Vec<_>>())
}

fn declaration(rt: &Runtime, argument: Value) -> Outcome<&Declaration> {
    let ty = rt.type_argument(argument);
    let name = rt
        .types
        .name_of(ty)
        .ok_or_else(|| rt.argument_error(format!("{} is not one declared type", rt.type_text(ty))))?;
    Ok(rt.types.declaration(name))
}

fn test(rt: &Runtime, value: Value, holds: impl Fn(Type) -> bool) -> Outcome<Value> {
    Ok(Value::bool(rt.types.as_type_singleton(value.ty()).is_some_and(holds)))
}

fn category(rt: &Runtime, ty: Type) -> Option<Category> {
    rt.types.name_of(ty).map(|name| rt.types.declaration(name).category)
}

fn apply_type(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let applied = rt.as_type(args[0]).ok_or_else(|| rt.type_error("apply_type", "", Type::UNIONALL, args[0]))?;
    let parameter = |&value: &Value| {
        rt.as_type_parameter(value).ok_or_else(|| rt.type_error("Type", "parameter", Type::TYPE, value))
    };
    let params = args[1..].iter().map(parameter).collect::<Outcome<SmallVec<[Type; 4]>>>()?;
    rt.types.apply(applied, &params).map(|ty| rt.type_value(ty)).map_err(|fault| rt.throw_type_fault(fault))
}

fn type_parts(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    match rt.as_type(args[0]).map(|ty| rt.types.kind(ty)) {
        Some(&TypeKind::UnionAll { var, body }) => Ok(type_tuple(rt, [var, body].into_iter())),
        Some(&TypeKind::Var { name, lower, upper, .. }) => {
            Ok(rt.tuple(&[Value::symbol(name), rt.type_value(lower), rt.type_value(upper)]))
        }
        Some(vararg @ TypeKind::Vararg { .. }) => Ok(type_tuple(rt, vararg.children().into_iter())),
        _ => Err(rt.type_error("type_parts", "", Type::UNIONALL, args[0])),
    }
}

fn field_names(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let types = &rt.types;
    let body = types.body(rt.type_argument(args[0]));
    let names = types.field_names(body);
    let count =
        types.field_count(body).ok_or_else(|| rt.argument_error("type does not have a definite number of fields"))?;
    let names: Vec<Value> = match names {
        [] => (1..=count as i64).map(Value::int).collect(),
        names => names.iter().copied().map(Value::symbol).collect(),
    };
    Ok(rt.tuple(&names))
}

fn field_type(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let ty = rt.type_argument(args[0]);
    let found = match rt.types.is_leaf(ty) {
        true => rt.field_index(ty, args[1]).and_then(|index| rt.types.field_types(ty).get(index).copied()),
        false => rt.types.declared_field_type(ty, &|owner| match args[1].as_symbol() {
            Some(name) => rt.types.field_names(owner).iter().position(|&field| field == name),
            None => usize::try_from(args[1].as_int()?).ok()?.checked_sub(1),
        }),
    };
    match found {
        Some(field) if rt.types.is_type(field) || rt.types.is_var(field) => Ok(rt.type_value(field)),
        Some(other) => Err(rt.type_error("fieldtype", "", Type::TYPE, rt.type_value(other))),
        None if args[1].ty() == Type::SYMBOL => Err(rt.throw_new("FieldError", args)),
        None => Err(rt.throw_new("BoundsError", args)),
    }
}

fn type_size(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let ty = rt.type_argument(args[0]);
    match rt.types.is_leaf(ty).then(|| rt.layout(ty)) {
        Some(layout) if matches!(layout.shape, crate::Shape::Fields { .. }) => Ok(Value::int(layout.size.into())),
        _ => Err(rt.error(format!("the type {} does not have a definite size", rt.type_text(ty)))),
    }
}
