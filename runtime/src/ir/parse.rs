//! Reads the text that [`print`](super::print) writes, so that a test can give an IR as text.
//!
//! Values may have any numbers, and blocks are numbered from 1 in order. The caller evaluates constants and types.
//! A statement's place is its line of the text. An `invoke` can't be read, since the text doesn't say what it runs.

use cranelift_entity::EntityRef;
use fourtrack_lang::Span;
use rustc_hash::FxHashMap;

use super::{Block, Edge, Exit, Ir, Op, Operand, Operands, Origin, Passing, Place, Reach, Slot, Var};
use crate::{BindingId, Outcome, Primitive, Runtime, Thrown, Type, Value};

/// An IR, with the types that the parameters of its entry are annotated with. One without any is of type `Any`.
pub struct Parsed {
    pub ir: Ir,
    pub param_types: Vec<Type>,
}

/// What the names in the text of an IR stand for.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    /// Gives the value of an expression, such as `1.5`, `sqrt` or `Vector{Int64}`.
    pub evaluate: &'a dyn Fn(&str) -> Outcome<Value>,
    /// Beside those that scripts can call.
    pub primitives: &'a [&'static Primitive],
}

/// The result is not verified.
pub fn parse(rt: &Runtime, text: &str, origin: Origin, names: Vocabulary) -> Outcome<Parsed> {
    let file = rt.add_source(rt.text(origin.name).to_owned(), text.to_owned());
    let mut parser = Parser {
        rt,
        names,
        span: Span::new(file, 0..0),
        ir: Ir::new(origin),
        param_types: Vec::new(),
        vars: FxHashMap::default(),
        block: None,
        pending_branch: None,
        line: 0,
    };
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let start = parser.span.range().end;
        parser.span = Span::new(file, start..start + line.len());
        parser.line = index + 1;
        parser.read_line(line.trim())?;
    }
    Ok(Parsed { ir: parser.ir, param_types: parser.param_types })
}

struct Parser<'a> {
    rt: &'a Runtime,
    names: Vocabulary<'a>,
    /// The line that is being read.
    span: Span,
    ir: Ir,
    param_types: Vec<Type>,
    /// A value may be used before the line that defines it, so it is made where it is first named.
    vars: FxHashMap<&'a str, Var>,
    block: Option<Block>,
    /// The condition and the edge of a `br ... unless`, whose other edge is on the next line.
    pending_branch: Option<(Operand, Edge)>,
    line: usize,
}

impl<'a> Parser<'a> {
    fn read_line(&mut self, line: &'a str) -> Outcome<()> {
        if line.is_empty() {
            return Ok(());
        }
        if let Some((number, rest)) = line.split_once(':').filter(|(number, _)| number.parse::<usize>().is_ok()) {
            return self.block_header(number, rest.trim());
        }
        let block = self.block.ok_or_else(|| self.expected("the number of a block", line))?;
        let exit = match line.split_once(' ') {
            Some(("br", rest)) => self.branch(rest)?,
            Some(("return", value)) => Exit::Return(self.operand(value)?),
            None if line == "unreachable" => Exit::Unreachable,
            _ => return self.statement(block, line),
        };
        self.ir.finish(block, exit, self.span);
        Ok(())
    }

    fn block_header(&mut self, number: &str, rest: &'a str) -> Outcome<()> {
        let block = if self.block.is_none() { Block::ENTRY } else { self.ir.add_block(None) };
        if self.numbered::<Block>(number)? != block {
            return Err(self.expected(&format!("block {}", block.index() + 1), number));
        }
        self.block = Some(block);
        let cold = rest.strip_prefix("cold");
        self.ir.blocks[block].is_cold = cold.is_some();
        let rest = cold.unwrap_or(rest);
        let (params, handler) = split_outside(rest, "catch ").unwrap_or((rest, ""));
        for param in self.list(params.trim())? {
            let (name, annotation) = split_outside(param, " :: ").unwrap_or((param, "Any"));
            let var = self.var(name)?;
            self.ir.blocks[block].params.push(var);
            if block == Block::ENTRY {
                let ty = self.ty(annotation)?;
                self.param_types.push(ty);
            }
        }
        if !handler.is_empty() {
            self.ir.blocks[block].handler = Some(self.edge(handler)?);
        }
        Ok(())
    }

    fn branch(&mut self, text: &'a str) -> Outcome<Exit> {
        if let Some((edge, condition)) = split_outside(text, " unless ") {
            self.pending_branch = Some((self.operand(condition)?, self.edge(edge)?));
            return Ok(Exit::Open);
        }
        let edge = self.edge(text)?;
        Ok(match self.pending_branch.take() {
            Some((condition, otherwise)) => Exit::Branch { condition, then: edge, otherwise },
            None => Exit::Jump(edge),
        })
    }

