//! Finds what is attached to an object, such as the tags of an array, among the heap's recent answers.

use std::mem::offset_of;

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use fourtrack_runtime::Primitive;
use fourtrack_runtime::heap::RecentEphemeron;
use fourtrack_runtime::ir::Operand;

use super::emit::{Held, Region, block_args};
use super::function::Translator;
use super::repr::Repr;
use super::runtime::Action;
use crate::infer::Lattice;

impl Translator<'_, '_> {
    pub fn ephemeron(&mut self, primitive: &'static Primitive, args: &[Operand]) -> Held {
        let [object, key] = [args[0], args[1]].map(|arg| self.held_as(arg, Repr::Tagged));
        let vm = self.vm;
        let code = &mut *self.code;
        let table = code.address(vm.heap.recent_ephemerons());
        let factor = code.constant(I64, RecentEphemeron::FACTOR);
        let sum = code.ins().iadd(object.registers[1], key.registers[1]);
        let hash = code.ins().imul(sum, factor);
        let index = code.ins().ushr_imm_u(hash, i64::from(64 - RecentEphemeron::INDEX_BITS));
        let distance = code.ins().imul_imm_s(index, size_of::<RecentEphemeron>() as i64);
        let entry = code.ins().iadd(table, distance);

        let missed = code.cold_block();
        let (done, answer) = code.new_block(&Repr::Tagged.kinds(vm));
        for (wanted, offset) in [(object, offset_of!(RecentEphemeron, object)), (key, offset_of!(RecentEphemeron, key))]
        {
            let found = code.load_held(Repr::Tagged, Region::Fields, entry, offset);
            for (found, wanted) in found.registers.into_iter().zip(wanted.registers) {
                let differs = code.ins().icmp(IntCC::NotEqual, found, wanted);
                code.branch_off(differs, missed, &[]);
            }
        }
        let recent = code.load_held(Repr::Tagged, Region::Fields, entry, offset_of!(RecentEphemeron, answer));
        code.ins().jump(done, &block_args(&recent.registers));

        code.builder.switch_to_block(missed);
        let found = self.runtime_call(Action::Primitive(primitive), args, &Lattice::ANY);
        self.code.ins().jump(done, &block_args(&found.registers));
        self.code.builder.switch_to_block(done);
        Held { repr: Repr::Tagged, registers: answer }
    }
}
