//! Deals out the iterations of a loop to the engine's threads.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use fourtrack_runtime::fiber::stack_pointer;
use fourtrack_runtime::{IntegerFormat, Type};
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::Vm;
use crate::optimize::Combine;

/// The calling thread works alone for this long, and asks for help only if as much is left several times over.
const TRIAL: Duration = Duration::from_micros(25);
const WORTH_SHARING: u32 = 4;
const SHARES_PER_THREAD: u64 = 8;
/// Of each helper's stack, the functions that a loop calls may use so much. The rest is for the last frame.
const USABLE_STACK: usize = 16 << 20;
const STACK: usize = USABLE_STACK + (4 << 20);

/// Runs the iterations from `first` up to, and without, `stop`.
/// It answers zero and leaves its parts of the reductions in `record`, or answers how it has left the loop and leaves
/// what is needed to go on from there. Its stack may grow down to `floor`.
pub(super) type WorkerFunction =
    unsafe extern "C" fn(context: *const u64, first: i64, stop: i64, record: *mut u64, floor: usize) -> u32;

#[derive(Clone)]
pub(super) struct Job {
    pub worker: WorkerFunction,
    pub step: i64,
    pub record_words: usize,
    pub reductions: Vec<(Combine, Type)>,
}

/// What some iterations came to.
struct Tally {
    parts: Vec<u64>,
    /// The first iteration of the earliest share that has left the loop, with its answer and its record.
    failure: Option<(u64, u32, Vec<u64>)>,
}

struct Run {
    job: Job,
    /// An address, which the workers only read through.
    context: usize,
    first: i64,
    tally: Mutex<Tally>,
}

impl Run {
    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says whether all of these iterations have finished.
    fn share(&self, start: u64, end: u64, record: &mut [u64], floor: usize) -> bool {
        let counter = |iteration: u64| self.first.wrapping_add(self.job.step.wrapping_mul(iteration as i64));
        // SAFETY: the worker was compiled for this context and this size of record. It calls nothing that touches the
        // runtime, and the iterations were proved not to share the elements that they write.
        let answer = unsafe {
            (self.job.worker)(self.context as *const u64, counter(start), counter(end), record.as_mut_ptr(), floor)
        };
        let tally = &mut *self.tally();
        if answer != 0 && tally.failure.as_ref().is_none_or(|&(earlier, ..)| start < earlier) {
            tally.failure = Some((start, answer, record.to_vec()));
        }
        for ((whole, &part), &(combine, ty)) in tally.parts.iter_mut().zip(&*record).zip(&self.job.reductions) {
            *whole = combined(combine, ty, *whole, part);
        }
        answer == 0
    }

    fn all(self: &Arc<Self>, vm: &Vm, iterations: u64) {
        let started = Instant::now();
        let mut record = vec![0; self.job.record_words];
        let mut done = 0;
        let floor = vm.meter().stack_floor();
        while done < iterations && (done == 0 || started.elapsed() < TRIAL) {
            let end = iterations.min(4 * done + 1);
            if !self.share(std::mem::replace(&mut done, end), end, &mut record, floor) {
                return;
            }
        }
        let is_long = || started.elapsed().mul_f64((iterations - done) as f64 / done as f64) >= TRIAL * WORTH_SHARING;
        match (done < iterations && is_long()).then(|| vm.jit.threads.get_or_init(start_threads).as_ref()).flatten() {
            Some(helpers) => self.together(helpers, done, iterations, floor),
            None if done < iterations => _ = self.share(done, iterations, &mut record, floor),
            None => {}
        }
    }

