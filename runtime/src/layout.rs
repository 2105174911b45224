//! How the values of a type lie in memory. Both tiers and the collector read this one description.
//!
//! A small immutable struct whose fields all have concrete types is *inline*: it lies within the fields and arrays
//! that hold it, and compiled code keeps its scalars in registers. Everything else is a heap object, held by reference.

use rustc_hash::FxHashSet;

use crate::types::{Category, TypeName};
use crate::{Runtime, Type};

/// How a field, an element or a variable of some declared type is held.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Storage {
    Inline,
    /// A pointer, null while it is undefined.
    Reference,
    /// A whole value, because the declared type is abstract. Its type word is 0 while it is undefined.
    Dynamic,
}

/// A piece of an inline value that fits a register.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Scalar {
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    Pointer,
}

/// A field of a struct, or the element of an array.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Member {
    pub ty: Type,
    pub storage: Storage,
    pub offset: u32,
    pub size: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// A struct, a tuple or a primitive type.
    Fields {
        mutable: bool,
    },
    String,
    Array {
        element: Member,
        dimensions: u32,
    },
    Handle,
}

#[derive(Debug)]
pub struct Layout {
    pub shape: Shape,
    /// `Inline` or `Reference`.
    pub storage: Storage,
    /// The size of the fields, without an object's header.
    pub size: u32,
    align: u32,
    pub fields: Box<[Member]>,
    /// An inline value's pieces, with their offsets.
    pub scalars: Box<[(u32, Scalar)]>,
    /// The piece of an inline value that is zero only while the value is undefined: a pointer, or an index such as a
    /// symbol's. Plain data has none.
    pub witness: Option<(u32, Scalar)>,
    /// The offsets of the pointers among the fields, or in one element of an array.
    pub pointers: Box<[u32]>,
    /// The same for whole values.
    pub dynamics: Box<[u32]>,
    /// The fields that `new` may leave out, or else the element of an array, that must be given an initial value.
    pub initialized: Box<[Member]>,
    /// It is a symbol, a module or a type variable, or has one inline among its fields or in an element.
    pub(crate) has_metadata_numbers: bool,
}

impl Layout {
    pub fn is_singleton(&self) -> bool {
        self.storage == Storage::Inline && self.size == 0
    }

    /// The type's own charge covers the rest.
    fn charge(&self) -> usize {
        size_of_val(&*self.fields) + size_of_val(&*self.pointers)
    }

    /// The fields after the first `given` that must be given an initial value.
    #[inline]
    pub fn initialized_fields(&self, given: usize) -> impl Iterator<Item = &Member> {
        let start = self.fields.get(given).map_or(u32::MAX, |first| first.offset);
        self.initialized.iter().filter(move |member| member.offset >= start)
    }

    pub fn is_mutable(&self) -> bool {
        matches!(self.shape, Shape::Fields { mutable: true } | Shape::Array { .. } | Shape::Handle)
    }

    /// A value's payload is the data itself. Otherwise it points to an object.
    #[inline]
    pub fn fits_payload(&self) -> bool {
        self.storage == Storage::Inline && self.size <= 8
    }

    /// Whether the fields, or the elements of an array, may refer to objects.
    #[inline]
    pub fn has_references(&self) -> bool {
        !self.pointers.is_empty() || !self.dynamics.is_empty()
    }

    #[inline]
    pub fn payload_is_pointer(&self) -> bool {
        !self.fits_payload() || !self.pointers.is_empty()
    }
}

/// An inline value has at most this many fields, nested ones included. That bounds the registers
/// that it takes, and ends the walk through a type that contains itself.
const MOST_INLINE_FIELDS: u32 = 32;

/// An inline field takes up to 2 KiB. Later fields are held as whole values, so that offsets fit 32 bits.
const MOST_PACKED_FIELDS: usize = 1 << 20;

