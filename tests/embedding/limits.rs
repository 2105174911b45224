//! Each limit stops each kind of runaway, and leaves the engine usable.

use std::collections::HashMap;
use std::sync::mpsc;
use std::time::Duration;

use fourtrack::{Builder, Caller, Engine, ErrorKind, Serde, Tier, Value};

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
    r#"text = "a"^3_000_000; sort(repeat([text * "b", text * "a"], 20_000))"#,
    r#"Regex("(?i)" * join("[\\x00-$(Char(0x10ffff - i))]" for i in 1:3000))"#,
    "Union{(Tuple{Val{i},Real} for i in 1:20_000)...}",
    "macro tree(n) n == 0 ? 1 : :(@tree($(n - 1)) + @tree($(n - 1))) end; @tree 50",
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
    "tuple(zeros(UInt8, 4_000_000)...)",
    "tuple(Iterators.repeated(1)...)",
    r#"split(","^3_000_000, ",")"#,
    r#"repr("\1"^3_000_000)"#,
    "let kept = Ref(0); for i in 1:typemax(Int) Core.attach!(kept, i, i) end end",
    r#"Regex(join("(?=\\w{50}x$i)" for i in 1:10))"#,
    r#"Regex("(a?)"^1000)"#,
    r#"Meta.parse("[" * "1,"^500_000 * "]")"#,
    "eval(foldl((sum, _) -> :($sum + $sum), 1:60; init = 1))",
    r#"eval(Expr(:vect, fill("x"^1_000_000, 1000)...))"#,
    "big = Expr(:vect, 1:2000...); for i in 1:typemax(Int) @eval $(Symbol(:f, i))() = $big end",
    "while true Module() end",
    r#"for i in 1:typemax(Int) @eval @doc $("x"^100_000 * "$i") f end"#,
    r#"include_string(Main, "struct Wide{" * join("T$i," for i in 1:2000) * "} end")"#,
    r#"each(line) = join(line(i) for i in 1:500)
       code = each(i -> "x$i = c;") * each(i -> "c && g();") * each(i -> "g(x$i);")
       include_string(Main, "function f(c) $code end; f(true)")"#,
];

/// An array bounds the turns of each outer loop, but not its work. The first call gets it compiled.
const BOUNDED_BY_AN_ARRAY: &[&str] = &[
    r#"f(v) = (n = 0; for i in eachindex(v) n += length(v[i]) end; n); f(fill("é", 5000)); f(fill("é"^10^6, 10^6))"#,
    r#"f(v, w) = (n = 0; for i in eachindex(v) n += v[i] === w end; n); f(fill("a", 5000), "b"); f(fill("a"^10^7, 10^6), "a"^10^7)"#,
    "f(v) = (n = 0; for i in eachindex(v), j in eachindex(v) n += v[i] * v[j] end; n); f(ones(99)); f(ones(10^6))",
    "@noinline g(v) = (n = 0; for j in eachindex(v) n += v[j] end; n)
     f(v) = (n = 0; for i in eachindex(v) n += v[i] * g(v) end; n); f(ones(Int, 3000)); f(ones(Int, 10^6))",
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
fn a_compiled_loop_polls_unless_its_whole_work_is_bounded() {
    for script in BOUNDED_BY_AN_ARRAY {
        let mut engine = Engine::builder().tier(Tier::Jit).timeout(Duration::from_millis(500)).build();
        fails(engine.run(*script), ErrorKind::Timeout, "time limit");
    }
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
fn a_conversion_cannot_copy_more_than_the_memory_limit() {
    let mut engine = Engine::builder().memory_limit(16 << 20).build();
    let texts = r#"fill("x"^1_000_000, 1000)"#;
    let rows = "fill(zeros(Int, 100_000), 1000)";
    let table = "let row = zeros(Int, 100_000); Dict(i => row for i in 1:1000) end";
    fails(engine.eval::<Vec<String>>(texts), ErrorKind::OutOfMemory, "16 MiB");
    fails(engine.eval::<Vec<Vec<i64>>>(rows), ErrorKind::OutOfMemory, "16 MiB");
    fails(engine.eval::<HashMap<i64, Vec<i64>>>(table), ErrorKind::OutOfMemory, "16 MiB");
    fails(engine.eval::<Serde<Vec<String>>>(texts), ErrorKind::OutOfMemory, "16 MiB");
    fails(engine.eval::<Serde<Vec<Vec<i64>>>>(rows), ErrorKind::OutOfMemory, "16 MiB");
    // Each conversion is counted by itself.
    engine.register_fn("tally", |texts: Vec<String>| texts.len());
    assert_eq!(engine.eval::<i64>(r#"texts = fill("x"^1_000_000, 4); sum(tally(texts) for _ in 1:20)"#).unwrap(), 80);
}

#[test]
#[cfg(feature = "jit")]
fn a_function_too_large_to_compile_within_the_limits_is_interpreted() {
    let mut engine = Engine::builder().tier(Tier::Jit).memory_limit(24 << 20).build();
    let body = "v[1] = v[2] + v[3];".repeat(600);
    assert_eq!(engine.eval::<i64>(format!("function f(v) {body} end; f(Any[0, 1, 2])")).unwrap(), 3);
    assert!(engine.stats().to_string().contains("too large to compile"), "{}", engine.stats());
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
fn calls_that_do_not_grow_the_heap_work_while_a_global_fills_it() {
    let growths = ["push!(all, zeros(1000))", "push!(all, 1.0)", "push!(all, Ref(1))", r#"push!(all, "x"^2_000_000)"#];
    for (tier, growth) in TIERS.into_iter().flat_map(|tier| growths.map(|growth| (tier, growth))) {
        let mut engine = Engine::builder().tier(tier).memory_limit(8 << 20).capture_output().build();
        engine.run(format!("all = []; grow() = while true {growth} end")).unwrap();
        for _ in 0..3 {
            fails(engine.run("grow()"), ErrorKind::OutOfMemory, "8 MiB");
            assert!(engine.eval::<bool>("length(all) > 1").unwrap());
            assert_eq!(engine.eval::<i64>("sum(length(string(i)) for i in 1:20_000)").unwrap(), 88_894);
            engine.run(r#"println(sort([3, 1, 2]), " of ", length(all))"#).unwrap();
        }
    }
}

#[test]
fn failing_again_and_again_does_not_grow_the_heap_without_end() {
    let mut engine = Engine::builder().memory_limit(2 << 20).build();
    engine.run("all = []; grow() = while true push!(all, zeros(1000)) end").unwrap();
    for _ in 0..100 {
        fails(engine.run("grow()"), ErrorKind::OutOfMemory, "2 MiB");
    }
    assert!(engine.stats().memory < 7 << 20, "{}", engine.stats().memory);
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
        let handle = engine.interrupt_handle();
        let (started, wait) = mpsc::channel();
        engine.register_fn("started", move || started.send(()).is_ok());
        let other = std::thread::spawn(move || wait.recv().map(|()| handle.interrupt()));
        let script = "kept = 7; spin() = for i in 1:typemax(Int); try i == 100_000 && started() catch end; end; spin()";
        fails(engine.run(script), ErrorKind::Interrupted, "in spin");
        other.join().unwrap().unwrap();
        engine.interrupt_handle().interrupt();
        assert_eq!(engine.eval::<i64>("kept").unwrap(), 7);
    }
}
