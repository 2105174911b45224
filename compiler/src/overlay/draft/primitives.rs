//! The primitives under the library's IR functions. Each takes the `IR` first; blocks go by their numbers.

use fourtrack_lang::Span;
use fourtrack_runtime::ir::{Block, Edge, Exit, Ir, Op, Operand, Origin, OriginKind, Reach, Var};
use fourtrack_runtime::platform::to_offset;
use fourtrack_runtime::primitives::{int, module};
use fourtrack_runtime::{Outcome, Param, Type, Value, primitives};

use super::syntax::{line, operand_value, variable};
use super::{Draft, ScriptTypes, function, invalid, number};
use crate::Vm;

const INT: Param = Param::Is(Type::INT64);
const BOOL: Param = Param::Is(Type::BOOL);

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    NEW "ir_new" [] -> Is(Type::ANY), Any => |vm, _| {
        Draft::new(Ir::new(Origin { name: vm.symbol("ir"), module: vm.main, kind: OriginKind::Method }), None).into_value(vm)
    };
    COPY "ir_copy" [Any] -> First, Any => |vm, a| Draft::of(vm, a[0])?.clone().into_value(vm);
    TEXT "ir_text" [Any] -> Is(Type::STRING), Any => |vm, a| Ok(vm.string(&Draft::typed(vm, a[0])?.text(vm)));
    /// The name, the module, and whether it is a block, and whether it is top-level code.
    ORIGIN "ir_origin" [Any] -> Is(Type::TUPLE), Any => |vm, a| {
        let draft = Draft::of(vm, a[0])?;
        let Origin { name, module, kind } = draft.origin();
        let [is_block, is_top_level] = [draft.is_block(), kind == OriginKind::TopLevel].map(Value::bool);
        Ok(vm.tuple(&[Value::symbol(name), Value::module(module), is_block, is_top_level]))
    };
    /// The name of the file that the code comes from, or an empty string.
    FILE "ir_file" [Any] -> Is(Type::STRING), Any => |vm, a| {
        let span = Draft::of(vm, a[0])?.span(vm);
        Ok(vm.string(if span.is_none() { String::new() } else { vm.sources.borrow().name(span.file).to_owned() }.as_str()))
    };
    /// The text of that file.
    SOURCE "ir_source" [Any] -> Is(Type::STRING), Any => |vm, a| {
        let file = Draft::of(vm, a[0])?.span(vm).file;
        vm.string_from_bytes(vm.sources.borrow().text(file).as_bytes())
    };
    /// The first and the last line of the code in that file.
    LINES "ir_lines" [Any] -> Is(Type::TUPLE), Any => |vm, a| {
        let span = Draft::of(vm, a[0])?.span(vm);
        let end = Span { start: span.end.saturating_sub(1).max(span.start), ..span };
        Ok(vm.tuple(&[span, end].map(|span| line(vm, span.into()))))
    };
    IS_LIBRARY "is_library_module" [Is(Type::MODULE)] -> Is(Type::BOOL), Pure
        => |vm, a| Ok(Value::bool(vm.properties(module(a[0])).is_built_in));
    /// The signature of its method and the values of that method's static parameters, or `nothing`.
    SIGNATURE "ir_signature" [Any] -> Is(Type::ANY), Any => |vm, a| {
        let Some(found) = Draft::of(vm, a[0])?.subject.as_ref().and_then(|it| it.found.clone()) else { return Ok(Value::NOTHING) };
        let values: Vec<Value> = found.static_params.iter().map_while(|&ty| Some(vm.type_value(ty?))).collect();
        Ok(vm.tuple(&[vm.type_value(vm.method(found.method).signature), vm.vector(Type::ANY, &values)?]))
    };
    VERIFY "ir_verify" [Any] -> Is(Type::NOTHING), Any => |vm, a| Draft::of(vm, a[0])?.checked(vm).map(|_| Value::NOTHING);
    FUNCTION "ir_function" [Any] -> Is(Type::FUNCTION), Any => |vm, a| function::new_function(vm, &*Draft::of(vm, a[0])?);

    STATEMENTS "ir_statements" [Any] -> Is(Type::ARRAY), Any
        => |vm, a| variables(vm, Draft::of(vm, a[0])?.ir.statements().map(|(var, _)| var));
    /// What `iterate` gives for a vector of variables, from an index on.
    NEXT "ir_next" [Any, Is(Type::ARRAY), INT] -> Is(Type::ANY), Any => next;
    CALL_SITES "ir_call_sites" [Any, Any] -> Is(Type::ARRAY), Any => |vm, a| {
        let is_callee = |callee: Operand| callee.constant().is_some_and(|callee| vm.identical(callee, a[1]));
        let draft = Draft::of(vm, a[0])?;
        let calls = draft.ir.statements().filter(|(_, it)| matches!(it.op, Op::Call { reach: Reach::Seen, .. }) && is_callee(it.args[0]));
        variables(vm, calls.map(|(var, _)| var))
    };
    HAS "ir_has" [Any, Any] -> Is(Type::BOOL), Any => |vm, a| {
        let draft = Draft::of(vm, a[0])?;
        let var = vm.field(a[1], 0).and_then(|id| super::numbered::<Var>(id, draft.ir.vars.len()));
        Ok(Value::bool(var.is_some_and(|var| draft.homes[var].is_some() && !matches!(draft.ir.vars[var].op, Op::Param))))
    };
    GET "ir_get" [Any, Any] -> Is(Type::ANY), Any
        => |vm, a| on_typed_var(vm, a, |draft, var| draft.home(vm, var).and_then(|_| draft.statement_value(vm, var)));
    TYPE "ir_type" [Any, Any] -> Is(Type::TYPE), Any
        => |vm, a| on_typed_var(vm, a, |draft, var| Ok(vm.type_value(draft.types.vars[var].unwrap_or(Type::ANY))));
    RESULT_TYPE "ir_result_type" [Any] -> Is(Type::TYPE), Any
        => |vm, a| Ok(vm.type_value(Draft::typed(vm, a[0])?.types.result.unwrap_or(Type::ANY)));
    NAME "ir_name" [Any, Any] -> Is(Type::ANY), Any
        => |vm, a| on_var(vm, a, |draft, var| Ok(draft.ir.vars[var].name.map_or(Value::NOTHING, Value::symbol)));
    USES "ir_uses" [Any, Any] -> Is(Type::ARRAY), Any => |vm, a| on_var(vm, a, |draft, var| {
        variables(vm, draft.ir.statements().filter(|(_, user)| user.args.contains(&var.into())).map(|(user, _)| user))
    });
    IS_USED "ir_is_used" [Any, Any] -> Is(Type::BOOL), Any => |vm, a| on_var(vm, a, |draft, var| Ok(Value::bool(draft.is_used(var))));
    BLOCK_OF "ir_block_of" [Any, Any] -> Is(Type::INT64), Any => |vm, a| on_var(vm, a, |draft, var| draft.home(vm, var).map(number));

    SET "ir_set!" [Any, Any, Any] -> Is(Type::NOTHING), Any => |vm, a| on_var(vm, a, |draft, var| draft.set(vm, var, a[2]).map(done));
    /// `(ir, anchor, after, code)`.
    INSERT "ir_insert!" [Any, Any, BOOL, Any] -> Is(Type::ANY), Any
        => |vm, a| on_var(vm, a, |draft, var| variable(vm, draft.insert_beside(vm, var, a[2] == Value::bool(true), a[3])?));
    DELETE "ir_delete!" [Any, Any] -> Is(Type::NOTHING), Any => |vm, a| on_var(vm, a, |draft, var| draft.delete(vm, var).map(done));
    REPLACE "ir_replace!" [Any, Any, Any] -> Is(Type::NOTHING), Any
        => |vm, a| on_var(vm, a, |draft, var| draft.replace_uses(vm, var, a[2]).map(done));
    /// Gives the first variable the place, the name and the type of the second.
    INHERIT "ir_inherit!" [Any, Any, Any] -> Is(Type::NOTHING), Any => |vm, a| on_typed_var(vm, a, |draft, var| {
        let model = draft.var(vm, a[2])?;
        draft.ir.vars[var].place = draft.place_of(model);
        draft.ir.vars[var].name = draft.ir.vars[model].name;
        draft.types.vars[var] = draft.types.vars[model];
        Ok(Value::NOTHING)
    });
    ADD_SLOT "ir_add_slot!" [Any] -> Is(Type::INT64), Any => |vm, a| Ok(number(Draft::of(vm, a[0])?.ir.slots.push(None)));

    BLOCK_COUNT "ir_block_count" [Any] -> Is(Type::INT64), Any => |vm, a| Ok(Value::int(Draft::of(vm, a[0])?.ir.blocks.len() as i64));
    ADD_BLOCK "ir_add_block!" [Any] -> Is(Type::INT64), Any => |vm, a| Ok(number(Draft::of(vm, a[0])?.ir.add_block(None)));
    BLOCK_STATEMENTS "ir_block_statements" [Any, INT] -> Is(Type::ARRAY), Any
        => |vm, a| on_block(vm, a, |draft, block| variables(vm, draft.ir.blocks[block].statements.iter().copied()));
    ARGUMENTS "ir_arguments" [Any, INT] -> Is(Type::ARRAY), Any
        => |vm, a| on_block(vm, a, |draft, block| variables(vm, draft.ir.blocks[block].params.iter().copied()));
    ADD_ARGUMENT "ir_add_argument!" [Any, INT] -> Is(Type::ANY), Any => |vm, a| on_block(vm, a, |draft, block| {
        let var = draft.ir.add_param(block, None);
        draft.homes[var] = Some(block);
        variable(vm, var)
    });
    /// `(ir, block, at_end, code)`.
    PUSH "ir_push!" [Any, INT, BOOL, Any] -> Is(Type::ANY), Any
        => |vm, a| on_block(vm, a, |draft, block| variable(vm, draft.push(vm, block, a[2] == Value::bool(true), a[3])?));
    /// The target, the arguments, the condition and the line of each.
    BRANCHES "ir_branches" [Any, INT] -> Is(Type::VECTOR_ANY), Any => |vm, a| on_block(vm, a, |draft, block| branches(vm, draft, block));
    /// `(ir, block, target, condition, args...)`.
    BRANCH "ir_branch!" [Any, INT, INT, Any, Rest(Type::ANY)] -> Is(Type::NOTHING), Any
        => |vm, a| on_block(vm, a, |draft, block| draft.branch(vm, block, a[2], &a[3..]).map(done));
    RETURN "ir_return!" [Any, INT, Any] -> Is(Type::NOTHING), Any
        => |vm, a| on_block(vm, a, |draft, block| draft.set_return(vm, block, a[2]).map(done));
    CLEAR_EXIT "ir_clear_exit!" [Any, INT] -> Is(Type::NOTHING), Any => |vm, a| on_block(vm, a, |draft, block| {
        draft.guards[block].clear();
        // How a `@with` body is left is no branch, and a script could not put it back.
        if !(draft.is_block() && matches!(draft.ir.blocks[block].exit, Exit::Return(_))) {
            draft.ir.blocks[block].exit = Exit::Open;
        }
        Ok(Value::NOTHING)
    });
    /// What the block returns in a tuple, or `nothing`.
    RESULT "ir_result" [Any, INT] -> Is(Type::ANY), Any => |vm, a| on_block(vm, a, |draft, block| match draft.ir.blocks[block].exit {
        Exit::Return(value) => Ok(vm.tuple(&[operand_value(vm, value)?])),
        _ => Ok(Value::NOTHING),
    });
    PREDECESSORS "ir_predecessors" [Any, INT] -> Is(Type::ARRAY), Any => |vm, a| on_block(vm, a, |draft, block| {
        let sources = draft.ir.blocks.keys().filter(|&other| draft.edges(other).any(|(edge, ..)| edge.target == block));
        block_numbers(vm, sources)
    });
    /// The numbers of each loop's blocks.
    LOOPS "ir_loops" [Any] -> Is(Type::VECTOR_ANY), Any => |vm, a| {
        let loops = Draft::of(vm, a[0])?.loops(vm)?;
        vm.vector(Type::ANY, &loops.into_iter().map(|blocks| block_numbers(vm, blocks)).collect::<Outcome<Vec<_>>>()?)
    };
    /// For each block, the number of its immediate dominator, or 0.
    DOMINATORS "ir_dominators" [Any] -> Is(Type::ARRAY), Any => |vm, a| {
        let dominators = Draft::of(vm, a[0])?.dominators(vm)?;
        vm.vector(Type::INT64, &dominators.into_iter().map(|it| it.map_or(Value::int(0), number)).collect::<Vec<_>>())
    };
    SPLIT "ir_split!" [Any, Any] -> Is(Type::INT64), Any => |vm, a| on_typed_var(vm, a, |draft, var| draft.split_before(vm, var).map(number));
    COPY_BLOCKS "ir_copy_blocks!" [Any, Rest(Type::INT64)] -> Is(Type::ARRAY), Any => |vm, a| {
        let mut draft = Draft::typed(vm, a[0])?;
        let blocks = a[1..].iter().map(|&block| draft.block(vm, block)).collect::<Outcome<Vec<_>>>()?;
        block_numbers(vm, draft.copy_blocks(vm, &blocks)?)
    };
    /// Whether it is the IR that a hook was given, or a copy of that.
    IS_GIVEN "ir_is_given" [Any] -> Is(Type::BOOL), Any => |vm, a| Ok(Value::bool(Draft::of(vm, a[0])?.owner.is_some()));
    /// Here and in the next, 0 stands for no handler.
    HANDLER "ir_handler" [Any, INT] -> Is(Type::INT64), Any
        => |vm, a| on_block(vm, a, |draft, block| Ok(draft.ir.blocks[block].handler.as_ref().map_or(Value::int(0), |edge| number(edge.target))));
    SET_HANDLER "ir_handler!" [Any, INT, INT] -> Is(Type::NOTHING), Any => |vm, a| on_block(vm, a, |draft, block| {
        let target = (int(a[2]) != 0).then(|| draft.block(vm, a[2])).transpose()?;
        if block == Block::ENTRY && target.is_some() {
            return Err(invalid(vm, "the entry block cannot have a handler"));
        }
        let existing = draft.ir.blocks.values().flat_map(|data| &data.handler).find(|edge| Some(edge.target) == target);
        draft.ir.blocks[block].handler = existing.cloned().or(target.map(Edge::to));
        Ok(Value::NOTHING)
    });
}

