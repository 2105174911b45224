# What packages use of PrecompileTools. Fourtrack keeps no compiled code between runs, so no workload runs.

export @setup_workload, @compile_workload, @recompile_invalidations

"`@setup_workload code` leaves the code out: it only prepares a workload."
macro setup_workload(code)
    return nothing
end

"`@compile_workload code` leaves the code out: it would only be run to have it compiled ahead of time."
macro compile_workload(code)
    return nothing
end

"`@recompile_invalidations code` runs the code, which is usually a list of imports."
macro recompile_invalidations(code)
    return esc(isexpr(code, :block) ? Expr(:toplevel, code.args...) : code)
end
