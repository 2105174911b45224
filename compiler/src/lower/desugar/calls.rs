//! Calls, with their keywords and splats, and the syntax that stands for calls: comparisons, indexing and interpolation.

use fourtrack_lang::{Head, Node, Span};
use fourtrack_runtime::ir::Passing;
use fourtrack_runtime::primitives::{APPLY_TYPE, TUPLE};
use fourtrack_runtime::{Outcome, Primitive, Symbol, Value};

use super::{Builder, integer_literal};
use crate::expand::plain_name;
use crate::lower::tree::*;
use crate::syntax::malformed;

/// The operands of a call.
#[derive(Default)]
pub struct CallArguments(pub Vec<(TermId, Passing)>);

impl CallArguments {
    pub fn plain(terms: &[TermId]) -> CallArguments {
        CallArguments(terms.iter().map(|&term| (term, Passing::Plain)).collect())
    }

    pub fn push(&mut self, term: TermId) {
        self.0.push((term, Passing::Plain));
    }

    pub fn are_plain(&self) -> bool {
        self.0.iter().all(|&(_, passing)| passing == Passing::Plain)
    }

    pub fn terms(&self) -> Terms {
        self.0.iter().map(|&(term, _)| term).collect()
    }
}

/// The index expression at hand.
#[derive(Clone)]
pub struct Indexing {
    collection: VariableId,
    is_only_index: bool,
    /// The indices before it: so many plain ones, and these splats.
    plain_before: usize,
    splats_before: Vec<VariableId>,
}

/// A `name = value` in a call or a named tuple, or something that gives any number of them.
pub enum Named {
    One(Symbol, TermId),
    Several(TermId),
}

/// Separates a call's positional arguments from its keywords.
pub fn split_keywords(args: &[Node]) -> (Vec<&Node>, Vec<&Node>) {
    let positional = args.iter().filter(|arg| !matches!(arg.head(), Some(Head::Kw | Head::Parameters)));
    let after_semicolon = args.iter().filter_map(|arg| arg.args_of(Head::Parameters)).flatten();
    (positional.collect(), args.iter().filter(|arg| arg.is_expr(Head::Kw)).chain(after_semicolon).collect())
}

/// The exponent of `x^-n`, which Julia passes as a type.
pub fn negative_exponent(callee: &str, args: &[Node]) -> Option<i64> {
    literal_exponent(callee, args).filter(|&exponent| exponent < 0)
}

pub fn literal_exponent(callee: &str, args: &[Node]) -> Option<i64> {
    let [_, exponent] = args else { return None };
    integer_literal(exponent).filter(|_| plain_name(callee) == "^")
}

