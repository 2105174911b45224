//! The write barrier of machine code: the one place where it stores a value into an object. See heap rule 6.

use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::Scalar;
use fourtrack_runtime::heap::{CARD_BITS, CARDED, WATCHED, offsets};

use super::emit::{Emitter, Held, Region};
use super::repr::Repr;
use super::runtime::remember;

impl Emitter<'_> {
    /// Fills in an object that has been made since the last safepoint. It is young, so it needs no barrier.
    pub fn initialize_field(&mut self, object: clif::Value, offset: u32, held: &Held) {
        self.store_held(held, Region::Fields, object, offsets::FIELDS + offset as usize);
    }

    /// `source` is how the value was held before it was converted for the field.
    pub fn store_field(&mut self, object: clif::Value, offset: u32, held: &Held, source: Repr) {
        self.initialize_field(object, offset, held);
        if self.may_refer(held.repr, source) {
            let done = self.unless_barrier_is_clear(object).0;
            self.remember(object);
            self.end_barrier(done);
        }
    }

    /// The same for an element.
    pub fn store_element(&mut self, array: clif::Value, address: clif::Value, held: &Held, source: Repr) {
        self.store_held(held, Region::Elements, address, 0);
        if !self.may_refer(held.repr, source) {
            return;
        }
        let owner = self.load(I64, Region::ArrayHeaders, array, offsets::ARRAY_OWNER);
        let (done, barrier) = self.unless_barrier_is_clear(owner);
        let mark_card = self.cold_block();
        let test_watched = self.cold_block();
        let has_cards = self.ins().band_imm_u(barrier, i64::from(CARDED));
        self.ins().brif(has_cards, mark_card, &[], test_watched, &[]);

        self.builder.switch_to_block(mark_card);
        let distance = self.ins().isub(address, owner);
        let index = self.ins().ushr_imm_u(distance, i64::from(CARD_BITS));
        // Card `i` lies at `owner - 1 - i`, and `!i` is `-1 - i`.
        let back = self.ins().bnot(index);
        let card = self.ins().iadd(owner, back);
        let dirty = self.constant(I8, 1);
        self.store(Region::Machinery, dirty, card, 0);
        self.ins().jump(test_watched, &[]);

        self.builder.switch_to_block(test_watched);
        let watched = self.cold_block();
        let is_watched = self.ins().band_imm_u(barrier, i64::from(WATCHED));
        self.ins().brif(is_watched, watched, &[], done, &[]);
        self.builder.switch_to_block(watched);
        self.remember(owner);
        self.end_barrier(done);
    }

    /// Makes an element undefined, which adds no reference.
    pub fn clear_element(&mut self, address: clif::Value, repr: Repr) {
        let zeros = self.convert(&Held::never(), repr);
        self.store_held(&zeros, Region::Elements, address, 0);
    }

    /// A whole value is no reference if it was known to be a number, `nothing` or other small plain data.
    fn may_refer(&self, stored: Repr, source: Repr) -> bool {
        match stored {
            Repr::Tagged => source.leaf().is_none_or(|ty| self.vm.layout(ty).payload_is_pointer()),
            _ => stored.kinds(self.vm).contains(&Scalar::Pointer),
        }
    }

    /// Goes on in a cold block if the owner's barrier byte is set. Returns the block where both paths meet, and the byte.
    fn unless_barrier_is_clear(&mut self, owner: clif::Value) -> (clif::Block, clif::Value) {
        let record = self.cold_block();
        let done = self.builder.create_block();
        let barrier = self.load(I8, Region::Machinery, owner, offsets::BARRIER);
        self.ins().brif(barrier, record, &[], done, &[]);
        self.builder.switch_to_block(record);
        (done, barrier)
    }

    fn remember(&mut self, owner: clif::Value) {
        // It takes a small, fixed time, so a loop needs no poll for it.
        let unbounded_steps = self.unbounded_steps;
        self.call_on_cold_path(remember as *const (), [owner, owner]);
        self.unbounded_steps = unbounded_steps;
    }

    fn end_barrier(&mut self, done: clif::Block) {
        self.ins().jump(done, &[]);
        self.builder.switch_to_block(done);
    }
}
