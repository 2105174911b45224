# The reverse of each kind of statement.

function reverse_statement!(r::Reversal, v::Variable)
    t, expr = r.t, r.t.statements[v.id]
    dy = take_adjoints!(r, v)
    expr isa Expr || return accumulate!(r, expr, dy)
    head, args = expr.head, expr.args
    if head === :primitive
        reverse_primitive!(r, v, args[1], args[2:end], dy)
    elseif head === :without && args[1] === scalar_call
        reverse_scalar_call!(r, v, args[2], args[3:end], dy)
    elseif head === :without && args[1] === ruled_call
        reverse_ruled_call!(r, v, args[2:end], dy)
    elseif head === :call || head === :quiet
        is_self_contained(t, expr) || reverse_call!(r, v, args, dy)
    elseif head === :defined
        accumulate!(r, args[2], dy)
    elseif head === :setglobal
        is_active(t, args[3]) && refuse(t, "assigns to the global `$(args[2])`")
    elseif head !== :mark && any(operand -> is_active(t, operand) || reaches_heap(t, operand), args)
        refuse(t, "passes floats to `$(args[1])`")
    end
    return
end

# These neither move floats nor compute any that has a derivative.
const Inert = Union{
    typeof(array_new),typeof(array_length),typeof(array_size),typeof(array_assigned),typeof(array_reserve!),typeof(array_sharing),
    typeof(array_unset!),typeof(isa),typeof(typeof),typeof(===),typeof(!==),typeof(isdefined),typeof(nfields),typeof(objectid),
    typeof(eq_float),typeof(ne_float),typeof(lt_float),typeof(le_float),typeof(keep_alive),
}

function reverse_primitive!(r::Reversal, v::Variable, f, args::Vector{Any}, dy::Adjoints)
    t = r.t
    if f isa Inert || !any(operand -> is_active(t, operand) || reaches_heap(t, operand), args) && f !== new_struct
        return
    elseif f === add_float || f === sub_float || f === neg_float || f === mul_float || f === div_float
        dy[1] === nothing || reverse_arithmetic!(r, v, f, args, dy[1])
    elseif f === array_get
        is_zero(dy) || add_to_shadow!(r, args[1], element_offset!(r, args[1], args[2:end]), dy)
    elseif f === array_set!
        count = element_width(t, args[1], args[2])
        count == 0 || take_from_shadow!(r, args[1], element_offset!(r, args[1], args[3:end]), count, args[2])
    elseif f === getfield
        is_zero(dy) || reverse_getfield!(r, args[1], args[2], dy)
    elseif f === setfield!
        accumulate!(r, args[3], dy)
        T = concrete_type(t, args[1])
        reverse_field_store!(r, args[1], T, field_number(t, T, args[2]), args[3])
    elseif f === new_struct || f === new_closure
        reverse_construction!(r, v, args[2:end], dy)
    elseif f === tuple
        reverse_construction!(r, v, args, dy)
    elseif f === typeassert || f === check_keyword
        accumulate!(r, args[1], dy)
    elseif f === convert_float || f === named_tuple
        accumulate!(r, args[2], dy)
    elseif f === tuple_tail
        accumulate!(r, args[1], dy, field_offset(concrete_type(t, args[1]), 2))
    elseif f === ifelse
        is_zero(dy) && return
        condition = recall!(r, args[1])
        accumulate!(r, args[2], selected!(r, condition, dy))
        accumulate!(r, args[3], selected!(r, emit!(r, xcall(!, condition)), dy))
    elseif f === array_push! || f === array_grow! || f === array_delete! || f === array_copy! || f === array_reshape
        reverse_array_change!(r, v, f, args)
    else
        refuse(t, "passes floats to `$f`")
    end
end

function reverse_arithmetic!(r::Reversal, v::Variable, f, args::Vector{Any}, dy)
    t, a, b = r.t, args[1], args[end]
    negated(dx) = emit!(r, primitive(neg_float, dx))
    if f === neg_float
        accumulate!(r, a, Any[negated(dy)])
    elseif f === add_float || f === sub_float
        accumulate!(r, a, Any[dy])
        is_active(t, b) && accumulate!(r, b, Any[f === add_float ? dy : negated(dy)])
    elseif f === mul_float && a === b
        accumulate!(r, a, Any[scaled!(r, scaled!(r, dy, recall_float!(r, a)), 2.0)])
    elseif f === mul_float
        is_active(t, a) && accumulate!(r, a, Any[scaled!(r, dy, recall_float!(r, b))])
        is_active(t, b) && accumulate!(r, b, Any[scaled!(r, dy, recall_float!(r, a))])
    else
        divisor = recall_float!(r, b)
        da = scaled!(r, dy, divisor isa Float64 ? 1 / divisor : emit!(r, primitive(div_float, 1.0, divisor)))
        accumulate!(r, a, Any[da])
        is_active(t, b) && accumulate!(r, b, Any[negated(scaled!(r, da, recall_float!(r, v)))])
    end
