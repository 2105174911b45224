//! Loads one declaration of the library. A method's body waits for its first call: it may use macros, and expanding
//! those would load more.

use std::cell::OnceCell;
use std::rc::Rc;

use fourtrack_lang::packed::{unpack, unpack_without_body};
use fourtrack_lang::{FileId, Head, Node};
use fourtrack_runtime::library::{Entry, EntryKind};
use fourtrack_runtime::{Closure, ModuleId, Outcome};

use super::{Settings, methods};
use crate::Vm;
use crate::expand::expand;
use crate::lower::tree::{DefinitionId, Unit};
use crate::lower::{Environment, analyze, emit};
use crate::syntax::other;

pub fn load(vm: &Vm, entry: &'static Entry) -> Outcome<()> {
    if matches!(entry.kind, EntryKind::Method | EntryKind::Extension | EntryKind::Callable) {
        return vm.in_world(vm.world(), || load_method(vm, entry));
    }
    let module = entry.module();
    let node = syntax_of(vm, entry, unpack);
    vm.in_world(vm.world(), || match entry.kind {
        // These can't be taken up again half way, and run none of a program's methods.
        _ if entry.kind == EntryKind::Import || matches!(node.head(), Some(Head::Struct | Head::Abstract)) => {
            vm.uninterrupted(|| super::statement(vm, module, &node, Settings::default()).map(drop))
        }
        _ => super::statement(vm, module, &node, Settings::default()).map(drop),
    })
}

fn syntax_of(vm: &Vm, entry: &Entry, unpack: fn(&[u8], FileId) -> Node) -> Node {
    let node = unpack(&vm.library.trees[entry.tree as usize..], vm.library_file(entry));
    let span = node.span;
    if entry.primitive { other("annotated", vec![Node::symbol("primitive", span), node], span) } else { node }
}

fn load_method(vm: &Vm, entry: &'static Entry) -> Outcome<()> {
    let module = entry.module();
    let (outline, id) = lowered(vm, module, &syntax_of(vm, entry, unpack_without_body))?;
    let whole = Rc::new(OnceCell::new());
    let captured = whole.clone();
    let bodies = move |vm: &Vm, index: usize, marks| {
        let (unit, id) = match whole.get() {
            Some(whole) => whole,
            None => lowered(vm, module, &syntax_of(vm, entry, unpack)).map(|lowered| whole.get_or_init(|| lowered))?,
        };
        emit(vm, unit, unit.definitions[*id].function(index), Environment::Values(&[]), marks)
    };
    methods::define(vm, &outline, id, &[], Some(Rc::new(Closure { captured, run: Box::new(bodies) }))).map(drop)
}

fn lowered(vm: &Vm, module: ModuleId, definition: &Node) -> Outcome<(Rc<Unit>, DefinitionId)> {
    let unit = analyze(vm, module, &*expand(vm, module, definition, &mut vm.limits().reservation())?, false)?;
    let id =
        unit.definitions.keys().next_back().ok_or_else(|| vm.internal_error(format!("{definition} is no method")))?;
    Ok((Rc::new(unit), id))
}
