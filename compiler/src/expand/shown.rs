//! Expanded code as `macroexpand` gives it. Macros take that apart, so it has the shapes that Julia's has.

use fourtrack_lang::{Head, Kind, Literal, Node, Span, undotted};
use fourtrack_runtime::{Outcome, Symbol};
use rustc_hash::FxHashSet;

use super::{home_of, plain_name};
use crate::Vm;
use crate::syntax::{defined_name, global_ref, is_method_definition, other, other_head, without_types};

/// Marked names that aren't `bound` become `GlobalRef`s, and those that are no variables lose their marks.
pub fn as_shown(vm: &Vm, node: &Node, bound: &FxHashSet<Symbol>) -> Outcome<Node> {
    Shown { vm, bound, unmarked: names_without_marks(node) }.code(node)
}

/// The keyword parameters and the types that some code defines. Callers must be able to spell them.
fn names_without_marks(code: &Node) -> FxHashSet<&str> {
    let mut named = Vec::new();
    let mut waiting = vec![code];
    while let Some(node) = waiting.pop() {
        if matches!(node.head(), Some(Head::Struct | Head::Abstract | Head::Primitive)) {
            named.extend(defined_name(node));
        }
        let params = signature_of(node).map_or(&[][..], |signature| without_types(signature).args());
        for keyword in params.iter().filter_map(|param| param.args_of(Head::Parameters)).flatten() {
            let declared = keyword.args_of(Head::Kw).and_then(<[Node]>::first).unwrap_or(keyword);
            named.push(without_types(declared));
        }
        waiting.extend(node.args());
    }
    named.into_iter().filter_map(|name| Some(&**name.as_symbol()?)).collect()
}

fn signature_of(node: &Node) -> Option<&Node> {
    node.args()
        .first()
        .filter(|_| matches!(node.head(), Some(Head::Function | Head::Lambda)) || is_method_definition(node))
}

struct Shown<'a> {
    vm: &'a Vm,
    bound: &'a FxHashSet<Symbol>,
    unmarked: FxHashSet<&'a str>,
}

impl Shown<'_> {
    fn code(&self, node: &Node) -> Outcome<Node> {
        self.vm.check_stack()?;
        let Kind::Expr(head, args) = &node.kind else { return Ok(self.leaf(node)) };
        if let (Some("annotated"), [annotation, code]) = (other_head(node), &args[..])
            && let Kind::QuoteNode(word) = &annotation.kind
            && !word.is_symbol("primitive")
        {
            return self.code(code).map(|code| annotated(word, code));
        }
        let part = |(index, arg): (usize, &Node)| match (head, index) {
            (_, 0) if signature_of(node).is_some() => self.signature(arg),
            (Head::Assign, 0) if let Some(targets) = arg.args_of(Head::Tuple) => {
                self.each(arg, targets, Self::signature)
            }
            (Head::Struct, 2) => self.each(arg, arg.args(), Self::member),
            (Head::Tuple, _) => self.argument(arg),
            (Head::Call | Head::Ref, _) if !arg.is_expr(Head::Assign) => self.argument(arg),
            _ => self.code(arg),
        };
        Ok(Node::expr(head.clone(), args.iter().enumerate().map(part).collect::<Outcome<_>>()?, node.span))
    }

    fn leaf(&self, node: &Node) -> Node {
        let Some(name) = node.as_symbol() else { return node.clone() };
        match (undotted(name), home_of(self.vm, name)) {
            _ if self.unmarked.contains(&**name) => plain(node),
            _ if self.bound.contains(&self.vm.symbol(name)) => node.clone(),
            (Some(operator), _) => Node::symbol(format!(".{}", plain_name(operator)), node.span),
            (None, home) => home.map_or_else(|| node.clone(), |home| global_ref(self.vm, home, node.span)),
        }
    }

    /// `node` with other arguments, which `show` makes of `args`.
    fn each(&self, node: &Node, args: &[Node], show: impl Fn(&Self, &Node) -> Outcome<Node>) -> Outcome<Node> {
        self.vm.check_stack()?;
        let Some(head) = node.head() else { return Ok(self.leaf(node)) };
        Ok(Node::expr(head.clone(), args.iter().map(|arg| show(self, arg)).collect::<Outcome<_>>()?, node.span))
    }

    /// What stands before a `=` here is a variable.
    fn signature(&self, node: &Node) -> Outcome<Node> {
        match node.as_expr() {
            Some((Head::Kw | Head::Assign, args)) => self.each(node, args, Self::code),
            _ => self.each(node, node.args(), Self::signature),
        }
    }

    /// What stands before a `=` here is a keyword or the name of a field.
    fn argument(&self, node: &Node) -> Outcome<Node> {
        match node.as_expr() {
            Some((head @ (Head::Kw | Head::Assign), [name, value])) if name.as_symbol().is_some() => {
                Ok(Node::expr(head.clone(), vec![plain(name), self.code(value)?], node.span))
            }
            Some((Head::Parameters, keywords)) => {
                self.each(node, keywords, |shown, keyword| match keyword.as_symbol() {
                    Some(name) if plain_name(name) != &**name => {
                        Ok(Node::expr(Head::Kw, vec![plain(keyword), shown.leaf(keyword)], keyword.span))
                    }
                    _ => shown.argument(keyword),
                })
            }
            _ => self.code(node),
        }
    }

    /// A field of a struct, or code among its fields.
    fn member(&self, node: &Node) -> Outcome<Node> {
        match node.as_expr() {
            None => Ok(plain(node)),
            Some((Head::Decl, [name, ty])) => Ok(Node::expr(Head::Decl, vec![plain(name), self.code(ty)?], node.span)),
            Some((Head::Const | Head::Block, members)) => self.each(node, members, Self::member),
            _ => self.code(node),
        }
    }
}

fn plain(node: &Node) -> Node {
    node.as_symbol().map_or_else(|| node.clone(), |name| Node::symbol(plain_name(name), node.span))
}

/// A definition with its annotation in its body. Other code goes without.
fn annotated(word: &Node, code: Node) -> Node {
    let (Some(head), [signature, body], true) = (code.head(), code.args(), signature_of(&code).is_some()) else {
        return code;
    };
    let span = body.span;
    let statements = match word.is_symbol("generated") {
        true => vec![only_generated(body.clone(), span)],
        false => {
            let rest = body.args_of(Head::Block).unwrap_or(std::slice::from_ref(body));
            std::iter::once(other("meta", vec![word.clone()], span)).chain(rest.iter().cloned()).collect()
        }
    };
    Node::expr(head.clone(), vec![signature.clone(), Node::expr(Head::Block, statements, span)], code.span)
}

fn only_generated(generator: Node, span: Span) -> Node {
    let marker = other("meta", vec![Node::symbol("generated_only", span)], span);
    let returning = Node::expr(Head::Return, vec![Node::literal(Literal::Nothing, span)], span);
    let otherwise = Node::expr(Head::Block, vec![marker, returning], span);
    Node::expr(Head::If, vec![other("generated", Vec::new(), span), generator, otherwise], span)
}
