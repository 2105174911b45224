//! Keeps the docstrings of a program's globals.

use std::cell::RefCell;

use fourtrack_runtime::BindingId;
use rustc_hash::FxHashMap;

use crate::Vm;

#[derive(Clone, Default)]
pub(crate) struct Docstrings(RefCell<FxHashMap<BindingId, Vec<String>>>);

impl Docstrings {
    /// Forgets those of the globals that have been freed.
    pub fn sweep(&self, vm: &Vm) {
        for (_, texts) in self.0.borrow_mut().extract_if(|&binding, _| !vm.has_binding(binding)) {
            refund(vm, &texts);
        }
    }

    /// Goes back to a clone.
    pub fn restore(&self, vm: &Vm, earlier: Docstrings) {
        self.0.take().values().for_each(|texts| refund(vm, texts));
        for (binding, texts) in earlier.0.into_inner() {
            texts.into_iter().for_each(|text| add_docstring(vm, binding, text));
        }
    }
}

fn refund(vm: &Vm, texts: &[String]) {
    vm.ledger.refund(texts.iter().map(|text| charge_for(text)).sum());
}

pub(super) fn forget_docstrings(vm: &Vm, binding: BindingId) {
    refund(vm, &vm.docstrings.0.borrow_mut().remove(&binding).unwrap_or_default());
}

fn charge_for(text: &str) -> usize {
    size_of::<[String; 3]>() + text.len()
}

pub fn add_docstring(vm: &Vm, binding: BindingId, text: String) {
    let mut all = vm.docstrings.0.borrow_mut();
    let texts = all.entry(binding).or_default();
    if !texts.contains(&text) {
        vm.ledger.charge(charge_for(&text));
        texts.push(text);
    }
}

/// The docstrings that programs have written for a name, oldest first. Each method may have one.
pub fn docstrings(vm: &Vm, binding: BindingId) -> Vec<String> {
    vm.docstrings.0.borrow().get(&binding).cloned().unwrap_or_default()
}
