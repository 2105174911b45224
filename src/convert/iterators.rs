//! Rust iterators that scripts loop over.

use std::iter::Peekable;

use fourtrack_runtime::{Outcome, Type, Value as Raw};

use super::IntoValue;
use crate::host::{Holds, Object};
use crate::realm::Bridge;

/// Gives scripts a Rust iterator, whose items are converted as a loop asks for them. Like `eachline`, it can be gone
/// through only once. An item that is an `Err` is thrown.
///
/// ```
/// # use fourtrack::{Engine, Iter};
/// let mut engine = Engine::new();
/// engine.register_fn("squares", || Iter((1_i64..).map(|n| n * n)));
/// assert_eq!(engine.eval::<i64>("sum(Iterators.take(squares(), 3))")?, 14);
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Iter<I>(pub I);

/// What the handle in a `HostIterator` owns.
struct Items(Box<dyn Source>);

impl Holds for Items {
    fn visit_values(&self, _: &mut dyn FnMut(&crate::Value)) {}
}

trait Source: Send {
    fn is_done(&mut self) -> bool;
    fn next_item(&mut self, bridge: Bridge) -> Option<Outcome<Raw>>;
}

impl<I: Iterator<Item: IntoValue + Send + 'static> + Send> Source for Peekable<std::iter::Fuse<I>> {
    fn is_done(&mut self) -> bool {
        self.peek().is_none()
    }

    fn next_item(&mut self, bridge: Bridge) -> Option<Outcome<Raw>> {
        self.next().map(|item| item.into_raw(bridge))
    }
}

impl<I> IntoValue for Iter<I>
where
    I: IntoIterator<Item: IntoValue + Send + 'static, IntoIter: Send + 'static>,
{
    fn script_type(bridge: Bridge) -> Outcome<Type> {
        bridge.vm.uninterrupted(|| bridge.supply_iteration())?;
        bridge.library_type("HostIterator", &[I::Item::script_type(bridge)?])
    }

    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        let ty = Self::script_type(bridge)?;
        bridge.iterator(ty, Box::new(self.0.into_iter().fuse().peekable()))
    }
}

impl Bridge<'_> {
    /// This comes before the first iterator's type is known, so no code has been compiled without these methods.
    fn supply_iteration(self) -> Outcome<()> {
        if !self.realm.registry.has_iterators.replace(true) {
            self.supply("host_is_done", |bridge, handle| bridge.with_source(handle, |it| Ok(Raw::bool(it.is_done()))))?;
            self.supply("host_next", |bridge, handle| {
                bridge.with_source(handle, |source| source.next_item(bridge).unwrap_or(Ok(handle)))
            })?;
        }
        Ok(())
    }

    fn iterator(self, ty: Type, source: Box<dyn Source>) -> Outcome<Raw> {
        let bytes = size_of_val(&*source);
        let handle = Object::handle(self, bytes, self.owning_slot(Items(source), None));
        Ok(self.vm.new_struct(ty, &[handle]).expect("its one field is a handle"))
    }

    fn with_source(self, handle: Raw, run: impl FnOnce(&mut dyn Source) -> Outcome<Raw>) -> Outcome<Raw> {
        let slot = Object::slot::<Items>(self, handle).ok_or_else(|| self.mismatch("an iterator", handle))?;
        let mut items = slot.borrow_mut().map_err(|refusal| self.refuse("iterator", refusal))?;
        run(&mut *items.0)
    }
}
