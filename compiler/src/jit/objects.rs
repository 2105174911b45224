//! Translates the primitives on structs, tuples and strings, and the tests of type and identity.
//! `None` leaves one to its Rust body.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::heap::offsets;
use fourtrack_runtime::ir::{Operand, Var};
use fourtrack_runtime::{Intrinsic, Member, Primitive, Scalar, Storage, Type, Value};
use smallvec::smallvec;

use super::emit::{Emitter, Held, Region, block_args};
use super::function::Translator;
use super::repr::Repr;
use super::runtime::{Action, have_same_content};
use crate::infer::{Lattice, assigned_field, constructed_type, intrinsic_for};

/// With more, the branches take longer than a runtime call.
const MOST_MIXED_FIELDS: usize = 16;

impl Translator<'_, '_> {
    pub fn object_operation(&mut self, var: Var, primitive: &'static Primitive, args: &[Operand]) -> Option<Held> {
        let vm = self.vm;
        let known = self.analysis.all_at(self.vm, self.block, args);
        let result = || self.analysis.of(var.into()).leaf(vm);
        let answer = match intrinsic_for(vm, primitive, &known) {
            Intrinsic::Tuple => return Some(self.construct(result()?, args)),
            Intrinsic::Closure => return Some(self.construct(result()?, &args[1..])),
            Intrinsic::NewStruct => {
                let ty = constructed_type(vm, &known)?;
                let is_all = vm.layout(ty).initialized_fields(args.len() - 1).next().is_none();
                return is_all.then(|| self.construct(ty, &args[1..]));
            }
            Intrinsic::GetField => return self.field(var, primitive, args, &known),
            Intrinsic::SetField => {
                let member = &vm.layout(known[0].leaf(vm)?).fields[assigned_field(vm, &known)?];
                let value = self.held_as(args[2], Repr::of_member(vm, member));
                let object = self.scalar(args[0]);
                let source = self.held(args[2]).repr;
                self.code.store_field(object, member.offset, &value, source);
                return Some(self.held(args[2]));
            }
            Intrinsic::TypeAssert => {
                let holds = self.is_a(args[0], known[1].as_type(vm)?);
                let fails = self.code.ins().bxor_imm_u(holds, 1);
                self.throw_if(fails, Action::Primitive(primitive), args);
                return Some(self.held(args[0]));
            }
            Intrinsic::IfElse => {
                let repr = self.repr_of(var);
                let holds = self.scalar(args[0]);
                let then = self.held_as(args[1], repr);
                let otherwise = self.held_as(args[2], repr);
                let pairs = then.registers.into_iter().zip(otherwise.registers);
                return Some(Held {
                    repr,
                    registers: pairs.map(|(a, b)| self.code.ins().select(holds, a, b)).collect(),
                });
            }
            Intrinsic::StringSize | Intrinsic::StringByte if known.iter().all(|arg| arg.leaf(vm).is_some()) => {
                return Some(self.string_operation(primitive, args));
            }
            Intrinsic::CurrentTier => return Some(Held::constant(Value::symbol(vm.symbol("jit")))),
            Intrinsic::Isa => self.is_a(args[0], known[1].as_type(vm)?),
            Intrinsic::Identical => self.are_identical(args, &known)?,
            Intrinsic::NotIdentical => {
                let same = self.are_identical(args, &known)?;
                self.code.ins().bxor_imm_u(same, 1)
            }
            _ => return None,
        };
        Some(self.number(Type::BOOL, answer))
    }

    fn construct(&mut self, ty: Type, values: &[Operand]) -> Held {
        let vm = self.vm;
        let layout = self.vm.layout(ty);
        let repr = Repr::of_leaf(self.vm, ty);
        let fields: Vec<Held> = layout
            .fields
            .iter()
            .zip(values)
            .map(|(member, &value)| self.held_as(value, Repr::of_member(vm, member)))
            .collect();
        if layout.storage == Storage::Inline {
            return Held { repr, registers: fields.into_iter().flat_map(|field| field.registers).collect() };
        }
        let object = self.code.allocate(ty);
        for (member, field) in layout.fields.iter().zip(&fields) {
            self.code.initialize_field(object, member.offset, field);
        }
        Held { repr, registers: [object][..].into() }
    }

