//! Keeps the docstrings of a program's globals.

use std::cell::RefCell;

use fourtrack_runtime::BindingId;
use rustc_hash::FxHashMap;

use crate::Vm;

#[derive(Default)]
pub(crate) struct Docstrings(RefCell<FxHashMap<BindingId, Vec<String>>>);

pub fn add_docstring(vm: &Vm, binding: BindingId, text: String) {
    let mut all = vm.docstrings.0.borrow_mut();
    let texts = all.entry(binding).or_default();
    if !texts.contains(&text) {
        vm.ledger.charge(size_of::<[String; 3]>() + text.len());
        texts.push(text);
    }
}

/// The docstrings that programs have written for a name, oldest first. Each method may have one.
pub fn docstrings(vm: &Vm, binding: BindingId) -> Vec<String> {
    vm.docstrings.0.borrow().get(&binding).cloned().unwrap_or_default()
}
