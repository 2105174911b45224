//! Emits the Cranelift instructions that move values: between representations, and to and from memory.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{
    self as clif, AbiParam, AliasRegionData, BlockArg, InstBuilder, MemFlagsData, Signature, StackSlotData,
    StackSlotKind,
};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder};
use fourtrack_runtime::heap::offsets;
use fourtrack_runtime::{Scalar, Type};
use smallvec::{SmallVec, smallvec};

use super::repr::{Repr, is_wide, width};
use crate::Vm;

pub(super) type MachineValues = SmallVec<[clif::Value; 2]>;

/// A value of the script, as machine code holds it.
#[derive(Clone)]
pub(super) struct Held {
    pub repr: Repr,
    pub registers: MachineValues,
}

impl Held {
    pub fn never() -> Held {
        Held { repr: Repr::Never, registers: MachineValues::new() }
    }

    pub fn constant(value: fourtrack_runtime::Value) -> Held {
        Held { repr: Repr::Const(value), registers: MachineValues::new() }
    }
}

/// Memory that a store to another region leaves alone. Every access names its region.
#[derive(Clone, Copy)]
pub(super) enum Region {
    /// The fields of objects, global variables, and what only Rust changes.
    Fields,
    ArrayHeaders,
    Elements,
    /// The allocator, the fuel, and the words that are passed to Rust.
    Machinery,
}

pub(super) fn machine_type(scalar: Scalar) -> clif::Type {
    match scalar {
        Scalar::I8 => I8,
        Scalar::I16 => I16,
        Scalar::I32 => I32,
        Scalar::I64 | Scalar::Pointer => I64,
        Scalar::F32 => F32,
        Scalar::F64 => F64,
    }
}

pub(super) fn block_args(registers: &[clif::Value]) -> SmallVec<[BlockArg; 4]> {
    registers.iter().map(|&register| register.into()).collect()
}

pub(super) fn saving_stub_signature() -> Signature {
    Signature { params: vec![AbiParam::new(I64); 3], returns: Vec::new(), call_conv: CallConv::PreserveAll }
}

pub(super) struct Emitter<'a> {
    pub vm: &'a Vm,
    pub builder: FunctionBuilder<'a>,
    /// The convention of Rust's `extern "C"`.
    native: CallConv,
    regions: [MemFlagsData; 4],
    /// Where arguments are passed in memory. It grows to fit the largest use.
    scratch: Option<clif::StackSlot>,
    /// Memory of the caller's that stands in for that.
    lent: Option<clif::Value>,
    pub scratch_words: usize,
    /// The code calls Rust in a way that only the engine's own thread may.
    pub uses_runtime: bool,
    /// Counts the places so far whose work has no small bound: calls that return, and back edges.
    pub unbounded_steps: usize,
}

