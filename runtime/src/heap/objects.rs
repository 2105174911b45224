//! Making and reading structs and tuples, and making strings. Every accessor checks the value's type first.

use std::ptr::{NonNull, copy_nonoverlapping};

use smallvec::SmallVec;

use super::barrier::Owner;
use super::{Object, offsets};
use crate::types::TypeName;
use crate::{Layout, Member, Outcome, Runtime, Scalar, Shape, Storage, Type, Value};

impl Value {
    /// A value from the two words that machine code holds.
    ///
    /// # Safety
    /// They are the words of a valid value (heap rule 1).
    #[inline]
    pub unsafe fn from_words(ty: Type, bits: u64) -> Value {
        Value::new(ty, bits)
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
        let value = unsafe {
            let slot = start.add(member.offset as usize);
            match member.storage {
                Storage::Dynamic => slot.cast::<Option<Type>>().read().map(|_| slot.cast::<Value>().read()),
                Storage::Reference => Some(Object(NonNull::new(slot.cast::<*mut u8>().read())?).value(member.ty)),
                Storage::Inline if matches!(member.ty, Type::INT64 | Type::FLOAT64) => {
                    Some(Value::new(member.ty, slot.cast::<u64>().read()))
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
                    let copy = |owner, fields| self.heap.copy_members(owner, fields, slot, layout.size as usize);
                    // A payload that is copied by bytes and then read whole stalls the processor.
                    Some(match layout.size {
                        1 => Value::new(member.ty, slot.read().into()),
                        2 => Value::new(member.ty, slot.cast::<u16>().read_unaligned().into()),
                        4 => Value::new(member.ty, slot.cast::<u32>().read_unaligned().into()),
                        8 => Value::new(member.ty, slot.cast::<u64>().read_unaligned()),
                        _ => self.build(member.ty, layout, copy),
                    })
                }
            }
        };
        value.map(|value| self.local_root(value))
    }

    /// Makes a value whose zeroed fields `fill` writes, in its payload or in a new object.
    #[inline]
    fn build(&self, ty: Type, layout: &Layout, fill: impl FnOnce(Owner, *mut u8)) -> Value {
        if layout.fits_payload() {
            let mut bits = 0u64;
            fill(None, (&raw mut bits).cast());
            return Value::new(ty, bits);
        }
        let object = self.heap.allocate(ty, offsets::FIELDS + layout.size as usize);
        fill(Some(object), object.at(offsets::FIELDS));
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
        let made = fit.then(|| self.fill_fields(ty, layout, values))?;
        for member in layout.initialized_fields(values.len()) {
            let object = Object::of(made);
            // SAFETY: a struct that may lack fields is an object, and the value is of the member's type.
            unsafe {
                self.heap.write_member(Some(object), object.at(offsets::FIELDS), member, self.initial_value(member.ty))
            };
        }
        Some(made)
    }

    /// The layout of a type whose instances can be made from so many values.
    #[inline]
    pub(super) fn layout_to_construct(&self, ty: Type, count: usize) -> Option<&Layout> {
        let layout = self.types.is_leaf(ty).then(|| self.layout(ty))?;
        let has_fields =
            matches!(layout.shape, Shape::Fields { .. }) && (layout.size == 0 || !layout.fields.is_empty());
        let enough = count == layout.fields.len() || (self.types.always_set(ty)..layout.fields.len()).contains(&count);
        (has_fields && enough).then_some(layout)
    }

    #[inline]
    pub(super) fn fits_member(&self, value: Value, member: &Member) -> bool {
        self.isa(value, member.ty)
    }

    /// The values must fit the fields.
    pub(super) fn fill_fields(&self, ty: Type, layout: &Layout, values: &[Value]) -> Value {
        self.build(ty, layout, |owner, fields| {
            for (member, &value) in layout.fields.iter().zip(values) {
                // SAFETY: `build` gives room for all of the layout's fields, and our callers have checked the types.
                unsafe { self.heap.write_member(owner, fields, member, value) };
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
    #[inline(always)]
    pub fn field(&self, value: Value, index: usize) -> Option<Value> {
        let layout = self.layout(value.ty);
        // SAFETY: heap rule 1, and the member belongs to the value's own layout.
        layout
            .fields
            .get(index)
            .and_then(|member| unsafe { self.read_member(Runtime::fields_of(&value, layout), member) })
    }

    #[inline]
    pub fn fields(&self, value: Value) -> impl ExactSizeIterator<Item = Option<Value>> {
        let layout = self.layout(value.ty);
        // SAFETY: heap rule 1, and each member belongs to the value's own layout.
        layout.fields.iter().map(move |member| unsafe { self.read_member(Runtime::fields_of(&value, layout), member) })
    }

    /// Assigns a field of a mutable struct, and says whether there is such a field and the value fits it.
    #[inline]
    pub fn set_field(&self, target: Value, index: usize, value: Value) -> bool {
        let layout = self.layout(target.ty);
        let member = layout.fields.get(index).filter(|member| layout.is_mutable() && self.fits_member(value, member));
        let Some(member) = member else { return false };
        let object = Object::of(target);
        // SAFETY: heap rule 1. A mutable struct is an object, and the filter has checked the value's type.
        unsafe { self.heap.write_member(Some(object), object.at(offsets::FIELDS), member, value) };
        true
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
                self.build(ty, layout, |_, fields| unsafe { copy_nonoverlapping(bytes.as_ptr(), fields, bytes.len()) })
            },
        )
    }

    /// A short string, such as a name or a message. It counts against the memory limit, but is never refused.
    pub fn string(&self, text: &str) -> Value {
        let object = self.heap.allocate(Type::STRING, offsets::STRING_BYTES + text.len());
        fill_string(object, text.len(), |room| room.copy_from_slice(text.as_bytes()))
    }

    pub fn string_from_bytes(&self, bytes: &[u8]) -> Outcome<Value> {
        self.build_string(bytes.len(), |room| room.copy_from_slice(bytes))
    }

    /// A string of `size` bytes, which `fill` writes.
    pub fn build_string(&self, size: usize, fill: impl FnOnce(&mut [u8])) -> Outcome<Value> {
        let object =
            size.checked_add(offsets::STRING_BYTES).and_then(|total| self.heap.try_allocate(Type::STRING, total));
        let object = object.ok_or_else(|| self.out_of_memory())?;
        // Nothing refers to the string yet, so a collection within `fill` would free it.
        Ok(self.no_gc(|_| fill_string(object, size, fill)))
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
