//! A collection: finds the roots, marks what they reach with a work list, and frees the rest.
//!
//! Marking takes time in proportion to what lives. Three things are marked only once something else is: the value of an
//! ephemeron, the frames of a suspended fiber, and the host's values that lie in a handle.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use std::rc::Rc;
use std::time::Instant;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ephemerons::Ephemeron;
use super::handles::Owned;
use super::{Object, SMALLEST_BUDGET, offsets};
use crate::fiber::{StackTop, below_scanned_frames};
use crate::limits::Stop;
use crate::{Layout, Runtime, Shape, Type, Value};

/// A heap may double between collections, and grow by half its size again, up to this much.
const MOST_HEADROOM: usize = 8 << 20;
const CACHED_LAYOUTS: usize = 64;

/// The values that the host holds, some of them in the contents of handles.
pub trait HostRoots {
    /// Starts a collection. It gets the content of every handle, and gives `keep` the values that live in any case.
    fn mark_roots(&self, contents: &mut dyn Iterator<Item = &dyn Any>, keep: &mut dyn FnMut(Value));
    /// Gives `keep` the values in the content of a handle that lives.
    fn mark_content(&self, content: &dyn Any, keep: &mut dyn FnMut(Value));
    /// Ends a collection. The values that have not been given to `keep` are about to be freed.
    fn sweep(&self);
}

impl Runtime {
    /// Collects if enough has been allocated.
    ///
    /// # Safety
    /// Every value that will be used again is kept alive as heap rule 3 says.
    #[inline]
    pub unsafe fn safepoint(&self) {
        if self.heap.wants_collection.get() {
            // SAFETY: as the caller promises.
            unsafe { self.collect_garbage() };
        }
    }

    /// Collects now, unless the collector is paused. It never panics.
    ///
    /// # Safety
    /// As for [`Runtime::safepoint`].
    #[cold]
    pub unsafe fn collect_garbage(&self) {
        let heap = &self.heap;
        if heap.pauses() > 0 {
            return;
        }
        let started = Instant::now();
        let mut stats = heap.stats();
        let attempt = || {
            catch_unwind(AssertUnwindSafe(|| self.no_gc(|_| below_scanned_frames(|top| self.mark_and_sweep(top))))).ok()
        };
        let Some(dead) = (!heap.is_broken.get()).then(attempt).flatten() else {
            // Half of the marks can't tell which cells are free, so no block is ever used again.
            heap.is_broken.set(true);
            heap.space.close_blocks();
            return self.meter().interrupter().stop(Stop::Panic);
        };
        if catch_unwind(AssertUnwindSafe(|| drop(dead))).is_err() {
            self.meter().interrupter().stop(Stop::Panic);
        }
        stats.collections += 1;
        stats.time += started.elapsed();
        heap.objects.set(0);
        heap.stats.set(stats);
    }

    /// Says of each value whether the last collection in `collect` has found no way to it. They all stay alive.
    pub fn find_unreachable(&self, values: Vec<Value>, collect: impl FnOnce()) -> Vec<(Value, bool)> {
        self.heap.suspects.replace(values.into_iter().map(|value| (value, false)).collect());
        collect();
        self.heap.suspects.take()
    }

    /// Returns the handles that have died.
    fn mark_and_sweep(&self, top: StackTop) -> Vec<Owned> {
        let heap = &self.heap;
        let mut marker = Marker::new(self);
        let scanned_words = marker.find_conservative_roots(top);
        marker.reach_precise_roots();
        marker.finish();
        heap.ephemerons.for_each(|ephemeron| marker.reach_ephemeron(ephemeron));
        marker.finish();
        marker.judge_suspects();
        marker.abandon_dead_fibers();

        heap.host_roots.get().inspect(|roots| roots.sweep());
        heap.ephemerons.retain(|object| marker.unmarked(object).is_none());
        let mut handles = heap.handles.borrow_mut();
        let dead = handles.extract_if(.., |owned| !heap.space.is_marked(owned.object)).collect();
        let live = heap.space.sweep() + handles.iter().map(Owned::bytes).sum::<usize>() + heap.ephemerons.bytes();
        heap.ledger.set_heap(live);
        // The stacks are scanned each time too, so deep recursion must not make collections more frequent than it pays
        // for.
        let budget = live + (live / 2).min(MOST_HEADROOM) + scanned_words * size_of::<usize>();
        heap.budget.set(budget.max(SMALLEST_BUDGET));
        heap.wants_collection.set(false);
        dead
    }
}

