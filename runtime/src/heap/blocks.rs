//! Size classes, and the aligned blocks of equal cells that small objects live in.
//!
//! A block has a bit for each old object. The other cells are handed out from its start, a run at a time.
//! So a young object lies in the part that has been handed out since the last collection, and has a type word.
//! Freeing changes only the block's header, and touches no dead object.

use std::cell::Cell;
use std::ops::Range;

use super::Object;
use super::header::Color;

pub(super) const BLOCK_SIZE: usize = 32 << 10;
pub const LARGEST_CELL: usize = 2048;
const WORD: usize = 8;
/// No two cells start within so many bytes, so a bitmap needs no more than a bit for them.
const GRANULE: usize = CELL_SIZES[0];
const FIRST_CELL: usize = size_of::<BlockHeader>();

pub(super) const CELL_SIZES: [usize; 25] = [
    16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512, 640, 768, 1024, 1280, 1536,
    2048,
];

const CLASS_BY_WORDS: [u8; LARGEST_CELL / WORD + 1] = {
    let mut table = [0; LARGEST_CELL / WORD + 1];
    let mut words = 0;
    let mut class = 0;
    while words < table.len() {
        if words * WORD > CELL_SIZES[class] {
            class += 1;
        }
        table[words] = class as u8;
        words += 1;
    }
    table
};

/// The size class and the cell size for an object of `size` bytes, unless it is large.
#[inline]
pub fn size_class(size: usize) -> Option<(usize, usize)> {
    let class = usize::from(*CLASS_BY_WORDS.get(size.div_ceil(WORD))?);
    Some((class, CELL_SIZES[class]))
}

/// For machine code, by an object's size in words: the offset of its class's run from the first, and the cell size.
pub static CELLS_BY_WORDS: [[u32; 2]; CLASS_BY_WORDS.len()] = {
    let mut table = [[0; 2]; CLASS_BY_WORDS.len()];
    let mut words = 0;
    while words < table.len() {
        let class = CLASS_BY_WORDS[words] as usize;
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
        Object::at_address(cell)
    }

    pub(super) fn set(&self, cells: Range<usize>) {
        self.cursor.set(cells.start);
        self.limit.set(cells.end);
    }

    pub(super) fn bytes(&self) -> usize {
        self.limit.get() - self.cursor.get()
    }
}

/// A bit for each offset in a block at which a cell can start.
#[derive(Clone, Copy, Default)]
struct Bitmap([u64; BLOCK_SIZE / GRANULE / 64]);

impl Bitmap {
    #[inline]
    fn has(&self, offset: usize) -> bool {
        self.0[offset / GRANULE / 64] & (1 << (offset / GRANULE % 64)) != 0
    }

    #[inline]
    fn add(&mut self, offset: usize) {
        self.0[offset / GRANULE / 64] |= 1 << (offset / GRANULE % 64);
    }

    fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

struct BlockHeader {
    class: usize,
    cell_size: usize,
    /// The offset up to which cells have been handed out since the last collection.
    handed_out: usize,
    /// How many bits `old` had at the end of the last collection.
    old_cells: usize,
    /// The last major collection that has no more to free here.
    swept_for: Color,
    old: Bitmap,
    /// What the running major collection has marked.
    marks: Bitmap,
}

/// The address of a block that is in use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct HeapBlock(pub usize);

impl HeapBlock {
    /// Makes an unused block one of a size class.
    ///
    /// # Safety
    /// The address is that of an aligned part of a chunk, which holds no object.
    pub unsafe fn new(address: usize, class: usize, swept_for: Color) -> HeapBlock {
        let header = BlockHeader {
            class,
            cell_size: CELL_SIZES[class],
            handed_out: FIRST_CELL,
            old_cells: 0,
            swept_for,
            old: Bitmap::default(),
            marks: Bitmap::default(),
        };
        // SAFETY: as the caller promises.
        unsafe { (address as *mut BlockHeader).write(header) };
        HeapBlock(address)
    }

    #[inline]
    pub fn around(address: usize) -> HeapBlock {
        HeapBlock(address & !(BLOCK_SIZE - 1))
    }