fn done((): ()) -> Value {
    Value::NOTHING
}

fn on_var(vm: &Vm, args: &[Value], act: impl FnOnce(&mut Draft, Var) -> Outcome<Value>) -> Outcome<Value> {
    let mut draft = Draft::of(vm, args[0])?;
    let var = draft.var(vm, args[1])?;
    act(&mut draft, var)
}

fn on_typed_var(vm: &Vm, args: &[Value], act: impl FnOnce(&mut Draft, Var) -> Outcome<Value>) -> Outcome<Value> {
    drop(Draft::typed(vm, args[0])?);
    on_var(vm, args, act)
}

fn on_block(vm: &Vm, args: &[Value], act: impl FnOnce(&mut Draft, Block) -> Outcome<Value>) -> Outcome<Value> {
    let mut draft = Draft::of(vm, args[0])?;
    let block = draft.block(vm, args[1])?;
    act(&mut draft, block)
}

fn variables(vm: &Vm, vars: impl Iterator<Item = Var>) -> Outcome<Value> {
    vm.vector(ScriptTypes::of(vm)?.variable, &vars.map(|var| variable(vm, var)).collect::<Outcome<Vec<_>>>()?)
}

fn block_numbers(vm: &Vm, blocks: impl IntoIterator<Item = Block>) -> Outcome<Value> {
    vm.vector(Type::INT64, &blocks.into_iter().map(number).collect::<Vec<_>>())
}

