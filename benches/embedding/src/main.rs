//! What embedding costs, beside Rhai and LuaJIT. It reads `/proc` for the figures on memory, and so needs Linux.
//!
//!     cargo run --release --manifest-path benches/embedding/Cargo.toml [PART...]

use std::error::Error;
use std::hint::black_box;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use fourtrack::{Engine, ForeignType, Iter, Lent, Tier};
use glam::Vec3;
use mlua::{MetaMethod, UserDataMethods, UserDataRef};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

type Part = (&'static str, fn() -> Result);

const CALLS: i64 = 10_000;
const BATCHES: usize = 300;
const LONGEST_MEASUREMENT: Duration = Duration::from_secs(2);

/// A script to reload that has a struct, a large constant and closures.
const PARTICLES: &str = "
    mutable struct Particle; place::Float64; speed::Float64 end
    const FORCES = [sin(i) for i in 1:10_000]
    step!(p::Particle, force) = (p.speed += force - p.speed / (2 + DRAG); p.place += p.speed)
    energy(all) = sum(p -> p.speed^2, all)
    function simulate(n)
        all = [Particle(0, 0) for _ in 1:n]
        for (p, force) in zip(all, FORCES); step!(p, force) end
        energy(all)
    end
    simulate(5000)
";

const SCRIPT_VECTOR: &str = "
    struct Vec3; x::Float32; y::Float32; z::Float32 end
    Base.:+(a::Vec3, b::Vec3) = Vec3(a.x + b.x, a.y + b.y, a.z + b.z)
    Base.:*(a::Vec3, k::Float32) = Vec3(a.x * k, a.y * k, a.z * k)
";

fn main() -> Result {
    println!("{:<34}{:>12}{:>12}{:>12}", "ns", "Fourtrack", "LuaJIT", "Rhai");
    let parts: [Part; 7] = [
        ("calls", calls),
        ("vectors", vectors),
        ("iterators", iterators),
        ("start_up", start_up),
        ("loans", loans),
        ("memory", memory),
        ("interrupts", interrupts),
    ];
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    if let Some(unknown) = chosen.iter().find(|&name| parts.iter().all(|part| part.0 != name)) {
        return Err(format!("`{unknown}` is none of {:?}", parts.map(|part| part.0)).into());
    }
    parts
        .iter()
        .filter(|part| chosen.is_empty() || chosen.iter().any(|name| name == part.0))
        .try_for_each(|part| part.1())
}

/// The least time of many short batches, for one of the `count` operations in each.
fn nanoseconds<E: Error + 'static>(count: i64, mut batch: impl FnMut() -> std::result::Result<i64, E>) -> Result<f64> {
    let mut best = Duration::MAX;
    let began = Instant::now();
    for _ in (0..BATCHES).take_while(|_| began.elapsed() < LONGEST_MEASUREMENT) {
        let start = Instant::now();
        assert_eq!(black_box(batch()?), count);
        best = best.min(start.elapsed());
    }
    Ok(best.as_secs_f64() * 1e9 / count as f64)
}

fn row(name: &str, [ours, lua, rhai]: [f64; 3]) {
    println!("{name:<34}{ours:>12.1}{lua:>12.1}{rhai:>12.1}");
}

fn lone_row(name: &str, ours: f64) {
    println!("{name:<34}{ours:>12.1}");
}

