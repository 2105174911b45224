//! Syntax as scripts see it: converts between [`Node`] trees and `Expr` values, and reports faults in code.

mod shapes;

use std::cell::RefCell;
use std::rc::Rc;

use fourtrack_lang::{Diagnostic, FileId, Head, Kind, Literal, MAX_HEIGHT, Node, Span};
use fourtrack_runtime::metadata::{MetadataTracer, Traceable};
use fourtrack_runtime::{BindingId, ChargedVec, ModuleId, Outcome, Reservation, RootSet, Symbol, Thrown, Type, Value};
use rustc_hash::FxHashMap;

pub use shapes::{defined_name, is_method_definition, other, other_head, without_types};

use self::shapes::is_unwritten_macro_call;
use crate::Vm;

/// A node, and the allocation that it points to.
pub const BYTES_PER_NODE: usize = size_of::<Node>() + 32;

/// Throws a `LoweringError` that points at `span`.
pub fn lowering_error(vm: &Vm, span: Span, message: impl AsRef<str>) -> Thrown {
    vm.throw_diagnostic("LoweringError", diagnostic(span, message.as_ref()))
}

/// The same, with a way forward.
pub fn lowering_error_with_hint(vm: &Vm, span: Span, message: impl AsRef<str>, hint: &str) -> Thrown {
    vm.throw_diagnostic("LoweringError", diagnostic(span, message.as_ref()).with_hint(hint))
}

fn diagnostic(span: Span, message: &str) -> Diagnostic {
    Diagnostic::new(format!("LoweringError: {message}")).with_primary(span, "")
}

/// The error for an `Expr` whose arguments don't fit its head.
pub fn malformed(vm: &Vm, node: &Node) -> Thrown {
    lowering_error(vm, node.span, format!("malformed `{}` expression", node.head().map_or("", Head::name)))
}

/// A run-time value inside a syntax tree.
struct Embedded {
    value: Value,
    _root: RootSet,
}

pub fn embed(vm: &Vm, value: Value, span: Span) -> Node {
    let root = RootSet::default();
    Node::new(Kind::Embedded(Rc::new(Embedded { value: root.add(vm, value), _root: root })), span)
}

pub fn embedded_value(node: &Node) -> Option<Value> {
    match &node.kind {
        Kind::Embedded(embedded) => embedded.downcast_ref::<Embedded>().map(|embedded| embedded.value),
        _ => None,
    }
}

/// Tells a trace what a tree refers to.
pub fn trace_syntax(tree: &Node, tracer: &mut MetadataTracer) {
    let mut waiting = vec![tree];
    while let Some(node) = waiting.pop() {
        node.span.trace(tracer);
        match &node.kind {
            Kind::Symbol(name) => (**name).trace(tracer),
            Kind::Expr(_, args) => waiting.extend(args),
            Kind::QuoteNode(quoted) => waiting.push(quoted),
            Kind::Embedded(_) => embedded_value(node).trace(tracer),
            Kind::Literal(_) | Kind::Line => {}
        }
    }
}

pub fn global_ref(vm: &Vm, binding: BindingId, span: Span) -> Node {
    let binding = vm.binding(binding);
    embed(vm, new_syntax(vm, Type::GLOBAL_REF, &[Value::module(binding.module), Value::symbol(binding.name)]), span)
}

/// The global that a `GlobalRef` names.
pub fn as_global_ref(vm: &Vm, node: &Node) -> Option<BindingId> {
    let value = embedded_value(node).filter(|value| value.ty() == Type::GLOBAL_REF)?;
    Some(vm.binding_of(vm.field(value, 0)?.as_module()?, vm.field(value, 1)?.as_symbol()?))
}

fn new_syntax(vm: &Vm, ty: Type, fields: &[Value]) -> Value {
    vm.new_struct(ty, fields).expect("the values fit the fields of a syntax type")
}

pub fn new_expr(vm: &Vm, head: Symbol, args: &[Value]) -> Outcome<Value> {
    Ok(new_syntax(vm, Type::EXPR, &[Value::symbol(head), vm.vector(Type::ANY, args)?]))
}