end

function selected!(r::Reversal, condition, dy::Adjoints)
    return Any[dx === nothing ? nothing : emit!(r, primitive(ifelse, condition, dx, NO_ADJOINT)) for dx in dy]
end

function concrete_type(t::Transformation, operand)
    T = type_of(t, operand)
    return isconcretetype(T) ? T : refuse(t, "has a value that is only known as $T")
end

# The width of a place of this type, into which `stored` goes.
function room_for(t::Transformation, T::Type, stored)
    is_active(t, stored) && !is_laid_out((T,)) && refuse(t, "stores floats in a place of the type $T")
    return width((T,))
end

element_width(t::Transformation, array, stored = nothing) = room_for(t, eltype(concrete_type(t, array)), stored)

# The number of adjoints in the shadow before those of an element.
function element_offset!(r::Reversal, array, indices::Vector{Any})
    offset = 0
    for dimension in length(indices):-1:1
        within = primitive(sub_int, recall!(r, indices[dimension]), 1)
        offset = offset === 0 ? within : primitive(add_int, within, primitive(mul_int, offset, recall_lookup!(r, array, dimension)))
    end
    size = element_width(r.t, array)
    return emit!(r, size == 1 && offset isa Expr ? offset : primitive(mul_int, offset, size))
end

function add_to_shadow!(r::Reversal, object, offset, dy::Adjoints)
    shadow = recall_shadow!(r, object)
    for k in eachindex(dy)
        dy[k] === nothing || emit!(r, xcall(add_at!, shadow, primitive(add_int, offset, k), dy[k]))
    end
end

# The adjoints of a place belong to the value that was stored there last, and the value before it starts from zero.
function take_from_shadow!(r::Reversal, object, offset, count::Int, stored)
    shadow = recall_shadow!(r, object)
    accumulate!(r, stored, Any[emit!(r, xcall(take_at!, shadow, primitive(add_int, offset, k))) for k in 1:count])
end

function field_number(t::Transformation, T::Type, selector)
    name = constant_of(selector)
    selector isa Variable && refuse(t, "picks a field of a $T at run time")
    return name isa Symbol ? Base.fieldindex(T, name) : Int(name)
end

function reverse_getfield!(r::Reversal, holder, selector, dy::Adjoints)
    T = concrete_type(r.t, holder)
    if selector isa Variable && type_of(r.t, selector) === Int && !ismutabletype(T)
        index = recall!(r, selector)
        for i in 1:fieldcount(T)
            field = dy[1:min(length(dy), width((fieldtype(T, i),)))]
            accumulate!(r, holder, selected!(r, emit!(r, primitive(eq_int, index, i)), field), field_offset(T, i))
        end
        return
    end
    offset = field_offset(T, field_number(r.t, T, selector))
    ismutabletype(T) ? add_to_shadow!(r, holder, offset, dy) : accumulate!(r, holder, dy, offset)
end

function reverse_field_store!(r::Reversal, object, T::Type, index::Int, stored)
    count = room_for(r.t, fieldtype(T, index), stored)
    count == 0 || take_from_shadow!(r, object, field_offset(T, index), count, stored)
end

function reverse_construction!(r::Reversal, v::Variable, fields::Vector{Any}, dy::Adjoints)
    any(operand -> is_active(r.t, operand), fields) || return
    T = concrete_type(r.t, v)
    for (i, field) in enumerate(fields)
        is_active(r.t, field) || continue
        if ismutabletype(T)
            reverse_field_store!(r, v, T, i, field)
        else
            offset = field_offset(T, i)
            accumulate!(r, field, dy[offset+1:offset+room_for(r.t, fieldtype(T, i), field)])
        end
    end
end

