# Tools for code that works on code.

export isexpr, isidentifier, isoperator, quot

"`Meta.quot(code)` is code that evaluates to `code`."
quot(code) = Expr(:quote, code)
