//! The interpreter's loop for WebAssembly, where a script's call is no Rust call.
//!
//! The stack there has room for a few hundred Rust calls. So the callers wait in a list, and only the registers bound a
//! script's depth. The instructions and the inline caches are those of the native loop, which is faster.

use fourtrack_runtime::fiber::Frame;
use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Outcome, Value};

use super::inline_caches::{
    CachedAction, CallSite, Registers, SiteKind, action_at, call_without_case, keep_current, perform,
};
use super::instruction::Instruction;
use super::quick::run_quickly;
use super::{Code, run_in_full, start, unwind};
use crate::Vm;
use crate::arguments::types_of;
use crate::calls::{Tiering, call_target, spread};
use crate::code::{CONTINUE_AT, Deoptimizer, Specialization, SpecializationId, Target};
use crate::resolve::resolve_call;

/// How far one call has come.
struct Activation<'a> {
    specialization: &'a Specialization,
    code: &'a Code,
    at: usize,
}

type Callee<'a> = (Activation<'a>, Frame<'a>);

/// Why a call has stopped running.
enum Pause<'a> {
    Calls(Callee<'a>),
    Ends(Outcome<Value>),
}

pub(super) fn interpret(vm: &Vm, specialization: &Specialization, registers: &Registers) -> Outcome<Value> {
    let mut first = Activation { specialization, code: start(vm, specialization, registers)?, at: 0 };
    let mut callees: Vec<Callee> = Vec::new();
    let release_local_roots = vm.local_releaser();
    let mut returned = None;
    loop {
        let (running, registers) = match callees.last_mut() {
            Some((running, frame)) => (running, &**frame),
            None => (&mut first, registers),
        };
        let resumed = returned.take().map_or(Ok(()), |outcome| running.take_result(vm, registers, outcome));
        match resumed
            .map_or_else(|thrown| Pause::Ends(Err(thrown)), |()| running.run(vm, registers, &release_local_roots))
        {
            Pause::Calls(callee) if callees.try_reserve(1).is_ok() => callees.push(callee),
            Pause::Calls(_) => returned = Some(Err(vm.throw_new("StackOverflowError", &[]))),
            Pause::Ends(outcome) if callees.pop().is_some() => returned = Some(outcome),
            Pause::Ends(outcome) => {
                release_local_roots();
                return outcome.map(|result| vm.local_root(result));
            }
        }
    }
}

impl<'a> Activation<'a> {
    fn run(&mut self, vm: &'a Vm, registers: &Registers, release_local_roots: &impl Fn()) -> Pause<'a> {
        let Activation { specialization, code, .. } = *self;
        loop {
            // Between two instructions, all that this call needs is in its registers.
            release_local_roots();
            self.at = run_quickly(vm, &code.instructions.borrow(), registers, self.at);
            let instruction = code.instructions.borrow()[self.at];
            let outcome = match instruction {
                Instruction::Return { value } => return Pause::Ends(Ok(registers[value as usize].get())),
                Instruction::Loop { target, header } => {
                    let polled = vm.poll();
                    if polled.is_ok() {
                        if vm.count_iteration(specialization) {
                            if let Some(outcome) = vm.replace_on_stack(specialization, header, registers) {
                                return Pause::Ends(outcome);
                            }
                            keep_current(vm, code);
                        }
                        self.at = target as usize;
                        continue;
                    }
                    polled
                }
                _ if self.site().is_none() => run_in_full(vm, code, self.at, registers),
                _ => match self.call(vm, instruction, registers) {
                    Ok(Some(callee)) => return Pause::Calls(callee),
                    done => done.map(drop),
                },
            };
            if let Err(thrown) = self.advance(vm, outcome) {
                return Pause::Ends(Err(thrown));
            }
        }
    }

    /// The site of the running instruction, if that stands for a call or a primitive.
    fn site(&self) -> Option<&'a CallSite> {
        self.code.sites.get(self.code.origins[self.at].site as usize).filter(|site| site.at == self.at)
    }

    fn take_result(&mut self, vm: &Vm, registers: &Registers, outcome: Outcome<Value>) -> Outcome<()> {
        let site = self.site().expect("a caller waits at a call");
        self.advance(vm, outcome.map(|result| registers[site.to as usize].set(result)))
    }

    /// Goes to the next instruction or to a handler. It throws if there is no handler.
    fn advance(&mut self, vm: &Vm, outcome: Outcome<()>) -> Outcome<()> {
        keep_current(vm, self.code);
        self.at = match outcome {
            Ok(()) => self.at + 1,
            Err(thrown) => unwind(vm, self.specialization, self.code, self.at).ok_or(thrown)?,
        };
        Ok(())
    }

    /// Prepares the running instruction's call of script code, or else runs the instruction.
    fn call(&self, vm: &'a Vm, instruction: Instruction, registers: &Registers) -> Outcome<Option<Callee<'a>>> {
        let number = self.code.origins[self.at].site;
        let site = &self.code.sites[number as usize];
        let operands = || site.args.iter().map(|arg| arg.read(registers));
        let known = match (instruction, &site.callee) {
            (Instruction::Script { callee, .. }, _)
                if operands().zip(&vm.specializations.get(callee).types).all(|(arg, &ty)| arg.ty() == ty) =>
            {
                return prepare(vm, callee, operands());
            }
            (_, SiteKind::Spreading(reach, passing)) => {
                return call_dynamically(
                    vm,
                    site,
                    registers,
                    &spread(vm, &site.arguments(registers), passing)?,
                    *reach,
                );
            }
            (_, &SiteKind::Primitive(primitive)) if *primitive == CONTINUE_AT => {
                let args = site.arguments(registers);
                let continuation = vm.continuation_after(vm.side_exits.get(int(args[0])), &args[1..])?;
                return prepare(vm, continuation, operands().skip(1));
            }
            (Instruction::CachedCase { case, .. }, _) => site.action_of(case, registers),
            _ => None,
        };
        let action = if known.is_some() { known } else { action_at(vm, self.code, number, registers)? };
        match (action, &site.callee) {
            (Some(&CachedAction::Call(Target::Script(id))), _) => prepare(vm, id, operands()),
            (Some(action), _) => perform(vm, site, action, registers).map(|()| None),
            (None, &SiteKind::First(reach)) => call_dynamically(vm, site, registers, &site.arguments(registers), reach),
            (None, _) => call_without_case(vm, site, registers).map(|()| None),
        }
    }
}

/// Registers or local roots keep `args` alive.
fn call_dynamically<'a>(
    vm: &'a Vm,
    site: &CallSite,
    registers: &Registers,
    args: &[Value],
    reach: Reach,
) -> Outcome<Option<Callee<'a>>> {
    match resolve_call(vm, &types_of(args), reach, vm.world())? {
        Target::Script(id) => prepare(vm, id, args.iter().copied()),
        target => {
            registers[site.to as usize].set(call_target(vm, target, args)?);
            Ok(None)
        }
    }
}

fn prepare<'a>(vm: &'a Vm, id: SpecializationId, args: impl Iterator<Item = Value>) -> Outcome<Option<Callee<'a>>> {
    let specialization = vm.code_to_interpret(vm.specializations.get(id))?;
    let frame = vm.new_frame(specialization.frame_size)?;
    for (register, arg) in frame[..specialization.types.len()].iter().zip(args) {
        register.set(arg);
    }
    let code = start(vm, specialization, &frame)?;
    Ok(Some((Activation { specialization, code, at: 0 }, frame)))
}
