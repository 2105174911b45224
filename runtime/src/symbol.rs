//! Interned names.

use std::cell::RefCell;
use std::rc::Rc;

use elsa::FrozenVec;
use rustc_hash::FxHashMap;

/// A name. Two symbols of one [`Symbols`] table are equal exactly when their texts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Symbol(u32);

impl Symbol {
    pub const fn index(self) -> u32 {
        self.0
    }

    pub const fn from_index(index: u32) -> Symbol {
        Symbol(index)
    }
}

/// The append-only table of all symbols.
#[derive(Default)]
pub struct Symbols {
    texts: FrozenVec<Rc<str>>,
    by_text: RefCell<FxHashMap<Rc<str>, Symbol>>,
}

impl Symbols {
    pub fn new() -> Symbols {
        Symbols::default()
    }

    pub fn intern(&self, text: &str) -> Symbol {
        if let Some(symbol) = self.lookup(text) {
            return symbol;
        }
        let symbol = Symbol(self.texts.len() as u32);
        let text: Rc<str> = text.into();
        self.texts.push(text.clone());
        self.by_text.borrow_mut().insert(text, symbol);
        symbol
    }

    /// The symbol with this text, if it has been interned.
    pub fn lookup(&self, text: &str) -> Option<Symbol> {
        self.by_text.borrow().get(text).copied()
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.0 as usize]
    }
}
