//! The JIT: turns optimized IR into machine code with Cranelift, and owns that code and what it points to.
//!
//! The addresses that the code holds as constants are of things that are discarded with it, or outlive it.
//! The collector scans machine frames conservatively.
//! A loop that holds an address within a buffer keeps the array in its frame too.
#![allow(unsafe_code)]

mod allocation;
mod arrays;
mod backend;
mod barrier;
mod calls;
mod checks;
mod convention;
mod emit;
mod ephemerons;
mod function;
mod inline_caches;
mod lanes;
mod loops;
mod numbers;
mod objects;
mod pool;
mod repr;
mod runtime;
mod runtime_calls;
mod threads;
mod vectorize;

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::mpsc::{Receiver, TryRecvError};

use elsa::{FrozenMap, FrozenVec};
use fourtrack_runtime::ir::Op;
use fourtrack_runtime::{Outcome, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Vm;
use crate::infer::{Version, VersionId};
use crate::optimize::{Optimized, plan};
pub(crate) use backend::MachineCode;
use backend::{Backend, Compiled, Translation, define_function, translate};
use convention::{CallShape, Convention};
use function::{FunctionInput, Translator};
use threads::define_workers;

#[derive(Default)]
pub(crate) struct Jit {
    backend: RefCell<Option<Backend>>,
    natives: FrozenMap<VersionId, Box<Native>, FxBuildHasher>,
    /// The versions that another thread is compiling.
    in_background: RefCell<FxHashMap<VersionId, Receiver<Compiled>>>,
    trampolines: RefCell<FxHashMap<CallShape, usize>>,
    runtime_calls: FrozenVec<Box<runtime::RuntimeCall>>,
    inline_caches: FrozenVec<Box<inline_caches::InlineCache>>,
    type_tests: FrozenVec<Box<runtime::TypeTest>>,
    /// The address of the stub for cold calls, and what the last of them has returned.
    saving_stub: Cell<usize>,
    stub_answer: Cell<u64>,
    jobs: FrozenVec<Box<pool::Job>>,
    threads: OnceCell<Option<rayon_core::ThreadPool>>,
}

/// A version's machine code, or its lack of any.
struct Native {
    /// What a direct call runs.
    code: Cell<usize>,
    /// What a loop's worker calls in its place, if one does.
    code_for_workers: Cell<usize>,
    version: VersionId,
    convention: Convention,
    entry: Cell<Option<EntryPoint>>,
}

/// Calls a version with whole values. It ignores its first argument, and the second points to the values. It writes
/// the result over the first of them, and answers the result's type word, or zero if it has thrown.
#[derive(Clone, Copy)]
pub(crate) struct EntryPoint(unsafe extern "C" fn(*const (), *mut Value) -> u32);

impl EntryPoint {
    pub fn address(self) -> usize {
        self.0 as usize
    }

    /// `frame` is not empty, and starts with arguments of the types of the version's specialization.
    #[inline]
    pub fn call(self, vm: &Vm, frame: &[Cell<Value>]) -> Outcome<Value> {
        // SAFETY: a specialization only ever runs with arguments of its types, and cells may be written through.
        match unsafe { (self.0)(std::ptr::null(), frame.as_ptr().cast::<Value>().cast_mut()) } {
            0 => Err(vm.already_thrown()),
            _ => Ok(frame[0].get()),
        }
    }
}

fn native_of<'vm>(vm: &'vm Vm, version: &Version) -> &'vm Native {
    vm.jit.natives.get(&version.id).unwrap_or_else(|| {
        let convention = Convention::of(vm, version);
        let native = Native {
            code: Cell::new(0),
            code_for_workers: Cell::new(0),
            version: version.id,
            convention,
            entry: Cell::new(None),
        };
        vm.jit.natives.insert(version.id, Box::new(native))
    })
}

/// The way into a version's machine code, if it has some.
pub(crate) fn entry_of(vm: &Vm, version: &Version) -> Option<EntryPoint> {
    vm.jit.natives.get(&version.id)?.entry.get()
}

