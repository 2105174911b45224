//! Reduces expanded syntax to terms. This file holds the builder and the choice by head; each family of syntax has its own.

mod assignment;
mod broadcast;
mod calls;
mod collections;
mod control;
mod declarations;
mod functions;
mod generated;
mod quoting;
mod signatures;
mod statements;
mod types;

use fourtrack_lang::{Head, Kind, Literal, Node, Span, undotted};
use fourtrack_runtime::{ModuleId, Outcome, Primitive, Reservation, Symbol, Thrown, Type, Value};

use super::tree::*;
use crate::Vm;
use crate::expand::plain_name;
use crate::syntax::{self, lowering_error};

/// A term, in a vector that may be half empty.
const BYTES_PER_TERM: usize = 2 * size_of::<(Term, Span)>();

pub fn statement(vm: &Vm, module: ModuleId, node: &Node) -> Outcome<Unit> {
    build(vm, module, node.span, |builder| {
        builder.calls_eval = declarations::calls_eval(node);
        builder.statement(node, node.span)
    })
}

pub fn generated_method(vm: &Vm, module: ModuleId, signature: &Node, body: &Node) -> Outcome<Unit> {
    build(vm, module, body.span, |builder| builder.method_definition(signature, body, body.span))
}

fn build(vm: &Vm, module: ModuleId, source: Span, body: impl FnOnce(&mut Builder) -> Outcome<TermId>) -> Outcome<Unit> {
    let unit = Unit {
        module,
        terms: Default::default(),
        variables: Default::default(),
        scopes: Default::default(),
        functions: Default::default(),
        definitions: Default::default(),
        closures: Default::default(),
        outlines: Default::default(),
        outer_variables: Default::default(),
        local_listings: Default::default(),
        type_names: Default::default(),
        asks_for_soft_scope: false,
        closure_names: 0,
        statements: Default::default(),
        roots: Default::default(),
    };
    let mut builder = Builder {
        vm,
        unit,
        source,
        memory: vm.limits().reservation(),
        scope: None,
        function: None,
        indexing: None,
        structure: None,
        annotations: Annotations::NONE,
        shown: false,
        loop_count: 0,
        anonymous_variables: 0,
        finally_depth: 0,
        calls_eval: false,
    };
    builder.function(vm.symbol("top-level scope"), ScopeKind::TopLevel, |builder| {
        builder.parameter(None);
        body(builder)
    })?;
    Ok(builder.unit)
}

struct Builder<'a> {
    vm: &'a Vm,
    unit: Unit,
    /// Where the whole statement stands.
    source: Span,
    memory: Reservation<'a>,
    scope: Option<ScopeId>,
    function: Option<Within>,
    /// What `end` means here.
    indexing: Option<calls::Indexing>,
    /// What `new` makes here.
    structure: Option<types::Structure>,
    /// They apply to the definitions at hand, but not to those within them.
    annotations: Annotations,
    shown: bool,
    loop_count: u32,
    anonymous_variables: usize,
    finally_depth: usize,
    /// The statement may define methods while it runs.
    calls_eval: bool,
}

/// The function being built.
#[derive(Clone, Copy)]
struct Within {
    id: FunctionId,
    /// The loops that `break` and `continue` apply to.
    innermost_loop: Option<(LoopId, LoopId)>,
    /// A temporary that holds the declared result type.
    result_type: Option<VariableId>,
    /// The code at hand is in a `try` or in one of its clauses.
    is_in_try: bool,
    /// What a `return` in a `try` breaks out of, and where it leaves its value, to have it converted outside.
    late_return: Option<(LoopId, VariableId)>,
    is_comprehension: bool,
    /// Its body has asked for this.
    inlining: Option<fourtrack_runtime::Inlining>,
}

