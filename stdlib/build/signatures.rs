//! Works out under which name a declaration is filed, and what a method's parameters might accept.
//!
//! A pattern may promise too much, which only loads a method early. It must never promise too little.

use std::collections::HashMap;

use fourtrack_lang::{Diagnostic, Head, Kind, Node};

use crate::declarations::{Declaration, Form, Place, Signature, symbol};

const BASE: usize = 0;
const KINDS: [&str; 4] = ["DataType", "Union", "UnionAll", "TypeofBottom"];

pub struct Entry<'a> {
    pub name: String,
    /// A variant of the runtime's `EntryKind`.
    pub kind: &'static str,
    pub place: Place<'a>,
    pub parameters: Parameters,
}

#[derive(Default)]
pub struct Parameters {
    pub patterns: Vec<String>,
    pub required: usize,
    pub variadic: bool,
}

/// The library's types and constants, by name.
pub struct Names<'a> {
    definitions: HashMap<&'a str, Vec<&'a Declaration<'a>>>,
    imports: Vec<(usize, &'a Node)>,
}

/// Where a type is written: in which module, and under which type variables, innermost last.
#[derive(Clone)]
struct Scope<'a> {
    module: usize,
    variables: Vec<&'a Node>,
}

/// The names of declared types, one of which every instance has. `None` allows anything.
type Choices = Option<Vec<String>>;

impl<'a> Names<'a> {
    pub fn of(declarations: &'a [Declaration<'a>]) -> Names<'a> {
        let mut names = Names { definitions: HashMap::new(), imports: Vec::new() };
        for declaration in declarations {
            match declaration.form {
                Form::Type { name, .. } | Form::Constant { name, .. } => {
                    names.definitions.entry(name).or_default().push(declaration);
                }
                Form::Import(node) if node.is_expr(Head::Import) => {
                    names.imports.push((declaration.place.module, node))
                }
                _ => {}
            }
        }
        names
    }

    pub fn entry(&self, declaration: &Declaration<'a>) -> Result<Entry<'a>, Diagnostic> {
        let place = declaration.place;
        let entry = |name: &str, kind| Entry { name: name.into(), kind, place, parameters: Parameters::default() };
        Ok(match &declaration.form {
            Form::Type { name, .. } | Form::Constant { name, .. } => {
                let first = self.definition(name, place.module).map_or(place.span, |first| first.place.span);
                if first != place.span {
                    let fault = Diagnostic::new(format!("`{name}` is defined twice"));
                    return Err(fault.with_primary(place.span, "again here").with_secondary(first, "first here"));
                }
                entry(name, "Definition")
            }
            Form::Function(name) => entry(name, "Function"),
            Form::Export(name) => entry(name, "Export"),
            Form::Import(_) => entry("", "Import"),
            Form::Method(signature) => {
                let scope = Scope { module: place.module, variables: signature.variables.clone() };
                let (name, kind) = self.owner(signature.callee, &scope).ok_or_else(|| unknown_callee(signature))?;
                Entry { parameters: self.parameters(signature, &scope), ..entry(&name, kind) }
            }
            Form::Macro(signature) => {
                let name = symbol(signature.callee).ok_or_else(|| unknown_callee(signature))?;
                let mut parameters = self.parameters(signature, &Scope { module: place.module, variables: Vec::new() });
                // `__source__` and `__module__` come first.
                parameters.patterns.splice(..0, ["*".into(), "*".into()]);
                parameters.required += 2;
                Entry { parameters, ..entry(&format!("@{name}"), "Method") }
            }
        })
    }

    /// The module's own definition of a name, or else Base's, or else any.
    fn definition(&self, name: &str, module: usize) -> Option<&'a Declaration<'a>> {
        let all = self.definitions.get(name)?;
        let within = |module| all.iter().find(|declaration| declaration.place.module == module);
        within(module).or(within(BASE)).or(all.first()).copied()
    }

    /// The function or type that gets a method with this callee, and the entry's kind.
    fn owner(&self, callee: &'a Node, scope: &Scope<'a>) -> Option<(String, &'static str)> {
        if let Some([.., ty]) = callee.args_of(Head::Decl) {
            let choices = self.choices(ty, scope)?;
            return match choices.iter().map(|choice| choice.strip_prefix(':')).collect::<Option<Vec<_>>>() {
                Some(constructed) => Some((self.common_supertype(&constructed, scope.module), "Extension")),
                None if choices == KINDS => Some(("Any".into(), "Extension")),
                None => Some((self.common_supertype(&choices, scope.module), "Callable")),
            };
        }
        let imported = |name| self.imports.iter().any(|&(module, node)| module == scope.module && mentions(node, name));
        let written = last_name(callee.args_of(Head::Curly).map_or(callee, |args| &args[0]))?;
        let is_own = symbol(callee).is_some() && !imported(written);
        let defined_here = self.definition(written, scope.module).is_some_and(|it| it.place.module == scope.module);
        if is_own && scope.module != BASE && !defined_here {
            return Some((written.into(), "Method"));
        }
        let [declared] = &self.named_choices(written, scope)?[..] else { return None };
        Some((declared.clone(), if is_own && declared == written { "Method" } else { "Extension" }))
    }

    fn parameters(&self, signature: &Signature<'a>, scope: &Scope<'a>) -> Parameters {
        let mut found = Parameters::default();
        for mut parameter in signature.parameters.iter().filter(|parameter| !parameter.is_expr(Head::Parameters)) {
            let mut optional = false;
            let choices = loop {
                parameter = match parameter.as_expr() {
                    Some((Head::Kw, [inner, _])) => {
                        optional = true;
                        inner
                    }
                    Some((Head::Splat, [inner])) => {
                        found.variadic = true;
                        inner
                    }
                    Some((Head::MacroCall, [.., inner])) => inner,
                    Some((Head::Decl, [.., ty])) => {
                        let (name, arguments) = ty.args_of(Head::Curly).map_or((ty, &[][..]), |it| (&it[0], &it[1..]));
                        if !name.is_symbol("Vararg") {
                            break self.choices(ty, scope);
                        }
                        found.variadic = true;
                        break arguments.first().and_then(|element| self.choices(element, scope));
                    }
                    _ => break None,
                };
            };
            found.patterns.push(choices.filter(|names| !names.is_empty()).map_or("*".into(), |names| names.join("|")));
            found.required += usize::from(!optional && !found.variadic);
        }
        found
    }

    fn choices(&self, ty: &'a Node, scope: &Scope<'a>) -> Choices {
        match ty.as_expr() {
            Some((Head::Curly, [name, members @ ..])) if name.is_symbol("Union") => {
                let each = members.iter().map(|member| self.choices(member, scope));
                each.collect::<Option<Vec<_>>>().map(|lists| lists.concat())
            }
            Some((Head::Curly, [name, instance])) if name.is_symbol("Type") => {
                let plain = |names: &Vec<String>| !names.is_empty() && names.iter().all(|name| !name.starts_with(':'));
                Some(match self.choices(instance, scope).filter(plain) {
                    Some(names) => names.iter().map(|name| format!(":{name}")).collect(),
                    None => KINDS.map(String::from).into(),
                })
            }
            Some((Head::Curly, [inner, ..]) | (Head::Subtype, [inner])) => self.choices(inner, scope),
            Some((Head::Where, [inner, variables @ ..])) => {
                let variables = scope.variables.iter().copied().chain(variables).collect();
                self.choices(inner, &Scope { variables, ..*scope })
            }
            Some((Head::Call, [callee, _])) if callee.is_symbol("typeof") => None,
            _ => self.named_choices(last_name(ty)?, scope),
        }
    }

    fn named_choices(&self, name: &str, scope: &Scope<'a>) -> Choices {
        if let Some(at) = scope.variables.iter().rposition(|variable| variable_parts(variable).0.is_symbol(name)) {
            let mut others = scope.clone();
            return self.choices(variable_parts(others.variables.remove(at)).1?, &others);
        }
        match (name, self.definition(name, scope.module)) {
            (_, Some(&Declaration { form: Form::Constant { variables, value, .. }, place })) => {
                if last_name(value) == Some(name) {
                    return Some(vec![name.into()]);
                }
                self.choices(value, &Scope { module: place.module, variables: variables.iter().collect() })
            }
            ("Any", _) => None,
            ("Type", _) => Some(KINDS.map(String::from).into()),
            ("Int" | "UInt", _) => Some(vec![format!("{name}64")]),
            _ => Some(vec![name.into()]),
        }
    }

    fn common_supertype(&self, names: &[impl AsRef<str>], module: usize) -> String {
        let lineage = |name: &str| std::iter::successors(Some(name.to_owned()), |name| self.supertype(name, module));
        let shared = |candidate: &String| names.iter().all(|name| lineage(name.as_ref()).any(|it| it == *candidate));
        lineage(names[0].as_ref()).find(shared).unwrap_or("Any".into())
    }

    fn supertype(&self, name: &str, module: usize) -> Option<String> {
        match self.definition(name, module) {
            Some(&Declaration { form: Form::Type { supertype, .. }, place }) => {
                self.choices(supertype?, &Scope { module: place.module, variables: Vec::new() })?.pop()
            }
            _ => core_supertype(name).map(String::from),
        }
    }
}

