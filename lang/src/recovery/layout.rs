//! What the repairs go by: the lines of a draft, their indentation, and which brackets belong together.
//!
//! Places are indices of lexemes, unless they are called offsets.

use std::ops::Range;

use super::draft::Draft;
use crate::context::{Block, Outline, outline};
use crate::diagnostic::Diagnostic;
use crate::lexer::{Lexeme, LexemeKind, scan_past_errors};
use crate::source::Span;

/// A closing bracket may skip so many open ones of other kinds, which then have no partner.
const MOST_SKIPPED_BRACKETS: usize = 2;
const TAB_WIDTH: usize = 4;

pub struct Layout<'a> {
    pub draft: &'a Draft<'a>,
    pub lexemes: Vec<Lexeme>,
    /// Where the parser has stopped.
    pub stop: usize,
    /// What it had read by then.
    pub outline: Outline,
    /// The offset of the part of the draft that was read.
    start: usize,
    /// For each lexeme, the first of its line.
    line_starts: Vec<usize>,
    partners: Vec<Option<usize>>,
}

impl<'a> Layout<'a> {
    pub fn new(draft: &'a Draft<'a>, part: Span, fault: &Diagnostic) -> Layout<'a> {
        let lexemes = scan_past_errors(draft.text(), part);
        let offset = if fault.span().is_none() { part.start } else { fault.span().start };
        let mut stop = lexemes.partition_point(|lexeme| lexeme.span.end <= offset).min(lexemes.len() - 1);
        // An error about the end of the input points to what comes before it.
        let is_lexical =
            matches!(lexemes[stop].kind, LexemeKind::Invalid | LexemeKind::StringOpen | LexemeKind::RawString);
        if fault.incomplete && !is_lexical {
            stop = lexemes.len() - 1;
        }
        let mut line_start = 0;
        let line_starts = lexemes.iter().enumerate().map(|(at, lexeme)| {
            let next = if lexeme.kind == LexemeKind::Newline { at + 1 } else { line_start };
            std::mem::replace(&mut line_start, next)
        });
        Layout {
            draft,
            stop,
            outline: outline(draft.text(), &lexemes, stop),
            start: part.start as usize,
            line_starts: line_starts.collect(),
            partners: partners(&lexemes),
            lexemes,
        }
    }

    pub fn kind(&self, at: usize) -> LexemeKind {
        self.lexemes.get(at).map_or(LexemeKind::EndOfInput, |lexeme| lexeme.kind)
    }

    pub fn range(&self, at: usize) -> Range<usize> {
        self.lexemes[at.min(self.lexemes.len() - 1)].span.range()
    }

    pub fn text(&self, at: usize) -> &'a str {
        &self.draft.text()[self.range(at)]
    }

    pub fn partner(&self, bracket: usize) -> Option<usize> {
        self.partners[bracket]
    }

    pub fn is_opener(&self, at: usize) -> bool {
        closer_of(self.kind(at)).is_some()
    }

    pub fn is_closer(&self, at: usize) -> bool {
        matches!(self.kind(at), LexemeKind::CloseRound | LexemeKind::CloseSquare | LexemeKind::CloseCurly)
    }

    /// The word that stands there, unless it is a field or a symbol, as in `a.end` and `:end`.
    pub fn word(&self, at: usize) -> &'a str {
        let is_quoted = at > 0 && !self.lexemes[at].spaced && matches!(self.text(at - 1), "." | ":");
        if self.kind(at) == LexemeKind::Word && !is_quoted { self.text(at) } else { "" }
    }

    /// Is it a keyword that ends a block, or a part of one?
    pub fn is_clause(&self, at: usize) -> bool {
        matches!(self.word(at), "end" | "else" | "elseif" | "catch" | "finally")
    }

    pub fn opens_block(&self, at: usize) -> bool {
        match self.word(at) {
            "begin" | "quote" | "if" | "for" | "while" | "let" | "try" | "do" => true,
            "function" | "macro" | "struct" | "module" | "baremodule" => true,
            "abstract" | "primitive" => self.text(at + 1) == "type",
            _ => false,
        }
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.line_starts[at]
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.line_starts[at] == at
    }

    /// The newline that ends this lexeme's line, or the end of the input.
    pub fn line_end(&self, at: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= self.line_starts[at]) - 1
    }

    /// The first lexeme of each later line that has any.
    pub fn lines_after(&self, at: usize) -> impl Iterator<Item = usize> {
        let later = at + 1..self.lexemes.len() - 1;
        later.filter(|&at| self.starts_line(at) && self.kind(at) != LexemeKind::Newline)
    }

    /// The indentation of this lexeme's line.
    pub fn indentation(&self, at: usize) -> usize {
        let before = &self.draft.text()[..self.range(self.line_starts[at]).start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        let blanks = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
        blanks.map(|blank| if blank == b'\t' { TAB_WIDTH } else { 1 }).sum()
    }

    /// The last lexeme before this one that is no newline.
    pub fn previous(&self, at: usize) -> Option<usize> {
        (0..at).rfind(|&at| self.kind(at) != LexemeKind::Newline)
    }

    /// The place for something that is missing before this lexeme: right after what was written last.
    pub fn gap_before(&self, at: usize) -> Range<usize> {
        let offset = self.previous(at).map_or(self.range(at).start, |previous| self.range(previous).end);
        offset..offset
    }

    pub fn innermost_block(&self) -> &Block {
        &self.outline.blocks[self.outline.innermost]
    }

    pub fn is_module(&self, block: &Block) -> bool {
        matches!(self.word(block.opener), "module" | "baremodule")
    }

    /// The keyword of the first module. Its statements look like the file's, so one `end` too many may have closed it.
    pub fn first_module(&self) -> Option<usize> {
        self.outline.blocks[1..].iter().find(|block| self.is_module(block)).map(|module| module.opener)
    }

    /// The offset of the top-level statement that the parser has stopped in.
    pub fn top_level_start(&self) -> usize {
        self.outline.blocks[0].statements.last().map_or(self.start, |&at| self.range(at).start)
    }

    /// An offset that no repair at `offset` or later can make invalid. Only a statement at the left margin is surely
    /// meant for the top level, and the one before it may turn out to lack its bracket.
    pub fn settled_before(&self, offset: usize) -> usize {
        let offset = self.first_module().map_or(offset, |module| self.range(module).start.min(offset));
        let is_settled = |&&at: &&usize| {
            self.range(at).start < offset && self.starts_line(at) && self.indentation(at) == 0 && !self.is_clause(at)
        };
        let mut settled = self.outline.blocks[0].statements.iter().rev().filter(is_settled);
        settled.nth(1).map_or(self.start, |&at| self.range(at).start)
    }

    /// The offset of the nearest statement of the file or of a module, from which a parse can start.
    pub fn definition_start(&self) -> usize {
        let blocks = self.outline.blocks.iter().enumerate();
        let open = blocks.filter(|&(index, block)| index == 0 || block.end.is_none() && self.is_module(block));
        let starts = open.flat_map(|(_, block)| block.statements.last()).filter(|&&at| !self.is_clause(at));
        starts.max().map_or(self.start, |&at| self.range(at).start)
    }
}

pub fn closer_of(opener: LexemeKind) -> Option<(LexemeKind, &'static str)> {
    match opener {
        LexemeKind::OpenRound => Some((LexemeKind::CloseRound, ")")),
        LexemeKind::OpenSquare => Some((LexemeKind::CloseSquare, "]")),
        LexemeKind::OpenCurly => Some((LexemeKind::CloseCurly, "}")),
        _ => None,
    }
}

fn partners(lexemes: &[Lexeme]) -> Vec<Option<usize>> {
    let mut partners = vec![None; lexemes.len()];
    let mut open: Vec<(usize, LexemeKind)> = Vec::new();
    for (at, lexeme) in lexemes.iter().enumerate() {
        if let Some((closer, _)) = closer_of(lexeme.kind) {
            open.push((at, closer));
        } else if let Some(skipped) =
            open.iter().rev().take(MOST_SKIPPED_BRACKETS + 1).position(|&(_, closer)| closer == lexeme.kind)
        {
            let (opener, _) = open[open.len() - 1 - skipped];
            open.truncate(open.len() - 1 - skipped);
            (partners[opener], partners[at]) = (Some(at), Some(opener));
        }
    }
    partners
}
