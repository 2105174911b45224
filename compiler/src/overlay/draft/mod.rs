//! An IR while a script holds it.
//!
//! Edits keep every index valid but may break the verifier's rules, so only [`Draft::finish`] gives code that may run.
//! A script's view has no hidden arguments, and no statement that the compiler would have to trust.

mod edit;
mod function;
mod primitives;
mod structure;
mod syntax;

use std::any::Any;
use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use cranelift_entity::{EntityRef, SecondaryMap};
use fourtrack_lang::Span;
use fourtrack_runtime::ir::{
    self, Annotations, Block, Edge, Exit, Fault, Ir, Op, Operand, OriginKind, Place, Reach, Var,
};
use fourtrack_runtime::metadata::{MetadataTracer, Traceable};
use fourtrack_runtime::primitives::CATCH;
use fourtrack_runtime::{ModuleId, Outcome, Param, Primitive, Returns, Thrown, Type, Value};

pub(crate) use function::generated_body;
pub(crate) use primitives::PRIMITIVES;

use super::Subject;
use crate::Vm;
use crate::overlay::Compiler;

#[derive(Clone)]
pub(crate) struct Draft {
    /// No block ends in `Exit::Branch`: its conditional branches are its guards.
    ir: Ir,
    guards: SecondaryMap<Block, Vec<Guard>>,
    /// The block that each variable stands in, unless it has been deleted.
    homes: SecondaryMap<Var, Option<Block>>,
    pub types: Typing,
    /// The code as it was handed out, while nobody has asked for its types. Many hooks never do.
    untyped: Option<Rc<Ir>>,
    /// The call that this is the code for, unless a script has made it from nothing.
    pub subject: Option<Subject>,
    /// The position in the stack of the overlay whose hook has it.
    pub owner: Option<u8>,
    /// It is the optimizer's output, which scripts can only look at.
    pub is_optimized: bool,
    /// The numbers of the remarks that the code is to raise when it starts.
    pub remarks: Vec<Value>,
}

impl Traceable for Draft {
    fn trace(&self, tracer: &mut MetadataTracer) {
        self.ir.trace(tracer);
        self.untyped.trace(tracer);
        for guard in self.guards.values().flatten() {
            guard.condition.trace(tracer);
            guard.edge.args.trace(tracer);
            guard.place.span.trace(tracer);
        }
        self.types.vars.values().for_each(|ty| ty.trace(tracer));
        self.types.result.trace(tracer);
        if let Some(subject) = &self.subject {
            subject.found.trace(tracer);
            subject.types.trace(tracer);
        }
    }
}

/// Traces the content of a handle, if it is a draft.
pub(crate) fn trace_draft(content: &dyn Any, tracer: &mut MetadataTracer) {
    let Some(cell) = content.downcast_ref::<DraftCell>() else { return };
    let draft = cell.take();
    draft.as_ref().inspect(|draft| draft.trace(tracer));
    cell.set(draft);
}

/// A branch that is taken unless its condition holds.
#[derive(Clone)]
struct Guard {
    condition: Operand,
    edge: Edge,
    place: Place,
}

/// What is known about the types in an IR. Nothing relies on it.
#[derive(Clone, Default)]
pub(crate) struct Typing {
    pub vars: SecondaryMap<Var, Option<Type>>,
    pub result: Option<Type>,
}

impl Annotations for Draft {
    fn type_of(&self, var: Var) -> Option<Type> {
        self.types.vars[var]
    }

    fn is_bound(&self) -> bool {
        self.is_optimized
    }
}

/// What the compiler allows in the code that it takes back from a script.
#[derive(Clone, Copy, Default)]
pub(crate) struct Allowed {
    /// How many overlays are active, to whose hooks the code may make calls.
    pub overlays: usize,
    pub changing_world: bool,
}

/// What the handle of an `IR` owns. It is empty while a primitive has the draft open.
type DraftCell = Cell<Option<Box<Draft>>>;

/// A draft that a primitive has taken from its `IR`, and gives back when this is dropped.
pub(crate) struct OpenDraft {
    draft: Option<Box<Draft>>,
    cell: Rc<DraftCell>,
}

impl Deref for OpenDraft {
    type Target = Draft;

    fn deref(&self) -> &Draft {
        self.draft.as_ref().expect("only dropping takes the draft")
    }
}

