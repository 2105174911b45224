//! Inference on a script's IR, and what scripts learn from it: types, callees and effects.
//!
//! Inference needs code that is bound and compact, which loses the numbers that a script knows. So each variable gets
//! a probe, a statement that carries its number along.
//!
//! Each question gets a search of its own, so that its answer doesn't depend on what has been compiled before.

use cranelift_entity::{EntityRef, SecondaryMap};
use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Operand, Place, Reach, Var, promote_slots};
use fourtrack_runtime::{Dispatch, Outcome, Runtime, Type, Value, primitives};
use rustc_hash::FxHashSet;

use super::Subject;
use super::draft::{Draft, Typing};
use crate::Vm;
use crate::calls::Parts;
use crate::infer::{
    Analysis, Callee, Conduct, Inference, Lattice, Reliance, Resolution, VersionId, Versions, conduct_of, in_ssa,
};
use crate::safepoints::reentrant;
use crate::specialize::{bind, fill_static_params, pack_variable_arguments};

primitives! {
    pub(crate) static PRIMITIVES with reentrant;
    INFER "ir_infer!" [Any] -> Is(Type::NOTHING), Any => |rt, a| Draft::of(rt, a[0])?.infer(rt).map(|()| Value::NOTHING);
    CALLEE "ir_callee" [Any, Any] -> Is(Type::ANY), Any => |rt, a| {
        let vm = Vm::of(rt);
        let found = vm.callee_of(&*Draft::of(rt, a[0])?, a[1])?;
        found.map_or(Ok(Value::NOTHING), |(subject, ir)| vm.draft_with_argument_types(ir, &subject).into_value(rt))
    };
    INLINE "ir_inline!" [Any, Any] -> Is(Type::BOOL), Any => inline;
    /// Whether the statement may read, write and throw.
    EFFECTS "ir_effects" [Any, Any] -> Is(Type::TUPLE), Any => |rt, a| {
        let Conduct { reads, writes, throws } = Vm::of(rt).effects_of(&*Draft::of(rt, a[0])?, a[1])?;
        Ok(rt.tuple(&[reads, writes, throws].map(Value::bool)))
    };
}

