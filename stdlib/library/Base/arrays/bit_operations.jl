# Work on `BitArray`s that takes 64 elements at a step: counts, searches, shifts and logical broadcasts.

@primitive begin
    count_true(bits::BitArray) = sum(count_ones, bits.chunks; init = 0)
    items_equal(a::BitArray, b::BitArray) = items_equal(a.chunks, b.chunks)
    items_isequal(a::BitArray, b::BitArray) = items_equal(a, b)

    # The linear index of the first element from `from` on that is `wanted`, or `nothing`.
    function next_bit(bits::BitArray, wanted::Bool, from::Int)
        from > length(bits) && return nothing
        from < 1 && throw(BoundsError(bits, (from,)))
        chunks, flip, at = bits.chunks, wanted ? zero(UInt64) : typemax(UInt64), words_for(from)
        word = (chunks[at] ⊻ flip) & (typemax(UInt64) << ((from - 1) & 63))
        while word == 0
            at == length(chunks) && return nothing
            word = chunks[at+=1] ⊻ flip
        end
        found = 64 * (at - 1) + trailing_zeros(word) + 1
        return found <= length(bits) ? found : nothing
    end

    function previous_bit(bits::BitArray, wanted::Bool, from::Int)
        from < 1 && return nothing
        from > length(bits) && throw(BoundsError(bits, (from,)))
        chunks, flip, at = bits.chunks, wanted ? zero(UInt64) : typemax(UInt64), words_for(from)
        word = (chunks[at] ⊻ flip) & (typemax(UInt64) >> (-from & 63))
        while word == 0
            at == 1 && return nothing
            word = chunks[at-=1] ⊻ flip
        end
        return 64 * at - leading_zeros(word)
    end
end

# The tests that pick out one of the two values.
const BitTest = Union{Unchanged,typeof(identity),typeof(!),typeof(iszero),typeof(isone)}

sought_by(test::BitTest) = !(test isa Union{typeof(!),typeof(iszero)})

reduce_items(::Unchanged, ::Counting, bits::BitArray, init::Int, ::Colon) = init + count_true(bits)
reduce_items(f::Unchanged, op::Adding, bits::BitArray, init::NoInit, ::Colon) =
    is_observed(+) ? fold_items(f, op, bits, init) : count_true(bits)

search_verdict(test::BitTest, bits::BitArray, decisive::Bool, ::Colon) =
    decisive == (next_bit(bits, sought_by(test) == decisive, 1) !== nothing)

function match_among(test::BitTest, bits::BitArray, candidates::OrdinalRange{Int})
    isempty(candidates) && return nothing
    return is_descending(candidates) ? previous_bit(bits, sought_by(test), first(candidates)) :
        next_bit(bits, sought_by(test), first(candidates))
end

selection(bits::BitArray, picks::AbstractUnitRange{Int}) =
    copyto!(falses(length(picks)), 1, bits, first(picks), length(picks))

vcat(bits::BitVector, others::BitVector...) = append!(copy(bits), others...)

# Shifting right moves the elements towards the end.
function >>(bits::BitVector, n::Int)
    kept = length(bits) - abs(clamp(n, -length(bits), length(bits)))
    return kept == 0 ? falses(length(bits)) : copyto!(falses(length(bits)), 1 + max(n, 0), bits, 1 - min(n, 0), kept)
end
>>>(bits::BitVector, n::Int) = bits >> n
<<(bits::BitVector, n::Int) = bits >> -n

# What a function of `Bool`s does to each bit of whole words.
on_words(::typeof(identity), a::UInt64) = a
on_words(::Union{typeof(!),typeof(~)}, a::UInt64) = not_int(a)
on_words(::Union{typeof(&),typeof(*),typeof(min)}, a::UInt64, b::UInt64) = and_int(a, b)
on_words(::Union{typeof(|),typeof(max)}, a::UInt64, b::UInt64) = or_int(a, b)
on_words(::Union{typeof(xor),typeof(!=)}, a::UInt64, b::UInt64) = xor_int(a, b)
on_words(::typeof(==), a::UInt64, b::UInt64) = not_int(xor_int(a, b))

const UnaryLogic = Union{typeof(identity),typeof(!),typeof(~)}
const BinaryLogic = Union{typeof(&),typeof(*),typeof(min),typeof(|),typeof(max),typeof(xor),typeof(!=),typeof(==)}

# Whether an operand is made of bits by such functions, and no overlay looks for their calls.
is_wordwise(x) = x isa Bool || (x isa BitArray && ndims(x) > 0)
is_wordwise(tree::Broadcasted{<:Any,<:Any,<:UnaryLogic,<:Single}) = is_wordwise(tree.args[1]) && !is_observed(tree.f)
is_wordwise(tree::Broadcasted{<:Any,<:Any,<:BinaryLogic,<:Double}) =
    is_wordwise(tree.args[1]) && is_wordwise(tree.args[2]) && !is_observed(tree.f)

word_for(x::Bool, ::Int) = x ? typemax(UInt64) : zero(UInt64)
word_for(bits::BitArray, at::Int) = bits.chunks[at]
@inline word_for(tree::Broadcasted, at::Int) =
    length(tree.args) == 1 ? on_words(tree.f, word_for(tree.args[1], at)) :
        on_words(tree.f, word_for(tree.args[1], at), word_for(tree.args[2], at))

function store_in_order!(dest::BitArray, tree::Broadcasted)
    chunks, by_words = dest.chunks, is_wordwise(tree)
    for at in eachindex(chunks)
        chunks[at] = by_words ? word_for(tree, at) : gathered_word(tree, 64 * (at - 1), min(64at, length(dest)))
    end
    return clear_surplus!(dest)
end

# The elements that follow the index `before`, up to `last`.
@inline function gathered_word(tree::Broadcasted, before::Int, last::Int)
    word = zero(UInt64)
    for index in before+1:last
        word = or_int(word, shl_int(wrap_int(UInt64, convert(Bool, element_for(tree, index))), (index - 1) & 63))
    end
    return word
end

# A part of a `BitArray` that is set to one value.
function store_in_order!(dest::SubArray{Bool,1,<:BitArray,<:Tuple{AbstractUnitRange{Int}}},
    tree::Broadcasted{<:Any,<:Any,typeof(identity),Tuple{Bool}})
    return fill_range!(dest.parent, tree.args[1], dest.indices[1])
end

map(f::UnaryLogic, bits::BitArray) = ndims(bits) > 0 ? broadcast(f, bits) : BitArray(Generator(f, bits))
map(f::BinaryLogic, a::BitArray, b::BitArray) =
    size(a) == size(b) && ndims(a) > 0 ? broadcast(f, a, b) : BitArray(Generator(f, a, b))
