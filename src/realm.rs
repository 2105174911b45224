//! All that one engine owns, and the one way in: every call from the host passes through [`Realm::enter`].

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fourtrack_compiler::Vm;
use fourtrack_lang::normalize;
use fourtrack_runtime::limits::Stop;
use fourtrack_runtime::platform::IS_WASM;
use fourtrack_runtime::{BindingId, Outcome, Value as Raw};
use fourtrack_stdlib::Host;
use scopeguard::defer;

use crate::convert::{Copied, Shapes};
use crate::host::Registry;
use crate::host_module::OpenModules;
use crate::loans::Loans;
use crate::value::Roots;
use crate::waiting::Waiting;
use crate::watchdog::{Armed, Watchdog};
use crate::{Error, ErrorKind, Limits, Result, Value, report};

pub struct Realm {
    pub(crate) vm: Rc<Vm>,
    pub(crate) roots: Rc<Roots>,
    pub(crate) loans: Loans,
    pub(crate) copied: Copied,
    pub(crate) shapes: Shapes,
    pub(crate) registry: Registry,
    pub(crate) open_modules: OpenModules,
    watchdog: Watchdog,
    /// Those of the running call, or of the next.
    pub(crate) limits: Cell<Limits>,
    pub(crate) last_fuel: Cell<u64>,
    /// The mistakes in registrations, which the next call reports.
    mistake: RefCell<Option<Error>>,
    pub(crate) waiting: Waiting,
    has_output: Arc<AtomicBool>,
    /// What host functions hold, since the realm owns them.
    pub(crate) itself: Weak<Realm>,
}

/// An engine during one call from the host. What is lent through it must outlive `'call`.
#[derive(Clone, Copy)]
pub struct Bridge<'call> {
    pub(crate) realm: &'call Realm,
    pub(crate) vm: &'call Vm,
    invariant: PhantomData<fn(&'call ()) -> &'call ()>,
}

impl Realm {
    pub(crate) fn new(vm: Rc<Vm>) -> Rc<Realm> {
        let roots = Rc::new(Roots::default());
        vm.heap.set_host_roots(roots.clone());
        let has_output = Host::of(&vm).has_output.clone();
        let watchdog = Watchdog::new(vm.meter().interrupter().clone());
        Rc::new_cyclic(|itself| Realm {
            vm,
            roots,
            loans: Default::default(),
            copied: Copied::default(),
            shapes: Shapes::default(),
            registry: Default::default(),
            open_modules: OpenModules::default(),
            watchdog,
            limits: Cell::default(),
            last_fuel: Cell::new(0),
            mistake: Default::default(),
            waiting: Waiting::default(),
            has_output,
            itself: itself.clone(),
        })
    }

