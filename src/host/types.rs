//! Rust types as script types. An instance is a struct around a handle, which owns or borrows the Rust value.

use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use fourtrack_compiler::Vm;
use fourtrack_runtime::types::{Category, Field, Role};
use fourtrack_runtime::{BindingId, Meaning, ModuleId, Outcome, Thrown, Type, Value as Raw};

use super::registry::{HostShape, Placement};
use super::{HostFn, Registration};
use crate::convert::Typed;
use crate::loans::{Exclusive, Refusal, Shared, Slot};
use crate::realm::Bridge;
use crate::value::Holds;
use crate::{IntoValue, Value};

/// A Rust type that scripts can hold and dispatch on. [The derive](derive@crate::HostType) implements it.
///
/// ```
/// # use fourtrack::{Engine, HostType};
/// #[derive(HostType)]
/// struct Player {
///     pub health: i64,
/// }
///
/// let mut engine = Engine::new();
/// engine.register_type::<Player>()?;
/// engine.run("hit!(player::Player) = player.health -= 1")?;
///
/// let mut player = Player { health: 3 };
/// engine.call::<()>("hit!", (&mut player,))?;
/// assert_eq!(player.health, 2);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub trait HostType: IntoValue + Holds + Send + Sized + 'static {
    #[doc(hidden)]
    const NAME: &'static str;
    #[doc(hidden)]
    const DOC: &'static str;
    #[doc(hidden)]
    const OWNED_BYTES: Option<fn(&Self) -> usize> = None;

    #[doc(hidden)]
    fn describe(description: &mut Description) -> Outcome<()>;
}

/// What the derive calls when no `#[methods]` has made an inherent function of this name.
pub trait NoMethods {
    /// Registers nothing.
    fn __fourtrack_methods(_: &mut Description) -> Outcome<()> {
        Ok(())
    }
}

impl<T> NoMethods for T {}

/// What the handle in an instance owns. It is empty only while it is dropped.
pub(crate) struct Object(Option<Rc<dyn AnySlot>>);

trait AnySlot: Any {
    fn visit_values(&self, visit: &mut dyn FnMut(&Value));
    fn owned_bytes(&self) -> usize;
}

impl<T: HostType> AnySlot for Slot<T> {
    fn visit_values(&self, visit: &mut dyn FnMut(&Value)) {
        self.with_owned(|value| value.visit_values(visit));
    }

    fn owned_bytes(&self) -> usize {
        self.owned_bytes.get()
    }
}

impl Object {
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

/// A borrow through which a host function may change a value. When it ends, the value's memory is measured again.
pub struct Changing<'a, T: HostType> {
    pub(super) value: Exclusive<T>,
    /// It is declared last, so it is dropped after the borrow.
    _measurement: Option<Measurement<'a, T>>,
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
fn measure<T: HostType>(vm: &Vm, slot: &Slot<T>) {
    if let Some(owned_bytes) = T::OWNED_BYTES {
        slot.with_owned(|value| vm.heap.count_growth(&slot.owned_bytes, owned_bytes(value)));
    }
}

impl<'call> Bridge<'call> {
    /// The script's type for `T`, which is registered when it is first needed.
    pub fn host_type<T: HostType>(self) -> Outcome<Type> {
        let known = self.realm.registry.types.borrow().get(&TypeId::of::<T>()).copied();
        known.map_or_else(|| self.vm.uninterrupted(|| self.register_type::<T>()), Ok)
    }

    /// An object that the collector will drop.
    pub fn own<T: HostType>(self, value: T) -> Outcome<Raw> {
        let slot = Slot::owning(value);
        measure(self.vm, &slot);
        self.instance(slot)
    }

    /// The Rust value in an object.
    pub fn borrow<T: HostType>(self, raw: Raw) -> Outcome<Shared<T>> {
        self.slot(raw)?.into_shared().map_err(|refusal| self.refuse(T::NAME, refusal))
    }

    pub(super) fn borrow_mut<T: HostType>(self, raw: Raw) -> Outcome<Changing<'call, T>> {
        let slot = self.slot(raw)?;
        let _measurement = T::OWNED_BYTES.map(|_| Measurement(self.vm, slot.clone()));
        let value = slot.into_exclusive().map_err(|refusal| self.refuse(T::NAME, refusal))?;
        Ok(Changing { value, _measurement })
    }

    #[inline]
    fn slot<T: HostType>(self, raw: Raw) -> Outcome<Rc<Slot<T>>> {
        let handle = self.vm.field(raw, 0).filter(|_| self.vm.layout(raw.ty()).fits_payload());
        let slot = handle.and_then(|handle| self.vm.as_handle::<Object>(handle)?.0.clone());
        slot.and_then(|slot| (slot as Rc<dyn Any>).downcast().ok())
            .ok_or_else(|| self.mismatch(&format!("a {}", T::NAME), raw))
    }

    #[cold]
    pub(super) fn refuse(self, name: &str, refusal: Refusal) -> Thrown {
        self.vm.error(match refusal {
            Refusal::InUse => format!("the host's `{name}` is in use, and cannot be used again while it may change"),
            Refusal::ReadOnly => format!("the host has lent this `{name}` only for reading"),
            Refusal::Returned => format!("the host lent this `{name}` to a call that has returned"),
        })
    }

