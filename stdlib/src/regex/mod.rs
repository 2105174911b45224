//! Regular expressions. A script holds one as its pattern and flags, and the engine keeps the recent ones compiled.

mod dialect;
mod empty_turns;
mod size;
mod watch;
mod words;

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use fancy_regex::{BytesMode, CompileError, Error, Expr, Regex, RegexBuilder, RegexInput};
use fourtrack_runtime::heap::Construction;
use fourtrack_runtime::platform::to_offset;
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{NoGc, Outcome, Param, Thrown, Type, Value, primitives};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::text::unread_text;
use dialect::{Captures, Refusal, Translation};
use empty_turns::EmptyTurns;
use size::Size;
use watch::{Cost, Watched, watched};
use words::DisputedWords;

/// Each start that fails counts as one, so the limit doubles with each doubling of a text beyond [`LONG_TEXT`].
const MOST_BACKTRACKS: usize = 20_000_000;
const LONG_TEXT: usize = 4 << 20;
/// An automaton writes counted repeats out. Beyond this size, backtracking with a counter may serve better.
const LARGE_AUTOMATON: usize = 4 << 20;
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
        let compiled = compiled(rt, a[0], Flags::given(a[1]))?;
        rt.vector(Type::STRING, &compiled.captures.names.iter().map(|name| rt.string(name)).collect::<Vec<_>>())
    };
    /// `(pattern, flags, text, from)`: the first and the last byte of the next match, or two zeros.
    REGEX_FIND "regex_find" [PATTERN, INT, Any, INT] -> Computed(|rt, _| rt.types.tuple(&[Type::INT64; 2])), Any => |rt, a| {
        Ok(pair(rt, search(rt, a, |regex, _, input| regex.find_input(input))?))
    };
    /// Like `regex_find`, and it writes those two numbers for each group to a vector, as far as that reaches.
    REGEX_GROUPS "regex_groups!" [PATTERN, INT, Any, INT, Is(Type::ARRAY)] -> Computed(|rt, _| rt.types.tuple(&[Type::INT64; 2])), Any => |rt, a| {
        let bounds = rt.as_array(a[4]).filter(|bounds| bounds.element_type() == Type::INT64);
        let bounds = bounds.ok_or_else(|| rt.argument_error("the bounds of groups go to a vector of `Int`s"))?;
        let mut groups = Groups::new();
        let found = search(rt, a, |regex, captures, input| {
            groups.resize(captures.names.len().min(bounds.len() / 2), [0; 2]);
            find_groups(regex, &captures.numbers, input, &mut groups)
        })?;
        bounds.with_words(..2 * groups.len(), |words, _| {
            words.copy_from_slice(groups.as_flattened());
            Ok(())
        })?;
        Ok(pair(rt, found))
    };
}

/// The bits that `Base/strings/regex.jl` sets, and some of our own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Flags(u32);

impl Flags {
    const IGNORE_CASE: u32 = 1;
    const MULTILINE: u32 = 2;
    const DOT_ALL: u32 = 4;
    const EXTENDED: u32 = 8;
    const ASCII: u32 = 16;
    const ANCHORED: u32 = 32;
    const NOT_EMPTY: u32 = 64;
    const END_ANCHORED: u32 = 128;
    /// The text ends with a newline, which `^` and `$` treat in a way that takes slower patterns.
    const FINAL_NEWLINE: u32 = 1 << 8;
    /// The pattern is matched by backtracking, which can be stopped, even if an automaton could match it.
    const STEPWISE: u32 = 1 << 9;
    /// Only a pattern itself sets these three, by `(?xx)`, `(?n)` and `(?J)`.
    const EXTENDED_CLASSES: u32 = 1 << 10;
    const ONLY_NAMED_CAPTURE: u32 = 1 << 11;
    const DUPLICATE_NAMES: u32 = 1 << 12;
    /// The text has characters for which the matcher's word boundaries are not those of PCRE2.
    const DISPUTED_WORDS: u32 = 1 << 13;
    /// The bits from here on say how often [`MOST_BACKTRACKS`] is doubled.
    const DOUBLINGS_SHIFT: u32 = 16;

    fn given(bits: Value) -> Flags {
        Flags((int(bits) as u8).into())
    }

    fn for_text(self, text: &[u8]) -> Flags {
        let doublings = usize::BITS - (text.len() / LONG_TEXT).leading_zeros();
        let newline = if text.ends_with(b"\n") { Flags::FINAL_NEWLINE } else { 0 };
        Flags(self.0 | newline | doublings << Flags::DOUBLINGS_SHIFT)
    }

    fn stepwise(self) -> Flags {
        Flags(self.0 | Flags::STEPWISE)
    }

    fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

/// The first and the last byte of a match.
type Found = Option<[usize; 2]>;

struct Compiled {
    /// `None` if the pattern can't match with its flags.
    regex: Option<Regex>,
    captures: Captures,
    cost: Cost,
    empty_turns: EmptyTurns,
    has_word_boundary: bool,
}

type ByPattern = FxHashMap<Vec<u8>, Arc<Compiled>>;

#[derive(Default)]
struct Cache {
    patterns: RefCell<FxHashMap<Flags, ByPattern>>,
    bytes: Cell<usize>,
    /// Looking up the type of a result would take as long as a short search.
    pair: OnceCell<Construction>,
    disputed_words: DisputedWords,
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
    let Translation { pattern: mut translated, captures } = dialect::translate(pattern, flags).map_err(|refusal| {
        rt.error(match refusal {
            Refusal::Invalid(reason) => format!("invalid regular expression r\"{pattern}\": {reason}"),
            Refusal::LeftOut(feature) => format!("{feature} such as r\"{pattern}\" are not part of Fourtrack"),
        })
    })?;
    let tree = Expr::parse_tree(&translated).map_err(|fault| invalid_pattern(rt, pattern, fault))?.expr;
    let cost = Cost::of(&tree);
    let empty_turns = EmptyTurns::of(&tree);
    let has_word_boundary = tree.has_descendant_or_self(words::is_boundary) && !flags.has(Flags::ASCII);
    let mut size = Size::of(rt, &tree, flags)?;
    let mut is_stepwise = flags.has(Flags::STEPWISE);
    if size.bytes > LARGE_AUTOMATON && !is_stepwise {
        let counted = Size::of(rt, &tree, flags.stepwise())?;
        if counted.bytes < size.bytes / 4 {
            (size, is_stepwise) = (counted, true);
        }
    }
    drop(tree);
    if cost.items > MOST_ITEMS || size.bytes > MOST_BYTES {
        return Err(rt.error(format!("invalid regular expression r\"{pattern}\": it is too large")));
    }
    memory.grow(size.bytes)?;
    cache.make_room(rt, size.bytes + source.len())?;
    if is_stepwise {
        // This always holds, and is beyond an automaton.
        translated = format!(r"(?:{translated})(?!\b\B)");
    }
    // The matcher's optimizer merges nested repeats, and loses their empty turns.
    let optimizes = !is_stepwise || empty_turns == EmptyTurns::Impossible;
    let regex = match compile(&translated, flags, &size, optimizes) {
        Ok(regex) => Some(regex),
        Err(Error::CompileError(fault)) if matches!(*fault, CompileError::PatternCanNeverMatch) => None,
        Err(fault) => return Err(invalid_pattern(rt, pattern, fault)),
    };
    let compiled = Arc::new(Compiled { regex, captures, cost, empty_turns, has_word_boundary });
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

fn compile(pattern: &str, flags: Flags, size: &Size, optimizes: bool) -> Result<Regex, Error> {
    RegexBuilder::new(pattern)
        .case_insensitive(flags.has(Flags::IGNORE_CASE))
        .dot_matches_new_line(flags.has(Flags::DOT_ALL))
        .bytes_mode(if flags.has(Flags::ASCII) { BytesMode::Ascii } else { BytesMode::UnicodeBytes })
        .find_not_empty(flags.has(Flags::NOT_EMPTY))
        .optimize(optimizes)
        .backtrack_limit(MOST_BACKTRACKS.saturating_mul(1 << (flags.0 >> Flags::DOUBLINGS_SHIFT)))
        .delegate_size_limit(MOST_BYTES)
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
    run: impl FnOnce(&Regex, &Captures, RegexInput<Watched>) -> Result<Found, Error>,
) -> Outcome<Found> {
    let bytes = unread_text(rt, args[2])?.peek();
    let skipped = to_offset(int(args[3]));
    if skipped > bytes.len() {
        return Err(rt.bounds_error(args[2], &args[3..4]));
    }
    let mut flags = Flags::given(args[1]).for_text(bytes);
    let mut pattern = compiled(rt, args[0], flags)?;
    if pattern.has_word_boundary && rt.extension::<Cache>().disputed_words.occur_in(rt, bytes)? {
        flags.0 |= Flags::DISPUTED_WORDS;
        pattern = compiled(rt, args[0], flags)?;
    }
    let mut start = skipped;
    let is_anchored = flags.has(Flags::ANCHORED);
    let too_long = || {
        let pattern = String::from_utf8_lossy(rt.text_argument(args[0]).peek());
        rt.error(format!("matching r\"{pattern}\" takes too much backtracking"))
    };
    let suits_automaton = pattern.cost.suits_automaton(bytes.len() - skipped);
    if suits_automaton
        && pattern.empty_turns == EmptyTurns::KeepStart
        && let Some(regex) = &pattern.regex
    {
        // Backtracking through such repeats may take very long to fail, so it only runs where a match starts.
        let attempt =
            |text: &Watched| regex.find_input(RegexInput::new(text).from_pos(start).anchored(is_anchored)).ok();
        let Some([first, _]) = watched(rt, bytes, pattern.cost, attempt)?.ok_or_else(too_long)? else {
            return Ok(None);
        };
        start = first - 1;
    }
    if !suits_automaton || pattern.empty_turns != EmptyTurns::Impossible {
        pattern = compiled(rt, args[0], flags.stepwise())?;
    }
    let Some(regex) = &pattern.regex else { return Ok(None) };
    let attempt = |text: &Watched| {
        run(regex, &pattern.captures, RegexInput::new(text).from_pos(start).anchored(is_anchored)).ok()
    };
    watched(rt, bytes, pattern.cost, attempt)?.ok_or_else(too_long)
}

/// The first and the last byte of each group, or two zeros.
type Groups = SmallVec<[[u64; 2]; 8]>;

fn find_groups(
    regex: &Regex,
    numbers: &[usize],
    input: RegexInput<Watched>,
    groups: &mut Groups,
) -> Result<Found, Error> {
    if groups.is_empty() {
        return regex.find_input(input);
    }
    let Some(captures) = regex.captures_input(input)? else { return Ok(None) };
    for (found, number) in captures.iter().skip(1).zip(numbers) {
        // Of the groups that share a number, the one that matched last counts.
        if let (Some(found), Some(group)) = (found, groups.get_mut(number - 1)) {
            *group = found.map(|index| index as u64).max(*group);
        }
    }
    Ok(captures.get(0))
}

fn pair(rt: &NoGc, found: Found) -> Value {
    let types = [Type::INT64; 2];
    let items = found.unwrap_or_default();
    let make = || rt.construction(rt.types.tuple(&types), &types).expect("the types fit");
    let pair = rt.extension::<Cache>().pair.get_or_init(make);
    pair.run(rt, |index| Value::int(items[index] as i64)).expect("both are integers")
}
