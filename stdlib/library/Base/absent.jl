# The public names of Julia's that Fourtrack leaves out, so that using one is not reported as a typing mistake.

# A name with its module is one that a program may well have meant as its own, unless it wrote the module too.
const ABSENT_FEATURES = (
    "pointers and raw memory are" => """
        AtomicMemory AtomicMemoryRef C_NULL Cstring Cwstring GenericMemory GenericMemoryRef Libc Memory MemoryRef
        ReadOnlyMemoryError SegmentationFault cglobal memoryref pointer pointer_from_objref
        unsafe_load unsafe_modify! unsafe_pointer_to_objref unsafe_read unsafe_replace! unsafe_store!
        unsafe_string unsafe_swap! unsafe_wrap unsafe_write
        """,
    "calls into C are" => "@threadcall AsyncCondition DL_LOAD_PATH",
    "sockets are" => "IOServer",
    "descriptors of files and downloads are" => """
        RawFD OS_HANDLE download fd fdio setcpuaffinity Base.dup Filesystem.File Filesystem.cptree
        Filesystem.futime Filesystem.sendfile Filesystem.unlink
        JL_O_APPEND JL_O_ASYNC JL_O_CLOEXEC JL_O_CREAT JL_O_DIRECT JL_O_DIRECTORY JL_O_DSYNC JL_O_EXCL JL_O_FSYNC
        JL_O_LARGEFILE JL_O_NDELAY JL_O_NOATIME JL_O_NOCTTY JL_O_NOFOLLOW JL_O_NONBLOCK JL_O_PATH JL_O_RANDOM JL_O_RDONLY
        JL_O_RDWR JL_O_RSYNC JL_O_SEQUENTIAL JL_O_SHORT_LIVED JL_O_SYNC JL_O_TEMPORARY JL_O_TMPFILE JL_O_TRUNC JL_O_WRONLY
        """,
    "GMP and MPFR, and changing a big number in place, are" => "GMP MPFR",
    "the owners of files and the space on disks are" => "chown diskstat",
    "editors, pagers and the clipboard are" => "@edit @less clipboard InteractiveUtils.edit InteractiveUtils.less",
    "quoting for other shells than POSIX's is" => "escape_microsoft_c_args shell_escape_csh shell_escape_wincmd",
    "the workings of Julia's compiler and collector are" => """
        MethodInstance CodeInfo MethodTable IntrinsicFunction
        @world code_llvm code_native @code_llvm @time_imports @trace_compile @trace_dispatch peakflops versioninfo
        jit_total_bytes ngcthreads Base.code_lowered Base.code_typed GC.enable_logging GC.logging_enabled Sys.JIT
        """,
    "LAPACK and the rarer matrix factorizations are" => """
        BLAS LAPACK LAPACKException BunchKaufman GeneralizedEigen GeneralizedSVD GeneralizedSchur LQ
        bunchkaufman bunchkaufman! lq lq! LinearAlgebra.inertia
        """,
    "hash functions with digests of any length are" => "SHAKE_128_CTX SHAKE_256_CTX shake128 shake256",
    "this name of Julia's is" => """
        @lock_conflicts StackTraces isimmutable arrayref arrayset arraysize const_arrayref GenericString
        detect_unbound_args @activate @functionloc __has_internal_change replace_sourceloc! Base.runtests Docs.@var
        Docs.doc DirectOrdering Order.ordtype SMALL_ALGORITHM fillstored! haszero hermitian_type symmetric_type
        matprod_dest zeroslike
        """,
    "most facts about the machine are" => """
        CPUinfo CPU_NAME cpu_info cpu_summary detectwsl free_physical_memory isjsvm total_physical_memory Sys.BINDIR
        Sys.MACHINE Sys.PAGESIZE Sys.STDLIB Sys.free_memory Sys.loadavg Sys.total_memory Sys.uptime Sys.username
        """,
    "signals and the C library's errors are" => """
        atreplinit disable_sigint exit_on_sigint reenable_sigint systemerror windowserror
        """,
)

"Why a name of Julia's is missing from a module, or `nothing` if it is no such name."
function absence(name::Symbol, owner::Module = Main)
    spellings = (String(name), string(nameof(owner), '.', name))
    for (feature, names) in ABSENT_FEATURES
        any(in(spellings), split(names)) && return "$feature not part of Fourtrack"
    end
    return nothing
end
