//! Explains a `MethodError` by the methods that came nearest.

use std::cmp::Reverse;

use fourtrack_runtime::types::TypeKind;
use fourtrack_runtime::{Body, Dispatch, Method, Outcome, Runtime, Type, Value as Raw};

const MOST_CANDIDATES: usize = 3;

pub(super) fn notes(rt: &Runtime, function: Raw, args: Raw) -> Outcome<Vec<String>> {
    let Some(args) = rt.tuple_items(args) else { return Ok(Vec::new()) };
    let (keywords, types): (Option<Raw>, Vec<Type>) = match &args[..] {
        [keywords, call @ ..] if !call.is_empty() && function == rt.base("kwcall")? => {
            (Some(*keywords), call.iter().map(|arg| arg.ty()).collect())
        }
        args => (None, [function].iter().chain(args).map(|arg| arg.ty()).collect()),
    };
    let listing = |title: &str, lines: Vec<String>| vec![format!("{title}\n  {}", lines.join("\n  "))];
    let plain = |id| method_line(rt, rt.method(id), |_| false);
    let found = match rt.dispatch(&types, keywords.is_some(), rt.world())? {
        Dispatch::NoMethod if keywords.is_some() => rt.dispatch(&types, false, rt.world())?,
        found => found,
    };
    Ok(match found {
        Dispatch::Ambiguous(ids) => {
            listing("none of these is the most specific:", ids.into_iter().map(plain).collect())
        }
        Dispatch::Found(found) => {
            match keywords.and_then(|keywords| unknown_keyword(rt, rt.method(found.method), keywords)) {
                Some(name) => listing(&format!("this method has no keyword `{name}`:"), vec![plain(found.method)]),
                None if rt.properties(rt.method(found.method).module).is_built_in => Vec::new(),
                None => {
                    let title = "this method fits, but may be newer than the code that made the call; `invokelatest` reaches it:";
                    listing(title, vec![plain(found.method)])
                }
            }
        }
        Dispatch::NoMethod => match candidates(rt, &types)? {
            lines if lines.is_empty() => Vec::new(),
            lines => listing("the nearest methods, with `!` at each parameter that doesn't fit:", lines),
        },
    })
}

fn unknown_keyword<'rt>(rt: &'rt Runtime, method: &Method, keywords: Raw) -> Option<&'rt str> {
    let is_known =
        |name| method.keywords.as_ref().is_some_and(|known| known.accepts_others || known.names.contains(name));
    rt.types.field_names(keywords.ty()).iter().find(|name| !is_known(name)).map(|&name| rt.text(name))
}

fn candidates(rt: &Runtime, types: &[Type]) -> Outcome<Vec<String>> {
    let methods = rt.methods_of(types[0], rt.world())?;
    let mut ranked = Vec::new();
    for &id in &methods {
        let method = rt.method(id);
        let (vars, params) = rt.types.signature_params(method.signature);
        // An argument fits if it does so together with those before it that fit.
        let mut fits: Vec<bool> = Vec::new();
        for at in 0..params.len() {
            let (mut declared, mut given): (Vec<Type>, Vec<Type>) =
                (0..at).filter(|&earlier| fits[earlier]).map(|earlier| (params[earlier], types[earlier])).unzip();
            declared.push(params[at]);
            given.extend(types.iter().skip(at).take(if rt.types.is_vararg(params[at]) { usize::MAX } else { 1 }));
            fits.push(rt.types.match_signature(&given, rt.types.signature(&vars, &declared)).is_some());
        }
        let is_variadic = params.last().is_some_and(|&last| rt.types.is_vararg(last));
        let surplus = if is_variadic { 0 } else { types.len().saturating_sub(params.len()) };
        let misses = surplus + fits.iter().filter(|&&fits| !fits).count();
        let telling = params
            .iter()
            .zip(&fits)
            .filter(|&(&param, &fits)| fits && param != Type::ANY && !rt.types.is_vararg(param))
            .count();
        // The library has many methods, and one that fits in nothing says nothing.
        if fits[0] && (telling > 1 || !rt.properties(method.module).is_built_in || methods.len() <= MOST_CANDIDATES) {
            ranked.push((
                (
                    rt.properties(method.module).is_built_in,
                    misses,
                    params.len().abs_diff(types.len()),
                    Reverse(telling),
                ),
                method,
                fits,
            ));
        }
    }
    // The order in which the library's methods were loaded depends on the tier, but their places don't.
    let sources = rt.sources.borrow();
    ranked.sort_by_key(|(rank, method, _)| (*rank, sources.name(method.span.file), method.span.start));
    drop(sources);
    let mut lines: Vec<String> =
        ranked.iter().take(MOST_CANDIDATES).map(|(_, method, fits)| method_line(rt, method, |at| !fits[at])).collect();
    if ranked.len() > MOST_CANDIDATES {
        lines.push(format!("and {} more", ranked.len() - MOST_CANDIDATES));
    }
    Ok(lines)
}

