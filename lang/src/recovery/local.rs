//! Repairs a fault where the parser has stopped. It tries a few small changes, and takes the one after which the parser
//! gets furthest. If none gets it past the line, the statement is left out.

use std::ops::Range;

use super::Repair;
use super::draft::{Edit, PLACEHOLDER};
use super::layout::Layout;
use crate::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::lexer::LexemeKind;
use crate::parser::read;

/// A change is tried on so many lines after that of the fault.
const LINES_TRIED: usize = 3;

pub fn repair(layout: &Layout, fault: Diagnostic, budget: &Budget) -> Repair {
    let stop = layout.stop;
    let limit = layout.lines_after(stop).nth(LINES_TRIED).unwrap_or(usize::MAX);
    let tried = layout.definition_start()..layout.range(limit).start;
    let edits = small_changes(layout, &fault).into_iter().filter(|edit| edit.range.start >= tried.start);
    let reaches = edits.map(|edit| (reach(layout, &edit, tried.clone(), budget), edit));
    let line_end = layout.range(layout.line_end(stop)).start;
    // Of equal ones this takes the last.
    let best = reaches.rev().max_by_key(|&(reach, _)| reach).filter(|&(reach, _)| reach > line_end);
    let edit = best.filter(|_| !has_lost_opener(layout)).map_or_else(|| leave_out(layout), |(_, edit)| edit);
    Repair { edit, fault: Some(fault) }
}

/// The likeliest first. None adds or drops a bracket or a keyword, which would move the fault far away.
fn small_changes(layout: &Layout, fault: &Diagnostic) -> Vec<Edit> {
    let stop = layout.stop;
    let edit = |range: Range<usize>, text: &str| Edit { range, text: text.replace('_', PLACEHOLDER) };
    let mut edits = Vec::from([" _ ", ", ", " : _ ", " in _ "].map(|text| edit(layout.gap_before(stop), text)));
    let is_structure = layout.is_opener(stop) || layout.is_closer(stop) || layout.is_clause(stop);
    let is_quote = matches!(layout.kind(stop), LexemeKind::StringOpen | LexemeKind::StringClose);
    let found = layout.range(stop);
    if layout.text(stop) == "else" && layout.text(stop + 1) == "if" {
        edits.insert(0, edit(found.start..layout.range(stop + 1).end, "elseif "));
    } else if layout.kind(stop) == LexemeKind::StringText {
        edits = vec![edit(fault.span().range(), " ")];
    } else if matches!(layout.word(stop), "if" | "elseif" | "while") && fault.span().range() == found {
        edits.push(edit(found.end..found.end, " _ "));
    } else if !is_structure && !is_quote && !layout.opens_block(stop) && layout.kind(stop) != LexemeKind::Newline {
        edits.extend([" ", " _ ", " + "].map(|text| edit(found.clone(), text)));
    }
    if layout.is_opener(stop) {
        edits.insert(0, edit(layout.gap_before(stop).start..found.start, ""));
    }
    let (end, open_blocks) = end_of_item(layout, stop, !layout.outline.brackets.is_empty());
    if end > stop && open_blocks == 0 && layout.kind(stop) != LexemeKind::StringText {
        edits.extend([" ", " _ "].map(|text| edit(found.start..layout.gap_before(end).end, text)));
    }
    edits
}

/// The offset at which the parser stops in `tried` after an edit.
fn reach(layout: &Layout, edit: &Edit, tried: Range<usize>, budget: &Budget) -> usize {
    let text = layout.draft.text();
    let after = &text[edit.range.end..tried.end.max(edit.range.end)];
    let changed = [&text[tried.start..edit.range.start], &edit.text, after].concat();
    match read(&changed, layout.draft.span(0..changed.len()), budget).0 {
        Err(fault) if fault.span().is_none() => 0,
        Err(fault) if !fault.incomplete => {
            let past_edit = fault.span().range().start.checked_sub(changed.len() - after.len());
            past_edit.map_or(0, |past_edit| edit.range.end + past_edit)
        }
        // The text may still be unfinished for a reason that the edit was to mend.
        Err(_) if layout.kind(layout.stop) == LexemeKind::EndOfInput => 0,
        _ => usize::MAX,
    }
}

fn statement_start(layout: &Layout) -> Option<usize> {
    layout.innermost_block().statements.last().copied()
}

/// Does the faulty line head a block by its indentation, though it opens none? Its keyword may be misspelled.
fn has_lost_opener(layout: &Layout) -> bool {
    let Some(start) = statement_start(layout).filter(|&start| start == layout.line_start(layout.stop)) else {
        return false;
    };
    let (end, open_blocks) = end_of_item(layout, start, false);
    open_blocks == 0 && clause_below(layout, start, end).is_some()
}

