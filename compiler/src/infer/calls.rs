//! What a call runs and returns, given what is known about its arguments.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use fourtrack_runtime::ir::{Operand, Operands, Passing, Reach, Var};
use fourtrack_runtime::primitives::IntOp;
use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Body, Intrinsic, MethodId, Outcome, Primitive, Runtime, Type, Value};
use smallvec::SmallVec;

use super::flow::Test;
use super::spread::{Spread, spread};
use super::{Inference, Lattice, Version, VersionId, result_of};
use crate::arguments::Parts;
use crate::code::{Fact, Forwarding, Target};
use crate::overlay::is_unobserved;
use crate::resolve::{forwarding_of, resolve_abstract_call, resolve_call, specialize};

/// A call is split on its arguments' unions into at most this many cases.
const MOST_CASES: usize = 4;
/// Constants aren't followed into a method with more statements.
const LARGEST_FOR_CONSTANTS: usize = 120;
const LARGEST_FOR_ABSTRACT_TYPES: usize = 40;

#[derive(Clone)]
pub(crate) enum Resolution {
    /// Between them they cover all arguments that the call can get.
    Cases(Rc<[Case]>),
    Spread(Rc<Spread>),
}

pub(crate) struct Case {
    pub types: Box<[Type]>,
    pub callee: Callee,
}

pub(crate) enum Callee {
    /// Its variables number the call's operands.
    Primitive(Forwarding),
    Version(VersionId),
    Host(MethodId),
    Dynamic,
}

const MOST_ITERATED_ITEMS: usize = 16;

/// What is known about one statement.
#[derive(Clone)]
pub(super) struct Verdict {
    pub result: Lattice,
    /// Its variable numbers the statement's operands.
    pub test: Option<Test>,
    pub resolution: Option<Resolution>,
}

impl From<Lattice> for Verdict {
    fn from(result: Lattice) -> Verdict {
        Verdict { result, test: None, resolution: None }
    }
}

fn positions(count: usize) -> Operands {
    (0..count).map(|position| Var::new(position).into()).collect()
}

impl<'a> Inference<'a> {
    pub(super) fn call(self, args: &[Lattice], reach: Reach, passing: Option<&[Passing]>) -> Outcome<Verdict> {
        if let Some(passing) = passing {
            let Some((plain, args)) = spread(self.vm, args, passing) else {
                return self.call_with_iterated_splats(args, reach, passing).map(Verdict::from);
            };
            let Verdict { result, resolution, .. } = self.call(&args, reach, None)?;
            let plain = Spread { resolution, ..plain };
            return Ok(Verdict { result, test: None, resolution: Some(Resolution::Spread(plain.into())) });
        }
        let exact = args.iter().all(|arg| arg.leaf(self.vm).is_some());
        if !exact && let Some(verdict) = self.call_of_any_types(args, reach)? {
            return Ok(verdict);
        }
        let Some(lists) = type_lists(self.vm, args) else {
            return self
                .abstract_call(args)
                .or_else(|thrown| self.vm.discard_exception(thrown).map(|()| Lattice::ANY.into()));
        };
        let mut cases = Vec::new();
        let mut results = Vec::new();
        let mut test = None;
        for types in lists {
            let args: SmallVec<[Lattice; 4]> =
                args.iter().zip(&types).map(|(arg, &ty)| arg.meet(self.vm, ty)).collect();
            let (callee, verdict) = self.case(&types, &args, reach)?;
            test = verdict.test;
            cases.push(Case { types, callee });
            results.push(verdict.result);
        }
        let result = results.iter().fold(Lattice::BOTTOM, |joined, result| joined.join(self.vm, result));
        let test = if exact { test } else { split_test(self.vm, args, &cases, &results) };
        let resolved = cases.iter().any(|case| !matches!(case.callee, Callee::Dynamic));
        Ok(Verdict { result, test, resolution: resolved.then(|| Resolution::Cases(cases.into())) })
    }

