//! Runs generated programs in each tier, and generated loops in optimization scopes, and looks for a difference.
//!
//! `FOURTRACK_SEED` is the first seed and `FOURTRACK_PROGRAMS` the number of programs for each test, so a long run is
//! `FOURTRACK_PROGRAMS=50000 cargo test --release --test generated`. A run lists the seeds that fail, and prints the
//! first of those programs, which runs as a script after `harness.jl`. With `-- --nocapture` it names them as it goes.

mod grammar;
mod holes;
mod loops;
mod programs;
mod random;
mod tasks;
mod topics;
mod turns;
mod variables;

use std::env;

use fourtrack::{Builder, Engine, Script, Tier};

/// Programs share an engine, so that the library is loaded once for many.
const PROGRAMS_PER_ENGINE: usize = 100;
/// The first only interprets, and the others must agree with it.
const TIERS: [Tier; 4] = [Tier::Manual, Tier::Interp, Tier::Auto, Tier::Jit];

/// Deep programs, which have this call, get engines with a memory limit, since that is the size of the stack too.
const FILLS_STACK: &str = "near_stack_limit(";
const DEEP_MEMORY_LIMIT: usize = 32 << 20;
/// Their code counts against the limit.
const DEEP_PROGRAMS_PER_ENGINE: usize = 20;
/// Each collection scans the whole stack, so under stress a deep program takes seconds even with a small one.
const DEEP_MEMORY_LIMIT_UNDER_STRESS: usize = 8 << 20;
const DEEP_PROGRAMS_UNDER_STRESS: usize = 3;

#[test]
fn tiers_agree() {
    check_tiers(programs::program, &seeds(0, 60), None);
}

#[test]
fn tiers_agree_when_the_collector_runs_at_every_chance() {
    check_tiers(programs::program, &seeds(1 << 32, 6), Some(0));
}

/// Objects are promoted after a few more have been made, so most stores go from the old generation to the young one.
#[test]
fn tiers_agree_with_very_small_generations() {
    check_tiers(programs::program, &seeds(5 << 32, 12), Some(4096));
}

#[test]
fn compiling_in_the_background_changes_no_result() {
    let mut plain = engine(Tier::Manual, None, None);
    let mut sliced = with_harness(Engine::builder().compile_in_background(true));
    for program in seeds(6 << 32, 12).into_iter().map(turns::program) {
        assert_eq!(run(&mut sliced, Tier::Auto, &program), run(&mut plain, Tier::Manual, &program), "{program}");
    }
}

#[test]
fn tiers_agree_on_tasks() {
    for (seeds, gc_stress) in [(seeds(3 << 32, 40), None), (seeds(4 << 32, 6), Some(2000))] {
        for seeds in seeds.chunks(PROGRAMS_PER_ENGINE) {
            let mut engines = TIERS.map(|tier| Engine::builder().tier(tier).gc_stress_every(gc_stress).build());
            for &seed in seeds {
                let program = tasks::program(seed);
                let run =
                    |engine: &mut Engine| engine.eval(&*program).unwrap_or_else(|error| panic!("{program}\n{error}"));
                let logs: [String; _] = engines.each_mut().map(run);
                assert!(logs.iter().all(|log| *log == logs[0]), "seed {seed}:\n{program}\n{logs:#?}");
            }
        }
    }
}

#[test]
fn programs_have_each_topic_and_each_pair_of_them() {
    let signs = ["@isdefined(", "reshape(", FILLS_STACK, "@with r", "@eval "];
    let programs: Vec<_> = (0..4000).map(programs::program).collect();
    let hot_range = format!("1:{}", programs::HOT_TURNS);
    for first in signs {
        let with_first: Vec<_> = programs.iter().filter(|program| program.contains(first)).collect();
        assert!(with_first.len() >= 20, "few programs have {first}");
        assert!(with_first.iter().any(|program| program.contains(&hot_range)), "no hot program has {first}");
        for second in signs {
            assert!(with_first.iter().any(|program| program.contains(second)), "no program has {first} and {second}");
        }
    }
}

#[test]
fn tiers_agree_when_hot_loops_meet_rare_items() {
    check_tiers(turns::program, &seeds(0, 12), None);
}

