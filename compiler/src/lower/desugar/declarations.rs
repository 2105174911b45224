//! `local`, `global` and `const`, docstrings, and the forms that only the top level can evaluate.

use fourtrack_lang::{Head, Kind, Node, Span};
use fourtrack_runtime::{Outcome, Symbol, Value};

use super::assignment::Mode;
use super::{Builder, is_placeholder};
use crate::Vm;
use crate::expand::plain_name;
use crate::lower::tree::*;
use crate::syntax::{self, defined_name, is_method_definition, without_types};
use crate::toplevel::{EVAL, EXTENDED_FUNCTION, SET_DOCSTRING};

/// The symbols and `GlobalRef`s that a target, an assignment or a definition binds.
pub fn bound_by(node: &Node) -> Vec<&Node> {
    let mut names = Vec::new();
    let mut waiting = vec![node];
    while let Some(node) = waiting.pop() {
        match node.as_expr() {
            None if node.as_symbol().is_some_and(|name| is_placeholder(plain_name(name))) => {}
            None => names.push(node),
            Some((Head::Tuple | Head::Parameters | Head::Block, _)) => waiting.extend(node.statements().rev()),
            Some((Head::Assign | Head::Function, [signature, _])) if is_method_definition(node) => {
                waiting.extend(without_types(signature).args().first());
            }
            Some((Head::Decl | Head::Splat | Head::Curly | Head::Const, [first, ..])) => waiting.push(first),
            Some((Head::Function | Head::Call | Head::Where, [first, ..])) => waiting.push(first),
            Some((Head::Assign | Head::Update(_), [target, _])) => waiting.push(target),
            Some((Head::Other(head), [_, inner])) if &**head == "annotated" => waiting.push(inner),
            Some(_) => {}
        }
    }
    names
}

/// Whether top-level code calls something that evaluates code. Julia moves on to the latest world wherever such code
/// declares or assigns a global. That would keep every loop from treating functions as constants, so only this code does.
pub fn calls_eval(statement: &Node) -> bool {
    let mut waiting = vec![statement];
    while let Some(node) = waiting.pop() {
        if is_method_definition(node) {
            continue;
        }
        if is_eval_call(node) {
            return true;
        }
        waiting.extend(node.args());
    }
    false
}

pub fn is_eval_call(node: &Node) -> bool {
    let Some([callee, ..]) = node.args_of(Head::Call) else { return false };
    let name = quoted_name(callee.args().last().unwrap_or(callee)).as_symbol();
    name.is_some_and(|name| matches!(plain_name(name), "eval" | "include" | "include_string"))
}

