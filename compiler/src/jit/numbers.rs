//! Translates integer and float primitives. `None` leaves one to its Rust body, and comes before any instruction.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I32, I64, I128};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use fourtrack_runtime::ir::{Operand, Var};
use fourtrack_runtime::primitives::{FloatOp, IntOp, is_bit_pattern};
use fourtrack_runtime::{IntegerFormat, Primitive, Storage, Type};
use smallvec::smallvec;

use super::emit::{Emitter, Held};
use super::function::Translator;
use super::repr::Repr;
use super::runtime::{Action, divide_wide};
use crate::processor::has_instruction_for;

fn register_type(format: IntegerFormat) -> clif::Type {
    clif::Type::int(format.bits.max(8) as u16).expect("an integer's width is a power of two")
}

fn float_type(ty: Type) -> Option<clif::Type> {
    [(Type::FLOAT32, F32), (Type::FLOAT64, F64)].into_iter().find(|&(float, _)| float == ty).map(|(_, machine)| machine)
}

/// The operations that are one instruction, on scalars and on lanes alike. Those of one operand ignore `y`.
impl Emitter<'_> {
    pub fn integer_instruction(
        &mut self,
        op: IntOp,
        signed: bool,
        x: clif::Value,
        y: clif::Value,
    ) -> Option<clif::Value> {
        let compare = |condition: IntCC| if signed { condition } else { condition.unsigned() };
        let ins = self.ins();
        Some(match op {
            IntOp::Add => ins.iadd(x, y),
            IntOp::Sub => ins.isub(x, y),
            IntOp::Mul => ins.imul(x, y),
            IntOp::Neg => ins.ineg(x),
            IntOp::And => ins.band(x, y),
            IntOp::Or => ins.bor(x, y),
            IntOp::Xor => ins.bxor(x, y),
            IntOp::Not => ins.bnot(x),
            IntOp::Eq => ins.icmp(IntCC::Equal, x, y),
            IntOp::Ne => ins.icmp(IntCC::NotEqual, x, y),
            IntOp::Lt => ins.icmp(compare(IntCC::SignedLessThan), x, y),
            IntOp::Le => ins.icmp(compare(IntCC::SignedLessThanOrEqual), x, y),
            _ => return None,
        })
    }

    pub fn float_instruction(&mut self, op: FloatOp, operands: &[clif::Value]) -> Option<clif::Value> {
        let x = operands[0];
        let y = operands[operands.len() - 1];
        let ins = self.ins();
        Some(match op {
            FloatOp::Add => ins.fadd(x, y),
            FloatOp::Sub => ins.fsub(x, y),
            FloatOp::Mul => ins.fmul(x, y),
            FloatOp::Div => ins.fdiv(x, y),
            FloatOp::Neg => ins.fneg(x),
            FloatOp::Abs => ins.fabs(x),
            FloatOp::Sqrt => ins.sqrt(x),
            FloatOp::Floor => ins.floor(x),
            FloatOp::Ceil => ins.ceil(x),
            FloatOp::Trunc => ins.trunc(x),
            FloatOp::Round => ins.nearest(x),
            FloatOp::Min => ins.fmin(x, y),
            FloatOp::Max => ins.fmax(x, y),
            FloatOp::CopySign => ins.fcopysign(x, y),
            FloatOp::Fma => ins.fma(x, operands[1], operands[2]),
            FloatOp::Eq => ins.fcmp(FloatCC::Equal, x, y),
            FloatOp::Ne => ins.fcmp(FloatCC::NotEqual, x, y),
            FloatOp::Lt => ins.fcmp(FloatCC::LessThan, x, y),
            FloatOp::Le => ins.fcmp(FloatCC::LessThanOrEqual, x, y),
            FloatOp::Convert | FloatOp::ToInt => return None,
        })
    }
}

impl Translator<'_, '_> {
    fn format_of(&self, operand: Operand) -> Option<IntegerFormat> {
        IntegerFormat::of(self.known(operand).ty())
    }

