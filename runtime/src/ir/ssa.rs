//! Moves variables between slots and SSA form.
//!
//! Promotion finds where each slot is live, gives it a parameter in each of those blocks that several edges enter,
//! and then drops the parameters that only ever get one value. The cost is the total length of the live ranges.
//! Demoting and promoting again is how a pass repairs SSA after it has added edges.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Block, Cfg, Edge, Exit, Ir, Op, Operand, Slot, Statement, Var};
use crate::limits::Limits;
use crate::{Outcome, Reservation, Value};

type LiveSlots = SecondaryMap<Block, Vec<Slot>>;

const UNSET: Operand = Operand::Const(Value::UNSET);

/// A slot that is live at a block costs an entry in a list. At a join it costs a parameter and its arguments.
const BYTES_PER_LIVE_SLOT: usize = 2 * size_of::<Slot>() + size_of::<Operand>();
const BYTES_PER_PARAMETER: usize = 2 * size_of::<Statement>();

/// Replaces slots by SSA values, drops the `Defined` checks that can't fail, and compacts the IR.
///
/// A slot that is stored to in a `try` and read after a throw is promoted only `across_handlers`. That ends a block
/// at each such store, so that the edge to the handler can carry the value.
pub fn promote_slots(limits: Limits, ir: &mut Ir, across_handlers: bool) -> Outcome<()> {
    let mut memory = limits.reservation();
    if !ir.slots.is_empty() {
        if across_handlers {
            split_after_covered_stores(ir);
        }
        let cfg = Cfg::new(ir);
        let (live_in, kept) = live_slots(ir, &cfg, across_handlers, &mut memory)?;
        rename(ir, &cfg, &live_in, &kept);
    }
    ir.compact();
    let changed = drop_redundant_params(ir);
    if drop_needless_checks(ir) || changed {
        ir.compact();
    }
    drop_unused_slots(ir);
    Ok(())
}

/// Passes these values through slots to their uses in other blocks, and returns the slots.
pub fn demote_to_slots(ir: &mut Ir, vars: &[Var]) -> Vec<Slot> {
    let slots: Vec<Slot> = vars.iter().map(|&var| ir.slots.push(ir.vars[var].name)).collect();
    let slot_of: FxHashMap<Var, Slot> = vars.iter().copied().zip(slots.iter().copied()).collect();
    for block in ir.blocks.keys() {
        let params = ir.blocks[block].params.clone();
        let old = std::mem::take(&mut ir.blocks[block].statements);
        let mut local: FxHashMap<Var, Var> = FxHashMap::default();
        let defined = |ir: &mut Ir, local: &mut FxHashMap<Var, Var>, var: Var| {
            if let Some(&slot) = slot_of.get(&var) {
                ir.push(block, Op::Store(slot), &[var.into()], ir.vars[var].place);
                local.insert(var, var);
            }
        };
        let reload = |ir: &mut Ir, local: &mut FxHashMap<Var, Var>, operand: &mut Operand| {
            if let Some((var, &slot)) = operand.var().and_then(|var| Some((var, slot_of.get(&var)?))) {
                let place = ir.vars[var].place;
                *operand = (*local.entry(var).or_insert_with(|| ir.push(block, Op::Load(slot), &[], place))).into();
            }
        };
        for param in params {
            defined(ir, &mut local, param);
        }
        // These loads stand before anything can throw, and promotion replaces them by values from before the block.
        let mut handler = ir.blocks[block].handler.take();
        for arg in handler.iter_mut().flat_map(|edge| &mut edge.args) {
            reload(ir, &mut local, arg);
        }
        for var in old {
            let mut args = std::mem::take(&mut ir.vars[var].args);
            for arg in args.iter_mut() {
                reload(ir, &mut local, arg);
            }
            ir.vars[var].args = args;
            ir.blocks[block].statements.push(var);
            defined(ir, &mut local, var);
        }
        let mut exit = std::mem::replace(&mut ir.blocks[block].exit, Exit::Open);
        exit.for_each_operand(|operand| reload(ir, &mut local, operand));
        ir.blocks[block].exit = exit;
        ir.blocks[block].handler = handler;
    }
    slots
}

