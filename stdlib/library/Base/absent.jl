# The names that Julia exports and Fourtrack leaves out, so that using one is not reported as a typing mistake.

const ABSENT_FEATURES = (
    "pointers and raw memory are" => """
        AtomicMemory AtomicMemoryRef C_NULL Cstring Cwstring GenericMemory GenericMemoryRef Libc Memory MemoryRef
        ReadOnlyMemoryError SegmentationFault cglobal memoryref pointer pointer_from_objref
        unsafe_load unsafe_modify! unsafe_pointer_to_objref unsafe_read unsafe_replace! unsafe_store!
        unsafe_string unsafe_swap! unsafe_wrap unsafe_write
        """,
    "descriptors of files and downloads are" => "RawFD download fd fdio setcpuaffinity",
    "GMP, and changing a big integer in place, are" => "GMP",
    "the owners of files and the space on disks are" => "chown diskstat",
    "displays other than standard output are" => """
        AbstractDisplay HTML TextDisplay @html_str displayable istextmime popdisplay pushdisplay redisplay
        """,
    "the workings of Julia's compiler and collector are" => """
        MethodInstance CodeInfo MethodTable IntrinsicFunction @world code_llvm code_native @code_llvm
        @time_imports @trace_compile @trace_dispatch peakflops versioninfo
        """,
    "LAPACK and the rarer matrix factorizations are" => """
        BLAS LAPACK LAPACKException BunchKaufman GeneralizedEigen GeneralizedSVD GeneralizedSchur LQ
        bunchkaufman bunchkaufman! inertia lq lq!
        """,
    "this name of Julia's is" => """
        @lock_conflicts @threadcall StackTraces circcopy! isimmutable arrayref arrayset
        arraysize const_arrayref copy_adjoint! copy_transpose!
        GenericString detect_unbound_args @activate @edit @functionloc @less
        clipboard BINDIR CPU_NAME MACHINE cpu_info cpu_summary free_memory total_memory
        loadavg uptime
        """,
    "most facts about the machine are" => """
        CPUinfo PAGESIZE STDLIB detectwsl free_physical_memory isjsvm total_physical_memory username
        """,
    "signals are" => """
        atreplinit disable_sigint exit_on_sigint reenable_sigint systemerror
        """,
)

"Why a name of Julia's is missing, or `nothing` if it is no such name."
function absence(name::Symbol)
    for (feature, names) in ABSENT_FEATURES
        String(name) in split(names) && return "$feature not part of Fourtrack"
    end
    return nothing
end
