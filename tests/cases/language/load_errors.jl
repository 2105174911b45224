try include_string(@__MODULE__, "error(\"x\")") catch e; println(typeof(e), " ", e.error, " ", e.line) end
try eval(:(@nope 1)) catch e; println(typeof(e), " ", typeof(e.error)) end
macro bad() error("in macro") end
try @eval @bad catch e; println(typeof(e), " ", e.error) end
try macroexpand(@__MODULE__, :(@bad)) catch e; println(typeof(e)) end
try Meta.parse("1 )") catch e; println(e isa Meta.ParseError) end
try eval(Meta.parse("f(")) catch e; println(e isa Meta.ParseError) end
