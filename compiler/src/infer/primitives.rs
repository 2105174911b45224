//! What a primitive returns and what else it may do, given what is known about its arguments.

use fourtrack_runtime::primitives::{ArrayOp, FloatOp, IntOp, NEW_STRUCT, merge_by_name};
use fourtrack_runtime::types::{Category, TypeName};
use fourtrack_runtime::{
    Effects, IntegerFormat, Intrinsic, Outcome, Primitive, Returns, Runtime, Shape, Symbol, Type, Value,
};
use smallvec::SmallVec;

use super::lattice::{Lattice, join_types};

/// Code that never runs must not cost much, and long strings make some primitives slow.
const LONGEST_FOLDED_STRING: usize = 256;

pub(crate) fn result_of(rt: &Runtime, primitive: &Primitive, args: &[Lattice]) -> Outcome<Lattice> {
    if args.iter().any(Lattice::is_bottom) {
        return Ok(Lattice::BOTTOM);
    }
    if let Some(known) = intrinsic_result(rt, intrinsic_for(rt, primitive, args), args) {
        return Ok(known);
    }
    if let Some(value) = evaluate(rt, primitive, args)? {
        return Ok(Lattice::constant(rt, value));
    }
    let ty = match primitive.returns {
        Returns::Is(ty) => ty,
        Returns::First => args[0].ty(),
        Returns::Instance => args[0].as_type(rt).unwrap_or(Type::ANY),
        Returns::Computed(compute) => compute(rt, &args.iter().map(Lattice::ty).collect::<SmallVec<[Type; 4]>>()),
    };
    Ok(Lattice::of(rt, ty))
}

/// Runs a primitive at compile time, if that gives what every run would.
pub(crate) fn evaluate(rt: &Runtime, primitive: &Primitive, args: &[Lattice]) -> Outcome<Option<Value>> {
    let values: Option<SmallVec<[Value; 4]>> = args.iter().map(|arg| foldable(rt, arg)).collect();
    let Some(values) = values.filter(|_| matches!(primitive.effects, Effects::Pure | Effects::Checked)) else {
        return Ok(None);
    };
    match primitive.call(rt, &values) {
        Ok(value) => Ok(Some(value).filter(|value| !rt.layout(value.ty()).is_mutable())),
        // The exception may be one of the moment, such as a full stack, so it proves nothing.
        Err(thrown) => rt.discard_exception(thrown).map(|()| None),
    }
}

/// What the compiler may take a primitive for. A script can't make the types that the compiler trusts.
pub(crate) fn intrinsic_for(rt: &Runtime, primitive: &Primitive, args: &[Lattice]) -> Intrinsic {
    let is_refused = *primitive == NEW_STRUCT && args[0].as_type(rt).is_some_and(|ty| !rt.types.may_be_constructed(ty));
    if is_refused { Intrinsic::None } else { primitive.intrinsic }
}

fn foldable(rt: &Runtime, arg: &Lattice) -> Option<Value> {
    let is_short = |value: Value| rt.string_size(value).is_none_or(|size| size <= LONGEST_FOLDED_STRING);
    arg.as_const().filter(|&value| !rt.layout(value.ty()).is_mutable() && is_short(value))
}

fn truth(known: Option<bool>) -> Lattice {
    known.map_or(Lattice::BOOL, |holds| Lattice::Const(Value::bool(holds)))
}

