//! The interpreter's calls and primitives. Each site remembers what to do for the operand types that it has met.

use std::cell::Cell;
use std::rc::Rc;

use cranelift_entity::EntityRef;
use elsa::FrozenVec;
use fourtrack_runtime::heap::Construction;
use fourtrack_runtime::ir::{Operand, Operands, Passing, Reach, Var};
use fourtrack_runtime::{Intrinsic, Outcome, Primitive, Type, Value};
use smallvec::SmallVec;

use super::bytecode::Code;
use super::instruction::{Instruction, Register};
use crate::Vm;
use crate::calls::{Arguments, types_of};
use crate::infer::VersionId;
use crate::specialize::{Specialization, Target};

/// Beyond so many cases, a site asks the engine's one cache.
const MOST_CASES: usize = 8;
/// A site whose types change this often stops rewriting itself.
const MOST_REWRITES: u8 = 16;

pub(super) type Registers = [Cell<Value>];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Register(Register),
    Constant(Value),
}

pub(super) enum Callee {
    /// The first operand.
    First(Reach),
    Spreading(Reach, Rc<[Passing]>),
    Primitive(&'static Primitive),
    /// The optimizer has resolved the call.
    Version(VersionId),
}

pub(super) struct Site {
    var: Var,
    pub at: usize,
    pub to: Register,
    pub result_is_used: bool,
    pub callee: Callee,
    pub args: Box<[Source]>,
    cases: FrozenVec<Box<Case>>,
    rewrites: Cell<u8>,
}

pub(super) struct Case {
    /// The operands that may differ from call to call.
    pub guards: SmallVec<[(Register, Type); 4]>,
    pub action: Action,
    /// It holds in the code's world.
    is_current: Cell<bool>,
}

#[derive(PartialEq)]
pub(super) enum Action {
    Call(Target),
    Primitive(&'static Primitive, Box<[Source]>),
    /// What a primitive comes to once the types are known.
    New(Construction, Box<[Source]>),
}

impl Source {
    #[inline(always)]
    pub fn read(&self, registers: &Registers) -> Value {
        match *self {
            Source::Register(register) => registers[register as usize].get(),
            Source::Constant(value) => value,
        }
    }
}

impl Site {
    pub fn new(var: Var, at: usize, to: Register, result_is_used: bool, callee: Callee, args: Box<[Source]>) -> Site {
        Site { var, at, to, result_is_used, callee, args, cases: FrozenVec::new(), rewrites: Cell::new(0) }
    }

    fn is_full(&self) -> bool {
        self.cases.iter().filter(|case| case.is_current.get()).count() >= MOST_CASES
    }

    fn arguments(&self, registers: &Registers) -> Arguments {
        self.args.iter().map(|arg| arg.read(registers)).collect()
    }
}

impl Case {
    #[inline(always)]
    fn fits(&self, registers: &Registers) -> bool {
        self.guards.iter().all(|&(register, ty)| registers[register as usize].get().ty() == ty)
    }
}

impl Code {
    /// The type words of the operands that a call or a primitive has met, or `None` if they were too various.
    pub fn seen_types(&self, var: Var) -> Option<Vec<Vec<Type>>> {
        let site = &self.sites[self.sites.binary_search_by_key(&var, |site| site.var).ok()?];
        let types_in = |case: &Case| {
            let type_of = |arg: &Source| match *arg {
                Source::Constant(value) => value.ty(),
                Source::Register(register) => match case.guards.iter().find(|guard| guard.0 == register) {
                    Some(&(_, ty)) => ty,
                    None => self.constants[register as usize - self.first_constant].ty(),
                },
            };
            site.args.iter().map(type_of).collect()
        };
        (!site.is_full()).then(|| site.cases.iter().map(types_in).collect())
    }

    /// The operand's value, if it never changes.
    pub(super) fn constant(&self, source: Source) -> Option<Value> {
        match source {
            Source::Constant(value) => Some(value),
            Source::Register(register) => Some(self.constants[(register as usize).checked_sub(self.first_constant)?]),
        }
    }
}

impl Vm {
    /// Makes the code's cases hold in the running world. Anything that may have run script code is followed by this,
    /// since that may have run the same code in another world.
    #[inline(always)]
    pub(super) fn keep_current(&self, code: &Code) {
        if code.world.get() != self.world() {
            self.change_world(code);
        }
    }

