//! Runs a [`Script`] in its module, or reloads it.

use fourtrack_compiler::toplevel::{self, Settings};
use fourtrack_compiler::{Stage, Vm};
use fourtrack_lang::{Node, is_identifier, is_keyword, normalize};
use fourtrack_runtime::{Meaning, ModuleId, Outcome, Reservation, Value as Raw};
use fourtrack_stdlib::Host;

use crate::realm::{Bridge, Realm};
use crate::script::UNNAMED;
use crate::{Engine, Error, ErrorKind, Result, Script, Value};

impl Engine {
    /// Runs a script in place of the one that had the same name and module, if there was one.
    ///
    /// The methods that the new text no longer defines are dropped. A `module` block goes on with the module that it
    /// has made before, so globals keep their values, and an unchanged struct keeps its instances.
    ///
    /// After any error, all definitions and globals are as they were, and the script's tasks are cancelled.
    /// What it has printed, or changed within objects, stays.
    ///
    /// ```
    /// # use fourtrack::{Engine, Script};
    /// let mut engine = Engine::new();
    /// let guard = |text| Script::new("guard.jl", text).in_module("Guard");
    /// engine.reload(guard("speed() = 1; on_alarm() = 0"))?;
    /// assert!(engine.reload(guard("speed() = 2; error()")).is_err());
    /// assert_eq!(engine.call::<i64>("Guard.speed", ())?, 1);
    ///
    /// engine.reload(guard("speed() = 3"))?;
    /// assert!(!engine.has_global("Guard.on_alarm"));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn reload(&mut self, script: impl Into<Script>) -> Result<()> {
        self.realm.reload(script.into())
    }
}

impl Realm {
    pub(crate) fn reload(&self, script: Script) -> Result<()> {
        let vm = &*self.vm;
        if vm.is_entered() {
            let message = "ArgumentError: a script cannot be reloaded while a call is running";
            return Err(Error::outside(ErrorKind::Script, message.to_owned()));
        }
        self.reclaim();
        self.attend_if_needed()?;
        let mut call_number = None;
        let result = toplevel::reload(vm, || {
            self.enter_attended(|bridge| {
                call_number = Some(vm.call_number());
                bridge.eval_as(script, true).map(drop)
            })
        });
        result.inspect_err(|error| {
            call_number.inspect(|&number| self.recover_scheduler(number, false));
            if error.kind() == ErrorKind::OutOfMemory {
                self.make_headroom();
            }
        })
    }
}

/// How to run a parsed script.
pub(crate) struct Run {
    name: String,
    module: Option<String>,
    is_interactive: bool,
    /// Scripts without a name are unrelated, so a reload drops nothing of theirs.
    owns_methods: bool,
}

impl Run {
    /// Gives the text and the overlays too.
    pub fn of(script: Script) -> (Run, String, Vec<Value>) {
        let Script { name, text, module, is_interactive, overlays } = script;
        (Run { owns_methods: name != UNNAMED, name, module, is_interactive }, text, overlays)
    }

    pub fn parse(&self, vm: &Vm, text: String, memory: &mut Reservation) -> Outcome<Node> {
        let file = vm.add_source(self.name.clone(), text);
        let code = vm.stats.time(Stage::Parse, || vm.parse(file, memory))?;
        code.map_err(|fault| vm.throw_diagnostic("ParseError", fault))
    }

    pub fn eval(self, vm: &Vm, code: &Node, context: Option<Raw>) -> Outcome<Raw> {
        let module = self.module(vm, true)?;
        let host = Host::of(vm);
        let settings = Settings { context, soft_scope: self.is_interactive };
        host.set_interactive(self.is_interactive);
        let outer = host.replace_running_file(self.name.clone());
        let eval = || vm.stats.time(Stage::Lower, || toplevel::eval(vm, module, code, settings));
        let result = if self.owns_methods { toplevel::as_script(vm, module, &self.name, eval) } else { eval() };
        host.replace_running_file(outer);
        vm.advance_to_latest_world();
        result
    }

    /// The module to run in. One that has to be made gets its name in its parent only if it `is_kept`.
    pub fn module(&self, vm: &Vm, is_kept: bool) -> Outcome<ModuleId> {
        let Some(path) = &self.module else { return Ok(vm.main) };
        let refuse = |reason| vm.argument_error(format!("cannot run a script in `{path}`: {reason}"));
        path.split('.').try_fold(vm.main, |parent, name| {
            let name = normalize(name);
            if !is_identifier(&name) || is_keyword(&name) {
                return Err(refuse("scripts could not write that name"));
            }
            let binding = vm.binding_of(parent, vm.symbol(&name));
            let found = vm.try_global(binding)?.and_then(Raw::as_module);
            match found {
                Some(module) if vm.is_within(module, vm.main) => Ok(module),
                Some(_) => Err(refuse("that module belongs to the host, the library or a package")),
                None if vm.meaning(binding).is_some() => Err(refuse("something else has that name")),
                None => {
                    let module = vm.new_module(vm.binding(binding).name, Some(parent));
                    if is_kept {
                        vm.set_meaning(binding, Meaning::Constant(Raw::module(module)));
                    }
                    Ok(module)
                }
            }
        })
    }
}

impl Bridge<'_> {
    pub(crate) fn eval(self, script: Script) -> Outcome<Raw> {
        self.eval_as(script, false)
    }

    fn eval_as(self, script: Script, is_reload: bool) -> Outcome<Raw> {
        let (mut run, text, overlays) = Run::of(script);
        run.owns_methods |= is_reload;
        let mut memory = self.vm.limits().reservation();
        let code = run.parse(self.vm, text, &mut memory)?;
        run.eval(self.vm, &code, self.context_under(&overlays)?)
    }
}
