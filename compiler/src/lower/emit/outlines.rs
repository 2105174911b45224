//! The body of a `@with` or `@without` becomes the one method of a function of its own, so that it can be specialized
//! on the overlays. Yet it is no scope and no function, so it takes the variables that it uses as arguments.
//!
//! In general it returns a tuple: which way out it took, if it has several; its value; and the variables that it has
//! assigned. If the value is all there is, it returns just that.

use std::rc::Rc;

use fourtrack_lang::Span;
use fourtrack_runtime::ir::{Block, Exit, Op, Operand, Operands, Origin, OriginKind};
use fourtrack_runtime::primitives::{GETFIELD, HANDLING_DEPTH, IDENTICAL, TUPLE};
use fourtrack_runtime::{Body, Method, Outcome, Type, Value};

use super::control::Destination;
use super::{FunctionLowering, Marking, NOTHING, UNSET, Want, finish};
use crate::lower::tree::*;

fn number(index: usize) -> Operand {
    Operand::Const(Value::int(index as i64))
}

impl FunctionLowering<'_> {
    pub(super) fn with_block(
        &mut self,
        overlay: Option<TermId>,
        body: TermId,
        id: OutlineId,
        span: Span,
    ) -> Outcome<Operand> {
        let overlay = overlay.map(|overlay| self.value(overlay)).transpose()?;
        let outline = &self.unit.outlines[id];
        if self.block.is_none() {
            return Ok(NOTHING);
        }
        let mut inner = FunctionLowering::new(self.vm, self.unit, Origin { kind: OriginKind::Block, ..self.ir.origin });
        inner.is_top_level = self.is_top_level;
        inner.is_covered = self.is_covered || self.handler.is_some();
        inner.has_labels = self.has_labels;
        inner.marking = self.marking.as_ref().map(Marking::for_outline);
        let ways_out = inner.outlined_body(body, outline, span)?;
        let changes_world = inner.changes_world;
        self.ir.has_plain_powers |= inner.ir.has_plain_powers;

        let mut args: Operands = overlay.into_iter().chain([inner.into_function(span)?]).collect();
        args.extend(outline.inputs.iter().map(|&input| self.share(input, span)));
        let depth =
            if ways_out.contains(&Destination::Handler) { self.primitive(&HANDLING_DEPTH, &[], span) } else { NOTHING };
        let result = self.push(if overlay.is_some() { Op::With } else { Op::Without }, &args, span);
        if changes_world {
            self.in_latest_world(result);
        }
        self.unpack(result, &ways_out, outline, depth, span)
    }

    /// Returns the ways out, in the order of their numbers.
    fn outlined_body(&mut self, body: TermId, outline: &Outline, span: Span) -> Outcome<Vec<Destination>> {
        self.departures = Some(Vec::new());
        self.ir.add_param(Block::ENTRY, None);
        let params: Operands = outline
            .inputs
            .iter()
            .map(|&input| self.ir.add_param(Block::ENTRY, self.source_name(input)).into())
            .collect();
        for (&input, &param) in outline.inputs.iter().zip(&params) {
            self.adopt(input, param);
        }
        for &output in &outline.outputs {
            let value = self.share(output, span);
            self.create(output, value);
        }
        for &variable in outline.private.iter() {
            self.create(variable, UNSET);
        }

        if self.is_covered && !outline.outputs.is_empty() {
            let covered = self.covered(body, Want::Value, None, span)?;
            self.leave(Destination::Onward, covered.value, span)?;
            self.catch(&covered);
            self.leave(Destination::Handler, NOTHING, span)?;
        } else {
            let value = self.value(body)?;
            self.leave(Destination::Onward, value, span)?;
        }

        let departures = self.departures.take().unwrap_or_default();
        let mut ways_out = Vec::new();
        for &(_, destination, _) in &departures {
            ways_out.extend((!ways_out.contains(&destination)).then_some(destination));
        }
        for (block, destination, value) in departures {
            self.block = Some(block);
            let way = ways_out.iter().position(|&way| way == destination).filter(|_| ways_out.len() > 1);
            let mut items: Operands = way.map(number).into_iter().chain([value]).collect();
            items.extend(outline.outputs.iter().map(|&output| self.share(output, span)));
            let result = if items.len() == 1 { value } else { self.primitive(&TUPLE, &items, span) };
            self.end(Exit::Return(result), span);
        }
        Ok(ways_out)
    }

    fn into_function(self, span: Span) -> Outcome<Operand> {
        let vm = self.vm;
        let Origin { name, module, .. } = self.ir.origin;
        let function = vm.new_function(name, module);
        let mut params = vec![Type::ANY; self.ir.params().len()];
        params[0] = function.ty();
        let signature = vm.types.signature(&[], &params);
        let body = Body::Lowered(Rc::new(finish(vm, self.ir)?));
        vm.add_ageless_method(Method { span, primitive: false, ..Method::native(name, module, signature, body) });
        Ok(Operand::Const(function))
    }

    /// Takes over the block's assignments, and goes on where it meant to.
    fn unpack(
        &mut self,
        result: Operand,
        ways_out: &[Destination],
        outline: &Outline,
        depth: Operand,
        span: Span,
    ) -> Outcome<Operand> {
        let numbered = usize::from(ways_out.len() > 1);
        let items: Operands = match numbered + 1 + outline.outputs.len() {
            1 => Operands::from_elem(result, 1),
            count => (1..=count).map(|index| self.primitive(&GETFIELD, &[result, number(index)], span)).collect(),
        };
        let value = items[numbered];
        for (&output, &item) in outline.outputs.iter().zip(&items[numbered + 1..]) {
            self.overwrite(output, item, span);
        }

        let mut jumps: Vec<_> = ways_out.iter().copied().enumerate().collect();
        jumps.sort_by_key(|&(_, way)| way == Destination::Onward);
        for (position, &(index, way)) in jumps.iter().enumerate() {
            let mut taken = None;
            let mut others = None;
            if position + 1 < jumps.len() {
                let is_taken = self.primitive(&IDENTICAL, &[items[0], number(index)], span);
                self.branch(is_taken, &mut taken, &mut others, span);
                self.start(taken);
            }
            match way {
                Destination::Onward => return Ok(value),
                Destination::Handler => self.resume(depth, span),
                _ => self.leave(way, value, span)?,
            }
            self.start(others);
        }
        Ok(value)
    }
}
