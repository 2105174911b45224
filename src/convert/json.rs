//! Data in the form that JSON has.

use fourtrack_runtime::{Outcome, Value as Raw};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::serialize::{Form, serialize};
use super::{FromValue, IntoValue, Serde};
use crate::realm::Bridge;

/// Converts any type that implements serde's traits, as if it went through JSON. Use it for data that scripts edit, or
/// whose shape varies, such as a `serde_json::Value`.
///
/// Structs and maps become `Dict{String, Any}`, and sequences and tuples `Vector{Any}`, whatever they hold. The rest are
/// strings, `Int`s, `Float64`s, `Bool`s and `nothing`. Reading is the same as for [`Serde`].
///
/// ```
/// # use fourtrack::{Engine, Json};
/// use serde_json::json;
///
/// let mut engine = Engine::new();
/// engine.run(r#"accept(request) = (request["ok"] = true; request)"#)?;
/// let Json::<serde_json::Value>(reply) = engine.call("accept", (Json(json!({"id": 7})),))?;
/// assert_eq!(reply, json!({"id": 7, "ok": true}));
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Json<T>(pub T);

impl<T: Serialize> IntoValue for Json<T> {
    fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw>
    where
        Self: 'call,
    {
        serialize(bridge, &self.0, Form::Json)
    }
}

impl<T: DeserializeOwned> FromValue for Json<T> {
    fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Json<T>> {
        Serde::from_raw(bridge, raw).map(|Serde(value)| Json(value))
    }
}
