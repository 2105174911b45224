//! The roots that stand in for the native stack on WebAssembly, whose locals no program can scan.
//!
//! They work as the JNI's local references do. Each object that Rust code is given goes on a list, and stays alive until
//! a [`LocalScope`] that began before is released. So no holder of a value has to do anything. What gives it out does:
//!
//! | Rust code gets an object | from |
//! |---|---|
//! | that is new | the allocator |
//! | in a field or an element | [`Runtime::read_member`] |
//! | in a global variable, an ephemeron or an exception | the one function that reads each |
//! | as a result | [`Primitive::call`](crate::Primitive::call), and the interpreter |
//! | that the host holds | the function that opens its handle |
//!
//! All other places keep their values for as long as the reader runs: the registers of a waiting call, constants, and
//! root sets. The interpreter's quick instructions move values straight into registers, and note nothing.
//! On native targets all of this compiles to nothing.

use std::cell::{Cell, RefCell};

use scopeguard::defer;

use super::Heap;
use crate::platform::IS_WASM;
use crate::{NoGc, Outcome, Runtime, Value};

#[derive(Default)]
pub(super) struct LocalRoots {
    addresses: RefCell<Vec<usize>>,
    is_in_leaf: Cell<bool>,
}

/// The local roots that have been noted since some moment.
pub struct LocalScope<'rt> {
    roots: &'rt LocalRoots,
    start: usize,
}

impl LocalRoots {
    #[inline(always)]
    pub fn add(&self, address: usize) {
        if IS_WASM && !self.is_in_leaf.get() {
            self.addresses.borrow_mut().push(address);
        }
    }
}

impl LocalScope<'_> {
    /// Lets go of its roots. The scope goes on, so a loop can do this in each iteration.
    ///
    /// # Safety
    /// No value that Rust code has been given since the scope began is used again, unless something else keeps it alive.
    #[inline(always)]
    pub unsafe fn release(&self) {
        if IS_WASM {
            self.roots.addresses.borrow_mut().truncate(self.start);
        }
    }
}

impl Heap {
    pub(crate) fn for_each_local_root(&self, visit: &mut impl FnMut(usize)) {
        self.local_roots.addresses.borrow().iter().copied().for_each(visit);
    }
}

impl Runtime {
    /// Keeps alive a value that Rust code is being given, and returns it.
    #[inline(always)]
    pub fn local_root(&self, value: Value) -> Value {
        if IS_WASM && self.layout(value.ty).payload_is_pointer() {
            self.heap.local_roots.add(value.bits as usize);
        }
        value
    }

    #[inline(always)]
    pub fn local_scope(&self) -> LocalScope<'_> {
        let roots = &self.heap.local_roots;
        LocalScope { roots, start: if IS_WASM { roots.addresses.borrow().len() } else { 0 } }
    }

    /// Runs the body of a leaf primitive. It may read very many values, but can pass on only its result.
    #[inline(always)]
    pub(crate) fn run_leaf(&self, body: impl FnOnce(&NoGc) -> Outcome<Value>) -> Outcome<Value> {
        if !IS_WASM {
            return self.no_gc(body);
        }
        let is_in_leaf = &self.heap.local_roots.is_in_leaf;
        let result = {
            let was_in_leaf = is_in_leaf.replace(true);
            defer! { is_in_leaf.set(was_in_leaf); }
            self.no_gc(body)?
        };
        Ok(self.local_root(result))
    }
}