fn intrinsic_result(rt: &Runtime, intrinsic: Intrinsic, args: &[Lattice]) -> Option<Lattice> {
    Some(match intrinsic {
        Intrinsic::Identical => truth(are_identical(rt, &args[0], &args[1])),
        Intrinsic::NotIdentical => truth(are_identical(rt, &args[0], &args[1]).map(|same| !same)),
        Intrinsic::TypeOf => Lattice::Const(rt.type_value(rt.types.widen_singleton(args[0].leaf(rt)?))),
        Intrinsic::Isa => {
            let ty = args[1].as_type(rt)?;
            truth(
                args[0].is_within(rt, ty).then_some(true).or_else(|| args[0].meet(rt, ty).is_bottom().then_some(false)),
            )
        }
        Intrinsic::TypeAssert => args[1].as_type(rt).map_or_else(|| args[0].clone(), |ty| args[0].meet(rt, ty)),
        Intrinsic::IfElse => match args[0].as_const().and_then(Value::as_bool) {
            Some(holds) => args[if holds { 1 } else { 2 }].clone(),
            None => args[1].join(rt, &args[2]),
        },
        Intrinsic::Tuple => tuple(rt, args),
        Intrinsic::TupleTail => tuple(rt, args[0].items(rt)?.get(1..).unwrap_or_default()),
        Intrinsic::NamedTuple => {
            let names =
                args[0].items(rt)?.iter().map(|name| name.as_const()?.as_symbol()).collect::<Option<Vec<_>>>()?;
            let items = args[1].items(rt)?;
            let distinct = merge_by_name(names.iter().map(|&name| (name, ()))).0;
            (distinct.len() == items.len() && names.len() == items.len()).then(|| named_tuple(rt, &names, &items))??
        }
        Intrinsic::MergeNamed => {
            let pairs = |arg: &Lattice| Some(rt.types.field_names(arg.leaf(rt)?).iter().copied().zip(arg.items(rt)?));
            let (names, items) = merge_by_name(pairs(&args[0])?.chain(pairs(&args[1])?));
            named_tuple(rt, &names, &items)?
        }
        Intrinsic::NewStruct => {
            let ty = args[0].as_type(rt).filter(|&ty| rt.types.is_leaf(ty))?;
            let declared = rt.types.field_types(ty);
            if rt.layout(ty).is_mutable() || declared.len() != args.len() - 1 {
                return None;
            }
            let fields: Vec<Lattice> = args[1..].iter().zip(declared).map(|(arg, &ty)| arg.meet(rt, ty)).collect();
            if fields.iter().any(Lattice::is_bottom) { Lattice::BOTTOM } else { Lattice::aggregate(rt, ty, &fields) }
        }
        Intrinsic::Closure => {
            let captured: SmallVec<[Type; 8]> = args[1..].iter().map(|arg| arg.leaf(rt)).collect::<Option<_>>()?;
            Lattice::aggregate(rt, rt.types.closure_type(args[0].as_type(rt)?, &captured).ok()?, &args[1..])
        }
        Intrinsic::GetField => field(rt, &args[0], &args[1]),
        Intrinsic::SetField => args[2].clone(),
        Intrinsic::IsDefined => {
            let ty = args[0].leaf(rt).filter(|&ty| ty != Type::MODULE)?;
            match rt.field_index(ty, args[1].as_const()?) {
                Some(index) => truth((index < rt.types.always_set(ty)).then_some(true)),
                None => truth(Some(false)),
            }
        }
        Intrinsic::FieldCount => {
            let count =
                args[0].leaf(rt).map(|ty| rt.layout(ty).fields.len()).or_else(|| Some(args[0].items(rt)?.len()))?;
            Lattice::Const(Value::int(count as i64))
        }
        _ => return None,
    })
}

fn are_identical(rt: &Runtime, a: &Lattice, b: &Lattice) -> Option<bool> {
    match (a.as_const(), b.as_const()) {
        (Some(a), Some(b)) => Some(rt.identical(a, b)),
        _ => (!rt.types.may_overlap(a.ty(), b.ty())).then_some(false),
    }
}

/// A tuple's type names only the kinds of the types that it holds.
fn as_tuple_item(rt: &Runtime, ty: Type) -> Type {
    let widen = |ty: Type| match rt.types.name_of(ty) {
        _ if rt.types.is_leaf(ty) => rt.types.widen_singleton(ty),
        Some(TypeName::TYPE) => Type::TYPE,
        _ => ty,
    };
    if rt.types.is_leaf(ty) { widen(ty) } else { rt.types.union(&rt.types.members(ty).map(widen).collect::<Vec<_>>()) }
}