/// A method's signature and place. Parameters count from 1.
fn method_line(rt: &Runtime, method: &Method, is_marked: impl Fn(usize) -> bool) -> String {
    signature(rt, method, false, is_marked) + &place(rt, method)
}

/// The same with the names of the parameters, which matter to one who wants to call it.
pub(crate) fn method_line_with_names(rt: &Runtime, method: &Method) -> String {
    signature_with_names(rt, method) + &place(rt, method)
}

pub(crate) fn signature_with_names(rt: &Runtime, method: &Method) -> String {
    signature(rt, method, true, |_| false)
}

fn signature(rt: &Runtime, method: &Method, has_names: bool, is_marked: impl Fn(usize) -> bool) -> String {
    let (vars, params) = rt.types.signature_params(method.signature);
    let param = |(at, &ty): (usize, &Type)| {
        let mark = if is_marked(at) { "!" } else { "" };
        let name = match (&method.body, method.parameter_names.get(at)) {
            (Body::Host(function), _) => function.parameters.borrow().get(at - 1).cloned().unwrap_or_default(),
            (_, Some(&Some(name))) if has_names && !rt.text(name).contains('#') => rt.text(name).to_owned(),
            _ => String::new(),
        };
        let (ty, dots) = match *rt.types.kind(ty) {
            TypeKind::Vararg { element, count: None } => (element, "..."),
            _ => (ty, ""),
        };
        match ty {
            Type::ANY if has_names && !name.is_empty() => format!("{name}{dots}"),
            _ => format!("{mark}{name}::{}{dots}", rt.parameter_text(ty, &vars, method.module)),
        }
    };
    // A constructor is for some instances of its type.
    let name = match params.first().map(|&callee| (callee, rt.types.as_type_singleton(rt.types.body(callee)))) {
        Some((_, Some(made))) if rt.types.name_of(made).is_some() => rt.parameter_text(made, &vars, method.module),
        Some((callee, Some(_))) => format!("(::{})", rt.parameter_text(callee, &vars, method.module)),
        _ => rt.text(method.name).to_owned(),
    };
    // A macro's first two parameters are not written.
    let hidden = if name.starts_with('@') { 3 } else { 1 };
    let params: Vec<String> = params.iter().enumerate().skip(hidden).map(param).collect();
    let mut line = format!("{name}({}", params.join(", "));
    if let Some(keywords) = &method.keywords {
        let names =
            keywords.names.iter().map(|&name| rt.text(name)).chain(keywords.accepts_others.then_some("keywords..."));
        line += &format!("; {}", names.collect::<Vec<_>>().join(", "));
    }
    line.push(')');
    if !vars.is_empty() {
        let bounded = vars.iter().enumerate().map(|(at, &var)| rt.parameter_text(var, &vars[..at], method.module));
        line += &format!(" where {{{}}}", bounded.collect::<Vec<_>>().join(", "));
    }
    line
}

fn place(rt: &Runtime, method: &Method) -> String {
    let sources = rt.sources.borrow();
    match method.span {
        _ if rt.properties(method.module).is_built_in => format!(" in {}", rt.module_path(method.module)),
        span if span.is_none() => String::new(),
        span => format!(" at {}:{}", sources.name(span.file), sources.line(span)),
    }
}
