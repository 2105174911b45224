//! Shows scripts the code of methods, at each stage and under the caller's overlays.

use std::rc::Rc;

use fourtrack_runtime::ir::Ir;
use fourtrack_runtime::primitives::split_context;
use fourtrack_runtime::types::{TypeKind, TypeName};
use fourtrack_runtime::{Dispatch, Match, MethodId, Outcome, Param, RootSet, Runtime, Type, Value, primitives};

use super::Subject;
use super::draft::Draft;
use crate::calls::Parts;
use crate::infer::Version;
use crate::optimize::Optimized;
use crate::safepoints::reentrant;
use crate::specialize::{Assumptions, Target, fold_globals};
use crate::{Tier, Vm};

const CALL: Param = Param::Is(Type::TYPE);

// Each takes `Tuple{typeof(f), argument types...}`.
primitives! {
    pub(crate) static PRIMITIVES with reentrant;
    LOWERED "lowered_code" [CALL] -> Is(Type::VECTOR_ANY), Any, contextual true
        => |rt, a| for_each_method(rt, a, |vm, subject| vm.lowered_draft(subject)?.map(|it| it.into_value(vm)).transpose());
    TYPED "typed_code" [CALL] -> Is(Type::VECTOR_ANY), Any, contextual true => |rt, a| for_each_method(rt, a, |vm, subject| {
        vm.lowered_draft(subject)?.map(|mut draft| draft.infer(vm).and_then(|()| draft.into_value(vm))).transpose()
    });
    REACHABLE "reachable_code" [CALL] -> Is(Type::VECTOR_ANY), Any, contextual true => |rt, a| {
        let (drafts, roots) = (Vm::of(rt).reachable_code(&call_types(rt, a)?)?, RootSet::default());
        let values = drafts.into_iter().map(|draft| Ok(roots.add(rt, draft.into_value(rt)?)));
        rt.vector(Type::ANY, &values.collect::<Outcome<Vec<_>>>()?)
    };
    OPTIMIZED "optimized_code" [CALL] -> Is(Type::VECTOR_ANY), Any, contextual true => |rt, a| for_each_method(rt, a, |vm, subject| {
        let Some((_, optimized)) = vm.optimized_for(subject)? else { return Ok(None) };
        let mut draft = Draft::new(optimized.ir.clone(), None);
        optimized.ir.vars.keys().for_each(|var| draft.types.vars[var] = Some(optimized.analysis.of(var.into()).ty()));
        (draft.types.result, draft.is_optimized) = (Some(optimized.analysis.result.ty()), true);
        draft.into_value(vm).map(Some)
    });
    MACHINE_CODE "machine_code" [CALL] -> Is(Type::VECTOR_ANY), Any, contextual true => |rt, a| for_each_method(rt, a, |vm, subject| {
        if vm.tier() == Tier::Interp {
            return Err(vm.error("there is no machine code, since this engine only interprets"));
        }
        let Some((version, optimized)) = vm.optimized_for(subject)? else { return Ok(None) };
        let listing = vm.on_compiler_stack(|| Ok(vm.listing(version, &optimized))).ok_or_else(|| vm.no_compiler_stack())??;
        let listing = listing.map_err(|reason| vm.error(format!("this code cannot be compiled: {reason}")))?;
        Ok(Some(vm.string(&listing)))
    });
    /// Compiles the call, whose types are all concrete.
    COMPILE "compile_call" [CALL] -> Is(Type::NOTHING), Any, contextual true => |rt, a| {
        let (vm, types) = (Vm::of(rt), call_types(rt, a)?);
        if types.iter().all(|&ty| rt.types.is_leaf(ty)) {
            vm.compile_now(&types)?;
        }
        Ok(Value::NOTHING)
    };
}

/// The types of the call that a primitive is asked about, and that of the primitive's own context.
fn call_types(rt: &Runtime, args: &[Value]) -> Outcome<Vec<Type>> {
    let (args, context) = split_context(rt, args);
    let call = rt.closed_type("reflection", args[0])?;
    let is_tuple = rt.types.name_of(call) == Some(TypeName::TUPLE) && rt.types.body(call) == call;
    let types = if is_tuple { rt.types.params(call) } else { &[] };
    let is_argument = |&ty: &Type| rt.types.is_type(ty) && Parts::of_types(rt, &[ty]).positional.len() == 1;
    if types.is_empty() || !types.iter().all(is_argument) {
        return Err(rt.argument_error(format!("{} does not give one type for each argument", rt.type_text(call))));
    }
    Ok(types.iter().copied().chain(context.map(Value::ty)).collect())
}

