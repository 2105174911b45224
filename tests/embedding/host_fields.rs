//! Writes through the fields of host objects, which reach the Rust value or throw.

use std::collections::{BTreeSet, HashMap};

use fourtrack::{Engine, ErrorKind, HostType, Result, Value};

use crate::{TIERS, engine_in, fails, holds};

#[derive(HostType, Clone, Copy, Default, PartialEq, Debug)]
struct Spot {
    pub x: f32,
    pub y: f32,
}

#[fourtrack::methods]
impl Spot {
    fn new(x: f32, y: f32) -> Spot {
        Spot { x, y }
    }

    #[fourtrack(name = "exchange!")]
    fn exchange(&mut self, other: &mut Spot) {
        std::mem::swap(self, other);
    }
}

#[derive(HostType, Clone, Default, PartialEq, Debug)]
struct Body {
    pub center: Spot,
    pub weights: Vec<f64>,
}

#[derive(HostType, Clone, Default, Debug)]
struct Entity {
    pub hp: i32,
    pub pos: Spot,
    pub body: Body,
    pub target: Option<Spot>,
    pub tags: Vec<String>,
    pub path: Vec<Spot>,
    pub grid: Vec<Vec<i64>>,
    pub color: [u8; 3],
    pub stats: HashMap<String, Spot>,
    pub seen: BTreeSet<i64>,
    pub span: (Spot, Vec<i64>),
    pub data: Option<Value>,
    pub notes: Vec<Value>,
    #[fourtrack(readonly)]
    home: Spot,
    #[fourtrack(readonly)]
    log: Vec<i64>,
}

#[fourtrack::methods]
impl Entity {
    #[fourtrack(setter)]
    fn set_ahead(&mut self, ahead: Spot) {
        self.pos = Spot::new(ahead.x - 1.0, ahead.y);
    }

    #[fourtrack(getter)]
    fn ahead(&self) -> Spot {
        Spot::new(self.pos.x + 1.0, self.pos.y)
    }

    #[fourtrack(getter)]
    fn first_tag(&self) -> Option<&str> {
        self.tags.first().map(String::as_str)
    }

    #[fourtrack(name = "step!")]
    fn step(&mut self) {
        self.pos.y += 1.0;
    }
}

fn entity() -> Entity {
    Entity { path: vec![Spot::new(1.0, 1.0), Spot::new(2.0, 2.0)], grid: vec![vec![1, 2, 3]], ..Entity::default() }
}

/// Runs statements on a lent entity `e`.
fn lend(engine: &mut Engine, entity: &mut Entity, statements: &str) -> Result<()> {
    engine.eval::<Value>(format!("function (e) {statements}; nothing end"))?.call(engine, (entity,))
}

#[track_caller]
fn after(engine: &mut Engine, statements: &str) -> Entity {
    let mut entity = entity();
    lend(engine, &mut entity, statements).unwrap();
    entity
}

#[test]
fn a_write_through_a_nested_field_reaches_the_host() {
    for tier in TIERS {
        let script = r#"e.pos.x = 5; e.pos.x += 1; push!(e.tags, "a"); e.path[1] = Spot(7, 8); e.path[2].y = 9
            e.body.center.y = 3; push!(e.body.weights, 0.5); e.color[2] = 200"#;
        let e = after(&mut engine_in(tier), script);
        assert_eq!((e.pos.x, e.tags, e.color), (6.0, vec!["a".to_owned()], [0, 200, 0]));
        assert_eq!(e.path, [Spot::new(7.0, 8.0), Spot::new(2.0, 9.0)]);
        assert_eq!(e.body, Body { center: Spot::new(0.0, 3.0), weights: vec![0.5] });
    }
}

#[test]
fn an_object_that_the_engine_owns_takes_such_writes_too() {
    let mut engine = Engine::new();
    engine.set_global("e", entity()).unwrap();
    engine.run("p = e.body.center; tags = e.tags").unwrap();
    engine.collect_garbage();
    holds(
        &mut engine,
        r#"p.x = 5; e.body.center.x == p.x == 5
        push!(tags, "a", "b"); e.tags == tags == ["a", "b"] && e.first_tag == "a"
        repr(e.tags) == repr(["a", "b"]) && repr(MIME("text/plain"), e.grid) == repr(MIME("text/plain"), [[1, 2, 3]])
        copy(e.tags) isa Vector{String} && deepcopy(e.grid) isa Vector{Vector{Int}} && sort(e.tags) isa Vector
        push!(copy(e.tags), "c"); copy(e.pos).x = 9; length(e.tags) == 2 && e.pos.x == 0
        e.pos == e.pos && e.pos != e.home"#,
    );
}

