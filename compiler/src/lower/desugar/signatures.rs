//! Takes the signature of a method or of an anonymous function apart.

use fourtrack_lang::{Head, Name, Node, Span};
use fourtrack_runtime::Outcome;

use crate::Vm;
use crate::expand::plain_name;
use crate::syntax::{lowering_error, malformed};

#[derive(Clone, Default)]
pub struct Signature<'a> {
    /// A method's signature as it is written.
    pub whole: Option<&'a Node>,
    /// An anonymous function has none.
    pub callee: Option<&'a Node>,
    pub positional: Vec<Parameter<'a>>,
    pub keywords: Vec<Parameter<'a>>,
    /// The `where` variables, outermost first.
    pub variables: Vec<&'a Node>,
    pub result_type: Option<&'a Node>,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    /// A name, or a tuple to destructure.
    pub target: Option<&'a Node>,
    pub ty: Option<&'a Node>,
    pub default: Option<&'a Node>,
    /// It is followed by `...`.
    pub slurps: bool,
    pub span: Span,
}

impl<'a> Signature<'a> {
    pub fn of_method(vm: &Vm, node: &'a Node) -> Outcome<Signature<'a>> {
        let mut signature = Signature::default();
        let call = signature.strip_types(node, |_| true);
        let Some([callee, params @ ..]) = call.args_of(Head::Call) else { return Err(malformed(vm, call)) };
        signature.whole = Some(node);
        signature.callee = Some(callee);
        signature.add_parameters(vm, params.iter()).map(|()| signature)
    }

    pub fn of_lambda(vm: &Vm, node: &'a Node) -> Outcome<Signature<'a>> {
        let mut signature = Signature::default();
        let params = signature.strip_types(node, |params| params.is_expr(Head::Tuple));
        match params.head() {
            Some(Head::Tuple) => signature.add_parameters(vm, params.args().iter())?,
            // `(x; k = 1) -> ...` reads as a block.
            Some(Head::Block) => {
                signature.keywords =
                    params.statements().skip(1).map(|node| parameter(vm, node)).collect::<Outcome<_>>()?;
                signature.add_parameters(vm, params.statements().take(1))?;
            }
            _ => signature.add_parameters(vm, std::iter::once(params))?,
        }
        Ok(signature)
    }

    /// The `where` variables that only the types of keywords determine, as `F` in `f(; by::F) where F`.
    pub fn keyword_variables(&self) -> Vec<&'a Node> {
        let mut dispatched: Vec<&Node> =
            self.positional.iter().filter_map(|param| param.ty).chain(self.callee).collect();
        let mut by_keyword: Vec<&Node> = self.keywords.iter().filter_map(|param| param.ty).collect();
        let mut found = Vec::new();
        // A variable is also determined through the bounds of a later one.
        for &variable in self.variables.iter().rev() {
            if is_mentioned(variable, &dispatched) {
                dispatched.push(variable);
            } else if is_mentioned(variable, &by_keyword) {
                by_keyword.push(variable);
                found.insert(0, variable);
            }
        }
        found
    }

    /// The reverse of [`Signature::of_method`].
    pub fn to_syntax(&self, span: Span) -> Node {
        let keywords = Node::expr(Head::Parameters, self.keywords.iter().map(Parameter::syntax).collect(), span);
        let params = [keywords].into_iter().chain(self.positional.iter().map(Parameter::syntax));
        let call = Node::expr(Head::Call, self.callee.cloned().into_iter().chain(params).collect(), span);
        let typed =
            self.result_type.into_iter().fold(call, |call, ty| Node::expr(Head::Decl, vec![call, ty.clone()], span));
        Node::expr(Head::Where, [typed].into_iter().chain(self.variables.iter().copied().cloned()).collect(), span)
    }

    fn strip_types(&mut self, mut node: &'a Node, may_have_result: impl Fn(&Node) -> bool) -> &'a Node {
        loop {
            node = match node.as_expr() {
                Some((Head::Where, [inner, variables @ ..])) => {
                    self.variables.extend(variables);
                    inner
                }
                Some((Head::Decl, [inner, ty])) if may_have_result(inner) => {
                    self.result_type = Some(ty);
                    inner
                }
                _ => return node,
            };
        }
    }

    fn add_parameters(&mut self, vm: &Vm, params: impl Iterator<Item = &'a Node>) -> Outcome<()> {
        for node in params {
            match node.args_of(Head::Parameters) {
                Some(keywords) => {
                    self.keywords = keywords.iter().map(|node| parameter(vm, node)).collect::<Outcome<_>>()?
                }
                None => self.positional.push(parameter(vm, node)?),
            }
        }
        let fault = |param: &Parameter, message: &str| Err(lowering_error(vm, param.span, message));
        for pair in self.positional.windows(2).chain(self.keywords.windows(2)) {
            if pair[0].slurps {
                return fault(&pair[0], "only the last parameter can have `...`");
            }
        }
        for pair in self.positional.windows(2) {
            if pair[0].default.is_some_and(|default| default.is_expr(Head::Splat)) {
                return fault(&pair[0], "only the last default value can have `...`");
            }
            if pair[0].default.is_some() && pair[1].default.is_none() && !pair[1].is_variadic() {
                return fault(&pair[1], "optional positional parameters must come last");
            }
        }
        match self.keywords.iter().find(|keyword| keyword.target.and_then(Node::as_symbol).is_none()) {
            Some(keyword) => fault(keyword, "a keyword parameter needs a name"),
            None => Ok(()),
        }
    }
}

impl Parameter<'_> {
    fn syntax(&self) -> Node {
        let mut node = match (self.target, self.ty) {
            (Some(target), None) => target.clone(),
            (target, ty) => Node::expr(Head::Decl, target.into_iter().chain(ty).cloned().collect(), self.span),
        };
        if self.slurps {
            node = Node::expr(Head::Splat, vec![node], self.span);
        }
        self.default
            .into_iter()
            .fold(node, |node, default| Node::expr(Head::Kw, vec![node, default.clone()], self.span))
    }

    pub fn is_variadic(&self) -> bool {
        let applied = self.ty.map(|ty| ty.args_of(Head::Curly).and_then(<[Node]>::first).unwrap_or(ty));
        self.slurps || applied.and_then(Node::as_symbol).is_some_and(|name| plain_name(name) == "Vararg")
    }
}

fn parameter<'a>(vm: &Vm, whole: &'a Node) -> Outcome<Parameter<'a>> {
    let (node, default) = match whole.as_expr() {
        Some((Head::Kw | Head::Assign, [node, default])) => (node, Some(default)),
        _ => (whole, None),
    };
    let (node, slurps) = match node.args_of(Head::Splat) {
        Some([node]) => (node, true),
        _ => (node, false),
    };
    let (target, ty) = match node.args_of(Head::Decl) {
        Some([target, ty]) => (Some(target), Some(ty)),
        Some([ty]) => (None, Some(ty)),
        _ => (Some(node), None),
    };
    if target.is_some_and(|target| target.as_symbol().is_none() && !target.is_expr(Head::Tuple)) {
        return Err(lowering_error(vm, node.span, "this is not a valid name for a function's parameter"));
    }
    Ok(Parameter { target, ty, default, slurps, span: whole.span })
}

/// Whether some of these types mention a `where` variable, which may be written with its bounds.
pub fn is_mentioned(variable: &Node, types: &[&Node]) -> bool {
    let name = match variable.as_expr() {
        Some((Head::Comparison, [_, _, name, ..]) | (Head::Subtype | Head::Supertype, [name, _])) => name,
        _ => variable,
    };
    name.as_symbol().is_some_and(|name| types.iter().any(|ty| mentions(ty, |other| other == name)))
}

/// Whether a name that `is_sought` occurs anywhere in `node`.
pub fn mentions(node: &Node, is_sought: impl Fn(&Name) -> bool) -> bool {
    let mut waiting = vec![node];
    while let Some(node) = waiting.pop() {
        if node.as_symbol().is_some_and(&is_sought) {
            return true;
        }
        waiting.extend(node.args());
    }
    false
}