impl Builder<'_> {
    fn expr(&mut self, node: &Node) -> Outcome<TermId> {
        self.vm.check_stack()?;
        self.memory.grow_to(BYTES_PER_TERM * self.unit.terms.len())?;
        let span = node.span;
        match &node.kind {
            Kind::Symbol(name) => self.read_symbol(name, span),
            Kind::Literal(literal) => Ok(self.constant(syntax::literal_value(self.vm, literal)?)),
            Kind::Line => Ok(self.nothing()),
            Kind::QuoteNode(quoted) => Ok(self.constant(syntax::to_value(self.vm, quoted)?)),
            Kind::Embedded(_) => match self.name(node) {
                Some(name) => Ok(self.get(name, span)),
                None => Ok(self.constant(syntax::to_value(self.vm, node)?)),
            },
            Kind::Expr(head, args) => self.compound(node, head, args),
        }
    }

    fn compound(&mut self, node: &Node, head: &Head, args: &[Node]) -> Outcome<TermId> {
        let span = node.span;
        match (head, args) {
            (Head::Block, _) => self.block(node),
            _ if broadcast::is_dotted(node) => self.materialized(node),
            (Head::Call, [_, ..]) => self.call_expr(node, None),
            (Head::Do, [call, block]) if broadcast::is_dot_call(call) => self.materialized_with_block(call, block),
            (Head::Do, [call, block]) if call.is_expr(Head::Call) => self.call_expr(call, Some(block)),
            (Head::Assign | Head::Function, [signature, body]) if syntax::is_method_definition(node) => {
                self.method_definition(signature, body, span)
            }
            (Head::Assign, [target, value]) => self.assignment(target, value, assignment::Mode::Plain, span),
            (Head::Update(operator), [target, value]) => self.update(operator, target, value, span),
            (Head::DotAssign, [target, value]) => self.broadcast_assignment(target, None, value, span),
            (Head::And | Head::Or, _) => self.short_circuit(*head == Head::And, args, span),
            (Head::Comparison, [first, rest @ ..]) if !rest.is_empty() && rest.len() % 2 == 0 => {
                self.comparison(first, rest, span)
            }
            (Head::Subtype | Head::Supertype, _) if args.len() != 1 || args[0].is_expr(Head::Splat) => {
                self.operator_call(head.name(), args, span)
            }
            (Head::Decl, [value, ty]) => {
                let args = [self.expr(value)?, self.expr(ty)?];
                Ok(self.primitive(&fourtrack_runtime::primitives::TYPEASSERT, &args, span))
            }
            (Head::Where, [body, variables @ ..]) => self.where_type(variables, span, |builder| builder.expr(body)),
            (Head::Curly, [applied, params @ ..]) => self.curly(applied, params, span),
            (Head::Lambda | Head::Function, [signature, body]) => self.lambda(signature, body, span),
            (Head::Function, [name]) => self.function_declaration(name, false, span),
            (Head::Macro, [name]) => self.function_declaration(name, true, span),
            (Head::Macro, [signature, body]) => self.macro_definition(signature, body, span),
            (Head::Dot, [object, field]) => {
                let args = [self.expr(object)?, self.expr(field)?];
                Ok(self.spelled("getproperty", &args, span))
            }
            (Head::Dot, [function]) => {
                let function = self.expr(function)?;
                Ok(self.plumbing("BroadcastFunction", &[function], span))
            }
            (Head::Adjoint, [_]) => self.exprs(args).map(|args| self.spelled("adjoint", &args, span)),
            (Head::String, _) => self.interpolation(args, span),
            (Head::Ref, [collection, indices @ ..]) => self.index(collection, indices, span),
            (Head::Tuple, _) => self.tuple(args, span),
            (Head::Vect, _) => self.vector(args, span),
            (Head::Hcat | Head::Vcat | Head::Ncat, _) => self.concatenation(node, None, args),
            (Head::TypedHcat | Head::TypedVcat | Head::TypedNcat, [ty, rest @ ..]) => {
                self.concatenation(node, Some(ty), rest)
            }
            (Head::Generator | Head::Flatten, _) => self.generator(node, &[]),
            (Head::Comprehension, [_]) | (Head::TypedComprehension, [_, _]) => {
                self.exprs(args).map(|args| self.plumbing("collect", &args, span))
            }
            (Head::Quote, [quoted]) => self.quotation(quoted),
            (Head::Inert, [quoted]) => Ok(self.constant(syntax::to_value(self.vm, quoted)?)),
            (Head::If | Head::ElseIf, [condition, then, otherwise @ ..]) if otherwise.len() <= 1 => {
                self.conditional(condition, then, otherwise.first())
            }
            (Head::For, [ranges, body]) => self.for_loop(ranges, body, span),
            (Head::While, [condition, body]) => self.while_loop(condition, body),
            (Head::Let, [bindings, body]) => self.let_block(bindings, body),
            (Head::Try, [body, variable, handler, rest @ ..]) if rest.len() <= 2 => {
                let was_in_try = std::mem::replace(&mut self.within().is_in_try, true);
                let term = self.try_block(body, variable, handler, rest, span);
                self.within().is_in_try = was_in_try;
                term
            }
            (Head::Return, [] | [_]) => self.return_expr(args.first(), span),
            (Head::Break | Head::Continue, []) => self.leave_loop(head, span),
            (Head::Struct | Head::Abstract | Head::Primitive, _) => self.type_definition(node),
            (Head::Const | Head::Global | Head::Local, _) => self.declaration(node),
            (Head::Module | Head::Toplevel | Head::Import | Head::Using | Head::Export | Head::Public, _) => {
                self.top_level_form(node)
            }
            (Head::Other(name), _) => self.special_form(node, name, args),
            _ => Err(self.misplaced(node)),
        }
    }

    /// The heads that built-in macros expand to.
    fn special_form(&mut self, node: &Node, head: &str, args: &[Node]) -> Outcome<TermId> {
        let span = node.span;
        match (head, args) {
            ("with", [overlay, body]) => self.with_block(Some(overlay), body, span),
            ("without", [body]) => self.with_block(None, body, span),
            ("shown", [code]) => {
                let outer = std::mem::replace(&mut self.shown, true);
                let term = self.expr(code);
                self.shown = outer;
                term
            }
            ("isdefined", [name]) => {
                let name =
                    self.name(name).ok_or_else(|| self.error(span, "`@isdefined` takes the name of a variable"))?;
                Ok(self.add(Term::IsDefined(name), span))
            }
            ("symbolicgoto" | "symboliclabel", [label]) => self.jump_or_label(head == "symbolicgoto", label, span),
            ("annotated", [annotation, code]) => self.annotated(annotation, code),
            ("__doc__", [code]) => self.expr(code),
            ("new" | "splatnew", [ty, values @ ..]) => {
                let mut args = self.positional(std::iter::once(ty).chain(values))?;
                if head == "splatnew" {
                    for (_, passing) in args.0.iter_mut().skip(1) {
                        *passing = fourtrack_runtime::ir::Passing::Splat;
                    }
                }
                Ok(self.primitive_with(&fourtrack_runtime::primitives::NEW_STRUCT, args, span))
            }
            ("meta", _) => Ok(self.meta(args)),
            ("softscope", [_]) => {
                self.unit.asks_for_soft_scope = true;
                Ok(self.nothing())
            }
            ("locals", []) => {
                let entries = self.nothing();
                self.unit.local_listings.push((entries, self.current_scope()));
                Ok(self.plumbing("dictionary_of_locals", &[entries], span))
            }
            ("latestworld", []) => Ok(self.latest_world()),
            ("inbounds" | "loopinfo" | "line", _) => Ok(self.nothing()),
            // In `if @generated`, either branch may be taken.
            ("generated", []) => Ok(self.constant(Value::bool(false))),
            ("boundscheck", []) => Ok(self.constant(Value::bool(true))),
            ("doc", [text, subject]) => self.documented(text, subject, span),
            ("doc", [subject]) => self.documentation(subject, span),
            ("defining", [code]) => self.expr(code).map(|term| self.defining(term)),
            ("-->", [_, _]) => self.operator_call(head, args, span),
            ("incomplete" | "error", [fault]) => {
                let fault = self.expr(fault)?;
                Ok(self.primitive(&fourtrack_runtime::primitives::THROW, &[fault], span))
            }
            _ => Err(self.misplaced(node)),
        }
    }

    fn misplaced(&self, node: &Node) -> Thrown {
        let message = match node.head() {
            Some(Head::Splat) => "`...` can only be used in a call, a tuple or an array",
            Some(Head::Interpolate) => "`$` can only be used in a quote or a string",
            Some(Head::Escape) => "`esc` can only be used in the result of a macro",
            Some(Head::Kw) => "a keyword argument can only be used in a call",
            Some(Head::Parameters) => "unexpected `;`",
            Some(Head::Braces | Head::BracesCat) => "`{ }` is not a kind of array; write `[ ]`",
            Some(Head::Decl) => "`::` needs a value before it, except in a signature",
            Some(Head::Subtype | Head::Supertype) => "a lone bound can only be used as a type parameter",
            Some(Head::Other(name)) => return self.error(node.span, format!("`{name}` is not valid syntax")),
            _ => return syntax::malformed(self.vm, node),
        };
        self.error(node.span, message)
    }

    fn exprs(&mut self, nodes: &[Node]) -> Outcome<Terms> {
        nodes.iter().map(|node| self.expr(node)).collect()
    }

    fn read_symbol(&mut self, text: &str, span: Span) -> Outcome<TermId> {
        if let Some(bound) = self.index_bound(text, span) {
            return Ok(bound);
        }
        if let Some(operator) = undotted(text) {
            let function = self.read_symbol(operator, span)?;
            return Ok(self.plumbing("BroadcastFunction", &[function], span));
        }
        match plain_name(text) {
            plain if is_placeholder(plain) => {
                Err(self.error(span, format!("`{plain}` can be assigned to, but not read")))
            }
            _ => Ok(self.get(self.written(text), span)),
        }
    }

    fn error(&self, span: Span, message: impl AsRef<str>) -> Thrown {
        lowering_error(self.vm, span, message)
    }

    fn add(&mut self, term: Term, span: Span) -> TermId {
        self.unit.terms.push((term, span))
    }

    fn constant(&mut self, value: Value) -> TermId {
        self.add(Term::Const(self.unit.roots.add(self.vm, value)), Span::NONE)
    }

    fn nothing(&mut self) -> TermId {
        self.add(Term::Const(Value::NOTHING), Span::NONE)
    }

    fn int(&mut self, value: usize) -> TermId {
        self.add(Term::Const(Value::int(value as i64)), Span::NONE)
    }

    fn symbol(&mut self, symbol: Symbol) -> TermId {
        self.add(Term::Const(Value::symbol(symbol)), Span::NONE)
    }

    fn type_constant(&mut self, ty: Type) -> TermId {
        self.add(Term::Const(self.vm.type_value(ty)), Span::NONE)
    }

    fn sequence(&mut self, terms: &[TermId]) -> TermId {
        match *terms {
            [] => self.nothing(),
            [only] => only,
            [.., last] => self.add(Term::Sequence(terms.into()), self.unit.span(last)),
        }
    }

    fn primitive(&mut self, primitive: &'static Primitive, args: &[TermId], span: Span) -> TermId {
        self.add(Term::Primitive(primitive, args.into()), span)
    }

    /// Lets top-level code see what `term` defines.
    fn defining(&mut self, term: TermId) -> TermId {
        if self.within().id == TOP_LEVEL { self.add(Term::Defining(term), self.unit.span(term)) } else { term }
    }

    fn latest_world(&mut self) -> TermId {
        let nothing = self.nothing();
        self.defining(nothing)
    }

    fn get(&mut self, name: Name, span: Span) -> TermId {
        self.add(Term::Get { name, sure: false }, span)
    }

    fn load(&mut self, variable: VariableId) -> TermId {
        self.get(Name::Local(variable), Span::NONE)
    }

    fn temporary(&mut self) -> VariableId {
        self.unit.add_variable(None, Role::Temporary)
    }

    /// Adds a step that keeps a term's value, so that it can be used more than once.
    fn keep(&mut self, steps: &mut Terms, value: TermId) -> VariableId {
        let kept = self.temporary();
        steps.push(self.add(Term::Set(Name::Local(kept), value), self.unit.span(value)));
        kept
    }

    fn keep_expr(&mut self, steps: &mut Terms, node: &Node) -> Outcome<VariableId> {
        self.expr(node).map(|value| self.keep(steps, value))
    }

    /// The steps, and then `last`.
    fn after(&mut self, mut steps: Terms, last: TermId) -> TermId {
        steps.push(last);
        self.sequence(&steps)
    }

    fn current_scope(&self) -> ScopeId {
        self.scope.expect("code is built within a scope")
    }

    fn within(&mut self) -> &mut Within {
        self.function.as_mut().expect("code is built within a function")
    }

    fn written(&self, text: &str) -> Name {
        Name::Written(self.vm.symbol(text), self.current_scope())
    }

    /// The variable that a symbol or a `GlobalRef` stands for.
    fn name(&self, node: &Node) -> Option<Name> {
        node.as_symbol()
            .map(|text| self.written(text))
            .or_else(|| syntax::as_global_ref(self.vm, node).map(Name::Global))
    }

    /// The name of something that is no variable, such as a field or a keyword.
    fn plain_symbol(&self, node: &Node) -> Option<Symbol> {
        let global = || syntax::as_global_ref(self.vm, node).map(|binding| self.vm.binding(binding).name);
        node.as_symbol().map(|text| self.vm.symbol(plain_name(text))).or_else(global)
    }

    fn scoped(&mut self, kind: ScopeKind, build: impl FnOnce(&mut Self) -> Outcome<TermId>) -> Outcome<TermId> {
        self.vm.check_stack()?;
        let parent = self.scope;
        let function = self.within().id;
        let scope = self.unit.scopes.push(Scope {
            kind,
            parent,
            function,
            names: Default::default(),
            assigned: Default::default(),
            locals: Default::default(),
        });
        self.scope = Some(scope);
        let body = build(self)?;
        self.scope = parent;
        Ok(self.add(Term::Scope(scope, body), self.unit.span(body)))
    }

    /// Builds code that becomes an IR of its own. `build` adds the parameters, and returns the body.
    fn function(
        &mut self,
        name: Symbol,
        kind: ScopeKind,
        build: impl FnOnce(&mut Self) -> Outcome<TermId>,
    ) -> Outcome<FunctionId> {
        let parent = self.function.map(|outer| outer.id);
        let body = self.nothing();
        let id = self.unit.functions.push(Function {
            name,
            parent,
            params: Default::default(),
            static_params: Default::default(),
            body,
            has_labels: false,
            closure: None,
        });
        let within = Within {
            id,
            innermost_loop: None,
            result_type: None,
            is_in_try: false,
            late_return: None,
            is_comprehension: false,
            inlining: None,
        };
        let outer = self.function.replace(within);
        let annotations = std::mem::replace(&mut self.annotations, Annotations::NONE);
        self.unit.functions[id].body = self.scoped(kind, build)?;
        self.annotations =
            Annotations { inlining: self.within().inlining.unwrap_or(annotations.inlining), ..annotations };
        self.function = outer;
        Ok(id)
    }

    fn parameter(&mut self, name: Option<Symbol>) -> VariableId {
        let function = self.within().id;
        let variable = self.unit.add_variable(name, Role::Parameter);
        self.unit.functions[function].params.push(variable);
        variable
    }
}

/// Whether this is `_`, or a longer run of underscores.
fn is_placeholder(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte == b'_')
}

fn integer_literal(node: &Node) -> Option<i64> {
    if let Literal::Int64(value) = node.as_literal()? { Some(*value) } else { None }
}

/// The statements of a block, or the node itself.
fn statements_of(node: &Node) -> Vec<&Node> {
    if node.is_expr(Head::Block) { node.statements().collect() } else { vec![node] }
}
