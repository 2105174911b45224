//! What inference knows about a value, and how two such facts combine.

use std::rc::Rc;

use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Runtime, Type, Value};
use smallvec::SmallVec;

use super::primitives::field as known_field;

/// A union of more members becomes their common supertype.
pub(crate) const WIDEST_UNION: usize = 4;
const DEEPEST_FIELDS: usize = 4;
const MOST_KNOWN_FIELDS: usize = 32;

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Lattice {
    /// The value is kept alive by an IR, or for good.
    Const(Value),
    /// An immutable value of this type, with more known about its fields than the type says.
    Fields(Type, Rc<[Lattice]>),
    /// Never a type with only one instance: that is a constant.
    Type(Type),
}

impl Default for Lattice {
    fn default() -> Lattice {
        Lattice::BOTTOM
    }
}

impl Lattice {
    /// No value: the code has not been reached, or never finishes.
    pub const BOTTOM: Lattice = Lattice::Type(Type::BOTTOM);
    pub const ANY: Lattice = Lattice::Type(Type::ANY);
    pub const BOOL: Lattice = Lattice::Type(Type::BOOL);

    pub fn of(rt: &Runtime, ty: Type) -> Lattice {
        rt.singleton(ty).map_or(Lattice::Type(ty), Lattice::Const)
    }

    pub fn constant(rt: &Runtime, value: Value) -> Lattice {
        Lattice::Const(rt.inferred.borrow().add(rt, value))
    }

    /// An immutable value of type `ty` with these fields.
    pub fn aggregate(rt: &Runtime, ty: Type, fields: &[Lattice]) -> Lattice {
        let constants: Option<SmallVec<[Value; 8]>> = fields.iter().map(Lattice::as_const).collect();
        if let Some(value) = constants.and_then(|values| rt.new_struct(ty, &values)) {
            return Lattice::constant(rt, value);
        }
        let declared = if rt.types.is_leaf(ty) { rt.types.field_types(ty) } else { &[] };
        let says_more =
            |(index, field): (usize, &Lattice)| declared.get(index).is_none_or(|&ty| *field != Lattice::of(rt, ty));
        let small = fields.len() <= MOST_KNOWN_FIELDS && fields.iter().all(|field| field.depth() < DEEPEST_FIELDS);
        if small && fields.iter().enumerate().any(says_more) {
            Lattice::Fields(ty, fields.into())
        } else {
            Lattice::of(rt, ty)
        }
    }