/// The marking phase of a collection.
struct Marker<'rt> {
    rt: &'rt Runtime,
    unscanned: Vec<Object>,
    /// For the handle of each fiber that is not running, the objects that the fiber's words may point to.
    frames: FxHashMap<Object, Vec<Object>>,
    /// The ephemerons that wait for an object to be marked.
    waiting: FxHashMap<Object, SmallVec<[Ephemeron; 1]>>,
    /// By the low bits of the type word.
    layouts: [Option<(Type, &'rt Layout)>; CACHED_LAYOUTS],
}

impl<'rt> Marker<'rt> {
    fn new(rt: &'rt Runtime) -> Marker<'rt> {
        Marker {
            rt,
            unscanned: Vec::new(),
            frames: FxHashMap::default(),
            waiting: FxHashMap::default(),
            layouts: [None; CACHED_LAYOUTS],
        }
    }

    #[inline]
    fn layout(&mut self, ty: Type) -> &'rt Layout {
        match &mut self.layouts[ty.index() as usize % CACHED_LAYOUTS] {
            Some((known, layout)) if *known == ty => layout,
            place => place.insert((ty, self.rt.layout(ty))).1,
        }
    }

    /// Looks up the words of all fibers, clears the marks, and returns how many words there were.
    /// Only the old marks tell an object from a free cell, so this can't wait until a fiber is known to live.
    fn find_conservative_roots(&mut self, top: StackTop) -> usize {
        let rt = self.rt;
        let mut count = 0;
        let mut roots = Vec::new();
        rt.heap.space.find_then_unmark(|finder| {
            let mut look_up = |word: usize, found: &mut Vec<Object>| {
                count += 1;
                found.extend(finder.object_around(word));
            };
            rt.for_each_word_of_running_fiber(top, &mut |word| look_up(word, &mut roots));
            for fiber in rt.abandoned_fibers() {
                fiber.for_each_word(&mut |word| look_up(word, &mut roots));
            }
            for owned in rt.heap.handles.borrow().iter() {
                let Some(fiber) = owned.as_fiber() else { continue };
                let found = self.frames.entry(owned.object).or_default();
                fiber.for_each_word(&mut |word| look_up(word, found));
                roots.extend(fiber.is_running().then_some(owned.object));
            }
        });
        for object in roots {
            self.reach(object);
        }
        count
    }

    fn reach_precise_roots(&mut self) {
        let rt = self.rt;
        rt.heap.root_sets.for_each(|value| self.reach_value(value));
        rt.modules.for_each_value(|value| self.reach_value(value));
        if let Some(host) = rt.heap.host_roots.get() {
            let handles = rt.heap.handles.borrow();
            host.mark_roots(&mut handles.iter().map(|owned| &*owned.content), &mut |value| self.reach_value(value));
        }
    }

    fn judge_suspects(&mut self) {
        let rt = self.rt;
        let mut suspects = rt.heap.suspects.borrow_mut();
        for (value, is_unreachable) in suspects.iter_mut() {
            *is_unreachable = self.unmarked(*value).is_some();
        }
        for &(value, _) in suspects.iter() {
            self.reach_value(value);
        }
        self.finish();
    }

    /// A dead fiber's frames still have to be unwound, so what they point to stays until then.
    fn abandon_dead_fibers(&mut self) {
        let rt = self.rt;
        for owned in rt.heap.handles.borrow().iter().filter(|owned| !rt.heap.space.is_marked(owned.object)) {
            if owned.as_fiber().is_some_and(|fiber| fiber.is_suspended()) {
                rt.abandon_fiber(Rc::downcast(owned.content.clone()).expect("it is a fiber"));
                self.reach_frames(owned.object);
            }
        }
        self.finish();
    }

    fn reach_frames(&mut self, fiber: Object) {
        for object in self.frames.remove(&fiber).unwrap_or_default() {
            self.reach(object);
        }
    }

    /// Marks an ephemeron's value if its object and its key are marked, and else waits for one that isn't.
    fn reach_ephemeron(&mut self, ephemeron: Ephemeron) {
        let Some(value) = self.unmarked(ephemeron.value) else { return };
        match self.unmarked(ephemeron.object).or_else(|| self.unmarked(ephemeron.key)) {
            Some(awaited) => self.waiting.entry(awaited).or_default().push(ephemeron),
            None => self.reach(value),
        }
    }

    /// The object of a value, if it has one that is not marked.
    fn unmarked(&mut self, value: Value) -> Option<Object> {
        let object = self.layout(value.ty).payload_is_pointer().then(|| Object::of(value))?;
        (!self.rt.heap.space.is_marked(object)).then_some(object)
    }

    fn finish(&mut self) {
        while let Some(object) = self.unscanned.pop() {
            self.scan(object);
            if !self.waiting.is_empty() {
                self.wake_ephemerons(object);
            }
        }
    }

    #[inline(never)]
    fn wake_ephemerons(&mut self, object: Object) {
        for ephemeron in self.waiting.remove(&object).unwrap_or_default() {
            self.reach_ephemeron(ephemeron);
        }
    }

    #[inline(never)]
    fn scan_handle(&mut self, handle: Object) {
        self.reach_frames(handle);
        if let Some(host) = self.rt.heap.host_roots.get() {
            // SAFETY: the handle has been marked, so it outlives this collection.
            host.mark_content(unsafe { handle.content() }, &mut |value| self.reach_value(value));
        }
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
                Shape::Handle => self.scan_handle(object),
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
            for &offset in layout.pointers.iter() {
                self.scan_pointer(start.add(offset as usize).cast());
            }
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
