//! Walks a syntax tree. This file has the choice by head, and the expressions and control flow.

use fourtrack_lang::{Head, Kind, Node, Span, normalize, undotted};

use super::scopes::Binding;
use super::{DefinitionId, DefinitionKind, Index, Module, Occurrence, OccurrenceId, Reference, Scope, ScopeId, Value};

/// What is known about a value is dropped if it gets more nested than this.
const DEEPEST_VALUE: u32 = 16;

pub(super) struct Walker<'a> {
    pub text: &'a str,
    pub index: Index,
    pub scope: ScopeId,
    pub container: Option<DefinitionId>,
    /// The top-level statement at hand.
    pub statement: Span,
    /// The scope around the quote at hand, in which a `$` is evaluated.
    pub unquoted: Option<ScopeId>,
    /// The assignments, whose variables are known only when all declarations are.
    pub assignments: Vec<DefinitionId>,
}

pub(super) fn index(tree: &Node, text: &str) -> Index {
    let scope = Scope { module: 0, parent: None, names: Default::default() };
    let index = Index { modules: vec![Module::default()], scopes: vec![scope], ..Index::default() };
    let statement = tree.span;
    let mut walker = Walker { text, index, scope: 0, container: None, statement, unquoted: None, assignments: vec![] };
    walker.top_level(tree);
    walker.resolve_names();
    walker.index
}

