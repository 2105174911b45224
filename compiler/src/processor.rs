//! Which instructions the processor has, for the optimizer's cost model and for the JIT.

use fourtrack_runtime::primitives::FloatOp;

/// Without one, Cranelift would call the C library.
pub(crate) fn has_instruction_for(op: FloatOp) -> bool {
    match op {
        #[cfg(target_arch = "x86_64")]
        FloatOp::Floor | FloatOp::Ceil | FloatOp::Trunc | FloatOp::Round => is_x86_feature_detected!("sse4.1"),
        #[cfg(target_arch = "x86_64")]
        FloatOp::Fma => is_x86_feature_detected!("fma") && is_x86_feature_detected!("avx"),
        _ => true,
    }
}

pub(crate) fn has_avx512() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx512dq") && is_x86_feature_detected!("avx512vl"),
        _ => false,
    }
}