/// A vector of what `view` gives for the methods that the call might run.
fn for_each_method(
    rt: &Runtime,
    args: &[Value],
    view: impl Fn(&Vm, &Subject) -> Outcome<Option<Value>>,
) -> Outcome<Value> {
    let (vm, roots, mut views) = (Vm::of(rt), RootSet::default(), Vec::new());
    for subject in vm.candidates(&call_types(rt, args)?)? {
        views.extend(view(&vm, &subject)?.map(|value| roots.add(rt, value)));
    }
    rt.vector(Type::ANY, &views)
}

impl Vm {
    /// Each method that a call with these types might run, with the types narrowed to what it takes.
    pub(super) fn candidates(&self, types: &[Type]) -> Outcome<Vec<Subject>> {
        let parts = Parts::of_types(self, types);
        let subject = |found: Match, positional: &[Type]| {
            let context = parts.context.filter(|_| !self.method(found.method).primitive);
            Subject {
                found: Some(found),
                types: positional.iter().chain(parts.keywords).chain(context).copied().collect(),
            }
        };
        if parts.positional.iter().all(|&ty| self.types.is_leaf(ty)) {
            return Ok(match self.dispatch(parts.positional, parts.keywords.is_some(), self.world())? {
                Dispatch::Found(found) => vec![subject(found, parts.positional)],
                Dispatch::NoMethod | Dispatch::Ambiguous(_) => Vec::new(),
            });
        }
        let signature = |method: MethodId| self.method(method).signature;
        let mut fitting: Vec<(MethodId, Vec<Type>)> = Vec::new();
        for method in self.methods_of(types[0], self.world())? {
            fitting.extend(self.narrowed_to(parts.positional, signature(method)).map(|narrowed| (method, narrowed)));
        }
        let is_shadowed = |(method, narrowed): &(MethodId, Vec<Type>)| {
            fitting.iter().any(|&(other, _)| {
                other != *method
                    && self.types.is_subtype(self.types.tuple(narrowed), signature(other))
                    && self.types.is_more_specific(signature(other), signature(*method))
            })
        };
        let reachable = fitting.iter().filter(|candidate| !is_shadowed(candidate));
        Ok(reachable
            .map(|(method, narrowed)| {
                let is_exact = narrowed.iter().all(|&ty| self.types.is_leaf(ty));
                let solved = is_exact.then(|| self.types.match_signature(narrowed, signature(*method))).flatten();
                subject(Match { method: *method, static_params: solved.unwrap_or_default() }, narrowed)
            })
            .collect())
    }

    /// What is left of each type in the calls that fit a signature, if any do.
    fn narrowed_to(&self, types: &[Type], signature: Type) -> Option<Vec<Type>> {
        if !self.types.may_overlap(self.types.tuple(types), signature) {
            return None;
        }
        let (variables, declared) = self.types.signature_params(signature);
        let narrow = |(index, &ty): (usize, &Type)| {
            let declared = *declared.get(index).or(declared.last())?;
            let declared = match *self.types.kind(declared) {
                TypeKind::Vararg { element, .. } => element,
                _ => declared,
            };
            Some(self.types.narrow(ty, self.types.close(&variables, declared))).filter(|&ty| ty != Type::BOTTOM)
        };
        types.iter().enumerate().map(narrow).collect()
    }

    /// A method's code after the transforms, unless it is written in Rust, or generated and the types are too vague.
    pub(super) fn transformed_code(&self, subject: &Subject) -> Outcome<Option<Ir>> {
        let found = subject.found.as_ref().expect("reflection looks at methods");
        let (method, positional) = (self.method(found.method), Parts::of_types(self, &subject.types).positional);
        let lowered = match positional.iter().all(|&ty| self.types.is_leaf(ty)) {
            true => method.ir_for(self, positional, &found.static_params)?.map(|generated| generated.ir),
            false => method.ir(self)?.map(|ir| Ir::clone(&ir)),
        };
        let Some(mut ir) = lowered else { return Ok(None) };
        let assumptions = Assumptions::new(self.world());
        fold_globals(self, &mut ir, &assumptions, self.world())?;
        self.apply_transforms(ir, subject, &assumptions).map(Some)
    }

    fn optimized_for(&self, subject: &Subject) -> Outcome<Option<(&Version, Rc<Optimized>)>> {
        if let Some(&vague) = subject.types.iter().find(|&&ty| !self.types.is_leaf(ty)) {
            return Err(self.argument_error(format!(
                "code is only optimized for concrete types, and {} is none",
                self.type_text(vague)
            )));
        }
        match self.target_for(
            subject.found.as_ref().expect("reflection looks at methods"),
            &subject.types,
            self.world(),
        )? {
            Target::Script(id) => {
                let optimized = self.on_compiler_stack(|| self.optimize_specialization(id, self.world()));
                optimized.unwrap_or_else(|| Err(self.no_compiler_stack())).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn lowered_draft(&self, subject: &Subject) -> Outcome<Option<Draft>> {
        Ok(self.transformed_code(subject)?.map(|ir| self.draft_with_argument_types(ir, subject)))
    }
}