#[test]
fn each_change_to_a_vector_reaches_the_host() {
    let mut engine = Engine::new();
    for (change, expected) in [
        ("pop!(v)", &[3.0, 1.0][..]),
        ("popfirst!(v)", &[1.0, 2.0]),
        ("pushfirst!(v, 7, 8)", &[7.0, 8.0, 3.0, 1.0, 2.0]),
        ("insert!(v, 2, 7)", &[3.0, 7.0, 1.0, 2.0]),
        ("append!(v, v)", &[3.0, 1.0, 2.0, 3.0, 1.0, 2.0]),
        ("prepend!(v, 7:8)", &[7.0, 8.0, 3.0, 1.0, 2.0]),
        ("deleteat!(v, 1:2)", &[2.0]),
        ("keepat!(v, [1])", &[3.0]),
        ("popat!(v, 2)", &[3.0, 2.0]),
        ("splice!(v, 2, [7, 8])", &[3.0, 7.0, 8.0, 2.0]),
        ("resize!(v, 1)", &[3.0]),
        ("empty!(v)", &[]),
        ("filter!(>(1), v)", &[3.0, 2.0]),
        ("sort!(v; rev = true)", &[3.0, 2.0, 1.0]),
        ("reverse!(v)", &[2.0, 1.0, 3.0]),
        ("unique!(fill!(v, 4))", &[4.0]),
        ("v .*= 2", &[6.0, 2.0, 4.0]),
        ("map!(-, v, v)", &[-3.0, -1.0, -2.0]),
        ("view(v, 2:3) .= 0", &[3.0, 0.0, 0.0]),
    ] {
        let e = after(
            &mut engine,
            &format!("e.body.weights = [3, 1, 2]; v = e.body.weights; {change}; @assert v == e.body.weights"),
        );
        assert_eq!(e.body.weights, expected, "{change}");
    }
}

#[test]
fn maps_sets_options_and_nested_containers_take_writes() {
    let e = after(
        &mut Engine::new(),
        r#"e.stats["a"] = Spot(1, 2); e.stats["a"].x = 3; get!(e.stats, "b", Spot(0, 0)).y = 4
        e.stats["c"] = e.pos; delete!(e.stats, "c"); for (_, spot) in e.stats; spot.x += 1 end
        push!(e.seen, 1, 2); union!(e.seen, [3]); delete!(e.seen, 1)
        e.target = e.pos; e.target.x = 5
        row = e.grid[1]; row[1] = 7; pop!(row); pop!(row); push!(row, 8)
        for spot in e.path; spot.x *= 10 end; sort!(e.path; by = spot -> -spot.x)
        e.ahead.y = 6; exchange!(e.pos, e.body.center)"#,
    );
    assert_eq!(e.stats, [("a".into(), Spot::new(4.0, 2.0)), ("b".into(), Spot::new(1.0, 4.0))].into());
    assert_eq!((e.seen, e.target, e.grid), ([2, 3].into(), Some(Spot::new(5.0, 0.0)), vec![vec![7, 8]]));
    assert_eq!((e.path[0].x, e.path[1].x, e.pos.y, e.body.center.y), (20.0, 10.0, 0.0, 6.0));
}

#[test]
fn a_method_for_a_vector_or_a_dict_takes_a_field() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        let script = r#"
            describe(x) = "other"
            describe(v::Vector{String}; end_with = "") = "words" * end_with
            describe(d::Dict) = "table"
            describe(s::Set{Int}) = "set"
            grow!(v::Vector{T}, x::T) where {T} = length(push!(v, x))
            spread!(path::Vector{Spot}, grid::Vector{Vector{Int}}) = (path[1].x = 7; push!(grid[1], 4))
            struct Holder{T}; items::Vector{T} end
            function visit!(e)
                @assert (describe(e.tags; end_with = "!"), describe(e.stats), describe(e.seen)) == ("words!", "table", "set")
                @assert describe(e.log) == "other" && Holder(e.log) isa Holder{Int} && grow!(e.tags, "a") == 1
                spread!(e.path, e.grid)
            end"#;
        engine.register_type::<Entity>().unwrap();
        engine.run(script).unwrap();
        let e = after(&mut engine, "visit!(e)");
        assert_eq!((e.tags, e.path[0].x, e.grid), (vec!["a".to_owned()], 7.0, vec![vec![1, 2, 3, 4]]));
        fails(lend(&mut engine, &mut entity(), "grow!(e.log, 1)"), ErrorKind::Script, "read-only");
        fails(lend(&mut engine, &mut entity(), "grow!(e.tags, 1)"), ErrorKind::Script, "MethodError");
    }
}

