//! Inline caches for the interpreter's calls and primitives. Each site remembers what to do for the types that it has met.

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
use super::quicken::quick_instruction;
use crate::Vm;
use crate::arguments::{Arguments, types_of};
use crate::calls::{Tiering, call_reaching, call_spreading, call_target};
use crate::code::{Specialization, Target};
use crate::infer::VersionId;
use crate::resolve::{forwarding_of, resolve_call};

/// Beyond so many cases, a site asks the engine's one cache.
const MOST_CASES: usize = 8;
/// A site whose types change this often stops rewriting itself.
const MOST_REWRITES: u8 = 16;

pub(super) type Registers = [Cell<Value>];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SiteOperand {
    Register(Register),
    Constant(Value),
}

pub(super) enum SiteKind {
    /// The first operand.
    First(Reach),
    Spreading(Reach, Rc<[Passing]>),
    Primitive(&'static Primitive),
    /// The optimizer has resolved the call.
    Version(VersionId),
}

pub(super) struct CallSite {
    var: Var,
    pub at: usize,
    pub to: Register,
    pub result_is_used: bool,
    pub callee: SiteKind,
    pub args: Box<[SiteOperand]>,
    cases: FrozenVec<Box<CachedCase>>,
    rewrites: Cell<u8>,
}

pub(super) struct CachedCase {
    /// The operands that may differ from call to call.
    pub guards: SmallVec<[(Register, Type); 4]>,
    pub action: CachedAction,
    /// It holds in the code's world.
    is_current: Cell<bool>,
}

#[derive(PartialEq)]
pub(super) enum CachedAction {
    Call(Target),
    Primitive(&'static Primitive, Box<[SiteOperand]>),
    /// What a primitive comes to once the types are known.
    New(Construction, Box<[SiteOperand]>),
}

impl SiteOperand {
    #[inline(always)]
    pub fn read(&self, registers: &Registers) -> Value {
        match *self {
            SiteOperand::Register(register) => registers[register as usize].get(),
            SiteOperand::Constant(value) => value,
        }
    }
}

impl CallSite {
    pub fn new(
        var: Var,
        at: usize,
        to: Register,
        result_is_used: bool,
        callee: SiteKind,
        args: Box<[SiteOperand]>,
    ) -> CallSite {
        CallSite { var, at, to, result_is_used, callee, args, cases: FrozenVec::new(), rewrites: Cell::new(0) }
    }

    /// The action of a case, if that fits the operands.
    pub fn action_of(&self, case: u32, registers: &Registers) -> Option<&CachedAction> {
        Some(&self.cases[case as usize]).filter(|case| case.fits(registers)).map(|case| &case.action)
    }

    fn is_full(&self) -> bool {
        self.cases.iter().filter(|case| case.is_current.get()).count() >= MOST_CASES
    }

    pub fn arguments(&self, registers: &Registers) -> Arguments {
        self.args.iter().map(|arg| arg.read(registers)).collect()
    }
}

impl CachedCase {
    #[inline(always)]
    fn fits(&self, registers: &Registers) -> bool {
        self.guards.iter().all(|&(register, ty)| registers[register as usize].get().ty() == ty)
    }
}

impl Code {
    /// The type words of the operands that a call or a primitive has met, or `None` if they were too various.
    pub fn seen_types(&self, var: Var) -> Option<Vec<Vec<Type>>> {
        let site = &self.sites[self.sites.binary_search_by_key(&var, |site| site.var).ok()?];
        let types_in = |case: &CachedCase| {
            let type_of = |arg: &SiteOperand| match *arg {
                SiteOperand::Constant(value) => value.ty(),
                SiteOperand::Register(register) => match case.guards.iter().find(|guard| guard.0 == register) {
                    Some(&(_, ty)) => ty,
                    None => self.constants[register as usize - self.first_constant].ty(),
                },
            };
            site.args.iter().map(type_of).collect()
        };
        (!site.is_full()).then(|| site.cases.iter().map(types_in).collect())
    }