fn next(vm: &Vm, args: &[Value]) -> Outcome<Value> {
    let draft = Draft::typed(vm, args[0])?;
    let vars = vm.as_array(args[1]).expect("the signature says that it is an array");
    let mut index = to_offset(int(args[2]));
    while let Some(value) = vars.get(index) {
        index += 1;
        let var = draft.var(vm, value)?;
        if draft.homes[var].is_some() {
            let item = vm.tuple(&[value, draft.statement_value(vm, var)?]);
            return Ok(vm.tuple(&[item, vm.tuple(&[args[1], Value::int(index as i64 + 1)])]));
        }
    }
    Ok(Value::NOTHING)
}

fn branches(vm: &Vm, draft: &Draft, block: Block) -> Outcome<Value> {
    let mut found = Vec::new();
    for (edge, condition, place) in draft.edges(block) {
        let args = edge.args.iter().map(|&arg| operand_value(vm, arg)).collect::<Outcome<Vec<_>>>()?;
        // A bare `nothing` says that there is no condition.
        let condition = match condition.map(|condition| operand_value(vm, condition)).transpose()? {
            Some(Value::NOTHING) => vm.new_struct(Type::QUOTE_NODE, &[Value::NOTHING]),
            other => other,
        };
        let parts =
            [number(edge.target), vm.vector(Type::ANY, &args)?, condition.unwrap_or(Value::NOTHING), line(vm, place)];
        found.push(vm.tuple(&parts));
    }
    vm.vector(Type::ANY, &found)
}
