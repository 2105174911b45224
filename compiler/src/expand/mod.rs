//! Macro expansion: replaces each macro call in a tree by the code that the macro returns, outermost first.

mod builtin;
mod hygiene;
mod shown;

use std::borrow::Cow;

use fourtrack_lang::{Head, Kind, Literal, MAX_HEIGHT, MAX_NESTING, Node, Span};
use fourtrack_runtime::ir::{Origin, OriginKind};
use fourtrack_runtime::{BindingId, Dispatch, ModuleId, Outcome, Reservation, RootSet, Thrown, Type, Value};

pub(crate) use hygiene::Expansions;
use hygiene::Mark;
pub use hygiene::{gensym, home_of, plain_name, unique_number};
pub use shown::as_shown;

use crate::Vm;
use crate::syntax::{self, BYTES_PER_NODE, Courier, lowering_error, malformed, other, other_head};

/// Expands the macros in code that stands in `module`. The statements of a `module` or a `toplevel` are left for later.
/// `memory` grows by the size of the new tree.
pub fn expand<'a>(vm: &Vm, module: ModuleId, node: &'a Node, memory: &mut Reservation) -> Outcome<Cow<'a, Node>> {
    if !needs_expansion(node) {
        return Ok(Cow::Borrowed(node));
    }
    Expander { vm, module, memory, recursive: true, is_loading: true, nesting: 0, height: 0 }
        .expand(node, None)
        .map(Cow::Owned)
}

/// For `macroexpand`. Unless it is `recursive`, it leaves the macro calls in what a macro returns.
pub fn expand_to_show(
    vm: &Vm,
    module: ModuleId,
    node: &Node,
    recursive: bool,
    memory: &mut Reservation,
) -> Outcome<Node> {
    Expander { vm, module, memory, recursive, is_loading: false, nesting: 0, height: 0 }.expand(node, None)
}

/// Wraps code that is expanded later than the macro call that made it.
const HYGIENIC_SCOPE: &str = "hygienic-scope";

fn needs_expansion(node: &Node) -> bool {
    let mut waiting = vec![node];
    while let Some(node) = waiting.pop() {
        match node.head() {
            Some(Head::MacroCall) => return true,
            Some(Head::Module | Head::Toplevel) => {}
            _ if other_head(node) == Some(HYGIENIC_SCOPE) => return true,
            _ => waiting.extend(node.args().iter().filter(|arg| arg.height() > 1)),
        }
    }
    false
}

struct Expander<'a, 'rt> {
    vm: &'a Vm,
    memory: &'a mut Reservation<'rt>,
    module: ModuleId,
    recursive: bool,
    /// The code is about to run.
    is_loading: bool,
    /// How many macros' results enclose the code at hand.
    nesting: usize,
    height: u32,
}

impl Expander<'_, '_> {
    fn copy(&mut self, node: &Node) -> Outcome<Node> {
        self.memory.grow(node.bytes())?;
        Ok(node.clone())
    }

    /// `mark` is the expansion that wrote `node`, or `None` for the source's own code.
    fn expand(&mut self, node: &Node, mark: Option<Mark>) -> Outcome<Node> {
        self.vm.check_stack()?;
        if self.height >= MAX_HEIGHT {
            return Err(lowering_error(self.vm, node.span, "macros made this expression too deeply nested"));
        }
        self.height += 1;
        let expanded = match (&node.kind, mark) {
            (Kind::Symbol(name), Some(mark)) => {
                self.memory.grow(BYTES_PER_NODE + name.len()).map(|()| mark.apply(name, node.span))
            }
            (Kind::Expr(head, args), _) => self.expand_expr(node, head, args, mark),
            _ => self.copy(node),
        };
        self.height -= 1;
        expanded
    }