impl Runtime {
    /// The layout of a type that can be a type word.
    #[inline]
    pub fn layout(&self, ty: Type) -> &Layout {
        self.layouts.get(ty.index()).unwrap_or_else(|| self.add_layout(ty))
    }

    #[cold]
    fn add_layout(&self, ty: Type) -> &Layout {
        let layout = self.layouts.insert(ty.index(), self.compute_layout(ty));
        self.ledger.charge(layout.charge());
        layout
    }

    /// # Safety
    /// No layout is borrowed.
    #[allow(unsafe_code)]
    pub(crate) unsafe fn sweep_layouts(&self, dead: &FxHashSet<Type>) {
        // SAFETY: as the caller promises.
        for layout in unsafe { self.layouts.retain(|number| !dead.contains(&Type::from_index(number))) } {
            self.ledger.refund(layout.charge());
        }
    }

    /// How a place of declared type `ty` holds its value.
    pub fn storage(&self, ty: Type) -> Storage {
        let mut budget = MOST_INLINE_FIELDS;
        self.storage_within(ty, &mut budget).unwrap_or(Storage::Reference)
    }

    /// `None` means that the budget of fields ran out.
    fn storage_within(&self, ty: Type, budget: &mut u32) -> Option<Storage> {
        let name = self.types.name_of(ty).filter(|_| self.types.is_leaf(ty));
        let Some(name) = name else { return Some(Storage::Dynamic) };
        if self.types.primitive_size(ty).is_some() {
            return Some(Storage::Inline);
        }
        let declaration = self.types.declaration(name);
        let is_tuple = name == TypeName::TUPLE || name == TypeName::NAMED_TUPLE;
        if !is_tuple && !matches!(declaration.category, Category::Struct) {
            return Some(Storage::Reference);
        }
        let fields = self.types.field_types(ty);
        if self.types.always_set(ty) < fields.len() || fields.iter().any(|&field| !self.types.is_leaf(field)) {
            return Some(Storage::Reference);
        }
        for &field in fields {
            *budget = budget.checked_sub(1)?;
            self.storage_within(field, budget)?;
        }
        Some(Storage::Inline)
    }

    /// Whether a field or an element can be undefined, which its zeroed bytes then mean. Plain data can't.
    pub fn may_be_undefined(&self, member: &Member) -> bool {
        member.storage != Storage::Inline || self.layout(member.ty).witness.is_some()
    }

    fn compute_layout(&self, ty: Type) -> Layout {
        let name = self.types.name_of(ty).expect("a type word is a declared type");
        let mut builder = Builder::default();
        if let Some(size) = self.types.primitive_size(ty) {
            builder.add_primitive(ty, size);
            return builder.finish(Shape::Fields { mutable: false }, Storage::Inline);
        }
        match (ty, name) {
            (Type::STRING, _) => builder.finish(Shape::String, Storage::Reference),
            (Type::HANDLE, _) => builder.finish(Shape::Handle, Storage::Reference),
            (_, TypeName::ARRAY | TypeName::READ_ONLY_VECTOR) => {
                let params = self.types.params(ty);
                builder.add_member(self, params[0], self.storage(params[0]));
                let element = builder.fields.remove(0);
                builder.initialized.extend(self.needs_initial_value(&element).then_some(element));
                let dimensions = params.get(1).map_or(Some(1), |&count| self.types.as_int(count));
                let dimensions = dimensions.and_then(|n| u32::try_from(n).ok()).unwrap_or(u32::MAX);
                builder.finish(Shape::Array { element, dimensions }, Storage::Reference)
            }
            _ => {
                for (index, &field) in self.types.field_types(ty).iter().enumerate() {
                    let storage = if index < MOST_PACKED_FIELDS { self.storage(field) } else { Storage::Dynamic };
                    builder.add_member(self, field, storage);
                }
                let optional = builder.fields.iter().skip(self.types.always_set(ty));
                builder.initialized = optional.filter(|member| self.needs_initial_value(member)).copied().collect();
                let mutable = matches!(self.types.declaration(name).category, Category::Mutable);
                builder.finish(Shape::Fields { mutable }, self.storage(ty))
            }
        }
    }
}