    /// The result of a call that splats other things than tuples, if `iterate` tells their items. It stays dynamic.
    fn call_with_iterated_splats(self, args: &[Lattice], reach: Reach, passing: &[Passing]) -> Outcome<Lattice> {
        let vm = self.vm;
        let context = args.last().filter(|arg| vm.types.name_of(arg.ty()) == Some(TypeName::CONTEXT));
        let mut listed: Vec<(Lattice, Passing)> = Vec::new();
        for (arg, &passing) in args.iter().zip(passing) {
            if passing != Passing::Splat || vm.types.name_of(arg.ty()) == Some(TypeName::TUPLE) {
                listed.push((arg.clone(), passing));
                continue;
            }
            let Some(items) = self.iterated(arg, context)? else { return Ok(Lattice::ANY) };
            listed.extend(items.into_iter().map(|item| (item, Passing::Plain)));
        }
        let (args, passing): (Vec<Lattice>, Vec<Passing>) = listed.into_iter().unzip();
        match spread(vm, &args, &passing) {
            Some((_, args)) => Ok(self.call(&args, reach, None)?.result),
            None => Ok(Lattice::ANY),
        }
    }

    /// What is known of each item of a small immutable collection, if their number is.
    fn iterated(self, collection: &Lattice, context: Option<&Lattice>) -> Outcome<Option<Vec<Lattice>>> {
        let vm = self.vm;
        if collection.leaf(vm).is_none_or(|ty| vm.layout(ty).is_mutable()) {
            return Ok(None);
        }
        let mut args = vec![Lattice::Const(vm.base("iterate")?), collection.clone()];
        args.extend(context.cloned());
        let mut items = Vec::new();
        while items.len() <= MOST_ITERATED_ITEMS {
            let step = self.call(&args, Reach::Quiet, None)?.result;
            if step.ty() == Type::NOTHING {
                return Ok(Some(items));
            }
            let is_tuple = vm.types.name_of(step.ty()) == Some(TypeName::TUPLE);
            let parts: Vec<Lattice> = is_tuple.then(|| step.items(vm)).flatten().into_iter().flatten().collect();
            let Ok([item, state]) = <[Lattice; 2]>::try_from(parts) else { break };
            items.push(item);
            args.splice(2.., [state].into_iter().chain(context.cloned()));
        }
        Ok(None)
    }

    /// Follows a call on abstract types into a small method that covers them. The call becomes direct only if that
    /// leaves no dynamic call behind: otherwise one dispatch at the start is better than several within.
    fn abstract_call(self, args: &[Lattice]) -> Outcome<Verdict> {
        let vm = self.vm;
        let types = args.iter().map(Lattice::ty).collect::<Box<[Type]>>();
        let is_plain = vm.types.is_leaf(types[0]) && Parts::of_types(vm, &types).positional.len() == types.len();
        let Some(found) = is_plain.then(|| resolve_abstract_call(vm, &types, self.world)).transpose()?.flatten() else {
            return Ok(Lattice::ANY.into());
        };
        if vm.method(found.method).ir(vm)?.is_none_or(|ir| ir.vars.len() > LARGEST_FOR_ABSTRACT_TYPES) {
            return Ok(Lattice::ANY.into());
        }
        let id = specialize(vm, &found, &types, self.world)?;
        if vm.specializations.get(id).changes_world || !self.may_follow(vm.specializations.get(id)) {
            return Ok(Lattice::ANY.into());
        }
        self.dependencies.assumptions.add(Fact::Covering(types.clone(), found.method));
        self.dependencies.assumptions.add(Fact::Specialization(id));
        let general = self.infer(id)?;
        let sharpest = self.sharpest(general, args)?;
        let resolution = (sharpest.is_inferred() && !sharpest.has_dynamic_calls.get())
            .then(|| Resolution::Cases([Case { types, callee: Callee::Version(general.id) }].into()));
        Ok(Verdict { result: sharpest.result().meet(vm, general.result().ty()), test: None, resolution })
    }

    /// What arguments of exactly these types run.
    pub(crate) fn callee_for(self, types: &[Type], reach: Reach) -> Outcome<Callee> {
        let args: Vec<Lattice> = types.iter().map(|&ty| Lattice::of(self.vm, ty)).collect();
        Ok(self.case(types, &args, reach)?.0)
    }

