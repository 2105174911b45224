//! Fibers that can be suspended: how they are made, what they keep alive, and how they end.
//!
//! A script holds one as a `Handle`, and it lives as long as that does. Nothing can unwind through machine frames, so a
//! suspended fiber that dies is not simply dropped. The collector keeps what it points to, and lists it as abandoned.
//! Later it is resumed with a halt, which no script can catch.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;

use super::FiberState;
use super::shared_stacks::{Frames, Lease};
use super::stack::{Coroutine, Yielder};
use super::switch::Request;
use crate::limits::Stop;
use crate::prefetch::{CACHE_LINE, prefetch, prefetch_range};
use crate::{Exception, Executor, Outcome, Runtime, Value, World};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    Unstarted,
    Running,
    Suspended,
    Finished,
}

type HostBody = Box<dyn FnOnce(&Runtime, &[Value]) -> Outcome<Value>>;

/// What a fiber has from its start to its end.
pub(super) struct Started {
    pub coroutine: Coroutine<(), Request, Result<Value, Box<Exception>>, Lease>,
    pub frames: Rc<Frames>,
}

/// Where the parts of a suspended fiber lie. The addresses may be stale, so they are only prefetched.
#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    fiber: usize,
    started: usize,
    frames: usize,
    copy: (usize, usize),
    /// The payload of its argument, which the scheduler reads.
    task: usize,
}

impl Footprint {
    /// The frames of a deep recursion would only flush the cache.
    const MOST_PREFETCHED: usize = 4096;

    #[inline]
    pub fn of(fiber: &Fiber, started: &Started) -> Footprint {
        Footprint {
            fiber: std::ptr::from_ref(fiber).addr(),
            started: std::ptr::from_ref(started).addr(),
            frames: Rc::as_ptr(&started.frames).addr(),
            copy: started.frames.place_of_copy(),
            task: fiber.call.get(1).map_or(0, |task| task.bits as usize),
        }
    }

    #[inline]
    pub fn prefetch(self) {
        prefetch_range(self.task, 2 * CACHE_LINE);
        prefetch_range(self.fiber.wrapping_sub(size_of::<[usize; 2]>()), size_of::<Fiber>() + CACHE_LINE);
        prefetch(self.started);
        prefetch_range(self.frames, 2 * CACHE_LINE);
        prefetch_range(self.copy.0, self.copy.1.min(Footprint::MOST_PREFETCHED));
    }
}

pub(crate) struct Fiber {
    /// The handle that owns it, which is alive whenever it runs.
    pub(super) handle: Cell<Value>,
    /// Its own state, or while it runs, that of the root fiber.
    pub(super) state: FiberState,
    pub(super) status: Cell<Status>,
    /// The function and the arguments that it starts with, or the values for the host's body.
    pub(super) call: SmallVec<[Value; 3]>,
    pub(super) host_body: Cell<Option<HostBody>>,
    /// The result of a script's fiber says where to go on. That of the host's goes to the root fiber.
    pub(super) is_of_host: bool,
    /// The world that it has started in. None of its frames runs in an older one.
    pub(super) first_world: Cell<World>,
    /// It is taken out while the fiber runs.
    pub(super) started: Cell<Option<Box<Started>>>,
    /// It lies on the fiber's stack, and is set once that runs.
    pub(super) yielder: Cell<*const Yielder<(), Request>>,
    /// How much of its frames and registers counts as part of the heap.
    pub(super) counted_bytes: Cell<usize>,
    /// The fiber that it switched to last time, if that had been evicted. Tasks tend to keep their order.
    pub(super) follower: Cell<Footprint>,
}

impl Fiber {
    /// The memory of its frames and registers.
    pub fn counted_bytes(&self) -> usize {
        self.counted_bytes.get()
    }

    /// The function and the arguments, until it has started.
    pub fn values_to_start_with(&self) -> &[Value] {
        if self.status.get() == Status::Unstarted { &self.call } else { &[] }
    }

    pub fn is_suspended(&self) -> bool {
        self.status.get() == Status::Suspended
    }

    /// Visits each word that may point to an object.
    pub fn for_each_word(&self, visit: &mut impl FnMut(usize)) {
        if self.status.get() == Status::Finished {
            return;
        }
        self.state.for_each_word(visit);
        for value in &self.call {
            visit(value.bits as usize);
        }
        let started = self.started.take();
        if let Some(started) = &started {
            started.frames.for_each_word(visit);
        }
        self.started.set(started);
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        // The owner has not called `close_fibers`. Dropping this would unwind through machine frames.
        std::mem::forget(self.started.take());
    }
}

impl Runtime {
    /// A fiber that will call `call[0]` with the other values. That must return the fiber to go on with, or `nothing`
    /// for the root fiber.
    pub fn new_fiber(&self, call: &[Value]) -> Value {
        self.allocate_fiber(call, None)
    }

