//! Fibers that can be suspended and resumed. A script holds one as a `Handle`, and it lives as long as that does.
//!
//! Nothing can unwind through machine frames, so a suspended fiber that dies is not simply dropped. The collector
//! keeps what it points to, and lists it as abandoned. Later it is resumed with a halt, which no script can catch.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use smallvec::SmallVec;

use super::FiberState;
use super::stack::NativeStack;
use crate::limits::Stop;
use crate::{Epoch, Exception, Outcome, Runtime, Value, World};

const FIBER_STACK: usize = 2 << 20;

/// How a fiber has given control back.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Step {
    Suspended(Value),
    Returned(Value),
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Unstarted,
    /// It runs, or waits for a fiber that it has resumed.
    Active,
    Suspended,
    Finished,
}

type FiberBody = Coroutine<Value, Value, Result<Value, Exception>, DefaultStack>;

pub(crate) struct Fiber {
    /// Its own state, or while it is active, that of the fiber that has resumed it.
    state: FiberState,
    status: Cell<Status>,
    is_abandoned: Cell<bool>,
    /// The function and the arguments that it starts with.
    call: SmallVec<[Value; 2]>,
    /// The world that it has started in. None of its frames runs in an older one.
    first_world: Cell<World>,
    body: RefCell<Option<FiberBody>>,
    /// It lies on the fiber's stack, and is set once that runs.
    yielder: Cell<*const Yielder<Value, Value>>,
    /// How many pauses of the collector had begun when it was last resumed.
    outer_pauses: Cell<u32>,
}

#[derive(Default)]
pub(super) struct Registry {
    /// `None` on the root fiber.
    running: RefCell<Option<Rc<Fiber>>>,
    abandoned: RefCell<Vec<Rc<Fiber>>>,
    /// How many have started and not finished.
    unfinished: Cell<usize>,
}

impl Fiber {
    /// Nothing tells how much of its stack has been touched, so all of it counts against the memory limit.
    const BYTES: usize = NativeStack::size_for(FIBER_STACK);

    /// The memory that it owns.
    pub fn bytes(&self) -> usize {
        let has_stack = self.status.get() != Status::Finished && !self.is_abandoned.get();
        size_of::<Fiber>() + if has_stack { Fiber::BYTES } else { 0 }
    }

    pub fn is_active(&self) -> bool {
        self.status.get() == Status::Active
    }

    pub fn is_suspended(&self) -> bool {
        self.status.get() == Status::Suspended
    }

    /// Visits each word that may point to an object.
    pub fn for_each_word(&self, visit: &mut impl FnMut(usize)) {
        if self.status.get() != Status::Finished {
            self.state.for_each_word(visit);
            for value in &self.call {
                visit(value.bits as usize);
            }
        }
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        if let Some(body) = self.body.get_mut().take_if(|body| body.started()) {
            // The owner has not called `close_fibers`. Dropping this would unwind through machine frames.
            std::mem::forget(body);
        }
    }
}

impl Runtime {
    /// A fiber that will call `call[0]` with the other values when it is first resumed.
    pub fn new_fiber(&self, call: &[Value]) -> Outcome<Value> {
        self.finish_abandoned_fibers();
        if !self.ledger.admits(Fiber::BYTES) {
            return Err(self.out_of_memory());
        }
        let stack = self.fibers.pool.take(FIBER_STACK).map_err(|_| self.out_of_memory())?;
        let state = FiberState::new(self.world(), FIBER_STACK);
        state.stack.set(stack.bounds());
        let rt: *const Runtime = self;
        // SAFETY: only this runtime resumes the fiber, and its executor keeps it in one place.
        let run = move |yielder: &Yielder<Value, Value>, _| unsafe { &*rt }.run_fiber(yielder);
        let fiber = Fiber {
            state,
            status: Cell::new(Status::Unstarted),
            is_abandoned: Cell::new(false),
            call: call.into(),
            first_world: Cell::default(),
            body: RefCell::new(Some(Coroutine::with_stack(stack.memory, run))),
            yielder: Cell::new(std::ptr::null()),
            outer_pauses: Cell::new(0),
        };
        Ok(self.allocate_handle(Fiber::BYTES, fiber))
    }

    fn run_fiber(&self, yielder: &Yielder<Value, Value>) -> Result<Value, Exception> {
        let fiber = self.running_fiber().expect("the fiber has just been resumed");
        fiber.yielder.set(yielder);
        self.contain_panic(|| self.call(&fiber.call)).map_err(|thrown| self.take_exception(thrown))
    }

    fn running_fiber(&self) -> Option<Rc<Fiber>> {
        self.fibers.suspendable.running.borrow().clone()
    }

