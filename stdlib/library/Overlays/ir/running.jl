# Checking and running IR that a script has made.

export verify, func, evalir

"`verify(ir)` throws `InvalidIRError` unless the IR is well formed."
verify(ir::IR) = ir_verify(ir)

"`func(ir)` is a new function with this body, and an argument for each of the IR's. It can be called at once."
func(ir::IR) = ir_function(ir)

"`evalir(ir, args...)` runs the IR once. To run it often, keep `func(ir)`."
evalir(ir::IR, args...) = func(ir)(args...)
