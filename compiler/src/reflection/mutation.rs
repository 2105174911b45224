//! Which statements of a script's IR may change what existed before them, and which give objects that are new.
//!
//! A call that fills an array of its own writes to memory, but nothing else can notice. To tell such calls apart, each
//! value gets the set of parameters whose objects it may lead to, and each function the set that it may write through.
//! What is read from a mutable object may be anything.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Exit, Ir, Op, Operand, Var};
use fourtrack_runtime::primitives::{ArrayOp, THROW};
use fourtrack_runtime::{Intrinsic, Outcome, Primitive, Type};
use rustc_hash::FxHashMap;

use super::typing::{Probed, analyze_for_script};
use crate::Vm;
use crate::infer::{Analysis, Callee, Lattice, Resolution, VersionId, Versions, in_ssa, primitive_effects};

/// A bit for each parameter. The last stands for all further ones, and for anything else that existed before the call.
type Origins = u64;

const NEW: Origins = 0;
const UNKNOWN: Origins = 1 << 63;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Summary {
    /// What it may write to.
    pub changes: Origins,
    /// What its result may lead to.
    pub result: Origins,
}

const ANYTHING: Summary = Summary { changes: UNKNOWN, result: UNKNOWN };

impl Summary {
    fn or(self, other: Summary) -> Summary {
        Summary { changes: self.changes | other.changes, result: self.result | other.result }
    }

    /// For a call whose arguments have these origins.
    fn applied_to(self, args: &[Origins]) -> Summary {
        let substituted = |origins: Origins| {
            let passed = args.iter().take(63).enumerate().filter(|&(index, _)| origins >> index & 1 == 1);
            passed.fold(origins & UNKNOWN, |all, (_, arg)| all | arg)
        };
        Summary { changes: substituted(self.changes), result: substituted(self.result) }
    }
}

pub(super) struct Mutations<'a> {
    vm: &'a Vm,
    versions: &'a Versions,
    /// There is none while a version is being looked at. Recursion then gets the guess.
    known: FxHashMap<VersionId, Option<Summary>>,
    guesses: FxHashMap<VersionId, Summary>,
}

