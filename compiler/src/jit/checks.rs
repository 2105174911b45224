//! Checks the values that enter machine code from code that it was not compiled with.
//!
//! Inference says what a call returns, and machine code takes a payload apart on that word. But the callee may be
//! interpreted, or compiled from another analysis. A fault in either must end in an error, never in a wrong pointer.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::{Scalar, Type};

use super::emit::{Held, Region};
use super::function::Translator;
use super::repr::Repr;
use super::runtime::{Action, TypeTest, test_type};
use crate::infer::Lattice;

/// A test against a wider union asks the type system.
const MOST_TAGS_TESTED: usize = 8;

impl Translator<'_, '_> {
    /// Throws unless a value is what `expected` says. `certain` is what is sure of it anyway.
    pub fn check_value(&mut self, held: &Held, certain: &Lattice, expected: &Lattice) {
        let vm = self.vm;
        if expected.is_bottom() || certain.guarantees(vm, expected) {
            return;
        }
        if !Lattice::Type(expected.ty()).guarantees(vm, expected) {
            self.runtime_call_on(Action::Check(expected.clone()), std::slice::from_ref(held), Repr::Tagged);
            return;
        }
        let holds = self.has_type(held, certain, expected.ty());
        let fails = self.code.ins().bxor_imm_u(holds, 1);
        self.throw_if(fails, Action::Unexpected, &[]);
    }

    /// Whether a value, of which `known` is sure, is a `ty`.
    pub fn has_type(&mut self, held: &Held, known: &Lattice, ty: Type) -> clif::Value {
        let types = &self.vm.types;
        let candidates: Vec<Type> = match known.leaves(self.vm) {
            Some(leaves) => leaves.into_iter().filter(|&leaf| types.is_subtype(leaf, ty)).collect(),
            None => types.members(ty).collect(),
        };
        if candidates.len() > MOST_TAGS_TESTED || !candidates.iter().all(|&candidate| types.is_leaf(candidate)) {
            return self.has_type_by_cache(held, ty);
        }
        let tests: Vec<clif::Value> =
            candidates.into_iter().map(|candidate| self.code.has_tag(held, candidate)).collect();
        tests.into_iter().reduce(|a, b| self.code.ins().bor(a, b)).unwrap_or_else(|| self.code.constant(I8, 0))
    }

    fn has_type_by_cache(&mut self, held: &Held, ty: Type) -> clif::Value {
        let test = self.vm.jit.type_tests.push_get(Box::new(TypeTest { ty, answers: Default::default() }));
        let code = &mut *self.code;
        let tag = code.tag(held);
        let word = code.resize(tag, I64, false);
        let index = code.ins().band_imm_u(word, TypeTest::SIZE as i64 - 1);
        let bytes = code.ins().ishl_imm_u(index, 3);
        let answers = code.address(&test.answers);
        let address = code.ins().iadd(answers, bytes);
        let cached = code.load(I64, Region::Machinery, address, 0);
        let cached_word = code.ins().ushr_imm_u(cached, 1);
        let is_missing = code.ins().icmp(IntCC::NotEqual, cached_word, word);
        let ask = code.cold_block();
        let (join, answer) = code.new_block(&[Scalar::I64]);
        code.ins().brif(is_missing, ask, &[], join, &[cached.into()]);

        code.builder.switch_to_block(ask);
        let test = code.address(test);
        let asked = code.call_on_cold_path(test_type as *const (), [test, word]);
        let has_thrown = code.ins().icmp_imm_u(IntCC::Equal, asked, 0);
        self.throw_if(has_thrown, Action::Unwind, &[]);
        self.code.ins().jump(join, &[asked.into()]);

        self.code.builder.switch_to_block(join);
        let low = self.code.ins().ireduce(I8, answer[0]);
        self.code.ins().band_imm_u(low, 1)
    }
}