/// The clause that is indented like the statement from `start` to `end`, if only deeper lines lie between, and the block
/// around them is further left.
fn clause_below(layout: &Layout, start: usize, end: usize) -> Option<usize> {
    let margin = layout.indentation(start);
    let block = layout.innermost_block();
    let is_deeper = layout.outline.innermost == 0 || layout.indentation(block.opener) < margin;
    let first = layout.lines_after(end).next()?;
    let line = layout.lines_after(end).find(|&line| layout.indentation(line) <= margin)?;
    let is_own = is_deeper || layout.is_module(block) && line != first;
    (is_own && layout.is_clause(line) && layout.indentation(line) == margin).then_some(line)
}

/// Replaces what is in the innermost bracket, or else the statement or the header, and keeps the nesting.
fn leave_out(layout: &Layout) -> Edit {
    let stop = layout.stop;
    let filler = format!(" {PLACEHOLDER} ");
    if let Some(&bracket) = layout.outline.brackets.last() {
        let end = layout.partner(bracket).unwrap_or_else(|| end_of_item(layout, stop, false).0);
        let range = layout.range(bracket).end..layout.range(end).start;
        if layout.draft.text()[range.clone()] != filler {
            return Edit { range, text: filler };
        }
    }
    let block = layout.innermost_block();
    // Without a statement, the parser is in the block's header.
    let mut start = statement_start(layout).unwrap_or(block.opener);
    // A block that has ended before the fault stays, with the faults that are in it.
    if layout.outline.brackets.is_empty() && layout.word(layout.line_start(stop)) == "end" {
        start = start.max(layout.line_start(stop) + 1);
    }
    let is_own_clause = matches!((layout.word(block.opener), layout.word(start)), ("if", "elseif"));
    let (end, open_blocks) = end_of_item(layout, start + usize::from(layout.is_clause(start)), false);
    let is_stray_clause = layout.is_clause(stop) && layout.word(stop) != "end" && !layout.starts_line(stop);
    let end = end.max(end_of_item(layout, stop + usize::from(is_stray_clause), false).0);
    let opener = match clause_below(layout, start, end).map(|clause| layout.word(clause)) {
        _ if is_own_clause => "elseif ",
        _ if start == block.opener && layout.word(start) == "let" => "let ",
        Some("catch" | "finally") => "try; ",
        Some(_) => "if ",
        None if open_blocks > 0 => "if ",
        None => "",
    };
    let more_openers = "; begin".repeat(open_blocks.saturating_sub(1));
    let separator = if start > 0 && layout.word(start - 1) == "end" { "; " } else { "" };
    let range = layout.range(start).start..layout.gap_before(end).end.max(layout.range(start).start);
    let text = format!("{separator}{opener}{PLACEHOLDER}{more_openers} ");
    // If the statement has been left out before, the fault lies in what follows it.
    let is_repeated = layout.draft.text()[range.clone()].trim() == text.trim();
    if is_repeated { Edit { range: layout.range(stop), text: " ".to_owned() } } else { Edit { range, text } }
}

/// Where the statement or the item of a list ends that goes on at `start`, and how many blocks it leaves open.
fn end_of_item(layout: &Layout, start: usize, is_in_list: bool) -> (usize, usize) {
    let mut at = start;
    let mut open_blocks = 0;
    loop {
        match layout.kind(at) {
            LexemeKind::EndOfInput => break,
            LexemeKind::Newline if !continues(layout, start, at) => break,
            LexemeKind::Comma if is_in_list && open_blocks == 0 && at > start => break,
            _ if layout.is_opener(at) => at = layout.partner(at).unwrap_or(at),
            _ if layout.is_closer(at) && layout.partner(at).is_some() => break,
            _ if layout.is_clause(at) && open_blocks == 0 => break,
            _ if layout.word(at) == "end" => open_blocks -= 1,
            // In a list these start the parts of a generator.
            _ if is_in_list && matches!(layout.word(at), "for" | "if") => {}
            _ => open_blocks += usize::from(layout.opens_block(at)),
        }
        at += 1;
    }
    (at, open_blocks)
}

/// Does an operator or a comma carry the line that ends at `newline` on to a deeper one? A colon may be Python's.
fn continues(layout: &Layout, start: usize, newline: usize) -> bool {
    let wants_more =
        |last| matches!(layout.kind(last), LexemeKind::Operator | LexemeKind::Comma) && layout.text(last) != ":";
    let is_deeper = |next| layout.indentation(next) > layout.indentation(start);
    layout.previous(newline).is_some_and(wants_more) && layout.lines_after(newline).next().is_some_and(is_deeper)
}