    fn expand_expr(&mut self, node: &Node, head: &Head, args: &[Node], mark: Option<Mark>) -> Outcome<Node> {
        let vm = self.vm;
        self.memory.grow(BYTES_PER_NODE)?;
        let rebuilt = |args| Ok(Node::expr(head.clone(), args, node.span));
        match (head, args, mark) {
            (Head::MacroCall, ..) if !self.recursive && self.nesting > 0 => self.copy(node),
            (Head::MacroCall, ..) => self.expand_call(node, None, mark),
            (Head::Do, [call, lambda], _) if call.is_expr(Head::MacroCall) => {
                self.expand_call(call, Some(lambda), mark)
            }
            (Head::Escape, [inner], Some(mark)) => self.expand(inner, mark.caller(vm)),
            (Head::Quote, [quoted], _) => rebuilt(vec![self.expand_quoted(quoted, 0, mark)?]),
            (Head::Inert, ..) | (Head::Module | Head::Toplevel, _, None) => self.copy(node),
            (Head::Toplevel, _, Some(mark)) => {
                self.memory.grow(3 * node.bytes())?;
                rebuilt(args.iter().map(|arg| mark.defer(arg)).collect())
            }
            (Head::Module, [standard, name, body], Some(mark)) if body.is_expr(Head::Block) => {
                self.memory.grow(3 * node.bytes())?;
                let statements = body.statements().map(|statement| mark.defer(statement)).collect();
                rebuilt(vec![standard.clone(), self.unescaped(name)?, Node::expr(Head::Block, statements, body.span)])
            }
            (Head::Module | Head::Import | Head::Using | Head::Export | Head::Public, ..) => self.unescaped(node),
            (Head::Other(name), ..) if matches!(&**name, "meta" | "inbounds" | "loopinfo") => self.unescaped(node),
            (Head::Dot, [object, field], _) if !field.is_expr(Head::Tuple) && !field.is_expr(Head::MacroCall) => {
                rebuilt(vec![self.expand(object, mark)?, self.unescaped(field)?])
            }
            (Head::Other(name), [inner, origin, ..], _) if &**name == HYGIENIC_SCOPE => {
                match syntax::embedded_value(origin).and_then(Value::as_module) {
                    Some(home) => self.expand_result(inner, Mark::new(vm, home, mark)),
                    None => self.expand(inner, Some(Mark::from_node(vm, origin).ok_or_else(|| malformed(vm, node))?)),
                }
            }
            _ => {
                let expanded = args.iter().map(|arg| self.expand(arg, mark)).collect::<Outcome<_>>()?;
                let mut expanded = Node::expr(head.clone(), expanded, node.span);
                if let Some(mark) = mark.filter(|_| syntax::is_method_definition(node)) {
                    mark.share_escaped_parameters(vm, &args[0], &mut expanded);
                }
                Ok(expanded)
            }
        }
    }

    /// Only the interpolations in a quote are code. `depth` counts the quotes within it.
    fn expand_quoted(&mut self, node: &Node, depth: usize, mark: Option<Mark>) -> Outcome<Node> {
        self.vm.check_stack()?;
        let (head, args, depth) = match &node.kind {
            Kind::QuoteNode(quoted) => {
                return Ok(Node::quote_node(self.expand_quoted(quoted, depth, mark)?, node.span));
            }
            Kind::Expr(Head::Interpolate, _) if depth == 0 => return self.expand(node, mark),
            Kind::Expr(head @ Head::Interpolate, args) => (head, args, depth - 1),
            Kind::Expr(head @ Head::Quote, args) => (head, args, depth + 1),
            Kind::Expr(head, args) => (head, args, depth),
            _ => return self.copy(node),
        };
        self.memory.grow(BYTES_PER_NODE)?;
        let args = args.iter().map(|arg| self.expand_quoted(arg, depth, mark)).collect::<Outcome<_>>()?;
        Ok(Node::expr(head.clone(), args, node.span))
    }

    /// For syntax whose names are no variables, so that `esc` makes no difference.
    fn unescaped(&mut self, node: &Node) -> Outcome<Node> {
        self.vm.check_stack()?;
        Ok(match &node.kind {
            Kind::QuoteNode(quoted) => Node::quote_node(self.unescaped(quoted)?, node.span),
            Kind::Expr(Head::Escape, args) if args.len() == 1 => self.unescaped(&args[0])?,
            Kind::Expr(head, args) => {
                Node::expr(head.clone(), args.iter().map(|arg| self.unescaped(arg)).collect::<Outcome<_>>()?, node.span)
            }
            _ => self.copy(node)?,
        })
    }

