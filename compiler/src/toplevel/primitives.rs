//! The primitives that define things, evaluate code or serve lowered code.

use std::rc::Rc;

use fourtrack_lang::{Diagnostic, Node, Span};
use fourtrack_runtime::primitives::{module, split_context, symbol};
use fourtrack_runtime::{
    BindingId, ModuleId, Outcome, Param, Reservation, Runtime, Symbol, Thrown, Type, Value, primitives,
};
use smallvec::SmallVec;

use super::docstrings::{add_docstring, docstrings};
use super::{Settings, globals, methods, types};
use crate::Vm;
use crate::expand::{as_shown, expand_to_show, gensym};
use crate::lower::bound_names;
use crate::syntax::{copy_syntax, new_expr, to_node, to_value};

const MODULE: Param = Param::Is(Type::MODULE);
const SYMBOL: Param = Param::Is(Type::SYMBOL);
const STRING: Param = Param::Is(Type::STRING);
const HANDLE: Param = Param::Is(Type::HANDLE);

primitives! {
    pub(crate) static PRIMITIVES for Vm;
    DEFINE_METHODS "define_methods" [HANDLE, Rest(Type::ANY)] -> Is(Type::ANY), Any
        => |vm, a| methods::define_pending(vm, a[0], &a[1..]);
    DECLARE_FUNCTION "declare_function" [MODULE, SYMBOL] -> Is(Type::ANY), Any
        => |vm, a| globals::declare_function(vm, global(vm, a));
    /// `(owner, name, package)`: the function that a package extends by a qualified name.
    EXTENDED_FUNCTION "extended_function" [Any, SYMBOL, MODULE] -> Is(Type::ANY), Any => |vm, a| {
        let found = if a[0].as_module().is_some() { vm.try_global(global(vm, a))? } else { None };
        found.map_or_else(|| vm.call(&[vm.base("function_to_extend")?, a[0], a[1], a[2]]), Ok)
    };
    /// The type word of a value, which is what a signature starts with.
    CALLEE_TYPE "callee_type" [Any] -> Is(Type::ANY), Checked => callee_type;
    DEFINE_CONSTANT "define_constant" [MODULE, SYMBOL, Any] -> Is(Type::ANY), Any
        => |vm, a| globals::define_constant(vm, global(vm, a), a[2]);
    DECLARE_GLOBAL "declare_global" [MODULE, SYMBOL, Any] -> Is(Type::NOTHING), Any
        => |vm, a| globals::declare_global(vm, global(vm, a), vm.closed_type("global", a[2])?).map(|()| Value::NOTHING);
    /// It may convert the value to the variable's declared type.
    SET_GLOBAL "setglobal!" [MODULE, SYMBOL, Any] -> Is(Type::ANY), Any => |vm, a| {
        let binding = global(vm, a);
        vm.meaning(binding).ok_or_else(|| vm.not_assignable(binding))?;
        vm.set_global(binding, a[2]).map(|()| a[2])
    };
    BEGIN_TYPE "begin_type" [HANDLE, Rest(Type::TYPEVAR)] -> Is(Type::ANY), Any => |vm, a| types::begin(vm, a[0], &a[1..]);
    SET_SUPERTYPE "set_supertype" [HANDLE, Any] -> Is(Type::NOTHING), Any => |vm, a| types::set_supertype(vm, a[0], a[1]);
    FINISH_TYPE "finish_type" [HANDLE, Rest(Type::ANY)] -> Is(Type::NOTHING), Any => |vm, a| types::finish(vm, a[0], &a[1..]);

    SET_DOCSTRING "set_docstring" [Any, SYMBOL, Any] -> Is(Type::NOTHING), Any => |vm, a| {
        if let (Some(global), Some(text)) = (documented(vm, a), vm.copy_text(a[2])) {
            add_docstring(vm, global, text);
        }
        Ok(Value::NOTHING)
    };
    /// All the docstrings that programs have written for a name, as one string, or `nothing`.
    DOCSTRING "docstring" [Any, SYMBOL] -> Is(Type::ANY), Any => |vm, a| {
        let texts = documented(vm, a).map_or(Vec::new(), |global| docstrings(vm, global));
        if texts.is_empty() { Ok(Value::NOTHING) } else { vm.string_from_bytes(texts.join("\n\n").as_bytes()) }
    };

    /// A keyword argument, if it has its declared type. The last argument is its name.
    CHECK_KEYWORD "check_keyword" [Any, Any, SYMBOL] -> First, Checked, as TypeAssert => |vm, a| {
        let ty = vm.closed_type("keyword argument", a[1])?;
        if vm.isa(a[0], ty) { Ok(a[0]) } else { Err(vm.throw_new("TypeError", &[Value::symbol(vm.symbol("keyword argument")), a[2], a[1], a[0]])) }
    };
    /// The first named tuple without the names of the second.
    OTHER_KEYWORDS "other_keywords" [Is(Type::NAMED_TUPLE), Is(Type::NAMED_TUPLE)] -> Computed(other_keywords_type), Pure => |vm, a| {
        let (names, values) = without_names(vm, a[0].ty(), vm.fields(a[0]).flatten(), a[1].ty());
        Ok(vm.named_tuple(&names, &values))
    };

    NEW_EXPR "new_expr" [SYMBOL, Rest(Type::ANY)] -> Is(Type::EXPR), Any => |vm, a| new_expr(vm, symbol(a[0]), &a[1..]);
    COPY_SYNTAX "copy_syntax" [Is(Type::EXPR)] -> Is(Type::EXPR), Any => |vm, a| copy_syntax(vm, a[0]);
    /// A symbol that is new to the engine. It shows the string, if that isn't empty.
    NEW_SYMBOL "new_symbol" [STRING] -> Is(Type::SYMBOL), Any
        => |vm, a| Ok(Value::symbol(gensym(vm, vm.copy_text(a[0]).as_deref().filter(|tag| !tag.is_empty()))));
    /// A module that no name leads to. The last argument says whether it sees `Base`.
    NEW_MODULE "new_module" [SYMBOL, Is(Type::BOOL)] -> Is(Type::MODULE), Any => |vm, a| {
        let module = vm.new_module(symbol(a[0]), Some(vm.main));
        vm.module(module).is_bare.set(a[1] == Value::bool(false));
        Ok(Value::module(module))
    };
    /// A module to evaluate a package's file in.
    NEW_PACKAGE_HOLDER "new_package_holder" [] -> Is(Type::MODULE), Any => |vm, _| {
        let module = vm.new_module(vm.symbol("__toplevel__"), Some(ModuleId::BASE));
        vm.module(module).holds_package.set(true);
        Ok(Value::module(module))
    };
    EVAL "eval" [MODULE, Any] -> Is(Type::ANY), Any, contextual true => eval;
    /// Evaluates the text of a file, whose name is the last argument.
    EVAL_TEXT "eval_text" [MODULE, STRING, STRING] -> Is(Type::ANY), Any, contextual true => |vm, a| {
        let (a, context) = split_context(vm, a);
        let loading = |span| move |_: &Thrown| vm.unwind_through_loading(span);
        let mut memory = vm.limits().reservation();
        let code = parse_text(vm, a[1], a[2], &mut memory)?.or_else(|fault| {
            let span = fault.labels.first().map_or(Span::NONE, |label| label.span);
            Err(vm.throw_diagnostic("ParseError", fault)).inspect_err(loading(span))
        })?;
        let run = || code.statements().try_fold(Value::NOTHING, |_, statement| {
            let settings = Settings { context, soft_scope: false };
            super::eval(vm, module(a[0]), statement, settings).inspect_err(loading(statement.span))
        });
        super::as_script(vm, module(a[0]), &vm.copy_text(a[2]).unwrap_or_default(), run)
    };
    /// The `toplevel` expression for a text and a file name, or else the message and whether more text could mend it.
    PARSE_TEXT "parse_text" [STRING, STRING] -> Is(Type::ANY), Any => |vm, a| match parse_text(vm, a[0], a[1], &mut vm.limits().reservation())? {
        Ok(code) => to_value(vm, &code),
        Err(fault) => Ok(vm.tuple(&[vm.string(fault.title.trim_start_matches("ParseError: ")), Value::bool(fault.incomplete)])),
    };
    /// The last argument says whether to expand the macros in what macros return.
    EXPAND_MACROS "expand_macros" [MODULE, Any, Is(Type::BOOL)] -> Is(Type::ANY), Any => expand_macros;
}