    fn case(self, types: &[Type], args: &[Lattice], reach: Reach) -> Outcome<(Callee, Verdict)> {
        let vm = self.vm;
        let unknown = (Callee::Dynamic, Lattice::ANY.into());
        let target = match resolve_call(vm, types, reach, self.world) {
            Ok(target) => target,
            // A transform or a generator has thrown. That is for the call to report, if it is ever made.
            Err(thrown) => return vm.discard_exception(thrown).map(|()| unknown),
        };
        self.dependencies.assumptions.add(Fact::Call(types.into(), reach, target));
        if let Some(forwarding) = forwarding_of(vm, target, &positions(args.len())) {
            let verdict = self.forwarded(&forwarding, args)?;
            return Ok((Callee::Primitive(forwarding), verdict));
        }
        match target {
            Target::Script(id)
                if !vm.specializations.get(id).changes_world && self.may_follow(vm.specializations.get(id)) =>
            {
                let version = self.infer(id)?;
                Ok((Callee::Version(version.id), self.invoke(version, args)?.into()))
            }
            Target::NoMethod | Target::HookLacksKeywords => Ok((Callee::Dynamic, Lattice::BOTTOM.into())),
            Target::Host(method) if let Body::Host(function) = &vm.method(method).body => {
                Ok((Callee::Host(method), Lattice::of(vm, function.returns).into()))
            }
            _ => Ok(unknown),
        }
    }

    pub(super) fn invoke(self, version: &Version, args: &[Lattice]) -> Outcome<Lattice> {
        Ok(self.sharpest(version, args)?.result().meet(self.vm, version.result().ty()))
    }

    /// The version for the constants among the arguments if that promises to pay, and else the one given.
    fn sharpest<'v>(self, version: &'v Version, args: &[Lattice]) -> Outcome<&'v Version>
    where
        'a: 'v,
    {
        let vm = self.vm;
        let general = version.result();
        self.dependencies.callees.borrow_mut().push(version.id);
        let args: Box<[Lattice]> =
            args.iter().zip(&version.params).map(|(arg, param)| arg.meet(vm, param.ty())).collect();
        let specialization = vm.specializations.get(version.specialization);
        let promising =
            general.leaf(vm).is_none_or(|ty| vm.types.field_types(ty).iter().any(|&ty| !vm.types.is_leaf(ty)))
                || args.iter().all(|arg| !matches!(arg, Lattice::Type(_)));
        let improvable = (promising && general.as_const().is_none() && !general.is_bottom()
            || version.has_dynamic_calls.get() && version.params.iter().any(|param| param.leaf(vm).is_none()))
            && args != version.params;
        if !improvable
            || !version.is_inferred()
            || args.iter().any(Lattice::is_bottom)
            || specialization.ir.vars.len() > LARGEST_FOR_CONSTANTS
            || self.is_being_inferred(version.specialization)
            || !self.may_follow(specialization)
        {
            return Ok(version);
        }
        self.version_for(version, args)
    }

    /// The version of the same specialization for arguments about which more is known.
    pub(crate) fn version_for(self, general: &Version, args: Box<[Lattice]>) -> Outcome<&'a Version> {
        let sharper = self.infer_with(general.specialization, args)?;
        self.dependencies.callees.borrow_mut().push(sharper.id);
        Ok(sharper)
    }

    /// A call whose outcome doesn't depend on dispatch.
    pub(super) fn call_of_any_types(self, args: &[Lattice], reach: Reach) -> Outcome<Option<Verdict>> {
        let vm = self.vm;
        let types = args.iter().map(Lattice::ty).collect::<Box<[Type]>>();
        let parts = Parts::of_types(vm, &types);
        let Some(callee) = args[0].as_const().filter(|_| parts.keywords.is_none()) else { return Ok(None) };
        if !self.is_unobserved(callee.ty(), reach, args)? {
            return Ok(None);
        }
        if callee == vm.base("error")? && vm.has_only_library_methods(callee.ty(), self.world) {
            self.dependencies.assumptions.add(Fact::OnlyLibraryMethods(callee.ty()));
            return Ok(Some(Lattice::BOTTOM.into()));
        }
        let Some(id) = vm.sole_method(callee.ty(), self.world)? else { return Ok(None) };
        let Body::Primitive(primitive) = vm.method(id).body else { return Ok(None) };
        // What plumbing comes to depends on the exact types.
        let needs_types = primitive.contextual || primitive.intrinsic == Intrinsic::Plumbing;
        if needs_types || !vm.types.is_subtype(vm.types.tuple(parts.positional), vm.method(id).signature) {
            return Ok(None);
        }
        self.dependencies.assumptions.add(Fact::SoleMethod(callee.ty(), id));
        let forwarding = Forwarding {
            primitive: primitive.for_count(parts.positional.len() - 1),
            args: positions(parts.positional.len())[1..].into(),
        };
        let verdict = self.forwarded(&forwarding, args)?;
        let case = Case { types, callee: Callee::Primitive(forwarding) };
        Ok(Some(Verdict { resolution: Some(Resolution::Cases([case].into())), ..verdict }))
    }

    /// Whether no overlay has a say in a call of a library function, whatever the types of its arguments.
    pub(super) fn is_unobserved(self, callee: Type, reach: Reach, args: &[Lattice]) -> Outcome<bool> {
        let context = args.last().map(Lattice::ty).filter(|&ty| self.vm.types.name_of(ty) == Some(TypeName::CONTEXT));
        let Some(context) = context else { return Ok(true) };
        let unobserved = self.vm.types.is_leaf(context) && is_unobserved(self.vm, callee, reach, context, self.world)?;
        if unobserved {
            self.dependencies.assumptions.add(Fact::Unobserved { callee, reach, context });
        }
        Ok(unobserved)
    }

    fn forwarded(self, forwarding: &Forwarding, args: &[Lattice]) -> Outcome<Verdict> {
        let passed = |&operand: &Operand| match operand {
            Operand::Var(position) => args[position.index()].clone(),
            Operand::Const(value) => Lattice::Const(value),
        };
        let verdict =
            self.primitive(forwarding.primitive, &forwarding.args.iter().map(passed).collect::<SmallVec<[_; 4]>>())?;
        Ok(Verdict { test: verdict.test.and_then(|test| test.about(&forwarding.args)), ..verdict })
    }

    pub(super) fn primitive(self, primitive: &Primitive, args: &[Lattice]) -> Outcome<Verdict> {
        let rt = &self.vm.rt;
        if primitive.intrinsic == Intrinsic::ReturnType
            && let Some(ty) = self.return_type(args)?
        {
            return Ok(Lattice::Const(rt.type_value(ty)).into());
        }
        let is_a = |position: usize, ty: Type| {
            let known = args[position].ty();
            Test::Type {
                subject: Var::new(position),
                then: rt.types.narrow(known, ty),
                otherwise: rt.types.subtract(known, ty),
            }
        };
        let is_singleton = || {
            let singleton =
                |position: usize| rt.singleton(args[position].ty()).map(|value| is_a(1 - position, value.ty()));
            singleton(1).or_else(|| singleton(0))
        };
        let test = match primitive.intrinsic {
            Intrinsic::Isa => args[1].as_type(rt).map(|ty| is_a(0, ty)),
            Intrinsic::Identical => is_singleton(),
            Intrinsic::NotIdentical => is_singleton().map(Test::negated),
            Intrinsic::Int(IntOp::Not) if args[0].ty() == Type::BOOL => Some(Test::Not(Var::new(0))),
            _ => None,
        };
        Ok(Verdict { result: result_of(rt, primitive, args)?, test, resolution: None })
    }
}

