//! Making and reading structs, tuples, strings and handles. Every accessor checks the value's type first.

use std::any::Any;
use std::ptr::{NonNull, copy_nonoverlapping};

use smallvec::SmallVec;

use super::{Object, Owned, offsets};
use crate::types::TypeName;
use crate::{Layout, Member, Outcome, Runtime, Scalar, Shape, Storage, Type, Value};

/// What a handle takes outside the heap, besides its content.
const HANDLE_BYTES: usize = 64;

impl Value {
    /// A value from the two words that machine code holds.
    ///
    /// # Safety
    /// They are the words of a valid value (heap rule 1).
    #[inline]
    pub unsafe fn from_words(ty: Type, bits: u64) -> Value {
        Value { ty, bits }
    }
}

impl Runtime {
    /// Reads a field or an element, unless it is undefined.
    ///
    /// # Safety
    /// `start` plus the member's offset points to such a member.
    #[inline]
    pub unsafe fn read_member(&self, start: *const u8, member: &Member) -> Option<Value> {
        // SAFETY: as the caller promises. By heap rule 5, a pointer or a type word there is valid or zero.
        unsafe {
            let slot = start.add(member.offset as usize);
            match member.storage {
                Storage::Dynamic => slot.cast::<Option<Type>>().read().map(|_| slot.cast::<Value>().read()),
                Storage::Reference => Some(Object(NonNull::new(slot.cast::<*mut u8>().read())?).value(member.ty)),
                Storage::Inline if matches!(member.ty, Type::INT64 | Type::FLOAT64) => {
                    Some(Value { ty: member.ty, bits: slot.cast::<u64>().read() })
                }
                Storage::Inline => {
                    let layout = self.layout(member.ty);
                    let undefined = |(offset, scalar): (u32, Scalar)| match scalar {
                        Scalar::Pointer => slot.add(offset as usize).cast::<usize>().read() == 0,
                        _ => slot.add(offset as usize).cast::<u32>().read() == 0,
                    };
                    if layout.witness.is_some_and(undefined) {
                        return None;
                    }
                    Some(
                        self.build(member.ty, layout, |fields| copy_nonoverlapping(slot, fields, layout.size as usize)),
                    )
                }
            }
        }
    }

    /// Writes a field or an element. This is the one place where Rust code stores a reference.
    ///
    /// # Safety
    /// `start` plus the member's offset points to such a member, and the value is of the member's type.
    #[inline]
    pub unsafe fn write_member(&self, start: *mut u8, member: &Member, value: Value) {
        // SAFETY: as the caller promises. An inline value over eight bytes lies in the fields of its object.
        unsafe {
            let slot = start.add(member.offset as usize);
            match (member.storage, member.size as usize) {
                (Storage::Dynamic, _) => slot.cast::<Value>().write(value),
                (_, 8) => slot.cast::<u64>().write_unaligned(value.bits),
                (_, size @ ..8) => copy_nonoverlapping(value.bits.to_le_bytes().as_ptr(), slot, size),
                (_, size) => copy_nonoverlapping(Object::of(value).at(offsets::FIELDS), slot, size),
            }
        }
    }

    /// Makes a value whose zeroed fields `fill` writes, in its payload or in a new object.
    #[inline]
    fn build(&self, ty: Type, layout: &Layout, fill: impl FnOnce(*mut u8)) -> Value {
        if layout.fits_payload() {
            let mut bits = 0u64;
            fill((&raw mut bits).cast());
            return Value { ty, bits };
        }
        let object = self.heap.allocate(ty, offsets::FIELDS + layout.size as usize);
        fill(object.at(offsets::FIELDS));
        object.value(ty)
    }

    /// Where the fields of a struct or a primitive value start.
    #[inline]
    fn fields_of(value: &Value, layout: &Layout) -> *const u8 {
        if layout.fits_payload() { (&raw const value.bits).cast() } else { Object::of(*value).at(offsets::FIELDS) }
    }

