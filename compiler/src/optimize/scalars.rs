//! Scalar replacement: tuples that meet at a block are passed item by item, and the fields of a mutable object
//! that never leaves the function become variables. Folding and the removal of dead code do the rest.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Ir, Op, Operand, Operands, Slot, Var, promote_slots};
use fourtrack_runtime::primitives::TUPLE;
use fourtrack_runtime::{Intrinsic, Outcome, Runtime, Storage};
use rustc_hash::FxHashMap;

use crate::code::{StatementBuilder, definition};
use crate::infer::{Analysis, assigned_field, constructed_type};

pub(super) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> Outcome<bool> {
    Ok(dissolve_objects(rt, ir, analysis)? || remake_first_tuples(rt, ir, analysis) | split_tuple_params(rt, ir))
}

fn items_in_sight(rt: &Runtime, ir: &Ir, operand: Operand) -> Option<Operands> {
    if let Operand::Const(value) = operand {
        return Some(rt.tuple_items(value)?.into_iter().map(|item| ir.constant(rt, item)).collect());
    }
    definition(ir, operand)
        .filter(|making| matches!(making.op, Op::Primitive(primitive) if *primitive == TUPLE))
        .map(|making| making.args.clone())
}

/// A loop that makes a small tuple for its next iteration may get the first one whole, as an argument.
/// That one is taken apart and made again, so that its items are in sight too.
fn remake_first_tuples(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> bool {
    let count = ir.vars.len();
    let mut is_made_in_loop: SecondaryMap<Var, bool> = SecondaryMap::new();
    for block in ir.blocks.keys().rev() {
        let mut exit = ir.blocks[block].exit.clone();
        let mut made = Vec::new();
        for edge in exit.edges_mut().filter(|edge| ir.blocks[edge.target].handler.is_none()).collect::<Vec<_>>() {
            for (param, arg) in ir.blocks[edge.target].params.clone().into_iter().zip(&mut edge.args) {
                let is_in_sight = items_in_sight(rt, ir, *arg).is_some();
                is_made_in_loop[param] |= is_in_sight && edge.target <= block;
                let ty = analysis.of(param.into()).leaf(rt).filter(|&ty| analysis.of(*arg).ty() == ty);
                if let Some(ty) = ty.filter(|_| is_made_in_loop[param] && !is_in_sight && edge.target > block)
                    && rt.layout(ty).storage == Storage::Inline
                {
                    let mut code = StatementBuilder { place: ir.blocks[block].exit_place, ir, made: &mut made };
                    let items = code.fields(*arg, 0..rt.types.field_types(ty).len());
                    *arg = code.primitive(&TUPLE, &items);
                }
            }
        }
        ir.blocks[block].statements.extend(made);
        ir.blocks[block].exit = exit;
    }
    ir.vars.len() > count
}

fn split_tuple_params(rt: &Runtime, ir: &mut Ir) -> bool {
    // How many items each parameter gets on every edge so far. The inner `None` rules it out.
    let mut lengths: SecondaryMap<Var, Option<Option<usize>>> = SecondaryMap::new();
    for edge in ir.blocks.values().flat_map(|data| data.edges()) {
        // A statement that stands for the parameter would be out of the handler's reach.
        let is_covered = ir.blocks[edge.target].handler.is_some();
        for (&param, &arg) in ir.blocks[edge.target].params.iter().zip(&edge.args) {
            let length = items_in_sight(rt, ir, arg).map(|items| items.len());
            lengths[param] =
                Some(length.filter(|_| !is_covered && lengths[param].is_none_or(|earlier| earlier == length)));
        }
    }
    let length_of = |param: Var| lengths[param].flatten();
    if ir.blocks.values().flat_map(|data| &data.params).all(|&param| length_of(param).is_none()) {
        return false;
    }
    for block in ir.blocks.keys() {
        let mut data = ir.blocks[block].clone();
        for edge in data.edges_mut() {
            let passed = |(&param, &arg): (&Var, &Operand)| {
                length_of(param).and_then(|_| items_in_sight(rt, ir, arg)).unwrap_or([arg][..].into())
            };
            edge.args = ir.blocks[edge.target].params.iter().zip(&edge.args).flat_map(passed).collect();
        }
        ir.blocks[block] = data;
    }
    for block in ir.blocks.keys() {
        for param in std::mem::take(&mut ir.blocks[block].params) {
            let Some(length) = length_of(param) else {
                ir.blocks[block].params.push(param);
                continue;
            };
            let items: Operands = (0..length).map(|_| ir.add_param(block, None).into()).collect();
            ir.replace(param, Op::Primitive(&TUPLE), &items);
            ir.blocks[block].statements.insert(0, param);
        }
    }
    true
}

/// The object and the field that a statement reads or writes, if it can't fail.
fn access(rt: &Runtime, ir: &Ir, analysis: &Analysis, block: Block, var: Var) -> Option<(Var, usize)> {
    let (Op::Primitive(primitive), args) = (&ir.vars[var].op, &ir.vars[var].args) else { return None };
    let index = match primitive.intrinsic {
        Intrinsic::GetField => rt.field_index(analysis.of(args[0]).leaf(rt)?, args[1].constant()?),
        Intrinsic::SetField => assigned_field(rt, &analysis.all_at(rt, block, args)),
        _ => None,
    };
    index.and_then(|index| Some((args[0].var()?, index)))
}

fn dissolve_objects(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> Outcome<bool> {
    let placed: Vec<(Block, Var)> =
        ir.blocks.iter().flat_map(|(block, data)| data.statements.iter().map(move |&var| (block, var))).collect();
    let is_whole_object = |&&(block, var): &&(Block, Var)| {
        let args = &ir.vars[var].args;
        matches!(ir.vars[var].op, Op::Primitive(primitive) if primitive.intrinsic == Intrinsic::NewStruct)
            && constructed_type(rt, &analysis.all_at(rt, block, args))
                .is_some_and(|ty| rt.layout(ty).is_mutable() && rt.layout(ty).fields.len() == args.len() - 1)
    };
    let objects: Vec<Var> = placed.iter().filter(is_whole_object).map(|&(_, var)| var).collect();
    if objects.is_empty() {
        return Ok(false);
    }
    let accesses: FxHashMap<Var, (Var, usize)> =
        placed.iter().filter_map(|&(block, var)| Some((var, access(rt, ir, analysis, block, var)?))).collect();
    let mut escapes = ir.use_counts();
    for &(object, _) in accesses.values() {
        escapes[object] -= 1;
    }
    let mut slots: FxHashMap<Var, Vec<Slot>> = FxHashMap::default();
    for object in objects.into_iter().filter(|&object| escapes[object] == 0) {
        slots.insert(object, (1..ir.vars[object].args.len()).map(|_| ir.slots.push(None)).collect());
    }
    if slots.is_empty() {
        return Ok(false);
    }
    for data in ir.blocks.values_mut() {
        data.statements.clear();
    }
    for (block, var) in placed {
        let args = ir.vars[var].args.clone();
        let place = ir.vars[var].place;
        if let Some(fields) = slots.get(&var) {
            for (&slot, &value) in fields.iter().zip(&args[1..]) {
                ir.push(block, Op::Store(slot), &[value], place);
            }
            continue;
        }
        match (accesses.get(&var).and_then(|(object, index)| Some(slots.get(object)?[*index])), args.get(2)) {
            (Some(slot), Some(&value)) => {
                ir.push(block, Op::Store(slot), &[value], place);
                ir.replace(var, Op::Copy, &[value]);
            }
            (Some(slot), None) => ir.replace(var, Op::Load(slot), &[]),
            (None, _) => {}
        }
        ir.blocks[block].statements.push(var);
    }
    promote_slots(rt.limits(), ir, true)?;
    Ok(true)
}
