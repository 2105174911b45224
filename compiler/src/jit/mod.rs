//! The JIT: turns optimized IR into machine code with Cranelift, and owns that code and what it points to.
//!
//! The addresses that the code holds as constants are of things that are discarded with it, or outlive it.
//! The collector scans machine frames conservatively.
//! A loop that holds an address within a buffer keeps the array in its frame too.
#![allow(unsafe_code)]

mod allocation;
mod arrays;
mod barrier;
mod calls;
mod checks;
mod convention;
mod emit;
mod ephemerons;
mod function;
mod inline_caches;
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
use std::panic::{AssertUnwindSafe, catch_unwind};

use cranelift_codegen::Context;
use cranelift_codegen::ir::Signature;
use cranelift_codegen::isa::CallConv;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Linkage, Module, ModuleError, default_libcall_names};
use elsa::{FrozenMap, FrozenVec};
use fourtrack_runtime::ir::Op;
use fourtrack_runtime::{Outcome, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Vm;
use crate::infer::{Version, VersionId};
use crate::optimize::{Optimized, plan};
use convention::{CallShape, Convention};
use emit::Emitter;
use function::{FunctionInput, Translator};
use threads::define_workers;

/// The smallest amount that can be made executable.
const PAGE_SIZE: usize = 4096;

/// Nothing can stop Cranelift. So a function is refused if it would take more time or memory than the limits allow.
/// The size of a function is the number of its instructions and values.
const MICROSECONDS_PER_UNIT: u128 = 5;
const BYTES_PER_UNIT: usize = 512;
/// A function of up to this size is compiled under any limits.
const ALWAYS_COMPILED: usize = 30_000;

#[derive(Default)]
pub(crate) struct Jit {
    backend: RefCell<Option<Backend>>,
    natives: FrozenMap<VersionId, Box<Native>, FxBuildHasher>,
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

struct Backend {
    module: JITModule,
    context: Context,
    builder: FunctionBuilderContext,
}

/// A version's machine code, or its lack of any.
struct Native {
    /// What a direct call runs.
    code: Cell<usize>,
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
        let native = Native { code: Cell::new(0), version: version.id, convention, entry: Cell::new(None) };
        vm.jit.natives.insert(version.id, Box::new(native))
    })
}

/// The way into a version's machine code, if it has some.
pub(crate) fn entry_of(vm: &Vm, version: &Version) -> Option<EntryPoint> {
    vm.jit.natives.get(&version.id)?.entry.get()
}

pub(crate) struct MachineCode {
    address: usize,
    pub bytes: usize,
    pub listing: Option<String>,
}

/// Without them, Cranelift would call the C library.
fn has_rounding_instructions() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("sse4.1"),
        _ => true,
    }
}

fn largest_function(vm: &Vm) -> usize {
    let by_time = vm.options.timeout.and_then(|time| usize::try_from(time.as_micros() / MICROSECONDS_PER_UNIT).ok());
    let by_memory = vm.ledger.limit().map(|bytes| bytes / BYTES_PER_UNIT);
    by_time.into_iter().chain(by_memory).min().map_or(usize::MAX, |size| size.max(ALWAYS_COMPILED))
}