fn calls() -> Result {
    let mut engine = Engine::new();
    engine.register_fn("host_add", |a: i64, b: i64| a + b);
    engine.run("add(a, b) = a + b; count_to(n) = (s = 0; for _ in 1:n; s = host_add(s, 1) end; s)")?;
    let add = engine.function::<(i64, i64), i64>("add")?;
    let count_to = engine.function::<(i64,), i64>("count_to")?;

    let lua = mlua::Lua::new();
    lua.globals().set("host_add", lua.create_function(|_, (a, b): (i64, i64)| Ok(a + b))?)?;
    let lua_add: mlua::Function = lua.load("function(a, b) return a + b end").eval()?;
    let source = "function(n) local s = 0; for _ = 1, n do s = host_add(s, 1) end; return s end";
    let lua_count_to: mlua::Function = lua.load(source).eval()?;

    let mut rhai = rhai::Engine::new();
    let mut scope = rhai::Scope::new();
    rhai.register_fn("host_add", |a: i64, b: i64| a + b);
    let ast =
        rhai.compile("fn add(a, b) { a + b } fn count_to(n) { let s = 0; for i in 0..n { s = host_add(s, 1) } s }")?;

    row(
        "a call from host to script",
        [
            nanoseconds(CALLS, || (0..CALLS).try_fold(0, |sum, _| add.call(&mut engine, (sum, 1))))?,
            nanoseconds(CALLS, || (0..CALLS).try_fold(0, |sum, _| lua_add.call((sum, 1))))?,
            nanoseconds(CALLS, || {
                (0..CALLS).try_fold(0, |sum, _| rhai.call_fn(&mut scope, &ast, "add", (sum, 1_i64)))
            })?,
        ],
    );
    row(
        "a call from script to host",
        [
            nanoseconds(CALLS, || count_to.call(&mut engine, (CALLS,)))?,
            nanoseconds(CALLS, || lua_count_to.call(CALLS))?,
            nanoseconds(CALLS, || rhai.call_fn(&mut scope, &ast, "count_to", (CALLS,)))?,
        ],
    );
    Ok(())
}

/// Times `p + v * k` in a loop of a script, for a `Vec3` that `define` has made.
fn vector_arithmetic(define: impl FnOnce(&mut Engine) -> fourtrack::Result<()>) -> Result<f64> {
    let mut engine = Engine::new();
    define(&mut engine)?;
    engine.run("function advance(p, v, k, n) for _ in 1:n; p = p + v * k end; Int(p.x + p.y + p.z) end")?;
    engine.run("advance(n) = advance(Vec3(0, 0, 0), Vec3(1, 0.5, 0.5), 0.5f0, n)")?;
    let advance = engine.function::<(i64,), i64>("advance")?;
    nanoseconds(CALLS, || advance.call(&mut engine, (CALLS,)))
}

fn vectors() -> Result {
    let lua = mlua::Lua::new();
    lua.register_userdata_type::<Vec3>(|ty| {
        ty.add_meta_method(MetaMethod::Add, |lua, a, b: UserDataRef<Vec3>| lua.create_any_userdata(*a + *b));
        ty.add_meta_method(MetaMethod::Mul, |lua, a, k: f32| lua.create_any_userdata(*a * k));
    })?;
    let advance: mlua::Function =
        lua.load("function(p, v, k, n) for _ = 1, n do p = p + v * k end; return p end").eval()?;
    let velocity = Vec3::new(1.0, 0.5, 0.5);
    let in_lua = nanoseconds(CALLS, || {
        let args = (lua.create_any_userdata(Vec3::ZERO)?, lua.create_any_userdata(velocity)?, 0.5, CALLS);
        advance.call::<UserDataRef<Vec3>>(args).map(|end| end.element_sum() as i64)
    })?;

    let mut rhai = rhai::Engine::new();
    let mut scope = rhai::Scope::new();
    rhai.register_fn("+", |a: Vec3, b: Vec3| a + b).register_fn("*", |a: Vec3, k: f64| a * k as f32);
    let ast = rhai.compile("fn advance(p, v, k, n) { for i in 0..n { p = p + v * k } p }")?;
    let in_rhai = nanoseconds(CALLS, || {
        let end = rhai.call_fn::<Vec3>(&mut scope, &ast, "advance", (Vec3::ZERO, velocity, 0.5, CALLS));
        end.map(|end| end.element_sum() as i64)
    })?;

    let plain = || ForeignType::<Vec3>::new("Vec3").plain(["x", "y", "z"], Vec3::to_array, Vec3::from_array);
    let by_the_host = plain().function("+", |a: Vec3, b: Vec3| a + b).function("*", |a: Vec3, k: f32| a * k);
    row(
        "p + v * k, by the host's functions",
        [vector_arithmetic(|it| it.register_foreign(by_the_host))?, in_lua, in_rhai],
    );
    lone_row("the same, fieldwise", vector_arithmetic(|engine| engine.register_foreign(plain().fieldwise()))?);
    lone_row("the same, on a script's struct", vector_arithmetic(|engine| engine.run(SCRIPT_VECTOR))?);
    Ok(())
}

