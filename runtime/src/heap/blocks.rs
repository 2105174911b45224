//! The memory that objects live in: aligned blocks of equal cells, and an allocation each for large objects.
//!
//! Sweeping is lazy and touches no dead object. After a collection, a block's unmarked cells are handed out
//! again from its start, a run at a time. So a cell holds an object if it is marked, or if it lies in the part that
//! has been handed out and its type word isn't zero.

use std::alloc::{Layout, alloc, alloc_zeroed, dealloc};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::ptr::NonNull;

use super::Object;

const BLOCK_SIZE: usize = 32 << 10;
const CHUNK: Layout = match Layout::from_size_align(32 * BLOCK_SIZE, BLOCK_SIZE) {
    Ok(layout) => layout,
    Err(_) => panic!("the block size is a power of two"),
};
const GRANULE: usize = 8;
const FIRST_CELL: usize = size_of::<BlockHeader>();
/// Runs are short so that they are zeroed just before use, and a small script touches few pages.
const LONGEST_RUN: usize = 2048;

/// Address space that a heap of several chunks sets aside, for when the system has no more.
const SPARE_BYTES: usize = 8 << 20;

const CELL_SIZES: [usize; 25] = [
    16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512, 640, 768, 1024, 1280, 1536,
    2048,
];

const CLASS_BY_GRANULES: [u8; 257] = {
    let mut table = [0; 257];
    let mut granules = 0;
    let mut class = 0;
    while granules < table.len() {
        if granules * GRANULE > CELL_SIZES[class] {
            class += 1;
        }
        table[granules] = class as u8;
        granules += 1;
    }
    table
};

/// The size class and the cell size for an object of `size` bytes, unless it is large.
#[inline]
pub fn size_class(size: usize) -> Option<(usize, usize)> {
    let class = usize::from(*CLASS_BY_GRANULES.get(size.div_ceil(GRANULE))?);
    Some((class, CELL_SIZES[class]))
}

/// For machine code, by an object's size in words: the offset of its class's run from the first, and the cell size.
pub static CELLS_BY_WORDS: [[u32; 2]; CLASS_BY_GRANULES.len()] = {
    let mut table = [[0; 2]; CLASS_BY_GRANULES.len()];
    let mut words = 0;
    while words < table.len() {
        let class = CLASS_BY_GRANULES[words] as usize;
        table[words] = [(class * size_of::<Run>()) as u32, CELL_SIZES[class] as u32];
        words += 1;
    }
    table
};

/// Zeroed, free cells from `cursor` up to `limit`.
#[derive(Default)]
#[repr(C)]
pub struct Run {
    cursor: Cell<usize>,
    limit: Cell<usize>,
}

impl Run {
    pub const CURSOR: usize = std::mem::offset_of!(Run, cursor);
    pub const LIMIT: usize = std::mem::offset_of!(Run, limit);

    #[inline]
    pub(super) fn take(&self, cell_size: usize) -> Option<Object> {
        let cell = self.cursor.get();
        if cell >= self.limit.get() {
            return None;
        }
        self.cursor.set(cell + cell_size);
        NonNull::new(cell as *mut u8).map(Object)
    }
}

struct BlockHeader {
    cell_size: usize,
    /// The offset up to which cells have been handed out since the last collection.
    handed_out: usize,
    marked_cells: usize,
    marks: [u64; BLOCK_SIZE / GRANULE / 64],
}

impl BlockHeader {
    fn is_marked(&self, offset: usize) -> bool {
        self.marks[offset / GRANULE / 64] & (1 << (offset / GRANULE % 64)) != 0
    }

    /// The next unmarked cells, as offsets.
    fn next_run(&mut self, longest: usize) -> Option<(usize, usize)> {
        let fits = |offset: usize| offset + self.cell_size <= BLOCK_SIZE;
        let mut start = self.handed_out;
        while fits(start) && self.is_marked(start) {
            start += self.cell_size;
        }
        let mut end = start;
        if self.marked_cells == 0 {
            end += (BLOCK_SIZE - start).min(longest.max(self.cell_size)) / self.cell_size * self.cell_size;
        }
        while fits(end) && end - start < longest && !self.is_marked(end) {
            end += self.cell_size;
        }
        self.handed_out = end;
        (end > start).then_some((start, end))
    }
}

/// The address of a block that is in use.
#[derive(Clone, Copy)]
struct HeapBlock(usize);

impl HeapBlock {
    fn around(address: usize) -> HeapBlock {
        HeapBlock(address & !(BLOCK_SIZE - 1))
    }

