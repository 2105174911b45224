//! Handles: objects that own a Rust value, and let go of it when they are collected.

use std::any::Any;
use std::rc::Rc;

use super::{Heap, Object, offsets};
use crate::fiber::Fiber;
use crate::{Executor, Runtime, Type, Value};

/// What a handle takes outside the heap, besides its content.
const HANDLE_BYTES: usize = 64;

pub(super) struct Owned {
    pub object: Object,
    pub content: Rc<dyn Any>,
    bytes: usize,
}

impl Owned {
    pub fn as_fiber(&self) -> Option<&Fiber> {
        self.content.downcast_ref()
    }

    /// The memory that it takes outside the heap.
    pub fn bytes(&self) -> usize {
        self.as_fiber().map_or(self.bytes, Fiber::bytes)
    }
}

impl Object {
    /// What a handle owns.
    ///
    /// # Safety
    /// This is a handle, and stays alive while its content is borrowed.
    pub(super) unsafe fn content<'a>(self) -> &'a dyn Any {
        // SAFETY: as the caller promises. The heap keeps the `Rc` until the object dies.
        unsafe { &*self.at::<*const dyn Any>(offsets::FIELDS).read() }
    }
}

impl Runtime {
    /// A `Handle` that owns a Rust value. The collector doesn't look into it, and the bound keeps script values out.
    pub fn new_handle(&self, content: impl Any + Send) -> Value {
        self.allocate_handle(0, content)
    }

    /// The same, for a value that owns `more` bytes elsewhere. They count as part of the heap.
    pub fn new_sized_handle(&self, more: usize, content: impl Any + Send) -> Value {
        self.allocate_handle(more, content)
    }

    /// The same without the bound, for the executor `E`, which roots the values that its content holds.
    pub fn new_handle_of<E: Executor>(&self, more: usize, content: impl Any) -> Value {
        self.allocate_handle(more, content)
    }

    pub(crate) fn allocate_handle<T: Any>(&self, more: usize, content: T) -> Value {
        let bytes = HANDLE_BYTES + size_of::<T>() + more;
        self.heap.count(bytes);
        let object = self.heap.allocate(Type::HANDLE, offsets::FIELDS + size_of::<*const dyn Any>());
        let content: Rc<dyn Any> = Rc::new(content);
        // SAFETY: the object has room for the pointer.
        unsafe { object.at::<*const dyn Any>(offsets::FIELDS).write(Rc::as_ptr(&content)) };
        self.heap.handles.borrow_mut().push(Owned { object, content, bytes });
        object.value(Type::HANDLE)
    }

    /// What a `Handle` owns, if that is a `T`. It stays valid if the handle is collected.
    #[inline]
    pub fn as_handle<T: Any>(&self, value: Value) -> Option<Rc<T>> {
        let object = (value.ty == Type::HANDLE).then(|| Object::of(value))?;
        // SAFETY: heap rule 1. The object holds the pointer of an `Rc` that the heap keeps until the object dies.
        let content = unsafe {
            let pointer = object.at::<*const dyn Any>(offsets::FIELDS).read();
            Rc::increment_strong_count(pointer);
            Rc::from_raw(pointer)
        };
        content.downcast().ok()
    }
}

impl Heap {
    /// What each handle owns, if that is a `T`.
    pub(crate) fn handles_of<T: Any>(&self) -> Vec<Rc<T>> {
        self.handles.borrow().iter().filter_map(|owned| owned.content.clone().downcast().ok()).collect()
    }
}
