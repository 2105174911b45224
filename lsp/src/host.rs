//! Declares a host's API in an engine, so that the engine can check the calls of it.
//!
//! The host's definitions are a file that anyone may have written, so they are not run. Each type and method is written
//! anew from its header, and only if that header has nothing but names and types.

use fourtrack::{Engine, Script};
use fourtrack_lang::{FileId, Head, Kind, Name, Node, parse};
use rustc_hash::FxHashSet;

use crate::program::{Part, Program};

/// Declares what the program's subject mentions of the API. Says whether that is anything.
pub fn declare(engine: &mut Engine, program: &Program) -> bool {
    let (stubs, others) = program.parts.split_at(program.stub_count);
    let mut declarations =
        Declarations { others, checked: FxHashSet::default(), types: Vec::new(), methods: Vec::new() };
    let names = program.index(program.subject).occurrences.iter().map(|it| &it.name);
    declarations.checked = names.filter(|name| defines(stubs, name) && !defines(others, name)).collect();
    if declarations.checked.is_empty() {
        return false;
    }
    for stub in stubs {
        // A part of the methods would refuse valid calls.
        let Ok(tree) = parse(FileId(0), &stub.file.text) else { return false };
        declarations.gather(&tree, &stub.file.text, "Main");
    }
    declarations.run(engine);
    true
}

fn defines(parts: &[Part], name: &str) -> bool {
    parts.iter().any(|part| !part.file.index().definitions_named(name).is_empty())
}

struct Declarations<'a> {
    /// The rest of the program. A name that it defines may have further methods, or mean something else.
    others: &'a [Part],
    /// The names whose methods are declared.
    checked: FxHashSet<&'a Name>,
    /// Modules, exports and types, which the methods may name in any order.
    types: Vec<Declaration>,
    methods: Vec<Method>,
}

struct Declaration {
    module: String,
    code: String,
}

struct Method {
    module: String,
    name: Name,
    /// There is none if it has code that would run.
    header: Option<String>,
}

impl Declarations<'_> {
    fn gather(&mut self, block: &Node, text: &str, module: &str) {
        let written = |node: &Node| text.get(node.span.range()).unwrap_or_default();
        for statement in block.statements().map(without_docstring) {
            let code = match statement.as_expr() {
                Some((Head::Module, [_, name, body])) if let Some(name) = name.as_symbol() => {
                    self.types.push(Declaration { module: module.to_owned(), code: format!("module {name} end") });
                    self.gather(body, text, &format!("{module}.{name}"));
                    continue;
                }
                Some((Head::Function | Head::Assign, [header, _])) => {
                    self.add_method(header, text, module);
                    continue;
                }
                Some((Head::Export, _)) => written(statement).to_owned(),
                Some((Head::Using, [path])) if path.args().first().is_some_and(|dot| dot.is_symbol(".")) => {
                    written(statement).to_owned()
                }
                Some((Head::Abstract, [header])) if is_type(header) => written(statement).to_owned(),
                Some((Head::Struct, [_, header, body]))
                    if is_type(header) && !defines(self.others, type_name(header)) =>
                {
                    let Some(fields) = body.statements().map(field_name).collect::<Option<Vec<&str>>>() else {
                        continue;
                    };
                    format!("struct {}; {}; end", written(header), fields.join("; "))
                }
                _ => continue,
            };
            self.types.push(Declaration { module: module.to_owned(), code });
        }
    }

    fn add_method(&mut self, mut header: &Node, text: &str, module: &str) {
        while let Some([inner, _]) = header.args_of(Head::Decl) {
            header = inner;
        }
        let mut call = header;
        let mut is_plain = true;
        while let Some([inner, variables @ ..]) = call.args_of(Head::Where).or(call.args_of(Head::Decl)) {
            is_plain &= variables.iter().all(is_type);
            call = inner;
        }
        let Some([callee, parameters @ ..]) = call.args_of(Head::Call) else { return };
        let Some(name) = callee.as_symbol().filter(|name| self.checked.contains(name)) else { return };
        is_plain &= parameters.iter().all(is_parameter);
        let header = text.get(header.span.range()).filter(|_| is_plain).map(str::to_owned);
        self.methods.push(Method { module: module.to_owned(), name: name.clone(), header });
    }

    fn run(self, engine: &mut Engine) {
        let mut declare = |module: &str, code: String| {
            let script = Script::new("definitions", code);
            let inner = module.strip_prefix("Main.");
            engine.run(inner.into_iter().fold(script, Script::in_module)).is_ok()
        };
        for Declaration { module, code } in self.types {
            declare(&module, code);
        }
        for Method { module, name, header } in self.methods {
            // What can't be declared may take any call.
            if !header.is_some_and(|header| declare(&module, format!("function {header} end"))) {
                declare(&module, format!("function {name}(arguments...) end"));
            }
        }
    }
}

fn without_docstring(statement: &Node) -> &Node {
    match statement.args_of(Head::MacroCall) {
        Some([name, _, _, documented]) if name.is_symbol("@doc") => documented,
        _ => statement,
    }
}

fn type_name(header: &Node) -> &str {
    header.args().first().map_or_else(|| header.as_symbol().map_or("", |name| name), type_name)
}

fn field_name(field: &Node) -> Option<&str> {
    match field.as_expr() {
        Some((Head::Const | Head::Decl, [inner, ..])) => field_name(inner),
        _ => field.as_symbol().map(|name| &**name),
    }
}

fn is_parameter(node: &Node) -> bool {
    match node.as_expr() {
        Some((Head::Parameters, keywords)) => keywords.iter().all(is_parameter),
        Some((Head::Kw, [inner, default])) => is_parameter(inner) && is_type(default),
        Some((Head::Splat | Head::Decl, parts)) => parts.iter().all(is_parameter),
        _ => is_type(node),
    }
}

/// Is it made of names and literals, in a way that calls nothing?
fn is_type(node: &Node) -> bool {
    match &node.kind {
        Kind::Expr(Head::Curly | Head::Subtype | Head::Supertype | Head::Where | Head::Dot, parts) => {
            parts.iter().all(is_type)
        }
        Kind::Expr(..) => false,
        _ => true,
    }
}
