//! Working memory for Rust code, which is charged before it is allocated and given back when it is dropped.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::Limits;
use crate::Outcome;

/// Bytes that count against the memory limit until this is dropped.
#[must_use]
pub struct Reservation<'rt> {
    limits: Limits<'rt>,
    bytes: usize,
}

impl<'rt> Limits<'rt> {
    /// A reservation of no bytes yet.
    #[inline]
    pub fn reservation(self) -> Reservation<'rt> {
        Reservation { limits: self, bytes: 0 }
    }

    /// Makes room for memory that other code is about to allocate.
    pub fn reserve(self, bytes: usize) -> Outcome<Reservation<'rt>> {
        let mut reservation = self.reservation();
        reservation.grow(bytes)?;
        Ok(reservation)
    }
}

impl Reservation<'_> {
    /// Throws unless so many more bytes fit. Filling them is work, so it costs fuel too.
    pub fn grow(&mut self, bytes: usize) -> Outcome<()> {
        let Limits(rt) = self.limits;
        if !rt.ledger.admits(bytes) {
            return Err(rt.out_of_memory());
        }
        rt.burn_fuel_for_bytes(bytes)?;
        rt.ledger.reserve(bytes);
        self.bytes = self.bytes.saturating_add(bytes);
        Ok(())
    }

    /// Grows to so many bytes, unless it has them.
    #[inline]
    pub fn grow_to(&mut self, bytes: usize) -> Outcome<()> {
        if bytes > self.bytes { self.grow(bytes - self.bytes) } else { Ok(()) }
    }
}

impl Drop for Reservation<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.limits.0.ledger.unreserve(self.bytes);
        }
    }
}

/// A vector whose length a script chooses. It can't grow past the memory limit, or once the script is stopped.
/// The first `N` items need no allocation.
pub struct ChargedVec<'rt, T, const N: usize = 8> {
    items: SmallVec<[T; N]>,
    reservation: Reservation<'rt>,
}

impl<'rt, T, const N: usize> ChargedVec<'rt, T, N> {
    #[inline]
    pub fn new(limits: Limits<'rt>) -> Self {
        ChargedVec { items: SmallVec::new(), reservation: limits.reservation() }
    }

    /// Collects items, and stops at the first that is an exception.
    #[inline]
    pub fn try_collect(limits: Limits<'rt>, items: impl IntoIterator<Item = Outcome<T>>) -> Outcome<Self> {
        let items = items.into_iter();
        let mut collected = ChargedVec::new(limits);
        collected.reserve(items.size_hint().0)?;
        for item in items {
            collected.push(item?)?;
        }
        Ok(collected)
    }

    #[inline]
    pub fn collect(limits: Limits<'rt>, items: impl IntoIterator<Item = T>) -> Outcome<Self> {
        ChargedVec::try_collect(limits, items.into_iter().map(Ok))
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Outcome<()> {
        self.reserve(1)?;
        self.items.push(item);
        Ok(())
    }

    #[inline]
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Outcome<()> {
        let mut items = items.into_iter();
        self.reserve(items.size_hint().0)?;
        items.try_for_each(|item| self.push(item))
    }

    #[inline]
    pub fn extend_from_slice(&mut self, items: &[T]) -> Outcome<()>
    where
        T: Copy,
    {
        self.reserve(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }

    /// Makes room for so many more items.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Outcome<()> {
        if more <= self.items.capacity() - self.items.len() { Ok(()) } else { self.grow(more) }
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Outcome<()> {
        let capacity = self.items.len().saturating_add(more).max(self.items.capacity() * 2);
        self.reservation.grow(capacity.saturating_mul(size_of::<T>()) - self.reservation.bytes)?;
        self.items.try_grow(capacity).map_err(|_| self.reservation.limits.0.out_of_memory())
    }
}

impl<T, const N: usize> Deref for ChargedVec<'_, T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T, const N: usize> DerefMut for ChargedVec<'_, T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
