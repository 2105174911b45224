//! Calls the library's kernels with awkward arguments. None may panic, and each must keep what its declaration
//! promises the optimizer: the type of its result, whether it throws, and whether it always gives the same.

use fourtrack::Engine;
use fourtrack_runtime::{Effects, Primitive};
use fourtrack_stdlib::LIBRARY;

/// Kernels with these prefixes have effects, but none outside the engine.
const HARMLESS: [&str; 4] = ["big_", "bytes_", "regex_", "text_"];

fn is_harmless(kernel: &Primitive) -> bool {
    kernel.effects != Effects::Any || HARMLESS.iter().any(|prefix| kernel.name.starts_with(prefix))
}

#[test]
fn kernels_keep_their_declarations() {
    let mut engine = Engine::new();
    engine.run(include_str!("probe.jl")).unwrap();
    for kernel in LIBRARY.primitives.iter().copied().flatten().filter(|kernel| is_harmless(kernel)) {
        let may_throw = matches!(kernel.effects, Effects::Checked | Effects::Any);
        let is_foldable = matches!(kernel.effects, Effects::Pure | Effects::Checked);
        if let Err(error) = engine.run(format!("probe(Core.{}, {may_throw}, {is_foldable})", kernel.name)) {
            panic!("{}: {error}", kernel.name);
        }
    }
}