    /// Runs a fiber until it suspends or ends. `value` is the result of its last suspension.
    /// An exception that ends the fiber goes on from here.
    pub fn resume_fiber(&self, handle: Value, value: Value) -> Outcome<Step> {
        let fiber = self.as_handle::<Fiber>(handle).ok_or_else(|| self.argument_error("expected a fiber"))?;
        self.check_stack()?;
        match fiber.status.get() {
            Status::Active => return Err(self.error("this fiber is running already")),
            Status::Finished => return Err(self.error("this fiber has finished")),
            Status::Suspended => {}
            Status::Unstarted => {
                fiber.first_world.set(self.latest_world());
                fiber.state.epoch.set(Epoch::new(self.latest_world(), 0));
                self.fibers.suspendable.unfinished.update(|count| count + 1);
            }
        }
        self.switch_to(&fiber, value).map_err(|exception| self.resume(exception))
    }

    fn switch_to(&self, fiber: &Rc<Fiber>, value: Value) -> Result<Step, Exception> {
        let registry = &self.fibers.suspendable;
        let mut body = fiber.body.take().expect("a fiber that can be resumed has its body");
        let outer = registry.running.replace(Some(fiber.clone()));
        fiber.status.set(Status::Active);
        fiber.outer_pauses.set(self.heap.pauses());
        let swap_states = || {
            self.fiber.swap(&fiber.state);
            self.meter().set_floor(self.fiber.stack.get().floor);
        };
        let result = self.leaving_stack(|| {
            swap_states();
            let result = body.resume(value);
            swap_states();
            result
        });
        registry.running.replace(outer);
        match result {
            CoroutineResult::Yield(value) => {
                fiber.status.set(Status::Suspended);
                fiber.body.replace(Some(body));
                Ok(Step::Suspended(value))
            }
            CoroutineResult::Return(outcome) => {
                fiber.status.set(Status::Finished);
                registry.unfinished.update(|count| count - 1);
                self.fibers.pool.give_back(NativeStack::from_parts(body.into_stack(), FIBER_STACK));
                outcome.map(Step::Returned)
            }
        }
    }

    /// Gives `value` to the fiber that has resumed this one, and returns what the next resume brings.
    pub fn suspend_fiber(&self, value: Value) -> Outcome<Value> {
        self.check_limits()?;
        let fiber = self.running_fiber().ok_or_else(|| self.error("a call from the host cannot be suspended"))?;
        if self.fiber.pins.get() > 0 || self.heap.pauses() > fiber.outer_pauses.get() {
            return Err(self.error("a fiber cannot be suspended within the compiler or a function of the host"));
        }
        // SAFETY: the fiber is running, so the frame that has its yielder is below this one.
        let yielder = unsafe { &*fiber.yielder.get() };
        let received = self.leaving_stack(|| yielder.suspend(value));
        self.check_limits().map(|()| received)
    }

    /// Whether some fiber has started and not finished. Its frames may then refer to any compiled code.
    pub fn has_unfinished_fibers(&self) -> bool {
        self.fibers.suspendable.unfinished.get() > 0
    }

    /// The oldest world that a suspended fiber may run in, or else the latest one.
    pub fn oldest_suspended_world(&self) -> World {
        let mut suspended = self.abandoned_fibers();
        if self.has_unfinished_fibers() {
            suspended.extend(self.heap.handles_of::<Fiber>().into_iter().filter(|fiber| fiber.is_suspended()));
        }
        suspended.iter().map(|fiber| fiber.first_world.get()).min().unwrap_or(self.latest_world())
    }

    pub(crate) fn abandoned_fibers(&self) -> Vec<Rc<Fiber>> {
        self.fibers.suspendable.abandoned.borrow().clone()
    }

    pub(crate) fn abandon_fiber(&self, fiber: Rc<Fiber>) {
        fiber.is_abandoned.set(true);
        self.fibers.suspendable.abandoned.borrow_mut().push(fiber);
    }

    /// Ends the suspended fibers that a collection has found dead. It runs no `catch` or `finally` block.
    pub fn finish_abandoned_fibers(&self) {
        self.halt_fibers(self.fibers.suspendable.abandoned.take());
    }

    /// Ends every suspended fiber, so that what their frames own is dropped. Do this before the engine is dropped.
    pub fn close_fibers(&self) {
        if self.has_unfinished_fibers() {
            self.finish_abandoned_fibers();
            self.halt_fibers(self.heap.handles_of());
        }
    }

    fn halt_fibers(&self, fibers: Vec<Rc<Fiber>>) {
        // Nothing lists these fibers for the collector any more.
        self.no_gc(|_| {
            for fiber in fibers.iter().filter(|fiber| fiber.is_suspended()) {
                // Every check fails, so the fiber can neither go on nor suspend again.
                _ = self.meter().overriding(Some(Stop::Interrupted), || self.switch_to(fiber, Value::NOTHING));
            }
        });
    }
}
