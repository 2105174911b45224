//! Overlays whose hooks are Rust functions. Each hook is an ordinary method of the library's hook function.

use std::rc::Rc;

use fourtrack_runtime::{ModuleId, Outcome, Type, Value as Raw};

use super::functions::{Declared, Label, Signature};
use super::keywords::KeywordNames;
use super::methods::{HostMethod, Placement};
use super::parameters::split_keywords;
use super::stubs::HostShape;
use super::{Caller, HostFn, Ir, Native};
use crate::realm::Bridge;
use crate::{Result, Value};

/// An overlay that the host defines, for [`Engine::register_overlay`](crate::Engine::register_overlay).
///
/// A hook is a [`HostFn`]. It runs for the calls whose arguments its parameters accept, and is resolved when the code
/// is specialized, so other calls cost nothing. A policy that must see every call is a [guard](Overlay::guard).
/// A hook that returns an error makes the call throw.
///
/// ```
/// # use fourtrack::{Engine, Overlay, Script};
/// let mut engine = Engine::new();
/// engine.run("withdraw(amount) = -amount")?;
/// let policy = Overlay::new("Policy")
///     .prehook("withdraw", |amount: f64| if amount > 100.0 { Err("over the limit") } else { Ok(()) })
///     .overdub("rand", || 0.5);
/// let policy = engine.register_overlay(policy)?;
///
/// assert_eq!(engine.eval::<f64>(Script::from("withdraw(10rand())").under(&policy))?, -5.0);
/// assert!(engine.run("@with Policy() withdraw(500)").is_err());
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[must_use]
pub struct Overlay {
    name: String,
    hooks: Vec<Box<AddHook>>,
    /// The function of each prehook, and whether that is a guard.
    prehooked: Vec<(String, bool)>,
}

/// It gets the overlay's type.
type AddHook = dyn FnOnce(Bridge, Type) -> Outcome<()> + Send;

