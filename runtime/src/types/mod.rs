//! Julia's types: how they are built, compared, matched against signatures and printed.
//!
//! A [`Type`] is an index into the [`Types`] table. Types that are written alike share an index, and so do
//! equal concrete types: an invariant parameter is replaced by one representative of all the types equal to it. As in
//! Julia, a `where` remembers its variable's name, so two abstract types with different indices may still be equal.
//! Comparing indices is Julia's `===`, and [`Types::is_equal`] is its `==`.
//!
//! This module knows nothing of values or of the heap.

mod apply;
mod builtins;
mod canonical;
mod classify;
mod construct;
mod declaration;
mod fields;
mod intersect;
mod lattice;
mod query;
mod show;
mod signature;
mod solver;
mod specificity;
mod substitute;
mod subtype;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod work;

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use apply::TypeFault;
pub use declaration::{Category, Declaration, Field, Role};
pub use show::{Naming, spelled_name};

use self::work::{Memo, Work};
use crate::Arena;
use crate::symbol::{Symbol, Symbols};

/// How deeply the types that scripts get may nest.
pub const MAX_TYPE_DEPTH: u32 = fourtrack_lang::depth_limit(1_000, 64);

/// Types with more nodes than this may share parts, which the algorithms then take care to visit only once.
pub(crate) const SHARING_SIZE: u32 = 64;

/// A type, or something else that can be a type's parameter: a variable, a `Vararg` or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Type(NonZeroU32);

impl Type {
    /// The type's number, which is never zero.
    #[inline]
    pub const fn index(self) -> u32 {
        self.0.get()
    }

    /// The inverse of [`Type::index`].
    #[inline]
    pub const fn from_index(index: u32) -> Type {
        Type(NonZeroU32::new(index).expect("no type has the index zero"))
    }
}

/// A declared family of types: what `Array{Int,1}` and `Array{Bool,2}` share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct TypeName(u32);

impl TypeName {
    pub const fn index(self) -> u32 {
        self.0
    }

    pub const fn from_index(index: u32) -> TypeName {
        TypeName(index)
    }
}

/// The structure of a type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// `Union{}`.
    Bottom,
    /// An instance of a declaration. Tuples and `Type{T}` are among them.
    Data {
        name: TypeName,
        params: Box<[Type]>,
    },
    /// Two or more members, none of them a union. Bare variables come last.
    Union(Box<[Type]>),
    /// `body where var`.
    UnionAll {
        var: Type,
        body: Type,
    },
    /// `lower <: name <: upper`. The `serial` tells apart variables that would otherwise capture each other.
    Var {
        name: Symbol,
        lower: Type,
        upper: Type,
        serial: u32,
    },
    /// The last parameter of a tuple type of open length.
    Vararg {
        element: Type,
        count: Option<Type>,
    },
    Constant(Constant),
}

/// A value that serves as a type parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// Plain data, little endian. A symbol is its four byte index.
    Bits { ty: Type, bytes: Box<[u8]> },
    /// A tuple of constants.
    Tuple(Box<[Type]>),
}

type TypeList = SmallVec<[Type; 8]>;

/// Every type and declaration of one runtime.
pub struct Types {
    symbols: Rc<Symbols>,
    entries: Arena<table::TypeRecord>,
    declarations: Arena<declaration::Declared>,
    tuples: RefCell<FxHashMap<Box<[Type]>, Type>>,
    /// Results of `instance` and `apply`, by the type applied followed by its parameters.
    instances: RefCell<FxHashMap<Box<[Type]>, Type>>,
    applications: Memo<Box<[Type]>, Type>,
    unions: Memo<Box<[Type]>, Type>,
    integers: RefCell<FxHashMap<i64, Type>>,
    others: RefCell<FxHashMap<TypeKind, Type>>,
    /// The representatives of equal types, by the names at their top.
    representatives: RefCell<FxHashMap<Box<[TypeName]>, Vec<Type>>>,
    subtypes: Memo<(Type, Type), bool>,
    /// Results of the lattice operations on types so large that they may share parts.
    combinations: Memo<(lattice::Operation, Type, Type), Type>,
    /// Some type is nested more than [`MAX_TYPE_DEPTH`] deep. Until then, no value needs checking.
    has_deep_types: Cell<bool>,
    built_in_count: usize,
    work: Work,
}

impl Types {
    /// A table that holds the built-in types.
    pub fn new(symbols: Rc<Symbols>) -> Types {
        let mut types = Types {
            symbols,
            entries: Arena::default(),
            declarations: Arena::default(),
            tuples: RefCell::default(),
            instances: RefCell::default(),
            applications: Memo::default(),
            unions: Memo::default(),
            integers: RefCell::default(),
            others: RefCell::default(),
            representatives: RefCell::default(),
            subtypes: Memo::default(),
            combinations: Memo::default(),
            has_deep_types: Cell::new(false),
            built_in_count: 0,
            work: Work::default(),
        };
        types.declare_builtins();
        types.built_in_count = types.count();
        types
    }

    /// How many types have been made. They are numbered in the order in which they were made.
    pub fn count(&self) -> usize {
        self.entries.next_number() as usize
    }
}
