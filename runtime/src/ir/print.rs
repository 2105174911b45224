//! Prints IR as text. Blocks and values are numbered from 1.

use std::fmt::Write;

use cranelift_entity::EntityRef;

use super::{Edge, Exit, Ir, Op, Operand, Passing, Reach, Statement, Var};
use crate::{Runtime, Type};

/// What a later stage knows about an IR.
pub trait Annotations {
    fn type_of(&self, _var: Var) -> Option<Type> {
        None
    }

    /// Whether calls have their hidden arguments. Until they do, [`Reach::Outer`] marks a `hookcall`.
    fn is_bound(&self) -> bool {
        true
    }

    fn shows_cold_blocks(&self) -> bool {
        false
    }
}

/// Nothing is known.
pub struct Plain;

impl Annotations for Plain {}

pub fn print(rt: &Runtime, ir: &Ir, annotations: &dyn Annotations) -> String {
    let mut printer = Printer { rt, ir, annotations, out: String::new() };
    printer.blocks().expect("writing to a string can't fail");
    printer.out
}

struct Printer<'a> {
    rt: &'a Runtime,
    ir: &'a Ir,
    annotations: &'a dyn Annotations,
    out: String,
}

impl Printer<'_> {
    fn blocks(&mut self) -> std::fmt::Result {
        for (block, data) in self.ir.blocks.iter() {
            write!(self.out, "{}:", block.index() + 1)?;
            if data.is_cold && self.annotations.shows_cold_blocks() {
                write!(self.out, " cold")?;
            }
            if !data.params.is_empty() {
                let params: Vec<String> =
                    data.params.iter().map(|&var| self.operand(var.into()) + &self.annotation(var)).collect();
                write!(self.out, " ({})", params.join(", "))?;
            }
            if let Some(edge) = &data.handler {
                write!(self.out, " catch {}", self.edge(edge))?;
            }
            writeln!(self.out)?;
            for &var in &data.statements {
                match &self.ir.vars[var] {
                    statement @ Statement { op: Op::Store(_) | Op::SetGlobal(_) | Op::LatestWorld, .. } => {
                        writeln!(self.out, "  {}", self.statement(statement))?;
                    }
                    statement => {
                        writeln!(
                            self.out,
                            "  %{} = {}{}",
                            var.index() + 1,
                            self.statement(statement),
                            self.annotation(var)
                        )?;
                    }
                }
            }
            match &data.exit {
                Exit::Open => {}
                Exit::Jump(edge) => writeln!(self.out, "  br {}", self.edge(edge))?,
                Exit::Branch { condition, then, otherwise } => {
                    writeln!(self.out, "  br {} unless {}", self.edge(otherwise), self.operand(*condition))?;
                    writeln!(self.out, "  br {}", self.edge(then))?;
                }
                Exit::Return(value) => writeln!(self.out, "  return {}", self.operand(*value))?,
                Exit::Unreachable => writeln!(self.out, "  unreachable")?,
            }
        }
        Ok(())
    }

    fn annotation(&self, var: Var) -> String {
        self.annotations.type_of(var).map_or_else(String::new, |ty| format!(" :: {}", self.rt.type_text(ty)))
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Var(var) => format!("%{}", var.index() + 1),
            Operand::Const(value) => self.rt.brief_text(value),
        }
    }

    fn list(&self, operands: &[Operand]) -> String {
        operands.iter().map(|&operand| self.operand(operand)).collect::<Vec<_>>().join(", ")
    }

    fn edge(&self, edge: &Edge) -> String {
        let number = edge.target.index() + 1;
        if edge.args.is_empty() { number.to_string() } else { format!("{number} ({})", self.list(&edge.args)) }
    }

    fn statement(&self, statement: &Statement) -> String {
        let rt = self.rt;
        let args = &statement.args[..];
        let global =
            |&id| format!("{}.{}", rt.text(rt.module(rt.binding(id).module).name), rt.text(rt.binding(id).name));
        let slot = |&slot: &super::Slot| match self.ir.slots.get(slot).copied().flatten() {
            Some(name) => format!("@{}.{}", slot.index() + 1, rt.text(name)),
            None => format!("@{}", slot.index() + 1),
        };
        match &statement.op {
            Op::Param | Op::Copy => self.list(args),
            Op::Call { reach, passing } => {
                let call = self.call(args, passing.as_deref());
                match reach {
                    Reach::Seen => call,
                    Reach::Quiet => format!("quiet {call}"),
                    Reach::Outer(_) if !self.annotations.is_bound() => format!("hookcall {call}"),
                    Reach::Outer(count) => format!("outer {count} {call}"),
                    Reach::Hook => format!("hook {call}"),
                }
            }
            Op::Primitive(primitive) => format!("primitive {}({})", primitive.name, self.list(args)),
            Op::Global(id) => format!("global {}", global(id)),
            Op::SetGlobal(id) => format!("global {} = {}", global(id), self.list(args)),
            Op::Load(id) => format!("load {}", slot(id)),
            Op::Store(id) => format!("store {} = {}", slot(id), self.list(args)),
            Op::Defined(name) => format!("defined {} = {}", rt.text(*name), self.list(args)),
            Op::StaticParam(index) => format!("static {}", index + 1),
            Op::Keywords => "keywords".to_owned(),
            Op::With => format!(
                "with {} {}",
                self.list(args.get(..1).unwrap_or_default()),
                self.call(args.get(1..).unwrap_or_default(), None)
            ),
            Op::Without => format!("without {}", self.call(args, None)),
            Op::LatestWorld => "latestworld".to_owned(),
            Op::Invoke(_) => format!("invoke {}", self.call(args, None)),
            Op::Narrow(ty) => format!("narrow {} to {}", self.list(args), rt.type_text(*ty)),
        }
    }

    fn call(&self, args: &[Operand], passing: Option<&[Passing]>) -> String {
        let Some(&callee) = args.first() else { return String::new() };
        let callee = self.operand(callee);
        if let ([_, left, right], None, true) = (args, passing, fourtrack_lang::is_operator(&callee)) {
            return format!("{} {callee} {}", self.operand(*left), self.operand(*right));
        }
        let argument = |(index, &arg): (usize, &Operand)| match passing.and_then(|passing| passing.get(index)) {
            None | Some(Passing::Plain) => self.operand(arg),
            Some(Passing::Splat) => format!("{}...", self.operand(arg)),
            Some(Passing::Keyword(name)) => format!("{}={}", self.rt.text(*name), self.operand(arg)),
            Some(Passing::KeywordSplat) => format!("keywords {}...", self.operand(arg)),
        };
        format!("{callee}({})", args.iter().enumerate().skip(1).map(argument).collect::<Vec<_>>().join(", "))
    }
}
