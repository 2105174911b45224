//! All the memory that objects live in: which blocks cells come from, what a word points into, and sweeping.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Object;
use super::blocks::{BLOCK_SIZE, CELL_SIZES, HeapBlock, Run};
use super::chunks::{Chunks, blocks_of};
use super::header::Color;
use super::large::LargeObjects;
use super::pacing::Work;

/// Runs are short so that they are zeroed just before use, and a small script touches few pages.
const LONGEST_RUN: usize = 2048;
/// But machine code calls the runtime for each run, so one of large cells is longer.
const CELLS_IN_A_LONG_RUN: usize = 6;

/// A fuller block has only short runs, which make allocation slow.
const FULLEST_AFTER_MINOR: usize = BLOCK_SIZE / 2;
/// A sweep passes each block just once, so it can afford to open fuller ones.
const FULLEST_AFTER_SWEEP: usize = BLOCK_SIZE * 3 / 4;

const WORK_TO_SWEEP_A_BLOCK: Work = 16;
const WORK_TO_RELEASE_A_BLOCK: Work = 256;
const WORK_TO_SWEEP_A_LARGE_OBJECT: Work = 8;

/// A sweep that has freed so much in large objects is shrinking the heap. A smaller amount will soon be needed again.
const MOST_LARGE_BYTES_KEPT: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Space {
    pub runs: [Run; CELL_SIZES.len()],
    pub large: LargeObjects,
    blocks: RefCell<Blocks>,
}

#[derive(Default)]
struct Blocks {
    chunks: Chunks,
    used: FxHashSet<HeapBlock>,
    /// For each class, the blocks that may have free cells. None of them waits for a sweep.
    open: [Vec<HeapBlock>; CELL_SIZES.len()],
    /// Those that have handed out cells since the last collection.
    nursery: Vec<HeapBlock>,
    old_bytes: usize,
    /// The color of the last sweep that has started.
    swept_for: Option<Color>,
}

/// Tells most old objects, and most other words, from young objects by the address alone, which saves a look-up.
/// It has a bit for each block's worth of addresses, and those that lie far apart share one.
pub(super) struct YoungFilter([u64; YoungFilter::BITS / 64]);

impl YoungFilter {
    const BITS: usize = 8192;

    fn add(&mut self, addresses: Range<usize>) {
        for block in (addresses.start / BLOCK_SIZE..addresses.end.div_ceil(BLOCK_SIZE)).take(YoungFilter::BITS) {
            let bit = block % YoungFilter::BITS;
            self.0[bit / 64] |= 1 << (bit % 64);
        }
    }

    #[inline(always)]
    pub fn may_be_young(&self, address: usize) -> bool {
        let bit = address / BLOCK_SIZE % YoungFilter::BITS;
        self.0[bit / 64] & 1 << (bit % 64) != 0
    }
}

/// How far a sweep has come.
pub(super) struct Sweep {
    color: Color,
    unswept_chunks: Vec<usize>,
    /// The address of the last large object that it has passed.
    last_large: usize,
    freed_large_bytes: usize,
}

impl Space {
    /// Gives a size class a new run, of one cell if `single`, and returns its size in bytes.
    pub fn refill(&self, class: usize, single: bool) -> Option<usize> {
        let mut blocks = self.blocks.borrow_mut();
        let longest = if single { 1 } else { LONGEST_RUN.max(CELLS_IN_A_LONG_RUN * CELL_SIZES[class]) };
        loop {
            let block = match blocks.open[class].last() {
                Some(&block) => block,
                None => blocks.open_new_block(class)?,
            };
            if block.is_untouched() {
                blocks.nursery.push(block);
            }
            if let Some(cells) = block.next_run(longest) {
                self.runs[class].set(cells);
                return Some(self.runs[class].bytes());
            }
            blocks.open[class].pop();
        }
    }

    pub fn unused_bytes(&self) -> usize {
        self.runs.iter().map(Run::bytes).sum()
    }

    pub fn unused_cells(&self) -> usize {
        self.runs.iter().zip(CELL_SIZES).map(|(run, size)| run.bytes() / size).sum()
    }

    /// What the old objects take, dead ones too until they are swept.
    pub fn old_bytes(&self) -> usize {
        self.blocks.borrow().old_bytes + self.large.old_bytes()
    }

    pub fn release_spare(&self) {
        self.large.release(0);
        self.blocks.borrow_mut().chunks.release_spare();
    }

    /// Hands out no more cells of the blocks that are in use.
    pub fn close_blocks(&self) {
        self.blocks.borrow_mut().open.iter_mut().for_each(Vec::clear);
        self.end_runs();
    }

    fn end_runs(&self) {
        for run in &self.runs {
            run.set(0..0);
        }
    }

    pub fn young_filter(&self) -> YoungFilter {
        let mut filter = YoungFilter([0; _]);
        let blocks = self.blocks.borrow();
        for addresses in
            blocks.nursery.iter().map(|block| block.0..block.0 + BLOCK_SIZE).chain(self.large.young_ranges())
        {
            filter.add(addresses);
        }
        filter
    }