    fn with_header<T>(self, read: impl FnOnce(&mut BlockHeader) -> T) -> T {
        // SAFETY: a block in use starts with its header, and no caller's closure reaches a block again.
        read(unsafe { &mut *(self.0 as *mut BlockHeader) })
    }
}

#[derive(Default)]
pub(super) struct Space {
    pub runs: [Run; CELL_SIZES.len()],
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    chunks: Vec<usize>,
    /// Sorted only during a collection.
    used: Vec<HeapBlock>,
    empty: Vec<usize>,
    /// For each class, the blocks that may have free cells.
    open: [Vec<HeapBlock>; CELL_SIZES.len()],
    large: BTreeMap<usize, Layout>,
    /// It is never touched, so it takes no memory.
    spare: Vec<u8>,
}

impl Space {
    /// Gives a size class a new run, of one cell if `single`, and returns its size in bytes.
    pub fn refill(&self, class: usize, single: bool) -> Option<usize> {
        let mut state = self.state.borrow_mut();
        loop {
            let block = match state.open[class].last() {
                Some(&block) => block,
                None => state.open_block(class)?,
            };
            let Some((start, end)) = block.with_header(|header| header.next_run(if single { 1 } else { LONGEST_RUN }))
            else {
                state.open[class].pop();
                continue;
            };
            // SAFETY: the run lies in the block, and holds only cells that were found dead.
            unsafe { std::ptr::write_bytes((block.0 + start) as *mut u8, 0, end - start) };
            self.runs[class].cursor.set(block.0 + start);
            self.runs[class].limit.set(block.0 + end);
            return Some(end - start);
        }
    }

    pub fn unused_bytes(&self) -> usize {
        self.runs.iter().map(|run| run.limit.get() - run.cursor.get()).sum()
    }

    pub fn unused_cells(&self) -> usize {
        self.runs.iter().zip(CELL_SIZES).map(|(run, size)| (run.limit.get() - run.cursor.get()) / size).sum()
    }

    #[cold]
    pub fn allocate_large(&self, size: usize) -> Option<Object> {
        let layout = Layout::from_size_align(size, 16).ok()?;
        // SAFETY: a large object's size isn't zero.
        let object = Object(NonNull::new(unsafe { alloc_zeroed(layout) })?);
        // SAFETY: the allocation is fresh, and larger than a header.
        unsafe { (*object.header()).large = true };
        self.state.borrow_mut().large.insert(object.address(), layout);
        Some(object)
    }

    pub fn release_spare(&self) {
        self.state.borrow_mut().spare = Vec::new();
    }

    /// The bytes that an object's cell or allocation has.
    pub fn size_of(&self, object: Object) -> usize {
        match self.state.borrow().large.get(&object.address()) {
            Some(layout) => layout.size(),
            None => HeapBlock::around(object.address()).with_header(|header| header.cell_size),
        }
    }

    /// Hands out no more cells of the blocks that are in use.
    pub fn close_blocks(&self) {
        self.state.borrow_mut().open = Default::default();
        self.end_runs();
    }

    fn end_runs(&self) {
        for run in &self.runs {
            run.cursor.set(0);
            run.limit.set(0);
        }
    }

    /// Starts a collection. `search` may look up the object that a word points into. Then all marks are cleared.
    pub fn find_then_unmark(&self, search: impl FnOnce(&Finder)) {
        let mut state = self.state.borrow_mut();
        state.used.sort_unstable_by_key(|block| block.0);
        search(&Finder { state: &state, span: state.span() });
        for block in &state.used {
            block.with_header(|header| {
                header.handed_out = FIRST_CELL;
                header.marked_cells = 0;
                header.marks.fill(0);
            });
        }
        self.end_runs();
    }

    /// Marks an object, and says whether it was unmarked.
    #[inline]
    pub fn mark(&self, object: Object) -> bool {
        // SAFETY: an object starts with its header.
        let header = unsafe { &mut *object.header() };
        if header.large {
            return !std::mem::replace(&mut header.marked, true);
        }
        let granule = object.address() % BLOCK_SIZE / GRANULE;
        HeapBlock::around(object.address()).with_header(|header| {
            let word = &mut header.marks[granule / 64];
            let bit = 1 << (granule % 64);
            let fresh = *word & bit == 0;
            *word |= bit;
            header.marked_cells += usize::from(fresh);
            fresh
        })
    }

