//! The instances of host types. One that isn't plain is a struct around a `HostCell`, whose handle owns or borrows the
//! Rust value. `Base/host/objects.jl` has the other half.

use std::any::Any;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use fourtrack_compiler::Vm;
use fourtrack_runtime::{Outcome, Thrown, Type, Value as Raw};

use super::types::Form;
use super::{Holds, HostType, WriteBack};
use crate::loans::{Exclusive, OwnedBytes, Refusal, Shared, Slot};
use crate::realm::Bridge;
use crate::{Access, IntoValue, Result, Value};

/// The fields of a `HostCell`.
const HANDLE: usize = 0;
const PLACE: usize = 2;

/// What the handle in an instance owns. It is empty only while it is dropped.
pub(crate) struct Object(Option<Rc<dyn AnySlot>>);

trait AnySlot: Any {
    fn visit_values(&self, visit: &mut dyn FnMut(&Value));
    fn owned_bytes(&self) -> usize;
}

impl<T: Holds + 'static> AnySlot for Slot<T> {
    fn visit_values(&self, visit: &mut dyn FnMut(&Value)) {
        self.with_owned(|value| value.visit_values(visit));
    }

    fn owned_bytes(&self) -> usize {
        self.owned_bytes.get()
    }
}

impl Object {
    /// `bytes` is what the value takes outside its slot and never changes.
    pub fn handle<T: Holds + 'static>(bridge: Bridge, bytes: usize, slot: Rc<Slot<T>>) -> Raw {
        bridge.vm.new_handle_of::<Vm>(size_of::<Slot<T>>() + bytes, Object(Some(slot)))
    }

    #[inline]
    pub fn slot<T: 'static>(bridge: Bridge, handle: Raw) -> Option<Rc<Slot<T>>> {
        (bridge.vm.as_handle::<Object>(handle)?.0.clone()? as Rc<dyn Any>).downcast().ok()
    }

    pub fn owned_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |slot| slot.owned_bytes())
    }

    pub fn visit_values(&self, visit: &mut dyn FnMut(&Value)) {
        for slot in self.0.iter() {
            slot.visit_values(visit);
        }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // The collector may have been called by machine code, and the panic hook has reported the panic already.
        catch_unwind(AssertUnwindSafe(|| drop(self.0.take()))).ok();
    }
}

/// The Rust value in an object, or the one that a plain value stands for.
pub enum Reading<T: 'static> {
    Object(Shared<T>),
    Plain(T),
}

impl<T> Deref for Reading<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Reading::Object(value) => value,
            Reading::Plain(value) => value,
        }
    }
}

/// A borrow through which a host function may change a value. When it ends, the value's memory is measured again.
pub struct Changing<'a, T: HostType> {
    pub(super) value: Exclusive<T>,
    /// The object, if it is the copy of a field.
    copy: Option<Raw>,
    /// It is declared last, so it is dropped after the borrow.
    _measurement: Option<Measurement<'a, T>>,
}

impl<T: HostType> Changing<'_, T> {
    #[inline]
    pub(super) fn write_back(self) -> Option<WriteBack> {
        let copy = self.copy?;
        Some(Box::new(move |bridge| bridge.call_base("write_back!", &[copy]).map(drop)))
    }
}

struct Measurement<'a, T: HostType>(&'a Vm, Rc<Slot<T>>);

impl<T: HostType> Drop for Measurement<'_, T> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            measure(self.0, &self.1);
        }
    }
}

/// Counts the memory that a value reports as part of the heap, unless the host has only lent the value.
fn measure<T>(vm: &Vm, slot: &Slot<T>) {
    if let Some(owned_bytes) = &slot.measure {
        slot.with_owned(|value| vm.heap.count_growth(&slot.owned_bytes, owned_bytes(value)));
    }
}

impl<'call> Bridge<'call> {
    /// An object that the collector will drop, or a plain value.
    pub fn own<T: HostType>(self, value: T) -> Outcome<Raw> {
        let (ty, form) = self.form::<T>()?;
        match &*form {
            Form::Plain(plain) => (plain.write)(self, ty, &value),
            Form::Object { owned_bytes, id } => {
                let identity = id.as_ref().map(|id| id(&value));
                let slot = self.owning_slot(value, owned_bytes.clone());
                measure(self.vm, &slot);
                self.instance(ty, Object::handle(self, 0, slot), identity)
            }
        }
    }

    pub(crate) fn owning_slot<T>(self, value: T, measure: Option<OwnedBytes<T>>) -> Rc<Slot<T>> {
        if std::mem::needs_drop::<T>() {
            self.realm.registry.last_owning_call.set(Some(self.vm.call_number()));
        }
        Slot::owning(value, measure)
    }

    /// A plain value can't be changed, so it is copied.
    fn lend_object<T: HostType, R: Deref<Target = T>>(
        self,
        value: R,
        lend: impl FnOnce(R) -> Rc<Slot<T>>,
    ) -> Outcome<Raw> {
        let (ty, form) = self.form::<T>()?;
        match &*form {
            Form::Plain(plain) => (plain.write)(self, ty, &value),
            Form::Object { id, .. } => {
                let address = std::ptr::from_ref::<T>(&value).addr() as u64;
                let identity = id.as_ref().map_or(address, |id| id(&value));
                self.instance(ty, Object::handle(self, 0, lend(value)), Some(identity))
            }
        }
    }

