//! Keeps the docstrings of a program's globals.

use std::cell::RefCell;

use fourtrack_runtime::{BindingId, Runtime};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Docstrings(RefCell<FxHashMap<BindingId, Vec<String>>>);

pub fn add_docstring(rt: &Runtime, binding: BindingId, text: String) {
    let mut all = rt.extension::<Docstrings>().0.borrow_mut();
    let texts = all.entry(binding).or_default();
    if !texts.contains(&text) {
        rt.ledger.charge(size_of::<[String; 3]>() + text.len());
        texts.push(text);
    }
}

/// The docstrings that programs have written for a name, oldest first. Each method may have one.
pub fn docstrings(rt: &Runtime, binding: BindingId) -> Vec<String> {
    rt.extension::<Docstrings>().0.borrow().get(&binding).cloned().unwrap_or_default()
}