fn global(vm: &Vm, args: &[Value]) -> BindingId {
    vm.binding_of(module(args[0]), symbol(args[1]))
}

fn documented(vm: &Vm, args: &[Value]) -> Option<BindingId> {
    Some(vm.binding_of(args[0].as_module()?, symbol(args[1])))
}

fn callee_type(vm: &Vm, args: &[Value]) -> Outcome<Value> {
    match vm.as_type(args[0]).filter(|&ty| vm.types.is_type(ty) || vm.types.is_var(ty)) {
        Some(ty) => Ok(vm.type_value(vm.types.type_of_type(ty))),
        None if vm.isa(args[0], Type::FUNCTION) || vm.singleton(args[0].ty()).is_some() => {
            Ok(vm.type_value(args[0].ty()))
        }
        None => Err(vm.error(format!("cannot add methods to {}: it is no function or type", vm.brief_text(args[0])))),
    }
}

fn without_names<T>(rt: &Runtime, all: Type, items: impl Iterator<Item = T>, dropped: Type) -> (Vec<Symbol>, Vec<T>) {
    let mut dropped = SmallVec::<[Symbol; 8]>::from_slice(rt.types.field_names(dropped));
    dropped.sort_unstable();
    let named = rt.types.field_names(all).iter().copied().zip(items);
    named.filter(|(name, _)| dropped.binary_search(name).is_err()).unzip()
}

