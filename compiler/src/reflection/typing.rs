//! Inference on a script's IR, and what scripts learn from it: types, callees and effects.
//!
//! Inference needs code that is bound and compact, which loses the numbers that a script knows. So each variable gets
//! a probe, a statement that carries its number along.
//!
//! Each question gets a search of its own, so that its answer doesn't depend on what has been compiled before.

use cranelift_entity::{EntityRef, SecondaryMap};
use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Operand, Place, Reach, Var, promote_slots};
use fourtrack_runtime::{Dispatch, Outcome, Type, Value, primitives};
use rustc_hash::FxHashSet;

use super::mutation::Mutations;
use super::stages::transformed_code;
use crate::Vm;
use crate::arguments::Parts;
use crate::code::{fill_static_params, note_typing_facts, pack_variable_arguments, unrecorded};
use crate::infer::{
    Analysis, Callee, Dependencies, EffectSet, Inference, Lattice, Resolution, VersionId, Versions, in_ssa,
    primitive_effects,
};
use crate::overlay::{
    Draft, Subject, Typing, context_for_typing, dispatch_types, draft_with_argument_types, has_hook, hooks_around,
};
use crate::resolve::bind;

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    INFER "ir_infer!" [Any] -> Is(Type::NOTHING), Any => |vm, a| Draft::of(vm, a[0])?.infer(vm).map(|()| Value::NOTHING);
    CALLEE "ir_callee" [Any, Any] -> Is(Type::ANY), Any => |vm, a| {
        let found = callee_of(vm, &*Draft::of(vm, a[0])?, a[1])?;
        found.map_or(Ok(Value::NOTHING), |(subject, ir)| draft_with_argument_types(vm, ir, &subject).into_value(vm))
    };
    INLINE "ir_inline!" [Any, Any] -> Is(Type::BOOL), Any => inline;
    /// Whether the statement may read, write and throw.
    EFFECTS "ir_effects" [Any, Any] -> Is(Type::TUPLE), Any => |vm, a| {
        let EffectSet { reads, writes, throws } = effects_of(vm, &*Draft::of(vm, a[0])?, a[1])?;
        Ok(vm.tuple(&[reads, writes, throws].map(Value::bool)))
    };
    /// For each of some statements: whether it may change what existed before, and whether its result is new.
    MUTATIONS "ir_mutations" [Any, Is(Type::ARRAY)] -> Is(Type::VECTOR_ANY), Any => mutations;
}

// Code that has these is only inferred, and never runs.
primitives! {
    #[allow(dead_code)] static UNLISTED for Vm;
    PROBE "probe" [Any, Any] -> Is(Type::NOTHING), Any => |_, _| Ok(Value::NOTHING);
    UNKNOWN "unknown" [] -> Is(Type::ANY), Any => |_, _| Ok(Value::NOTHING);
}

/// Some code as inference has seen it.
pub(super) struct Probed {
    pub ir: Ir,
    pub analysis: Analysis,
    /// The callees that the analysis names.
    versions: Versions,
    /// What each variable of the script's has become, and where.
    operands: SecondaryMap<Var, Option<(Block, Operand)>>,
}

/// The callees of some code, and those whose effects are counted already.
struct Followed<'a> {
    versions: &'a Versions,
    counted: FxHashSet<VersionId>,
}

impl Probed {
    /// The statement that one of the script's has become, unless it can't be reached.
    fn statement(&self, var: Var) -> Option<(Block, Var)> {
        let (block, operand) = self.operands[var].filter(|&(block, _)| self.analysis.is_reached(block))?;
        Some((block, operand.var()?))
    }
}

/// `ir` is valid, and not bound yet.
pub(super) fn probe(vm: &Vm, mut ir: Ir, subject: Option<&Subject>) -> Outcome<Probed> {
    for block in ir.blocks.keys() {
        let params = ir.blocks[block].params.clone();
        let statements = std::mem::take(&mut ir.blocks[block].statements);
        for (position, &var) in params.iter().chain(&statements).enumerate() {
            ir.blocks[block].statements.extend((position >= params.len()).then_some(var));
            ir.push(
                block,
                Op::Primitive(&PROBE),
                &[Operand::Const(Value::int(var.index() as i64)), var.into()],
                Place::NONE,
            );
        }
    }
    let (found, mut types) = match subject {
        Some(subject) => (subject.found.as_ref(), subject.types.to_vec()),
        None => (None, vec![Type::ANY; ir.params().len()]),
    };
    for statement in ir.vars.values_mut() {
        if matches!(statement.op, Op::StaticParam(index) if found.is_none_or(|found| index as usize >= found.static_params.len()))
        {
            statement.op = Op::Primitive(&UNKNOWN);
        }
    }
    if has_hook(vm, &types, "optimize")? || has_hook(vm, &types, "optimize_inlined")? {
        let context = types.pop().expect("an overlay is active");
        types.push(context_for_typing(vm, context)?);
    }
    bind(vm, &mut ir, found, &types)?;
    promote_slots(vm.limits(), &mut ir, true)?;

    let params: Vec<Lattice> = types.iter().map(|&ty| Lattice::of(vm, ty)).collect();
    let versions = Versions::default();
    let analysis = analyze_for_script(vm, &versions, &ir, &params)?;
    let mut operands = SecondaryMap::new();
    for (block, data) in ir.blocks.iter() {
        for probe in data.statements.iter().map(|&var| &ir.vars[var]) {
            if matches!(probe.op, Op::Primitive(primitive) if *primitive == PROBE) {
                let number = probe.args[0].constant().and_then(Value::as_int).expect("a probe starts with a number");
                operands[Var::new(number as usize)] = Some((block, probe.args[1]));
            }
        }
    }
    Ok(Probed { ir, analysis, versions, operands })
}

