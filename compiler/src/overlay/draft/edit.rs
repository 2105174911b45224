//! The edits that scripts make. One that fails leaves the code as it was.

use fourtrack_runtime::ir::{Block, Edge, Exit, Operand, Place, Var};
use fourtrack_runtime::{Outcome, Value};

use super::syntax::Reader;
use super::{Draft, Guard, catch_position, invalid, number, numbered};
use crate::Vm;

impl Draft {
    pub(super) fn block(&self, vm: &Vm, number: Value) -> Outcome<Block> {
        numbered(number, self.ir.blocks.len())
            .ok_or_else(|| invalid(vm, format!("the IR has no block {}", vm.brief_text(number))))
    }

    pub(super) fn home(&self, vm: &Vm, var: Var) -> Outcome<Block> {
        self.homes[var].ok_or_else(|| invalid(vm, format!("%{} has been deleted", vm.brief_text(number(var)))))
    }

    /// The block of a variable, and its position among the statements there. An argument has none.
    fn locate(&self, vm: &Vm, var: Var) -> Outcome<(Block, Option<usize>)> {
        let block = self.home(vm, var)?;
        Ok((block, self.ir.blocks[block].statements.iter().position(|&other| other == var)))
    }

    pub(super) fn locate_statement(&self, vm: &Vm, var: Var) -> Outcome<(Block, usize)> {
        let (block, position) = self.locate(vm, var)?;
        let refusal = || invalid(vm, format!("%{} is an argument, not a statement", vm.brief_text(number(var))));
        Ok((block, position.ok_or_else(refusal)?))
    }

    /// An argument has the place of its block's start.
    pub(super) fn place_of(&self, var: Var) -> Place {
        match self.homes[var].filter(|&block| self.ir.blocks[block].params.contains(&var)) {
            Some(block) => self.place_near(block, 0),
            None => self.ir.vars[var].place,
        }
    }

    /// The place for code that goes in at a position: that of the nearest code that has one.
    fn place_near(&self, block: Block, position: usize) -> Place {
        let data = &self.ir.blocks[block];
        let (earlier, later) = data.statements.split_at(position);
        let place = |&var: &Var| self.ir.vars[var].place;
        let mut places = later.iter().map(place).chain([data.exit_place]).chain(earlier.iter().rev().map(place));
        places.find(|place| !place.span.is_none()).unwrap_or(Place::NONE)
    }

    /// Reads code, and puts what is nested in it at a position. Returns the position after that.
    fn read_into<T>(
        &mut self,
        vm: &Vm,
        (block, position): (Block, usize),
        place: Place,
        read: impl FnOnce(&mut Reader) -> Outcome<T>,
    ) -> Outcome<(T, usize)> {
        let mut reader = Reader { vm, draft: self, place, nested: Vec::new() };
        let result = read(&mut reader)?;
        let nested = reader.nested;
        self.add_statements(block, position, &nested);
        Ok((result, position + nested.len()))
    }

    fn add_statements(&mut self, block: Block, position: usize, vars: &[Var]) {
        for &var in vars.iter() {
            self.homes[var] = Some(block);
        }
        self.ir.blocks[block].statements.splice(position..position, vars.iter().copied());
    }

    pub(super) fn set(&mut self, vm: &Vm, var: Var, code: Value) -> Outcome<()> {
        let at = self.locate_statement(vm, var)?;
        let ((op, args), _) = self.read_into(vm, at, self.ir.vars[var].place, |reader| reader.statement(code))?;
        self.ir.replace(var, op, &args);
        Ok(())
    }

    pub(super) fn insert_beside(&mut self, vm: &Vm, anchor: Var, after: bool, code: Value) -> Outcome<Var> {
        let (block, position) = self.locate(vm, anchor)?;
        let place = self.place_near(block, position.unwrap_or(0));
        self.insert(vm, (block, position.map_or(0, |position| position + usize::from(after))), place, code)
    }

    pub(super) fn push(&mut self, vm: &Vm, block: Block, at_end: bool, code: Value) -> Outcome<Var> {
        let position = if at_end { self.ir.blocks[block].statements.len() } else { 0 };
        self.insert(vm, (block, position), self.place_near(block, position), code)
    }