    fn depth(&self) -> usize {
        match self {
            Lattice::Fields(_, fields) => 1 + fields.iter().map(Lattice::depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    pub fn ty(&self) -> Type {
        match *self {
            Lattice::Const(value) => value.ty(),
            Lattice::Fields(ty, _) | Lattice::Type(ty) => ty,
        }
    }

    pub fn is_bottom(&self) -> bool {
        matches!(self, Lattice::Type(Type::BOTTOM))
    }

    pub fn as_const(&self) -> Option<Value> {
        if let Lattice::Const(value) = *self { Some(value) } else { None }
    }

    /// The type that the value is, if it is a known one without free variables.
    pub fn as_type(&self, rt: &Runtime) -> Option<Type> {
        rt.types.as_type_singleton(self.as_const()?.ty())
    }

    /// The value's type word, if only one is possible.
    pub fn leaf(&self, rt: &Runtime) -> Option<Type> {
        Some(self.ty()).filter(|&ty| rt.types.is_leaf(ty))
    }

    /// The possible type words, if there are few.
    pub fn leaves(&self, rt: &Runtime) -> Option<SmallVec<[Type; WIDEST_UNION]>> {
        let members: SmallVec<[Type; WIDEST_UNION]> = rt.types.members(self.ty()).collect();
        (members.len() <= WIDEST_UNION && members.iter().all(|&ty| rt.types.is_leaf(ty))).then_some(members)
    }

    pub fn is_within(&self, rt: &Runtime, ty: Type) -> bool {
        self.ty() == ty || ty == Type::ANY || rt.types.is_subtype(self.ty(), ty)
    }

    /// Whether every such value has the types that `other` says, in its fields too. Constants count as their types.
    pub fn guarantees(&self, rt: &Runtime, other: &Lattice) -> bool {
        let Lattice::Fields(ty, fields) = other else { return self.is_within(rt, other.ty()) };
        // Code never reads a field that it knows to be a constant.
        let guarantees_field = |(field, number): (&Lattice, i64)| {
            field.as_const().is_some()
                || known_field(rt, self, &Lattice::Const(Value::int(number))).guarantees(rt, field)
        };
        self == other || self.is_within(rt, *ty) && fields.iter().zip(1..).all(guarantees_field)
    }

    /// Whether a value has the types that this says, in its fields too.
    pub fn admits(&self, rt: &Runtime, value: Value) -> bool {
        let Lattice::Fields(ty, fields) = self else { return rt.isa(value, self.ty()) };
        let admits_field =
            |(known, field): (&Lattice, Option<Value>)| field.is_some_and(|field| known.admits(rt, field));
        rt.isa(value, *ty) && fields.iter().zip(rt.fields(value)).all(admits_field)
    }

    /// The items of a tuple or named tuple whose length is known.
    pub fn items(&self, rt: &Runtime) -> Option<SmallVec<[Lattice; 4]>> {
        let ty = self.ty();
        let declared = match rt.types.name_of(ty)? {
            TypeName::NAMED_TUPLE if rt.types.is_leaf(ty) => rt.types.field_types(ty),
            TypeName::TUPLE if rt.types.body(ty) == ty => rt.types.params(ty),
            _ => return None,
        };
        if declared.len() > MOST_KNOWN_FIELDS || declared.last().is_some_and(|&last| rt.types.is_vararg(last)) {
            return None;
        }
        Some(match self {
            Lattice::Const(value) => rt.fields(*value).flatten().map(|item| Lattice::constant(rt, item)).collect(),
            Lattice::Fields(_, fields) => fields.iter().cloned().collect(),
            Lattice::Type(_) => declared.iter().map(|&ty| Lattice::of(rt, ty)).collect(),
        })
    }

    /// What is known about a value that is this one or the other.
    pub fn join(&self, rt: &Runtime, other: &Lattice) -> Lattice {
        match (self, other) {
            _ if self == other || other.is_bottom() => self.clone(),
            _ if self.is_bottom() => other.clone(),
            (&Lattice::Const(a), &Lattice::Const(b)) if rt.identical(a, b) => self.clone(),
            (Lattice::Fields(ty, left), Lattice::Fields(same, right)) if ty == same && left.len() == right.len() => {
                let fields: Vec<Lattice> = left.iter().zip(right.iter()).map(|(a, b)| a.join(rt, b)).collect();
                Lattice::aggregate(rt, *ty, &fields)
            }
            _ => Lattice::of(rt, join_types(rt, self.ty(), other.ty())),
        }
    }

    /// What is known about this value once it has turned out to be a `ty`.
    pub fn meet(&self, rt: &Runtime, ty: Type) -> Lattice {
        match self {
            _ if self.is_within(rt, ty) => self.clone(),
            Lattice::Const(_) => Lattice::BOTTOM,
            _ => Lattice::of(rt, rt.types.narrow(self.ty(), ty)),
        }
    }

    /// Joins `other` into this, and says whether that changed it. Types can grow without end,
    /// as in `x = (x,)`, so `changes` counts the steps and a long climb ends at the top.
    pub fn grow(&mut self, rt: &Runtime, other: &Lattice, changes: &mut u8) -> bool {
        const LONGEST_CLIMB: u8 = 12;
        let joined = self.join(rt, other);
        if joined == *self {
            return false;
        }
        *changes = changes.saturating_add(1);
        *self = if *changes > LONGEST_CLIMB { Lattice::ANY } else { joined };
        true
    }
}

/// Equal types may have different type words, so a union must not let one stand for another.
fn without_ambiguous_words(rt: &Runtime, ty: Type) -> Type {
    let is_ambiguous = |member: Type| rt.types.as_type_singleton(member).is_some_and(|inner| !rt.types.is_plain(inner));
    if !rt.types.members(ty).any(is_ambiguous) {
        return ty;
    }
    rt.types.union(
        &rt.types.members(ty).map(|member| if is_ambiguous(member) { Type::TYPE } else { member }).collect::<Vec<_>>(),
    )
}

pub(super) fn join_types(rt: &Runtime, a: Type, b: Type) -> Type {
    if a == b || a == Type::BOTTOM || b == Type::BOTTOM {
        return if a == Type::BOTTOM { b } else { a };
    }
    let a = without_ambiguous_words(rt, a);
    let b = without_ambiguous_words(rt, b);
    if rt.types.is_subtype(b, a) {
        return a;
    }
    if rt.types.is_subtype(a, b) {
        return b;
    }
    let union = rt.types.union(&[a, b]);
    if rt.types.members(union).count() <= WIDEST_UNION {
        return union;
    }
    // These two mark the absence of a value, and the test for them follows soon.
    let (mut marks, others): (Vec<Type>, Vec<Type>) =
        rt.types.members(union).partition(|&ty| matches!(ty, Type::NOTHING | Type::UNSET));
    marks.extend(others.into_iter().reduce(|a, b| rt.types.typejoin(a, b)));
    rt.types.union(&marks)
}