impl Builder<'_> {
    pub(super) fn declaration(&mut self, node: &Node) -> Outcome<TermId> {
        let mut mode = Mode::Plain;
        let mut scope = None;
        let mut node = node;
        let items = loop {
            match node.head() {
                Some(Head::Const) => mode = Mode::Constant,
                head => scope = head,
            }
            match node.args() {
                [inner] if matches!(inner.head(), Some(Head::Const | Head::Global | Head::Local)) => node = inner,
                items => break items,
            }
        };
        if mode == Mode::Constant && self.within().id != TOP_LEVEL {
            return Err(self.error(node.span, "`const` cannot be used inside a function"));
        }
        let mut steps = Terms::new();
        for item in items {
            match scope {
                Some(Head::Local) => self.declare_locals(item).map(drop)?,
                Some(_) => {
                    self.declare_globals(item)?;
                    steps.extend(self.calls_eval.then(|| self.latest_world()));
                }
                None => {}
            }
            steps.push(self.declared_item(item, mode)?);
        }
        Ok(self.sequence(&steps))
    }

    /// Does what one item of a declaration says besides its scope.
    pub(super) fn declared_item(&mut self, item: &Node, mode: Mode) -> Outcome<TermId> {
        self.vm.check_stack()?;
        let span = item.span;
        match (item.as_expr(), self.name(item)) {
            (Some((Head::Assign, [target, _])), _)
                if mode == Mode::Constant && matches!(target.head(), Some(Head::Dot | Head::Ref)) =>
            {
                Err(self.error(target.span, "a field or an element cannot be declared `const`"))
            }
            (Some((Head::Assign, [target, value])), _) if !is_method_definition(item) => {
                self.assignment(target, value, mode, span)
            }
            (Some((Head::Assign | Head::Function, _)), _) => self.expr(item),
            (Some((Head::Block | Head::Tuple, _)), _) => {
                let steps = item.statements().map(|item| self.declared_item(item, mode)).collect::<Outcome<Terms>>()?;
                Ok(self.sequence(&steps))
            }
            _ if mode == Mode::Constant => Err(self.error(span, "expected an assignment after `const`")),
            (Some((Head::Update(_) | Head::Other(_), _)), _) => self.expr(item),
            (Some((Head::Decl, [name, ty])), _) => {
                let name = self.name(name).ok_or_else(|| self.error(span, "expected the name of a variable"))?;
                let ty = self.expr(ty)?;
                Ok(self.add(Term::DeclareType(name, ty), span))
            }
            (_, Some(_)) => Ok(self.nothing()),
            _ => Err(self.error(span, "expected a name or an assignment in this declaration")),
        }
    }

    /// Makes a variable in the scope at hand for each name that `target` binds.
    pub(super) fn declare_locals(&mut self, target: &Node) -> Outcome<Vec<(Symbol, VariableId)>> {
        let names =
            bound_by(target).into_iter().filter_map(|name| Some((self.vm.symbol(name.as_symbol()?), name.span)));
        let names: Vec<_> = names.collect();
        names.into_iter().map(|(name, span)| Ok((name, self.declare_local(name, span)?))).collect()
    }

    pub(super) fn declare_local(&mut self, name: Symbol, span: Span) -> Outcome<VariableId> {
        let scope = self.current_scope();
        match self.unit.scopes[scope].names.get(&name) {
            Some(&known) => known.ok_or_else(|| self.local_and_global(name, span)),
            None => Ok(self.unit.add_local(scope, name)),
        }
    }

    fn declare_globals(&mut self, target: &Node) -> Outcome<()> {
        let scope = self.current_scope();
        for node in bound_by(target) {
            let Some(name) = node.as_symbol().map(|name| self.vm.symbol(name)) else { continue };
            if self.unit.scopes[scope].names.insert(name, None).flatten().is_some() {
                return Err(self.local_and_global(name, node.span));
            }
        }
        Ok(())
    }

    fn local_and_global(&self, name: Symbol, span: Span) -> fourtrack_runtime::Thrown {
        self.error(span, format!("`{}` is declared both local and global", plain_name(self.vm.text(name))))
    }

    pub(super) fn require_top_level(&mut self, node_span: Span, what: &str) -> Outcome<()> {
        match self.within().id {
            TOP_LEVEL => Ok(()),
            _ => Err(self.error(node_span, format!("`{what}` can only be used at top level, not inside a function"))),
        }
    }

    /// A module or an import within other top-level code is evaluated when its turn comes.
    pub(super) fn top_level_form(&mut self, node: &Node) -> Outcome<TermId> {
        self.require_top_level(node.span, node.head().map_or("", Head::name))?;
        let args = [
            self.constant(Value::module(self.unit.module)),
            self.constant(self.vm.new_handle_of::<Vm>(0, node.clone())),
        ];
        let evaluated = self.primitive(&EVAL, &args, Span::NONE);
        Ok(self.defining(evaluated))
    }

    /// The module and the name of a global, which may be qualified.
    fn module_and_name(&mut self, name: &Node) -> Outcome<[TermId; 2]> {
        let (module, last) = match (name.args_of(Head::Dot), self.name(name)) {
            (Some([module, field]), _) => (self.expr(module)?, quoted_name(field)),
            (_, Some(Name::Global(binding))) => (self.constant(Value::module(self.vm.binding(binding).module)), name),
            _ => (self.constant(Value::module(self.unit.module)), name),
        };
        let last = self.plain_symbol(last).ok_or_else(|| self.error(name.span, "expected a name"))?;
        Ok([module, self.symbol(last)])
    }

    /// What a method's callee stands for. A package may extend a name of Julia's that the library lacks.
    pub(super) fn extended_function(&mut self, callee: &Node) -> Outcome<TermId> {
        let is_named = |field: &Node| quoted_name(field).as_symbol().is_some();
        if !self.vm.is_in_package(self.unit.module)
            || !matches!(callee.args_of(Head::Dot), Some([_, it]) if is_named(it))
        {
            return self.expr(callee);
        }
        let [owner, name] = self.module_and_name(callee)?;
        let module = self.constant(Value::module(self.unit.module));
        Ok(self.primitive(&EXTENDED_FUNCTION, &[owner, name, module], callee.span))
    }

    fn documented_global(&mut self, subject: &Node) -> Outcome<Option<[TermId; 2]>> {
        let subject = marked_for_docstring(subject).unwrap_or(subject);
        let Some(name) = defined_name(quoted_name(subject)) else { return Ok(None) };
        match name.as_symbol() {
            Some(text) if subject.is_expr(Head::Macro) => {
                self.module_and_name(&Node::symbol(format!("@{}", plain_name(text)), name.span)).map(Some)
            }
            _ if name.is_expr(Head::Dot) || self.name(name).is_some() => self.module_and_name(name).map(Some),
            _ => Ok(None),
        }
    }

    pub(super) fn documented(&mut self, text: &Node, subject: &Node, span: Span) -> Outcome<TermId> {
        if let Some(subjects) = subject.args_of(Head::Tuple) {
            let steps =
                subjects.iter().map(|subject| self.documented(text, subject, span)).collect::<Outcome<Terms>>()?;
            return Ok(self.sequence(&steps));
        }
        let only_names = matches!(without_types(subject).head(), None | Some(Head::Call | Head::Dot | Head::Quote));
        let mut steps = Terms::new();
        let value = if only_names { self.nothing() } else { self.expr(subject)? };
        let value = self.keep(&mut steps, value);
        if self.within().id == TOP_LEVEL
            && let Some([module, name]) = self.documented_global(subject)?
        {
            let text = self.expr(text)?;
            steps.push(self.primitive(&SET_DOCSTRING, &[module, name, text], span));
        }
        let value = self.load(value);
        Ok(self.after(steps, value))
    }

    /// `@doc name`.
    pub(super) fn documentation(&mut self, subject: &Node, span: Span) -> Outcome<TermId> {
        let args = self
            .documented_global(subject)?
            .ok_or_else(|| syntax::lowering_error(self.vm, span, "`@doc` takes a name"))?;
        Ok(self.plumbing("documentation", &args, span))
    }
}

/// What is in `:name`, or the node itself.
pub fn quoted_name(node: &Node) -> &Node {
    match &node.kind {
        Kind::QuoteNode(name) => name,
        Kind::Expr(Head::Quote | Head::Inert, args) if args.len() == 1 => &args[0],
        _ => node,
    }
}

/// The definition that a macro has marked with `@__doc__`, among the statements that it returned.
fn marked_for_docstring(subject: &Node) -> Option<&Node> {
    let mut waiting = vec![subject];
    while let Some(node) = waiting.pop() {
        match node.as_expr() {
            Some((Head::Block, statements)) => waiting.extend(statements.iter().rev()),
            Some((_, [marked])) if syntax::other_head(node) == Some("__doc__") => return Some(marked),
            _ => {}
        }
    }
    None
}
