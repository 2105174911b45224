//! Lets the caller of the parser bound its time and its memory.

use std::cell::{Cell, RefCell};

use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// The steps between two questions to the caller.
const STEPS_PER_QUESTION: usize = 256;

/// What a lexeme, its token and its part of the tree take together.
pub const BYTES_PER_LEXEME: usize = 128;

/// Shared by the stages of one parse.
pub struct Budget<'a> {
    admit: RefCell<&'a mut dyn FnMut(usize) -> bool>,
    steps: Cell<usize>,
    bytes: Cell<usize>,
}

impl<'a> Budget<'a> {
    pub fn new(admit: &'a mut dyn FnMut(usize) -> bool) -> Budget<'a> {
        Budget { admit: RefCell::new(admit), steps: Cell::new(0), bytes: Cell::new(0) }
    }

    /// Counts one step that takes so many bytes. It fails if the caller refuses to go on.
    #[inline]
    pub fn step(&self, bytes: usize) -> Result<(), Diagnostic> {
        self.bytes.update(|unasked| unasked + bytes);
        self.steps.update(|steps| steps + 1);
        if self.steps.get() < STEPS_PER_QUESTION { Ok(()) } else { self.ask() }
    }

    /// After a refusal the count stays, so each later stage fails at its first step.
    #[cold]
    fn ask(&self) -> Result<(), Diagnostic> {
        if !self.admit.borrow_mut()(self.bytes.get()) {
            return Err(Diagnostic::syntax("parsing was stopped", Span::NONE));
        }
        self.steps.set(0);
        self.bytes.set(0);
        Ok(())
    }
}
