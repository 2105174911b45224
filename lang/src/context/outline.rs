//! Tells error recovery and the REPL how the context pass has read a text: its blocks, their statements, and what is still open.

use super::frame::Construct;
use super::{Pass, Position};
use crate::lexer::{Lexeme, LexemeKind, lex};

/// Places are indices of lexemes.
pub struct Outline {
    /// In the order of their openers. The first is the file.
    pub blocks: Vec<Block>,
    /// The innermost block that is open, as an index into `blocks`.
    pub innermost: usize,
    /// The brackets that are open within that block, innermost last.
    pub brackets: Vec<usize>,
}

#[derive(Default)]
pub struct Block {
    pub opener: usize,
    /// Indices into [`Outline::blocks`].
    pub children: Vec<usize>,
    /// Where each of its statements and clauses starts.
    pub statements: Vec<usize>,
    pub end: Option<usize>,
}

/// How many blocks and brackets are open at the end of a text. Those that open on one line count once.
pub fn open_levels(text: &str) -> usize {
    let lexemes = lex(text);
    let Outline { blocks, brackets, .. } = outline(text, &lexemes, lexemes.len() - 1);
    let openers = blocks[1..].iter().filter(|block| block.end.is_none()).map(|block| block.opener).chain(brackets);
    let mut line_starts: Vec<_> = openers.map(|at| text[..lexemes[at].span.range().start].rfind('\n')).collect();
    line_starts.dedup();
    line_starts.len()
}

/// Runs the pass up to the lexeme at `stop`.
pub fn outline(text: &str, lexemes: &[Lexeme], stop: usize) -> Outline {
    let mut pass = Pass::new(text, lexemes);
    let mut blocks = vec![Block::default()];
    let mut innermost = 0;
    let mut brackets = Vec::new();
    let mut around: Vec<(usize, Vec<usize>)> = Vec::new();
    loop {
        let at = pass.cursor;
        let depth = pass.frame.depth;
        let is_separator = matches!(pass.peek(0).kind, LexemeKind::Newline | LexemeKind::Semicolon);
        if pass.position == Position::Statement && !is_separator && at <= stop {
            blocks[innermost].statements.push(at);
        }
        if at >= stop || pass.step().is_err() {
            return Outline { blocks, innermost, brackets };
        }
        if pass.frame.depth > depth && matches!(pass.frame.construct, Construct::List | Construct::Array) {
            brackets.push(at);
        } else if pass.frame.depth > depth {
            // The block of a `@with` opens at the end of its line.
            let start = pass.tokens[pass.frame.opener].span.start;
            let opener = lexemes.partition_point(|lexeme| lexeme.span.start < start);
            let block = blocks.len();
            blocks[innermost].children.push(block);
            blocks.push(Block { opener, ..Block::default() });
            around.push((innermost, std::mem::take(&mut brackets)));
            innermost = block;
        } else if pass.frame.depth < depth
            && brackets.pop().is_none()
            && let Some(outer) = around.pop()
        {
            blocks[innermost].end = Some(at);
            (innermost, brackets) = outer;
        }
    }
}
