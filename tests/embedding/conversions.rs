//! Values on their way into scripts and back.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Debug;

use fourtrack::ErrorKind::Conversion;
use fourtrack::{Engine, FromValue, IntoValue, Serde, Value};
use serde::{Deserialize, Serialize};

use crate::fails;

#[track_caller]
fn round_trip<T: IntoValue + FromValue + Clone + PartialEq + Debug>(engine: &mut Engine, value: T, script_type: &str) {
    engine.set_global("x", value.clone()).unwrap();
    assert_eq!(engine.eval::<String>("string(typeof(x))").unwrap(), script_type);
    assert_eq!(engine.global::<T>("x").unwrap(), value);
}

#[test]
fn scalars_keep_their_width() {
    let engine = &mut Engine::new();
    round_trip(engine, i8::MIN, "Int8");
    round_trip(engine, -7_i32, "Int32");
    round_trip(engine, i128::MIN, "Int128");
    round_trip(engine, u64::MAX, "UInt64");
    round_trip(engine, u128::MAX, "UInt128");
    round_trip(engine, 7_usize, "Int64");
    round_trip(engine, 0.1_f32, "Float32");
    round_trip(engine, f64::INFINITY, "Float64");
    round_trip(engine, '𝄞', "Char");
    round_trip(engine, "naïve".to_owned(), "String");
    round_trip(engine, None::<bool>, "Nothing");
}

#[test]
fn collections_get_their_element_types_and_survive_collections() {
    let engine = &mut Engine::builder().gc_stress(true).build();
    round_trip(engine, Vec::<f64>::new(), "Vector{Float64}");
    round_trip(engine, vec![vec![1_u8], vec![]], "Vector{Vector{UInt8}}");
    round_trip(engine, [Some(1_i64), None], "Vector{Union{Nothing, Int64}}");
    round_trip(engine, (1_i64, "a".to_owned(), (true,)), "Tuple{Int64, String, Tuple{Bool}}");
    round_trip(engine, vec![BTreeMap::from([("a".to_owned(), vec![1.5])]); 3], "Vector{Dict{String, Vector{Float64}}}");
    round_trip(engine, HashMap::from([(1_i64, 'x'), (2, 'y')]), "Dict{Int64, Char}");
    round_trip(engine, BTreeSet::from([1_i64, 2]), "Set{Int64}");
}

#[test]
fn numbers_convert_only_if_they_stay_the_same() {
    let mut engine = Engine::new();
    assert_eq!(engine.eval::<(u8, i64, i64, f64, f32)>("255, 3.0, big(7), 1//4, 0.1").unwrap(), (255, 3, 7, 0.25, 0.1));
    fails(engine.eval::<u8>("256"), Conversion, "fits `u8`, found the Int64 256");
    fails(engine.eval::<usize>("-1"), Conversion, "fits `usize`");
    fails(engine.eval::<i128>("typemax(UInt128)"), Conversion, "fits `i128`");
    fails(engine.eval::<i64>("NaN"), Conversion, "NaN");
    fails(engine.eval::<i64>("true"), Conversion, "Bool");
    fails(engine.eval::<f64>("typemax(Int)"), Conversion, "fits `f64`");
    fails(engine.eval::<f64>("big(2)^70 + 1"), Conversion, "fits `f64`");
    fails(engine.eval::<f32>("1e300"), Conversion, "fits `f32`");
    fails(engine.set_global("x", usize::MAX), Conversion, "too large");
}