impl DerefMut for OpenDraft {
    fn deref_mut(&mut self) -> &mut Draft {
        self.draft.as_mut().expect("only dropping takes the draft")
    }
}

impl Drop for OpenDraft {
    fn drop(&mut self) {
        self.cell.set(self.draft.take());
    }
}

impl Draft {
    pub fn new(mut ir: Ir, subject: Option<Subject>) -> Draft {
        let mut guards = SecondaryMap::<Block, Vec<Guard>>::new();
        let mut homes = SecondaryMap::new();
        for (block, data) in ir.blocks.iter_mut() {
            for &var in data.params.iter().chain(&data.statements) {
                homes[var] = Some(block);
            }
            if let Exit::Branch { condition, then, otherwise } = data.exit.clone() {
                guards[block].push(Guard { condition, edge: otherwise, place: data.exit_place });
                data.exit = Exit::Jump(then);
            }
        }
        Draft {
            ir,
            guards,
            homes,
            types: Typing::default(),
            untyped: None,
            subject,
            owner: None,
            is_optimized: false,
            remarks: Vec::new(),
        }
    }

    /// The `IR` that a script gets.
    pub fn into_value(mut self, vm: &Vm) -> Outcome<Value> {
        let ty = ScriptTypes::of(vm)?.ir;
        // The script may keep it for longer than the constants that were folded into it would live.
        let roots = self.ir.roots.clone();
        let keep = |operand: &Operand| _ = operand.constant().map(|value| roots.add(vm, value));
        self.ir.for_each_operand(|operand| keep(operand));
        let guards = self.guards.values().flatten();
        guards.flat_map(|guard| guard.edge.args.iter().chain([&guard.condition])).for_each(keep);
        let bytes = crate::code::bytes_of_code(&self.ir);
        let handle = vm.new_handle_of::<Vm>(bytes, DraftCell::new(Some(Box::new(self))));
        Ok(vm.new_struct(ty, &[handle]).expect("an `IR` holds a handle"))
    }

    /// The draft in an `IR`.
    pub fn of(vm: &Vm, value: Value) -> Outcome<OpenDraft> {
        let ty = ScriptTypes::of(vm)?.ir;
        let cell = vm.field(value, 0).filter(|_| value.ty() == ty).and_then(|it| vm.as_handle::<DraftCell>(it));
        let cell = cell.ok_or_else(|| invalid(vm, format!("{} is no IR", vm.brief_text(value))))?;
        let draft = cell.take().ok_or_else(|| invalid(vm, "the IR is in use"))?;
        Ok(OpenDraft { draft: Some(draft), cell })
    }

    /// The draft in an `IR`, with all the types that it is meant to have.
    fn typed(vm: &Vm, value: Value) -> Outcome<OpenDraft> {
        let mut draft = Draft::of(vm, value)?;
        draft.settle_types(vm)?;
        Ok(draft)
    }

    fn settle_types(&mut self, vm: &Vm) -> Outcome<()> {
        if let Some(ir) = self.untyped.take() {
            self.types = vm.infer_types(Rc::unwrap_or_clone(ir), self.subject.as_ref())?;
        }
        Ok(())
    }

    pub fn inferred_on_demand(self) -> Draft {
        Draft { untyped: Some(Rc::new(self.assemble().0)), ..self }
    }

    pub fn infer(&mut self, vm: &Vm) -> Outcome<()> {
        self.types = vm.infer_types(self.checked(vm)?, self.fitting_subject(vm))?;
        self.untyped = None;
        Ok(())
    }

    /// The code, if it is valid where it came from.
    pub fn checked(&self, vm: &Vm) -> Outcome<Ir> {
        let in_hook = self.subject.is_some() || vm.overlays.running_hook.get().is_some();
        let allowed = Allowed { overlays: if in_hook { usize::MAX } else { 0 }, changing_world: self.is_block() };
        self.finish(vm, allowed)?.map_err(|fault| invalid(vm, fault))
    }

    pub fn is_valid(&self, vm: &Vm) -> Outcome<bool> {
        Ok(self.finish(vm, Allowed::default())?.is_ok())
    }

    /// The subject, as long as the code has the parameters for it.
    pub fn fitting_subject(&self, vm: &Vm) -> Option<&Subject> {
        let count = |method| vm.types.signature_params(vm.method(method).signature).1.len();
        self.subject.as_ref().filter(|subject| subject.method().map_or(1, count) == self.params().len())
    }

