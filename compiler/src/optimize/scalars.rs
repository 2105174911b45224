//! Scalar replacement: tuples and small immutable structs that meet at a block are passed field by field, and the fields
//! of a mutable object that never leaves the function become variables. Folding and the removal of dead code do the rest.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::ir::{Block, Ir, Op, Operand, Operands, Slot, Var, promote_slots};
use fourtrack_runtime::primitives::{NEW_STRUCT, TUPLE};
use fourtrack_runtime::{Intrinsic, Outcome, Runtime, Storage, Type};
use rustc_hash::FxHashMap;

use crate::code::{StatementBuilder, definition, intrinsic_of};
use crate::infer::{Analysis, assigned_field, constructed_type};

pub(super) fn run(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> Outcome<bool> {
    Ok(dissolve_objects(rt, ir, analysis)? || remake_first_values(rt, ir, analysis) | split_params(rt, ir))
}

/// A kind of immutable value that can be made again from its fields.
#[derive(Clone, Copy, PartialEq)]
enum Aggregate {
    Tuple { length: usize },
    Struct(Type),
}

impl Aggregate {
    /// For a leaf type that lies in registers. A struct must be plain data, so that none of its fields is undefined.
    fn of_type(rt: &Runtime, ty: Type) -> Option<Aggregate> {
        let layout = rt.layout(ty);
        if layout.storage != Storage::Inline {
            return None;
        }
        if rt.types.is_subtype(ty, Type::TUPLE) {
            return Some(Aggregate::Tuple { length: layout.fields.len() });
        }
        (layout.size > 0 && !layout.fields.is_empty() && layout.witness.is_none()).then_some(Aggregate::Struct(ty))
    }

    fn field_count(self, rt: &Runtime) -> usize {
        match self {
            Aggregate::Tuple { length } => length,
            Aggregate::Struct(ty) => rt.layout(ty).fields.len(),
        }
    }

    /// The statement that makes such a value.
    fn making(self, rt: &Runtime, fields: &[Operand]) -> (Op, Operands) {
        match self {
            Aggregate::Tuple { .. } => (Op::Primitive(&TUPLE), fields.into()),
            Aggregate::Struct(ty) => {
                let ty = Operand::Const(rt.type_value(ty));
                (Op::Primitive(&NEW_STRUCT), [ty].iter().chain(fields).copied().collect())
            }
        }
    }
}

fn fields_in_sight(rt: &Runtime, ir: &Ir, operand: Operand) -> Option<(Aggregate, Operands)> {
    if let Operand::Const(value) = operand {
        let aggregate = match rt.tuple_items(value) {
            Some(items) => Aggregate::Tuple { length: items.len() },
            None => Aggregate::of_type(rt, value.ty())?,
        };
        let fields: Option<Operands> = rt.fields(value).map(|field| Some(ir.constant(rt, field?))).collect();
        return Some((aggregate, fields?));
    }
    let making = definition(ir, operand)?;
    match intrinsic_of(making) {
        Intrinsic::Tuple => Some((Aggregate::Tuple { length: making.args.len() }, making.args.clone())),
        Intrinsic::NewStruct => {
            let ty = rt.as_type(making.args[0].constant()?).filter(|&ty| rt.types.is_leaf(ty))?;
            let aggregate = Aggregate::of_type(rt, ty).filter(|&it| it == Aggregate::Struct(ty))?;
            let fields = &making.args[1..];
            (fields.len() == aggregate.field_count(rt)).then(|| (aggregate, fields.into()))
        }
        _ => None,
    }
}

/// A loop that makes an aggregate for its next iteration may get the first one whole, as an argument.
/// That one is taken apart and made again, so that its fields are in sight too.
fn remake_first_values(rt: &Runtime, ir: &mut Ir, analysis: &Analysis) -> bool {
    let count = ir.vars.len();
    let mut is_made_in_loop: SecondaryMap<Var, bool> = SecondaryMap::new();
    for block in ir.blocks.keys().rev() {
        let mut exit = ir.blocks[block].exit.clone();
        let mut made = Vec::new();
        for edge in exit.edges_mut().filter(|edge| ir.blocks[edge.target].handler.is_none()).collect::<Vec<_>>() {
            for (param, arg) in ir.blocks[edge.target].params.clone().into_iter().zip(&mut edge.args) {
                let is_in_sight = fields_in_sight(rt, ir, *arg).is_some();
                is_made_in_loop[param] |= is_in_sight && edge.target <= block;
                let ty = analysis.of(param.into()).leaf(rt).filter(|&ty| analysis.of(*arg).ty() == ty);
                if let Some(ty) = ty.filter(|_| is_made_in_loop[param] && !is_in_sight && edge.target > block)
                    && let Some(aggregate) = Aggregate::of_type(rt, ty)
                {
                    let mut code = StatementBuilder { place: ir.blocks[block].exit_place, ir, made: &mut made };
                    let fields = code.fields(*arg, 0..aggregate.field_count(rt));
                    let (op, args) = aggregate.making(rt, &fields);
                    *arg = code.emit(op, &args);
                }
            }
        }
        ir.blocks[block].statements.extend(made);
        ir.blocks[block].exit = exit;
    }
    ir.vars.len() > count
}

fn split_params(rt: &Runtime, ir: &mut Ir) -> bool {
    // What each parameter gets on every edge so far. The inner `None` rules it out.
    let mut passed: SecondaryMap<Var, Option<Option<Aggregate>>> = SecondaryMap::new();
    for edge in ir.blocks.values().flat_map(|data| data.edges()) {
        // A statement that stands for the parameter would be out of the handler's reach.
        let is_covered = ir.blocks[edge.target].handler.is_some();
        for (&param, &arg) in ir.blocks[edge.target].params.iter().zip(&edge.args) {
            let aggregate = fields_in_sight(rt, ir, arg).map(|(aggregate, _)| aggregate);
            let agrees = passed[param].is_none_or(|earlier| earlier == aggregate);
            passed[param] = Some(aggregate.filter(|_| !is_covered && agrees));
        }
    }
    let aggregate_of = |param: Var| passed[param].flatten();
    if ir.blocks.values().flat_map(|data| &data.params).all(|&param| aggregate_of(param).is_none()) {
        return false;
    }
    for block in ir.blocks.keys() {
        let mut data = ir.blocks[block].clone();
        for edge in data.edges_mut() {
            let spread = |(&param, &arg): (&Var, &Operand)| {
                let in_sight = aggregate_of(param).and_then(|_| fields_in_sight(rt, ir, arg));
                in_sight.map_or([arg][..].into(), |(_, fields)| fields)
            };
            edge.args = ir.blocks[edge.target].params.iter().zip(&edge.args).flat_map(spread).collect();
        }
        ir.blocks[block] = data;
    }
    for block in ir.blocks.keys() {
        for param in std::mem::take(&mut ir.blocks[block].params) {
            let Some(aggregate) = aggregate_of(param) else {
                ir.blocks[block].params.push(param);
                continue;
            };
            let fields: Operands = (0..aggregate.field_count(rt)).map(|_| ir.add_param(block, None).into()).collect();
            let (op, args) = aggregate.making(rt, &fields);
            ir.replace(param, op, &args);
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
