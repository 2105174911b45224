//! Each limit stops each kind of runaway, and leaves the engine usable.

use std::sync::mpsc;
use std::time::Duration;

use fourtrack::{Builder, Caller, Engine, ErrorKind, Tier, Value};

use crate::{TIERS, fails};

const ENDLESS: &[&str] = &[
    "while true end",
    "spin() = while true end; spin()",
    "spin() = (@label again; @goto again); spin()",
    "spin() = (s = 0.0; for i in 1:typemax(Int) s += sqrt(i) end; s); spin()",
    "fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2); fib(200)",
    "while true; try; while true end; catch; end; end",
    "try; while true end; finally; while true end; end",
    "dive() = try dive() catch; dive() end; dive()",
    "while true; swallow(() -> while true end); end",
    "macro hang() while true end end; @hang",
    "@generated hang(x) = while true end; hang(1)",
    "struct Hang <: Overlay end; transform(::Hang, ir) = while true end; one() = 1; @with Hang() one()",
    "while true; eval(:(1 + 1)); end",
    "foreach(identity, Iterators.repeated(1))",
    "sort!(rand(100); lt = (a, b) -> while true end)",
    "v = rand(200_000); while true; sort(v); end",
    "while true; string(big(3)^4_000_000); end",
    r#"while true; try occursin(r"^(a|aa)+(?=b)\1$", "a"^60) catch end; end"#,
];

/// Each is one call of a primitive, which would take seconds or hours.
const LONG: &[&str] = &[
    r#"occursin(r"(?=.*\d)a", "a"^3_000_000)"#,
    r#"occursin(r"[ab]{60000}\d", "a"^3_000_000)"#,
    r#"occursin(r"(?:a|b){2000}\d", "a"^3_000_000)"#,
    r#"occursin(r"(.+)\1\d", "a"^900_000)"#,
    "isqrt(big(1) << 16_000_000 - 1)",
    "string(big(1) << 16_000_000)",
    r#"parse(BigInt, "7"^4_000_000)"#,
];

const GROWING: &[&str] = &[
    "zeros(10^10)",
    r#"try "x"^(2^40) catch end"#,
    "let all = []; while true push!(all, [1]) end end",
    "let all = Int[]; while true try push!(all, 1) catch end end end",
    r#"let text = "x"; while true text *= text end end"#,
    "let chain = nothing; while true; global last = chain = Ref{Any}(chain) end end",
    r#"for i in 1:typemax(Int) Symbol("a long name, so that there need be few: "^20, i) end"#,
    "for i in 1:typemax(Int) Val{i} end",
    "for i in 1:typemax(Int) @eval grow(::Val{$i}) = $i end",
    r#"for i in 1:typemax(Int) include_string(Main, " "^100_000 * "$i") end"#,
    r#"while true print("x"^10_000) end"#,
    r#"Regex("(?:a*b){40000}")"#,
];

fn stops_each(runaways: &[&str], kind: ErrorKind, limited: impl Fn(Builder) -> Builder) {
    for tier in TIERS {
        for runaway in runaways {
            let mut engine = limited(Engine::builder().tier(tier).capture_output()).build();
            engine.register_fn("swallow", |mut caller: Caller, f: Value| f.call::<()>(&mut caller, ()).is_ok());
            let outcome = engine.run(*runaway);
            assert!(outcome.as_ref().is_err_and(|error| error.kind() == kind), "{runaway} in {tier:?}: {outcome:?}");
            // On a busy machine even this may take too long, but not every time.
            let works = |_| engine.eval::<bool>("after(x) = x; after(true)").is_ok();
            assert!((0..20).any(works), "after {runaway} in {tier:?}");
        }
    }
}

#[test]
fn fuel_stops_what_never_ends() {
    stops_each(ENDLESS, ErrorKind::OutOfFuel, |builder| builder.fuel(500_000).memory_limit(16 << 20));
}

#[test]
fn a_timeout_stops_what_never_ends() {
    stops_each(ENDLESS, ErrorKind::Timeout, |builder| {
        builder.timeout(Duration::from_millis(50)).memory_limit(16 << 20)
    });
}

