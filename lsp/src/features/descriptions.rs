//! Puts what a name means into words: its declarations and its docstrings.

use fourtrack_lang::Span;
use lsp_types::{MarkupContent, MarkupKind};

use crate::index::{DefinitionId, DefinitionKind, Index};
use crate::program::{ModuleRef, Program, Target};

/// So many declarations of a name are read.
const MOST_DECLARATIONS: usize = 40;
/// So many of them are shown with its docstring.
const MOST_SHOWN: usize = 8;
const LONGEST_LINE: usize = 200;
const MOST_FIELDS: usize = 30;

/// One definition of a name.
pub struct Declaration {
    /// The code that shows it.
    pub heading: String,
    pub method: Option<Method>,
    pub docstring: Option<String>,
}

/// A signature as text.
pub struct Method {
    pub callee: String,
    pub positional: Vec<String>,
    pub keywords: Vec<String>,
    pub rest: String,
}

impl Method {
    /// The whole signature, and where each parameter stands in it, in bytes.
    pub fn label(&self) -> (String, Vec<std::ops::Range<usize>>) {
        let mut label = format!("{}(", self.callee);
        let mut places = Vec::new();
        for (index, parameter) in self.positional.iter().chain(&self.keywords).enumerate() {
            label += match index {
                _ if index == self.positional.len() => "; ",
                0 => "",
                _ => ", ",
            };
            places.push(label.len()..label.len() + parameter.len());
            label += parameter;
        }
        (format!("{label}){}", self.rest), places)
    }
}

/// The library's come first.
pub fn declarations(program: &Program, target: &Target) -> Vec<Declaration> {
    let own = program.definitions_of(target).into_iter().take(MOST_DECLARATIONS);
    let mut all: Vec<Declaration> =
        own.map(|(part, id)| declaration(&program.parts[part].file.text, program.index(part), id)).collect();
    if let Target::Library(declared) = target {
        let indexed = declared.sources().into_iter().take(MOST_DECLARATIONS).map(|source| (source, Index::of(source)));
        let library = indexed.filter_map(|(source, index)| {
            let mut declaration = declaration(source, &index, *index.definitions_named(declared.name).first()?);
            // The fields of the library's types are its own business.
            if declaration.heading.contains('\n') {
                declaration.heading = declaration.heading.lines().next()?.to_owned();
                declaration.method = None;
            }
            Some(declaration)
        });
        all.splice(0..0, library);
    }
    all
}

/// On one line, and not too long.
fn shortened(text: &str) -> String {
    let mut words = text.split_whitespace().peekable();
    let mut line = if text.starts_with(char::is_whitespace) { " ".to_owned() } else { String::new() };
    while line.len() <= LONGEST_LINE
        && let Some(word) = words.next()
    {
        line += &word[..word.floor_char_boundary(LONGEST_LINE)];
        line += words.peek().map_or("", |_| " ");
    }
    if words.peek().is_some() { line + "…" } else { line }
}

pub fn declaration(text: &str, index: &Index, id: DefinitionId) -> Declaration {
    let definition = &index.definitions[id];
    let name = &index.name_of(id).name;
    let slice = |span: Span| text.get(span.range()).unwrap_or_default();
    let written = |span: &Span| shortened(slice(*span));
    let first_line = shortened(slice(definition.span).split(['\r', '\n', ';']).next().unwrap_or_default());
    let mut method = definition.signature.as_ref().map(|signature| Method {
        callee: if definition.kind == DefinitionKind::Macro { name.to_string() } else { written(&signature.callee) },
        positional: signature.positional.iter().map(written).collect(),
        keywords: signature.keywords.iter().map(written).collect(),
        rest: written(&signature.rest),
    });
    let heading = match (definition.kind, &method) {
        (_, Some(method)) => method.label().0,
        (DefinitionKind::Struct, _) => {
            let fields: Vec<String> =
                index.fields_of(id).map(|field| written(&index.definitions[field].span)).collect();
            let header_end =
                index.fields_of(id).next().map_or(definition.span.end, |it| index.definitions[it].span.start);
            let header = slice(Span { end: header_end, ..definition.span }).split(['\r', '\n', ';']).next();
            let lines: String = fields.iter().take(MOST_FIELDS).map(|field| format!("\n    {field}")).collect();
            let has_constructor =
                index.definitions_named(name).iter().any(|&other| index.definitions[other].container == Some(id));
            let positional = fields.iter().map(|field| field.trim_start_matches("const ").to_owned()).collect();
            let default = Method { callee: name.to_string(), positional, keywords: Vec::new(), rest: String::new() };
            method = (!has_constructor).then_some(default);
            format!("{}{lines}\nend", shortened(header.unwrap_or_default().trim_end().trim_end_matches(" end")))
        }
        (DefinitionKind::Constant, _) if first_line.contains('=') => format!("const {first_line}"),
        _ => first_line,
    };
    Declaration { heading, method, docstring: definition.docstring.clone() }
}

pub fn docstrings(target: &Target, declarations: &[Declaration]) -> Vec<String> {
    let mut texts: Vec<String> = match target {
        Target::Library(declared) => declared.docstrings().map(str::to_owned).collect(),
        _ => Vec::new(),
    };
    texts.extend(declarations.iter().filter_map(|declaration| declaration.docstring.clone()));
    texts.dedup();
    texts
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// What hovering over a name shows.
pub fn describe(program: &Program, target: &Target) -> Option<MarkupContent> {
    let declarations = declarations(program, target);
    let mut lines: Vec<String> = declarations.iter().take(MOST_SHOWN).map(|it| it.heading.clone()).collect();
    match target {
        _ if declarations.len() > MOST_SHOWN => lines.push("# and more methods".to_owned()),
        Target::Module(ModuleRef::Library(name)) => lines.push(format!("module {name}")),
        Target::Library(declared) if lines.is_empty() => lines.push(format!("{}.{}", declared.module, declared.name)),
        _ if lines.is_empty() => return None,
        _ => {}
    }
    let code = lines.join("\n");
    // The code may hold backticks of its own.
    let fence = "`".repeat(code.split(|it| it != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let parts: Vec<String> =
        [format!("{fence}julia\n{code}\n{fence}")].into_iter().chain(docstrings(target, &declarations)).collect();
    Some(markdown(parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n")))
}