    fn instance<T: HostType>(self, slot: Rc<Slot<T>>) -> Outcome<Raw> {
        let ty = self.host_type::<T>()?;
        let handle = self.vm.new_handle_of::<Vm>(size_of::<Slot<T>>(), Object(Some(slot)));
        Ok(self.vm.new_struct(ty, &[handle]).expect("the type's one field is a handle"))
    }

    fn register_type<T: HostType>(self) -> Outcome<Type> {
        let handle = Field { name: self.vm.symbol("handle"), ty: Type::HANDLE, constant: true, is_atomic: false };
        let (binding, ty) = self.declare_struct(T::NAME, self.library_type("HostObject", &[])?, vec![handle])?;
        self.realm.registry.types.borrow_mut().insert(TypeId::of::<T>(), ty);
        let stub = self.add_stub(binding, T::DOC, HostShape::Type { supertype: None, fields: Vec::new() });
        let mut description = Description { bridge: self, name: T::NAME, fields: Vec::new() };
        T::describe(&mut description)?;

        let names = description.fields.iter().map(|&(name, ..)| name).collect::<Vec<_>>();
        let fields = description.fields;
        self.realm.registry.stubs.borrow_mut()[stub].shape = HostShape::Type { supertype: None, fields };
        let place = Placement {
            callee: self.vm.base("host_field_names")?,
            module: ModuleId::BASE,
            hidden: &[(0, self.vm.types.type_of_type(ty))],
        };
        self.add_method("host_field_names", place, move || names.clone())?;
        Ok(ty)
    }

    /// A struct in the target module, without constructors.
    pub(super) fn declare_struct(self, name: &str, supertype: Type, fields: Vec<Field>) -> Outcome<(BindingId, Type)> {
        self.check_name(name)?;
        let vm = self.vm;
        let binding = self.target_binding(name);
        let count = fields.len();
        if vm.meaning(binding).is_some() {
            return Err(self.cannot_register(name, "something else has that name"));
        }
        let module = self.target_module().as_u32();
        let declared = vm.types.declare(vm.binding(binding).name, module, Category::Struct, Role::Type, &[]);
        vm.types.set_supertype(declared, supertype).map_err(|fault| vm.throw_type_fault(fault))?;
        vm.types.set_fields(declared, fields, count);
        let ty = vm.types.declaration(declared).wrapper;
        vm.keep_forever(ty);
        vm.set_meaning(binding, Meaning::Constant(vm.type_value(ty)));
        vm.advance_to_latest_world();
        Ok((binding, ty))
    }
}

/// A type that is being registered.
pub struct Description<'a> {
    bridge: Bridge<'a>,
    name: &'static str,
    /// The name, the type, and whether it can be assigned.
    fields: Vec<(&'static str, Type, bool)>,
}

impl Description<'_> {
    /// Adds a field that can be read.
    pub fn getter<Signature, F: HostFn<Signature>>(&mut self, name: &'static str, getter: F) -> Outcome<()> {
        if self.fields.iter().any(|field| field.0 == name) {
            return Err(self.bridge.cannot_register(self.name, &format!("two fields are named `{name}`")));
        }
        self.fields.push((name, F::signature(self.bridge)?.1, false));
        self.accessor("host_field", name, getter)
    }

    /// For the field whose getter came last.
    pub fn setter<Signature>(&mut self, setter: impl HostFn<Signature>) -> Outcome<()> {
        let (name, _, is_writable) = self.fields.last_mut().expect("the derive describes the getter first");
        *is_writable = true;
        let name = *name;
        self.accessor("set_host_field!", name, setter)
    }

    fn accessor<Signature>(&self, function: &str, field: &str, body: impl HostFn<Signature>) -> Outcome<()> {
        let bridge = self.bridge;
        let vm = self.bridge.vm;
        let selector = bridge.library_type("Val", &[vm.types.symbol_constant(vm.symbol(field))])?;
        bridge.add_method(
            function,
            Placement { callee: vm.base(function)?, module: ModuleId::BASE, hidden: &[(1, selector)] },
            body,
        )
    }

    /// Gives the text that `show` writes.
    pub fn text<Signature>(&mut self, text: impl HostFn<Signature>) -> Outcome<()> {
        let place = Placement { callee: self.bridge.vm.base("host_text")?, module: ModuleId::BASE, hidden: &[] };
        self.bridge.add_method("host_text", place, text)
    }

    /// A function without a name is a constructor.
    pub fn function<Signature>(
        &mut self,
        name: Option<&str>,
        doc: &str,
        params: &[&str],
        function: impl HostFn<Signature>,
    ) -> Outcome<()> {
        let stub = self.bridge.register_fn(name.unwrap_or(self.name), function)?;
        Registration::of_stub(self.bridge.realm, stub).doc(doc).parameters(params.iter().copied());
        Ok(())
    }
}

impl<T: HostType> Typed for &T {
    fn script_type(bridge: Bridge) -> Outcome<Type> {
        bridge.host_type::<T>()
    }
}

impl<T: HostType> Typed for &mut T {
    fn script_type(bridge: Bridge) -> Outcome<Type> {
        bridge.host_type::<T>()
    }
}

impl<T: HostType> IntoValue for &T {
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        bridge.instance(bridge.lend_shared(self))
    }
}

impl<T: HostType> IntoValue for &mut T {
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        bridge.instance(bridge.lend_exclusive(self))
    }
}