impl Overlay {
    /// An overlay without hooks. Scripts know it as `name()`.
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_overlay(Overlay::new("Plain"))?;
    /// assert_eq!(engine.eval::<i64>("@with Plain() 1 + 1")?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn new(name: impl Into<String>) -> Overlay {
        Overlay { name: name.into(), hooks: Vec::new(), prehooked: Vec::new() }
    }

    /// Runs `hook(args...)` before calls of the function of this name, which must be defined by the time of
    /// registration.
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_overlay(Overlay::new("Quiet").prehook("println", |_: &str| Err::<(), _>("no printing")))?;
    /// assert!(engine.run(r#"@with Quiet() println("hello")"#).is_err());
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn prehook<Shape>(self, function: &str, hook: impl HostFn<Shape>) -> Overlay {
        self.hook("prehook", Some((1, function.to_owned())), Native::of(hook))
    }

    /// A prehook that no call of the function gets past, whatever the types of its arguments. They are converted to the
    /// hook's parameters, so `11.0` does for an `i64`, and the call throws if they can't be.
    /// The overlay can have no other prehook for that function.
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("transfer(amount) = amount")?;
    /// let limit = |amount: i64| if amount > 10 { Err("over the limit") } else { Ok(()) };
    /// engine.register_overlay(Overlay::new("Policy").guard("transfer", limit))?;
    /// assert!(engine.run("@with Policy() transfer(11.0)").is_err());
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn guard<Shape>(self, function: &str, hook: impl HostFn<Shape>) -> Overlay {
        self.add_hook("prehook", Some((1, function.to_owned())), Native::of(hook), true)
    }

    /// Runs `hook(args...)` in place of calls of the function of this name.
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_overlay(Overlay::new("Fair").overdub("rand", || 0.5))?;
    /// assert_eq!(engine.eval::<f64>("@with Fair() rand() + rand()")?, 1.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn overdub<Shape>(self, function: &str, hook: impl HostFn<Shape>) -> Overlay {
        self.hook("overdub", Some((1, function.to_owned())), Native::of(hook))
    }

    /// Runs `hook(result, args...)` after calls of the function of this name.
    ///
    /// ```
    /// # use fourtrack::{Overlay, State};
    /// # let mut engine = fourtrack::Engine::new();
    /// let note = |mut seen: State<Vec<f64>>, root: f64, _square: f64| seen.push(root);
    /// engine.register_overlay(Overlay::new("Roots").posthook("sqrt", note))?;
    /// let mut seen: Vec<f64> = Vec::new();
    /// engine.eval_with::<()>(&mut seen, "@with Roots() sqrt(sqrt(16.0))")?;
    /// assert_eq!(seen, [4.0, 2.0]);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn posthook<Shape>(self, function: &str, hook: impl HostFn<Shape>) -> Overlay {
        self.hook("posthook", Some((2, function.to_owned())), Native::of(hook))
    }

    /// Runs `hook(f, args...)` before calls of any function `f` that has no prehook of its own.
    ///
    /// ```
    /// # use fourtrack::{Caller, Engine, Overlay, Rest, Script, State, Value};
    /// let trace = Overlay::new("Log").prehook_all(
    ///     |mut caller: Caller, mut log: State<Vec<String>>, f: Value, _: Rest<Value>| {
    ///         f.repr(&mut caller).map(|name| log.push(name))
    ///     },
    /// );
    /// let mut engine = Engine::new();
    /// let trace = engine.register_overlay(trace)?;
    /// let mut log: Vec<String> = Vec::new();
    /// engine.eval_with::<()>(&mut log, Script::from("abs(1 - 3)").under(&trace))?;
    /// assert_eq!(log, ["-", "abs"]);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn prehook_all<Shape>(self, hook: impl HostFn<Shape>) -> Overlay {
        self.hook("prehook", None, Native::of(hook))
    }

    /// Runs `hook(result, f, args...)` after calls of any function `f` that has no posthook of its own.
    ///
    /// ```
    /// # use fourtrack::{Overlay, Rest, State, Value};
    /// # let mut engine = fourtrack::Engine::new();
    /// let results = Overlay::new("Results")
    ///     .posthook_all(|mut seen: State<Vec<i64>>, result: i64, _: Value, _: Rest<Value>| seen.push(result));
    /// engine.register_overlay(results)?;
    /// let mut seen: Vec<i64> = Vec::new();
    /// engine.eval_with::<()>(&mut seen, "@with Results() abs(1 - 3)")?;
    /// assert_eq!(seen, [-2, 2]);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn posthook_all<Shape>(self, hook: impl HostFn<Shape>) -> Overlay {
        self.hook("posthook", None, Native::of(hook))
    }

    /// Lets `transform` edit the code of each method before it first runs under the overlay. See [`Ir`].
    ///
    /// ```
    /// # use fourtrack::Overlay;
    /// # let mut engine = fourtrack::Engine::new();
    /// let edit = Overlay::new("Edit").transform(|ir| {
    ///     for call in ir.calls_to("min")? {
    ///         ir.replace(&call.variable, "max", &call.args)?;
    ///     }
    ///     Ok(())
    /// });
    /// engine.register_overlay(edit)?;
    /// assert_eq!(engine.eval::<i64>("@with Edit() min(1, 2)")?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn transform(self, transform: impl Fn(&mut Ir) -> Result<()> + Send + 'static) -> Overlay {
        let hook = move |caller: Caller, ir: Value| transform(&mut Ir::new(caller, ir.clone())).map(|()| ir);
        self.hook("transform", None, Native::of::<(), _, _>(hook))
    }

    /// `function` is the hooked function's place among the hook's arguments, and its name.
    fn hook(self, hook: &'static str, function: Option<(usize, String)>, body: Native) -> Overlay {
        self.add_hook(hook, function, body, false)
    }

    fn add_hook(
        mut self,
        hook: &'static str,
        function: Option<(usize, String)>,
        body: Native,
        is_guard: bool,
    ) -> Overlay {
        if let ("prehook", Some((_, name))) = (hook, &function) {
            self.prehooked.push((name.clone(), is_guard));
        }
        self.hooks.push(Box::new(move |bridge, overlay| {
            let vm = bridge.vm;
            let mut hidden = vec![(0, overlay)];
            if let Some((at, name)) = &function {
                let hooked = vm.try_global(bridge.binding(name)?)?;
                let undefined = || bridge.cannot_register(hook, &format!("`{name}` is not defined"));
                hidden.push((*at, hooked.ok_or_else(undefined)?.ty()));
            }
            let name = function.as_ref().map_or(hook, |(_, name)| name);
            let mut method = bridge.method(name, body)?;
            if is_guard {
                method = taking_any_call(method);
            }
            let place = Placement { callee: vm.library_constant(ModuleId::OVERLAYS, hook)?, module: vm.main, hidden };
            bridge.add_method(&HostMethod { name: hook.to_owned(), ..method }, place)
        }));
        self
    }

    /// Gives the one instance of the overlay's type.
    pub(crate) fn register(self, bridge: Bridge) -> Outcome<Raw> {
        // Only the most specific prehook runs, and a guard is the least.
        for (guarded, _) in self.prehooked.iter().filter(|(_, is_guard)| *is_guard) {
            if self.prehooked.iter().filter(|(name, _)| name == guarded).count() > 1 {
                let reason = format!("`{guarded}` has a guard, and so can have no other prehook");
                return Err(bridge.cannot_register(&self.name, &reason));
            }
        }
        bridge.atomically(|| {
            let (binding, ty) = bridge.declare_struct(&self.name, Type::OVERLAY, Vec::new())?;
            bridge.add_default_constructors(ty);
            let shape = HostShape::Type { is_mutable: false, supertype: Some("Overlay"), fields: Vec::new() };
            bridge.add_stub(binding, "", shape);
            let added = self.hooks.into_iter().try_for_each(|add| add(bridge, ty));
            bridge.within(|| format!("the overlay `{}`", self.name), added)?;
            Ok(bridge.vm.singleton(ty).expect("the type has no fields"))
        })
    }
}

/// Makes a hook that counts the arguments itself, where dispatch would pass it by.
fn taking_any_call(method: HostMethod) -> HostMethod {
    let HostMethod { name, signature, body, .. } = method.clone();
    let is_variadic = signature.params.last().is_some_and(|param| param.repeats);
    let counts = signature.required()..=if is_variadic { usize::MAX } else { signature.params.len() };
    let body = Rc::new(move |bridge: Bridge, args: &[Raw], label: &Label| {
        let (positional, _) = split_keywords(bridge, args);
        if !counts.contains(&positional.len()) {
            let message = format!("the guard of `{name}` cannot check a call with {} arguments", positional.len());
            return Err(bridge.vm.argument_error(message));
        }
        body(bridge, if signature.keywords.is_some() { args } else { positional }, label)
    });
    let params = vec![Declared { repeats: true, ..Declared::exactly(Type::ANY) }];
    let signature = Signature { params, keywords: Some(KeywordNames(None)), ..method.signature };
    HostMethod { signature, body, ..method }
}