impl Drop for Jit {
    fn drop(&mut self) {
        if let Some(backend) = self.backend.take() {
            // SAFETY: the `Vm` is going away, or is discarding all its code while none runs.
            unsafe { backend.free() };
        }
    }
}

fn translate_version(vm: &Vm, version: &Version, optimized: &Optimized) -> Result<Translation, String> {
    if vm.jit.saving_stub.get() == 0 {
        let stub =
            define_function(vm, "the saving stub", |_| emit::saving_stub_signature(), |code| code.saving_stub())?;
        vm.jit.saving_stub.set(stub.address);
    }
    for (_, statement) in optimized.ir.statements() {
        if let Op::Invoke(id) = statement.op {
            make_callable(vm, vm.versions.get(VersionId::from_u32(id)))?;
        }
    }
    let signature = native_of(vm, version).convention.shape.signature();
    let mut plans = plan(vm, optimized, true);
    let workers = define_workers(vm, version, optimized, &plans)?.unwrap_or_else(|| {
        plans = plan(vm, optimized, false);
        Default::default()
    });
    let source = FunctionInput { version, optimized, plans: &plans, workers: &workers };
    translate(vm, vm.text(optimized.ir.origin.name), |_| signature, |code| Translator::new(code, source).translate())
}

fn make_callable(vm: &Vm, version: &Version) -> Result<(), String> {
    if native_of(vm, version).code.get() == 0 {
        let shape = &native_of(vm, version).convention.shape;
        let known = vm.jit.trampolines.borrow().get(shape).copied();
        let trampoline = known.map_or_else(
            || {
                define_function(vm, "a trampoline", |_| shape.signature(), |code| code.trampoline(shape))
                    .map(|code| code.address)
            },
            Ok,
        )?;
        vm.jit.trampolines.borrow_mut().insert(shape.clone(), trampoline);
        native_of(vm, version).code.set(trampoline);
    }
    Ok(())
}

/// Gives a version its machine code and its entry.
pub(crate) fn generate_machine_code(vm: &Vm, version: &Version, optimized: &Optimized) -> Result<MachineCode, String> {
    install(vm, version, translate_version(vm, version, optimized)?.compile())
}

/// Starts the same on another thread.
pub(crate) fn generate_in_background(vm: &Vm, version: &Version, optimized: &Optimized) -> Result<(), String> {
    let receiver = translate_version(vm, version, optimized)?.compile_in_background();
    vm.jit.in_background.borrow_mut().insert(version.id, receiver);
    Ok(())
}

pub(crate) fn is_in_background(vm: &Vm, version: &Version) -> bool {
    vm.jit.in_background.borrow().contains_key(&version.id)
}

/// Finishes what [`generate_in_background`] has started, unless the other thread is still at it.
pub(crate) fn take_from_background(vm: &Vm, version: &Version) -> Option<Result<MachineCode, String>> {
    let compiled = match vm.jit.in_background.borrow().get(&version.id)?.try_recv() {
        Ok(compiled) => compiled,
        Err(TryRecvError::Empty) => return None,
        Err(TryRecvError::Disconnected) => Err("the compiler's thread has ended".to_owned()),
    };
    Some(install(vm, version, compiled))
}

fn install(vm: &Vm, version: &Version, compiled: Compiled) -> Result<MachineCode, String> {
    vm.jit.in_background.borrow_mut().remove(&version.id);
    let code = compiled?.install(vm)?;
    let entry = define_function(vm, "an entry", convention::entry_signature, |code| code.entry(version))?;
    native_of(vm, version).code.set(code.address);
    // SAFETY: the function at this address has just been compiled with an entry's signature.
    native_of(vm, version).entry.set(Some(unsafe { std::mem::transmute::<usize, EntryPoint>(entry.address) }));
    Ok(code)
}

/// The machine code for a version, as text.
pub(crate) fn machine_code_listing(vm: &Vm, version: &Version, optimized: &Optimized) -> Result<String, String> {
    Ok(translate_version(vm, version, optimized)?.with_listing().compile()?.install(vm)?.listing.unwrap_or_default())
}