    /// The operand's value, if it never changes.
    pub(super) fn constant(&self, source: SiteOperand) -> Option<Value> {
        match source {
            SiteOperand::Constant(value) => Some(value),
            SiteOperand::Register(register) => {
                Some(self.constants[(register as usize).checked_sub(self.first_constant)?])
            }
        }
    }
}

/// Makes the code's cases hold in the running world. Anything that may have run script code is followed by this,
/// since that may have run the same code in another world.
#[inline(always)]
pub(super) fn keep_current(vm: &Vm, code: &Code) {
    if code.epoch.get() != vm.epoch() {
        change_epoch(vm, code);
    }
}

#[cold]
fn change_epoch(vm: &Vm, code: &Code) {
    let earlier = code.epoch.replace(vm.epoch());
    let known = earlier.world();
    let is_valid = known == vm.world() || known < vm.world() && vm.last_invalidation() <= known;
    let is_recorded = !vm.is_recording() || earlier.recording() == vm.epoch().recording();
    if is_valid && is_recorded {
        return;
    }
    for site in code.resolved.take() {
        let CallSite { at, cases, rewrites, .. } = &code.sites[site as usize];
        for case in cases.iter() {
            case.is_current.set(false);
        }
        code.instructions.borrow_mut()[*at] = Instruction::Call;
        rewrites.set(0);
    }
}

/// Calls a specialization, or gives `None` if the arguments are not of its types.
#[inline(always)]
pub(super) fn call_script(
    vm: &Vm,
    site: &CallSite,
    callee: &Specialization,
    registers: &Registers,
) -> Option<Outcome<Value>> {
    let callee = vm.substitute_for(callee).unwrap_or(callee);
    let frame = vm.push_frame(callee.frame_size)?;
    for ((register, arg), &ty) in frame.iter().zip(&site.args).zip(&callee.types) {
        register.set(Some(arg.read(registers)).filter(|value| value.ty() == ty)?);
    }
    Some(vm.run_specialization(callee, &frame))
}

#[inline(never)]
pub(super) fn call_case(vm: &Vm, code: &Code, site: u32, case: u32, registers: &Registers) -> Outcome<()> {
    let number = site;
    let site = &code.sites[site as usize];
    let case = &site.cases[case as usize];
    if !case.fits(registers) {
        return call_at(vm, code, number, registers);
    }
    perform(vm, site, &case.action, registers)
}

/// The way of a call that has no quicker one.
#[inline(never)]
pub(super) fn call_at(vm: &Vm, code: &Code, number: u32, registers: &Registers) -> Outcome<()> {
    let site = &code.sites[number as usize];
    match action_at(vm, code, number, registers)? {
        Some(action) => perform(vm, site, action, registers),
        None => call_without_case(vm, site, registers),
    }
}

/// What a site does for its operands, unless it has no room for another case.
#[inline(always)]
pub(super) fn action_at<'code>(
    vm: &Vm,
    code: &'code Code,
    number: u32,
    registers: &Registers,
) -> Outcome<Option<&'code CachedAction>> {
    let site = &code.sites[number as usize];
    let known = site.cases.iter().position(|case| case.fits(registers) && case.is_current.get());
    let index = match known {
        Some(index) => index,
        None if site.is_full() => return Ok(None),
        None => add_case(vm, code, number, registers)?,
    };
    if site.rewrites.get() <= MOST_REWRITES {
        rewrite(vm, code, number, index, registers);
    }
    Ok(Some(&site.cases[index].action))
}

#[cold]
fn rewrite(vm: &Vm, code: &Code, number: u32, case: usize, registers: &Registers) {
    let site = &code.sites[number as usize];
    site.rewrites.update(|count| count + 1);
    let instruction = match site.rewrites.get() {
        ..=MOST_REWRITES => quick_instruction(vm, code, number, &site.cases[case], registers)
            .unwrap_or(Instruction::CachedCase { site: number, case: case as u32 }),
        _ => Instruction::Call,
    };
    code.instructions.borrow_mut()[site.at] = instruction;
}

pub(super) fn call_without_case(vm: &Vm, site: &CallSite, registers: &Registers) -> Outcome<()> {
    let result = match site.callee {
        SiteKind::Primitive(primitive) => with_values(vm, &site.args, registers, |args| primitive.call(vm, args)),
        SiteKind::Version(id) => {
            call_elsewhere(vm, site, Target::Script(vm.versions.get(id).specialization), registers)
        }
        SiteKind::First(reach) | SiteKind::Spreading(reach, _) => call_reaching(vm, &site.arguments(registers), reach),
    };
    result.map(|value| registers[site.to as usize].set(value))
}

/// Gives the index of a current case for the operands.
#[inline(never)]
fn add_case(vm: &Vm, code: &Code, number: u32, registers: &Registers) -> Outcome<usize> {
    let site = &code.sites[number as usize];
    let types = types_of(&site.arguments(registers));
    let action = match site.callee {
        SiteKind::Primitive(primitive) => primitive_action(vm, primitive, site.args.clone(), registers),
        SiteKind::Version(id) => CachedAction::Call(Target::Script(vm.versions.get(id).specialization)),
        SiteKind::First(reach) | SiteKind::Spreading(reach, _) => {
            let target = resolve_call(vm, &types, reach, vm.world())?;
            keep_current(vm, code);
            call_action(vm, site, target, registers)
        }
    };
    let earlier = site.cases.iter().position(|case| case.fits(registers) && case.action == action);
    let index = earlier.unwrap_or_else(|| {
        let guard = |(&arg, &ty): (&SiteOperand, &Type)| match arg {
            SiteOperand::Register(register) if code.constant(arg).is_none() => Some((register, ty)),
            _ => None,
        };
        let guards = site.args.iter().zip(&types).filter_map(guard).collect();
        site.cases.push(Box::new(CachedCase { guards, action, is_current: Cell::new(false) }));
        site.cases.len() - 1
    });
    site.cases[index].is_current.set(true);
    if matches!(site.callee, SiteKind::First(_)) {
        code.resolved.borrow_mut().push(number);
    }
    Ok(index)
}

