//! Fills the holes in the forms of `grammar` and `topics`, and keeps track of the variables in scope.

use crate::grammar::{self, Forms};
use crate::random::Random;
use crate::topics::Topic;
use crate::variables::{Kind, Variable};

/// How often to pick among forms before it is taken that none fits, where others can stand in and where none can.
const FEW_TRIES: usize = 8;
const MANY_TRIES: usize = 1000;

pub struct Filler {
    pub random: Random,
    /// A program keeps to a few types, so that its variables meet.
    pub number_types: [&'static str; 3],
    /// The type of the elements of arrays that share memory, and the form of one.
    pub element: (&'static str, &'static str),
    pub topics: Vec<&'static Topic>,
    pub variables: Vec<Variable>,
    pub names: usize,
    pub turns: usize,
    /// How deep the expressions of a statement may be.
    pub expression_depth: usize,
}

/// Where a hole is.
#[derive(Clone, Copy)]
pub struct Site {
    number_type: &'static str,
    expression_depth: usize,
    block_depth: usize,
    is_in_loop: bool,
    /// An exception that nothing catches would end the program before it gets hot.
    is_in_try: bool,
    /// In isolated code, how many of the variables are outside it.
    outside: Option<usize>,
    /// The start and the end of the variables that are out of sight.
    hidden: (usize, usize),
}

impl Site {
    pub fn new(block_depth: usize) -> Site {
        Site {
            number_type: "Int64",
            expression_depth: 1,
            block_depth,
            is_in_loop: false,
            is_in_try: false,
            outside: None,
            hidden: (0, 0),
        }
    }

    pub fn at_leaf(self) -> Site {
        Site { expression_depth: 0, ..self }
    }

    pub fn in_try(self) -> Site {
        Site { is_in_try: true, ..self }
    }

    fn isolated(self, outside: usize) -> Site {
        Site { is_in_loop: false, is_in_try: false, outside: Some(outside), ..self }
    }

    fn sees(self, index: usize, variable: &Variable, is_assigned: bool) -> bool {
        let is_outside = self.outside.is_some_and(|outside| index < outside);
        let is_hidden = (self.hidden.0..self.hidden.1).contains(&index);
        !is_hidden && !(is_outside && (is_assigned || variable.has_state()))
    }
}

impl Filler {
    pub fn block(&mut self, site: Site, most_statements: usize) -> String {
        let outer = self.variables.len();
        let mut lines: Vec<_> = (0..=self.random.below(most_statements)).map(|_| self.statement(site)).collect();
        lines.extend(self.end_scope(outer));
        lines.join("\n")
    }

    /// Drops the variables from `start` on, and gives the statements that note them.
    pub fn end_scope(&mut self, start: usize) -> Vec<String> {
        self.variables.drain(start..).filter_map(|variable| variable.note(&mut self.random)).collect()
    }

    pub fn statement(&mut self, site: Site) -> String {
        let site = Site { expression_depth: self.expression_depth, ..site };
        match self.random.below(8) {
            0..3 if site.block_depth > 0 => {
                let site = Site { block_depth: site.block_depth - 1, ..site };
                self.choose_with_topics(grammar::COMPOUNDS, |topic| topic.compounds, site)
            }
            3 => self.choose(grammar::DECLARATIONS, site),
            _ => self.choose_with_topics(grammar::STATEMENTS, |topic| topic.statements, site),
        }
    }

    fn choose_with_topics(&mut self, forms: Forms, forms_of: fn(&Topic) -> Forms, site: Site) -> String {
        let text = self.maybe_topic().and_then(|topic| self.try_to_choose(forms_of(topic), site, FEW_TRIES));
        text.unwrap_or_else(|| self.choose(forms, site))
    }

    fn maybe_topic(&mut self) -> Option<&'static Topic> {
        (!self.topics.is_empty() && self.random.one_in(3)).then(|| self.random.pick(&self.topics))
    }

    /// Fills one of the forms, for any of the program's number types.
    pub fn choose(&mut self, forms: &[&str], site: Site) -> String {
        self.try_to_choose(forms, site, MANY_TRIES).unwrap_or_else(|| panic!("none of these forms fits: {forms:?}"))
    }

