//! Slices and matrices of numbers, which pass between the host and scripts without a copy.
//!
//! This file gives the host's memory to scripts, by the rules of [loans](crate::loans). [`borrowing`] goes the other way.
#![allow(unsafe_code)]

mod borrowing;

use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Outcome, Type, Value as Raw};

pub use self::borrowing::{Claims, ElementType, Elements};
use crate::realm::Bridge;
use crate::{FromValue, IntoValue};

/// A shorter `Vec` is copied, which costs less than a handle.
const FEWEST_BYTES_TO_MOVE: usize = 1024;

/// A number whose slices can be lent to a call without a copy. The script gets an `AbstractVector` that it may read and
/// write, but not resize.
///
/// ```
/// # let mut engine = fourtrack::Engine::new();
/// engine.run("function amplify!(samples, gain) for i in eachindex(samples) samples[i] *= gain end end")?;
/// let mut samples = [0.5, -0.25];
/// engine.call::<()>("amplify!", (&mut samples[..], 2.0))?;
/// assert_eq!(samples, [1.0, -0.5]);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub trait Element: Plain {}

/// Every bit pattern is a value, and the script's type has the same layout.
pub trait Plain: IntoValue + FromValue + Copy + Send + 'static {
    const TYPE: Type;
}

macro_rules! elements {
    ($($rust:ty, $script:ident;)*) => {$(
        impl Element for $rust {}
        impl Plain for $rust {
            const TYPE: Type = Type::$script;
        }
    )*};
}

elements! {
    f32, FLOAT32; f64, FLOAT64;
    i8, INT8; i16, INT16; i32, INT32; i64, INT64;
    u8, UINT8; u16, UINT16; u32, UINT32; u64, UINT64;
}

/// Lends a slice of [`Element`]s to one call for reading, without a copy. A bare `&[T]` is copied into a `Vector`.
///
/// ```
/// # use fourtrack::{Engine, Lent};
/// let mut engine = Engine::new();
/// let samples = vec![3.0, 1.0, 2.0];
/// assert_eq!(engine.call::<f64>("maximum", (Lent(&samples),))?, 3.0);
/// assert!(engine.call::<()>("sort!", (Lent(&samples),)).is_err());
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Lent<'a, T>(pub &'a [T]);

/// A matrix of [`Element`]s, whose `elements` are one of these.
///
/// | elements | given to a script | as a host function's parameter |
/// |---|---|---|
/// | `Vec<T>` | a `Matrix` that takes over the memory | a copy; [`FromValue`] gives one too |
/// | `&[T]` | lent to the call for reading | the script's memory |
/// | `&mut [T]` | lent to the call | the script's memory, which the function may change |
///
/// One that comes from a script has its elements column by column.
///
/// ```
/// # use fourtrack::{Engine, Matrix};
/// let mut engine = Engine::new();
/// let table = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
/// engine.run("second_row(m) = m[2, :]")?;
/// assert_eq!(engine.call::<Vec<f64>>("second_row", (Matrix::by_rows(&table[..], 2, 3),))?, [4.0, 5.0, 6.0]);
///
/// engine.register_fn("first_column", |m: Matrix<&[f64]>| m.elements[..m.rows].to_vec());
/// assert_eq!(engine.eval::<Vec<f64>>("first_column([1.0 2.0; 3.0 4.0])")?, [1.0, 3.0]);
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Matrix<Elements> {
    /// There are `rows * columns` of them.
    pub elements: Elements,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    is_by_rows: bool,
}

impl<Elements> Matrix<Elements> {
    /// A matrix whose elements lie column by column, as those of scripts and of nalgebra do.
    pub fn by_columns(elements: Elements, rows: usize, columns: usize) -> Self {
        Matrix { elements, rows, columns, is_by_rows: false }
    }

    /// A matrix whose elements lie row by row, as those of C and of ndarray do. A `Vec` of them has to be copied.
    pub fn by_rows(elements: Elements, rows: usize, columns: usize) -> Self {
        Matrix { elements, rows, columns, is_by_rows: true }
    }

    /// Has a function of the library give a vector of the elements this shape.
    fn shape<'call, T: Element, Vector: IntoValue + 'call>(
        self,
        bridge: Bridge<'call>,
        vector: impl FnOnce(Elements) -> Vector,
    ) -> Outcome<Raw>
    where
        Elements: AsRef<[T]>,
    {
        let Matrix { elements, rows, columns, is_by_rows } = self;
        let count = elements.as_ref().len();
        if rows.checked_mul(columns) != Some(count) {
            return Err(bridge.conversion_error(format!("a {rows}×{columns} matrix cannot have {count} elements")));
        }
        let [rows, columns] = [rows.into_raw(bridge)?, columns.into_raw(bridge)?];
        bridge.call_base("host_matrix", &[vector(elements).into_raw(bridge)?, rows, columns, Raw::bool(is_by_rows)])
    }
}

