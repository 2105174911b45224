//! Sorts that count instead of comparing, for keys that lie close together.

use std::mem;

/// More counts than this would not stay in the cache.
const LONGEST_TALLY: usize = 1 << 16;
const BITS_IN_A_DIGIT: u32 = 11;
/// Comparing is quicker for fewer keys, or for more digits.
const FEWEST_KEYS_BY_DIGITS: usize = 1000;
const MOST_DIGITS: u32 = 3;

/// How often each key occurs, from the least one on.
pub(super) struct Tally {
    least: u64,
    counts: Vec<usize>,
}

impl Tally {
    /// There is none unless the words far outnumber the keys between their least and their greatest.
    pub fn of(words: &[u64], key: impl Fn(u64) -> u64) -> Option<Tally> {
        let (least, span) = span(words, &key, (words.len() / 2).min(LONGEST_TALLY) as u64)?;
        let mut counts = vec![0; span as usize + 1];
        for &word in words.iter() {
            counts[(key(word) - least) as usize] += 1;
        }
        Some(Tally { least, counts })
    }

    pub fn write_sorted(self, mut words: &mut [u64], word: impl Fn(u64) -> u64) {
        for (key, count) in (self.least..=u64::MAX).zip(self.counts) {
            let equals;
            (equals, words) = words.split_at_mut(count);
            equals.fill(word(key));
        }
    }

    /// The indices from 1 that sort the words that were counted.
    pub fn indices(mut self, words: &[u64], key: impl Fn(u64) -> u64) -> Vec<u64> {
        let mut indices = vec![0; words.len()];
        let items = words.iter().zip(1..).map(|(&word, index)| ((key(word) - self.least) as usize, index));
        distribute(items, &mut self.counts, &mut indices);
        indices
    }
}

/// Sorts by the lowest digit first, where that is quicker than comparing.
pub(super) fn sort_by_digits(keys: &mut [u64]) {
    let is_worthwhile = keys.len() >= FEWEST_KEYS_BY_DIGITS && !keys.is_sorted() && !keys.is_sorted_by(|a, b| a > b);
    let found = is_worthwhile.then(|| span(keys, |key| key, 1 << (MOST_DIGITS * BITS_IN_A_DIGIT))).flatten();
    let Some((least, span)) = found else { return keys.sort_unstable() };
    let digits = (u64::BITS - span.leading_zeros()).div_ceil(BITS_IN_A_DIGIT);
    let mut spare = vec![0; keys.len()];
    let mut from = keys;
    let mut to = &mut spare[..];
    for place in 0..digits {
        let mut counts = [0; 1 << BITS_IN_A_DIGIT];
        let digit = |key: u64| ((key - least) >> (place * BITS_IN_A_DIGIT)) as usize % (1 << BITS_IN_A_DIGIT);
        for &key in from.iter() {
            counts[digit(key)] += 1;
        }
        distribute(from.iter().map(|&key| (digit(key), key)), &mut counts, to);
        (from, to) = (to, from);
    }
    if digits % 2 == 1 {
        to.copy_from_slice(from);
    }
}

/// The least key and how far the greatest lies above it, if that is less than `limit`.
fn span(words: &[u64], key: impl Fn(u64) -> u64, limit: u64) -> Option<(u64, u64)> {
    let first = key(*words.first()?);
    let mut least = first;
    let mut greatest = first;
    for some in words.chunks(64) {
        for key in some.iter().map(|&word| key(word)) {
            (least, greatest) = (key.min(least), key.max(greatest));
        }
        if greatest - least >= limit {
            return None;
        }
    }
    Some((least, greatest - least))
}

/// Lays items out bin after bin, given how many each bin has. Those of one bin keep their order.
#[inline]
fn distribute(items: impl Iterator<Item = (usize, u64)>, counts: &mut [usize], to: &mut [u64]) {
    counts.iter_mut().fold(0, |start, count| start + mem::replace(count, start));
    for (bin, item) in items {
        to[counts[bin]] = item;
        counts[bin] += 1;
    }
}
