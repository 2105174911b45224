//! `@generated` definitions. Their body becomes a generator, which top-level evaluation runs for each specialization.

use fourtrack_lang::{Head, Node, Span};
use fourtrack_runtime::{Outcome, Symbol};

use super::signatures::{Parameter, Signature};
use super::{Builder, is_placeholder};
use crate::expand::{gensym, plain_name};
use crate::lower::tree::*;
use crate::syntax::other_head;

/// The generator in a body that `macroexpand` has made of a `@generated` definition.
pub fn expanded_generator(body: &Node) -> Option<&Node> {
    let is_marker = |node: &Node| {
        other_head(node) == Some("meta")
            && node.args().iter().any(|word| word.as_symbol().is_some_and(|word| plain_name(word) == "generated_only"))
    };
    match body.args_of(Head::Block)?.last()?.args_of(Head::If)? {
        [test, generator, otherwise]
            if other_head(test) == Some("generated") && otherwise.args().iter().any(is_marker) =>
        {
            Some(generator)
        }
        _ => None,
    }
}

impl Builder<'_> {
    /// Its parameters are the method's own, the callee first, and then the static parameters.
    pub(super) fn generator_of(&mut self, name: Symbol, parts: &Signature, body: &Node) -> Outcome<Generator> {
        let function = self.function(name, ScopeKind::Hard, |builder| {
            builder.parameter(None);
            builder.declare_parameters(parts, parts.positional.len())?;
            let id = builder.within().id;
            let function = &mut builder.unit.functions[id];
            for variable in std::mem::take(&mut function.static_params) {
                function.params.push(variable);
                builder.unit.variables[variable].role = Role::Parameter;
            }
            builder.scoped(ScopeKind::Hard, |builder| builder.expr(body))
        })?;
        Ok(Generator { function, signature: parts.whole.expect("a method has a signature").clone() })
    }

    /// A generator must see the types of the keywords' defaults too. So the method is an ordinary one,
    /// which passes its keywords by position to a generated function.
    pub(super) fn generated_with_keywords(&mut self, parts: &Signature, body: &Node, span: Span) -> Outcome<TermId> {
        let new_name = || Node::symbol(self.vm.text(gensym(self.vm, None)), span);
        let expr = |head: Head, args: Vec<Node>| Node::expr(head, args, span);
        let name_of = |param: &Parameter| {
            let name = param.target.filter(|it| it.as_symbol().is_some_and(|it| !is_placeholder(plain_name(it))));
            name.cloned().unwrap_or_else(new_name)
        };
        let (inner_name, names): (Node, Vec<Node>) = (new_name(), parts.positional.iter().map(name_of).collect());
        let keywords = || parts.keywords.iter().filter_map(|keyword| keyword.target);

        let mut inner = Signature { callee: Some(&inner_name), keywords: Vec::new(), ..parts.clone() };
        let by_position = |target| Parameter { target: Some(target), ty: None, default: None, slurps: false, span };
        for param in inner.positional.iter_mut() {
            param.default = None;
        }
        inner.positional.splice(0..0, keywords().map(by_position));
        let inner = inner.to_syntax(span);

        let mut outer = Signature { result_type: None, ..parts.clone() };
        let mut call: Vec<Node> = std::iter::once(&inner_name).chain(keywords()).cloned().collect();
        for (param, name) in outer.positional.iter_mut().zip(&names) {
            param.target = Some(name);
            call.push(if param.is_variadic() { expr(Head::Splat, vec![name.clone()]) } else { name.clone() });
        }

        let generated = self.method_definition(&inner, body, span)?;
        self.annotations.generated = false;
        let forwarding = self.method_definition(&outer.to_syntax(span), &expr(Head::Call, call), span)?;
        self.annotations.generated = true;
        Ok(self.sequence(&[generated, forwarding]))
    }
}
