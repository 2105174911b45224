//! Walks the code in the order in which it runs, to find out three things about each variable.
//!
//! - Which closures and `@with` blocks use it.
//! - Whether it needs a box. A closure may copy a variable if no closure assigns it, and no assignment can come after
//!   the copy: neither later in the code, nor earlier in a loop that the variable outlives.
//! - Which of its reads are sure to find a value.

use cranelift_entity::SecondaryMap;
use fourtrack_runtime::Outcome;
use rustc_hash::FxHashMap;

use super::tree::*;
use crate::Vm;
use crate::expand::plain_name;
use crate::syntax::lowering_error;

pub fn analyze(vm: &Vm, unit: &mut Unit) -> Outcome<()> {
    let mut walk = Walk {
        vm,
        unit,
        facts: Default::default(),
        frames: Default::default(),
        loops: Default::default(),
        assigned: Default::default(),
        unsure: Default::default(),
        outlines: Default::default(),
        depth: 0,
        clock: 0,
        last_label: 0,
        ended: false,
    };
    walk.function(TOP_LEVEL)?;
    walk.settle_outlines();
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Facts {
    /// How many frames, functions and loops were open when it was declared.
    frames: usize,
    depth: usize,
    loops: usize,
    declared_at: u32,
    assigned_at: u32,
    captured: bool,
    has_value: bool,
    mentions: u32,
}

/// The outer variables that a function or an outlined block mentions, in order.
#[derive(Default)]
struct FunctionScope {
    uses: Vec<Use>,
    index: FxHashMap<VariableId, usize>,
}

#[derive(Clone, Copy)]
struct Use {
    variable: VariableId,
    assigns: bool,
    mentions: u32,
}

struct Walk<'a> {
    vm: &'a Vm,
    unit: &'a mut Unit,
    facts: SecondaryMap<VariableId, Facts>,
    frames: Vec<FunctionScope>,
    /// When each open loop began.
    loops: Vec<u32>,
    /// The variables that got `has_value`, so that a branch can be taken back.
    assigned: Vec<VariableId>,
    /// A declared type is visited once for each assignment, and its reads must be sure every time.
    unsure: SecondaryMap<TermId, bool>,
    /// For each use, whether the block may run again while the variable lives.
    outlines: Vec<(OutlineId, Vec<(Use, bool)>)>,
    depth: usize,
    clock: u32,
    last_label: u32,
    /// The code at hand can't be reached.
    ended: bool,
}

