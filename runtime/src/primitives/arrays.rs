//! Arrays, and the bytes of strings. Indices count from 1 here, and every one is checked.

use smallvec::SmallVec;

use super::{CHECKED, int};
use crate::platform::{to_offset, to_usize};
use crate::types::TypeName;
use crate::{Array, NoGc, Outcome, Runtime, Thrown, Type, Value, primitives};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ArrayOp {
    Length,
    Size,
    Get,
    Set,
    Push,
    Delete,
    New,
}

const ARRAY: crate::Param = crate::Param::Is(Type::ARRAY);
const INT: crate::Param = crate::Param::Is(Type::INT64);

/// A long copy looks at the limits after so many.
const ELEMENTS_IN_A_STEP: usize = 1 << 18;

primitives! {
    pub(super) static ARRAY_PRIMITIVES;
    /// Its elements are zero, or undefined if they hold references.
    ARRAY_NEW "array_new" [Is(Type::TYPE), Rest(Type::INT64)] -> Instance, Any, as Array(ArrayOp::New)
        => new;
    ARRAY_LENGTH "array_length" [ARRAY] -> Is(Type::INT64), Reads, as Array(ArrayOp::Length)
        => |rt, a| Ok(Value::int(array(rt, a[0]).len() as i64));
    /// The size of a dimension, or 1 for one that the array doesn't have.
    ARRAY_SIZE "array_size" [ARRAY, INT] -> Is(Type::INT64), Reads, as Array(ArrayOp::Size)
        => |rt, a| Ok(Value::int(array(rt, a[0]).extent(offset(a[1])) as i64));
    /// Takes one linear index, or one for each dimension.
    ARRAY_GET "array_get" [ARRAY, Rest(Type::INT64)] -> Computed(element_type), Any, as Array(ArrayOp::Get) => get;
    ARRAY_SET "array_set!" [ARRAY, Any, Rest(Type::INT64)] -> First, Any, as Array(ArrayOp::Set) => set;
    ARRAY_ASSIGNED "array_assigned" [ARRAY, INT] -> Is(Type::BOOL), Reads
        => |rt, a| Ok(Value::bool(array(rt, a[0]).get(offset(a[1])).is_some()));
    /// Makes an element undefined, so that what it held can die. Plain data stays as it is.
    ARRAY_UNSET "array_unset!" [ARRAY, INT] -> First, Any => |rt, a| {
        if array(rt, a[0]).unset(offset(a[1])) { Ok(a[0]) } else { Err(rt.bounds_error(a[0], &a[1..])) }
    };
    ARRAY_PUSH "array_push!" [ARRAY, Any] -> First, Any, as Array(ArrayOp::Push) => push;
    /// `(vector, at, count)`: opens zeroed elements before an index.
    ARRAY_GROW "array_grow!" [ARRAY, INT, INT] -> First, Any => grow;
    /// `(vector, at, count)`: removes elements from an index on.
    ARRAY_DELETE "array_delete!" [ARRAY, INT, INT] -> First, Any, as Array(ArrayOp::Delete) => delete;
    ARRAY_RESERVE "array_reserve!" [ARRAY, INT] -> First, Any
        => |rt, a| vector(rt, a[0])?.reserve(to_usize(int(a[1]).max(0))).map(|()| a[0]);
    /// `(destination, at, source, source_at, count)`, for arrays of one element type. They may overlap.
    ARRAY_COPY "array_copy!" [ARRAY, INT, ARRAY, INT, INT] -> First, Any => copy;
    /// A number that is the same for arrays that share their elements, or 0 for one that has never been reshaped.
    ARRAY_SHARING "array_sharing" [ARRAY] -> Is(Type::INT64), Reads
        => |rt, a| Ok(Value::int(rt.as_array(a[0]).and_then(|array| array.shared_address()).unwrap_or(0) as i64));
    /// An array of other extents that shares the elements.
    ARRAY_RESHAPE "array_reshape" [ARRAY, Rest(Type::INT64)] -> Computed(reshaped_type), Any => reshape;

    READ_ONLY_LENGTH "read_only_length" [Is(Type::READ_ONLY_VECTOR)] -> Is(Type::INT64), Reads, as Array(ArrayOp::Length)
        => |rt, a| Ok(Value::int(array(rt, a[0]).len() as i64));
    READ_ONLY_GET "read_only_get" [Is(Type::READ_ONLY_VECTOR), INT] -> Computed(element_type), Any, as Array(ArrayOp::Get)
        => get;

    STRING_SIZE "string_size" [Is(Type::STRING)] -> Is(Type::INT64), Pure, as StringSize
        => |rt, a| Ok(Value::int(rt.text_argument(a[0]).len() as i64));
    STRING_BYTE "string_byte" [Is(Type::STRING), INT] -> Is(Type::UINT8), Checked, as StringByte => |rt, a| {
        rt.string_byte(a[0], offset(a[1])).map(Value::byte).ok_or_else(|| rt.throw_new("BoundsError", a))
    };
}

#[inline]
fn array(rt: &Runtime, value: Value) -> Array<'_> {
    rt.as_array(value).expect(CHECKED)
}

