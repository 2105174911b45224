//! Code that would break the heap's rules does not compile. Each misuse stands after the right way to do the same,
//! which differs from it in little else.
//!
//! # A string's bytes are borrowed only while the collector is paused
//!
//! ```
//! # use fourtrack_runtime::{Outcome, Runtime, Value};
//! fn first_byte(rt: &Runtime, string: Value, call: &[Value]) -> Outcome<u8> {
//!     let bytes = rt.no_gc(|rt| rt.text_argument(string).peek().to_vec());
//!     rt.call(call)?;
//!     Ok(bytes[0])
//! }
//! ```
//!
//! ```compile_fail
//! # use fourtrack_runtime::{Outcome, Runtime, Value};
//! fn first_byte(rt: &Runtime, string: Value, call: &[Value]) -> Outcome<u8> {
//!     let bytes = rt.no_gc(|rt| rt.text_argument(string).peek());
//!     rt.call(call)?;
//!     Ok(bytes[0])
//! }
//! ```
//!
//! ```compile_fail,E0599
//! # use fourtrack_runtime::{Outcome, Runtime, Value};
//! fn first_byte(rt: &Runtime, string: Value, call: &[Value]) -> Outcome<u8> {
//!     let bytes = rt.text_argument(string).peek();
//!     rt.call(call)?;
//!     Ok(bytes[0])
//! }
//! ```
//!
//! # An array's elements are lent to one closure at a time
//!
//! ```
//! # use fourtrack_runtime::{Array, Outcome};
//! fn copy(to: Array, from: Array) -> Outcome<()> {
//!     let source = from.with_bytes(.., |source, _| Ok(source.to_vec()))?;
//!     to.with_bytes(.., |bytes, _| Ok(bytes.copy_from_slice(&source)))
//! }
//! ```
//!
//! ```compile_fail,E0277
//! # use fourtrack_runtime::{Array, Outcome};
//! fn copy(to: Array, from: Array) -> Outcome<()> {
//!     from.with_bytes(.., |source, _| to.with_bytes(.., |bytes, _| Ok(bytes.copy_from_slice(source))))
//! }
//! ```
//!
//! ```compile_fail,E0277
//! # use fourtrack_runtime::{Array, Outcome};
//! fn grow_while_lent(vector: Array) -> Outcome<()> {
//!     vector.with_bytes(.., |_, _| vector.grow(0, 1000))
//! }
//! ```
//!
//! ```compile_fail
//! # use fourtrack_runtime::{Array, Outcome};
//! fn keep<'a>(vector: Array<'a>) -> Outcome<&'a mut [u8]> {
//!     vector.with_bytes(.., |bytes, _| Ok(bytes))
//! }
//! ```
//!
//! # No value is stored where the collector doesn't look
//!
//! ```
//! # use std::cell::RefCell;
//! # use fourtrack_runtime::{Runtime, Type, Value};
//! fn remember(rt: &Runtime, value: Value) -> Value {
//!     rt.extension::<RefCell<Vec<Type>>>().borrow_mut().push(value.ty());
//!     rt.new_handle(vec![value.ty()])
//! }
//! ```
//!
//! ```compile_fail,E0277
//! # use std::cell::RefCell;
//! # use fourtrack_runtime::{Runtime, Value};
//! fn remember(rt: &Runtime, value: Value) {
//!     rt.extension::<RefCell<Vec<Value>>>().borrow_mut().push(value);
//! }
//! ```
//!
//! ```compile_fail,E0277
//! # use fourtrack_runtime::{Runtime, Value};
//! fn remember(rt: &Runtime, value: Value) -> Value {
//!     rt.new_handle(vec![value])
//! }
//! ```
//!
//! ```compile_fail,E0277
//! # use fourtrack_runtime::Value;
//! static LAST: std::sync::Mutex<Option<Value>> = std::sync::Mutex::new(None);
//! ```
//!
//! # Only the executor collects, or lets collections go on under a primitive
//!
//! ```
//! # use fourtrack_runtime::primitives::PrimitiveBody;
//! static BODY: PrimitiveBody = PrimitiveBody::leaf(|rt, args| rt.call(args));
//! ```
//!
//! ```compile_fail,E0277
//! # use fourtrack_runtime::primitives::PrimitiveBody;
//! static BODY: PrimitiveBody = PrimitiveBody::reentrant::<()>(|rt, args| rt.call(args));
//! ```
//!
//! ```compile_fail,E0133
//! # use fourtrack_runtime::Runtime;
//! fn collect(rt: &Runtime) {
//!     rt.collect_garbage();
//! }
//! ```
//!
//! ```compile_fail,E0133
//! # use fourtrack_runtime::Runtime;
//! fn collect(rt: &Runtime) {
//!     rt.safepoint();
//! }
//! ```
//!
//! # No value is made from words, or read from a stale register
//!
//! ```
//! # use fourtrack_runtime::Value;
//! let number = Value::int(8);
//! ```
//!
//! ```compile_fail,E0133
//! # use fourtrack_runtime::{Type, Value};
//! let string = Value::from_words(Type::STRING, 8);
//! ```
//!
//! ```compile_fail,E0133
//! # use fourtrack_runtime::{Runtime, Value};
//! fn stale(rt: &Runtime) -> Option<Value> {
//!     Some(rt.registers().push(1)?[0].get())
//! }
//! ```