    pub fn origin(&self) -> ir::Origin {
        self.ir.origin
    }

    /// Where the code stands: its method's definition and its statements, as far as they are in the same file.
    fn span(&self, vm: &Vm) -> Span {
        let declared = self.subject.as_ref().and_then(Subject::method).map(|method| vm.method(method).span);
        let own = self.ir.vars.values().map(|it| it.place).filter(|it| it.inlined.is_none());
        let widened = |all: Span, next: Span| match next.file == all.file {
            true => Span { start: all.start.min(next.start), end: all.end.max(next.end), ..all },
            false => all,
        };
        let spans = declared.into_iter().chain(own.map(|it| it.span));
        spans.filter(|span| !span.is_none()).reduce(widened).unwrap_or(Span::NONE)
    }

    pub fn code(&self) -> &Ir {
        &self.ir
    }

    pub fn params(&self) -> &[Var] {
        self.ir.params()
    }

    fn is_block(&self) -> bool {
        matches!(self.ir.origin.kind, OriginKind::Block | OriginKind::TopLevel)
    }

    pub fn text(&self, vm: &Vm) -> String {
        ir::print(vm, &self.assemble().0, self)
    }

    /// The plain IR, with the same numbers. A block that has more than one conditional branch, or a return after one,
    /// goes on in new blocks; the list says for each of those which block it is a part of.
    pub fn assemble(&self) -> (Ir, Vec<Block>) {
        let mut ir = self.ir.clone();
        let mut wholes = Vec::new();
        for block in self.ir.blocks.keys() {
            for guard in self.guards[block].iter().rev() {
                let data = ir.blocks[block].clone();
                let then = match data.exit {
                    Exit::Jump(edge) => edge,
                    exit => {
                        let rest = ir.add_block(data.handler);
                        ir.finish(rest, exit, data.exit_place);
                        wholes.push(block);
                        Edge::to(rest)
                    }
                };
                let exit = Exit::Branch { condition: guard.condition, then, otherwise: guard.edge.clone() };
                ir.finish(block, exit, guard.place);
            }
        }
        (ir, wholes)
    }

    /// Code that is safe to run, with the draft's numbers, or else what is wrong.
    pub fn finish(&self, vm: &Vm, allowed: Allowed) -> Outcome<Result<Ir, String>> {
        if self.is_optimized {
            return Ok(Err("optimized IR can only be looked at".into()));
        }
        let (mut ir, wholes) = self.assemble();
        if let Err(mut fault) = ir::verify(&ir).and_then(|()| check_statements(&ir, allowed)) {
            fault.block = fault.block.index().checked_sub(self.ir.blocks.len()).map_or(fault.block, |at| wholes[at]);
            return Ok(Err(self.explain(vm, &ir, &fault)));
        }
        let unproved = |(var, statement): (Var, &ir::Statement)| match statement.op {
            Op::Primitive(primitive) if !operands_fit(vm, &ir, primitive, &statement.args) => Some((var, primitive)),
            _ => None,
        };
        // As a call, it has its signature checked by dispatch.
        for (var, primitive) in ir.statements().filter_map(unproved).collect::<Vec<_>>() {
            let function = vm.library_constant(ModuleId::CORE, primitive.name)?;
            ir.vars[var].op = Op::call(Reach::Quiet);
            ir.vars[var].args.insert(0, Operand::Const(function));
        }
        Ok(Ok(ir))
    }

    /// The fault, and under it the lines of the block that has it, with the faulty one marked.
    fn explain(&self, vm: &Vm, ir: &Ir, fault: &Fault) -> String {
        let text = ir::print(vm, ir, self);
        let label = format!("{}:", fault.block.index() + 1);
        let mut lines = text.lines().skip_while(|line| !line.starts_with(&label));
        let lines: Vec<&str> = lines.next().into_iter().chain(lines.take_while(|line| line.starts_with(' '))).collect();
        let position =
            fault.statement.and_then(|var| ir.blocks[fault.block].statements.iter().position(|&it| it == var));
        let marked = position.map_or(lines.len().saturating_sub(1), |position| position + 1);
        let mut message = fault.to_string();
        for (index, line) in lines.iter().enumerate().filter(|&(index, _)| index == 0 || index.abs_diff(marked) <= 3) {
            message += &format!("\n{} {line}", if index == marked { '>' } else { ' ' });
        }
        message
    }
}