fn vector(rt: &Runtime, value: Value) -> Outcome<Array<'_>> {
    Some(array(rt, value))
        .filter(|array| array.dimensions() == 1)
        .ok_or_else(|| rt.argument_error("only a vector can change its length"))
}

/// An index from 0. Those below 1 become too large for any array.
#[inline]
fn offset(index: Value) -> usize {
    to_offset(int(index))
}

#[inline]
fn extents(rt: &Runtime, sizes: &[Value]) -> Outcome<SmallVec<[usize; 4]>> {
    let mut extents = SmallVec::new();
    for &size in sizes {
        if int(size) < 0 {
            return Err(rt.argument_error("the size of an array cannot be negative"));
        }
        extents.push(usize::try_from(int(size)).map_err(|_| rt.out_of_memory())?);
    }
    Ok(extents)
}

/// What reading an element gives, from the types of the arguments.
pub fn element_type(rt: &Runtime, args: &[Type]) -> Type {
    let known = rt.types.is_leaf(args[0])
        && matches!(rt.types.name_of(args[0]), Some(TypeName::ARRAY | TypeName::READ_ONLY_VECTOR));
    if known { rt.types.params(args[0])[0] } else { Type::ANY }
}

fn reshaped_type(rt: &Runtime, args: &[Type]) -> Type {
    if rt.types.is_leaf(args[0]) { rt.types.array_type(element_type(rt, args), args.len() - 1) } else { Type::ARRAY }
}

#[inline]
fn position(rt: &Runtime, array: Array, indices: &[Value]) -> Outcome<usize> {
    let linear = match indices {
        [index] => Some(offset(*index)).filter(|&at| at < array.len()),
        // As in Julia, dimensions of size 1 at the end may be left out.
        _ => (0..indices.len().max(array.dimensions())).rev().try_fold(0usize, |linear, dimension| {
            let extent = array.extent(dimension);
            let at = indices.get(dimension).map_or((extent == 1).then_some(0), |&index| Some(offset(index)))?;
            (at < extent).then(|| linear.wrapping_mul(extent).wrapping_add(at))
        }),
    };
    linear.ok_or_else(|| rt.bounds_error(array.value(), indices))
}

fn get(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let array = array(rt, args[0]);
    array.get(position(rt, array, &args[1..])?).ok_or_else(|| rt.throw_new("UndefRefError", &[]))
}

fn wrong_element(rt: &Runtime, array: Array, value: Value) -> Thrown {
    rt.type_error("setindex!", "", array.element_type(), value)
}

fn set(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let array = array(rt, args[0]);
    if array.store(position(rt, array, &args[2..])?, args[1]) {
        Ok(args[0])
    } else {
        Err(wrong_element(rt, array, args[1]))
    }
}

fn push(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let vector = vector(rt, args[0])?;
    if !vector.accepts(args[1]) {
        return Err(wrong_element(rt, vector, args[1]));
    }
    vector.grow(vector.len(), 1)?;
    vector.store(vector.len() - 1, args[1]);
    Ok(args[0])
}

fn new(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let array = rt.new_array(rt.type_argument(args[0]), &extents(rt, &args[1..])?)?;
    array.initialize(0, array.len());
    Ok(array.value())
}

fn grow(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let vector = vector(rt, args[0])?;
    let at = offset(args[1]);
    let count = extents(rt, &args[2..])?[0];
    if at > vector.len() {
        return Err(rt.bounds_error(args[0], &args[1..2]));
    }
    vector.grow(at, count)?;
    vector.initialize(at, count);
    Ok(args[0])
}

fn delete(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let vector = vector(rt, args[0])?;
    let at = offset(args[1]);
    let count = extents(rt, &args[2..])?[0];
    if at > vector.len() || count > vector.len() - at {
        return Err(rt.bounds_error(args[0], &args[1..2]));
    }
    vector.delete(at, count);
    Ok(args[0])
}

fn copy(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let destination = array(rt, args[0]);
    let source = array(rt, args[2]);
    let count = extents(rt, &args[4..])?[0];
    if destination.element_type() != source.element_type() {
        return Err(rt.argument_error("the arrays have different element types"));
    }
    for (array, start) in [(destination, args[1]), (source, args[3])] {
        if count > 0 && (offset(start) >= array.len() || count > array.len() - offset(start)) {
            let outside = if int(start) < 1 { int(start) } else { int(start).saturating_add(count as i64 - 1) };
            return Err(rt.bounds_error(array.value(), &[Value::int(outside)]));
        }
    }
    let to = offset(args[1]);
    let from = offset(args[3]);
    let steps = count.div_ceil(ELEMENTS_IN_A_STEP);
    for step in 0..steps {
        if step > 0 {
            rt.check_limits()?;
        }
        // The ranges may overlap, so a move towards the end starts there.
        let done = ELEMENTS_IN_A_STEP * if to > from { steps - 1 - step } else { step };
        destination.copy_from(to + done, source, from + done, ELEMENTS_IN_A_STEP.min(count - done));
    }
    Ok(args[0])
}

fn reshape(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let reshaped = array(rt, args[0]).reshape(&extents(rt, &args[1..])?)?;
    reshaped.map(Array::value).ok_or_else(|| rt.argument_error("the new size must keep the number of elements"))
}
