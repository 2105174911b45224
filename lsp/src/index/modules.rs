//! Walks what gives a module its names: `module`, `using`, `import`, `export` and `include`.

use fourtrack_lang::{Head, Literal, Node};

use super::definitions::string_of;
use super::scopes::Binding;
use super::walk::Walker;
use super::{DefinitionKind, Module, OccurrenceId, Reference, Scope, Value};

impl Walker<'_> {
    pub fn module(&mut self) -> &mut Module {
        &mut self.index.modules[self.index.scopes[self.scope].module]
    }

    pub fn module_statement(&mut self, node: &Node) {
        match (node.head(), node.args()) {
            (Some(Head::Export), _) if self.unquoted.is_some() => self.module().exports_unknown = true,
            _ if self.unquoted.is_some() => {}
            (Some(Head::Module), [uses_base, name, body]) => self.module_definition(node, uses_base, name, body),
            (Some(Head::Import | Head::Using), items) => {
                for item in items {
                    self.import(item, node.is_expr(Head::Using));
                }
            }
            (head, names) => {
                self.exprs(names);
                let exported = names.iter().filter_map(Node::as_symbol).filter(|_| head == Some(&Head::Export));
                self.module().exports.extend(exported.cloned());
            }
        }
    }

    fn module_definition(&mut self, node: &Node, uses_base: &Node, name: &Node, body: &Node) {
        let text = name.as_symbol().map_or("", |text| text);
        let definition = Some(self.bind(text, name.span, Binding::global(DefinitionKind::Module), node.span));
        let is_bare = uses_base.as_literal() == Some(&Literal::Bool(false));
        let parent = self.index.scopes[self.scope].module;
        self.index.scopes.push(Scope { module: self.index.modules.len(), parent: None, names: Default::default() });
        self.index.modules.push(Module { parent, definition, is_bare, ..Module::default() });
        let outer = std::mem::replace(&mut self.container, definition);
        self.within(self.index.scopes.len() - 1, |walker| walker.top_level(body));
        self.container = outer;
    }

    fn import(&mut self, item: &Node, is_using: bool) {
        match (item.head().map(Head::name), item.args()) {
            (Some(":"), [path, names @ ..]) => {
                let from = self.path(path, None);
                for name in names.iter().filter(|_| from.is_some()) {
                    self.import_name(name, from);
                }
            }
            _ => {
                let module = self.import_name(item, None);
                self.module().usings.extend(module.filter(|_| is_using));
            }
        }
    }

    fn import_name(&mut self, item: &Node, from: Option<OccurrenceId>) -> Option<OccurrenceId> {
        let (path, alias) = item.args_of(Head::As).and_then(<[Node]>::split_first).unwrap_or((item, &[]));
        let last = self.path(path, from)?;
        self.exprs(alias);
        let name = alias.first().and_then(Node::as_symbol).unwrap_or(&self.index.occurrences[last].name).clone();
        self.module().imports.push((name, last));
        Some(last)
    }

    /// Gives its last name.
    fn path(&mut self, path: &Node, from: Option<OccurrenceId>) -> Option<OccurrenceId> {
        let dots = path.args().iter().take_while(|part| part.is_symbol(".")).count();
        let mut last = from;
        for part in &path.args()[dots..] {
            let reference = last.map_or(Reference::Path(dots), |owner| Reference::Member(Some(Value::Name(owner))));
            last = Some(self.mention(part.as_symbol()?, part.span, reference));
        }
        last
    }

    /// Notes a call of `include`, if its path is known.
    pub fn include(&mut self, arguments: &[Node]) -> bool {
        let ([argument], None) = (arguments, self.unquoted) else { return false };
        let Some(path) = constant_path(argument) else { return false };
        self.module().includes.push((path, argument.span));
        true
    }

    pub fn note_evaluator(&mut self, name: &str) {
        match name {
            "include" => self.module().includes_unknown = true,
            "eval" | "@eval" | "include_string" | "setglobal!" => self.module().evaluates = true,
            _ => {}
        }
    }
}

/// A path that is relative to the file's folder, as in `joinpath(@__DIR__, "parts", "a.jl")`.
fn constant_path(node: &Node) -> Option<String> {
    let parts = |nodes: &[Node]| nodes.iter().map(constant_path).collect::<Option<Vec<String>>>();
    match node.as_expr() {
        None => string_of(node),
        Some((Head::MacroCall, [name, _])) if name.is_symbol("@__DIR__") => Some(".".to_owned()),
        Some((Head::Call, [callee, file])) if callee.is_symbol("dirname") => {
            file.args_of(Head::MacroCall)?.first()?.is_symbol("@__FILE__").then(|| ".".to_owned())
        }
        Some((Head::Call, [callee, pieces @ ..])) if callee.is_symbol("joinpath") => Some(parts(pieces)?.join("/")),
        Some((Head::Call, [callee, pieces @ ..])) if callee.is_symbol("*") => Some(parts(pieces)?.concat()),
        Some((Head::String, pieces)) => Some(parts(pieces)?.concat()),
        Some(_) => None,
    }
}
