//! Translates the primitives on arrays of known type. `None` leaves one to its Rust body.
//!
//! The address of an element is computed last and used at once. Only a loop with a plan holds one across a safepoint.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::heap::{LARGEST_CELL, inline_capacity, offsets};
use fourtrack_runtime::ir::{Operand, Var};
use fourtrack_runtime::primitives::ArrayOp;
use fourtrack_runtime::{Member, Primitive, Scalar, Shape, Type, Value};

use super::emit::{Held, Region};
use super::function::Translator;
use super::repr::Repr;
use super::runtime::Action;
use crate::infer::Lattice;
use crate::optimize::is_in_bounds;

impl Translator<'_, '_> {
    pub fn array_operation(
        &mut self,
        var: Var,
        primitive: &'static Primitive,
        op: ArrayOp,
        args: &[Operand],
    ) -> Option<Held> {
        if op == ArrayOp::New {
            return self.new_vector(var, primitive, args);
        }
        let vm = self.vm;
        let Shape::Array { element, dimensions } = vm.layout(self.known(args[0]).leaf(vm)?).shape else { return None };
        let repr = Repr::of_member(vm, &element);
        let dimensions = dimensions as usize;
        let has_value = matches!(op, ArrayOp::Set | ArrayOp::Push);
        let indices = &args[1 + usize::from(has_value)..];
        let supported = match op {
            ArrayOp::Length | ArrayOp::Size | ArrayOp::New => true,
            ArrayOp::Get | ArrayOp::Set => indices.len() == 1 || indices.len() == dimensions,
            ArrayOp::Delete => dimensions == 1 && self.known(args[2]).as_const() == Some(Value::int(1)),
            ArrayOp::Push => dimensions == 1 && element.size > 0,
        };
        if !supported
            || has_value && !self.known(args[1]).is_within(vm, element.ty)
            || indices.iter().any(|&index| self.known(index).ty() != Type::INT64)
        {
            return None;
        }
        let value = has_value.then(|| self.held_as(args[1], repr));
        let array = self.scalar(args[0]);
        match (op, value) {
            (ArrayOp::Length, _) => {
                let length = self.header(array, offsets::ARRAY_LENGTH);
                return Some(self.number(Type::INT64, length));
            }
            (ArrayOp::Size, _) => return Some(self.size(array, dimensions, indices[0])),
            (ArrayOp::Delete, _) => self.delete_one(primitive, args, array, &element),
            (ArrayOp::Push, Some(value)) => self.push(primitive, args, array, &element, &value),
            (_, value) => {
                let address = match self.reduced_addresses.get(&var) {
                    Some(&reduced) => {
                        let counter = self.scalar(reduced.counter.into());
                        self.reduced_address(reduced, counter)
                    }
                    None => {
                        let position = self.position(var, primitive, array, indices);
                        self.element_address(array, &element, position)
                    }
                };
                let Some(value) = value else {
                    let held = self.code.load_held(repr, Region::Elements, address, 0);
                    self.check_defined(&held, &element, primitive, args);
                    return Some(held);
                };
                let source = self.held(args[1]).repr;
                self.code.store_element(array, address, &value, source);
            }
        }
        Some(self.held(args[0]))
    }

