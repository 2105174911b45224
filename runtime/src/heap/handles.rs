//! Handles: objects that own a Rust value, and let go of it when they are collected.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::generational_list::{Generation, GenerationalList};
use super::{Heap, HostRoots, Object, offsets};
use crate::fiber::Fiber;
use crate::{Executor, Runtime, Type, Value};

/// What a handle takes outside the heap, besides its content.
const HANDLE_BYTES: usize = 64;

#[derive(Default)]
pub(super) struct Handles {
    pub list: RefCell<GenerationalList<Owned>>,
    /// What the old ones take outside the heap. Each major collection measures it anew, and until then it only grows.
    old_bytes: Cell<usize>,
}

pub(super) struct Owned {
    pub object: Object,
    pub content: Rc<dyn Any>,
    /// The part of its memory outside the heap that never changes.
    bytes: usize,
}

impl Owned {
    pub fn suspended_fiber(&self) -> Option<Rc<Fiber>> {
        self.content.clone().downcast::<Fiber>().ok().filter(|fiber| fiber.is_suspended())
    }

    /// The memory that it takes outside the heap.
    fn bytes(&self, host: Option<&Rc<dyn HostRoots>>) -> usize {
        let changing = match self.content.downcast_ref::<Fiber>() {
            Some(fiber) => fiber.counted_bytes(),
            None => host.map_or(0, |host| host.owned_bytes(&*self.content)),
        };
        self.bytes.saturating_add(changing)
    }
}

impl Handles {
    pub fn old_bytes(&self) -> usize {
        self.old_bytes.get()
    }

    fn add_old_bytes(&self, more: usize) {
        // The host's figures are not trusted to add up without overflow.
        self.old_bytes.update(|bytes| bytes.saturating_add(more).min(isize::MAX as usize / 8));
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
        self.heap.handles.list.borrow_mut().push(Owned { object, content, bytes });
        object.value(Type::HANDLE)
    }

    /// What a `Handle` owns, if that is a `T`. It stays valid if the handle is collected.
    #[inline]
    pub fn as_handle<T: Any>(&self, value: Value) -> Option<Rc<T>> {
        let object = (value.ty == Type::HANDLE).then(|| Object::of(value))?;
        self.content_of(object).downcast().ok()
    }

    #[inline]
    pub(super) fn content_of(&self, handle: Object) -> Rc<dyn Any> {
        // SAFETY: heap rule 1. The object holds the pointer of an `Rc` that the heap keeps until the object dies.
        unsafe {
            let pointer = handle.at::<*const dyn Any>(offsets::FIELDS).read();
            Rc::increment_strong_count(pointer);
            Rc::from_raw(pointer)
        }
    }
}

impl Heap {
    /// What each handle owns, if that is a `T`.
    pub(crate) fn handles_of<T: Any>(&self) -> Vec<Rc<T>> {
        self.handles.list.borrow().all().iter().filter_map(|owned| owned.content.clone().downcast().ok()).collect()
    }

    /// Notes the size that a handle's content has now. What it has grown by counts as allocated.
    #[inline]
    pub fn count_growth(&self, counted: &Cell<usize>, bytes: usize) {
        // One that keeps growing and shrinking a little would cause collections without end.
        if bytes > counted.get() {
            let growth = bytes - counted.replace(bytes);
            self.handles.add_old_bytes(growth);
            self.count(growth);
        } else if bytes < counted.get() / 4 {
            counted.set(bytes);
        }
    }

    /// The write barrier for a fiber that has run.
    #[inline]
    pub(crate) fn note_change_of_content(&self, handle: Value) {
        self.note_change(Object::of(handle));
    }

    /// Ends a collection of a generation: takes out the handles that have died, and measures the others.
    pub(super) fn take_dead_handles(&self, generation: Generation, is_dead: impl Fn(Object) -> bool) -> Vec<Owned> {
        let mut list = self.handles.list.borrow_mut();
        let dead = list.extract(generation, |owned| is_dead(owned.object));
        if generation == Generation::Old {
            self.handles.old_bytes.set(0);
        }
        for owned in list.of(generation) {
            // The growth of a young one has been added already.
            let bytes = if generation == Generation::Old { owned.bytes(self.host_roots.get()) } else { owned.bytes };
            self.handles.add_old_bytes(bytes);
        }
        list.promote();
        dead
    }
}
