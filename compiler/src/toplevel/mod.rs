//! Evaluates top-level statements.

use fourtrack_lang::ast::Node;
use fourtrack_runtime::library::Entry;
use fourtrack_runtime::{ModuleId, Outcome, Primitive, Runtime, Value};

pub static PRIMITIVES: &[&Primitive] = &[];

pub struct Settings {
    pub context: Option<Value>,
    pub soft_scope: bool,
}

pub fn eval(rt: &Runtime, _: ModuleId, _: &Node, _: Settings) -> Outcome<Value> {
    Err(rt.internal_error("there is no lowering".to_owned()))
}

pub fn load(rt: &Runtime, _: &'static Entry) -> Outcome<()> {
    Err(rt.internal_error("there is no lowering".to_owned()))
}