    #[cold]
    fn change_world(&self, code: &Code) {
        let known = code.world.replace(self.world());
        if known < self.world() && self.last_disturbance() <= known {
            return;
        }
        for site in code.resolved.take() {
            let Site { at, cases, rewrites, .. } = &code.sites[site as usize];
            cases.iter().for_each(|case| case.is_current.set(false));
            code.instructions.borrow_mut()[*at] = Instruction::Call;
            rewrites.set(0);
        }
    }

    /// Calls a specialization, or gives `None` if the arguments are not of its types.
    #[inline(always)]
    pub(super) fn call_script(
        &self,
        site: &Site,
        callee: &Specialization,
        registers: &Registers,
    ) -> Option<Outcome<Value>> {
        let callee = callee.warmth.substitute_in(self.world()).map_or(callee, |id| self.specialization(id));
        let frame = self.push_frame(callee.frame_size)?;
        for ((register, arg), &ty) in frame.iter().zip(&site.args).zip(&callee.types) {
            register.set(Some(arg.read(registers)).filter(|value| value.ty() == ty)?);
        }
        Some(self.run(callee, &frame))
    }

    #[inline(never)]
    pub(super) fn call_case(&self, code: &Code, site: u32, case: u32, registers: &Registers) -> Outcome<()> {
        let (number, site) = (site, &code.sites[site as usize]);
        let case = &site.cases[case as usize];
        if !case.fits(registers) {
            return self.call_at(code, number, registers);
        }
        self.perform(site, &case.action, registers)
    }

    /// The way of a call that has no quicker one.
    #[inline(never)]
    pub(super) fn call_at(&self, code: &Code, number: u32, registers: &Registers) -> Outcome<()> {
        let site = &code.sites[number as usize];
        let known = site.cases.iter().position(|case| case.fits(registers) && case.is_current.get());
        let index = match known {
            Some(index) => index,
            None if site.is_full() => return self.call_without_case(site, registers),
            None => self.add_case(code, number, registers)?,
        };
        if site.rewrites.get() <= MOST_REWRITES {
            self.rewrite(code, number, index, registers);
        }
        self.perform(site, &site.cases[index].action, registers)
    }

    #[cold]
    fn rewrite(&self, code: &Code, number: u32, case: usize, registers: &Registers) {
        let site = &code.sites[number as usize];
        site.rewrites.update(|count| count + 1);
        let instruction = match site.rewrites.get() {
            ..=MOST_REWRITES => self
                .quick_instruction(code, number, &site.cases[case], registers)
                .unwrap_or(Instruction::Case { site: number, case: case as u32 }),
            _ => Instruction::Call,
        };
        code.instructions.borrow_mut()[site.at] = instruction;
    }

    fn call_without_case(&self, site: &Site, registers: &Registers) -> Outcome<()> {
        let result = match site.callee {
            Callee::Primitive(primitive) => self.with_values(&site.args, registers, |args| primitive.call(self, args)),
            Callee::Version(id) => {
                self.call_elsewhere(site, Target::Script(self.version(id).specialization), registers)
            }
            Callee::First(reach) | Callee::Spreading(reach, _) => self.call_reaching(&site.arguments(registers), reach),
        };
        result.map(|value| registers[site.to as usize].set(value))
    }

    /// Gives the index of a current case for the operands.
    #[inline(never)]
    fn add_case(&self, code: &Code, number: u32, registers: &Registers) -> Outcome<usize> {
        let site = &code.sites[number as usize];
        let types = types_of(&site.arguments(registers));
        let action = match site.callee {
            Callee::Primitive(primitive) => self.primitive_action(primitive, site.args.clone(), registers),
            Callee::Version(id) => Action::Call(Target::Script(self.version(id).specialization)),
            Callee::First(reach) | Callee::Spreading(reach, _) => {
                let target = self.resolve_call(&types, reach, self.world())?;
                self.keep_current(code);
                self.call_action(site, target, registers)
            }
        };
        let earlier = site.cases.iter().position(|case| case.fits(registers) && case.action == action);
        let index = earlier.unwrap_or_else(|| {
            let guard = |(&arg, &ty): (&Source, &Type)| match arg {
                Source::Register(register) if code.constant(arg).is_none() => Some((register, ty)),
                _ => None,
            };
            let guards = site.args.iter().zip(&types).filter_map(guard).collect();
            site.cases.push(Box::new(Case { guards, action, is_current: Cell::new(false) }));
            site.cases.len() - 1
        });
        site.cases[index].is_current.set(true);
        if matches!(site.callee, Callee::First(_)) {
            code.resolved.borrow_mut().push(number);
        }
        Ok(index)
    }

