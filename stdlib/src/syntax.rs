//! What the parser knows about names and operators, for showing symbols and code.

use fourtrack_lang as lang;
use fourtrack_runtime::primitives::symbol;
use fourtrack_runtime::{NoGc, Outcome, Type, Value, primitives};

primitives! {
    pub(crate) static PRIMITIVES;
    IS_IDENTIFIER "is_identifier" [Is(Type::SYMBOL)] -> Is(Type::BOOL), Pure => |rt, a| test(rt, a, lang::is_identifier);
    IS_KEYWORD "is_keyword" [Is(Type::SYMBOL)] -> Is(Type::BOOL), Pure => |rt, a| test(rt, a, lang::is_keyword);
    IS_OPERATOR "is_operator" [Is(Type::SYMBOL)] -> Is(Type::BOOL), Pure => |rt, a| test(rt, a, lang::is_operator);
    IS_UNARY_OPERATOR "is_unary_operator" [Is(Type::SYMBOL)] -> Is(Type::BOOL), Pure
        => |rt, a| test(rt, a, lang::is_unary_operator);
    IS_SYNTACTIC_OPERATOR "is_syntactic_operator" [Is(Type::SYMBOL)] -> Is(Type::BOOL), Pure
        => |rt, a| test(rt, a, lang::is_syntactic_operator);
    IS_RIGHT_ASSOCIATIVE "is_right_associative" [Is(Type::SYMBOL)] -> Is(Type::BOOL), Pure
        => |rt, a| test(rt, a, |name| lang::precedence(name).is_some_and(|tier| tier.is_right_associative()));
    /// How tightly a binary operator binds, from 1. Other symbols give 0.
    OPERATOR_PRECEDENCE "operator_precedence" [Is(Type::SYMBOL)] -> Is(Type::INT64), Pure
        => |rt, a| Ok(Value::int(lang::precedence(rt.text(symbol(a[0]))).map_or(0, |tier| tier as i64)));
}

fn test(rt: &NoGc, args: &[Value], holds: fn(&str) -> bool) -> Outcome<Value> {
    Ok(Value::bool(holds(rt.text(symbol(args[0])))))
}
