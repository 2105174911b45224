//! Notes that help to mend the library's exceptions: near names, and modules that are missing a `using`.

use fourtrack_lang::{KEYWORDS, Sources, Span, is_identifier, is_keyword, is_name_char};
use fourtrack_runtime::library::EntryKind;
use fourtrack_runtime::{Dispatch, Halt, Meaning, ModuleId, Outcome, Runtime, Symbol, Trace, Type, Value as Raw};

use super::{library_name, methods};
use crate::introspection::visible_names;

const LINES_WITH_LOCALS: usize = 40;
/// A hint runs outside the limits, and comparing two names takes time in the product of their lengths.
const LONGEST_NAME: usize = 64;
const MOST_NAMES: usize = 20_000;
const MOST_BYTES_BEFORE: usize = 16 << 10;

pub(super) fn for_exception(rt: &Runtime, exception: Raw, place: Span) -> Outcome<Vec<String>> {
    let hint = match (library_name(rt, exception), rt.field(exception, 0), rt.field(exception, 1)) {
        (Some("MethodError"), Some(function), Some(args)) => {
            let mut notes = methods::notes(rt, function, args)?;
            let args = rt.tuple_items(args).unwrap_or_default();
            notes.extend(for_arguments(rt, function, &args)?.map(|hint| format!("hint: {hint}")));
            return Ok(notes);
        }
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
            if let (Some(ty), Some(name)) = (rt.as_type(ty), name.as_symbol())
                && rt.as_type(rt.base("AbstractDict")?).is_some_and(|dict| rt.types.is_subtype(ty, dict)) =>
        {
            let name = rt.text(name);
            let has_symbols = rt.types.params(ty).first() == Some(&Type::SYMBOL);
            let key = if has_symbols { format!(":{name}") } else { format!("{name:?}") };
            Some(format!("to read an entry of a dictionary, write `[{key}]` in place of `.{name}`"))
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

/// Why a call may have found no method.
fn for_arguments(rt: &Runtime, function: Raw, args: &[Raw]) -> Outcome<Option<String>> {
    if function == rt.base("+")? && args.iter().any(|&arg| rt.isa(arg, Type::ABSTRACT_STRING)) {
        return Ok(Some("to join strings, write `a * b`; to put a value in a string, write `\"n: $x\"`".to_owned()));
    }
    if would_take_copies_of_loans(rt, function, args)? {
        let hint = "an array that the host has lent is no `Array`; \
                    declare the parameter as an `AbstractVector` or an `AbstractMatrix`, or pass a `copy`";
        return Ok(Some(hint.to_owned()));
    }
    let outdated = |arg: &Raw| {
        let declaration = rt.types.declaration(rt.types.name_of(arg.ty())?);
        let binding = rt.binding_of(ModuleId::from_u32(declaration.module), declaration.name);
        let Meaning::Constant(current) = rt.meaning(binding)? else { return None };
        rt.as_type(current).filter(|&current| current != declaration.wrapper).map(|_| rt.text(declaration.name))
    };
    let changed =
        args.iter().find_map(outdated).map(|name| format!("this `{name}` was made before its struct was changed"));
    Ok(changed.or_else(|| args.iter().chain([&function]).find_map(|&value| for_replaced_module(rt, value))))
}

fn would_take_copies_of_loans(rt: &Runtime, function: Raw, args: &[Raw]) -> Outcome<bool> {
    let type_of_copy = |arg: &Raw| match library_name(rt, *arg) {
        Some("ReadOnlyLentVector") => rt.types.array_type(rt.types.params(arg.ty())[0], 1),
        Some("LentMatrix") => rt.types.array_type(rt.types.params(arg.ty())[0], 2),
        _ => arg.ty(),
    };
    let call: Vec<Type> = [&function].into_iter().chain(args).map(type_of_copy).collect();
    let has_loan = args.iter().any(|arg| type_of_copy(arg) != arg.ty());
    Ok(has_loan && matches!(rt.dispatch(&call, false, rt.world())?, Dispatch::Found(_)))
}

pub(super) fn for_halt(rt: &Runtime, halt: &Halt, trace: &Trace) -> Option<&'static str> {
    let mut library = trace.frames.iter().take_while(|frame| rt.properties(frame.origin.module).is_built_in);
    (*halt == Halt::OutOfFuel && library.any(|frame| rt.text(frame.origin.name) == "sleep"))
        .then_some("a blocking `sleep` uses one unit of fuel for each microsecond")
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
    if let Some(hint) = for_ambiguous(rt, module, name) {
        return Some(hint);
    }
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
    names.splice(0..0, others.chain(KEYWORDS.iter().copied()));
    names.retain(|other| other.starts_with('@') || !name.starts_with('@'));
    nearest(name, names.into_iter())
}

/// A name means nothing if two modules that are used export it.
fn for_ambiguous(rt: &Runtime, module: ModuleId, name: &str) -> Option<String> {
    let symbol = rt.symbol(name);
    let defines_it =
        |&used: &ModuleId| rt.is_exported(used, symbol) && rt.meaning(rt.binding_of(used, symbol)).is_some();
    let mut exporters = rt.usings(module).into_iter().filter(defines_it);
    let [first, last] = [exporters.next()?, exporters.next_back()?].map(|used| rt.module_path(used));
    let [first, last] = [&first, &last].map(|path| path.trim_start_matches("Main."));
    Some(if first == last {
        format!("{}, and both export `{name}`; write `{last}.{name}` for the new one", defined_twice(last))
    } else {
        format!("both `{first}` and `{last}` export `{name}`; write `{first}.{name}` or `{last}.{name}`")
    })
}

fn defined_twice(module: &str) -> String {
    format!("the module `{module}` was defined twice, as happens when its file is included again")
}

/// The types of a module that is defined again have the names of the old ones, but are other types.
fn for_replaced_module(rt: &Runtime, value: Raw) -> Option<String> {
    let declaration = rt.types.declaration(rt.types.name_of(rt.as_type(value).unwrap_or(value.ty()))?);
    let id = ModuleId::from_u32(declaration.module);
    let module = rt.module(id);
    let Meaning::Constant(current) = rt.meaning(rt.binding_of(module.parent, module.name))? else { return None };
    current.as_module().filter(|&current| current != id)?;
    Some(format!("{}; this `{}` is from the old one", defined_twice(rt.text(module.name)), rt.text(declaration.name)))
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
pub(crate) fn nearest<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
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
