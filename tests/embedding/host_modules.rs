//! The host's modules, and checks of how a script uses its API.

use fourtrack::{Engine, ErrorKind, ForeignType, HostType, Script, Value, ValueKind};

use crate::{TIERS, engine_in, fails, holds};

#[derive(HostType, Clone)]
struct Body {
    pub mass: f64,
}

fn with_api(mut engine: Engine) -> Engine {
    engine.module("Game").ty::<Body>().constant("G", 9.8).function("spawn", |mass: f64| Body { mass }).export_to_all();
    engine.module("Audio").function("play", |name: &str| name.len()).doc("Plays a sound.").parameters(["name"]);
    engine.register_fn("beep", |times: i64| times);
    engine
}

fn in_guard(text: &str) -> Script {
    Script::new("guard.jl", text).in_module("Guard")
}

#[test]
fn script_modules_see_the_hosts_names() {
    for engine in &mut TIERS.map(engine_in).map(with_api) {
        let text = r#"
            weight(body::Body) = G * body.mass
            start() = weight(spawn(10)) + Audio.play("ab") + beep(1)
            module Inner; using Audio; import Game: G as gravity; both() = (play("a"), gravity); end
        "#;
        engine.check(in_guard(text)).unwrap();
        engine.reload(in_guard(text)).unwrap();
        holds(engine, "Guard.start() == 101 && Guard.Inner.both() == (1, 9.8) && !isdefined(Guard, :play)");
        assert!(engine.has_global("Audio.play") && engine.help("Audio.play").unwrap().starts_with("Plays a sound."));

        engine.module("Game").constant("G", 1.0).constant("LATE", 2);
        holds(engine, "Guard.start() == 13 && Guard.LATE == 2");
    }
}