impl Walker<'_> {
    pub fn top_level(&mut self, block: &Node) {
        for statement in block.statements() {
            self.statement = statement.span;
            self.expr(statement);
        }
    }

    pub fn exprs(&mut self, nodes: &[Node]) {
        for node in nodes {
            self.expr(node);
        }
    }

    pub fn expr(&mut self, node: &Node) -> Option<Value> {
        let Kind::Expr(head, args) = &node.kind else {
            if matches!(&node.kind, Kind::QuoteNode(quoted) if quoted.is_symbol("export")) {
                self.module().exports_unknown = true;
            }
            let name = node.as_symbol()?;
            self.note_evaluator(name);
            return Some(Value::Name(self.mention(undotted(name).unwrap_or(name), node.span, Reference::Global)));
        };
        let is_shallow = node.height() <= DEEPEST_VALUE;
        match (head, &args[..]) {
            (Head::Call, [callee, arguments @ ..]) => return self.call(callee, arguments),
            (Head::Dot, [owner, member]) => return self.member(owner, member),
            (Head::Decl, [value, ty]) => {
                self.expr(value);
                return self.instance_of(ty);
            }
            (Head::Curly, [applied, parameters @ ..]) => {
                let applied = self.expr(applied);
                self.exprs(parameters);
                return applied;
            }
            (Head::Ref, [collection, indices @ ..]) => {
                let collection = self.expr(collection);
                self.arguments(indices);
                return Some(Value::Element(Box::new(collection.filter(|_| is_shallow)?)));
            }
            (Head::Vect | Head::Comprehension, [first, others @ ..]) => {
                let first = self.expr(first);
                self.exprs(others);
                return Some(Value::Collection(Box::new(first.filter(|_| is_shallow)?)));
            }
            (Head::Tuple, items) => return self.tuple(items),
            (Head::Generator, [element, ranges @ ..]) => return self.loop_over(ranges, element),
            (Head::Assign | Head::Function | Head::Macro | Head::Lambda, _) => return self.definition(node),
            (Head::Update(_), [target, value]) => {
                self.expr(value);
                self.pattern(target, Binding::ASSIGNED, None, node.span);
            }
            (Head::Const | Head::Global | Head::Local, _) => self.declaration(node, Binding::ASSIGNED),
            (Head::Struct | Head::Abstract | Head::Primitive, _) => self.type_definition(node),
            (Head::Where, [body, variables @ ..]) => {
                return self.scoped(|walker| {
                    walker.type_variables(variables);
                    walker.expr(body)
                });
            }
            (Head::For, [ranges, body]) => {
                self.loop_over(items_of(ranges), body);
            }
            (Head::While, [condition, body]) => {
                self.expr(condition);
                self.scoped(|walker| walker.expr(body));
            }
            (Head::Let, [bindings, body]) => self.let_block(items_of(bindings), body),
            (Head::Try, [body, variable, handler, others @ ..]) => self.try_block(body, variable, handler, others),
            (Head::If | Head::ElseIf | Head::And | Head::Or, [condition, branches @ ..]) => {
                self.conditional(node.span, condition, branches);
            }
            (Head::MacroCall, [name, _, arguments @ ..]) => self.macro_call(node, name, arguments),
            (Head::Quote, _) => self.quote(node.span, args),
            (Head::Interpolate, _) if let Some(outside) = self.unquoted.take() => {
                self.within(outside, |walker| walker.exprs(args));
                self.unquoted = Some(outside);
            }
            (Head::Module | Head::Import | Head::Using | Head::Export | Head::Public, _) => self.module_statement(node),
            _ => self.exprs(args),
        }
        None
    }

    pub fn mention(&mut self, name: &str, span: Span, reference: Reference) -> OccurrenceId {
        let written = normalize(self.text.get(span.range()).unwrap_or_default());
        let is_fixed = written.trim_start_matches('@') != name.trim_start_matches('@');
        self.index.occurrences.push(Occurrence { name: name.into(), span, scope: self.scope, reference, is_fixed });
        self.index.occurrences.len() - 1
    }

    /// Walks a name that is also a keyword or a field, as in `f(; name)`.
    pub fn fixed(&mut self, walk: impl FnOnce(&mut Self)) {
        let first = self.index.occurrences.len();
        walk(self);
        if let Some(occurrence) = self.index.occurrences.get_mut(first) {
            occurrence.is_fixed = true;
        }
    }

    fn call(&mut self, callee: &Node, arguments: &[Node]) -> Option<Value> {
        if callee.is_symbol("include") && self.include(arguments) {
            self.mention("include", callee.span, Reference::Global);
            return None;
        }
        // The `*` of `2x` is not written.
        let is_written = !callee.is_symbol("*") || callee.span.range().len() == 1;
        let value = if is_written { self.instance_of(callee) } else { None };
        self.arguments(arguments);
        value
    }

    /// Walks a type or a function, and gives what it makes.
    pub fn instance_of(&mut self, maker: &Node) -> Option<Value> {
        if let Some([applied, element, others @ ..]) = maker.args_of(Head::Curly)
            && let Some(name) = applied.as_symbol()
            && (name.ends_with("Vector") || name.ends_with("Array") || name.ends_with("Matrix") || &**name == "Set")
        {
            self.expr(applied);
            let element = self.instance_of(element.args_of(Head::Subtype).and_then(<[Node]>::last).unwrap_or(element));
            self.exprs(others);
            return Some(Value::Collection(Box::new(element.filter(|_| maker.height() <= DEEPEST_VALUE)?)));
        }
        match self.expr(maker)? {
            Value::Name(name) => Some(Value::MadeBy(name)),
            _ => None,
        }
    }

    fn arguments(&mut self, arguments: &[Node]) {
        for argument in arguments {
            match argument.as_expr() {
                Some((Head::Kw, [_, value])) => drop(self.expr(value)),
                Some((Head::Parameters, keywords)) => {
                    for keyword in keywords {
                        match keyword.as_symbol() {
                            Some(_) => self.fixed(|walker| drop(walker.expr(keyword))),
                            None => self.arguments(std::slice::from_ref(keyword)),
                        }
                    }
                }
                _ => drop(self.expr(argument)),
            }
        }
    }

    fn member(&mut self, owner: &Node, member: &Node) -> Option<Value> {
        let owner = self.expr(owner);
        let name = match (&member.kind, member.args()) {
            (Kind::QuoteNode(name), _) => name,
            (Kind::Expr(Head::Quote, _), [name]) => name,
            (_, arguments) => {
                self.arguments(arguments);
                return None;
            }
        };
        let Some(text) = name.as_symbol() else { return self.expr(name).and(None) };
        self.note_evaluator(text);
        Some(Value::Name(self.mention(text, name.span, Reference::Member(owner))))
    }

    fn tuple(&mut self, items: &[Node]) -> Option<Value> {
        let mut fields = Vec::new();
        let outer = self.container.take();
        for item in items {
            let keywords = item.args_of(Head::Parameters);
            for item in keywords.unwrap_or(std::slice::from_ref(item)) {
                match item.as_expr() {
                    Some((Head::Assign | Head::Kw, [name, value])) => {
                        let value = self.expr(value);
                        fields.extend(self.field(name, value, item.span));
                    }
                    None if keywords.is_some() && item.as_symbol().is_some() => {
                        // The name occurs twice: as the field, and then as the variable.
                        let value = Some(Value::Name(self.index.occurrences.len() + 1));
                        fields.extend(self.field(item, value, item.span));
                        self.fixed(|walker| drop(walker.expr(item)));
                    }
                    _ => drop(self.expr(item)),
                }
            }
        }
        self.container = outer;
        (!fields.is_empty()).then_some(Value::Record(fields))
    }

    fn loop_over(&mut self, ranges: &[Node], body: &Node) -> Option<Value> {
        let (ranges, filter) = match ranges {
            [only] if let Some([filter, ranges @ ..]) = only.args_of(Head::Filter) => (ranges, Some(filter)),
            _ => (ranges, None),
        };
        self.within(self.scope, |walker| {
            for range in ranges {
                let [variable, items] = range.args_of(Head::Assign)? else { return None };
                let element = walker.expr(items).map(|items| Value::Element(Box::new(items)));
                walker.open_scope();
                match variable.args_of(Head::Outer) {
                    Some(outer) => walker.exprs(outer),
                    None => walker.pattern(variable, Binding::local(DefinitionKind::Variable), element, range.span),
                }
            }
            filter.map(|filter| walker.expr(filter));
            walker.expr(body)
        })
    }

    fn let_block(&mut self, bindings: &[Node], body: &Node) {
        let local = Binding::local(DefinitionKind::Variable);
        self.scoped(|walker| {
            for binding in bindings {
                match binding.args_of(Head::Assign) {
                    Some([target, value]) if !super::definitions::is_signature(target) => {
                        let value = walker.expr(value);
                        walker.open_scope();
                        walker.pattern(target, local, value, binding.span);
                    }
                    _ => walker.declaration(binding, local),
                }
            }
            walker.expr(body);
        });
    }

    fn try_block(&mut self, body: &Node, variable: &Node, handler: &Node, others: &[Node]) {
        self.scoped(|walker| walker.expr(body));
        self.scoped(|walker| {
            walker.pattern(variable, Binding::local(DefinitionKind::Variable), None, variable.span);
            walker.expr(handler)
        });
        for block in others {
            self.scoped(|walker| walker.expr(block));
        }
    }

    fn conditional(&mut self, span: Span, condition: &Node, branches: &[Node]) {
        let first = self.index.occurrences.len();
        self.expr(condition);
        let asks_what_exists =
            |it: &Occurrence| matches!(&*it.name, "VERSION" | "isdefined" | "isdefinedglobal" | "@isdefined");
        if self.index.occurrences[first..].iter().any(asks_what_exists) {
            self.index.tentative.push(span);
        }
        self.exprs(branches);
    }
}

/// The ranges of a loop, or the bindings of a `let`.
fn items_of(header: &Node) -> &[Node] {
    header.args_of(Head::Block).unwrap_or(std::slice::from_ref(header))
}
