//! The IR that a hooked call, a `recurse` and a `@with` resolve to. Each builds a context and makes calls in it.

use std::cell::RefCell;

use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Operand, Operands, Origin, OriginKind, Place, Reach};
use fourtrack_runtime::primitives::{GETFIELD, TUPLE, TYPEASSERT, split_context};
use fourtrack_runtime::{Dispatch, Inlining, ModuleId, Outcome, Primitive, Type, Value, World, primitives};
use rustc_hash::FxHashMap;

use super::context::{Layer, Stack, context_for, context_type, has_overlays, layer_for, stack_in, stack_of};
use super::hooks::{CallHooks, hook_function, is_cached_per_value, is_unobserved, rely_on_hooks};
use super::source::may_change_library;
use super::wrappers::wrapping_depth;
use crate::Vm;
use crate::arguments::Parts;
use crate::code::{Assumptions, Specialization, SpecializationId};

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    /// `recurse(o, f, args...)` hands a call to the next overlay outward.
    RECURSE "recurse" [Is(Type::OVERLAY), Any, Rest(Type::ANY)] -> Is(Type::ANY), Any, as Plumbing, contextual true => resolved_away;
    /// `enter_overlay(o, block, args...)` is what `@with` comes to.
    ENTER "enter_overlay" [Any, Any, Rest(Type::ANY)] -> Is(Type::ANY), Any, as Plumbing, contextual true => resolved_away;
    /// The same, but `o` goes outside the overlays without wrappers that are innermost, so their hooks run under it.
    ENTER_BENEATH "enter_beneath" [Is(Type::OVERLAY), Any, Rest(Type::ANY)] -> Is(Type::ANY), Any, as Plumbing, contextual true => resolved_away;
    /// Whether any overlay is active.
    OVERLAID "is_overlaid" [] -> Is(Type::BOOL), Any, as Plumbing, contextual true => resolved_away;
    /// `call_hook(Val{position}, f, args...)` is what a `hookcall` comes to.
    CALL_HOOK "call_hook" [Is(Type::TYPE), Any, Rest(Type::ANY)] -> Is(Type::ANY), Any, as Plumbing, contextual true => resolved_away;
    /// `enters_overlays(f, args...)` says whether that call runs a method under its caller's overlays.
    ENTERS "enters_overlays" [Any, Rest(Type::ANY)] -> Is(Type::BOOL), Any, as Plumbing => resolved_away;
    /// `is_observed(f)` says whether an active overlay may see or change the calls of the primitive `f`.
    OBSERVED "is_observed" [Any] -> Is(Type::BOOL), Any, as Plumbing, contextual true => resolved_away;
}

/// The plumbing that has been made. A call that is resolved again gets the same, so its callers' code stays valid.
#[derive(Default)]
pub(crate) struct MadePlumbing(RefCell<FxHashMap<PlumbingKey, SpecializationId>>);

type PlumbingKey = (Purpose, Box<[Type]>);

/// Together with the types of the call, this determines a piece of plumbing.
#[derive(PartialEq, Eq, Hash)]
enum Purpose {
    Hooks(usize, CallHooks),
    Redirection(usize, Value),
    HookCall,
    /// With whether the context is made at run time.
    Recursion(bool),
    Entry(bool),
    EntryBeneath(usize),
    Answer(bool),
}

fn resolved_away(_: &Vm, _: &[Value]) -> Outcome<Value> {
    unreachable!("a call of this primitive is resolved to plumbing")
}

// These are no functions of `Core`: a context must never reach a script.
primitives! {
    #[allow(dead_code)] static UNLISTED for Vm;
    NEW_CONTEXT "new_context" [Any, Any] -> Instance, Pure, as NewStruct
        => |vm, a| Ok(vm.new_struct(vm.type_argument(a[0]), &a[1..]).expect("the type was made for the overlays"));
    /// For an overlay whose place in the stack depends on its value.
    ENTERED "entered_context" [Any] -> Is(Type::CONTEXT), Any, contextual true => |vm, a| {
        change_context(vm, a, |stack, overlay| stack.entered(overlay, |active| vm.identical(active.1, overlay.1)))
    };
    RESUMED "resumed_context" [Any] -> Is(Type::CONTEXT), Any, contextual true => |vm, a| change_context(vm, a, Stack::resumed);
}

