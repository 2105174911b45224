//! Checks a script without running it, for [`Engine::check`] and for the language server.

use fourtrack_compiler::toplevel::{self, Finding, Surroundings};
use fourtrack_lang::{Diagnostic, MAX_FAULTS, Recovered, recover_within};
use fourtrack_runtime::{ModuleId, Outcome, Resolved};

use crate::evaluation::Run;
use crate::host_uses::Api;
use crate::realm::Bridge;
use crate::report::describe_fault;
use crate::{Engine, Result, Script};

impl Bridge<'_> {
    /// The faults of the script itself, and its misuses of what the host has registered.
    pub(crate) fn check(self, script: Script) -> Outcome<(Vec<Finding>, Vec<Diagnostic>)> {
        self.with_tree(script, |module, code| {
            Ok((toplevel::check(self.vm, module, code, None)?, self.misuses_of_host(module, code, Api::Registered)?))
        })
    }

    /// Parses a script with recovery. `read` also gets the module that it would run in.
    fn with_tree<T>(self, script: Script, read: impl FnOnce(ModuleId, &Recovered) -> Outcome<T>) -> Outcome<T> {
        let vm = self.vm;
        let mut memory = vm.limits().reservation();
        let name = script.name.clone();
        let (run, text, _) = Run::of(script);
        let code = vm.parse_with(recover_within, vm.add_source(name, text), &mut memory)?;
        read(run.module(vm, false)?, &code)
    }
}

/// What a check has found.
pub struct Fault {
    /// Its spans are in the script.
    pub diagnostic: Diagnostic,
    /// The name, if the fault is that nothing defines it.
    pub undefined: Option<String>,
}

/// The first faults of one file of a program.
pub fn faults(engine: &mut Engine, script: Script, around: &dyn Surroundings) -> Result<Vec<Fault>> {
    engine.realm.enter(|bridge| {
        let describe = |finding: Finding| {
            let (undefined, others) = match finding {
                Finding::Undefined { name, span, .. } => {
                    (Some(bridge.vm.text(name).to_owned()), around.names(span.start as usize))
                }
                Finding::Syntax(_) => (None, Vec::new()),
            };
            Ok(Fault { diagnostic: describe_fault(bridge.vm, finding, &others)?, undefined })
        };
        let findings =
            bridge.with_tree(script, |module, code| toplevel::check(bridge.vm, module, code, Some(around)))?;
        findings.into_iter().take(2 * MAX_FAULTS).map(describe).collect()
    })
}

/// A file's misuses of a host's API. The engine must hold the declarations of that API, and nothing else.
pub fn misuses(engine: &mut Engine, script: Script) -> Result<Vec<Diagnostic>> {
    engine
        .realm
        .enter(|bridge| bridge.with_tree(script, |module, code| bridge.misuses_of_host(module, code, Api::Declared)))
}

/// The report for a name that a built-in module doesn't have, or `None` if it has the name.
pub fn missing_member(engine: &mut Engine, module: &str, name: &str) -> Option<Diagnostic> {
    let report = engine.realm.enter(|Bridge { vm, .. }| {
        let module = vm.library_module(vm.symbol(module)).unwrap_or(ModuleId::BASE);
        let name = vm.symbol(name);
        if vm.resolve(vm.binding_of(module, name), vm.latest_world())? != Resolved::Undefined {
            return Ok(None);
        }
        let finding = Finding::Undefined { name, span: fourtrack_lang::Span::NONE, module, own_names: [].into() };
        let title = format!("UndefVarError: `{}` is not defined in `{}`", vm.text(name), vm.module_path(module));
        Ok(Some(Diagnostic { title, ..describe_fault(vm, finding, &[])? }))
    });
    report.ok().flatten()
}
