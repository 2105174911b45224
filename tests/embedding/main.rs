//! The embedding API, as a host uses it.

mod checking;
mod conversions;
mod host_functions;
mod host_types;
mod limits;
mod loans;
mod overlays;
mod reloading;
mod reports;
mod sandbox;
mod threads;

use fourtrack::{Engine, Error, ErrorKind, Result, Tier};

const TIERS: [Tier; 3] = [Tier::Interp, Tier::Auto, Tier::Jit];

fn engine_in(tier: Tier) -> Engine {
    Engine::builder().tier(tier).build()
}

/// Asserts that a call failed in this way, with `text` in its report.
#[track_caller]
fn fails<T>(result: Result<T>, kind: ErrorKind, text: &str) -> Error {
    let Err(error) = result else { panic!("expected {kind:?} with {text:?}, but the call succeeded") };
    assert!(error.kind() == kind && error.to_string().contains(text), "expected {kind:?} with {text:?}, got {error:?}");
    error
}