#[test]
fn the_host_changes_an_object_through_its_handle() {
    let mut engine = Engine::new();
    let e = engine.value(entity()).unwrap();
    let pos: Value = e.property(&mut engine, "pos").unwrap();
    pos.with_mut(&mut engine, |pos: &mut Spot| pos.x = 3.0).unwrap();
    assert_eq!(e.with_ref(&mut engine, |e: &Entity| e.pos.x).unwrap(), 3.0);
    fails(e.with_ref(&mut engine, |_: &Spot| ()), ErrorKind::Conversion, "expected a Spot");
}

#[test]
fn a_copy_keeps_its_value_and_never_undoes_another_change() {
    let mut engine = Engine::new();
    after(&mut engine, "before = e.pos; step!(e); @assert before.y == 0 && e.pos.y == 1; global kept = e.path");
    holds(&mut engine, "kept[2].x == 2");
    assert_eq!(after(&mut engine, "p = e.pos; step!(e); p.x = 5").pos, Spot::new(5.0, 1.0));
    assert_eq!(after(&mut engine, "a = e.path[1]; b = e.path[1]; a.x = 3; b.y = 4").path[0], Spot::new(3.0, 4.0));
    assert_eq!(after(&mut engine, "p = e.pos; p.x = 1; e.pos = p; p.y = 2").pos, Spot::new(1.0, 2.0));
    let put_back = "a, b = e.path; a.x = 5; e.path[1] = a; b.x = 6; a.y = 7";
    assert_eq!(after(&mut engine, put_back).path, [Spot::new(5.0, 7.0), Spot::new(6.0, 2.0)]);
}

#[test]
fn assigning_a_field_leaves_its_earlier_copies_on_their_own() {
    let e = after(
        &mut Engine::new(),
        "old = e.pos; e.pos = Spot(1, 1); old.x = 9; taken = e.path; e.path = []; taken[1].x = 8; pop!(taken)
        @assert (old.x, old.y) == (9, 0) && only(taken).x == 8",
    );
    assert_eq!((e.pos, e.path), (Spot::new(1.0, 1.0), vec![]));
}

#[test]
fn script_values_in_a_field_stay_themselves() {
    after(
        &mut Engine::new(),
        "mine = [1]; e.data = mine; push!(e.notes, mine); push!(e.data, 2); push!(e.notes[1], 3)
        @assert e.data === e.notes[1] === mine == 1:3",
    );
}

#[test]
fn a_write_that_cannot_reach_the_host_throws() {
    let mut engine = Engine::new();
    for (write, text) in [
        ("e.home.x = 1", "the field `home` of the host's Entity is read-only"),
        ("push!(e.log, 1)", "the field `log` of the host's Entity is read-only"),
        ("e.span[1].x = 1", "a change would be lost"),
        ("push!(e.span[2], 1)", "a change would be lost"),
        ("a = e.path[1]; popfirst!(e.path); a.x = 1", "has since been moved"),
        ("a = e.path[1]; reverse!(e.path); a.x = 1", "has since been moved"),
        ("push!(e.color, 1)", "expected 3 elements, found 4, for the field `color`"),
        ("e.path[3] = e.pos", "BoundsError"),
    ] {
        let error = lend(&mut engine, &mut entity(), write).unwrap_err();
        assert!(error.message().contains(text), "{write} gives {error}");
    }
    engine.run("nudge!(e) = (global p = e.pos; p.x = 1)").unwrap();
    fails(engine.call::<()>("nudge!", (&entity(),)), ErrorKind::Script, "only for reading");
    fails(engine.run("p.x = 2"), ErrorKind::Script, "to a call that has returned");
}

#[test]
fn an_assignment_converts_as_for_a_struct() {
    let mut engine = Engine::new();
    assert_eq!(after(&mut engine, "e.hp = 3.0").hp, 3);
    for (write, text) in [
        ("e.hp -= 0.5", "expected an integer that fits `i32`, found the Float64 -0.5, for the field `hp` of Entity"),
        ("e.pos = (1, 2, 3)", "expected a Spot"),
        ("e.target = :Blue", "for the field `target` of Entity"),
    ] {
        fails(lend(&mut engine, &mut entity(), write), ErrorKind::Conversion, text);
    }
}

#[test]
fn writing_one_item_takes_constant_work() {
    let mut engine = Engine::builder().fuel(3_000_000).build();
    let mut e = Entity { path: vec![Spot::default(); 5000], ..entity() };
    lend(
        &mut engine,
        &mut e,
        "path = e.path; for spot in path; spot.x = 1 end; for _ in 1:5000; push!(path, e.pos) end",
    )
    .unwrap();
    assert_eq!((e.path.len(), e.path.iter().map(|spot| spot.x).sum::<f32>()), (10_000, 5000.0));
}