impl Backend {
    fn new(verify: bool) -> Result<Backend, String> {
        let mut flags = settings::builder();
        let verify = if verify { "true" } else { "false" };
        let chosen = [
            ("opt_level", "speed"),
            ("enable_verifier", verify),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
            ("unwind_info", "false"),
        ];
        chosen.into_iter().try_for_each(|(name, value)| flags.set(name, value)).map_err(|error| error.to_string())?;
        let isa =
            cranelift_native::builder()?.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())?;
        let module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        Ok(Backend { context: module.make_context(), builder: FunctionBuilderContext::new(), module })
    }

    fn define<'a>(
        &'a mut self,
        vm: &'a Vm,
        name: &str,
        signature: Signature,
        listing: bool,
        body: impl FnOnce(&mut Emitter),
    ) -> Result<MachineCode, String> {
        let Backend { module, context, builder } = self;
        context.clear();
        context.set_disasm(listing);
        // A profiler shows this name, which must be unique.
        let name = format!("{name} #{}", module.declarations().get_functions().size_hint().0);
        let id = module.declare_function(&name, Linkage::Local, &signature).map_err(|error| error.to_string())?;
        context.func.signature = signature;
        let mut code =
            Emitter::new(vm, FunctionBuilder::new(&mut context.func, builder), module.isa().default_call_conv());
        body(&mut code);
        code.builder.seal_all_blocks();
        code.builder.finalize(module.isa().frontend_config());
        let size = context.func.dfg.num_insts() + context.func.dfg.num_values();
        if size > largest_function(vm) {
            *context = module.make_context();
            *builder = FunctionBuilderContext::new();
            return Err("it is too large to compile within the limits".to_owned());
        }
        let lacks_memory = |error: ModuleError| {
            vm.lacks_executable_memory.set(true);
            format!("the system refuses executable memory ({error}), so all code is interpreted from now on")
        };
        module.define_function(id, context).map_err(|error| match error {
            ModuleError::Allocation { .. } => lacks_memory(error),
            _ => format!("{error:?}"),
        })?;
        module.finalize_definitions().map_err(lacks_memory)?;
        let compiled = context.compiled_code().expect("it has just been compiled");
        let bytes = compiled.code_buffer().len();
        vm.code_memory.charge(bytes.next_multiple_of(PAGE_SIZE));
        let listing = compiled.vcode.clone();
        if bytes > PAGE_SIZE {
            // Cranelift keeps its working memory for the next function, and after a large one that is megabytes.
            *context = module.make_context();
            *builder = FunctionBuilderContext::new();
        }
        Ok(MachineCode { address: module.get_finalized_function(id) as usize, bytes, listing })
    }
}

impl Drop for Jit {
    fn drop(&mut self) {
        if let Some(backend) = self.backend.take() {
            // SAFETY: the `Vm` is going away, or is discarding all its code while none runs.
            unsafe { backend.module.free_memory() };
        }
    }
}

/// `signature` gets the convention of Rust's `extern "C"`. An error says why Cranelift has refused.
fn define_function(
    vm: &Vm,
    name: &str,
    signature: impl FnOnce(CallConv) -> Signature,
    listing: bool,
    body: impl FnOnce(&mut Emitter),
) -> Result<MachineCode, String> {
    let mut slot = vm.jit.backend.borrow_mut();
    let backend = match &mut *slot {
        Some(backend) => backend,
        None => slot.insert(Backend::new(vm.options.verify)?),
    };
    let signature = signature(backend.module.isa().default_call_conv());
    catch_unwind(AssertUnwindSafe(|| backend.define(vm, name, signature, listing, body))).unwrap_or_else(|_| {
        backend.builder = FunctionBuilderContext::new();
        Err("the code generator has panicked".to_owned())
    })
}

fn define_version(vm: &Vm, version: &Version, optimized: &Optimized, listing: bool) -> Result<MachineCode, String> {
    if vm.jit.saving_stub.get() == 0 {
        let stub = define_function(
            vm,
            "the saving stub",
            |_| emit::saving_stub_signature(),
            false,
            |code| code.saving_stub(),
        )?;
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
    define_function(
        vm,
        vm.text(optimized.ir.origin.name),
        |_| signature,
        listing,
        |code| Translator::new(code, source).translate(),
    )
}

fn make_callable(vm: &Vm, version: &Version) -> Result<(), String> {
    if native_of(vm, version).code.get() == 0 {
        let shape = &native_of(vm, version).convention.shape;
        let known = vm.jit.trampolines.borrow().get(shape).copied();
        let trampoline = known.map_or_else(
            || {
                define_function(vm, "a trampoline", |_| shape.signature(), false, |code| code.trampoline(shape))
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
    let code = define_version(vm, version, optimized, false)?;
    let entry = define_function(vm, "an entry", convention::entry_signature, false, |code| code.entry(version))?;
    native_of(vm, version).code.set(code.address);
    // SAFETY: the function at this address has just been compiled with an entry's signature.
    native_of(vm, version).entry.set(Some(unsafe { std::mem::transmute::<usize, EntryPoint>(entry.address) }));
    Ok(code)
}

/// The machine code for a version, as text.
pub(crate) fn machine_code_listing(vm: &Vm, version: &Version, optimized: &Optimized) -> Result<String, String> {
    Ok(define_version(vm, version, optimized, true)?.listing.unwrap_or_default())
}
