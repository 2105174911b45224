//! Arrays. An array object points to its elements, and to the object that holds them, which is their **owner**.
//!
//! A short vector is its own owner. Other arrays have a buffer, and a reshaped array shares the owner of the first.
//! A vector may have spare room at both ends. When it outgrows that, it moves to a new buffer, and whatever shared the
//! old owner keeps it. So no array's elements are ever outside a live owner.
//!
//! The host's memory is the exception. A vector that it has lent has no owner, and one that it has given has a handle.

use std::ops::Range;
use std::slice::SliceIndex;

use super::barrier::Owner;
use super::header::Variant;
use super::{LARGEST_CELL, Object, offsets};
use crate::limits::{ChargedVec, Limits};
use crate::{Member, Outcome, Runtime, Shape, Storage, Type, Value};

/// Moving takes about as long for a few elements as for this many bytes, so a shorter vector grows fourfold.
const MOST_EARLY_ROOM: usize = 384;

/// How many elements of a size a new vector of this length has room for within itself, unless it needs a buffer.
#[inline]
pub fn inline_capacity(length: usize, element_size: usize) -> Option<usize> {
    // An empty vector is mostly made to be pushed to.
    let capacity = if length == 0 && element_size <= size_of::<Value>() { 4 } else { length };
    (capacity.checked_mul(element_size)? <= LARGEST_CELL - offsets::VECTOR_ELEMENTS).then_some(capacity)
}

/// A view of an `Array` value. Indices count from 0.
#[derive(Clone, Copy)]
pub struct Array<'rt> {
    rt: &'rt Runtime,
    object: Object,
    ty: Type,
    element: &'rt Member,
    dimensions: usize,
}

impl Runtime {
    #[inline]
    pub fn as_array(&self, value: Value) -> Option<Array<'_>> {
        let Shape::Array { element, dimensions } = &self.layout(value.ty).shape else { return None };
        Some(Array { rt: self, object: Object::of(value), ty: value.ty, element, dimensions: *dimensions as usize })
    }

    /// An array of the concrete type `ty`, with zeroed or undefined elements.
    pub fn new_array(&self, ty: Type, extents: &[usize]) -> Outcome<Array<'_>> {
        let element_size = self.element_of(ty, extents.len())?.size as usize;
        let length = element_count(extents).ok_or_else(|| self.argument_error("the array would be too large"))?;
        if let Some(capacity) = inline_capacity(length, element_size).filter(|_| extents.len() == 1) {
            return Ok(self.short_vector(ty, length, capacity * element_size));
        }
        let array = self.array_without_elements(ty, extents);
        if length > 0 {
            array.set(offsets::ARRAY_DATA, array.new_buffer(length)?.room_for_elements().start);
            array.set(offsets::ARRAY_LENGTH, length);
        }
        Ok(array)
    }

    #[inline]
    fn element_of(&self, ty: Type, wanted_dimensions: usize) -> Outcome<&Member> {
        match self.types.is_leaf(ty).then(|| &self.layout(ty).shape) {
            Some(Shape::Array { element, .. })
                if element.storage == Storage::Dynamic && !self.types.is_type(element.ty) =>
            {
                Err(self.type_error("Array", "element type", Type::TYPE, self.type_value(element.ty)))
            }
            Some(Shape::Array { element, dimensions }) if *dimensions as usize == wanted_dimensions => Ok(element),
            _ => {
                let text = self.type_text(ty);
                Err(self.argument_error(format!("{text} is no array type of {wanted_dimensions} dimensions")))
            }
        }
    }

    /// A vector with `room` bytes for elements within itself.
    #[inline]
    fn short_vector(&self, ty: Type, length: usize, room: usize) -> Array<'_> {
        let object = self.heap.allocate(ty, offsets::VECTOR_ELEMENTS + room);
        self.meter().spend_on_bytes(room);
        let vector = self.as_array(object.value(ty)).expect("the type is an array type");
        let first = object.address() + offsets::VECTOR_ELEMENTS;
        vector.set(offsets::ARRAY_DATA, first);
        vector.set(offsets::ARRAY_LENGTH, length);
        vector.set(offsets::VECTOR_END, first + room);
        vector.set_owner(Some(object));
        vector
    }

    /// `ty` is an array type with a dimension for each extent.
    fn array_without_elements(&self, ty: Type, extents: &[usize]) -> Array<'_> {
        let object = self.heap.allocate(ty, offsets::ARRAY_EXTENTS + 8 * extents.len());
        let array = self.as_array(object.value(ty)).expect("the type is an array type");
        // A vector has its end in the place of the extent.
        if extents.len() > 1 {
            for (dimension, &extent) in extents.iter().enumerate() {
                array.set(offsets::ARRAY_EXTENTS + 8 * dimension, extent);
            }
        }
        array
    }

    /// A `Vector` or a `ReadOnlyVector` whose elements lie outside the heap, and that the handle `owner` may own.
    ///
    /// # Safety
    /// `start` points to `length` elements of a type without references. Nothing else changes them, or reads those of a
    /// `Vector`, until the owner has died. Without an owner, that holds until [`Array::detach`] has been called.
    pub unsafe fn vector_over(
        &self,
        ty: Type,
        start: *mut u8,
        length: usize,
        owner: Option<Value>,
    ) -> Outcome<Array<'_>> {
        self.element_of(ty, 1)?;
        let array = self.array_without_elements(ty, &[length]);
        array.set(offsets::ARRAY_DATA, start as usize);
        array.set(offsets::ARRAY_LENGTH, length);
        array.set_owner(owner.map(Object::of));
        Ok(array)
    }

    /// A `Vector{element}` of these items, which must be of that type.
    pub fn vector(&self, element: Type, items: &[Value]) -> Outcome<Value> {
        let array = self.new_array(self.types.array_type(element, 1), &[items.len()])?;
        for (index, &item) in items.iter().enumerate() {
            if !array.store(index, item) {
                return Err(self.type_error("vector", "", element, item));
            }
        }
        Ok(array.value())
    }
}

