//! Tuples, named tuples, array literals and generators.

use fourtrack_lang::{Head, Node, Span};
use fourtrack_runtime::primitives::{MERGE_NAMED, NAMED_TUPLE, TUPLE};
use fourtrack_runtime::{Outcome, Symbol, Value};

use super::assignment::Mode;
use super::calls::{CallArguments, Named};
use super::declarations::bound_by;
use super::signatures::mentions;
use super::{Builder, integer_literal};
use crate::lower::tree::*;
use crate::syntax::malformed;

/// A list of so many constants of one type is copied from a finished vector, not passed as arguments.
const LONG_LITERAL: usize = 32;

/// No array has this many dimensions.
const MAX_SEMICOLONS: i64 = 64;

impl Builder<'_> {
    pub(super) fn tuple(&mut self, items: &[Node], span: Span) -> Outcome<TermId> {
        match items {
            [fields] if fields.is_expr(Head::Parameters) => self.named_tuple(fields.args(), span),
            [fields, ..] if fields.is_expr(Head::Parameters) => Err(self.error(span, "unexpected `;` in a tuple")),
            _ if items.iter().any(|item| matches!(item.head(), Some(Head::Assign | Head::Kw))) => {
                self.named_tuple(items, span)
            }
            [] => Ok(self.constant(Value::EMPTY_TUPLE)),
            _ => self.positional(items).map(|items| self.primitive_with(&TUPLE, items, span)),
        }
    }

    fn named_tuple(&mut self, fields: &[Node], span: Span) -> Outcome<TermId> {
        let mut parts = Vec::new();
        let mut run: Vec<(Symbol, TermId)> = Vec::new();
        for field in self.named_values(&fields.iter().collect::<Vec<_>>(), "named tuple field")? {
            match field {
                Named::One(name, value) => run.push((name, value)),
                Named::Several(fields) => {
                    parts.extend(self.listed_fields(&std::mem::take(&mut run), span));
                    parts.push(fields);
                }
            }
        }
        parts.extend(self.listed_fields(&run, span));
        let merged = parts.into_iter().reduce(|earlier, later| self.primitive(&MERGE_NAMED, &[earlier, later], span));
        Ok(merged.unwrap_or_else(|| self.constant(Value::EMPTY_NAMED_TUPLE)))
    }

    fn listed_fields(&mut self, fields: &[(Symbol, TermId)], span: Span) -> Option<TermId> {
        let (names, values): (Vec<Value>, Terms) =
            fields.iter().map(|&(name, value)| (Value::symbol(name), value)).unzip();
        (!fields.is_empty()).then(|| {
            let args = [self.constant(self.vm.tuple(&names)), self.primitive(&TUPLE, &values, span)];
            self.primitive(&NAMED_TUPLE, &args, span)
        })
    }

    pub(super) fn vector(&mut self, items: &[Node], span: Span) -> Outcome<TermId> {
        if let Some(assignment) = items.iter().find(|item| item.is_expr(Head::Assign)) {
            return Err(self.error(assignment.span, "an assignment cannot be an element of an array"));
        }
        let items = self.positional(items)?;
        if let Some(vector) = self.constant_vector(&items)? {
            let vector = self.constant(vector);
            return Ok(self.plumbing("copy", &[vector], span));
        }
        Ok(self.library_call(Sight::Plumbing, "vect", items, span))
    }

    fn constant_vector(&self, items: &CallArguments) -> Outcome<Option<Value>> {
        let constant = |term| if let Term::Const(value) = *self.unit.term(term) { Some(value) } else { None };
        let values: Option<Vec<Value>> = items.0.iter().map(|&(term, _)| constant(term)).collect();
        let uniform = |values: &Vec<Value>| values.iter().all(|value| value.ty() == values[0].ty());
        let values = values.filter(|values| values.len() >= LONG_LITERAL && items.are_plain() && uniform(values));
        values.map(|values| self.vm.vector(self.vm.types.widen_singleton(values[0].ty()), &values)).transpose()
    }

    /// `parts` are the arguments after the element type, if there is one.
    pub(super) fn concatenation(&mut self, node: &Node, ty: Option<&Node>, parts: &[Node]) -> Outcome<TermId> {
        let span = node.span;
        let mut args = self.positional(ty)?;
        let mut elements: Vec<&Node> = Vec::new();
        let (plain, typed) = match node.head() {
            Some(Head::Hcat | Head::TypedHcat) => {
                elements.extend(parts);
                ("hcat", "typed_hcat")
            }
            Some(Head::Ncat | Head::TypedNcat) => {
                let layout = self.block_layout(node, parts, &mut elements)?;
                for value in layout {
                    args.push(self.constant(value));
                }
                ("hvncat", "typed_hvncat")
            }
            _ if parts.iter().any(|part| part.is_expr(Head::Row)) => return self.rows(args, parts, span),
            _ => {
                elements.extend(parts);
                ("vcat", "typed_vcat")
            }
        };
        args.0.extend(self.positional(elements)?.0);
        Ok(self.library_call(Sight::Plumbing, if ty.is_some() { typed } else { plain }, args, span))
    }

    /// `hvcat` takes the length of each row, and then all the elements. `args` holds the element type, if any.
    fn rows(&mut self, mut args: CallArguments, rows: &[Node], span: Span) -> Outcome<TermId> {
        let function = if args.0.is_empty() { "hvcat" } else { "typed_hvcat" };
        let mut steps = Terms::new();
        let mut lengths = Terms::new();
        let mut elements = Vec::new();
        for row in rows {
            let items = self.positional(row.args_of(Head::Row).unwrap_or(std::slice::from_ref(row)))?;
            if items.are_plain() {
                lengths.push(self.int(items.0.len()));
                elements.extend(items.0.into_iter().map(|(item, passing)| (self.keep(&mut steps, item), passing)));
            } else {
                let items = self.primitive_with(&TUPLE, items, span);
                let items = self.keep(&mut steps, items);
                let row = self.load(items);
                lengths.push(self.plumbing("length", &[row], span));
                elements.push((items, fourtrack_runtime::ir::Passing::Splat));
            }
        }
        args.push(self.primitive(&TUPLE, &lengths, span));
        args.0.extend(self.indexing_arguments(&[], &elements).0);
        let array = self.library_call(Sight::Plumbing, function, args, span);
        Ok(self.after(steps, array))
    }

    /// The arguments that tell `hvncat` how the elements of `[a; b;; c; d]` are arranged.
    fn block_layout<'n>(&self, node: &Node, parts: &'n [Node], elements: &mut Vec<&'n Node>) -> Outcome<Vec<Value>> {
        let vm = self.vm;
        let (dimension, parts) = self.semicolons(node, parts)?;
        if !parts.iter().any(|part| matches!(part.head(), Some(Head::Row | Head::Nrow))) {
            elements.extend(parts);
            return Ok(vec![Value::int(dimension as i64)]);
        }
        // Spaces bind tightest, and have level 0. With them there is no `;;`, so `;` takes its level.
        let mut separators = Vec::new();
        self.separate(parts, dimension, elements, &mut separators)?;
        let by_rows = separators.contains(&0);
        let level = |separator: usize| if by_rows && separator < 2 { separator + 1 } else { separator };
        let groups = |within: usize| -> Vec<i64> {
            separators.split(|&separator| level(separator) > within).map(|group| group.len() as i64 + 1).collect()
        };
        let shape: Vec<Vec<i64>> = (1..=dimension.max(2)).map(groups).collect();
        let tuple = |numbers: &[i64]| vm.tuple(&numbers.iter().copied().map(Value::int).collect::<Vec<_>>());
        if !shape.iter().all(|sizes| sizes.iter().all(|&size| size == sizes[0])) {
            return Ok(vec![
                vm.tuple(&shape.iter().map(|sizes| tuple(sizes)).collect::<Vec<_>>()),
                Value::bool(by_rows),
            ]);
        }
        let mut extents: Vec<i64> =
            (0..shape.len()).map(|i| shape[i][0] / i.checked_sub(1).map_or(1, |i| shape[i][0])).collect();
        if by_rows {
            extents.swap(0, 1);
        }
        Ok(vec![tuple(&extents), Value::bool(by_rows)])
    }

    fn semicolons<'n>(&self, node: &Node, args: &'n [Node]) -> Outcome<(usize, &'n [Node])> {
        let count = args.first().and_then(integer_literal).filter(|count| (1..=MAX_SEMICOLONS).contains(count));
        count.map(|count| (count as usize, &args[1..])).ok_or_else(|| malformed(self.vm, node))
    }

    /// Lists the elements, and how many semicolons stand between each two.
    fn separate<'n>(
        &self,
        parts: &'n [Node],
        separator: usize,
        elements: &mut Vec<&'n Node>,
        separators: &mut Vec<usize>,
    ) -> Outcome<()> {
        self.vm.check_stack()?;
        for (index, part) in parts.iter().enumerate() {
            separators.extend((index > 0).then_some(separator));
            match part.as_expr() {
                Some((Head::Row, items)) => self.separate(items, 0, elements, separators)?,
                Some((Head::Nrow, args)) => {
                    let (count, items) = self.semicolons(part, args)?;
                    self.separate(items, count, elements, separators)?;
                }
                Some((Head::Splat, _)) => {
                    return Err(self.error(part.span, "`...` cannot be used between several kinds of separator"));
                }
                _ => elements.push(part),
            }
        }
        Ok(())
    }

    /// `outer` holds the targets of the loops that this one is flattened into.
    pub(super) fn generator(&mut self, node: &Node, outer: &[&Node]) -> Outcome<TermId> {
        self.vm.check_stack()?;
        let span = node.span;
        let (generator, is_flattened) = match node.args_of(Head::Flatten) {
            Some([inner]) => (inner, true),
            _ => (node, false),
        };
        let (element, clauses) = match generator.as_expr() {
            Some((Head::Generator, [element, clauses @ ..])) if !clauses.is_empty() => (element, clauses),
            _ => return Err(malformed(self.vm, node)),
        };
        let (condition, ranges) = match clauses[0].args_of(Head::Filter) {
            Some([condition, ranges @ ..]) if clauses.len() == 1 => (Some(condition), ranges),
            _ => (None, clauses),
        };
        let mut targets = Vec::new();
        let mut collections = Terms::new();
        for range in ranges {
            let Some([target, collection]) = range.args_of(Head::Assign) else {
                return Err(self.error(range.span, "expected `variable in collection`"));
            };
            targets.push(target.clone());
            collections.push(self.expr(collection)?);
        }
        let (target, mut items) = match (&targets[..], &collections[..]) {
            ([target], &[items]) => (target.clone(), items),
            _ => (Node::expr(Head::Tuple, targets, span), self.plumbing("product", &collections, span)),
        };
        if let Some(condition) = condition {
            let test = self.function_of_item(&target, condition.span, |builder| builder.expr(condition))?;
            items = self.plumbing("Filter", &[test, items], span);
        }
        // The sum of an empty `(x for x in xs)` is zero, so the library must be able to tell that it passes items on.
        let passes_on = element.as_symbol().is_some() && element.as_symbol() == target.as_symbol();
        let function = match passes_on {
            true => self.plumbing("Unchanged", &[], span),
            false => self.function_of_item(&target, element.span, |builder| match element.head() {
                Some(Head::Generator | Head::Flatten) if is_flattened => {
                    builder.generator(element, &[outer, &[&target]].concat())
                }
                _ => builder.with_own_copies(outer, &target, element),
            })?,
        };
        let generator = self.plumbing("Generator", &[function, items], span);
        Ok(if is_flattened { self.plumbing("Flatten", &[generator], span) } else { generator })
    }

    /// As in `for i in a, j in b`, each element gets its own copy of the outer loops' variables.
    fn with_own_copies(&mut self, outer: &[&Node], own: &Node, element: &Node) -> Outcome<TermId> {
        let own = bound_by(own);
        let mut steps = Terms::new();
        let mut copies = Vec::new();
        for name in outer.iter().flat_map(|target| bound_by(target)) {
            if let Some(text) = name.as_symbol().filter(|&text| !own.iter().any(|own| own.is_symbol(text)))
                && mentions(element, |other| other == text)
            {
                copies.push((self.vm.symbol(text), self.keep_expr(&mut steps, name)?));
            }
        }
        let scope = self.scoped(ScopeKind::Hard, |builder| {
            let mut steps = Terms::new();
            for (name, value) in copies {
                let copy = builder.declare_local(name, element.span)?;
                let value = builder.load(value);
                steps.push(builder.add(Term::Set(Name::Local(copy), value), Span::NONE));
            }
            builder.expr(element).map(|element| builder.after(steps, element))
        })?;
        Ok(self.after(steps, scope))
    }

    fn function_of_item(
        &mut self,
        target: &Node,
        span: Span,
        body: impl FnOnce(&mut Self) -> Outcome<TermId>,
    ) -> Outcome<TermId> {
        self.closure_of_one(false, span, |builder, item| {
            builder.within().is_comprehension = true;
            builder.declare_locals(target)?;
            let item = builder.load(item);
            let steps = [builder.store(target, item, Mode::Plain, target.span)?, body(builder)?];
            Ok(builder.sequence(&steps))
        })
    }
}