    fn integer(&mut self, operand: Operand) -> clif::Value {
        match self.held_as(operand, Repr::of_leaf(self.vm, self.known(operand).ty())).registers[..] {
            [low, high] => self.code.ins().iconcat(low, high),
            ref registers => registers[0],
        }
    }

    pub fn number(&mut self, ty: Type, register: clif::Value) -> Held {
        let registers = match self.code.type_of(register) {
            I128 => <[clif::Value; 2]>::from(self.code.ins().isplit(register)).into(),
            _ => smallvec![register],
        };
        Held { repr: Repr::of_leaf(self.vm, ty), registers }
    }

    fn constant_integer(&self, operand: Operand) -> Option<i128> {
        self.vm.as_integer(self.known(operand).as_const()?)
    }

    pub fn integer_operation(
        &mut self,
        var: Var,
        primitive: &'static Primitive,
        op: IntOp,
        args: &[Operand],
    ) -> Option<Held> {
        let ty = self.analysis.of(var.into()).leaf(self.vm)?;
        if matches!(op, IntOp::Wrap | IntOp::ToFloat | IntOp::Bitcast) {
            return self.integer_conversion(op, ty, args[1]);
        }
        let formats: Vec<IntegerFormat> = args.iter().map(|&arg| self.format_of(arg)).collect::<Option<_>>()?;
        let format = formats[0];
        let machine = register_type(formats[0]);
        let is_plain = matches!(
            op,
            IntOp::And | IntOp::Or | IntOp::Xor | IntOp::Not | IntOp::Eq | IntOp::Ne | IntOp::Lt | IntOp::Le
        );
        let is_shift = matches!(op, IntOp::Shl | IntOp::LogicalShr | IntOp::ArithmeticShr);
        let supported = match format.bits {
            1 => is_plain,
            128 => {
                is_plain
                    || matches!(op, IntOp::Add | IntOp::Sub | IntOp::Mul | IntOp::Neg | IntOp::Div | IntOp::Rem)
                    || is_shift && self.constant_integer(args[1]).is_some()
            }
            _ => !is_shift || formats[1].bits <= 64,
        };
        if !supported {
            return None;
        }
        let x = self.integer(args[0]);
        let y = self.integer(args[args.len() - 1]);
        let plain = if format.bits == 1 && op == IntOp::Not {
            Some(self.code.ins().bxor_imm_u(x, 1))
        } else {
            self.code.integer_instruction(op, format.signed, x, y)
        };
        let ins = self.code.ins();
        let result = match op {
            _ if let Some(result) = plain => result,
            IntOp::MulHigh => ins.umulhi(x, y),
            IntOp::CountOnes => ins.popcnt(x),
            IntOp::LeadingZeros => ins.clz(x),
            IntOp::TrailingZeros => ins.ctz(x),
            IntOp::AddOverflows => if format.signed { ins.sadd_overflow(x, y) } else { ins.uadd_overflow(x, y) }.1,
            IntOp::SubOverflows => if format.signed { ins.ssub_overflow(x, y) } else { ins.usub_overflow(x, y) }.1,
            IntOp::MulOverflows => if format.signed { ins.smul_overflow(x, y) } else { ins.umul_overflow(x, y) }.1,
            IntOp::Div | IntOp::Rem => self.divide(primitive, op, format, args, [x, y]),
            IntOp::Shl | IntOp::LogicalShr | IntOp::ArithmeticShr => self.shift(op, machine, x, args[1], y),
            _ => unreachable!("{op:?} was handled above"),
        };
        let result = self.code.resize(result, register_type(IntegerFormat::of(ty)?), false);
        Some(self.number(ty, result))
    }

