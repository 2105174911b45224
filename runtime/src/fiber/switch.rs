//! Switching between fibers.
//!
//! Any fiber may switch to any other. The root fiber carries that out: it waits in a loop, resumes one fiber, and learns
//! from it which to resume next. So no fiber runs within another, and their stacks can be swapped in between.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::stack::{Coroutine, CoroutineResult, Yielder, with_registers_stored};
use super::suspendable::{Fiber, Footprint, Started, Status};
use crate::{Epoch, Exception, Outcome, Runtime, Value};

/// What a fiber asks of the root fiber when it suspends itself.
pub(super) enum Request {
    Resume(Rc<Fiber>),
    StayOnRoot,
    Pause,
}

/// Why the root fiber goes on.
pub enum Handback {
    /// A fiber has switched to it.
    Switched,
    /// A fiber has been paused in the middle of its work. No script may run until that has been resumed or ended.
    Paused,
    /// A fiber of the host has returned this value.
    Returned(Value),
}

/// How a fiber has stopped running.
pub(super) enum Stopped {
    Suspended(Request),
    Finished(Result<Value, Box<Exception>>),
    /// The system has no memory to make room for it.
    Unmoved,
}

impl Runtime {
    #[inline]
    pub fn is_on_root_fiber(&self) -> bool {
        self.fibers.running.get().is_null()
    }

    /// A number that differs between all fibers that have started and not finished.
    pub fn fiber_identity(&self) -> usize {
        self.fibers.running.get() as usize
    }

    /// It can't within the compiler or a function of the host, since other fibers would see their work half done.
    #[inline]
    pub fn may_switch_fibers(&self) -> bool {
        self.fiber.pins.get() == 0 && self.heap.pauses() == 0
    }

    #[inline]
    pub(super) fn fiber_in(&self, handle: Value) -> Outcome<Rc<Fiber>> {
        self.as_handle(handle).ok_or_else(|| self.argument_error("expected a fiber"))
    }

    /// The request to go on with a fiber, or with `nothing` for the root fiber.
    #[inline]
    fn request_for(&self, target: Value) -> Outcome<Request> {
        if target == Value::NOTHING {
            return Ok(Request::StayOnRoot);
        }
        let fiber = self.fiber_in(target)?;
        match fiber.status.get() {
            Status::Unstarted | Status::Suspended => Ok(Request::Resume(fiber)),
            Status::Running => Err(self.error("this fiber is running already")),
            Status::Finished => Err(self.error("this fiber has finished")),
        }
    }

    /// Goes on with another fiber, or with `nothing` for the root fiber, until one switches back.
    /// An exception that ends any fiber goes on in the root fiber.
    #[inline]
    pub fn switch_fiber(&self, target: Value) -> Outcome<Handback> {
        assert!(self.may_switch_fibers(), "the caller asks before it switches");
        self.check_limits()?;
        let request = self.request_for(target)?;
        if self.is_on_root_fiber() { self.serve(request) } else { self.suspend(request).map(|()| Handback::Switched) }
    }

    /// Goes on with the fiber that has been paused, on the root fiber.
    pub fn resume_paused_fiber(&self) -> Outcome<Handback> {
        let paused = self.fibers.paused.take().filter(|fiber| fiber.is_suspended());
        self.serve(paused.map_or(Request::StayOnRoot, Request::Resume))
    }

    /// Lets [`Interrupter::ask_for_pause`](crate::limits::Interrupter::ask_for_pause) take effect during `run`.
    pub fn allowing_pause<T>(&self, run: impl FnOnce() -> T) -> T {
        self.fibers.may_pause.set(true);
        scopeguard::defer! { self.fibers.may_pause.set(false); }
        run()
    }

    /// Pauses the running fiber if that has been asked for. Only script code may call this.
    #[cold]
    pub(crate) fn pause_if_asked(&self) -> Outcome<()> {
        // The collector is paused only briefly, and the next poll comes here again.
        if self.heap.pauses() > 0 {
            return Ok(());
        }
        self.meter().let_polls_pass();
        // The request is renewed when the last pin goes.
        let is_due = self.fiber.pins.get() == 0 && self.meter().take_request_for_pause();
        if is_due && self.fibers.may_pause.get() && !self.is_on_root_fiber() {
            self.suspend(Request::Pause)
        } else {
            Ok(())
        }
    }

    #[inline]
    fn suspend(&self, request: Request) -> Outcome<()> {
        // SAFETY: the root fiber holds the running one, and the frame that has its yielder is below this one.
        let yielder = unsafe { &*(*self.fibers.running.get()).yielder.get() };
        with_registers_stored(|top| {
            self.fibers.top.set(top);
            yielder.suspend(request);
        });
        self.check_limits()
    }

    /// The root fiber's loop.
    #[inline(never)]
    fn serve(&self, first: Request) -> Outcome<Handback> {
        let outcome = self.leaving_stack(|| self.serve_requests(first));
        self.restore_floor();
        outcome.unwrap_or_else(|| Err(self.out_of_memory()))
    }

