//! The Rust functions that machine code calls. None of them unwinds: machine frames have no tables for that.

use std::cell::Cell;
use std::rc::Rc;

use fourtrack_lang::Span;
use fourtrack_runtime::ir::{Origin, Passing, Reach};
use fourtrack_runtime::{BindingId, HostFunction, Outcome, Primitive, RootSet, Symbol, Thrown, Type, Value};

use super::Native;
use super::repr::Repr;
use crate::Vm;
use crate::arguments::Arguments;
use crate::calls::{Tiering, call_reaching, call_spreading};
use crate::code::SpecializationId;
use crate::infer::Lattice;
use crate::interp::{not_a_condition, reached_unreachable};

/// What a call to machine code, or from it, answers first.
pub(super) const FAILED: u32 = 1;

/// Work that machine code leaves to Rust. Describing the operands here keeps the code at the site short.
pub(super) struct RuntimeCall {
    pub action: Action,
    pub args: Box<[Repr]>,
    pub result: Repr,
    /// What an exception passes through on its way out of the site.
    pub frames: Box<[(Origin, Span)]>,
}

#[derive(Clone)]
pub(super) enum Action {
    Primitive(&'static Primitive),
    Call(Reach, Option<Rc<[Passing]>>),
    Global(BindingId),
    SetGlobal(BindingId),
    LatestWorld,
    Undefined(Symbol),
    NotACondition,
    Unreachable,
    /// Throws, unless the poll has failed only for a pause.
    Poll,
    FailedPoll,
    /// Throws unless its operand is what inference has said.
    Check(Lattice),
    /// Machine code has found that a value isn't.
    Unexpected,
    /// Lets the exception of a callee go on.
    Unwind,
    /// Makes a call that has failed on a worker's thread again, for its exception.
    RepeatCall(SpecializationId),
}

/// # Safety
/// `words` has room for a value that is held as `repr`.
#[inline]
unsafe fn store_result(vm: &Vm, repr: Repr, value: Value, mut words: *mut u64) -> Outcome<()> {
    // SAFETY: as the caller promises.
    let fits = repr.write(vm, value, |word| unsafe {
        words.write(word);
        words = words.add(1);
    });
    if fits { Ok(()) } else { Err(unexpected(vm, value)) }
}

/// # Safety
/// `words` holds the runtime call's arguments, and has room for its result.
pub(super) unsafe extern "C" fn perform_runtime_call(vm: &Vm, runtime_call: &RuntimeCall, words: *mut u64) -> u32 {
    let outcome = vm.contain_panic(|| {
        // The words lie on the stack, so they keep the arguments alive.
        vm.safepoint();
        let mut args = Arguments::new();
        let mut next = words.cast_const();
        for repr in runtime_call.args.iter() {
            // SAFETY: as the caller promises.
            args.push(unsafe { repr.read(vm, &mut next) });
        }
        let _roots = args.spilled().then(|| RootSet::of(vm, &args));
        let value = perform(vm, &runtime_call.action, &args)?;
        // SAFETY: as the caller promises.
        unsafe { store_result(vm, runtime_call.result, value, words) }
    });
    if outcome.is_ok() {
        return 0;
    }
    vm.unwind_through(runtime_call.frames.iter().copied());
    FAILED
}

/// Leaves the result in the first value, and answers its type word, or zero if the primitive has thrown.
/// That word must be the one `expected`, unless that is zero.
///
/// # Safety
/// `values` points to `count` values on the native stack, and to room for one at least.
pub(super) unsafe extern "C" fn call_body(
    vm: &Vm,
    primitive: &Primitive,
    values: *mut Value,
    count: usize,
    expected: u32,
) -> u32 {
    // SAFETY: as the caller promises.
    unsafe { call_with_values(vm, values, count, expected, |args| primitive.call(vm, args)) }
}

/// The same for a function of the host.
///
/// # Safety
/// As for [`call_body`].
pub(super) unsafe extern "C" fn call_host(
    vm: &Vm,
    function: &HostFunction,
    values: *mut Value,
    count: usize,
    expected: u32,
) -> u32 {
    // SAFETY: as the caller promises.
    unsafe {
        call_with_values(vm, values, count, expected, |args| vm.check_stack().and_then(|()| (function.body)(vm, args)))
    }
}

/// # Safety
/// As for [`call_body`].
#[inline(always)]
unsafe fn call_with_values(
    vm: &Vm,
    values: *mut Value,
    count: usize,
    expected: u32,
    body: impl FnOnce(&[Value]) -> Outcome<Value>,
) -> u32 {
    let outcome = vm.contain_panic(|| {
        vm.safepoint();
        // SAFETY: as the caller promises.
        let result = body(unsafe { std::slice::from_raw_parts(values, count) })?;
        if expected != 0 && expected != result.ty().index() {
            return Err(unexpected(vm, result));
        }
        // SAFETY: as the caller promises.
        unsafe { values.write(result) };
        Ok(result.ty().index())
    });
    outcome.unwrap_or(0)
}

#[cold]
fn unexpected(vm: &Vm, result: Value) -> Thrown {
    vm.internal_error(format!("inference did not expect a result of type {}", vm.type_text(result.ty())))
}

#[inline]
fn perform(vm: &Vm, action: &Action, args: &[Value]) -> Outcome<Value> {
    match *action {
        Action::Primitive(primitive) => primitive.call(vm, args),
        Action::Call(reach, None) => call_reaching(vm, args, reach),
        Action::Call(reach, Some(ref passing)) => {
            vm.frame_of(args, 0).and_then(|_arguments| call_spreading(vm, args, passing, reach))
        }
        Action::Global(binding) => vm.global(binding),
        Action::SetGlobal(binding) => vm.set_global(binding, args[0]).map(|()| args[0]),
        Action::LatestWorld => {
            vm.advance_to_latest_world();
            Ok(Value::NOTHING)
        }
        Action::Undefined(name) => Err(vm.undefined_local(name)),
        Action::NotACondition => Err(not_a_condition(vm, args[0])),
        Action::Unreachable => Err(reached_unreachable(vm)),
        Action::Poll => vm.poll_in_full().map(|()| Value::NOTHING),
        Action::FailedPoll => Err(vm.stack_check_failed()),
        Action::Check(ref expected) if expected.admits(vm, args[0]) => Ok(Value::NOTHING),
        Action::Check(_) => Err(unexpected(vm, args[0])),
        Action::Unexpected => Err(vm.internal_error("inference did not expect the type of a result".to_owned())),
        Action::Unwind => Err(vm.already_thrown()),
        Action::RepeatCall(id) => {
            let specialization = vm.specializations.get(id);
            let frame = vm.new_frame(specialization.frame_size)?;
            for (register, &arg) in frame.iter().zip(args) {
                register.set(arg);
            }
            vm.run_specialization(specialization, &frame)?;
            // The callee depends on nothing that has changed, so the worker's stack was too small.
            Err(vm.stack_check_failed())
        }
    }
}

/// A direct call of a version that has no machine code yet.
///
/// # Safety
/// `words` holds the version's arguments, and has room for its result.
pub(super) unsafe extern "C" fn call_cold(vm: &Vm, native: &Native, words: *mut u64) -> u32 {
    let outcome = vm.contain_panic(|| {
        let version = vm.versions.get(native.version);
        let specialization = vm.specializations.get(version.specialization);
        let convention = &native.convention;
        let frame = vm.new_frame(specialization.frame_size)?;
        let mut next = words.cast_const();
        for (register, repr) in frame.iter().zip(&convention.params) {
            // SAFETY: as the caller promises.
            register.set(unsafe { repr.read(vm, &mut next) });
        }
        vm.safepoint();
        vm.count_call_from_machine_code(specialization);
        let value = vm.run_specialization(specialization, &frame)?;
        if !version.result().admits(vm, value) {
            return Err(unexpected(vm, value));
        }
        // SAFETY: as the caller promises.
        unsafe { store_result(vm, convention.result, value, words) }
    });
    outcome.map_or(FAILED, |()| 0)
}

pub(super) extern "C" fn allocate(vm: &Vm, ty: u64, size: u64) -> usize {
    // SAFETY: machine code holds its values in its frame or in registers, and passes the size from the type's layout.
    unsafe { vm.allocate_for_machine_code(Type::from_index(ty as u32), size as usize) }
}

/// The rest of the write barrier.
///
/// # Safety
/// `owner` is the address of a live object.
pub(super) unsafe extern "C" fn remember(vm: &Vm, owner: usize, _: usize) -> u64 {
    // SAFETY: as the caller promises.
    vm.meter().interrupter().stop_on_panic(|| unsafe { vm.heap.remember_for_machine_code(owner) });
    0
}

/// Remembers the answers of an `isa` with an abstract type, by the low bits of the type word.
pub(super) struct TypeTest {
    pub ty: Type,
    /// Each is twice a type word, plus one if that passes the test.
    pub answers: [Cell<u64>; TypeTest::SIZE],
}

impl TypeTest {
    pub const SIZE: usize = 32;
}

/// Answers zero if it has thrown.
pub(super) extern "C" fn test_type(vm: &Vm, test: &TypeTest, word: u64) -> u64 {
    let outcome = vm.contain_panic(|| {
        let answer = 2 * word + u64::from(vm.types.is_subtype(Type::from_index(word as u32), test.ty));
        // Once the script is stopped, the question may have been given up.
        vm.check_limits()?;
        test.answers[word as usize % TypeTest::SIZE].set(answer);
        Ok(answer)
    });
    outcome.unwrap_or(0)
}

/// `===` for two values of one type whose payloads differ.
///
/// # Safety
/// The words are those of two valid values.
pub(super) unsafe extern "C" fn have_same_content(vm: &Vm, ty: Type, left: u64, right: u64) -> u32 {
    // SAFETY: as the caller promises.
    let [left, right] = [left, right].map(|bits| unsafe { Value::from_words(ty, bits) });
    vm.meter().interrupter().stop_on_panic(|| vm.identical(left, right)).into()
}

/// Replaces the first two words by a quotient or a remainder of the 128-bit integers in four. The caller has checked
/// that there is one.
pub(super) extern "C" fn divide_wide(words: &mut [u64; 4], is_signed: u32, wants_remainder: u32) -> u32 {
    let [x, y] = [0, 2].map(|at| u128::from(words[at]) | u128::from(words[at + 1]) << 64);
    let result = match (is_signed != 0, wants_remainder != 0) {
        (true, true) => (x as i128).wrapping_rem(y as i128) as u128,
        (true, false) => (x as i128).wrapping_div(y as i128) as u128,
        (false, true) => x % y,
        (false, false) => x / y,
    };
    words[0] = result as u64;
    words[1] = (result >> 64) as u64;
    0
}
