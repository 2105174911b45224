//! The write barrier: the one place where Rust code stores references into objects.
//!
//! Each store names its owner, which is the object that holds the slot. For an element of an array, that is the buffer.
//! This collector marks the whole heap at once, so it need not remember any store. Under stress the barrier checks that
//! the slot lies within its owner, here and for the stores of machine code.

use std::ptr::copy_nonoverlapping;

use super::{Heap, Object, offsets};
use crate::{Member, Storage, Value};

/// The object that holds a slot, or `None` for memory that is outside the heap and gets no reference.
pub(super) type Owner = Option<Object>;

impl Heap {
    /// Writes a field or an element.
    ///
    /// # Safety
    /// `start` plus the member's offset points to such a member of `owner`, and the value is of the member's type.
    #[inline(always)]
    pub(super) unsafe fn write_member(&self, owner: Owner, start: *mut u8, member: &Member, value: Value) {
        self.write_barrier(owner, start.wrapping_add(member.offset as usize), member.size as usize);
        // SAFETY: as the caller promises.
        unsafe { member.encode(start, value) };
    }

    /// Copies members that may hold references. The ranges may overlap.
    ///
    /// # Safety
    /// Both ranges hold whole members of the same types, and `to` lies in `owner`.
    #[inline]
    pub(super) unsafe fn copy_members(&self, owner: Owner, to: *mut u8, from: *const u8, bytes: usize) {
        self.write_barrier(owner, to, bytes);
        // SAFETY: as the caller promises.
        unsafe { std::ptr::copy(from, to, bytes) };
    }

    /// Gives an array a buffer, or none.
    ///
    /// # Safety
    /// `array` is an array object, and `buffer` is one of its type.
    pub(super) unsafe fn write_buffer(&self, array: Object, buffer: Option<Object>) {
        self.write_barrier(Some(array), array.at(offsets::ARRAY_BUFFER), size_of::<usize>());
        // SAFETY: as the caller promises.
        unsafe { array.at::<usize>(offsets::ARRAY_BUFFER).write(buffer.map_or(0, Object::address)) };
    }

    #[inline(always)]
    fn write_barrier(&self, owner: Owner, slot: *const u8, bytes: usize) {
        if self.is_stressed()
            && let Some(owner) = owner
        {
            self.check_owner(owner, slot as usize, bytes);
        }
    }

    /// What machine code calls in place of the barrier under stress.
    ///
    /// # Safety
    /// `owner` is the address of a live object.
    pub unsafe fn check_store_by_machine_code(&self, owner: usize, slot: usize) {
        self.check_owner(Object::at_address(owner).expect("a reference is stored into an object"), slot, 1);
    }

    #[cold]
    fn check_owner(&self, owner: Object, slot: usize, bytes: usize) {
        let end = owner.address() + self.space.size_of(owner);
        assert!(owner.address() < slot && slot + bytes <= end, "heap rule 6: a store lies outside its owner");
    }
}

impl Member {
    /// Writes a value's bytes as this member holds them. It is for memory outside the heap, such as a stack.
    ///
    /// # Safety
    /// `start` plus the offset points to room for the member, and the value is of the member's type.
    #[inline(always)]
    pub unsafe fn encode(&self, start: *mut u8, value: Value) {
        // SAFETY: as the caller promises. An inline value over eight bytes lies in the fields of its object.
        unsafe {
            let slot = start.add(self.offset as usize);
            match (self.storage, self.size as usize) {
                (Storage::Dynamic, _) => slot.cast::<Value>().write(value),
                (_, 8) => slot.cast::<u64>().write_unaligned(value.bits),
                (_, size @ ..8) => copy_nonoverlapping(value.bits.to_le_bytes().as_ptr(), slot, size),
                (_, size) => copy_nonoverlapping(Object::of(value).at(offsets::FIELDS), slot, size),
            }
        }
    }
}
