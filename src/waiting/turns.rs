//! Starts a call on a fiber of its own, and gives its tasks one turn. Async calls and coroutines share this.

use std::cell::OnceCell;

use fourtrack_compiler::{CallCache, Vm};
use fourtrack_lang::Node;
use fourtrack_runtime::fiber::Handback;
use fourtrack_runtime::platform::{IS_WASM, NO_FIBERS};
use fourtrack_runtime::{Outcome, Runtime, Thrown, Value as Raw};
use fourtrack_stdlib::Host;
use scopeguard::defer;

use super::flight::Progress;
use super::{CallId, CallInFlight};
use crate::evaluation::Run;
use crate::realm::{Bridge, Realm};
use crate::{Arguments, Result, Script};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CallKind {
    Async,
    Coroutine,
}

/// How a turn has ended.
pub(super) enum Turn {
    Returned(Raw),
    Yielded(Raw),
    Paused,
    /// The call has something to do after so many seconds, which may be infinite.
    Waits {
        seconds: f64,
        has_run: bool,
    },
}

/// Each turn calls these two, so they are looked up once.
#[derive(Default)]
pub(super) struct SchedulerFunctions {
    enter_call: LibraryFunction,
    leave_call: LibraryFunction,
}

#[derive(Default)]
struct LibraryFunction {
    /// The library's functions are never collected.
    function: OnceCell<Raw>,
    cache: CallCache,
}

impl LibraryFunction {
    fn get(&self, vm: &Vm, name: &str) -> Outcome<Raw> {
        match self.function.get() {
            Some(&function) => Ok(function),
            None => vm.base(name).map(|function| *self.function.get_or_init(|| function)),
        }
    }
}

impl Realm {
    /// `make_fiber` gives the fiber of the call's first task. Nothing runs on it yet.
    pub(super) fn start_call<'call>(
        &'call self,
        kind: CallKind,
        make_fiber: impl FnOnce(Bridge<'call>) -> Outcome<Raw>,
    ) -> Result<CallId> {
        if IS_WASM {
            return Err(crate::Error::unsupported(NO_FIBERS));
        }
        let mut progress = Progress::new(self);
        let (id, call) = self.enter(|bridge| {
            let vm = bridge.vm;
            let id = vm.call_number();
            let earlier_loans = self.loans.count();
            let fiber = make_fiber(bridge)?;
            let name = Raw::symbol(vm.symbol(if kind == CallKind::Async { "async" } else { "coroutine" }));
            let record = bridge.root(bridge.call_base("start_call", &[Raw::int(id), name, fiber])?);
            let loans = self.loans.take_away_since(earlier_loans, kind == CallKind::Async).ok_or_else(|| {
                bridge.conversion_error(match kind {
                    CallKind::Async => "a slice cannot be lent to an async call: pass a `Vec`",
                    CallKind::Coroutine => "nothing can be lent to a whole coroutine: lend it to each `resume`",
                })
            })?;
            progress.fuel = vm.meter().fuel();
            Ok((id, CallInFlight { record, loans, running_file: Host::of(vm).running_file(), progress }))
        })?;
        self.waiting.calls.borrow_mut().insert(id, call);
        Ok(id)
    }
}

/// The first thing on the fiber of a call.
fn begin_call(rt: &Runtime) -> Outcome<()> {
    rt.call(&[rt.base("begin_call")?]).map(drop)
}

impl<'call> Bridge<'call> {
    /// A fiber that will make a call, under the overlays of `context`.
    pub(crate) fn fiber_for_call(
        self,
        callee: Raw,
        args: impl Arguments + 'call,
        context: Option<Raw>,
    ) -> Outcome<Raw> {
        args.after(callee, self, |call| {
            let spare = call.len() - 1;
            call[spare] = context.unwrap_or(Raw::NOTHING);
            let call = &call[..spare + usize::from(context.is_some())];
            Ok(self.vm.new_fiber_of::<Vm>(call, |rt, call| begin_call(rt).and_then(|()| rt.call(call))))
        })
    }

    /// A fiber that will run a script. A syntax error is thrown now.
    pub(super) fn fiber_for_script(self, script: Script) -> Outcome<Raw> {
        let (run, text, overlays) = Run::of(script);
        let code = run.parse(self.vm, text, &mut self.vm.limits().reservation())?;
        let context = self.context_under(&overlays)?;
        // The handle keeps the tree's source from being freed before the fiber starts.
        let code = self.vm.new_handle_of::<Vm>(0, code);
        let values = [code, context.unwrap_or(Raw::NOTHING)];
        Ok(self.vm.new_fiber_of::<Vm>(&values, move |rt, values| {
            let code = rt.as_handle::<Node>(values[0]).expect("it was made from a tree");
            let context = Some(values[1]).filter(|&context| context != Raw::NOTHING);
            let _tree = rt.limits().reserve(code.bytes())?;
            begin_call(rt)?;
            run.eval(&rt.executor_as(), &code, context)
        }))
    }