#[test]
fn scopes_keep_the_results_of_loops() {
    for seeds in seeds(0, 40).chunks(PROGRAMS_PER_ENGINE) {
        let mut engine = engine(Tier::Auto, None, None);
        for program in seeds.iter().map(|&seed| loops::program(seed)) {
            let output =
                run(&mut engine, Tier::Auto, &program).unwrap_or_else(|complaint| panic!("{complaint}\n{program}"));
            // The first line has the digests. Any other is a complaint.
            assert_eq!(output.lines().count(), 1, "{output}\n{program}");
        }
    }
}

/// Goes on after a failure, so that a long run finds them all.
fn check_tiers(make_program: fn(u64) -> String, seeds: &[u64], gc_stress: Option<usize>) {
    let (mut deep, shallow): (Vec<u64>, Vec<u64>) =
        seeds.iter().partition(|&&seed| make_program(seed).contains(FILLS_STACK));
    if gc_stress.is_some() {
        deep.truncate(DEEP_PROGRAMS_UNDER_STRESS);
    }
    let mut failures = Vec::new();
    for seeds in shallow.chunks(PROGRAMS_PER_ENGINE) {
        failures.extend(failing_seeds(make_program, seeds, gc_stress, None));
    }
    let memory_limit = if gc_stress.is_some() { DEEP_MEMORY_LIMIT_UNDER_STRESS } else { DEEP_MEMORY_LIMIT };
    for seeds in deep.chunks(DEEP_PROGRAMS_PER_ENGINE) {
        failures.extend(failing_seeds(make_program, seeds, gc_stress, Some(memory_limit)));
    }
    if let Some(&first) = failures.first() {
        panic!("{}\nThat is the first program to fail. The seeds of all: {failures:?}", make_program(first));
    }
}

fn failing_seeds(
    make_program: fn(u64) -> String,
    seeds: &[u64],
    gc_stress: Option<usize>,
    limit: Option<usize>,
) -> Vec<u64> {
    let mut failures = Vec::new();
    let mut kept = None;
    for &seed in seeds {
        let mut engines = kept.take().unwrap_or_else(|| TIERS.map(|tier| engine(tier, gc_stress, limit)));
        match compare_tiers(&mut engines, &make_program(seed)) {
            Ok(()) => kept = Some(engines),
            // The engines are dropped, since a fault may have left them in any state.
            Err(complaint) => {
                eprintln!("seed {seed}: {complaint}");
                failures.push(seed);
            }
        }
    }
    failures
}

fn compare_tiers([plain, others @ ..]: &mut [Engine; 4], program: &str) -> Result<(), String> {
    let expected = run(plain, Tier::Manual, program)?;
    for (engine, &tier) in others.iter_mut().zip(&TIERS[1..]) {
        let output = run(engine, tier, program)?;
        if output != expected {
            return Err(format!("{tier:?} prints {output:?}, and the interpreter {expected:?}"));
        }
    }
    Ok(())
}

/// The offset keeps two tests from running the same programs.
fn seeds(offset: u64, usual_count: u64) -> Vec<u64> {
    let setting = |name| env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} is no number")));
    let first = offset + setting("FOURTRACK_SEED").unwrap_or(0);
    (first..first + setting("FOURTRACK_PROGRAMS").unwrap_or(usual_count)).collect()
}

fn engine(tier: Tier, gc_stress: Option<usize>, memory_limit: Option<usize>) -> Engine {
    let mut builder = Engine::builder().tier(tier).gc_stress_every(gc_stress.filter(|_| tier != Tier::Manual));
    if let Some(bytes) = memory_limit {
        builder = builder.memory_limit(bytes);
    }
    with_harness(builder)
}

fn with_harness(builder: Builder) -> Engine {
    let mut engine = builder.capture_output().build();
    engine.run(Script::new("harness.jl", include_str!("harness.jl"))).expect("the harness loads");
    engine
}

fn run(engine: &mut Engine, tier: Tier, program: &str) -> Result<String, String> {
    engine.run(Script::new("generated.jl", program)).map_err(|error| format!("{tier:?} failed: {error}"))?;
    let refused = engine.stats().refused;
    if !refused.is_empty() {
        return Err(format!("{tier:?} did not compile {refused:?}"));
    }
    Ok(engine.take_output())
}