fn other_keywords_type(rt: &Runtime, args: &[Type]) -> Type {
    let is_known =
        |ty: Type| rt.types.is_leaf(ty) && rt.types.field_types(ty).iter().all(|&field| rt.types.is_concrete(field));
    if !args.iter().all(|&arg| is_known(arg)) {
        return Type::NAMED_TUPLE;
    }
    let (names, types) = without_names(rt, args[0], rt.types.field_types(args[0]).iter().copied(), args[1]);
    rt.types.named_tuple(&names, rt.types.tuple(&types))
}

fn eval(vm: &Vm, args: &[Value]) -> Outcome<Value> {
    let (args, context) = split_context(vm, args);
    let mut memory = vm.limits().reservation();
    let code = match vm.as_handle::<Node>(args[1]) {
        Some(code) => code,
        None => Rc::new(to_node(vm, args[1], Span::NONE, &mut memory)?),
    };
    super::eval(vm, module(args[0]), &code, Settings { context, soft_scope: false })
}

fn parse_text(vm: &Vm, text: Value, name: Value, memory: &mut Reservation) -> Outcome<Result<Node, Diagnostic>> {
    let name = vm.copy_text(name).unwrap_or_default();
    let text = fourtrack_lang::decode(vm.no_gc(|rt| rt.text_argument(text).read().map(<[u8]>::to_vec))?);
    let text = text.map_err(|fault| vm.throw_message("ParseError", format!("{name}: {fault}")))?;
    let file = vm.add_source(name, text);
    vm.parse(file, memory)
}

fn expand_macros(vm: &Vm, args: &[Value]) -> Outcome<Value> {
    let module = module(args[0]);
    let mut memory = vm.limits().reservation();
    let code = to_node(vm, args[1], Span::NONE, &mut memory)?;
    let expanded = expand_to_show(vm, module, &code, args[2] == Value::bool(true), &mut memory)?;
    memory.grow(expanded.bytes())?;
    to_value(vm, &as_shown(vm, &expanded, &bound_names(vm, module, &expanded)?)?)
}
