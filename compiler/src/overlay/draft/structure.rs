//! Finding loops, and the edits that move whole blocks: copying some, and inlining a call.

use cranelift_entity::{EntityRef, SecondaryMap};
use fourtrack_runtime::ir::{self, Block, Cfg, Exit, Ir, Op, Operand, Var};
use fourtrack_runtime::{Outcome, Value};
use rustc_hash::FxHashSet;

use super::{Draft, invalid};
use crate::Vm;
use crate::code::splice;

impl Draft {
    /// The assembled IR, which analyses can only take if it is valid.
    fn verified(&self, vm: &Vm) -> Outcome<(Ir, Vec<Block>)> {
        let (ir, wholes) = self.assemble();
        ir::verify(&ir).map_err(|fault| invalid(vm, fault.to_string()))?;
        Ok((ir, wholes))
    }

    /// Goes on with other code, in which the numbers so far mean the same.
    fn adopt(&mut self, ir: Ir) {
        let Draft { ir, guards, homes, .. } = Draft::new(ir, None);
        self.ir = ir;
        self.guards = guards;
        self.homes = homes;
    }

    /// The blocks of each natural loop, its header first. A loop comes before those inside it.
    pub(super) fn loops(&self, vm: &Vm) -> Outcome<Vec<Vec<Block>>> {
        let ir = self.verified(vm)?.0;
        let cfg = Cfg::new(&ir);
        let mut loops = Vec::new();
        for &header in &cfg.order {
            let mut waiting: Vec<Block> =
                cfg.predecessors[header].iter().copied().filter(|&it| cfg.dominates(header, it)).collect();
            if waiting.is_empty() {
                continue;
            }
            let mut members = FxHashSet::from_iter([header]);
            while let Some(block) = waiting.pop() {
                if members.insert(block) {
                    waiting.extend(&cfg.predecessors[block]);
                }
            }
            loops.push(
                cfg.order.iter().copied().filter(|&it| members.contains(&it) && self.ir.blocks.is_valid(it)).collect(),
            );
        }
        Ok(loops)
    }

    /// For each block, its immediate dominator. The entry has none, and neither has a block that can't be reached.
    pub(super) fn dominators(&self, vm: &Vm) -> Outcome<Vec<Option<Block>>> {
        let (ir, wholes) = self.verified(vm)?;
        let cfg = Cfg::new(&ir);
        let whole = |block: Block| block.index().checked_sub(self.ir.blocks.len()).map_or(block, |at| wholes[at]);
        let mut dominators = vec![None; self.ir.blocks.len()];
        for (position, &block) in cfg.order.iter().enumerate().filter(|&(_, &block)| whole(block) == block) {
            let nearest = cfg.order[..position].iter().rev().find(|&&earlier| cfg.dominates(earlier, block));
            dominators[block.index()] = nearest.copied().map(whole);
        }
        Ok(dominators)
    }

    /// Moves a statement, those after it and the branches to a new block, to which the old one jumps.
    pub(super) fn split_before(&mut self, vm: &Vm, var: Var) -> Outcome<Block> {
        let (block, position) = self.locate_statement(vm, var)?;
        if super::catch_position(&self.ir, block).is_some_and(|catch| position <= catch) {
            return Err(invalid(vm, "a handler cannot be split before it has caught its exception"));
        }
        let rest = self.ir.add_block(self.ir.blocks[block].handler.clone());
        self.ir.blocks[rest].statements = self.ir.blocks[block].statements.split_off(position);
        for &moved in &self.ir.blocks[rest].statements {
            self.homes[moved] = Some(rest);
        }
        self.guards[rest] = std::mem::take(&mut self.guards[block]);
        let exit = std::mem::replace(&mut self.ir.blocks[block].exit, Exit::Jump(ir::Edge::to(rest)));
        self.ir.finish(rest, exit, self.ir.blocks[block].exit_place);
        Ok(rest)
    }

