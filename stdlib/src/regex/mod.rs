//! Regular expressions. A script holds one as its pattern and flags, and the engine keeps the recent ones compiled.

mod dialect;
mod size;
mod watch;

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use fancy_regex::{BytesMode, CompileError, Error, Expr, Regex, RegexBuilder, RegexInput};
use fourtrack_runtime::heap::Construction;
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{NoGc, Outcome, Param, Thrown, Type, Value, primitives};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::text::unread_text;
use size::Size;
use watch::{Cost, Watched, watched};

const MOST_BACKTRACKS: usize = 20_000_000;
const MOST_ITEMS: usize = 1 << 17;
/// Nothing can stop the matcher while it compiles, which takes about half a second for so much.
const MOST_BYTES: usize = 128 << 20;
const LONGEST_PATTERN: usize = 1 << 20;
/// What the translated pattern and its trees take, for each byte of the pattern.
const BYTES_TO_PARSE: usize = 256;
/// What the patterns that stay compiled may take together, and their part of a memory limit.
const MOST_KEPT_BYTES: usize = 16 << 20;
const SHARE_OF_LIMIT: usize = 8;

const PATTERN: Param = Param::Is(Type::STRING);
const INT: Param = Param::Is(Type::INT64);

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(pattern, flags)`: the name of each group, or an empty string. It throws if the pattern is not valid.
    REGEX_GROUP_NAMES "regex_group_names" [PATTERN, INT] -> Computed(|rt, _| rt.types.array_type(Type::STRING, 1)), Any => |rt, a| {
        let compiled = compiled(rt, a[0], Flags(int(a[1]) as u16))?;
        let names = compiled.regex.iter().flat_map(|regex| regex.capture_names().skip(1));
        rt.vector(Type::STRING, &names.map(|name| rt.string(name.unwrap_or_default())).collect::<Vec<_>>())
    };
    /// `(pattern, flags, text, from)`: the first and the last byte of the next match, or two zeros.
    REGEX_FIND "regex_find" [PATTERN, INT, Any, INT] -> Computed(|rt, _| rt.types.tuple(&[Type::INT64; 2])), Any => |rt, a| {
        Ok(pair(rt, search(rt, a, |regex, input| regex.find_input(input))?))
    };
    /// Like `regex_find`, and it writes those two numbers for each group to a vector, as far as that reaches.
    REGEX_GROUPS "regex_groups!" [PATTERN, INT, Any, INT, Is(Type::ARRAY)] -> Computed(|rt, _| rt.types.tuple(&[Type::INT64; 2])), Any => |rt, a| {
        let bounds = rt.as_array(a[4]).filter(|bounds| bounds.element_type() == Type::INT64);
        let bounds = bounds.ok_or_else(|| rt.argument_error("the bounds of groups go to a vector of `Int`s"))?;
        let mut groups = Groups::new();
        let found = search(rt, a, |regex, input| find_groups(regex, input, bounds.len() / 2, &mut groups))?;
        bounds.with_words(..2 * groups.len(), |words, _| {
            words.copy_from_slice(groups.as_flattened());
            Ok(())
        })?;
        Ok(pair(rt, found))
    };
}

/// The bits that `Base/strings/regex.jl` sets, and two of our own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Flags(u16);

impl Flags {
    const IGNORE_CASE: u16 = 1;
    const MULTILINE: u16 = 2;
    const DOT_ALL: u16 = 4;
    const EXTENDED: u16 = 8;
    const ASCII: u16 = 16;
    const ANCHORED: u16 = 32;
    const NOT_EMPTY: u16 = 64;
    /// The text ends with a newline, which `^` and `$` treat in a way that takes slower patterns.
    const FINAL_NEWLINE: u16 = 128;
    /// The pattern is matched by backtracking, which can be stopped, even if an automaton could match it.
    const STEPWISE: u16 = 256;

    fn has(self, flag: u16) -> bool {
        self.0 & flag != 0
    }
}

/// The first and the last byte of a match.
type Found = Option<[usize; 2]>;

struct Compiled {
    /// `None` if the pattern can't match with its flags.
    regex: Option<Regex>,
    cost: Cost,
}

type ByPattern = FxHashMap<Vec<u8>, Arc<Compiled>>;

#[derive(Default)]
struct Cache {
    patterns: RefCell<FxHashMap<Flags, ByPattern>>,
    bytes: Cell<usize>,
    /// Looking up the type of a result would take as long as a short search.
    pair: OnceCell<Construction>,
}

fn compiled(rt: &NoGc, pattern: Value, flags: Flags) -> Outcome<Arc<Compiled>> {
    let cache = rt.extension::<Cache>();
    let source = rt.text_argument(pattern).read()?;
    if let Some(known) = cache.patterns.borrow().get(&flags).and_then(|kept| kept.get(source)) {
        return Ok(known.clone());
    }
    let pattern =
        std::str::from_utf8(source).ok().ok_or_else(|| rt.error("a regular expression must be valid UTF-8"))?;
    if source.len() > LONGEST_PATTERN {
        return Err(rt.error(format!("a regular expression may be at most {LONGEST_PATTERN} bytes long")));
    }
    let mut memory = rt.limits().reserve(BYTES_TO_PARSE * source.len())?;
    let mut translated = dialect::translate(pattern, flags)
        .ok_or_else(|| rt.error(format!("recursive patterns such as r\"{pattern}\" are not part of Fourtrack")))?;
    let tree = Expr::parse_tree(&translated).map_err(|fault| invalid_pattern(rt, pattern, fault))?.expr;
    let cost = Cost::of(&tree);
    let size = Size::of(rt, &tree, flags)?;
    drop(tree);
    if cost.items > MOST_ITEMS || size.bytes > MOST_BYTES {
        return Err(rt.error(format!("invalid regular expression r\"{pattern}\": it is too large")));
    }
    memory.grow(size.bytes)?;
    cache.make_room(rt, size.bytes + source.len())?;
    if flags.has(Flags::STEPWISE) {
        // This always holds, and is beyond an automaton.
        translated = format!(r"(?:{translated})(?!\b\B)");
    }
    let regex = match compile(&translated, flags, &size) {
        Ok(regex) => Some(regex),
        Err(Error::CompileError(fault)) if matches!(*fault, CompileError::PatternCanNeverMatch) => None,
        Err(fault) => return Err(invalid_pattern(rt, pattern, fault)),
    };
    let compiled = Arc::new(Compiled { regex, cost });
    cache.patterns.borrow_mut().entry(flags).or_default().insert(source.into(), compiled.clone());
    Ok(compiled)
}

impl Cache {
    fn make_room(&self, rt: &NoGc, bytes: usize) -> Outcome<()> {
        let room = rt.ledger.limit().map_or(MOST_KEPT_BYTES, |limit| MOST_KEPT_BYTES.min(limit / SHARE_OF_LIMIT));
        if self.bytes.get() + bytes > room {
            self.patterns.take();
            rt.ledger.release(self.bytes.take());
        }
        rt.ledger.hold(bytes);
        // A pattern that fills the memory by itself must not stop later calls too.
        rt.check_limits().inspect_err(|_| rt.ledger.release(bytes))?;
        self.bytes.update(|kept| kept + bytes);
        Ok(())
    }
}

fn compile(pattern: &str, flags: Flags, size: &Size) -> Result<Regex, Error> {
    RegexBuilder::new(pattern)
        .case_insensitive(flags.has(Flags::IGNORE_CASE))
        .dot_matches_new_line(flags.has(Flags::DOT_ALL))
        .bytes_mode(if flags.has(Flags::ASCII) { BytesMode::Ascii } else { BytesMode::UnicodeBytes })
        .find_not_empty(flags.has(Flags::NOT_EMPTY))
        .backtrack_limit(MOST_BACKTRACKS)
        .delegate_dfa_size_limit(size.cache_bytes())
        .build()
}

fn invalid_pattern(rt: &NoGc, pattern: &str, fault: Error) -> Thrown {
    // A position would count in the translated pattern, which the script has never seen.
    let reason = if let Error::ParseError(_, reason) = &fault { reason.to_string() } else { fault.to_string() };
    rt.error(format!("invalid regular expression r\"{pattern}\": {reason}"))
}

fn search(
    rt: &NoGc,
    args: &[Value],
    run: impl FnOnce(&Regex, RegexInput<Watched>) -> Result<Found, Error>,
) -> Outcome<Found> {
    let bytes = unread_text(rt, args[2])?.peek();
    let skipped = (int(args[3]) as usize).wrapping_sub(1);
    if skipped > bytes.len() {
        return Err(rt.bounds_error(args[2], &args[3..4]));
    }
    let flags = Flags(int(args[1]) as u16 | if bytes.ends_with(b"\n") { Flags::FINAL_NEWLINE } else { 0 });
    let mut pattern = compiled(rt, args[0], flags)?;
    if !pattern.cost.suits_automaton(bytes.len() - skipped) {
        pattern = compiled(rt, args[0], Flags(flags.0 | Flags::STEPWISE))?;
    }
    let Some(regex) = &pattern.regex else { return Ok(None) };
    let is_anchored = flags.has(Flags::ANCHORED);
    let attempt = |text: &Watched| run(regex, RegexInput::new(text).from_pos(skipped).anchored(is_anchored)).ok();
    watched(rt, bytes, pattern.cost, attempt)?.ok_or_else(|| {
        let pattern = String::from_utf8_lossy(rt.text_argument(args[0]).peek());
        rt.error(format!("matching r\"{pattern}\" takes too much backtracking"))
    })
}

/// The first and the last byte of each group, or two zeros.
type Groups = SmallVec<[[u64; 2]; 8]>;

fn find_groups(regex: &Regex, input: RegexInput<Watched>, most: usize, groups: &mut Groups) -> Result<Found, Error> {
    if most == 0 {
        return regex.find_input(input);
    }
    let Some(captures) = regex.captures_input(input)? else { return Ok(None) };
    groups.extend(captures.iter().skip(1).take(most).map(|group| group.unwrap_or_default().map(|index| index as u64)));
    Ok(captures.get(0))
}

fn pair(rt: &NoGc, found: Found) -> Value {
    let types = [Type::INT64; 2];
    let items = found.unwrap_or_default();
    let make = || rt.construction(rt.types.tuple(&types), &types).expect("the types fit");
    let pair = rt.extension::<Cache>().pair.get_or_init(make);
    pair.run(rt, |index| Value::int(items[index] as i64)).expect("both are integers")
}
