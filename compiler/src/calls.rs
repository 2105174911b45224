//! Calls whose target is found at run time: from Rust, with splats or keywords, and through `invoke`.
//!
//! After a call's own arguments may come two more: its keywords in a `Keywords`, and then its overlay `Context`.
//! Their types are part of every cache key, so little besides resolution has to know about them.

use fourtrack_runtime::fiber::Frame;
use fourtrack_runtime::ir::{Passing, Reach};
use fourtrack_runtime::primitives::{merge_by_name, split_context};
use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{
    Body, ChargedVec, Dispatch, Match, Outcome, RootSet, Runtime, Symbol, Thrown, Type, Value, primitives,
};
use smallvec::SmallVec;

use crate::Vm;
use crate::safepoints::reentrant;
use crate::specialize::Target;

pub(crate) type Arguments = SmallVec<[Value; 8]>;

/// A splat of an endless iterator ends here, if no memory limit has ended it before.
const MOST_SPLATTED: usize = 1 << 24;

primitives! {
    pub(crate) static PRIMITIVES with reentrant;
    INVOKE_LATEST "invokelatest" [Any, Rest(Type::ANY)] -> Is(Type::ANY), Any, contextual true
        => |rt, a| rt.in_world(rt.latest_world(), || rt.call(a));
    /// `invoke(f, Tuple{types...}, args...)` calls the method for these types.
    INVOKE "invoke" [Any, Is(Type::TYPE), Rest(Type::ANY)] -> Is(Type::ANY), Any, contextual true => invoke;
}

/// The arguments of a call, or their types, with the two hidden ones set apart.
pub(crate) struct Parts<'a, T> {
    /// The callee comes first.
    pub positional: &'a [T],
    pub keywords: Option<&'a T>,
    pub context: Option<&'a T>,
}

impl<'a, T> Parts<'a, T> {
    pub fn by(rt: &Runtime, all: &'a [T], type_of: impl Fn(&T) -> Type) -> Parts<'a, T> {
        let mut positional = all;
        let mut take = |name: TypeName| {
            let (last, others) =
                positional.split_last().filter(|(last, _)| rt.types.name_of(type_of(last)) == Some(name))?;
            positional = others;
            Some(last)
        };
        let (context, keywords) = (take(TypeName::CONTEXT), take(TypeName::KEYWORDS));
        Parts { positional, keywords, context }
    }
}

impl<'a> Parts<'a, Type> {
    pub fn of_types(rt: &Runtime, types: &'a [Type]) -> Parts<'a, Type> {
        Parts::by(rt, types, |&ty| ty)
    }

    pub fn keyword_names<'rt>(&self, rt: &'rt Runtime) -> &'rt [Symbol] {
        self.keywords.map_or(&[], |&keywords| rt.types.field_names(rt.types.params(keywords)[0]))
    }
}

impl<'a> Parts<'a, Value> {
    pub fn of_values(rt: &Runtime, values: &'a [Value]) -> Parts<'a, Value> {
        Parts::by(rt, values, |value| value.ty())
    }
}

pub(crate) fn types_of(args: &[Value]) -> SmallVec<[Type; 8]> {
    args.iter().map(|arg| arg.ty()).collect()
}

impl Vm {
    /// A frame of at least `size` registers that starts with `args`, and keeps them alive.
    #[inline(always)]
    pub(crate) fn frame_of(&self, args: &[Value], size: usize) -> Outcome<Frame<'_>> {
        let frame = self.new_frame(size.max(args.len()))?;
        frame.iter().zip(args).for_each(|(register, &arg)| register.set(arg));
        Ok(frame)
    }