fn expr_parts(vm: &Vm, value: Value) -> Outcome<(Symbol, ChargedVec<'_, Value>)> {
    let head = vm.field(value, 0).and_then(Value::as_symbol);
    let parts = head.zip(vm.field(value, 1).and_then(|args| vm.as_array(args)));
    let (head, args) = parts.ok_or_else(|| vm.throw_new("UndefRefError", &[]))?;
    Ok((head, args.items()?))
}

/// Copies every `Expr` in a tree, and shares the leaves.
pub fn copy_syntax(vm: &Vm, value: Value) -> Outcome<Value> {
    if value.ty() != Type::EXPR {
        return Ok(value);
    }
    vm.check_stack()?;
    let (head, args) = expr_parts(vm, value)?;
    new_expr(vm, head, &args.iter().map(|&arg| copy_syntax(vm, arg)).collect::<Outcome<Vec<_>>>()?)
}

/// The files that `LineNumberNode`s have named.
#[derive(Default)]
pub(crate) struct NamedFiles(RefCell<FxHashMap<Symbol, FileId>>);

impl Traceable for NamedFiles {
    fn trace(&self, tracer: &mut MetadataTracer) {
        for (&name, &file) in self.0.borrow().iter() {
            (name, file).trace(tracer);
        }
    }
}

pub fn line_number_node(vm: &Vm, span: Span) -> Value {
    let sources = vm.sources.borrow();
    let file = vm.symbol(sources.name(span.file));
    vm.named_files.0.borrow_mut().insert(file, span.file);
    new_syntax(vm, Type::LINE_NUMBER_NODE, &[Value::int(sources.line(span).into()), Value::symbol(file)])
}

/// The text of the line that a `LineNumberNode` names, if the engine has read that file.
fn line_span(vm: &Vm, node: Value) -> Option<Span> {
    let file = *vm.named_files.0.borrow().get(&vm.field(node, 1)?.as_symbol()?)?;
    let sources = vm.sources.borrow();
    let line = sources.line_span(file, vm.field(node, 0)?.as_int()?.try_into().ok()?)?;
    let text = sources.slice(line)?;
    let start = line.start + (text.trim_end().len() - text.trim().len()) as u32;
    Some(Span { file, start, end: start + text.trim().len() as u32 })
}

pub fn literal_value(vm: &Vm, literal: &Literal) -> Outcome<Value> {
    Ok(match *literal {
        Literal::Nothing => Value::NOTHING,
        Literal::Bool(value) => Value::bool(value),
        Literal::Int8(value) => vm.integer(Type::INT8, value.into()),
        Literal::Int16(value) => vm.integer(Type::INT16, value.into()),
        Literal::Int32(value) => vm.integer(Type::INT32, value.into()),
        Literal::Int64(value) => Value::int(value),
        Literal::Int128(value) => vm.integer(Type::INT128, value),
        Literal::UInt8(value) => Value::byte(value),
        Literal::UInt16(value) => vm.integer(Type::UINT16, value.into()),
        Literal::UInt32(value) => vm.integer(Type::UINT32, value.into()),
        Literal::UInt64(value) => Value::uint(value),
        Literal::UInt128(value) => vm.integer(Type::UINT128, value as i128),
        Literal::Float32(value) => Value::float32(value),
        Literal::Float64(value) => Value::float(value),
        Literal::Char(code) => Value::char(code),
        Literal::String(ref bytes) => vm.string_from_bytes(bytes)?,
        Literal::BigInt(ref digits) => {
            let big = vm.try_global(vm.binding_of(fourtrack_runtime::ModuleId::BASE, vm.symbol("BigInt")))?;
            let big =
                big.ok_or_else(|| vm.error(format!("the literal {digits} needs BigInt, which is not supported")))?;
            vm.call(&[vm.base("parse")?, big, vm.string(digits)])?
        }
    })
}

/// Carries syntax to a script and back. It remembers which node each `Expr` was made from, so what a macro
/// passes on keeps its place in the source.
pub struct Courier<'a> {
    vm: &'a Vm,
    sent: FxHashMap<Value, &'a Node>,
    roots: RootSet,
    /// Code without a place of its own takes that of the line number before it.
    follows_lines: bool,
}