    fn field(&mut self, var: Var, primitive: &'static Primitive, args: &[Operand], known: &[Lattice]) -> Option<Held> {
        let vm = self.vm;
        let ty = known[0].leaf(self.vm)?;
        match known[1].as_const() {
            Some(selector) => Some(self.field_at(primitive, args, ty, vm.field_index(ty, selector)?)),
            None => self.item(primitive, args, ty).or_else(|| self.mixed_item(var, primitive, args, ty)),
        }
    }

    fn field_at(&mut self, primitive: &'static Primitive, args: &[Operand], ty: Type, index: usize) -> Held {
        let vm = self.vm;
        let layout = vm.layout(ty);
        let member = &layout.fields[index];
        let target = self.held_as(args[0], Repr::of_leaf(vm, ty));
        let repr = Repr::of_member(vm, member);
        if layout.storage == Storage::Inline {
            let is_within = |offset: u32| (member.offset..member.offset + member.size).contains(&offset);
            let pieces = layout.scalars.iter().zip(target.registers).filter(|((offset, _), _)| is_within(*offset));
            return Held { repr, registers: pieces.map(|(_, register)| register).collect() };
        }
        let held =
            self.code.load_held(repr, Region::Fields, target.registers[0], offsets::FIELDS + member.offset as usize);
        if index >= vm.types.always_set(ty) {
            self.check_defined(&held, member, primitive, args);
        }
        held
    }

    /// Has the primitive throw if a field or an element that was just loaded is undefined.
    pub fn check_defined(&mut self, held: &Held, member: &Member, primitive: &'static Primitive, args: &[Operand]) {
        let witness = match member.storage {
            Storage::Dynamic | Storage::Reference => Some(0),
            Storage::Inline => {
                let layout = self.vm.layout(member.ty);
                layout.scalars.iter().position(|&piece| Some(piece) == layout.witness)
            }
        };
        if let Some(index) = witness {
            let is_undefined = self.code.ins().icmp_imm_u(IntCC::Equal, held.registers[index], 0);
            self.throw_if(is_undefined, Action::Primitive(primitive), args);
        }
    }

