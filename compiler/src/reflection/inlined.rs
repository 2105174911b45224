//! The optimizer's output as IR that a script can edit and run.
//!
//! That takes undoing what only the compiler may do. A direct call becomes the ordinary call that resolves to the same
//! code, a narrowing becomes a checked `typeassert`, and the overlays' context is taken out again.

use fourtrack_runtime::ir::{Block, Ir, Op, Operand, Operands, Place, Reach, Var};
use fourtrack_runtime::primitives::{GETFIELD, NEW_STRUCT, TYPEASSERT};
use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Inlining, Intrinsic, ModuleId, Outcome, Primitive, Resolved, Type, Value, World};

use crate::Vm;
use crate::arguments::Parts;
use crate::code::{Assumptions, Fact, Specialization, Target, note_typing_facts, unrecorded};
use crate::infer::{Analysis, VersionId};
use crate::optimize::optimize_specialization;
use crate::overlay::{Draft, Subject, context_for_typing, has_overlays};
use crate::resolve::{bind, resolve_call};

/// A method's code after inlining. It has the method's own parameters, so that it can take the place of `ir`.
pub(crate) fn inlined_method(vm: &Vm, mut ir: Ir, subject: &Subject) -> Outcome<Option<Draft>> {
    let declared = ir.params().len();
    // Under this context no callee asks for the same, or a recursive method would need its own result.
    let mut types = subject.types.to_vec();
    let context = types.last_mut().expect("an overlay is active");
    *context = context_for_typing(vm, *context)?;
    bind(vm, &mut ir, subject.found.as_ref(), &types)?;
    let bound = Specialization::new(vm, None, &types, ir, Inlining::Never, Assumptions::new(vm.world()));
    let id = vm.specializations.add(&vm.code_memory, bound);
    let Some(flat) = inlined_specialization(vm, vm.specializations.get(id))? else { return Ok(None) };
    let parts = Parts::of_types(vm, &subject.types);
    let mut ir = flat.assemble().0;
    let mut types = flat.types.clone();
    let body = std::mem::take(&mut ir.blocks[Block::ENTRY].statements);
    if let Some(&wrapper) = parts.keywords {
        let param = ir.blocks[Block::ENTRY].params.pop().expect("the keywords have a parameter");
        let keywords = ir.push(Block::ENTRY, Op::Keywords, &[], Place::NONE);
        types.vars[keywords] = Some(vm.types.params(wrapper)[0]);
        ir.replace(param, Op::Primitive(&NEW_STRUCT), &[Operand::Const(vm.type_value(wrapper)), keywords.into()]);
        ir.blocks[Block::ENTRY].statements.push(param);
    }
    if subject.method().is_some_and(|method| vm.method(method).variadic) {
        let items = ir.blocks[Block::ENTRY].params.split_off(declared - 1);
        let rest = ir.add_param(Block::ENTRY, None);
        let item_types: Vec<Type> =
            parts.positional[declared - 1..].iter().map(|&ty| vm.types.widen_singleton(ty)).collect();
        types.vars[rest] = Some(vm.types.tuple(&item_types));
        for (item, number) in items.into_iter().zip(1..) {
            ir.replace(item, Op::Primitive(&GETFIELD), &[rest.into(), Operand::Const(Value::int(number))]);
            ir.blocks[Block::ENTRY].statements.push(item);
        }
    }
    ir.blocks[Block::ENTRY].statements.extend(body);
    let mut draft = Draft::new(ir, Some(subject.clone()));
    draft.types = types;
    Ok(Some(draft))
}

/// The code after inlining, with a parameter for each argument of the call, and then one for its keywords.
/// There is none if it needs the values of the overlays, or runs some of its calls under others.
pub(super) fn inlined_specialization(vm: &Vm, specialization: &Specialization) -> Outcome<Option<Draft>> {
    let types = &specialization.types;
    let is_fit = !specialization.changes_world && types.iter().all(|&ty| vm.types.is_leaf(ty));
    let Some(id) = specialization.id.get().filter(|_| is_fit) else { return Ok(None) };
    let context = specialization.context;
    let optimize = || unrecorded(vm, || optimize_specialization(vm, id, vm.world()));
    let (version, optimized) = match vm.on_compiler_stack(optimize).ok_or_else(|| vm.no_compiler_stack())? {
        Ok(found) => found,
        // The code is part of a recursion that inference is still working on.
        Err(thrown) => return vm.discard_exception(thrown).map(|()| None),
    };
    note_typing_facts(vm, [Fact::Version(version.id.as_u32())].into_iter());
    let mut unbinding = Unbinding {
        vm,
        ir: optimized.ir.clone(),
        analysis: &optimized.analysis,
        context,
        original_count: optimized.ir.vars.len() as u32,
    };
    if !unrecorded(vm, || unbinding.unbind())? {
        return Ok(None);
    }
    let mut draft = Draft::new(unbinding.ir, None);
    for var in draft.code().vars.keys() {
        let statement = &draft.code().vars[var];
        let ty = match optimized.ir.vars.is_valid(var) {
            true => optimized.analysis.of(var.into()).ty(),
            false => {
                let at = usize::from(matches!(statement.op, Op::Primitive(primitive) if *primitive == TYPEASSERT));
                vm.type_argument(statement.args[at].constant().expect("an added statement names its type"))
            }
        };
        draft.types.vars[var] = Some(vm.types.subtract(ty, Type::UNSET));
    }
    draft.types.result = Some(optimized.analysis.result.ty());
    Ok(draft.is_valid(vm)?.then_some(draft))
}