    /// A short vector is taken from the free cells. The primitive makes the others, and finds more cells.
    fn new_vector(&mut self, var: Var, primitive: &'static Primitive, args: &[Operand]) -> Option<Held> {
        let (vm, &[_, length]) = (self.vm, args) else { return None };
        let ty = self.analysis.of(var.into()).leaf(vm).filter(|_| !self.analysis.is_throwing(self.block))?;
        let Shape::Array { element, dimensions: 1 } = vm.layout(ty).shape else { return None };
        let size = element.size as usize;
        let longest = (LARGEST_CELL - offsets::VECTOR_ELEMENTS).checked_div(size)?;
        let is_filled = !vm.layout(ty).initialized.is_empty() && length.constant() != Some(Value::int(0));
        if self.known(length).ty() != Type::INT64 || is_filled {
            return None;
        }
        let constant_capacity = match self.known(length).as_const().and_then(Value::as_int) {
            Some(length) => Some(inline_capacity(usize::try_from(length).ok()?, size)?),
            None => None,
        };
        let repr = Repr::of_leaf(vm, ty);
        let slowly = self.code.cold_block();
        let (done, made) = self.code.new_block(&[Scalar::Pointer]);
        let length = self.scalar(length);
        let code = &mut *self.code;
        let (vector, bytes) = match constant_capacity {
            Some(capacity) => {
                let bytes = offsets::VECTOR_ELEMENTS + capacity * size;
                let vector = code.take_cell(ty, bytes, slowly).expect("a short vector fits a cell");
                (vector, code.constant(I64, bytes as u64))
            }
            None => {
                let is_long = code.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, length, longest as i64);
                code.branch_off(is_long, slowly, &[]);
                let for_empty = code.constant(I64, inline_capacity(0, size).unwrap_or(0) as u64);
                let capacity = code.ins().select(length, length, for_empty);
                let room = code.ins().imul_imm_s(capacity, size as i64);
                let bytes = code.ins().iadd_imm_s(room, offsets::VECTOR_ELEMENTS as i64);
                (code.take_cell_for(ty, bytes, slowly), bytes)
            }
        };
        let data = code.ins().iadd_imm_s(vector, offsets::VECTOR_ELEMENTS as i64);
        let end = code.ins().iadd(vector, bytes);
        code.store(Region::ArrayHeaders, data, vector, offsets::ARRAY_DATA);
        code.store(Region::ArrayHeaders, length, vector, offsets::ARRAY_LENGTH);
        code.store(Region::ArrayHeaders, vector, vector, offsets::ARRAY_OWNER);
        code.store(Region::ArrayHeaders, end, vector, offsets::VECTOR_END);
        code.ins().jump(done, &[vector.into()]);
        code.builder.switch_to_block(slowly);
        let held = self.call_body(primitive, args, &Lattice::Type(ty));
        let vector = self.code.convert(&held, repr).registers[0];
        self.code.ins().jump(done, &[vector.into()]);
        self.code.builder.switch_to_block(done);
        Some(Held { repr, registers: made })
    }

    pub fn header(&mut self, array: clif::Value, offset: usize) -> clif::Value {
        self.code.load(I64, Region::ArrayHeaders, array, offset)
    }

    pub fn extent(&mut self, array: clif::Value, dimensions: usize, dimension: usize) -> clif::Value {
        self.header(array, if dimensions == 1 { offsets::ARRAY_LENGTH } else { offsets::ARRAY_EXTENTS + 8 * dimension })
    }

    fn size(&mut self, array: clif::Value, dimensions: usize, wanted: Operand) -> Held {
        let constant = self.known(wanted).as_const().and_then(|value| value.as_int());
        let number = self.scalar(wanted);
        let mut size = self.code.constant(I64, 1);
        for dimension in
            (0..dimensions).filter(|&dimension| constant.is_none_or(|number| number == dimension as i64 + 1))
        {
            let extent = self.extent(array, dimensions, dimension);
            let is_wanted = self.code.ins().icmp_imm_s(IntCC::Equal, number, dimension as i64 + 1);
            size = if constant.is_some() { extent } else { self.code.ins().select(is_wanted, extent, size) };
        }
        self.number(Type::INT64, size)
    }

    fn position(
        &mut self,
        var: Var,
        primitive: &'static Primitive,
        array: clif::Value,
        indices: &[Operand],
    ) -> clif::Value {
        let access = &self.ir.vars[var];
        let mut position = None;
        for (dimension, &index) in indices.iter().enumerate().rev() {
            let extent = self.extent(array, indices.len(), dimension);
            let offset = if is_in_bounds(access) {
                let index = self.scalar(index);
                self.code.ins().iadd_imm_s(index, -1)
            } else {
                self.checked_offset(index, extent, primitive, &access.args)
            };
            let skipped = position.map(|outer| self.code.ins().imul(outer, extent));
            position = Some(skipped.map_or(offset, |skipped| self.code.ins().iadd(skipped, offset)));
        }
        position.unwrap_or_else(|| self.code.constant(I64, 0))
    }

    fn element_address(&mut self, array: clif::Value, element: &Member, position: clif::Value) -> clif::Value {
        let data = self.header(array, offsets::ARRAY_DATA);
        let bytes = self.code.ins().imul_imm_s(position, i64::from(element.size));
        self.code.ins().iadd(data, bytes)
    }

    fn push(
        &mut self,
        primitive: &'static Primitive,
        args: &[Operand],
        array: clif::Value,
        element: &Member,
        value: &Held,
    ) {
        let grow = self.code.cold_block();
        let done = self.code.builder.create_block();
        let length = self.header(array, offsets::ARRAY_LENGTH);
        let end = self.header(array, offsets::VECTOR_END);
        let address = self.element_address(array, element, length);
        let is_full = self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, address, end);
        self.code.branch_off(is_full, grow, &[]);
        let source = self.held(args[1]).repr;
        self.code.store_element(array, address, value, source);
        let longer = self.code.ins().iadd_imm_s(length, 1);
        self.code.store(Region::ArrayHeaders, longer, array, offsets::ARRAY_LENGTH);
        self.code.ins().jump(done, &[]);
        self.code.builder.switch_to_block(grow);
        self.cold_runtime_call(Action::Primitive(primitive), args);
        self.code.ins().jump(done, &[]);
        self.code.builder.switch_to_block(done);
    }

    /// Takes an element off either end. Unless it is plain data, it is cleared, so that what it held can die.
    fn delete_one(&mut self, primitive: &'static Primitive, args: &[Operand], array: clif::Value, element: &Member) {
        let within = self.code.cold_block();
        let done = self.code.builder.create_block();
        let length = self.header(array, offsets::ARRAY_LENGTH);
        let offset = self.checked_offset(args[1], length, primitive, args);
        let shorter = self.code.ins().iadd_imm_s(length, -1);
        let is_not_last = self.code.ins().icmp(IntCC::NotEqual, offset, shorter);
        let is_not_first = self.code.ins().icmp_imm_u(IntCC::NotEqual, offset, 0);
        let is_within = self.code.ins().band(is_not_last, is_not_first);
        self.code.branch_off(is_within, within, &[]);
        let address = self.element_address(array, element, offset);
        if self.vm.may_be_undefined(element) {
            self.code.clear_element(address, Repr::of_member(self.vm, element));
        }
        let data = self.header(array, offsets::ARRAY_DATA);
        let second = self.code.ins().iadd_imm_s(address, i64::from(element.size));
        let first = self.code.ins().select(is_not_last, second, data);
        self.code.store(Region::ArrayHeaders, first, array, offsets::ARRAY_DATA);
        self.code.store(Region::ArrayHeaders, shorter, array, offsets::ARRAY_LENGTH);
        self.code.ins().jump(done, &[]);
        self.code.builder.switch_to_block(within);
        self.cold_runtime_call(Action::Primitive(primitive), args);
        self.code.ins().jump(done, &[]);
        self.code.builder.switch_to_block(done);
    }
}