fn element_count(extents: &[usize]) -> Option<usize> {
    extents
        .iter()
        .try_fold(1usize, |count, &extent| count.checked_mul(extent))
        .filter(|&count| count <= isize::MAX as usize)
}

impl<'rt> Array<'rt> {
    pub fn value(self) -> Value {
        self.object.value(self.ty)
    }

    pub fn element_type(self) -> Type {
        self.element.ty
    }

    pub fn dimensions(self) -> usize {
        self.dimensions
    }

    #[inline]
    fn word(self, offset: usize) -> usize {
        // SAFETY: heap rule 1. Only the offsets of an array object's own words are passed.
        unsafe { self.object.at::<usize>(offset).read() }
    }

    #[inline]
    fn set(self, offset: usize, word: usize) {
        // SAFETY: as in `word`.
        unsafe { self.object.at::<usize>(offset).write(word) }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.word(offsets::ARRAY_LENGTH)
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The size of a dimension. Those past the last have size 1.
    #[inline]
    pub fn extent(self, dimension: usize) -> usize {
        match self.dimensions {
            count if dimension >= count => 1,
            1 => self.len(),
            _ => self.word(offsets::ARRAY_EXTENTS + 8 * dimension),
        }
    }

    #[inline]
    fn address(self, index: usize) -> *mut u8 {
        (self.word(offsets::ARRAY_DATA) + self.bytes(index)) as *mut u8
    }

    /// An empty array may have none, and neither has a vector that the host has lent.
    #[inline]
    fn owner(self) -> Owner {
        Object::at_address(self.word(offsets::ARRAY_OWNER))
    }

    /// The owner, if it has the elements within itself.
    #[inline]
    fn owner_in_heap(self) -> Owner {
        self.owner().filter(|owner| owner.header().ty != Some(Type::HANDLE))
    }

    /// Where the elements start. The address is good until the array changes its length or dies.
    #[inline]
    pub fn start(self) -> *mut u8 {
        self.address(0)
    }

    #[inline]
    fn set_owner(self, owner: Owner) {
        // SAFETY: this is an array, and each caller has an owner for its element type.
        unsafe { self.rt.heap.write_owner(self.object, owner) };
    }

    #[inline]
    fn bytes(self, count: usize) -> usize {
        count * self.element.size as usize
    }

    /// An element, unless it is out of bounds or undefined.
    #[inline]
    pub fn get(self, index: usize) -> Option<Value> {
        // SAFETY: the first `len` elements lie in a live owner.
        (index < self.len()).then(|| unsafe { self.rt.read_member(self.address(index), self.element) })?
    }

    /// Stores an element, and says whether it is in bounds and of the element type.
    #[inline]
    pub fn store(self, index: usize, value: Value) -> bool {
        let allowed = index < self.len() && self.accepts(value);
        if allowed {
            // SAFETY: as in `get`, and the value's type has been checked.
            unsafe { self.rt.heap.write_member(self.owner(), self.address(index), self.element, value) };
        }
        allowed
    }

    /// Makes an element undefined unless it is plain data, and says whether it is in bounds.
    pub fn unset(self, index: usize) -> bool {
        if index < self.len() && self.rt.may_be_undefined(self.element) {
            // SAFETY: as in `get`. By heap rule 5, zeros mean "undefined".
            unsafe { self.address(index).write_bytes(0, self.bytes(1)) };
        }
        index < self.len()
    }

    #[inline]
    pub fn accepts(self, value: Value) -> bool {
        self.rt.fits_member(value, self.element)
    }

    /// The elements, or `UndefRefError`.
    pub fn items(self) -> Outcome<ChargedVec<'rt, Value>> {
        ChargedVec::try_collect(self.rt.limits(), (0..self.len()).map(|index| self.item(index)))
    }