    fn instance(self, ty: Type, handle: Raw, identity: Option<u64>) -> Outcome<Raw> {
        let vm = self.vm;
        let identity = identity.map_or(Raw::NOTHING, |number| vm.integer(Type::UINT64, number.into()));
        let cell = vm.new_struct(self.cell_type()?, &[handle, identity, Raw::NOTHING, Raw::NOTHING]);
        Ok(cell.and_then(|cell| vm.new_struct(ty, &[cell])).expect("these are the fields of a cell and of an object"))
    }

    pub(super) fn cell_type(self) -> Outcome<Type> {
        let known = &self.realm.registry.cell_type;
        known.get().map_or_else(|| self.library_type("HostCell", &[]).inspect(|&ty| known.set(Some(ty))), Ok)
    }

    /// The Rust value in an object, or the one that a plain value stands for.
    #[inline]
    pub fn borrow<T: HostType>(self, raw: Raw) -> Outcome<Reading<T>> {
        match self.slot(raw) {
            Some(slot) => slot.into_shared().map(Reading::Object).map_err(|refusal| self.refuse_object(raw, refusal)),
            None => self.read_plain(raw).map(Reading::Plain),
        }
    }

    fn read_plain<T: HostType>(self, raw: Raw) -> Outcome<T> {
        match self.known_form::<T>().filter(|&(ty, _)| ty == raw.ty()).as_ref().map(|(_, form)| &**form) {
            Some(Form::Plain(plain)) => (plain.read)(self, raw),
            _ => Err(self.not_an_instance::<T>(raw)),
        }
    }

    /// The copy of a field first gets the field's present value, since it will be written back as a whole.
    pub(super) fn borrow_mut<T: HostType>(self, raw: Raw) -> Outcome<Changing<'call, T>> {
        let is_copy = self.cell(raw).and_then(|cell| self.vm.field(cell, PLACE)).is_some_and(|it| it != Raw::NOTHING);
        if is_copy {
            self.call_base("refresh!", &[raw])?;
        }
        let slot = self.slot::<T>(raw).ok_or_else(|| self.not_an_instance::<T>(raw))?;
        let _measurement = slot.measure.is_some().then(|| Measurement(self.vm, slot.clone()));
        let value = slot.into_exclusive().map_err(|refusal| self.refuse_object(raw, refusal))?;
        Ok(Changing { value, copy: is_copy.then_some(raw), _measurement })
    }

    #[inline]
    fn cell(self, raw: Raw) -> Option<Raw> {
        let first = self.vm.layout(raw.ty()).fields.first()?;
        (Some(first.ty) == self.realm.registry.cell_type.get()).then(|| self.vm.field(raw, 0))?
    }

    #[inline]
    fn slot<T: HostType>(self, raw: Raw) -> Option<Rc<Slot<T>>> {
        Object::slot(self, self.vm.field(self.cell(raw)?, HANDLE)?)
    }

    #[cold]
    fn not_an_instance<T: HostType>(self, raw: Raw) -> Thrown {
        let name = self.known_form::<T>().map_or_else(T::name, |(ty, _)| self.name_of_type(ty).to_owned());
        self.mismatch(&format!("a {name}"), raw)
    }

    /// Without its module.
    pub(super) fn name_of_type(self, ty: Type) -> &'call str {
        let vm = self.vm;
        vm.types.name_of(ty).map_or("", |name| vm.text(vm.types.declaration(name).name))
    }

    #[cold]
    fn refuse_object(self, object: Raw, refusal: Refusal) -> Thrown {
        self.refuse(self.name_of_type(object.ty()), refusal)
    }

    #[cold]
    pub(crate) fn refuse(self, name: &str, refusal: Refusal) -> Thrown {
        self.vm.error(match refusal {
            Refusal::InUse => format!("the host's `{name}` is in use, and cannot be used again while it may change"),
            Refusal::ReadOnly => format!("the host has lent this `{name}` only for reading"),
            Refusal::Returned => format!("the host lent this `{name}` to a call that has returned"),
        })
    }
}

impl Value {
    /// Lets `read` see the Rust value in a host object, which need not be `Clone`.
    ///
    /// ```
    /// #[derive(fourtrack::HostType)]
    /// struct Counter(i64);
    ///
    /// # let mut engine = fourtrack::Engine::new();
    /// let counter = engine.value(Counter(1))?;
    /// counter.with_mut(&mut engine, |counter: &mut Counter| counter.0 += 1)?;
    /// assert_eq!(counter.with_ref(&mut engine, |counter: &Counter| counter.0)?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn with_ref<T: HostType, R>(&self, engine: &mut impl Access, read: impl FnOnce(&T) -> R) -> Result<R> {
        engine.realm().enter(|bridge| bridge.borrow(bridge.open(self)?).map(|value| read(&value)))
    }

    /// As [`Value::with_ref`], to change the value.
    pub fn with_mut<T: HostType, R>(&self, engine: &mut impl Access, change: impl FnOnce(&mut T) -> R) -> Result<R> {
        engine.realm().enter(|bridge| {
            let mut borrowed = bridge.borrow_mut(bridge.open(self)?)?;
            let result = change(&mut borrowed.value);
            borrowed.write_back().map_or(Ok(()), |write_back| write_back(bridge)).map(|()| result)
        })
    }
}

impl<T: HostType> IntoValue for &T {
    fn script_type(bridge: Bridge) -> Outcome<Type> {
        bridge.host_type::<T>()
    }

    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        bridge.lend_object(self, |value| bridge.lend_shared(value))
    }
}

impl<T: HostType> IntoValue for &mut T {
    fn script_type(bridge: Bridge) -> Outcome<Type> {
        bridge.host_type::<T>()
    }

    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        bridge.lend_object(self, |value| bridge.lend_exclusive(value))
    }
}
