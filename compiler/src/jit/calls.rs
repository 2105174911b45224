//! Translates calls, and the reading and writing of global variables.

use std::mem::offset_of;
use std::rc::Rc;

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::ir::{Operand, Passing, Reach, Var};
use fourtrack_runtime::{BindingId, Body, Type};

use super::emit::{Held, Region};
use super::function::Translator;
use super::inline_caches::{CacheEntry, InlineCache, KEY_OF_NONE, MOST_UNKNOWN, call_uncached};
use super::repr::Repr;
use super::runtime::{Action, call_host};
use crate::arguments::Parts;
use crate::infer::{Lattice, VersionId};

impl Translator<'_, '_> {
    pub fn direct_call(&mut self, var: Var, id: u32, args: &[Operand]) -> Held {
        let held: Vec<Held> = args.iter().map(|&arg| self.held(arg)).collect();
        let callee = self.vm.versions.get(VersionId::from_u32(id));
        let result = match self.stack_floor {
            Some(floor) => {
                let (status, result) = self.code.call_from_worker(callee, floor, &held);
                self.throw_if(status, Action::RepeatCall(callee.specialization), args);
                result
            }
            None => {
                let (status, result) = self.code.call_version(callee, &held);
                self.throw_if(status, Action::Unwind, &[]);
                result
            }
        };
        // Inference may have learned more by following constants into the callee, whose code knows nothing of them.
        self.check_value(&result, &callee.result(), &self.analysis.of(var.into()));
        result
    }

    pub fn dynamic_call(&mut self, var: Var, reach: Reach, passing: Option<Rc<[Passing]>>, args: &[Operand]) -> Held {
        if let Some(method) = self.analysis.host_function(var)
            && let Body::Host(function) = &self.vm.method(method).body
        {
            let args = Parts::for_host(self.vm, args, |&arg| self.known(arg).ty());
            let function = self.code.address(function);
            return self.call_with_values(call_host as *const (), function, args, &self.analysis.of(var.into()));
        }
        let unknown: Vec<usize> =
            (0..args.len()).filter(|&position| self.known(args[position]).leaf(self.vm).is_none()).collect();
        if passing.is_some() || unknown.len() > MOST_UNKNOWN || !self.analysis.is_settled(var) {
            return self.runtime_call(Action::Call(reach, passing), args, &self.analysis.of(var.into()));
        }
        let cache =
            self.vm.jit.inline_caches.push_get(Box::new(InlineCache::new(self.vm, reach, args.len(), &unknown)));
        let (values, passed) = self.pass_values(args);
        let cache = self.code.address(cache);
        let entry =
            self.look_up(cache, &unknown.iter().map(|&position| passed[position].registers[0]).collect::<Vec<_>>());
        let tag = self.code.call_native(entry, &[cache, values], I32);
        let result = self.take_result(tag, values);
        self.check_value(&result, &Lattice::ANY, &self.analysis.of(var.into()));
        result
    }

    /// The code that a cache has for these type words, or the function that handles a miss.
    fn look_up(&mut self, cache: clif::Value, tags: &[clif::Value]) -> clif::Value {
        let code = &mut *self.code;
        let mut key: Vec<clif::Value> = Vec::new();
        for pair in tags.chunks(2) {
            let low = code.resize(pair[0], I64, false);
            key.push(pair.get(1).map_or(low, |&high| {
                let high = code.resize(high, I64, false);
                let high = code.ins().ishl_imm_u(high, 32);
                code.ins().bor(low, high)
            }));
        }
        if key.is_empty() {
            key.push(code.constant(I64, KEY_OF_NONE));
        }
        let fields = [
            offset_of!(InlineCache, table),
            offset_of!(InlineCache, multiplier),
            offset_of!(InlineCache, mask),
            offset_of!(InlineCache, epoch),
        ];
        let [table, multiplier, mask, cached_epoch] =
            fields.map(|offset| code.load(I64, Region::Machinery, cache, offset));
        let sum = key.get(1).map_or(key[0], |&second| code.ins().iadd(key[0], second));
        let product = code.ins().imul(sum, multiplier);
        let hash = code.ins().ushr_imm_u(product, 32);
        let offset = code.ins().band(hash, mask);
        let line = code.ins().iadd(table, offset);
        let epoch = code.address(self.vm.epoch_address());
        let epoch = code.load(I64, Region::Machinery, epoch, 0);
        let mut difference = code.ins().bxor(epoch, cached_epoch);
        for (half, &wanted) in key.iter().enumerate() {
            let found = code.load(I64, Region::Machinery, line, offset_of!(CacheEntry, key) + 8 * half);
            let differing = code.ins().bxor(found, wanted);
            difference = code.ins().bor(difference, differing);
        }
        let hit = code.load(I64, Region::Machinery, line, offset_of!(CacheEntry, code));
        let miss = code.address(call_uncached as *const ());
        code.ins().select(difference, miss, hit)
    }

    /// The address and the declared type of a variable.
    fn variable(&mut self, binding: BindingId) -> Option<(clif::Value, Type)> {
        let ty = self.vm.variable_type(binding)?;
        Some((self.code.address(self.vm.binding(binding).value.as_ptr()), ty))
    }

    pub fn global(&mut self, var: Var, binding: BindingId) -> Held {
        let Some((address, _)) = self.variable(binding) else {
            return self.runtime_call(Action::Global(binding), &[], &self.analysis.of(var.into()));
        };
        let held = self.code.load_held(Repr::Tagged, Region::Fields, address, 0);
        let is_unset = self.code.has_tag(&held, Type::UNSET);
        self.throw_if(is_unset, Action::Global(binding), &[]);
        held
    }

    pub fn set_global(&mut self, binding: BindingId, value: Operand) -> Held {
        match self.variable(binding).filter(|&(_, ty)| self.known(value).is_within(self.vm, ty)) {
            Some((address, _)) => {
                let held = self.held_as(value, Repr::Tagged);
                self.code.store_held(&held, Region::Fields, address, 0);
            }
            None => _ = self.runtime_call(Action::SetGlobal(binding), &[value], &Lattice::ANY),
        }
        self.held(value)
    }
}
