//! Drives Cranelift. A function is translated to its IR, compiled, and installed in executable memory.
//!
//! Compiling takes the longest, and reads nothing of the engine's. So it can be left to another thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, channel};

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::Signature;
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Linkage, Module, ModuleError, ModuleReloc, default_libcall_names};
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::emit::Emitter;
use crate::Vm;

/// The smallest amount that can be made executable.
const PAGE_SIZE: usize = if cfg!(all(target_vendor = "apple", target_arch = "aarch64")) { 16 << 10 } else { 4 << 10 };

/// Nothing can stop Cranelift. So a function is refused if it would take more time or memory than the limits allow.
/// The size of a function is the number of its instructions and values.
const MICROSECONDS_PER_UNIT: u128 = 5;
const BYTES_PER_UNIT: usize = 512;
/// A function of up to this size is compiled under any limits.
const ALWAYS_COMPILED: usize = 30_000;

/// As much as Cranelift has on an engine's own thread.
const BACKGROUND_STACK: usize = 24 << 20;

const PANICKED: &str = "the code generator has panicked";

pub(super) struct Backend {
    module: JITModule,
    isa: OwnedTargetIsa,
    /// The working memory of the last function, for the next.
    spare: Option<(Box<Context>, FunctionBuilderContext)>,
}

pub(crate) struct MachineCode {
    pub(super) address: usize,
    pub bytes: usize,
    pub listing: Option<String>,
}

/// A function on its way through Cranelift.
pub(super) struct Translation {
    id: FuncId,
    isa: OwnedTargetIsa,
    context: Box<Context>,
    builder: FunctionBuilderContext,
}

/// A translation that has its machine code, or the reason why Cranelift has refused.
pub(super) type Compiled = Result<Translation, String>;

/// Makes a function from what `body` emits. `signature` gets the convention of Rust's `extern "C"`.
pub(super) fn define_function(
    vm: &Vm,
    name: &str,
    signature: impl FnOnce(CallConv) -> Signature,
    body: impl FnOnce(&mut Emitter),
) -> Result<MachineCode, String> {
    translate(vm, name, signature, body)?.compile()?.install(vm)
}

/// The first step of [`define_function`].
pub(super) fn translate(
    vm: &Vm,
    name: &str,
    signature: impl FnOnce(CallConv) -> Signature,
    body: impl FnOnce(&mut Emitter),
) -> Result<Translation, String> {
    let mut slot = vm.jit.backend.borrow_mut();
    let backend = match &mut *slot {
        Some(backend) => backend,
        None => slot.insert(Backend::new(vm.options.verify)?),
    };
    let signature = signature(backend.isa.default_call_conv());
    catch_unwind(AssertUnwindSafe(|| backend.translate(vm, name, signature, body))).map_err(|_| PANICKED)?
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
        let module = JITModule::new(JITBuilder::with_isa(isa.clone(), default_libcall_names()));
        Ok(Backend { module, isa, spare: None })
    }

    fn translate(
        &mut self,
        vm: &Vm,
        name: &str,
        signature: Signature,
        body: impl FnOnce(&mut Emitter),
    ) -> Result<Translation, String> {
        let (mut context, mut builder) =
            self.spare.take().unwrap_or_else(|| (Box::new(self.module.make_context()), FunctionBuilderContext::new()));
        context.clear();
        // A profiler shows this name, which must be unique.
        let name = format!("{name} #{}", self.module.declarations().get_functions().size_hint().0);
        let id = self.module.declare_function(&name, Linkage::Local, &signature).map_err(|error| error.to_string())?;
        context.func.signature = signature;
        let mut code =
            Emitter::new(vm, FunctionBuilder::new(&mut context.func, &mut builder), self.isa.default_call_conv());
        body(&mut code);
        code.builder.seal_all_blocks();
        code.builder.finalize(self.isa.frontend_config());
        if context.func.dfg.num_insts() + context.func.dfg.num_values() > largest_function(vm) {
            return Err("it is too large to compile within the limits".to_owned());
        }
        Ok(Translation { id, isa: self.isa.clone(), context, builder })
    }

    /// # Safety
    /// None of its code is running, or will run again.
    pub unsafe fn free(self) {
        // SAFETY: as the caller promises.
        unsafe { self.module.free_memory() };
    }
}

impl Translation {
    pub fn with_listing(mut self) -> Translation {
        self.context.set_disasm(true);
        self
    }

    pub fn compile(mut self) -> Compiled {
        let Translation { context, isa, .. } = &mut self;
        let compile = || {
            context
                .compile(&**isa, &mut ControlPlane::default())
                .map(drop)
                .map_err(|error| format!("{:?}", error.inner))
        };
        catch_unwind(AssertUnwindSafe(compile)).map_err(|_| PANICKED)??;
        Ok(self)
    }

    /// Compiles on the one thread that all engines share for that, or on this one if the system refuses a thread.
    pub fn compile_in_background(self) -> Receiver<Compiled> {
        static THREAD: OnceLock<Option<ThreadPool>> = OnceLock::new();
        let start_thread = || {
            let named = ThreadPoolBuilder::new().thread_name(|_| "fourtrack compiler".to_owned());
            named.num_threads(1).stack_size(BACKGROUND_STACK).build().ok()
        };
        let (sender, receiver) = channel();
        // The engine may have discarded its code meanwhile, and with it the receiver.
        let compile = move || _ = sender.send(self.compile());
        match THREAD.get_or_init(start_thread) {
            Some(thread) => thread.spawn(compile),
            None => compile(),
        }
        receiver
    }

    /// Makes the code of a compiled translation executable.
    pub fn install(self, vm: &Vm) -> Result<MachineCode, String> {
        let Translation { id, context, builder, .. } = self;
        let mut slot = vm.jit.backend.borrow_mut();
        let backend = slot.as_mut().expect("it has made the translation");
        let compiled = context.compiled_code().expect("it has been compiled");
        let code = compiled.code_buffer();
        let relocations = compiled.buffer.relocs().iter();
        let relocations: Vec<_> =
            relocations.map(|entry| ModuleReloc::from_mach_reloc(entry, &context.func, id)).collect();
        let lacks_memory = |error: ModuleError| {
            vm.lacks_executable_memory.set(true);
            format!("the system refuses executable memory ({error}), so all code is interpreted from now on")
        };
        let alignment = compiled.buffer.alignment.into();
        backend.module.define_function_bytes(id, alignment, code, &relocations).map_err(lacks_memory)?;
        backend.module.finalize_definitions().map_err(lacks_memory)?;
        let address = backend.module.get_finalized_function(id) as usize;
        let machine_code = MachineCode { address, bytes: code.len(), listing: compiled.vcode.clone() };
        vm.code_memory.charge(machine_code.bytes.next_multiple_of(PAGE_SIZE));
        // After a large function, the working memory is megabytes.
        backend.spare = (machine_code.bytes <= PAGE_SIZE).then_some((context, builder));
        Ok(machine_code)
    }
}