impl<'a> Mutations<'a> {
    pub fn new(vm: &'a Vm, versions: &'a Versions) -> Mutations<'a> {
        Mutations { vm, versions, known: FxHashMap::default(), guesses: FxHashMap::default() }
    }

    /// The summary of one statement, to which all its operands existed before.
    pub fn of_statement(&mut self, probed: &Probed, block: Block, var: Var) -> Outcome<Summary> {
        loop {
            let guesses = self.guesses.clone();
            let summary = self.statement(&probed.ir, &probed.analysis, block, var, &|_| UNKNOWN)?;
            if self.guesses == guesses {
                return Ok(summary);
            }
            self.known.clear();
        }
    }

    fn version(&mut self, id: VersionId) -> Outcome<Summary> {
        match self.known.get(&id) {
            Some(&Some(summary)) => return Ok(summary),
            Some(None) => return Ok(*self.guesses.entry(id).or_default()),
            None => self.known.insert(id, None),
        };
        let vm = self.vm;
        vm.check_stack()?;
        let version = self.versions.get(id);
        let ir = in_ssa(vm, vm.specializations.get(version.specialization))?;
        let analysis = analyze_for_script(vm, self.versions, &ir, &version.params)?;
        let summary = self.function(&ir, &analysis)?;
        self.guesses.entry(id).and_modify(|guess| *guess = guess.or(summary));
        self.known.insert(id, Some(summary));
        Ok(summary)
    }

    fn function(&mut self, ir: &Ir, analysis: &Analysis) -> Outcome<Summary> {
        let mut origins: SecondaryMap<Var, Origins> = SecondaryMap::new();
        for (index, &param) in ir.params().iter().enumerate() {
            origins[param] = 1 << index.min(63);
        }
        let mut summary = Summary::default();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (block, data) in ir.blocks.iter().filter(|&(block, _)| analysis.is_reached(block)) {
                // Inference doesn't follow the calls on the way to a `throw`. The library's only build the exception.
                if analysis.is_throwing(block) && !self.vm.properties(ir.origin.module).is_trusted {
                    return Ok(ANYTHING);
                }
                for &var in data.statements.iter().filter(|_| !analysis.is_throwing(block)) {
                    let found = self.statement(ir, analysis, block, var, &|var| origins[var])?;
                    summary.changes |= found.changes;
                    origins[var] |= found.result;
                }
                for edge in data.edges() {
                    for (&param, &arg) in ir.blocks[edge.target].params.iter().zip(&edge.args) {
                        let passed = self.origins_of(analysis, arg, &|var| origins[var]);
                        has_grown |= passed & !origins[param] != 0 && edge.target <= block;
                        origins[param] |= passed;
                    }
                }
                if let Exit::Return(value) = data.exit {
                    summary.result |= self.origins_of(analysis, value, &|var| origins[var]);
                }
            }
        }
        Ok(summary)
    }

    fn origins_of(&self, analysis: &Analysis, operand: Operand, of_var: &dyn Fn(Var) -> Origins) -> Origins {
        let vm = self.vm;
        let is_plain =
            |&ty: &Type| ty == Type::STRING || !vm.layout(ty).is_mutable() && !vm.layout(ty).has_references();
        match analysis.of(operand).leaves(vm).is_some_and(|types| types.iter().all(is_plain)) {
            true => NEW,
            false => operand.var().map_or(UNKNOWN, of_var),
        }
    }

    fn statement(
        &mut self,
        ir: &Ir,
        analysis: &Analysis,
        block: Block,
        var: Var,
        of_var: &dyn Fn(Var) -> Origins,
    ) -> Outcome<Summary> {
        let statement = &ir.vars[var];
        let origins: Vec<Origins> = statement.args.iter().map(|&arg| self.origins_of(analysis, arg, of_var)).collect();
        let known = analysis.all_at(self.vm, block, &statement.args);
        match (&statement.op, analysis.resolution(var)) {
            (Op::Copy | Op::Narrow(_) | Op::Defined(_), _) => Ok(Summary { changes: NEW, result: origins[0] }),
            (Op::Global(_), _) => Ok(Summary { changes: NEW, result: UNKNOWN }),
            (Op::Primitive(primitive), _) => Ok(self.primitive(primitive, &known, &origins)),
            (Op::Call { .. }, Some(resolution)) => self.call(resolution, &known, &origins),
            _ => Ok(ANYTHING),
        }
    }

    fn call(&mut self, resolution: &Resolution, known: &[Lattice], origins: &[Origins]) -> Outcome<Summary> {
        let cases = match resolution {
            Resolution::Cases(cases) => cases,
            Resolution::Spread(spread) => {
                let Some(resolution) = &spread.resolution else { return Ok(ANYTHING) };
                let mut spread_origins: Vec<Origins> = spread.positional.iter().map(|it| origins[it.operand]).collect();
                let keywords = spread
                    .keywords
                    .iter()
                    .map(|(_, items)| items.iter().fold(NEW, |all, it| all | origins[it.operand]));
                spread_origins.extend(keywords.chain(spread.context.map(|it| origins[it.operand])));
                return self.call(resolution, &vec![Lattice::ANY; spread_origins.len()], &spread_origins);
            }
        };
        let mut all = Summary::default();
        for case in cases.iter() {
            let found = match &case.callee {
                Callee::Primitive(forwarding) => {
                    let passed = |&operand: &Operand| match operand {
                        Operand::Var(at) => {
                            let at = at.as_u32() as usize;
                            (known[at].meet(self.vm, case.types[at]), origins[at])
                        }
                        Operand::Const(value) => (Lattice::Const(value), UNKNOWN),
                    };
                    let (known, origins): (Vec<Lattice>, Vec<Origins>) = forwarding.args.iter().map(passed).unzip();
                    self.primitive(forwarding.primitive, &known, &origins)
                }
                &Callee::Version(id) => self.version(id)?.applied_to(origins),
                Callee::Host(_) | Callee::Dynamic => ANYTHING,
            };
            all = all.or(found);
        }
        Ok(all)
    }

    fn primitive(&self, primitive: &'static Primitive, known: &[Lattice], origins: &[Origins]) -> Summary {
        let vm = self.vm;
        let all = origins.iter().fold(NEW, |all, origin| all | origin);
        let giving = |result| Summary { changes: NEW, result };
        let is_immutable = |operand: &Lattice| {
            operand.leaves(vm).is_some_and(|types| types.iter().all(|&ty| !vm.layout(ty).is_mutable()))
        };
        let is_array = |operand: &Lattice| vm.types.is_subtype(operand.ty(), Type::ARRAY);
        let makes_mutable =
            || known[0].as_type(vm).is_some_and(|ty| vm.types.is_leaf(ty) && vm.layout(ty).is_mutable());
        match primitive.intrinsic {
            Intrinsic::Array(ArrayOp::New) | Intrinsic::Hint(_) => giving(NEW),
            Intrinsic::NewStruct if makes_mutable() => giving(NEW),
            Intrinsic::NewStruct | Intrinsic::Closure => {
                giving(origins[1..].iter().fold(NEW, |all, origin| all | origin))
            }
            Intrinsic::GetField if is_immutable(&known[0]) => giving(origins[0]),
            Intrinsic::GetField | Intrinsic::Array(ArrayOp::Get) | Intrinsic::Ephemeron => giving(UNKNOWN),
            Intrinsic::SetField => Summary { changes: origins[0], result: all },
            // A primitive on arrays changes at most the first, and then says so by its name.
            _ if primitive.name.ends_with('!') && known.first().is_some_and(is_array) => {
                Summary { changes: origins[0], result: origins[0] }
            }
            _ if primitive.name.starts_with("array_") => {
                Summary { changes: if primitive.name.ends_with('!') { origins[0] } else { NEW }, result: origins[0] }
            }
            Intrinsic::ReturnType => giving(NEW),
            _ if *primitive == THROW => giving(NEW),
            _ => match primitive_effects(vm, primitive, known) {
                effects if effects.writes => ANYTHING,
                effects => giving(if effects.reads { UNKNOWN } else { all }),
            },
        }
    }
}
