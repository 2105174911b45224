//! Counts and times what the compiler does, for `--stats`.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use fourtrack_runtime::platform::Stopwatch;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stage {
    Parse,
    /// Macro expansion, lowering and definitions.
    Lower,
    /// Loading declarations of the library.
    Load,
    /// Dispatch, overlays' transforms and the interpreter's bytecode.
    Specialize,
    Infer,
    Optimize,
    Codegen,
    Run,
}

impl Stage {
    pub const ALL: [Stage; 8] = [
        Stage::Parse,
        Stage::Lower,
        Stage::Load,
        Stage::Specialize,
        Stage::Infer,
        Stage::Optimize,
        Stage::Codegen,
        Stage::Run,
    ];
}

/// A method, or the rest of one from a loop on, that became machine code.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The name, the argument types and the overlays.
    pub description: String,
    pub from_loop: bool,
    pub bytes: usize,
}

#[derive(Default)]
pub struct Stats {
    timing: bool,
    times: [Cell<Duration>; Stage::ALL.len()],
    /// The innermost stage, and how long it has been that.
    current: Cell<Option<(Stage, Stopwatch)>>,
    pub compiled: RefCell<Vec<Compiled>>,
    /// What Cranelift refused, with the reason. It stays in the interpreter.
    pub refused: RefCell<Vec<String>>,
}

impl Stats {
    pub(crate) fn new(timing: bool) -> Stats {
        Stats { timing, ..Stats::default() }
    }

    /// The time in a stage, without that in the stages that it started.
    pub fn time_in(&self, stage: Stage) -> Duration {
        self.times[stage as usize].get()
    }

    pub fn time<T>(&self, stage: Stage, run: impl FnOnce() -> T) -> T {
        let outer = self.timing.then(|| self.switch_to(Some(stage)));
        let result = run();
        outer.map(|outer| self.switch_to(outer));
        result
    }

    fn switch_to(&self, stage: Option<Stage>) -> Option<Stage> {
        let (previous, since) = self.current.replace(stage.map(|stage| (stage, Stopwatch::start())))?;
        self.times[previous as usize].update(|time| time + since.elapsed());
        Some(previous)
    }
}
