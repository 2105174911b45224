//! How compiled functions call each other, and the two kinds of glue between them and the rest of the engine.
//!
//! A direct call passes the callee's [`Native`] and the arguments' registers, and gets back a status and the
//! result's registers. It goes through a word in that record, which points to a trampoline until there is code.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, Signature};
use cranelift_codegen::isa::CallConv;
use fourtrack_runtime::heap::offsets;
use fourtrack_runtime::{Runtime, Value};

use super::emit::{Emitter, Held, MachineValues, Region, machine_type};
use super::repr::{Kinds, Repr};
use super::runtime::call_cold;
use super::{Native, native_of};
use crate::infer::Version;

/// A result with more goes through memory, whose address follows the record.
/// The status takes a register too, and on AArch64 the convention has six in all.
const MOST_RESULT_REGISTERS: usize = if cfg!(target_arch = "aarch64") { 5 } else { 6 };

pub(super) struct Convention {
    pub params: Box<[Repr]>,
    pub result: Repr,
    pub shape: CallShape,
}

/// All that a trampoline depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct CallShape {
    params: Kinds,
    result: Kinds,
}

impl Convention {
    pub fn of(rt: &Runtime, version: &Version) -> Convention {
        let params: Box<[Repr]> = version.params.iter().map(|param| Repr::of(rt, param)).collect();
        let result = Repr::of(rt, &version.result());
        let shape =
            CallShape { params: params.iter().flat_map(|param| param.kinds(rt)).collect(), result: result.kinds(rt) };
        Convention { params, result, shape }
    }
}

impl CallShape {
    fn returns_in_memory(&self) -> bool {
        self.result.len() > MOST_RESULT_REGISTERS
    }

    pub fn signature(&self) -> Signature {
        let mut signature = Signature::new(CallConv::Tail);
        let hidden = std::iter::repeat_n(I64, 1 + usize::from(self.returns_in_memory()));
        signature.params.extend(hidden.chain(self.params.iter().map(|&kind| machine_type(kind))).map(AbiParam::new));
        let result = self.result.iter().filter(|_| !self.returns_in_memory()).map(|&kind| machine_type(kind));
        signature.returns.extend([I32].into_iter().chain(result).map(AbiParam::new));
        signature
    }

    /// Splits a function's parameters into the address for its result, if there is one, and the arguments.
    pub fn arguments<'p>(&self, params: &'p [clif::Value]) -> (Option<clif::Value>, &'p [clif::Value]) {
        if self.returns_in_memory() { (Some(params[1]), &params[2..]) } else { (None, &params[1..]) }
    }
}

impl Emitter<'_> {
    pub fn return_with(&mut self, status: clif::Value, result: &[clif::Value], memory: Option<clif::Value>) {
        match memory {
            Some(address) => {
                self.store_words(result, address);
                self.ins().return_(&[status])
            }
            None => self.ins().return_(&[&[status], result].concat()),
        };
    }

    /// Returns the status and the result, which means nothing if the call has failed.
    pub fn call_version(&mut self, version: &Version, args: &[Held]) -> (clif::Value, Held) {
        self.uses_runtime = true;
        let native = native_of(self.vm, version);
        let record = self.address(native);
        let code = self.load(I64, Region::Machinery, record, offset_of!(Native, code));
        self.call_code(native, code, record, args)
    }

    /// The same from a worker. The callee gets the lowest address that its stack may reach, in place of its record.
    pub fn call_from_worker(&mut self, version: &Version, floor: clif::Value, args: &[Held]) -> (clif::Value, Held) {
        let native = native_of(self.vm, version);
        let record = self.address(native);
        let code = self.load(I64, Region::Machinery, record, offset_of!(Native, code_for_workers));
        self.call_code(native, code, floor, args)
    }

    fn call_code(
        &mut self,
        native: &Native,
        code: clif::Value,
        first: clif::Value,
        args: &[Held],
    ) -> (clif::Value, Held) {
        self.unbounded_steps += 1;
        let convention = &native.convention;
        let passed: Vec<clif::Value> =
            args.iter().zip(&convention.params).flat_map(|(arg, &repr)| self.convert(arg, repr).registers).collect();
        let shape = &convention.shape;
        let memory = shape.returns_in_memory().then(|| self.scratch(shape.result.len()));
        let signature = self.builder.import_signature(shape.signature());
        let call = self.ins().call_indirect(signature, code, &[&[first], memory.as_slice(), &passed].concat());
        let results = MachineValues::from(self.builder.inst_results(call));
        let registers = memory.map_or_else(|| results[1..].into(), |address| self.load_words(&shape.result, address));
        (results[0], Held { repr: convention.result, registers })
    }

    /// The function that stands in for a version without code, and has it interpreted.
    pub fn trampoline(&mut self, shape: &CallShape) {
        let params = self.enter();
        let (memory, args) = shape.arguments(&params);
        let words = self.scratch(shape.params.len().max(shape.result.len()));
        self.store_words(args, words);
        let status = self.call_runtime(call_cold as *const (), &[params[0], words], I32);
        let result = self.load_words(&shape.result, words);
        self.return_with(status, &result, memory);
    }

    /// The function behind a [`super::EntryPoint`].
    pub fn entry(&mut self, version: &Version) {
        let values = self.enter()[1];
        let params = native_of(self.vm, version).convention.params.iter().enumerate();
        let args: Vec<Held> = params
            .map(|(index, _)| self.load_held(Repr::Tagged, Region::Machinery, values, index * size_of::<Value>()))
            .collect();
        let (status, result) = self.call_version(version, &args);
        let failed = self.cold_block();
        self.branch_off(status, failed, &[]);
        let result = self.convert(&result, Repr::Tagged);
        self.store_held(&result, Region::Machinery, values, 0);
        self.ins().return_(&result.registers[..1]);
        self.builder.switch_to_block(failed);
        let no_type = self.constant(I32, 0);
        self.ins().return_(&[no_type]);
    }
}

pub(super) fn entry_signature(native: CallConv) -> Signature {
    const { assert!(size_of::<Value>() == 2 * offsets::PAYLOAD) };
    Signature { params: vec![AbiParam::new(I64); 2], returns: vec![AbiParam::new(I32)], call_conv: native }
}