    /// Gives `None` if the system has no memory for a fiber.
    fn serve_requests(&self, mut request: Request) -> Option<Outcome<Handback>> {
        let mut previous = None;
        loop {
            let Request::Resume(fiber) = request else { return Some(Ok(Handback::Switched)) };
            self.finish_abandoned_fibers();
            request = match self.resume_fiber(&fiber, previous.as_deref()) {
                Stopped::Unmoved => return None,
                Stopped::Suspended(Request::Pause) => {
                    self.fibers.paused.replace(Some(fiber));
                    return Some(Ok(Handback::Paused));
                }
                Stopped::Suspended(next) => next,
                Stopped::Finished(Err(exception)) => return Some(Err(self.resume(*exception))),
                Stopped::Finished(Ok(value)) if fiber.is_of_host => return Some(Ok(Handback::Returned(value))),
                Stopped::Finished(Ok(next)) => {
                    self.restore_floor();
                    match self.request_for(next) {
                        Ok(request) => request,
                        Err(thrown) => return Some(Err(thrown)),
                    }
                }
            };
            previous = Some(fiber);
        }
    }

    /// Runs a fiber until it stops, from the root fiber. The stack check is left at that fiber's floor.
    #[inline]
    pub(super) fn resume_fiber(&self, fiber: &Rc<Fiber>, previous: Option<&Fiber>) -> Stopped {
        let Some(started) = fiber.started.take().or_else(|| self.start_fiber(fiber)) else {
            return Stopped::Unmoved;
        };
        if !started.frames.is_resident() {
            fiber.follower.get().prefetch();
            previous.inspect(|previous| previous.follower.set(Footprint::of(fiber, &started)));
        }
        // SAFETY: only the root fiber is running.
        let Ok(copied) = (unsafe { started.frames.make_resident() }) else {
            fiber.started.set(Some(started));
            return Stopped::Unmoved;
        };
        self.meter().spend_on_bytes(copied);
        fiber.status.set(Status::Running);
        self.fibers.running.set(Rc::as_ptr(fiber));
        self.fiber.swap(&fiber.state);
        self.restore_floor();
        // A panic must not drop the coroutine: that would unwind frames of machine code, which have no unwind tables.
        let mut started = ManuallyDrop::new(started);
        let result = started.coroutine.resume(());
        let started = ManuallyDrop::into_inner(started);
        self.fiber.swap(&fiber.state);
        self.fibers.running.set(std::ptr::null());
        match result {
            CoroutineResult::Yield(request) => {
                fiber.status.set(Status::Suspended);
                started.frames.set_top(self.fibers.top.get());
                let bytes = size_of::<Started>() + started.frames.bytes() + fiber.state.registers.bytes();
                self.heap.count_growth(&fiber.counted_bytes, bytes);
                self.heap.note_change_of_content(fiber.handle.get());
                fiber.started.set(Some(started));
                Stopped::Suspended(request)
            }
            CoroutineResult::Return(outcome) => {
                fiber.status.set(Status::Finished);
                fiber.state.registers.release();
                fiber.counted_bytes.set(0);
                self.fibers.unfinished.update(|count| count - 1);
                Stopped::Finished(outcome)
            }
        }
    }

    #[cold]
    fn start_fiber(&self, fiber: &Fiber) -> Option<Box<Started>> {
        let frames = self.fibers.shared_stacks.bind(self.ledger.limit()).ok()?;
        // SAFETY: only the root fiber is running. Making the coroutine writes to the stack, so this comes first.
        unsafe { frames.make_resident() }.ok()?;
        let bounds = frames.bounds();
        fiber.state.stack.set(bounds);
        fiber.state.registers.set_capacity(bounds.base - bounds.floor);
        fiber.state.epoch.set(Epoch::new(self.latest_world(), 0));
        fiber.first_world.set(self.latest_world());
        self.fibers.unfinished.update(|count| count + 1);
        let rt: *const Runtime = self;
        // SAFETY: only this runtime resumes the fiber, and its executor keeps it in one place.
        let run = move |yielder: &Yielder<(), Request>, ()| unsafe { &*rt }.run_fiber(yielder);
        Some(Box::new(Started { coroutine: Coroutine::with_stack(frames.lease(), run), frames }))
    }

    fn run_fiber(&self, yielder: &Yielder<(), Request>) -> Result<Value, Box<Exception>> {
        // SAFETY: the root fiber holds this one whenever it runs, and it is in an `Rc`, so it never moves.
        let fiber = unsafe { &*self.fibers.running.get() };
        fiber.yielder.set(yielder);
        let run = || match fiber.host_body.take() {
            Some(body) => body(self, &fiber.call),
            None => self.call(&fiber.call),
        };
        self.contain_panic(run).map_err(|thrown| self.take_boxed_exception(thrown))
    }

    #[cold]
    #[inline(never)]
    fn take_boxed_exception(&self, thrown: crate::Thrown) -> Box<Exception> {
        Box::new(self.take_exception(thrown))
    }
}