fn call_action(vm: &Vm, site: &CallSite, target: Target, registers: &Registers) -> CachedAction {
    let positions: Operands = (0..site.args.len()).map(|position| Operand::Var(Var::new(position))).collect();
    let Some(forwarding) = forwarding_of(vm, target, &positions) else { return CachedAction::Call(target) };
    let source = |arg: &Operand| match *arg {
        Operand::Var(position) => site.args[position.index()],
        Operand::Const(value) => SiteOperand::Constant(value),
    };
    primitive_action(vm, forwarding.primitive, forwarding.args.iter().map(source).collect(), registers)
}

/// The type that a constructing primitive makes follows from its operands' types, so it is found only once.
fn primitive_action(
    vm: &Vm,
    primitive: &'static Primitive,
    args: Box<[SiteOperand]>,
    registers: &Registers,
) -> CachedAction {
    let types = || args.iter().map(|arg| arg.read(registers).ty());
    let made = match (primitive.intrinsic, &args[..]) {
        (Intrinsic::Tuple, _) => {
            let items: SmallVec<[Type; 8]> = types().map(|ty| vm.types.widen_singleton(ty)).collect();
            Some((vm.types.tuple(&items), &args[..]))
        }
        (Intrinsic::NewStruct, [ty, fields @ ..]) => {
            let ty = vm.types.as_type_singleton(ty.read(registers).ty());
            ty.filter(|&ty| vm.types.may_be_constructed(ty)).zip(Some(fields))
        }
        (Intrinsic::Closure, [wrapper, captured @ ..]) => {
            let wrapper = vm.types.as_type_singleton(wrapper.read(registers).ty());
            let types: SmallVec<[Type; 8]> = types().skip(1).collect();
            wrapper.and_then(|wrapper| vm.types.closure_type(wrapper, &types).ok()).zip(Some(captured))
        }
        _ => None,
    };
    let prepared = |(ty, fields): (Type, &[SiteOperand])| {
        let types: SmallVec<[Type; 8]> = fields.iter().map(|field| field.read(registers).ty()).collect();
        Some(CachedAction::New(vm.construction(ty, &types)?, fields.into()))
    };
    match made.and_then(prepared) {
        Some(action) => action,
        None => CachedAction::Primitive(primitive, args),
    }
}

#[inline(always)]
pub(super) fn perform(vm: &Vm, site: &CallSite, action: &CachedAction, registers: &Registers) -> Outcome<()> {
    let result = match *action {
        CachedAction::Primitive(primitive, ref args) => {
            with_values(vm, args, registers, |args| primitive.call(vm, args))?
        }
        CachedAction::New(ref construction, ref fields) => {
            vm.safepoint();
            construction.run(vm, |index| fields[index].read(registers)).expect("the case has checked the types")
        }
        CachedAction::Call(Target::Script(id)) => {
            let callee = vm.specializations.get(id);
            let frame = vm.new_frame(callee.frame_size)?;
            let passed = &site.args[..callee.types.len()];
            for (register, arg) in frame.iter().zip(passed) {
                register.set(arg.read(registers));
            }
            vm.run_specialization(callee, &frame)?
        }
        CachedAction::Call(target) => call_elsewhere(vm, site, target, registers)?,
    };
    registers[site.to as usize].set(result);
    Ok(())
}

#[inline(never)]
fn call_elsewhere(vm: &Vm, site: &CallSite, target: Target, registers: &Registers) -> Outcome<Value> {
    call_target(vm, target, &site.arguments(registers))
}

/// The safepoint comes first, while all that is alive is in registers.
#[inline(always)]
fn with_values<T>(vm: &Vm, args: &[SiteOperand], registers: &Registers, run: impl FnOnce(&[Value]) -> T) -> T {
    vm.safepoint();
    let mut few = [Value::NOTHING; 4];
    if args.len() > few.len() {
        return run(&args.iter().map(|arg| arg.read(registers)).collect::<Vec<_>>());
    }
    for (place, arg) in few.iter_mut().zip(args) {
        *place = arg.read(registers);
    }
    run(&few[..args.len()])
}

#[inline(never)]
pub(super) fn spread_at(vm: &Vm, code: &Code, site: u32, registers: &Registers) -> Outcome<()> {
    let site = &code.sites[site as usize];
    let SiteKind::Spreading(reach, passing) = &site.callee else { unreachable!("only such a call spreads") };
    registers[site.to as usize].set(call_spreading(vm, &site.arguments(registers), passing, *reach)?);
    Ok(())
}