impl<'a> Courier<'a> {
    pub fn new(vm: &'a Vm) -> Courier<'a> {
        Courier { vm, sent: FxHashMap::default(), roots: RootSet::default(), follows_lines: false }
    }

    pub fn send(&mut self, node: &'a Node) -> Outcome<Value> {
        let vm = self.vm;
        vm.check_stack()?;
        let value = match &node.kind {
            Kind::Symbol(name) => Value::symbol(vm.symbol(name)),
            Kind::Literal(literal) => literal_value(vm, literal)?,
            Kind::Line => line_number_node(vm, node.span),
            Kind::Embedded(_) => embedded_value(node).ok_or_else(|| malformed(vm, node))?,
            Kind::QuoteNode(quoted) => new_syntax(vm, Type::QUOTE_NODE, &[self.send(quoted)?]),
            Kind::Expr(head, args) => {
                let mut args = args.iter().map(|arg| self.send(arg)).collect::<Outcome<Vec<_>>>()?;
                if is_unwritten_macro_call(node) {
                    args[0] =
                        self.roots.add(vm, new_syntax(vm, Type::GLOBAL_REF, &[Value::module(ModuleId::CORE), args[0]]));
                }
                let expr = new_expr(vm, vm.symbol(head.name()), &args)?;
                self.sent.insert(expr, node);
                expr
            }
        };
        Ok(self.roots.add(vm, value))
    }

    /// New code is placed at `span`. `memory` grows by the size of the tree, in which a shared `Expr` is copied.
    pub fn receive(&self, value: Value, span: Span, memory: &mut Reservation) -> Outcome<Node> {
        self.receive_at(value, span, 1, memory)
    }

    fn receive_at(&self, value: Value, span: Span, depth: u32, memory: &mut Reservation) -> Outcome<Node> {
        let vm = self.vm;
        vm.check_stack()?;
        if depth > MAX_HEIGHT {
            return Err(lowering_error(vm, span, format!("this expression is nested more than {MAX_HEIGHT} deep")));
        }
        let literal = |literal| Node::literal(literal, span);
        Ok(match value.ty() {
            Type::EXPR => self.receive_expr(value, span, depth, memory)?,
            Type::LINE_NUMBER_NODE => Node::line(line_span(vm, value).unwrap_or(Span::NONE)),
            Type::NOTHING => literal(Literal::Nothing),
            Type::BOOL => literal(Literal::Bool(value.bits() != 0)),
            Type::INT64 => literal(Literal::Int64(value.bits() as i64)),
            Type::STRING => vm.no_gc(|rt| {
                let text = rt.text_argument(value).read()?;
                memory.grow(text.len()).map(|()| Node::string(text, span))
            })?,
            Type::QUOTE_NODE => {
                memory.grow(BYTES_PER_NODE)?;
                let quoted = vm.field(value, 0).unwrap_or(Value::NOTHING);
                Node::quote_node(self.receive_at(quoted, span, depth + 1, memory)?, span)
            }
            _ if let Some(name) = value.as_symbol() => {
                memory.grow(vm.text(name).len())?;
                Node::symbol(vm.text(name), span)
            }
            _ => embed(vm, value, span),
        })
    }

    fn receive_expr(&self, value: Value, span: Span, depth: u32, memory: &mut Reservation) -> Outcome<Node> {
        let (head, values) = expr_parts(self.vm, value)?;
        memory.grow(self.vm.text(head).len() + BYTES_PER_NODE * values.len())?;
        let original = self.sent.get(&value);
        let span = original.map_or(span, |original| original.span);
        let originals = original.map(|original| original.args()).filter(|args| args.len() == values.len());
        let mut line = span;
        let mut args = Vec::with_capacity(values.len());
        for (index, &value) in values.iter().enumerate() {
            let arg = self.receive_at(value, originals.map_or(line, |args| args[index].span), depth + 1, memory)?;
            if self.follows_lines && arg.is_line() {
                line = arg.span.or(line);
            }
            args.push(arg);
        }
        Ok(Node::expr(Head::from_name(self.vm.text(head)), args, span))
    }
}

pub fn to_value(vm: &Vm, node: &Node) -> Outcome<Value> {
    Courier::new(vm).send(node)
}

/// The code that a script has built. Its places are those of its line numbers, or else `span`.
pub fn to_node(vm: &Vm, value: Value, span: Span, memory: &mut Reservation) -> Outcome<Node> {
    Courier { follows_lines: true, ..Courier::new(vm) }.receive(value, span, memory)
}
