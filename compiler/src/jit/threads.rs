//! Runs all iterations of a loop but the last on threads. The loop is translated once more, as a worker of its own.
//!
//! A worker never touches the runtime. Where it would throw, it returns what it has, and the calling thread throws.
//! The functions that it calls are translated once more too, under the same rule.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, Signature, StackSlotData, StackSlotKind};
use fourtrack_runtime::Type;
use fourtrack_runtime::ir::{Block, Edge, Op, Operand, Var};
use rustc_hash::FxHashMap;

use super::emit::{Held, Region};
use super::function::{FunctionInput, Translator};
use super::pool::{Job, run_job};
use super::{define_function, native_of, translate};
use crate::Vm;
use crate::infer::{Version, VersionId};
use crate::optimize::{Independence, Notes, Optimized, Plan, Plans};

/// What a worker answers when a runtime call is to throw.
/// Its record holds the runtime call's words, and last its address.
const MUST_THROW: u64 = 1;
/// The answers from this one on number the edges out of the loop.
const FIRST_EXIT: u64 = 2;
/// An innermost loop with fewer iterations is over before another thread would have started.
const FEWEST_PLAIN_ITERATIONS: i64 = 1024;

/// By the loop's header.
pub(super) type Workers<'a> = FxHashMap<Block, CompiledWorker<'a>>;

/// A loop's worker, once it has been compiled.
pub(super) struct CompiledWorker<'a> {
    job: &'a Job,
    exits: Vec<LoopExit>,
}

/// An edge that leaves the loop, and the values that the record holds for it.
pub(super) struct LoopExit {
    from: Block,
    edge: Edge,
    carried: Vec<Var>,
}

/// The state of a worker's translation.
pub(super) struct Worker<'e> {
    plan: &'e Plan,
    stop: clif::Value,
    exits: Vec<LoopExit>,
}

/// Compiles the worker of each loop that is to run on threads, unless one of them needs the runtime.
pub(super) fn define_workers<'vm>(
    vm: &'vm Vm,
    version: &Version,
    optimized: &Optimized,
    plans: &Plans,
) -> Result<Option<Workers<'vm>>, String> {
    let mut workers = Workers::default();
    for (plan, (independence, _)) in plans.by_header.values().filter_map(|plan| Some((plan, plan.threads.as_ref()?))) {
        let signature =
            |call_conv| Signature { params: vec![AbiParam::new(I64); 5], returns: vec![AbiParam::new(I32)], call_conv };
        let mut found = None;
        let code = define_function(vm, "a loop's worker", signature, |code| {
            let none = Workers::default();
            let exits = Translator::new(code, FunctionInput { version, optimized, plans, workers: &none })
                .translate_worker(plan, independence);
            found = (!code.uses_runtime).then_some((exits, code.scratch_words));
        })?;
        let Some((exits, record_words)) = found else { return Ok(None) };
        if !define_callees(vm, optimized, plan)? {
            return Ok(None);
        }
        let with_type = |&(param, combine): &(Var, _)| (combine, optimized.analysis.of(param.into()).ty());
        let reductions = independence.reductions.iter().map(with_type).collect();
        // SAFETY: the function at this address has just been compiled with a worker's signature.
        let worker = unsafe { std::mem::transmute::<usize, super::pool::WorkerFunction>(code.address) };
        let job = vm.jit.jobs.push_get(Box::new(Job { worker, step: plan.counted.step, record_words, reductions }));
        workers.insert(plan.found.header, CompiledWorker { job, exits });
    }
    Ok(Some(workers))
}

/// Compiles what a loop's worker calls, and says whether all of that does without the runtime.
fn define_callees(vm: &Vm, caller: &Optimized, plan: &Plan) -> Result<bool, String> {
    let called = plan.found.statements(&caller.ir).filter_map(|(_, var)| match caller.ir.vars[var].op {
        Op::Invoke(id) => caller.pure_callees.get()?.get(&VersionId::from_u32(id)),
        _ => None,
    });
    for (id, optimized) in called.flat_map(|callee| &callee.functions) {
        let version = vm.versions.get(*id);
        let native = native_of(vm, version);
        if native.code_for_workers.get() != 0 {
            continue;
        }
        let plans = &crate::optimize::plan(vm, optimized, false);
        let mut uses_runtime = false;
        let translation = translate(
            vm,
            vm.text(optimized.ir.origin.name),
            |_| native.convention.shape.signature(),
            |code| {
                let workers = &Workers::default();
                Translator::new(code, FunctionInput { version, optimized, plans, workers }).translate_for_workers();
                uses_runtime = code.uses_runtime;
            },
        )?;
        if uses_runtime {
            return Ok(false);
        }
        native.code_for_workers.set(translation.compile()?.install(vm)?.address);
    }
    Ok(true)
}

