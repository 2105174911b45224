//! A Rust view of the IR that scripts edit. Each method calls the library's function of the same name.

use super::Caller;
use crate::{Arguments, FromValue, IntoValue, Result, Value};

/// The code of one method, which [`Overlay::transform`](crate::Overlay::transform) may edit. It is the IR that a
/// script's `transform` gets, and is verified in the same way.
///
/// An operand is a [`Value`]: a variable of the IR, or else a constant.
///
/// ```
/// # use fourtrack::{Engine, Overlay};
/// let mut engine = Engine::new();
/// let products = engine.register_overlay(Overlay::new("Products").transform(|ir| {
///     for call in ir.calls_to("+")? {
///         ir.replace(&call.variable, "*", &call.args)?;
///     }
///     Ok(())
/// }))?;
/// engine.run("combine(a, b) = a + b")?;
/// let combine = engine.function::<(i64, i64), i64>("combine")?.under(&products);
/// assert_eq!(combine.call(&mut engine, (3, 4))?, 12);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub struct Ir<'a> {
    caller: Caller<'a>,
    ir: Value,
}

/// A statement of an [`Ir`] that is a call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IrCall {
    /// The variable that holds its result, and stands for the statement.
    pub variable: Value,
    /// The operand that is called.
    pub callee: Value,
    /// The operands that it is given.
    pub args: Vec<Value>,
}

impl<'a> Ir<'a> {
    pub(super) fn new(caller: Caller<'a>, ir: Value) -> Ir<'a> {
        Ir { caller, ir }
    }

    /// The name of the method's function.
    pub fn name(&mut self) -> Result<String> {
        let name: Value = self.caller.call("Base.nameof", (&self.ir,))?;
        self.caller.call("Base.string", (name,))
    }

    /// The calls, in order.
    pub fn calls(&mut self) -> Result<Vec<IrCall>> {
        self.calls_that(|caller, statement| caller.call("Overlays.iscall", (statement,)))
    }

    /// The calls of the function that has this name in `Main`.
    pub fn calls_to(&mut self, function: &str) -> Result<Vec<IrCall>> {
        let function: Value = self.caller.global(function)?;
        self.calls_that(|caller, statement| caller.call("Overlays.iscall", (statement, &function)))
    }

    fn calls_that(&mut self, is_wanted: impl Fn(&mut Caller, &Value) -> Result<bool>) -> Result<Vec<IrCall>> {
        let (caller, mut calls) = (&mut self.caller, Vec::new());
        for variable in caller.call::<Vec<Value>>("Base.keys", (&self.ir,))? {
            let statement: Value = caller.call("Base.getindex", (&self.ir, &variable))?;
            if is_wanted(caller, &statement)? {
                let mut args: Vec<Value> = statement.property::<Value>(caller, "expr")?.property(caller, "args")?;
                calls.push(IrCall { variable, callee: args.remove(0), args });
            }
        }
        Ok(calls)
    }

    /// Makes the statement `variable` a call of the function of this name.
    pub fn replace(&mut self, variable: &Value, function: &str, args: &[Value]) -> Result<()> {
        let call = self.new_call(function, args)?;
        self.caller.call("Base.setindex!", (&self.ir, call, variable))
    }

    /// Adds a call before the statement `variable`, and gives the variable of its result.
    pub fn insert_before(&mut self, variable: &Value, function: &str, args: &[Value]) -> Result<Value> {
        let call = self.new_call(function, args)?;
        self.caller.call("Base.insert!", (&self.ir, variable, call))
    }

    /// Adds a call after the statement `variable`, and gives the variable of its result.
    pub fn insert_after(&mut self, variable: &Value, function: &str, args: &[Value]) -> Result<Value> {
        let call = self.new_call(function, args)?;
        self.caller.call("Overlays.insertafter!", (&self.ir, variable, call))
    }

    /// An operand that is a constant.
    pub fn constant(&mut self, value: impl IntoValue) -> Result<Value> {
        self.caller.value(value)
    }

    /// The IR as a script value, for [`Ir::call`].
    pub fn as_value(&self) -> Value {
        self.ir.clone()
    }

    /// Calls any function of the scripts' interface to the IR, such as `Overlays.blocks` or `Base.delete!`.
    pub fn call<T: FromValue>(&mut self, name: &str, args: impl Arguments) -> Result<T> {
        self.caller.call(name, args)
    }

    fn new_call(&mut self, function: &str, args: &[Value]) -> Result<Value> {
        let function: Value = self.caller.global(function)?;
        let spread: Value =
            self.caller.global::<Value>("Overlays.xcall").and_then(|xcall| self.caller.call("Base.splat", (xcall,)))?;
        spread.call(&mut self.caller, ([&[function], args].concat(),))
    }
}