#[derive(Default)]
struct Builder {
    size: u32,
    align: u32,
    fields: Vec<Member>,
    scalars: Vec<(u32, Scalar)>,
    witness: Option<(u32, Scalar)>,
    pointers: Vec<u32>,
    dynamics: Vec<u32>,
    initialized: Vec<Member>,
    has_metadata_numbers: bool,
}

impl Builder {
    fn add_primitive(&mut self, ty: Type, size: u32) {
        let (scalar, width) = match (ty, size) {
            (Type::FLOAT64, _) => (Scalar::F64, 8),
            (Type::FLOAT32, _) => (Scalar::F32, 4),
            _ if size.is_multiple_of(8) => (Scalar::I64, 8),
            _ if size.is_multiple_of(4) => (Scalar::I32, 4),
            _ if size.is_multiple_of(2) => (Scalar::I16, 2),
            _ => (Scalar::I8, 1),
        };
        self.scalars.extend((0..size).step_by(width as usize).map(|offset| (offset, scalar)));
        self.has_metadata_numbers = matches!(ty, Type::SYMBOL | Type::MODULE | Type::TYPEVAR | Type::TYPEOF_VARARG);
        self.witness = self.has_metadata_numbers.then_some((0, scalar));
        self.size = size;
        self.align = width.min(size);
    }

    fn add_member(&mut self, rt: &Runtime, ty: Type, storage: Storage) {
        let (size, align) = match storage {
            Storage::Inline => (rt.layout(ty).size, rt.layout(ty).align),
            Storage::Reference => (8, 8),
            Storage::Dynamic => (16, 8),
        };
        let offset = self.size.next_multiple_of(align);
        let end = offset.checked_add(size).filter(|&end| end < u32::MAX - 8).expect("a value is smaller than 4 GiB");
        match storage {
            Storage::Inline => self.pointers.extend(rt.layout(ty).pointers.iter().map(|&at| offset + at)),
            Storage::Reference => self.pointers.push(offset),
            Storage::Dynamic => self.dynamics.push(offset),
        }
        // Only an inline value keeps its scalars.
        match storage {
            _ if self.fields.len() >= MOST_INLINE_FIELDS as usize => {}
            Storage::Inline => self.scalars.extend(rt.layout(ty).scalars.iter().map(|&(at, kind)| (offset + at, kind))),
            Storage::Reference => self.scalars.push((offset, Scalar::Pointer)),
            Storage::Dynamic => {}
        }
        self.witness = self.witness.or(match storage {
            Storage::Inline => rt.layout(ty).witness.map(|(at, kind)| (offset + at, kind)),
            Storage::Reference => Some((offset, Scalar::Pointer)),
            Storage::Dynamic => None,
        });
        self.has_metadata_numbers |= storage == Storage::Inline && rt.layout(ty).has_metadata_numbers;
        self.fields.push(Member { ty, storage, offset, size });
        self.size = end;
        self.align = self.align.max(align);
    }

    fn finish(self, shape: Shape, storage: Storage) -> Layout {
        let align = self.align.max(1);
        let pointers = self.pointers.into();
        let scalars = if storage == Storage::Inline { self.scalars.into() } else { Box::default() };
        let size = self.size.next_multiple_of(align);
        let fields = self.fields.into();
        let dynamics = self.dynamics.into();
        let witness = self.witness.filter(|_| storage == Storage::Inline);
        let has_metadata_numbers = self.has_metadata_numbers;
        let initialized = self.initialized.into();
        Layout {
            shape,
            storage,
            size,
            align,
            fields,
            scalars,
            witness,
            pointers,
            dynamics,
            initialized,
            has_metadata_numbers,
        }
    }
}