/// The rules beyond the verifier's, which the compiler's own code keeps by construction.
fn check_statements(ir: &Ir, allowed: Allowed) -> Result<(), Fault> {
    // Only branches poll for limits, so a loop that is closed by the edge to a handler could never be stopped.
    let mut passed: SecondaryMap<Block, bool> = SecondaryMap::new();
    for block in ir::Cfg::new(ir).order {
        passed[block] = true;
        if ir.blocks[block].handler.as_ref().is_some_and(|edge| passed[edge.target]) {
            let message = "sends its exceptions back to a handler that leads to it".into();
            return Err(Fault { block, statement: None, message });
        }
    }
    for (block, data) in ir.blocks.iter() {
        for &var in &data.statements {
            let message = match ir.vars[var].op {
                Op::Call { reach: Reach::Outer(index), .. } if usize::from(index) >= allowed.overlays => {
                    "calls the hook of an overlay that isn't active"
                }
                Op::LatestWorld if !allowed.changing_world => "moves to the latest world, as only top-level code can",
                _ => continue,
            };
            return Err(Fault { block, statement: Some(var), message: message.into() });
        }
        // Otherwise code could run while an exception is pending, and lose one that no script may catch.
        if let Some(edge) = data.handler.as_ref().filter(|edge| catch_position(ir, edge.target).is_none()) {
            let message = "handles exceptions, but doesn't start with `catch_exception`".into();
            return Err(Fault { block: edge.target, statement: None, message });
        }
    }
    Ok(())
}

/// Where a block catches an exception, if nothing that could run code comes before that.
fn catch_position(ir: &Ir, block: Block) -> Option<usize> {
    let mut ops = ir.blocks[block].statements.iter().map(|&var| &ir.vars[var].op).enumerate();
    let (position, first) = ops.find(|(_, op)| !matches!(op, Op::Load(_) | Op::Store(_) | Op::Copy))?;
    matches!(first, Op::Primitive(primitive) if **primitive == CATCH).then_some(position)
}

/// Whether the operands are known to fit the primitive's signature, without inference.
fn operands_fit(vm: &Vm, ir: &Ir, primitive: &Primitive, args: &[Operand]) -> bool {
    let type_of = |operand: Operand| match operand.var().map(|var| &ir.vars[var].op) {
        Some(Op::Keywords) => Type::NAMED_TUPLE,
        Some(&Op::Primitive(&Primitive { returns: Returns::Is(ty), .. })) => ty,
        _ => operand.constant().map_or(Type::ANY, Value::ty),
    };
    let repeated = primitive.params.last().filter(|param| matches!(param, Param::Rest(_)));
    args.iter().enumerate().all(|(index, &arg)| match primitive.params.get(index).or(repeated) {
        Some(Param::Any) => true,
        Some(&(Param::Is(ty) | Param::Rest(ty))) => vm.types.is_subtype(type_of(arg), ty),
        _ => false,
    })
}

pub(crate) fn invalid(vm: &Vm, message: impl AsRef<str>) -> Thrown {
    vm.throw_message("InvalidIRError", message)
}

/// The library's types that stand for the parts of an IR.
#[derive(Clone, Copy)]
pub(super) struct ScriptTypes {
    ir: Type,
    variable: Type,
    statement: Type,
}

impl ScriptTypes {
    fn of(vm: &Vm) -> Outcome<ScriptTypes> {
        let cached = &vm.overlays.script_types;
        if let Some(names) = cached.get() {
            return Ok(names);
        }
        let named = |name| vm.library_constant(ModuleId::OVERLAYS, name).map(|ty| vm.type_argument(ty));
        let names = ScriptTypes { ir: named("IR")?, variable: named("Variable")?, statement: named("Statement")? };
        cached.set(Some(names));
        Ok(names)
    }
}

/// The number by which a script knows a variable, a block or a slot.
fn number(entity: impl EntityRef) -> Value {
    Value::int(entity.index() as i64 + 1)
}

/// The reverse of [`number`], among `count` entities.
fn numbered<T: EntityRef>(number: Value, count: usize) -> Option<T> {
    usize::try_from(number.as_int()?).ok()?.checked_sub(1).filter(|&index| index < count).map(T::new)
}