impl<'call> Bridge<'call> {
    /// A `Vector` that takes over the memory of a long `Vec`.
    pub(crate) fn vector_owning<T: Element>(self, mut elements: Vec<T>) -> Outcome<Raw> {
        let vm = self.vm;
        if size_of_val(&*elements) < FEWEST_BYTES_TO_MOVE {
            return self.vector_of(elements.into_iter());
        }
        // Scripts couldn't use the spare room, and would pay for it.
        elements.shrink_to_fit();
        let bytes = size_of_val(&*elements);
        if !vm.ledger.admits(bytes) {
            return Err(vm.out_of_memory());
        }
        let start = elements.as_mut_ptr().cast();
        let length = elements.len();
        let owner = vm.new_sized_handle(bytes, elements);
        // SAFETY: `Plain` promises the layout. Nothing touches the `Vec` in the handle until that dies.
        Ok(unsafe { vm.vector_over(vm.types.array_type(T::TYPE, 1), start, length, Some(owner)) }?.value())
    }

    /// A loan of the type `ty`, whose first field is a vector over `elements`.
    ///
    /// # Safety
    /// That field's type has elements of type `T`, and is read-only unless these may be written.
    /// They come from a reference that outlives `'call`.
    unsafe fn lend_elements<T: Element>(self, ty: Type, elements: *mut [T]) -> Outcome<Raw> {
        let vm = self.vm;
        // SAFETY: as the caller promises, and `Plain` promises the layout. The vector is detached when the call returns.
        let vector = unsafe { vm.vector_over(vm.types.field_types(ty)[0], elements.cast(), elements.len(), None) }?;
        let loan = vm.new_struct(ty, &[vector.value(), Raw::bool(true)]).expect("these are the fields of a loan");
        self.lend_vector(vector.value(), loan);
        Ok(loan)
    }
}

impl<T: Element> IntoValue for &mut [T] {
    fn script_type(bridge: Bridge) -> Outcome<Type> {
        bridge.library_type("LentVector", &[T::TYPE])
    }

    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        // SAFETY: a `LentVector{T}` holds a `Vector{T}`, and the reference is exclusive.
        unsafe { bridge.lend_elements(Self::script_type(bridge)?, self) }
    }
}

impl<T: Element> IntoValue for Lent<'_, T> {
    fn script_type(bridge: Bridge) -> Outcome<Type> {
        bridge.library_type("ReadOnlyLentVector", &[T::TYPE])
    }

    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        // SAFETY: a `ReadOnlyLentVector{T}` holds a `ReadOnlyVector{T}`, which no primitive writes to.
        unsafe { bridge.lend_elements(Self::script_type(bridge)?, std::ptr::from_ref(self.0).cast_mut()) }
    }
}

macro_rules! matrices {
    ($($elements:ty, $script:literal, $vector:expr;)*) => {$(
        impl<T: Element> IntoValue for Matrix<$elements> {
            fn script_type(bridge: Bridge) -> Outcome<Type> {
                matrix_type(bridge, $script, T::TYPE)
            }

            fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw> where Self: 'call {
                let matrix = self.shape::<T, _>(bridge, $vector)?;
                bridge.vm.assert_type("host_matrix", matrix, Self::script_type(bridge)?).map(|()| matrix)
            }
        }
    )*};
}

matrices! {
    Vec<T>, true, std::convert::identity;
    &[T], false, Lent;
    &mut [T], false, std::convert::identity;
}

fn matrix_type(bridge: Bridge, is_owned: bool, element: Type) -> Outcome<Type> {
    let types = &bridge.vm.types;
    let name = if is_owned { TypeName::ARRAY } else { TypeName::ABSTRACT_ARRAY };
    Ok(types.instance(name, &[element, types.int_constant(2)]))
}

impl<T: Element> FromValue for Matrix<Vec<T>> {
    fn exact_type(bridge: Bridge) -> Outcome<Type> {
        matrix_type(bridge, true, T::TYPE)
    }

    fn accepted_type(bridge: Bridge) -> Outcome<Type> {
        bridge.library_type("AbstractMatrix", &[])
    }

    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Self> {
        let (rows, columns) = bridge.matrix_size(raw)?;
        Ok(Matrix::by_columns(bridge.copy_elements(raw, rows.saturating_mul(columns))?, rows, columns))
    }
}
