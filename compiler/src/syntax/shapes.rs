//! Recognizes the shapes of syntax that expansion, lowering and top-level evaluation all need to know.

use fourtrack_lang::{Head, Kind, Node, Span};

/// An `Expr` whose head the parser never makes.
pub fn other(head: &str, args: Vec<Node>, span: Span) -> Node {
    Node::expr(Head::Other(head.into()), args, span)
}

pub fn other_head(node: &Node) -> Option<&str> {
    match node.head()? {
        Head::Other(name) => Some(name),
        _ => None,
    }
}

/// Whether the parser has made this call of a docstring or a command, whose text is then the place of its name too.
/// Scripts see that name as `Core`'s, so that it means the same in any module.
pub(super) fn is_unwritten_macro_call(node: &Node) -> bool {
    matches!(node.args_of(Head::MacroCall), Some([name, _, text, ..])
        if (name.is_symbol("@doc") || name.is_symbol("@cmd")) && name.span == text.span && !name.span.is_none())
}

/// A signature without its `where` clauses and its result type.
pub fn without_types(mut signature: &Node) -> &Node {
    while let Kind::Expr(Head::Where, args) | Kind::Expr(Head::Decl, args) = &signature.kind {
        match &args[..] {
            [inner, _, ..] => signature = inner,
            [inner] if signature.is_expr(Head::Where) => signature = inner,
            _ => break,
        }
    }
    signature
}

/// Whether this defines a method of a named function, in the long or the short form.
pub fn is_method_definition(node: &Node) -> bool {
    matches!(node.as_expr(), Some((Head::Function | Head::Assign, [signature, _])) if without_types(signature).is_expr(Head::Call))
}

/// The name, perhaps qualified, that a definition or a signature is about.
pub fn defined_name(mut node: &Node) -> Option<&Node> {
    loop {
        node = match node.as_expr() {
            None | Some((Head::Dot, _)) => return Some(node),
            Some((Head::Struct | Head::Module, [_, name, ..])) => name,
            Some((Head::Block, _)) => node.statements().next()?,
            Some((Head::Other(head), [_, inner])) if &**head == "annotated" => inner,
            Some((Head::Call, [callee, ..])) if callee.is_expr(Head::Decl) => callee.args().last()?,
            Some((head, [first, ..])) if leads_to_name(head) => first,
            Some(_) => return None,
        };
    }
}

fn leads_to_name(head: &Head) -> bool {
    use Head::*;
    matches!(head, Function | Macro | Assign | Const | Global | Abstract | Primitive)
        || matches!(head, Call | Where | Decl | Curly | Subtype)
}
