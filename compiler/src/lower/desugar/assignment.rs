//! Assignment to names, fields and elements; destructuring; and the updating operators.

use fourtrack_lang::{Head, Node, Span, undotted};
use fourtrack_runtime::Outcome;
use fourtrack_runtime::ir::Passing;
use fourtrack_runtime::primitives::{GETFIELD, TUPLE, TYPEASSERT};

use super::calls::CallArguments;
use super::{Builder, is_placeholder};
use crate::expand::{gensym, plain_name};
use crate::lower::tree::*;

/// What an assignment makes of the names in its target.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Plain,
    Constant,
}

/// A field or an element whose object and indices have been evaluated.
enum Assignable {
    Property(VariableId, VariableId),
    Element(VariableId, Vec<(VariableId, Passing)>),
}

/// The items of a tuple expression that is just a list of values.
fn listed_items(node: &Node) -> Option<&[Node]> {
    let is_special =
        |item: &Node| matches!(item.head(), Some(Head::Splat | Head::Parameters | Head::Assign | Head::Kw));
    node.args_of(Head::Tuple).filter(|items| !items.iter().any(is_special))
}

/// `a.b`. Julia reads that twice in `a.b.c += 1` and in `a.b .+= 1`, which an overloaded `getproperty` can tell.
pub fn is_field_of_name(node: &Node) -> bool {
    matches!(node.args_of(Head::Dot), Some([name, field]) if name.as_symbol().is_some() && field.head().is_none())
}

fn is_field_of_field(node: &Node) -> bool {
    matches!(node.args_of(Head::Dot), Some([owner, field]) if is_field_of_name(owner) && field.head().is_none())
}

