//! Tracing: finds the objects of one generation that the roots reach.
//!
//! A minor collection traces the young objects at once, and promotes each that it reaches. It stops at old objects.
//! A major collection traces the old ones in steps, each right after a minor collection, so it meets no young object.
//!
//! In the terms of tricolor marking, an old object is black if it has the collection's color, gray if it is on the work
//! list, and else white. Scripts run between two steps, and may store a white object into a black one. The barrier puts
//! that in the remembered set, and the next minor collection makes it gray again (Steele's incremental update).
//! Roots have no barrier. So marking ends only in a step that scans them all, and then empties the work list.
//!
//! Three things are reached only once something else is: the value of an ephemeron, the frames of a suspended fiber,
//! and the host's values that lie in a handle.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::blocks::HeapBlock;
use super::ephemerons::Ephemeron;
use super::generational_list::Generation;
use super::handles::Owned;
use super::header::Color;
use super::pacing::Work;
use super::scan::{Scanner, Unscanned};
use super::space::YoungFilter;
use super::{CARD_BITS, Heap, Object};
use crate::fiber::{Fiber, StackTop};
use crate::prefetch::{CACHE_LINE, prefetch, prefetch_range};
use crate::{Runtime, Value};

/// So many objects are on their way to the cache while one is scanned.
const PREFETCH_DISTANCE: usize = 16;
/// So many bytes of a large buffer are scanned at a time.
const PART_SIZE: usize = 4096;

const BYTES_SCANNED_PER_WORK: usize = 64;
const CARDS_PER_WORK: usize = 128;
const WORDS_OF_FRAMES_PER_WORK: usize = 4;

/// What a trace still has to look at.
#[derive(Default)]
pub(super) struct WorkList {
    /// They may have been marked already. Testing that here would miss the cache.
    objects: Vec<Object>,
    /// Ranges of addresses in large buffers.
    parts: Vec<(Object, Range<usize>)>,
    /// The weak references that have been reached.
    weak_references: Vec<Object>,
}

impl WorkList {
    /// Makes a black object gray. For a buffer with cards, that holds only for its dirty ones.
    /// It returns at most how much work that adds, apart from the white objects that it leads to.
    pub fn rescan(&mut self, object: Object, white: Color) -> Work {
        let bytes = if object.has_cards() {
            self.add_dirty_cards(object)
        } else {
            object.set_color(white);
            self.objects.push(object);
            if object.header().is_large { 0 } else { HeapBlock::around(object.address()).cell_size() }
        };
        1 + bytes / size_of::<usize>() + bytes / BYTES_SCANNED_PER_WORK
    }

    /// Returns how many bytes they stand for.
    fn add_dirty_cards(&mut self, buffer: Object) -> usize {
        let mut bytes = 0;
        buffer.for_each_dirty_card(|card| {
            bytes += card.len();
            match self.parts.last_mut() {
                Some((last, range)) if *last == buffer && range.end == card.start => range.end = card.end,
                _ => self.parts.push((buffer, card)),
            }
        });
        bytes
    }
}

/// Promotes young objects.
pub(super) type MinorTracer<'a> = Tracer<'a, true>;
/// Marks old objects.
pub(super) type MajorTracer<'a> = Tracer<'a, false>;

pub(super) struct Tracer<'a, const IS_MINOR: bool> {
    rt: &'a Runtime,
    heap: &'a Heap,
    scanner: Scanner<'a>,
    list: &'a mut WorkList,
    young: YoungFilter,
    /// What the objects that it reaches get.
    color: Color,
    /// The ephemerons that wait for an object to be reached.
    waiting: FxHashMap<Object, SmallVec<[Ephemeron; 1]>>,
    pub spent: Work,
    pub budget: Work,
}

impl<'a, const IS_MINOR: bool> Tracer<'a, IS_MINOR> {
    const GENERATION: Generation = if IS_MINOR { Generation::Young } else { Generation::Old };

    pub fn new(rt: &'a Runtime, list: &'a mut WorkList, color: Color, budget: Work) -> Self {
        let scanner = Scanner::new(rt);
        let young = rt.heap.space.young_filter();
        Tracer { rt, heap: &rt.heap, scanner, list, young, color, waiting: FxHashMap::default(), spent: 0, budget }
    }

