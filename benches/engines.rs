//! What an engine costs: its first request, its memory over time, and the pause in which it compiles.
//! Each measurement runs in a process of its own. It reads `/proc`, and so needs Linux.
//!
//!     cargo bench --bench engines [NAME...]

use std::error::Error;
use std::fmt::Write;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use fourtrack::{Builder, Engine};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;
type Measurement = (&'static str, fn() -> Result);

const MEASUREMENTS: [Measurement; 5] =
    [("tenants", tenants), ("formulas", formulas), ("reloads", reloads), ("release", release), ("compile", compile)];

/// It starts the arguments of a process that makes one measurement.
const CHILD: &str = "--measure";

const HANDLER: &str = r#"
    function handle(request)
        items = filter(item -> item["price"] * item["count"] > request["least"], request["items"])
        sorted = sort(items; by = item -> item["price"], rev = true)
        total = sum(item["price"] * item["count"] for item in sorted)
        names = join([item["name"] for item in sorted], ", ")
        return "$(request["user"]): $(length(sorted)) items ($names) for $total"
    end

    sample_item(name, price, count) = Dict{String,Any}("name" => name, "price" => price, "count" => count)
    items = Any[sample_item("pen", 1.5, 4), sample_item("ink", 7.25, 1), sample_item("clip", 0.1, 3)]
    const REQUEST = Dict{String,Any}("user" => "guest", "least" => 1, "items" => items)
    serve() = handle(REQUEST)
"#;

const RULES: &str = "
    module Rules
        struct Order; amount::Float64; tags::Vector{String} end
        const RATES = Dict(string(k) => k / REVISION for k in 1:200)
        price(order::Order) = order.amount * (1 + sum(tag -> RATES[tag], order.tags))
        total(n) = sum(k -> price(Order(k, [\"1\", \"2\"])), 1:n)
    end
    Rules.total(50)
";

fn main() -> Result {
    let args: Vec<String> = env::args().skip(1).filter(|arg| arg != "--bench").collect();
    for (name, measure) in MEASUREMENTS {
        match &args[..] {
            [flag, chosen] if flag == CHILD && chosen == name => measure()?,
            [flag, _] if flag == CHILD => {}
            names if names.is_empty() || names.iter().any(|chosen| chosen == name) => {
                Command::new(env::current_exe()?).args([CHILD, name]).status()?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// A number from the process's status: KiB for the sizes.
fn status(field: &str) -> Result<f64> {
    let text = fs::read_to_string("/proc/self/status")?;
    let line = text.lines().find_map(|line| line.strip_prefix(field)).ok_or("the status lacks a field")?;
    Ok(line.trim_start_matches(':').trim_end_matches("kB").trim().parse()?)
}

fn resident_mib() -> Result<f64> {
    Ok(status("VmRSS")? / 1024.0)
}

fn row(name: &str, figure: f64, unit: &str) {
    println!("{name:<60}{figure:>10.2} {unit}");
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn tenants() -> Result {
    const COUNT: usize = 1000;
    let before = [status("VmRSS")?, status("VmSize")?, status("Threads")?];
    let mut engines = Vec::new();
    let mut times = Vec::new();
    for _ in 0..COUNT {
        let start = Instant::now();
        let mut engine = Engine::builder().timeout(Duration::from_secs(5)).memory_limit(64 << 20).build();
        engine.run(HANDLER)?;
        assert_eq!(engine.call::<String>("serve", ())?, "guest: 2 items (ink, pen) for 13.25");
        times.push(start.elapsed());
        engines.push(engine);
    }
    row("the first engine loads and serves a handler", milliseconds(times[0]), "ms");
    row("a later one does", milliseconds(median(times)), "ms");
    row("memory of each", (status("VmRSS")? - before[0]) / 1024.0 / COUNT as f64, "MiB");
    row("address space of each", (status("VmSize")? - before[1]) / 1024.0 / COUNT as f64, "MiB");
    row("threads for 1,000", status("Threads")? - before[2], "");
    Ok(())
}

/// Runs scripts under a limit of 32 MiB, and shows how the process grows after the first fifth of them.
fn repeat(what: &str, count: usize, script: impl Fn(usize) -> String) -> Result {
    let mut engine = Engine::builder().memory_limit(32 << 20).build();
    let mut early = 0.0;
    let start = Instant::now();
    for run in 1..=count {
        if let Err(error) = engine.eval::<f64>(script(run)) {
            println!("{what}: run {run} fails with {}", error.message());
            return Ok(());
        }
        if run == count / 5 {
            early = resident_mib()?;
        }
    }
    row(&format!("{what}: time of one"), milliseconds(start.elapsed()) / count as f64, "ms");
    row(&format!("{what}: process after a fifth"), early, "MiB");
    row(&format!("{what}: process at the end"), resident_mib()?, "MiB");
    Ok(())
}

fn formulas() -> Result {
    repeat("100,000 runs of a formula", 100_000, |_| "let rate = 0.2; sum(x -> x * rate, [1.0, 2.0]) end".to_owned())?;
    repeat("100,000 different formulas", 100_000, |run| {
        format!("let rate = {run}.5; sum(x -> x * rate, [1.0, 2.0]) end")
    })
}

fn reloads() -> Result {
    repeat("1,000 reloads of a module", 1000, |run| RULES.replace("REVISION", &run.to_string()))
}

fn release() -> Result {
    let mut engine = Engine::new();
    engine.run("mutable struct Node; value::Int; next::Any end; nodes = [Node(k, nothing) for k in 1:10_000]")?;
    let before = resident_mib()?;
    engine.run("nodes = [Node(k, nothing) for k in 1:10_000_000]; nothing")?;
    row("growth with 10 million objects", resident_mib()? - before, "MiB");
    engine.run("nodes = nothing")?;
    engine.collect_garbage();
    row("growth once they have died", resident_mib()? - before, "MiB");
    Ok(())
}

/// A function of 150 lines, with branches, arithmetic, arrays and strings.
fn long_function() -> Result<String> {
    let mut text = "function update(x::Float64, n::Int)\n    values = [x, 2x, 3x]\n    total = 0.0\n".to_owned();
    for k in 1..=29 {
        writeln!(text, "    y{k} = sqrt(abs(x * {k} - total)) + values[mod1(n + {k}, 3)]")?;
        writeln!(text, "    if y{k} > {k}.5 && n % {} != 0", k + 1)?;
        writeln!(text, "        total += clamp(y{k}, 0.0, 9.0) * length(string(n + {k}))")?;
        writeln!(text, "    end")?;
        writeln!(text, "    values[mod1({k}, 3)] = max(y{k}, total) / {k}")?;
    }
    Ok(text + "    return total\nend")
}

fn slowest_call(builder: Builder) -> Result<Duration> {
    let mut engine = builder.build();
    engine.run(long_function()?)?;
    let update = engine.function::<(f64, i64), f64>("update")?;
    // The first calls load the library and fill the caches.
    for n in 0..10 {
        update.call(&mut engine, (f64::from(n) * 100.0, n.into()))?;
    }
    let mut slowest = Duration::ZERO;
    for n in 0..100_000 {
        let start = Instant::now();
        update.call(&mut engine, (1.5, n))?;
        slowest = slowest.max(start.elapsed());
    }
    assert!(engine.stats().compiled.iter().any(|code| code.starts_with("update(")));
    Ok(slowest)
}

fn compile() -> Result {
    let typical = |builder: fn() -> Builder| (0..5).map(|_| slowest_call(builder())).collect::<Result<_>>().map(median);
    row("slowest call of a 150-line function", milliseconds(typical(Engine::builder)?), "ms");
    let in_background = || Engine::builder().compile_in_background(true);
    row("the same with compilation in the background", milliseconds(typical(in_background)?), "ms");
    Ok(())
}
