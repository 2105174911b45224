//! What stands in `[ ]` and `{ }`: vectors, indices, comprehensions and concatenations.

use super::{Builder, Group, Phrase, nodes};
use crate::ast::{Head, Literal, Node};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::token::{Terminal, Token};

/// The longest run of semicolons. Splitting a grid recurses once for each dimension.
const MAX_DIMENSIONS: usize = 255;

/// The dimension that stands for a space, which binds tighter than any semicolon.
const SPACE: usize = 0;

pub enum Cells {
    /// Separated by commas.
    List(Vec<Group>),
    /// Only semicolons: `[;;]`.
    Empty(Token),
    /// Separated by spaces, newlines and semicolons.
    Grid { first: Phrase, rest: Vec<(Token, Phrase)>, end: Option<Token> },
}

/// An element of a grid, and the dimension of the separator before it.
struct Cell {
    dimension: usize,
    element: Phrase,
}

/// A grid, split along its outermost dimension.
struct Concatenation {
    dimension: usize,
    parts: Vec<Node>,
}

fn is_comprehension(groups: &[Group]) -> bool {
    matches!(groups, [group] if group.only_item().is_some_and(Phrase::is_bare_generator))
}

impl Builder<'_> {
    pub fn array(&self, open: Token, cells: Cells, close: Token) -> Phrase {
        let span = open.span.to(close.span);
        let (head, args) = self.array_parts(cells, span);
        self.phrase(head, args, span)
    }

    pub fn index(&self, subject: Phrase, cells: Cells, close: Token) -> Phrase {
        let span = subject.span.to(close.span);
        let (head, mut args) = match cells {
            Cells::List(groups) if !is_comprehension(&groups) => {
                return self.applied(Head::Ref, subject, groups, close);
            }
            cells => self.array_parts(cells, span),
        };
        args.insert(0, subject.node);
        self.phrase(Head::from_name(&format!("typed_{}", head.name())), args, span)
    }

    pub fn braces(&self, open: Token, cells: Cells, close: Token) -> Phrase {
        let span = open.span.to(close.span);
        match self.array_parts(cells, span) {
            (Head::Hcat, args) => self.phrase(Head::BracesCat, vec![self.expr(Head::Row, args, span)], span),
            (Head::Ncat, args) => self.phrase(Head::BracesCat, vec![self.expr(Head::Nrow, args, span)], span),
            (Head::Vcat, args) => self.phrase(Head::BracesCat, args, span),
            (_, args) => self.phrase(Head::Braces, args, span),
        }
    }

    fn array_parts(&self, cells: Cells, span: Span) -> (Head, Vec<Node>) {
        let grid = match cells {
            Cells::List(groups) => {
                let head = if is_comprehension(&groups) { Head::Comprehension } else { Head::Vect };
                return (head, self.arguments(&Head::Vect, groups));
            }
            Cells::Empty(semicolons) => Concatenation { dimension: self.dimension(semicolons), parts: Vec::new() },
            Cells::Grid { first, rest, end } => self.grid(first, rest, end),
        };
        match grid.dimension {
            SPACE => (Head::Hcat, grid.parts),
            1 if !grid.parts.is_empty() => (Head::Vcat, grid.parts),
            _ => (Head::Ncat, grid.with_dimension(span)),
        }
    }

    fn dimension(&self, separator: Token) -> usize {
        let semicolons = self.text(separator).len();
        if semicolons > MAX_DIMENSIONS {
            self.reject(format!("an array literal can have at most {MAX_DIMENSIONS} dimensions"), separator.span);
        }
        if separator.kind == Terminal::Gap { SPACE } else { semicolons.clamp(1, MAX_DIMENSIONS) }
    }

    fn grid(&self, first: Phrase, rest: Vec<(Token, Phrase)>, end: Option<Token>) -> Concatenation {
        let separators = || rest.iter().map(|&(separator, _)| separator).chain(end);
        if separators().any(|separator| separator.kind == Terminal::Gap)
            && let Some(double) = separators().find(|&separator| self.dimension(separator) == 2)
        {
            let error = Diagnostic::syntax("an array can't use both spaces and `;;` between its columns", double.span);
            self.report(error.with_hint("to continue a row on the next line, end this line with `;;`"));
        }
        let outermost = separators().map(|separator| self.dimension(separator)).max().unwrap_or(SPACE);
        let mut cells = vec![Cell { dimension: SPACE, element: first }];
        cells.extend(
            rest.into_iter().map(|(separator, element)| Cell { dimension: self.dimension(separator), element }),
        );
        self.split(cells, outermost)
    }

    fn split(&self, cells: Vec<Cell>, dimension: usize) -> Concatenation {
        if dimension == SPACE {
            return Concatenation { dimension, parts: nodes(cells.into_iter().map(|cell| cell.element)) };
        }
        let mut slices: Vec<Vec<Cell>> = Vec::new();
        for cell in cells {
            match slices.last_mut() {
                Some(slice) if cell.dimension < dimension => slice.push(cell),
                _ => slices.push(vec![cell]),
            }
        }
        Concatenation { dimension, parts: slices.into_iter().map(|slice| self.slice(slice)).collect() }
    }

    /// One element, one row, or a block of fewer dimensions than the grid around it.
    fn slice(&self, mut cells: Vec<Cell>) -> Node {
        let span = cells[0].element.span.to(cells[cells.len() - 1].element.span);
        match cells[1..].iter().map(|cell| cell.dimension).max() {
            None => cells.remove(0).element.node,
            Some(SPACE) => self.expr(Head::Row, self.split(cells, SPACE).parts, span),
            Some(dimension) => self.expr(Head::Nrow, self.split(cells, dimension).with_dimension(span), span),
        }
    }
}

impl Concatenation {
    fn with_dimension(mut self, span: Span) -> Vec<Node> {
        self.parts.insert(0, Node::literal(Literal::Int64(self.dimension as i64), span));
        self.parts
    }
}