    /// Scans all roots and all that they reach, and lets go of what refers to dead objects.
    /// It returns the handles that have died, or `None` if the budget has run out.
    ///
    /// Each stage acts only on objects that are certain to be dead, so a later step can start again from the first.
    /// `dying` are the handles that have died earlier in this pause, and still hold their values.
    pub fn finish(&mut self, top: StackTop, dying: &[Owned]) -> Option<Vec<Owned>> {
        self.free_of_charge(|tracer| tracer.reach_roots(top, dying));
        self.drain()?;
        self.free_of_charge(Self::reach_ephemerons);
        self.drain()?;
        self.judge_suspects();
        self.drain()?;
        self.clear_weak_references();
        self.free_of_charge(Self::queue_finalizers);
        self.drain()?;
        self.abandon_dead_fibers();
        self.drain()?;
        self.clear_weak_references();

        let heap = self.heap;
        heap.ephemerons.retain(Self::GENERATION, |value| self.unreached(value).is_none());
        if let Some(host) = heap.host_roots.get().filter(|_| !IS_MINOR) {
            host.sweep(&mut |value| self.unreached(value).is_none());
        }
        Some(heap.take_dead_handles(Self::GENERATION, |object| !self.has_reached(object)))
    }

    /// Runs a stage that each attempt to finish repeats. It raises the budget by twice its work, or an attempt with
    /// many roots could never get further than the last.
    fn free_of_charge(&mut self, stage: impl FnOnce(&mut Self)) {
        let before = self.spent;
        stage(self);
        self.budget = self.budget.saturating_add(2 * (self.spent - before));
    }

    fn reach_roots(&mut self, top: StackTop, dying: &[Owned]) {
        let rt = self.rt;
        let heap = self.heap;
        self.reach_words(|mut visit| rt.for_each_word_of_running_fiber(top, &mut visit));
        for handle in rt.handles_of_fibers_in_use() {
            self.reach_value(handle);
        }
        heap.root_sets.for_each(Self::GENERATION, |value| self.reach_value(value));
        rt.modules.for_each_value(|value| self.reach_value(value));
        heap.finalizers.for_each_due(Self::GENERATION, |value| self.reach_value(value));
        let Some(host) = heap.host_roots.get() else { return };
        if IS_MINOR {
            host.visit_recent(&mut |value| self.reach_value(value));
        } else {
            let handles = heap.handles.list.borrow();
            let color = self.color;
            self.spent += handles.all().len();
            let contents = handles.all().iter().map(|owned| (&*owned.content, owned.object.header().color == color));
            let mut contents = contents.chain(dying.iter().map(|owned| (&*owned.content, false)));
            host.visit_all(&mut contents, &mut |value| self.reach_value(value));
        }
    }

    /// Reaches each object that one of some words points into.
    fn reach_words(&mut self, for_each_word: impl FnOnce(&mut dyn FnMut(usize))) {
        let space = &self.heap.space;
        let mut count = 0;
        for_each_word(&mut |word| {
            count += 1;
            if !IS_MINOR {
                self.list.objects.extend(space.old_around(word));
            } else if self.young.may_be_young(word) {
                self.list.objects.extend(space.young_around(word));
            }
        });
        self.spent += count / WORDS_OF_FRAMES_PER_WORK;
    }

    fn reach_value(&mut self, value: Value) {
        self.spent += 1;
        let object = self.unreached(value);
        self.list.objects.extend(object);
    }

    #[inline(always)]
    fn has_reached(&self, object: Object) -> bool {
        if IS_MINOR { !object.is_young() } else { object.header().color == self.color }
    }

    /// The object of a value, if it has one that has not been reached.
    fn unreached(&mut self, value: Value) -> Option<Object> {
        self.scanner.object_of(value).filter(|&object| !self.has_reached(object))
    }

    /// Empties the work list, or gives `None` if the budget runs out first.
    ///
    /// Objects pass through a queue between the list and their scan, which gives the prefetch time to arrive.
    pub fn drain(&mut self) -> Option<()> {
        let mut queue = [None; PREFETCH_DISTANCE];
        let mut added = 0;
        let mut taken = 0;
        loop {
            while added - taken < PREFETCH_DISTANCE && self.spent < self.budget {
                if let Some(object) = self.list.objects.pop() {
                    prefetch(object.address());
                    queue[added % PREFETCH_DISTANCE] = Some(object);
                    added += 1;
                    self.spent += 1;
                } else if let Some((buffer, range)) = self.list.parts.pop() {
                    self.scan_part(buffer, range);
                } else {
                    break;
                }
            }
            let Some(object) = queue[taken % PREFETCH_DISTANCE].take() else {
                return (self.list.objects.is_empty() && self.list.parts.is_empty()).then_some(());
            };
            taken += 1;
            if !self.has_reached(object) {
                self.mark(object);
                self.scan(object);
            }
        }
    }

    #[inline(always)]
    fn mark(&mut self, object: Object) {
        let is_large = object.header().is_large;
        object.set_color(self.color);
        if IS_MINOR {
            object.watch();
        }
        match is_large {
            true => {}
            false if IS_MINOR => HeapBlock::promote(object),
            false => HeapBlock::mark(object),
        }
        if !self.waiting.is_empty() {
            self.wake_ephemerons(object);
        }
    }

