//! One file for each family of requests.

pub mod completion;
mod descriptions;
pub mod diagnostics;
pub mod hover;
pub mod navigation;
pub mod signatures;
pub mod symbols;

use std::rc::Rc;

use lsp_types::TextDocumentPositionParams;

use crate::files::{File, Workspace};
use crate::index::OccurrenceId;
use crate::program::{Program, Target};

/// The file and the offset that a request is about.
fn place(workspace: &Workspace, params: &TextDocumentPositionParams) -> Option<(Rc<File>, usize)> {
    let file = workspace.get(&params.text_document.uri)?;
    let offset = file.text.offset(params.position);
    Some((file, offset))
}

/// A name that a request is about.
struct Selection {
    file: Rc<File>,
    program: Program,
    occurrence: OccurrenceId,
    target: Target,
}

impl Selection {
    fn at(workspace: &Workspace, file: Rc<File>, offset: usize) -> Option<Selection> {
        let occurrence = file.index().occurrence_at(offset)?;
        let program = Program::of(workspace, &file);
        let target = program.resolve(program.subject, occurrence)?;
        Some(Selection { file, program, occurrence, target })
    }

    fn of(workspace: &Workspace, params: &TextDocumentPositionParams) -> Option<Selection> {
        let (file, offset) = place(workspace, params)?;
        Selection::at(workspace, file, offset)
    }

    fn range(&self) -> lsp_types::Range {
        self.file.text.range(self.file.index().occurrences[self.occurrence].span.range())
    }
}

/// Does a name have the letters of `query` in their order, whatever their case?
fn matches_loosely(name: &str, query: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    query.chars().flat_map(char::to_lowercase).all(|wanted| letters.any(|letter| letter == wanted))
}
