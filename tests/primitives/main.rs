//! Calls every primitive with huge, deep and shared arguments under small limits.
//!
//! The primitives come from the runtime's own tables, so a new one is called without being listed here. No call may
//! panic, or take several times the memory limit. Work that no limit stops would take hours with these arguments, so
//! it shows as a hang. `FOURTRACK_SEED` picks other combinations.

mod arguments;

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{env, thread};

use fastrand::Rng;
use fourtrack::{Engine, ErrorKind, Tier, Value};
use fourtrack_compiler::{Options, Vm};
use fourtrack_runtime::{Param, Primitive, Runtime, Type};
use fourtrack_stdlib::LIBRARY;
use libtest_mimic::{Arguments, Failed, Trial};

use arguments::{ARGUMENTS, Argument, DEFINITIONS};

const MEMORY_LIMIT: usize = 16 << 20;
/// Twice the limit is allowed between two collections, and captured output may take it once more.
const MOST_BYTES: u64 = 3 * MEMORY_LIMIT as u64;
const FUEL: u64 = 60_000;
/// A parameter that repeats gets an argument once, twice, and 2^14 times.
const DOUBLINGS: [i64; 3] = [0, 1, 14];
/// Only ends a call that hangs.
const PATIENCE: Duration = Duration::from_secs(120);

/// The arguments of one call. The last is passed 2^`doublings` times.
struct Call {
    arguments: Vec<&'static Argument>,
    doublings: i64,
}

