//! A list of records about objects, of which a minor collection looks only at the newest.

/// The items that were added since the last collection come last.
pub(super) struct GenerationalList<T> {
    items: Vec<T>,
    old_count: usize,
}

/// The part of the heap that a collection works on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Generation {
    Young,
    Old,
}

impl<T> Default for GenerationalList<T> {
    fn default() -> Self {
        GenerationalList { items: Vec::new(), old_count: 0 }
    }
}

impl<T> GenerationalList<T> {
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    pub fn pop(&mut self) -> Option<T> {
        let item = self.items.pop();
        self.old_count = self.old_count.min(self.items.len());
        item
    }

    pub fn all(&self) -> &[T] {
        &self.items
    }

    /// The items that a collection of this generation must look at.
    pub fn of(&self, generation: Generation) -> &[T] {
        match generation {
            Generation::Young => &self.items[self.old_count..],
            Generation::Old => &self.items,
        }
    }

    /// Takes out the items of a generation that pass a test, oldest first.
    pub fn extract(&mut self, generation: Generation, mut passes: impl FnMut(&T) -> bool) -> Vec<T> {
        let mut extracted = Vec::new();
        if generation == Generation::Old {
            extracted.extend(self.items.extract_if(..self.old_count, |item| passes(item)));
            self.old_count -= extracted.len();
        }
        extracted.extend(self.items.extract_if(self.old_count.., |item| passes(item)));
        if self.items.len() < self.items.capacity() / 4 && generation == Generation::Old {
            self.items.shrink_to(2 * self.items.len());
        }
        extracted
    }

    /// Makes all items old.
    pub fn promote(&mut self) {
        self.old_count = self.items.len();
    }
}
