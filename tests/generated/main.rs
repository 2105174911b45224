//! Runs generated programs in each tier, and generated loops in optimization scopes, and looks for a difference.
//!
//! `FOURTRACK_SEED` is the first seed and `FOURTRACK_PROGRAMS` the number of programs for each test, so a long run is
//! `FOURTRACK_PROGRAMS=50000 cargo test --release --test generated`. A failure prints its program, which runs as a
//! script after `harness.jl`.

mod grammar;
mod loops;
mod programs;
mod random;
mod turns;

use std::env;

use fourtrack::{Engine, Script, Tier};

/// Programs share an engine, so that the library is loaded once for many.
const PROGRAMS_PER_ENGINE: usize = 100;
const OPTIMIZING_TIERS: [Tier; 3] = [Tier::Interp, Tier::Auto, Tier::Jit];

#[test]
fn tiers_agree() {
    check_tiers(programs::program, &seeds(0, 60), false);
}

#[test]
fn tiers_agree_when_the_collector_runs_at_every_chance() {
    check_tiers(programs::program, &seeds(1 << 32, 6), true);
}

#[test]
fn tiers_agree_when_hot_loops_meet_rare_items() {
    check_tiers(turns::program, &seeds(0, 12), false);
}

#[test]
fn scopes_keep_the_results_of_loops() {
    for seeds in seeds(0, 40).chunks(PROGRAMS_PER_ENGINE) {
        let mut engine = engine(Tier::Auto, false);
        for program in seeds.iter().map(|&seed| loops::program(seed)) {
            let output = run(&mut engine, Tier::Auto, &program);
            // The first line has the digests. Any other is a complaint.
            assert_eq!(output.lines().count(), 1, "{output}\n{program}");
        }
    }
}

fn check_tiers(make_program: fn(u64) -> String, seeds: &[u64], gc_stress: bool) {
    for seeds in seeds.chunks(PROGRAMS_PER_ENGINE) {
        let mut plain = engine(Tier::Manual, false);
        let mut others = OPTIMIZING_TIERS.map(|tier| (tier, engine(tier, gc_stress)));
        for program in seeds.iter().copied().map(make_program) {
            let expected = run(&mut plain, Tier::Manual, &program);
            for (tier, engine) in &mut others {
                assert_eq!(run(engine, *tier, &program), expected, "{tier:?} differs from the interpreter:\n{program}");
            }
        }
    }
}

/// The offset keeps two tests from running the same programs.
fn seeds(offset: u64, usual_count: u64) -> Vec<u64> {
    let setting = |name| env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} is no number")));
    let first = offset + setting("FOURTRACK_SEED").unwrap_or(0);
    (first..first + setting("FOURTRACK_PROGRAMS").unwrap_or(usual_count)).collect()
}

fn engine(tier: Tier, gc_stress: bool) -> Engine {
    let mut engine = Engine::builder().tier(tier).gc_stress(gc_stress).capture_output().build();
    run(&mut engine, tier, include_str!("harness.jl"));
    engine
}

fn run(engine: &mut Engine, tier: Tier, program: &str) -> String {
    if let Err(error) = engine.run(Script::new("generated.jl", program)) {
        panic!("{tier:?} failed: {error}\n{program}");
    }
    let refused = engine.stats().refused;
    assert!(refused.is_empty(), "{tier:?} did not compile {refused:?}:\n{program}");
    engine.take_output()
}
