//! Parsing TOML into a tree of plain values.
//!
//! A node is a string, a `Bool`, a `Float64`, an `Int`, or a `Vector{Any}` whose first item names its kind:
//!
//! | kind | the other items |
//! |---|---|
//! | `:table` | each key and then its node, in the order of the text |
//! | `:array` | the nodes |
//! | `:integer` | the digits and the base, of an integer that is unsigned or doesn't fit an `Int` |
//! | `:date` | year, month and day |
//! | `:time` | hour, minute, second and millisecond |
//! | `:datetime` | all seven |

use std::ops::Range;

use fourtrack_runtime::{ChargedVec, NoGc, Type, Value, primitives};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_datetime::{Datetime, Offset};

use super::{BYTES_PER_FUEL, Failure, invalid, too_deep, tree_or_fault, utf8};
use crate::text::text;

/// Nothing can interrupt the parser, so this bounds how long it runs.
const MOST_BYTES: usize = 16 << 20;
/// The crate has this limit, but its messages don't give the number.
const MOST_DEPTH: usize = 80;
/// What the parser's tokens, events and nodes may take for each byte of the text.
const MEMORY_PER_BYTE: usize = 128;
/// A table takes a node of a B-tree, however few keys it has.
const MEMORY_PER_TABLE: usize = 1536;

primitives! {
    pub(crate) static PRIMITIVES;
    /// The tree of a text, or a tuple of what is wrong and the index at which it is.
    TOML_TREE "toml_tree" [Any] -> Is(Type::ANY), Any => |rt, a| tree_or_fault(rt, document(rt, text(rt, a[0])?));
}

fn document(rt: &NoGc, bytes: &[u8]) -> Result<Value, Failure> {
    if bytes.len() > MOST_BYTES {
        return Err(invalid(format!("the text is longer than the limit of {} MiB", MOST_BYTES >> 20), 0));
    }
    let source = utf8(bytes)?;
    rt.burn_fuel((bytes.len() / BYTES_PER_FUEL) as u64)?;
    let most_tables = memchr::memchr3_iter(b'.', b'[', b'{', bytes).count();
    let memory = most_tables.saturating_mul(MEMORY_PER_TABLE).saturating_add(bytes.len() * MEMORY_PER_BYTE);
    let _reservation = rt.limits().reserve(memory)?;
    let root = DeTable::parse(source).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        match error.message() {
            cause if cause.contains("recursion") => too_deep(MOST_DEPTH, offset),
            cause => invalid(cause, offset),
        }
    })?;
    table(rt, root.get_ref())
}

fn table(rt: &NoGc, table: &DeTable) -> Result<Value, Failure> {
    let mut entries = ChargedVec::<_>::collect(rt.limits(), table)?;
    entries.sort_by_key(|(key, _)| key.span().start);
    let mut items = ChargedVec::<_>::new(rt.limits());
    for (key, value) in entries.iter() {
        items.extend([rt.string_from_bytes(key.get_ref().as_bytes())?, node(rt, value)?])?;
    }
    branch(rt, "table", items.iter().copied())
}

fn node(rt: &NoGc, value: &Spanned<DeValue>) -> Result<Value, Failure> {
    rt.check_stack()?;
    match value.get_ref() {
        DeValue::String(text) => Ok(rt.string_from_bytes(text.as_bytes())?),
        DeValue::Boolean(flag) => Ok(Value::bool(*flag)),
        DeValue::Integer(integer) => match (integer.radix(), integer.as_str().parse()) {
            (10, Ok(number)) => Ok(Value::int(number)),
            (base, _) => branch(rt, "integer", [rt.string(integer.as_str()), Value::int(base.into())]),
        },
        DeValue::Float(float) => match float.as_str().parse::<f64>() {
            Ok(number) if !number.is_infinite() || float.as_str().ends_with("inf") => Ok(Value::float(number)),
            _ => Err(invalid("the number doesn't fit a Float64", value.span().start)),
        },
        DeValue::Datetime(moment) => date_and_time(rt, moment, value.span()),
        DeValue::Array(array) => {
            let mut items = ChargedVec::<_>::new(rt.limits());
            for item in array {
                items.push(node(rt, item)?)?;
            }
            branch(rt, "array", items.iter().copied())
        }
        DeValue::Table(inner) => table(rt, inner),
    }
}

fn date_and_time(rt: &NoGc, moment: &Datetime, span: Range<usize>) -> Result<Value, Failure> {
    if let Some(Offset::Custom { .. }) = moment.offset {
        return Err(invalid("offset date-time is not supported", span.start));
    }
    if moment.time.is_some_and(|time| time.second == Some(60)) {
        return Err(invalid("a leap second is not supported", span.start));
    }
    let date = moment.date.map(|date| [date.year.into(), date.month.into(), date.day.into()]);
    let time = moment.time.map(|time| {
        let millisecond = time.nanosecond.unwrap_or(0) / 1_000_000;
        [time.hour.into(), time.minute.into(), time.second.unwrap_or(0).into(), millisecond.into()]
    });
    let kind = match (date, time) {
        (Some(_), Some(_)) => "datetime",
        (Some(_), None) => "date",
        (None, _) => "time",
    };
    branch(rt, kind, date.into_iter().flatten().chain(time.into_iter().flatten()).map(Value::int))
}

fn branch(rt: &NoGc, kind: &str, items: impl IntoIterator<Item = Value>) -> Result<Value, Failure> {
    let items = std::iter::once(Value::symbol(rt.symbol(kind))).chain(items);
    Ok(rt.vector(Type::ANY, &ChargedVec::<_>::collect(rt.limits(), items)?)?)
}