fn split_after_covered_stores(ir: &mut Ir) {
    for first in ir.blocks.keys() {
        let Some(handler) = ir.blocks[first].handler.clone() else { continue };
        let statements = std::mem::take(&mut ir.blocks[first].statements);
        let mut block = first;
        let mut stored = false;
        for var in statements {
            let op = &ir.vars[var].op;
            let stores = matches!(op, Op::Store(_));
            let harmless = matches!(op, Op::Store(_) | Op::Load(_) | Op::Copy);
            if stored && !harmless {
                block = continue_in_new_block(ir, block, &handler);
            }
            stored = stores || stored && harmless;
            ir.blocks[block].statements.push(var);
        }
        // The exit may throw too: a condition may be no `Bool`.
        if stored && matches!(ir.blocks[block].exit, Exit::Branch { .. }) {
            continue_in_new_block(ir, block, &handler);
        }
    }
}

fn continue_in_new_block(ir: &mut Ir, block: Block, handler: &Edge) -> Block {
    let next = ir.add_block(Some(handler.clone()));
    let exit = std::mem::replace(&mut ir.blocks[block].exit, Exit::Jump(Edge::to(next)));
    ir.finish(next, exit, ir.blocks[block].exit_place);
    next
}

/// The slots that are live at the start of each block, and those that must stay slots.
fn live_slots(
    ir: &Ir,
    cfg: &Cfg,
    across_handlers: bool,
    memory: &mut Reservation,
) -> Outcome<(LiveSlots, SecondaryMap<Slot, bool>)> {
    let mut stored_in: SecondaryMap<Slot, Vec<Block>> = SecondaryMap::new();
    let mut read_first_in: SecondaryMap<Slot, Vec<Block>> = SecondaryMap::new();
    for &block in &cfg.order {
        for &var in &ir.blocks[block].statements {
            match ir.vars[var].op {
                Op::Store(slot) => stored_in[slot].push(block),
                Op::Load(slot) if stored_in[slot].last() != Some(&block) => read_first_in[slot].push(block),
                _ => {}
            }
        }
    }
    let mut live_in = SecondaryMap::<Block, Vec<Slot>>::new();
    let mut kept = SecondaryMap::new();
    let mut stores: SecondaryMap<Block, Option<Slot>> = SecondaryMap::new();
    for slot in ir.slots.keys() {
        for &block in stored_in[slot].iter() {
            stores[block] = Some(slot);
        }
        let mut waiting = std::mem::take(&mut read_first_in[slot]);
        let mut bytes = 0;
        while let Some(block) = waiting.pop() {
            if live_in[block].last() == Some(&slot) {
                continue;
            }
            live_in[block].push(slot);
            let edges = cfg.predecessors[block].len();
            bytes += BYTES_PER_LIVE_SLOT * edges + if edges > 1 { BYTES_PER_PARAMETER } else { 0 };
            for &from in &cfg.predecessors[block] {
                let throws_here = ir.blocks[from].handler.as_ref().is_some_and(|edge| edge.target == block);
                let stored = stores[from] == Some(slot);
                kept[slot] |= throws_here && stored && !across_handlers;
                if throws_here || !stored {
                    waiting.push(from);
                }
            }
        }
        memory.grow(bytes)?;
    }
    Ok((live_in, kept))
}