    /// Adds a copy of each block. Edges among them stay among the copies. What they define for other blocks goes
    /// through slots, so that it can come from either.
    pub(super) fn copy_blocks(&mut self, vm: &Vm, originals: &[Block]) -> Outcome<Vec<Block>> {
        let (mut ir, wholes) = self.verified(vm)?;
        let mut members: FxHashSet<Block> = originals.iter().copied().collect();
        if members.contains(&Block::ENTRY) || members.len() < originals.len() {
            return Err(invalid(vm, "the entry block cannot be copied, and no block twice at once"));
        }
        let parts = (self.ir.blocks.len()..).map(Block::new).zip(wholes).filter(|(_, whole)| members.contains(whole));
        let copied: Vec<Block> = originals.iter().copied().chain(parts.map(|(part, _)| part)).collect();
        members.extend(&copied);

        let mut escaping = Vec::new();
        for (_, data) in ir.blocks.iter().filter(|(block, _)| !members.contains(block)) {
            let in_statements = data.statements.iter().flat_map(|&var| &ir.vars[var].args);
            let operands = in_statements
                .chain(data.handler.iter().flat_map(|edge| &edge.args))
                .copied()
                .chain(data.exit.operands());
            escaping.extend(
                operands
                    .filter_map(Operand::var)
                    .filter(|&var| self.homes[var].is_some_and(|home| members.contains(&home))),
            );
        }
        escaping.sort_unstable();
        escaping.dedup();
        ir::demote_to_slots(&mut ir, &escaping);

        let renaming = duplicate(&mut ir, &copied);
        for (old, new) in renaming.vars.iter() {
            new.inspect(|&new| self.types.vars[new] = self.types.vars[old]);
        }
        self.adopt(ir);
        Ok(originals.iter().filter_map(|&block| renaming.blocks[block]).collect())
    }

    /// Puts the body of `callee`, which has a parameter for each operand, in place of a call.
    /// The call's variable goes on to stand for its result.
    pub(crate) fn inline(&mut self, vm: &Vm, call: Var, mut callee: Ir) -> Outcome<()> {
        let mut ir = self.verified(vm)?.0;
        let block = self.home(vm, call)?;
        let first_slot = self.ir.slots.len();
        let position = ir.blocks[block].statements.iter().position(|&var| var == call);
        let place = ir.vars[call].place;
        let first_block = self.ir.blocks.len();
        callee.compact();
        splice(vm, &mut ir, block, position.expect("a call is a statement"), &callee);
        // The call may run again, and must then find its variables unset.
        for slot in ir.slots.keys().skip(first_slot) {
            ir.push(block, Op::Store(slot), &[Operand::Const(Value::UNSET)], place);
        }
        self.adopt(ir);
        // A pattern can't see through a block's argument, so those that only one value comes to go.
        for added in self.ir.blocks.keys().skip(first_block) {
            let mut entering = self
                .ir
                .blocks
                .keys()
                .flat_map(|from| self.edges(from).map(move |(edge, ..)| (from, edge)))
                .filter(|(_, edge)| edge.target == added);
            let (Some((from, _)), None) = (entering.next(), entering.next()) else { continue };
            drop(entering);
            let Exit::Jump(edge) = &mut self.ir.blocks[from].exit else { continue };
            let args = if edge.target == added { std::mem::take(&mut edge.args) } else { continue };
            for (param, arg) in std::mem::take(&mut self.ir.blocks[added].params).into_iter().zip(args) {
                self.substitute(param, arg);
                self.ir.replace(param, Op::Copy, &[arg]);
                // The script may still hold the call's variable.
                self.homes[param] = (param == call).then_some(added);
                self.ir.blocks[added].statements.splice(..0, (param == call).then_some(call));
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Renaming {
    blocks: SecondaryMap<Block, Option<Block>>,
    vars: SecondaryMap<Var, Option<Var>>,
}

/// Adds copies of blocks. References to other blocks, and to their variables, stay as they are.
fn duplicate(ir: &mut Ir, blocks: &[Block]) -> Renaming {
    let mut renaming = Renaming::default();
    for &block in blocks {
        let mut data = ir.blocks[block].clone();
        for var in data.params.iter_mut().chain(&mut data.statements) {
            let copy = ir.vars.push(ir.vars[*var].clone());
            renaming.vars[std::mem::replace(var, copy)] = Some(copy);
        }
        renaming.blocks[block] = Some(ir.blocks.push(data));
    }
    let rename = |operand: &mut Operand| {
        *operand = operand.var().and_then(|var| renaming.vars[var]).map_or(*operand, Operand::Var)
    };
    for &copy in renaming.blocks.values().flatten() {
        let data = &mut ir.blocks[copy];
        for &var in data.statements.iter() {
            ir.vars[var].args.iter_mut().for_each(rename);
        }
        data.exit.for_each_operand(rename);
        data.handler.iter_mut().flat_map(|edge| &mut edge.args).for_each(rename);
        for edge in data.edges_mut() {
            edge.target = renaming.blocks[edge.target].unwrap_or(edge.target);
        }
    }
    renaming
}
