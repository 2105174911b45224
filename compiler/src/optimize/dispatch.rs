//! Turns calls into primitives and direct calls. A call on a small union is split into a case for each type,
//! and one on unknown types gets a guarded case for each list of types that the interpreter has met there.

use cranelift_entity::EntityRef;
use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Operands, Reach, Statement};
use fourtrack_runtime::primitives::{ISA, NEW_STRUCT};
use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Outcome, Type};

use crate::Vm;
use crate::code::{StatementBuilder, TypeProfile, cut_out, jump};
use crate::infer::{Analysis, Callee, Case, Inference, Lattice, Resolution, Spread, SpreadItem};

/// A case for each list of types that a call has met. They are given once, so that the call behind them stays as it is.
fn profiled_cases(
    inference: Inference,
    profile: &mut TypeProfile,
    call: &Statement,
    known: &[Lattice],
    reach: Reach,
) -> Outcome<Vec<Case>> {
    let mut cases = Vec::new();
    for types in profile.take_lists(inference.vm, call, known) {
        let callee = inference.callee_for(&types, reach)?;
        cases.extend((!matches!(callee, Callee::Dynamic)).then_some(Case { types: types.into(), callee }));
    }
    Ok(cases)
}

pub(super) fn run(inference: Inference, ir: &mut Ir, analysis: &Analysis, profile: &mut TypeProfile) -> Outcome<bool> {
    let vm = inference.vm;
    let mut changed = false;
    for block in ir.blocks.keys() {
        // From the end, so that cutting the block leaves the indices that are still to come as they are.
        for index in (0..ir.blocks[block].statements.len()).rev() {
            let var = ir.blocks[block].statements[index];
            let call = &ir.vars[var];
            let Op::Call { reach, ref passing } = call.op else { continue };
            let site = Site { vm, analysis, block, index, reach, known: &analysis.all_at(vm, block, &call.args) };
            match analysis.resolution(var) {
                _ if site.known.iter().any(Lattice::is_bottom) => continue,
                _ if analysis.host_function(var).is_some() => continue,
                Some(Resolution::Spread(spread)) => site.replace(ir, |code, args| site.plain_call(code, args, spread)),
                Some(Resolution::Cases(cases)) if cases.len() == 1 => {
                    site.replace(ir, |code, args| site.direct(code, args, &cases[0]))
                }
                Some(Resolution::Cases(cases)) => {
                    let mut cases: Vec<_> =
                        cases.iter().map(|case| (case, profile.never_met(call, &case.types))).collect();
                    cases.sort_by_key(|&(_, is_cold)| is_cold);
                    site.split(ir, &cases, true)
                }
                None if passing.is_some() || analysis.is_throwing(block) || !analysis.is_settled(var) => continue,
                None => match profiled_cases(inference, profile, call, site.known, reach)? {
                    cases if cases.is_empty() => continue,
                    cases => site.split(ir, &cases.iter().map(|case| (case, false)).collect::<Vec<_>>(), false),
                },
            }
            changed = true;
        }
    }
    Ok(changed)
}

struct Site<'a> {
    vm: &'a Vm,
    analysis: &'a Analysis,
    block: Block,
    index: usize,
    reach: Reach,
    known: &'a [Lattice],
}

impl Site<'_> {
    fn replace(&self, ir: &mut Ir, build: impl FnOnce(&mut StatementBuilder, &[Operand]) -> (Op, Operands)) {
        let var = ir.blocks[self.block].statements[self.index];
        let mut made = Vec::new();
        let args = ir.vars[var].args.clone();
        let place = ir.vars[var].place;
        let (op, args) = build(&mut StatementBuilder { ir, made: &mut made, place }, &args);
        ir.replace(var, op, &args);
        ir.blocks[self.block].statements.splice(self.index..self.index, made);
    }

    fn plain_call(&self, code: &mut StatementBuilder, args: &[Operand], spread: &Spread) -> (Op, Operands) {
        let fetch = |code: &mut StatementBuilder, source: &SpreadItem| {
            source.item.map_or(args[source.operand], |item| code.field(args[source.operand], item))
        };
        let mut plain: Operands = spread.positional.iter().map(|source| fetch(code, source)).collect();
        if let Some((ty, sources)) = &spread.keywords {
            let constant = |ty: Type| Operand::Const(self.vm.type_value(ty));
            let items: Operands =
                [constant(*ty)].into_iter().chain(sources.iter().map(|source| fetch(code, source))).collect();
            let tuple = code.primitive(&NEW_STRUCT, &items);
            plain.push(
                code.primitive(&NEW_STRUCT, &[constant(self.vm.types.instance(TypeName::KEYWORDS, &[*ty])), tuple]),
            );
        }
        plain.extend(spread.context.map(|source| args[source.operand]));
        (Op::call(self.reach), plain)
    }

    /// The call for arguments that have been found to be of the case's types.
    fn direct(&self, code: &mut StatementBuilder, args: &[Operand], case: &Case) -> (Op, Operands) {
        let narrowed = |(&arg, &ty): (&Operand, &Type)| match self.analysis.of(arg).is_within(self.vm, ty) {
            true => arg,
            false => code.emit(Op::Narrow(ty), &[arg]),
        };
        let args: Operands = args.iter().zip(&case.types).map(narrowed).collect();
        match &case.callee {
            Callee::Primitive(forwarding) => {
                let passed =
                    forwarding.args.iter().map(|&arg| arg.var().map_or(arg, |position| args[position.index()]));
                (Op::Primitive(forwarding.primitive), passed.collect())
            }
            Callee::Version(id) => (Op::Invoke(id.as_u32()), args[..self.vm.versions.get(*id).params.len()].into()),
            Callee::Host(_) | Callee::Dynamic => (Op::call(self.reach), args),
        }
    }

    /// Each case comes with whether it is cold. Unless they are `complete`, the call itself follows them.
    fn split(&self, ir: &mut Ir, cases: &[(&Case, bool)], complete: bool) {
        let (call, rest) = cut_out(ir, self.block, self.index);
        let new_block = |ir: &mut Ir| ir.add_block(ir.blocks[self.block].handler.clone());
        let mut current = self.block;
        for (number, &(case, is_cold)) in cases.iter().enumerate() {
            let next = new_block(ir);
            let is_last = complete && number + 1 == cases.len();
            for (position, &ty) in
                case.types.iter().enumerate().filter(|&(at, &ty)| !is_last && self.known[at].ty() != ty)
            {
                let test = [call.args[position], Operand::Const(self.vm.type_value(ty))];
                let condition = ir.push(current, Op::Primitive(&ISA), &test, call.place).into();
                let passed = new_block(ir);
                ir.finish(
                    current,
                    Exit::Branch { condition, then: Edge::to(passed), otherwise: Edge::to(next) },
                    call.place,
                );
                current = passed;
            }
            let mut made = Vec::new();
            let mut code = StatementBuilder { ir, made: &mut made, place: call.place };
            let (op, args) = self.direct(&mut code, &call.args, case);
            let result = code.emit(op, &args);
            ir.blocks[current].statements.extend(made);
            ir.blocks[current].is_cold |= is_cold;
            ir.finish(current, jump(rest, &[result]), call.place);
            current = next;
        }
        if complete {
            return ir.finish(current, Exit::Unreachable, call.place);
        }
        ir.blocks[current].is_cold = true;
        let result = ir.push(current, call.op, &call.args, call.place);
        ir.finish(current, jump(rest, &[result.into()]), call.place);
    }
}