fn loans() -> Result {
    let mut engine = Engine::new();
    engine.register_fn("host_last", |samples: &[f64]| samples[samples.len() - 1]);
    engine.run("pass_on(samples) = Int(host_last(samples) * samples[1])")?;
    let pass_on = engine.function::<(Lent<f64>,), i64>("pass_on")?;
    let samples = vec![1.0; 10_000_000];
    for (name, length) in [("lending 10 floats, and back", 10), ("lending 10 million, and back", samples.len())] {
        lone_row(
            name,
            nanoseconds(100, || {
                (0..100).map(|_| pass_on.call(&mut engine, (Lent(&samples[..length]),))).sum::<fourtrack::Result<_>>()
            })?,
        );
    }
    Ok(())
}

fn iterators() -> Result {
    let mut engine = Engine::new();
    engine.register_fn("ones_of_host", |n: usize| Iter(std::iter::repeat_n(1_i64, n)));
    engine.run("total(n) = (s = 0; for item in ones_of_host(n); s += item end; s)")?;
    let total = engine.function::<(i64,), i64>("total")?;
    lone_row("an item of a Rust iterator", nanoseconds(CALLS, || total.call(&mut engine, (CALLS,)))?);
    Ok(())
}

fn start_up() -> Result {
    row(
        "a new engine, and 1 + 1",
        [
            nanoseconds(1, || Engine::new().eval::<i64>("1 + 1").map(|two| two - 1))?,
            nanoseconds(1, || mlua::Lua::new().load("1 + 1").eval::<i64>().map(|two| two - 1))?,
            nanoseconds(1, || rhai::Engine::new().eval::<i64>("1 + 1").map(|two| two - 1))?,
        ],
    );
    Ok(())
}

fn resident_mebibytes() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).ok_or("no VmRSS")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
}

fn growth(name: &str, times: usize, mut step: impl FnMut(usize) -> fourtrack::Result<()>) -> Result {
    (0..10).try_for_each(&mut step)?;
    let before = resident_mebibytes()?;
    (0..times).try_for_each(step)?;
    println!("{name:<34}{:>12.1} MiB more", resident_mebibytes()? - before);
    Ok(())
}

fn memory() -> Result {
    let script = |factor| format!("function total(n) s = 0; for i in 1:n; s += {factor}i end; s end; total(10_000)");
    // Every tenth engine makes machine code.
    growth("10,000 engines made and dropped", 10_000, |n| {
        Engine::new().run(if n % 10 == 0 { script(n) } else { "1 + 1".into() })
    })?;
    let mut engine = Engine::new();
    growth("1,000 reloads of a hot script", 1000, |n| engine.run(script(n)))?;
    let mut engine = Engine::new();
    growth("the same with closures and data", 1000, |n| engine.run(PARTICLES.replace("DRAG", &n.to_string())))
}

fn interrupts() -> Result {
    let runaways = [
        ("a loop", "started(); while true end"),
        ("sorting", "v = rand(5_000_000); started(); while true sort(v) end"),
        ("big integers", "started(); while true string(big(3)^10_000_000) end"),
        ("a regex", r#"text = "a"^10^7; started(); occursin(r"(?=.*\d)a", text)"#),
    ];
    for (name, script) in runaways {
        let mut slowest = Duration::ZERO;
        for (tier, delay) in
            [Tier::Interp, Tier::Auto, Tier::Jit].into_iter().flat_map(|tier| [(tier, 20), (tier, 150), (tier, 400)])
        {
            let mut engine = Engine::builder().tier(tier).build();
            let (started, wait) = mpsc::channel();
            engine.register_fn("started", move || started.send(()));
            let handle = engine.interrupt_handle();
            let other = thread::spawn(move || {
                wait.recv().ok();
                thread::sleep(Duration::from_millis(delay));
                let now = Instant::now();
                handle.interrupt();
                now
            });
            assert_eq!(engine.run(script).unwrap_err().kind(), fourtrack::ErrorKind::Interrupted);
            slowest = slowest.max(other.join().expect("it doesn't panic").elapsed());
        }
        println!("{:<34}{:>12.1} ms", format!("an interrupt of {name}"), slowest.as_secs_f64() * 1e3);
    }
    Ok(())
}
