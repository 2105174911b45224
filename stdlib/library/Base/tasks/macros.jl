# The macros that make tasks, and wait for them.

export @task, @async, @sync

# The variable in which `@sync` collects the tasks of the `@async` and `@spawn` that stand within it.
const SYNC_VARIABLE = Symbol("#tasks of sync")

"`@task code` is a `Task` that will run the code."
macro task(code)
    return :(Task(() -> $(esc(code))))
end

"""
`@async code` runs the code in a task, and gives that. A value after a `\$` is copied in at once.

Example:

    fetch(@async 1 + 2)  # => 3
"""
macro async(code)
    return spawning_code(code, true)
end

function spawning_code(code, is_sticky::Bool)
    bindings = Any[]
    body = lift_interpolations!(bindings, code)
    return quote
        let $(bindings...)
            local task = Task(() -> $(esc(body)))
            task.sticky = $is_sticky
            $(Expr(:isdefined, esc(SYNC_VARIABLE))) && push!($(esc(SYNC_VARIABLE)), task)
            schedule(task)
        end
    end
end

# Replaces each `$x` by a new variable, and adds the assignment of that. A quote or a macro call keeps its own.
function lift_interpolations!(bindings::Array{Any,1}, code)
    (code isa Expr && code.head !== :quote) || return code
    code.head === :macrocall && takes_interpolations(code.args[1]) && return code
    code.head === :$ || return Expr(code.head, Any[lift_interpolations!(bindings, arg) for arg in code.args]...)
    variable = gensym()
    push!(bindings, :($(esc(variable)) = $(esc(code.args[1]))))
    return variable
end

function takes_interpolations(name)
    isexpr(name, :.) && return takes_interpolations(name.args[2].value)
    return name in (Symbol("@async"), Symbol("@spawn"), Symbol("@eval"))
end

"""
`@sync code` runs the code, and then waits for each `@async` and `@spawn` that stands in it.
If some have failed, it throws a `CompositeException`.

Example:

    done = Int[]; @sync for i in 1:2 @async push!(done, i) end
    done  # => [1, 2]
"""
macro sync(code)
    return quote
        let $(esc(SYNC_VARIABLE)) = Task[]
            local value = $(esc(code))
            wait_for_each($(esc(SYNC_VARIABLE)))
            value
        end
    end
end

# The tasks may add more meanwhile.
function wait_for_each(tasks::Array{Task,1})
    finished = 0
    while finished < length(tasks)
        finished += 1
        wait(tasks[finished]; throw = false)
    end
    return throw_failures(tasks)
end