    /// Shares are taken in order, so all that come before a failure get finished.
    fn together(self: &Arc<Self>, helpers: &ThreadPool, done: u64, iterations: u64, floor: usize) {
        let size = (iterations - done).div_ceil(SHARES_PER_THREAD * (helpers.current_num_threads() as u64 + 1));
        let next = Arc::new(AtomicU64::new(done));
        // A scope of rayon's would run the host's own jobs while it waits, if this thread belongs to a pool of the
        // host.
        // So each helper holds a sender until it has finished, and this thread waits for the channel to close.
        let (working, all_done) = mpsc::channel::<()>();
        scopeguard::defer! { _ = all_done.recv(); }
        let senders = vec![working; helpers.current_num_threads()];
        for working in senders {
            let run = self.clone();
            let next = next.clone();
            helpers.spawn(move || {
                run.take_shares(&next, size, iterations, stack_pointer() - USABLE_STACK);
                drop(working);
            });
        }
        self.take_shares(&next, size, iterations, floor);
    }

    fn take_shares(&self, next: &AtomicU64, size: u64, iterations: u64, floor: usize) {
        let mut record = vec![0; self.job.record_words];
        while let Some(start) = Some(next.fetch_add(size, Ordering::Relaxed)).filter(|&start| start < iterations) {
            if !self.share(start, iterations.min(start + size), &mut record, floor) {
                next.fetch_max(iterations, Ordering::Relaxed);
            }
        }
    }
}

/// Puts two parts of a reduction together. Each is a number of type `ty` in the low bits of a word.
fn combined(combine: Combine, ty: Type, whole: u64, part: u64) -> u64 {
    let single = |word: u64| f32::from_bits(word as u32);
    match (combine, ty) {
        (Combine::Add, Type::FLOAT64) => (f64::from_bits(whole) + f64::from_bits(part)).to_bits(),
        (Combine::Multiply, Type::FLOAT64) => (f64::from_bits(whole) * f64::from_bits(part)).to_bits(),
        (Combine::Add, Type::FLOAT32) => (single(whole) + single(part)).to_bits().into(),
        (Combine::Multiply, Type::FLOAT32) => (single(whole) * single(part)).to_bits().into(),
        (Combine::Add, _) => whole.wrapping_add(part),
        (Combine::Multiply, _) => whole.wrapping_mul(part),
        (Combine::And, _) => whole & part,
        (Combine::Or, _) => whole | part,
        (Combine::Xor, _) => whole ^ part,
        (Combine::Min(format), _) => std::cmp::min_by_key(whole, part, |&word| rank(format, word)),
        (Combine::Max(format), _) => std::cmp::max_by_key(whole, part, |&word| rank(format, word)),
    }
}

/// Orders words as the integers in their low bits are ordered.
fn rank(format: IntegerFormat, word: u64) -> u64 {
    word << (64 - format.bits) ^ u64::from(format.signed) << 63
}

/// The calling thread works too. Without a second core, or if the system refuses, there are no helpers.
fn start_threads() -> Option<ThreadPool> {
    let helpers = Some(std::thread::available_parallelism().ok()?.get() - 1).filter(|&helpers| helpers > 0)?;
    let named = ThreadPoolBuilder::new().thread_name(|number| format!("fourtrack-{number}"));
    named.num_threads(helpers).stack_size(STACK).build().ok()
}

/// Runs `iterations` iterations, and answers as a [`WorkerFunction`] does.
///
/// # Safety
/// `context` is what the job's worker expects. `record` has the job's size, and starts with the reductions so far.
pub(super) unsafe extern "C" fn run_job(
    vm: &Vm,
    job: &Job,
    context: *const u64,
    first: i64,
    iterations: u64,
    record: *mut u64,
) -> u32 {
    // SAFETY: as the caller promises.
    let parts = unsafe { std::slice::from_raw_parts(record, job.reductions.len()) }.to_vec();
    let tally = Mutex::new(Tally { parts, failure: None });
    let run = Arc::new(Run { job: job.clone(), context: context as usize, first, tally });
    vm.meter().interrupter().stop_on_panic(|| run.all(vm, iterations));
    let tally = run.tally();
    let (answer, words) = tally.failure.as_ref().map_or((0, &tally.parts), |(_, answer, words)| (*answer, words));
    // SAFETY: neither is longer than the job's size.
    unsafe { std::ptr::copy_nonoverlapping(words.as_ptr(), record, words.len()) };
    answer
}
