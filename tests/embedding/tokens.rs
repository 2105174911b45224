//! Host values that count how many of them are alive.

use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering};

use fourtrack::{Engine, HostType};

#[derive(Clone, Default)]
pub struct Tokens(Arc<AtomicIsize>);

#[derive(HostType)]
pub struct Token(Tokens);

impl Tokens {
    /// Gives scripts the function `token`.
    pub fn register(engine: &mut Engine) -> Tokens {
        let tokens = Tokens::default();
        let source = tokens.clone();
        engine.register_fn("token", move || source.make());
        tokens
    }

    pub fn make(&self) -> Token {
        self.0.fetch_add(1, Ordering::SeqCst);
        Token(self.clone())
    }

    /// A token that has been dropped twice makes this too low.
    pub fn alive(&self) -> isize {
        self.0.load(Ordering::SeqCst)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Ordering::SeqCst);
    }
}