#[test]
fn scripts_cannot_change_a_host_module() {
    let engine = &mut with_api(Engine::new());
    for attempt in [
        "Audio.play(name::String) = 0",
        "import Audio: play; play(name) = 0",
        "(::typeof(Audio.play))(name::String) = 0",
        "Game.Body(x) = 0",
        "Core.eval(Game, :(const G = 0))",
        "include_string(Game, \"extra() = 0\")",
        "module Game end",
        "const Audio = 0",
    ] {
        fails(engine.run(attempt), ErrorKind::Script, "belongs to the host");
        fails(engine.reload(attempt), ErrorKind::Script, "belongs to the host");
    }
    for attempt in ["Game.G = 0", "Game = 0", "setglobal!(Game, :G, 0)"] {
        fails(engine.run(attempt), ErrorKind::Script, "it is a constant");
    }
    fails(engine.run(Script::from("1").in_module("Game")), ErrorKind::Script, "belongs to the host");
    engine.reload(in_guard("G = 0; spawn() = 0")).unwrap();
    holds(engine, r#"Audio.play("ab") == 2 && G == 9.8 && spawn(1).mass == 1 && Guard.G == Guard.spawn() == 0"#);
}

#[test]
fn what_lies_in_main_or_within_a_constant_is_not_protected() {
    let engine = &mut with_api(Engine::new());
    engine.set_global("level", 1_i64).unwrap();
    engine.module("Game").constant("SIZES", vec![1_i64]);
    fails(engine.run(in_guard("level")), ErrorKind::Script, "`level` not defined");
    engine.run(in_guard("Main.level += 1; push!(SIZES, 2)")).unwrap();
    holds(engine, "beep(times::Integer) = 0; beep(1) == 0 && level == 2 && Game.SIZES == [1, 2]");
}

#[test]
fn only_an_export_to_all_hides_the_librarys_names_in_script_modules() {
    let engine = &mut Engine::new();
    engine.register_fn("time", || -1.0);
    engine.module("Game").function("log", |text: &str| text.len()).export_to_all();
    assert!(engine.eval::<bool>(in_guard(r#"time() > 0 && log("ab") == 2 && log(1.0) == 0"#)).unwrap());
}

#[test]
fn a_module_takes_foreign_types_async_functions_and_types_from_elsewhere() {
    let engine = &mut Engine::new();
    engine.register_type::<Body>().unwrap();
    let span =
        ForeignType::<std::ops::Range<i64>>::new("Span").function("new", |end: i64| 0..end).getter("stop", |it| it.end);
    let later = |n: i64| async move { n + 1 };
    engine.module("Game").ty::<Body>().foreign(span).async_function("later", later).export_to_all().check().unwrap();
    holds(engine, "Game.Body === Body && parentmodule(Span) === Game");
    assert_eq!(futures_lite::future::block_on(engine.eval_async::<i64>("later(1)")).unwrap(), 2);
}

#[test]
fn mistakes_in_a_module_are_reported() {
    let engine = &mut with_api(Engine::new());
    for name in ["beep", "Base", "Main", "spawn"] {
        fails(engine.module(name).constant("X", 1).check(), ErrorKind::Script, "something else has that name");
    }
    fails(engine.module("a b").check(), ErrorKind::Script, "could not write that name");
    fails(engine.module("Game").constant("spawn", 1).check(), ErrorKind::Script, "something else has that name");
    let clash = engine.module("Moon").constant("G", 1.6).constant("DUST", 1).export_to_all().check();
    fails(clash, ErrorKind::Script, "cannot export `Moon.G` to all: that name stands for `Game.G`");
    holds(engine, "G == 9.8 && Moon.G == 1.6 && !@isdefined(DUST)");
}

#[test]
fn the_definitions_for_editors_have_the_modules() {
    let definitions = with_api(Engine::new()).definitions();
    insta::assert_snapshot!(definitions);
    Engine::new().check(definitions).unwrap();
}

#[test]
fn a_check_finds_misuses_of_the_api() {
    let mut engine = with_api(Engine::new());
    let text = "a() = Audio.plya(\"x\")\nb() = beep(1, 2)\nc(body::Body) = body.nope + body.mas\n\
                d() = Audio.play(1)\ne(body::Game.Body) = beep(body)\nf() = beep(1) do end";
    let error = fails(engine.check(in_guard(text)), ErrorKind::Script, "did you mean `play`?");
    assert_eq!(error.frames().iter().map(|frame| frame.line).collect::<Vec<_>>(), [1, 2, 3, 3, 4, 5, 6]);
    insta::assert_snapshot!(error);
}

#[test]
fn a_check_passes_what_may_be_right() {
    let mut engine = with_api(Engine::new());
    for text in [
        "f(args) = beep(args...) + beep(length(args)) + Audio.play(\"$args\") + sum(beep.(1:2))",
        "beep(a, b) = 0; f() = beep(1, 2)",
        "f(beep) = beep(1, 2)",
        "f(Audio) = Audio.volume",
        "f(body::Body) = (body = (nope = 1,); body.nope)",
        "f(body::Body) = map(body -> body.nope, [])",
        "f(body::Body) = [body.nope for body in []]",
        "f(body::Body) = (body.mass += 1; body.mass)",
        "struct Body nope end; f(body::Body) = body.nope",
        "isdefined(Audio, :stop) && Audio.stop()",
        "using Test; @test_throws MethodError beep(1, 2); :(Audio.nope)",
    ] {
        engine.check(in_guard(text)).unwrap();
    }
}

#[test]
fn the_host_reaches_the_object_in_a_value() {
    let engine = &mut with_api(Engine::new());
    let body: Value = engine.eval("body = spawn(2)").unwrap();
    assert_eq!(body.kind(), ValueKind::HostObject);
    body.with_mut(engine, |body: &mut Body| body.mass *= 2.0).unwrap();
    assert_eq!(body.with_ref(engine, |body: &Body| body.mass).unwrap(), 4.0);
    assert_eq!(engine.eval::<fourtrack::Json<serde_json::Value>>("body").unwrap().0, serde_json::json!({"mass": 4.0}));
    holds(engine, r#"using JSON; JSON.json([body]) == """[{"mass":4.0}]""""#);
    fails(engine.value(1).unwrap().with_ref(engine, |_: &Body| ()), ErrorKind::Conversion, "expected a Body");

    let kept: Value = engine.call("identity", (&Body { mass: 1.0 },)).unwrap();
    fails(kept.with_ref(engine, |_: &Body| ()), ErrorKind::Script, "a call that has returned");
}
