# Version numbers.

export VersionNumber, VERSION, @v_str

"A version with `major`, `minor` and `patch` numbers, and perhaps `prerelease` and `build` parts. `v\"1.2\"` makes one."
struct VersionNumber
    major::UInt32
    minor::UInt32
    patch::UInt32
    prerelease::Tuple{Vararg{Union{UInt64,String}}}
    build::Tuple{Vararg{Union{UInt64,String}}}

    function VersionNumber(major::Integer, minor::Integer = 0, patch::Integer = 0, prerelease::Tuple = (),
                           build::Tuple = ())
        if prerelease == ("",) && !isempty(build)
            throw(ArgumentError("a version with an empty prerelease cannot have a build"))
        end
        return new(major, minor, patch, version_suffix(prerelease), version_suffix(build))
    end
end

function version_suffix(parts::Tuple)
    for part in parts
        part isa Integer && continue
        is_name = all(c -> isascii(c) && (isletter(c) || isdigit(c) || c == '-'), part) && !all(isdigit, part)
        is_name || parts == ("",) || throw(ArgumentError("invalid part of a version: $(repr(part))"))
    end
    return map(part -> part isa Integer ? UInt64(part) : String(part), parts)
end

VersionNumber(v::VersionNumber) = v
VersionNumber(parts::Tuple) = VersionNumber(parts...)
function VersionNumber(text::AbstractString)
    return @something tryparse(VersionNumber, text) throw(ArgumentError("invalid version string: $text"))
end

typemin(::Type{VersionNumber}) = VersionNumber(0, 0, 0, ("",))
typemax(::Type{VersionNumber}) = VersionNumber(typemax(UInt32), typemax(UInt32), typemax(UInt32), (), ("",))

parse(::Type{VersionNumber}, text::AbstractString) = VersionNumber(text)
function tryparse(::Type{VersionNumber}, text::AbstractString)
    text == "∞" && return typemax(VersionNumber)
    found = match(r"^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?([a-z-][a-z\d.-]*)?(?:\+([a-z\d.-]*))?$"ia, strip(text))
    found === nothing && return nothing
    numbers = map(i -> tryparse(UInt32, something(found[i], "0")), (1, 2, 3))
    prerelease = found[4] === nothing ? () : split_version_suffix(chopprefix(found[4], "-"))
    build = found[5] === nothing ? () : split_version_suffix(found[5])
    (nothing in numbers || prerelease == ("",) && !isempty(build)) && return nothing
    any(suffix -> length(suffix) > 1 && "" in suffix, (prerelease, build)) && return nothing
    return VersionNumber(numbers..., prerelease, build)
end

function split_version_suffix(text::AbstractString)
    return Tuple(!isempty(part) && all(isdigit, part) ? parse(UInt64, part) : String(part) for part in split(text, '.'))
end

"`v\"1.2.3\"` is a `VersionNumber`."
macro v_str(text)
    return VersionNumber(text)
end

"The version of Julia that Fourtrack follows."
const VERSION = VersionNumber(1, 12)

# A prerelease comes before its release, and numbers before names. An empty prerelease is first, and an empty build last.
function version_order(v::VersionNumber)
    ranks(suffix) = map(part -> part isa String ? (isempty(part) ? 0 : 2, UInt64(0), part) : (1, part, ""), suffix)
    return (v.major, v.minor, v.patch, isempty(v.prerelease), ranks(v.prerelease), v.build == ("",), ranks(v.build))
end

isless(a::VersionNumber, b::VersionNumber) = isless(version_order(a), version_order(b))
broadcastable(v::VersionNumber) = Ref(v)

function print(io::IO, v::VersionNumber)
    v == typemax(VersionNumber) && return print(io, '∞')
    print(io, v.major, '.', v.minor, '.', v.patch)
    isempty(v.prerelease) || print(io, '-', join(v.prerelease, '.'))
    isempty(v.build) || print(io, '+', join(v.build, '.'))
end
show(io::IO, v::VersionNumber) = print(io, "v\"", v, '"')