pub(super) fn analyze_for_script(vm: &Vm, versions: &Versions, ir: &Ir, params: &[Lattice]) -> Outcome<Analysis> {
    let dependencies = Dependencies::new(vm.world());
    let analyze = || Inference::new(vm, versions, vm.world(), &dependencies).analyze(ir, params);
    let analysis = unrecorded(vm, || vm.on_compiler_stack(analyze)).unwrap_or_else(|| Err(vm.no_compiler_stack()));
    note_typing_facts(vm, dependencies.assumptions.take_facts().into_iter().chain(versions.take_facts()));
    analysis
}

pub(crate) fn infer_types(vm: &Vm, ir: Ir, subject: Option<&Subject>) -> Outcome<Typing> {
    let count = ir.vars.len();
    let probed = probe(vm, ir, subject)?;
    let mut typing = Typing { result: Some(probed.analysis.result.ty()), ..Typing::default() };
    for var in (0..count).map(Var::new) {
        let reached = probed.operands[var].filter(|&(block, _)| probed.analysis.is_reached(block));
        let ty = reached.map_or(Type::BOTTOM, |(block, operand)| probed.analysis.at(vm, block, operand).ty());
        typing.vars[var] = Some(vm.types.subtract(ty, Type::UNSET));
    }
    Ok(typing)
}

fn probe_draft(vm: &Vm, draft: &Draft) -> Outcome<Probed> {
    let ir = draft.checked(vm)?;
    // Code after inlining belongs to no method, but knows the types of its parameters.
    let declared: Option<Box<[Type]>> = draft.code().params().iter().map(|&param| draft.types.vars[param]).collect();
    let unbound = declared
        .filter(|types| draft.subject.is_none() && !types.is_empty())
        .map(|types| Subject { found: None, types });
    probe(vm, ir, draft.fitting_subject(vm).or(unbound.as_ref()))
}

/// The method that a plain call runs with no hook in between, and its transformed code.
fn callee_of(vm: &Vm, draft: &Draft, variable: Value) -> Outcome<Option<(Subject, Ir)>> {
    let var = draft.var(vm, variable)?;
    let Op::Call { reach: reach @ (Reach::Seen | Reach::Quiet), passing: None } = draft.code().vars[var].op else {
        return Ok(None);
    };
    let probed = probe_draft(vm, draft)?;
    let Some((block, call)) = probed.statement(var) else { return Ok(None) };
    let args = &probed.ir.vars[call].args[..draft.code().vars[var].args.len()];
    let known: Option<Vec<Type>> = probed.analysis.all_at(vm, block, args).iter().map(|arg| arg.leaf(vm)).collect();
    let Some(mut types) = known else { return Ok(None) };
    types.extend(draft.fitting_subject(vm).and_then(|subject| Parts::of_types(vm, &subject.types).context));

    let world = vm.world();
    let Dispatch::Found(found) = vm.dispatch(&dispatch_types(vm, &types, world)?, false, world)? else {
        return Ok(None);
    };
    if vm.method(found.method).primitive || hooks_around(vm, &types, reach, Some(&found), world)?.is_some() {
        return Ok(None);
    }
    let subject = Subject { found: Some(found), types: types.into() };
    match transformed_code(vm, &subject) {
        Ok(ir) => Ok(ir.map(|ir| (subject, ir))),
        // That is for the call to report, if it is ever made.
        Err(thrown) => vm.discard_exception(thrown).map(|()| None),
    }
}

fn effects_of(vm: &Vm, draft: &Draft, variable: Value) -> Outcome<EffectSet> {
    let var = draft.var(vm, variable)?;
    Ok(match draft.code().vars[var].op {
        Op::Param | Op::Copy | Op::StaticParam(_) | Op::Keywords => EffectSet::PURE,
        Op::Load(_) => EffectSet::READS,
        Op::Store(_) => EffectSet { writes: true, ..EffectSet::PURE },
        Op::Defined(_) => EffectSet::THROWS,
        _ => {
            let probed = probe_draft(vm, draft)?;
            let Some(statement) = probed.statement(var) else { return Ok(EffectSet::ANYTHING) };
            let mut followed = Followed { versions: &probed.versions, counted: FxHashSet::default() };
            statement_effects(vm, &probed.ir, &probed.analysis, statement, &mut followed)?
        }
    })
}

