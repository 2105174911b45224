//! Type expressions (`where`, `T{...}`), definitions of types, and `new`.

use fourtrack_lang::{Head, Literal, Node, Span};
use fourtrack_runtime::primitives::{
    APPLY_TYPE, FIELD_COUNT, FIELD_TYPE, IDENTICAL, NEW_STRUCT, THROW, TYPE_VAR, UNION_ALL,
};
use fourtrack_runtime::types::{Category, Field};
use fourtrack_runtime::{BindingId, Outcome, Symbol, Type, Value};

use super::calls::CallArguments;
use super::{Builder, integer_literal};
use crate::expand::plain_name;
use crate::lower::tree::*;
use crate::syntax::{malformed, other_head};
use crate::toplevel::{BEGIN_TYPE, FINISH_TYPE, SET_SUPERTYPE, TypePlan};

/// The struct whose inner constructors are being built.
pub struct Structure {
    binding: BindingId,
    parameter_count: usize,
    /// Whether each field has a declared type.
    typed_fields: Vec<bool>,
    /// The fewest fields that a `new` sets.
    always_set: usize,
    /// The parameters in the name of the constructor at hand, which a bare `new` takes.
    own_parameters: Vec<Node>,
}

struct WrittenField<'a> {
    name: Symbol,
    ty: Option<&'a Node>,
    constant: bool,
    is_atomic: bool,
}

/// A type variable's name, lower bound and upper bound.
type Bounded<'a> = (&'a str, Option<&'a Node>, Option<&'a Node>);

