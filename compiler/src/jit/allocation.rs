//! Takes objects from the heap's runs of free cells, which are zeroed.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::heap::{CELLS_BY_WORDS, Run, offsets, size_class};
use fourtrack_runtime::{Scalar, Type};

use super::emit::{Emitter, Region};
use super::runtime::allocate;

impl Emitter<'_> {
    /// A struct. This is a safepoint, so no address within another object may be held across it.
    pub fn allocate(&mut self, ty: Type) -> clif::Value {
        let slowly = self.cold_block();
        let (done, made) = self.new_block(&[Scalar::Pointer]);
        let size = offsets::FIELDS + self.vm.layout(ty).size as usize;
        match self.take_cell(ty, size, slowly) {
            Some(object) => self.ins().jump(done, &[object.into()]),
            None => self.ins().jump(slowly, &[]),
        };
        self.builder.switch_to_block(slowly);
        let tag = self.constant(I64, ty.index().into());
        let size = self.constant(I64, size as u64);
        let object = self.call_on_cold_path(allocate as *const (), [tag, size]);
        self.ins().jump(done, &[object.into()]);
        self.builder.switch_to_block(done);
        made[0]
    }

    /// An object of `size` bytes, unless that is too large for a cell. With no cell left, it goes to `otherwise`.
    pub fn take_cell(&mut self, ty: Type, size: usize, otherwise: clif::Block) -> Option<clif::Value> {
        let (class, cell_size) = size_class(size)?;
        let run = self.address(self.vm.heap.run(class));
        let cell_size = self.constant(I64, cell_size as u64);
        Some(self.take_from(run, cell_size, ty, otherwise))
    }

    /// The same for a size that is known at run time to fit a cell.
    pub fn take_cell_for(&mut self, ty: Type, size: clif::Value, otherwise: clif::Block) -> clif::Value {
        const { assert!(size_of::<[u32; 2]>() == 8, "a size in whole words is also the offset in the table") };
        let table = self.address(&CELLS_BY_WORDS);
        let runs = self.address(self.vm.heap.run(0));
        let padded = self.ins().iadd_imm_s(size, 7);
        let offset = self.ins().band_imm_s(padded, -8);
        let entry = self.ins().iadd(table, offset);
        let [distance, cell_size] = [0, 4].map(|at| {
            let half = self.load(I32, Region::Machinery, entry, at);
            self.ins().uextend(I64, half)
        });
        let run = self.ins().iadd(runs, distance);
        self.take_from(run, cell_size, ty, otherwise)
    }

    fn take_from(&mut self, run: clif::Value, cell_size: clif::Value, ty: Type, otherwise: clif::Block) -> clif::Value {
        let [cursor, limit] = [Run::CURSOR, Run::LIMIT].map(|offset| self.load(I64, Region::Machinery, run, offset));
        let is_full = self.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, cursor, limit);
        self.branch_off(is_full, otherwise, &[]);
        let next = self.ins().iadd(cursor, cell_size);
        let tag = self.constant(I32, ty.index().into());
        self.store(Region::Machinery, next, run, Run::CURSOR);
        self.store(Region::Fields, tag, cursor, 0);
        cursor
    }
}