/// Each primitive is a test of its own.
fn main() {
    let vm = Vm::new(&LIBRARY, Options::default());
    let seed = env::var("FOURTRACK_SEED").map_or(0, |seed| seed.parse().expect("the seed is a number"));
    let trial = |primitive: &'static Primitive| {
        let calls = calls_of(&vm, primitive, &mut Rng::with_seed(seed));
        Trial::test(primitive.name, move || drive(primitive, &calls))
    };
    let trials: Vec<Trial> = vm.primitives().map(trial).collect();
    assert!(!trials.is_empty());
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn drive(primitive: &Primitive, calls: &[Call]) -> Result<(), Failed> {
    let watchdog = start_watchdog();
    let mut driver = Driver::new();
    let mut faults = Vec::new();
    for call in calls {
        let sources: Vec<&str> = call.arguments.iter().map(|argument| argument.source).collect();
        let description = format!("{}({}), the last 2^{} times", primitive.name, sources.join(", "), call.doublings);
        watchdog.send(description.clone()).expect("the watchdog runs");
        faults.extend(driver.fault_in(primitive, call).map(|fault| format!("{description}: {fault}")));
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// Each argument that fits a parameter is passed to it twice.
/// First the other parameters get plain values, so that it gets past their checks.
/// Then they get either the same argument, wherever it fits, or random ones.
fn calls_of(rt: &Runtime, primitive: &Primitive, random: &mut Rng) -> Vec<Call> {
    let fitting = |param: Param| -> Vec<&'static Argument> {
        let param = if param == Param::Same { primitive.params[0] } else { param };
        let found: Vec<_> = ARGUMENTS.iter().filter(|argument| fits(rt, argument.ty, param)).collect();
        assert!(!found.is_empty(), "no argument fits {param:?} in {}", primitive.name);
        found
    };
    let choices: Vec<_> = primitive.params.iter().copied().map(fitting).collect();
    let doublings: &[i64] = if matches!(primitive.params.last(), Some(Param::Rest(_))) { &DOUBLINGS } else { &[0] };
    let mut calls = vec![Call { arguments: choices.iter().map(|choice| choice[0]).collect(), doublings: 0 }];
    for (position, choice) in choices.iter().enumerate() {
        for &chosen in choice {
            let itself = |choice: &Vec<&'static Argument>| choice.iter().any(|&it| std::ptr::eq(it, chosen));
            let mut plain: Vec<_> = choices.iter().map(|choice| choice[0]).collect();
            // A first parameter that takes any value may want a piece of IR, which is the last argument in the list.
            if primitive.params[0] == Param::Any && random.bool() {
                plain[0] = &ARGUMENTS[ARGUMENTS.len() - 1];
            }
            let alike = choices.iter().map(|choice| if itself(choice) { chosen } else { choice[0] }).collect();
            let mixed = choices.iter().map(|choice| choice[random.usize(..choice.len())]).collect();
            let variants =
                if choices.len() == 1 { vec![plain] } else { vec![plain, if random.bool() { alike } else { mixed }] };
            for mut arguments in variants {
                arguments[position] = chosen;
                let is_last = position + 1 == choices.len();
                let doublings = if is_last { doublings } else { &doublings[..1] };
                calls.extend(doublings.iter().map(|&doublings| Call { arguments: arguments.clone(), doublings }));
            }
        }
    }
    calls
}

fn fits(rt: &Runtime, ty: Type, param: Param) -> bool {
    match param {
        Param::Any | Param::Same => true,
        Param::Is(wanted) | Param::Rest(wanted) => rt.types.is_subtype(ty, wanted),
        Param::Integer => ty == Type::INT64,
        Param::Float => ty == Type::FLOAT64,
    }
}

/// An engine with the arguments that have been made in it so far.
struct Driver {
    engine: Engine,
    made: Vec<(&'static str, Value)>,
}

impl Driver {
    fn new() -> Driver {
        let limited = Engine::builder().tier(Tier::Manual).memory_limit(MEMORY_LIMIT).fuel(FUEL);
        let mut engine = limited.capture_output().build();
        engine.run(DEFINITIONS).expect("the definitions are valid");
        Driver { engine, made: Vec::new() }
    }

    fn argument(&mut self, source: &'static str) -> fourtrack::Result<Value> {
        if let Some((_, value)) = self.made.iter().find(|(known, _)| *known == source) {
            return Ok(value.clone());
        }
        let value: Value = self.engine.eval(source)?;
        self.made.push((source, value.clone()));
        Ok(value)
    }

    fn arguments(&mut self, call: &Call) -> fourtrack::Result<Vec<Value>> {
        call.arguments.iter().map(|argument| self.argument(argument.source)).collect()
    }

    fn fault_in(&mut self, primitive: &Primitive, call: &Call) -> Option<String> {
        // Earlier calls may have filled the memory.
        let arguments = self.arguments(call).or_else(|_| {
            *self = Driver::new();
            self.arguments(call)
        });
        let arguments = match arguments {
            Ok(arguments) => arguments,
            Err(error) => return Some(format!("the arguments don't fit a new engine: {}", error.message())),
        };
        let mut outcome = Ok(());
        let allocated = allocation_counter::measure(|| {
            outcome = self.engine.call("drive", (primitive.name, arguments, call.doublings));
        });
        self.engine.take_output();
        match outcome {
            Err(error) if !matches!(error.kind(), ErrorKind::OutOfFuel | ErrorKind::OutOfMemory) => {
                Some(error.message().to_owned())
            }
            _ if allocated.bytes_max > MOST_BYTES => Some(format!("it took {} MiB", allocated.bytes_max >> 20)),
            _ => self.engine.eval::<bool>("true").err().map(|error| format!("afterwards, {}", error.message())),
        }
    }
}

/// Takes the description of each call as it starts, and ends the process if no other follows.
fn start_watchdog() -> Sender<String> {
    let (sender, calls) = mpsc::channel();
    thread::spawn(move || {
        let mut running = String::new();
        loop {
            match calls.recv_timeout(PATIENCE) {
                Ok(call) => running = call,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    // The test harness would keep this to itself if it were printed by a macro.
                    _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{running} hangs\n").as_bytes());
                    std::process::exit(1);
                }
            }
        }
    });
    sender
}