    /// Adds what an object refers to to the work list.
    #[inline(always)]
    pub fn scan(&mut self, object: Object) {
        let rest = self.scanner.scan(object, &mut |child| Self::add_child(self.list, &self.young, child));
        if rest != Unscanned::Nothing {
            self.scan_rest(object, rest);
        }
    }

    #[inline(always)]
    fn add_child(list: &mut WorkList, young: &YoungFilter, child: Object) {
        if !IS_MINOR || young.may_be_young(child.address()) {
            list.objects.push(child);
        }
    }

    #[inline(never)]
    fn scan_rest(&mut self, object: Object, rest: Unscanned) {
        match rest {
            Unscanned::Nothing => {}
            Unscanned::Elements if IS_MINOR => {
                self.list.add_dirty_cards(object);
                self.spent += object.clean_cards() / CARDS_PER_WORK;
            }
            Unscanned::Elements => self.list.parts.push((object, object.room_for_elements())),
            Unscanned::Content => self.scan_content(object),
            Unscanned::Target => self.list.weak_references.push(object),
        }
    }

    #[inline(never)]
    fn scan_part(&mut self, buffer: Object, range: Range<usize>) {
        if let Some((_, later)) = self.list.parts.iter().nth_back(PREFETCH_DISTANCE / 2) {
            prefetch_range(later.start, (1 << CARD_BITS) + CACHE_LINE);
        }
        let part = range.start..range.end.min(range.start + PART_SIZE);
        if part.end < range.end {
            self.list.parts.push((buffer, part.end..range.end));
        }
        self.spent += 1 + part.len() / BYTES_SCANNED_PER_WORK;
        self.scanner.scan_elements(buffer, part, &mut |child| Self::add_child(self.list, &self.young, child));
    }

    fn scan_content(&mut self, handle: Object) {
        // SAFETY: the handle has been reached, so it outlives this collection.
        let content = unsafe { handle.content() };
        if let Some(fiber) = content.downcast_ref::<Fiber>() {
            self.reach_words(|mut visit| fiber.for_each_word(&mut visit));
        } else if let Some(host) = self.heap.host_roots.get().filter(|_| !IS_MINOR) {
            host.visit_content(content, &mut |value| self.reach_value(value));
        }
    }

    fn reach_ephemerons(&mut self) {
        let heap = self.heap;
        heap.ephemerons.for_each(Self::GENERATION, |ephemeron| self.reach_ephemeron(ephemeron));
    }

    /// Reaches an ephemeron's value if its object and its key have been reached, and else waits for one that hasn't.
    fn reach_ephemeron(&mut self, ephemeron: Ephemeron) {
        self.spent += 1;
        let Some(value) = self.unreached(ephemeron.value) else { return };
        match self.unreached(ephemeron.object).or_else(|| self.unreached(ephemeron.key)) {
            Some(awaited) => self.waiting.entry(awaited).or_default().push(ephemeron),
            None => self.list.objects.push(value),
        }
    }

    #[inline(never)]
    fn wake_ephemerons(&mut self, object: Object) {
        for ephemeron in self.waiting.remove(&object).unwrap_or_default() {
            self.reach_ephemeron(ephemeron);
        }
    }

    fn judge_suspects(&mut self) {
        for (value, is_unreachable) in self.heap.collector.suspects.borrow_mut().iter_mut() {
            *is_unreachable = self.unreached(*value).is_some();
            self.reach_value(*value);
        }
    }

    fn clear_weak_references(&mut self) {
        while let Some(reference) = self.list.weak_references.pop() {
            if reference.weak_target().is_some_and(|target| self.unreached(target).is_some()) {
                self.heap.clear_weak_reference(reference);
            }
        }
    }

    /// A finalizer that has captured its object doesn't keep it alive, so the functions are reached only now.
    fn queue_finalizers(&mut self) {
        let finalizers = &self.heap.finalizers;
        finalizers.queue(Self::GENERATION, |object| self.unreached(object).is_some());
        finalizers.for_each_due(Self::GENERATION, |value| self.reach_value(value));
        finalizers.for_each_function(Self::GENERATION, |function| self.reach_value(function));
    }

    /// A dead fiber's frames still have to be unwound, so it stays until then.
    fn abandon_dead_fibers(&mut self) {
        for owned in self.heap.handles.list.borrow().of(Self::GENERATION) {
            if !self.has_reached(owned.object)
                && let Some(fiber) = owned.suspended_fiber()
            {
                self.rt.abandon_fiber(fiber);
                self.list.objects.push(owned.object);
            }
        }
    }
}