    /// An instance of a struct or tuple type, if the values fit its fields. Later fields that
    /// the type allows to be left out stay undefined.
    pub fn new_struct(&self, ty: Type, values: &[Value]) -> Option<Value> {
        let layout = self.layout_to_construct(ty, values.len())?;
        let fit = layout.fields.iter().zip(values).all(|(member, &value)| self.fits_member(value, member));
        fit.then(|| self.fill_fields(ty, layout, values))
    }

    /// The layout of a type whose instances can be made from so many values.
    #[inline]
    pub(super) fn layout_to_construct(&self, ty: Type, count: usize) -> Option<&Layout> {
        let layout = self.types.is_leaf(ty).then(|| self.layout(ty))?;
        let has_fields =
            matches!(layout.shape, Shape::Fields { .. }) && (layout.size == 0 || !layout.fields.is_empty());
        let enough = count == layout.fields.len() || (self.always_set(ty)..layout.fields.len()).contains(&count);
        (has_fields && enough).then_some(layout)
    }

    #[inline]
    pub(super) fn fits_member(&self, value: Value, member: &Member) -> bool {
        value.ty == member.ty || member.storage == Storage::Dynamic && self.isa(value, member.ty)
    }

    /// The values must fit the fields.
    fn fill_fields(&self, ty: Type, layout: &Layout, values: &[Value]) -> Value {
        self.build(ty, layout, |fields| {
            for (member, &value) in layout.fields.iter().zip(values) {
                // SAFETY: `build` gives room for all of the layout's fields, and our callers have checked the types.
                unsafe { self.write_member(fields, member, value) };
            }
        })
    }

    pub fn tuple(&self, items: &[Value]) -> Value {
        let types: SmallVec<[Type; 8]> = items.iter().map(|item| self.types.widen_singleton(item.ty)).collect();
        let ty = self.types.tuple(&types);
        self.fill_fields(ty, self.layout(ty), items)
    }

    pub fn is_tuple(&self, value: Value) -> bool {
        self.types.name_of(value.ty) == Some(TypeName::TUPLE)
    }

    pub fn tuple_items(&self, value: Value) -> Option<SmallVec<[Value; 8]>> {
        self.is_tuple(value).then(|| self.fields(value).flatten().collect())
    }

    /// The field with this index from 0, unless there is none or it is undefined.
    #[inline]
    pub fn field(&self, value: Value, index: usize) -> Option<Value> {
        let layout = self.layout(value.ty);
        // SAFETY: heap rule 1, and the member belongs to the value's own layout.
        layout
            .fields
            .get(index)
            .and_then(|member| unsafe { self.read_member(Runtime::fields_of(&value, layout), member) })
    }

    pub fn fields(&self, value: Value) -> impl ExactSizeIterator<Item = Option<Value>> {
        (0..self.layout(value.ty).fields.len()).map(move |index| self.field(value, index))
    }

    /// Assigns a field of a mutable struct, and says whether there is such a field and the value fits it.
    #[inline]
    pub fn set_field(&self, target: Value, index: usize, value: Value) -> bool {
        let layout = self.layout(target.ty);
        let member = layout.fields.get(index).filter(|member| layout.is_mutable() && self.fits_member(value, member));
        // SAFETY: heap rule 1. A mutable struct is an object, and the filter has checked the value's type.
        member
            .map(|member| unsafe { self.write_member(Object::of(target).at(offsets::FIELDS), member, value) })
            .is_some()
    }

    /// The bytes of a value that holds no references, with zeros for padding.
    pub fn bytes_of(&self, value: Value) -> Option<SmallVec<[u8; 16]>> {
        let layout = self.layout(value.ty);
        (layout.storage == Storage::Inline && layout.pointers.is_empty()).then(|| {
            // SAFETY: heap rule 1. The fields take `size` bytes.
            unsafe { std::slice::from_raw_parts(Runtime::fields_of(&value, layout), layout.size as usize) }.into()
        })
    }

