//! The write barrier: the one place where Rust code stores references into objects.
//!
//! Each store names its owner, which is the object that holds the slot. A byte in the owner's header says what to do.
//! It is zero in a young object, and in an old one that has been written to already, so most stores do nothing more.
//!
//! A large buffer of references also has a **card** for each 128 bytes, so that a collection scans only the parts that
//! have changed. The cards lie before the buffer, in reverse order. An element belongs to the card in which it starts.
//!
//! ```text
//! … card 2 | card 1 | card 0 | header | end | elements …
//! ```
//!
//! Between two collections, this holds: a reference from an old object to a young one lies in a remembered object,
//! and one from a buffer with cards to a young object lies in a dirty card.

use std::ops::Range;
use std::ptr::copy_nonoverlapping;

use super::{Heap, Object, large, offsets};
use crate::{Member, Storage, Value};

/// The object is old, and not in the remembered set.
pub const WATCHED: u8 = 1;
/// The object has cards.
pub const CARDED: u8 = 2;
/// A card stands for two to this power of bytes.
pub const CARD_BITS: u32 = 7;

/// How many cards a buffer of this size gets.
pub(super) fn cards_for(size: usize) -> usize {
    (1 + (size >> CARD_BITS)).next_multiple_of(large::ALIGNMENT)
}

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

    /// Copies all that a vector holds into a buffer that has just been made.
    ///
    /// # Safety
    /// As for [`Heap::copy_members`]. `from` lies in `source`.
    pub(super) unsafe fn move_members(
        &self,
        buffer: Object,
        to: *mut u8,
        source: Owner,
        from: *const u8,
        bytes: usize,
    ) {
        let Some(source) = source.filter(|source| source.has_cards()) else {
            // SAFETY: as the caller promises.
            return unsafe { self.copy_members(Some(buffer), to, from, bytes) };
        };
        // With all cards dirty, the next minor collection would take time in proportion to the vector.
        let moved = from as usize..from as usize + bytes;
        source.for_each_dirty_card(|card| {
            let start = card.start.max(moved.start);
            let end = card.end.min(moved.end);
            if start < end {
                self.write_barrier(Some(buffer), to.wrapping_add(start - moved.start), end - start);
            }
        });
        // SAFETY: as the caller promises.
        unsafe { copy_nonoverlapping(from, to, bytes) };
    }

    /// Says which object holds an array's elements, if any.
    ///
    /// # Safety
    /// `array` is an array object, and `owner` has elements of its type.
    #[inline]
    pub(super) unsafe fn write_owner(&self, array: Object, owner: Owner) {
        self.note_change(array);
        // SAFETY: as the caller promises.
        unsafe { array.at::<usize>(offsets::ARRAY_OWNER).write(owner.map_or(0, Object::address)) };
    }

    #[inline(always)]
    fn write_barrier(&self, owner: Owner, slot: *const u8, bytes: usize) {
        if let Some(owner) = owner
            && owner.header().barrier != 0
        {
            self.record_store(owner, slot as usize, bytes);
        }
    }

    #[inline(never)]
    fn record_store(&self, owner: Object, slot: usize, bytes: usize) {
        if owner.has_cards() && bytes > 0 {
            let first = (slot - owner.address()) >> CARD_BITS;
            let last = (slot + bytes - 1 - owner.address()) >> CARD_BITS;
            // SAFETY: the slots lie in the buffer, which has a card for each of its bytes.
            unsafe { owner.at::<u8>(0).sub(last + 1).write_bytes(1, last + 1 - first) };
        }
        self.note_change(owner);
    }

    /// Puts an object in the remembered set, unless it is young or in there already.
    #[inline]
    pub(super) fn note_change(&self, object: Object) {
        let barrier = object.header().barrier;
        if barrier & WATCHED != 0 {
            object.set_barrier(barrier & !WATCHED);
            self.remembered.borrow_mut().push(object);
        }
    }

    /// What machine code calls when it has stored into a watched object. It marks the card itself.
    ///
    /// # Safety
    /// `owner` is the address of a live object.
    pub unsafe fn remember_for_machine_code(&self, owner: usize) {
        if let Some(owner) = Object::at_address(owner) {
            self.note_change(owner);
        }
    }
}

impl Object {
    #[inline]
    pub(super) fn has_cards(self) -> bool {
        self.header().barrier & CARDED != 0
    }

    /// Makes the next store into an old object go through the barrier.
    #[inline]
    pub(super) fn watch(self) {
        self.set_barrier(self.header().barrier | WATCHED);
    }

    /// The cards of a buffer that has them, eight to a word.
    pub(super) fn card_words(self) -> Range<*mut u64> {
        assert!(self.has_cards(), "the caller has asked");
        // SAFETY: only a buffer has cards, and a buffer stores its end.
        let size = unsafe { self.at::<usize>(offsets::BUFFER_END).read() } - self.address();
        self.at::<u64>(0).wrapping_byte_sub(cards_for(size))..self.at(0)
    }

    /// Visits the addresses that each dirty card stands for, lowest first.
    pub(super) fn for_each_dirty_card(self, mut visit: impl FnMut(Range<usize>)) {
        let words = self.card_words();
        let mut word = words.end;
        while word > words.start {
            word = word.wrapping_sub(1);
            // SAFETY: the word lies among the cards.
            let cards = unsafe { word.read() };
            if cards == 0 {
                continue;
            }
            for (byte, _) in cards.to_ne_bytes().into_iter().enumerate().rev().filter(|&(_, card)| card != 0) {
                let index = self.address() - 1 - (word as usize + byte);
                let start = self.address() + (index << CARD_BITS);
                visit(start..start + (1 << CARD_BITS));
            }
        }
    }

    /// Makes all cards clean, and returns how many there are.
    pub(super) fn clean_cards(self) -> usize {
        let words = self.card_words();
        let count = words.end as usize - words.start as usize;
        // SAFETY: these bytes are the cards.
        unsafe { words.start.cast::<u8>().write_bytes(0, count) };
        count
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