    /// The index from 0, after a check against `count`.
    pub fn checked_offset(
        &mut self,
        index: Operand,
        count: clif::Value,
        primitive: &'static Primitive,
        args: &[Operand],
    ) -> clif::Value {
        let index = self.held_as(index, Repr::Scalar(Type::INT64, Scalar::I64)).registers[0];
        let offset = self.code.ins().iadd_imm_s(index, -1);
        let is_outside = self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, offset, count);
        self.throw_if(is_outside, Action::Primitive(primitive), args);
        offset
    }

    /// A field whose number is known only at run time, among fields that are all of one type.
    fn item(&mut self, primitive: &'static Primitive, args: &[Operand], ty: Type) -> Option<Held> {
        let vm = self.vm;
        let layout = self.vm.layout(ty);
        let first = layout.fields.first()?;
        // The last fields of a huge tuple are stored in another way than the first.
        if layout.fields.iter().any(|field| field.ty != first.ty || field.storage != first.storage) {
            return None;
        }
        if self.known(args[1]).ty() != Type::INT64 || vm.types.always_set(ty) < layout.fields.len() {
            return None;
        }
        let count = self.code.constant(I64, layout.fields.len() as u64);
        let offset = self.checked_offset(args[1], count, primitive, args);
        let (start, region, skipped) = match self.held(args[0]).repr {
            _ if layout.storage != Storage::Inline => (self.scalar(args[0]), Region::Fields, offsets::FIELDS),
            Repr::Const(value) if !layout.fits_payload() => {
                (self.code.constant(I64, value.bits()), Region::Fields, offsets::FIELDS)
            }
            _ => {
                let whole = self.held_as(args[0], Repr::of_leaf(vm, ty));
                let words = self.code.scratch(layout.size.div_ceil(8) as usize);
                self.code.store_held(&whole, Region::Machinery, words, 0);
                (words, Region::Machinery, 0)
            }
        };
        let bytes = self.code.ins().imul_imm_s(offset, i64::from(first.size));
        let address = self.code.ins().iadd(start, bytes);
        Some(self.code.load_held(Repr::of_member(vm, first), region, address, skipped))
    }

    /// The same among a few fields of different types, with a branch for each.
    fn mixed_item(&mut self, var: Var, primitive: &'static Primitive, args: &[Operand], ty: Type) -> Option<Held> {
        let count = self.vm.layout(ty).fields.len();
        if self.known(args[1]).ty() != Type::INT64 || !(2..=MOST_MIXED_FIELDS).contains(&count) {
            return None;
        }
        let repr = self.repr_of(var);
        let limit = self.code.constant(I64, count as u64);
        let offset = self.checked_offset(args[1], limit, primitive, args);
        let (done, registers) = self.code.new_block(&repr.kinds(self.vm));
        for index in 0..count {
            let others = (index + 1 < count).then(|| self.code.builder.create_block());
            if let Some(others) = others {
                let differs = self.code.ins().icmp_imm_u(IntCC::NotEqual, offset, index as i64);
                self.code.branch_off(differs, others, &[]);
            }
            let field = self.field_at(primitive, args, ty, index);
            let field = self.code.convert(&field, repr);
            self.code.ins().jump(done, &block_args(&field.registers));
            self.code.builder.switch_to_block(others.unwrap_or(done));
        }
        Some(Held { repr, registers })
    }

    fn string_operation(&mut self, primitive: &'static Primitive, args: &[Operand]) -> Held {
        let string = self.scalar(args[0]);
        let size = self.code.load(I64, Region::Fields, string, offsets::STRING_SIZE);
        let Some(&index) = args.get(1) else { return self.number(Type::INT64, size) };
        let offset = self.checked_offset(index, size, primitive, args);
        let address = self.code.ins().iadd(string, offset);
        let byte = self.code.load(I8, Region::Fields, address, offsets::STRING_BYTES);
        self.number(Type::UINT8, byte)
    }

    fn is_a(&mut self, operand: Operand, ty: Type) -> clif::Value {
        let held = self.held(operand);
        self.has_type(&held, &self.known(operand), ty)
    }

    /// Only values of one type with different payloads need a closer look.
    fn are_identical_by_content(&mut self, args: &[Operand]) -> clif::Value {
        let [left, right] = [0, 1].map(|side| self.held_as(args[side], Repr::Tagged).registers);
        let code = &mut *self.code;
        let same_type = code.ins().icmp(IntCC::Equal, left[0], right[0]);
        let differ = code.ins().icmp(IntCC::NotEqual, left[1], right[1]);
        let is_open = code.ins().band(same_type, differ);
        let look = |code: &mut Emitter| {
            let answer = code.call_runtime(have_same_content as *const (), &[left[0], left[1], right[1]], I32);
            smallvec![code.ins().ireduce(I8, answer)]
        };
        code.unless(is_open, &[Scalar::I8], |_| smallvec![same_type], look)[0]
    }

    fn are_identical(&mut self, args: &[Operand], known: &[Lattice]) -> Option<clif::Value> {
        let vm = self.vm;
        let by_payload = |side: usize| {
            known[side].leaves(vm).is_some_and(|leaves| leaves.iter().all(|&ty| vm.compares_by_payload(ty)))
        };
        if let Some(side) = (0..2).find(|&side| vm.singleton(known[side].ty()).is_some()) {
            return Some(self.has_tag(args[1 - side], known[side].ty()));
        }
        let [left, right] = match known[0].leaf(vm).filter(|&ty| ty == known[1].ty()) {
            Some(ty)
                if by_payload(0) || vm.layout(ty).storage == Storage::Inline && vm.layout(ty).pointers.is_empty() =>
            {
                [0, 1].map(|side| {
                    let held = self.held_as(args[side], Repr::of_leaf(vm, ty));
                    self.code.pack(&held)
                })
            }
            _ if by_payload(0) || by_payload(1) => [0, 1].map(|side| self.held_as(args[side], Repr::Tagged).registers),
            _ => return Some(self.are_identical_by_content(args)),
        };
        let tests: Vec<clif::Value> =
            left.into_iter().zip(right).map(|(a, b)| self.code.ins().icmp(IntCC::Equal, a, b)).collect();
        tests.into_iter().reduce(|a, b| self.code.ins().band(a, b))
    }
}
