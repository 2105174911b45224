//! Regular expressions. A script holds one as its pattern and flags, and the engine keeps the recent ones compiled.

mod dialect;

use std::cell::RefCell;
use std::rc::Rc;

use fancy_regex::{BytesMode, CompileError, Error, MatchBytes, Regex, RegexBuilder, RegexInput};
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Outcome, Param, Runtime, Thrown, Type, Value, primitives};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::text::text;

/// A search can't be interrupted, so it is tried with each of these limits on going back, and pays for each failure.
const BACKTRACK_LIMITS: [usize; 4] = [40_000, 320_000, 2_500_000, 20_000_000];
/// How many patterns stay compiled, without a memory limit and with one. One may take megabytes.
const MOST_KEPT: [usize; 2] = [256, 16];

const PATTERN: Param = Param::Is(Type::STRING);
const INT: Param = Param::Is(Type::INT64);

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(pattern, flags)`: the name of each group, or an empty string. It throws if the pattern is not valid.
    REGEX_GROUP_NAMES "regex_group_names" [PATTERN, INT] -> Computed(|rt, _| rt.array_type(Type::STRING, 1)), Any => |rt, a| {
        let regex = compiled(rt, a[0], Flags(int(a[1]) as u8), BACKTRACK_LIMITS[0])?;
        let names = regex.iter().flat_map(|regex| regex.capture_names().skip(1));
        rt.vector(Type::STRING, &names.map(|name| rt.string(name.unwrap_or_default())).collect::<Vec<_>>())
    };
    /// `(pattern, flags, text, from)`: the first and the last byte of the next match, or two zeros.
    REGEX_FIND "regex_find" [PATTERN, INT, Any, INT] -> Computed(|rt, _| rt.types.tuple(&[Type::INT64; 2])), Any => |rt, a| {
        Ok(rt.tuple(&bounds(search(rt, a, |regex, input| regex.find_input(input))?)))
    };
    /// Like `regex_find`, but a vector with those two numbers for the match and then for each group. It may be empty.
    REGEX_GROUPS "regex_groups" [PATTERN, INT, Any, INT] -> Computed(|rt, _| rt.array_type(Type::INT64, 1)), Any => |rt, a| {
        rt.vector(Type::INT64, &search(rt, a, group_bounds)?.unwrap_or_default())
    };
}

/// The bits that `Base/strings/regex.jl` sets, and one of our own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Flags(u8);

impl Flags {
    const IGNORE_CASE: u8 = 1;
    const MULTILINE: u8 = 2;
    const DOT_ALL: u8 = 4;
    const EXTENDED: u8 = 8;
    const ASCII: u8 = 16;
    const ANCHORED: u8 = 32;
    const NOT_EMPTY: u8 = 64;
    /// The text ends with a newline, which `^` and `$` treat in a way that takes slower patterns.
    const FINAL_NEWLINE: u8 = 128;

    fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }
}

/// `None` stands for a pattern that can't match with its flags.
type Compiled = Option<Rc<Regex>>;
type ByPattern = FxHashMap<Vec<u8>, Compiled>;

#[derive(Default)]
struct Cache(RefCell<FxHashMap<(Flags, usize), ByPattern>>);

fn compiled(rt: &Runtime, pattern: Value, flags: Flags, backtracks: usize) -> Outcome<Compiled> {
    let (cache, source) = (&rt.extension::<Cache>().0, rt.bytes_argument(pattern));
    if let Some(known) = cache.borrow().get(&(flags, backtracks)).and_then(|kept| kept.get(source)) {
        return Ok(known.clone());
    }
    let pattern = rt.as_str(pattern).ok_or_else(|| rt.error("a regular expression must be valid UTF-8"))?;
    let translated = dialect::translate(pattern, flags)
        .ok_or_else(|| rt.error(format!("recursive patterns such as r\"{pattern}\" are not part of Fourtrack")))?;
    let regex = match compile(&translated, flags, backtracks) {
        Ok(regex) => Some(Rc::new(regex)),
        Err(Error::CompileError(fault)) if matches!(*fault, CompileError::PatternCanNeverMatch) => None,
        Err(fault) => return Err(invalid_pattern(rt, pattern, fault)),
    };
    let mut cache = cache.borrow_mut();
    if cache.values().map(FxHashMap::len).sum::<usize>() >= MOST_KEPT[usize::from(rt.ledger.limit().is_some())] {
        cache.clear();
    }
    cache.entry((flags, backtracks)).or_default().insert(source.into(), regex.clone());
    Ok(regex)
}

fn compile(pattern: &str, flags: Flags, backtracks: usize) -> Result<Regex, Error> {
    RegexBuilder::new(pattern)
        .case_insensitive(flags.has(Flags::IGNORE_CASE))
        .dot_matches_new_line(flags.has(Flags::DOT_ALL))
        .bytes_mode(if flags.has(Flags::ASCII) { BytesMode::Ascii } else { BytesMode::UnicodeBytes })
        .find_not_empty(flags.has(Flags::NOT_EMPTY))
        .backtrack_limit(backtracks)
        .build()
}

fn invalid_pattern(rt: &Runtime, pattern: &str, fault: Error) -> Thrown {
    // A position would count in the translated pattern, which the script has never seen.
    let reason = if let Error::ParseError(_, reason) = &fault { reason.to_string() } else { fault.to_string() };
    rt.error(format!("invalid regular expression r\"{pattern}\": {reason}"))
}

fn search<'rt, T>(
    rt: &'rt Runtime,
    args: &[Value],
    run: impl Fn(&Regex, RegexInput<'rt, [u8]>) -> Result<Option<T>, Error>,
) -> Outcome<Option<T>> {
    let (bytes, skipped) = (text(rt, args[2])?, (int(args[3]) as usize).wrapping_sub(1));
    if skipped > bytes.len() {
        return Err(rt.bounds_error(args[2], &args[3..]));
    }
    let flags = Flags(int(args[1]) as u8 | if bytes.ends_with(b"\n") { Flags::FINAL_NEWLINE } else { 0 });
    for backtracks in BACKTRACK_LIMITS {
        let Some(regex) = compiled(rt, args[0], flags, backtracks)? else { return Ok(None) };
        match run(&regex, RegexInput::new(bytes).from_pos(skipped).anchored(flags.has(Flags::ANCHORED))) {
            Ok(found) => return Ok(found),
            Err(_) => rt.burn_fuel(backtracks as u64)?,
        }
    }
    let pattern = String::from_utf8_lossy(rt.bytes_argument(args[0]));
    Err(rt.error(format!("matching r\"{pattern}\" takes too much backtracking")))
}

fn group_bounds(regex: &Regex, input: RegexInput<[u8]>) -> Result<Option<SmallVec<[Value; 8]>>, Error> {
    Ok(match regex.captures_len() {
        1 => regex.find_input(input)?.map(|whole| bounds(Some(whole)).into_iter().collect()),
        _ => regex.captures_input(input)?.map(|groups| groups.iter().flat_map(bounds).collect()),
    })
}

fn bounds(found: Option<MatchBytes>) -> [Value; 2] {
    found.map_or([0, 0], |it| [it.start() + 1, it.end()]).map(|index| Value::int(index as i64))
}
