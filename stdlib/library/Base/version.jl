# Version numbers.

export VersionNumber, VERSION, @v_str

"A version with `major`, `minor` and `patch` numbers, and perhaps `prerelease` and `build` parts. `v\"1.2\"` makes one."
struct VersionNumber
    major::UInt32
    minor::UInt32
    patch::UInt32
    prerelease::Tuple{Vararg{Union{UInt64,String}}}
    build::Tuple{Vararg{Union{UInt64,String}}}
end

VersionNumber(major::Integer, minor::Integer = 0, patch::Integer = 0) = VersionNumber(major, minor, patch, (), ())
function VersionNumber(text::AbstractString)
    return @something tryparse(VersionNumber, text) throw(ArgumentError("invalid version string: $text"))
end

parse(::Type{VersionNumber}, text::AbstractString) = VersionNumber(text)
function tryparse(::Type{VersionNumber}, text::AbstractString)
    rest, build = split_version_suffix(chopprefix(strip(text), "v"), '+')
    rest, prerelease = split_version_suffix(rest, '-')
    numbers = map(part -> tryparse(UInt32, part), split(rest, '.'))
    (length(numbers) > 3 || nothing in numbers) && return nothing
    return VersionNumber(numbers[1], get(numbers, 2, 0), get(numbers, 3, 0), prerelease, build)
end

function split_version_suffix(text::AbstractString, mark::Char)
    parts = split(text, mark; limit = 2)
    length(parts) == 1 && return (text, ())
    return (parts[1], Tuple(something(tryparse(UInt64, part), String(part)) for part in split(parts[2], '.')))
end

"`v\"1.2.3\"` is a `VersionNumber`."
macro v_str(text)
    return VersionNumber(text)
end

"The version of Julia that Fourtrack follows."
const VERSION = VersionNumber(1, 12)

# A prerelease comes before its release. In a suffix, an empty part comes first, and then numbers before names.
function version_order(v::VersionNumber)
    ranks(suffix) = map(part -> part isa String ? (isempty(part) ? 0 : 2, UInt64(0), part) : (1, part, ""), suffix)
    return (v.major, v.minor, v.patch, isempty(v.prerelease), ranks(v.prerelease), ranks(v.build))
end

isless(a::VersionNumber, b::VersionNumber) = isless(version_order(a), version_order(b))
broadcastable(v::VersionNumber) = Ref(v)

function print(io::IO, v::VersionNumber)
    print(io, v.major, '.', v.minor, '.', v.patch)
    isempty(v.prerelease) || print(io, '-', join(v.prerelease, '.'))
    isempty(v.build) || print(io, '+', join(v.build, '.'))
end
show(io::IO, v::VersionNumber) = print(io, "v\"", v, '"')
