//! Keeps the docstrings of a program's globals.

use std::cell::RefCell;

use fourtrack_runtime::BindingId;
use rustc_hash::FxHashMap;

use crate::Vm;

#[derive(Default)]
pub(crate) struct Docstrings(RefCell<FxHashMap<BindingId, Vec<String>>>);

impl Docstrings {
    /// Forgets those of the globals that have been freed.
    pub fn sweep(&self, vm: &Vm) {
        for (_, texts) in self.0.borrow_mut().extract_if(|&binding, _| !vm.has_binding(binding)) {
            vm.ledger.refund(texts.iter().map(|text| charge_for(text)).sum());
        }
    }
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
