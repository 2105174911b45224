//! What the host lends to one call: objects, slices and its own state.
//!
//! A loan turns a reference into a pointer. The unsafe code here leans on these rules.
//!
//! 1. A loan starts through a [`Bridge<'call>`], from a reference that outlives `'call`.
//! 2. [`Realm::enter`](crate::realm::Realm::enter) ends the loans that started in it before it returns, also after an
//!    error or a panic. Ending a loan removes every copy of its pointer.
//!    A loan to an async call instead goes away between two turns. Only a poll of the call's future, which holds the
//!    reference, brings it back.
//! 3. Rust code reaches a lent value only through the `RefCell` of its [`Slot`].
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::rc::Rc;

use fourtrack_runtime::Value as Raw;

use crate::Value;
use crate::realm::Bridge;

/// Gives the memory that a value owns outside itself.
pub(crate) type OwnedBytes<T> = Rc<dyn Fn(&T) -> usize>;

/// A Rust value that an engine owns or borrows.
pub struct Slot<T> {
    content: RefCell<Content<T>>,
    pub(crate) measure: Option<OwnedBytes<T>>,
    /// What an owned value has last reported as its own memory.
    pub(crate) owned_bytes: Cell<usize>,
}

enum Content<T> {
    Owned(T),
    Exclusive(NonNull<T>),
    Shared(NonNull<T>),
    /// Its async call is not running. With whether it is exclusive.
    Away(NonNull<T>, bool),
    Returned,
}

/// Why a slot can't be borrowed.
pub(crate) enum Refusal {
    InUse,
    ReadOnly,
    Returned,
}

impl<T> Slot<T> {
    fn new(content: Content<T>, measure: Option<OwnedBytes<T>>) -> Rc<Slot<T>> {
        Rc::new(Slot { content: RefCell::new(content), measure, owned_bytes: Cell::new(0) })
    }

    pub(crate) fn owning(value: T, measure: Option<OwnedBytes<T>>) -> Rc<Slot<T>> {
        Slot::new(Content::Owned(value), measure)
    }

    /// Visits a value that is owned and not being changed.
    pub(crate) fn with_owned(&self, visit: impl FnOnce(&T)) {
        if let Ok(Content::Owned(value)) = self.content.try_borrow().as_deref() {
            visit(value);
        }
    }

    #[inline]
    fn borrow(&self) -> Result<Ref<'_, T>, Refusal> {
        let borrowed =
            Ref::filter_map(self.content.try_borrow().map_err(|_| Refusal::InUse)?, |content| match content {
                Content::Owned(value) => Some(value),
                // SAFETY: by rules 1 and 2 the pointer is good, and by rule 3 nothing changes the value meanwhile.
                Content::Exclusive(pointer) | Content::Shared(pointer) => Some(unsafe { pointer.as_ref() }),
                Content::Away(..) | Content::Returned => None,
            });
        borrowed.map_err(|_| Refusal::Returned)
    }

    #[inline]
    pub(crate) fn borrow_mut(&self) -> Result<RefMut<'_, T>, Refusal> {
        let borrowed =
            RefMut::filter_map(self.content.try_borrow_mut().map_err(|_| Refusal::InUse)?, |content| match content {
                Content::Owned(value) => Some(value),
                // SAFETY: by rules 1 and 2 the pointer is good, and by rule 3 nothing else reaches the value meanwhile.
                Content::Exclusive(pointer) => Some(unsafe { pointer.as_mut() }),
                Content::Shared(_) | Content::Away(..) | Content::Returned => None,
            });
        borrowed.map_err(
            |content| if matches!(*content, Content::Shared(_)) { Refusal::ReadOnly } else { Refusal::Returned },
        )
    }
}

/// A borrow that keeps its slot alive, whatever becomes of the script's object.
pub struct Borrow<Guard, T> {
    /// It is declared first, so it is dropped before the slot.
    guard: Guard,
    _slot: Rc<Slot<T>>,
}

pub type Shared<T> = Borrow<Ref<'static, T>, T>;
pub type Exclusive<T> = Borrow<RefMut<'static, T>, T>;

impl<T: 'static> Slot<T> {
    #[inline]
    pub(crate) fn into_shared(self: Rc<Self>) -> Result<Shared<T>, Refusal> {
        // SAFETY: the guard is private, and never outlives the `Rc` beside it.
        Ok(Borrow { guard: unsafe { &*Rc::as_ptr(&self) }.borrow()?, _slot: self })
    }

    #[inline]
    pub(crate) fn into_exclusive(self: Rc<Self>) -> Result<Exclusive<T>, Refusal> {
        // SAFETY: as in `into_shared`.
        Ok(Borrow { guard: unsafe { &*Rc::as_ptr(&self) }.borrow_mut()?, _slot: self })
    }
}

