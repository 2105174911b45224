//! Walks assignments, declarations, and the definitions of functions and types.

use fourtrack_lang::{Head, Literal, Node, Span};

use super::scopes::{Binding, Reach};
use super::walk::Walker;
use super::{DefinitionId, DefinitionKind, Reference, Signature, Value};

/// A function's header, taken apart.
struct Header<'a> {
    /// The call, or the parameters of an anonymous function.
    core: &'a Node,
    result: Option<&'a Node>,
    variables: Vec<&'a [Node]>,
}

impl Header<'_> {
    fn of(node: &Node) -> Header<'_> {
        let mut header = Header { core: node, result: None, variables: Vec::new() };
        loop {
            header.core = match header.core.as_expr() {
                Some((Head::Where, [inner, variables @ ..])) => {
                    header.variables.push(variables);
                    inner
                }
                Some((Head::Decl, [inner, result])) if matches!(inner.head(), Some(Head::Call | Head::Where)) => {
                    header.result = Some(result);
                    inner
                }
                _ => return header,
            };
        }
    }
}

pub fn is_signature(node: &Node) -> bool {
    Header::of(node).core.is_expr(Head::Call)
}

/// The positional parameters and the keywords in a list.
fn split_parameters(list: &[Node]) -> (&[Node], &[Node]) {
    match list {
        [first, positional @ ..] if first.is_expr(Head::Parameters) => (positional, first.args()),
        _ => (list, &[]),
    }
}

