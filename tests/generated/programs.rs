//! Makes a program from a seed, by filling the holes in the forms of `grammar`.
//!
//! A program runs some statements for many turns, and prints a digest of what they computed. It always ends.

use crate::grammar::{self, FLOAT_TYPES, Forms, INTEGER_TYPES};
use crate::random::Random;

/// Enough for a loop to move to machine code, and for what it calls to be compiled.
const HOT_TURNS: usize = 2200;
const COLD_TURNS: usize = 24;
const EXPRESSION_DEPTH: usize = 2;
const BLOCK_DEPTH: usize = 2;

/// The letter of a hole, and the type of the numbers in it.
type Kind = (char, &'static str);

struct Variable {
    name: String,
    kind: Kind,
    is_assignable: bool,
    is_global: bool,
}

/// Where a hole is.
#[derive(Clone, Copy)]
struct Site {
    number_type: &'static str,
    expression_depth: usize,
    block_depth: usize,
    is_in_loop: bool,
    /// An exception that nothing catches would end the program before it gets hot.
    is_in_try: bool,
}

struct Generator {
    random: Random,
    /// A program keeps to a few types, so that its variables meet.
    number_types: [&'static str; 3],
    variables: Vec<Variable>,
    names: usize,
    turns: usize,
}

pub fn program(seed: u64) -> String {
    let mut random = Random(seed);
    let number_types = ["Int64", random.pick(INTEGER_TYPES), random.pick(FLOAT_TYPES)];
    let turns = if random.one_in(3) { HOT_TURNS } else { COLD_TURNS };
    let body = Generator { random, number_types, variables: Vec::new(), names: 0, turns }.program();
    format!("module Program{seed}\nusing ..Harness\n{body}\nreport({seed})\nend\n")
}

impl Generator {
    fn program(&mut self) -> String {
        let site = Site {
            number_type: "Int64",
            expression_depth: EXPRESSION_DEPTH,
            block_depth: BLOCK_DEPTH,
            is_in_loop: false,
            is_in_try: false,
        };
        let mut lines = vec!["turn = 0".to_owned()];
        for _ in 0..self.random.below(3) {
            let forms = ["$+t = $k", "$+d = $k", "$+t::$T = $k", "const $-t = $k", "const $-m = $m", "$+v = $v"];
            lines.push(self.choose(&forms, self.at_leaf(site)));
        }
        self.variables.iter_mut().for_each(|variable| variable.is_global = true);
        if self.random.one_in(3) {
            lines.push(self.choose(&["function $-c($+t)\n$[$B\nreturn $t$]\nend"], site));
        }

        let globals = self.variables.len();
        let shape = self.random.below(5);
        let mut locals = Vec::new();
        for _ in 0..2 + self.random.below(3) {
            locals.push(self.choose(grammar::DECLARATIONS, site));
            if shape == 0 {
                self.variables.iter_mut().for_each(|variable| variable.is_global = true);
            }
        }
        let (locals, names, turns) = (locals.join("\n"), self.names_since(globals), self.turns);
        let is_in_try = self.random.one_in(3);
        let mut body = self.block(Site { is_in_try, ..site }, 3);
        if is_in_try {
            body = format!("try\n{body}\ncatch error\nnote(error)\nend");
        }
        let (notes, parameters) = (self.notes(), names.join(", "));
        let main = |body: &str| {
            let rest = format!("for turn in 1:{turns}\n{body}\nend\n{notes}\nend");
            format!("function main(turn)\n{locals}\n{rest}\ntry\nmain(0)\ncatch error\nnote(error)\nend")
        };
        lines.push(match shape {
            0 => format!("{locals}\ntry\nfor turn in 1:{turns}\n{body}\nend\ncatch error\nnote(error)\nend\n{notes}"),
            1 => {
                let call = main(&format!("({parameters},) = step(turn, {parameters})"));
                format!("function step(turn, {parameters})\n{body}\nreturn ({parameters},)\nend\n{call}")
            }
            _ => main(&body),
        });
        lines.join("\n")
    }

    fn at_leaf(&self, site: Site) -> Site {
        Site { expression_depth: 0, ..site }
    }

    fn names_since(&self, start: usize) -> Vec<String> {
        self.variables[start..].iter().map(|variable| variable.name.clone()).collect()
    }

    fn notes(&self) -> String {
        let data = self.variables.iter().filter(|variable| variable.kind.0 != 'c');
        data.map(|variable| format!("note({})", variable.name)).collect::<Vec<_>>().join("\n")
    }

    fn block(&mut self, site: Site, most_statements: usize) -> String {
        let outer = self.variables.len();
        let site = Site { expression_depth: EXPRESSION_DEPTH, ..site };
        let mut lines: Vec<_> = (0..=self.random.below(most_statements)).map(|_| self.statement(site)).collect();
        let data = self.variables.drain(outer..).filter(|variable| variable.kind.0 != 'c');
        lines.extend(data.map(|variable| format!("note({})", variable.name)));
        lines.join("\n")
    }

    fn statement(&mut self, site: Site) -> String {
        match self.random.below(8) {
            0..3 if site.block_depth > 0 => {
                self.choose(grammar::COMPOUNDS, Site { block_depth: site.block_depth - 1, ..site })
            }
            3 => self.choose(grammar::DECLARATIONS, site),
            _ => self.choose(grammar::STATEMENTS, site),
        }
    }

    /// Fills one of the forms, for any of the program's number types.
    fn choose(&mut self, forms: &[&str], site: Site) -> String {
        loop {
            let site = Site { number_type: self.random.pick(&self.number_types), ..site };
            if let Some(text) = self.attempt(forms, site) {
                return text;
            }
        }
    }

    /// Fails if the form that it picks doesn't fit here.
    fn attempt(&mut self, forms: &[&str], site: Site) -> Option<String> {
        let form = self.random.pick(forms);
        let form = match form.split_at(1) {
            ("!", rest) => site.is_in_try.then_some(rest)?,
            ("^", rest) => site.is_in_loop.then_some(rest)?,
            _ => form,
        };
        let outer = self.variables.len();
        self.fill(form, site).or_else(|| {
            self.variables.truncate(outer);
            None
        })
    }

    fn fill(&mut self, form: &str, site: Site) -> Option<String> {
        let (mut text, mut newest, mut declared) = (String::new(), String::new(), Vec::new());
        let (mut characters, outer) = (form.chars(), self.variables.len());
        while let Some(character) = characters.next() {
            if character != '$' {
                text.push(character);
                continue;
            }
            match characters.next()? {
                sign @ ('+' | '-') => {
                    self.names += 1;
                    let kind = self.kind(characters.next()?, site);
                    newest = format!("{}{}", kind.0, self.names);
                    text += &newest;
                    declared.push(Variable {
                        name: newest.clone(),
                        kind,
                        is_assignable: sign == '+',
                        is_global: false,
                    });
                }
                sign @ ('=' | '?') => {
                    let kind = self.kind(characters.next()?, site);
                    let variable = self.variable(kind, sign == '=')?;
                    text += if sign == '=' && variable.is_global { "global " } else { "" };
                    text += &variable.name;
                }
                '.' => text += &newest,
                // A function's own name stays out of its body, so nothing recurses without end.
                '[' => self.variables.extend(declared.extract_if(.., |variable| variable.kind.0 != 'c')),
                ']' => self.variables.truncate(outer),
                hole => text += &self.hole(hole, site),
            }
        }
        self.variables.extend(declared);
        Some(text)
    }

    fn hole(&mut self, hole: char, site: Site) -> String {
        match hole {
            'T' => site.number_type.to_owned(),
            'k' => self.literal(site),
            'K' => (self.turns - 1 - self.random.below(self.turns / 3)).to_string(),
            'B' => self.block(site, 2),
            'L' => self.block(Site { is_in_loop: true, ..site }, 2),
            'Y' => self.block(Site { is_in_try: true, ..site }, 3),
            'O' => self.choose(grammar::OVERLAYS, site),
            _ => {
                let kind = self.kind(hole, site);
                self.expression(kind, site)
            }
        }
    }

    fn kind(&mut self, hole: char, site: Site) -> Kind {
        match hole {
            'i' => ('t', "Int64"),
            'n' => ('t', self.random.pick(&self.number_types[..2])),
            'f' => ('t', self.number_types[2]),
            'o' => ('t', self.random.pick(&self.number_types)),
            'b' | 'd' | 'l' | 'h' | 's' => (hole, ""),
            _ => (hole, site.number_type),
        }
    }

    fn variable(&mut self, kind: Kind, must_be_assignable: bool) -> Option<&Variable> {
        let fits = |variable: &&Variable| variable.kind == kind && (variable.is_assignable || !must_be_assignable);
        let fitting: Vec<_> = self.variables.iter().filter(fits).collect();
        (!fitting.is_empty()).then(|| self.random.pick(&fitting))
    }

    fn expression(&mut self, kind: Kind, site: Site) -> String {
        let number_type = if kind.1.is_empty() { self.random.pick(&self.number_types) } else { kind.1 };
        let is_leaf = site.expression_depth == 0 || self.random.one_in(4);
        let site = Site { number_type, expression_depth: site.expression_depth.saturating_sub(1), ..site };
        let prefers_variable =
            if kind.0 == 't' { is_leaf && !self.random.one_in(4) } else { is_leaf || self.random.one_in(2) };
        if prefers_variable && let Some(variable) = self.variable(kind, false) {
            return variable.name.clone();
        }
        let outer = self.variables.len();
        loop {
            let forms = if is_leaf { leaves(kind.0, number_type) } else { self.forms(kind.0, number_type) };
            if let Some(text) = self.attempt(forms, if is_leaf { self.at_leaf(site) } else { site }) {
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
