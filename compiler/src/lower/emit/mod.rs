//! Makes the IR of one function from its terms. Variables start out in slots, which [`finish`] turns into SSA values.

mod control;
mod exceptions;
mod marks;
mod outlines;
mod variables;

use std::rc::Rc;

use fourtrack_lang::Span;
use fourtrack_runtime::ir::{self, Block, Edge, Exit, Ir, Op, Operand, Operands, Origin, OriginKind, Reach};
use fourtrack_runtime::primitives::IS_DEFINED;
use fourtrack_runtime::{BindingId, Effects, Marks, Outcome, Primitive, Reservation, Symbol, Value};
use rustc_hash::FxHashMap;

use super::tree::*;
use crate::Vm;
use crate::toplevel::{self, DECLARE_FUNCTION, DECLARE_GLOBAL, DEFINE_CONSTANT, DEFINE_METHODS};
use control::{Destination, Enclosing};
use marks::Marking;
pub(crate) use marks::{PRIMITIVES as MARK_PRIMITIVES, SOURCE_MARK, drop_unused_marks};
use variables::Location;

/// Where a function finds the variables of the code around it.
#[derive(Clone, Copy)]
pub enum Environment<'a> {
    /// In the fields of its first parameter.
    Closure(ClosureId),
    /// They had these values, or these boxes, when it was defined.
    Values(&'a [(VariableId, Value)]),
}

/// Compacting the IR copies it.
const BYTES_PER_STATEMENT: usize = 2 * size_of::<ir::Statement>();
const BYTES_PER_BLOCK: usize = 2 * size_of::<ir::BlockData>();

const NOTHING: Operand = Operand::Const(Value::NOTHING);
const UNSET: Operand = Operand::Const(Value::UNSET);

pub fn emit(vm: &Vm, unit: &Rc<Unit>, id: FunctionId, environment: Environment, marks: Marks) -> Outcome<Ir> {
    let function = &unit.functions[id];
    let kind = if id == TOP_LEVEL { OriginKind::TopLevel } else { OriginKind::Method };
    let mut emitter = FunctionLowering::new(vm, unit, Origin { name: function.name, module: unit.module, kind });
    emitter.is_top_level = id == TOP_LEVEL;
    emitter.has_labels = function.has_labels;
    emitter.marking = (marks == Marks::With).then(Marking::default);
    emitter.receive_parameters(function, environment);
    emitter.lower(function.body, Want::Return)?;
    finish(vm, emitter.ir)
}

/// Turns an IR's slots into SSA values.
pub fn finish(vm: &Vm, mut ir: Ir) -> Outcome<Ir> {
    if ir.blocks.len() > 1 || !ir.slots.is_empty() {
        ir::promote_slots(vm.limits(), &mut ir, false)?;
    }
    if cfg!(debug_assertions)
        && let Err(fault) = ir::verify(&ir)
    {
        return Err(vm.internal_error(format!("lowering made invalid IR: {fault}\n{}", ir::print(vm, &ir, &ir::Plain))));
    }
    Ok(ir)
}

/// What becomes of a term's value.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Value,
    Effect,
    Return,
}

struct FunctionLowering<'a> {
    vm: &'a Vm,
    unit: &'a Rc<Unit>,
    ir: Ir,
    memory: Reservation<'a>,
    /// `None` in code that can't be reached, for which nothing is emitted.
    block: Option<Block>,
    handler: Option<Block>,
    locations: FxHashMap<VariableId, Location>,
    /// The loops and `try` blocks around the code at hand, innermost last.
    enclosing: Vec<Enclosing>,
    labels: FxHashMap<Symbol, Block>,
    /// In an outlined block: the open blocks that leave it.
    departures: Option<Vec<(Block, Destination, Operand)>>,
    has_labels: bool,
    is_top_level: bool,
    /// The function around this outlined block may catch what the block throws.
    is_covered: bool,
    changes_world: bool,
    marking: Option<Marking>,
}