    /// The processor traps where the primitive throws.
    fn divide(
        &mut self,
        primitive: &'static Primitive,
        op: IntOp,
        format: IntegerFormat,
        args: &[Operand],
        [x, y]: [clif::Value; 2],
    ) -> clif::Value {
        if format.bits == 128 {
            return self.divide_wide(primitive, op, format, args);
        }
        if self.constant_integer(args[1]).is_none_or(|divisor| divisor <= 0) {
            let mut is_undefined = self.code.ins().icmp_imm_u(IntCC::Equal, y, 0);
            if format.signed && op == IntOp::Div {
                let [lowest, minus_one] =
                    [1 << (format.bits - 1), u64::MAX].map(|bits| self.code.constant(register_type(format), bits));
                let is_lowest = self.code.ins().icmp(IntCC::Equal, x, lowest);
                let negates = self.code.ins().icmp(IntCC::Equal, y, minus_one);
                let overflows = self.code.ins().band(is_lowest, negates);
                is_undefined = self.code.ins().bor(is_undefined, overflows);
            }
            self.throw_if(is_undefined, Action::Primitive(primitive), args);
        }
        match (op, format.signed) {
            (IntOp::Div, true) => self.code.ins().sdiv(x, y),
            (IntOp::Div, false) => self.code.ins().udiv(x, y),
            (_, true) => self.code.ins().srem(x, y),
            (_, false) => self.code.ins().urem(x, y),
        }
    }

    /// Cranelift has no division of this width.
    fn divide_wide(
        &mut self,
        primitive: &'static Primitive,
        op: IntOp,
        format: IntegerFormat,
        args: &[Operand],
    ) -> clif::Value {
        let repr = Repr::of_leaf(self.vm, self.known(args[0]).ty());
        let halves: Vec<clif::Value> = args.iter().flat_map(|&arg| self.held_as(arg, repr).registers).collect();
        let code = &mut *self.code;
        let mut all_are = |halves: &[clif::Value], wanted: &[i64]| {
            let tests: Vec<clif::Value> = halves
                .iter()
                .zip(wanted)
                .map(|(&half, &bits)| code.ins().icmp_imm_s(IntCC::Equal, half, bits))
                .collect();
            tests.into_iter().reduce(|a, b| code.ins().band(a, b)).expect("there are halves")
        };
        let overflows = (format.signed && op == IntOp::Div).then(|| all_are(&halves, &[0, i64::MIN, -1, -1]));
        for is_undefined in overflows.into_iter().chain([all_are(&halves[2..], &[0, 0])]) {
            self.throw_if(is_undefined, Action::Primitive(primitive), args);
        }
        let function = self.code.address(divide_wide as *const ());
        let words = self.code.scratch(halves.len());
        let [signed, remainder] = [format.signed, op == IntOp::Rem].map(|flag| self.code.constant(I32, flag.into()));
        self.code.store_words(&halves, words);
        self.code.call_native(function, &[words, signed, remainder], I32);
        let result = self.code.load_words(&repr.kinds(self.vm), words);
        self.code.ins().iconcat(result[0], result[1])
    }

    /// Cranelift takes the count modulo the width, where the primitives shift everything out.
    fn shift(
        &mut self,
        op: IntOp,
        machine: clif::Type,
        x: clif::Value,
        count: Operand,
        by: clif::Value,
    ) -> clif::Value {
        let width = i64::from(machine.bits());
        let within = |code: &mut Emitter| match op {
            IntOp::Shl => code.ins().ishl(x, by),
            IntOp::LogicalShr => code.ins().ushr(x, by),
            _ => code.ins().sshr(x, by),
        };
        let beyond = |code: &mut Emitter| match op {
            IntOp::ArithmeticShr => code.ins().sshr_imm_u(x, width - 1),
            _ => {
                let zero = code.constant(I8, 0);
                code.resize(zero, machine, false)
            }
        };
        match self.constant_integer(count) {
            Some(count) if (0..width.into()).contains(&count) => within(self.code),
            Some(_) => beyond(self.code),
            None => {
                let fits = self.code.ins().icmp_imm_u(IntCC::UnsignedLessThan, by, width);
                let within = within(self.code);
                let beyond = beyond(self.code);
                self.code.ins().select(fits, within, beyond)
            }
        }
    }

