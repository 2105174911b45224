//! The engine.

use std::rc::Rc;

use fourtrack_compiler::toplevel::{self, Settings};
use fourtrack_compiler::{Stage, Vm};
use fourtrack_stdlib::Host;

use crate::{Builder, Result, Script, report};

/// Runs scripts.
pub struct Engine {
    pub(crate) vm: Rc<Vm>,
}

impl Engine {
    /// Starts the settings of a new engine.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Runs a script.
    pub fn run(&mut self, script: impl Into<Script>) -> Result<()> {
        let (vm, script) = (&*self.vm, script.into());
        let run = || {
            let file = vm.sources.borrow_mut().add(script.name, script.text.into());
            let code = vm.stats.time(Stage::Parse, || fourtrack_lang::parse(file, vm.sources.borrow().text(file)));
            let code = code.map_err(|fault| vm.throw_diagnostic("ParseError", fault))?;
            vm.stats.time(Stage::Lower, || toplevel::eval(vm, vm.main, &code, Settings::default())).map(drop)
        };
        let result = vm.enter(|| run().map_err(|thrown| report::error_for(vm, thrown))).expect("there is a stack");
        Host::of(vm).flush().ok();
        result
    }
}

pub(crate) fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| value == "1")
}
