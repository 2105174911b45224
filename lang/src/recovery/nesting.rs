//! Repairs the nesting: supplies a closing bracket or an `end` that is missing, and drops one that is too many.
//!
//! The parser notices these late, often only at the end of the input. The indentation tells where the fault is.

use super::Repair;
use super::draft::PLACEHOLDER;
use super::layout::{Layout, closer_of};
use crate::context::Block;
use crate::diagnostic::Diagnostic;
use crate::lexer::LexemeKind;

/// `latest` is the fault that was reported last.
pub fn repair(layout: &Layout, fault: &Diagnostic, latest: Option<&Diagnostic>) -> Option<Repair> {
    let stop = layout.stop;
    if let Some(&bracket) = layout.outline.brackets.last() {
        return close_bracket(layout, bracket, fault);
    }
    let block = layout.innermost_block();
    let is_in_block = layout.outline.innermost > 0;
    let has_no_body = matches!(layout.word(block.opener), "abstract" | "primitive");
    let has_left_block = match layout.kind(stop) {
        LexemeKind::EndOfInput => true,
        _ if layout.is_closer(stop) => layout.partner(stop).is_some_and(|opener| opener < block.opener),
        _ if !layout.starts_line(stop) || layout.word(stop) == "end" => false,
        _ if layout.is_clause(stop) => layout.indentation(stop) < layout.indentation(block.opener),
        _ => has_no_body && layout.indentation(stop) <= layout.indentation(block.opener),
    };
    if is_in_block && has_left_block {
        return Some(close_block(layout, block));
    }
    let stray = match layout.word(stop) {
        _ if layout.is_closer(stop) => stop,
        "end" if !is_in_block => early_end(layout).unwrap_or(stop),
        "else" | "elseif" | "catch" | "finally" => early_end(layout)?,
        _ => return None,
    };
    Some(drop_closer(layout, stray, latest))
}

fn close_bracket(layout: &Layout, bracket: usize, fault: &Diagnostic) -> Option<Repair> {
    let stop = layout.stop;
    let (_, closer) = closer_of(layout.kind(bracket))?;
    let margin = layout.indentation(bracket);
    let has_left = |&line: &usize| match layout.indentation(line) {
        indentation if layout.is_closer(line) || layout.is_clause(line) => indentation < margin,
        indentation => indentation <= margin && !is_in_inner_bracket(layout, bracket, line),
    };
    let last = layout.partner(bracket).unwrap_or(stop).max(stop);
    let first_outside = layout.lines_after(bracket).take_while(|&line| line <= last).find(has_left);
    let is_plausible = |partner: usize| {
        layout.line_start(partner) == layout.line_start(stop) && !layout.starts_line(stop)
            || layout.starts_line(partner) && layout.indentation(partner) == margin
    };
    if layout.partner(bracket).is_some_and(|partner| first_outside.is_none() || is_plausible(partner)) {
        return None;
    }
    let is_ended = layout.is_closer(stop) || layout.is_clause(stop) || layout.kind(stop) == LexemeKind::EndOfInput;
    let next = match first_outside.filter(|&line| line <= stop) {
        Some(line) => line,
        None if layout.is_closer(stop) && layout.partner(stop).is_none() => {
            return Some(Repair::new(layout.range(stop), closer, fault.clone()));
        }
        None if is_ended || layout.starts_line(stop) => stop,
        None => return None,
    };
    // A comma at the end of the line is needed by the list around this one.
    let comma = layout.previous(next).filter(|&last| layout.kind(last) == LexemeKind::Comma);
    let next = comma.filter(|_| layout.outline.brackets.len() > 1).unwrap_or(next);
    Some(Repair::new(layout.gap_before(next), closer, never_closed(layout, bracket, closer, next)))
}

fn is_in_inner_bracket(layout: &Layout, bracket: usize, line: usize) -> bool {
    (bracket + 1..line).any(|inner| layout.partner(inner).is_some_and(|partner| partner > line))
}

/// `open` is the innermost block that is open. The one that lacks its `end` may lie within it, and have taken its `end`.
fn close_block(layout: &Layout, open: &Block) -> Repair {
    let mut block = open;
    while let Some(child) = child_without_end(layout, block) {
        block = child;
    }
    // A line that ends with a dot takes the keyword on the next for a field.
    let end = block.end.unwrap_or(layout.stop);
    let is_dangling =
        |&line: &usize| layout.is_clause(line) && layout.previous(line).is_some_and(|last| layout.text(last) == ".");
    if let Some(line) = layout.lines_after(block.opener).take_while(|&line| line < end).find(is_dangling) {
        let gap = layout.gap_before(line);
        let fault = Diagnostic::syntax("a name must follow this `.`", layout.draft.span(gap.start - 1..gap.end));
        return Repair::new(gap, format!("{PLACEHOLDER} "), fault);
    }
    let next = first_line_outside(layout, block).unwrap_or(end);
    let mut fault = never_closed(layout, block.opener, "end", next);
    if layout.text(block.opener) == "@with" {
        fault = fault.with_hint("a newline after the overlays opens a block");
    }
    Repair::new(layout.gap_before(next), "; end ", fault)
}

