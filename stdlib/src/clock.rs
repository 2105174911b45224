//! The clock and the entropy that scripts get: the host's if it supplies them, and else the system's.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, SystemTime};

use fourtrack_runtime::platform::{IS_WASM, Stopwatch};
use fourtrack_runtime::{Halt, NoGc, Outcome, Type, Value, primitives};

use crate::Host;

const LONGEST_PAUSE: Duration = Duration::from_millis(5);

/// Gives the time since 1970.
pub type HostClock = Box<dyn Fn() -> Duration + Send>;

#[derive(Default)]
pub struct Clock {
    pub of_host: RefCell<Option<HostClock>>,
    /// The state of the generator that stands in for the system's entropy.
    pub seed: Cell<Option<u64>>,
    stopwatch: OnceCell<Stopwatch>,
    /// The first and the latest time that the host's clock has given.
    readings: Cell<Option<(Duration, Duration)>>,
}

primitives! {
    pub(crate) static PRIMITIVES;
    HAS_CLOCK "has_clock" [] -> Is(Type::BOOL), Reads
        => |rt, _| Ok(Value::bool(!IS_WASM || Host::of(rt).clock.of_host.borrow().is_some()));
    /// Seconds since 1970.
    CLOCK_SECONDS "clock_seconds" [] -> Is(Type::FLOAT64), Any => |rt, _| {
        let time = time_of_host(rt)?.unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        Ok(Value::float(time.as_secs_f64()))
    };
    /// The seconds by which the system's time zone is ahead of UTC, at so many seconds since 1970.
    CLOCK_OFFSET "clock_offset" [Is(Type::FLOAT64)] -> Is(Type::INT64), Any
        => |rt, a| local_offset(f64::from_bits(a[0].bits()) as i64)
            .map(|offset| Value::int(offset.into()))
            .ok_or_else(|| rt.error("the system has no local time for this moment; `now(UTC)` needs none"));
    /// Nanoseconds on a clock that never goes back.
    CLOCK_NANOSECONDS "clock_nanoseconds" [] -> Is(Type::UINT64), Any
        => |rt, _| Ok(Value::uint(steady_time(rt)?.as_nanos() as u64));
    /// Waits for some nanoseconds, but no longer than a moment, so that a longer sleep can be interrupted.
    CLOCK_PAUSE "clock_pause" [Is(Type::UINT64)] -> Is(Type::NOTHING), Any => |rt, a| {
        // WebAssembly can't block, so there the caller's loop spins on the clock.
        let pause = if IS_WASM { Duration::ZERO } else { Duration::from_nanos(a[0].bits()).min(LONGEST_PAUSE) };
        if !pause.is_zero() {
            std::thread::sleep(pause);
        }
        rt.burn_fuel(pause.as_micros() as u64).map(|()| Value::NOTHING)
    };
    /// Bits that no script's seed affects.
    RANDOM_ENTROPY "random_entropy" [] -> Is(Type::UINT64), Any => |rt, _| Ok(Value::uint(entropy(&Host::of(rt).clock.seed)));
}

/// It gives `None` if the system's clock is to be read.
fn time_of_host(rt: &NoGc) -> Outcome<Option<Duration>> {
    match &*Host::of(rt).clock.of_host.borrow() {
        Some(read) => catch_unwind(AssertUnwindSafe(read))
            .map(Some)
            .map_err(|_| rt.halt(Halt::Panic("the host panicked when it was asked for the time".to_owned()))),
        None if IS_WASM => Err(rt.error("there is no clock on WebAssembly unless the host supplies one")),
        None => Ok(None),
    }
}

#[cfg(not(target_family = "wasm"))]
fn local_offset(seconds: i64) -> Option<i32> {
    let moment = time::OffsetDateTime::from_unix_timestamp(seconds).ok()?;
    Some(time::UtcOffset::local_offset_at(moment).ok()?.whole_seconds())
}

/// WebAssembly has no system to ask.
#[cfg(target_family = "wasm")]
fn local_offset(_seconds: i64) -> Option<i32> {
    Some(0)
}

fn steady_time(rt: &NoGc) -> Outcome<Duration> {
    let clock = &Host::of(rt).clock;
    let Some(now) = time_of_host(rt)? else { return Ok(clock.stopwatch.get_or_init(Stopwatch::start).elapsed()) };
    let (first, latest) = clock.readings.get().map_or((now, now), |(first, latest)| (first, latest.max(now)));
    clock.readings.set(Some((first, latest)));
    Ok(latest - first)
}

fn entropy(seed: &Cell<Option<u64>>) -> u64 {
    // The standard library keys each `RandomState` with entropy from the operating system, if there is one.
    let Some(state) = seed.get() else { return RandomState::new().hash_one(()) };
    let mut generator = fastrand::Rng::with_seed(state);
    let bits = generator.u64(..);
    seed.set(Some(generator.get_seed()));
    bits
}
