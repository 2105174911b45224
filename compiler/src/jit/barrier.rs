//! The write barrier of machine code: the one place where it stores a value into an object. See heap rule 6.

use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::Scalar;
use fourtrack_runtime::heap::offsets;

use super::emit::{Emitter, Held, Region};
use super::repr::Repr;
use super::runtime::check_store;

/// The object that holds a slot.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Object(clif::Value),
    /// The buffer of this array.
    BufferOf(clif::Value),
}

impl Emitter<'_> {
    pub fn store_field(&mut self, object: clif::Value, offset: u32, held: &Held) {
        self.store_in(Owner::Object(object), held, Region::Fields, object, offsets::FIELDS + offset as usize);
    }

    pub fn store_element(&mut self, array: clif::Value, address: clif::Value, held: &Held) {
        self.store_in(Owner::BufferOf(array), held, Region::Elements, address, 0);
    }

    pub fn store_buffer(&mut self, array: clif::Value, buffer: &Held) {
        self.store_in(Owner::Object(array), buffer, Region::ArrayHeaders, array, offsets::ARRAY_BUFFER);
    }

    fn store_in(&mut self, owner: Owner, held: &Held, region: Region, address: clif::Value, offset: usize) {
        self.store_held(held, region, address, offset);
        let may_refer = held.repr == Repr::Tagged || held.repr.kinds(self.vm).contains(&Scalar::Pointer);
        if may_refer && self.vm.heap.is_stressed() {
            let owner = match owner {
                Owner::Object(object) => object,
                Owner::BufferOf(array) => {
                    self.load(clif::types::I64, Region::ArrayHeaders, array, offsets::ARRAY_BUFFER)
                }
            };
            let slot = self.ins().iadd_imm_s(address, offset as i64);
            self.call_on_cold_path(check_store as *const (), [owner, slot]);
        }
    }
}
