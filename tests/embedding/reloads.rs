//! `Engine::reload`, and scripts in modules.

use fourtrack::{Builder, Engine, ErrorKind, Function, Limits, Result, Script, Step, Value};

use crate::{TIERS, engine_in, fails, holds};

fn load(engine: &mut Engine, text: &str) -> Result<()> {
    engine.reload(Script::new("game.jl", text))
}

fn engines() -> impl Iterator<Item = Engine> {
    TIERS.map(engine_in).into_iter().chain([Engine::builder().gc_stress(true).build()])
}

#[test]
fn a_failed_reload_changes_nothing() {
    const FIRST: &str = r#"
        "The first." a() = 1
        b() = 1
        both() = (a(), b())
        const LIMIT = [1]
        score = [1]
        struct Foe hp::Int end
        module Inner; export c; c() = 1; level = 1; end
    "#;
    const SECOND: &str = r#"
        "The second." a() = 3
        a(x) = 3
        const LIMIT = [3]
        score = [3]
        sum = 3
        fresh::Int = 3
        struct Foe hp::Int; mp::Int end
        Base.abs(x::Int) = 3
        using Printf
        module Inner; export level; c() = 3; level = 3; end
        module New; Base.sign(x::Int) = 3; end
        seen = (a(), abs(-1), sign(1), Foe(1, 2))
    "#;
    for engine in &mut engines().collect::<Vec<_>>() {
        load(engine, FIRST).unwrap();
        engine.run("using .Inner; foe = Foe(1)").unwrap();
        let both = engine.function::<(), (i64, i64)>("both").unwrap();
        for (ending, kind) in [
            ("function c() break end; b() = 3", ErrorKind::Syntax),
            ("oops(", ErrorKind::Syntax),
            ("GC.gc(); error()", ErrorKind::Script),
        ] {
            assert_eq!(both.call(engine, ()).unwrap(), (1, 1));
            fails(load(engine, &format!("{SECOND}{ending}")), kind, "game.jl");
            assert_eq!(both.call(engine, ()).unwrap(), (1, 1));
            holds(
                engine,
                r#"LIMIT == score == [1] && foe === Foe(1) && !hasmethod(a, Tuple{Int})
                sum([1]) == abs(-1) == sign(1) == c() == Inner.level == 1
                !any(name -> isdefined(Main, name), (:fresh, :seen, :New, :level, Symbol("@printf")))"#,
            );
            assert!(engine.help("a").unwrap().starts_with("The first.\n\n1 method"));
        }
        load(engine, "fresh() = 4; a() = 4; b() = 4; both() = (a(), fresh())").unwrap();
        assert_eq!(both.call(engine, ()).unwrap(), (4, 4));
    }
}