    #[inline]
    pub(crate) fn new_frame(&self, size: usize) -> Outcome<Frame<'_>> {
        self.push_frame(size).ok_or_else(|| self.throw_new("StackOverflowError", &[]))
    }

    pub(crate) fn call_reaching(&self, args: &[Value], reach: Reach) -> Outcome<Value> {
        let _arguments = self.frame_of(args, 0)?;
        self.call_target(self.resolve_call(&types_of(args), reach, self.world())?, args)
    }

    /// The caller keeps `args` alive.
    pub(crate) fn call_target(&self, target: Target, args: &[Value]) -> Outcome<Value> {
        let result = match target {
            Target::Script(id) => {
                let specialization = self.specialization(id);
                let frame = self.frame_of(&args[..specialization.types.len()], specialization.frame_size)?;
                return self.run(specialization, &frame);
            }
            Target::Primitive(primitive, count) => {
                self.check_stack()?;
                primitive.call(self, &args[1..count as usize])?
            }
            Target::Host(method) => {
                let Body::Host(function) = &self.method(method).body else {
                    unreachable!("the target is a host function")
                };
                self.check_stack()?;
                (function.body)(self, &Parts::of_values(self, args).positional[1..])?
            }
            Target::NoMethod => return Err(self.no_method(args)),
            Target::HookLacksKeywords => return Err(self.hook_lacks_keywords(args)),
        };
        self.safepoint();
        Ok(std::hint::black_box(result))
    }

    /// As in Julia, a failed keyword call is reported as one of `kwcall`.
    #[cold]
    fn no_method(&self, args: &[Value]) -> Thrown {
        let parts = Parts::of_values(self, args);
        let Some(keywords) = parts.keywords.and_then(|&keywords| self.field(keywords, 0)) else {
            return self.method_error(parts.positional);
        };
        self.base("kwcall")
            .map_or_else(|thrown| thrown, |kwcall| self.method_error(&[&[kwcall, keywords], parts.positional].concat()))
    }

    /// Makes a call that has splats or keywords. The caller keeps `operands` alive.
    pub(crate) fn call_spreading(&self, operands: &[Value], passing: &[Passing], reach: Reach) -> Outcome<Value> {
        let (operands, context) = split_context(self, operands);
        let mut args = ChargedVec::<Value>::new(self.limits());
        let mut named = Vec::new();
        let mut roots = None;
        for (&operand, passing) in operands.iter().zip(passing) {
            match *passing {
                Passing::Plain => args.push(operand)?,
                Passing::Splat if self.is_tuple(operand) => args.extend(self.fields(operand).flatten())?,
                Passing::Splat if let Some(array) = self.as_array(operand) => {
                    args.reserve(array.len())?;
                    for index in 0..array.len() {
                        args.push(array.item(index)?)?;
                    }
                }
                Passing::Splat => {
                    let roots: &RootSet = roots.get_or_insert_default();
                    args.iter()
                        .chain(named.iter().map(|(_, value)| value))
                        .for_each(|&value| _ = roots.add(self, value));
                    self.iterate_into(&mut args, roots, operand, context)?;
                }
                Passing::Keyword(name) => named.push((name, operand)),
                Passing::KeywordSplat if self.types.name_of(operand.ty()) == Some(TypeName::NAMED_TUPLE) => {
                    named.extend(
                        self.types.field_names(operand.ty()).iter().copied().zip(self.fields(operand).flatten()),
                    );
                }
                Passing::KeywordSplat => {
                    return Err(self.type_error("keyword argument", "", Type::NAMED_TUPLE, operand));
                }
            }
        }
        if !named.is_empty() {
            let (names, values) = merge_by_name(named.into_iter());
            let keywords = self.check_type_depth(self.named_tuple(&names, &values))?;
            let ty = self.types.instance(TypeName::KEYWORDS, &[keywords.ty()]);
            args.push(self.new_struct(ty, &[keywords]).expect("the type was made from the value"))?;
        }
        args.extend(context)?;
        self.call_reaching(&args, reach)
    }

    fn iterate_into(
        &self,
        args: &mut ChargedVec<Value>,
        roots: &RootSet,
        collection: Value,
        context: Option<Value>,
    ) -> Outcome<()> {
        let (iterate, mut state) = (self.base("iterate")?, None);
        loop {
            let call: Arguments = [iterate, collection].into_iter().chain(state).chain(context).collect();
            let step = self.call_reaching(&call, Reach::Quiet)?;
            if step == Value::NOTHING {
                return Ok(());
            }
            let (Some(item), next @ Some(_)) = (self.field(step, 0), self.field(step, 1)) else {
                return Err(self.type_error("iterate", "", Type::TUPLE, step));
            };
            if args.len() == MOST_SPLATTED {
                return Err(self.throw_new("StackOverflowError", &[]));
            }
            args.push(roots.add(self, item))?;
            state = next;
        }
    }
}

fn invoke(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let (vm, wanted) = (Vm::of(rt), rt.type_argument(args[1]));
    let call = [&args[..1], &args[2..]].concat();
    let types = types_of(&call);
    let parts = Parts::of_types(rt, &types);
    if rt.types.name_of(wanted) != Some(TypeName::TUPLE) {
        return Err(rt.type_error("invoke", "", Type::TUPLE, args[1]));
    }
    let (given, positional) = (&call[1..parts.positional.len()], vm.dispatch_types(&types, rt.world())?);
    if !rt.types.is_subtype(rt.types.tuple(&positional[1..]), wanted) {
        return Err(rt.type_error("invoke", "argument type", wanted, rt.tuple(given)));
    }
    let (vars, params) = rt.types.open(wanted);
    let declared = rt.types.signature(&vars, &[&positional[..1], rt.types.params(params)].concat());
    let covering = rt.methods_of(positional[0], rt.world())?.into_iter().filter_map(|id| {
        let method = rt.method(id);
        let takes_part =
            rt.types.is_subtype(declared, method.signature) && (parts.keywords.is_none() || method.keywords.is_some());
        let static_params = rt.types.match_signature(&positional, method.signature).filter(|_| takes_part)?;
        Some(Match { method: id, static_params })
    });
    let target = match rt.most_specific(covering.collect())? {
        Dispatch::Found(found) => match vm.interception(&types, Some(&found), rt.world())? {
            Some(intercepted) => Target::Script(intercepted),
            None => vm.target_for(&found, &types, rt.world())?,
        },
        Dispatch::NoMethod | Dispatch::Ambiguous(_) => Target::NoMethod,
    };
    vm.call_target(target, &call)
}
