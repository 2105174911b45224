//! The native stacks that scripts and the compiler run on. Their sizes are the engine's choice, and don't depend on the
//! host's thread. Only the pages that get used take memory.

use std::cell::{Cell, RefCell};
use std::io;
use std::mem::MaybeUninit;

use corosensei::stack::{DefaultStack, Stack, StackPointer};
pub use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::{Bounds, for_each_word};
use crate::fiber::shared_stacks::Lease;

/// What Rust code may use after a check has passed.
pub const RESERVE: usize = 4 << 20;
const MOST_EARLIER: usize = 3;
/// A stack has been deep if any of `SAMPLE` bytes is set at this depth.
const DEEP: usize = 2 << 20;
const SAMPLE: usize = 4096;

/// Each call from the host takes one from the pool. Boxed, it moves in a register; copies through memory stall.
pub struct NativeStack(Box<Mapping>);

struct Mapping {
    memory: DefaultStack,
    usable: usize,
}

impl NativeStack {
    /// A stack whose checks fail after `usable` bytes.
    pub fn new(usable: usize) -> io::Result<NativeStack> {
        Ok(NativeStack(Box::new(Mapping { memory: DefaultStack::new(NativeStack::size_for(usable))?, usable })))
    }

    const fn size_for(usable: usize) -> usize {
        usable + 2 * RESERVE
    }

    pub fn usable(&self) -> usize {
        self.0.usable
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        let base = self.0.memory.base().get();
        Bounds { base, floor: base - self.0.usable, last_resort: base - self.0.usable - RESERVE }
    }

    #[inline]
    pub fn run<T>(&mut self, run: impl FnOnce() -> T) -> T {
        corosensei::on_stack(&mut self.0.memory, run)
    }
}

// SAFETY: it stands for a `DefaultStack`, which it keeps mapped. Only a fiber whose frames are resident is resumed.
unsafe impl Stack for Lease {
    #[inline]
    fn base(&self) -> StackPointer {
        StackPointer::new(self.bounds().base).expect("a stack lies above address 0")
    }

    #[inline]
    fn limit(&self) -> StackPointer {
        self.native().borrow().0.memory.limit()
    }

    #[cfg(windows)]
    fn teb_fields(&self) -> corosensei::stack::StackTebFields {
        self.native().borrow().0.memory.teb_fields()
    }

    #[cfg(windows)]
    fn update_teb_fields(&mut self, stack_limit: usize, guaranteed_stack_bytes: usize) {
        self.native().borrow_mut().0.memory.update_teb_fields(stack_limit, guaranteed_stack_bytes);
    }
}

// The stacks that are not in use. Mapping a new one takes system calls, and its pages must be touched again.
// All engines on a thread share them, so an idle engine has none. A thread that is ending has no pool.
thread_local! {
    /// The one that was given back last, which the next call from the host is likely to want.
    static LATEST: Cell<Option<NativeStack>> = const { Cell::new(None) };
    static EARLIER: RefCell<Vec<NativeStack>> = const { RefCell::new(Vec::new()) };
}

// None of these is inlined. A fiber may move to another thread, and its frames must not hold the address of the pool.
impl NativeStack {
    #[inline(never)]
    pub fn from_pool(usable: usize) -> io::Result<NativeStack> {
        match LATEST.try_with(Cell::take).ok().flatten() {
            Some(latest) if latest.usable() == usable => Ok(latest),
            unfit => NativeStack::from_earlier(unfit, usable),
        }
    }

    #[inline(never)]
    fn from_earlier(unfit: Option<NativeStack>, usable: usize) -> io::Result<NativeStack> {
        let pooled = EARLIER.try_with(|pool| {
            let mut stacks = pool.borrow_mut();
            let index = stacks.iter().rposition(|stack| stack.usable() == usable)?;
            Some(stacks.remove(index))
        });
        if let Some(stack) = unfit {
            stack.join_earlier();
        }
        pooled.ok().flatten().map_or_else(|| NativeStack::new(usable), Ok)
    }

    #[inline(never)]
    pub fn give_back(self) {
        if let Ok(Some(earlier)) = LATEST.try_with(|latest| latest.replace(Some(self))) {
            earlier.join_earlier();
        }
    }

    #[inline(never)]
    fn join_earlier(self) {
        _ = EARLIER.try_with(|pool| {
            let mut stacks = pool.borrow_mut();
            if stacks.len() == MOST_EARLIER {
                stacks.remove(0);
            }
            stacks.push(self);
        });
    }

    /// Gives the system back the pooled stacks that pass a test.
    #[inline(never)]
    pub fn drop_pooled(passes: impl Fn(&NativeStack) -> bool) {
        _ = LATEST.try_with(|latest| latest.set(latest.take().filter(|stack| !passes(stack))));
        _ = EARLIER.try_with(|pool| pool.borrow_mut().retain(|stack| !passes(stack)));
    }

    /// Whether frames have reached far down, so that it takes much memory. No code may be running on it.
    pub fn has_been_deep(&self) -> bool {
        let end = self.0.memory.base().get() - DEEP;
        let mut is_touched = false;
        // SAFETY: every stack is larger than this. Windows maps a stack's pages only in order, so there it isn't read.
        cfg!(unix).then(|| unsafe { for_each_word(end - SAMPLE..end, &mut |word| is_touched |= word != 0) });
        is_touched
    }
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let marker = MaybeUninit::<usize>::uninit();
    marker.as_ptr() as usize
}

/// Stores the registers that callers may hold values in, and gives `run` an address below them.
/// From there up to the base, the stack then has every word of every caller.
#[inline(never)]
pub fn with_registers_stored<T>(run: impl FnOnce(usize) -> T) -> T {
    let mut stored = MaybeUninit::uninit();
    store_callee_saved_registers(&mut stored);
    let result = run(address_below_caller());
    std::hint::black_box(&stored);
    result
}

#[inline(never)]
fn address_below_caller() -> usize {
    std::hint::black_box(stack_pointer())
}

/// Windows also preserves rsi, rdi and some vector registers. Declaring that all of those are clobbered makes the
/// function that this is inlined into save them in its frame.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn store_callee_saved_registers(saved: &mut MaybeUninit<[usize; 6]>) {
    // SAFETY: it only stores registers into the array.
    unsafe {
        std::arch::asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12", "mov [rax + 24], r13",
            "mov [rax + 32], r14", "mov [rax + 40], r15",
            in("rax") saved.as_mut_ptr(),
            clobber_abi("sysv64"),
            options(nostack, preserves_flags),
        );
    }
}

/// Some vector registers are preserved too. Declaring that they are clobbered makes the function that this is inlined
/// into save them in its frame.
#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn store_callee_saved_registers(saved: &mut MaybeUninit<[usize; 10]>) {
    // SAFETY: it only stores registers into the array.
    unsafe {
        std::arch::asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]", "stp x25, x26, [x0, 48]",
            "stp x27, x28, [x0, 64]",
            in("x0") saved.as_mut_ptr(),
            clobber_abi("C"),
            options(nostack, preserves_flags),
        );
    }
}
