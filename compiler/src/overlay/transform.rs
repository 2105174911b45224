//! Runs the hooks that act at compile time, and takes back the IR that they return.

use fourtrack_runtime::ir::{
    ASSIGNMENT, Block, Exit, Ir, Op, Operand, Origin, OriginKind, Place, Reach, Statement, Var, drop_assignments,
    is_assignment,
};
use fourtrack_runtime::{Dispatch, Match, MethodId, ModuleId, Outcome, RootSet, Thrown, Type, Value};
use rustc_hash::FxHashMap;

use super::context::{Layer, stack_of};
use super::draft::{Allowed, Draft, invalid};
use super::hooks::{BRANCH_HOOK, hook_function, is_default_hook, methods_of_hook, recording_of_hooks};
use super::source::has_hook_for;
use crate::Vm;
use crate::arguments::{Parts, types_of};
use crate::code::{Assumptions, changes_world, fill_static_params, fold_globals, record, unrecorded};
use crate::lower::drop_unused_marks;
use crate::overlay::Compiler;
use crate::remarks::NOTE;

/// The call that some code is for.
#[derive(Clone)]
pub(crate) struct Subject {
    /// `None` for top-level code.
    pub found: Option<Match>,
    /// With the hidden arguments. Only reflection has abstract ones.
    pub types: Box<[Type]>,
}

/// The overlays that apply to a call's code, from the outermost.
pub(super) fn layers_of<'vm>(vm: &'vm Vm, types: &[Type]) -> &'vm [(Layer, ())] {
    Parts::of_types(vm, types).context.map_or(&[], |&context| &stack_of(vm, context).active)
}

/// Applies the overlays' transforms, in the running world.
pub(crate) fn apply_transforms(vm: &Vm, mut ir: Ir, subject: &Subject, assumptions: &Assumptions) -> Outcome<Ir> {
    for (index, &(layer, ())) in layers_of(vm, &subject.types).iter().enumerate().rev() {
        let is_shown = !vm.properties(ir.origin.module).is_quiet;
        if is_shown && !methods_of_hook(vm, BRANCH_HOOK, layer.ty, vm.world())?.is_empty() {
            hook_conditions(&mut ir, hook_function(vm, BRANCH_HOOK)?, index as u8);
        }
        if !has_hook_for(vm, layer, "transform", ir.origin.module, vm.world())? {
            continue;
        }
        let origin = ir.origin;
        let while_compiling = |thrown| note_compiling(vm, thrown, origin, subject);
        if allows_transform(vm, layer, origin, subject).map_err(while_compiling)? {
            show_assignments(&mut ir);
            let draft = draft_with_argument_types(vm, ir, subject);
            ir = run_code_hook(vm, "transform", index, draft).map_err(while_compiling)?;
            fold_globals(vm, &mut ir, assumptions, vm.world())?;
        }
    }
    drop_assignments(&mut ir);
    drop_unused_marks(&mut ir);
    Ok(ir)
}

/// Makes each branch test what the hook of the overlay at `index` gives for its condition.
fn hook_conditions(ir: &mut Ir, hook: Value, index: u8) {
    for block in ir.blocks.keys() {
        let Exit::Branch { condition, .. } = ir.blocks[block].exit else { continue };
        let place = ir.blocks[block].exit_place;
        let answer = ir.push(block, Op::call(Reach::Outer(index)), &[Operand::Const(hook), condition], place);
        if let Exit::Branch { condition, .. } = &mut ir.blocks[block].exit {
            *condition = answer.into();
        }
    }
}

/// A script sees the note of an assignment as a copy of the value that has the variable's name.
fn show_assignments(ir: &mut Ir) {
    for statement in ir.vars.values_mut().filter(|statement| is_assignment(statement)) {
        statement.op = Op::Copy;
    }
}

/// The reverse, for the next transform. What now uses a note gets its value instead.
fn keep_assignments(ir: &mut Ir, notes: &[Var]) {
    let sources: FxHashMap<Var, Operand> = notes.iter().map(|&note| (note, ir.source_of(note.into()))).collect();
    ir.for_each_operand(|operand| {
        *operand = operand.var().and_then(|var| sources.get(&var).copied()).unwrap_or(*operand)
    });
    for &note in notes {
        ir.vars[note].op = ASSIGNMENT;
    }
}