fn rename(ir: &mut Ir, cfg: &Cfg, live_in: &LiveSlots, kept: &SecondaryMap<Slot, bool>) {
    let promoted = |block: Block| live_in[block].iter().copied().filter(|&slot| !kept[slot]);
    let is_join = |block: Block| cfg.predecessors[block].len() > 1;
    let mut incoming: SecondaryMap<Block, Vec<Operand>> = SecondaryMap::new();
    let mut current = vec![UNSET; ir.slots.len()];
    for &block in &cfg.order {
        let mut handed = std::mem::take(&mut incoming[block]).into_iter();
        for slot in promoted(block) {
            let param = is_join(block).then(|| ir.add_param(block, ir.slots[slot]).into());
            current[slot.index()] = param.or_else(|| handed.next()).unwrap_or(UNSET);
        }
        let mut pass_along = |edge: &mut Edge, current: &[Operand]| {
            let values = promoted(edge.target).map(|slot| current[slot.index()]);
            if is_join(edge.target) { edge.args.extend(values) } else { incoming[edge.target].extend(values) }
        };
        let data = &mut ir.blocks[block];
        for edge in data.handler.iter_mut() {
            pass_along(edge, &current);
        }
        data.statements.retain(|&var| match ir.vars[var].op {
            Op::Load(slot) if !kept[slot] => {
                ir.vars[var].op = Op::Copy;
                ir.vars[var].args = [current[slot.index()]][..].into();
                false
            }
            Op::Store(slot) if !kept[slot] => {
                let value = ir.vars[var].args[0];
                // Loads that came earlier are copies by now, and this keeps each chain of them one link long.
                current[slot.index()] = match value.var().map(|var| &ir.vars[var]) {
                    Some(copy) if matches!(copy.op, Op::Copy) => copy.args[0],
                    _ => value,
                };
                // A global may be folded away, so its assignment has a note instead.
                if let Some(stored) = value.var().filter(|&var| !matches!(ir.vars[var].op, Op::Global(_))) {
                    ir.vars[stored].name = ir.vars[stored].name.or(ir.slots[slot]);
                }
                false
            }
            _ => true,
        });
        for edge in data.exit.edges_mut() {
            pass_along(edge, &current);
        }
    }
}

/// Turns each parameter that gets only one value, besides itself, into a copy of it. All blocks must be reachable.
pub(super) fn drop_redundant_params(ir: &mut Ir) -> bool {
    let mut waiting: Vec<Var> = ir.blocks.values().skip(1).flat_map(|block| &block.params).copied().collect();
    if waiting.is_empty() {
        return false;
    }
    let is_param = |ir: &Ir, var: Var| matches!(ir.vars[var].op, Op::Param);
    let mut inputs: FxHashMap<Var, SmallVec<[Operand; 2]>> = FxHashMap::default();
    let mut users: FxHashMap<Var, SmallVec<[Var; 4]>> = FxHashMap::default();
    for edge in ir.blocks.values().flat_map(|block| block.edges()) {
        for (&param, &arg) in ir.blocks[edge.target].params.iter().zip(&edge.args) {
            let input = ir.source_of(arg);
            inputs.entry(param).or_default().push(input);
            if let Some(source) = input.var().filter(|&source| is_param(ir, source)) {
                users.entry(source).or_default().push(param);
            }
        }
    }
    waiting.reverse();
    let mut changed = false;
    while let Some(param) = waiting.pop() {
        let Some(inputs) = inputs.get_mut(&param).filter(|_| is_param(ir, param)) else { continue };
        let Some(value) = only_input(ir, param, inputs) else { continue };
        ir.replace(param, Op::Copy, &[value]);
        changed = true;
        // Those that got this parameter now get its value, which may leave them only one too.
        let mut affected = users.remove(&param).unwrap_or_default();
        affected.retain(|user| is_param(ir, *user));
        waiting.extend(&affected);
        if let Some(source) = value.var() {
            users.entry(source).or_default().extend(affected);
        }
    }
    if changed {
        ir.retain_params(is_param);
    }
    changed
}

/// The one value that a parameter gets, besides itself. The inputs that it looks at are replaced by their sources.
fn only_input(ir: &mut Ir, param: Var, inputs: &mut [Operand]) -> Option<Operand> {
    let mut only = None;
    for input in inputs {
        let source = ir.source_of(*input);
        // Nested loops make long chains of copies, which would be followed again and again.
        while let Some(copy) = input.var().filter(|_| *input != source) {
            *input = std::mem::replace(&mut ir.vars[copy].args[0], source);
        }
        if source != param.into() && *only.get_or_insert(source) != source {
            return None;
        }
    }
    only
}