    /// The young object that a word points into.
    #[inline]
    pub fn young_around(&self, word: usize) -> Option<Object> {
        self.block_around(word).map_or_else(|| self.large.young_around(word), |block| block.young_around(word))
    }

    /// The old object that a word points into. No sweep may be under way, or that could be a dead one.
    #[inline]
    pub fn old_around(&self, word: usize) -> Option<Object> {
        self.block_around(word).map_or_else(|| self.large.old_around(word), |block| block.old_around(word))
    }

    #[inline]
    fn block_around(&self, word: usize) -> Option<HeapBlock> {
        self.blocks.borrow().used.get(&HeapBlock::around(word)).copied()
    }

    /// Visits each old object, and the dead ones that wait for a sweep.
    pub fn for_each_old_object(&self, mut visit: impl FnMut(Object)) {
        let blocks: Vec<HeapBlock> = self.blocks.borrow().used.iter().copied().collect();
        blocks.into_iter().flat_map(HeapBlock::old_objects).for_each(&mut visit);
        self.large.old_objects().into_iter().for_each(visit);
    }

    /// Ends a minor collection: frees the young objects that have not been promoted.
    pub fn free_young(&self) {
        self.end_runs();
        self.large.free_young();
        let blocks = &mut *self.blocks.borrow_mut();
        // Only the last open block of a class can have handed out cells.
        for open in &mut blocks.open {
            open.pop_if(|block| !block.is_untouched());
        }
        while let Some(block) = blocks.nursery.pop() {
            blocks.free_cells(block, FULLEST_AFTER_MINOR, HeapBlock::free_young);
        }
    }

    /// Forgets the marks of a major collection that is given up.
    pub fn clear_marks(&self) {
        for block in &self.blocks.borrow().used {
            block.clear_marks();
        }
    }

    /// Starts to free the old objects that don't have this color. There must be no young ones.
    pub fn start_sweep(&self, color: Color) -> Sweep {
        self.close_blocks();
        let mut blocks = self.blocks.borrow_mut();
        blocks.swept_for = Some(color);
        Sweep { color, unswept_chunks: blocks.chunks.starts(), last_large: 0, freed_large_bytes: 0 }
    }

    /// Goes on with a sweep, and says whether it has finished.
    pub fn sweep(&self, sweep: &mut Sweep, budget: &mut Work) -> bool {
        while *budget > 0 {
            let work = match sweep.unswept_chunks.pop() {
                Some(chunk) => self.blocks.borrow_mut().sweep_chunk(chunk, sweep.color),
                None => {
                    let discards = sweep.freed_large_bytes > MOST_LARGE_BYTES_KEPT;
                    let Some(swept) = self.large.sweep_next(sweep.last_large, sweep.color, discards) else {
                        return true;
                    };
                    sweep.last_large = swept.address;
                    sweep.freed_large_bytes += swept.freed_bytes;
                    WORK_TO_SWEEP_A_LARGE_OBJECT + swept.freed_bytes / (BLOCK_SIZE / WORK_TO_RELEASE_A_BLOCK)
                }
            };
            *budget = budget.saturating_sub(work);
        }
        false
    }

    /// Gives the system back unused blocks, and says whether at most `kept_bytes` of them are left.
    pub fn release(&self, kept_bytes: usize, budget: Work) -> bool {
        let chunks = &mut self.blocks.borrow_mut().chunks;
        let surplus = chunks.idle_bytes().saturating_sub(kept_bytes) / BLOCK_SIZE;
        let count = surplus.min(budget.div_ceil(WORK_TO_RELEASE_A_BLOCK));
        chunks.release(count);
        count == surplus
    }
}

impl Blocks {
    fn open_new_block(&mut self, class: usize) -> Option<HeapBlock> {
        let swept_for = self.swept_for.unwrap_or(Color::FIRST);
        // SAFETY: the block is unused.
        let block = unsafe { HeapBlock::new(self.chunks.take_block()?, class, swept_for) };
        self.used.insert(block);
        self.open[class].push(block);
        Some(block)
    }

    fn sweep_chunk(&mut self, chunk: usize, color: Color) -> Work {
        let mut work = 1;
        for block in blocks_of(chunk).map(HeapBlock) {
            if self.used.contains(&block) && !block.is_swept_for(color) {
                self.free_cells(block, FULLEST_AFTER_SWEEP, |block| block.sweep(color));
                work += WORK_TO_SWEEP_A_BLOCK;
            }
        }
        work
    }

    /// Runs `free` on a block that is not open. It is opened if it then holds at most `fullest` bytes.
    fn free_cells(&mut self, block: HeapBlock, fullest: usize, free: impl FnOnce(HeapBlock)) {
        self.old_bytes -= block.old_bytes();
        free(block);
        self.old_bytes += block.old_bytes();
        if block.old_bytes() == 0 {
            self.used.remove(&block);
            self.chunks.give_back(block.0);
        } else if block.old_bytes() <= fullest {
            self.open[block.class()].push(block);
        }
    }
}
