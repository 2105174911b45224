//! Hygiene. Each name that a macro writes gets the number of that expansion: `tmp` becomes `#7#tmp`.
//!
//! So it can only mean a variable that the same expansion binds. If there is none, lowering takes it for the global
//! `tmp` of the macro's own module. Where a name is no variable, as in a keyword argument, lowering drops the mark.

use std::cell::{Cell, RefCell};

use fourtrack_lang::{Head, Kind, Literal, Name, Node, Span, undotted};
use fourtrack_runtime::metadata::{MetadataTracer, Traceable};
use fourtrack_runtime::{BindingId, Ledger, ModuleId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Vm;
use crate::syntax::{global_ref, is_method_definition, without_types};

/// One expansion of a macro.
#[derive(Clone, Copy)]
pub struct Mark(u32);

#[derive(Default)]
pub(crate) struct Expansions {
    /// By the number of the mark.
    all: RefCell<FxHashMap<u32, Expansion>>,
    next_mark: Cell<u32>,
    unique_numbers: Cell<u64>,
}

struct Expansion {
    /// The macro's module.
    home: ModuleId,
    /// The expansion that wrote the call.
    caller: Option<Mark>,
    /// The trace of metadata that is under way has met a name with its mark.
    is_reached: bool,
}

const BYTES_PER_EXPANSION: usize = 2 * size_of::<(u32, Expansion)>();

impl Expansions {
    /// Traces the expansion that has marked a name, if one has.
    pub fn trace_name(&self, name: &str, tracer: &mut MetadataTracer) {
        let mut all = self.all.borrow_mut();
        let mut next = split(name.trim_start_matches('.')).map(|(number, _)| Mark(number));
        while let Some(expansion) = next.and_then(|mark| all.get_mut(&mark.0)).filter(|it| !it.is_reached) {
            expansion.is_reached = true;
            expansion.home.trace(tracer);
            next = expansion.caller;
        }
    }

    /// Forgets the expansions that a trace has not reached.
    pub fn sweep(&self, ledger: &Ledger) {
        let mut all = self.all.borrow_mut();
        let dead = all.extract_if(|_, expansion| !std::mem::take(&mut expansion.is_reached)).count();
        ledger.refund(dead * BYTES_PER_EXPANSION);
    }
}

impl Mark {
    pub fn new(vm: &Vm, home: ModuleId, caller: Option<Mark>) -> Mark {
        let number = vm.expansions.next_mark.get();
        vm.expansions.next_mark.set(number.wrapping_add(1));
        vm.ledger.charge(BYTES_PER_EXPANSION);
        vm.expansions.all.borrow_mut().insert(number, Expansion { home, caller, is_reached: false });
        Mark(number)
    }

    pub fn number(self) -> u32 {
        self.0
    }

    fn from_number(vm: &Vm, number: u32) -> Option<Mark> {
        vm.expansions.all.borrow().contains_key(&number).then_some(Mark(number))
    }

    pub fn from_node(vm: &Vm, node: &Node) -> Option<Mark> {
        let &Literal::Int64(number) = node.as_literal()? else { return None };
        Mark::from_number(vm, number.try_into().ok()?)
    }

    pub fn home(self, vm: &Vm) -> ModuleId {
        vm.expansions.all.borrow()[&self.0].home
    }

    pub fn caller(self, vm: &Vm) -> Option<Mark> {
        vm.expansions.all.borrow()[&self.0].caller
    }

    /// Marks a name. The dot of an operator stays in front.
    pub fn apply(self, name: &str, span: Span) -> Node {
        match (name, undotted(name)) {
            ("end" | "begin" | "new" | "ccall" | "_", _) => Node::symbol(name, span),
            (_, Some(operator)) => Node::symbol(format!(".#{}#{operator}", self.0), span),
            _ => Node::symbol(format!("#{}#{name}", self.0), span),
        }
    }

    /// Replaces the names that the expansion treats as globals. As in Julia, one that it declares belongs to the calling
    /// module. One that it updates, or a function whose definition is the whole expansion, belongs to the macro's.
    /// In code that `is_shown`, the first kind are bare names.
    pub fn settle_globals(self, vm: &Vm, caller: ModuleId, mut result: Node, is_shown: bool) -> Node {
        let own =
            |node: &Node| node.as_symbol().filter(|name| split(name).is_some_and(|(mark, _)| mark == self.0)).cloned();
        let mut owners: FxHashMap<Name, ModuleId> = FxHashMap::default();
        if is_method_definition(&result) {
            owners.extend(without_types(&result.args()[0]).args().first().and_then(own).zip(Some(self.home(vm))));
        }
        let mut waiting = vec![(&result, None)];
        while let Some((node, owner)) = waiting.pop() {
            owners.extend(owner.and_then(|owner| Some((own(node)?, owner))));
            waiting.extend(node.args().iter().enumerate().map(|(index, arg)| match node.head() {
                Some(Head::Global) => (arg, Some(caller)),
                Some(Head::Tuple | Head::Parameters | Head::Const) => (arg, owner),
                Some(Head::Update(_)) if index == 0 => (arg, owner.map(|_| self.home(vm))),
                _ => (arg, owner.filter(|_| index == 0)),
            }));
        }
        if !owners.is_empty() {
            let is_definition = is_method_definition(&result);
            replace_names(&mut result, |name, span| match *owners.get(name)? {
                module if is_shown && module == caller && !is_definition => Some(Node::symbol(plain_name(name), span)),
                module => Some(global_ref(vm, vm.binding_of(module, vm.symbol(plain_name(name))), span)),
            });
        }
        result
    }

    /// In a method that the expansion defines, its own use of a name means the parameter that it has escaped under that
    /// name. `signature` is as the macro wrote it.
    pub fn share_escaped_parameters(self, vm: &Vm, signature: &Node, definition: &mut Node) {
        let mut escaped = FxHashSet::default();
        let mut waiting: Vec<&Node> = without_types(signature).args().iter().skip(1).collect();
        while let Some(node) = waiting.pop() {
            match node.as_expr() {
                Some((Head::Escape, [name])) => escaped.extend(name.as_symbol().map(|name| &**name)),
                Some((Head::Parameters, keywords)) => waiting.extend(keywords),
                Some((Head::Kw | Head::Decl, [name, _]) | (Head::Splat, [name])) => waiting.push(name),
                _ => {}
            }
        }
        if !escaped.is_empty() {
            replace_names(definition, |name, span| {
                let (_, plain) = split(name).filter(|&(mark, plain)| mark == self.0 && escaped.contains(plain))?;
                Some(self.caller(vm).map_or_else(|| Node::symbol(plain, span), |caller| caller.apply(plain, span)))
            });
        }
    }
}

fn replace_names(code: &mut Node, replacement: impl Fn(&Name, Span) -> Option<Node>) {
    let mut waiting = vec![code];
    while let Some(node) = waiting.pop() {
        if let Some(replaced) = node.as_symbol().and_then(|name| replacement(name, node.span)) {
            *node = replaced;
        } else if let Kind::Expr(_, args) = &mut node.kind {
            waiting.extend(args);
        }
    }
}

fn split(name: &str) -> Option<(u32, &str)> {
    let (number, plain) = name.strip_prefix('#')?.split_once('#')?;
    Some((number.parse().ok()?, plain))
}

/// A name as the macro spelled it.
pub fn plain_name(name: &str) -> &str {
    split(name).map_or(name, |(_, plain)| plain)
}

/// The global that a marked name means if its expansion doesn't bind it.
pub fn home_of(vm: &Vm, name: &str) -> Option<BindingId> {
    let (number, plain) = split(name)?;
    Some(vm.binding_of(Mark::from_number(vm, number)?.home(vm), vm.symbol(plain)))
}

/// A number that this engine has not handed out before.
pub fn unique_number(vm: &Vm) -> u64 {
    let counter = &vm.expansions.unique_numbers;
    counter.set(counter.get() + 1);
    counter.get()
}

pub fn gensym(vm: &Vm, tag: Option<&str>) -> Symbol {
    let number = unique_number(vm);
    vm.symbol(&tag.map_or_else(|| format!("##{number}"), |tag| format!("##{tag}#{number}")))
}