#[test]
fn a_mismatch_names_both_sides() {
    let mut engine = Engine::new();
    fails(engine.eval::<String>(":name"), Conversion, "expected a string, found a value of type Symbol");
    fails(engine.eval::<String>(r#""\xff""#), Conversion, "valid UTF-8");
    fails(engine.eval::<Vec<i64>>("[1 2; 3 4]"), Conversion, "expected a vector");
    fails(engine.eval::<[i64; 2]>("[1, 2, 3]"), Conversion, "expected 2 elements, found 3");
    fails(engine.eval::<(i64, i64)>("(1,)"), Conversion, "a tuple of length 2");
    fails(engine.function::<(), ()>("pi"), Conversion, "expected a function");
}

#[test]
fn views_ranges_and_substrings_convert() {
    let converted =
        Engine::new().eval::<(Vec<i64>, Vec<i64>, String)>(r#"2:2:6, view([1, 2, 3], 2:3), SubString("tape", 2)"#);
    assert_eq!(converted.unwrap(), (vec![2, 4, 6], vec![2, 3], "ape".to_owned()));
}

#[derive(Serialize, Deserialize, Clone, PartialEq, Debug)]
struct Song {
    title: String,
    tempo: Option<u16>,
    parts: Vec<Part>,
    levels: BTreeMap<String, f64>,
}

#[derive(Serialize, Deserialize, Clone, PartialEq, Debug)]
enum Part {
    Rest,
    Note(u8),
    Chord(u8, u8),
    Slide { from: u8, to: u8 },
}

#[test]
fn serde_types_round_trip() {
    let parts = vec![Part::Rest, Part::Note(60), Part::Chord(60, 64), Part::Slide { from: 1, to: 2 }];
    let song = Song { title: "Intro".into(), tempo: None, parts, levels: [("bass".into(), 0.5)].into() };
    let mut engine = Engine::builder().gc_stress(true).build();
    engine.set_global("song", Serde(&song)).unwrap();
    assert!(
        engine
            .eval::<bool>(r#"song.parts[1] === :Rest && song.parts[4].Slide.to === 2 && song.levels["bass"] == 0.5"#)
            .unwrap()
    );
    assert_eq!(engine.global::<Serde<Song>>("song").unwrap().0, song);
}

#[test]
fn serde_reads_structs_and_dictionaries() {
    let mut engine = Engine::new();
    engine.run("struct Song; title; tempo; parts; levels; end").unwrap();
    let expected =
        Song { title: "a".into(), tempo: Some(90), parts: vec![Part::Rest], levels: [("x".into(), 1.0)].into() };
    for source in [
        r#"Song("a", 90, ["Rest"], (x = 1,))"#,
        r#"Dict("title" => "a", "tempo" => 90.0, "parts" => (:Rest,), "levels" => Dict(:x => 1))"#,
    ] {
        assert_eq!(engine.eval::<Serde<Song>>(source).unwrap().0, expected);
    }
    fails(
        engine.eval::<Serde<Song>>(r#"Song("a", 1, [:Rest, (Note = 300,)], Dict())"#),
        Conversion,
        "at `.parts[2].Note`",
    );
    fails(engine.eval::<Serde<Song>>("(tempo = 1,)"), Conversion, "missing field `title`");
}

#[test]
fn serde_refuses_a_cycle() {
    #[derive(Deserialize)]
    struct Tree(#[expect(dead_code, reason = "only its reading is tested")] Vec<Tree>);
    fails(Engine::new().eval::<Serde<Tree>>("tree = []; push!(tree, tree)"), Conversion, "nested over 128 deep");
}

#[test]
fn a_handle_belongs_to_its_engine() {
    let mut first = Engine::new();
    let mut second = Engine::new();
    let value = first.eval::<Value>("[1]").unwrap();
    let function = first.function::<(f64,), f64>("sqrt").unwrap();
    fails(second.set_global("x", &value), Conversion, "another engine");
    fails(function.call(&mut second, (4.0,)), Conversion, "another engine");
    drop(first);
    fails(value.get::<Vec<i64>>(&mut Engine::new()), Conversion, "another engine");
}

#[test]
fn a_million_handles_survive_a_collection() {
    let mut engine = Engine::new();
    let handles: Vec<Value> = (0..1_000_000).map(|n| engine.value(n.to_string()).unwrap()).collect();
    engine.collect_garbage();
    engine.run(r#"garbage = ["x"^8 for _ in 1:10_000]"#).unwrap();
    assert!(handles.iter().enumerate().all(|(n, handle)| handle.get::<String>(&mut engine).unwrap() == n.to_string()));

    let held = engine.stats().memory;
    drop(handles);
    engine.collect_garbage();
    assert!(engine.stats().memory < held / 4);
}

#[test]
fn a_function_follows_a_variable_and_keeps_state_across_a_reload() {
    let mut engine = Engine::new();
    engine.run("step = x -> x + 1; const log = Int[]; note(x) = length(push!(log, x))").unwrap();
    let [step, note] = ["step", "note"].map(|name| engine.function::<(i64,), i64>(name).unwrap());
    assert_eq!((step.call(&mut engine, (1,)).unwrap(), note.call(&mut engine, (1,)).unwrap()), (2, 1));
    engine.run("step = x -> x + 2; note(x) = -length(push!(log, x))").unwrap();
    assert_eq!((step.call(&mut engine, (1,)).unwrap(), note.call(&mut engine, (1,)).unwrap()), (3, -2));
}