fn allows_transform(vm: &Vm, layer: Layer, origin: Origin, subject: &Subject) -> Outcome<bool> {
    if methods_of_hook(vm, "allow_transform", layer.ty, vm.world())?.is_empty() {
        return Ok(true);
    }
    if ask_hook(vm, "allow_transform", layer, &[Value::module(origin.module).into()])? {
        return Ok(true);
    }
    let positional = Parts::of_types(vm, &subject.types).positional;
    let argument_types = positional[1..].iter().map(|&ty| vm.type_value(ty).into());
    let call: Vec<Argument> = [argument_of_type(vm, positional[0])].into_iter().chain(argument_types).collect();
    Ok(origin.kind == OriginKind::Method && ask_hook(vm, "allow_transform", layer, &call)?)
}

pub(crate) fn draft_with_argument_types(vm: &Vm, ir: Ir, subject: &Subject) -> Draft {
    let mut types = Parts::of_types(vm, &subject.types).positional.to_vec();
    if subject.found.as_ref().is_some_and(|found| vm.method(found.method).variadic) {
        let rest: Vec<Type> = types.drain(ir.params().len() - 1..).map(|ty| vm.types.widen_singleton(ty)).collect();
        types.push(vm.types.tuple(&rest));
    }
    let mut draft = Draft::new(ir, Some(subject.clone()));
    for (param, ty) in draft.params().to_vec().into_iter().zip(types) {
        draft.types.vars[param] = Some(ty);
    }
    draft
}

/// Calls the `transform` or `optimize` of the overlay at `index`. Returns the checked code.
pub(super) fn run_code_hook(vm: &Vm, hook: &'static str, index: usize, mut draft: Draft) -> Outcome<Ir> {
    let subject = draft.subject.clone().expect("a hook gets the code for some call");
    let layers = layers_of(vm, &subject.types);
    let origin = draft.origin();
    let param_count = draft.params().len();
    let layer = layers[index].0;
    let roots = RootSet::default();
    let allowed = Allowed { overlays: layers.len(), changing_world: changes_world(draft.code()) };
    let whose = || format!("the `{hook}` of {} for {}", vm.type_text(layer.ty), describe(vm, origin, &subject));
    if ask_hook(vm, "debug", layer, &[])? {
        print_note(vm, &format!("running {}", whose()))?;
    }

    let is_note = |(_, statement): &(Var, &Statement)| matches!(statement.op, Op::Copy) && statement.name.is_some();
    let earlier_remarks = vm.remarks.count();
    draft.owner = Some(index as u8);
    let given = roots.add(vm, draft.into_value(vm)?);
    let running = &vm.overlays.running_hook;
    let outer = running.replace(Some(index as u8));
    let returned = call_compile_time_hook(vm, hook, layer, &[given.into()]);
    running.set(outer);
    let returned = roots.add(vm, returned?.unwrap_or(given));
    if returned.ty() != given.ty() {
        return Err(invalid(vm, format!("{} returned {}, which is no IR", whose(), vm.brief_text(returned))));
    }

    let draft = Draft::of(vm, returned)?.clone();
    let finished = draft.finish(vm, allowed)?.and_then(|ir| match ir.params().len() {
        count if count == param_count => Ok(ir),
        count => Err(format!("it takes {count} arguments, but must take {param_count}, the function itself first")),
    });
    let mut ir = finished.map_err(|fault| invalid(vm, format!("{} returned invalid IR: {fault}", whose())))?;
    let is_foreign = draft.subject.as_ref().is_some_and(|it| it.method() != subject.method());
    if is_foreign {
        fill_static_params(vm, &mut ir, draft.subject.as_ref().and_then(|it| it.found.as_ref()));
    }
    ir.origin = origin;
    let mut notes: Vec<Var> = draft
        .remarks
        .iter()
        .map(|&number| ir.make(Op::Primitive(&NOTE), &[Operand::Const(number)], Place::NONE))
        .collect();
    if vm.remarks.count() > earlier_remarks && layer.value.is_none() && vm.singleton(layer.ty).is_none() {
        let note_overlay = Operand::Const(vm.library_constant(ModuleId::OVERLAYS, "note_overlay")?);
        notes.push(ir.make(Op::call(Reach::Outer(index as u8)), &[note_overlay], Place::NONE));
    }
    ir.blocks[Block::ENTRY].statements.splice(..0, notes);
    if hook == "transform" {
        let assignments: Vec<Var> = ir.statements().filter(is_note).map(|(var, _)| var).collect();
        keep_assignments(&mut ir, &assignments);
    }
    ir.compact();
    Ok(ir)
}