struct Unbinding<'a> {
    vm: &'a Vm,
    ir: Ir,
    analysis: &'a Analysis,
    /// The type of the function's own context.
    context: Option<Type>,
    /// The analysis knows nothing of the variables that are added after these.
    original_count: u32,
}

impl Unbinding<'_> {
    /// Says whether that was possible.
    fn unbind(&mut self) -> Outcome<bool> {
        for block in self.ir.blocks.keys() {
            for var in std::mem::take(&mut self.ir.blocks[block].statements) {
                let Some((op, mut args)) = self.unbound(var)? else { return Ok(false) };
                self.assert_known_types(block, self.ir.vars[var].place, &mut args);
                self.construct_keywords(block, self.ir.vars[var].place, &mut args);
                self.ir.replace(var, op, &args);
                self.ir.blocks[block].statements.push(var);
            }
        }
        if self.context.is_some() {
            self.ir.blocks[Block::ENTRY].params.pop();
        }
        let ir = &self.ir;
        let mut operands = ir.blocks.keys().flat_map(|block| ir.operands_of(block));
        Ok(!operands.any(|it| it.var().is_none_or(|var| self.is_original(var)) && self.context_of(it).is_some()))
    }

    fn is_original(&self, var: Var) -> bool {
        var.as_u32() < self.original_count
    }

    fn context_of(&self, operand: Operand) -> Option<Type> {
        Some(self.analysis.of(operand).ty()).filter(|&ty| self.vm.types.name_of(ty) == Some(TypeName::CONTEXT))
    }

    /// What inference knows of an operand only after some test is spelled out.
    fn assert_known_types(&mut self, block: Block, place: Place, args: &mut Operands) {
        for arg in args.iter_mut().filter(|arg| arg.var().is_some()) {
            let known = self.analysis.at(self.vm, block, *arg).leaf(self.vm);
            if let Some(ty) = known.filter(|&ty| ty != self.analysis.of(*arg).ty() && ty != Type::UNSET) {
                let asserted = [*arg, Operand::Const(self.vm.type_value(ty))];
                *arg = self.ir.push(block, Op::Primitive(&TYPEASSERT), &asserted, place).into();
            }
        }
    }

    /// A script can't hold the keywords of a call as a constant: any call that it passed them to would take them as its own.
    fn construct_keywords(&mut self, block: Block, place: Place, args: &mut Operands) {
        let vm = self.vm;
        for arg in args.iter_mut() {
            let Some(keywords) = arg.constant().filter(|it| Parts::of_types(vm, &[it.ty()]).keywords.is_some()) else {
                continue;
            };
            let named = vm.field(keywords, 0).expect("keywords wrap a named tuple");
            let operands = [Operand::Const(vm.type_value(keywords.ty())), self.ir.constant(vm, named)];
            *arg = self.ir.push(block, Op::Primitive(&NEW_STRUCT), &operands, place).into();
        }
    }

    fn unbound(&self, var: Var) -> Outcome<Option<(Op, Operands)>> {
        let vm = self.vm;
        let statement = &self.ir.vars[var];
        let mut args = statement.args.clone();
        let context = args.last().and_then(|&last| self.context_of(last));
        args.truncate(args.len() - usize::from(context.is_some()));
        let is_own = context == self.context;
        let is_outside = !context.is_some_and(|context| has_overlays(vm, context));
        let op = match statement.op {
            Op::Narrow(ty) if vm.types.is_subtype(Type::UNSET, ty) => Op::Copy,
            Op::Narrow(ty) => {
                args.push(Operand::Const(vm.type_value(ty)));
                Op::Primitive(&TYPEASSERT)
            }
            Op::Invoke(id) => {
                let Some(reach) = self.reach_of(VersionId::from_u32(id))? else { return Ok(None) };
                if is_own { Op::call(reach) } else { Op::Without }
            }
            Op::Call { reach: reach @ (Reach::Seen | Reach::Quiet), ref passing } if is_own => {
                Op::Call { reach, passing: passing.as_ref().map(|passing| passing[..args.len()].into()) }
            }
            Op::Call { passing: None, .. } if is_outside => Op::Without,
            Op::Call { .. } => return Ok(None),
            Op::Primitive(primitive) if !self.can_be_named(primitive)? || primitive.contextual && !is_own => {
                return Ok(None);
            }
            Op::Primitive(primitive) if !primitive.contextual && context.is_some() => return Ok(None),
            ref op => op.clone(),
        };
        Ok((is_own || is_outside).then_some((op, args)))
    }

    /// With which reach an ordinary call runs this code, if it does with any.
    fn reach_of(&self, id: VersionId) -> Outcome<Option<Reach>> {
        let vm = self.vm;
        let specialization = vm.versions.get(id).specialization;
        let types = &vm.specializations.get(specialization).types;
        if !types.iter().all(|&ty| vm.types.is_leaf(ty)) {
            return Ok(Some(Reach::Seen));
        }
        for reach in [Reach::Seen, Reach::Quiet] {
            if resolve_call(vm, types, reach, vm.world())? == Target::Script(specialization) {
                return Ok(Some(reach));
            }
        }
        Ok(None)
    }

    fn can_be_named(&self, primitive: &Primitive) -> Outcome<bool> {
        let vm = self.vm;
        let binding = vm.binding_of(ModuleId::CORE, vm.symbol(primitive.name));
        Ok(matches!(primitive.intrinsic, Intrinsic::Hint(_))
            || matches!(vm.resolve(binding, World(0))?, Resolved::Constant(_)))
    }
}