    /// For code that a call from the host is running already.
    #[inline]
    pub(crate) fn bridge(&self) -> Bridge<'_> {
        Bridge { realm: self, vm: &self.vm, invariant: PhantomData }
    }

    /// Runs one call from the host in the latest world. A call from within a host function shares the limits of the
    /// call around it.
    #[inline]
    pub(crate) fn enter<'call, T>(&'call self, run: impl FnOnce(Bridge<'call>) -> Outcome<T>) -> Result<T> {
        self.attend_if_needed()?;
        self.enter_attended(run)
    }

    #[inline]
    pub(crate) fn attend_if_needed(&self) -> Result<()> {
        if self.waiting.signals.needs_attention() && !self.vm.is_entered() { self.attend() } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn enter_attended<'call, T>(&'call self, run: impl FnOnce(Bridge<'call>) -> Outcome<T>) -> Result<T> {
        let vm = &*self.vm;
        let bridge = self.bridge();
        let is_outermost = !vm.is_entered();
        let kept = vm.ledger.kept();
        let attempt = || {
            let _armed = if is_outermost && self.limits.get().bound_time() { Some(self.start_clock()?) } else { None };
            let outcome = vm.contain_panic(|| {
                let loans = self.loans.count();
                defer! { self.loans.end_since(loans, bridge); }
                vm.in_world(vm.latest_world(), || run(bridge))
            });
            self.last_fuel.set(vm.meter().fuel_used());
            // A host function may have swallowed the error, or the script may have passed no poll since.
            let outcome = outcome.and_then(|result| vm.check_limits().map(|()| result));
            outcome.map_err(|thrown| report::error_for(bridge, thrown))
        };
        let result = vm.enter(attempt).unwrap_or_else(|error| Err(Error::no_resource(error)));
        if vm.ledger.kept() != kept {
            self.waiting.signals.set_needs_attention(true);
        }
        match result {
            Ok(result) if is_outermost && self.has_output.load(Ordering::Relaxed) => self.flush().map(|()| result),
            Err(error) if is_outermost => Err(self.recover(error, kept)),
            result => result,
        }
    }

    fn start_clock(&self) -> Result<Armed<'_>> {
        if IS_WASM {
            return Err(Error::unsupported("time limits are not supported on WebAssembly: limit the fuel"));
        }
        let limits = self.limits.get();
        // A short call could end before the watchdog's thread has looked.
        if limits.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            self.vm.meter().interrupter().stop(Stop::Timeout);
        }
        self.watchdog.arm(self.waiting.deadline.take().or_else(|| limits.end_of_call())).map_err(Error::no_resource)
    }

    /// There may be a mistake, a dropped call or a first fuel limit. The last call may have made types, or run out of memory.
    #[cold]
    fn attend(&self) -> Result<()> {
        self.waiting.signals.set_needs_attention(false);
        self.end_dropped_calls();
        if self.vm.needs_reclaiming() {
            self.vm.reclaim();
        }
        // What filled the heap may have been let go. Dead frames can hide that from a collection in the middle of a call.
        if self.vm.ledger.is_over_limit() {
            self.collect_garbage();
            if self.vm.ledger.is_over_limit() {
                self.waiting.signals.set_needs_attention(true);
            }
        }
        self.prepare_fuel_limit()?;
        self.take_mistakes()
    }

    /// `kept` is what the ledger had been charged before the call.
    #[cold]
    fn recover(&self, error: Error, kept: usize) -> Error {
        let call_number = self.vm.call_number();
        let is_out_of_memory = error.kind() == ErrorKind::OutOfMemory;
        if is_out_of_memory {
            self.vm.ledger.write_off(kept);
            self.make_headroom();
        }
        if error.is_halt() && Host::of(&self.vm).has_scheduler.get() {
            self.recover_scheduler(call_number, true);
            // The tasks may be what has filled the heap.
            if is_out_of_memory {
                self.make_headroom();
            }
        }
        if error.is_halt() && !is_out_of_memory {
            self.drop_objects_of_stopped_call(call_number);
        }
        self.flush_after(error)
    }

    /// No `finally` block runs after a limit, so only a collection lets go of a lock that the host gave to the call.
    pub(crate) fn drop_objects_of_stopped_call(&self, call_number: i64) {
        if self.registry.last_owning_call.get() >= Some(call_number) && !self.vm.heap.holds_collections() {
            self.collect_from_outside();
        }
    }

    pub(crate) fn make_headroom(&self) {
        self.collect_from_outside();
        self.vm.ledger.tolerate_heap();
        self.waiting.signals.set_needs_attention(true);
    }

    fn flush(&self) -> Result<()> {
        match self.flush_stdout() {
            Ok(()) => self.flush_files(),
            Err(error) => Err(self.flush_files_after(error)),
        }
    }

    fn flush_after(&self, error: Error) -> Error {
        let error = match self.flush_stdout() {
            // After any other ending, the host knows already that the output is cut short.
            Err(loss) if error.kind() == ErrorKind::Exit => error.followed_by(loss),
            _ => error,
        };
        self.flush_files_after(error)
    }

    fn flush_files(&self) -> Result<()> {
        Host::of(&self.vm).flush_files().map_err(Error::lost_output)
    }

    fn flush_files_after(&self, error: Error) -> Error {
        match self.flush_files() {
            Ok(()) => error,
            Err(loss) => error.followed_by(loss),
        }
    }

    fn flush_stdout(&self) -> Result<()> {
        let host = Host::of(&self.vm);
        // A closed pipe means that whoever read the output has seen enough.
        match catch_unwind(AssertUnwindSafe(|| host.flush_stdout())) {
            Ok(Err(error)) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Error::lost_output(error)),
            Ok(_) => Ok(()),
            Err(_) => Err(Error::outside(ErrorKind::Panic, "Panic: the host's writer has panicked".to_owned())),
        }
    }

    /// Frees the code that redefinitions have left behind, and that only dropped calls may still have needed.
    pub(crate) fn reclaim(&self) {
        if self.waiting.signals.needs_attention() {
            self.end_dropped_calls();
        }
        self.vm.reclaim();
    }

    pub(crate) fn collect_garbage(&self) {
        self.end_dropped_calls();
        self.collect_from_outside();
    }

    pub(crate) fn collect_for(&self, length: Duration) -> bool {
        self.end_dropped_calls();
        self.vm.collect_for(length)
    }

    /// A finalizer reports its own exception. After a limit has stopped one, the others wait for the next chance.
    pub(crate) fn run_finalizers(&self) {
        if self.vm.heap.has_due_finalizers() && !self.vm.has_paused_fiber() {
            self.enter_attended(|bridge| bridge.vm.run_finalizers()).ok();
        }
    }

    pub(crate) fn collect_from_outside(&self) {
        self.vm.forget_stale_words();
        self.vm.reclaim();
        self.vm.collect_between_calls();
    }

    /// Runs the host's own definitions, which no limit stops.
    pub(crate) fn define<'call, T>(&'call self, run: impl FnOnce(Bridge<'call>) -> Outcome<T>) -> Result<T> {
        let earlier = self.mistake.take();
        let result = self.enter(|bridge| bridge.vm.uninterrupted(|| bridge.vm.defining_for_host(|| run(bridge))));
        if let Some(earlier) = earlier {
            self.note_mistake(earlier);
        }
        result
    }

    pub(crate) fn note_mistake(&self, mistake: Error) {
        let all = match self.mistake.take() {
            Some(earlier) => earlier.followed_by(mistake),
            None => mistake,
        };
        self.mistake.replace(Some(all));
        self.waiting.signals.set_needs_attention(true);
    }

    pub(crate) fn take_mistakes(&self) -> Result<()> {
        self.mistake.take().map_or(Ok(()), Err)
    }
}

