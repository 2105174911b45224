//! One engine's runtime together with the state of each layer of its compiler.
//!
//! Every layer is given the whole `Vm`, and reads only its own fields and those of the layers below it.

use std::cell::Cell;
use std::ops::Deref;
use std::rc::{Rc, Weak};

use fourtrack_runtime::Runtime;
use fourtrack_runtime::library::Library;

use crate::code::{Recordings, SideExits, Specializations};
use crate::code_memory::{CodeMemory, Discardable};
use crate::expand::Expansions;
use crate::infer::{Answers, Versions};
use crate::jit::Jit;
use crate::optimize::OptimizedCode;
use crate::overlay::{MadePlumbing, Overlays};
use crate::reclaim::CodeBudget;
use crate::remarks::Remarks;
use crate::resolve::Resolutions;
use crate::stats::Stats;
use crate::syntax::NamedFiles;
use crate::tiers::Tiers;
use crate::time_slices::TimeSlices;
use crate::toplevel::{Docstrings, Scripts, UnfinishedModules};

/// Which tiers an engine uses.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Tier {
    /// Code starts in the interpreter, and is compiled when it gets hot.
    #[default]
    Auto,
    /// Never makes machine code. What gets hot is optimized, and still interpreted.
    Interp,
    /// Compiles each method at its first call.
    Jit,
    /// Compiles only what a script asks for.
    Manual,
}

#[derive(Clone, Copy, Default, Debug)]
pub struct Options {
    pub tier: Tier,
    /// Collects after each so many bytes of allocation. With 0, that is at every safepoint that follows one.
    pub gc_stress: Option<usize>,
    /// Hot code is compiled in time slices and on another thread, and is interpreted meanwhile.
    pub compiles_in_background: bool,
    /// Measures the time in each stage.
    pub timing: bool,
    /// Verifies the IR after each pass, and the input of the code generator.
    pub verify: bool,
    /// The time limit of a call from the host.
    pub timeout: Option<std::time::Duration>,
}

pub struct Vm {
    pub(crate) options: Options,
    pub(crate) named_files: NamedFiles,
    pub(crate) expansions: Expansions,
    pub(crate) docstrings: Docstrings,
    pub(crate) scripts: Scripts,
    pub(crate) unfinished_modules: UnfinishedModules,
    /// A program has asked for a package, which may have an extension for a built-in module.
    pub(crate) has_packages: Cell<bool>,
    pub(crate) specializations: Discardable<Specializations>,
    pub(crate) side_exits: Discardable<SideExits>,
    pub(crate) recordings: Discardable<Recordings>,
    pub(crate) overlays: Overlays,
    pub(crate) plumbing: Discardable<MadePlumbing>,
    pub(crate) resolutions: Discardable<Resolutions>,
    pub(crate) versions: Discardable<Versions>,
    pub(crate) answers: Discardable<Answers>,
    pub(crate) optimized_code: Discardable<OptimizedCode>,
    pub(crate) tiers: Tiers,
    pub(crate) jit: Discardable<Jit>,
    /// The system has refused executable memory, so the engine goes on as in [`Tier::Interp`].
    pub(crate) lacks_executable_memory: Cell<bool>,
    pub(crate) code_memory: CodeMemory,
    pub(crate) code_budget: CodeBudget,
    pub(crate) time_slices: TimeSlices,
    pub(crate) remarks: Remarks,
    pub stats: Stats,
    pub rt: Runtime,
}

impl Vm {
    /// Machine code holds the address of the `Vm`, so it lives in an `Rc`.
    pub fn new(library: &'static Library, options: Options) -> Rc<Vm> {
        let options = if cfg!(feature = "jit") { options } else { Options { tier: Tier::Interp, ..options } };
        Rc::new_cyclic(|vm: &Weak<Vm>| {
            let rt = Runtime::new(library, vm.clone());
            rt.heap.set_stress(options.gc_stress);
            Vm {
                options,
                named_files: NamedFiles::default(),
                expansions: Expansions::default(),
                docstrings: Docstrings::default(),
                scripts: Scripts::default(),
                unfinished_modules: UnfinishedModules::default(),
                has_packages: Cell::new(false),
                specializations: Discardable::default(),
                side_exits: Discardable::default(),
                recordings: Discardable::default(),
                overlays: Overlays::default(),
                plumbing: Discardable::default(),
                resolutions: Discardable::default(),
                versions: Discardable::default(),
                answers: Discardable::default(),
                optimized_code: Discardable::default(),
                tiers: Tiers::default(),
                jit: Discardable::default(),
                lacks_executable_memory: Cell::new(false),
                code_memory: CodeMemory::new(rt.ledger.clone()),
                code_budget: CodeBudget::default(),
                time_slices: TimeSlices::default(),
                remarks: Remarks::default(),
                stats: Stats::new(options.timing),
                rt,
            }
        })
    }
}

impl Deref for Vm {
    type Target = Runtime;

    #[inline]
    fn deref(&self) -> &Runtime {
        &self.rt
    }
}
