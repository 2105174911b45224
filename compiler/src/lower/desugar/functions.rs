//! Definitions of methods, macros and anonymous functions, with their optional and keyword parameters.

use fourtrack_lang::{Head, Literal, Node, Span};
use fourtrack_runtime::ir::Passing;
use fourtrack_runtime::primitives::{APPLY_TYPE, GETFIELD, IS_DEFINED, THROW, TUPLE};
use fourtrack_runtime::{Inlining, ModuleId, Outcome, Symbol, Type, Value};
use rustc_hash::FxHashSet;

use super::assignment::Mode;
use super::calls::CallArguments;
use super::declarations::quoted_name;
use super::generated::expanded_generator;
use super::signatures::{Parameter, Signature, is_mentioned, mentions};
use super::{Builder, is_placeholder};
use crate::expand::plain_name;
use crate::lower::tree::*;
use crate::lower::{closure_names, means_any};
use crate::syntax::{as_global_ref, defined_name};
use crate::toplevel::{CALLEE_TYPE, CHECK_KEYWORD, OTHER_KEYWORDS};

impl Builder<'_> {
    pub(super) fn method_definition(&mut self, signature: &Node, body: &Node, span: Span) -> Outcome<TermId> {
        if let Some(generator) = expanded_generator(body) {
            let was_generated = std::mem::replace(&mut self.annotations.generated, true);
            let term = self.method_definition(signature, generator, span);
            self.annotations.generated = was_generated;
            return term;
        }
        let parts = Signature::of_method(self.vm, signature)?;
        if self.annotations.generated && !parts.keywords.is_empty() {
            return self.generated_with_keywords(&parts, body, span);
        }
        let callee =
            parts.callee.and_then(|callee| self.name(callee)).map_or(DefinedFunction::Computed, DefinedFunction::Named);
        let last_name = |name: &Node| self.plain_symbol(name.args().last().map_or(name, quoted_name));
        let name = parts
            .callee
            .and_then(|callee| defined_name(callee.args_of(Head::Decl).and_then(<[Node]>::last).unwrap_or(callee)));
        let name = name.and_then(last_name).unwrap_or_else(|| self.vm.symbol("#callable"));
        self.as_constructor(parts.callee, |builder| builder.named_definition(name, callee, &parts, body, span))
    }

    fn named_definition(
        &mut self,
        name: Symbol,
        callee: DefinedFunction,
        parts: &Signature,
        body: &Node,
        span: Span,
    ) -> Outcome<TermId> {
        if let DefinedFunction::Named(name) = callee {
            self.note_assignment(name);
        }
        let definition = self.definition(name, callee, parts, body, span)?;
        Ok(self.add(Term::Define(definition), span))
    }

    /// `function f end`, or `macro m end`.
    pub(super) fn function_declaration(&mut self, name: &Node, is_macro: bool, span: Span) -> Outcome<TermId> {
        let declared = match self.name(name) {
            _ if is_macro => self.macro_name(name)?.1,
            Some(declared) => declared,
            None if name.is_expr(Head::Dot) => return self.expr(name),
            None => return Err(self.error(name.span, "this is not a valid name for a function")),
        };
        self.note_assignment(declared);
        Ok(self.add(Term::DeclareFunction(declared), span))
    }

    fn macro_name(&mut self, name: &Node) -> Outcome<(Symbol, Name)> {
        self.require_top_level(name.span, "macro")?;
        let invalid = || self.error(name.span, "this is not a valid name for a macro");
        let (module, plain) = match (name.args_of(Head::Dot), as_global_ref(self.vm, name)) {
            (Some([path, last]), _) => (self.module_at(path)?.ok_or_else(invalid)?, quoted_name(last)),
            (_, Some(global)) => (self.vm.binding(global).module, name),
            _ => (self.unit.module, name),
        };
        let name = self.vm.symbol(&format!("@{}", self.vm.text(self.plain_symbol(plain).ok_or_else(invalid)?)));
        Ok((name, Name::Global(self.vm.binding_of(module, name))))
    }

    /// The module that a path of global names leads to.
    fn module_at(&self, path: &Node) -> Outcome<Option<ModuleId>> {
        self.vm.check_stack()?;
        let (owner, name) = match path.args_of(Head::Dot) {
            Some([owner, name]) => (self.module_at(owner)?, quoted_name(name)),
            _ => (Some(self.unit.module), path),
        };
        let Some((owner, name)) = owner.zip(self.plain_symbol(name)) else { return Ok(None) };
        Ok(self.vm.global(self.vm.binding_of(owner, name))?.as_module())
    }

    pub(super) fn macro_definition(&mut self, signature: &Node, body: &Node, span: Span) -> Outcome<TermId> {
        let implicit = ["__source__", "__module__"].map(|name| Node::symbol(name, span));
        let mut parts = Signature::of_method(self.vm, signature)?;
        if let Some(keyword) = parts.keywords.first() {
            return Err(self.error(keyword.span, "a macro cannot have keyword parameters"));
        }
        let (name, global) = self.macro_name(parts.callee.unwrap_or(signature))?;
        let implicit =
            implicit.iter().map(|name| Parameter { target: Some(name), ty: None, default: None, slurps: false, span });
        parts.positional.splice(0..0, implicit);
        self.named_definition(name, DefinedFunction::Named(global), &parts, body, span)
    }

    pub(super) fn lambda(&mut self, signature: &Node, body: &Node, span: Span) -> Outcome<TermId> {
        let parts = Signature::of_lambda(self.vm, signature)?;
        let (name, type_name) = self.anonymous_names();
        let definition = self.definition(name, DefinedFunction::Anonymous, &parts, body, span)?;
        Ok(self.closure(definition, type_name))
    }

    /// An anonymous function of one parameter, which may take all the arguments.
    pub(super) fn closure_of_one(
        &mut self,
        variadic: bool,
        span: Span,
        body: impl FnOnce(&mut Self, VariableId) -> Outcome<TermId>,
    ) -> Outcome<TermId> {
        let (name, type_name) = self.anonymous_names();
        let signature = self.function(name, ScopeKind::Hard, |builder| Ok(builder.nothing()))?;
        let method = self.function(name, ScopeKind::Hard, |builder| {
            let [_, param] = [(); 2].map(|()| builder.parameter(None));
            body(builder, param)
        })?;
        let definition = Definition {
            variadic,
            ..Definition::untyped(name, span, DefinedFunction::Anonymous, signature, vec![method])
        };
        let definition = self.unit.definitions.push(definition);
        Ok(self.closure(definition, type_name))
    }

    fn anonymous_names(&mut self) -> (Symbol, Symbol) {
        let parent = self.within().id;
        closure_names::of_anonymous(self.vm, &mut self.unit, parent)
    }

    fn closure(&mut self, definition: DefinitionId, type_name: Symbol) -> TermId {
        let span = self.unit.definitions[definition].span;
        let closure = self.unit.add_closure(type_name);
        self.unit.add_to_closure(closure, definition);
        self.add(Term::Closure(closure), span)
    }

    fn definition(
        &mut self,
        name: Symbol,
        callee: DefinedFunction,
        parts: &Signature,
        body: &Node,
        span: Span,
    ) -> Outcome<DefinitionId> {
        let outer = self.annotations;
        let untyped = callee != DefinedFunction::Computed
            && parts.variables.is_empty()
            && parts.positional.iter().all(|param| param.ty.is_none());
        let signature = self.function(name, ScopeKind::Hard, |builder| match untyped {
            true => Ok(builder.nothing()),
            false => builder.signature_types(parts, callee == DefinedFunction::Computed, span),
        })?;
        let optional = (0..parts.positional.len()).filter(|&given| parts.positional[given].default.is_some());
        let mut methods = Vec::new();
        for given in optional {
            methods
                .push(self.function(name, ScopeKind::Hard, |builder| builder.forwarding_method(parts, given, span))?);
        }
        // A generated method is lowered for each specialization, so here it needs only its parameters.
        let is_generated = outer.generated && callee != DefinedFunction::Anonymous;
        let generator = is_generated.then(|| self.generator_of(name, parts, body)).transpose()?;
        let no_body = Node::literal(Literal::Nothing, span);
        let body = if is_generated { &no_body } else { body };
        methods.push(self.function(name, ScopeKind::Hard, |builder| builder.full_method(parts, body))?);

        let keyword_names = parts
            .keywords
            .iter()
            .filter(|keyword| !keyword.slurps)
            .filter_map(|keyword| self.plain_symbol(keyword.target?));
        let definition = Definition {
            untyped,
            generator,
            variadic: parts.positional.last().is_some_and(Parameter::is_variadic),
            keywords: parts.keywords.last().map(|last| (keyword_names.collect(), last.slurps)),
            annotations: std::mem::replace(&mut self.annotations, outer),
            ..Definition::untyped(name, span, callee, signature, methods)
        };
        Ok(self.unit.definitions.push(definition))
    }

    /// The body of [`Definition::signature`].
    fn signature_types(&mut self, parts: &Signature, computed_callee: bool, span: Span) -> Outcome<TermId> {
        self.parameter(None);
        self.with_type_variables(&parts.variables, Vec::new(), |builder, variables| {
            let mut items: Terms = variables.iter().map(|&variable| builder.load(variable)).collect();
            match parts.callee.filter(|_| computed_callee).map(|callee| (callee, callee.as_expr())) {
                Some((_, Some((Head::Decl, [.., ty])))) => items.push(builder.expr(ty)?),
                Some((callee, None | Some((Head::Dot | Head::Curly | Head::Call | Head::Where, _))))
                    if callee.as_literal().is_none() =>
                {
                    let value = builder.extended_function(callee)?;
                    items.push(builder.primitive(&CALLEE_TYPE, &[value], callee.span));
                }
                Some((callee, _)) => return Err(builder.error(callee.span, "this is not a valid name for a function")),
                None => {}
            }
            for param in &parts.positional {
                let ty = match param.ty {
                    Some(ty) => builder.expr(ty)?,
                    None => builder.type_constant(Type::ANY),
                };
                let repeated = param.slurps.then(|| builder.type_constant(Type::VARARG));
                items.push(repeated.map_or(ty, |vararg| builder.primitive(&APPLY_TYPE, &[vararg, ty], param.span)));
            }
            Ok(builder.primitive(&TUPLE, &items, span))
        })
    }

    /// Declares the function itself, the first `count` positional parameters and the static parameters.
    pub(super) fn declare_parameters(&mut self, parts: &Signature, count: usize) -> Outcome<Vec<VariableId>> {
        let own_name = parts
            .callee
            .and_then(|callee| callee.args_of(Head::Decl))
            .filter(|args| args.len() == 2)
            .map(|args| &args[0]);
        let mut params = Vec::new();
        for target in std::iter::once(own_name).chain(parts.positional[..count].iter().map(|param| param.target)) {
            let name = target.and_then(Node::as_symbol).filter(|name| !is_placeholder(plain_name(name)));
            let param = self.parameter(name.map(|name| self.vm.symbol(name)));
            self.name_parameter(param, target.map_or(Span::NONE, |target| target.span))?;
            params.push(param);
        }
        for &variable in &parts.variables {
            let function = self.within().id;
            let name = self.bounded_name(variable)?.0;
            let param = self.unit.add_variable(Some(self.vm.symbol(name)), Role::StaticParameter);
            self.unit.functions[function].static_params.push(param);
            self.name_parameter(param, variable.span)?;
        }
        Ok(params)
    }

    fn name_parameter(&mut self, param: VariableId, span: Span) -> Outcome<()> {
        let (scope, Some(name)) = (self.current_scope(), self.unit.variables[param].name) else { return Ok(()) };
        match self.unit.scopes[scope].names.insert(name, Some(param)) {
            Some(_) => Err(self.repeated_parameter(name, span)),
            None => Ok(()),
        }
    }

    fn repeated_parameter(&self, name: Symbol, span: Span) -> fourtrack_runtime::Thrown {
        self.error(span, format!("the parameter name `{}` is used more than once", plain_name(self.vm.text(name))))
    }

    /// The method that takes `given` arguments and adds defaults. It adds only one if a later default needs an earlier.
    fn forwarding_method(&mut self, parts: &Signature, given: usize, span: Span) -> Outcome<TermId> {
        let params = self.declare_parameters(parts, given)?;
        let mut args = self.indexing_arguments(&params[1..], &[]);
        let missing = &parts.positional[given..];
        let names: FxHashSet<_> = missing.iter().filter_map(|param| param.target?.as_symbol()).collect();
        let defaults = || missing.iter().filter_map(|param| param.default);
        let depends = defaults().skip(1).any(|default| mentions(default, |name| names.contains(name)));
        for default in defaults().take(if depends { 1 } else { missing.len() }) {
            args.0.push(self.argument(default)?);
        }
        if !parts.keywords.is_empty() {
            args.0.push((self.add(Term::Keywords, span), Passing::KeywordSplat));
        }
        let function = self.load(params[0]);
        let library = self.vm.properties(self.unit.module).is_quiet;
        Ok(self.call(if library { Sight::Plumbing } else { Sight::Spelled }, function, args, span))
    }

    fn full_method(&mut self, parts: &Signature, body: &Node) -> Outcome<TermId> {
        let params = self.declare_parameters(parts, parts.positional.len())?;
        let mut steps = Terms::new();
        for (param, &variable) in parts.positional.iter().zip(&params[1..]) {
            if let Some(pattern) = param.target.filter(|target| target.is_expr(Head::Tuple)) {
                self.declare_locals(pattern)?;
                let value = self.load(variable);
                steps.push(self.store(pattern, value, Mode::Plain, param.span)?);
            }
        }
        let given = (!parts.keywords.is_empty()).then(|| {
            let given = self.add(Term::Keywords, body.span);
            self.keep(&mut steps, given)
        });
        let rest = self.keywords_then_body(parts, given, 0, body)?;
        Ok(self.after(steps, rest))
    }

    /// Each keyword opens a scope, so its default sees only the earlier ones. `given` holds the call's keywords.
    fn keywords_then_body(
        &mut self,
        parts: &Signature,
        given: Option<VariableId>,
        index: usize,
        body: &Node,
    ) -> Outcome<TermId> {
        let mut steps = Terms::new();
        let variables = parts.keyword_variables();
        let Some((keyword, given)) = parts.keywords.get(index).zip(given) else {
            if !variables.is_empty() {
                return self.body_dispatching_on_keywords(parts, variables, body);
            }
            let any = self.vm.binding_of(self.unit.module, self.vm.symbol("Any"));
            if let Some(ty) = parts.result_type.filter(|ty| !ty.is_symbol("Any") || !means_any(self.vm, any)) {
                self.within().result_type = Some(self.keep_expr(&mut steps, ty)?);
            }
            let value = self.function_body(body)?;
            return Ok(self.after(steps, value));
        };
        let text = keyword.target.and_then(Node::as_symbol).map_or("", |text| text);
        let earlier = parts.positional.iter().chain(&parts.keywords[..index]);
        if earlier.filter_map(|param| param.target).any(|target| target.is_symbol(text) && !is_placeholder(text)) {
            return Err(self.repeated_parameter(self.vm.symbol(text), keyword.span));
        }
        let value = match keyword.slurps {
            true => self.other_keywords(&parts.keywords[..index], given, keyword.span),
            false => self.keyword_value(
                &Parameter {
                    ty: keyword.ty.filter(|ty| !variables.iter().any(|it| is_mentioned(it, &[ty]))),
                    ..*keyword
                },
                self.vm.symbol(plain_name(text)),
                given,
            )?,
        };
        let value = self.keep(&mut steps, value);
        let scope = self.scoped(ScopeKind::Hard, |builder| {
            let variable = builder.declare_local(builder.vm.symbol(text), keyword.span)?;
            let value = builder.load(value);
            let bound = builder.add(Term::Set(Name::Local(variable), value), keyword.span);
            let rest = builder.keywords_then_body(parts, Some(given), index + 1, body)?;
            Ok(builder.sequence(&[bound, rest]))
        })?;
        Ok(self.after(steps, scope))
    }

    /// The body becomes a local function that takes the keywords by position, so that dispatch finds `variables`.
    fn body_dispatching_on_keywords(
        &mut self,
        parts: &Signature,
        variables: Vec<&Node>,
        body: &Node,
    ) -> Outcome<TermId> {
        let is_named = |param: &Parameter| {
            param.target.and_then(Node::as_symbol).is_some_and(|name| !is_placeholder(plain_name(name)))
        };
        let untyped = parts.positional.iter().map(|param| Parameter { ty: None, ..*param });
        let typed =
            parts.keywords.iter().map(|keyword| Parameter { ty: keyword.ty.filter(|_| !keyword.slurps), ..*keyword });
        let positional =
            untyped.chain(typed).filter(is_named).map(|param| Parameter { default: None, slurps: false, ..param });
        let inner = Signature {
            positional: positional.collect(),
            variables,
            result_type: parts.result_type,
            ..Signature::default()
        };
        let within = self.within().id;
        let definition =
            self.definition(self.unit.functions[within].name, DefinedFunction::Anonymous, &inner, body, body.span)?;
        let args = inner
            .positional
            .iter()
            .filter_map(|param| param.target)
            .map(|name| self.expr(name))
            .collect::<Outcome<Terms>>()?;
        let function = self.closure(definition, self.unit.functions[within].name);
        Ok(self.call(Sight::Plumbing, function, CallArguments::plain(&args), Span::NONE))
    }

    fn keyword_value(&mut self, keyword: &Parameter, name: Symbol, given: VariableId) -> Outcome<TermId> {
        let span = keyword.span;
        let [is_given, passed] = [&IS_DEFINED, &GETFIELD].map(|primitive| {
            let args = [self.load(given), self.symbol(name)];
            self.primitive(primitive, &args, span)
        });
        let default = match keyword.default {
            Some(default) => self.expr(default)?,
            None => {
                let name = self.symbol(name);
                let exception = self.plumbing("UndefKeywordError", &[name], span);
                self.primitive(&THROW, &[exception], span)
            }
        };
        let value = self.add(Term::If(is_given, passed, default), span);
        let Some(ty) = keyword.ty else { return Ok(value) };
        let args = [value, self.expr(ty)?, self.symbol(name)];
        Ok(self.primitive(&CHECK_KEYWORD, &args, span))
    }

    /// The value of `rest...` after the keywords `named`.
    fn other_keywords(&mut self, named: &[Parameter], given: VariableId, span: Span) -> TermId {
        let names: Vec<Symbol> = named.iter().filter_map(|keyword| self.plain_symbol(keyword.target?)).collect();
        let mut others = self.load(given);
        if !names.is_empty() {
            let named = self.constant(self.vm.named_tuple(&names, &vec![Value::NOTHING; names.len()]));
            others = self.primitive(&OTHER_KEYWORDS, &[others, named], span);
        }
        self.plumbing("pairs", &[others], span)
    }

    /// `@inline`, `@noinline`, `@primitive` or `@generated` before some code.
    pub(super) fn annotated(&mut self, annotation: &Node, code: &Node) -> Outcome<TermId> {
        let outer = self.annotations;
        self.annotations.inlining = inlining(annotation).unwrap_or(outer.inlining);
        self.annotations.primitive |= quoted_name(annotation).is_symbol("primitive");
        self.annotations.generated |= quoted_name(annotation).is_symbol("generated");
        let definitions = self.unit.definitions.len();
        let term = self.expr(code)?;
        if self.unit.definitions.len() == definitions && inlining(annotation).is_none() && !code.is_expr(Head::Block) {
            return Err(
                self.error(code.span, format!("`@{}` must stand before a method definition", quoted_name(annotation)))
            );
        }
        self.annotations = outer;
        Ok(term)
    }

    /// `@inline` or `@noinline` alone, within a function's body.
    pub(super) fn meta(&mut self, args: &[Node]) -> TermId {
        if let Some(inlining) = args.first().and_then(inlining) {
            self.within().inlining = Some(inlining);
        }
        self.nothing()
    }
}

fn inlining(annotation: &Node) -> Option<Inlining> {
    match plain_name(quoted_name(annotation).as_symbol()?) {
        "inline" => Some(Inlining::Always),
        "noinline" => Some(Inlining::Never),
        _ => None,
    }
}
