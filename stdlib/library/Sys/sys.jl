# Facts about the machine.

export ARCH, CPU_THREADS, KERNEL, WORD_SIZE, isapple, isbsd, isdragonfly, isfreebsd, islinux, isnetbsd, isopenbsd
export isunix, iswindows

"The number of bits in an `Int`."
const WORD_SIZE = 64

"`Sys.iswindows()` says whether the operating system is Windows."
iswindows() = system_name() === :windows

"`Sys.isapple()` says whether the operating system is macOS."
isapple() = system_name() === :macos

"`Sys.islinux()` says whether the operating system is Linux."
islinux() = system_name() === :linux

"`Sys.isunix()` says whether the operating system is like Unix."
isunix() = !iswindows() && processor_name() !== :wasm32

"`Sys.isfreebsd()` says whether the operating system is FreeBSD."
isfreebsd() = system_name() === :freebsd

"`Sys.isopenbsd()` says whether the operating system is OpenBSD."
isopenbsd() = system_name() === :openbsd

"`Sys.isnetbsd()` says whether the operating system is NetBSD."
isnetbsd() = system_name() === :netbsd

"`Sys.isdragonfly()` says whether the operating system is DragonFly BSD."
isdragonfly() = system_name() === :dragonfly

"`Sys.isbsd()` says whether the operating system descends from BSD, as macOS does."
isbsd() = isapple() || isfreebsd() || isopenbsd() || isnetbsd() || isdragonfly()

"The name of the operating system's kernel, such as `:Linux`."
const KERNEL = iswindows() ? :NT : isapple() ? :Darwin : Symbol(replace(titlecase(String(system_name())), "bsd" => "BSD"))

"The name of the processor's architecture, such as `:x86_64`."
const ARCH = processor_name()

"The number of threads that the machine runs at once."
const CPU_THREADS = processor_count()

"`Sys.which(name)` is the absolute path of the program that a command of that name would run, or `nothing`."
function which(name::AbstractString)
    isempty(name) && return nothing
    folders = isempty(dirname(name)) ? split(get(ENV, "PATH", ""), iswindows() ? ';' : ':'; keepempty = false) : ["."]
    for folder in folders, ending in (iswindows() ? ("", ".exe", ".com") : ("",))
        path = joinpath(folder, name * ending)
        isfile(path) && isexecutable(path) && return abspath(path)
    end
    return nothing
end