    /// The reverse of [`Runtime::bytes_of`]. The bytes of symbols and modules must be those of real ones.
    pub(crate) fn plain_data(&self, ty: Type, bytes: &[u8]) -> Option<Value> {
        let layout = self.layout(ty);
        (layout.storage == Storage::Inline && layout.pointers.is_empty() && bytes.len() == layout.size as usize).then(
            || {
                // SAFETY: `build` gives room for `size` bytes, and none of them is a pointer.
                self.build(ty, layout, |fields| unsafe { copy_nonoverlapping(bytes.as_ptr(), fields, bytes.len()) })
            },
        )
    }

    pub fn string(&self, text: &str) -> Value {
        self.string_from_bytes(text.as_bytes())
    }

    pub fn string_from_bytes(&self, bytes: &[u8]) -> Value {
        let object = self.heap.allocate(Type::STRING, offsets::STRING_BYTES + bytes.len());
        fill_string(object, bytes.len(), |room| room.copy_from_slice(bytes))
    }

    /// A string of `size` bytes, which `fill` writes. Use this when a script chooses the size.
    pub fn build_string(&self, size: usize, fill: impl FnOnce(&mut [u8])) -> Outcome<Value> {
        let object =
            size.checked_add(offsets::STRING_BYTES).and_then(|total| self.heap.try_allocate(Type::STRING, total));
        Ok(fill_string(object.ok_or_else(|| self.out_of_memory())?, size, fill))
    }

    /// The bytes of a `String`. See heap rule 4.
    #[inline]
    pub fn as_bytes(&self, value: Value) -> Option<&[u8]> {
        (value.ty == Type::STRING).then(|| {
            let object = Object::of(value);
            // SAFETY: heap rule 1. A string holds its size, then that many bytes, which never change.
            unsafe {
                std::slice::from_raw_parts(
                    object.at(offsets::STRING_BYTES),
                    object.at::<usize>(offsets::STRING_SIZE).read(),
                )
            }
        })
    }

    /// The text of a `String` that is valid UTF-8. See heap rule 4.
    pub fn as_str(&self, value: Value) -> Option<&str> {
        std::str::from_utf8(self.as_bytes(value)?).ok()
    }

    /// A `Handle` that owns a Rust value, and drops it when it is collected.
    pub fn new_handle<T: Any>(&self, content: T) -> Value {
        self.new_sized_handle(0, content)
    }

    /// The same, for a value that owns `more` bytes elsewhere. They count as part of the heap.
    pub fn new_sized_handle<T: Any>(&self, more: usize, content: T) -> Value {
        let size = HANDLE_BYTES + size_of::<T>() + more;
        self.heap.count(size);
        let object = self.heap.allocate(Type::HANDLE, offsets::FIELDS + size_of::<*const dyn Any>());
        let mut handles = self.heap.handles.borrow_mut();
        let Owned { content, .. } = handles.push_mut(Owned { object, content: Box::new(content), size });
        // SAFETY: the object has room for the pointer, and the box stays put until the object dies.
        unsafe { object.at::<*const dyn Any>(offsets::FIELDS).write(&raw const **content) };
        object.value(Type::HANDLE)
    }

    /// What a `Handle` owns, if that is a `T`. The handle must stay reachable while this is borrowed.
    pub fn as_handle<T: Any>(&self, value: Value) -> Option<&T> {
        let object = (value.ty == Type::HANDLE).then(|| Object::of(value))?;
        // SAFETY: heap rule 1, and `new_handle` has stored a pointer that is good while the object lives.
        unsafe { &*object.at::<*const dyn Any>(offsets::FIELDS).read() }.downcast_ref()
    }
}

fn fill_string(object: Object, size: usize, fill: impl FnOnce(&mut [u8])) -> Value {
    // SAFETY: our callers have just allocated the object, with room for `size` zeroed bytes.
    unsafe {
        object.at::<usize>(offsets::STRING_SIZE).write(size);
        fill(std::slice::from_raw_parts_mut(object.at(offsets::STRING_BYTES), size));
    }
    object.value(Type::STRING)
}