    fn edge(&mut self, text: &'a str) -> Outcome<Edge> {
        let (number, args) = text.split_once(' ').unwrap_or((text, ""));
        Ok(Edge { target: self.numbered(number)?, args: self.operands(args)?.into_vec() })
    }

    fn statement(&mut self, block: Block, line: &'a str) -> Outcome<()> {
        let (var, text) = match line.split_once(" = ").filter(|(name, _)| name.starts_with('%')) {
            Some((name, text)) => (self.var(name)?, text),
            None => (self.ir.make(Op::Param, &[], Place::NONE), line),
        };
        // Inference will find the type again.
        let text = split_outside(text, " :: ").map_or(text, |(text, _)| text);
        let (op, args) = self.operation(text)?;
        self.ir.replace(var, op, &args);
        self.ir.vars[var].place = self.span.into();
        self.ir.blocks[block].statements.push(var);
        Ok(())
    }

    fn operation(&mut self, text: &'a str) -> Outcome<(Op, Operands)> {
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        let assignment = rest.split_once(" = ");
        let (op, operand) = match (word, assignment) {
            ("primitive", _) => return self.primitive(rest),
            ("quiet", _) => return self.call(rest, Reach::Quiet),
            ("hook", _) => return self.call(rest, Reach::Hook),
            ("outer", _) => {
                let (count, call) = rest.split_once(' ').unwrap_or_default();
                let count = count.parse().map_err(|_| self.expected("a number of overlays", count))?;
                return self.call(call, Reach::Outer(count));
            }
            ("without", _) => return Ok((Op::Without, self.call(rest, Reach::Seen)?.1)),
            ("with", _) => {
                let (overlay, call) = split_outside(rest, " ").unwrap_or_default();
                let mut args = self.call(call, Reach::Seen)?.1;
                args.insert(0, self.operand(overlay)?);
                return Ok((Op::With, args));
            }
            ("invoke" | "hookcall", _) => {
                return Err(self.expected("a statement that the text describes in full", text));
            }
            ("global", Some((name, value))) => (Op::SetGlobal(self.global(name)?), Some(value)),
            ("global", None) => (Op::Global(self.global(rest)?), None),
            ("store", Some((slot, value))) => (Op::Store(self.slot(slot)?), Some(value)),
            ("load", _) => (Op::Load(self.slot(rest)?), None),
            ("defined", Some((name, value))) => (Op::Defined(self.rt.symbol(name)), Some(value)),
            ("static", _) => (Op::StaticParam(self.number(rest)? as u32 - 1), None),
            ("keywords", _) => (Op::Keywords, None),
            ("latestworld", _) => (Op::LatestWorld, None),
            ("narrow", _) if let Some((value, ty)) = split_outside(rest, " to ") => {
                (Op::Narrow(self.ty(ty)?), Some(value))
            }
            _ if split_outside(text, " ").is_some() || split_call(text).is_some() => {
                return self.call(text, Reach::Seen);
            }
            _ => (Op::Copy, Some(text)),
        };
        Ok((op, operand.map(|text| self.operand(text)).into_iter().collect::<Outcome<_>>()?))
    }

    fn primitive(&mut self, text: &'a str) -> Outcome<(Op, Operands)> {
        let (name, args) = split_call(text).ok_or_else(|| self.expected("a call", text))?;
        let primitive =
            self.rt.primitives().chain(self.names.primitives.iter().copied()).find(|primitive| primitive.name == name);
        let primitive = primitive.ok_or_else(|| self.expected("the name of a primitive", name))?;
        Ok((Op::Primitive(primitive), self.operands(args)?))
    }