    fn try_to_choose(&mut self, forms: &[&str], site: Site, tries: usize) -> Option<String> {
        (0..tries).find_map(|_| {
            let number_type = self.random.pick(&self.number_types);
            self.attempt(forms, Site { number_type, ..site })
        })
    }

    /// Fails if the form that it picks doesn't fit here.
    fn attempt(&mut self, forms: &[&str], site: Site) -> Option<String> {
        if forms.is_empty() {
            return None;
        }
        let form = self.random.pick(forms);
        let outer = self.variables.len();
        let text = match form.split_at(1) {
            ("!", rest) if site.is_in_try => self.fill(rest, site),
            ("^", rest) if site.is_in_loop => self.fill(rest, site),
            ("~", rest) if site.outside.is_none() => self.fill(rest, site),
            ("!" | "^" | "~", _) => None,
            ("?", rest) if site.is_in_try => self.fill(rest, site),
            ("?", rest) => self.fill(rest, site.in_try()).map(|text| format!("@attempt begin\n{text}\nend")),
            _ => self.fill(form, site),
        };
        if text.is_none() {
            self.variables.truncate(outer);
        }
        text
    }

    fn fill(&mut self, form: &str, mut site: Site) -> Option<String> {
        let mut text = String::new();
        let mut declared = Vec::new();
        let mut newest = None;
        let mut last_named = None;
        let mut scope_start = self.variables.len();
        let mut characters = form.chars();
        while let Some(character) = characters.next() {
            if character != '$' {
                text.push(character);
                continue;
            }
            match characters.next()? {
                sign @ ('+' | '-') => {
                    self.names += 1;
                    let variable = Variable::new(self.kind(characters.next()?, site), self.names, sign == '+');
                    text += &variable.name;
                    newest = Some(variable.name.clone());
                    declared.push(variable);
                }
                sign @ ('=' | '?' | '*') => {
                    let kind = self.kind(characters.next()?, site);
                    let index = self.variable(kind, sign == '=', site)?;
                    let variable = &self.variables[index];
                    text += if sign == '=' && variable.is_global { "global " } else { "" };
                    text += &variable.name;
                    last_named = Some(variable.name.clone());
                    if sign == '*' {
                        // A function calls only earlier ones, so no definition makes a cycle.
                        let end = self.variables.len();
                        site = Site { hidden: (index, end), block_depth: 0, ..site.isolated(end) };
                    }
                }
                '.' => text += newest.as_ref().or(last_named.as_ref())?,
                '|' => site = site.isolated(self.variables.len()),
                '[' => {
                    scope_start = self.variables.len();
                    // A function's own name stays out of its body, so nothing recurses without end.
                    self.variables.extend(declared.extract_if(.., |variable| !variable.is_callable()));
                }
                ']' => {
                    self.variables.truncate(scope_start);
                    self.variables.append(&mut declared);
                }
                hole => text += &self.hole(hole, site)?,
            }
        }
        self.variables.extend(declared);
        Some(text)
    }

    /// Fails for a topic's hole if the program doesn't have that topic, or none of its forms fits.
    fn hole(&mut self, hole: char, site: Site) -> Option<String> {
        Some(match hole {
            '$' => "$".to_owned(),
            // The program puts the main loop here, once it has made all that goes around it.
            'H' => "$H".to_owned(),
            'T' => site.number_type.to_owned(),
            'k' => self.literal(site),
            'K' => self.late_turn().to_string(),
            'B' => self.block(site, 2),
            'L' => self.block(Site { is_in_loop: true, ..site }, 2),
            'Y' => self.block(site.in_try(), 3),
            'O' => self.choose(grammar::OVERLAYS, site),
            'E' => self.element.0.to_owned(),
            'N' => self.fill(self.element.1, site.at_leaf())?,
            _ if "tinfobduvmpqclhs".contains(hole) => {
                let kind = self.kind(hole, site);
                self.expression(kind, site)
            }
            _ => {
                let forms = self.topics.iter().find_map(|topic| forms_for(hole, topic.holes))?;
                self.try_to_choose(forms, site, FEW_TRIES)?
            }
        })
    }

    /// In a long program, one that comes after the main loop and its callees are compiled.
    pub fn late_turn(&mut self) -> usize {
        self.turns - 1 - self.random.below((self.turns / 3).min(100))
    }

