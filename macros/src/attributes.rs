//! Reads `#[fourtrack(...)]` and doc comments.

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, PathSegment, Token, Type, parenthesized};

#[derive(Default)]
pub struct Options {
    pub name: Option<String>,
    pub skip: bool,
    pub readonly: bool,
    pub plain: bool,
    pub fieldwise: bool,
    pub variants: bool,
    pub getter: bool,
    pub setter: bool,
    pub constant: bool,
    pub foreign: Vec<Type>,
    pub id: Option<Expr>,
    pub operators: Vec<PathSegment>,
    pub owned_bytes: Option<Expr>,
    pub doc: String,
}

pub fn is_ours(attribute: &Attribute) -> bool {
    attribute.path().is_ident("fourtrack")
}

impl Options {
    /// `allowed` names the options that mean something in this place.
    pub fn read(attributes: &[Attribute], allowed: &[&str]) -> syn::Result<Options> {
        let mut options = Options { doc: doc_comment(attributes), ..Options::default() };
        for attribute in attributes.iter().filter(|attribute| is_ours(attribute)) {
            attribute.parse_nested_meta(|meta| {
                match allowed.iter().copied().find(|name| meta.path.is_ident(name)) {
                    Some("name") => options.name = Some(meta.value()?.parse::<LitStr>()?.value()),
                    Some("owned_bytes") => options.owned_bytes = Some(meta.value()?.parse()?),
                    Some("skip") => options.skip = true,
                    Some("readonly") => options.readonly = true,
                    Some("id") => options.id = Some(meta.value()?.parse()?),
                    Some("plain") => options.plain = true,
                    Some("fieldwise") => options.fieldwise = true,
                    Some("variants") => options.variants = true,
                    Some("getter") => options.getter = true,
                    Some("setter") => options.setter = true,
                    Some("constant") => options.constant = true,
                    Some("foreign") => {
                        let list;
                        parenthesized!(list in meta.input);
                        options.foreign.extend(Punctuated::<Type, Token![,]>::parse_terminated(&list)?);
                    }
                    Some("operators") => {
                        let list;
                        parenthesized!(list in meta.input);
                        options.operators.extend(Punctuated::<PathSegment, Token![,]>::parse_terminated(&list)?);
                    }
                    _ => return Err(meta.error(format!("the options here are `{}`", allowed.join("`, `")))),
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

fn doc_comment(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(|attribute| {
        let Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) = &attribute.meta.require_name_value().ok()?.value else {
            return None;
        };
        let line = line.value();
        Some(line.strip_prefix(' ').unwrap_or(&line).to_owned())
    });
    lines.collect::<Vec<_>>().join("\n")
}
