//! Loads one declaration of the library. A method's body waits for its first call: it may use macros, and expanding
//! those would load more.

use std::cell::OnceCell;
use std::rc::Rc;

use fourtrack_lang::packed::{unpack, unpack_without_body};
use fourtrack_lang::{FileId, Head, Node};
use fourtrack_runtime::library::{Entry, EntryKind};
use fourtrack_runtime::{ModuleId, Outcome, Runtime};

use super::{Settings, methods};
use crate::expand::expand;
use crate::lower::tree::{DefinitionId, Unit};
use crate::lower::{Environment, analyze, emit};
use crate::syntax::other;

pub fn load(rt: &Runtime, entry: &'static Entry) -> Outcome<()> {
    if matches!(entry.kind, EntryKind::Method | EntryKind::Extension | EntryKind::Callable) {
        return rt.in_world(rt.world(), || load_method(rt, entry));
    }
    let (module, node) = (entry.module(), syntax_of(rt, entry, unpack));
    rt.in_world(rt.world(), || match entry.kind {
        // These can't be taken up again half way, and run none of a program's methods.
        _ if entry.kind == EntryKind::Import || matches!(node.head(), Some(Head::Struct | Head::Abstract)) => {
            rt.uninterrupted(|| super::statement(rt, module, &node, Settings::default()).map(drop))
        }
        _ => super::statement(rt, module, &node, Settings::default()).map(drop),
    })
}

fn syntax_of(rt: &Runtime, entry: &Entry, unpack: fn(&[u8], FileId) -> Node) -> Node {
    let node = unpack(&rt.library.trees[entry.tree as usize..], rt.library_file(entry));
    let span = node.span;
    if entry.primitive { other("annotated", vec![Node::symbol("primitive", span), node], span) } else { node }
}

fn load_method(rt: &Runtime, entry: &'static Entry) -> Outcome<()> {
    let module = entry.module();
    let (outline, id) = lowered(rt, module, &syntax_of(rt, entry, unpack_without_body))?;
    let whole = OnceCell::new();
    let bodies = move |rt: &Runtime, index: usize| {
        let (unit, id) = match whole.get() {
            Some(whole) => whole,
            None => lowered(rt, module, &syntax_of(rt, entry, unpack)).map(|lowered| whole.get_or_init(|| lowered))?,
        };
        emit(rt, unit, unit.definitions[*id].function(index), Environment::Values(&[]))
    };
    methods::define(rt, &outline, id, &[], Some(Rc::new(bodies))).map(drop)
}

fn lowered(rt: &Runtime, module: ModuleId, definition: &Node) -> Outcome<(Rc<Unit>, DefinitionId)> {
    let unit = analyze(rt, module, &*expand(rt, module, definition, &mut rt.limits().reservation())?, false)?;
    let id =
        unit.definitions.keys().next_back().ok_or_else(|| rt.internal_error(format!("{definition} is no method")))?;
    Ok((Rc::new(unit), id))
}