/// The modules before a name, if it is qualified, and the name. An operator may have dots of its own.
pub(crate) fn split_path(path: &str) -> (Option<&str>, &str) {
    let is_qualified = path.split_once('.').is_some_and(|(first, _)| fourtrack_lang::is_identifier(first));
    path.rsplit_once('.').filter(|_| is_qualified).map_or((None, path), |(modules, name)| (Some(modules), name))
}

impl Bridge<'_> {
    pub(crate) fn context_under(self, overlays: &[Value]) -> Outcome<Option<Raw>> {
        self.vm.context_under(&overlays.iter().map(|overlay| self.open(overlay)).collect::<Outcome<Vec<_>>>()?)
    }

    /// The global that a name such as `area` or `Shapes.area` stands for in `Main`.
    pub(crate) fn binding(self, path: &str) -> Outcome<BindingId> {
        let vm = self.vm;
        let (modules, name) = split_path(path);
        let module = match modules {
            None => vm.main,
            Some(modules) => {
                let module = vm.global(self.binding(modules)?)?.as_module();
                module.ok_or_else(|| vm.argument_error(format!("`{modules}` is not a module")))?
            }
        };
        Ok(vm.binding_of(module, vm.symbol(&normalize(name))))
    }

    /// Calls a function of `Base`.
    pub(crate) fn call_base(self, name: &str, args: &[Raw]) -> Outcome<Raw> {
        // Finding the function may load it and collect, so the arguments stay where the collector looks.
        let mut call = [Raw::NOTHING; 5];
        call[1..=args.len()].copy_from_slice(args);
        call[0] = self.vm.base(name)?;
        self.vm.call(&call[..=args.len()])
    }
}
