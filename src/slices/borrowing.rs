//! The elements of scripts' arrays, as Rust slices.
//!
//! A slice points into an array only while no script can run: under a borrow of the engine, or in a host function
//! that has no [`Caller`](crate::Caller). A function that has one gets a copy, which is written back.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{Array, Outcome, Type, Value as Raw};

use super::Element;
use crate::host::WriteBack;
use crate::realm::Bridge;
use crate::{Engine, FromValue, IntoValue, Value};

impl Value {
    /// The elements of an `Array` of `T`, without a copy. Those of a matrix lie column by column.
    /// There are none for any other value.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let squares: fourtrack::Value = engine.eval("[1.0, 2.0] .^ 2")?;
    /// assert_eq!(squares.as_slice::<f64>(&engine), Some(&[1.0, 4.0][..]));
    /// assert_eq!(squares.as_slice::<f32>(&engine), None);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn as_slice<'a, T: Element>(&'a self, engine: &'a Engine) -> Option<&'a [T]> {
        // SAFETY: the handle keeps the array alive, and nothing runs a script or collects through `&Engine`.
        self.elements(engine).map(|elements| unsafe { elements.as_ref() })
    }

    /// As [`Value::as_slice`], to change the elements.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let buffer: fourtrack::Value = engine.eval("buffer = zeros(3)")?;
    /// buffer.as_mut_slice(&mut engine).unwrap().fill(0.5);
    /// assert_eq!(engine.eval::<f64>("sum(buffer)")?, 1.5);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn as_mut_slice<'a, T: Element>(&'a self, engine: &'a mut Engine) -> Option<&'a mut [T]> {
        // SAFETY: as in `as_slice`, and no other slice can be had while the engine is borrowed.
        self.elements(engine).map(|mut elements| unsafe { elements.as_mut() })
    }

    fn elements<T: Element>(&self, engine: &Engine) -> Option<NonNull<[T]>> {
        let bridge = engine.realm.bridge();
        let raw = bridge.try_open(self).filter(|&raw| is_writable(bridge, raw))?;
        let array = bridge.vm.as_array(raw)?;
        ElementType::new().part_of(array, 0..array.len())
    }
}

fn is_writable(bridge: Bridge, array: Raw) -> bool {
    bridge.vm.types.name_of(array.ty()) == Some(TypeName::ARRAY)
}

/// Proves that `T` is an [`Element`], where no bound says so.
pub struct ElementType<T>(Type, PhantomData<fn(T) -> T>);

impl<T> Clone for ElementType<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ElementType<T> {}

impl<T> ElementType<T> {
    pub(crate) const fn new() -> Self
    where
        T: Element,
    {
        ElementType(T::TYPE, PhantomData)
    }

    /// There is none unless the array has elements of this type there.
    fn part_of(self, array: Array, range: Range<usize>) -> Option<NonNull<[T]>> {
        let start = NonNull::new(array.start().cast::<T>().wrapping_add(range.start)).filter(|_| !range.is_empty());
        let fits = array.element_type() == self.0 && range.end <= array.len();
        fits.then(|| NonNull::slice_from_raw_parts(start.unwrap_or(NonNull::dangling()), range.len()))
    }

    /// All elements of an array, if they are of this type and the system has room for them.
    pub(crate) fn copy_of(self, array: Array) -> Option<Vec<T>> {
        let elements = self.part_of(array, 0..array.len())?;
        let mut copy = Vec::<T>::new();
        copy.try_reserve_exact(elements.len()).ok()?;
        // SAFETY: `T` is `Copy`, the array is alive, and there is room for the elements.
        unsafe {
            copy.as_mut_ptr().copy_from_nonoverlapping(elements.cast().as_ptr(), elements.len());
            copy.set_len(elements.len());
        }
        Some(copy)
    }
}

/// The memory that the parameters of one call have borrowed, each with whether it may change.
#[derive(Default)]
pub struct Claims(Vec<(Range<usize>, bool)>);

impl Claims {
    fn add<T>(&mut self, bridge: Bridge, elements: NonNull<[T]>, may_change: bool) -> Outcome<()> {
        let start = elements.addr().get();
        let bytes = start..start + elements.len() * size_of::<T>();
        let overlaps = |other: &Range<usize>| bytes.start.max(other.start) < bytes.end.min(other.end);
        if self.0.iter().any(|(other, other_may_change)| (may_change || *other_may_change) && overlaps(other)) {
            return Err(bridge.vm.argument_error("an array that the host may change overlaps with another argument"));
        }
        self.0.push((bytes, may_change));
        Ok(())
    }
}

/// The elements of a host function's argument.
pub struct Elements<T>(Source<T>);

