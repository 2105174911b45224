//! The entries of the type table, with the facts that are worked out once when a type is first made.

use std::cell::{Cell, OnceCell};

use super::{Category, Constant, MAX_TYPE_DEPTH, Type, TypeKind, TypeList, TypeName, Types};
use crate::symbol::Symbol;

pub(super) struct TypeRecord {
    pub kind: TypeKind,
    /// The variables that no `where` inside binds, with those that their bounds mention. They are sorted.
    pub free: Box<[Type]>,
    pub size: u32,
    pub depth: u32,
    pub concrete: bool,
    pub leaf: bool,
    /// Its only subtypes are itself and `Union{}`.
    pub atomic: bool,
    /// It is the representative of all types equal to it, by its form alone.
    pub plain: bool,
    /// It may be a union in disguise, as `Tuple{Union{A,B}}` is.
    pub splits: bool,
    pub singleton: Cell<Option<Type>>,
    pub supertype: Cell<Option<Type>>,
    pub canonical: Cell<Option<Type>>,
    pub field_types: OnceCell<Box<[Type]>>,
    pub field_names: OnceCell<Box<[Symbol]>>,
}

impl TypeRecord {
    pub fn charge(&self) -> usize {
        let data = if let TypeKind::Constant(Constant::Bits { bytes, .. }) = &self.kind { bytes.len() } else { 0 };
        let bytes = size_of::<TypeRecord>() + size_of_val(&self.kind.children()[..]) + data;
        // Its key in a table, its layout and the answers that are cached about it take about as much again, twice.
        3 * bytes + size_of_val(&*self.free)
    }
}

/// The charge for a further key under which a table has a type.
pub(super) fn charge_for_alias(key: &[Type]) -> usize {
    size_of::<(Box<[Type]>, Type)>() + size_of_val(key)
}

impl Types {
    #[inline]
    pub(super) fn entry(&self, ty: Type) -> &TypeRecord {
        &self.entries[ty.index() - 1]
    }

    /// The index that the next new type gets.
    pub(super) fn next_type(&self) -> Type {
        Type::from_index(self.entries.next_number() + 1)
    }

    pub(super) fn intern(&self, kind: TypeKind) -> Type {
        if let Some(&ty) = self.others.borrow().get(&kind) {
            return ty;
        }
        let ty = self.add(kind.clone());
        self.others.borrow_mut().insert(kind, ty);
        ty
    }

    /// Adds a type that the caller knows to be new.
    pub(super) fn add(&self, kind: TypeKind) -> Type {
        let ty = self.next_type();
        let children = kind.children();
        let entries = || children.iter().map(|&child| self.entry(child));
        let mut entry = TypeRecord {
            free: self.free_vars_of(ty, &kind, &children),
            size: entries().fold(1, |size, child| size.saturating_add(child.size)),
            depth: entries().map(|child| child.depth + 1).max().unwrap_or(0),
            concrete: false,
            leaf: false,
            atomic: false,
            plain: false,
            splits: false,
            singleton: Cell::new(None),
            supertype: Cell::new(None),
            canonical: Cell::new(None),
            field_types: OnceCell::new(),
            field_names: OnceCell::new(),
            kind,
        };
        self.has_deep_types.update(|known| known || entry.depth > MAX_TYPE_DEPTH);
        let closed = entry.free.is_empty();
        match entry.kind {
            TypeKind::Data { name: TypeName::TUPLE, .. } => {
                entry.concrete = entries().all(|element| element.concrete);
                entry.leaf = entry.concrete;
                entry.atomic = entries().all(|element| element.atomic);
                entry.plain = entries().all(|element| element.plain);
                entry.splits = entries().any(|element| element.splits);
            }
            TypeKind::Data { name: TypeName::TYPE, .. } => {
                entry.leaf = closed;
                entry.atomic = closed;
                entry.plain = entries().all(|param| param.plain);
            }
            TypeKind::Data { name, .. } => {
                entry.concrete = closed && self.declaration(name).category != Category::Abstract;
                entry.leaf = entry.concrete && !ty.is_kind();
                entry.atomic = entry.leaf;
                entry.plain = closed && ty != Type::TYPEOF_BOTTOM;
            }
            TypeKind::Bottom | TypeKind::Constant(_) => entry.plain = true,
            TypeKind::Union(_) => entry.splits = true,
            TypeKind::UnionAll { body: inner, .. }
            | TypeKind::Var { upper: inner, .. }
            | TypeKind::Vararg { element: inner, .. } => entry.splits = self.entry(inner).splits,
        }
        self.ledger().charge(entry.charge());
        self.step(children.len());
        self.entries.push(entry);
        ty
    }

    fn free_vars_of(&self, ty: Type, kind: &TypeKind, children: &[Type]) -> Box<[Type]> {
        let mut open: TypeList = children.iter().copied().filter(|&child| self.has_free_vars(child)).collect();
        open.sort_unstable();
        open.dedup();
        let mut free: Vec<Type> = open.iter().flat_map(|&child| self.free_vars(child)).copied().collect();
        match *kind {
            TypeKind::Var { .. } => free.push(ty),
            TypeKind::UnionAll { var, .. } => free.retain(|&other| other != var),
            _ => {}
        }
        free.sort_unstable();
        free.dedup();
        free.into()
    }
}

impl TypeKind {
    /// The types that this one is made of.
    pub(crate) fn children(&self) -> TypeList {
        match self {
            TypeKind::Bottom | TypeKind::Constant(Constant::Bits { .. }) => TypeList::new(),
            TypeKind::Data { params: list, .. } | TypeKind::Union(list) | TypeKind::Constant(Constant::Tuple(list)) => {
                TypeList::from_slice(list)
            }
            TypeKind::UnionAll { var, body } => TypeList::from_slice(&[*var, *body]),
            TypeKind::Var { lower, upper, .. } => TypeList::from_slice(&[*lower, *upper]),
            TypeKind::Vararg { element, count } => [*element].into_iter().chain(*count).collect(),
        }
    }
}
