//! Stops calls whose time is up. One thread does that for all engines.
//!
//! A call sets its deadline under its own engine's lock. The thread hears of it only if it has no earlier appointment
//! with that engine. At an appointment it looks at the deadline again, so a stream of short calls wakes it once in a
//! timeout.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use fourtrack_runtime::limits::{Interrupter, Stop};

use crate::limits::lock;

/// The thread ends when it has had no appointment for so long.
const LONGEST_IDLENESS: Duration = Duration::from_secs(1);

/// Whoever takes both locks takes an engine's first.
static SCHEDULE: Mutex<Schedule> = Mutex::new(Schedule { appointments: BTreeMap::new(), has_thread: false });
static SCHEDULE_CHANGED: Condvar = Condvar::new();

struct Schedule {
    /// By the time, and the address of the watch.
    appointments: BTreeMap<(Instant, usize), Arc<Watch>>,
    has_thread: bool,
}

/// Keeps one engine's calls to a timeout.
pub(crate) struct Watchdog {
    watch: Arc<Watch>,
}

struct Watch {
    times: Mutex<Times>,
    interrupter: Interrupter,
}

#[derive(Default)]
struct Times {
    deadline: Option<Instant>,
    /// When the thread will look at the deadline.
    appointment: Option<Instant>,
}

/// The deadline holds until this is dropped.
pub(crate) struct Armed<'a>(&'a Watch);

impl Watchdog {
    pub fn new(interrupter: Interrupter) -> Watchdog {
        Watchdog { watch: Arc::new(Watch { times: Mutex::default(), interrupter }) }
    }

    pub fn arm(&self, deadline: Option<Instant>) -> io::Result<Armed<'_>> {
        let mut times = lock(&self.watch.times);
        if deadline.is_some_and(|deadline| times.appointment.is_none_or(|appointment| deadline < appointment)) {
            let mut schedule = lock(&SCHEDULE);
            if !schedule.has_thread {
                thread::Builder::new().name("fourtrack timeout".into()).spawn(keep_appointments)?;
                schedule.has_thread = true;
            }
            schedule.move_appointment(&self.watch, &mut times, deadline);
        }
        times.deadline = deadline;
        Ok(Armed(&self.watch))
    }
}

impl Schedule {
    fn move_appointment(&mut self, watch: &Arc<Watch>, times: &mut Times, to: Option<Instant>) {
        let address = Arc::as_ptr(watch).addr();
        let first = self.appointments.keys().next().copied();
        if let Some(old) = std::mem::replace(&mut times.appointment, to) {
            self.appointments.remove(&(old, address));
        }
        if let Some(new) = to {
            self.appointments.insert((new, address), watch.clone());
        }
        if self.appointments.keys().next().copied() != first {
            SCHEDULE_CHANGED.notify_one();
        }
    }
}

fn keep_appointments() {
    while let Some(watch) = wait_for_appointment() {
        let mut times = lock(&watch.times);
        if times.deadline.take_if(|deadline| *deadline <= Instant::now()).is_some() {
            // The lock is held, so this can't hit the next call.
            watch.interrupter.stop(Stop::Timeout);
        }
        let deadline = times.deadline;
        lock(&SCHEDULE).move_appointment(&watch, &mut times, deadline);
    }
}

/// Gives `None` when the thread is to end.
fn wait_for_appointment() -> Option<Arc<Watch>> {
    let mut schedule = lock(&SCHEDULE);
    loop {
        let wait = match schedule.appointments.first_key_value() {
            Some((&(time, _), watch)) if time <= Instant::now() => return Some(watch.clone()),
            Some((&(time, _), _)) => time.saturating_duration_since(Instant::now()),
            None => LONGEST_IDLENESS,
        };
        let (woken, waited) = SCHEDULE_CHANGED.wait_timeout(schedule, wait).unwrap_or_else(PoisonError::into_inner);
        schedule = woken;
        if waited.timed_out() && schedule.appointments.is_empty() {
            schedule.has_thread = false;
            return None;
        }
    }
}

impl Drop for Armed<'_> {
    fn drop(&mut self) {
        lock(&self.0.times).deadline = None;
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let mut times = lock(&self.watch.times);
        if times.appointment.is_some() {
            lock(&SCHEDULE).move_appointment(&self.watch, &mut times, None);
        }
    }
}