    /// An element within bounds, or `UndefRefError`. Reading a wide one allocates, so this checks the limits.
    #[inline]
    pub fn item(self, index: usize) -> Outcome<Value> {
        self.rt.check_limits()?;
        self.get(index).ok_or_else(|| self.rt.throw_new("UndefRefError", &[]))
    }

    /// Lends a range of an array of 64-bit numbers to `edit`, as [`Array::with_bytes`] does.
    pub fn with_words<T>(
        self,
        range: impl SliceIndex<[u64], Output = [u64]>,
        edit: impl FnOnce(&mut [u64], Limits<'rt>) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        if !matches!(self.element.ty, Type::INT64 | Type::UINT64 | Type::FLOAT64) {
            return Err(self.rt.argument_error("expected an array of 64-bit numbers"));
        }
        // SAFETY: any bits are a valid number.
        unsafe { self.lend(range, edit) }
    }

    /// Lends a range of an array of `UInt8` to `edit`, at the price of one pass over it.
    /// A runtime isn't `Sync`, so the bound keeps `edit` from reaching the same elements in another way.
    pub fn with_bytes<T>(
        self,
        range: impl SliceIndex<[u8], Output = [u8]>,
        edit: impl FnOnce(&mut [u8], Limits<'rt>) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        if self.element.ty != Type::UINT8 {
            return Err(self.rt.argument_error("expected an array of `UInt8`"));
        }
        // SAFETY: any bits are a valid byte.
        unsafe { self.lend(range, edit) }
    }

