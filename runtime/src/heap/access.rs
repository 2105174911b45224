//! Reads and writes of one field or of the elements of one array type, and the making of one struct type,
//! with the layout looked up beforehand.
//!
//! Each operation checks the types that it was prepared for, and gives `None` for anything else: another type,
//! an index out of bounds or an undefined reference. Only a construction allocates.

use super::barrier::Owner;
use super::{Object, offsets};
use crate::platform::to_offset;
use crate::{Member, Runtime, Shape, Storage, Type, Value};

/// How a member of at most a whole value is held.
#[derive(Clone, Copy, PartialEq)]
enum Width {
    Byte,
    HalfWord,
    Word,
    /// A half word that is zero while it is undefined, as a symbol is.
    Index,
    /// Null while it is undefined.
    Pointer,
    Whole,
}

#[derive(Clone, Copy)]
pub struct FieldAccess {
    owner: Type,
    /// The type of what is read or written.
    ty: Type,
    offset: u16,
    width: Width,
    in_payload: bool,
}

#[derive(Clone, Copy)]
pub struct ElementAccess {
    owner: Type,
    ty: Type,
    width: Width,
    size: u8,
    is_matrix: bool,
}

/// An access whose type has been found to fit the member.
#[derive(Clone, Copy)]
pub struct Writing<Access>(Access);

/// Makes instances of a struct from values of given types.
#[derive(PartialEq)]
pub struct Construction {
    ty: Type,
    /// The size of the fields, unless they lie in the payload.
    size: Option<u32>,
    /// Each member has the type of the value that it gets.
    members: Box<[Member]>,
}

impl Runtime {
    /// There is none unless values with these type words are what `new_struct` accepts.
    pub fn construction(&self, ty: Type, values: &[Type]) -> Option<Construction> {
        let layout = self.layout_to_construct(ty, values.len()).filter(|_| !self.types.is_too_deep(ty))?;
        if layout.initialized_fields(values.len()).next().is_some() {
            return None;
        }
        let member = |(member, &ty): (&Member, &Type)| {
            let fits = ty == member.ty || member.storage == Storage::Dynamic && self.types.is_subtype(ty, member.ty);
            fits.then_some(Member { ty, ..*member })
        };
        let members = layout.fields.iter().zip(values).map(member).collect::<Option<_>>()?;
        Some(Construction { ty, size: (!layout.fits_payload()).then_some(layout.size), members })
    }

    /// `owner` is a type word.
    pub fn field_access(&self, owner: Type, index: usize) -> Option<FieldAccess> {
        let layout = self.layout(owner);
        let member = layout.fields.get(index)?;
        let offset = member.offset.try_into().ok()?;
        let width = self.width_of(member)?;
        Some(FieldAccess { owner, ty: member.ty, offset, width, in_payload: layout.fits_payload() })
    }

    pub fn element_access(&self, owner: Type) -> Option<ElementAccess> {
        let Shape::Array { element, dimensions } = &self.layout(owner).shape else { return None };
        let width = self.width_of(element)?;
        Some(ElementAccess { owner, ty: element.ty, width, size: element.size as u8, is_matrix: *dimensions == 2 })
    }

    /// For assigning values with the type word `ty`.
    pub fn field_writing(&self, owner: Type, index: usize, ty: Type) -> Option<Writing<FieldAccess>> {
        let access = self
            .field_access(owner, index)
            .filter(|_| self.is_assignable(owner, index) && !self.is_atomic(owner, index))?;
        self.may_hold(access.width, access.ty, ty).then_some(Writing(FieldAccess { ty, ..access }))
    }

    pub fn element_writing(&self, owner: Type, ty: Type) -> Option<Writing<ElementAccess>> {
        let access = self.element_access(owner)?;
        self.may_hold(access.width, access.ty, ty).then_some(Writing(ElementAccess { ty, ..access }))
    }

    fn may_hold(&self, width: Width, declared: Type, ty: Type) -> bool {
        ty == declared || width == Width::Whole && self.types.is_subtype(ty, declared)
    }

    fn width_of(&self, member: &Member) -> Option<Width> {
        Some(match (member.storage, member.size) {
            (Storage::Dynamic, _) => Width::Whole,
            (_, 8) if self.layout(member.ty).payload_is_pointer() => Width::Pointer,
            (_, size) if self.layout(member.ty).witness.is_some() => (size == 4).then_some(Width::Index)?,
            (_, 8) => Width::Word,
            (_, 4) => Width::HalfWord,
            (_, 1) => Width::Byte,
            _ => return None,
        })
    }
}

impl Width {
    /// # Safety
    /// `slot` points to a member of this width, whose declared type is `ty`.
    #[inline(always)]
    unsafe fn read(self, slot: *const u8, ty: Type) -> Option<Value> {
        // SAFETY: as the caller promises. By heap rule 5, a pointer or a type word there is valid or zero.
        unsafe {
            let bits = match self {
                Width::Word => slot.cast::<u64>().read_unaligned(),
                Width::Pointer => Some(slot.cast::<u64>().read()).filter(|&address| address != 0)?,
                Width::Whole => return slot.cast::<Option<Type>>().read().map(|_| slot.cast::<Value>().read()),
                Width::HalfWord => slot.cast::<u32>().read_unaligned().into(),
                Width::Index => Some(slot.cast::<u32>().read_unaligned()).filter(|&index| index != 0)?.into(),
                Width::Byte => slot.read().into(),
            };
            Some(Value::new(ty, bits))
        }
    }

