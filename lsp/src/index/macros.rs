//! Walks macro calls and quotes. No macro is run: arguments are read as plain code, except for a few of the library's.

use fourtrack_lang::{Head, Kind, Node, Span};

use super::definitions::string_of;
use super::scopes::Binding;
use super::walk::Walker;
use super::{DefinitionKind, MacroCall, Value};

impl Walker<'_> {
    pub fn macro_call(&mut self, call: &Node, name: &Node, arguments: &[Node]) {
        if let (true, [docstring, subject]) = (name.is_symbol("@doc"), arguments) {
            return self.documented(docstring, subject);
        }
        let Some(Value::Name(occurrence)) = self.expr(name) else { return self.exprs(arguments) };
        if self.unquoted.is_none() {
            let statement = self.index.scopes[self.scope].parent.map(|_| self.statement);
            self.index.macro_calls.push(MacroCall { name: occurrence, statement });
        }
        match (&*self.index.occurrences[occurrence].name.clone(), arguments) {
            ("@goto" | "@label", _) => {}
            ("@eval" | "@macroexpand" | "@macroexpand1", _) => self.quote(call.span, arguments),
            ("@testset" | "@async" | "@spawn" | "@task", _) => self.scoped(|walker| walker.exprs(arguments)),
            ("@test_throws" | "@test_broken" | "@test_skip", _) => {
                self.index.tentative.push(call.span);
                self.exprs(arguments);
            }
            ("@enum", [name, members @ ..]) => {
                self.pattern(name, Binding::global(DefinitionKind::Type), None, call.span);
                for member in members.iter().flat_map(|it| it.args_of(Head::Block).unwrap_or(std::slice::from_ref(it)))
                {
                    self.declaration(member, Binding::global(DefinitionKind::Constant));
                }
            }
            ("@context" | "@irrational" | "@deprecate", [subject, others @ ..]) => {
                let name = subject.args_of(Head::Call).and_then(<[Node]>::first).unwrap_or(subject);
                self.pattern(name, Binding::global(DefinitionKind::Constant), None, call.span);
                self.quote(call.span, others);
            }
            ("@reexport", _) => {
                self.module().exports_unknown = true;
                self.exprs(arguments);
            }
            _ => self.exprs(arguments),
        }
    }

    fn documented(&mut self, docstring: &Node, subject: &Node) {
        self.expr(docstring);
        let first = self.index.definitions.len();
        // A docstring may stand before a mere name or signature.
        if subject.as_symbol().is_some() || super::definitions::is_signature(subject) {
            self.index.tentative.push(subject.span);
        }
        self.expr(subject);
        let pieces = docstring.args().iter().map(|piece| match string_of(piece) {
            Some(text) => text,
            None if docstring.is_expr(Head::String) => format!("${}", &self.text[piece.span.range()]),
            None => String::new(),
        });
        let text = string_of(docstring).unwrap_or_else(|| pieces.collect());
        if let Some(definition) = self.index.definitions.get_mut(first) {
            definition.docstring = Some(text);
        }
    }

    /// Quoted code sees the module's globals, but not the variables around the quote.
    pub fn quote(&mut self, span: Span, code: &[Node]) {
        self.index.tentative.push(span);
        let outer = self.unquoted.replace(self.scope);
        let mut scope = self.scope;
        while let Some(parent) = self.index.scopes[scope].parent {
            scope = parent;
        }
        self.within(scope, |walker| walker.scoped(|walker| walker.exprs(code)));
        self.unquoted = outer;
    }
}

/// Is it plain from a macro's body that its result defines no name but those in its arguments? That holds if it escapes
/// only its parameters, and leaves no part of its work to other code.
pub fn is_hygienic(parameters: &[Node], body: &[Node]) -> bool {
    let is_parameter = |name: &Node| {
        let mut names = parameters.iter().map(|parameter| parameter.args().first().unwrap_or(parameter));
        name.as_symbol().is_some() && names.any(|parameter| parameter.as_symbol() == name.as_symbol())
    };
    let mut waiting: Vec<(&Node, bool)> = body.iter().map(|node| (node, false)).collect();
    while let Some((node, is_quoted)) = waiting.pop() {
        let Kind::Expr(head, args) = &node.kind else { continue };
        let is_plain = match (head, &args[..]) {
            (Head::Call, [callee, argument]) if callee.is_symbol("esc") => is_parameter(argument),
            (Head::Call, [callee, ..]) if is_quoted => !callee.is_symbol("eval") && !callee.is_symbol("include"),
            (Head::Call, [callee, ..]) => callee.as_symbol().is_some_and(|name| {
                matches!(&**name, "string" | "QuoteNode" | "gensym" | "error" | "isa" | "length" | "==" | "*")
            }),
            (Head::Assign, [target, _]) => is_quoted || !is_parameter(target),
            (Head::Struct | Head::Abstract | Head::Const | Head::Global | Head::MacroCall | Head::Module, _) => false,
            (Head::Using | Head::Import | Head::Export, _) => false,
            _ => true,
        };
        if !is_plain {
            return false;
        }
        let is_quoted = *head == Head::Quote || is_quoted && *head != Head::Interpolate;
        waiting.extend(args.iter().map(|arg| (arg, is_quoted)));
    }
    true
}