fn core_supertype(name: &str) -> Option<&'static str> {
    Some(match name {
        "Int8" | "Int16" | "Int32" | "Int64" | "Int128" => "Signed",
        "UInt8" | "UInt16" | "UInt32" | "UInt64" | "UInt128" => "Unsigned",
        "Signed" | "Unsigned" | "Bool" => "Integer",
        "Float32" | "Float64" => "AbstractFloat",
        "Integer" | "AbstractFloat" => "Real",
        "Real" => "Number",
        "Char" => "AbstractChar",
        "String" => "AbstractString",
        "Array" => "DenseArray",
        "DenseArray" => "AbstractArray",
        _ => return None,
    })
}

/// The name and the upper bound of `T`, `T<:Upper`, `T>:Lower` or `Lower<:T<:Upper`.
fn variable_parts(variable: &Node) -> (&Node, Option<&Node>) {
    match variable.as_expr() {
        Some((Head::Subtype, [name, upper]) | (Head::Comparison, [_, _, name, _, upper])) => (name, Some(upper)),
        Some((Head::Supertype, [name, _])) => (name, None),
        _ => (variable, None),
    }
}

/// The `name` of `name` or `Module.name`.
fn last_name(node: &Node) -> Option<&str> {
    match &node.kind {
        Kind::Expr(Head::Dot | Head::Quote, parts) => last_name(parts.last()?),
        Kind::QuoteNode(quoted) => last_name(quoted),
        _ => symbol(node),
    }
}

fn mentions(node: &Node, name: &str) -> bool {
    node.is_symbol(name) || node.args().iter().any(|inner| mentions(inner, name))
}

fn unknown_callee(signature: &Signature) -> Diagnostic {
    Diagnostic::new("the library's index cannot file this method")
        .with_primary(signature.callee.span, "this names no single function or type")
}
