//! Calls whose target is found at run time: from Rust, with splats or keywords, and through `invoke`.

use std::cell::Cell;

use fourtrack_runtime::ir::{Block, Passing, Reach};
use fourtrack_runtime::primitives::{merge_by_name, split_context};
use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Body, ChargedVec, Outcome, RootSet, Thrown, Type, Value, primitives};

use crate::Vm;
use crate::arguments::{Arguments, Parts, types_of};
use crate::code::{Specialization, Target};
use crate::overlay::hook_lacks_keywords;
use crate::resolve::{invoked_target, resolve_call};

/// What running code asks of the tier policy.
pub(crate) trait Tiering {
    /// Runs a specialization in the tier that suits it. `frame` is of its size, and starts with the arguments.
    fn run_specialization(&self, specialization: &Specialization, frame: &[Cell<Value>]) -> Outcome<Value>;

    /// The optimized code that the interpreter runs in place of a specialization's own, if there is some.
    fn substitute_for(&self, specialization: &Specialization) -> Option<&Specialization>;

    /// Counts a call in an engine without machine code, and gives what the interpreter should run for it.
    fn code_to_interpret<'vm>(&'vm self, called: &'vm Specialization) -> Outcome<&'vm Specialization>;

    /// The machine code for the running epoch, if there is some.
    #[cfg(feature = "jit")]
    fn address_of_entry(&self, specialization: &Specialization) -> Option<usize>;

    /// Comes before [`Tiering::run_specialization`], which counts the call once.
    #[cfg(feature = "jit")]
    fn count_call_from_machine_code(&self, specialization: &Specialization);

    /// Counts an iteration of a loop, and says whether to try on-stack replacement.
    fn count_iteration(&self, running: &Specialization) -> bool;

    /// On-stack replacement at a loop's header. It gives what the function returns, unless the interpreter must go on.
    fn replace_on_stack(
        &self,
        running: &Specialization,
        header: Block,
        frame: &[Cell<Value>],
    ) -> Option<Outcome<Value>>;
}

/// A splat of an endless iterator ends here, if no memory limit has ended it before.
const MOST_SPLATTED: usize = 1 << 24;

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    INVOKE_LATEST "invokelatest" [Any, Rest(Type::ANY)] -> Is(Type::ANY), Any, contextual true
        => |vm, a| vm.in_world(vm.latest_world(), || vm.call(a));
    /// `invoke(f, Tuple{types...}, args...)` calls the method for these types.
    INVOKE "invoke" [Any, Is(Type::TYPE), Rest(Type::ANY)] -> Is(Type::ANY), Any, contextual true => invoke;
}

pub(crate) fn call_reaching(vm: &Vm, args: &[Value], reach: Reach) -> Outcome<Value> {
    let _arguments = vm.frame_of(args, 0)?;
    call_target(vm, resolve_call(vm, &types_of(args), reach, vm.world())?, args)
}

/// The caller keeps `args` alive.
pub(crate) fn call_target(vm: &Vm, target: Target, args: &[Value]) -> Outcome<Value> {
    let result = match target {
        Target::Script(id) => {
            let specialization = vm.specializations.get(id);
            let frame = vm.frame_of(&args[..specialization.types.len()], specialization.frame_size)?;
            return vm.run_specialization(specialization, &frame);
        }
        Target::Primitive(primitive, count) => {
            vm.check_stack()?;
            primitive.call(vm, &args[1..count as usize])?
        }
        Target::Host(method) => {
            let Body::Host(function) = &vm.method(method).body else { unreachable!("the target is a host function") };
            vm.check_stack()?;
            (function.body)(vm, Parts::for_host(vm, args, |arg| arg.ty()))?
        }
        Target::NoMethod => return Err(no_method(vm, args)),
        Target::HookLacksKeywords => return Err(hook_lacks_keywords(vm, args)),
    };
    vm.safepoint();
    Ok(std::hint::black_box(result))
}

/// As in Julia, a failed keyword call is reported as one of `kwcall`.
#[cold]
fn no_method(vm: &Vm, args: &[Value]) -> Thrown {
    let parts = Parts::of_values(vm, args);
    let Some(keywords) = parts.keywords.and_then(|&keywords| vm.field(keywords, 0)) else {
        return vm.method_error(parts.positional);
    };
    vm.base("kwcall")
        .map_or_else(|thrown| thrown, |kwcall| vm.method_error(&[&[kwcall, keywords], parts.positional].concat()))
}