    fn call(&mut self, text: &'a str, reach: Reach) -> Outcome<(Op, Operands)> {
        if let Some((left, rest)) = split_outside(text, " ") {
            let (operator, right) = rest.split_once(' ').ok_or_else(|| self.expected("an operator", rest))?;
            let args = [self.operand(operator)?, self.operand(left)?, self.operand(right)?];
            return Ok((Op::call(reach), args.into()));
        }
        let (callee, list) = split_call(text).ok_or_else(|| self.expected("a call", text))?;
        let mut args = Operands::from_slice(&[self.operand(callee)?]);
        let mut passing = vec![Passing::Plain];
        for item in self.list(list)? {
            let (how, operand) = match (item.strip_suffix("..."), split_outside(item, "=")) {
                (Some(spread), _) if let Some(named) = spread.strip_prefix("keywords ") => {
                    (Passing::KeywordSplat, named)
                }
                (Some(spread), _) => (Passing::Splat, spread),
                (None, Some((name, value))) if fourtrack_lang::is_identifier(name) => {
                    (Passing::Keyword(self.rt.symbol(name)), value)
                }
                (None, _) => (Passing::Plain, item),
            };
            args.push(self.operand(operand)?);
            passing.push(how);
        }
        let is_plain = passing.iter().all(|&how| how == Passing::Plain);
        Ok((Op::Call { reach, passing: (!is_plain).then(|| passing.into()) }, args))
    }

    /// The items of `(a, b)`. An empty text has none.
    fn list(&self, text: &'a str) -> Outcome<Vec<&'a str>> {
        let inside = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
        let mut rest = inside.or(text.is_empty().then_some("")).ok_or_else(|| self.expected("a list", text))?;
        let mut items = Vec::new();
        while !rest.is_empty() {
            let (item, later) = split_outside(rest, ", ").unwrap_or((rest, ""));
            items.push(item);
            rest = later;
        }
        Ok(items)
    }

    fn operands(&mut self, text: &'a str) -> Outcome<Operands> {
        self.list(text)?.into_iter().map(|item| self.operand(item)).collect()
    }

    fn operand(&mut self, text: &'a str) -> Outcome<Operand> {
        match text {
            "#unset" => Ok(Operand::Const(Value::UNSET)),
            _ if text.len() > 1 && text.starts_with('%') => self.var(text).map(Operand::Var),
            _ => Ok(self.ir.constant(self.rt, (self.names.evaluate)(text)?)),
        }
    }

    fn var(&mut self, text: &'a str) -> Outcome<Var> {
        self.number(text.strip_prefix('%').ok_or_else(|| self.expected("a value", text))?)?;
        Ok(*self.vars.entry(text).or_insert_with(|| self.ir.make(Op::Param, &[], Place::NONE)))
    }

    fn slot(&mut self, text: &str) -> Outcome<Slot> {
        let text = text.strip_prefix('@').ok_or_else(|| self.expected("a slot", text))?;
        let (number, name) = text.split_once('.').map_or((text, None), |(number, name)| (number, Some(name)));
        let slot: Slot = self.numbered(number)?;
        while !self.ir.slots.is_valid(slot) {
            self.ir.slots.push(None);
        }
        self.ir.slots[slot] = name.map(|name| self.rt.symbol(name));
        Ok(slot)
    }

    fn global(&self, text: &str) -> Outcome<BindingId> {
        let (module, name) = text.split_once('.').ok_or_else(|| self.expected("a module and a name", text))?;
        let module = (self.names.evaluate)(module)?.as_module().ok_or_else(|| self.expected("a module", module))?;
        Ok(self.rt.binding_of(module, self.rt.symbol(name)))
    }

    fn ty(&self, text: &str) -> Outcome<Type> {
        self.rt.as_type((self.names.evaluate)(text)?).ok_or_else(|| self.expected("a type", text))
    }

    fn number(&self, text: &str) -> Outcome<usize> {
        let number = text.parse::<u16>().ok().filter(|&number| number > 0);
        number.map(usize::from).ok_or_else(|| self.expected("a number from 1", text))
    }

    fn numbered<Entity: EntityRef>(&self, text: &str) -> Outcome<Entity> {
        Ok(Entity::new(self.number(text)? - 1))
    }

    fn expected(&self, what: &str, found: &str) -> Thrown {
        self.rt.error(format!("line {} of the IR: expected {what}, found `{found}`", self.line))
    }
}

/// The callee of `f(a, b)`, and the list with its parentheses.
fn split_call(text: &str) -> Option<(&str, &str)> {
    let (callee, _) = split_outside(text, "(").filter(|(callee, _)| !callee.is_empty() && text.ends_with(')'))?;
    Some(text.split_at(callee.len()))
}

/// Splits at the first `separator` that is outside all brackets and strings.
fn split_outside<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let mut depth = 0_usize;
    let mut is_in_string = false;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if depth == 0 && !is_in_string && text[at..].starts_with(separator) {
            return Some((&text[..at], &text[at + separator.len()..]));
        }
        match character {
            '"' => is_in_string = !is_in_string,
            '\\' if is_in_string => _ = characters.next(),
            '(' | '{' | '[' if !is_in_string => depth += 1,
            ')' | '}' | ']' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}
