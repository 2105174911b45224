//! The settings of a new engine.

use fourtrack_compiler::{self as compiler, Options, Vm};
use fourtrack_stdlib::{Host, LIBRARY, Permissions};

use crate::Engine;

/// When code is compiled to machine code.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
#[non_exhaustive]
pub enum Tier {
    /// Code starts in the interpreter, and is compiled when it gets hot.
    #[default]
    Auto,
    /// No machine code is ever made.
    Interp,
    /// Each method is compiled at its first call.
    Jit,
    /// Only what a script asks for with `jit` is compiled.
    Manual,
}

/// The settings of a new engine.
#[derive(Default)]
pub struct Builder {
    options: Options,
    program: (String, Vec<String>),
}

impl Builder {
    /// Says when code is compiled.
    pub fn tier(mut self, tier: Tier) -> Builder {
        self.options.tier = match tier {
            Tier::Auto => compiler::Tier::Auto,
            Tier::Interp => compiler::Tier::Interp,
            Tier::Jit => compiler::Tier::Jit,
            Tier::Manual => compiler::Tier::Manual,
        };
        self
    }

    /// Sets `PROGRAM_FILE` and `ARGS`.
    pub fn program(mut self, file: impl Into<String>, args: impl IntoIterator<Item = impl Into<String>>) -> Builder {
        self.program = (file.into(), args.into_iter().map(Into::into).collect());
        self
    }

    /// Makes the engine.
    pub fn build(self) -> Engine {
        let vm = Vm::new(
            &LIBRARY,
            Options {
                gc_stress: crate::engine::is_set("FOURTRACK_GC_STRESS"),
                verify: cfg!(debug_assertions),
                ..self.options
            },
        );
        Host::of(&vm).grant(Permissions::all());
        Host::of(&vm).set_program(self.program.0, self.program.1);
        Engine { vm }
    }
}
