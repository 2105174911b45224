//! Questions about one type.

use super::lattice::Operation;
use super::{Constant, MAX_TYPE_DEPTH, Type, TypeKind, TypeName, Types};
use crate::symbol::Symbol;

/// The parameters of a tuple type, with a final `Vararg` taken apart.
#[derive(Clone, Copy)]
pub(super) struct Elements<'a> {
    pub fixed: &'a [Type],
    pub repeated: Option<Type>,
    pub count: Option<Type>,
}

impl Elements<'_> {
    pub fn get(&self, index: usize) -> Option<Type> {
        self.fixed.get(index).copied().or(self.repeated)
    }

    pub fn allows_length(&self, length: usize) -> bool {
        length == self.fixed.len() || (length > self.fixed.len() && self.repeated.is_some())
    }
}

impl Types {
    #[inline]
    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.entry(ty).kind
    }

    /// Whether `ty` can be a value's type word: concrete and not a kind, or `Type{T}` without free variables.
    #[inline]
    pub fn is_leaf(&self, ty: Type) -> bool {
        self.entry(ty).leaf
    }

    /// Whether no type with another index is equal to `ty`.
    pub fn is_plain(&self, ty: Type) -> bool {
        self.entry(ty).plain
    }

    /// Julia's `isconcretetype`.
    #[inline]
    pub fn is_concrete(&self, ty: Type) -> bool {
        self.entry(ty).concrete
    }

    /// Whether `ty` is a type proper, and not a variable, a `Vararg` or a constant.
    pub fn is_type(&self, ty: Type) -> bool {
        !matches!(self.kind(ty), TypeKind::Var { .. } | TypeKind::Vararg { .. } | TypeKind::Constant(_))
    }

    #[inline]
    pub fn is_var(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Var { .. })
    }

    pub fn is_vararg(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Vararg { .. })
    }

    #[inline]
    pub fn has_free_vars(&self, ty: Type) -> bool {
        !self.free_vars(ty).is_empty()
    }

    #[inline]
    pub(super) fn free_vars(&self, ty: Type) -> &[Type] {
        &self.entry(ty).free
    }

    /// Whether `var` is free in `ty`.
    pub fn mentions(&self, ty: Type, var: Type) -> bool {
        self.free_vars(ty).binary_search(&var).is_ok()
    }

    /// The number of nodes in `ty` written out as a tree, saturating.
    pub fn size(&self, ty: Type) -> u32 {
        self.entry(ty).size
    }

    /// How many members or parameters `ty` has.
    pub(super) fn width(&self, ty: Type) -> usize {
        match self.kind(ty) {
            TypeKind::Data { params: list, .. } | TypeKind::Union(list) => list.len(),
            _ => 0,
        }
    }

    /// Whether a value with this type word would be, or have, a type that is nested more than [`MAX_TYPE_DEPTH`] deep.
    #[inline]
    pub fn is_too_deep(&self, word: Type) -> bool {
        self.has_deep_types.get() && self.entry(self.as_type_singleton(word).unwrap_or(word)).depth > MAX_TYPE_DEPTH
    }

    /// The `T` of `Type{T}`.
    #[inline]
    pub fn as_type_singleton(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Data { name: TypeName::TYPE, params } => params.first().copied(),
            _ => None,
        }
    }

    /// The declaration that `ty` is an instance of, seen through any `where`.
    #[inline]
    pub fn name_of(&self, ty: Type) -> Option<TypeName> {
        match self.kind(self.body(ty)) {
            TypeKind::Data { name, .. } => Some(*name),
            _ => None,
        }
    }

    /// Whether `ty` is what the bare name of a declaration means.
    pub fn is_wrapper(&self, ty: Type) -> bool {
        self.name_of(ty).is_some_and(|name| self.declaration(name).wrapper == ty)
    }

    /// The parameters of a `Data` type. Other types have none.
    #[inline]
    pub fn params(&self, ty: Type) -> &[Type] {
        match self.kind(ty) {
            TypeKind::Data { params, .. } => params,
            _ => &[],
        }
    }

    /// What is left of `ty` without its outer `where`s.
    #[inline]
    pub fn body(&self, mut ty: Type) -> Type {
        while let TypeKind::UnionAll { body, .. } = self.kind(ty) {
            ty = *body;
        }
        ty
    }

    /// The variables of the outer `where`s, outermost first, and the body.
    pub fn open(&self, mut ty: Type) -> (Vec<Type>, Type) {
        let mut vars = Vec::new();
        while let TypeKind::UnionAll { var, body } = *self.kind(ty) {
            vars.push(var);
            ty = body;
        }
        (vars, ty)
    }

    /// The lower and upper bound of a variable. Anything else is bounded by itself.
    pub fn bounds(&self, ty: Type) -> (Type, Type) {
        match *self.kind(ty) {
            TypeKind::Var { lower, upper, .. } => (lower, upper),
            _ => (ty, ty),
        }
    }

    /// The members of a union. `Union{}` has none, and any other type is its own only member.
    pub fn members(&self, ty: Type) -> impl DoubleEndedIterator<Item = Type> + Clone + '_ {
        let (several, single): (&[Type], _) = match self.kind(ty) {
            TypeKind::Union(members) => (members, None),
            TypeKind::Bottom => (&[], None),
            _ => (&[], Some(ty)),
        };
        several.iter().copied().chain(single)
    }

    /// What the members of a union are sorted by.
    pub(super) fn place_in_union(&self, member: Type) -> (bool, Type) {
        (self.is_var(member), member)
    }

    /// Whether `ty` is among the `members` of a union.
    pub(super) fn is_member(&self, ty: Type, members: &[Type]) -> bool {
        if members.len() <= 32 {
            return members.contains(&ty);
        }
        members.binary_search_by_key(&self.place_in_union(ty), |&member| self.place_in_union(member)).is_ok()
    }

    /// Julia's `typeof(ty)`.
    pub fn kind_of(&self, ty: Type) -> Type {
        match self.kind(ty) {
            TypeKind::Bottom => Type::TYPEOF_BOTTOM,
            TypeKind::Data { .. } => Type::DATATYPE,
            TypeKind::Union(_) => Type::UNION,
            TypeKind::UnionAll { .. } => Type::UNIONALL,
            TypeKind::Var { .. } => Type::TYPEVAR,
            TypeKind::Vararg { .. } => Type::TYPEOF_VARARG,
            TypeKind::Constant(Constant::Bits { ty, .. }) => *ty,
            TypeKind::Constant(Constant::Tuple(items)) => {
                let tuple = || self.tuple(&items.iter().map(|&item| self.kind_of(item)).collect::<Vec<_>>());
                self.combine(Operation::Kind, ty, ty, tuple).unwrap_or(Type::TUPLE)
            }
        }
    }

    /// The `typeof` of a value whose type word is `leaf`: `Type{Int}` becomes `DataType`.
    #[inline]
    pub fn widen_singleton(&self, leaf: Type) -> Type {
        self.as_type_singleton(leaf).map_or(leaf, |ty| self.kind_of(ty))
    }

    pub fn as_int(&self, ty: Type) -> Option<i64> {
        self.bytes_of(ty, Type::INT64).map(i64::from_le_bytes)
    }

    pub fn as_symbol(&self, ty: Type) -> Option<Symbol> {
        self.bytes_of(ty, Type::SYMBOL).map(|bytes| Symbol::from_index(u32::from_le_bytes(bytes)))
    }

    pub(super) fn bytes_of<const N: usize>(&self, constant: Type, expected: Type) -> Option<[u8; N]> {
        match self.kind(constant) {
            TypeKind::Constant(Constant::Bits { ty, bytes }) if *ty == expected => bytes.first_chunk().copied(),
            _ => None,
        }
    }

    pub(super) fn elements<'a>(&self, params: &'a [Type]) -> Elements<'a> {
        if let Some((&last, fixed)) = params.split_last()
            && let TypeKind::Vararg { element, count } = *self.kind(last)
        {
            return Elements { fixed, repeated: Some(element), count };
        }
        Elements { fixed: params, repeated: None, count: None }
    }
}
