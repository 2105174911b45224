//! The macros that lowering understands itself. Each gives way to a macro of its name that the module can see.
//!
//! `Base/builtin_macros.jl` declares them as functions without methods, so that they can be imported and aliased.

use fourtrack_lang::{Head, Literal, Node, Span};
use fourtrack_runtime::library::EntryKind;
use fourtrack_runtime::{ModuleId, Outcome, Value};

use crate::Vm;
use crate::syntax::{embed, global_ref, lowering_error, other};

pub struct Call<'a> {
    pub name: &'a str,
    pub args: &'a [Node],
    pub span: Span,
    /// Where `__source__` points.
    pub place: Span,
}

/// The name of the built-in macro that a value stands for.
pub fn name_of(vm: &Vm, function: Value) -> Option<&str> {
    let declaration = vm.types.declaration(vm.types.name_of(function.ty())?);
    let name = vm.text(declaration.name);
    let is_declared = || vm.library.named(name).iter().any(|entry| entry.kind == EntryKind::Function);
    (ModuleId::from_u32(declaration.module) == ModuleId::BASE && name.starts_with('@') && is_declared()).then_some(name)
}

/// The code that a built-in macro stands for, or `None` if there is none of this name.
pub fn expand(vm: &Vm, module: ModuleId, call: &Call) -> Outcome<Option<Node>> {
    let &Call { name, args, span, place } = call;
    let word = name.trim_start_matches('@');
    let form = |head: &str| other(head, args.to_vec(), span);
    let nothing = || Node::literal(Literal::Nothing, span);
    let this_module = || embed(vm, Value::module(module), span);
    let core_call = |function: &str, args: Vec<Node>| {
        let function = global_ref(vm, vm.binding_of(ModuleId::CORE, vm.symbol(function)), span);
        Node::expr(Head::Call, std::iter::once(function).chain(args).collect(), span)
    };
    let quoted = |code: &Node| Node::expr(Head::Quote, vec![code.clone()], span);
    let inert = |code: &Node| Node::quote_node(code.clone(), span);
    Ok(Some(match (word, args) {
        ("with", [overlays @ .., body]) if !overlays.is_empty() => with(overlays, body, span),
        ("without" | "shown" | "isdefined" | "__doc__", [_]) => form(word),
        ("goto", [_]) => form("symbolicgoto"),
        ("label", [_]) => form("symboliclabel"),
        // `@doc @m` asks about the macro, and doesn't call it.
        ("doc", [subject]) if let Some([name, _]) = subject.args_of(Head::MacroCall) => {
            other(word, vec![name.clone()], span)
        }
        ("doc", [_] | [_, _]) => form(word),
        ("primitive" | "inline" | "noinline" | "generated", [code]) => {
            other("annotated", vec![Node::quote_node(Node::symbol(word, span), span), code.clone()], span)
        }
        ("generated", []) => form(word),
        ("inline" | "noinline", []) => other("meta", vec![Node::quote_node(Node::symbol(word, span), span)], span),
        ("inbounds" | "boundscheck" | "propagate_inbounds" | "nospecialize", [code]) => code.clone(),
        ("pure" | "nospecializeinfer" | "fastmath" | "polly" | "specialize", [code]) => code.clone(),
        ("assume_effects" | "constprop", [.., code]) => code.clone(),
        ("nospecialize" | "specialize", _) => nothing(),
        ("__MODULE__", []) => this_module(),
        ("__LINE__", []) => Node::literal(Literal::Int64(vm.sources.borrow().line(place).into()), span),
        ("__FILE__" | "__DIR__", []) => Node::string(source_path(vm, place, word == "__DIR__"), span),
        ("eval", [code]) => evaluation(core_call("eval", vec![this_module(), quoted(code)])),
        ("eval", [module, code]) => evaluation(core_call("eval", vec![module.clone(), quoted(code)])),
        ("macroexpand" | "macroexpand1", [code]) => {
            let recursive = Node::literal(Literal::Bool(word == "macroexpand"), span);
            core_call("expand_macros", vec![this_module(), inert(code), recursive])
        }
        ("locals", []) => form(word),
        _ => {
            return usage(word)
                .map_or(Ok(None), |usage| Err(lowering_error(vm, span, format!("`{name}` takes {usage}"))));
        }
    }))
}

fn usage(word: &str) -> Option<&'static str> {
    Some(match word {
        "with" => "one or more overlays and then the code to run",
        "goto" | "label" | "isdefined" => "one name",
        "doc" => "a docstring and a definition, or a name",
        "primitive" | "generated" | "propagate_inbounds" | "assume_effects" | "constprop" => "one definition",
        "__doc__" | "pure" | "nospecializeinfer" => "one definition",
        "without" | "shown" | "inline" | "noinline" | "inbounds" | "boundscheck" => "one expression",
        "macroexpand" | "macroexpand1" | "fastmath" | "polly" => "one expression",
        "eval" => "an expression, perhaps after a module",
        "__MODULE__" | "__LINE__" | "__FILE__" | "__DIR__" | "locals" => "no arguments",
        _ => return None,
    })
}

/// One `with` for each overlay, the last innermost.
fn with(overlays: &[Node], body: &Node, span: Span) -> Node {
    let listed =
        overlays.iter().flat_map(|overlay| overlay.args_of(Head::Tuple).unwrap_or(std::slice::from_ref(overlay)));
    let listed: Vec<&Node> = listed.collect();
    listed.into_iter().rev().fold(body.clone(), |body, overlay| other("with", vec![overlay.clone(), body], span))
}

/// Top-level code sees what its `@eval` has defined.
fn evaluation(call: Node) -> Node {
    let span = call.span;
    other("defining", vec![call], span)
}

fn source_path(vm: &Vm, place: Span, folder: bool) -> String {
    let sources = vm.sources.borrow();
    let name = sources.name(place.file);
    let path = std::path::absolute(name).unwrap_or_else(|_| name.into());
    let path = if folder { path.parent().unwrap_or(&path) } else { &path };
    path.to_string_lossy().into_owned()
}