    fn insert(&mut self, vm: &Vm, (block, position): (Block, usize), place: Place, code: Value) -> Outcome<Var> {
        // Nothing may come before a handler has caught its exception.
        let at = (block, catch_position(&self.ir, block).map_or(position, |catch| position.max(catch + 1)));
        let ((op, args), position) = self.read_into(vm, at, place, |reader| reader.statement(code))?;
        let var = self.ir.make(op, &args, place);
        self.add_statements(block, position, &[var]);
        Ok(var)
    }

    pub(super) fn delete(&mut self, vm: &Vm, var: Var) -> Outcome<()> {
        let (block, position) = self.locate_statement(vm, var)?;
        self.ir.blocks[block].statements.remove(position);
        self.homes[var] = None;
        Ok(())
    }

    /// Changes every use of `old`, except those in the statement that `code` names.
    pub(super) fn replace_uses(&mut self, vm: &Vm, old: Var, code: Value) -> Outcome<()> {
        let mut reader = Reader { vm, draft: self, place: Place::NONE, nested: Vec::new() };
        let new = reader.operand(code)?;
        if !reader.nested.is_empty() {
            return Err(invalid(vm, "`replace!` takes a variable or a constant: insert the statement first"));
        }
        let spared = new.var().map(|var| (var, self.ir.vars[var].args.clone()));
        self.substitute(old, new);
        if let Some((var, args)) = spared {
            self.ir.vars[var].args = args;
        }
        Ok(())
    }

    pub(super) fn substitute(&mut self, old: Var, new: Operand) {
        let change = |operand: &mut Operand| *operand = if *operand == old.into() { new } else { *operand };
        self.ir.for_each_operand(change);
        for guard in self.guards.values_mut().flatten() {
            std::iter::once(&mut guard.condition).chain(&mut guard.edge.args).for_each(change);
        }
    }

    /// Reads operands of a block's exit.
    fn exit_operands(&mut self, vm: &Vm, block: Block, code: &[Value]) -> Outcome<(Vec<Operand>, Place)> {
        let end = self.ir.blocks[block].statements.len();
        let place = self.place_near(block, end);
        Ok((self.read_into(vm, (block, end), place, |reader| reader.operands(code))?.0.into_vec(), place))
    }

    /// The target need not exist yet. `code` is the condition or `nothing`, and then the arguments.
    pub(super) fn branch(&mut self, vm: &Vm, block: Block, target: Value, code: &[Value]) -> Outcome<()> {
        let refusal = || invalid(vm, format!("there can be no block {}", vm.brief_text(target)));
        let target = numbered(target, i32::MAX as usize).ok_or_else(refusal)?;
        let (mut args, place) = self.exit_operands(vm, block, code)?;
        match args.remove(0) {
            _ if code[0] == Value::NOTHING => self.ir.finish(block, Exit::Jump(Edge { target, args }), place),
            condition => self.guards[block].push(Guard { condition, edge: Edge { target, args }, place }),
        }
        Ok(())
    }

    pub(super) fn set_return(&mut self, vm: &Vm, block: Block, code: Value) -> Outcome<()> {
        if self.is_block() {
            return Err(invalid(vm, "the body of a `@with` cannot be given a return: test for it with `isblock`"));
        }
        let (value, place) = self.exit_operands(vm, block, &[code])?;
        self.ir.finish(block, Exit::Return(value[0]), place);
        Ok(())
    }

    /// Whether a statement, a branch or a return has the variable as an operand.
    pub(super) fn is_used(&self, var: Var) -> bool {
        let in_guard = |guard: &Guard| guard.condition == var.into() || guard.edge.args.contains(&var.into());
        self.ir.use_counts()[var] > 0 || self.guards.values().flatten().any(in_guard)
    }

    pub(super) fn edges(&self, block: Block) -> impl Iterator<Item = (&Edge, Option<Operand>, Place)> {
        let data = &self.ir.blocks[block];
        let guarded = self.guards[block].iter().map(|guard| (&guard.edge, Some(guard.condition), guard.place));
        guarded.chain(data.exit.edges().map(|edge| (edge, None, data.exit_place)))
    }
}
