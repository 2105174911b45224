//! Shows the parameters of a method. Their names, and the aliases of their types, are read from its source when someone
//! asks, so no method has to keep them.

use fourtrack_lang::{FileId, Head, Node, Span, parse};
use fourtrack_runtime::types::TypeKind;
use fourtrack_runtime::{Runtime, Symbol, Type};

/// A longer type is shown as it was written, where it may have an alias.
const LONGEST_TYPE: usize = 40;
/// A longer definition is not parsed for this.
const LONGEST_DEFINITION: usize = 64 << 10;

/// The text of each parameter, and its place in the signature, where the callee has 0.
/// `span` is the method's definition.
pub fn parameter_texts(rt: &Runtime, name: Symbol, signature: Type, span: Span, names: bool) -> Vec<(usize, String)> {
    let source = rt.sources.borrow().slice(span).filter(|text| text.len() <= LONGEST_DEFINITION).map(str::to_owned);
    let source = source.unwrap_or_default();
    let tree = parse(FileId(0), &source).ok();
    let list = tree.as_ref().and_then(|tree| parameter_list(tree.statements().next()?)).unwrap_or_default();
    let mut written = list.iter().filter(|node| !node.is_expr(Head::Parameters)).map(|node| parameter(node, &source));

    let (variables, types) = rt.types.signature_params(signature);
    // A free variable is shown with its bounds, which the `where` has already.
    let shorten = |text: String, &variable: &Type| match rt.types.kind(variable) {
        TypeKind::Var { name, .. } => text.replace(&rt.type_text(variable), rt.text(*name)),
        _ => text,
    };
    let text = |(at, &ty): (usize, &Type)| {
        let (ty, dots) = match *rt.types.kind(ty) {
            TypeKind::Vararg { element, count: None } => (element, "..."),
            _ => (ty, ""),
        };
        let (name, alias) = written.next().unwrap_or_default();
        let full = variables.iter().rev().fold(rt.type_text(ty), shorten);
        let shown = alias.filter(|alias| full.len() > LONGEST_TYPE && alias.len() < full.len()).unwrap_or(&full);
        match name.filter(|_| names) {
            Some(name) if ty == Type::ANY => (at, format!("{name}{dots}")),
            name => (at, format!("{}::{shown}{dots}", name.unwrap_or_default())),
        }
    };
    // A macro's first two parameters are not written.
    let hidden = if rt.text(name).starts_with('@') { 3 } else { 1 };
    types.iter().enumerate().skip(hidden).map(text).collect()
}

fn parameter_list(definition: &Node) -> Option<&[Node]> {
    let (Head::Function | Head::Macro | Head::Assign | Head::Lambda, [header, _]) = definition.as_expr()? else {
        return None;
    };
    let mut header = header;
    loop {
        header = match header.as_expr() {
            Some((Head::Call, [_, parameters @ ..]) | (Head::Tuple, parameters)) => return Some(parameters),
            _ if definition.is_expr(Head::Lambda) && !header.is_expr(Head::Where) => {
                return Some(std::slice::from_ref(header));
            }
            Some((Head::Where | Head::Decl, [inner, ..])) => inner,
            _ => return None,
        };
    }
}

/// Its name, and the text of its type.
fn parameter<'a>(mut node: &'a Node, text: &'a str) -> (Option<&'a str>, Option<&'a str>) {
    let mut type_text = None;
    loop {
        node = match node.as_expr() {
            Some((Head::Kw | Head::Assign | Head::Splat, [inner, ..]) | (Head::MacroCall, [_, _, inner])) => inner,
            Some((Head::Decl, [first, rest @ ..])) => {
                let ty = rest.first().unwrap_or(first);
                type_text =
                    text.get(ty.span.range()).filter(|text| !text.contains('\n') && !text.starts_with("Vararg"));
                if rest.is_empty() {
                    break;
                }
                first
            }
            _ => break,
        };
    }
    (node.as_symbol().map(|name| &**name), type_text)
}