fn tuple_type(rt: &Runtime, items: &[Lattice]) -> Type {
    let ty = rt.types.tuple(&items.iter().map(|item| as_tuple_item(rt, item.ty())).collect::<SmallVec<[Type; 8]>>());
    // The primitive refuses such a type, so compiled code must not make it in line.
    if rt.types.is_too_deep(ty) { Type::TUPLE } else { ty }
}

fn tuple(rt: &Runtime, items: &[Lattice]) -> Lattice {
    Lattice::aggregate(rt, tuple_type(rt, items), items)
}

pub(super) fn named_tuple(rt: &Runtime, names: &[Symbol], items: &[Lattice]) -> Option<Lattice> {
    let types = Some(tuple_type(rt, items)).filter(|&ty| rt.types.is_leaf(ty))?;
    let ty = Some(rt.types.named_tuple(names, types)).filter(|&ty| !rt.types.is_too_deep(ty))?;
    Some(Lattice::aggregate(rt, ty, items))
}

pub(super) fn field(rt: &Runtime, target: &Lattice, selector: &Lattice) -> Lattice {
    let index = selector.as_const().and_then(|selector| field_position(rt, target.ty(), selector));
    match (target, index) {
        (Lattice::Fields(_, fields), Some(index)) if index < fields.len() => return fields[index].clone(),
        (&Lattice::Const(value), Some(index)) if !rt.is_assignable(value.ty(), index) => {
            if let Some(field) = rt.field(value, index) {
                return Lattice::constant(rt, field);
            }
        }
        _ => {}
    }
    let types = rt.types.members(target.ty()).map(|ty| field_type(rt, ty, selector.as_const()));
    Lattice::of(rt, types.fold(Type::BOTTOM, |a, b| join_types(rt, a, b)))
}

/// The types of the fields that every value of type `ty` has. They may have free variables.
fn declared_fields(rt: &Runtime, ty: Type) -> Option<&[Type]> {
    let name = rt.types.name_of(ty)?;
    let body = rt.types.body(ty);
    match (name, rt.types.declaration(name).category) {
        _ if ty == Type::MODULE => None,
        _ if rt.types.is_leaf(ty) => Some(rt.types.field_types(ty)),
        (TypeName::TUPLE, _) => {
            Some(rt.types.params(body)).filter(|params| !params.iter().any(|&ty| rt.types.is_vararg(ty)))
        }
        (TypeName::NAMED_TUPLE, _) => None,
        (_, Category::Struct | Category::Mutable) => Some(rt.types.field_types(body)),
        _ => None,
    }
}

/// The index of the field that `selector` picks in every value of type `ty`.
pub(crate) fn field_position(rt: &Runtime, ty: Type, selector: Value) -> Option<usize> {
    let count = declared_fields(rt, ty)?.len();
    match selector.as_int() {
        Some(number) => usize::try_from(number).ok()?.checked_sub(1).filter(|&index| index < count),
        None => rt.field_index(rt.types.body(ty), selector),
    }
}

fn field_type(rt: &Runtime, ty: Type, selector: Option<Value>) -> Type {
    let Some(fields) = declared_fields(rt, ty) else { return Type::ANY };
    let closed = |field: Type| if rt.types.has_free_vars(field) { Type::ANY } else { field };
    match selector {
        Some(selector) => field_position(rt, ty, selector).map_or(Type::BOTTOM, |index| closed(fields[index])),
        None => fields.iter().fold(Type::BOTTOM, |joined, &field| join_types(rt, joined, closed(field))),
    }
}

/// What running a statement may do besides giving its result.
#[derive(Clone, Copy, PartialEq, Default, Debug)]
pub(crate) struct EffectSet {
    /// Its result depends on what may change, or is a new mutable object.
    pub reads: bool,
    pub writes: bool,
    pub throws: bool,
}

impl EffectSet {
    pub const PURE: EffectSet = EffectSet { reads: false, writes: false, throws: false };
    pub const READS: EffectSet = EffectSet { reads: true, ..EffectSet::PURE };
    pub const THROWS: EffectSet = EffectSet { throws: true, ..EffectSet::PURE };
    pub const ANYTHING: EffectSet = EffectSet { reads: true, writes: true, throws: true };