/// Every list of type words that the arguments can have, if there are few.
fn type_lists(rt: &Runtime, args: &[Lattice]) -> Option<Vec<Box<[Type]>>> {
    let mut lists: Vec<Box<[Type]>> = vec![args.iter().map(Lattice::ty).collect()];
    for (position, arg) in args.iter().enumerate().filter(|(_, arg)| arg.leaf(rt).is_none()) {
        let leaves = arg.leaves(rt).filter(|leaves| leaves.len() * lists.len() <= MOST_CASES)?;
        let with = |list: &[Type], leaf: Type| [&list[..position], &[leaf], &list[position + 1..]].concat().into();
        lists = lists.iter().flat_map(|list| leaves.iter().map(|&leaf| with(list, leaf))).collect();
    }
    Some(lists)
}

/// A call such as `isnothing(x)`, which is split on one argument, may tell that argument's type by its answer.
fn split_test(rt: &Runtime, args: &[Lattice], cases: &[Case], results: &[Lattice]) -> Option<Test> {
    let position = args.iter().position(|arg| arg.leaf(rt).is_none())?;
    let giving = |answer: bool| {
        let may_give = |result: &Lattice| *result != Lattice::Const(Value::bool(!answer));
        let possible = cases.iter().zip(results).filter(|(_, result)| may_give(result));
        rt.types.union(&possible.map(|(case, _)| case.types[position]).collect::<Vec<_>>())
    };
    let telling = results.iter().any(|result| result.as_const().and_then(Value::as_bool).is_some());
    telling.then(|| Test::Type { subject: Var::new(position), then: giving(true), otherwise: giving(false) })
}
