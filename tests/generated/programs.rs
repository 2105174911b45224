//! Makes a program from a seed: definitions, and a main loop with forms of the grammar and of some topics.
//!
//! A program runs some statements for many turns, and prints a digest of what they computed. It always ends.

use crate::grammar::{self, FLOAT_TYPES, INTEGER_TYPES};
use crate::holes::{Filler, Site};
use crate::random::Random;
use crate::topics::{ELEMENTS, TOPICS};

/// Enough for a loop to move to machine code, and for what it calls to be compiled.
pub const HOT_TURNS: usize = 1750;
const COLD_TURNS: usize = 24;
/// A loop gets hot just as soon if most of its turns do nothing, and that saves most of the interpreter's time.
const SKIP_TO_HOT_TURNS: &str = "16 < turn < 1490 && continue";
/// So many seeds in a row have the same types. For each new type, an engine spends most of its time on the library.
const SEEDS_PER_CHOICE_OF_TYPES: u64 = 25;

/// Where the main loop and its variables are.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    TopLevel,
    Function,
    /// The loop's body is a function too, which takes the variables and returns them.
    Steps,
}

/// When the event of a topic happens.
#[derive(Clone, Copy, PartialEq)]
enum Moment {
    InLateTurn,
    AfterLoop,
    BetweenRuns,
}

struct Generator {
    filler: Filler,
    shape: Shape,
    /// One for each topic.
    moments: Vec<Moment>,
    site: Site,
    /// The top level so far.
    lines: Vec<String>,
}

pub fn program(seed: u64) -> String {
    let mut shared = Random(!(seed / SEEDS_PER_CHOICE_OF_TYPES));
    let number_types = ["Int64", shared.pick(INTEGER_TYPES), shared.pick(FLOAT_TYPES)];
    let element = shared.pick(ELEMENTS);

    let mut random = Random(seed);
    let is_hot = random.one_in(4);
    let turns = if is_hot { HOT_TURNS } else { COLD_TURNS };
    // Loops in loops in a hot loop would take most of the time of a run.
    let site = Site::new(if !is_hot && random.one_in(3) { 2 } else { 1 });
    let shape = random.pick(&[Shape::TopLevel, Shape::Steps, Shape::Function, Shape::Function, Shape::Function]);
    let topics: Vec<_> = TOPICS.into_iter().filter(|topic| random.one_in(topic.rarity)).collect();
    // The time that a program takes follows its size, and a topic adds to that.
    let expression_depth = if random.one_in(2 + 2 * topics.len()) { 2 } else { 1 };
    let moments = [Moment::InLateTurn, Moment::AfterLoop, Moment::BetweenRuns];
    let moments = topics.iter().map(|_| random.pick(&moments)).collect();

    let filler =
        Filler { random, number_types, element, topics, variables: Vec::new(), names: 0, turns, expression_depth };
    let body = Generator { filler, shape, moments, site, lines: Vec::new() }.program();
    format!("module Program{seed}\nusing ..Harness\n{body}\nreport({seed})\nend\n")
}

impl Generator {
    fn program(mut self) -> String {
        self.define_globals();
        let globals = self.filler.variables.len();
        let locals = self.declare_locals();
        let main_loop = self.surrounded_loop(globals);
        let afterwards = self.events(Moment::AfterLoop).join("\n");
        let turns = self.filler.turns;
        if self.shape == Shape::TopLevel {
            let between = self.events(Moment::BetweenRuns).join("\n");
            self.lines.push(format!("const turns = 1:{turns}\n{locals}"));
            self.lines.push(format!("@attempt begin\n{main_loop}\n{afterwards}\nend\n{between}"));
        } else {
            let notes = self.filler.end_scope(globals).join("\n");
            let between = self.events(Moment::BetweenRuns);
            let rest = format!("{locals}\n{main_loop}\n{afterwards}\n{notes}");
            self.lines.push(format!("function main(turn, turns)\n{rest}\nend\n@attempt main(0, 1:{turns})"));
            if !between.is_empty() {
                self.lines.extend(between);
                self.lines.push(format!("@attempt main(0, {}:{turns})", turns - 2));
            }
        }
        self.lines.extend(self.filler.end_scope(0));
        self.lines.join("\n")
    }

