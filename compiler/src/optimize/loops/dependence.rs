//! Proves that the iterations of a counted loop don't depend on each other, so that threads or lanes may run them.
//! Where that depends on which arrays share memory, it lists the checks to make when the loop starts.

use fourtrack_runtime::ir::{Block, Exit, Op, Operand, OriginKind, Place, Var};
use fourtrack_runtime::primitives::ArrayOp;
use fourtrack_runtime::{Intrinsic, Storage};
use rustc_hash::FxHashSet;

use super::counted::LoopAnalysis;
use super::{Access, Combine, Counted, intrinsic_of};
use crate::Vm;
use crate::infer::VersionId;
use crate::optimize::PureCallees;

/// Why a loop runs as written, in the user's terms.
pub(super) type Legality<T> = Result<T, String>;

pub(super) const UNROLLED: &str = "it has been unrolled";
const UNCOUNTED: &str = "the number of its iterations is not known when it starts";

#[derive(Clone, Default)]
pub(crate) struct Independence {
    /// The header's parameters other than the counter.
    pub reductions: Vec<(Var, Combine)>,
    pub apart: Vec<Apart>,
    /// The blocks that can leave the loop before its count is up.
    pub early_exits: Vec<Block>,
}

/// Two arrays that must not share memory.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Apart {
    pub arrays: [Operand; 2],
    pub element_size: u32,
    /// They may be one and the same array, though.
    pub may_be_same: bool,
}

/// What runs iterations side by side.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Executor {
    /// Later iterations may have run when one leaves the loop.
    Threads,
    /// If one iteration would leave the loop, the ordinary loop goes on from the start of its group.
    Lanes,
}

