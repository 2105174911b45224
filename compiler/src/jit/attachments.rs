//! Finds what is attached to an object, such as the tags of an array, among the heap's recent answers.

use std::mem::offset_of;

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use fourtrack_runtime::Primitive;
use fourtrack_runtime::heap::RecentAttachment;
use fourtrack_runtime::ir::Operand;

use super::emit::{Held, Region, block_args};
use super::function::Function;
use super::repr::Repr;
use super::runtime::Action;
use crate::infer::Lattice;

impl Function<'_, '_> {
    pub fn attachment(&mut self, primitive: &'static Primitive, args: &[Operand]) -> Held {
        let [object, key] = [args[0], args[1]].map(|arg| self.held_as(arg, Repr::Tagged));
        let (vm, code) = (self.vm, &mut *self.code);
        let (table, factor) =
            (code.address(vm.heap.recent_attachments()), code.constant(I64, RecentAttachment::FACTOR));
        let sum = code.ins().iadd(object.registers[1], key.registers[1]);
        let hash = code.ins().imul(sum, factor);
        let index = code.ins().ushr_imm_u(hash, i64::from(64 - RecentAttachment::INDEX_BITS));
        let distance = code.ins().imul_imm_s(index, size_of::<RecentAttachment>() as i64);
        let entry = code.ins().iadd(table, distance);

        let (missed, (done, answer)) = (code.cold_block(), code.new_block(&Repr::Tagged.kinds(vm)));
        for (wanted, offset) in
            [(object, offset_of!(RecentAttachment, object)), (key, offset_of!(RecentAttachment, key))]
        {
            let found = code.load_held(Repr::Tagged, Region::Fields, entry, offset);
            for (found, wanted) in found.registers.into_iter().zip(wanted.registers) {
                let differs = code.ins().icmp(IntCC::NotEqual, found, wanted);
                code.branch_off(differs, missed, &[]);
            }
        }
        let recent = code.load_held(Repr::Tagged, Region::Fields, entry, offset_of!(RecentAttachment, answer));
        code.ins().jump(done, &block_args(&recent.registers));

        code.builder.switch_to_block(missed);
        let found = self.errand(Action::Primitive(primitive), args, &Lattice::ANY);
        self.code.ins().jump(done, &block_args(&found.registers));
        self.code.builder.switch_to_block(done);
        Held { repr: Repr::Tagged, registers: answer }
    }
}
