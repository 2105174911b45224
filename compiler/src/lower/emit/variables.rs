//! Where variables live, how they are read and written, and how closures capture them.

use fourtrack_lang::Span;
use fourtrack_runtime::ir::{Block, Op, Operand, Operands, Reach, Slot};
use fourtrack_runtime::primitives::{APPLY_TYPE, CLOSURE, GETFIELD, NEW_STRUCT, NOT_IDENTICAL, SETFIELD, TYPEASSERT};
use fourtrack_runtime::{Outcome, Symbol, Type, Value};

use super::{Environment, FunctionLowering, UNSET};
use crate::expand::plain_name;
use crate::lower::means_any;
use crate::lower::tree::*;
use crate::toplevel::closure_type;

#[derive(Clone, Copy)]
pub enum Location {
    /// It isn't assigned any more.
    Fixed(Operand),
    Slot(Slot),
    Box(Operand),
}

const CONTENTS: Operand = Operand::Const(Value::int(1));

impl FunctionLowering<'_> {
    pub(super) fn source_name(&self, variable: VariableId) -> Option<Symbol> {
        let name = self.unit.variables[variable].name?;
        let text = self.vm.text(name);
        Some(if text.starts_with('#') { self.vm.symbol(plain_name(text)) } else { name })
    }

    pub(super) fn receive_parameters(&mut self, function: &Function, environment: Environment) {
        let unit = self.unit;
        let params: Operands = function
            .params
            .iter()
            .map(|&param| self.ir.add_param(Block::ENTRY, self.source_name(param)).into())
            .collect();
        let mut outer_static_params = 0;
        match environment {
            Environment::Closure(closure) => {
                let closure = &unit.closures[closure];
                outer_static_params = closure.carried.len();
                for (index, &variable) in closure.captures.iter().enumerate() {
                    let field = self.primitive(
                        &GETFIELD,
                        &[params[0], Operand::Const(Value::int(index as i64 + 1))],
                        Span::NONE,
                    );
                    self.name_value(field, variable);
                    self.adopt(variable, field);
                }
            }
            Environment::Values(values) => values.iter().for_each(|&(variable, value)| match value.ty() {
                Type::BOX => self.adopt(variable, self.constant(value)),
                _ => self.create(variable, self.constant(value)),
            }),
        }
        for (&variable, param) in function.params.iter().zip(params) {
            self.create(variable, param);
        }
        let has_marks = self.marking.is_some();
        let is_needed = |&(_, &variable): &(usize, &VariableId)| has_marks || unit.variables[variable].is_read;
        for (index, &variable) in function.static_params.iter().enumerate().filter(is_needed) {
            let value = self.push(Op::StaticParam((outer_static_params + index) as u32), &[], Span::NONE);
            self.name_value(value, variable);
            self.create(variable, value);
        }
    }

    fn name_value(&mut self, value: Operand, variable: VariableId) {
        if let Some(var) = value.var() {
            self.ir.vars[var].name = self.source_name(variable);
        }
    }

    /// Makes a fresh binding.
    pub(super) fn create(&mut self, id: VariableId, value: Operand) {
        let variable = &self.unit.variables[id];
        let location = if variable.boxed {
            let ty = Operand::Const(self.vm.type_value(Type::BOX));
            Location::Box(self.primitive(&NEW_STRUCT, &[ty, value], Span::NONE))
        } else if variable.assignments > 0 {
            let slot = self.ir.slots.push(self.source_name(id));
            // A slot starts unset, so only a scope that may run again has to clear it.
            if value != UNSET || self.block != Some(Block::ENTRY) {
                self.push(Op::Store(slot), &[value], Span::NONE);
            }
            Location::Slot(slot)
        } else {
            Location::Fixed(value)
        };
        self.locations.insert(id, location);
        self.bring_into_scope(id);
    }

    /// What other code gets in order to use a variable: its box, or else its value, which may be unset.
    pub(super) fn share(&mut self, variable: VariableId, span: Span) -> Operand {
        match self.location(variable) {
            Location::Fixed(operand) | Location::Box(operand) => operand,
            Location::Slot(slot) => self.push(Op::Load(slot), &[], span),
        }
    }

    /// Takes over what [`FunctionLowering::share`] gave.
    pub(super) fn adopt(&mut self, variable: VariableId, shared: Operand) {
        let boxed = self.unit.variables[variable].boxed;
        self.locations.insert(variable, if boxed { Location::Box(shared) } else { Location::Fixed(shared) });
        self.bring_into_scope(variable);
    }

    /// A declared type may be evaluated where some of its variables don't exist yet.
    pub(super) fn location(&self, variable: VariableId) -> Location {
        self.locations.get(&variable).copied().unwrap_or(Location::Fixed(UNSET))
    }

    fn contents(&mut self, variable: VariableId, span: Span) -> Operand {
        match self.location(variable) {
            Location::Box(cell) => self.primitive(&GETFIELD, &[cell, CONTENTS], span),
            _ => self.share(variable, span),
        }
    }

    pub(super) fn read(&mut self, id: VariableId, sure: bool, span: Span) -> Outcome<Operand> {
        let mut value = self.contents(id, span);
        if let Some(name) = self.source_name(id).filter(|_| !sure || value == UNSET) {
            value = self.push(Op::Defined(name), &[value], span);
        }
        // A box hides the declared type from inference.
        let variable = &self.unit.variables[id];
        if let Some(ty) = variable.declared_type.filter(|&ty| variable.boxed && self.is_global_type(ty)) {
            let ty = self.value(ty)?;
            value = self.primitive(&TYPEASSERT, &[value, ty], span);
        }
        Ok(value)
    }

    /// Whether a type is written with global names alone, so that any function can evaluate it.
    fn is_global_type(&self, ty: TermId) -> bool {
        let mut waiting = vec![ty];
        while let Some(term) = waiting.pop() {
            match self.unit.term(term) {
                Term::Const(_) | Term::Get { name: Name::Global(_), .. } => {}
                Term::Primitive(_, args) => waiting.extend(args),
                _ => return false,
            }
        }
        true
    }

    pub(super) fn is_assigned(&mut self, variable: VariableId, span: Span) -> Operand {
        let value = self.contents(variable, span);
        self.primitive(&NOT_IDENTICAL, &[value, UNSET], span)
    }

    pub(super) fn write(&mut self, variable: VariableId, mut value: Operand, span: Span) -> Outcome<()> {
        if let Some(ty) = self.unit.variables[variable].declared_type.filter(|&ty| !self.is_any(ty)) {
            let ty = self.value(ty)?;
            let converted = self.library_call(Reach::Quiet, "convert", &[ty, value], span)?;
            value = self.primitive(&TYPEASSERT, &[converted, ty], span);
        }
        self.note_assignment(variable, value, span);
        self.overwrite(variable, value, span);
        Ok(())
    }

    /// The statement that has just computed a value gets the variable's name. Any other assignment needs a note.
    fn note_assignment(&mut self, variable: VariableId, value: Operand, span: Span) {
        let (Some(name), Some(block)) = (self.source_name(variable), self.block) else { return };
        let last = self.ir.blocks[block].statements.last().filter(|&&last| value == last.into());
        let is_computed = last.is_some_and(|&last| {
            matches!(self.ir.vars[last].op, Op::Call { .. } | Op::Primitive(_)) && self.ir.vars[last].name.is_none()
        });
        let gets_name = is_computed && matches!(self.location(variable), Location::Slot(_));
        if gets_name || value == UNSET || self.vm.properties(self.unit.module).hides_frames {
            return;
        }
        if let Some(note) = self.push(fourtrack_runtime::ir::ASSIGNMENT, &[value], span).var() {
            self.ir.vars[note].name = Some(name);
        }
    }

    fn is_any(&self, ty: TermId) -> bool {
        matches!(*self.unit.term(ty), Term::Get { name: Name::Global(binding), .. } if means_any(self.vm, binding))
    }

    /// Assigns without converting.
    pub(super) fn overwrite(&mut self, variable: VariableId, value: Operand, span: Span) {
        match self.location(variable) {
            Location::Slot(slot) => _ = self.push(Op::Store(slot), &[value], span),
            Location::Box(cell) => _ = self.primitive(&SETFIELD, &[cell, CONTENTS, value], span),
            Location::Fixed(_) => _ = self.locations.insert(variable, Location::Fixed(value)),
        }
    }

    pub(super) fn closure(&mut self, id: ClosureId, span: Span) -> Outcome<Operand> {
        let vm = self.vm;
        let closure = &self.unit.closures[id];
        let wrapper = closure_type(vm, self.unit, id, self.is_top_level)?;
        if let Some(only) = vm.singleton(wrapper) {
            return Ok(Operand::Const(only));
        }
        let mut args = Operands::from_elem(Operand::Const(vm.type_value(wrapper)), 1);
        args.extend(closure.captures.iter().map(|&variable| self.share(variable, span)));
        for &variable in &closure.carried {
            let parts = [Operand::Const(vm.base("Val")?), self.read(variable, false, span)?];
            args.push(self.primitive(&APPLY_TYPE, &parts, span));
        }
        Ok(self.primitive(&CLOSURE, &args, span))
    }
}