    pub fn is_removable(self) -> bool {
        !self.writes && !self.throws
    }
}

pub(crate) fn primitive_effects(rt: &Runtime, primitive: &Primitive, args: &[Lattice]) -> EffectSet {
    proven_effects(rt, intrinsic_for(rt, primitive, args), args).unwrap_or(match primitive.effects {
        Effects::Pure => EffectSet::PURE,
        Effects::Checked => EffectSet::THROWS,
        Effects::Reads => EffectSet::READS,
        Effects::Any => EffectSet::ANYTHING,
    })
}

fn proven_effects(rt: &Runtime, intrinsic: Intrinsic, args: &[Lattice]) -> Option<EffectSet> {
    let is_float = |ty: Type| matches!(ty, Type::FLOAT32 | Type::FLOAT64);
    let pure_if = |holds: bool| holds.then_some(EffectSet::PURE);
    match intrinsic {
        Intrinsic::Isa => pure_if(args[1].as_type(rt).is_some()),
        Intrinsic::Int(IntOp::Wrap) | Intrinsic::Float(FloatOp::ToInt) => {
            pure_if(IntegerFormat::of(args[0].as_type(rt)?).is_some())
        }
        Intrinsic::Int(IntOp::ToFloat) | Intrinsic::Float(FloatOp::Convert) => pure_if(is_float(args[0].as_type(rt)?)),
        Intrinsic::Int(IntOp::Div | IntOp::Rem) => pure_if(rt.as_integer(args[1].as_const()?)? > 0),
        Intrinsic::Closure => pure_if(args[0].as_type(rt).is_some()),
        Intrinsic::NewStruct => {
            let ty = constructed_type(rt, args)?;
            Some(EffectSet { reads: rt.layout(ty).is_mutable(), ..EffectSet::PURE })
        }
        Intrinsic::GetField => {
            let ty = args[0].ty();
            let fields = declared_fields(rt, ty)?;
            let index = args[1].as_const().and_then(|selector| field_position(rt, ty, selector));
            let is_tuple = rt.types.name_of(ty) == Some(TypeName::TUPLE);
            let always_set = if is_tuple { fields.len() } else { rt.types.always_set(rt.types.body(ty)) };
            let mutable = rt.types.declaration(rt.types.name_of(ty)?).category == Category::Mutable;
            Some(EffectSet { reads: mutable, writes: false, throws: index.is_none_or(|index| index >= always_set) })
        }
        Intrinsic::SetField => assigned_field(rt, args).map(|_| EffectSet { writes: true, ..EffectSet::PURE }),
        Intrinsic::Array(ArrayOp::Get | ArrayOp::New) => Some(EffectSet { reads: true, ..EffectSet::THROWS }),
        _ => None,
    }
}

/// The type that `new_struct` makes of these arguments, if it can't fail.
pub(crate) fn constructed_type(rt: &Runtime, args: &[Lattice]) -> Option<Type> {
    let ty = args[0].as_type(rt).filter(|&ty| rt.types.is_leaf(ty))?;
    let layout = rt.layout(ty);
    let values = &args[1..];
    let enough =
        values.len() == layout.fields.len() || (rt.types.always_set(ty)..layout.fields.len()).contains(&values.len());
    let fit = layout.fields.iter().zip(values).all(|(member, value)| value.is_within(rt, member.ty));
    let is_struct = matches!(layout.shape, Shape::Fields { .. }) && (layout.size == 0 || !layout.fields.is_empty());
    (is_struct && enough && fit).then_some(ty)
}

/// The index of the field that `setfield!` assigns with these arguments, if it can't fail.
pub(crate) fn assigned_field(rt: &Runtime, args: &[Lattice]) -> Option<usize> {
    let ty = args[0].leaf(rt)?;
    let index = rt.field_index(ty, args[1].as_const()?)?;
    (rt.is_assignable(ty, index) && !rt.is_atomic(ty, index) && args[2].is_within(rt, rt.types.field_types(ty)[index]))
        .then_some(index)
}
