//! The address of an object, the header that each starts with, and where its other parts lie.

use std::ptr::NonNull;

use crate::{Type, Value};

/// Where the parts of objects lie, in bytes from an object's address.
pub mod offsets {
    /// The byte that the write barrier tests.
    pub const BARRIER: usize = std::mem::offset_of!(super::Header, barrier);
    pub const FIELDS: usize = size_of::<super::Header>();
    pub const STRING_SIZE: usize = 8;
    pub const STRING_BYTES: usize = 16;
    /// The address of the first element.
    pub const ARRAY_DATA: usize = 8;
    pub const ARRAY_LENGTH: usize = 16;
    /// The object that holds the elements: a buffer, or a vector that has them inline.
    pub const ARRAY_OWNER: usize = 24;
    /// The extent of each dimension, unless it is a vector.
    pub const ARRAY_EXTENTS: usize = 32;
    /// The address up to which a vector can grow without moving.
    pub const VECTOR_END: usize = 32;
    pub const VECTOR_ELEMENTS: usize = 40;
    /// The address just past the buffer's last element.
    pub const BUFFER_END: usize = 8;
    pub const BUFFER_ELEMENTS: usize = 16;
    /// In a whole value, the payload follows the type word.
    pub const PAYLOAD: usize = 8;
}

/// All zeros but the type word is the header of a new, small object.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Header {
    pub ty: Option<Type>,
    /// See [`barrier`](super::barrier).
    pub barrier: u8,
    pub color: Color,
    /// It has an allocation of its own, outside the blocks.
    pub is_large: bool,
    pub variant: Variant,
}

/// How an object differs from what its type says.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Variant {
    #[expect(dead_code, reason = "zeroed memory has it")]
    Plain = 0,
    /// It holds the elements of arrays of its type.
    Buffer,
    /// A buffer that several arrays have shared.
    SharedBuffer,
    /// A vector whose inline elements another array shares.
    SharedVector,
    /// Its one field keeps nothing alive.
    WeakReference,
}

/// Whether an object is old, and which major collection has last marked it.
///
/// Each major collection has a new color, so no mark is ever cleared in a header.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub(super) struct Color(u8);

impl Color {
    pub const YOUNG: Color = Color(0);
    pub const FIRST: Color = Color(1);

    /// A finished collection leaves all objects in one color, so the numbers may wrap around.
    pub fn next(self) -> Color {
        Color(self.0 % u8::MAX + 1)
    }
}

/// The address of a live object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Object(pub NonNull<u8>);

impl Object {
    /// The object of a value whose payload is a pointer.
    #[inline]
    pub fn of(value: Value) -> Object {
        Object(NonNull::new(value.bits as *mut u8).expect("a value's pointer is never null"))
    }

    #[inline]
    pub fn at_address(address: usize) -> Option<Object> {
        NonNull::new(address as *mut u8).map(Object)
    }

    #[inline]
    pub fn value(self, ty: Type) -> Value {
        Value::new(ty, self.address() as u64)
    }

    #[inline]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline]
    pub fn at<T>(self, offset: usize) -> *mut T {
        self.0.as_ptr().wrapping_add(offset).cast()
    }

    #[inline]
    pub fn header(self) -> Header {
        // SAFETY: heap rule 1. An object starts with its header.
        unsafe { self.at::<Header>(0).read() }
    }

    #[inline]
    fn edit_header(self, edit: impl FnOnce(&mut Header)) {
        // SAFETY: as in `header`. No reference to a header outlives this function.
        edit(unsafe { &mut *self.at::<Header>(0) });
    }

    #[inline]
    pub fn is_young(self) -> bool {
        self.header().color == Color::YOUNG
    }

    #[inline]
    pub fn set_type(self, ty: Type) {
        self.edit_header(|header| header.ty = Some(ty));
    }

    #[inline]
    pub fn set_barrier(self, barrier: u8) {
        self.edit_header(|header| header.barrier = barrier);
    }

    #[inline]
    pub fn set_color(self, color: Color) {
        self.edit_header(|header| header.color = color);
    }

    pub fn set_large(self) {
        self.edit_header(|header| header.is_large = true);
    }

    #[inline]
    pub fn set_variant(self, variant: Variant) {
        self.edit_header(|header| header.variant = variant);
    }
}