impl Builder<'_> {
    pub(super) fn assignment(&mut self, target: &Node, value: &Node, mode: Mode, span: Span) -> Outcome<TermId> {
        let mut steps = Terms::new();
        match (target.as_expr(), listed_items(target).zip(listed_items(value))) {
            (Some((Head::Curly, [name, params @ ..])), _) => {
                let ty = self.where_type(params, span, |builder| builder.expr(value))?;
                self.store_alias(name, ty, mode, span)
            }
            // Julia evaluates an object before the value for its field, but an array and its indices after.
            (Some((Head::Dot, _)), _) => {
                let place = self.place(&mut steps, target)?;
                let value = self.keep_expr(&mut steps, value)?;
                Ok(self.write_place(steps, &place, value, span))
            }
            (_, Some((targets, values))) if targets.len() == values.len() => {
                let values =
                    values.iter().map(|value| self.keep_expr(&mut steps, value)).collect::<Outcome<Vec<_>>>()?;
                for (target, &value) in targets.iter().zip(&values) {
                    let value = self.load(value);
                    steps.push(self.store(target, value, mode, span)?);
                }
                let values: Terms = values.into_iter().map(|value| self.load(value)).collect();
                let tuple = self.primitive(&TUPLE, &values, span);
                Ok(self.after(steps, tuple))
            }
            _ => {
                let value = self.expr(value)?;
                self.store(target, value, mode, span)
            }
        }
    }

    /// Assigns a value to any target, and is worth that value.
    pub(super) fn store(&mut self, target: &Node, value: TermId, mode: Mode, span: Span) -> Outcome<TermId> {
        self.vm.check_stack()?;
        if target.as_symbol().is_some_and(|name| is_placeholder(plain_name(name))) {
            return Ok(value);
        }
        if let Some(name) = self.name(target) {
            return Ok(self.store_name(name, value, mode, span));
        }
        let mut steps = Terms::new();
        match target.as_expr() {
            Some((Head::Decl, [inner, ty])) => self.store_typed(inner, ty, value, mode, span),
            Some((Head::Curly, [name, ..])) => self.store_alias(name, value, mode, span),
            Some((Head::Call | Head::Where, _)) => self.store_as_method(target, value, span),
            Some((Head::Tuple, targets)) => {
                let whole = self.keep(&mut steps, value);
                match targets {
                    [fields] if fields.is_expr(Head::Parameters) => {
                        self.take_properties(&mut steps, fields.args(), whole, mode)?
                    }
                    _ => self.take_items(&mut steps, targets, whole, mode, target.span)?,
                }
                let whole = self.load(whole);
                Ok(self.after(steps, whole))
            }
            _ => {
                let value = self.keep(&mut steps, value);
                let place = self.place(&mut steps, target)?;
                Ok(self.write_place(steps, &place, value, span))
            }
        }
    }

    pub(super) fn note_assignment(&mut self, name: Name) {
        if let Name::Written(name, scope) = name {
            self.unit.scopes[scope].assigned.push(name);
        }
    }

    fn store_name(&mut self, name: Name, value: TermId, mode: Mode, span: Span) -> TermId {
        self.note_assignment(name);
        match mode {
            Mode::Plain => {
                let set = self.add(Term::Set(name, value), span);
                let at_top = self.unit.scopes[self.current_scope()].kind == ScopeKind::TopLevel;
                if at_top && self.calls_eval { self.defining(set) } else { set }
            }
            Mode::Constant => {
                let defined = self.add(Term::Constant(name, value), span);
                self.defining(defined)
            }
        }
    }

    /// `name{...} = value` makes a constant if the name is a global.
    fn store_alias(&mut self, name: &Node, value: TermId, mode: Mode, span: Span) -> Outcome<TermId> {
        let scope = &self.unit.scopes[self.current_scope()];
        let declared = name.as_symbol().and_then(|name| scope.names.get(&self.vm.symbol(name)));
        let is_global = declared.map_or(scope.kind == ScopeKind::TopLevel, Option::is_none);
        if is_global && self.within().id != TOP_LEVEL {
            return Err(self.error(span, "a global type alias is a constant, so it cannot be made inside a function"));
        }
        self.store(name, value, if is_global { Mode::Constant } else { mode }, span)
    }

    /// A target such as `f()` in `f(), x = pair` gets a method that returns the value.
    fn store_as_method(&mut self, signature: &Node, value: TermId, span: Span) -> Outcome<TermId> {
        let name = gensym(self.vm, None);
        let kept = self.declare_local(name, span)?;
        let set = self.add(Term::Set(Name::Local(kept), value), span);
        let defined = self.method_definition(signature, &Node::symbol(self.vm.text(name), span), span)?;
        let steps = [set, defined, self.load(kept)];
        Ok(self.sequence(&steps))
    }

    /// `target::ty = value`. For a field or an element, it asserts the type of what is there now.
    fn store_typed(&mut self, target: &Node, ty: &Node, value: TermId, mode: Mode, span: Span) -> Outcome<TermId> {
        let mut steps = Terms::new();
        let ty = self.expr(ty)?;
        let value = match self.name(target).filter(|_| mode == Mode::Plain) {
            _ if target.as_symbol().is_some_and(|name| is_placeholder(plain_name(name))) => value,
            None if matches!(target.head(), Some(Head::Dot | Head::Ref)) => {
                let args = [self.expr(target)?, ty];
                steps.push(self.primitive(&TYPEASSERT, &args, span));
                value
            }
            Some(name) => {
                steps.push(self.add(Term::DeclareType(name, ty), span));
                value
            }
            None => {
                let ty = self.keep(&mut steps, ty);
                self.converted(ty, value, span)
            }
        };
        let stored = self.store(target, value, mode, span)?;
        Ok(self.after(steps, stored))
    }

    pub(super) fn converted(&mut self, ty: VariableId, value: TermId, span: Span) -> TermId {
        let wanted = self.load(ty);
        let asserted = self.load(ty);
        let converted = self.plumbing("convert", &[wanted, value], span);
        self.primitive(&TYPEASSERT, &[converted, asserted], span)
    }

    fn place(&mut self, steps: &mut Terms, target: &Node) -> Outcome<Assignable> {
        match target.as_expr() {
            Some((Head::Dot, [object, field])) if !field.is_expr(Head::Tuple) => {
                Ok(Assignable::Property(self.keep_expr(steps, object)?, self.keep_expr(steps, field)?))
            }
            Some((Head::Ref, [collection, indices @ ..])) => {
                let collection = self.keep_expr(steps, collection)?;
                Ok(Assignable::Element(collection, self.indices(steps, collection, indices)?))
            }
            _ => Err(self.error(target.span, "invalid assignment location: this cannot be assigned to")),
        }
    }

    fn read_place(&mut self, place: &Assignable, span: Span) -> TermId {
        let (function, args) = match place {
            &Assignable::Property(object, field) => ("getproperty", self.indexing_arguments(&[object, field], &[])),
            Assignable::Element(collection, indices) => ("getindex", self.indexing_arguments(&[*collection], indices)),
        };
        self.library_call(Sight::Spelled, function, args, span)
    }

    fn write_place(&mut self, mut steps: Terms, place: &Assignable, value: VariableId, span: Span) -> TermId {
        let (function, args) = match place {
            &Assignable::Property(object, field) => {
                ("setproperty!", self.indexing_arguments(&[object, field, value], &[]))
            }
            Assignable::Element(collection, indices) => {
                ("setindex!", self.indexing_arguments(&[*collection, value], indices))
            }
        };
        steps.push(self.library_call(Sight::Spelled, function, args, span));
        let value = self.load(value);
        self.after(steps, value)
    }

    /// `(; a, b) = whole`.
    fn take_properties(&mut self, steps: &mut Terms, targets: &[Node], whole: VariableId, mode: Mode) -> Outcome<()> {
        for target in targets {
            let name = target.args_of(Head::Decl).and_then(|args| args.first()).unwrap_or(target);
            let name =
                self.plain_symbol(name).ok_or_else(|| self.error(target.span, "expected the name of a property"))?;
            let args = [self.load(whole), self.symbol(name)];
            let property = self.plumbing("getproperty", &args, target.span);
            steps.push(self.store(target, property, mode, target.span)?);
        }
        Ok(())
    }

    /// `a, b..., c = whole`. Names get their items at once; fields and elements when all items are known.
    fn take_items(
        &mut self,
        steps: &mut Terms,
        targets: &[Node],
        whole: VariableId,
        mode: Mode,
        span: Span,
    ) -> Outcome<()> {
        let slurp = targets.iter().position(|target| target.is_expr(Head::Splat));
        let (leading, trailing) = targets.split_at(slurp.unwrap_or(targets.len()));
        let mut state = None;
        let mut later = Terms::new();
        for (index, target) in leading.iter().enumerate() {
            let args: Terms = [self.load(whole), self.int(index + 1)].into_iter().chain(state).collect();
            let pair = self.plumbing("indexed_iterate", &args, span);
            let pair = self.keep(steps, pair);
            let item = self.field_of(pair, 1, span);
            let next = self.field_of(pair, 2, span);
            state = Some(next);
            if matches!(target.head(), Some(Head::Dot | Head::Ref)) {
                let item = self.keep(steps, item);
                let item = self.load(item);
                later.push(self.store(target, item, mode, span)?);
            } else {
                steps.push(self.store(target, item, mode, span)?);
            }
        }
        if let [slurp, last @ ..] = trailing {
            let [rest] = slurp.args() else { return Err(crate::syntax::malformed(self.vm, slurp)) };
            if let Some(second) = last.iter().find(|target| target.is_expr(Head::Splat)) {
                return Err(self.error(second.span, "only one target of an assignment can have `...`"));
            }
            let count = (!last.is_empty()).then(|| self.int(last.len()));
            let args: Terms = [self.load(whole)].into_iter().chain(count).chain(state).collect();
            if last.is_empty() {
                // The rest may be endless, so it is left alone if nothing takes it.
                if !rest.as_symbol().is_some_and(|name| is_placeholder(name)) {
                    let items = self.plumbing("rest", &args, span);
                    steps.push(self.store(rest, items, mode, span)?);
                }
            } else {
                let parts = self.plumbing("split_rest", &args, span);
                let parts = self.keep(steps, parts);
                let middle = self.field_of(parts, 1, span);
                let end = self.field_of(parts, 2, span);
                steps.push(self.store(rest, middle, mode, span)?);
                let end = self.keep(steps, end);
                self.take_items(steps, last, end, mode, span)?;
            }
        }
        steps.extend(later);
        Ok(())
    }

    pub(super) fn field_of(&mut self, object: VariableId, index: usize, span: Span) -> TermId {
        let args = [self.load(object), self.int(index)];
        self.primitive(&GETFIELD, &args, span)
    }

    /// `target += value`, for the operator `+=`.
    pub(super) fn update(&mut self, operator: &str, target: &Node, value: &Node, span: Span) -> Outcome<TermId> {
        let operator = operator.strip_suffix('=').unwrap_or(operator);
        if let Some(operator) = undotted(operator) {
            return self.broadcast_assignment(target, Some(operator), value, span);
        }
        let (target, ty) = match target.args_of(Head::Decl) {
            Some([target, ty]) => (target, Some(ty)),
            _ => (target, None),
        };
        let mut steps = Terms::new();
        let place =
            matches!(target.head(), Some(Head::Dot | Head::Ref)).then(|| self.place(&mut steps, target)).transpose()?;
        let mut current = match &place {
            Some(place) if !is_field_of_field(target) => self.read_place(place, target.span),
            _ => self.expr(target)?,
        };
        if let Some(ty) = ty {
            let ty = self.expr(ty)?;
            current = self.primitive(&TYPEASSERT, &[current, ty], span);
        }
        let function = self.read_symbol(operator, span)?;
        let mut args = CallArguments::plain(&[current]);
        let function = self.power(operator, function, std::slice::from_ref(value));
        args.0.push(self.argument(value)?);
        let updated = self.call(Sight::Spelled, function, args, span);
        // An update alone makes no variable of a name that a macro writes, so that it can mean the macro's global.
        if let Some(marked) = target.as_symbol().filter(|name| plain_name(name) != &***name) {
            return Ok(self.add(Term::Set(self.written(marked), updated), span));
        }
        let Some(place) = place else { return self.store(target, updated, Mode::Plain, span) };
        let updated = self.keep(&mut steps, updated);
        Ok(self.write_place(steps, &place, updated, span))
    }
}