impl<Guard: Deref<Target = T>, T> Deref for Borrow<Guard, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.guard
    }
}

impl<Guard: DerefMut<Target = T>, T> DerefMut for Borrow<Guard, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.guard
    }
}

trait Borrowed: Any {
    fn give_back(&self);
    fn set_present(&self, is_present: bool);
}

impl<T: 'static> Borrowed for Slot<T> {
    fn give_back(&self) {
        // SAFETY: only host functions borrow a slot, and those that could see this one have returned. Its flag may
        // still be set, by a guard that was leaked, and rule 2 must hold then too.
        unsafe { *self.content.as_ptr() = Content::Returned };
    }

    fn set_present(&self, is_present: bool) {
        // SAFETY: as in `give_back`, since no host function is running between two turns.
        let content = unsafe { &mut *self.content.as_ptr() };
        *content = match (&*content, is_present) {
            (&Content::Exclusive(pointer), false) => Content::Away(pointer, true),
            (&Content::Shared(pointer), false) => Content::Away(pointer, false),
            (&Content::Away(pointer, true), true) => Content::Exclusive(pointer),
            (&Content::Away(pointer, false), true) => Content::Shared(pointer),
            _ => return,
        };
    }
}

/// The objects that are lent to one async call. They start out away, and stay so once this is dropped.
#[derive(Clone)]
pub(crate) struct AwayLoans(Vec<Rc<dyn Borrowed>>);

impl AwayLoans {
    pub fn set_present(&self, is_present: bool) {
        for slot in &self.0 {
            slot.set_present(is_present);
        }
    }
}

enum Loan {
    Object(Rc<dyn Borrowed>),
    State(Rc<dyn Borrowed>),
    /// The vector over the host's memory, and the `Loan` that scripts hold.
    Slice(Value, Value),
}

/// The loans of the calls that are running, oldest first. No fiber can be suspended within a host function,
/// so they end in the reverse order.
#[derive(Default)]
pub(crate) struct Loans(RefCell<Vec<Loan>>);

impl Loans {
    #[inline]
    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    #[inline]
    pub fn end_since(&self, count: usize, bridge: Bridge) {
        while self.count() > count {
            self.end_last(bridge);
        }
    }

    fn end_last(&self, bridge: Bridge) {
        match self.0.borrow_mut().pop() {
            Some(Loan::Object(slot) | Loan::State(slot)) => slot.give_back(),
            Some(Loan::Slice(vector, lent)) => {
                let [vector, lent] =
                    [vector, lent].map(|value| bridge.open(&value).expect("the loan has kept it alive"));
                bridge.vm.as_array(vector).expect("the loan made a vector").detach();
                bridge.vm.set_field(lent, 1, Raw::bool(false));
            }
            None => {}
        }
    }

    /// Takes the loans after the first `count`, unless one of them can't outlast this entry.
    pub fn take_away_since(&self, count: usize, allows_objects: bool) -> Option<AwayLoans> {
        let mut loans = self.0.borrow_mut();
        let object = |loan: &Loan| match loan {
            Loan::Object(slot) if allows_objects => Some(slot.clone()),
            _ => None,
        };
        let away = AwayLoans(loans[count..].iter().map(object).collect::<Option<_>>()?);
        away.set_present(false);
        loans.truncate(count);
        Some(away)
    }

    /// The newest state of this type.
    pub fn state<T: 'static>(&self) -> Option<Rc<Slot<T>>> {
        self.0.borrow().iter().rev().find_map(|loan| match loan {
            Loan::State(slot) => (slot.clone() as Rc<dyn Any>).downcast().ok(),
            _ => None,
        })
    }
}

impl<'call> Bridge<'call> {
    pub(crate) fn lend_state<T: 'static>(self, state: &'call mut T) {
        self.lend(Content::Exclusive(state.into()), Loan::State);
    }

    pub(crate) fn lend_exclusive<T: 'static>(self, value: &'call mut T) -> Rc<Slot<T>> {
        self.lend(Content::Exclusive(value.into()), Loan::Object)
    }

    pub(crate) fn lend_shared<T: 'static>(self, value: &'call T) -> Rc<Slot<T>> {
        self.lend(Content::Shared(value.into()), Loan::Object)
    }

    /// Detaches `vector` when the call returns, and tells `loan`, which wraps it.
    pub(crate) fn lend_vector(self, vector: Raw, loan: Raw) {
        self.realm.loans.0.borrow_mut().push(Loan::Slice(self.root(vector), self.root(loan)));
    }

    fn lend<T: 'static>(self, content: Content<T>, loan: fn(Rc<dyn Borrowed>) -> Loan) -> Rc<Slot<T>> {
        let slot = Slot::new(content, None);
        self.realm.loans.0.borrow_mut().push(loan(slot.clone()));
        slot
    }
}