impl Builder<'_> {
    pub(super) fn bounded_name<'n>(&self, node: &'n Node) -> Outcome<Bounded<'n>> {
        let is = |operator: &Node, text: &str| operator.as_symbol().is_some_and(|name| plain_name(name) == text);
        let (name, lower, upper) = match node.as_expr() {
            Some((Head::Subtype, [name, upper])) => (name, None, Some(upper)),
            Some((Head::Supertype, [name, lower])) => (name, Some(lower), None),
            Some((Head::Comparison, [lower, a, name, b, upper])) if is(a, "<:") && is(b, "<:") => {
                (name, Some(lower), Some(upper))
            }
            Some((Head::Comparison, [upper, a, name, b, lower])) if is(a, ">:") && is(b, ">:") => {
                (name, Some(lower), Some(upper))
            }
            _ => (node, None, None),
        };
        let name =
            name.as_symbol().ok_or_else(|| self.error(node.span, "expected a type variable, perhaps with bounds"))?;
        Ok((name, lower, upper))
    }

    fn type_variable(&mut self, (name, lower, upper): Bounded, span: Span) -> Outcome<TermId> {
        let mut args = Terms::from_elem(self.symbol(self.vm.symbol(plain_name(name))), 1);
        for (bound, otherwise) in [(lower, Type::BOTTOM), (upper, Type::ANY)] {
            args.push(match bound {
                Some(bound) => self.expr(bound)?,
                None => self.type_constant(otherwise),
            });
        }
        Ok(self.primitive(&TYPE_VAR, &args, span))
    }

    /// Opens a scope for each type variable. `build` gets temporaries that hold them all, after those already `made`.
    pub(super) fn with_type_variables(
        &mut self,
        nodes: &[&Node],
        mut made: Vec<VariableId>,
        build: impl FnOnce(&mut Self, &[VariableId]) -> Outcome<TermId>,
    ) -> Outcome<TermId> {
        let [node, later @ ..] = nodes else { return build(self, &made) };
        let bounded = self.bounded_name(node)?;
        let mut steps = Terms::new();
        let value = self.type_variable(bounded, node.span)?;
        let value = self.keep(&mut steps, value);
        made.push(value);
        let scope = self.named_temporary(self.vm.symbol(bounded.0), value, |builder| {
            builder.with_type_variables(later, made, build)
        })?;
        Ok(self.after(steps, scope))
    }

    /// Opens a scope in which `name` is worth what a temporary holds.
    fn named_temporary(
        &mut self,
        name: Symbol,
        value: VariableId,
        build: impl FnOnce(&mut Self) -> Outcome<TermId>,
    ) -> Outcome<TermId> {
        self.scoped(ScopeKind::Hard, |builder| {
            let variable = builder.declare_local(name, Span::NONE)?;
            let value = builder.load(value);
            let steps = [builder.add(Term::Set(Name::Local(variable), value), Span::NONE), build(builder)?];
            Ok(builder.sequence(&steps))
        })
    }

    fn union_all(&mut self, variables: &[VariableId], body: TermId, span: Span) -> TermId {
        variables.iter().rev().fold(body, |body, &variable| {
            let variable = self.load(variable);
            self.primitive(&UNION_ALL, &[variable, body], span)
        })
    }

    pub(super) fn where_type(
        &mut self,
        variables: &[Node],
        span: Span,
        body: impl FnOnce(&mut Self) -> Outcome<TermId>,
    ) -> Outcome<TermId> {
        self.with_type_variables(&variables.iter().collect::<Vec<_>>(), Vec::new(), |builder, variables| {
            body(builder).map(|body| builder.union_all(variables, body, span))
        })
    }

    /// `applied{params...}`, where `<:Bound` stands for a variable without a name.
    pub(super) fn curly(&mut self, applied: &Node, params: &[Node], span: Span) -> Outcome<TermId> {
        let mut steps = Terms::new();
        let mut variables = Vec::new();
        let mut args = CallArguments::plain(&[self.expr(applied)?]);
        for param in params {
            let (lower, upper) = match param.as_expr() {
                Some((Head::Subtype, [upper])) => (None, Some(upper)),
                Some((Head::Supertype, [lower])) => (Some(lower), None),
                _ => {
                    args.0.push(self.argument(param)?);
                    continue;
                }
            };
            self.anonymous_variables += 1;
            let variable =
                self.type_variable((&format!("#s{}", self.anonymous_variables), lower, upper), param.span)?;
            let variable = self.keep(&mut steps, variable);
            variables.push(variable);
            args.push(self.load(variable));
        }
        self.anonymous_variables -= variables.len();
        let body = self.primitive_with(&APPLY_TYPE, args, span);
        let ty = self.union_all(&variables, body, span);
        Ok(self.after(steps, ty))
    }

    pub(super) fn type_definition(&mut self, node: &Node) -> Outcome<TermId> {
        let (category, header, body) = match node.as_expr() {
            Some((Head::Abstract, [header])) => (Category::Abstract, header, None),
            Some((Head::Primitive, [header, bits])) => (self.primitive_category(bits)?, header, None),
            Some((Head::Struct, [mutable, header, body])) => {
                let mutable = mutable.as_literal() == Some(&Literal::Bool(true));
                (if mutable { Category::Mutable } else { Category::Struct }, header, Some(body))
            }
            _ => return Err(malformed(self.vm, node)),
        };
        self.require_top_level(node.span, if body.is_some() { "struct" } else { "type" })?;
        let (head, supertype) = match header.args_of(Head::Subtype) {
            Some([head, supertype]) => (head, Some(supertype)),
            _ => (header, None),
        };
        let (name, params) = head.args_of(Head::Curly).and_then(<[Node]>::split_first).unwrap_or((head, &[]));
        let plain =
            self.plain_symbol(name).ok_or_else(|| self.error(name.span, "this is not a valid name for a type"))?;
        let binding = self.vm.binding_of(self.unit.module, plain);
        let spelled = name.as_symbol().map_or(plain, |text| self.vm.symbol(text));

        // Within a `let`, too, the name is the global's, so that methods there are constructors.
        let scope = self.current_scope();
        if self.unit.scopes[scope].kind != ScopeKind::TopLevel {
            self.unit.scopes[scope].names.entry(spelled).or_insert(None);
        }

        let (fields, code) = self.members(body, category)?;
        let typed_fields = fields.iter().map(|field| field.ty.is_some()).collect();
        let structure = Structure {
            binding,
            parameter_count: params.len(),
            typed_fields,
            always_set: fields.len(),
            own_parameters: Vec::new(),
        };
        let outer = self.structure.replace(structure);
        let constructors = self.inner_constructors(spelled, binding, &code)?;
        let always_set = std::mem::replace(&mut self.structure, outer).map_or(0, |structure| structure.always_set);

        let planned =
            |&WrittenField { name, constant, is_atomic, .. }| Field { name, ty: Type::ANY, constant, is_atomic };
        let listed = fields.iter().map(planned).collect();
        let default_constructors = body.is_some() && code.is_empty();
        let plan = TypePlan {
            binding,
            category,
            fields: listed,
            always_set,
            default_constructors,
            span: node.span,
            progress: Default::default(),
        };
        let plan = self.vm.new_handle(plan);
        let defined =
            self.with_type_variables(&params.iter().collect::<Vec<_>>(), Vec::new(), |builder, variables| {
                let mut steps = Terms::new();
                let mut args = Terms::from_elem(builder.constant(plan), 1);
                args.extend(variables.iter().map(|&variable| builder.load(variable)));
                let begun = builder.primitive(&BEGIN_TYPE, &args, header.span);
                let begun = builder.keep(&mut steps, begun);
                let finished = builder.named_temporary(spelled, begun, |builder| {
                    builder.finish_type(plan, supertype, &fields, header.span)
                })?;
                Ok(builder.after(steps, finished))
            })?;
        let steps = [self.defining(defined), constructors, self.nothing()];
        Ok(self.sequence(&steps))
    }

    fn primitive_category(&self, bits: &Node) -> Outcome<Category> {
        let bits_per_value = integer_literal(bits).filter(|bits| (8..=512).contains(bits) && bits % 8 == 0);
        let fault = || self.error(bits.span, "the bits of a primitive type must be a multiple of 8, from 8 to 512");
        Ok(Category::Primitive { bytes: bits_per_value.ok_or_else(fault)? as u32 / 8 })
    }

    fn finish_type(
        &mut self,
        plan: Value,
        supertype: Option<&Node>,
        fields: &[WrittenField],
        span: Span,
    ) -> Outcome<TermId> {
        let mut type_of = |node: Option<&Node>| match node {
            Some(node) => self.expr(node),
            None => Ok(self.type_constant(Type::ANY)),
        };
        let supertype = type_of(supertype)?;
        let field_types = fields.iter().map(|field| type_of(field.ty)).collect::<Outcome<Terms>>()?;
        let [first, second] = [&[supertype][..], &field_types].map(|rest| [&[self.constant(plan)], rest].concat());
        let steps = [self.primitive(&SET_SUPERTYPE, &first, span), self.primitive(&FINISH_TYPE, &second, span)];
        Ok(self.sequence(&steps))
    }

    /// Separates the fields of a struct from the code in it.
    fn members<'n>(
        &self,
        body: Option<&'n Node>,
        category: Category,
    ) -> Outcome<(Vec<WrittenField<'n>>, Vec<&'n Node>)> {
        let mut fields = Vec::<WrittenField>::new();
        let mut code = Vec::new();
        let mut waiting: Vec<&Node> = body.into_iter().collect();
        while let Some(member) = waiting.pop() {
            let (field, constant) = match member.as_expr() {
                Some((Head::Block, _)) => {
                    waiting.extend(member.statements().rev());
                    continue;
                }
                Some((_, [_, documented])) if other_head(member) == Some("doc") => {
                    waiting.push(documented);
                    continue;
                }
                Some((Head::Const, [field])) => (field, true),
                _ => (member, false),
            };
            let (field, is_atomic) = match field.args() {
                [inner] if other_head(field) == Some("atomic") => (inner, true),
                _ => (field, false),
            };
            let (name, ty) = match field.as_expr() {
                Some((Head::Decl, [name, ty])) => (name, Some(ty)),
                Some((Head::Assign, [target, _])) if !crate::syntax::is_method_definition(field) => {
                    let message = "a field cannot have a default value here";
                    return Err(crate::syntax::lowering_error_with_hint(
                        self.vm,
                        target.span,
                        message,
                        "use `@kwdef`, or a constructor",
                    ));
                }
                _ => (field, None),
            };
            match self.plain_symbol(name) {
                Some(name) if fields.iter().any(|field| field.name == name) => {
                    return Err(self.error(member.span, format!("the field name `{}` is repeated", self.vm.text(name))));
                }
                Some(_) if constant && category != Category::Mutable => {
                    return Err(self.error(member.span, "only a mutable struct can have `const` fields"));
                }
                Some(_) if is_atomic && (constant || category != Category::Mutable) => {
                    return Err(self.error(member.span, "only a field that can be assigned can be `@atomic`"));
                }
                Some(name) => fields.push(WrittenField { name, ty, constant, is_atomic }),
                None if ty.is_some() => return Err(self.error(name.span, "this is not a valid name for a field")),
                None if member.head().is_none() || member.is_expr(Head::String) => {}
                None => code.push(member),
            }
        }
        Ok((fields, code))
    }

    /// The code in a struct has a scope of its own, in which the struct's name is the global.
    fn inner_constructors(&mut self, name: Symbol, binding: BindingId, code: &[&Node]) -> Outcome<TermId> {
        self.unit.type_names.push((name, binding));
        self.scoped(ScopeKind::Hard, |builder| {
            let scope = builder.current_scope();
            builder.unit.scopes[scope].names.insert(name, None);
            let steps = code.iter().map(|member| builder.expr(member)).collect::<Outcome<Terms>>()?;
            Ok(builder.sequence(&steps))
        })
    }

    /// Builds a method. If it is the inner constructor `Name{params...}`, a bare `new` in it makes that type.
    pub(super) fn as_constructor<T>(&mut self, callee: Option<&Node>, build: impl FnOnce(&mut Self) -> T) -> T {
        let applied = callee.and_then(|callee| callee.args_of(Head::Curly)?.split_first());
        let name = applied.and_then(|(name, _)| self.plain_symbol(name));
        let vm = self.vm;
        let own = self.structure.as_mut().filter(|structure| Some(vm.binding(structure.binding).name) == name);
        let Some((structure, (_, params))) = own.zip(applied) else { return build(self) };
        let outer = std::mem::replace(&mut structure.own_parameters, params.to_vec());
        let built = build(self);
        if let Some(structure) = &mut self.structure {
            structure.own_parameters = outer;
        }
        built
    }

    /// `new(values...)` or `new{params...}(values...)`, if this is such a call within a struct.
    pub(super) fn new_instance(&mut self, callee: &Node, values: &[Node], span: Span) -> Outcome<Option<TermId>> {
        let (name, params) = callee.args_of(Head::Curly).and_then(<[Node]>::split_first).unwrap_or((callee, &[]));
        let Some(structure) = self.structure.as_mut().filter(|_| name.is_symbol("new")) else { return Ok(None) };
        let own_parameters = structure.own_parameters.clone();
        let params = if params.is_empty() { &own_parameters } else { params };
        let has_splat = |nodes: &[Node]| nodes.iter().any(|node| node.is_expr(Head::Splat));
        let binding = structure.binding;
        let wanted = structure.parameter_count;
        let typed_fields = structure.typed_fields.clone();
        if !has_splat(values) {
            structure.always_set = structure.always_set.min(values.len());
        }
        if params.len() != wanted && !has_splat(params) {
            return Err(
                self.error(callee.span, format!("`new` needs {wanted} type parameters here, but has {}", params.len()))
            );
        }
        let mut steps = Terms::new();
        let mut ty = self.get(Name::Global(binding), span);
        if !params.is_empty() {
            let args = [CallArguments::plain(&[ty]).0, self.positional(params)?.0].concat();
            ty = self.primitive_with(&APPLY_TYPE, CallArguments(args), callee.span);
        }
        let ty = self.keep(&mut steps, ty);
        let values = self.positional(values)?;
        let made = match values.are_plain() && values.0.len() <= typed_fields.len() {
            true => self.new_from_values(ty, &typed_fields, &values.terms(), span),
            false => self.new_from_splat(&mut steps, ty, &typed_fields, values, span),
        };
        Ok(Some(self.after(steps, made)))
    }

    fn new_from_values(&mut self, ty: VariableId, typed_fields: &[bool], values: &[TermId], span: Span) -> TermId {
        let mut args = Terms::from_elem(self.load(ty), 1);
        for (index, (&value, &typed)) in values.iter().zip(typed_fields).enumerate() {
            let field = [self.load(ty), self.int(index + 1)];
            let field_type = typed.then(|| self.primitive(&FIELD_TYPE, &field, span));
            args.push(field_type.map_or(value, |field_type| self.plumbing("convert", &[field_type, value], span)));
        }
        self.primitive(&NEW_STRUCT, &args, span)
    }

    /// There must be a value for each field.
    fn new_from_splat(
        &mut self,
        steps: &mut Terms,
        ty: VariableId,
        typed_fields: &[bool],
        values: CallArguments,
        span: Span,
    ) -> TermId {
        let values = self.primitive_with(&fourtrack_runtime::primitives::TUPLE, values, span);
        let values = self.keep(steps, values);
        let tuple = self.load(values);
        let counts = [self.primitive(&FIELD_COUNT, &[tuple], span), self.int(typed_fields.len())];
        let complete = self.primitive(&IDENTICAL, &counts, span);
        let items: Terms = (1..=typed_fields.len()).map(|index| self.field_of(values, index, span)).collect();
        let converted = self.new_from_values(ty, typed_fields, &items, span);
        let message = self.constant(self.vm.string(&format!("`new` needs {} values here", typed_fields.len())));
        let exception = self.plumbing("ArgumentError", &[message], span);
        let refused = self.primitive(&THROW, &[exception], span);
        self.add(Term::If(complete, converted, refused), span)
    }
}
