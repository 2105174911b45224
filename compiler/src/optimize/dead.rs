//! Drops the statements and block parameters that nothing needs, also where they only feed each other in a loop.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::Runtime;
use fourtrack_runtime::ir::{Exit, Ir, Op, Operand, Var};

use crate::infer::Analysis;

pub(super) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> bool {
    let mut passed_to: SecondaryMap<Var, Vec<Var>> = SecondaryMap::new();
    let mut waiting: Vec<Var> = ir.params().to_vec();
    for (block, data) in ir.blocks.iter() {
        for edge in data.edges() {
            let pairs = ir.blocks[edge.target].params.iter().zip(&edge.args);
            for (&param, arg) in pairs {
                passed_to[param].extend(arg.var());
            }
        }
        if let Exit::Branch { condition: Operand::Var(var), .. } | Exit::Return(Operand::Var(var)) = data.exit {
            waiting.push(var);
        }
        waiting.extend(data.statements.iter().filter(|&&var| !analysis.effects(rt, ir, block, var).is_removable()));
    }
    let mut needed: SecondaryMap<Var, bool> = SecondaryMap::new();
    while let Some(var) = waiting.pop() {
        if !std::mem::replace(&mut needed[var], true) {
            waiting.extend(ir.vars[var].args.iter().filter_map(|arg| arg.var()).chain(passed_to[var].iter().copied()));
        }
    }
    let mut changed = false;
    for data in ir.blocks.values_mut() {
        changed |=
            data.params.iter().chain(&data.statements).any(|&var| !needed[var] && !matches!(ir.vars[var].op, Op::Copy));
        data.statements.retain(|&var| needed[var]);
    }
    ir.retain_params(|_, param| needed[param]);
    changed
}