    fn define_globals(&mut self) {
        self.lines.push("turn = 0".to_owned());
        for _ in 0..self.filler.random.below(3) {
            self.define(grammar::GLOBALS, self.site.at_leaf());
        }
        for topic in self.filler.topics.clone() {
            for forms in topic.definitions {
                // Two topics share their functions, so that hooks and redefinitions meet.
                let has_functions = self.filler.variables.iter().any(|variable| variable.kind.0 == 'g');
                if *forms != grammar::FUNCTIONS || !has_functions {
                    self.define(forms, Site::new(0));
                }
            }
        }
        if self.filler.random.one_in(5) {
            self.define(&["function $-c($+t)\n$[$B\nreturn $t$]\nend"], Site::new(1));
        }
    }

    fn define(&mut self, forms: &[&str], site: Site) {
        self.lines.push(self.filler.choose(forms, site));
        self.make_variables_global();
    }

    fn make_variables_global(&mut self) {
        for variable in &mut self.filler.variables {
            variable.is_global = true;
        }
    }

    fn declare_locals(&mut self) -> String {
        let mut lists = vec![grammar::DECLARATIONS; 2 + self.filler.random.below(2)];
        lists.extend(self.filler.topics.iter().flat_map(|topic| topic.declarations));
        let mut lines = Vec::new();
        for forms in lists {
            lines.push(self.filler.choose(forms, self.site));
            if self.shape == Shape::TopLevel {
                self.make_variables_global();
            }
        }
        lines.join("\n")
    }

    fn surrounded_loop(&mut self, globals: usize) -> String {
        let mut text = self.main_loop(globals);
        for topic in self.filler.topics.clone() {
            if !topic.surroundings.is_empty() && self.filler.random.one_in(2) {
                text = self.filler.choose(topic.surroundings, self.site).replace("$H", &text);
            }
        }
        text
    }

    fn main_loop(&mut self, globals: usize) -> String {
        let mut body = self.loop_body();
        if self.shape == Shape::Steps {
            let mut parameters = "turn".to_owned();
            for variable in &self.filler.variables[globals..] {
                if variable.may_be_unassigned() {
                    body = format!("local {}\n{body}", variable.name);
                } else {
                    parameters = format!("{parameters}, {}", variable.name);
                }
            }
            self.lines.push(format!("function step({parameters})\n{body}\nreturn ({parameters})\nend"));
            body = format!("({parameters}) = step({parameters})");
        }
        if self.filler.turns == HOT_TURNS && !self.filler.random.one_in(16) {
            body = format!("{SKIP_TO_HOT_TURNS}\n{body}");
        }
        format!("for turn in turns\n{body}\nend")
    }

    fn loop_body(&mut self) -> String {
        let is_in_try = self.filler.random.one_in(3);
        let site = if is_in_try { self.site.in_try() } else { self.site };
        let outer = self.filler.variables.len();
        let mut lines = Vec::new();
        for topic in self.filler.topics.clone() {
            if self.filler.random.one_in(3) {
                lines.push(self.filler.statement(site));
            }
            if !topic.essentials.is_empty() {
                lines.push(self.filler.choose(topic.essentials, site));
            }
        }
        for event in self.events(Moment::InLateTurn) {
            lines.push(format!("if turn == {}\n{event}\nend", self.filler.late_turn()));
        }
        lines.push(self.filler.block(site, if lines.is_empty() { 3 } else { 1 }));
        lines.extend(self.filler.end_scope(outer));
        let body = lines.join("\n");
        if is_in_try { format!("try\n{body}\ncatch error\nnote(error)\nend") } else { body }
    }

    fn events(&mut self, moment: Moment) -> Vec<String> {
        let mut events = Vec::new();
        for (topic, its_moment) in self.filler.topics.clone().into_iter().zip(&self.moments) {
            if *its_moment == moment && !topic.events.is_empty() {
                events.push(self.filler.choose(topic.events, Site::new(1)));
            }
        }
        events
    }
}
