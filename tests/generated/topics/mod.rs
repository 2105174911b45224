//! Topics: groups of forms that aim at one part of the engine. A program has any number of them, beside the grammar.
//!
//! A form that needs a variable of another topic only fits in a program that has both.

mod deep_recursion;
mod redefinition;
mod shared_memory;
mod stateful_overlays;
mod unassigned;

pub use shared_memory::ELEMENTS;

use crate::grammar::Forms;

/// The order is that of their definitions in a program.
pub const TOPICS: [&Topic; 5] = [
    &unassigned::TOPIC,
    &shared_memory::TOPIC,
    &stateful_overlays::TOPIC,
    &redefinition::TOPIC,
    &deep_recursion::TOPIC,
];

pub struct Topic {
    /// One program in this many has the topic.
    pub rarity: usize,
    /// One form of each list goes at top level, before the rest.
    pub definitions: &'static [Forms],
    /// One form of each list goes before the main loop.
    pub declarations: &'static [Forms],
    /// One of these may go around the main loop, which is its `$H`.
    pub surroundings: Forms,
    /// One of these goes in the main loop, so that no program has the topic in name only.
    pub essentials: Forms,
    /// One of these happens in a late turn, after the main loop or between two runs of it. They may be slow.
    pub events: Forms,
    /// These go wherever the grammar's statements do.
    pub statements: Forms,
    pub compounds: Forms,
    /// More forms for the grammar's holes.
    pub expressions: &'static [(char, Forms)],
    /// The forms for the topic's own holes.
    pub holes: &'static [(char, Forms)],
}

const EMPTY: Topic = Topic {
    rarity: 1,
    definitions: &[],
    declarations: &[],
    surroundings: &[],
    essentials: &[],
    events: &[],
    statements: &[],
    compounds: &[],
    expressions: &[],
    holes: &[],
};