fn mutations(vm: &Vm, args: &[Value]) -> Outcome<Value> {
    let draft = Draft::of(vm, args[0])?;
    let variables = vm.as_array(args[1]).expect("the signature asks for an array").items()?.to_vec();
    let probed = probe_draft(vm, &draft)?;
    let mut mutations = Mutations::new(vm, &probed.versions);
    let mut answers = Vec::new();
    for variable in variables {
        let var = draft.var(vm, variable)?;
        answers.push(match (&draft.code().vars[var].op, probed.statement(var)) {
            (Op::Param | Op::Copy | Op::StaticParam(_) | Op::Keywords | Op::Load(_) | Op::Defined(_), _) => {
                [false, false]
            }
            (Op::Store(_), _) | (_, None) => [true, false],
            (_, Some((block, _))) if !probed.analysis.is_reached(block) => [false, false],
            (_, Some((block, var))) => {
                let summary = mutations.of_statement(&probed, block, var)?;
                [summary.changes != 0, summary.result == 0]
            }
        });
    }
    let pairs: Vec<Value> = answers.into_iter().map(|answer| vm.tuple(&answer.map(Value::bool))).collect();
    vm.vector(Type::ANY, &pairs)
}

fn statement_effects(
    vm: &Vm,
    ir: &Ir,
    analysis: &Analysis,
    (block, var): (Block, Var),
    followed: &mut Followed,
) -> Outcome<EffectSet> {
    vm.check_stack()?;
    let Some(Resolution::Cases(cases)) = analysis.resolution(var) else {
        return Ok(analysis.effects(vm, ir, block, var));
    };
    let args = analysis.all_at(vm, block, &ir.vars[var].args);
    let mut all = EffectSet::PURE;
    for case in cases.iter() {
        all = either(
            all,
            match &case.callee {
                Callee::Primitive(forwarding) => {
                    let passed = |&operand: &Operand| match operand {
                        Operand::Var(position) => args[position.index()].meet(vm, case.types[position.index()]),
                        Operand::Const(value) => Lattice::Const(value),
                    };
                    primitive_effects(vm, forwarding.primitive, &forwarding.args.iter().map(passed).collect::<Vec<_>>())
                }
                &Callee::Version(version) if followed.counted.insert(version) => {
                    version_effects(vm, version, followed)?
                }
                Callee::Version(_) => EffectSet::PURE,
                Callee::Host(_) | Callee::Dynamic => EffectSet::ANYTHING,
            },
        );
    }
    Ok(all)
}

fn version_effects(vm: &Vm, id: VersionId, followed: &mut Followed) -> Outcome<EffectSet> {
    let version = followed.versions.get(id);
    let mut all = EffectSet::PURE;
    let ir = in_ssa(vm, vm.specializations.get(version.specialization))?;
    let analysis = analyze_for_script(vm, followed.versions, &ir, &version.params)?;
    for (block, data) in ir.blocks.iter().filter(|&(block, _)| analysis.is_reached(block)) {
        // Inference doesn't follow the calls on the way to a `throw`. The library's only build the exception.
        if analysis.is_throwing(block) && !vm.properties(ir.origin.module).is_trusted {
            return Ok(EffectSet::ANYTHING);
        }
        all.throws |= analysis.is_throwing(block)
            || matches!(data.exit, Exit::Branch { condition, .. } if analysis.at(vm, block, condition).ty() != Type::BOOL);
        for &var in data.statements.iter().filter(|_| !analysis.is_throwing(block)) {
            all = either(all, statement_effects(vm, &ir, &analysis, (block, var), followed)?);
        }
    }
    Ok(all)
}

fn either(a: EffectSet, b: EffectSet) -> EffectSet {
    EffectSet { reads: a.reads || b.reads, writes: a.writes || b.writes, throws: a.throws || b.throws }
}

fn inline(vm: &Vm, args: &[Value]) -> Outcome<Value> {
    let mut draft = Draft::of(vm, args[0])?;
    let Some((subject, mut callee)) = callee_of(vm, &draft, args[1])? else { return Ok(Value::bool(false)) };
    let call = draft.var(vm, args[1])?;
    let found = subject.found.as_ref().expect("a callee is a method");
    fill_static_params(vm, &mut callee, Some(found));
    if vm.method(found.method).variadic {
        pack_variable_arguments(&mut callee, draft.code().vars[call].args.len());
    }
    for statement in callee.vars.values_mut().filter(|statement| matches!(statement.op, Op::Keywords)) {
        statement.op = Op::Copy;
        statement.args.push(Operand::Const(Value::EMPTY_NAMED_TUPLE));
    }
    draft.inline(vm, call, callee)?;
    draft.infer(vm).map(|()| Value::bool(true))
}
