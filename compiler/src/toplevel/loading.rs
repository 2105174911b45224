//! Loads one declaration of the library. A method's body waits for its first call: it may use macros, and expanding
//! those would load more.

use std::cell::OnceCell;
use std::rc::Rc;

use fourtrack_lang::{Head, Literal, Node, parse_range};
use fourtrack_runtime::library::{Entry, EntryKind};
use fourtrack_runtime::{ModuleId, Outcome, Runtime};

use super::{Settings, methods};
use crate::expand::expand;
use crate::lower::tree::{DefinitionId, Unit};
use crate::lower::{Environment, analyze, emit};
use crate::syntax::other;

pub fn load(rt: &Runtime, entry: &'static Entry) -> Outcome<()> {
    let ((file, text), module) = (rt.library_file(entry), entry.module());
    let parsed = parse_range(file, text, entry.source.start as usize..entry.source.end as usize);
    let parsed = parsed.map_err(|diagnostic| rt.throw_diagnostic("ParseError", diagnostic))?;
    let Some(mut node) = parsed.into_args().into_iter().find(|node| !node.is_line()) else { return Ok(()) };
    if entry.primitive {
        let span = node.span;
        node = other("annotated", vec![Node::symbol("primitive", span), node], span);
    }
    rt.in_world(rt.world(), || match entry.kind {
        EntryKind::Method | EntryKind::Extension | EntryKind::Callable => load_method(rt, module, node),
        // These can't be taken up again half way, and run none of a program's methods.
        _ if entry.kind == EntryKind::Import || matches!(node.head(), Some(Head::Struct | Head::Abstract)) => {
            rt.stack.uninterrupted(|| super::statement(rt, module, &node, Settings::default()).map(drop))
        }
        _ => super::statement(rt, module, &node, Settings::default()).map(drop),
    })
}

fn load_method(rt: &Runtime, module: ModuleId, node: Node) -> Outcome<()> {
    let (outline, id) = lowered(rt, module, &without_body(&node))?;
    let whole = OnceCell::new();
    let bodies = move |rt: &Runtime, index: usize| {
        let (unit, id) = match whole.get() {
            Some(whole) => whole,
            None => lowered(rt, module, &node).map(|lowered| whole.get_or_init(|| lowered))?,
        };
        emit(rt, unit, unit.definitions[*id].function(index), Environment::Values(&[]))
    };
    methods::define(rt, &outline, id, &[], Some(Rc::new(bodies))).map(drop)
}

fn lowered(rt: &Runtime, module: ModuleId, definition: &Node) -> Outcome<(Rc<Unit>, DefinitionId)> {
    let unit = analyze(rt, module, &*expand(rt, module, definition)?, false)?;
    let id =
        unit.definitions.keys().next_back().ok_or_else(|| rt.internal_error(format!("{definition} is no method")))?;
    Ok((Rc::new(unit), id))
}

/// The body is the last part of a definition, and a definition that of its annotations.
fn without_body(node: &Node) -> Node {
    let Some((head, [leading @ .., last])) = node.as_expr() else { return node.clone() };
    let last = match head {
        Head::Assign | Head::Function | Head::Macro => Node::literal(Literal::Nothing, last.span),
        _ => without_body(last),
    };
    Node::expr(head.clone(), leading.iter().cloned().chain([last]).collect(), node.span)
}