fn change_context(
    vm: &Vm,
    args: &[Value],
    change: impl FnOnce(Stack<Value>, (Layer, Value)) -> Stack<Value>,
) -> Outcome<Value> {
    let overlay = (layer_for(vm, args[0])?, args[0]);
    context_for(vm, &change(stack_in(vm, split_context(vm, args).1), overlay))
}

/// Runs the hooks that the active overlay at `index` has around a call, and the rest of the call between them.
pub(super) fn hooked_call(
    vm: &Vm,
    types: &[Type],
    index: usize,
    hooks: CallHooks,
    world: World,
) -> Outcome<SpecializationId> {
    let mut code = Plumbing::new(vm, types);
    let stack = code.stack();
    let call = code.args.clone();
    let overlay = stack.active[index].1;
    let context = code.context_for(&stack.for_hook(index))?;
    let hook = |code: &mut Plumbing, name: &str, result: Option<Operand>| {
        let head = [Operand::Const(hook_function(vm, name)?), overlay].into_iter().chain(result);
        Ok(code.call(Reach::Hook, &head.chain(call.iter().copied()).collect::<Operands>(), context))
    };
    if hooks.prehook {
        hook(&mut code, "prehook", None)?;
    }
    let own_context = code.context;
    let result = match hooks.overdub {
        true => hook(&mut code, "overdub", None)?,
        false => code.call(Reach::Outer(index as u8), &call, own_context),
    };
    if hooks.posthook {
        hook(&mut code, "posthook", Some(result))?;
    }
    code.finish(Purpose::Hooks(index, hooks), result, world)
}

pub(crate) fn plumbing_for(vm: &Vm, primitive: &Primitive, types: &[Type], world: World) -> Outcome<SpecializationId> {
    match primitive {
        _ if *primitive == RECURSE => recursive_call(vm, types, world),
        _ if *primitive == ENTER => overlay_entry(vm, types, world),
        _ if *primitive == ENTER_BENEATH => entry_beneath(vm, types, world),
        _ if *primitive == OVERLAID => {
            let context = Parts::of_types(vm, types).context;
            answer(vm, types, context.is_some_and(|&context| has_overlays(vm, context)), world)
        }
        _ if *primitive == CALL_HOOK => hook_call(vm, types, world),
        _ if *primitive == OBSERVED => {
            let context = Parts::of_types(vm, types).context;
            let is_observed = match context {
                Some(&context) => {
                    may_change_library(vm, types)? || !is_unobserved(vm, types[1], Reach::Seen, context, world)?
                }
                None => false,
            };
            answer(vm, types, is_observed, world)
        }
        _ => {
            let found = vm.dispatch(&Parts::of_types(vm, types).positional[1..], false, world)?;
            let enters = matches!(found, Dispatch::Found(found) if !vm.method(found.method).primitive);
            answer(vm, types, enters, world)
        }
    }
}

fn answer(vm: &Vm, types: &[Type], answer: bool, world: World) -> Outcome<SpecializationId> {
    Plumbing::new(vm, types).finish(Purpose::Answer(answer), Operand::Const(Value::bool(answer)), world)
}

/// What goes before the operands of a `hookcall` of the overlay at `index`, to make it a call.
pub(crate) fn hook_call_head(vm: &Vm, index: u8) -> Outcome<[Value; 2]> {
    let position = vm.types.apply(vm.type_argument(vm.base("Val")?), &[vm.types.int_constant(index.into())]);
    Ok([vm.base(CALL_HOOK.name)?, vm.type_value(position.expect("`Val` takes any parameter"))])
}

