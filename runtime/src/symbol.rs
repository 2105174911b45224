//! Interned names.

use std::cell::RefCell;
use std::rc::Rc;

use elsa::FrozenVec;
use rustc_hash::FxHashMap;

use crate::Ledger;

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
pub struct Symbols {
    /// The engine's one ledger. The table of types charges it through here.
    pub(crate) ledger: Rc<Ledger>,
    texts: FrozenVec<Rc<str>>,
    by_text: RefCell<FxHashMap<Rc<str>, Symbol>>,
}

impl Default for Symbols {
    fn default() -> Symbols {
        // No text has the index 0, which marks a field or an element that has not been assigned.
        Symbols { ledger: Rc::default(), texts: vec![Rc::from("")].into(), by_text: RefCell::default() }
    }
}

impl Symbols {
    /// What a symbol takes besides its text.
    const BYTES_EACH: usize = 96;

    pub fn new() -> Symbols {
        Symbols::default()
    }

    pub fn intern(&self, text: &str) -> Symbol {
        if let Some(symbol) = self.lookup(text) {
            return symbol;
        }
        let symbol = Symbol(self.texts.len() as u32);
        self.ledger.charge(text.len() + Symbols::BYTES_EACH);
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