/// Turns each `Defined` into a copy if `UNSET` can't reach it.
fn drop_needless_checks(ir: &mut Ir) -> bool {
    if !ir.statements().any(|(_, statement)| matches!(statement.op, Op::Defined(_))) {
        return false;
    }
    // Lowering checks the result of a call or a primitive only if that can be `UNSET`, as a box's contents can.
    let mut flows_to: SecondaryMap<Var, Vec<Var>> = SecondaryMap::new();
    let mut waiting: Vec<Var> = Vec::new();
    for edge in ir.blocks.values().flat_map(|block| block.edges()) {
        for (&param, &arg) in ir.blocks[edge.target].params.iter().zip(&edge.args) {
            match ir.source_of(arg) {
                Operand::Var(var) => flows_to[var].push(param),
                UNSET => waiting.push(param),
                Operand::Const(_) => {}
            }
        }
    }
    let opaque = ir.statements().filter(|(_, statement)| may_give_unset(&statement.op));
    waiting.extend(opaque.map(|(var, _)| var));
    if ir.origin.kind == super::OriginKind::Block {
        waiting.extend(ir.params());
    }
    let mut maybe_unset: SecondaryMap<Var, bool> = SecondaryMap::new();
    while let Some(var) = waiting.pop() {
        if !std::mem::replace(&mut maybe_unset[var], true) {
            waiting.extend(&flows_to[var]);
        }
    }
    let needless = |operand: Operand| operand != UNSET && operand.var().is_none_or(|var| !maybe_unset[var]);
    let checks =
        ir.statements().filter(|(_, st)| matches!(st.op, Op::Defined(_)) && needless(ir.source_of(st.args[0])));
    let checks: Vec<Var> = checks.map(|(var, _)| var).collect();
    for &check in checks.iter() {
        ir.vars[check].op = Op::Copy;
    }
    !checks.is_empty()
}

fn may_give_unset(op: &Op) -> bool {
    match op {
        Op::Load(_) | Op::StaticParam(_) | Op::Narrow(_) => true,
        Op::Primitive(primitive) => primitive.intrinsic == crate::Intrinsic::GetField,
        _ => false,
    }
}

fn drop_unused_slots(ir: &mut Ir) {
    let old = std::mem::take(&mut ir.slots);
    let mut renumbered: SecondaryMap<Slot, Option<Slot>> = SecondaryMap::new();
    for statement in ir.vars.values_mut() {
        if let Op::Load(slot) | Op::Store(slot) = &mut statement.op {
            *slot = *renumbered[*slot].get_or_insert_with(|| ir.slots.push(old[*slot]));
        }
    }
}

impl Ir {
    /// Removes the parameters that `keep` refuses, with the arguments for them. The entry's stay.
    pub fn retain_params(&mut self, keep: impl Fn(&Ir, Var) -> bool) {
        let mut kept: SecondaryMap<Block, Vec<bool>> = SecondaryMap::new();
        for (block, data) in self.blocks.iter().skip(1) {
            if data.params.iter().any(|&param| !keep(self, param)) {
                kept[block] = data.params.iter().map(|&param| keep(self, param)).collect();
            }
        }
        fn filter<T>(items: &mut Vec<T>, kept: &[bool]) {
            let mut kept = kept.iter();
            items.retain(|_| kept.next().copied().unwrap_or(true));
        }
        for (block, data) in self.blocks.iter_mut() {
            filter(&mut data.params, &kept[block]);
            for edge in data.edges_mut() {
                filter(&mut edge.args, &kept[edge.target]);
            }
        }
    }

    /// Compacts the IR, and drops the parameters that only ever get one value.
    pub fn tidy(&mut self) {
        self.compact();
        if drop_redundant_params(self) {
            self.compact();
        }
    }
}