# A shadow has the length of its array at all times, in both passes.
function reverse_array_change!(r::Reversal, v::Variable, f, args::Vector{Any})
    t, array = r.t, args[1]
    size = element_width(t, array, f === array_push! ? args[2] : nothing)
    size == 0 && return
    if f === array_reshape
        # This goes before the look-up of the result's own shadow, which an earlier step has put after `v`.
        insertafter!(t.ir, v, xcall(share_shadow!, t.run, v, array))
        t.shares_shadows = true
        return
    end
    shadow, recalled = lookup!(t, array, 0), recall_shadow!(r, array)
    if f === array_copy!
        at, source_at, count = recall!(r, args[2]), recall!(r, args[4]), recall!(r, args[5])
        emit!(r, xcall(move_adjoints!, recalled, at, recall_shadow!(r, args[3]), source_at, count, size))
        return
    end
    insert!(t.ir, v, xcall(check_resizable, array))
    if f === array_push!
        foreach(_ -> insertafter!(t.ir, v, primitive(array_push!, shadow, 0.0)), 1:size)
        accumulate!(r, args[2], reverse!(Any[emit!(r, xcall(pop!, recalled)) for _ in 1:size]))
    else
        doing, undoing = f === array_grow! ? (grow_shadow!, shrink_shadow!) : (shrink_shadow!, grow_shadow!)
        insertafter!(t.ir, v, xcall(doing, shadow, size, args[2], args[3]))
        emit!(r, xcall(undoing, recalled, size, recall!(r, args[2]), recall!(r, args[3])))
    end
end

function reverse_scalar_call!(r::Reversal, v::Variable, f, args::Vector{Any}, dy::Adjoints)
    t = r.t
    t.ir[v] = xcall(f, args...)
    active = findall(operand -> is_active(t, operand), args)
    is_opaque = is_active(t, f) || any(operand -> reaches_heap(t, operand), args) || f === simple_fraction && !isempty(active)
    is_opaque && refuse(t, "passes floats to `$f`")
    (isempty(active) || !may_hold_floats((t.types[v.id],))) && return
    types = map(operand -> type_of(t, operand), (f, args...))
    t.types[v.id] <: IEEEFloat && all(i -> types[i+1] <: Real, active) || refuse(t, "passes floats to `$f`")
    # A program's rule may fail for an argument that turns out to be a constant.
    length(active) > 1 && has_scalar_rule(types) && refuse(t, "has a rule for several arguments of `$f`")
    dy[1] === nothing && return
    for i in active
        slope_type = Core.Compiler.return_type(partial, Tuple{types[1],Val{i},t.types[v.id],tuple_tail(types)...})
        slope_type === Union{} && refuse(t, "has no rule for `$f`")
        slope_type === Nothing && continue
        slope = primitive(typeassert, xcall(slope_or_zero, xcall(partial, f, Val(i), v, args...)), Float64)
        accumulate!(r, args[i], Any[scaled!(r, dy[1], computed_after!(r, v, slope, Float64))])
    end
end

function reverse_ruled_call!(r::Reversal, v::Variable, call::Vector{Any}, dy::Adjoints)
    t, T = r.t, r.t.types[v.id]
    for operand in (v, call...)
        is_known = is_laid_out((type_of(t, operand),), true) && (operand === v || !(type_of(t, operand) isa Union))
        is_known || refuse(t, "has a rule for `$(call[1])` on a value that is only known as $(type_of(t, operand))")
    end
    both = insert!(t.ir, v, xcall(forward_by_rule, t.run, primitive(tuple, call...)))
    t.ir[v] = primitive(typeassert, primitive(getfield, both, 1), T)
    ruled = computed_after!(r, v, primitive(typeassert, primitive(getfield, both, 2), RuledCall), RuledCall)
    adjoints = emit!(r, xcall(reverse_by_rule, ruled, primitive(tuple, operands_of(dy)...)))
    distribute!(k -> primitive(array_get, adjoints, k), r, call)
end

# `adjoint(k)` is the code for the `k`th of all the adjoints of these operands.
function distribute!(adjoint, r::Reversal, operands::Vector{Any})
    offset = 0
    for operand in operands
        count = width_of(r.t, operand)
        is_active(r.t, operand) && accumulate!(r, operand, Any[emit!(r, adjoint(offset + k)) for k in 1:count])
        offset += count
    end
end

function reverse_call!(r::Reversal, v::Variable, call::Vector{Any}, dy::Adjoints)
    t = r.t
    types = Type[type_of(t, operand) for operand in call]
    for T in types
        isconcretetype(T) || T isa DataType && T <: Type || refuse(t, "makes a call with a value that is only known as $T")
    end
    callee = derived!(t.derivation, (types...,), Bool[is_active(t, operand) for operand in call])
    callee.is_inert && return
    # A recursive call finds the functions at run time, since they don't exist yet.
    forward = something(callee.forward, primitive(getfield, QuoteNode(callee), :forward))
    reverse = something(callee.reverse, primitive(getfield, QuoteNode(callee), :reverse))
    t.ir[v] = primitive(typeassert, xcall(forward, call..., t.run), t.types[v.id])
    count = sum(operand -> width_of(t, operand), call)
    adjoints = emit!(r, primitive(typeassert, xcall(reverse, primitive(tuple, operands_of(dy)...)), NTuple{count,Float64}))
    distribute!(k -> primitive(getfield, adjoints, k), r, call)
end