/// Makes a call that has splats or keywords. The caller keeps `operands` alive.
pub(crate) fn call_spreading(vm: &Vm, operands: &[Value], passing: &[Passing], reach: Reach) -> Outcome<Value> {
    call_reaching(vm, &spread(vm, operands, passing)?, reach)
}

/// The arguments of such a call. Nothing keeps them alive, so they must go into a frame next.
#[inline]
pub(crate) fn spread<'vm>(vm: &'vm Vm, operands: &[Value], passing: &[Passing]) -> Outcome<ChargedVec<'vm, Value>> {
    let (operands, context) = split_context(vm, operands);
    let mut args = ChargedVec::<Value>::new(vm.limits());
    let mut named = Vec::new();
    let mut roots = None;
    for (&operand, passing) in operands.iter().zip(passing) {
        match *passing {
            Passing::Plain => args.push(operand)?,
            Passing::Splat if vm.is_tuple(operand) => args.extend(vm.fields(operand).flatten())?,
            Passing::Splat if let Some(array) = vm.as_array(operand) => {
                args.reserve(array.len())?;
                for index in 0..array.len() {
                    args.push(array.item(index)?)?;
                }
            }
            Passing::Splat => {
                let roots: &RootSet = roots.get_or_insert_default();
                for &value in args.iter().chain(named.iter().map(|(_, value)| value)) {
                    roots.add(vm, value);
                }
                iterate_into(vm, &mut args, roots, operand, context)?;
            }
            Passing::Keyword(name) => named.push((name, operand)),
            Passing::KeywordSplat if vm.types.name_of(operand.ty()) == Some(TypeName::NAMED_TUPLE) => {
                named.extend(vm.types.field_names(operand.ty()).iter().copied().zip(vm.fields(operand).flatten()));
            }
            Passing::KeywordSplat => {
                return Err(vm.type_error("keyword argument", "", Type::NAMED_TUPLE, operand));
            }
        }
    }
    if !named.is_empty() {
        let (names, values) = merge_by_name(named.into_iter());
        let keywords = vm.check_type_depth(vm.named_tuple(&names, &values))?;
        let ty = vm.types.instance(TypeName::KEYWORDS, &[keywords.ty()]);
        args.push(vm.new_struct(ty, &[keywords]).expect("the type was made from the value"))?;
    }
    args.extend(context)?;
    Ok(args)
}

fn iterate_into(
    vm: &Vm,
    args: &mut ChargedVec<Value>,
    roots: &RootSet,
    collection: Value,
    context: Option<Value>,
) -> Outcome<()> {
    let iterate = vm.base("iterate")?;
    let mut state = None;
    loop {
        let call: Arguments = [iterate, collection].into_iter().chain(state).chain(context).collect();
        let step = call_reaching(vm, &call, Reach::Quiet)?;
        if step == Value::NOTHING {
            return Ok(());
        }
        let (Some(item), next @ Some(_)) = (vm.field(step, 0), vm.field(step, 1)) else {
            return Err(vm.type_error("iterate", "", Type::TUPLE, step));
        };
        if args.len() == MOST_SPLATTED {
            return Err(vm.throw_new("StackOverflowError", &[]));
        }
        args.push(roots.add(vm, item))?;
        state = next;
    }
}

/// Resolving the call has dealt with a method that is written in the language.
fn invoke(vm: &Vm, args: &[Value]) -> Outcome<Value> {
    let wanted = vm.type_argument(args[1]);
    let call = [&args[..1], &args[2..]].concat();
    if vm.types.name_of(wanted) != Some(TypeName::TUPLE) {
        return Err(vm.type_error("invoke", "", Type::TUPLE, args[1]));
    }
    match invoked_target(vm, wanted, &types_of(&call), vm.world())? {
        Some(target) => call_target(vm, target, &call),
        None => {
            let given = vm.tuple(&Parts::of_values(vm, &call).positional[1..]);
            Err(vm.type_error("invoke", "argument type", wanted, given))
        }
    }
}