    #[inline]
    fn with_header<T>(self, read: impl FnOnce(&mut BlockHeader) -> T) -> T {
        // SAFETY: a block in use starts with its header, and no caller's closure reaches a block again.
        read(unsafe { &mut *(self.0 as *mut BlockHeader) })
    }

    pub fn class(self) -> usize {
        self.with_header(|header| header.class)
    }

    pub fn cell_size(self) -> usize {
        self.with_header(|header| header.cell_size)
    }

    /// What its old objects took at the end of the last collection.
    pub fn old_bytes(self) -> usize {
        self.with_header(|header| header.old_cells * header.cell_size)
    }

    pub fn is_untouched(self) -> bool {
        self.with_header(|header| header.handed_out == FIRST_CELL)
    }

    /// Hands out the next free cells, zeroed. They take at most `longest` bytes, or are one cell.
    pub fn next_run(self, longest: usize) -> Option<Range<usize>> {
        let offsets = self.with_header(|header| header.next_run(longest))?;
        // SAFETY: the run lies in the block, and holds only cells that were found dead.
        unsafe { std::ptr::write_bytes((self.0 + offsets.start) as *mut u8, 0, offsets.len()) };
        Some(self.0 + offsets.start..self.0 + offsets.end)
    }

    #[inline]
    pub fn promote(object: Object) {
        HeapBlock::around(object.address()).with_header(|header| header.old.add(object.address() % BLOCK_SIZE));
    }

    #[inline]
    pub fn mark(object: Object) {
        HeapBlock::around(object.address()).with_header(|header| header.marks.add(object.address() % BLOCK_SIZE));
    }

    /// Frees the young objects that have not been promoted.
    pub fn free_young(self) {
        self.with_header(|header| {
            header.handed_out = FIRST_CELL;
            header.old_cells = header.old.count();
        });
    }

    pub fn is_swept_for(self, color: Color) -> bool {
        self.with_header(|header| header.swept_for == color)
    }

    /// Frees the old objects that have not been marked. There must be no young ones.
    pub fn sweep(self, color: Color) {
        self.with_header(|header| {
            header.old = std::mem::take(&mut header.marks);
            header.old_cells = header.old.count();
            header.swept_for = color;
        });
    }

    pub fn clear_marks(self) {
        self.with_header(|header| header.marks = Bitmap::default());
    }

    /// The young object that an address in this block points into.
    #[inline]
    pub fn young_around(self, address: usize) -> Option<Object> {
        let offset = self.with_header(|header| {
            let within = Some(address - self.0).filter(|&offset| offset < header.handed_out)?;
            header.cell_around(within).filter(|&offset| !header.old.has(offset))
        })?;
        // A cell that was handed out has been zeroed or holds an object, so its header can be read.
        Object::at_address(self.0 + offset).filter(|object| object.header().ty.is_some())
    }

    /// The old object that an address in this block points into.
    #[inline]
    pub fn old_around(self, address: usize) -> Option<Object> {
        let offset =
            self.with_header(|header| header.cell_around(address - self.0).filter(|&offset| header.old.has(offset)));
        Object::at_address(self.0 + offset?)
    }

    pub fn old_objects(self) -> impl Iterator<Item = Object> {
        let old = self.with_header(|header| header.old);
        let offsets = (FIRST_CELL..BLOCK_SIZE).step_by(self.cell_size());
        offsets.filter(move |&offset| old.has(offset)).filter_map(move |offset| Object::at_address(self.0 + offset))
    }
}

impl BlockHeader {
    #[inline]
    fn cell_around(&self, offset: usize) -> Option<usize> {
        let within = offset.checked_sub(FIRST_CELL)? as u32;
        Some(offset - (within % self.cell_size as u32) as usize)
    }

    fn next_run(&mut self, longest: usize) -> Option<Range<usize>> {
        let fits = |offset: usize| offset + self.cell_size <= BLOCK_SIZE;
        let mut start = self.handed_out;
        while fits(start) && self.old.has(start) {
            start += self.cell_size;
        }
        let mut end = start;
        if self.old_cells == 0 {
            end += (BLOCK_SIZE - start).min(longest.max(self.cell_size)) / self.cell_size * self.cell_size;
        }
        while fits(end) && end - start < longest && !self.old.has(end) {
            end += self.cell_size;
        }
        self.handed_out = end;
        (end > start).then_some(start..end)
    }
}