    fn integer_conversion(&mut self, op: IntOp, ty: Type, operand: Operand) -> Option<Held> {
        let vm = self.vm;
        let result = match op {
            IntOp::Wrap => {
                let from = self.format_of(operand)?;
                let to = IntegerFormat::of(ty)?;
                let x = self.integer(operand);
                let resized = self.code.resize(x, register_type(to), from.signed);
                if to.bits == 1 { self.code.ins().band_imm_u(resized, 1) } else { resized }
            }
            IntOp::ToFloat => {
                let from = self.format_of(operand).filter(|from| from.bits <= 64)?;
                let to = float_type(ty)?;
                let x = self.integer(operand);
                let x = self.code.resize(x, I64, from.signed);
                if from.signed || from.bits < 64 {
                    self.code.ins().fcvt_from_sint(to, x)
                } else if to == clif::types::F64 {
                    // Cranelift's conversion branches on the highest bit. Each half is exact, so only the sum rounds.
                    let high = self.code.ins().ushr_imm_u(x, 32);
                    let low = self.code.ins().band_imm_u(x, i64::from(u32::MAX));
                    let [high, low] = [high, low].map(|half| self.code.ins().fcvt_from_sint(to, half));
                    let weight = self.code.ins().f64const(f64::from(u32::MAX) + 1.0);
                    let scaled = self.code.ins().fmul(high, weight);
                    self.code.ins().fadd(scaled, low)
                } else {
                    self.code.ins().fcvt_from_uint(to, x)
                }
            }
            _ => {
                let from = self.known(operand).leaf(vm)?;
                let source = vm.layout(from);
                let repr = Repr::of_leaf(vm, ty);
                let is_plain = source.storage == Storage::Inline && source.pointers.is_empty();
                let held = (is_plain && is_bit_pattern(vm, ty) && source.size == vm.layout(ty).size)
                    .then(|| self.held_as(operand, Repr::of_leaf(vm, from)))?;
                let words = self.code.pack(&held);
                return Some(Held { repr, registers: self.code.unpack(repr, &words) });
            }
        };
        Some(self.number(ty, result))
    }

    pub fn math(&mut self, primitive: &'static Primitive, args: &[Operand]) -> Held {
        let body = primitive.math_function().expect("a primitive that is declared as math has such a body");
        let mut passed = vec![self.code.address(self.vm.meter().interrupter())];
        for &arg in args.iter().cycle().take(2) {
            passed.extend(self.held_as(arg, Repr::of_leaf(self.vm, Type::FLOAT64)).registers);
        }
        let function = self.code.address(body as *const ());
        let result = self.code.call_native(function, &passed, F64);
        self.number(Type::FLOAT64, result)
    }

    pub fn float_operation(&mut self, var: Var, op: FloatOp, args: &[Operand]) -> Option<Held> {
        let ty = self.analysis.of(var.into()).leaf(self.vm)?;
        let floats = &args[usize::from(matches!(op, FloatOp::Convert | FloatOp::ToInt))..];
        let machine = floats.iter().map(|&arg| float_type(self.known(arg).ty())).reduce(Option::and)??;
        let target = match op {
            FloatOp::Convert => float_type(ty)?,
            FloatOp::ToInt => IntegerFormat::of(ty).map(register_type).filter(|target| [I32, I64].contains(target))?,
            _ if !has_instruction_for(op) => return None,
            _ => machine,
        };
        let operands: Vec<clif::Value> = floats.iter().map(|&float| self.scalar(float)).collect();
        let x = operands[0];
        let plain = self.code.float_instruction(op, &operands);
        let ins = self.code.ins();
        let result = match op {
            _ if let Some(result) = plain => result,
            FloatOp::Convert if target == machine => x,
            FloatOp::Convert if target == F64 => ins.fpromote(F64, x),
            FloatOp::Convert => ins.fdemote(F32, x),
            _ if IntegerFormat::of(ty)?.signed => ins.fcvt_to_sint_sat(target, x),
            _ => ins.fcvt_to_uint_sat(target, x),
        };
        Some(self.number(ty, result))
    }
}