    /// Lends the elements of an array to `edit`, with those of some others to read.
    /// It is an error if one of those shares memory with it.
    pub fn with_sources<E: Plain, S: Plain, const N: usize, T>(
        self,
        sources: [Array<'rt>; N],
        edit: impl FnOnce(&mut [E], [&[S]; N], Limits<'rt>) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        let starts_before_end = |a: Array, b: Array| a.address(0) < b.address(b.len());
        if sources.iter().any(|&source| starts_before_end(source, self) && starts_before_end(self, source)) {
            return Err(self.rt.argument_error("the destination shares memory with an operand"));
        }
        let own = self.elements::<E>()?;
        // SAFETY: the elements have their types and live owners.
        // Those of `self` are no source's, and `edit` can reach no array.
        unsafe { edit(&mut *own, Array::all_elements(sources)?.map(|source| &*source), self.rt.limits()) }
    }

    /// Lends the elements of some arrays to `read`, which pays for what it does.
    pub fn read<E: Plain, const N: usize, T>(
        arrays: [Array<'rt>; N],
        read: impl FnOnce([&[E]; N]) -> T + Send,
    ) -> Outcome<T> {
        // SAFETY: the elements are `E`s in live owners, and `read` can reach no array.
        Ok(read(Array::all_elements(arrays)?.map(|elements| unsafe { &*elements })))
    }

    fn all_elements<E: Plain, const N: usize>(arrays: [Array<'rt>; N]) -> Outcome<[*mut [E]; N]> {
        let mut all = [std::ptr::slice_from_raw_parts_mut(std::ptr::dangling_mut(), 0); N];
        for (elements, array) in all.iter_mut().zip(arrays) {
            *elements = array.elements()?;
        }
        Ok(all)
    }

    fn elements<E: Plain>(self) -> Outcome<*mut [E]> {
        if self.element.ty != E::TYPE {
            return Err(self.rt.argument_error(format!("expected an array of `{}`", self.rt.type_text(E::TYPE))));
        }
        let start = if self.is_empty() { std::ptr::dangling_mut() } else { self.address(0).cast() };
        Ok(std::ptr::slice_from_raw_parts_mut(start, self.len()))
    }

    /// # Safety
    /// An element is laid out as an `E`, and any `E` is a valid element.
    unsafe fn lend<E, T>(
        self,
        range: impl SliceIndex<[E], Output = [E]>,
        edit: impl FnOnce(&mut [E], Limits<'rt>) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        let all = match self.len() {
            0 => &mut [],
            // SAFETY: as the caller promises. The elements lie in a live owner, and `edit` can't reach any array.
            length => unsafe { std::slice::from_raw_parts_mut(self.address(0).cast(), length) },
        };
        let part = all.get_mut(range).ok_or_else(|| self.rt.bounds_error(self.value(), &[]))?;
        self.rt.burn_fuel_for_bytes(size_of_val(part))?;
        edit(part, self.rt.limits())
    }

    /// A string with a range of an array of `UInt8`.
    pub fn to_string(self, range: Range<usize>) -> Outcome<Value> {
        let mut copied = Ok(());
        let string = self.rt.build_string(range.len().min(self.len()), |room| {
            copied = self.with_bytes(range, |bytes, _| {
                room.copy_from_slice(bytes);
                Ok(())
            });
        })?;
        copied.map(|()| string)
    }

    /// Gives the array a new, zeroed buffer.
    fn new_buffer(self, capacity: usize) -> Outcome<Object> {
        let heap = &self.rt.heap;
        let size = capacity.checked_mul(self.element.size as usize);
        let size = size.and_then(|bytes| bytes.checked_add(offsets::BUFFER_ELEMENTS));
        let buffer = size.and_then(|size| match size > LARGEST_CELL && self.rt.layout(self.ty).has_references() {
            true => heap.try_allocate_with_cards(self.ty, size),
            false => heap.try_allocate(self.ty, size),
        });
        let buffer = buffer.ok_or_else(|| self.rt.out_of_memory())?;
        let end = buffer.address() + offsets::BUFFER_ELEMENTS + self.bytes(capacity);
        buffer.set_variant(Variant::Buffer);
        // SAFETY: the buffer is fresh, and has room for its end.
        unsafe { buffer.at::<usize>(offsets::BUFFER_END).write(end) };
        self.set_owner(Some(buffer));
        if self.dimensions == 1 {
            self.set(offsets::VECTOR_END, end);
        }
        Ok(buffer)
    }

    /// How many elements would fit before a vector's first, and after its last.
    fn spare(self) -> (usize, usize) {
        let size = self.element.size as usize;
        let Some(owner) = self.owner_in_heap() else { return (0, 0) };
        if size == 0 {
            return (0, isize::MAX as usize - self.len());
        }
        let before = self.address(0) as usize - owner.room_for_elements().start;
        let after = self.word(offsets::VECTOR_END) - self.address(self.len()) as usize;
        (before / size, after / size)
    }

    /// Moves a vector to a new buffer that has so much room before and after its elements.
    fn relocate(self, before: usize, after: usize) -> Outcome<()> {
        let capacity = element_count(&[self.len().saturating_add(before).saturating_add(after)]);
        let old_owner = self.owner();
        let old = self.address(0);
        if old_owner.is_none() && !old.is_null() {
            return Err(self.rt.argument_error("a vector that the host has lent cannot grow"));
        }
        let buffer = self.new_buffer(capacity.ok_or_else(|| self.rt.out_of_memory())?)?;
        self.set(offsets::ARRAY_DATA, buffer.room_for_elements().start + self.bytes(before));
        // SAFETY: both owners hold `len` elements there, and the old one isn't freed before a safepoint.
        unsafe { self.rt.heap.move_members(buffer, self.address(0), old_owner, old, self.bytes(self.len())) };
        Ok(())
    }

    /// Moves the elements to the start of their owner, which lets a queue go on in it for ever.
    /// There must be room for them all before the first.
    fn slide_to_front(self, before: usize) {
        let old = self.address(0);
        let bytes = self.bytes(self.len());
        self.set(offsets::ARRAY_DATA, old as usize - self.bytes(before));
        self.rt.meter().spend_on_bytes(bytes);
        // SAFETY: both ranges lie in the owner, and don't overlap.
        unsafe { self.rt.heap.copy_members(self.owner(), self.address(0), old, bytes) };
        if self.rt.may_be_undefined(self.element) {
            // SAFETY: the vector had these elements until now. Clearing them lets what they hold die later.
            unsafe { old.write_bytes(0, bytes) };
        }
    }

    /// Makes room for a vector to reach `capacity` elements without moving.
    pub fn reserve(self, capacity: usize) -> Outcome<()> {
        assert_eq!(self.dimensions, 1, "only vectors change their length");
        let more = capacity.saturating_sub(self.len());
        // A loop that asks for a little more each time must not move the vector each time.
        if more > self.spare().1 { self.relocate(0, more.max(self.len() / 2)) } else { Ok(()) }
    }

    /// Opens `count` zeroed elements of a vector before index `at`, moving the shorter side.
    pub fn grow(self, at: usize, count: usize) -> Outcome<()> {
        let length = self.len();
        assert!(self.dimensions == 1 && at <= length, "a vector grows within its bounds");
        element_count(&[length.saturating_add(count)]).ok_or_else(|| self.rt.out_of_memory())?;
        let (before, after) = self.spare();
        let early_room = length.saturating_mul(3).min(MOST_EARLY_ROOM / (self.element.size as usize).max(1));
        let room = count.max(length).max(early_room).max(4);
        if at < length - at {
            if before < count {
                self.relocate(room, after.min(length))?;
            }
            self.set(offsets::ARRAY_DATA, self.address(0) as usize - self.bytes(count));
            self.set(offsets::ARRAY_LENGTH, length + count);
            self.copy_from(0, self, count, at);
        } else {
            if after < count && before >= length + count {
                self.slide_to_front(before);
            } else if after < count {
                // Room at the front is kept only if it is small: a queue never uses it again.
                self.relocate(before.min(length / 2), room)?;
            }
            self.set(offsets::ARRAY_LENGTH, length + count);
            self.copy_from(at + count, self, at, length - at);
        }
        self.rt.meter().spend_on_bytes(self.bytes(count));
        // SAFETY: the vector now has these elements.
        unsafe { self.address(at).write_bytes(0, self.bytes(count)) };
        Ok(())
    }

    /// Removes `count` elements of a vector from index `at` on, moving the shorter side.
    pub fn delete(self, at: usize, count: usize) {
        let length = self.len();
        assert!(self.dimensions == 1 && at <= length && count <= length - at, "a vector shrinks within its bounds");
        let later = length - at - count;
        let vacated = if at < later {
            self.copy_from(count, self, 0, at);
            let first = self.address(0);
            self.set(offsets::ARRAY_DATA, self.address(count) as usize);
            first
        } else {
            self.copy_from(at, self, at + count, later);
            self.address(length - count)
        };
        self.set(offsets::ARRAY_LENGTH, length - count);
        if self.rt.may_be_undefined(self.element) {
            // SAFETY: the vector had these elements until now. Clearing them lets what they held die.
            unsafe { vacated.write_bytes(0, self.bytes(count)) };
        }
    }

    /// Copies `count` elements, and says whether the element types agree and both ranges are in bounds.
    pub fn copy_from(self, at: usize, source: Array<'rt>, source_at: usize, count: usize) -> bool {
        let within = |array: Array, at: usize| at <= array.len() && count <= array.len() - at;
        let allowed = self.element.ty == source.element.ty && within(self, at) && within(source, source_at);
        if allowed {
            let bytes = self.bytes(count);
            self.rt.meter().spend_on_bytes(bytes);
            // SAFETY: both ranges lie in live owners of the same element type.
            unsafe { self.rt.heap.copy_members(self.owner(), self.address(at), source.address(source_at), bytes) };
        }
        allowed
    }

    /// Gives `count` new elements their initial value, if their type has one that zeroed bytes aren't.
    pub fn initialize(self, at: usize, count: usize) {
        if count == 0 || self.rt.layout(self.ty).initialized.is_empty() {
            return;
        }
        self.store(at, self.rt.initial_value(self.element.ty));
        let mut done = 1;
        while done < count {
            let more = done.min(count - done);
            self.copy_from(at + done, self, at, more);
            done += more;
        }
    }

    /// Empties a vector without touching its elements.
    pub fn detach(self) {
        assert_eq!(self.dimensions, 1, "only vectors change their length");
        self.set(offsets::ARRAY_DATA, 0);
        self.set(offsets::ARRAY_LENGTH, 0);
        self.set(offsets::VECTOR_END, 0);
        self.set_owner(None);
    }

    /// An array with other extents that shares these elements, if their number agrees.
    pub fn reshape(self, extents: &[usize]) -> Outcome<Option<Array<'rt>>> {
        if element_count(extents) != Some(self.len()) {
            return Ok(None);
        }
        if self.owner().is_none() && !self.is_empty() {
            return Err(self.rt.argument_error("a vector that the host has lent cannot share its elements"));
        }
        let ty = self.rt.types.array_type(self.element.ty, extents.len());
        self.rt.element_of(ty, extents.len())?;
        let array = self.rt.array_without_elements(ty, extents);
        array.set(offsets::ARRAY_DATA, self.word(offsets::ARRAY_DATA));
        array.set(offsets::ARRAY_LENGTH, self.len());
        array.set_owner(self.owner());
        if extents.len() == 1 {
            array.set(offsets::VECTOR_END, self.address(self.len()) as usize);
        }
        if self.owner() == Some(self.object) {
            self.object.set_variant(Variant::SharedVector);
        } else if let Some(buffer) = self.owner().filter(|owner| owner.header().variant == Variant::Buffer) {
            buffer.set_variant(Variant::SharedBuffer);
        }
        Ok(Some(array))
    }

    /// The address of the first element, if another array may have the same.
    pub fn shared_address(self) -> Option<usize> {
        let header = self.owner().filter(|_| !self.is_empty())?.header();
        // A handle has no mark for it.
        let is_shared = matches!(header.variant, Variant::SharedBuffer | Variant::SharedVector);
        (is_shared || header.ty == Some(Type::HANDLE)).then(|| self.word(offsets::ARRAY_DATA))
    }
}

/// What Rust may take the elements of an array of numbers for.
///
/// # Safety
/// An element of an array of `TYPE` is a valid `Self`, and the other way round.
pub unsafe trait Plain: Copy + Sync {
    const TYPE: Type;
}

// SAFETY: both are the same IEEE format.
unsafe impl Plain for f32 {
    const TYPE: Type = Type::FLOAT32;
}

// SAFETY: both are the same IEEE format.
unsafe impl Plain for f64 {
    const TYPE: Type = Type::FLOAT64;
}

// SAFETY: any 64 bits are a valid number.
unsafe impl Plain for u64 {
    const TYPE: Type = Type::UINT64;
}

// SAFETY: a `Bool` is a byte that holds 0 or 1, and a new array holds zeros.
unsafe impl Plain for bool {
    const TYPE: Type = Type::BOOL;
}
