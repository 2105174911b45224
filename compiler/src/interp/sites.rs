//! The interpreter's calls: the inline cache at each site, and the rewriting of a call into a primitive.

use std::cell::Cell;

use cranelift_entity::EntityRef;
use fourtrack_runtime::ir::{Operand, Var};
use fourtrack_runtime::{Intrinsic, Outcome, Primitive, Type, Value};
use smallvec::SmallVec;

use super::bytecode::{Code, Instruction, Site, Source};
use super::{float_operation, int_operation};
use crate::Vm;
use crate::calls::Arguments;
use crate::specialize::{Forwarding, Target};

fn arguments(code: &Code, site: &Site, registers: &[Cell<Value>]) -> Arguments {
    site.args.iter().map(|(arg, _)| arg.read(registers, &code.constants)).collect()
}

impl Vm {
    #[inline(always)]
    pub(super) fn call_at(&self, code: &Code, at: usize, site: u32, registers: &[Cell<Value>]) -> Outcome<Value> {
        let site = &code.sites[site as usize];
        let read = |source: Source| source.read(registers, &code.constants);
        if site.world.get() != self.world() || site.args.iter().any(|(arg, cached)| read(*arg).ty() != cached.get()) {
            self.fill_cache(code, at, site, registers)?;
        }
        let Target::Script(id) = site.target.get() else { return self.call_native(code, site, registers) };
        let specialization = self.specialization(id);
        if let Some(forwarding) = specialization.forwarding.get() {
            return self.forward(code, site, forwarding, registers);
        }
        let frame = self.new_frame(specialization.frame_size)?;
        let passed = &site.args[..specialization.types.len()];
        frame.iter().zip(passed).for_each(|(register, (arg, _))| register.set(read(*arg)));
        self.run(specialization, &frame)
    }

    /// Turns a rewritten call whose guard has failed back into a call, and makes it.
    #[cold]
    pub(super) fn call_again(
        &self,
        code: &Code,
        at: usize,
        to: u32,
        site: u32,
        registers: &[Cell<Value>],
    ) -> Outcome<Value> {
        code.instructions[at].set(Instruction::Call { to, site });
        let site = &code.sites[site as usize];
        self.fill_cache(code, at, site, registers)?;
        self.call_native(code, site, registers)
    }

    #[inline(never)]
    fn call_native(&self, code: &Code, site: &Site, registers: &[Cell<Value>]) -> Outcome<Value> {
        self.call_target(site.target.get(), &arguments(code, site, registers))
    }

    #[inline(never)]
    fn forward(&self, code: &Code, site: &Site, forwarding: &Forwarding, registers: &[Cell<Value>]) -> Outcome<Value> {
        let value = |&operand: &Operand| match operand {
            Operand::Var(param) => site.args[param.index()].0.read(registers, &code.constants),
            Operand::Const(value) => value,
        };
        self.run_primitive(forwarding.primitive, forwarding.args.iter().map(value))
    }

    #[inline(never)]
    pub(super) fn primitive_at(
        &self,
        code: &Code,
        site: u32,
        primitive: &Primitive,
        registers: &[Cell<Value>],
    ) -> Outcome<Value> {
        let args = &code.sites[site as usize].args;
        self.run_primitive(primitive, args.iter().map(|(arg, _)| arg.read(registers, &code.constants)))
    }

    /// The safepoint comes first, while all that is alive is in registers.
    #[inline(always)]
    fn run_primitive(&self, primitive: &Primitive, args: impl ExactSizeIterator<Item = Value>) -> Outcome<Value> {
        self.safepoint();
        let (mut few, count) = ([Value::NOTHING; 4], args.len());
        if count > few.len() {
            return (primitive.body)(self, &args.collect::<Arguments>());
        }
        few.iter_mut().zip(args).for_each(|(place, arg)| *place = arg);
        (primitive.body)(self, &few[..count])
    }

    #[inline(never)]
    pub(super) fn spread_at(&self, code: &Code, site: u32, registers: &[Cell<Value>]) -> Outcome<Value> {
        let site = &code.sites[site as usize];
        self.call_spreading(&arguments(code, site, registers), site.passing.as_deref().unwrap_or_default(), site.reach)
    }

    #[inline(never)]
    fn fill_cache(&self, code: &Code, at: usize, site: &Site, registers: &[Cell<Value>]) -> Outcome<()> {
        let types: SmallVec<[Type; 8]> =
            site.args.iter().map(|(arg, _)| arg.read(registers, &code.constants).ty()).collect();
        let target = self.resolve_call(&types, site.reach, self.world())?;
        site.args.iter().zip(&types).for_each(|((_, cached), &ty)| cached.set(ty));
        site.world.set(self.world());
        site.target.set(target);
        // Resolving may have run this very code, and rewritten the instruction for other types.
        let (Instruction::Call { to, site: number }
        | Instruction::Int { to, site: number, .. }
        | Instruction::Float { to, site: number, .. }
        | Instruction::Field { to, site: number, .. }) = code.instructions[at].get()
        else {
            unreachable!("only a call has a cache")
        };
        let rewritten = self.rewritten(code, to, number, &types);
        code.instructions[at].set(rewritten.unwrap_or(Instruction::Call { to, site: number }));
        Ok(())
    }

    /// An instruction that does the call's work itself. It guards only its own operands,
    /// so the callee must be a constant and there can be no context.
    fn rewritten(&self, code: &Code, to: u32, site: u32, types: &[Type]) -> Option<Instruction> {
        let Site { args, target, .. } = &code.sites[site as usize];
        let [(callee, _), (first, _), (second, _)] = &args[..] else { return None };
        let positions = [0, 1, 2].map(|position| Operand::Var(Var::new(position)));
        let forwarding = self.forwarding_of(target.get(), &positions).filter(|_| callee.is_constant())?;
        let (left, right) = match forwarding.args[..] {
            [a, b] if [a, b] == positions[1..] => (*first, *second),
            [a, b] if [b, a] == positions[1..] && types[1] == types[2] => (*second, *first),
            _ => return None,
        };
        match (forwarding.primitive.intrinsic, &types[1..]) {
            (Intrinsic::Int(op), [Type::INT64, Type::INT64]) => {
                int_operation(op, 1, 1).and(Some(Instruction::Int { op, to, left, right, site }))
            }
            (Intrinsic::Float(op), [Type::FLOAT64, Type::FLOAT64]) => {
                float_operation(op, 1.0, 1.0).and(Some(Instruction::Float { op, to, left, right, site }))
            }
            (Intrinsic::GetField, &[ty, _]) if right == *second && right.is_constant() => {
                let index = self.field_index(ty, right.read(&[], &code.constants))?.try_into().ok()?;
                Some(Instruction::Field { index, to, of: left, ty, site })
            }
            _ => None,
        }
    }
}