    /// `block` is the function that a `do` passes.
    fn expand_call(&mut self, call: &Node, block: Option<&Node>, mark: Option<Mark>) -> Outcome<Node> {
        let vm = self.vm;
        let [name, source, args @ ..] = call.args() else { return Err(malformed(vm, call)) };
        if self.nesting >= MAX_NESTING {
            let message = format!("macro expansions may be nested at most {MAX_NESTING} deep");
            return Err(lowering_error(vm, call.span, message));
        }
        let place = if source.is_line() { source.span.or(call.span) } else { call.span };
        let binding = self.macro_binding(name, mark).map_err(|thrown| self.at_call(call.span, thrown))?;
        let function = vm.try_global(binding)?;
        let built_in = function.and_then(|function| builtin::name_of(vm, function));
        let (Some(function), None) = (function, built_in) else {
            let name = built_in.unwrap_or(vm.text(vm.binding(binding).name));
            let call = builtin::Call { name, args, span: call.span, place };
            return match builtin::expand(vm, self.module, &call)? {
                Some(result) => {
                    let _memory = vm.limits().reserve(result.bytes())?;
                    self.expand(&result, mark)
                }
                None => Err(self.at_call(call.span, vm.global(binding).err().unwrap_or_else(|| malformed(vm, source)))),
            };
        };
        let mut courier = Courier::new(vm);
        let mut values = vec![function, syntax::line_number_node(vm, place), Value::module(self.module)];
        for arg in block.into_iter().chain(args) {
            values.push(courier.send(arg)?);
        }
        let _roots = RootSet::of(vm, &values);
        let home = self.home_of_method(&values)?;
        let result = vm.in_world(vm.latest_world(), || vm.call(&values));
        let result = result.map_err(|thrown| self.at_call(call.span.or(place), thrown))?;
        let mut memory = vm.limits().reservation();
        let result = courier.receive(result, call.span, &mut memory)?;

        self.expand_result(&result, Mark::new(vm, home, mark))
    }

    fn expand_result(&mut self, result: &Node, mark: Mark) -> Outcome<Node> {
        self.nesting += 1;
        let expanded = self.expand(result, Some(mark));
        self.nesting -= 1;
        Ok(mark.settle_globals(self.vm, self.module, expanded?, !self.is_loading))
    }

    /// The module whose names a call of a macro writes: that of the method, which may extend another module's macro.
    fn home_of_method(&self, call: &[Value]) -> Outcome<ModuleId> {
        let types: Vec<Type> = call.iter().map(|value| value.ty()).collect();
        Ok(match self.vm.dispatch(&types, false, self.vm.latest_world())? {
            Dispatch::Found(found) => self.vm.method(found.method).module,
            _ => self.module,
        })
    }

    /// Puts the place of a macro call in the trace of an exception.
    fn at_call(&self, span: Span, thrown: Thrown) -> Thrown {
        let origin =
            Origin { name: self.vm.symbol("macro expansion"), module: self.module, kind: OriginKind::TopLevel };
        self.vm.unwind_through([(origin, span)]);
        if self.is_loading {
            self.vm.unwind_through_loading(span);
        }
        thrown
    }

    /// The global that a macro's name, or a module on the path to it, stands for.
    fn macro_binding(&self, name: &Node, mark: Option<Mark>) -> Outcome<BindingId> {
        let vm = self.vm;
        vm.check_stack()?;
        let symbol = |name: &str| vm.symbol(if name == "@." { "@__dot__" } else { name });
        let invalid = || lowering_error(vm, name.span, "this is not the name of a macro");
        match (&name.kind, name.args(), mark) {
            (Kind::Symbol(text), ..) => Ok(vm.binding_of(mark.map_or(self.module, |mark| mark.home(vm)), symbol(text))),
            (Kind::Expr(Head::Escape, _), [inner], Some(mark)) => self.macro_binding(inner, mark.caller(vm)),
            (Kind::Expr(Head::Dot, _), [path, Node { kind: Kind::QuoteNode(last), .. }], _) => {
                let module = match syntax::embedded_value(path).and_then(Value::as_module) {
                    Some(module) => module,
                    None => vm.global(self.macro_binding(path, mark)?)?.as_module().ok_or_else(invalid)?,
                };
                Ok(vm.binding_of(module, symbol(last.as_symbol().ok_or_else(invalid)?)))
            }
            _ => syntax::as_global_ref(vm, name).or_else(|| embedded_macro(vm, name)).ok_or_else(invalid),
        }
    }
}

/// The global of a macro that stands in a tree as a value.
fn embedded_macro(vm: &Vm, node: &Node) -> Option<BindingId> {
    let declaration = vm.types.declaration(vm.types.name_of(syntax::embedded_value(node)?.ty())?);
    let is_macro = vm.text(declaration.name).starts_with('@');
    is_macro.then(|| vm.binding_of(ModuleId::from_u32(declaration.module), declaration.name))
}

impl Mark {
    /// Wraps a statement that will be expanded when its turn comes.
    fn defer(self, statement: &Node) -> Node {
        let number = Node::literal(Literal::Int64(self.number().into()), statement.span);
        other(HYGIENIC_SCOPE, vec![statement.clone(), number], statement.span)
    }
}