#[test]
fn limits_hold_inside_one_long_primitive() {
    stops_each(LONG, ErrorKind::OutOfFuel, |builder| builder.fuel(500_000));
    stops_each(LONG, ErrorKind::Timeout, |builder| builder.timeout(Duration::from_millis(50)));
}

#[test]
fn compiled_patterns_count_and_make_room_for_each_other() {
    let mut engine = Engine::builder().memory_limit(16 << 20).build();
    engine.run(r#"pattern(n) = Regex("(?:a*b){1000}" * string(n)); pattern(0); GC.gc()"#).unwrap();
    let before = engine.stats().memory;
    engine.run("pattern(1); GC.gc()").unwrap();
    assert!(engine.stats().memory > before + 300_000);
    engine.run("foreach(pattern, 1:100)").unwrap();
}

#[test]
fn the_memory_limit_stops_what_keeps_growing() {
    stops_each(GROWING, ErrorKind::OutOfMemory, |builder| builder.memory_limit(6 << 20));
}

#[test]
fn garbage_does_not_count() {
    for tier in TIERS {
        let mut engine = Engine::builder().tier(tier).memory_limit(8 << 20).build();
        assert_eq!(engine.eval::<i64>(r#"sum(length("x"^1_000_000) for _ in 1:100)"#).unwrap(), 100_000_000);
    }
}

#[test]
fn a_script_can_free_what_filled_the_memory() {
    let mut engine = Engine::builder().memory_limit(6 << 20).build();
    fails(engine.run("all = []; while true push!(all, zeros(1000)) end"), ErrorKind::OutOfMemory, "6 MiB");
    engine.run("all = nothing").unwrap();
    assert_eq!(engine.eval::<f64>("sum(ones(100_000))").unwrap(), 1e5);
}

#[test]
fn each_call_gets_fresh_fuel_and_the_same_history_costs_the_same() {
    let turns = || {
        let mut engine = Engine::builder().fuel(200_000).build();
        engine.run("turns = 0; spin() = while true; global turns += 1 end").unwrap();
        [(); 2].map(|()| {
            fails(engine.run("spin()"), ErrorKind::OutOfFuel, "in spin at script:1");
            engine.global::<i64>("turns").unwrap()
        })
    };
    let [first, second] = turns();
    assert!(first > 10_000 && second > first + 10_000);
    assert_eq!(turns(), [first, second]);
}

#[test]
fn running_out_at_any_point_leaves_the_library_whole() {
    let script = r#"string(sort(collect(Dict(1 => 2//3, 0 => 1//2))))"#;
    let expected: String = Engine::new().eval(script).unwrap();
    for fuel in (0..40).map(|step| 2_000 + 137 * step) {
        let mut engine = Engine::builder().tier(Tier::Interp).fuel(fuel).build();
        // Each attempt gets further with loading and compiling.
        let outcome = std::iter::repeat_with(|| engine.eval::<String>(script))
            .take(200)
            .find(|it| !it.as_ref().is_err_and(|it| it.kind() == ErrorKind::OutOfFuel));
        assert_eq!(outcome.expect("the attempts make progress").unwrap(), expected);
    }
}

#[test]
fn an_endless_message_does_not_outlast_the_limit() {
    let mut engine = Engine::builder().fuel(500_000).build();
    fails(
        engine.run("struct Coy <: Exception end; Base.showerror(::IO, ::Coy) = while true end; throw(Coy())"),
        ErrorKind::Script,
        "Coy",
    );
}

#[test]
fn another_thread_interrupts_and_the_state_stays() {
    for tier in TIERS {
        let mut engine = Engine::builder().tier(tier).build();
        let (handle, (started, wait)) = (engine.interrupt_handle(), mpsc::channel());
        engine.register_fn("started", move || started.send(()).is_ok());
        let other = std::thread::spawn(move || wait.recv().map(|()| handle.interrupt()));
        let script = "kept = 7; spin() = for i in 1:typemax(Int); try i == 100_000 && started() catch end; end; spin()";
        fails(engine.run(script), ErrorKind::Interrupted, "in spin");
        other.join().unwrap().unwrap();
        engine.interrupt_handle().interrupt();
        assert_eq!(engine.eval::<i64>("kept").unwrap(), 7);
    }
}
