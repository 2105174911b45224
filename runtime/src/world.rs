//! Worlds, which order the definitions, and the key that caches of look-ups are valid for.

use scopeguard::defer;

use crate::{BindingId, Runtime, Type};

/// A point in the history of definitions. A running call keeps its world. The library is born in world 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub struct World(pub u64);

/// The running world, and the number of the recording that collects the running code's look-ups, or 0.
///
/// A cache that lets code skip a look-up is valid for one epoch.
/// So each recording sees each look-up once, and code that runs outside all recordings makes no further test.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[repr(transparent)]
pub struct Epoch(u64);

/// A look-up that the runtime has made for recorded code.
#[derive(Clone, Copy)]
pub enum Lookup {
    Global(BindingId),
    /// The methods that a call of a value of this type may run.
    Methods(Type),
}

impl Epoch {
    const WORLD_BITS: u32 = 40;
    pub const LAST_RECORDING: u32 = (1 << (64 - Epoch::WORLD_BITS)) - 1;

    #[inline]
    pub(crate) fn new(world: World, recording: u32) -> Epoch {
        Epoch(world.0 | u64::from(recording) << Epoch::WORLD_BITS)
    }

    #[inline]
    pub fn world(self) -> World {
        World(self.0 & ((1 << Epoch::WORLD_BITS) - 1))
    }

    #[inline]
    pub fn recording(self) -> u32 {
        (self.0 >> Epoch::WORLD_BITS) as u32
    }
}

impl Runtime {
    #[inline]
    pub fn epoch(&self) -> Epoch {
        self.fiber.epoch.get()
    }

    /// Where machine code finds the running epoch.
    pub fn epoch_address(&self) -> *const Epoch {
        self.fiber.epoch.as_ptr()
    }

    /// The world of the code that is running.
    #[inline]
    pub fn world(&self) -> World {
        self.epoch().world()
    }

    pub fn latest_world(&self) -> World {
        self.latest_world.get()
    }

    /// Moves the running top-level code on to the newest world.
    pub fn advance_to_latest_world(&self) {
        self.fiber.epoch.set(Epoch::new(self.latest_world(), self.epoch().recording()));
    }

    #[inline]
    pub fn in_world<T>(&self, world: World, run: impl FnOnce() -> T) -> T {
        self.in_epoch(Epoch::new(world, self.epoch().recording()), run)
    }

    /// Reports the look-ups of `run` to the executor, unless `recording` is 0.
    #[inline]
    pub fn in_recording<T>(&self, recording: u32, run: impl FnOnce() -> T) -> T {
        self.in_epoch(Epoch::new(self.world(), recording), run)
    }

    #[inline]
    fn in_epoch<T>(&self, epoch: Epoch, run: impl FnOnce() -> T) -> T {
        let outer = self.fiber.epoch.replace(epoch);
        defer! { self.fiber.epoch.set(outer); }
        run()
    }

    #[inline]
    pub fn is_recording(&self) -> bool {
        self.epoch().recording() != 0
    }

    /// What world 0 holds never changes, so its look-ups are not reported.
    #[inline]
    pub(crate) fn report_lookup(&self, lookup: Lookup, world: World) {
        if self.is_recording() && world != World(0) {
            self.executor().record(lookup, world);
        }
    }

    pub fn new_world(&self) -> World {
        self.latest_world.set(World(self.latest_world().0 + 1));
        self.latest_world()
    }

    /// The last world in which a definition may have changed the answer to an earlier look-up.
    /// What was found to hold in this world or a later one holds in all later ones so far.
    pub fn last_invalidation(&self) -> World {
        self.last_invalidation.get()
    }

    pub(crate) fn invalidate(&self, world: World) {
        self.last_invalidation.set(self.last_invalidation().max(world));
    }
}
