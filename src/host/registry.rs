//! What the host has registered, and the transaction that makes each registration whole or nothing.
//!
//! A registration first makes its types and functions without names, checks all that can be wrong, and queues its
//! definitions. Scripts see none of that until the queue is run.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use fourtrack_lang::normalize;
use fourtrack_runtime::{BindingId, Cause, Meaning, ModuleId, Outcome, Thrown, Type, Value as Raw};
use rustc_hash::FxHashMap;
use scopeguard::{ScopeGuard, defer, guard};

use super::methods::Overloads;
use super::stubs::Stub;
use crate::realm::Bridge;

#[derive(Default)]
pub(crate) struct Registry {
    pub(super) types: RefCell<FxHashMap<TypeId, KnownType>>,
    pub(super) overloads: Overloads,
    pub(super) stubs: RefCell<Vec<Stub>>,
    /// The library's `HostCell`, once an object has needed it.
    pub(super) cell_type: Cell<Option<Type>>,
    pub(crate) has_iterators: Cell<bool>,
    /// The number of the latest call that was given a Rust value with a destructor.
    pub(crate) last_owning_call: Cell<Option<i64>>,
    /// The module that the running registration defines its names in, if one has been chosen.
    target: Cell<Option<ModuleId>>,
    transaction: RefCell<Option<Transaction>>,
}

#[derive(Clone)]
pub(super) struct KnownType {
    pub ty: Type,
    pub rust_name: &'static str,
    /// The `Form` of the Rust type.
    pub form: Rc<dyn Any>,
}

type Step = Box<dyn FnOnce(Bridge) -> Outcome<()>>;

#[derive(Default)]
struct Transaction {
    types: Vec<TypeId>,
    constants: Vec<(BindingId, Raw)>,
    /// They may find mistakes, and add to the transaction.
    checks: VecDeque<Step>,
    definitions: Vec<Step>,
}

impl Bridge<'_> {
    /// Has `register` define its names in a module, along with the types that it is the first to need.
    pub(crate) fn registering_in<T>(self, module: ModuleId, register: impl FnOnce() -> T) -> T {
        let target = &self.realm.registry.target;
        let outer = target.replace(Some(module));
        defer! { target.set(outer); }
        register()
    }

    pub(super) fn target_module(self) -> ModuleId {
        self.realm.registry.target.get().unwrap_or(self.vm.main)
    }

    pub(super) fn target_binding(self, name: &str) -> BindingId {
        self.vm.binding_of(self.target_module(), self.vm.symbol(&normalize(name)))
    }

    /// Runs a registration, which is part of the one that is running if there is one.
    pub(crate) fn atomically<T>(self, register: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let registry = &self.realm.registry;
        if registry.transaction.borrow().is_some() {
            return register();
        }
        registry.transaction.replace(Some(Transaction::default()));
        let undo = guard(registry.stubs.borrow().len(), |stubs| {
            let failed = registry.transaction.take().unwrap_or_default();
            registry.types.borrow_mut().retain(|id, _| !failed.types.contains(id));
            registry.stubs.borrow_mut().truncate(stubs);
        });
        self.vm.uninterrupted(|| {
            let result = register()?;
            while let Some(check) = self.transaction(|open| open.checks.pop_front()) {
                check(self)?;
            }
            ScopeGuard::into_inner(undo);
            let transaction = registry.transaction.take().unwrap_or_default();
            self.vm.defining_for_host(|| self.commit(transaction)).map(|()| result)
        })
    }

    fn commit(self, transaction: Transaction) -> Outcome<()> {
        for &(binding, value) in &transaction.constants {
            self.vm.set_meaning(binding, Meaning::Constant(value));
        }
        transaction.definitions.into_iter().try_for_each(|define| define(self))?;
        let published = transaction.constants.into_iter().try_for_each(|(binding, _)| self.publish(binding));
        self.vm.advance_to_latest_world();
        published
    }

    fn transaction<T>(self, edit: impl FnOnce(&mut Transaction) -> T) -> T {
        edit(self.realm.registry.transaction.borrow_mut().as_mut().expect("each registration runs in a transaction"))
    }

    /// Runs a part of the registration after those that are running, which lets types refer to each other.
    pub(super) fn check_later(self, check: impl FnOnce(Bridge) -> Outcome<()> + 'static) {
        self.transaction(|open| open.checks.push_back(Box::new(check)));
    }

    pub(super) fn on_commit(self, define: impl FnOnce(Bridge) -> Outcome<()> + 'static) {
        self.transaction(|open| open.definitions.push(Box::new(define)));
    }

    /// `value` is a type or a function, so no collection frees it.
    pub(super) fn add_constant(self, binding: BindingId, value: Raw) {
        self.transaction(|open| open.constants.push((binding, value)));
    }

    /// What the running registration will bind a name to.
    pub(super) fn pending_constant(self, binding: BindingId) -> Option<Raw> {
        self.transaction(|open| open.constants.iter().find(|(name, _)| *name == binding).map(|&(_, value)| value))
    }

    pub(super) fn add_type(self, id: TypeId, known: KnownType) {
        self.transaction(|open| open.types.push(id));
        self.realm.registry.types.borrow_mut().insert(id, known);
    }

    pub(super) fn rust_name_of(self, ty: Type) -> Option<&'static str> {
        self.realm.registry.types.borrow().values().find(|known| known.ty == ty).map(|known| known.rust_name)
    }

    pub(crate) fn cannot_register(self, name: &str, reason: &str) -> Thrown {
        self.vm.argument_error(format!("cannot register `{name}`: {reason}"))
    }

    /// Says what a part of a registration belongs to, if that part fails.
    pub(super) fn within<T>(self, whole: impl FnOnce() -> String, part: Outcome<T>) -> Outcome<T> {
        part.map_err(|thrown| self.add_to_message(thrown, "ArgumentError", &format!(", in {}", whole())))
    }

    /// Lengthens the message of the exception in flight, if it is of the library's type `name` and no script has thrown it.
    #[cold]
    pub(super) fn add_to_message(self, thrown: Thrown, name: &str, more: &str) -> Thrown {
        let vm = self.vm;
        let exception = vm.take_exception(thrown);
        if let Cause::Value(value) = exception.cause
            && exception.trace.frames.is_empty()
            && self.library_type(name, &[]).is_ok_and(|ty| ty == value.ty())
            && let Some(Ok(message)) = vm.field(value, 0).map(|text| <String as crate::FromValue>::from_raw(self, text))
        {
            return vm.throw_message(name, message + more);
        }
        vm.resume(exception)
    }
}
