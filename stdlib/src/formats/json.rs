//! Parsing JSON into a tree of plain values.
//!
//! | JSON | node |
//! |---|---|
//! | `null`, `true`, `false`, a string | `nothing`, a `Bool`, a `String` |
//! | a number | an `Int` or a `Float64`; if it fits neither, a tuple of its text |
//! | an array | a `Vector{Any}` of nodes |
//! | an object | a tuple of a `Vector{Any}`, with each key and then its node |

use std::hash::BuildHasher;

use fourtrack_runtime::{ChargedVec, NoGc, Outcome, Type, Value, primitives};
use json_event_parser::{JsonEvent, LowLevelJsonParser};
use rustc_hash::FxBuildHasher;

use super::{BYTES_PER_FUEL, Failure, invalid, too_deep, tree_or_fault, utf8};
use crate::text::text;

const MOST_DEPTH: usize = 1000;
const CACHED_KEYS: usize = 64;
/// The numbers that JSON lacks, in the order of the arguments that spell them.
const NOT_FINITE: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(text, nan, inf, ninf)`: the tree of a text, or a tuple of what is wrong and the index at which it is.
    /// The other arguments spell the numbers that JSON lacks. One that is empty allows no spelling.
    JSON_TREE "json_tree" [Any, Any, Any, Any] -> Is(Type::ANY), Any => |rt, a| {
        let spellings = [text(rt, a[1])?, text(rt, a[2])?, text(rt, a[3])?];
        tree_or_fault(rt, document(rt, text(rt, a[0])?, spellings))
    };
}

fn document(rt: &NoGc, bytes: &[u8], spellings: [&[u8]; 3]) -> Result<Value, Failure> {
    utf8(bytes)?;
    // The parser copies a string that has escapes.
    let _reservation = rt.limits().reserve(if memchr::memchr(b'\\', bytes).is_some() { 2 * bytes.len() } else { 0 })?;
    let mut events = Events { parser: LowLevelJsonParser::new(), bytes, offset: 0, parsed: 0, spellings };
    let mut keys = [Value::NOTHING; CACHED_KEYS];
    let mut nodes = ChargedVec::<Value>::new(rt.limits());
    // Where the nodes of each open array or object start.
    let mut starts = Vec::new();
    loop {
        let before = events.offset;
        let Some(event) = events.next()? else { return nodes.pop().ok_or_else(|| invalid("there is no value", 0)) };
        rt.burn_fuel(1 + ((events.offset - before) / BYTES_PER_FUEL) as u64)?;
        let node = match event {
            Event::NotFinite(number) => Value::float(number),
            Event::Json(JsonEvent::Null) => Value::NOTHING,
            Event::Json(JsonEvent::Boolean(flag)) => Value::bool(flag),
            Event::Json(JsonEvent::Number(digits)) => number(rt, &digits)?,
            Event::Json(JsonEvent::String(string)) => rt.string_from_bytes(string.as_bytes())?,
            Event::Json(JsonEvent::ObjectKey(key)) => shared_key(rt, &mut keys, key.as_bytes())?,
            Event::Json(JsonEvent::StartArray | JsonEvent::StartObject) => {
                if starts.len() == MOST_DEPTH {
                    return Err(too_deep(MOST_DEPTH, events.offset - 1));
                }
                starts.push(nodes.len());
                continue;
            }
            Event::Json(end @ (JsonEvent::EndArray | JsonEvent::EndObject)) => {
                let start = starts.pop().expect("the parser ends only what it has started");
                let items = rt.vector(Type::ANY, &nodes[start..])?;
                nodes.truncate(start);
                if end == JsonEvent::EndArray { items } else { rt.tuple(&[items]) }
            }
        };
        nodes.push(node)?;
    }
}

fn number(rt: &NoGc, digits: &str) -> Outcome<Value> {
    let small = if digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
        digits.parse().ok().map(Value::int)
    } else {
        digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::float)
    };
    small.map_or_else(|| Ok(rt.tuple(&[rt.string_from_bytes(digits.as_bytes())?])), Ok)
}

/// The records of a list mostly have the same keys, which need only one string each.
fn shared_key(rt: &NoGc, cache: &mut [Value; CACHED_KEYS], key: &[u8]) -> Outcome<Value> {
    let entry = &mut cache[FxBuildHasher.hash_one(key) as usize % CACHED_KEYS];
    if rt.as_text(*entry).is_none_or(|cached| cached.peek() != key) {
        *entry = rt.string_from_bytes(key)?;
    }
    Ok(*entry)
}

enum Event<'a> {
    Json(JsonEvent<'a>),
    NotFinite(f64),
}

struct Events<'a> {
    parser: LowLevelJsonParser,
    bytes: &'a [u8],
    offset: usize,
    /// How many bytes the parser has seen, with each `null` that stood for a number.
    parsed: usize,
    spellings: [&'a [u8]; 3],
}

impl<'a> Events<'a> {
    fn next(&mut self) -> Result<Option<Event<'a>>, Failure> {
        let rest = &self.bytes[self.offset..];
        if let Some((gap, size, number)) = self.find_not_finite(rest) {
            // The parser knows no such number, so it is shown `null` in its place.
            self.parse(&rest[..gap], false)?;
            let start = self.offset;
            self.parse(b"null", true)?;
            self.offset = start + size;
            return Ok(Some(Event::NotFinite(number)));
        }
        Ok(self.parse(rest, true)?.map(Event::Json))
    }

    /// If the next token is a number that JSON lacks: the bytes before it, its size and its value.
    fn find_not_finite(&self, rest: &[u8]) -> Option<(usize, usize, f64)> {
        let mut allowed = self.spellings.iter().zip(NOT_FINITE).filter(|(spelling, _)| !spelling.is_empty()).peekable();
        allowed.peek()?;
        let gap = rest.iter().position(|byte| !b" \t\r\n,:".contains(byte))?;
        allowed.find_map(|(spelling, number)| {
            let after = rest[gap..].strip_prefix(*spelling)?;
            after.first().is_none_or(|byte| b" \t\r\n,]}".contains(byte)).then_some((gap, spelling.len(), number))
        })
    }

    fn parse(&mut self, input: &'a [u8], is_ending: bool) -> Result<Option<JsonEvent<'a>>, Failure> {
        let step = self.parser.parse_next(input, is_ending);
        self.offset += step.consumed_bytes;
        self.parsed += step.consumed_bytes;
        step.event.transpose().map_err(|error| {
            let offset = (error.location().start.offset as usize + self.offset).saturating_sub(self.parsed);
            invalid(error.message(), offset.min(self.bytes.len()))
        })
    }
}