// Code that has these is only inferred, and never runs.
primitives! {
    #[allow(dead_code)] static UNLISTED with reentrant;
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

/// The callees of some code, and those whose conduct is counted already.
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

impl Vm {
    /// `ir` is valid, and not bound yet.
    pub(super) fn probe(&self, mut ir: Ir, subject: Option<&Subject>) -> Outcome<Probed> {
        for block in ir.blocks.keys() {
            let (params, statements) =
                (ir.blocks[block].params.clone(), std::mem::take(&mut ir.blocks[block].statements));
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
        if self.has_hook(&types, "optimize")? {
            let context = types.pop().expect("an overlay is active");
            types.push(self.context_for_typing(context)?);
        }
        bind(self, &mut ir, found, &types)?;
        promote_slots(self.limits(), &mut ir, true)?;

        let params: Vec<Lattice> = types.iter().map(|&ty| Lattice::of(self, ty)).collect();
        let versions = Versions::default();
        let analysis = self.analyze_for_script(&versions, &ir, &params)?;
        let mut operands = SecondaryMap::new();
        for (block, data) in ir.blocks.iter() {
            for probe in data.statements.iter().map(|&var| &ir.vars[var]) {
                if matches!(probe.op, Op::Primitive(primitive) if *primitive == PROBE) {
                    let number =
                        probe.args[0].constant().and_then(Value::as_int).expect("a probe starts with a number");
                    operands[Var::new(number as usize)] = Some((block, probe.args[1]));
                }
            }
        }
        Ok(Probed { ir, analysis, versions, operands })
    }

    fn analyze_for_script(&self, versions: &Versions, ir: &Ir, params: &[Lattice]) -> Outcome<Analysis> {
        let reliance = Reliance::new(self.world());
        let analyze = || Inference::new(self, versions, self.world(), &reliance).analyze(ir, params);
        self.on_compiler_stack(analyze).unwrap_or_else(|| Err(self.no_compiler_stack()))
    }

    pub(super) fn typing(&self, ir: Ir, subject: Option<&Subject>) -> Outcome<Typing> {
        let (count, probed) = (ir.vars.len(), self.probe(ir, subject)?);
        let mut typing = Typing { result: Some(probed.analysis.result.ty()), ..Typing::default() };
        for var in (0..count).map(Var::new) {
            let reached = probed.operands[var].filter(|&(block, _)| probed.analysis.is_reached(block));
            let ty = reached.map_or(Type::BOTTOM, |(block, operand)| probed.analysis.at(self, block, operand).ty());
            typing.vars[var] = Some(self.types.subtract(ty, Type::UNSET));
        }
        Ok(typing)
    }

    fn probe_draft(&self, draft: &Draft) -> Outcome<Probed> {
        self.probe(draft.checked(self)?, draft.fitting_subject(self))
    }

    /// The method that a plain call runs with no hook in between, and its transformed code.
    fn callee_of(&self, draft: &Draft, variable: Value) -> Outcome<Option<(Subject, Ir)>> {
        let var = draft.var(self, variable)?;
        let Op::Call { reach: reach @ (Reach::Seen | Reach::Quiet), passing: None } = draft.code().vars[var].op else {
            return Ok(None);
        };
        let probed = self.probe_draft(draft)?;
        let Some((block, call)) = probed.statement(var) else { return Ok(None) };
        let args = &probed.ir.vars[call].args[..draft.code().vars[var].args.len()];
        let known: Option<Vec<Type>> =
            probed.analysis.all_at(self, block, args).iter().map(|arg| arg.leaf(self)).collect();
        let Some(mut types) = known else { return Ok(None) };
        types.extend(draft.fitting_subject(self).and_then(|subject| Parts::of_types(self, &subject.types).context));

        let world = self.world();
        let Dispatch::Found(found) = self.dispatch(&self.dispatch_types(&types, world)?, false, world)? else {
            return Ok(None);
        };
        if self.method(found.method).primitive || self.hooks_around(&types, reach, Some(found.method), world)?.is_some()
        {
            return Ok(None);
        }
        let subject = Subject { found: Some(found), types: types.into() };
        match self.transformed_code(&subject) {
            Ok(ir) => Ok(ir.map(|ir| (subject, ir))),
            // That is for the call to report, if it is ever made.
            Err(thrown) => self.discard_exception(thrown).map(|()| None),
        }
    }

    fn effects_of(&self, draft: &Draft, variable: Value) -> Outcome<Conduct> {
        let var = draft.var(self, variable)?;
        Ok(match draft.code().vars[var].op {
            Op::Param | Op::Copy | Op::StaticParam(_) | Op::Keywords => Conduct::PURE,
            Op::Load(_) => Conduct::READS,
            Op::Store(_) => Conduct { writes: true, ..Conduct::PURE },
            Op::Defined(_) => Conduct::THROWS,
            _ => {
                let probed = self.probe_draft(draft)?;
                let Some(statement) = probed.statement(var) else { return Ok(Conduct::ANYTHING) };
                let mut followed = Followed { versions: &probed.versions, counted: FxHashSet::default() };
                self.conduct_of_statement(&probed.ir, &probed.analysis, statement, &mut followed)?
            }
        })
    }

    fn conduct_of_statement(
        &self,
        ir: &Ir,
        analysis: &Analysis,
        (block, var): (Block, Var),
        followed: &mut Followed,
    ) -> Outcome<Conduct> {
        self.check_stack()?;
        let Some(Resolution::Cases(cases)) = analysis.resolution(var) else {
            return Ok(analysis.conduct(self, ir, block, var));
        };
        let (args, mut all) = (analysis.all_at(self, block, &ir.vars[var].args), Conduct::PURE);
        for case in cases.iter() {
            all = either(
                all,
                match &case.callee {
                    Callee::Primitive(forwarding) => {
                        let passed = |&operand: &Operand| match operand {
                            Operand::Var(position) => args[position.index()].meet(self, case.types[position.index()]),
                            Operand::Const(value) => Lattice::Const(value),
                        };
                        conduct_of(self, forwarding.primitive, &forwarding.args.iter().map(passed).collect::<Vec<_>>())
                    }
                    &Callee::Version(version) if followed.counted.insert(version) => {
                        self.conduct_of_version(version, followed)?
                    }
                    Callee::Version(_) => Conduct::PURE,
                    Callee::Host(_) | Callee::Dynamic => Conduct::ANYTHING,
                },
            );
        }
        Ok(all)
    }

    fn conduct_of_version(&self, id: VersionId, followed: &mut Followed) -> Outcome<Conduct> {
        let (version, mut all) = (followed.versions.get(id), Conduct::PURE);
        let ir = in_ssa(self, self.specialization(version.specialization))?;
        let analysis = self.analyze_for_script(followed.versions, &ir, &version.params)?;
        for (block, data) in ir.blocks.iter().filter(|&(block, _)| analysis.is_reached(block)) {
            // Inference doesn't follow the calls on the way to a `throw`. The library's only build the exception.
            if analysis.is_doomed(block) && !self.is_library(ir.origin.module) {
                return Ok(Conduct::ANYTHING);
            }
            all.throws |= analysis.is_doomed(block)
                || matches!(data.exit, Exit::Branch { condition, .. } if analysis.at(self, block, condition).ty() != Type::BOOL);
            for &var in data.statements.iter().filter(|_| !analysis.is_doomed(block)) {
                all = either(all, self.conduct_of_statement(&ir, &analysis, (block, var), followed)?);
            }
        }
        Ok(all)
    }
}

fn either(a: Conduct, b: Conduct) -> Conduct {
    Conduct { reads: a.reads || b.reads, writes: a.writes || b.writes, throws: a.throws || b.throws }
}

fn inline(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let (vm, mut draft) = (Vm::of(rt), Draft::of(rt, args[0])?);
    let Some((subject, mut callee)) = vm.callee_of(&draft, args[1])? else { return Ok(Value::bool(false)) };
    let (call, found) = (draft.var(rt, args[1])?, subject.found.as_ref().expect("a callee is a method"));
    fill_static_params(&vm, &mut callee, Some(found));
    if rt.method(found.method).variadic {
        pack_variable_arguments(&mut callee, draft.code().vars[call].args.len());
    }
    for statement in callee.vars.values_mut().filter(|statement| matches!(statement.op, Op::Keywords)) {
        statement.op = Op::Copy;
        statement.args.push(Operand::Const(Value::EMPTY_NAMED_TUPLE));
    }
    draft.inline(rt, call, callee)?;
    draft.infer(rt).map(|()| Value::bool(true))
}