/// Calls `hook(o, f, args...)` in place of `f(args...)`, as a hook of the active overlay at `index`.
pub(super) fn redirected_call(
    vm: &Vm,
    types: &[Type],
    index: usize,
    hook: Value,
    world: World,
) -> Outcome<SpecializationId> {
    let mut code = Plumbing::new(vm, types);
    let stack = code.stack();
    let purpose = Purpose::Redirection(index, hook);
    let hook = code.ir.constant(vm, hook);
    let context = code.context_for(&stack.for_hook(index))?;
    let result = code.call(Reach::Outer(0), &[&[hook, stack.active[index].1], &code.args[..]].concat(), context);
    code.finish(purpose, result, world)
}

fn hook_call(vm: &Vm, types: &[Type], world: World) -> Outcome<SpecializationId> {
    let mut code = Plumbing::new(vm, types);
    let stack = code.stack();
    let args = code.args.clone();
    let position = vm.types.as_type_singleton(types[1]).and_then(|ty| vm.types.as_int(*vm.types.params(ty).first()?));
    let index = position.and_then(|index| usize::try_from(index).ok()).filter(|&index| index < stack.active.len());
    let index = index.ok_or_else(|| vm.throw_message("OverlayError", "this hook's overlay isn't active"))?;
    let context = code.context_for(&stack.for_hook(index))?;
    let result = code.call(Reach::Outer(0), &[&[args[2], stack.active[index].1], &args[3..]].concat(), context);
    code.finish(Purpose::HookCall, result, world)
}

/// `recurse(o, f, args...)`.
fn recursive_call(vm: &Vm, types: &[Type], world: World) -> Outcome<SpecializationId> {
    let mut code = Plumbing::new(vm, types);
    let stack = code.stack();
    let args = code.args.clone();
    let outer = Reach::Outer(stack.active.len() as u8);
    let is_dynamic = is_cached_per_value(vm, types[1], world)?;
    let context = match is_dynamic {
        true => Some(code.context_at_run_time(&RESUMED, args[1])),
        false => code.context_for(&stack.resumed((Layer { ty: types[1], value: None }, args[1])))?,
    };
    let result = code.call(outer, &args[2..], context);
    code.finish(Purpose::Recursion(is_dynamic), result, world)
}

/// `enter_overlay(o, block, args...)`.
fn overlay_entry(vm: &Vm, types: &[Type], world: World) -> Outcome<SpecializationId> {
    let mut code = Plumbing::new(vm, types);
    let stack = code.stack();
    let args = code.args.clone();
    let ty = types[1];
    if !vm.types.is_subtype(ty, Type::OVERLAY) {
        let refused = code.primitive(&TYPEASSERT, &[args[1], Operand::Const(vm.type_value(Type::OVERLAY))]);
        return code.finish(Purpose::Entry(false), refused, world);
    }
    let same_type = |active: &(Layer, Operand)| active.0.ty == ty;
    let may_be_active = vm.singleton(ty).is_none() && stack.active.iter().any(same_type);
    let is_dynamic = may_be_active || is_cached_per_value(vm, ty, world)?;
    let context = match is_dynamic {
        true => Some(code.context_at_run_time(&ENTERED, args[1])),
        false => code.context_for(&stack.entered((Layer { ty, value: None }, args[1]), same_type))?,
    };
    let result = code.call(Reach::Outer(0), &args[2..], context);
    code.finish(Purpose::Entry(is_dynamic), result, world)
}

/// `enter_beneath(o, block, args...)`.
fn entry_beneath(vm: &Vm, types: &[Type], world: World) -> Outcome<SpecializationId> {
    if is_cached_per_value(vm, types[1], world)? {
        return overlay_entry(vm, types, world);
    }
    let mut code = Plumbing::new(vm, types);
    let mut stack = code.stack();
    let args = code.args.clone();
    let position = wrapping_depth(vm, &stack.active, world)?;
    stack.active.insert(position, (Layer { ty: types[1], value: None }, args[1]));
    let context = code.context_for(&stack)?;
    let result = code.call(Reach::Outer(0), &args[2..], context);
    code.finish(Purpose::EntryBeneath(position), result, world)
}