    /// # Safety
    /// `slot` points to a member of `owner` that has this width, and may hold `value`.
    #[inline(always)]
    unsafe fn write(self, rt: &Runtime, owner: Owner, slot: *mut u8, value: Value) {
        let member = |storage, size| Member { ty: value.ty, storage, offset: 0, size };
        // SAFETY: as the caller promises.
        unsafe {
            match self {
                Width::Word => member(Storage::Inline, 8).encode(slot, value),
                Width::Pointer => rt.heap.write_member(owner, slot, &member(Storage::Reference, 8), value),
                Width::Whole => rt.heap.write_member(owner, slot, &member(Storage::Dynamic, 16), value),
                Width::HalfWord | Width::Index => member(Storage::Inline, 4).encode(slot, value),
                Width::Byte => member(Storage::Inline, 1).encode(slot, value),
            }
        }
    }
}

/// The object of a value that is known to have one.
#[inline(always)]
fn object(value: Value) -> Object {
    // SAFETY: heap rule 1. Our callers have compared the type word with one whose values are objects.
    Object(unsafe { std::ptr::NonNull::new_unchecked(value.bits as *mut u8) })
}

impl FieldAccess {
    #[inline(always)]
    pub fn read(self, owner: Value) -> Option<Value> {
        if owner.ty != self.owner {
            return None;
        }
        if self.in_payload {
            let bits = owner.bits >> (8 * self.offset);
            let bits = match self.width {
                Width::Byte => bits & 0xff,
                Width::HalfWord | Width::Index => bits & 0xffff_ffff,
                _ => bits,
            };
            return Some(Value::new(self.ty, bits));
        }
        // SAFETY: heap rule 1, and the offset and the width come from the layout of the owner's type.
        unsafe { self.width.read(object(owner).at(offsets::FIELDS + usize::from(self.offset)), self.ty) }
    }
}

impl Writing<FieldAccess> {
    #[inline(always)]
    pub fn write(self, rt: &Runtime, owner: Value, value: Value) -> Option<()> {
        let FieldAccess { offset, width, .. } = self.0;
        (owner.ty == self.0.owner && value.ty == self.0.ty).then(|| {
            // SAFETY: heap rule 1. The owner is a mutable struct, and its field may hold values of this type.
            unsafe {
                width.write(rt, Some(object(owner)), object(owner).at(offsets::FIELDS + usize::from(offset)), value)
            }
        })
    }
}

/// Indices count from 1.
impl ElementAccess {
    #[inline(always)]
    fn word(self, array: Value, offset: usize) -> Option<usize> {
        // SAFETY: heap rule 1. Only the offsets of the words that such an array has are passed.
        (array.ty == self.owner).then(|| unsafe { object(array).at::<usize>(offset).read() })
    }

    #[inline(always)]
    pub fn length(self, array: Value) -> Option<i64> {
        self.word(array, offsets::ARRAY_LENGTH).map(|length| length as i64)
    }

    /// The linear index of an element of a matrix. Only the linear index itself is left to be checked.
    #[inline(always)]
    pub fn linear_index(self, matrix: Value, row: i64, column: i64) -> Option<i64> {
        let extent = |dimension: usize| self.word(matrix, offsets::ARRAY_EXTENTS + 8 * dimension);
        let (rows, columns) = if self.is_matrix { (extent(0)?, extent(1)?) } else { return None };
        let row = to_offset(row);
        let column = to_offset(column);
        (row < rows && column < columns).then(|| (column * rows + row + 1) as i64)
    }

    pub fn is_matrix(self) -> bool {
        self.is_matrix
    }

    #[inline(always)]
    fn slot(self, array: Value, index: i64) -> Option<*mut u8> {
        let length = self.word(array, offsets::ARRAY_LENGTH)?;
        let index = to_offset(index);
        let first = self.word(array, offsets::ARRAY_DATA).filter(|_| index < length)?;
        Some((first + index * usize::from(self.size)) as *mut u8)
    }

    #[inline(always)]
    pub fn read(self, array: Value, index: i64) -> Option<Value> {
        // SAFETY: the slot is that of an element within bounds, and the width comes from the array's layout.
        unsafe { self.width.read(self.slot(array, index)?, self.ty) }
    }
}

impl Writing<ElementAccess> {
    #[inline(always)]
    pub fn elements(self) -> ElementAccess {
        // The written type differs from the declared one only for whole values, whose reads ignore it.
        self.0
    }

    #[inline(always)]
    pub fn write(self, rt: &Runtime, array: Value, index: i64, value: Value) -> Option<()> {
        let slot = self.0.slot(array, index).filter(|_| value.ty == self.0.ty)?;
        let owner = Object::at_address(self.0.word(array, offsets::ARRAY_OWNER)?);
        // SAFETY: the slot is that of an element within bounds, which may hold values of this type.
        unsafe { self.0.width.write(rt, owner, slot, value) };
        Some(())
    }
}

impl Construction {
    /// `value` gives the value for each field, by its index.
    #[inline]
    pub fn run(&self, rt: &Runtime, value: impl Fn(usize) -> Value) -> Option<Value> {
        let mut made = Value::new(self.ty, 0);
        let mut fields = (&raw mut made.bits).cast();
        let owner = self.size.map(|size| rt.heap.allocate(self.ty, offsets::FIELDS + size as usize));
        if let Some(object) = owner {
            made = object.value(self.ty);
            fields = object.at(offsets::FIELDS);
        }
        for (index, member) in self.members.iter().enumerate() {
            let value = Some(value(index)).filter(|value| value.ty == member.ty)?;
            // SAFETY: there is room for all the fields of the type, and this one may hold values of this type.
            unsafe { rt.heap.write_member(owner, fields, member, value) };
        }
        Some(made)
    }
}