impl<'a> FunctionLowering<'a> {
    fn new(vm: &'a Vm, unit: &'a Rc<Unit>, origin: Origin) -> FunctionLowering<'a> {
        FunctionLowering {
            vm,
            unit,
            ir: Ir::new(origin),
            memory: vm.limits().reservation(),
            block: Some(Block::ENTRY),
            handler: None,
            locations: FxHashMap::default(),
            enclosing: Vec::new(),
            labels: FxHashMap::default(),
            departures: None,
            has_labels: false,
            is_top_level: false,
            is_covered: false,
            changes_world: false,
            marking: None,
        }
    }

    fn value(&mut self, id: TermId) -> Outcome<Operand> {
        self.lower(id, Want::Value)
    }

    fn values(&mut self, terms: &[TermId]) -> Outcome<Operands> {
        terms.iter().map(|&term| self.value(term)).collect()
    }

    fn effects(&mut self, terms: &[TermId]) -> Outcome<()> {
        terms.iter().try_for_each(|&term| self.lower(term, Want::Effect).map(drop))
    }

    fn lower(&mut self, id: TermId, want: Want) -> Outcome<Operand> {
        self.vm.check_stack()?;
        self.memory.grow_to(BYTES_PER_STATEMENT * self.ir.vars.len() + BYTES_PER_BLOCK * self.ir.blocks.len())?;
        let unit = self.unit;
        let span = self.unit.span(id);
        // A `while` loop has its mark in its header.
        if !matches!(unit.term(id), Term::While { .. }) {
            self.mark(id);
        }
        let value = match *unit.term(id) {
            Term::Sequence(ref terms) => {
                let (&last, earlier) = terms.split_last().expect("a sequence has terms");
                self.effects(earlier)?;
                return self.lower(last, want);
            }
            Term::Scope(scope, body) => {
                return self.in_scope(|emitter| {
                    for &local in unit.scopes[scope].locals.iter() {
                        emitter.create(local, UNSET);
                    }
                    emitter.lower(body, want)
                });
            }
            Term::If(condition, then, otherwise) => return self.conditional(condition, [then, otherwise], want, span),
            Term::TryCatch { body, exception, handler, otherwise } => {
                return self.try_catch(body, exception, handler, otherwise, want, span);
            }
            Term::TryFinally { body, cleanup } => self.try_finally(body, cleanup, span)?,
            Term::Primitive(primitive, ref args) if want == Want::Effect && primitive.effects == Effects::Pure => {
                self.effects(args).map(|()| NOTHING)?
            }
            Term::Get { sure: true, .. } if want == Want::Effect => NOTHING,
            Term::While { id: name, condition, body } => {
                self.while_loop(id, name, condition, body).map(|()| NOTHING)?
            }
            Term::For { id: name, items, item, body } => {
                self.for_loop(id, name, items, item, body).map(|()| NOTHING)?
            }
            Term::Break(id) => self.leave(Destination::Break(id), NOTHING, span).map(|()| NOTHING)?,
            Term::Continue(id) => self.leave(Destination::Continue(id), NOTHING, span).map(|()| NOTHING)?,
            Term::Return(value) => return self.lower(value, Want::Return),
            Term::Label(label) => self.label(label, span),
            Term::Goto(label, tries) => self.goto(label, tries, span).map(|()| NOTHING)?,
            Term::With { overlay, body, outline } => self.with_block(overlay, body, outline, span)?,
            ref term => self.operation(term, span)?,
        };
        if want == Want::Return {
            self.leave(Destination::Return, value, span)?;
        }
        Ok(value)
    }

    /// The terms that have no control flow of their own.
    fn operation(&mut self, term: &Term, span: Span) -> Outcome<Operand> {
        let vm = self.vm;
        Ok(match *term {
            Term::Const(value) => self.constant(value),
            Term::Library(name) => Operand::Const(vm.base(name)?),
            Term::Get { name: Name::Local(variable), sure } => self.read(variable, sure, span)?,
            Term::Get { name: Name::Global(binding), .. } => self.push(Op::Global(binding), &[], span),
            Term::Set(Name::Local(variable), value) => {
                let value = self.value(value)?;
                self.write(variable, value, span).map(|()| value)?
            }
            Term::Set(Name::Global(binding), value) => {
                let value = self.value(value)?;
                self.push(Op::SetGlobal(binding), &[value], span);
                value
            }
            Term::IsDefined(Name::Local(variable)) => self.is_assigned(variable, span),
            Term::IsDefined(Name::Global(binding)) => self.on_global(&IS_DEFINED, binding, None, span),
            Term::Call { sight, ref args, ref passing } => {
                let reach = self.reach(sight, args[0]);
                let is_chain = passing.is_none() && self.is_chain(args);
                let args = self.values(args)?;
                match reach {
                    // The methods for three and more terms show their arithmetic, which here is the library's own.
                    Reach::Quiet if is_chain => args[2..]
                        .iter()
                        .fold(args[1], |so_far, &term| self.push(Op::call(reach), &[args[0], so_far, term], span)),
                    _ => self.push(Op::Call { reach, passing: passing.clone() }, &args, span),
                }
            }
            Term::Primitive(primitive, ref args) => {
                self.values(args).map(|args| self.primitive(primitive, &args, span))?
            }
            Term::Power(function, exponent) => self.power(function, exponent, span)?,
            Term::Keywords => self.push(Op::Keywords, &[], span),
            Term::Closure(closure) => self.closure(closure, span)?,
            Term::Defining(inner) => self.value(inner).map(|value| self.in_latest_world(value))?,
            Term::Define(id)
                if self.unit.closure_of(id).is_some() && self.unit.definitions[id].signature_inputs.is_empty() =>
            {
                NOTHING
            }
            Term::Define(definition) => {
                let args = self.definition_arguments(definition, span)?;
                let function = self.primitive(&DEFINE_METHODS, &args, span);
                self.in_latest_world(function)
            }
            Term::DeclareFunction(Name::Global(binding)) => {
                let function = self.on_global(&DECLARE_FUNCTION, binding, None, span);
                self.in_latest_world(function)
            }
            Term::Constant(Name::Global(binding), value) => {
                self.value(value).map(|value| self.on_global(&DEFINE_CONSTANT, binding, Some(value), span))?
            }
            Term::DeclareType(Name::Global(binding), ty) => {
                let declared = self.value(ty).map(|ty| self.on_global(&DECLARE_GLOBAL, binding, Some(ty), span))?;
                self.in_latest_world(declared)
            }
            _ => return Err(vm.internal_error("lowering has left a name unresolved".into())),
        })
    }

    fn power(&mut self, function: TermId, exponent: i64, span: Span) -> Outcome<Operand> {
        let function = self.value(function)?;
        if !self.vm.extends_literal_pow()? {
            self.ir.has_plain_powers = true;
            return Ok(function);
        }
        let exponent = self.vm.call(&[self.vm.base("Val")?, Value::int(exponent)])?;
        let [detour, exponent] = [self.vm.base("LiteralPower")?, exponent].map(Operand::Const);
        Ok(self.push(Op::Call { reach: Reach::Quiet, passing: None }, &[detour, function, exponent], span))
    }

    fn reach(&self, sight: Sight, callee: TermId) -> Reach {
        match sight {
            Sight::Plumbing => Reach::Quiet,
            Sight::Spelled if self.vm.properties(self.unit.module).is_quiet && !self.was_passed_in(callee) => {
                Reach::Quiet
            }
            Sight::Spelled | Sight::Shown => Reach::Seen,
        }
    }

    /// Whether a call is a sum or a product of three or more terms.
    fn is_chain(&self, args: &[TermId]) -> bool {
        let &Term::Get { name: Name::Global(binding), .. } = self.unit.term(args[0]) else { return false };
        args.len() > 3 && matches!(self.vm.text(self.vm.binding(binding).name), "+" | "*")
    }

    /// Whether a callee is held by a variable, or by a field or an element of one.
    fn was_passed_in(&self, mut callee: TermId) -> bool {
        loop {
            callee = match *self.unit.term(callee) {
                Term::Get { name: Name::Local(variable), .. } => {
                    let variable = &self.unit.variables[variable];
                    return variable.role != Role::StaticParameter && variable.closure.is_none();
                }
                Term::Sequence(ref terms) => terms[terms.len() - 1],
                Term::Call { ref args, .. } => match args[..] {
                    [function, holder, ..]
                        if matches!(self.unit.term(function), Term::Library("getproperty" | "getindex")) =>
                    {
                        holder
                    }
                    _ => return false,
                },
                _ => return false,
            };
        }
    }

    fn definition_arguments(&mut self, id: DefinitionId, span: Span) -> Outcome<Operands> {
        let definition = &self.unit.definitions[id];
        let mut args = Operands::from_elem(self.constant(toplevel::methods_handle(self.vm, self.unit, id)), 1);
        for &input in &definition.signature_inputs {
            args.push(self.read(input, false, span)?);
        }
        args.extend(definition.captures.iter().map(|&variable| self.share(variable, span)));
        Ok(args)
    }

    /// Runs a primitive that takes a module and a name.
    fn on_global(
        &mut self,
        primitive: &'static Primitive,
        binding: BindingId,
        more: Option<Operand>,
        span: Span,
    ) -> Operand {
        let binding = self.vm.binding(binding);
        let global = [Value::module(binding.module), Value::symbol(binding.name)].map(Operand::Const);
        self.primitive(primitive, &global.into_iter().chain(more).collect::<Operands>(), span)
    }

    fn in_latest_world(&mut self, value: Operand) -> Operand {
        if self.is_top_level {
            self.changes_world = true;
            self.push(Op::LatestWorld, &[], Span::NONE);
        }
        value
    }

    fn constant(&self, value: Value) -> Operand {
        self.ir.constant(self.vm, value)
    }

    fn push(&mut self, op: Op, args: &[Operand], span: Span) -> Operand {
        self.block.map_or(NOTHING, |block| self.ir.push(block, op, args, span).into())
    }

    fn primitive(&mut self, primitive: &'static Primitive, args: &[Operand], span: Span) -> Operand {
        self.push(Op::Primitive(primitive), args, span)
    }

    /// Calls a function of `Base` on lowering's own behalf.
    fn library_call(&mut self, reach: Reach, function: &str, args: &[Operand], span: Span) -> Outcome<Operand> {
        let args: Operands =
            [Operand::Const(self.vm.base(function)?)].into_iter().chain(args.iter().copied()).collect();
        Ok(self.push(Op::call(reach), &args, span))
    }

    /// Ends the current block.
    fn end(&mut self, exit: Exit, span: Span) {
        if let Some(block) = self.block.take() {
            self.ir.finish(block, exit, span);
        }
    }

    /// Goes on in `block`, under the current handler. There is none if nothing has jumped there.
    fn start(&mut self, block: Option<Block>) {
        self.block = block;
        if let Some(block) = block {
            self.ir.blocks[block].handler = self.handler.map(Edge::to);
        }
    }
}
