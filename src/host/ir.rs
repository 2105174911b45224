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
///
/// ```
/// # use fourtrack::Overlay;
/// # let mut engine = fourtrack::Engine::new();
/// let edit = Overlay::new("Edit").transform(|ir| {
///     for call in ir.calls_to("-")? {
///         ir.replace(&call.variable, "-", &[call.args[1].clone(), call.args[0].clone()])?;
///     }
///     Ok(())
/// });
/// engine.register_overlay(edit)?;
/// assert_eq!(engine.eval::<i64>("@with Edit() 5 - 3")?, -2);
/// # Ok::<(), fourtrack::Error>(())
/// ```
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
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// let edit = Overlay::new("Edit").transform(|ir| {
    ///     if ir.name()? == "fee" {
    ///         for call in ir.calls_to("+")? {
    ///             ir.replace(&call.variable, "-", &call.args)?;
    ///         }
    ///     }
    ///     Ok(())
    /// });
    /// engine.register_overlay(edit)?;
    /// assert_eq!(engine.eval::<i64>("fee(x) = x + 1; @with Edit() fee(5) + 10")?, 14);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn name(&mut self) -> Result<String> {
        let name: Value = self.caller.call("Base.nameof", (&self.ir,))?;
        self.caller.call("Base.string", (name,))
    }

    /// The calls, in order.
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// let edit = Overlay::new("Edit").transform(|ir| {
    ///     if ir.name()? == "f" {
    ///         assert_eq!(ir.calls()?.len(), 2);
    ///     }
    ///     Ok(())
    /// });
    /// engine.register_overlay(edit)?;
    /// assert_eq!(engine.eval::<i64>("f(x) = abs(x) + 1; @with Edit() f(-1)")?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn calls(&mut self) -> Result<Vec<IrCall>> {
        self.calls_that(|caller, statement| caller.call("Overlays.iscall", (statement,)))
    }

    /// The calls of the function that has this name in `Main`.
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// let edit = Overlay::new("Edit").transform(|ir| {
    ///     if ir.name()? == "f" {
    ///         assert_eq!(ir.calls_to("abs")?[0].args.len(), 1);
    ///     }
    ///     Ok(())
    /// });
    /// engine.register_overlay(edit)?;
    /// assert_eq!(engine.eval::<i64>("f(x) = abs(x) + 1; @with Edit() f(-1)")?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn calls_to(&mut self, function: &str) -> Result<Vec<IrCall>> {
        let function: Value = self.caller.global(function)?;
        self.calls_that(|caller, statement| caller.call("Overlays.iscall", (statement, &function)))
    }

    fn calls_that(&mut self, is_wanted: impl Fn(&mut Caller, &Value) -> Result<bool>) -> Result<Vec<IrCall>> {
        let caller = &mut self.caller;
        let mut calls = Vec::new();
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
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// let edit = Overlay::new("Edit").transform(|ir| {
    ///     for call in ir.calls_to("floor")? {
    ///         ir.replace(&call.variable, "ceil", &call.args)?;
    ///     }
    ///     Ok(())
    /// });
    /// engine.register_overlay(edit)?;
    /// assert_eq!(engine.eval::<f64>("@with Edit() floor(1.5)")?, 2.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn replace(&mut self, variable: &Value, function: &str, args: &[Value]) -> Result<()> {
        let call = self.new_call(function, args)?;
        self.caller.call("Base.setindex!", (&self.ir, call, variable))
    }

    /// Adds a call before the statement `variable`, and gives the variable of its result.
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// let edit = Overlay::new("Edit").transform(|ir| {
    ///     for call in ir.calls_to("sqrt")? {
    ///         let magnitude = ir.insert_before(&call.variable, "abs", &call.args)?;
    ///         ir.replace(&call.variable, "sqrt", &[magnitude])?;
    ///     }
    ///     Ok(())
    /// });
    /// engine.register_overlay(edit)?;
    /// assert_eq!(engine.eval::<f64>("@with Edit() sqrt(-4.0)")?, 2.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn insert_before(&mut self, variable: &Value, function: &str, args: &[Value]) -> Result<Value> {
        let call = self.new_call(function, args)?;
        self.caller.call("Base.insert!", (&self.ir, variable, call))
    }

    /// Adds a call after the statement `variable`, and gives the variable of its result.
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("note(x) = global noted = x")?;
    /// let edit = Overlay::new("Edit").transform(|ir| {
    ///     for call in ir.calls_to("sqrt")? {
    ///         ir.insert_after(&call.variable, "note", &[call.variable.clone()])?;
    ///     }
    ///     Ok(())
    /// });
    /// engine.register_overlay(edit)?;
    /// assert_eq!(engine.eval::<f64>("@with Edit() sqrt(4.0); noted")?, 2.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn insert_after(&mut self, variable: &Value, function: &str, args: &[Value]) -> Result<Value> {
        let call = self.new_call(function, args)?;
        self.caller.call("Overlays.insertafter!", (&self.ir, variable, call))
    }

    /// An operand that is a constant.
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// let edit = Overlay::new("Edit").transform(|ir| {
    ///     for call in ir.calls_to("rand")? {
    ///         let half = ir.constant(0.5)?;
    ///         ir.replace(&call.variable, "identity", &[half])?;
    ///     }
    ///     Ok(())
    /// });
    /// engine.register_overlay(edit)?;
    /// assert_eq!(engine.eval::<f64>("@with Edit() rand()")?, 0.5);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn constant(&mut self, value: impl IntoValue) -> Result<Value> {
        self.caller.value(value)
    }

    /// The IR as a script value, for [`Ir::call`].
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// let edit = Overlay::new("Edit").transform(|ir| {
    ///     let code = ir.as_value();
    ///     assert!(ir.call::<String>("string", (code,))?.contains("return"));
    ///     Ok(())
    /// });
    /// engine.register_overlay(edit)?;
    /// assert_eq!(engine.eval::<i64>("@with Edit() 1 + 1")?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn as_value(&self) -> Value {
        self.ir.clone()
    }

    /// Calls any function of the scripts' interface to the IR, such as `Overlays.blocks` or `Base.delete!`.
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// let edit = Overlay::new("Edit").transform(|ir| {
    ///     let code = ir.as_value();
    ///     for call in ir.calls_to("error")? {
    ///         ir.call::<()>("Base.delete!", (&code, call.variable))?;
    ///     }
    ///     Ok(())
    /// });
    /// engine.register_overlay(edit)?;
    /// assert_eq!(engine.eval::<i64>("@with Edit() (error(); 1)")?, 1);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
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