pub fn string_of(node: &Node) -> Option<String> {
    match node.as_literal()? {
        Literal::String(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
        _ => None,
    }
}

impl Walker<'_> {
    /// An assignment, a `function`, a `macro` or a `->`.
    pub fn definition(&mut self, node: &Node) -> Option<Value> {
        self.definition_as(node, Binding::ASSIGNED)
    }

    fn definition_as(&mut self, node: &Node, binding: Binding) -> Option<Value> {
        match node.as_expr()? {
            (Head::Assign, [alias, value]) if let Some([name, variables @ ..]) = alias.args_of(Head::Curly) => {
                self.pattern(name, Binding { kind: DefinitionKind::Type, ..binding }, None, node.span);
                self.scoped(|walker| {
                    walker.type_variables(variables);
                    walker.expr(value)
                })
            }
            (Head::Assign, [target, value]) if !is_signature(target) => {
                // The target comes first, so that a docstring finds it.
                let first = self.index.definitions.len();
                self.pattern(target, binding, None, node.span);
                let is_plain = target.as_symbol().is_some();
                let value = self.expr(value);
                if is_plain {
                    self.index.definitions[first].value.clone_from(&value);
                }
                value
            }
            (_, [header, body @ ..]) => {
                self.function(node, &Header::of(header), body, binding.reach);
                None
            }
            _ => None,
        }
    }

    /// `const`, `global` or `local`, or what follows one.
    pub fn declaration(&mut self, node: &Node, binding: Binding) {
        let inner = match node.head() {
            Some(Head::Const) => Binding { kind: DefinitionKind::Constant, ..binding },
            Some(Head::Global) => Binding { reach: Reach::Global, ..binding },
            Some(Head::Local) => Binding { reach: Reach::Local, ..binding },
            Some(Head::Assign | Head::Function) => return drop(self.definition_as(node, binding)),
            Some(Head::Update(_)) if let [target, value] = node.args() => {
                self.pattern(target, binding, None, node.span);
                return drop(self.expr(value));
            }
            _ => return self.pattern(node, binding, None, node.span),
        };
        for part in node.args() {
            self.declaration(part, inner);
        }
    }

    fn function(&mut self, node: &Node, header: &Header, body: &[Node], reach: Reach) {
        let (callee, parameters) = match header.core.as_expr() {
            Some((Head::Call, [callee, parameters @ ..])) => (Some(callee), parameters),
            _ if body.is_empty() => (Some(header.core), &[][..]),
            Some((Head::Tuple | Head::Block, parameters)) => (None, parameters),
            _ => (None, std::slice::from_ref(header.core)),
        };
        let (positional, keywords) = split_parameters(parameters);
        let id = callee.and_then(|callee| self.function_name(node, callee, reach));
        let outer = self.container;
        self.container = id.or(outer);
        let result = self.scoped(|walker| {
            for variables in &header.variables {
                walker.type_variables(variables);
            }
            match callee.and_then(|callee| Some((callee, callee.as_expr()?))) {
                Some((callee, (Head::Decl, _))) => walker.parameter(callee),
                Some((_, (Head::Curly, [_, type_parameters @ ..]))) => walker.exprs(type_parameters),
                _ => {}
            }
            for parameter in positional {
                walker.parameter(parameter);
            }
            for keyword in keywords {
                let first = walker.index.definitions.len();
                walker.parameter(keyword);
                if let Some(definition) = walker.index.definitions.get(first) {
                    walker.index.occurrences[definition.occurrence].is_fixed = true;
                }
            }
            let declared = header.result.and_then(|result| walker.instance_of(result));
            declared.or(body.first().and_then(|body| walker.body(body)))
        });
        self.container = outer;
        let (Some(id), Some(callee)) = (id, callee) else { return };
        let spans = |nodes: &[Node]| nodes.iter().map(|node| node.span).collect();
        let rest = Span { start: header.core.span.end, ..node.args()[0].span };
        let signature =
            Signature { callee: callee.span, positional: spans(positional), keywords: spans(keywords), rest };
        let definition = &mut self.index.definitions[id];
        definition.signature = (!body.is_empty()).then_some(signature);
        definition.value = result;
        definition.is_hygienic = node.is_expr(Head::Macro) && super::macros::is_hygienic(positional, body);
    }

    /// Gives what the last statement tells about the result.
    fn body(&mut self, body: &Node) -> Option<Value> {
        let Some([earlier @ .., last]) = body.args_of(Head::Block) else { return self.expr(body) };
        self.exprs(earlier);
        self.expr(last.args_of(Head::Return).and_then(<[Node]>::first).unwrap_or(last))
    }

    fn function_name(&mut self, node: &Node, callee: &Node, reach: Reach) -> Option<DefinitionId> {
        let name = callee.args_of(Head::Curly).and_then(<[Node]>::first).unwrap_or(callee);
        let Some(text) = name.as_symbol() else {
            let Value::Name(qualified) =
                Some(name).filter(|name| !name.is_expr(Head::Decl)).and_then(|it| self.expr(it))?
            else {
                return None;
            };
            return Some(self.define(qualified, DefinitionKind::Function, node.span));
        };
        let is_constructor = self.container.is_some_and(|outer| {
            self.index.definitions[outer].kind == DefinitionKind::Struct && self.index.name_of(outer).name == *text
        });
        Some(if node.is_expr(Head::Macro) {
            self.bind(&format!("@{text}"), name.span, Binding::global(DefinitionKind::Macro), node.span)
        } else {
            let reach = if is_constructor { Reach::Global } else { reach };
            self.bind(text, name.span, Binding { reach, kind: DefinitionKind::Function }, node.span)
        })
    }

    fn parameter(&mut self, node: &Node) {
        let binding = Binding::local(DefinitionKind::Parameter);
        match node.as_expr() {
            Some((Head::Kw | Head::Assign, [name, default])) => {
                self.pattern(name, binding, None, node.span);
                self.expr(default);
            }
            _ => self.pattern(node, binding, None, node.span),
        }
    }

    pub fn type_variables(&mut self, variables: &[Node]) {
        for variable in variables {
            let (name, bounds) = match variable.as_expr() {
                Some((Head::Subtype | Head::Supertype, [name, bound])) => (name, vec![bound]),
                Some((Head::Comparison, [lower, _, name, _, upper])) => (name, vec![lower, upper]),
                _ => (variable, Vec::new()),
            };
            self.pattern(name, Binding::local(DefinitionKind::TypeVariable), None, variable.span);
            for bound in bounds {
                self.expr(bound);
            }
        }
    }

    pub fn type_definition(&mut self, node: &Node) {
        let (kind, header, members) = match node.as_expr() {
            Some((Head::Struct, [_, header, body])) => (DefinitionKind::Struct, header, body.args()),
            Some((_, [header, ..])) => (DefinitionKind::Type, header, &[][..]),
            _ => return,
        };
        let (declared, supertype) =
            header.args_of(Head::Subtype).and_then(<[Node]>::split_first).unwrap_or((header, &[]));
        let (name, variables) =
            declared.args_of(Head::Curly).and_then(<[Node]>::split_first).unwrap_or((declared, &[]));
        let id = name.as_symbol().map(|text| self.bind(text, name.span, Binding::global(kind), node.span));
        if id.is_none() {
            self.expr(name);
        }
        let outer = std::mem::replace(&mut self.container, id);
        self.scoped(|walker| {
            walker.type_variables(variables);
            walker.exprs(supertype);
            let mut docstring = None;
            for member in members.iter().filter(|member| !member.is_line()) {
                if let Some(field) = walker.struct_member(member, member.span) {
                    walker.index.definitions[field].docstring = docstring;
                }
                docstring = string_of(member);
            }
        });
        self.container = outer;
    }

    /// Gives the field, if it is one.
    fn struct_member(&mut self, member: &Node, span: Span) -> Option<DefinitionId> {
        match member.as_expr() {
            None => self.field(member, None, span),
            Some((Head::Decl, [name, ty])) => {
                let value = self.instance_of(ty);
                self.field(name, value, span)
            }
            Some((Head::Const, [field])) => self.struct_member(field, span),
            Some((Head::MacroCall, [name, _, field])) if name.is_symbol("@atomic") => self.struct_member(field, span),
            // `@kwdef` allows defaults.
            Some((Head::Assign, [field, default])) if !is_signature(field) => {
                let field = self.struct_member(field, span);
                self.expr(default);
                field
            }
            _ => self.expr(member).and(None),
        }
    }

    /// A field of a struct or a named tuple. Not all of its uses can be found, so it can't be renamed.
    pub fn field(&mut self, name: &Node, value: Option<Value>, span: Span) -> Option<DefinitionId> {
        let occurrence = self.mention(name.as_symbol()?, name.span, Reference::Local(self.index.definitions.len()));
        self.index.occurrences[occurrence].is_fixed = true;
        let id = self.define(occurrence, DefinitionKind::Field, span);
        self.index.definitions[id].value = value;
        Some(id)
    }
}
