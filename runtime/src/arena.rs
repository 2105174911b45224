//! A table of records that never move, for types, methods and other metadata.
//!
//! It grows through a shared reference, so a record can be borrowed while others are added.
//! A number is never used again after its record has been removed. So a stale one finds nothing, and never another record.
#![allow(unsafe_code)]

use std::cell::{Cell, OnceCell, UnsafeCell};
use std::ops::Index;

const PAGE_LENGTH: usize = 128;

type Page<T> = [OnceCell<Box<T>>; PAGE_LENGTH];

pub struct Arena<T> {
    /// A page without records is freed.
    pages: UnsafeCell<Vec<Option<Box<Page<T>>>>>,
    next: Cell<u32>,
}

impl<T> Default for Arena<T> {
    fn default() -> Arena<T> {
        Arena { pages: UnsafeCell::default(), next: Cell::new(0) }
    }
}

impl<T> Arena<T> {
    /// The number that [`Arena::push`] gives next.
    #[inline]
    pub fn next_number(&self) -> u32 {
        self.next.get()
    }

    pub fn push(&self, record: T) -> u32 {
        let number = self.next.get();
        assert!(number < u32::MAX - 1, "an engine can make at most 4 billion types, symbols or methods");
        self.next.set(number + 1);
        self.insert(number, record);
        number
    }

    /// Adds a record under a number from another table, unless there is one. It returns the one that stays.
    pub fn insert(&self, number: u32, record: T) -> &T {
        let page_number = number as usize / PAGE_LENGTH;
        if self.page(page_number).is_none() {
            // SAFETY: no borrow of the list outlives a method. Borrows point into pages, which this doesn't move or drop.
            let pages = unsafe { &mut *self.pages.get() };
            pages.resize_with(pages.len().max(page_number + 1), || None);
            pages[page_number] = Some(Box::new([const { OnceCell::new() }; PAGE_LENGTH]));
        }
        let page = self.page(page_number).expect("it has just been added");
        page[number as usize % PAGE_LENGTH].get_or_init(|| Box::new(record))
    }

    #[inline(always)]
    fn page(&self, number: usize) -> Option<&Page<T>> {
        // SAFETY: the list is written only in `insert` and `retain`, which don't call this meanwhile.
        unsafe { &*self.pages.get() }.get(number)?.as_deref()
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> Option<&T> {
        self.page(number as usize / PAGE_LENGTH)?[number as usize % PAGE_LENGTH].get().map(|record| &**record)
    }

    pub fn contains(&self, number: u32) -> bool {
        self.get(number).is_some()
    }

    /// The records with their numbers, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        // SAFETY: as in `page`.
        let page_count = unsafe { &*self.pages.get() }.len();
        let starts = (0..page_count).filter(|&page| self.page(page).is_some()).map(|page| (page * PAGE_LENGTH) as u32);
        starts
            .flat_map(|start| start..start + PAGE_LENGTH as u32)
            .filter_map(|number| Some((number, self.get(number)?)))
    }

    /// Removes the records whose numbers fail a test, and returns them.
    ///
    /// # Safety
    /// No record is borrowed, and `stays` doesn't use this table.
    pub unsafe fn retain(&self, mut stays: impl FnMut(u32) -> bool) -> Vec<Box<T>> {
        let mut removed = Vec::new();
        // SAFETY: as the caller promises.
        for (page_number, place) in unsafe { &mut *self.pages.get() }.iter_mut().enumerate() {
            let Some(page) = place else { continue };
            for (number, slot) in ((page_number * PAGE_LENGTH) as u32..).zip(page.iter_mut()) {
                if slot.get().is_some() && !stays(number) {
                    removed.extend(slot.take());
                }
            }
            place.take_if(|page| page.iter().all(|slot| slot.get().is_none()));
        }
        removed
    }
}

impl<T> Index<u32> for Arena<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, number: u32) -> &T {
        self.get(number).expect("only metadata that nothing refers to is freed")
    }
}