impl Builder<'_> {
    pub(super) fn call(&mut self, sight: Sight, callee: TermId, args: CallArguments, span: Span) -> TermId {
        let sight = if self.shown && sight == Sight::Spelled { Sight::Shown } else { sight };
        let all = || std::iter::once((callee, Passing::Plain)).chain(args.0.iter().copied());
        let passing = (!args.are_plain()).then(|| all().map(|(_, passing)| passing).collect());
        self.add(Term::Call { sight, args: all().map(|(term, _)| term).collect(), passing }, span)
    }

    pub(super) fn library_call(
        &mut self,
        sight: Sight,
        function: &'static str,
        args: CallArguments,
        span: Span,
    ) -> TermId {
        let callee = self.add(Term::Library(function), span);
        self.call(sight, callee, args, span)
    }

    /// A call that the source spells with other syntax.
    pub(super) fn spelled(&mut self, function: &'static str, args: &[TermId], span: Span) -> TermId {
        self.library_call(Sight::Spelled, function, CallArguments::plain(args), span)
    }

    pub(super) fn plumbing(&mut self, function: &'static str, args: &[TermId], span: Span) -> TermId {
        self.library_call(Sight::Plumbing, function, CallArguments::plain(args), span)
    }

    /// Only a call can spread a splat.
    pub(super) fn primitive_with(&mut self, primitive: &'static Primitive, args: CallArguments, span: Span) -> TermId {
        match args.are_plain() {
            true => self.primitive(primitive, &args.terms(), span),
            false => self.library_call(Sight::Plumbing, primitive.name, args, span),
        }
    }

    /// `block` is the function that a `do` passes.
    pub(super) fn call_expr(&mut self, call: &Node, block: Option<&Node>) -> Outcome<TermId> {
        let ([callee, args @ ..], span) = (call.args(), call.span) else { return Err(malformed(self.vm, call)) };
        if let Some(made) = self.new_instance(callee, args, span)? {
            return Ok(made);
        }
        let function = self.expr(callee)?;
        if let Some(exponent) = callee.as_symbol().and_then(|callee| negative_exponent(callee, args)) {
            let args = [function, self.expr(&args[0])?, self.val(exponent, span)];
            return Ok(self.spelled("literal_pow", &args, span));
        }
        let function =
            self.power(callee.as_symbol().map_or("", |name| name), function, args.get(1..).unwrap_or_default());
        let (positional, keywords) = split_keywords(args);
        let mut arguments = self.positional(block.into_iter().chain(positional))?;
        arguments.0.extend(self.keyword_arguments(&keywords)?.0);
        let written: Vec<&Node> = block.into_iter().chain(args).filter(|arg| !arg.is_expr(Head::Parameters)).collect();
        if written.is_sorted_by_key(|arg| arg.is_expr(Head::Kw)) {
            return Ok(self.call(Sight::Spelled, function, arguments, span));
        }
        Ok(self.call_in_written_order(function, arguments, &written, span))
    }

    /// Marks the function of an operator if it is `^`, and what follows the base is one integer literal.
    pub(super) fn power(&mut self, operator: &str, function: TermId, exponent: &[Node]) -> TermId {
        match exponent {
            [exponent]
                if let Some(exponent) = integer_literal(exponent)
                    && plain_name(operator) == "^"
                    && !self.vm.properties(self.unit.module).is_trusted =>
            {
                self.add(Term::Power(function, exponent), self.unit.span(function))
            }
            _ => function,
        }
    }

    /// Keywords are passed last, but one that stands among the positional arguments is evaluated in its turn.
    fn call_in_written_order(
        &mut self,
        function: TermId,
        mut arguments: CallArguments,
        written: &[&Node],
        span: Span,
    ) -> TermId {
        let mut steps = Terms::new();
        let function = self.keep(&mut steps, function);
        let mut positional = 0..;
        let mut keywords = written.iter().filter(|arg| !arg.is_expr(Head::Kw)).count()..;
        for index in
            written.iter().filter_map(|arg| if arg.is_expr(Head::Kw) { keywords.next() } else { positional.next() })
        {
            let kept = self.keep(&mut steps, arguments.0[index].0);
            arguments.0[index].0 = self.load(kept);
        }
        let function = self.load(function);
        let call = self.call(Sight::Spelled, function, arguments, span);
        self.after(steps, call)
    }

    /// `Val{number}()`.
    pub(super) fn val(&mut self, number: i64, span: Span) -> TermId {
        let args = [self.add(Term::Library("Val"), span), self.constant(Value::int(number))];
        let ty = self.primitive(&APPLY_TYPE, &args, span);
        self.call(Sight::Plumbing, ty, CallArguments::default(), span)
    }

    pub(super) fn positional<'n>(&mut self, args: impl IntoIterator<Item = &'n Node>) -> Outcome<CallArguments> {
        args.into_iter().map(|arg| self.argument(arg)).collect::<Outcome<_>>().map(CallArguments)
    }

    pub(super) fn argument(&mut self, arg: &Node) -> Outcome<(TermId, Passing)> {
        self.vm.check_stack()?;
        match arg.args_of(Head::Splat) {
            Some([inner]) if inner.is_expr(Head::Splat) => {
                let collections = self.argument(inner)?.0;
                Ok((self.plumbing("Flatten", &[collections], arg.span), Passing::Splat))
            }
            Some([inner]) => Ok((self.expr(inner)?, Passing::Splat)),
            _ => Ok((self.expr(arg)?, Passing::Plain)),
        }
    }

    pub(super) fn keyword_arguments(&mut self, keywords: &[&Node]) -> Outcome<CallArguments> {
        let named = self.named_values(keywords, "keyword argument")?.into_iter().map(|named| match named {
            Named::One(name, value) => (value, Passing::Keyword(name)),
            Named::Several(values) => (values, Passing::KeywordSplat),
        });
        Ok(CallArguments(named.collect()))
    }

    pub(super) fn named_values(&mut self, nodes: &[&Node], what: &str) -> Outcome<Vec<Named>> {
        let mut all: Vec<Named> = Vec::new();
        for &node in nodes {
            let named =
                self.named_value(node)?.ok_or_else(|| self.error(node.span, format!("this is not a valid {what}")))?;
            if let Named::One(name, _) = named
                && all.iter().any(|earlier| matches!(*earlier, Named::One(other, _) if other == name))
            {
                return Err(self.error(node.span, format!("the {what} `{}` is repeated", self.vm.text(name))));
            }
            all.push(named);
        }
        Ok(all)
    }

    fn named_value(&mut self, node: &Node) -> Outcome<Option<Named>> {
        let (name, value) = match node.as_expr() {
            Some((Head::Kw | Head::Assign, [name, value])) => (name, value),
            Some((Head::Dot, [_, Node { kind: fourtrack_lang::Kind::QuoteNode(field), .. }])) => (&**field, node),
            Some((Head::Splat, [several])) => {
                let several = self.expr(several)?;
                return Ok(Some(Named::Several(self.plumbing("keywords_of", &[several], node.span))));
            }
            Some((Head::Call, [arrow, _, _])) if arrow.as_symbol().is_some_and(|arrow| plain_name(arrow) == "=>") => {
                let pair = self.expr(node)?;
                let pairs = self.primitive(&TUPLE, &[pair], node.span);
                return Ok(Some(Named::Several(self.plumbing("keywords_of", &[pairs], node.span))));
            }
            _ => (node, node),
        };
        self.plain_symbol(name).map(|name| Ok(Named::One(name, self.expr(value)?))).transpose()
    }

    pub(super) fn operator_call(&mut self, operator: &str, args: &[Node], span: Span) -> Outcome<TermId> {
        let function = self.get(self.written(operator), span);
        let args = self.positional(args)?;
        Ok(self.call(Sight::Spelled, function, args, span))
    }

    /// `a < b <= c` is `a < b && b <= c`, with `b` evaluated once.
    pub(super) fn comparison(&mut self, first: &Node, links: &[Node], span: Span) -> Outcome<TermId> {
        let mut steps = Terms::new();
        let mut left = self.keep_expr(&mut steps, first)?;
        let mut tests = Vec::new();
        for link in links.chunks(2) {
            let right = self.keep_expr(&mut steps, &link[1])?;
            // As in Julia, a computed second operand comes before the first.
            if tests.is_empty() && links.len() > 2 && link[1].head().is_some() {
                steps.reverse();
            }
            let operator = self.expr(&link[0])?;
            let args = CallArguments::plain(&[self.load(left), self.load(right)]);
            tests.push((std::mem::take(&mut steps), self.call(Sight::Spelled, operator, args, span)));
            left = right;
        }
        let mut rest = None;
        for (steps, test) in tests.into_iter().rev() {
            let failed = self.constant(Value::bool(false));
            let tested = rest.map_or(test, |rest| self.add(Term::If(test, rest, failed), span));
            rest = Some(self.after(steps, tested));
        }
        Ok(rest.unwrap_or_else(|| self.nothing()))
    }

    pub(super) fn interpolation(&mut self, parts: &[Node], span: Span) -> Outcome<TermId> {
        let parts = self.positional(parts)?;
        Ok(self.library_call(Sight::Spelled, "string", parts, span))
    }

    pub(super) fn index(&mut self, collection: &Node, indices: &[Node], span: Span) -> Outcome<TermId> {
        let mut steps = Terms::new();
        let collection = self.keep_expr(&mut steps, collection)?;
        let indices = self.indices(&mut steps, collection, indices)?;
        let args = self.indexing_arguments(&[collection], &indices);
        let item = self.library_call(Sight::Spelled, "getindex", args, span);
        Ok(self.after(steps, item))
    }

    /// Adds steps that evaluate the indices into `collection`.
    pub(super) fn indices(
        &mut self,
        steps: &mut Terms,
        collection: VariableId,
        nodes: &[Node],
    ) -> Outcome<Vec<(VariableId, Passing)>> {
        let (positional, keywords) = split_keywords(nodes);
        let is_only_index = positional.len() == 1;
        let outer =
            self.indexing.replace(Indexing { collection, is_only_index, plain_before: 0, splats_before: Vec::new() });
        let mut indices = Vec::new();
        for node in positional {
            let (index, passing) = self.argument(node)?;
            let index = self.keep(steps, index);
            indices.push((index, passing));
            match &mut self.indexing {
                Some(indexing) if passing == Passing::Splat => indexing.splats_before.push(index),
                Some(indexing) => indexing.plain_before += 1,
                None => {}
            }
        }
        for (value, passing) in self.keyword_arguments(&keywords)?.0 {
            indices.push((self.keep(steps, value), passing));
        }
        self.indexing = outer;
        Ok(indices)
    }

    pub(super) fn indexing_arguments(
        &mut self,
        leading: &[VariableId],
        indices: &[(VariableId, Passing)],
    ) -> CallArguments {
        let all = leading.iter().map(|&variable| (variable, Passing::Plain)).chain(indices.iter().copied());
        CallArguments(all.map(|(variable, passing)| (self.load(variable), passing)).collect())
    }

    /// `end` or `begin` in an index.
    pub(super) fn index_bound(&mut self, word: &str, span: Span) -> Option<TermId> {
        let function = match word {
            "end" => "lastindex",
            "begin" => "firstindex",
            _ => return None,
        };
        let indexing = self.indexing.clone()?;
        let collection = self.load(indexing.collection);
        if indexing.is_only_index {
            return Some(self.spelled(function, &[collection], span));
        }
        let mut dimension = self.int(indexing.plain_before + 1);
        for splat in indexing.splats_before {
            let splat = self.load(splat);
            let count = self.plumbing("length", &[splat], span);
            dimension = self.plumbing("+", &[dimension, count], span);
        }
        Some(self.spelled(function, &[collection, dimension], span))
    }
}
