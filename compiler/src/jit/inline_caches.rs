//! The inline cache at a call whose argument types are known only at run time.
//!
//! Machine code hashes the type words into a table without collisions, and calls what it finds there. A miss calls
//! [`call_uncached`] in the same way, so the site has no branch.

use std::cell::{Cell, RefCell};

use fourtrack_runtime::ir::Reach;
use fourtrack_runtime::{Epoch, Outcome, Value};

use crate::Vm;
use crate::arguments::types_of;
use crate::calls::{Tiering, call_target};
use crate::code::Target;
use crate::resolve::resolve_call;

/// How many arguments of unknown type fit a key.
pub(super) const MOST_UNKNOWN: usize = 4;
const MOST_TARGETS: usize = 48;
const LARGEST_TABLE: usize = 1024;

/// Two type words to a half. The first half starts from [`KEY_OF_NONE`] if there are none, so no key is zero.
type CacheKey = [u64; 2];
pub(super) const KEY_OF_NONE: u64 = 1;

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct CacheEntry {
    pub key: CacheKey,
    pub code: usize,
}

static EMPTY: CacheEntry = CacheEntry { key: [0; 2], code: 0 };

pub(super) struct InlineCache {
    /// A key's entry lies `(sum of its halves * multiplier) >> 32 & mask` bytes into the table.
    pub table: Cell<*const CacheEntry>,
    pub multiplier: Cell<u64>,
    pub mask: Cell<u64>,
    pub epoch: Cell<Epoch>,
    vm: *const Vm,
    reach: Reach,
    count: usize,
    /// The positions of the arguments that make the key.
    unknown: Box<[usize]>,
    /// Those without code have no line.
    targets: RefCell<Vec<(CacheEntry, Target)>>,
    lines: RefCell<Vec<CacheEntry>>,
}

impl InlineCache {
    pub fn new(vm: &Vm, reach: Reach, count: usize, unknown: &[usize]) -> InlineCache {
        InlineCache {
            table: Cell::new(&EMPTY),
            multiplier: Default::default(),
            mask: Default::default(),
            epoch: Default::default(),
            vm,
            reach,
            count,
            unknown: unknown.into(),
            targets: Default::default(),
            lines: Default::default(),
        }
    }

    fn key(&self, args: &[Value]) -> CacheKey {
        let mut key = [if self.unknown.is_empty() { KEY_OF_NONE } else { 0 }, 0];
        for (number, &position) in self.unknown.iter().enumerate() {
            key[number / 2] |= u64::from(args[position].ty().index()) << (number % 2 * 32);
        }
        key
    }

    fn call(&self, vm: &Vm, args: &[Value]) -> Outcome<Value> {
        let key = self.key(args);
        let known = self.targets.borrow().iter().find(|(line, _)| line.key == key).map(|&(_, target)| target);
        let known = known.filter(|_| self.epoch.get() == vm.epoch());
        let target = known.map_or_else(|| resolve_call(vm, &types_of(args), self.reach, vm.world()), Ok)?;
        let code = match target {
            Target::Script(id) => vm.address_of_entry(vm.specializations.get(id)).unwrap_or(0),
            _ => 0,
        };
        if known.is_none() || code != 0 {
            self.remember(vm.epoch(), CacheEntry { key, code }, target);
        }
        call_target(vm, target, args)
    }

    fn remember(&self, epoch: Epoch, line: CacheEntry, target: Target) {
        let mut targets = self.targets.borrow_mut();
        if self.epoch.replace(epoch) != epoch {
            targets.clear();
            self.table.set(&EMPTY);
            self.mask.set(0);
        }
        match targets.iter().position(|(known, _)| known.key == line.key) {
            Some(index) if targets[index].0.code == line.code => return,
            Some(index) => targets[index].0 = line,
            None if targets.len() < MOST_TARGETS => targets.push((line, target)),
            None => return,
        }
        if line.code != 0 {
            self.rebuild(&targets.iter().map(|&(line, _)| line).filter(|line| line.code != 0).collect::<Vec<_>>());
        }
    }

    /// Tries multipliers and sizes until no two keys share a line. If none does, the old table stays.
    fn rebuild(&self, wanted: &[CacheEntry]) {
        let sizes = std::iter::successors(Some(wanted.len().next_power_of_two()), |size| Some(size * 2));
        let multipliers = || (1..=8u64).map(|attempt| attempt.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1);
        for (size, multiplier) in
            sizes.take_while(|&size| size <= LARGEST_TABLE).flat_map(|size| multipliers().map(move |m| (size, m)))
        {
            let mut lines = vec![EMPTY; size];
            let mask = ((size - 1) * size_of::<CacheEntry>()) as u64;
            let place = |line: &CacheEntry| {
                let offset = line.key[0].wrapping_add(line.key[1]).wrapping_mul(multiplier) >> 32 & mask;
                std::mem::replace(&mut lines[offset as usize / size_of::<CacheEntry>()], *line).code == 0
            };
            if wanted.iter().all(place) {
                self.table.set(lines.as_ptr());
                self.multiplier.set(multiplier);
                self.mask.set(mask);
                self.lines.replace(lines);
                return;
            }
        }
    }
}

/// Follows the convention of [`super::EntryPoint`].
///
/// # Safety
/// `args` points to as many values as the site passes, on the native stack.
pub(super) unsafe extern "C" fn call_uncached(cache: &InlineCache, args: *mut Value) -> u32 {
    // SAFETY: the `Vm` owns the cache, and the caller promises the rest.
    let (vm, values) = unsafe { (&*cache.vm, std::slice::from_raw_parts(args, cache.count)) };
    vm.contain_panic(|| cache.call(vm, values)).map_or(0, |result| {
        // SAFETY: a call has at least its callee, and the arguments are no longer borrowed.
        unsafe { args.write(result) };
        result.ty().index()
    })
}
