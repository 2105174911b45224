//! Checks that each `@goto` can reach its label, and counts the `try` and `catch` blocks that it leaves.
//!
//! A jump may enter only blocks, the branches of an `if`, the body of a `while` and scopes that make no box.
//! Anything else has set up values that the label would lack.

use fourtrack_runtime::{Outcome, Symbol};
use rustc_hash::FxHashMap;

use super::tree::*;
use crate::Vm;
use crate::expand::plain_name;
use crate::syntax::lowering_error;

pub fn check(vm: &Vm, unit: &mut Unit) -> Outcome<()> {
    for function in unit.functions.keys() {
        if !unit.functions[function].has_labels {
            continue;
        }
        let mut map = Map { vm, unit, regions: Vec::new(), labels: FxHashMap::default(), jumps: Vec::new() };
        map.visit(unit.functions[function].body, None)?;
        let counted =
            map.jumps.iter().map(|&(jump, label, region)| Ok((jump, label, map.tries_left(jump, label, region)?)));
        for (jump, label, tries) in counted.collect::<Outcome<Vec<_>>>()? {
            unit.terms[jump].0 = Term::Goto(label, tries);
        }
    }
    Ok(())
}

/// What it takes to jump out of a term.
#[derive(Clone, Copy)]
enum Border {
    Open,
    Try,
    Closed(&'static str),
}

type JumpScope = Option<usize>;

struct Map<'a> {
    vm: &'a Vm,
    unit: &'a Unit,
    /// Each with the one around it.
    regions: Vec<(Border, JumpScope)>,
    labels: FxHashMap<Symbol, JumpScope>,
    jumps: Vec<(TermId, Symbol, JumpScope)>,
}

impl Map<'_> {
    fn visit(&mut self, id: TermId, region: JumpScope) -> Outcome<()> {
        self.vm.check_stack()?;
        let term = self.unit.term(id);
        match *term {
            Term::Label(label) if self.labels.insert(label, region).is_some() => {
                return Err(self.error(id, label, "is defined more than once"));
            }
            Term::Goto(label, _) => self.jumps.push((id, label, region)),
            _ => {}
        }
        for (index, child) in term.children().into_iter().enumerate() {
            let border = match (term, index) {
                (Term::Sequence(_), _) | (Term::If(..) | Term::While { .. }, 1..) => None,
                (&Term::Scope(scope, _), _) if !self.has_boxes(scope) => None,
                (Term::TryCatch { .. }, 0 | 1) => Some(Border::Try),
                (Term::TryFinally { .. }, _) => Some(Border::Closed("is outside this `try` that has a `finally`")),
                (&Term::With { body, .. }, _) if body == child => Some(Border::Closed("is outside this `@with` block")),
                _ => Some(Border::Open),
            };
            self.regions.extend(border.map(|border| (border, region)));
            self.visit(child, if border.is_some() { Some(self.regions.len() - 1) } else { region })?;
        }
        Ok(())
    }

    fn has_boxes(&self, scope: ScopeId) -> bool {
        self.unit.scopes[scope].locals.iter().any(|&local| self.unit.variables[local].boxed)
    }

    fn tries_left(&self, jump: TermId, label: Symbol, mut region: JumpScope) -> Outcome<usize> {
        let target =
            *self.labels.get(&label).ok_or_else(|| self.error(jump, label, "is not defined in this function"))?;
        let mut tries = 0;
        while region != target {
            let inside = || self.error(jump, label, "is inside a scope or an expression that `@goto` cannot enter");
            let (border, outer) = self.regions[region.ok_or_else(inside)?];
            match border {
                Border::Open => {}
                Border::Try => tries += 1,
                Border::Closed(fault) => return Err(self.error(jump, label, fault)),
            }
            region = outer;
        }
        Ok(tries)
    }

    fn error(&self, at: TermId, label: Symbol, fault: &str) -> fourtrack_runtime::Thrown {
        lowering_error(self.vm, self.unit.span(at), format!("the label `{}` {fault}", plain_name(self.vm.text(label))))
    }
}