impl<'e> Translator<'_, 'e> {
    /// What the loop uses from outside, in the order of its worker's context.
    fn inputs(&self, plan: &Plan) -> Vec<Var> {
        let used = plan.found.blocks.iter().flat_map(|&block| self.ir.operands_of(block)).filter_map(Operand::var);
        let plans = self.plans.by_header.values().filter(|inner| plan.found.contains(inner.found.header));
        let sums = plans.flat_map(|inner| {
            let ends = inner.counted.other_ends.iter().chain([&inner.counted.end]);
            let indices = inner.regular.iter().flat_map(|access| access.indices.iter().flatten());
            indices.chain(ends.flat_map(|end| end.bound.iter().chain([&end.last])))
        });
        let mut inputs: Vec<Var> = used.chain(sums.flat_map(|sum| &sum.terms).map(|&(var, _)| var)).collect();
        inputs.sort_unstable();
        inputs.dedup();
        inputs.retain(|&var| !self.plans.is_defined_in(plan, var));
        inputs
    }

    fn translate_worker(&mut self, plan: &'e Plan, independence: &Independence) -> Vec<LoopExit> {
        let [context, first, stop, record, floor] = self.code.enter()[..] else {
            unreachable!("a worker has five parameters")
        };
        self.stack_floor = Some(floor);
        self.worker = Some(Worker { plan, stop, exits: Vec::new() });
        self.code.lend_scratch(record);
        self.load_values(&self.inputs(plan), context);
        for &(param, combine) in &independence.reductions {
            let repr = self.repr_of(param);
            let ty = self.analysis.of(param.into()).ty();
            let neutral = self.code.neutral(combine, super::emit::machine_type(repr.kinds(self.vm)[0]), ty);
            self.define(param, Held { repr, registers: [neutral][..].into() });
        }
        let counter = self.number(Type::INT64, first);
        self.define(plan.counted.counter, counter);
        self.block = plan.found.header;
        self.translate_on_one_thread(plan);
        self.finish_escapes();
        self.code.scratch_words = self.code.scratch_words.max(1);
        self.worker.take().map(|worker| worker.exits).unwrap_or_default()
    }

    /// Ends a worker's way out for exceptions. This comes last, when the size of the record is known.
    pub fn hand_back(&mut self, runtime_call: clif::Value) {
        let last = self.code.scratch_words;
        let record = self.code.scratch(last + 1);
        let answer = self.code.constant(I32, MUST_THROW);
        self.code.store(Region::Machinery, runtime_call, record, 8 * last);
        self.code.ins().return_(&[answer]);
    }

    /// The counter's last value, if this is the loop's own worker.
    pub fn last_of_share(&mut self, plan: &Plan) -> Option<clif::Value> {
        let stop = self.worker.as_ref().filter(|worker| worker.plan.found.header == plan.found.header)?.stop;
        Some(self.code.ins().iadd_imm_s(stop, -plan.counted.step))
    }

    fn load_values(&mut self, vars: &[Var], address: clif::Value) {
        let kinds: Vec<_> = vars.iter().flat_map(|&var| self.repr_of(var).kinds(self.vm)).collect();
        let mut registers = self.code.load_words(&kinds, address).into_iter();
        for &var in vars {
            let repr = self.repr_of(var);
            self.define(var, Held { repr, registers: registers.by_ref().take(repr.kinds(self.vm).len()).collect() });
        }
    }

    fn registers_of(&mut self, vars: &[Var]) -> Vec<clif::Value> {
        vars.iter().flat_map(|&var| self.held_as(var.into(), self.repr_of(var)).registers).collect()
    }

    /// In a worker, returns if the edge leaves the loop or the share is done. Says whether the block has ended.
    pub fn leave_worker(&mut self, edge: &Edge) -> bool {
        let Some(Worker { plan, stop, .. }) = self.worker else { return false };
        let answer = |function: &mut Self, registers: &[clif::Value], answer: u64| {
            let record = function.code.scratch(registers.len());
            let answer = function.code.constant(I32, answer);
            function.code.store_words(registers, record);
            function.code.ins().return_(&[answer]);
        };
        if edge.target == plan.found.header {
            let passed = self.ir.blocks[edge.target].params.iter().zip(&edge.args);
            let (next, parts): (Vec<_>, Vec<_>) = passed
                .map(|(&param, &arg)| (param, self.scalar(arg)))
                .partition(|&(param, _)| param == plan.counted.counter);
            let is_done = self.code.ins().icmp(IntCC::Equal, next[0].1, stop);
            self.aside_if(is_done, |function| {
                answer(function, &parts.iter().map(|&(_, part)| part).collect::<Vec<_>>(), 0)
            });
        }
        if plan.found.contains(edge.target) {
            return false;
        }
        let is_defined = |&var: &Var| self.plans.is_defined_in(plan, var) && self.plans.is_defined_by(self.block, var);
        let carried: Vec<Var> = plan
            .escaping
            .iter()
            .copied()
            .chain(edge.args.iter().filter_map(|arg| arg.var()))
            .filter(is_defined)
            .collect();
        let registers = self.registers_of(&carried);
        let exits = &mut self.worker.as_mut().expect("this is a worker").exits;
        exits.push(LoopExit { from: self.block, edge: edge.clone(), carried });
        let number = FIRST_EXIT + exits.len() as u64 - 1;
        answer(self, &registers, number);
        true
    }

    /// Moves the header's parameters on past the iterations that it has run.
    pub fn run_on_threads(&mut self, plan: &Plan, independence: &Independence, notes: Notes) {
        let counted = &plan.counted;
        let CompiledWorker { job, exits } = &self.workers[&plan.found.header];
        let params: Vec<Var> =
            [counted.counter].into_iter().chain(independence.reductions.iter().map(|&(param, _)| param)).collect();
        let firsts = self.registers_of(&params);
        let (done, reached) = self.code.block_like(&firsts);
        let (last, is_irregular) = self.check_range(counted, &counted.end);
        let is_dependent = self.breaks_independence(counted, independence, last);
        let is_unsafe = self.code.ins().bor(is_irregular, is_dependent);
        self.aside_if(is_unsafe, |function| {
            function.raise(notes.declined);
            function.code.ins().jump(done, &super::emit::block_args(&firsts));
        });
        self.raise(notes.applied);
        let span = self.code.ins().isub(last, firsts[0]);
        let iterations = self.code.ins().sdiv_imm_s(span, counted.step);
        let is_short = self.code.ins().icmp_imm_u(
            IntCC::UnsignedLessThan,
            iterations,
            if plan.is_innermost { FEWEST_PLAIN_ITERATIONS } else { 2 },
        );
        self.code.branch_off(is_short, done, &firsts);

        let inputs = self.registers_of(&self.inputs(plan));
        let slot = self.code.builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            8 * (1 + inputs.len() as u32),
            3,
        ));
        let context = self.code.ins().stack_addr(I64, slot, 0);
        let record = self.code.scratch(job.record_words);
        let address = self.code.address(*job);
        self.code.store_words(&inputs, context);
        let as_word = |&part: &clif::Value| {
            let bits = self.code.reinterpret(part, self.code.type_of(part).as_int());
            self.code.resize(bits, I64, false)
        };
        let so_far: Vec<clif::Value> = firsts[1..].iter().map(as_word).collect();
        self.code.store_words(&so_far, record);
        let answer =
            self.code.call_runtime(run_job as *const (), &[address, context, firsts[0], iterations, record], I32);
        let header = self.block;
        let firsts = params.iter().map(|&param| self.held(param.into())).collect::<Vec<_>>();
        self.aside_if(answer, |function| function.go_on_from_worker(answer, record, job, exits));
        self.block = header;
        let kinds: Vec<_> = firsts[1..].iter().flat_map(|held| held.repr.kinds(self.vm)).collect();
        let results: Vec<clif::Value> = [last].into_iter().chain(self.code.load_words(&kinds, record)).collect();
        self.code.ins().jump(done, &super::emit::block_args(&results));

        self.code.builder.switch_to_block(done);
        for ((param, first), register) in params.into_iter().zip(firsts).zip(reached) {
            self.define(param, Held { repr: first.repr, registers: [register][..].into() });
        }
    }

    fn go_on_from_worker(&mut self, answer: clif::Value, record: clif::Value, job: &Job, exits: &[LoopExit]) {
        for (number, successor) in (FIRST_EXIT..).zip(exits) {
            let is_taken = self.code.ins().icmp_imm_u(IntCC::Equal, answer, number as i64);
            self.aside_if(is_taken, |function| {
                function.block = successor.from;
                function.load_values(&successor.carried, record);
                function.jump_along(&successor.edge);
            });
        }
        let runtime_call = self.code.load(I64, Region::Machinery, record, 8 * (job.record_words - 1));
        let throwing = self.escape().throwing;
        self.code.ins().jump(throwing, &[runtime_call.into()]);
    }
}