    fn kind(&mut self, letter: char, site: Site) -> Kind {
        match letter {
            'i' => ('t', "Int64"),
            'n' => ('t', self.random.pick(&self.number_types[..2])),
            'f' => ('t', self.number_types[2]),
            'o' => ('t', self.random.pick(&self.number_types)),
            _ if "tuvmpqcgwzS".contains(letter) => (letter, site.number_type),
            _ => (letter, ""),
        }
    }

    /// The index of a variable that fits.
    fn variable(&mut self, kind: Kind, is_assigned: bool, site: Site) -> Option<usize> {
        let fits = |&index: &usize| {
            let variable = &self.variables[index];
            variable.kind == kind && (variable.is_assignable || !is_assigned) && site.sees(index, variable, is_assigned)
        };
        let fitting: Vec<_> = (0..self.variables.len()).filter(fits).collect();
        (!fitting.is_empty()).then(|| self.random.pick(&fitting))
    }

    fn expression(&mut self, kind: Kind, site: Site) -> String {
        let number_type = if kind.1.is_empty() { self.random.pick(&self.number_types) } else { kind.1 };
        let is_leaf = site.expression_depth == 0 || self.random.one_in(4);
        let site = Site { number_type, expression_depth: site.expression_depth.saturating_sub(1), ..site };
        let prefers_variable =
            if kind.0 == 't' { is_leaf && !self.random.one_in(4) } else { is_leaf || self.random.one_in(2) };
        if prefers_variable && let Some(index) = self.variable(kind, false, site) {
            return self.variables[index].name.clone();
        }
        let outer = self.variables.len();
        loop {
            let forms = if is_leaf { leaves(kind.0, number_type) } else { self.forms(kind.0, number_type) };
            if let Some(text) = self.attempt(forms, if is_leaf { site.at_leaf() } else { site }) {
                // The variables of an expression end with it.
                self.variables.truncate(outer);
                return text;
            }
        }
    }

    fn literal(&mut self, site: Site) -> String {
        let forms = if is_float(site.number_type) { grammar::FLOAT_LITERALS } else { grammar::INTEGER_LITERALS };
        self.random.pick(forms).replace("$T", site.number_type)
    }

    fn forms(&mut self, hole: char, number_type: &str) -> Forms {
        if let Some(forms) = self.maybe_topic().and_then(|topic| forms_for(hole, topic.expressions)) {
            return forms;
        }
        match hole {
            't' if self.random.one_in(2) => grammar::NUMBERS,
            't' if is_float(number_type) => grammar::FLOATS,
            't' => grammar::INTEGERS,
            'b' => grammar::CONDITIONS,
            'd' => grammar::CHANGING,
            'u' => grammar::OPTIONALS,
            'v' => grammar::VECTORS,
            'm' => grammar::CELLS,
            'p' => grammar::TWINS,
            'q' => grammar::PAIRS,
            'c' => grammar::CLOSURES,
            'l' => grammar::SLOTS,
            'h' => grammar::SHAPES,
            's' => grammar::STRINGS,
            _ => panic!("the grammar has no hole ${hole}"),
        }
    }
}

fn forms_for(hole: char, table: &[(char, Forms)]) -> Option<Forms> {
    table.iter().find(|entry| entry.0 == hole).map(|entry| entry.1)
}

/// The forms that end an expression: they hold nothing but numbers.
fn leaves(hole: char, number_type: &str) -> Forms {
    match hole {
        't' if is_float(number_type) => &["$k", "$k", "$T(turn - 9)"],
        't' => &["$k", "$k", "((turn - 9) % $T)"],
        'b' => &["isodd(turn)", "(turn > $K)", "($t < $t)", "true", "false"],
        'd' => &["$t", "(turn < $K ? $t : $o)"],
        'u' => &["nothing", "$t", "(turn % 5 == 0 ? nothing : $t)"],
        'v' => &["[$t, $t]"],
        'm' => &["Cell($t, Int8(0))"],
        'p' => &["Twin($t, true, $t)"],
        'q' => &["($t, $t)"],
        'c' => &["abs", "identity", "($-t -> $[$. + $t$])"],
        'l' => &["Slot($t, 1.5)"],
        'h' => &["Dot()", "Line(turn)"],
        's' => &["\"ab\""],
        _ => panic!("the grammar has no hole ${hole}"),
    }
}

fn is_float(number_type: &str) -> bool {
    number_type.starts_with("Float")
}