enum Source<T> {
    /// Converting a later argument may run scripts, so the address is taken only afterwards.
    InPlace {
        array: Raw,
        range: Range<usize>,
        element: ElementType<T>,
    },
    Copied {
        argument: Raw,
        copy: Vec<T>,
    },
}

impl<T: FromValue> Elements<T> {
    /// `length` is that of a matrix. They are copied if the function may call back, or if they don't lie together.
    pub(crate) fn of(bridge: Bridge, argument: Raw, length: Option<usize>, calls_back: bool) -> Outcome<Self> {
        if let Some(element) = T::ELEMENT.filter(|_| !calls_back)
            && let Some((array, range)) = bridge.dense_storage(argument)?
            && length.is_none_or(|length| length == range.len())
            && element.part_of(array, range.clone()).is_some()
        {
            return Ok(Elements(Source::InPlace { array: array.value(), range, element }));
        }
        let copy = match length {
            Some(length) => bridge.copy_elements(argument, length)?,
            None => Vec::from_raw(bridge, argument)?,
        };
        Ok(Elements(Source::Copied { argument, copy }))
    }

    /// # Safety
    /// This is the first time, and the slice is given only to the host function, after all arguments are converted.
    pub(crate) unsafe fn slice(&mut self, bridge: Bridge, claims: &mut Claims) -> Outcome<&[T]> {
        // SAFETY: no script runs while the function does, and no other parameter may change these elements.
        self.claim(bridge, claims, false).map(|elements| unsafe { elements.as_ref() })
    }

    /// # Safety
    /// As for [`Elements::slice`].
    pub(crate) unsafe fn mut_slice(&mut self, bridge: Bridge, claims: &mut Claims) -> Outcome<&mut [T]> {
        // SAFETY: no script runs while the function does, and no other parameter has these elements.
        self.claim(bridge, claims, true).map(|mut elements| unsafe { elements.as_mut() })
    }

    fn claim(&mut self, bridge: Bridge, claims: &mut Claims, may_change: bool) -> Outcome<NonNull<[T]>> {
        let vm = bridge.vm;
        let (array, range, element) = match &mut self.0 {
            Source::Copied { copy, .. } => return Ok(NonNull::from(&mut copy[..])),
            Source::InPlace { array, range, element } => (*array, range.clone(), *element),
        };
        if may_change && !is_writable(bridge, array) {
            return Err(vm.error("the host has lent this array only for reading"));
        }
        let elements = vm.as_array(array).and_then(|array| element.part_of(array, range));
        let elements = elements.ok_or_else(|| vm.argument_error("an array has shrunk while it was being passed"))?;
        claims.add(bridge, elements, may_change).map(|()| elements)
    }
}

impl<T: Element> Elements<T> {
    pub(crate) fn write_back(self) -> Option<WriteBack> {
        let Source::Copied { argument, copy } = self.0 else { return None };
        Some(Box::new(move |bridge| bridge.call_base("copyto!", &[argument, copy.into_raw(bridge)?]).map(drop)))
    }
}

impl<'call> Bridge<'call> {
    /// The array in which the elements of a value lie together, and their place in it.
    fn dense_storage(self, raw: Raw) -> Outcome<Option<(Array<'call>, Range<usize>)>> {
        let vm = self.vm;
        if let Some(array) = vm.as_array(raw) {
            return Ok(Some((array, 0..array.len())));
        }
        let found = self.call_base("dense_storage", &[raw])?;
        let index = |at| usize::try_from(vm.field(found, at)?.as_int()?).ok();
        let array = vm.field(found, 0).and_then(|array| vm.as_array(array));
        Ok(array.zip(index(1).zip(index(2)).map(|(start, length)| start..start + length)))
    }

    pub(crate) fn matrix_size(self, raw: Raw) -> Outcome<(usize, usize)> {
        match self.vm.as_array(raw) {
            Some(array) if array.dimensions() == 2 => Ok((array.extent(0), array.extent(1))),
            _ if self.is_library_instance(raw, "AbstractMatrix")? => {
                FromValue::from_raw(self, self.call_base("size", &[raw])?)
            }
            _ => Err(self.mismatch("a matrix", raw)),
        }
    }

    /// The elements of a matrix that claims to have so many, column by column.
    pub(super) fn copy_elements<T: FromValue>(self, matrix: Raw, length: usize) -> Outcome<Vec<T>> {
        let copy = Vec::from_raw(self, self.call_base("vec", &[matrix])?)?;
        if copy.len() == length { Ok(copy) } else { Err(self.conversion_error("a matrix disagrees with its size")) }
    }
}
