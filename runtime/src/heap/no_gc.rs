//! Stretches of code in which no collection happens, and the borrows of strings that they allow.

use std::ops::Deref;
use std::slice::SliceIndex;

use scopeguard::defer;

use super::{Object, offsets};
use crate::{Outcome, Runtime, Type, Value};

/// A runtime whose collector is paused. Every value stays valid for as long as this is borrowed, wherever it is kept.
#[repr(transparent)]
pub struct NoGc(Runtime);

impl Deref for NoGc {
    type Target = Runtime;

    #[inline]
    fn deref(&self) -> &Runtime {
        &self.0
    }
}

/// The bytes of a `String`, or a part of them. Taking a part is free, and reading it costs fuel.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    rt: &'a Runtime,
    bytes: &'a [u8],
}

impl Runtime {
    /// Runs code with the collector paused. Garbage piles up meanwhile, and counts against the memory limit.
    #[inline(always)]
    pub fn no_gc<T>(&self, run: impl FnOnce(&NoGc) -> T) -> T {
        self.heap.pauses.update(|pauses| pauses + 1);
        defer! { self.heap.pauses.update(|pauses| pauses - 1); }
        // SAFETY: `NoGc` is a transparent wrapper.
        run(unsafe { &*std::ptr::from_ref(self).cast::<NoGc>() })
    }

    /// The bytes of a `String`, for code that can't pause the collector.
    ///
    /// # Safety
    /// The string is kept alive for as long as its bytes are borrowed.
    #[inline]
    pub unsafe fn bytes_of_live_string(&self, value: Value) -> Option<&[u8]> {
        (value.ty == Type::STRING).then(|| {
            let object = Object::of(value);
            // SAFETY: heap rule 1. A string holds its size, then that many bytes, which never change.
            unsafe {
                let size = object.at::<usize>(offsets::STRING_SIZE).read();
                std::slice::from_raw_parts(object.at(offsets::STRING_BYTES), size)
            }
        })
    }

    /// The number of bytes in a `String`.
    #[inline]
    pub fn string_size(&self, value: Value) -> Option<usize> {
        // SAFETY: the borrow ends at once.
        unsafe { self.bytes_of_live_string(value) }.map(<[u8]>::len)
    }

    /// The byte of a `String` at an offset.
    #[inline]
    pub fn string_byte(&self, value: Value, offset: usize) -> Option<u8> {
        // SAFETY: the borrow ends at once.
        unsafe { self.bytes_of_live_string(value) }?.get(offset).copied()
    }

    /// A copy of a `String`'s text. Bytes that are no UTF-8 become replacement characters.
    pub fn copy_text(&self, value: Value) -> Option<String> {
        self.no_gc(|rt| {
            let bytes = rt.as_text(value)?.peek();
            rt.meter().spend_on_bytes(bytes.len());
            Some(String::from_utf8_lossy(bytes).into_owned())
        })
    }
}

impl NoGc {
    /// The bytes of a `String`.
    #[inline]
    pub fn as_text(&self, value: Value) -> Option<Text<'_>> {
        // SAFETY: nothing is collected while `self` is borrowed.
        Some(Text { rt: self, bytes: unsafe { self.bytes_of_live_string(value) }? })
    }
}

impl<'a> Text<'a> {
    #[inline]
    pub fn len(self) -> usize {
        self.bytes.len()
    }

    pub fn is_empty(self) -> bool {
        self.bytes.is_empty()
    }

    /// A part of it, if that is in bounds.
    #[inline]
    pub fn get(self, range: impl SliceIndex<[u8], Output = [u8]>) -> Option<Text<'a>> {
        Some(Text { rt: self.rt, bytes: self.bytes.get(range)? })
    }

    /// The bytes, at the price of one pass over them. It throws if the script has been stopped.
    #[inline]
    pub fn read(self) -> Outcome<&'a [u8]> {
        self.rt.burn_fuel_for_bytes(self.bytes.len()).map(|()| self.bytes)
    }

    /// The same, as a `str` if they are valid UTF-8.
    pub fn read_str(self) -> Outcome<Option<&'a str>> {
        Ok(std::str::from_utf8(self.read()?).ok())
    }

    /// The bytes for free. This is for code that looks at only a few, or pays for what it has looked at.
    #[inline]
    pub fn peek(self) -> &'a [u8] {
        self.bytes
    }
}