    /// A fiber that will run code of the executor `E`, which gets `values`. Its result goes to the root fiber.
    pub fn new_fiber_of<E: Executor>(
        &self,
        values: &[Value],
        body: impl FnOnce(&Runtime, &[Value]) -> Outcome<Value> + 'static,
    ) -> Value {
        self.allocate_fiber(values, Some(Box::new(body)))
    }

    fn allocate_fiber(&self, call: &[Value], host_body: Option<HostBody>) -> Value {
        let fiber = Fiber {
            handle: Cell::new(Value::NOTHING),
            state: FiberState::new(self.world()),
            status: Cell::new(Status::Unstarted),
            call: call.into(),
            is_of_host: host_body.is_some(),
            host_body: Cell::new(host_body),
            first_world: Cell::default(),
            started: Cell::new(None),
            yielder: Cell::new(std::ptr::null()),
            counted_bytes: Cell::new(0),
            follower: Cell::default(),
        };
        let handle = self.allocate_handle(0, fiber);
        self.as_handle::<Fiber>(handle).inspect(|fiber| fiber.handle.set(handle));
        handle
    }

    /// Whether some fiber has started and not finished. Its frames may then refer to any compiled code.
    pub fn has_unfinished_fibers(&self) -> bool {
        self.fibers.unfinished.get() > 0
    }

    pub fn is_fiber_finished(&self, handle: Value) -> Outcome<bool> {
        Ok(self.fiber_in(handle)?.status.get() == Status::Finished)
    }

    /// The first argument of each suspended fiber of a script. This takes time in proportion to all handles.
    pub fn arguments_of_suspended_fibers(&self) -> Vec<Value> {
        let fibers = self.heap.handles_of::<Fiber>();
        let suspended = fibers.iter().filter(|fiber| fiber.is_suspended() && !fiber.is_of_host);
        suspended.filter_map(|fiber| fiber.call.get(1).copied()).collect()
    }

    /// The oldest world that a suspended fiber may run in, or else the latest one.
    pub fn oldest_suspended_world(&self) -> World {
        let mut suspended = Vec::new();
        if self.has_unfinished_fibers() {
            suspended.extend(self.heap.handles_of::<Fiber>().into_iter().filter(|fiber| fiber.is_suspended()));
        }
        suspended.iter().map(|fiber| fiber.first_world.get()).min().unwrap_or(self.latest_world())
    }

    /// The handles that are roots: that of the running fiber, and those of the fibers that wait to be ended.
    pub(crate) fn handles_of_fibers_in_use(&self) -> Vec<Value> {
        // SAFETY: the root fiber holds the running one.
        let running = unsafe { self.fibers.running.get().as_ref() };
        let abandoned = self.fibers.abandoned.borrow();
        abandoned.iter().map(|fiber| &**fiber).chain(running).map(|fiber| fiber.handle.get()).collect()
    }

    pub(crate) fn abandon_fiber(&self, fiber: Rc<Fiber>) {
        self.fibers.abandoned.borrow_mut().push(fiber);
    }

    /// Ends the suspended fibers that a collection has found dead. Only the root fiber can, so on another this waits.
    #[inline]
    pub fn finish_abandoned_fibers(&self) {
        if !self.fibers.abandoned.borrow().is_empty() && self.is_on_root_fiber() {
            self.halt_fibers(&RefCell::take(&self.fibers.abandoned));
        }
    }

    /// Ends a fiber that is not running. It runs no `catch` or `finally` block.
    pub fn end_fiber(&self, handle: Value) -> Outcome<()> {
        let fiber = self.fiber_in(handle)?;
        if !self.is_on_root_fiber() {
            return Err(self.error("only the root fiber can end another"));
        }
        self.halt_fibers(&[fiber]);
        Ok(())
    }

    pub fn has_paused_fiber(&self) -> bool {
        self.fibers.paused.borrow().is_some()
    }

    /// Ends the fiber that has been paused, if there is one.
    pub fn end_paused_fiber(&self) {
        self.halt_fibers(self.fibers.paused.take().as_slice());
    }

    /// Ends every suspended fiber, so that what their frames own is dropped. Do this before the engine is dropped.
    pub fn close_fibers(&self) {
        if self.has_unfinished_fibers() {
            self.finish_abandoned_fibers();
            self.halt_fibers(&self.heap.handles_of());
        }
    }

    #[cold]
    fn halt_fibers(&self, fibers: &[Rc<Fiber>]) {
        // Nothing may list these fibers for the collector any more.
        self.no_gc(|_| {
            // Every check fails, so a fiber can neither go on nor be suspended again.
            self.meter().overriding(Some(Stop::Interrupted), || {
                for fiber in fibers {
                    match fiber.status.get() {
                        Status::Suspended => _ = self.resume_fiber(fiber, None),
                        Status::Unstarted => fiber.status.set(Status::Finished),
                        Status::Running | Status::Finished => {}
                    }
                }
                self.restore_floor();
            });
        });
    }
}
