//! Inference within one IR: follows the edges that can be taken until nothing more is learned.

use std::collections::BTreeSet;

use cranelift_entity::{EntityRef, SecondaryMap};
use fourtrack_runtime::ir::{Annotations, Block, Edge, Exit, Ir, Op, Operand, Var};
use fourtrack_runtime::primitives::THROW;
use fourtrack_runtime::{BindingId, MethodId, Outcome, Resolved, Runtime, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lattice::join_types;
use super::primitives::primitive_effects;
use super::{Callee, Case, EffectSet, Inference, Lattice, Resolution, VersionId};
use crate::code::Fact;

/// Only the latest tests are remembered, which keeps long chains of them linear.
const MOST_REFINEMENTS: usize = 24;
/// Nearly all code has settled after so many passes over its blocks.
const USUAL_SWEEPS: usize = 4;

/// What the tests on the way to some place have shown.
type Refinements = SmallVec<[(Var, Type); 2]>;
type KnownArguments = SmallVec<[Lattice; 4]>;

/// What a `Bool` tells about another value.
#[derive(Clone, Copy)]
pub(super) enum Test {
    Type { subject: Var, then: Type, otherwise: Type },
    Not(Var),
}

impl Test {
    pub fn negated(self) -> Test {
        match self {
            Test::Type { subject, then, otherwise } => Test::Type { subject, then: otherwise, otherwise: then },
            Test::Not(_) => unreachable!("only tests of types are negated"),
        }
    }

    /// Replaces the position of an operand by that operand.
    pub fn about(mut self, operands: &[Operand]) -> Option<Test> {
        let (Test::Type { subject, .. } | Test::Not(subject)) = &mut self;
        *subject = operands[subject.index()].var()?;
        Some(self)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Analysis {
    values: SecondaryMap<Var, Lattice>,
    /// `None` for a block that is never reached.
    entries: SecondaryMap<Block, Option<Refinements>>,
    resolutions: FxHashMap<Var, Resolution>,
    tests: FxHashMap<Var, Test>,
    /// The blocks that can only end by throwing.
    throwing: SecondaryMap<Block, bool>,
    /// The statements that may run in a later world.
    unsettled: SecondaryMap<Var, bool>,
    pub result: Lattice,
}

impl Analysis {
    /// What holds for a value wherever it is used.
    pub fn of(&self, operand: Operand) -> Lattice {
        match operand {
            Operand::Var(var) => self.values[var].clone(),
            Operand::Const(value) => Lattice::Const(value),
        }
    }

    /// What holds for a value within a block.
    pub fn at(&self, rt: &Runtime, block: Block, operand: Operand) -> Lattice {
        self.refined(rt, self.entries[block].as_deref().unwrap_or_default(), operand)
    }

    pub fn all_at(&self, rt: &Runtime, block: Block, operands: &[Operand]) -> KnownArguments {
        operands.iter().map(|&operand| self.at(rt, block, operand)).collect()
    }

    fn refined(&self, rt: &Runtime, refinements: &[(Var, Type)], operand: Operand) -> Lattice {
        match refinements.iter().find(|(var, _)| operand.var() == Some(*var)) {
            Some(&(var, ty)) => self.values[var].meet(rt, ty),
            None => self.of(operand),
        }
    }

    pub fn is_reached(&self, block: Block) -> bool {
        self.entries[block].is_some()
    }

    pub fn is_throwing(&self, block: Block) -> bool {
        self.throwing[block]
    }

    /// Whether a statement runs in the world that it was inferred for.
    pub fn is_settled(&self, var: Var) -> bool {
        !self.unsettled[var]
    }

    pub fn resolution(&self, var: Var) -> Option<&Resolution> {
        self.resolutions.get(&var)
    }

    pub(super) fn has_dynamic_calls(&self, ir: &Ir) -> bool {
        let usual = ir.blocks.iter().filter(|&(block, _)| self.is_reached(block) && !self.is_throwing(block));
        let is_dynamic = |&var: &Var| {
            matches!(ir.vars[var].op, Op::Call { .. })
                && !self.values[var].is_bottom()
                && self.resolution(var).is_none()
        };
        usual.flat_map(|(_, data)| &data.statements).any(is_dynamic)
    }

    /// The function of the host that a call is known to run.
    pub fn host_function(&self, var: Var) -> Option<MethodId> {
        let Resolution::Cases(cases) = self.resolution(var)? else { return None };
        if let [Case { callee: Callee::Host(method), .. }] = cases[..] { Some(method) } else { None }
    }

    pub fn effects(&self, rt: &Runtime, ir: &Ir, block: Block, var: Var) -> EffectSet {
        match ir.vars[var].op {
            Op::Param | Op::Copy | Op::Narrow(_) => EffectSet::PURE,
            Op::Defined(_) => EffectSet::THROWS,
            Op::Global(_) => EffectSet { reads: true, ..EffectSet::THROWS },
            Op::Primitive(primitive) => primitive_effects(rt, primitive, &self.all_at(rt, block, &ir.vars[var].args)),
            _ => EffectSet::ANYTHING,
        }
    }

    /// What holds after a branch at the end of `block` has gone one way, unless it can't go that way.
    fn after_branch(&self, rt: &Runtime, block: Block, condition: Operand, mut answer: bool) -> Option<Refinements> {
        let known = self.at(rt, block, condition);
        if known == Lattice::Const(Value::bool(!answer)) || known.meet(rt, Type::BOOL).is_bottom() {
            return None;
        }
        let mut refinements = self.entries[block].clone()?;
        let mut test = condition.var().filter(|_| known.as_const().is_none()).and_then(|var| self.tests.get(&var));
        while let Some(Test::Not(inner)) = test {
            test = self.tests.get(inner);
            answer = !answer;
        }
        if let Some(&Test::Type { subject, then, otherwise }) = test {
            let ty = self.at(rt, block, subject.into()).meet(rt, if answer { then } else { otherwise }).ty();
            refinements.retain(|(var, _)| *var != subject);
            if ty == Type::BOTTOM {
                return None;
            } else if ty != self.values[subject].ty() {
                refinements.truncate(MOST_REFINEMENTS);
                refinements.insert(0, (subject, ty));
            }
        }
        Some(refinements)
    }

    /// What holds for a value on one of the edges of a block's exit.
    pub fn on_edge(&self, rt: &Runtime, ir: &Ir, block: Block, edge: usize, operand: Operand) -> Lattice {
        match ir.blocks[block].exit {
            Exit::Branch { condition, .. } if condition == operand => Lattice::Const(Value::bool(edge == 0)),
            Exit::Branch { condition, .. } => {
                let refinements = self.after_branch(rt, block, condition, edge == 0);
                refinements.map_or(Lattice::BOTTOM, |refinements| self.refined(rt, &refinements, operand))
            }
            _ => self.at(rt, block, operand),
        }
    }

    /// Whether a branch at the end of `block` can go one way.
    pub fn may_branch(&self, rt: &Runtime, block: Block, condition: Operand, answer: bool) -> bool {
        self.after_branch(rt, block, condition, answer).is_some()
    }
}

impl Annotations for Analysis {
    fn type_of(&self, var: Var) -> Option<Type> {
        Some(self.values[var].ty())
    }
}

struct Flow<'a> {
    inference: Inference<'a>,
    ir: &'a Ir,
    analysis: Analysis,
    changes: SecondaryMap<Var, u8>,
    /// The arguments that each call was last looked at with.
    judged: SecondaryMap<Var, Option<KnownArguments>>,
    /// The blocks that had been passed when something was learned that they need to know.
    stale: BTreeSet<Block>,
}

impl<'a> Inference<'a> {
    /// The IR must be compact, and have no slots.
    pub fn analyze(self, ir: &'a Ir, params: &[Lattice]) -> Outcome<Analysis> {
        let mut analysis = Analysis { values: SecondaryMap::with_capacity(ir.vars.len()), ..Analysis::default() };
        for (&var, known) in ir.params().iter().zip(params) {
            analysis.values[var] = known.clone();
        }
        analysis.entries[Block::ENTRY] = Some(Refinements::new());
        analysis.throwing = self.throwing_blocks(ir)?;
        analysis.unsettled = unsettled_statements(ir);
        let changes = SecondaryMap::new();
        let judged = SecondaryMap::with_capacity(ir.vars.len());
        let mut flow = Flow { inference: self, ir, analysis, changes, judged, stale: BTreeSet::new() };
        for sweep in 1.. {
            flow.analysis.result = Lattice::BOTTOM;
            ir.blocks.keys().try_for_each(|block| flow.visit(block))?;
            match flow.stale.is_empty() {
                true => break,
                false if sweep < USUAL_SWEEPS => flow.stale.clear(),
                false => flow.chase_stale_blocks()?,
            }
        }
        Ok(flow.analysis)
    }

    fn throwing_blocks(self, ir: &Ir) -> Outcome<SecondaryMap<Block, bool>> {
        let throwers = [self.vm.base("throw")?, self.vm.base("error")?].map(Operand::Const);
        let mut throwing = SecondaryMap::new();
        for (block, data) in ir.blocks.iter().rev() {
            let throws = data.statements.iter().map(|&var| &ir.vars[var]).any(|statement| match statement.op {
                Op::Call { .. } => throwers.contains(&statement.args[0]),
                Op::Primitive(primitive) => *primitive == THROW,
                _ => false,
            });
            let leads_to_throw = data.exit.edges().count() > 0 && data.exit.edges().all(|edge| throwing[edge.target]);
            throwing[block] = block != Block::ENTRY && (throws || leads_to_throw);
        }
        Ok(throwing)
    }

    fn global(self, binding: BindingId) -> Outcome<Lattice> {
        let resolved = match self.vm.resolve_and_watch(binding, self.world) {
            Ok(resolved) => resolved,
            Err(thrown) => return self.vm.discard_exception(thrown).map(|()| Lattice::ANY),
        };
        self.dependencies.assumptions.add(Fact::Global(binding, resolved));
        Ok(match resolved {
            Resolved::Constant(value) => Lattice::Const(value),
            Resolved::Variable(_, ty) => Lattice::of(self.vm, ty),
            Resolved::Undefined => Lattice::ANY,
        })
    }
}

fn unsettled_statements(ir: &Ir) -> SecondaryMap<Var, bool> {
    let mut unsettled = SecondaryMap::new();
    let mut seen = SecondaryMap::<Block, bool>::new();
    let moves_on = |&var: &Var| matches!(ir.vars[var].op, Op::LatestWorld);
    let starts = ir.blocks.iter().filter_map(|(block, data)| Some((block, data.statements.iter().position(moves_on)?)));
    let mut waiting: Vec<(Block, usize)> = starts.collect();
    while let Some((block, first)) = waiting.pop() {
        for &var in ir.blocks[block].statements[first..].iter() {
            unsettled[var] = true;
        }
        let fresh = ir.blocks[block].edges().filter(|edge| !std::mem::replace(&mut seen[edge.target], true));
        waiting.extend(fresh.map(|edge| (edge.target, 0)));
    }
    unsettled
}

impl Flow<'_> {
    /// Visits only what lies downstream of a change. Each of many loops in a row may have to settle before the next
    /// is reached, and a whole sweep for each would take quadratic time.
    fn chase_stale_blocks(&mut self) -> Outcome<()> {
        let mut at = Block::ENTRY;
        while let Some(&block) = self.stale.range(at..).next().or(self.stale.first()) {
            self.inference.vm.check_stack()?;
            self.stale.remove(&block);
            self.visit(block)?;
            let later = self.ir.blocks[block].edges().map(|edge| edge.target).filter(|&target| target > block);
            self.stale.extend(later.filter(|&target| self.analysis.is_reached(target)));
            at = block;
        }
        Ok(())
    }

    fn visit(&mut self, block: Block) -> Outcome<()> {
        let rt = &self.inference.vm.rt;
        let data = &self.ir.blocks[block];
        rt.check_limits()?;
        let Some(refinements) = self.analysis.entries[block].clone() else { return Ok(()) };
        if let Some(handler) = &data.handler {
            self.follow(block, handler, refinements.clone());
        }
        for &var in &data.statements {
            self.analysis.values[var] = self.statement(block, var)?;
            if self.analysis.values[var].is_bottom() {
                return Ok(());
            }
        }
        match &data.exit {
            Exit::Jump(edge) => self.follow(block, edge, refinements),
            Exit::Branch { condition, then, otherwise } => {
                for (edge, answer) in [(then, true), (otherwise, false)] {
                    if let Some(refinements) = self.analysis.after_branch(rt, block, *condition, answer) {
                        self.follow(block, edge, refinements);
                    }
                }
            }
            Exit::Return(value) => {
                self.analysis.result = self.analysis.result.join(rt, &self.analysis.at(rt, block, *value))
            }
            Exit::Unreachable | Exit::Open => {}
        }
        Ok(())
    }

    fn follow(&mut self, from: Block, edge: &Edge, refinements: Refinements) {
        let rt = &self.inference.vm.rt;
        let analysis = &mut self.analysis;
        let args: KnownArguments = edge.args.iter().map(|&arg| analysis.refined(rt, &refinements, arg)).collect();
        let mut changed = false;
        for (&param, arg) in self.ir.blocks[edge.target].params.iter().zip(&args) {
            changed |= analysis.values[param].grow(rt, arg, &mut self.changes[param]);
        }
        let merged = match &analysis.entries[edge.target] {
            None => refinements,
            Some(earlier) => {
                let in_both = |&(var, ty): &(Var, Type)| {
                    let &(_, other) = refinements.iter().find(|(same, _)| *same == var)?;
                    Some((var, join_types(rt, ty, other)))
                };
                earlier.iter().filter_map(in_both).collect()
            }
        };
        changed |= analysis.entries[edge.target].as_ref() != Some(&merged);
        analysis.entries[edge.target] = Some(merged);
        self.stale.extend((changed && edge.target <= from).then_some(edge.target));
    }

    fn statement(&mut self, block: Block, var: Var) -> Outcome<Lattice> {
        let inference = self.inference;
        let statement = &self.ir.vars[var];
        let vm = inference.vm;
        let settled = self.analysis.is_settled(var);
        let args = self.analysis.all_at(vm, block, &statement.args);
        if self.judged[var].as_ref() == Some(&args) {
            return Ok(self.analysis.values[var].clone());
        }
        self.judged[var] = None;
        let verdict = match statement.op {
            _ if args.iter().any(Lattice::is_bottom) => Lattice::BOTTOM.into(),
            Op::Copy | Op::SetGlobal(_) => return Ok(args[0].clone()),
            Op::Narrow(ty) => return Ok(args[0].meet(vm, ty)),
            Op::Defined(_) => return Ok(args[0].meet(vm, vm.types.subtract(args[0].ty(), Type::UNSET))),
            Op::LatestWorld => return Ok(Lattice::Const(Value::NOTHING)),
            Op::Primitive(primitive) if settled || !primitive.contextual => inference.primitive(primitive, &args)?,
            Op::Global(binding) if settled => inference.global(binding)?.into(),
            Op::Invoke(id) => inference.invoke(inference.versions.get(VersionId::from_u32(id)), &args)?.into(),
            // Building an exception isn't worth loading and inferring all that prints its message.
            Op::Call { reach, ref passing }
                if settled
                    && self.analysis.throwing[block]
                    && inference.is_unobserved(vm.base("throw")?.ty(), reach, &args)? =>
            {
                let known = if passing.is_none() { inference.call_of_any_types(&args, reach)? } else { None };
                known.unwrap_or(Lattice::ANY.into())
            }
            Op::Call { reach, ref passing } if settled => inference.call(&args, reach, passing.as_deref())?,
            _ => return Ok(Lattice::ANY),
        };
        match verdict.test.and_then(|test| test.about(&statement.args)) {
            Some(test) => self.analysis.tests.insert(var, test),
            None => self.analysis.tests.remove(&var),
        };
        match verdict.resolution {
            Some(resolution) => self.analysis.resolutions.insert(var, resolution),
            None => self.analysis.resolutions.remove(&var),
        };
        self.judged[var] = Some(args);
        Ok(verdict.result)
    }
}