fn child_without_end<'a>(layout: &'a Layout, block: &Block) -> Option<&'a Block> {
    let limit = first_line_outside(layout, block).unwrap_or(usize::MAX);
    let children = block.children.iter().map(|&child| &layout.outline.blocks[child]);
    let mut children = children.take_while(|child| child.opener < limit);
    let has_outer_end = |child: &&Block| {
        let is_statement = block.statements.binary_search(&layout.line_start(child.opener)).is_ok();
        let is_outer = |end| layout.starts_line(end) && layout.indentation(end) < layout.indentation(child.opener);
        is_statement && child.end.is_some_and(is_outer) || is_ended_in_its_line(layout, child)
    };
    // The statements of a module may be as far left as its `end`.
    let last = children.clone().last().filter(|_| layout.is_module(block));
    children
        .find(has_outer_end)
        .or(last.filter(|last| layout.is_module(last) || first_line_outside(layout, last).is_some()))
}

/// Is it a block such as `if a b`, whose `end` on a later line is as far left as the line around it?
fn is_ended_in_its_line(layout: &Layout, block: &Block) -> bool {
    let starts_at_once = |&first: &usize| layout.line_start(first) == layout.line_start(block.opener);
    block.statements.first().is_some_and(starts_at_once) && first_line_outside(layout, block).is_some()
}

/// The first of a block's statements that is indented as if the block had ended.
fn first_line_outside(layout: &Layout, block: &Block) -> Option<usize> {
    let margin = layout.indentation(block.opener);
    block.statements.iter().copied().find(|&line| match layout.kind(line) {
        _ if !layout.starts_line(line) || layout.text(line) == "@label" => false,
        LexemeKind::EndOfInput => false,
        _ if layout.is_clause(line) || layout.is_module(block) => layout.indentation(line) < margin,
        _ => layout.indentation(line) <= margin,
    })
}

/// `next` is what comes after the place of the missing `closer`.
fn never_closed(layout: &Layout, opener: usize, closer: &str, next: usize) -> Diagnostic {
    let range = layout.range(opener);
    let line = layout.draft.original_line(range.start);
    let message = format!("the `{}` on line {line} is missing its `{closer}`", layout.text(opener));
    Diagnostic::syntax(message, layout.draft.span(range))
        .with_secondary(layout.draft.span(layout.gap_before(next)), format!("the `{closer}` seems to belong here"))
}

fn drop_closer(layout: &Layout, stray: usize, latest: Option<&Diagnostic>) -> Repair {
    let message = format!("this `{}` has nothing to close", layout.text(stray));
    let fault = Diagnostic::syntax(message, layout.draft.span(layout.range(stray)));
    let mut repair = Repair::new(layout.range(stray), " ", fault);
    repair.fault.take_if(|_| latest.is_some_and(|latest| continues_line_of(layout, latest, stray)));
    repair
}

/// The first `end` of the last top-level statement that is indented more than the block that it closes.
fn early_end(layout: &Layout) -> Option<usize> {
    let is_at_margin = |&at: &usize| at < layout.stop && layout.starts_line(at) && layout.indentation(at) == 0;
    let start = layout.outline.blocks[0].statements.iter().copied().rfind(is_at_margin).unwrap_or(0);
    let start = layout.first_module().map_or(start, |module| module.min(start));
    let blocks = layout.outline.blocks.iter().filter(|block| block.opener >= start);
    let ends = blocks.filter_map(|block| {
        block.end.filter(|&end| layout.starts_line(end) && layout.indentation(end) > layout.indentation(block.opener))
    });
    ends.min()
}

/// By the indentation, does a closer belong to what starts on the line of a fault? That line has then lost its opener.
fn continues_line_of(layout: &Layout, fault: &Diagnostic, closer: usize) -> bool {
    let offset = layout.draft.offset_of(fault.span().start);
    let at = layout.lexemes.partition_point(|lexeme| lexeme.span.range().end <= offset);
    if at >= closer || offset < layout.range(0).start {
        return false;
    }
    let margin = layout.indentation(at);
    let mut between = layout.lines_after(at).take_while(|&line| line < closer);
    layout.indentation(closer) >= margin && between.all(|line| layout.indentation(line) > margin)
}
