# Facts about the machine.

"The number of bits in an `Int`."
const WORD_SIZE = 64

"`Sys.iswindows()` says whether the operating system is Windows."
iswindows() = system_name() === :windows

"`Sys.isapple()` says whether the operating system is macOS."
isapple() = system_name() === :macos

"`Sys.islinux()` says whether the operating system is Linux."
islinux() = system_name() === :linux

"`Sys.isunix()` says whether the operating system is like Unix."
isunix() = !iswindows()
