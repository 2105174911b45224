//! `Serde` and `Json`: what scripts get, and what is read back.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

use fourtrack::ErrorKind::Conversion;
use fourtrack::{Engine, Json, Result, Serde};
use serde::de::DeserializeOwned;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value as JsonValue, json};

use crate::{fails, holds};

fn read<T: DeserializeOwned>(engine: &mut Engine, source: &str) -> Result<T> {
    engine.eval::<Serde<T>>(source).map(|Serde(value)| value)
}

/// The value comes back as it was, and scripts show it as `shown`.
#[track_caller]
fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(engine: &mut Engine, value: T, shown: &str) {
    let raw = engine.value(Serde(&value)).unwrap();
    assert_eq!(raw.repr(engine).unwrap(), shown);
    assert_eq!(raw.get::<Serde<T>>(engine).unwrap().0, value);
}

#[test]
fn json_containers_take_any_value() {
    let mut engine = Engine::builder().gc_stress(true).build();
    for (edit, input, expected) in [
        (r#"r["ok"] = true"#, json!({"id": 7}), json!({"id": 7, "ok": true})),
        (r#"r["count"] = 1"#, json!({"admin": false}), json!({"admin": false, "count": 1})),
        (r#"r["n"] = 1"#, json!({"x": 0.5}), json!({"x": 0.5, "n": 1})),
        (r#"r["status"] = "ok""#, json!({"id": 1}), json!({"id": 1, "status": "ok"})),
        (r#"r["price"] /= 2"#, json!({"price": 5, "qty": 1}), json!({"price": 2.5, "qty": 1})),
        (r#"push!(r["xs"], 0.5)"#, json!({"xs": [1, 2]}), json!({"xs": [1, 2, 0.5]})),
        (r#"r["a"]["b"] = nothing"#, json!({"a": {}, "big": u64::MAX}), json!({"a": {"b": null}, "big": u64::MAX})),
    ] {
        engine.set_global("r", Json(input)).unwrap();
        assert_eq!(engine.eval::<Json<JsonValue>>(format!("{edit}; r")).unwrap().0, expected);
    }
}

#[derive(Serialize, Deserialize, Clone, PartialEq, Debug)]
enum Tree {
    Leaf,
    Label(char, f32),
    Fork { left: Box<Tree>, right: Box<Tree> },
    Table(BTreeMap<u8, Option<bool>>),
}

#[test]
fn json_gives_rust_types_the_form_that_serde_json_does() {
    let table = Tree::Table([(1, None), (2, Some(true))].into());
    let trees = vec![Tree::Leaf, Tree::Fork { left: Tree::Label('x', 0.1).into(), right: table.into() }];
    let engine = &mut Engine::new();
    engine.set_global("direct", Json(&trees)).unwrap();
    let parsed: JsonValue = serde_json::from_str(&serde_json::to_string(&trees).unwrap()).unwrap();
    engine.set_global("parsed", Json(parsed)).unwrap();
    holds(engine, "direct == parsed && direct isa Vector{Any} && direct[2] isa Dict{String,Any}");
    assert_eq!(engine.global::<Json<Vec<Tree>>>("direct").unwrap().0, trees);
    fails(engine.value(Json([BTreeMap::from([((1, 2), 3)])])), Conversion, "a key must be a string or a number");
}

#[test]
fn library_values_give_their_meaning() {
    let engine = &mut Engine::new();
    engine.run("using Dates; @enum Fruit apple pear; struct Point x; y end").unwrap();
    for (source, expected) in [
        ("[1, missing]", json!([1, null])),
        (r#"values(Dict("a" => 1))"#, json!([1])),
        ("(x for x in 1:2)", json!([1, 2])),
        ("zip(1:2, 3:4)", json!([[1, 3], [2, 4]])),
        ("pear", json!("pear")),
        ("Some(1), Ref(2), fill(3)", json!([1, 2, 3])),
        ("[1 2; 3 4]", json!([[1, 2], [3, 4]])),
        ("(10i + j for i in 1:2, j in 1:2)", json!([[11, 12], [21, 22]])),
        ("reshape(1:4, 1, 2, 2)", json!([[[1, 3], [2, 4]]])),
        ("Dict(1 => 2, pear => 3)", json!({"1": 2, "pear": 3})),
        (r#"Date(2020, 1, 2), v"1.2.3""#, json!(["2020-01-02", "1.2.3"])),
        ("Base.UUID(1), Time(3)", json!(["00000000-0000-0000-0000-000000000001", "03:00:00"])),
        ("Point(1 + 2im, 1 => 2)", json!({"x": {"re": 1, "im": 2}, "y": {"first": 1, "second": 2}})),
    ] {
        assert_eq!(read::<JsonValue>(engine, source).unwrap(), expected, "{source}");
    }
}

#[test]
fn what_has_no_rust_form_is_an_error() {
    let engine = &mut Engine::new();
    for source in
        ["IOBuffer()", "r\"a\"", "sin", "x -> x", "Int", "Base", ":(a + b)", "Iterators.cycle(1)", "Task(sin)"]
    {
        let error = fails(read::<JsonValue>(engine, &format!("(item = [{source}],)")), Conversion, "at `.item[1]`");
        assert!(error.message().contains("found a value of type"), "{error}");
    }
    fails(read::<JsonValue>(engine, "r = Ref{Any}(); r[] = [r]"), Conversion, "nested over 128 deep");
    fails(read::<JsonValue>(engine, r#"Dict(:a => 1, "a" => 2)"#), Conversion, r#"both "a""#);
    fails(read::<HashMap<u8, u8>>(engine, r#"Dict(1 => 1, "1" => 2)"#), Conversion, r#"both "1""#);
}

#[test]
fn pairs_and_a_scripts_iterators_are_sequences_where_rust_asks_for_one() {
    let engine = &mut Engine::new();
    engine.run("struct Upto n end; Base.length(u::Upto) = u.n").unwrap();
    engine.run("Base.iterate(u::Upto, i = 1) = i > u.n ? nothing : (i, i + 1)").unwrap();
    assert_eq!(read::<Vec<(String, Vec<u8>)>>(engine, r#"["a" => Upto(2)]"#).unwrap(), [("a".into(), vec![1, 2])]);
}

#[test]
fn an_enum_is_one_entry_or_a_name() {
    #[derive(Deserialize, PartialEq, Debug)]
    #[serde(rename_all = "lowercase")]
    enum Fruit {
        Apple,
        Pear,
    }
    let engine = &mut Engine::new();
    engine.run("@enum Fruit apple pear plum").unwrap();
    assert_eq!(read::<(Fruit, Fruit, u8)>(engine, "apple, pear, plum").unwrap(), (Fruit::Apple, Fruit::Pear, 2));
    fails(read::<Fruit>(engine, "plum"), Conversion, "unknown variant `plum`");
    fails(read::<Tree>(engine, r#"Dict("Leaf" => nothing, "Table" => Dict())"#), Conversion, "found 2 entries");
    fails(read::<Tree>(engine, "Dict()"), Conversion, "found 0 entries");
    fails(read::<Tree>(engine, "(Leaf = nothing, x = 1)"), Conversion, "found 2 entries");
}

#[test]
fn nested_options_round_trip() {
    let engine = &mut Engine::new();
    round_trip(engine, Some(None::<i64>), "Some(nothing)");
    round_trip(engine, Some(()), "Some(nothing)");
    round_trip(engine, Some(Some(None::<i64>)), "Some(Some(nothing))");
    round_trip(engine, (Some(Some(1)), None::<Option<i64>>), "(1, nothing)");
}

#[derive(PartialEq, Debug)]
struct Bytes(Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Bytes, D::Error> {
        struct OnlyBytes;
        impl serde::de::Visitor<'_> for OnlyBytes {
            type Value = Bytes;

            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str("bytes")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
                Ok(Bytes(bytes.to_vec()))
            }
        }
        deserializer.deserialize_bytes(OnlyBytes)
    }
}

#[test]
fn bytes_round_trip() {
    let engine = &mut Engine::new();
    round_trip(engine, Bytes(vec![0, 255]), "UInt8[0x00, 0xff]");
    let listed = engine.value(Json(Bytes(vec![7]))).unwrap();
    assert_eq!(listed.get::<Json<Bytes>>(engine).unwrap().0, Bytes(vec![7]));
    fails(read::<Bytes>(engine, "[256]"), Conversion, "fits `u8`");
}

#[derive(Deserialize, PartialEq, Debug)]
struct Reading {
    id: u64,
    wide: f64,
    narrow: f32,
}

#[derive(Deserialize, PartialEq, Debug)]
struct Flattened {
    #[serde(flatten)]
    reading: Reading,
    #[serde(flatten)]
    others: BTreeMap<String, JsonValue>,
}

#[derive(Deserialize, PartialEq, Debug)]
#[serde(tag = "type")]
enum Tagged {
    Reading(Reading),
}

#[derive(Deserialize, PartialEq, Debug)]
#[serde(untagged)]
enum Either<A, B> {
    Left(A),
    Right(B),
}

#[test]
fn numbers_stay_checked_where_serde_buffers_them() {
    const ODD: u64 = (1 << 53) + 1;
    let engine = &mut Engine::new();
    engine
        .run("odd = 2^53 + 1; good = (type = :Reading, id = odd, wide = 2^24 + 1, narrow = 0.1, more = odd)")
        .unwrap();
    let reading = || Reading { id: ODD, wide: 16_777_217.0, narrow: 0.1 };
    let flattened = read::<Flattened>(engine, "good").unwrap();
    assert_eq!((flattened.reading, &flattened.others["more"]), (reading(), &json!(ODD)));
    assert_eq!(read::<Tagged>(engine, "good").unwrap(), Tagged::Reading(reading()));
    for (field, text) in [
        ("wide = odd", "fits `f64`, found 9007199254740993 under :wide, at `[2]`"),
        ("narrow = 2^24 + 1", "fits `f32`, found 16777217"),
        ("narrow = 1e300", "fits `f32`, found 1e300"),
        ("id = -1", "-1"),
    ] {
        let source = format!("[good, (; good..., {field})]");
        fails(read::<Vec<Flattened>>(engine, &source), Conversion, text);
        fails(read::<Vec<Tagged>>(engine, &source), Conversion, text);
    }
    assert_eq!(read::<Either<u64, f64>>(engine, "odd").unwrap(), Either::Left(ODD));
    fails(read::<Either<String, f64>>(engine, "odd"), Conversion, "fits `f64`");
    fails(read::<Either<u8, Vec<f32>>>(engine, "[1.0, 1e300]"), Conversion, "fits `f32`");
}

/// What serde_json's numbers serialize as, with its feature `arbitrary_precision`.
struct Digits(&'static str);

impl Serialize for Digits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const NAME: &str = "$serde_json::private::Number";
        let mut number = serializer.serialize_struct(NAME, 1)?;
        number.serialize_field(NAME, self.0)?;
        number.end()
    }
}

#[test]
fn numbers_of_arbitrary_precision_are_numbers() {
    let engine = &mut Engine::new();
    let digits = ["-1", "2.5e1", "18446744073709551615", "1000000000000000000000000000000000000000001"].map(Digits);
    engine.set_global("typed", Serde(&digits)).unwrap();
    engine.set_global("json", Json(&digits)).unwrap();
    holds(engine, "typed[1:3] === (-1, 25.0, typemax(UInt64)) && typed[4] == big(10)^42 + 1 && Tuple(json) == typed");
    fails(engine.value(Serde([Digits("1"), Digits("1e999")])), Conversion, "does not fit a Float64, at `[2]`");
}

#[test]
fn errors_give_the_path() {
    let engine = &mut Engine::new();
    fails(read::<Vec<Reading>>(engine, "[(id = 1, wide = 2^53 + 1)]"), Conversion, "at `[1].wide`");
    fails(read::<HashMap<String, String>>(engine, r#"Dict("a" => "\xff")"#), Conversion, r#"at `["a"]`"#);
    fails(read::<Vec<Vec<u8>>>(engine, "[[1], [2, 300]]"), Conversion, "at `[2][2]`");
    fails(engine.eval::<Vec<Vec<u8>>>("[[1], [2, 300]]"), Conversion, "300, at `[2][2]`");
    let nested = engine.eval::<HashMap<String, Vec<Serde<Reading>>>>(r#"Dict("a" => [(id = -1,)])"#);
    fails(nested, Conversion, r#"at `["a"][1].id`"#);
}

macro_rules! profiles {
    ($($field:ident)*) => {
        #[derive(Serialize)]
        struct Profile { $($field: Option<i64>,)* }

        #[derive(Serialize)]
        struct SparseProfile { $(#[serde(skip_serializing_if = "Option::is_none")] $field: Option<i64>,)* }

        fn profiles(random: &mut fastrand::Rng) -> (Profile, SparseProfile) {
            $(let $field = random.bool().then_some(1);)*
            (Profile { $($field),* }, SparseProfile { $($field),* })
        }
    };
}

profiles!(a b c d e f g h i j k l m n o p);

#[test]
fn only_the_first_shapes_get_exact_types() {
    let engine = &mut Engine::new();
    engine
        .run("const SHAPES = Set(); note(p) = Any in fieldtypes(typeof(p)) || (push!(SHAPES, typeof(p)); false)")
        .unwrap();
    let random = &mut fastrand::Rng::with_seed(1);
    let is_loose: Vec<bool> = (0..80).map(|_| engine.call("note", (Serde(profiles(random).0),)).unwrap()).collect();
    assert!(!is_loose[0] && is_loose[79]);
    holds(engine, "length(SHAPES) == 64");
}

#[test]
fn data_of_many_shapes_takes_flat_memory() {
    let mut engine = Engine::builder().memory_limit(4 << 20).build();
    engine.run("score(p) = something(get(p, :a, 0), 0)").unwrap();
    let score = engine.function::<(Serde<Profile>,), i64>("score").unwrap();
    let random = &mut fastrand::Rng::with_seed(1);
    let mut memory_after = |engine: &mut Engine, calls| {
        for _ in 0..calls {
            let (profile, _) = profiles(random);
            assert_eq!(profile.a.unwrap_or(0), score.call(engine, (Serde(profile),)).unwrap());
        }
        engine.collect_garbage();
        engine.stats().memory
    };
    let early = memory_after(&mut engine, 3000);
    assert!(memory_after(&mut engine, 3000) < early + (64 << 10));

    // Here the names vary, which takes a type for each shape. They are freed.
    for _ in 0..3000 {
        let (_, sparse) = profiles(random);
        assert_eq!(sparse.a.unwrap_or(0), engine.call::<i64>("score", (Serde(sparse),)).unwrap());
    }
}