impl Walk<'_> {
    fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    fn declare(&mut self, variable: VariableId) {
        let frames = self.frames.len();
        let depth = self.depth;
        let loops = self.loops.len();
        let declared_at = self.tick();
        let has_value = matches!(self.unit.variables[variable].role, Role::Parameter | Role::Temporary);
        let mentions = self.facts[variable].mentions;
        self.facts[variable] = Facts { frames, depth, loops, declared_at, has_value, mentions, ..Facts::default() };
    }

    fn mention(&mut self, variable: VariableId, assigns: bool) {
        self.facts[variable].mentions += 1;
        self.pass_outward(Use { variable, assigns, mentions: 1 });
    }

    fn pass_outward(&mut self, used: Use) {
        let open = self.frames.len();
        let Some(frame) = self.frames.last_mut().filter(|_| self.facts[used.variable].frames < open) else { return };
        let index = *frame.index.entry(used.variable).or_insert_with(|| {
            frame.uses.push(Use { assigns: false, mentions: 0, ..used });
            frame.uses.len() - 1
        });
        frame.uses[index].assigns |= used.assigns;
        frame.uses[index].mentions += used.mentions;
    }

    fn assign(&mut self, variable: VariableId) -> Outcome<()> {
        if self.unit.variables[variable].role == Role::Temporary {
            self.declare(variable);
            return Ok(());
        }
        if let Some(ty) = self.unit.variables[variable].declared_type {
            self.visit(ty)?;
        }
        self.mention(variable, true);
        let now = self.tick();
        let facts = self.facts[variable];
        self.unit.variables[variable].boxed |= facts.captured || facts.depth < self.depth;
        self.facts[variable].assigned_at = now;
        self.give_value(variable);
        Ok(())
    }

    fn give_value(&mut self, variable: VariableId) {
        if !std::mem::replace(&mut self.facts[variable].has_value, true) {
            self.assigned.push(variable);
        }
    }

    /// Visits code that may not run. Returns the variables that it assigns, or `None` if it never finishes.
    fn branch(&mut self, visit: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<Option<Vec<VariableId>>> {
        let before = self.assigned.len();
        let ended = self.ended;
        visit(self)?;
        let mut gained = self.assigned.split_off(before);
        gained.retain(|&variable| std::mem::take(&mut self.facts[variable].has_value));
        Ok((!std::mem::replace(&mut self.ended, ended)).then_some(gained))
    }

    /// Goes on after one of two branches.
    fn join(&mut self, first: Option<Vec<VariableId>>, second: Option<Vec<VariableId>>) {
        let gained = match (first, second) {
            (Some(first), Some(mut second)) => {
                for &variable in first.iter() {
                    self.facts[variable].has_value = true;
                }
                second.retain(|&variable| self.facts[variable].has_value);
                for &variable in first.iter() {
                    self.facts[variable].has_value = false;
                }
                Some(second)
            }
            (first, second) => first.or(second),
        };
        self.ended |= gained.is_none();
        for variable in gained.into_iter().flatten() {
            self.give_value(variable);
        }
    }

    fn repeat(&mut self, visit: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let start = self.tick();
        self.loops.push(start);
        self.branch(visit)?;
        self.loops.pop();
        Ok(())
    }

    fn visit(&mut self, id: TermId) -> Outcome<()> {
        self.vm.check_stack()?;
        match *self.unit.term(id) {
            Term::Get { name: name @ Name::Local(variable), .. } => {
                self.mention(variable, false);
                self.unsure[id] |= !self.facts[variable].has_value;
                self.unit.terms[id].0 = Term::Get { name, sure: !self.unsure[id] };
            }
            Term::IsDefined(Name::Local(variable)) => self.mention(variable, false),
            Term::Set(Name::Local(variable), value) => {
                self.visit(value)?;
                self.assign(variable)?;
            }
            Term::Scope(scope, body) => {
                for local in self.unit.scopes[scope].locals.clone() {
                    self.declare(local);
                }
                self.visit(body)?;
            }
            Term::If(condition, then, otherwise) => {
                self.visit(condition)?;
                let then = self.branch(|walk| walk.visit(then))?;
                let otherwise = self.branch(|walk| walk.visit(otherwise))?;
                self.join(then, otherwise);
            }
            Term::While { condition, body, .. } => {
                self.repeat(|walk| walk.visit(condition).and_then(|()| walk.visit(body)))?
            }
            Term::For { items, item, body, .. } => {
                self.visit(items)?;
                self.repeat(|walk| walk.assign(item).and_then(|()| walk.visit(body)))?;
            }
            Term::TryCatch { body, exception, handler, otherwise } => {
                let finished = self.branch(|walk| walk.visit(body))?;
                self.declare(exception);
                let caught = self.branch(|walk| walk.visit(handler))?;
                self.branch(|walk| otherwise.map_or(Ok(()), |otherwise| walk.visit(otherwise)))?;
                self.join(finished, caught);
            }
            Term::TryFinally { body, cleanup } => {
                let finished = self.branch(|walk| walk.visit(body))?;
                self.visit(cleanup)?;
                self.join(finished, None);
            }
            Term::Label(_) => {
                self.last_label = self.tick();
                self.ended = false;
                let own = self.assigned.iter().copied().filter(|&variable| self.facts[variable].depth == self.depth);
                for variable in own.collect::<Vec<_>>() {
                    self.facts[variable].has_value = false;
                }
            }
            Term::With { overlay, body, outline } => {
                overlay.map_or(Ok(()), |overlay| self.visit(overlay))?;
                self.outline(outline, body)?;
            }
            Term::Closure(closure) => self.closure(closure)?,
            Term::Define(definition) if self.unit.closure_of(definition).is_some() => {
                self.function(self.unit.definitions[definition].signature)?;
            }
            Term::Define(definition) => {
                self.definition(definition)?;
                self.capture(&self.unit.definitions[definition].captures.clone());
            }
            ref term => {
                let leaves = matches!(term, Term::Return(_) | Term::Break(_) | Term::Continue(_) | Term::Goto(..));
                term.children().into_iter().try_for_each(|child| self.visit(child))?;
                self.ended |= leaves;
            }
        }
        Ok(())
    }

    /// Visits code that becomes an IR of its own, and returns the outer variables that it mentions.
    fn framed(&mut self, visit: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<Vec<Use>> {
        self.frames.push(FunctionScope::default());
        visit(self)?;
        let uses = self.frames.pop().map_or(Vec::new(), |frame| frame.uses);
        for &used in uses.iter() {
            self.pass_outward(used);
        }
        Ok(uses)
    }

    fn function(&mut self, id: FunctionId) -> Outcome<Vec<Use>> {
        let function = &self.unit.functions[id];
        let body = function.body;
        let params = [&function.params[..], &function.static_params].concat();
        let last_label = self.last_label;
        self.depth += 1;
        let uses = self.framed(|walk| {
            for param in params {
                walk.declare(param);
            }
            walk.branch(|walk| walk.visit(body)).map(drop)
        });
        self.depth -= 1;
        self.last_label = last_label;
        uses
    }

    fn definition(&mut self, id: DefinitionId) -> Outcome<()> {
        let inputs = self.function(self.unit.definitions[id].signature)?;
        if inputs.iter().any(|input| input.assigns) {
            return Err(lowering_error(
                self.vm,
                self.unit.definitions[id].span,
                "a signature cannot assign a variable",
            ));
        }
        let mut captures = Vec::new();
        for method in self.unit.definitions[id].functions().collect::<Vec<_>>() {
            extend_distinct(&mut captures, self.function(method)?.iter().map(|used| used.variable));
        }
        let definition = &mut self.unit.definitions[id];
        definition.signature_inputs = inputs.iter().map(|input| input.variable).collect();
        definition.captures = captures;
        Ok(())
    }

    fn closure(&mut self, id: ClosureId) -> Outcome<()> {
        let mut captures = Vec::new();
        let mut carried = Vec::new();
        for definition in self.unit.closures[id].definitions.clone() {
            self.definition(definition)?;
            let definition = &self.unit.definitions[definition];
            for &input in &definition.signature_inputs {
                let variable = &self.unit.variables[input];
                if variable.role != Role::StaticParameter && self.facts[input].depth > 1 {
                    let name = variable.name.map_or("", |name| plain_name(self.vm.text(name)));
                    let message =
                        format!("the local variable `{name}` cannot be used in the signature of a local function");
                    return Err(lowering_error(self.vm, definition.span, message));
                }
            }
            extend_distinct(&mut captures, definition.captures.iter().copied());
            if !self.unit.closures[id].is_defined_in_place {
                extend_distinct(&mut carried, definition.signature_inputs.iter().copied());
            }
        }
        self.capture(&captures);
        self.unit.closures[id].captures = captures;
        self.unit.closures[id].carried = carried;
        Ok(())
    }

    fn capture(&mut self, variables: &[VariableId]) {
        for &variable in variables {
            let facts = self.facts[variable];
            if facts.depth == self.depth {
                let in_loop = self.loops.get(facts.loops).is_some_and(|&start| facts.assigned_at > start);
                let after_label = self.last_label > facts.declared_at && facts.assigned_at > facts.declared_at;
                self.unit.variables[variable].boxed |= in_loop || after_label;
                self.facts[variable].captured = true;
            }
        }
    }

    fn outline(&mut self, id: OutlineId, body: TermId) -> Outcome<()> {
        let last_label = self.last_label;
        let uses = self.framed(|walk| walk.visit(body))?;
        let repeats = |facts: Facts| facts.loops < self.loops.len() || last_label > facts.declared_at;
        let uses = uses.into_iter().map(|used| (used, repeats(self.facts[used.variable])));
        self.outlines.push((id, uses.collect()));
        Ok(())
    }

    fn settle_outlines(&mut self) {
        for (id, uses) in std::mem::take(&mut self.outlines) {
            let mut outline = Outline::default();
            for (Use { variable: id, assigns, mentions }, repeats) in uses {
                let variable = &self.unit.variables[id];
                if variable.role == Role::Local && !variable.boxed && !repeats && mentions == self.facts[id].mentions {
                    outline.private.push(id);
                    continue;
                }
                outline.inputs.push(id);
                outline.outputs.extend((assigns && !variable.boxed).then_some(id));
            }
            self.unit.outlines[id] = outline;
        }
    }
}

fn extend_distinct(list: &mut Vec<VariableId>, more: impl Iterator<Item = VariableId>) {
    let known = list.len();
    for variable in more {
        if !list[..known].contains(&variable) {
            list.push(variable);
        }
    }
}
