//! Instructions on SIMD lanes. All lanes of a loop have one width.
//!
//! A narrower integer is held extended by its own sign, so that it compares and widens as it is.
//! Beside 64-bit numbers, the two `Float32`s lie in the low half of a vector of four.
//! A `Bool` is a mask, with all bits set or none.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F32X4, F64, F64X2, I8X16, I16X8, I32X4, I64, I64X2};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::primitives::FloatOp;
use fourtrack_runtime::{IntegerFormat, Type};

use super::emit::Emitter;
use crate::optimize::{Combine, VECTOR_BITS, width_of};

/// The lanes that take some way. `None` is all of them.
pub(super) type Mask = Option<clif::Value>;

/// The type of a vector of integers with lanes of so many bits.
pub(super) fn integer_lanes(bits: u32) -> clif::Type {
    clif::Type::int(bits as u16).and_then(|lane| lane.by(VECTOR_BITS / bits)).expect("the lanes fill a vector")
}

/// The type of the vectors that hold values of `ty`, in a loop whose masks are of the type `integers`.
pub(super) fn vector_type(ty: Type, integers: clif::Type) -> clif::Type {
    match ty {
        Type::FLOAT32 => F32X4,
        Type::FLOAT64 => F64X2,
        _ => integers,
    }
}

pub(super) fn is_signed(ty: Type) -> bool {
    IntegerFormat::of(ty).is_some_and(|format| format.signed)
}

fn bits_of(ty: Type) -> u32 {
    width_of(ty).expect("lanes hold only numbers")
}

fn integer_type(bits: u32) -> clif::Type {
    clif::Type::int(bits as u16).expect("the width is a power of two")
}

