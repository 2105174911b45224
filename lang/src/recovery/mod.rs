//! Error recovery: finds every fault of a file, and gives a tree for broken code.
//!
//! The parser itself stops at the first fault. Recovery then repairs a copy of the text, and parses again, until the
//! copy is valid. So valid code pays nothing, and indentation, which means nothing to the language, is heeded only where
//! a fault has shown. The spans of the result are those of the original text.
//!
//! [`strings`] closes a string that has run over its line, [`nesting`] supplies or drops a bracket or an `end`, and
//! [`local`] tries small changes where the parser has stopped.

mod draft;
mod layout;
mod local;
mod nesting;
mod strings;

use std::ops::Range;

use self::draft::{Draft, Edit};
use self::layout::Layout;
use crate::ast::{Head, Node};
use crate::budget::{BYTES_PER_LEXEME, Budget};
use crate::diagnostic::{Diagnostic, MAX_FAULTS};
use crate::parser::{parse_within, read};
use crate::source::{FileId, MAX_SOURCE_SIZE, Span};

/// Some faults take several repairs.
const MAX_REPAIRS: usize = 4 * MAX_FAULTS;
/// So many repairs in a row that find no further fault are taken to lead nowhere.
const MAX_FRUITLESS_REPAIRS: usize = 30;
/// Each repair reads the text again. Recovery gives up when it has started on so many bytes in all.
const MAX_BYTES_READ: usize = 8 << 20;

/// What can be made of a file that may have faults.
#[derive(Debug)]
pub struct Recovered {
    /// An `Expr(:error)` stands where something is missing, or was left out.
    pub tree: Node,
    /// In the order of the text, and at most one to a line.
    pub faults: Vec<Diagnostic>,
    /// Where the tree doesn't say what the text does, in order. It may have dropped the definition of a name there.
    pub damage: Vec<Span>,
}

impl Recovered {
    /// Is there damage in this span, or at its edge?
    pub fn is_damaged(&self, span: Span) -> bool {
        self.damage.iter().any(|damage| damage.start <= span.end && span.start <= damage.end)
    }
}

/// Like [`parse`](crate::parse), but it goes on after a fault.
pub fn recover(file: FileId, text: &str) -> Recovered {
    recover_within(file, text, &mut |_| true)
}

/// Like [`recover`], within limits as for [`parse_within`]. After a refusal the result is incomplete.
pub fn recover_within(file: FileId, text: &str, admit: &mut dyn FnMut(usize) -> bool) -> Recovered {
    let first = match parse_within(file, text, admit) {
        Ok(tree) => return Recovered { tree, faults: Vec::new(), damage: Vec::new() },
        Err(fault) => fault,
    };
    let whole = Span::new(file, 0..text.len());
    // Each round frees what it takes, so memory is asked for once, for about a lexeme in every four bytes.
    if text.len() > MAX_SOURCE_SIZE || !admit(text.len() / 4 * BYTES_PER_LEXEME) {
        return Recovered { tree: empty_tree(whole), faults: vec![first], damage: vec![whole] };
    }
    let mut admit_time = |_| admit(0);
    let budget = Budget::new(&mut admit_time);
    let mut recovery = Recovery { draft: Draft::new(file, text), budget: &budget, faults: Vec::new(), settled: 0 };
    recovery.repair_all();
    recovery.finish(first, whole)
}

fn empty_tree(span: Span) -> Node {
    Node::expr(Head::Toplevel, Vec::new(), span)
}

/// A change to the draft, and the fault that it mends. Both have the draft's offsets.
struct Repair {
    edit: Edit,
    /// `None` for what only follows from a fault that is known.
    fault: Option<Diagnostic>,
}

impl Repair {
    fn new(range: Range<usize>, text: impl Into<String>, fault: Diagnostic) -> Repair {
        Repair { edit: Edit { range, text: text.into() }, fault: Some(fault) }
    }
}

struct Recovery<'a> {
    draft: Draft<'a>,
    budget: &'a Budget<'a>,
    /// With the spans of the original text.
    faults: Vec<Diagnostic>,
    /// The draft is valid up to here, where a top-level statement starts.
    settled: usize,
}

impl Recovery<'_> {
    fn repair_all(&mut self) {
        let mut bytes_read = 0;
        let mut fruitless = 0;
        for repairs in 0.. {
            let rest = self.draft.span(self.settled..self.draft.text().len());
            let Err(fault) = read(self.draft.text(), rest, self.budget).0 else { return };
            let layout = Layout::new(&self.draft, rest, &fault);
            let is_hopeless = repairs == MAX_REPAIRS
                || fruitless == MAX_FRUITLESS_REPAIRS
                || self.faults.len() >= MAX_FAULTS
                || bytes_read > MAX_BYTES_READ;
            bytes_read += rest.range().len();
            if is_hopeless || fault.span().is_none() {
                let start = layout.top_level_start();
                return self.give_up(start, fault);
            }
            let repair = strings::repair(&layout, &fault)
                .or_else(|| nesting::repair(&layout, &fault, self.faults.last()))
                .unwrap_or_else(|| local::repair(&layout, fault, self.budget));
            self.settled = layout.settled_before(repair.edit.range.start);
            let known = self.faults.len();
            if let Some(fault) = repair.fault {
                self.report(fault);
            }
            fruitless = if self.faults.len() > known { 0 } else { fruitless + 1 };
            self.draft.apply(repair.edit);
        }
    }

    /// Leaves out the text from `start` on.
    fn give_up(&mut self, start: usize, fault: Diagnostic) {
        let fault = self.draft.original_fault(fault).with_note("the rest of the file was not checked");
        self.faults.retain(|known| !self.draft.share_a_line(known.span(), fault.span()));
        self.faults.push(fault);
        self.draft.apply(Edit { range: start..self.draft.text().len(), text: String::new() });
    }

    /// A second fault on one line is most often an effect of the first.
    fn report(&mut self, fault: Diagnostic) {
        let fault = self.draft.original_fault(fault);
        if !self.faults.iter().any(|known| self.draft.share_a_line(known.span(), fault.span())) {
            self.faults.push(fault);
        }
    }

    /// `first` is the fault that the parser has found in the original text.
    fn finish(mut self, first: Diagnostic, whole: Span) -> Recovered {
        let (tree, refusals) = read(self.draft.text(), self.draft.span(0..self.draft.text().len()), self.budget);
        let mut damage = self.draft.damage().to_vec();
        for refusal in refusals {
            damage.push(self.draft.original_span(refusal.span()));
            if self.faults.len() < MAX_FAULTS && !self.draft.has_placeholder_in(refusal.span()) {
                self.report(refusal);
            }
        }
        let tree = tree.map(|tree| self.draft.original_tree(tree)).unwrap_or_else(|_| {
            damage.push(whole);
            empty_tree(whole)
        });
        let mut faults = if self.faults.is_empty() { vec![first] } else { self.faults };
        faults.sort_by_key(|fault| fault.span().start);
        damage.extend(faults.iter().map(Diagnostic::span));
        damage.retain(|span| !span.is_none());
        damage.sort_by_key(|span| span.start);
        Recovered { tree, faults, damage }
    }
}