/// Calls a hook outside all overlays, unless the overlay has no method of its own for these arguments.
pub(super) fn call_compile_time_hook(
    vm: &Vm,
    hook: &'static str,
    layer: Layer,
    args: &[Argument],
) -> Outcome<Option<Value>> {
    if methods_of_hook(vm, hook, layer.ty, vm.world())?.is_empty() {
        return Ok(None);
    }
    let overlay = layer.value.map_or_else(|| argument_of_type(vm, layer.ty), Argument::from);
    let call = [&[hook_function(vm, hook)?.into(), overlay], args].concat();
    let (declared, values): (Vec<Type>, Vec<Value>) = call.iter().map(|arg| (arg.ty, arg.value)).unzip();
    let _roots = RootSet::of(vm, &values);
    let recording = recording_of_hooks(vm, layer.ty, vm.world())?;
    // The recording lists the hook's methods for this overlay, which is all that this dispatch depends on.
    let found = match unrecorded(vm, || vm.dispatch(&declared, false, vm.world()))? {
        Dispatch::Found(found) if !is_default_hook(vm, found.method) => found,
        Dispatch::Found(_) | Dispatch::NoMethod => return Ok(None),
        Dispatch::Ambiguous(_) => {
            let message = format!("the methods of `{hook}` for {} are ambiguous", vm.type_text(layer.ty));
            return Err(vm.throw_message("OverlayError", message));
        }
    };
    let run = || vm.call_target(vm.target_for(&found, &types_of(&values), vm.world())?, &values);
    vm.without_suspension(|| record(vm, recording, run)).map(Some)
}

/// Calls a hook that says yes or no. Its default is no.
pub(super) fn ask_hook(vm: &Vm, hook: &'static str, layer: Layer, args: &[Argument]) -> Outcome<bool> {
    let Some(answer) = call_compile_time_hook(vm, hook, layer, args)? else { return Ok(false) };
    answer.as_bool().ok_or_else(|| vm.type_error(hook, "its result", Type::BOOL, answer))
}

/// No value is known at compile time unless its type has only one, so the type goes in its place.
/// An overlay's hook never notices: one that looks at the overlay makes code be cached by value.
fn argument_of_type(vm: &Vm, ty: Type) -> Argument {
    Argument { ty, value: vm.singleton(ty).unwrap_or_else(|| vm.type_value(ty)) }
}

/// Adds a frame to the pending exception's trace that says which method was being compiled.
pub(super) fn note_compiling(vm: &Vm, thrown: Thrown, origin: Origin, subject: &Subject) -> Thrown {
    if let Some(method) = subject.method().map(|method| vm.method(method)) {
        let name = vm.symbol(&format!("the compilation of {}", describe(vm, origin, subject)));
        vm.unwind_through([(Origin { name, module: vm.main, kind: OriginKind::Method }, method.span)]);
    }
    thrown
}

pub(super) fn describe(vm: &Vm, origin: Origin, subject: &Subject) -> String {
    let name = vm.text(origin.name);
    let types = Parts::of_types(vm, &subject.types).positional[1..].iter();
    let types: Vec<String> = types.map(|&ty| format!("::{}", vm.type_text(ty))).collect();
    match origin.kind {
        OriginKind::Method | OriginKind::Hidden => format!("`{name}({})`", types.join(", ")),
        OriginKind::Block => format!("a `@with` block in `{name}`"),
        OriginKind::TopLevel => "top-level code".into(),
    }
}

pub(super) fn print_note(vm: &Vm, text: &str) -> Outcome<()> {
    let println = vm.base("println")?;
    let stderr = vm.base("stderr")?;
    vm.call(&[println, stderr, vm.string(text)]).map(drop)
}

impl Subject {
    pub fn method(&self) -> Option<MethodId> {
        self.found.as_ref().map(|found| found.method)
    }
}

/// An argument of a compile-time hook: the type that picks the method, and the value that the method gets.
#[derive(Clone, Copy)]
pub(super) struct Argument {
    ty: Type,
    value: Value,
}

impl From<Value> for Argument {
    fn from(value: Value) -> Argument {
        Argument { ty: value.ty(), value }
    }
}