    pub(super) fn record_of(self, id: CallId) -> Outcome<Raw> {
        let record = self.realm.waiting.calls.borrow().get(&id).map(|call| call.record.clone());
        self.open(&record.ok_or_else(|| self.vm.error("this call has finished, and cannot be resumed"))?)
    }

    /// Runs the tasks of a call until it returns, yields, waits or is paused. `reply` is what `yield_to_host` gives.
    pub(super) fn take_turn(self, id: CallId, reply: Raw, may_pause: bool) -> Outcome<Turn> {
        let vm = self.vm;
        let record = self.record_of(id)?;
        let enter_call = &self.realm.waiting.scheduler.enter_call;
        // One cache serves for replies of all types.
        self.set_field(record, "yielded", reply);
        let fiber = vm.call_cached(&enter_call.cache, &[enter_call.get(vm, "enter_call")?, record])?;
        let handback = self.with_state_of(id, may_pause, || vm.switch_fiber(fiber));
        self.end_turn(id, record, handback, fiber != Raw::NOTHING)
    }

    /// Goes on with the computation that the last turn has paused.
    pub(super) fn resume_turn(self, id: CallId) -> Outcome<Turn> {
        let record = self.record_of(id)?;
        // Tasks that never stop yielding to each other would otherwise keep the host's futures from them.
        self.set_field(record, "is_due_back", Raw::bool(true));
        let handback = self.with_state_of(id, true, || self.vm.resume_paused_fiber());
        self.end_turn(id, record, handback, true)
    }

    /// Runs the fibers of a call with its loans and its file.
    fn with_state_of<T>(self, id: CallId, may_pause: bool, run: impl FnOnce() -> T) -> T {
        let exchange = |is_present: bool| {
            if let Some(call) = self.realm.waiting.calls.borrow_mut().get_mut(&id) {
                call.loans.set_present(is_present);
                call.running_file = Host::of(self.vm).replace_running_file(std::mem::take(&mut call.running_file));
            }
        };
        exchange(true);
        defer! { exchange(false); }
        if may_pause { self.realm.pausing_after_a_slice(run) } else { run() }
    }

    fn end_turn(self, id: CallId, record: Raw, handback: Outcome<Handback>, has_run: bool) -> Outcome<Turn> {
        let vm = self.vm;
        match handback.map_err(|thrown| self.fail_call(id, record, thrown))? {
            Handback::Paused => Ok(Turn::Paused),
            Handback::Returned(result) => self.end_call(id, record, "done", result).map(|()| Turn::Returned(result)),
            Handback::Switched => {
                let leave_call = &self.realm.waiting.scheduler.leave_call;
                let seconds = vm.call_cached(&leave_call.cache, &[leave_call.get(vm, "leave_call")?, record])?;
                Ok(match self.field(record, "yielder") {
                    Raw::NOTHING => Turn::Waits { seconds: seconds.as_float().unwrap_or(0.0), has_run },
                    _ => Turn::Yielded(self.field(record, "yielded")),
                })
            }
        }
    }

    fn end_call(self, id: CallId, record: Raw, state: &str, result: Raw) -> Outcome<()> {
        self.call_base("end_call", &[record, Raw::symbol(self.vm.symbol(state)), result])?;
        self.realm.forget_call(id);
        Ok(())
    }

    /// After a halt the call stays as it is, since no script can run before the engine has been left.
    #[cold]
    fn fail_call(self, id: CallId, record: Raw, thrown: Thrown) -> Thrown {
        let exception = self.vm.take_exception(thrown);
        let Some(value) = exception.cause.value() else { return self.vm.resume(exception) };
        let _root = self.root(value);
        self.end_call(id, record, "failed", value).err().unwrap_or_else(|| self.vm.resume(exception))
    }

    fn index_of(self, record: Raw, name: &str) -> usize {
        self.vm.field_index(record.ty(), Raw::symbol(self.vm.symbol(name))).expect("a `HostCall` has this field")
    }

    fn field(self, record: Raw, name: &str) -> Raw {
        self.vm.field(record, self.index_of(record, name)).unwrap_or(Raw::NOTHING)
    }

    fn set_field(self, record: Raw, name: &str, value: Raw) {
        self.vm.set_field(record, self.index_of(record, name), value);
    }
}