impl Emitter<'_> {
    /// The value that changes nothing when it is combined with another.
    pub fn neutral(&mut self, combine: Combine, machine: clif::Type, ty: Type) -> clif::Value {
        let float =
            |number: f64| if machine.bits() == 32 { (number as f32).to_bits().into() } else { number.to_bits() };
        let bits = match combine {
            Combine::Add if machine.is_float() => float(-0.0),
            Combine::Multiply if machine.is_float() => float(1.0),
            Combine::And if ty != Type::BOOL => u64::MAX,
            Combine::Multiply | Combine::And => 1,
            Combine::Add | Combine::Or | Combine::Xor => 0,
            Combine::Min(format) => u64::MAX >> (64 - format.bits + u32::from(format.signed)),
            Combine::Max(format) => u64::from(format.signed) << (format.bits - 1),
        };
        self.constant(machine, bits)
    }

    pub fn combine(&mut self, combine: Combine, x: clif::Value, y: clif::Value) -> clif::Value {
        match (combine, self.type_of(x).lane_type().is_float()) {
            (Combine::Add, true) => self.ins().fadd(x, y),
            (Combine::Add, false) => self.ins().iadd(x, y),
            (Combine::Multiply, true) => self.ins().fmul(x, y),
            (Combine::Multiply, false) => self.ins().imul(x, y),
            (Combine::And, _) => self.ins().band(x, y),
            (Combine::Or, _) => self.ins().bor(x, y),
            (Combine::Xor, _) => self.ins().bxor(x, y),
            (Combine::Min(format), _) if format.signed => self.ins().smin(x, y),
            (Combine::Min(_), _) => self.ins().umin(x, y),
            (Combine::Max(format), _) if format.signed => self.ins().smax(x, y),
            (Combine::Max(_), _) => self.ins().umax(x, y),
        }
    }

    /// A scalar in every lane.
    pub fn spread(&mut self, scalar: clif::Value, ty: Type, integers: clif::Type) -> clif::Value {
        let lane = match ty {
            Type::BOOL => self.ins().bmask(integers.lane_type(), scalar),
            Type::FLOAT32 | Type::FLOAT64 => scalar,
            _ => self.resize(scalar, integers.lane_type(), is_signed(ty)),
        };
        self.ins().splat(vector_type(ty, integers), lane)
    }

    pub fn blend(&mut self, mask: Mask, chosen: clif::Value, other: clif::Value) -> clif::Value {
        let Some(mut mask) = mask else { return chosen };
        if self.type_of(mask).lane_count() < self.type_of(chosen).lane_count() {
            mask = self.low_bytes_of_lanes(mask, 4);
        }
        let mask = self.reinterpret(mask, self.type_of(chosen));
        self.ins().bitselect(mask, chosen, other)
    }

    fn copy_signs(&mut self, magnitudes: clif::Value, signs: clif::Value) -> clif::Value {
        let integers = self.type_of(signs).as_int();
        let sign_bit = self.constant(integers.lane_type(), 1 << (integers.lane_bits() - 1));
        let sign_bits = self.ins().splat(integers, sign_bit);
        self.blend(Some(sign_bits), signs, magnitudes)
    }

    /// An operation on floats whose result is of the type `ty`.
    pub fn float_lanes(
        &mut self,
        op: FloatOp,
        operands: &[clif::Value],
        ty: Type,
        integers: clif::Type,
    ) -> clif::Value {
        match op {
            FloatOp::CopySign => self.copy_signs(operands[0], operands[1]),
            FloatOp::Convert => self.convert_floats(operands[0], ty),
            _ => {
                let result = self.float_instruction(op, operands).expect("lanes convert no floats to integers");
                let is_narrow_mask = ty == Type::BOOL && self.type_of(result) != integers;
                if is_narrow_mask { self.ins().swiden_low(result) } else { result }
            }
        }
    }

    fn convert_floats(&mut self, vector: clif::Value, ty: Type) -> clif::Value {
        match (self.type_of(vector), ty) {
            (F32X4, Type::FLOAT64) => self.ins().fvpromote_low(vector),
            (F64X2, Type::FLOAT32) => self.ins().fvdemote(vector),
            _ => vector,
        }
    }

    /// Converts integers or `Bool`s of the type `source` to floats of the type `ty`.
    pub fn lanes_to_floats(&mut self, vector: clif::Value, source: Type, ty: Type) -> clif::Value {
        let vector = if source == Type::BOOL { self.ins().ineg(vector) } else { vector };
        let integers = self.type_of(vector);
        let floats = if integers == I32X4 { F32X4 } else { F64X2 };
        let is_narrow = bits_of(source) < integers.lane_bits();
        let converted = if is_narrow && integers == I64X2 {
            // Most processors convert 64-bit lanes one by one.
            // The last bit of this float is worth 1, so adding a small integer to its bits adds it to the float.
            let offset = self.constant(I64, (1.5 * 2f64.powi(52)).to_bits());
            let offsets = self.ins().splat(I64X2, offset);
            let sums = self.ins().iadd(vector, offsets);
            let [sums, offsets] = [sums, offsets].map(|bits| self.reinterpret(bits, F64X2));
            self.ins().fsub(sums, offsets)
        } else if is_narrow || is_signed(source) {
            self.ins().fcvt_from_sint(floats, vector)
        } else {
            self.ins().fcvt_from_uint(floats, vector)
        };
        self.convert_floats(converted, ty)
    }

    /// Wraps the result of an operation into the range of an integer type that is narrower than the lanes.
    pub fn wrap_lanes(&mut self, vector: clif::Value, ty: Type) -> clif::Value {
        let excess = i64::from(self.type_of(vector).lane_bits() - bits_of(ty));
        if excess == 0 || ty == Type::BOOL {
            return vector;
        }
        let raised = self.ins().ishl_imm_u(vector, excess);
        if is_signed(ty) { self.ins().sshr_imm_u(raised, excess) } else { self.ins().ushr_imm_u(raised, excess) }
    }

    /// The element at an address, in every lane.
    pub fn load_into_all_lanes(&mut self, ty: Type, address: clif::Value, integers: clif::Type) -> clif::Value {
        let is_float = matches!(ty, Type::FLOAT32 | Type::FLOAT64);
        let machine = if is_float { vector_type(ty, integers).lane_type() } else { integer_type(bits_of(ty)) };
        let element = self.load_elements(machine, address);
        self.spread(element, ty, integers)
    }

    /// One element for each lane, from an address on. No byte beyond them is read.
    pub fn load_lanes(&mut self, ty: Type, address: clif::Value, integers: clif::Type) -> clif::Value {
        let bits = bits_of(ty);
        let mut vector = if bits == integers.lane_bits() {
            self.load_elements(vector_type(ty, integers), address)
        } else {
            let vector = self.load_low_bits(bits * integers.lane_count(), address);
            self.reinterpret(vector, vector_type(ty, integer_lanes(bits)))
        };
        if ty == Type::FLOAT32 {
            return vector;
        }
        while self.type_of(vector).lane_bits() < integers.lane_bits() {
            vector = if is_signed(ty) { self.ins().swiden_low(vector) } else { self.ins().uwiden_low(vector) };
        }
        if ty != Type::BOOL {
            return vector;
        }
        let zero = self.constant(integers.lane_type(), 0);
        let zeros = self.ins().splat(integers, zero);
        self.ins().icmp(IntCC::SignedGreaterThan, vector, zeros)
    }

    /// The inverse of `load_lanes`.
    pub fn store_lanes(&mut self, ty: Type, vector: clif::Value, address: clif::Value, integers: clif::Type) {
        let bits = bits_of(ty);
        let elements = if ty == Type::BOOL { self.ins().ineg(vector) } else { vector };
        if bits == integers.lane_bits() {
            return self.store_elements(elements, address);
        }
        let gathered = if ty == Type::FLOAT32 { elements } else { self.low_bytes_of_lanes(elements, bits / 8) };
        self.store_low_bits(gathered, bits * integers.lane_count(), address);
    }

    /// Stores the lanes of one, two or four masks as `Bool`s, one after another.
    pub fn store_masks(&mut self, mut masks: Vec<clif::Value>, address: clif::Value) {
        let integers = self.type_of(masks[0]);
        let stored_bits = (8 * integers.lane_count() * masks.len() as u32).min(VECTOR_BITS);
        // Saturation keeps the lanes of a mask whatever their width, so one instruction halves those of two masks.
        for _ in 0..(integers.lane_bits() / 8).ilog2() {
            let halve = |pair: &[clif::Value]| {
                let [low, high] = [pair[0], pair[pair.len() - 1]].map(|mask| self.reinterpret(mask, I16X8));
                self.ins().snarrow(low, high)
            };
            masks = masks.chunks(2).map(halve).collect();
        }
        for (number, mask) in (0..).zip(masks) {
            let bools = self.ins().ineg(mask);
            let address = self.ins().iadd_imm_s(address, number * i64::from(VECTOR_BITS / 8));
            self.store_low_bits(bools, stored_bits, address);
        }
    }

    fn load_low_bits(&mut self, bits: u32, address: clif::Value) -> clif::Value {
        // A load of a float goes straight to a vector register.
        let (vector, first) = match bits {
            64 => (F64X2, self.load_elements(F64, address)),
            32 => (F32X4, self.load_elements(F32, address)),
            _ => {
                let short = self.load_elements(integer_type(bits), address);
                (I64X2, self.resize(short, I64, false))
            }
        };
        self.ins().scalar_to_vector(vector, first)
    }

    fn store_low_bits(&mut self, vector: clif::Value, bits: u32, address: clif::Value) {
        if bits == VECTOR_BITS {
            return self.store_elements(vector, address);
        }
        let parts = self.reinterpret(vector, integer_lanes(bits));
        let first = self.ins().extractlane(parts, 0);
        self.store_elements(first, address);
    }

    /// The lowest `size` bytes of each lane, one after another from the start of a vector.
    fn low_bytes_of_lanes(&mut self, vector: clif::Value, size: u32) -> clif::Value {
        let lane_size = self.type_of(vector).lane_bits() / 8;
        let low_bytes: Vec<u8> = (0..16).map(|byte| ((byte / size * lane_size + byte % size) % 16) as u8).collect();
        let order = self.builder.func.dfg.immediates.push(low_bytes.into());
        let bytes = self.reinterpret(vector, I8X16);
        self.ins().shuffle(bytes, bytes, order)
    }
}