#[test]
fn imports_exports_output_and_changes_within_objects_stay() {
    let engine = &mut Engine::builder().capture_output().build();
    load(engine, "using Printf; const LOG = []; module Mod; export speed; speed() = 1; end").unwrap();
    load(engine, "module Mod; speed() = 2; end").unwrap();
    fails(load(engine, r#"@printf("%d", 7); push!(LOG, 1); error()"#), ErrorKind::Script, "ErrorException");
    assert_eq!(engine.take_output(), "7");
    holds(engine, "using .Mod; speed() == 2 && LOG == [1]");
}

#[test]
fn a_limit_undoes_a_reload_too() {
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    load(&mut engine, "speed() = 1").unwrap();
    let limits = Limits::new().fuel(200_000);
    fails(load(&mut engine.limited(limits), "speed() = 2; while true end"), ErrorKind::OutOfFuel, "");
    let hoard = "speed() = 3; const ALL = []; while true push!(ALL, zeros(1000)) end";
    fails(load(&mut engine, hoard), ErrorKind::OutOfMemory, "");
    holds(&mut engine, "speed() == 1 && !@isdefined(ALL) && length(zeros(500_000)) > 0");
}

#[test]
fn a_failed_reload_cancels_its_tasks_and_no_others() {
    let mut engine = Engine::new();
    engine.run("const LOG = []; gate = Channel(0); @async push!(LOG, take!(gate)); yield()").unwrap();
    fails(load(&mut engine, "@async (yield(); push!(LOG, :late)); yield(); error()"), ErrorKind::Script, "");
    holds(&mut engine, "put!(gate, :old); yield(); yield(); LOG == [:old]");
}

#[test]
fn methods_that_the_text_no_longer_has_are_dropped() {
    for engine in &mut engines().collect::<Vec<_>>() {
        let first = "dmg(x::Int) = 1; gone() = 1; filter(x) = 1; speed() = 1; Base.abs(::Int) = 7; function hook end; hook() = 1";
        engine.run(Script::new("game.jl", first)).unwrap();
        engine.run(Script::new("other.jl", "dmg(x::String) = 0; attack() = dmg(1) + abs(-10)")).unwrap();
        engine.run("unnamed() = 1").unwrap();
        holds(engine, "attack() == 8");
        load(engine, "dmg(x::Real) = 2; at_load = dmg(1); speed = 2; function hook end").unwrap();
        holds(
            engine,
            r#"attack() == 12 && at_load == speed == 2 && dmg("") == 0 && unnamed() == 1
            !@isdefined(gone) && filter === Base.filter && isempty(methods(hook))"#,
        );
        engine.reload("only_once() = 1").unwrap();
        engine.reload("nothing").unwrap();
        holds(engine, "unnamed() == 1 && !@isdefined(only_once)");
    }
}

#[test]
fn a_module_keeps_its_state_its_structs_and_its_users() {
    let text = |speed| {
        format!(
            "module Mod
                export speed
                @isdefined(score) || (score = 0)
                score += 1
                @enum Side left right
                Base.@kwdef struct Foe hp::Int = 1 end
                speed(::Foe = Foe()) = {speed}
                module Deep; depth() = {speed}; end
            end"
        )
    };
    for engine in &mut engines().collect::<Vec<_>>() {
        load(engine, &text(1)).unwrap();
        engine.run("using .Mod; foe = Mod.Foe(); side = Mod.left; pace() = speed() + Mod.Deep.depth()").unwrap();
        let by_name = engine.function::<(), i64>("Mod.speed").unwrap();
        let by_value: Function<(), i64> = engine.eval("pace(); Mod.speed").unwrap();
        load(engine, &text(2)).unwrap();
        assert_eq!([&by_name, &by_value].map(|speed| speed.call(engine, ()).unwrap()), [2, 2]);
        holds(engine, "using .Mod; pace() == 4 && speed(foe) == Mod.score == 2 && side === Mod.left");
    }
}

#[test]
fn a_handle_follows_its_path_when_run_replaces_a_module() {
    let mut engine = Engine::new();
    engine.run("module Mod; export speed; speed() = 1; end").unwrap();
    let speed = engine.function::<(), i64>("Mod.speed").unwrap();
    assert_eq!(speed.call(&mut engine, ()).unwrap(), 1);
    engine.run("module Mod; export speed; speed() = 2; end").unwrap();
    assert_eq!(speed.call(&mut engine, ()).unwrap(), 2);
}

#[test]
fn an_instance_of_a_changed_struct_runs_no_old_method() {
    let mut engine = Engine::new();
    load(&mut engine, "mutable struct Foe hp end; hit!(foe::Foe) = foe.hp -= 1").unwrap();
    let foe: Value = engine.eval("Foe(3)").unwrap();
    load(&mut engine, "mutable struct Foe hp; armor end; hit!(foe::Foe) = foe.hp -= 1 - foe.armor").unwrap();
    fails(engine.call::<()>("hit!", (&foe,)), ErrorKind::Script, "this `Foe` was made before its struct was changed");
}

#[test]
fn closures_and_coroutines_keep_working() {
    for engine in &mut engines().collect::<Vec<_>>() {
        load(engine, "callback = () -> 1; step() = 1; walk() = while true yield_to_host(step()) end").unwrap();
        let walk = engine.function::<(), ()>("walk").unwrap();
        let mut walker = engine.coroutine(&walk, ()).unwrap();
        assert_eq!(walker.resume::<i64>(engine, ()).unwrap(), Step::Yielded(1));
        load(engine, "nothing").unwrap();
        holds(engine, "callback() == 1");
        assert_eq!(walker.resume::<i64>(engine, ()).unwrap(), Step::Yielded(1));
        fails(walk.call(engine, ()), ErrorKind::Script, "`walk` not defined");
    }
}

#[test]
fn an_included_file_is_replaced_when_it_is_included_again() {
    let version = std::sync::atomic::AtomicUsize::new(0);
    let library = move |_: &str| Ok(format!("f{}() = 1", version.fetch_add(1, std::sync::atomic::Ordering::Relaxed)));
    let engine = &mut Engine::builder().include(library).build();
    load(engine, r#"include("lib.jl")"#).unwrap();
    load(engine, r#"@isdefined(f0) || include("lib.jl")"#).unwrap();
    holds(engine, "f0() == 1");
    load(engine, r#"include("lib.jl")"#).unwrap();
    holds(engine, "f1() == 1 && !@isdefined(f0)");
}

#[test]
fn a_type_that_the_host_registers_meanwhile_outlasts_a_reload() {
    #[derive(fourtrack::HostType)]
    struct Token {
        pub id: i64,
    }
    let engine = &mut Engine::new();
    engine.register_fn("token", |mut caller: fourtrack::Caller| caller.value(Token { id: 7 }));
    fails(load(engine, "token(); error()"), ErrorKind::Script, "");
    load(engine, "Token(::Int) = 0").unwrap();
    load(engine, "nothing").unwrap();
    holds(engine, "token() isa Token && token().id == 7");
}

#[test]
fn a_package_outlasts_the_failed_reload_that_has_loaded_it() {
    let units = |_: &str| Ok(Script::new("Units.jl", "module Units; export kilo; kilo(x) = 1000x; end"));
    let engine = &mut Engine::builder().packages(units).build();
    fails(load(engine, "using Units; error()"), ErrorKind::Script, "");
    holds(engine, "!@isdefined(kilo)");
    for _ in 0..2 {
        load(engine, "using Units").unwrap();
        holds(engine, "kilo(2) == 2000");
    }
}

#[test]
fn scripts_in_modules_are_kept_apart() {
    let engine = &mut Engine::new();
    let script = |module: &str, text: &str| Script::new("main.jl", text).in_module(module);
    engine.reload(script("Mods.Guard", "speed() = 1; hp = 1")).unwrap();
    engine.reload(script("Mods.Thief", "speed() = 2; hp = 2")).unwrap();
    engine.check(script("Mods.Guard", "speed() + hp")).unwrap();
    fails(engine.check(script("Cook", "speed()")), ErrorKind::Script, "`speed` is not defined");
    fails(engine.reload(script("Cook", "error()")), ErrorKind::Script, "");
    holds(engine, "(Mods.Guard.speed(), Mods.Thief.hp) == (1, 2) && !@isdefined(speed) && !@isdefined(Cook)");
    assert_eq!(futures_lite::future::block_on(engine.eval_async::<i64>(script("Mods.Thief", "speed()"))).unwrap(), 2);
    for (name, reason) in [
        ("a b", "could not write"),
        ("", "could not write"),
        ("Base", "belongs to"),
        ("Mods.Guard.hp", "something else"),
    ] {
        fails(engine.run(script(name, "1")), ErrorKind::Script, reason);
    }
}

#[test]
fn reloads_and_failures_take_flat_memory() {
    let mut engine = Builder::default().memory_limit(8 << 20).build();
    let level = "module Level; tiles = zeros(125_000); const MAP = zeros(20_000); size() = sum(x for x in MAP); end";
    for _ in 0..60 {
        load(&mut engine, level).unwrap();
        fails(load(&mut engine, &format!("{level}; const EXTRA = zeros(100_000); error()")), ErrorKind::Script, "");
        engine.run(level.replace("Level", "Replaced")).unwrap();
        assert_eq!(engine.call::<f64>("Level.size", ()).unwrap(), 0.0);
    }
}
