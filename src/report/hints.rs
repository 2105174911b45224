//! Notes that help to mend the library's exceptions: near names, and modules that are missing a `using`.

use fourtrack_lang::{Sources, Span, is_identifier, is_keyword, is_name_char};
use fourtrack_runtime::library::EntryKind;
use fourtrack_runtime::{ModuleId, Outcome, Runtime, Symbol, Value as Raw};

use super::{library_name, methods};
use crate::introspection::visible_names;

const LINES_WITH_LOCALS: usize = 40;
/// A hint runs outside the limits, and comparing two names takes time in the product of their lengths.
const LONGEST_NAME: usize = 64;
const MOST_NAMES: usize = 20_000;
const MOST_BYTES_BEFORE: usize = 16 << 10;

pub(super) fn for_exception(rt: &Runtime, exception: Raw, place: Span) -> Outcome<Vec<String>> {
    let hint = match (library_name(rt, exception), rt.field(exception, 0), rt.field(exception, 1)) {
        (Some("MethodError"), Some(function), Some(args)) => return methods::notes(rt, function, args),
        (Some("UndefVarError"), Some(name), Some(scope)) if let Some(name) = name.as_symbol() => {
            match scope.as_module() {
                Some(module) => {
                    for_undefined(rt, module, rt.text(name), words_before(&rt.sources.borrow(), place).into_iter())
                }
                None => rt
                    .try_global(rt.binding_of(rt.main, name))?
                    .filter(|_| rt.meaning(rt.binding_of(rt.main, name)).is_some())
                    .map(|_| {
                        let name = rt.text(name);
                        format!("an assignment makes `{name}` local here; to use the global, write `global {name}`")
                    }),
            }
        }
        (Some("FieldError"), Some(ty), Some(name))
            if let (Some(ty), Some(name)) = (rt.as_type(ty), name.as_symbol()) =>
        {
            let fields = rt.types.name_of(ty).map_or(&[][..], |_| rt.types.field_names(rt.types.body(ty)));
            nearest(rt.text(name), fields.iter().map(|&field| rt.text(field)))
        }
        _ => None,
    };
    Ok(hint.map(|hint| format!("hint: {hint}")).into_iter().collect())
}

/// Why a name of Julia's is missing, if that is on purpose.
pub(super) fn absence(rt: &Runtime, name: Symbol) -> Outcome<Option<String>> {
    Ok(rt.copy_text(rt.call(&[rt.base("absence")?, Raw::symbol(name)])?))
}

/// `others` are names near the place that the module doesn't know.
pub(super) fn for_undefined<'a>(
    rt: &'a Runtime,
    module: ModuleId,
    name: &str,
    others: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let is_elsewhere = |entry: &&fourtrack_runtime::library::Entry| {
        entry.kind == EntryKind::Export
            && entry.module() != module
            && ![ModuleId::BASE, ModuleId::OVERLAYS].contains(&entry.module())
    };
    if let Some(entry) = rt.library.named(name).iter().find(is_elsewhere) {
        return Some(format!("`{name}` comes with `using {}`", rt.module_path(entry.module())));
    }
    if rt.library_module(rt.symbol(name)).is_some() {
        return Some(format!("`{name}` is a module; write `using {name}` first"));
    }
    let mut names = visible_names(rt, module);
    names.splice(0..0, others);
    nearest(name, names.into_iter())
}

/// The names in the lines up to a place, nearest first. The local variables are among them.
fn words_before(sources: &Sources, place: Span) -> Vec<&str> {
    let before = sources.slice(Span { start: 0, ..place }).unwrap_or_default();
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(MOST_BYTES_BEFORE))..];
    let lines = near.lines().rev().take(LINES_WITH_LOCALS);
    let code = lines.flat_map(|line| line.split('#').next().unwrap_or_default().split('"').step_by(2));
    code.flat_map(|code| code.split(|character| !is_name_char(character)))
        .filter(|word| is_identifier(word) && !is_keyword(word))
        .collect()
}

/// Of equally near names, the first wins.
fn nearest<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    if wrong.len() > LONGEST_NAME {
        return None;
    }
    let names = names.take(MOST_NAMES).filter(|name| name.len() <= 2 * LONGEST_NAME);
    let allowed = wrong.chars().count().div_ceil(4).min(3);
    let lowercase = wrong.to_lowercase();
    let distance = |name: &str| match name.len().abs_diff(wrong.len()) {
        _ if name.to_lowercase() == lowercase => 0,
        gap if gap > 4 * allowed || wrong.chars().count() < 3 => usize::MAX,
        _ => strsim::osa_distance(name, wrong),
    };
    let (distance, name) =
        names.filter(|&name| name != wrong).map(|name| (distance(name), name)).min_by_key(|&(distance, _)| distance)?;
    (distance <= allowed).then(|| format!("did you mean `{name}`?"))
}
