//! The primitives: functions written in Rust, each declared once with its name, signature, result and effects.
//!
//! The interpreter, inference, constant folding and the JIT all read this table. A primitive is a function of
//! `Core` with one method, so dispatch checks its signature, and its body may rely on that.

mod arrays;
mod atomics;
mod collector;
mod control;
mod fields;
mod floats;
mod integers;
mod reflection;

pub use arrays::*;
pub use control::*;
pub use fields::*;
pub use floats::*;
pub use integers::*;
pub use reflection::*;

use crate::limits::Interrupter;
use crate::types::{TypeFault, TypeName};
use crate::{Body, Executor, Keywords, Method, ModuleId, NoGc, Outcome, Runtime, Symbol, Text, Type, Value};

pub struct Primitive {
    pub name: &'static str,
    pub params: &'static [Param],
    pub returns: Returns,
    pub effects: Effects,
    pub intrinsic: Intrinsic,
    /// Under overlays it gets the caller's context after its arguments. See [`split_context`].
    pub contextual: bool,
    pub body: PrimitiveBody,
}

/// What a primitive runs. Only [`Primitive::call`] can call it.
#[derive(Clone, Copy)]
pub struct PrimitiveBody(BodyKind);

#[derive(Clone, Copy)]
enum BodyKind {
    Leaf(fn(&NoGc, &[Value]) -> Outcome<Value>),
    Reentrant(fn(&Runtime, &[Value]) -> Outcome<Value>),
    Math(MathFunction),
}

/// Machine code calls it directly, so it reports a panic by [`Interrupter::stop_on_panic`].
/// A function of one argument ignores the second.
pub type MathFunction = extern "C" fn(&Interrupter, f64, f64) -> f64;

impl PrimitiveBody {
    /// It runs with the collector paused, so it may keep values anywhere and borrow from strings.
    pub const fn leaf(body: fn(&NoGc, &[Value]) -> Outcome<Value>) -> PrimitiveBody {
        PrimitiveBody(BodyKind::Leaf(body))
    }

    /// It may run scripts for long, and so collections go on. Only an executor `E` can vouch for such code.
    pub const fn reentrant<E: Executor>(body: fn(&Runtime, &[Value]) -> Outcome<Value>) -> PrimitiveBody {
        PrimitiveBody(BodyKind::Reentrant(body))
    }

    /// It has no runtime, so any thread may call it.
    pub const fn math(body: MathFunction) -> PrimitiveBody {
        PrimitiveBody(BodyKind::Math(body))
    }
}

impl Primitive {
    /// Runs the body, whose signature the arguments must fit.
    /// It throws if the script has been stopped meanwhile, or if the result's type is nested too deeply.
    #[inline(always)]
    pub fn call(&self, rt: &Runtime, args: &[Value]) -> Outcome<Value> {
        let result = match self.body.0 {
            BodyKind::Leaf(body) => rt.run_leaf(|rt| body(rt, args))?,
            BodyKind::Reentrant(body) => body(rt, args)?,
            BodyKind::Math(body) => {
                let float = |index: usize| args.get(index).map_or(0.0, |arg| f64::from_bits(arg.bits()));
                return Ok(Value::float(body(rt.meter().interrupter(), float(0), float(1))));
            }
        };
        rt.check_limits()?;
        rt.check_type_depth(result)
    }

