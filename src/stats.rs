//! A snapshot of what an engine has done.

use std::fmt;
use std::time::Duration;

use fourtrack_compiler::{Stage, Vm};

const RUNNING_LOOP: &str = "a running loop of ";

/// What the compiler and the collector have done so far. It displays as the table of `--stats`.
///
/// ```
/// let mut engine = fourtrack::Engine::builder().timing(true).build();
/// engine.run("GC.gc()")?;
/// assert!(engine.stats().collections > 0);
/// println!("{}", engine.stats());
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// Each stage's name and time. The times are zero without [`Builder::timing`](crate::Builder::timing).
    pub stages: Vec<(&'static str, Duration)>,
    /// How many methods have been defined, or loaded from the library.
    pub methods: usize,
    /// A line for each method or loop that has machine code.
    pub compiled: Vec<String>,
    /// A line for each that could not, with the reason. It runs in the interpreter.
    pub refused: Vec<String>,
    /// How often scripts have been paused to collect garbage. Each pause frees the young garbage.
    pub collections: u64,
    /// How often the old garbage has been freed, which takes many pauses in a large heap.
    pub major_collections: u64,
    /// The longest of all pauses.
    pub longest_pause: Duration,
    /// The last 128 pauses, oldest first.
    pub recent_pauses: Vec<Duration>,
    /// The time of all pauses. It is also part of the stages' times.
    pub collection_time: Duration,
    /// All the bytes that have been allocated for values.
    pub allocated: u64,
    /// The bytes that counted against the memory limit at the last collection. That includes old garbage, except
    /// right after [`Engine::collect_garbage`](crate::Engine::collect_garbage).
    pub memory: usize,
}

impl Stats {
    pub(crate) fn of(vm: &Vm) -> Stats {
        let heap = vm.heap.stats();
        let compiled = vm.stats.compiled.borrow();
        let compiled = compiled.iter().map(|code| {
            format!("{}{}, {} bytes", if code.from_loop { RUNNING_LOOP } else { "" }, code.description, code.bytes)
        });
        Stats {
            stages: Stage::ALL.map(|stage| (name_of(stage), vm.stats.time_in(stage))).into(),
            methods: vm.method_count(),
            compiled: compiled.collect(),
            refused: vm.stats.refused.borrow().clone(),
            collections: heap.collections,
            major_collections: heap.major_collections,
            longest_pause: heap.longest_pause,
            recent_pauses: vm.heap.recent_pauses(),
            collection_time: heap.time,
            allocated: heap.allocated_bytes,
            memory: vm.ledger.total(),
        }
    }
}

fn name_of(stage: Stage) -> &'static str {
    match stage {
        Stage::Parse => "parse",
        Stage::Lower => "lower",
        Stage::Load => "load library",
        Stage::Specialize => "specialize",
        Stage::Infer => "infer",
        Stage::Optimize => "optimize",
        Stage::Codegen => "generate code",
        Stage::Run => "run",
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        let total = ("total", self.stages.iter().map(|&(_, time)| time).sum());
        for &(name, time) in self.stages.iter().chain([&total]) {
            writeln!(out, "{name:<16}{:>10.2} ms", milliseconds(time))?;
        }
        writeln!(out, "{:<16}{:>10} ({:.2} ms)", "collections", self.collections, milliseconds(self.collection_time))?;
        writeln!(out, "{:<16}{:>10}", "  major", self.major_collections)?;
        writeln!(out, "{:<16}{:>10.2} ms", "  longest pause", milliseconds(self.longest_pause))?;
        writeln!(out, "{:<16}{:>10.2} MiB", "allocated", self.allocated as f64 / f64::from(1 << 20))?;
        writeln!(out, "{:<16}{:>10}", "methods loaded", self.methods)?;
        write!(out, "{:<16}{:>10}", "compiled", self.compiled.len())?;
        for code in &self.compiled {
            let how = if code.starts_with(RUNNING_LOOP) { ", by on-stack replacement" } else { "" };
            write!(out, "\n  machine code for {code}{how}")?;
        }
        self.refused.iter().try_for_each(|code| write!(out, "\n  left to the interpreter: {code}"))
    }
}