struct Plumbing<'a> {
    vm: &'a Vm,
    types: &'a [Type],
    ir: Ir,
    /// The callee, the arguments and the keywords.
    args: Vec<Operand>,
    context: Option<Operand>,
}

impl<'a> Plumbing<'a> {
    fn new(vm: &'a Vm, types: &'a [Type]) -> Plumbing<'a> {
        let mut ir =
            Ir::new(Origin { name: vm.symbol("overlay"), module: ModuleId::OVERLAYS, kind: OriginKind::Hidden });
        let mut args: Vec<Operand> = types.iter().map(|_| ir.add_param(Block::ENTRY, None).into()).collect();
        let context = Parts::of_types(vm, types).context.and_then(|_| args.pop());
        Plumbing { vm, types, ir, args, context }
    }

    fn primitive(&mut self, primitive: &'static Primitive, args: &[Operand]) -> Operand {
        self.ir.push(Block::ENTRY, Op::Primitive(primitive), args, Place::NONE).into()
    }

    fn call(&mut self, reach: Reach, args: &[Operand], context: Option<Operand>) -> Operand {
        let args: Operands = args.iter().copied().chain(context).collect();
        self.ir.push(Block::ENTRY, Op::call(reach), &args, Place::NONE).into()
    }

    fn field(&mut self, of: Operand, index: usize) -> Operand {
        self.primitive(&GETFIELD, &[of, Operand::Const(Value::int(index as i64 + 1))])
    }

    /// The caller's stack, with the overlays' values taken out of its context.
    fn stack(&mut self) -> Stack<Operand> {
        let (Some(context), Some(&ty)) = (self.context, self.types.last()) else { return Stack::default() };
        let vm = self.vm;
        let mut values = None;
        let types = vm.types.params(vm.types.params(ty)[1]);
        stack_of(vm, ty).with_values(|at| match vm.singleton(types[at]) {
            Some(overlay) => Operand::Const(overlay),
            None => {
                let values = *values.get_or_insert_with(|| self.field(context, 0));
                self.field(values, at)
            }
        })
    }

    fn context_for(&mut self, stack: &Stack<Operand>) -> Outcome<Option<Operand>> {
        Ok(context_type(self.vm, stack)?.map(|ty| match self.vm.singleton(ty) {
            Some(context) => Operand::Const(context),
            None => {
                let values = self.primitive(&TUPLE, &stack.layers().map(|(_, value)| value).collect::<Operands>());
                self.primitive(&NEW_CONTEXT, &[Operand::Const(self.vm.type_value(ty)), values])
            }
        }))
    }

    fn context_at_run_time(&mut self, change: &'static Primitive, overlay: Operand) -> Operand {
        self.primitive(change, &[overlay].into_iter().chain(self.context).collect::<Operands>())
    }

    fn finish(mut self, purpose: Purpose, result: Operand, world: World) -> Outcome<SpecializationId> {
        let vm = self.vm;
        let key = (purpose, self.types.into());
        let earlier = vm.plumbing.0.borrow().get(&key).copied();
        if let Some(id) = earlier
            && vm.specializations.get(id).assumptions.hold_in(vm, world)?
        {
            return Ok(id);
        }
        self.ir.finish(Block::ENTRY, Exit::Return(result), Place::NONE);
        let assumptions = Assumptions::new(world);
        // The overlays' hooks pick its tier.
        rely_on_hooks(vm, self.types, &assumptions, world)?;
        let specialization = Specialization::new(vm, None, self.types, self.ir, Inlining::Always, assumptions);
        let id = vm.specializations.add(&vm.code_memory, specialization);
        vm.plumbing.0.borrow_mut().insert(key, id);
        Ok(id)
    }
}
