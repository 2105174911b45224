//! Interned names.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Arena, Ledger};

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

/// The table of all symbols.
pub struct Symbols {
    /// The engine's one ledger. The table of types charges it through here.
    pub(crate) ledger: Rc<Ledger>,
    texts: Arena<Rc<str>>,
    by_text: RefCell<FxHashMap<Rc<str>, Symbol>>,
}

impl Default for Symbols {
    fn default() -> Symbols {
        // No text has the index 0, which marks a field or an element that has not been assigned.
        let texts = Arena::default();
        texts.push(Rc::from(""));
        Symbols { ledger: Rc::default(), texts, by_text: RefCell::default() }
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
        self.ledger.charge(text.len() + Symbols::BYTES_EACH);
        let text: Rc<str> = text.into();
        let symbol = Symbol(self.texts.push(text.clone()));
        self.by_text.borrow_mut().insert(text, symbol);
        symbol
    }

    /// The symbol with this text, if it has been interned.
    pub fn lookup(&self, text: &str) -> Option<Symbol> {
        self.by_text.borrow().get(text).copied()
    }

    /// An error that the host has kept may name a frame by a symbol that has been freed since.
    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        self.texts.get(symbol.0).map_or("#", |text| text)
    }

    pub(crate) fn is_generated(&self, symbol: Symbol) -> bool {
        is_generated_name(self.text(symbol))
    }

    /// Frees the generated symbols that have not been reached.
    ///
    /// # Safety
    /// No text is borrowed.
    #[allow(unsafe_code)]
    pub(crate) unsafe fn sweep(&self, reached: &FxHashSet<Symbol>) {
        let mut by_text = self.by_text.borrow_mut();
        let is_dead = |text: &Rc<str>, symbol: &mut Symbol| is_generated_name(text) && !reached.contains(symbol);
        let dead: FxHashSet<u32> = by_text.extract_if(is_dead).map(|(_, symbol)| symbol.0).collect();
        // SAFETY: as the caller promises.
        for text in unsafe { self.texts.retain(|number| !dead.contains(&number)) } {
            self.ledger.refund(text.len() + Symbols::BYTES_EACH);
        }
    }
}

/// Whether a name has the form that `gensym`, a macro's hygiene or a closure gives it: a `#` first, and a number.
pub(crate) fn is_generated_name(name: &str) -> bool {
    name.trim_start_matches('.').starts_with('#') && name.bytes().any(|byte| byte.is_ascii_digit())
}