impl<'a> Emitter<'a> {
    pub fn new(vm: &'a Vm, builder: FunctionBuilder<'a>, native: CallConv) -> Emitter<'a> {
        let regions = [0, 1, 2, 3].map(|user_id| {
            let region = builder.func.dfg.alias_regions.insert(AliasRegionData { user_id, description: "".into() });
            MemFlagsData::trusted().with_alias_region(Some(region))
        });
        Emitter {
            vm,
            builder,
            native,
            regions,
            scratch: None,
            lent: None,
            scratch_words: 0,
            uses_runtime: false,
            unbounded_steps: 0,
        }
    }

    pub fn ins(&mut self) -> FuncInstBuilder<'_, 'a> {
        self.builder.ins()
    }

    /// Starts the function, and returns its parameters.
    pub fn enter(&mut self) -> Vec<clif::Value> {
        let entry = self.builder.create_block();
        self.builder.append_block_params_for_function_params(entry);
        self.builder.switch_to_block(entry);
        self.builder.block_params(entry).to_vec()
    }

    pub fn type_of(&self, register: clif::Value) -> clif::Type {
        self.builder.func.dfg.value_type(register)
    }

    pub fn address<T>(&mut self, pointer: *const T) -> clif::Value {
        self.ins().iconst(I64, pointer as i64)
    }

    /// Keeps the low bits.
    pub fn constant(&mut self, ty: clif::Type, bits: u64) -> clif::Value {
        match ty {
            F32 => self.ins().f32const(f32::from_bits(bits as u32)),
            F64 => self.ins().f64const(f64::from_bits(bits)),
            _ => self.ins().iconst(ty, (bits & (u64::MAX >> (64 - ty.bits()))) as i64),
        }
    }

    pub fn load(&mut self, ty: clif::Type, region: Region, address: clif::Value, offset: usize) -> clif::Value {
        let flags = self.regions[region as usize];
        self.ins().load(ty, flags, address, offset as i32)
    }

    pub fn store(&mut self, region: Region, register: clif::Value, address: clif::Value, offset: usize) {
        let flags = self.regions[region as usize];
        self.ins().store(flags, register, address, offset as i32);
    }

    pub fn load_held(&mut self, repr: Repr, region: Region, address: clif::Value, offset: usize) -> Held {
        let pieces = repr.pieces(self.vm).into_iter();
        Held {
            repr,
            registers: pieces
                .map(|(at, kind)| self.load(machine_type(kind), region, address, offset + at as usize))
                .collect(),
        }
    }

    pub fn store_held(&mut self, held: &Held, region: Region, address: clif::Value, offset: usize) {
        for ((at, _), &register) in held.repr.pieces(self.vm).into_iter().zip(&held.registers) {
            self.store(region, register, address, offset + at as usize);
        }
    }

    /// The address of at least so many words of the frame. Any call may overwrite them.
    pub fn scratch(&mut self, words: usize) -> clif::Value {
        self.scratch_words = self.scratch_words.max(words);
        if let Some(lent) = self.lent {
            return lent;
        }
        let builder = &mut self.builder;
        let slot = *self.scratch.get_or_insert_with(|| {
            builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 8, 3))
        });
        let size = &mut builder.func.sized_stack_slots[slot].size;
        *size = (*size).max(8 * words as u32);
        self.ins().stack_addr(I64, slot, 0)
    }

    pub fn lend_scratch(&mut self, address: clif::Value) {
        self.lent = Some(address);
    }

    /// Stores a value to a word of its own in the frame. So it is computed here, and not where it is first used,
    /// and the collector sees it from now on.
    pub fn anchor(&mut self, register: clif::Value) -> clif::Value {
        let size = self.type_of(register).bytes();
        let slot = self.builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            size,
            size.ilog2() as u8,
        ));
        self.ins().stack_store(I64, register, slot, 0);
        register
    }

    /// Elements are aligned only to their own size, however many are moved at once.
    fn unaligned_elements(&self) -> MemFlagsData {
        MemFlagsData::new().with_notrap().with_alias_region(self.regions[Region::Elements as usize].alias_region())
    }

    pub fn load_elements(&mut self, ty: clif::Type, address: clif::Value) -> clif::Value {
        let flags = self.unaligned_elements();
        self.ins().load(ty, flags, address, 0)
    }

    pub fn store_elements(&mut self, register: clif::Value, address: clif::Value) {
        let flags = self.unaligned_elements();
        self.ins().store(flags, register, address, 0);
    }

    /// A block with parameters of the same types as these registers.
    pub fn block_like(&mut self, registers: &[clif::Value]) -> (clif::Block, Vec<clif::Value>) {
        let block = self.builder.create_block();
        (
            block,
            registers.iter().map(|&register| self.builder.append_block_param(block, self.type_of(register))).collect(),
        )
    }

    pub fn store_words(&mut self, registers: &[clif::Value], address: clif::Value) {
        for (index, &register) in registers.iter().enumerate() {
            self.store(Region::Machinery, register, address, 8 * index);
        }
    }

    pub fn load_words(&mut self, kinds: &[Scalar], address: clif::Value) -> MachineValues {
        kinds
            .iter()
            .enumerate()
            .map(|(index, &kind)| self.load(machine_type(kind), Region::Machinery, address, 8 * index))
            .collect()
    }

    /// Calls a function that follows Rust's `extern "C"`.
    pub fn call_native(&mut self, function: clif::Value, args: &[clif::Value], result: clif::Type) -> clif::Value {
        self.unbounded_steps += 1;
        let mut signature = Signature::new(self.native);
        signature.params.extend(args.iter().map(|&arg| AbiParam::new(self.type_of(arg))));
        signature.returns.push(AbiParam::new(result));
        let signature = self.builder.import_signature(signature);
        let call = self.ins().call_indirect(signature, function, args);
        self.builder.inst_results(call)[0]
    }

    /// Calls one of [`super::runtime`]'s functions, which take the `Vm` first.
    pub fn call_runtime(&mut self, function: *const (), args: &[clif::Value], result: clif::Type) -> clif::Value {
        self.uses_runtime = true;
        let function = self.address(function);
        let vm = self.address(self.vm);
        self.call_native(function, &[&[vm], args].concat(), result)
    }

    /// The same for a function of two words, on a path that is seldom taken and rejoins. An ordinary call there would
    /// make the hot path keep its floats in memory, so this one goes through a stub that saves all registers.
    pub fn call_on_cold_path(&mut self, function: *const (), args: [clif::Value; 2]) -> clif::Value {
        self.uses_runtime = true;
        self.unbounded_steps += 1;
        let stub = self.address(self.vm.jit.saving_stub.get() as *const ());
        let function = self.address(function);
        let signature = self.builder.import_signature(saving_stub_signature());
        self.ins().call_indirect(signature, stub, &[function, args[0], args[1]]);
        let answer = self.address(self.vm.jit.stub_answer.as_ptr());
        self.load(I64, Region::Machinery, answer, 0)
    }

    pub fn saving_stub(&mut self) {
        let params = self.enter();
        let vm = self.address(self.vm);
        let result = self.call_native(params[0], &[vm, params[1], params[2]], I64);
        let answer = self.address(self.vm.jit.stub_answer.as_ptr());
        self.store(Region::Machinery, result, answer, 0);
        self.ins().return_(&[]);
    }

    pub fn new_block(&mut self, params: &[Scalar]) -> (clif::Block, MachineValues) {
        let block = self.builder.create_block();
        (block, params.iter().map(|&kind| self.builder.append_block_param(block, machine_type(kind))).collect())
    }

    pub fn cold_block(&mut self) -> clif::Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// Goes to `target` if the condition isn't zero, and else on in a new block.
    pub fn branch_off(&mut self, condition: clif::Value, target: clif::Block, args: &[clif::Value]) {
        let next = self.builder.create_block();
        self.ins().brif(condition, target, &block_args(args), next, &[]);
        self.builder.switch_to_block(next);
    }

    /// The registers that `hot` gives, or if the condition holds, those that `cold` gives.
    pub fn unless(
        &mut self,
        condition: clif::Value,
        kinds: &[Scalar],
        hot: impl FnOnce(&mut Self) -> MachineValues,
        cold: impl FnOnce(&mut Self) -> MachineValues,
    ) -> MachineValues {
        let aside = self.cold_block();
        let (join, results) = self.new_block(kinds);
        self.branch_off(condition, aside, &[]);
        let registers = hot(self);
        self.ins().jump(join, &block_args(&registers));
        self.builder.switch_to_block(aside);
        let registers = cold(self);
        self.ins().jump(join, &block_args(&registers));
        self.builder.switch_to_block(join);
        results
    }

    /// An integer of another width. It is extended with zeros unless it is `signed`.
    pub fn resize(&mut self, register: clif::Value, ty: clif::Type, signed: bool) -> clif::Value {
        match self.type_of(register).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Equal => register,
            std::cmp::Ordering::Greater => self.ins().ireduce(ty, register),
            std::cmp::Ordering::Less if signed => self.ins().sextend(ty, register),
            std::cmp::Ordering::Less => self.ins().uextend(ty, register),
        }
    }

    /// The same bits as another type of the same width.
    pub fn reinterpret(&mut self, register: clif::Value, ty: clif::Type) -> clif::Value {
        if self.type_of(register) == ty {
            register
        } else {
            self.ins().bitcast(ty, MemFlagsData::new().with_endianness(clif::Endianness::Little), register)
        }
    }

    /// The bytes of a value of known type, as words. For all but a wide one, that is its payload.
    pub fn pack(&mut self, held: &Held) -> MachineValues {
        let mut words = MachineValues::new();
        for ((offset, _), &register) in held.repr.pieces(self.vm).into_iter().zip(&held.registers) {
            let bits = self.reinterpret(register, self.type_of(register).as_int());
            let mut word = self.resize(bits, I64, false);
            if offset % 8 != 0 {
                let shifted = self.ins().ishl_imm_u(word, i64::from(offset % 8 * 8));
                let earlier = words.pop().expect("a word's first scalar starts it");
                word = self.ins().bor(earlier, shifted);
            }
            words.push(word);
        }
        words
    }

    pub fn unpack(&mut self, repr: Repr, words: &[clif::Value]) -> MachineValues {
        let pieces = repr.pieces(self.vm);
        let unpack_piece = |(offset, kind): (u32, Scalar)| {
            let word = words[offset as usize / 8];
            let word = if offset % 8 == 0 { word } else { self.ins().ushr_imm_u(word, i64::from(offset % 8 * 8)) };
            let bits = self.resize(
                word,
                clif::Type::int_with_byte_size(width(kind) as u16).expect("a scalar fits a register"),
                false,
            );
            self.reinterpret(bits, machine_type(kind))
        };
        pieces.into_iter().map(unpack_piece).collect()
    }

    pub fn tag(&mut self, held: &Held) -> clif::Value {
        match held.repr {
            Repr::Tagged | Repr::Split(..) => held.registers[0],
            repr => self.constant(I32, repr.leaf().map_or(0, |ty| ty.index().into())),
        }
    }

    pub fn has_tag(&mut self, held: &Held, ty: Type) -> clif::Value {
        let tag = self.tag(held);
        self.ins().icmp_imm_u(IntCC::Equal, tag, i64::from(ty.index()))
    }

    /// The value can be held as `repr`, or else this code never runs: the function's own analysis has proved that, or a
    /// [check](super::checks) has. It may allocate.
    pub fn convert(&mut self, held: &Held, repr: Repr) -> Held {
        let vm = self.vm;
        let mut registers = match (held.repr, repr) {
            _ if held.repr == repr => held.registers.clone(),
            (_, Repr::Never | Repr::Const(_)) => MachineValues::new(),
            (Repr::Const(value), _) => {
                let mut words = SmallVec::<[u64; 4]>::new();
                repr.write(vm, value, |word| words.push(word));
                repr.kinds(vm)
                    .into_iter()
                    .zip(words)
                    .map(|(kind, word)| self.constant(machine_type(kind), word))
                    .collect()
            }
            (Repr::Struct(ty), Repr::Tagged) if is_wide(vm.layout(ty)) => {
                let object = self.allocate(ty);
                self.initialize_field(object, 0, held);
                smallvec![self.tag(held), object]
            }
            (Repr::Scalar(..) | Repr::Struct(_), Repr::Tagged | Repr::Split(..)) => {
                [self.tag(held)].into_iter().chain(self.pack(held)).collect()
            }
            (Repr::Tagged, Repr::Struct(ty)) if is_wide(vm.layout(ty)) => {
                self.load_held(repr, Region::Fields, held.registers[1], offsets::FIELDS).registers
            }
            (Repr::Split(_, words), Repr::Struct(ty)) if vm.layout(ty).size > 8 * words => MachineValues::new(),
            (Repr::Tagged | Repr::Split(..), Repr::Scalar(..) | Repr::Struct(_)) => {
                self.unpack(repr, &held.registers[1..])
            }
            (Repr::Split(..), Repr::Split(..)) => held.registers.clone(),
            (Repr::Tagged, Repr::Split(union, _)) | (Repr::Split(union, _), Repr::Tagged) => {
                self.convert_by_member(held, union, repr)
            }
            (Repr::Never | Repr::Scalar(..) | Repr::Struct(_), _) | (Repr::Tagged, Repr::Tagged) => {
                MachineValues::new()
            }
        };
        self.fit(&mut registers, repr);
        Held { repr, registers }
    }

    /// Drops the registers that `repr` has no room for, and fills those that are missing with zeros.
    fn fit(&mut self, registers: &mut MachineValues, repr: Repr) {
        let kinds = repr.kinds(self.vm);
        registers.truncate(kinds.len());
        for &kind in kinds[registers.len()..].iter() {
            registers.push(self.constant(machine_type(kind), 0));
        }
    }

    /// Only the wide members differ between a split union and a tagged value.
    fn convert_by_member(&mut self, held: &Held, union: Type, repr: Repr) -> MachineValues {
        let vm = self.vm;
        let (join, results) = self.new_block(&repr.kinds(self.vm));
        for member in vm.types.members(union).filter(|&member| is_wide(vm.layout(member))) {
            let matches = self.has_tag(held, member);
            let this = self.builder.create_block();
            let others = self.builder.create_block();
            self.ins().brif(matches, this, &[], others, &[]);
            self.builder.switch_to_block(this);
            let unpacked = self.convert(held, Repr::Struct(member));
            let converted = self.convert(&unpacked, repr);
            self.ins().jump(join, &block_args(&converted.registers));
            self.builder.switch_to_block(others);
        }
        let mut registers = MachineValues::from(&held.registers[..2]);
        self.fit(&mut registers, repr);
        self.ins().jump(join, &block_args(&registers));
        self.builder.switch_to_block(join);
        results
    }
}
