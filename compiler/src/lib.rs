//! Fourtrack's lowering, overlays, interpreter, optimizer and JIT.