    pub fn is_marked(&self, object: Object) -> bool {
        // SAFETY: an object starts with its header.
        let header = unsafe { &*object.header() };
        if header.large {
            return header.marked;
        }
        HeapBlock::around(object.address()).with_header(|header| header.is_marked(object.address() % BLOCK_SIZE))
    }

    /// Ends a collection: makes the unmarked memory available again, and returns how many bytes live.
    pub fn sweep(&self) -> usize {
        let State { used, empty, open, large, .. } = &mut *self.state.borrow_mut();
        let mut live = 0;
        open.iter_mut().for_each(Vec::clear);
        used.retain(|&block| {
            let (cell_size, cells) = block.with_header(|header| (header.cell_size, header.marked_cells));
            live += cells * cell_size;
            if cells == 0 {
                empty.push(block.0);
            } else if FIRST_CELL + (cells + 1) * cell_size <= BLOCK_SIZE {
                open[usize::from(CLASS_BY_GRANULES[cell_size / GRANULE])].push(block);
            }
            cells > 0
        });
        large.retain(|&address, layout| {
            // SAFETY: the map holds live allocations, and each starts with a header.
            let marked = unsafe { std::mem::take(&mut (*(address as *mut super::Header)).marked) };
            if marked {
                live += layout.size();
            } else {
                // SAFETY: it was allocated with this layout, and nothing reaches it (heap rule 3).
                unsafe { dealloc(address as *mut u8, *layout) };
            }
            marked
        });
        live
    }
}

/// Tells pointers from other words.
pub(super) struct Finder<'a> {
    state: &'a State,
    span: Range<usize>,
}

impl Finder<'_> {
    #[inline]
    pub fn object_around(&self, word: usize) -> Option<Object> {
        if self.span.contains(&word) { self.state.object_around(word) } else { None }
    }
}

impl State {
    fn open_block(&mut self, class: usize) -> Option<HeapBlock> {
        if self.empty.is_empty() {
            // SAFETY: a chunk's size isn't zero.
            let chunk = NonNull::new(unsafe { alloc(CHUNK) })?.as_ptr() as usize;
            if self.chunks.len() > 1 {
                // Without it the heap still works, until the system refuses a chunk.
                _ = self.spare.try_reserve_exact(SPARE_BYTES);
            }
            self.chunks.push(chunk);
            self.empty.extend((chunk..chunk + CHUNK.size()).step_by(BLOCK_SIZE).rev());
        }
        let block = HeapBlock(self.empty.pop()?);
        let header =
            BlockHeader { cell_size: CELL_SIZES[class], handed_out: FIRST_CELL, marked_cells: 0, marks: [0; _] };
        // SAFETY: the block is an aligned part of a chunk, and holds no object.
        unsafe { (block.0 as *mut BlockHeader).write(header) };
        self.used.push(block);
        self.open[class].push(block);
        Some(block)
    }

    /// All objects lie within these addresses, and most words that aren't pointers don't.
    fn span(&self) -> Range<usize> {
        let blocks = [self.used.first(), self.used.last()].into_iter().flatten().map(|block| (block.0, BLOCK_SIZE));
        let large = [self.large.first_key_value(), self.large.last_key_value()].into_iter().flatten();
        let ends = blocks.chain(large.map(|(&start, layout)| (start, layout.size())));
        ends.map(|(start, size)| start..start + size)
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
            .unwrap_or_default()
    }

    fn object_around(&self, address: usize) -> Option<Object> {
        let block = HeapBlock::around(address);
        if self.used.binary_search_by_key(&block.0, |block| block.0).is_err() {
            let (&start, layout) = self.large.range(..=address).next_back()?;
            return NonNull::new(start as *mut u8).map(Object).filter(|_| address - start < layout.size());
        }
        block.with_header(|header| {
            let within = (address - block.0).checked_sub(FIRST_CELL)?;
            let offset = FIRST_CELL + within - within % header.cell_size;
            let object = Object(NonNull::new((block.0 + offset) as *mut u8)?);
            // SAFETY: a cell that was handed out has been zeroed or holds an object, so its header can be read.
            let allocated = offset < header.handed_out && unsafe { (*object.header()).ty.is_some() };
            (allocated || header.is_marked(offset)).then_some(object)
        })
    }
}

impl Drop for State {
    fn drop(&mut self) {
        let chunks = self.chunks.iter().map(|&chunk| (chunk, CHUNK));
        for (address, layout) in chunks.chain(self.large.iter().map(|(&address, &layout)| (address, layout))) {
            // SAFETY: each was allocated with this layout, and the engine's values die with it.
            unsafe { dealloc(address as *mut u8, layout) };
        }
    }
}
