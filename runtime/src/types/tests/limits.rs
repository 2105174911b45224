//! Very deep, wide and shared types neither overflow the stack nor take exponential time.

use super::world::World;
use crate::limits::Stop;
use crate::types::{MAX_TYPE_DEPTH, Type, TypeFault};

fn nest(depth: u32, core: Type, wrap: impl Fn(Type) -> Type) -> Type {
    (0..depth).fold(core, |inner, _| wrap(inner))
}

#[test]
fn apply_stops_at_the_depth_limit() {
    let world = World::new();
    let cell = |ty| world.types.apply(world.ty("Cell"), &[ty]);
    let deepest = nest(MAX_TYPE_DEPTH, Type::BOOL, |ty| cell(ty).unwrap());
    assert_eq!(cell(deepest), Err(TypeFault::TooDeep));
    assert_eq!(world.show(deepest).len(), "Cell{}".len() * MAX_TYPE_DEPTH as usize + "Bool".len());
}

#[test]
fn answers_are_exact_up_to_the_depth_limit() {
    let world = World::new();
    let types = &world.types;
    let t = types.var(world.symbols.intern("T"), Type::BOTTOM, Type::ANY);
    let tuples = |core| nest(MAX_TYPE_DEPTH, core, |ty| types.tuple(&[ty]));
    assert!(types.is_subtype(tuples(Type::BOOL), tuples(Type::REAL)));
    assert_eq!(
        types.match_signature(&[tuples(Type::BOOL)], types.signature(&[t], &[tuples(t)])),
        Some(vec![Some(Type::BOOL)])
    );
    assert_eq!(types.substitute(tuples(t), &[t], &[Type::CHAR]), tuples(Type::CHAR));
}

#[test]
fn deeper_types_get_cautious_answers() {
    let world = World::new();
    let types = &world.types;
    let tuples = |core| nest(20_000, core, |ty| types.tuple(&[ty]));
    let a = tuples(Type::REAL);
    let b = tuples(world.ty("Union{Bool,Dog}"));
    assert!(types.is_subtype(a, Type::TUPLE));
    assert!(types.may_overlap(a, b));
    assert!(world.show(a).contains('…'));
}

#[test]
fn a_subtype_question_past_the_limits_stops_the_script() {
    let world = World::new();
    let types = &world.types;
    let tuples = |core| nest(20_000, core, |ty| types.tuple(&[ty]));
    assert!(!types.is_subtype(tuples(Type::BOOL), tuples(Type::REAL)));
    assert!(types.ledger().meter.is_stopped());
}

#[test]
fn a_stop_leaves_no_wrong_answer_behind() {
    let world = World::new();
    let types = &world.types;
    let cells = |core| (1..300).map(move |length| types.tuple(&[core, types.int_constant(length)]));
    let members: Vec<Type> = cells(Type::BOOL).chain(cells(Type::REAL)).collect();
    let meter = &types.ledger().meter;
    let unsimplified = meter.overriding(Some(Stop::Timeout), || types.union(&members));
    assert_eq!(types.members(unsimplified).count(), members.len());
    assert_eq!(types.union(&members), types.union(&members[members.len() / 2..]));
}

#[test]
fn shared_parts_are_visited_once() {
    let world = World::new();
    let types = &world.types;
    let t = types.var(world.symbols.intern("T"), Type::BOTTOM, Type::ANY);
    let pairs = |core| nest(100, core, |ty| types.tuple(&[ty, ty]));
    assert_eq!(types.size(pairs(Type::BOOL)), u32::MAX);
    assert!(types.is_subtype(pairs(Type::BOOL), pairs(Type::REAL)));
    assert_eq!(types.substitute(pairs(t), &[t], &[Type::BOOL]), pairs(Type::BOOL));
    assert_eq!(types.typejoin(pairs(Type::BOOL), pairs(Type::INT8)), pairs(Type::INTEGER));
    assert_eq!(types.narrow(pairs(Type::REAL), pairs(world.ty("Union{Bool,Dog}"))), pairs(Type::BOOL));
    assert!(world.show(pairs(Type::BOOL)).contains('…'));
}

#[test]
fn nested_parameters_are_compared_once() {
    let world = World::new();
    let nested = |core: &str| format!("({}{core}{})", "Vector{".repeat(40), "}".repeat(40));
    let open = world.signature(&(nested("T") + " where T"));
    let bounded = world.signature(&(nested("T") + " where T<:Real"));
    assert!(world.types.is_more_specific(bounded, open));
    assert!(!world.types.is_more_specific(bounded, world.signature(&(nested("T") + " where T<:Animal"))));
}

#[test]
fn wide_tuples() {
    let world = World::new();
    let types = &world.types;
    assert!(types.is_subtype(world.ty("NTuple{64,Union{Int,Bool}}"), world.ty("NTuple{N,Real} where N")));
    let args = [Type::BOOL, Type::NOTHING].repeat(10_000);
    let signature = world.signature("(Vararg{Union{Nothing,Vector{T},T}}) where T");
    assert_eq!(types.match_signature(&args, signature), Some(vec![Some(Type::BOOL)]));
}
