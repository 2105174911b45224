//! Finds the declarations at the top level of a library file, and refuses everything else.

use fourtrack_lang::{Diagnostic, Head, Literal, Node, Span};

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: usize,
    pub module: usize,
    pub node: &'a Node,
    pub span: Span,
    pub primitive: bool,
    pub docstring: Option<&'a str>,
}

pub struct Declaration<'a> {
    pub form: Form<'a>,
    pub place: Place<'a>,
}

pub enum Form<'a> {
    Type {
        name: &'a str,
        supertype: Option<&'a Node>,
    },
    /// `const name{variables...} = value`.
    Constant {
        name: &'a str,
        variables: &'a [Node],
        value: &'a Node,
    },
    Function(&'a str),
    Method(Signature<'a>),
    Macro(Signature<'a>),
    Export(&'a str),
    Import(&'a Node),
}

pub struct Signature<'a> {
    pub callee: &'a Node,
    pub parameters: &'a [Node],
    /// What follows each `where`.
    pub variables: Vec<&'a Node>,
}

pub fn scan(tree: &Node, file: usize, module: usize) -> Result<Vec<Declaration<'_>>, Diagnostic> {
    let mut found = Vec::new();
    add(tree, Place { file, module, node: tree, span: tree.span, primitive: false, docstring: None }, &mut found)?;
    Ok(found)
}

fn add<'a>(node: &'a Node, place: Place<'a>, found: &mut Vec<Declaration<'a>>) -> Result<(), Diagnostic> {
    let place = Place { node, span: node.span, ..place };
    match node.as_expr() {
        Some((Head::Toplevel | Head::Block, _)) => {
            return node.statements().try_for_each(|inner| add(inner, Place { docstring: None, ..place }, found));
        }
        Some((Head::MacroCall, [name, _, text, inner])) if name.is_symbol("@doc") => {
            return add(inner, Place { docstring: Some(docstring(text)?), ..place }, found);
        }
        Some((Head::MacroCall, [name, _, inner])) if name.is_symbol("@primitive") => {
            return add(inner, Place { primitive: true, ..place }, found);
        }
        Some((Head::Export, names)) => {
            let names = names.iter().filter_map(symbol);
            found.extend(names.map(|name| Declaration { form: Form::Export(name), place }));
        }
        _ => found.push(Declaration { form: form(node).ok_or_else(|| not_a_declaration(node))?, place }),
    }
    Ok(())
}

fn docstring(node: &Node) -> Result<&str, Diagnostic> {
    let text = match node.as_literal() {
        Some(Literal::String(bytes)) => std::str::from_utf8(bytes).ok(),
        _ => None,
    };
    let refusal = || Diagnostic::new("a docstring of the library must be plain text");
    text.ok_or_else(|| refusal().with_primary(node.span, "write `\\$` for a dollar sign"))
}

fn not_a_declaration(node: &Node) -> Diagnostic {
    Diagnostic::new("the top level of the library holds only declarations")
        .with_primary(node.span, "this is none")
        .with_hint("use a method, a macro, a type, `const`, `export`, `import` or `using`")
}

fn form(node: &Node) -> Option<Form<'_>> {
    match node.as_expr()? {
        (Head::Import | Head::Using, _) => Some(Form::Import(node)),
        (Head::Struct, [_, header, _]) | (Head::Abstract | Head::Primitive, [header, ..]) => {
            let (declared, supertype) = match header.args_of(Head::Subtype) {
                Some([declared, supertype]) => (declared, Some(supertype)),
                _ => (header, None),
            };
            Some(Form::Type { name: applied_name(declared)?.0, supertype })
        }
        (Head::Const, [assignment]) => {
            let [target, value] = assignment.args_of(Head::Assign)? else { return None };
            let (name, variables) = applied_name(target)?;
            Some(Form::Constant { name, variables, value })
        }
        (Head::Function, [name]) => symbol(name).map(Form::Function),
        (Head::Function | Head::Assign, [header, _]) => signature(header).map(Form::Method),
        (Head::Macro, [header, _]) => signature(header).map(Form::Macro),
        // An annotation such as `@inline` stays part of the method's source.
        (Head::MacroCall, [.., inner]) => form(inner).filter(|form| matches!(form, Form::Method(_))),
        _ => None,
    }
}

fn signature(mut header: &Node) -> Option<Signature<'_>> {
    let mut variables = Vec::new();
    loop {
        header = match header.as_expr()? {
            (Head::Where, [inner, declared @ ..]) => {
                variables.extend(declared);
                inner
            }
            (Head::Decl, [inner, _]) => inner,
            (Head::Call, [callee, parameters @ ..]) => return Some(Signature { callee, parameters, variables }),
            _ => return None,
        };
    }
}

/// The parts of `Name` or `Name{parameters...}`.
fn applied_name(node: &Node) -> Option<(&str, &[Node])> {
    match node.args_of(Head::Curly) {
        Some([name, parameters @ ..]) => Some((symbol(name)?, parameters)),
        _ => Some((symbol(node)?, &[])),
    }
}

pub fn symbol(node: &Node) -> Option<&str> {
    node.as_symbol().map(|name| &**name)
}