    pub fn math_function(&self) -> Option<MathFunction> {
        if let BodyKind::Math(body) = self.body.0 { Some(body) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Param {
    Any,
    Is(Type),
    /// A built-in integer, a `Bool` or a `Char`.
    Integer,
    Float,
    /// Of the same type as the first argument.
    Same,
    /// Any number of these.
    Rest(Type),
}

#[derive(Clone, Copy)]
pub enum Returns {
    Is(Type),
    /// The type of the first argument.
    First,
    /// An instance of the type that the first argument is.
    Instance,
    /// Computed from the argument types, which need not be concrete.
    Computed(fn(&Runtime, &[Type]) -> Type),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Effects {
    /// The result depends on the arguments alone. It may be folded, or dropped if unused.
    Pure,
    /// The same, but it may throw, so it can be folded and not dropped.
    Checked,
    /// It reads what may change, or makes a mutable object. It may be dropped if unused.
    Reads,
    /// It may throw, write or call script code.
    Any,
}

/// Names the primitives that the compiler knows more about than the table says.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Intrinsic {
    None,
    Int(IntOp),
    Float(FloatOp),
    Array(ArrayOp),
    Identical,
    NotIdentical,
    TypeOf,
    Isa,
    TypeAssert,
    IfElse,
    Tuple,
    TupleTail,
    NamedTuple,
    MergeNamed,
    NewStruct,
    Closure,
    GetField,
    SetField,
    IsDefined,
    FieldCount,
    StringSize,
    StringByte,
    /// A part of the overlays' machinery, such as `recurse`. Its body never runs: a call resolves to made-up IR.
    Plumbing,
    ReturnType,
    CurrentTier,
    Ephemeron,
    /// A function of up to three `Float64`s, whose body is [`PrimitiveBody::math`].
    Math,
    Hint(Hint),
}

/// A statement that changes no result, and tells the compiler or `explain` something.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Hint {
    Note,
    Threads,
    Simd,
    FastMath,
    /// What `@simd` says: the float reductions of the loop around it may be reordered.
    Reorder,
    EndOfCopy,
}

impl std::fmt::Debug for Primitive {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

impl Eq for Primitive {}

impl std::hash::Hash for Primitive {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl PartialEq for Primitive {
    fn eq(&self, other: &Primitive) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Declares primitives as statics, and a list of them.
///
/// Each line is `STATIC "name" [params] -> returns, effects => body;`. After the effects may follow
/// `, as intrinsic` and then `, contextual true`. The variants of [`Param`] need no prefix.
///
/// The bodies are [leaves](PrimitiveBody::leaf), unless the list's name is followed by `for` and the type of the
/// [`Executor`]. Then they are [reentrant](PrimitiveBody::reentrant), and get the executor in place of the runtime.
/// After `with` comes another function that makes a [`PrimitiveBody`].
#[macro_export]
macro_rules! primitives {
    ($(#[$attribute:meta])* $visibility:vis static $list:ident; $($primitives:tt)*) => {
        $crate::primitives! {
            $(#[$attribute])* $visibility static $list with $crate::primitives::PrimitiveBody::leaf; $($primitives)*
        }
    };
    ($(#[$attribute:meta])* $visibility:vis static $list:ident with $make_body:expr; $($primitives:tt)*) => {
        $crate::primitives! { @list $(#[$attribute])* $visibility static $list (with $make_body); $($primitives)* }
    };
    ($(#[$attribute:meta])* $visibility:vis static $list:ident for $executor:ty; $($primitives:tt)*) => {
        $crate::primitives! { @list $(#[$attribute])* $visibility static $list (for $executor); $($primitives)* }
    };
    (@body (with $make_body:expr) $body:expr) => {
        $make_body($body)
    };
    (@body (for $executor:ty) $body:expr) => {
        $crate::primitives::PrimitiveBody::reentrant::<$executor>(|rt, args| {
            let body: fn(&$executor, &[$crate::Value]) -> $crate::Outcome<$crate::Value> = $body;
            body(&rt.executor_as(), args)
        })
    };
    (@list $(#[$attribute:meta])* $visibility:vis static $list:ident $kind:tt; $(
        $(#[$doc:meta])*
        $id:ident $name:literal [$($param:expr),*] -> $returns:ident $(($result:expr))?, $effects:ident
        $(, as $intrinsic:ident $(($op:expr))?)? $(, contextual $contextual:literal)? => $body:expr;
    )*) => {
        $(
            $(#[$doc])*
            pub static $id: $crate::Primitive = $crate::Primitive {
                name: $name,
                params: {
                    #[allow(unused_imports)]
                    use $crate::Param::*;
                    &[$($param),*]
                },
                returns: $crate::Returns::$returns $(($result))?,
                effects: $crate::Effects::$effects,
                intrinsic: [$($crate::Intrinsic::$intrinsic $(($op))?,)? $crate::Intrinsic::None][0],
                contextual: [$($contextual,)? false][0],
                body: $crate::primitives!(@body $kind $body),
            };
        )*
        $(#[$attribute])*
        $visibility static $list: &[&$crate::Primitive] = &[$(&$id),*];
    };
}

/// Takes the overlay context, if there is one, off the end of a contextual primitive's arguments.
pub fn split_context<'a>(rt: &Runtime, args: &'a [Value]) -> (&'a [Value], Option<Value>) {
    match args.split_last() {
        Some((&last, others)) if rt.types.name_of(last.ty()) == Some(TypeName::CONTEXT) => (others, Some(last)),
        _ => (args, None),
    }
}

const CHECKED: &str = "dispatch has checked the primitive's signature";

/// The `Int` in an argument that the signature declares to be one.
#[inline]
pub fn int(value: Value) -> i64 {
    value.as_int().expect(CHECKED)
}

pub fn symbol(value: Value) -> Symbol {
    value.as_symbol().expect(CHECKED)
}

pub fn module(value: Value) -> ModuleId {
    value.as_module().expect(CHECKED)
}

impl NoGc {
    /// An argument that the signature declares to be a `String`.
    #[inline]
    pub fn text_argument(&self, value: Value) -> Text<'_> {
        self.as_text(value).expect(CHECKED)
    }
}

impl Runtime {
    /// Passes a value on, unless its type is nested more deeply than scripts may have it.
    #[inline]
    pub fn check_type_depth(&self, value: Value) -> Outcome<Value> {
        if self.types.is_too_deep(value.ty()) { Err(self.throw_type_fault(TypeFault::TooDeep)) } else { Ok(value) }
    }

    /// An argument that the signature declares to be a `Type`.
    #[inline]
    pub fn type_argument(&self, value: Value) -> Type {
        self.as_type(value).expect(CHECKED)
    }

    /// Every primitive that is a function of `Core`.
    pub fn primitives(&self) -> impl Iterator<Item = &'static Primitive> {
        static OWN: [&[&Primitive]; 7] = [
            ARRAY_PRIMITIVES,
            collector::COLLECTOR_PRIMITIVES,
            CONTROL_PRIMITIVES,
            FIELD_PRIMITIVES,
            FLOAT_PRIMITIVES,
            INTEGER_PRIMITIVES,
            REFLECTION_PRIMITIVES,
        ];
        let lists = OWN.iter().chain(self.library.primitives).chain(self.executor().primitives());
        lists.flat_map(|list| list.iter().copied())
    }

    /// What `Core` defines under this name.
    pub(crate) fn core_value(&self, name: Symbol) -> Option<Value> {
        let text = self.text(name);
        if text == "nothing" {
            return Some(Value::NOTHING);
        }
        if let Some(ty) = self.types.builtin_named(text) {
            return Some(self.type_value(ty));
        }
        let primitive = self.primitives().find(|primitive| primitive.name == text)?;
        let function = self.new_function(name, ModuleId::CORE);
        let signature = self.primitive_signature(function.ty(), primitive.params);
        let method = Method::native(name, ModuleId::CORE, signature, Body::Primitive(primitive));
        // One that calls a function with the rest of its arguments hands keywords on as well.
        let hands_on = primitive.contextual && matches!(primitive.params.last(), Some(Param::Rest(_)));
        let keywords = hands_on.then(|| Keywords { names: Vec::new(), accepts_others: true });
        self.add_ageless_method(Method { keywords, ..method });
        Some(function)
    }

    fn primitive_signature(&self, function: Type, params: &[Param]) -> Type {
        let mut types = vec![function];
        let mut vars = Vec::new();
        for param in params {
            let ty = match *param {
                Param::Any => Type::ANY,
                Param::Is(ty) => ty,
                Param::Integer => self.types.union(&INTEGER_TYPES),
                Param::Float => self.types.union(&[Type::FLOAT32, Type::FLOAT64]),
                Param::Rest(ty) => self.types.apply(Type::VARARG, &[ty]).expect("any type may repeat"),
                Param::Same => {
                    if vars.is_empty() {
                        vars.push(self.types.var(self.symbol("T"), Type::BOTTOM, types[1]));
                        types[1] = vars[0];
                    }
                    vars[0]
                }
            };
            types.push(ty);
        }
        self.types.signature(&vars, &types)
    }
}

const INTEGER_TYPES: [Type; 12] = [
    Type::BOOL,
    Type::CHAR,
    Type::INT8,
    Type::INT16,
    Type::INT32,
    Type::INT64,
    Type::INT128,
    Type::UINT8,
    Type::UINT16,
    Type::UINT32,
    Type::UINT64,
    Type::UINT128,
];
