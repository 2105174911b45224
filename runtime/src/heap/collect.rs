//! A collection: finds the roots, marks what they reach with a work list, and frees the rest.

use std::ptr::NonNull;
use std::time::Instant;

use super::{Object, SMALLEST_BUDGET, offsets};
use crate::{Layout, Runtime, Shape, Type, Value};

/// A heap may double between collections, and grow by half its size again, up to this much.
const MOST_HEADROOM: usize = 8 << 20;
const CACHED_LAYOUTS: usize = 64;

/// The values that the host holds, some of them in objects that scripts own.
pub trait HostRoots {
    /// Runs when all else that lives has been marked. It must not allocate.
    fn mark(&self, rt: &Runtime, marker: &mut Marker);
}

impl Runtime {
    /// Visits what each `Handle` owns, if that is a `T`. `visit` must not make a handle.
    pub fn for_each_handle<T: std::any::Any>(&self, visit: impl FnMut(&T)) {
        self.heap.handles.borrow().iter().filter_map(|owned| owned.content.downcast_ref()).for_each(visit);
    }

    /// Collects now. See the heap's rules 3 and 4.
    #[cold]
    pub fn collect_garbage(&self) {
        let (heap, started) = (&self.heap, Instant::now());
        let mut stats = heap.stats();
        let mut marker =
            Marker { rt: self, unscanned: Vec::new(), handles: Vec::new(), layouts: [None; CACHED_LAYOUTS] };
        let guessed = self.stack.scan(|native| heap.space.find_then_unmark(native.chain(self.registers.payloads())));
        guessed.into_iter().for_each(|object| marker.reach(object));
        marker.reach_precise_roots();
        marker.finish();
        loop {
            heap.host_roots.get().inspect(|roots| roots.mark(self, &mut marker));
            if !self.mark_attachments(&mut marker) {
                break;
            }
        }
        self.sweep_attachments();
        let dead: Vec<_> =
            heap.handles.borrow_mut().extract_if(.., |owned| !heap.space.is_marked(owned.object)).collect();
        // The stack is scanned each time too, so deep recursion must not make collections more frequent than it pays for.
        let live = heap.space.sweep() + heap.handles.borrow().iter().map(|owned| owned.size).sum::<usize>();
        heap.ledger.set_heap(live);
        heap.budget.set((live + (live / 2).min(MOST_HEADROOM) + self.stack.depth()).max(SMALLEST_BUDGET));
        heap.allocated.set(0);
        heap.wants_collection.set(false);
        drop(dead);
        stats.collections += 1;
        stats.time += started.elapsed();
        heap.objects.set(0);
        heap.stats.set(stats);
    }
}

/// The marking phase of a collection.
pub struct Marker<'rt> {
    rt: &'rt Runtime,
    unscanned: Vec<Object>,
    handles: Vec<Object>,
    /// By the low bits of the type word.
    layouts: [Option<(Type, &'rt Layout)>; CACHED_LAYOUTS],
}

impl<'rt> Marker<'rt> {
    #[inline]
    fn layout(&mut self, ty: Type) -> &'rt Layout {
        match &mut self.layouts[ty.index() as usize % CACHED_LAYOUTS] {
            Some((known, layout)) if *known == ty => layout,
            place => place.insert((ty, self.rt.layout(ty))).1,
        }
    }

    /// Marks a value and all that it reaches.
    pub fn keep(&mut self, value: Value) {
        self.reach_value(value);
        self.finish();
    }

    /// A `Handle` that has been marked, and not given out yet.
    pub fn next_handle(&mut self) -> Option<Value> {
        self.handles.pop().map(|object| object.value(Type::HANDLE))
    }

    fn finish(&mut self) {
        while let Some(object) = self.unscanned.pop() {
            self.scan(object);
        }
    }

    fn reach_precise_roots(&mut self) {
        let rt = self.rt;
        rt.heap.root_sets.for_each(|value| self.reach_value(value));
        rt.modules.for_each_value(|value| self.reach_value(value));
        let (pending, handling) = (rt.exceptions.pending.borrow(), rt.exceptions.handling.borrow());
        let thrown = pending.iter().chain(handling.iter()).filter_map(|exception| exception.cause.value());
        thrown.for_each(|value| self.reach_value(value));
    }

    #[inline]
    fn reach(&mut self, object: Object) {
        if self.rt.heap.space.mark(object) {
            self.unscanned.push(object);
        }
    }

    #[inline]
    fn reach_value(&mut self, value: Value) {
        if self.layout(value.ty).payload_is_pointer() {
            self.reach(Object::of(value));
        }
    }

    fn scan(&mut self, object: Object) {
        // SAFETY: only live objects are marked, and the offsets come from the layout of the type in the header.
        unsafe {
            let header = object.header().read();
            let layout = self.layout(header.ty.expect("a live object has a type"));
            match layout.shape {
                Shape::Fields { .. } => self.scan_members(object.at(offsets::FIELDS), layout),
                Shape::Array { .. } if !header.buffer => self.scan_pointer(object.at(offsets::ARRAY_BUFFER)),
                Shape::Array { element, .. } if !(layout.pointers.is_empty() && layout.dynamics.is_empty()) => {
                    let first = object.address() + offsets::BUFFER_ELEMENTS;
                    let end = object.at::<usize>(offsets::BUFFER_END).read();
                    for address in (first..end).step_by(element.size as usize) {
                        self.scan_members(address as *const u8, layout);
                    }
                }
                Shape::Handle => self.handles.push(object),
                Shape::Array { .. } | Shape::String => {}
            }
        }
    }

    /// # Safety
    /// `start` points to the fields, or to one element, of a live object with this layout.
    #[inline]
    unsafe fn scan_members(&mut self, start: *const u8, layout: &Layout) {
        // SAFETY: the layout's offsets lie inside, and by heap rule 5 a type word is valid or zero.
        unsafe {
            layout.pointers.iter().for_each(|&offset| self.scan_pointer(start.add(offset as usize).cast()));
            for &offset in &layout.dynamics {
                let slot = start.add(offset as usize);
                if slot.cast::<Option<Type>>().read().is_some() {
                    self.reach_value(slot.cast::<Value>().read());
                }
            }
        }
    }

    /// # Safety
    /// `slot` holds null or the address of a live object.
    #[inline]
    unsafe fn scan_pointer(&mut self, slot: *const *mut u8) {
        // SAFETY: as the caller promises.
        if let Some(pointer) = NonNull::new(unsafe { slot.read() }) {
            self.reach(Object(pointer));
        }
    }
}