impl LoopAnalysis<'_> {
    /// The line of the program's own code that a statement belongs to, and the function that it calls there.
    pub fn locate(self, place: Place) -> (u32, Option<String>) {
        let frames: Vec<_> = self.ir.frames(place).filter(|(origin, _)| origin.kind != OriginKind::Hidden).collect();
        let own = frames.iter().position(|(origin, _)| !self.rt.properties(origin.module).hides_frames).unwrap_or(0);
        let span = frames.get(own).map_or(place.span, |&(_, span)| span);
        (
            self.rt.sources.borrow().line(span),
            own.checked_sub(1).map(|inner| self.rt.text(frames[inner].0.name).to_owned()),
        )
    }

    pub fn line_of(self, var: Var) -> u32 {
        self.locate(self.ir.vars[var].place).0
    }

    pub fn name_of(self, operand: Operand, otherwise: &str) -> String {
        operand
            .var()
            .and_then(|var| self.ir.vars[var].name)
            .map_or_else(|| otherwise.to_owned(), |name| format!("`{}`", self.rt.text(name)))
    }

    /// The function that a statement stands for in the program's own code.
    pub fn callee_of(self, vm: &Vm, var: Var) -> String {
        let statement = &self.ir.vars[var];
        self.locate(statement.place).1.unwrap_or_else(|| match statement.op {
            Op::Invoke(id) => vm
                .text(vm.specializations.get(vm.versions.get(VersionId::from_u32(id)).specialization).ir.origin.name)
                .to_owned(),
            Op::Primitive(primitive) => primitive
                .name
                .trim_start_matches("array_")
                .trim_end_matches("_float")
                .trim_end_matches("_int")
                .to_owned(),
            _ => statement
                .args
                .first()
                .and_then(|callee| callee.constant())
                .map_or_else(|| "a function".to_owned(), |callee| vm.brief_text(callee)),
        })
    }

    pub fn independence(
        self,
        vm: &Vm,
        counted: &Counted,
        accesses: &[Access],
        executor: Executor,
        callees: Option<&PureCallees>,
    ) -> Legality<Independence> {
        if !counted.earlier_tests.is_empty() {
            return Err(UNROLLED.to_owned());
        }
        if counted.end.is_passed {
            return Err(UNCOUNTED.to_owned());
        }
        for (block, var) in self.found.statements(self.ir) {
            if !self.is_independent_call(var, accesses, callees) {
                self.check_statement(vm, block, var, accesses)?;
            }
        }
        let mut found = Independence { early_exits: self.early_exits(counted, executor)?, ..Independence::default() };
        for &param in self.ir.blocks[self.found.header].params.iter().filter(|&&param| param != counted.counter) {
            found.reductions.push((param, self.reduction(param, counted, executor)?));
        }
        // A read that is kept only for its bounds check gives the same answer whatever is stored.
        let uses = self.ir.use_counts();
        let matters = |access: &&Access| access.writes || uses[access.statement] > 0;
        for store in accesses.iter().filter(|access| access.writes) {
            for other in accesses.iter().filter(matters).filter(|other| other.element.ty == store.element.ty) {
                let never_meet = never_meet(counted.counter, store, other);
                if self.is_inside(store.array)
                    || self.is_inside(other.array)
                    || store.array == other.array && !never_meet
                {
                    let array = self.name_of(store.array, "an array");
                    let line = self.line_of(store.statement);
                    return Err(format!("line {line} writes an element of {array} that another iteration may use"));
                }
                let arrays = [store.array, other.array];
                let pair = Apart { arrays, element_size: store.element.size, may_be_same: never_meet };
                found.apart.extend((store.array != other.array && !found.apart.contains(&pair)).then_some(pair));
            }
        }
        Ok(found)
    }

    /// Whether a statement calls a function that writes nothing, and reads nothing that the loop may write.
    fn is_independent_call(self, var: Var, accesses: &[Access], callees: Option<&PureCallees>) -> bool {
        let Op::Invoke(id) = self.ir.vars[var].op else { return false };
        let Some(callee) = callees.and_then(|callees| callees.get(&VersionId::from_u32(id))) else { return false };
        !accesses.iter().any(|access| access.writes && callee.elements_read.contains(&access.element.ty))
    }

    /// A call that may change a collection's length is a better reason than the count that it hides.
    pub fn why_uncounted(self, vm: &Vm) -> String {
        let is_access =
            |var: Var| matches!(intrinsic_of(&self.ir.vars[var]), Intrinsic::Array(ArrayOp::Get | ArrayOp::Set));
        let mut others = self.found.statements(self.ir).filter(|&(_, var)| !is_access(var));
        others.find_map(|(block, var)| self.check_statement(vm, block, var, &[]).err()).unwrap_or(UNCOUNTED.to_owned())
    }

    fn check_statement(self, vm: &Vm, block: Block, var: Var, accesses: &[Access]) -> Legality<()> {
        let statement = &self.ir.vars[var];
        let line = || self.line_of(var);
        let is_inline = |operand: Operand| {
            self.analysis.of(operand).leaf(vm).is_some_and(|ty| vm.layout(ty).storage == Storage::Inline)
        };
        let access = accesses.iter().find(|access| access.statement == var);
        Err(match (&statement.op, intrinsic_of(statement)) {
            (Op::Call { .. }, _) => {
                format!("line {} calls `{}` on values of unknown type", line(), self.callee_of(vm, var))
            }
            (&Op::SetGlobal(binding), _) => {
                format!("line {} assigns the global `{}`", line(), vm.text(vm.binding(binding).name))
            }
            (&Op::Global(binding), _) if self.analysis.of(var.into()).leaf(vm).is_none() => {
                format!("line {} reads `{}`, a global without a type", line(), vm.text(vm.binding(binding).name))
            }
            (Op::Narrow(_) | Op::Defined(_) | Op::Global(_), _) => return Ok(()),
            (_, Intrinsic::SetField) => format!("line {} assigns a field, which all iterations may share", line()),
            (_, Intrinsic::Tuple | Intrinsic::NewStruct | Intrinsic::Closure) if !is_inline(var.into()) => {
                format!("line {} allocates", line())
            }
            (_, Intrinsic::Array(ArrayOp::New)) => format!("line {} allocates", line()),
            (_, Intrinsic::Array(ArrayOp::Get | ArrayOp::Set)) if access.is_none() => {
                format!("line {} indexes an array of unknown type", line())
            }
            (_, Intrinsic::Array(ArrayOp::Set))
                if access.is_some_and(|access| {
                    access.element.storage != Storage::Inline || !vm.layout(access.element.ty).pointers.is_empty()
                }) =>
            {
                format!("line {} stores references", line())
            }
            (_, Intrinsic::None | Intrinsic::Ephemeron | Intrinsic::Array(ArrayOp::Push | ArrayOp::Delete)) => {
                format!("line {} calls `{}`", line(), self.callee_of(vm, var))
            }
            _ if self.ir.blocks[block].handler.is_some() => format!("line {} is within a `try`", line()),
            _ => return Ok(()),
        })
    }

    /// On threads later iterations may have run. That is allowed when one throws, but not when one breaks off.
    fn early_exits(self, counted: &Counted, executor: Executor) -> Legality<Vec<Block>> {
        let mut exits = Vec::new();
        for &block in self.found.blocks.iter().filter(|&&block| !counted.is_test(block)) {
            for edge in self.ir.blocks[block].exit.edges().filter(|edge| !self.found.contains(edge.target)) {
                if executor == Executor::Threads && !self.always_throws(edge.target) {
                    return Err(format!(
                        "line {} may leave the loop early",
                        self.locate(self.ir.blocks[block].exit_place).0
                    ));
                }
                exits.push(block);
            }
        }
        Ok(exits)
    }

    pub fn reachable_from(self, start: Block) -> FxHashSet<Block> {
        let mut seen = FxHashSet::from_iter([start]);
        let mut waiting = vec![start];
        while let Some(block) = waiting.pop() {
            waiting.extend(self.ir.blocks[block].edges().map(|edge| edge.target).filter(|&target| seen.insert(target)));
        }
        seen
    }

    fn always_throws(self, start: Block) -> bool {
        self.reachable_from(start)
            .into_iter()
            .all(|block| !self.found.contains(block) && !matches!(self.ir.blocks[block].exit, Exit::Return(_)))
    }
}

/// Whether two accesses, if they are to one array, touch different elements in different iterations.
fn never_meet(counter: Var, a: &Access, b: &Access) -> bool {
    a.indices.len() == b.indices.len()
        && a.indices.iter().zip(&b.indices).any(|pair| match pair {
            (Some(a), Some(b)) if a.terms == b.terms => match (a.slope(counter), a.constant.wrapping_sub(b.constant)) {
                (0, distance) => distance != 0,
                (slope, distance) => distance == 0 || distance.unsigned_abs() < 1 << 32 && distance % slope != 0,
            },
            _ => false,
        })
}