    fn call_action(&self, site: &Site, target: Target, registers: &Registers) -> Action {
        let positions: Operands = (0..site.args.len()).map(|position| Operand::Var(Var::new(position))).collect();
        let Some(forwarding) = self.forwarding_of(target, &positions) else { return Action::Call(target) };
        let source = |arg: &Operand| match *arg {
            Operand::Var(position) => site.args[position.index()],
            Operand::Const(value) => Source::Constant(value),
        };
        self.primitive_action(forwarding.primitive, forwarding.args.iter().map(source).collect(), registers)
    }

    /// The type that a constructing primitive makes follows from its operands' types, so it is found only once.
    fn primitive_action(&self, primitive: &'static Primitive, args: Box<[Source]>, registers: &Registers) -> Action {
        let types = || args.iter().map(|arg| arg.read(registers).ty());
        let made = match (primitive.intrinsic, &args[..]) {
            (Intrinsic::Tuple, _) => {
                let items: SmallVec<[Type; 8]> = types().map(|ty| self.types.widen_singleton(ty)).collect();
                Some((self.types.tuple(&items), &args[..]))
            }
            (Intrinsic::NewStruct, [ty, fields @ ..]) => {
                let ty = self.types.as_type_singleton(ty.read(registers).ty());
                ty.filter(|&ty| self.may_be_constructed(ty)).zip(Some(fields))
            }
            (Intrinsic::Closure, [wrapper, captured @ ..]) => {
                let wrapper = self.types.as_type_singleton(wrapper.read(registers).ty());
                let types: SmallVec<[Type; 8]> = types().skip(1).collect();
                wrapper.and_then(|wrapper| self.closure_type(wrapper, &types)).zip(Some(captured))
            }
            _ => None,
        };
        let prepared = |(ty, fields): (Type, &[Source])| {
            let types: SmallVec<[Type; 8]> = fields.iter().map(|field| field.read(registers).ty()).collect();
            Some(Action::New(self.construction(ty, &types)?, fields.into()))
        };
        match made.and_then(prepared) {
            Some(action) => action,
            None => Action::Primitive(primitive, args),
        }
    }

    #[inline(always)]
    fn perform(&self, site: &Site, action: &Action, registers: &Registers) -> Outcome<()> {
        let result = match *action {
            Action::Primitive(primitive, ref args) => {
                self.with_values(args, registers, |args| primitive.call(self, args))?
            }
            Action::New(ref construction, ref fields) => {
                self.safepoint();
                construction.run(self, |index| fields[index].read(registers)).expect("the case has checked the types")
            }
            Action::Call(Target::Script(id)) => {
                let callee = self.specialization(id);
                let frame = self.new_frame(callee.frame_size)?;
                let passed = &site.args[..callee.types.len()];
                frame.iter().zip(passed).for_each(|(register, arg)| register.set(arg.read(registers)));
                self.run(callee, &frame)?
            }
            Action::Call(target) => self.call_elsewhere(site, target, registers)?,
        };
        registers[site.to as usize].set(result);
        Ok(())
    }

    #[inline(never)]
    fn call_elsewhere(&self, site: &Site, target: Target, registers: &Registers) -> Outcome<Value> {
        self.call_target(target, &site.arguments(registers))
    }

    /// The safepoint comes first, while all that is alive is in registers.
    #[inline(always)]
    fn with_values<T>(&self, args: &[Source], registers: &Registers, run: impl FnOnce(&[Value]) -> T) -> T {
        self.safepoint();
        let mut few = [Value::NOTHING; 4];
        if args.len() > few.len() {
            return run(&args.iter().map(|arg| arg.read(registers)).collect::<Vec<_>>());
        }
        few.iter_mut().zip(args).for_each(|(place, arg)| *place = arg.read(registers));
        run(&few[..args.len()])
    }

    #[inline(never)]
    pub(super) fn spread_at(&self, code: &Code, site: u32, registers: &Registers) -> Outcome<()> {
        let site = &code.sites[site as usize];
        let Callee::Spreading(reach, passing) = &site.callee else { unreachable!("only such a call spreads") };
        registers[site.to as usize].set(self.call_spreading(&site.arguments(registers), passing, *reach)?);
        Ok(())
    }
}
