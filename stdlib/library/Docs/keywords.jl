# What the keywords and the other pieces of syntax are for, as `?for` shows it in the REPL.

# Each has its spellings, its text and an example.
const KEYWORD_HELP = [
    (
        ["begin"],
        """
        `begin ... end` makes one expression of several, whose value is the last one's. It opens no scope.
        In an index, `begin` is the first index.
        """,
        """
        total = begin
            a = 1
            a + 2
        end
        """,
    ),
    (
        ["end"],
        """
        `end` closes a block. In an index, it is the last index.
        """,
        """
        [10, 20, 30][end-1]
        """,
    ),
    (
        ["if", "elseif", "else"],
        """
        `if` runs the first branch whose condition is `true`, and has its value. A condition must be a `Bool`.
        """,
        """
        if 1 > 2
            "more"
        elseif 1 < 2
            "less"
        else
            "same"
        end
        """,
    ),
    (
        ["?", "?:"],
        """
        `a ? b : c` is `b` if `a` is `true`, and otherwise `c`. Only one of the two is evaluated.
        """,
        """
        isodd(3) ? "odd" : "even"
        """,
    ),
    (
        ["for", "outer"],
        """
        `for` runs its body for each item of a collection. The variable is new in each turn, unless `outer` comes
        before it.
        In brackets, `for` makes a comprehension or a generator.
        """,
        """
        for i in 1:2, c in "ab"
            println(i, c)
        end
        """,
    ),
    (
        ["while"],
        """
        `while` runs its body as long as a condition is `true`.
        """,
        """
        let n = 3
            while n > 0
                n -= 1
            end
        end
        """,
    ),
    (
        ["break", "continue"],
        """
        `break` leaves the innermost loop, and `continue` goes on with its next turn.
        """,
        """
        for i in 1:9
            iseven(i) && continue
            i > 5 && break
        end
        """,
    ),
    (
        ["function"],
        """
        `function` adds a method to a function. A call runs the method that fits the types of its arguments best.
        Keywords follow a `;`. `name(x) = value` is the short form.
        """,
        """
        function area(width, height = width; scale = 1)
            return scale * width * height
        end
        """,
    ),
    (
        ["return"],
        """
        `return` ends a function with a value, or with `nothing`. Without it, the last expression is the result.
        """,
        """
        first_odd(xs) = for x in xs
            isodd(x) && return x
        end
        """,
    ),
    (
        ["->"],
        """
        `x -> value` is an anonymous function.
        """,
        """
        map((a, b) -> a + b, 1:2, 3:4)
        """,
    ),
    (
        ["do"],
        """
        `do` makes an anonymous function of its block, and passes it as the first argument of the call before it.
        """,
        """
        map(1:3) do x
            2x
        end
        """,
    ),
    (
        ["macro"],
        """
        `macro` defines a function from code to code, which runs when a call of it is read.
        `esc` marks the parts of the result that belong to the caller.
        """,
        """
        macro twice(code)
            return :(\$(esc(code)); \$(esc(code)))
        end
        """,
    ),
    (
        ["quote"],
        """
        `quote ... end` and `:( ... )` give code as a value, an `Expr`. A `\$` in it puts in a value.
        """,
        """
        quote
            1 + \$(2 * 3)
        end
        """,
    ),
    (
        ["struct", "mutable struct", "mutable", "new"],
        """
        `struct` defines a type with fields, and its constructor. Fields can be assigned only in a `mutable struct`.
        A constructor that stands inside makes the instance with `new`.
        """,
        """
        struct Span{T<:Real}
            from::T
            to::T
        end
        """,
    ),
    (
        ["abstract type", "abstract"],
        """
        `abstract type` declares a type that has no instances, only subtypes.
        """,
        """
        abstract type Shape end
        """,
    ),
    (
        ["primitive type", "primitive"],
        """
        `primitive type` declares a type whose values are so many bits.
        """,
        """
        primitive type Code 8 end
        """,
    ),
    (
        ["where"],
        """
        `where` introduces a type variable, in a signature or in a type.
        """,
        """
        same_type(a::T, b::T) where {T<:Number} = true
        """,
    ),
    (
        ["::"],
        """
        `x::T` asserts that a value is a `T`. On a parameter, a field or a variable, it declares the type.
        """,
        """
        (1 + 2)::Int
        """,
    ),
    (
        ["..."],
        """
        `xs...` spreads a collection into the arguments of a call. On the last parameter, it gathers the arguments
        that are left.
        """,
        """
        max([1, 5, 2]...)
        """,
    ),
    (
        ["&&", "||"],
        """
        `a && b` evaluates `b` only if `a` is `true`, and `a || b` only if `a` is `false`.
        """,
        """
        isempty([]) || error("not reached")
        """,
    ),
    (
        ["+=", "-=", "*=", "/=", "^=", "%=", "÷=", "|=", "&="],
        """
        `x += y` is `x = x + y`, and so for other operators. It assigns the variable, and changes no array in place.
        """,
        """
        total = 1
        total += 2
        """,
    ),
    (
        [".", ".="],
        """
        `x.name` reads a field. A dot at a call or an operator applies it to each element, and `.=` stores the results
        in an array that exists.
        """,
        """
        roots = zeros(3)
        roots .= sqrt.([1, 4, 9]) .+ 1
        """,
    ),
    (
        ["\"", "\$"],
        """
        Double quotes enclose a string. In a string or a quoted expression, `\$` puts in the value of a name, or of
        what follows in parentheses.
        """,
        """
        "one and two make \$(1 + 2)"
        """,
    ),
    (
        ["="],
        """
        `name = value` assigns a variable. A tuple on the left takes a collection apart, and a call there defines a
        method.
        """,
        """
        low, high = extrema([3, 1, 2])
        """,
    ),
    (
        ["let"],
        """
        `let` opens a scope, with new variables that hide any others of their names.
        """,
        """
        let a = 1, b = a + 1
            a + b
        end
        """,
    ),
    (
        ["const"],
        """
        `const` declares a global that keeps its value, so code that reads it is faster.
        In a `mutable struct`, it marks a field that can't be assigned.
        """,
        """
        const LIMIT = 100
        """,
    ),
    (
        ["global", "local"],
        """
        `global name` makes a name mean the module's variable in this scope. `local name` makes it a new variable of
        this scope.
        """,
        """
        reset_count() = (global count_so_far = 0)
        """,
    ),
    (
        ["try", "catch", "finally"],
        """
        `try` runs its body, and `catch` runs if that throws. `else` runs if it doesn't, and `finally` in any case.
        """,
        """
        try
            error("no")
        catch problem
            problem.msg
        finally
            println("done")
        end
        """,
    ),
    (
        ["module", "baremodule"],
        """
        `module` makes a namespace with globals of its own. A `baremodule` doesn't see the names of `Base`.
        """,
        """
        module Units
            export KILO
            const KILO = 1000
        end
        """,
    ),
    (
        ["using"],
        """
        `using M` loads a module, and makes its exports visible. `using M: a, b` brings in just those names.
        A dot, as in `using .M`, means a module of the program.
        """,
        """
        using Statistics: mean
        """,
    ),
    (
        ["import", "as"],
        """
        `import M` makes only the module's name visible. `import M: f` brings in `f`, and lets you add methods to
        it.
        `as` gives either another name.
        """,
        """
        import Statistics as Stats
        """,
    ),
    (
        ["export", "public"],
        """
        `export` lists the names that `using` brings in from a module. `public` marks others as part of its
        interface.
        """,
        """
        module Tools
            export hammer
            public nail
        end
        """,
    ),
    (
        ["true", "false"],
        """
        `true` and `false` are the two values of `Bool`. In arithmetic, they are 1 and 0.
        """,
        """
        true + true
        """,
    ),
]

function keyword_help(word::Symbol)
    for (spellings, text, example) in KEYWORD_HELP
        String(word) in spellings && return text * join("\n    " * line for line in eachline(IOBuffer(example)))
    end
    return nothing
end
