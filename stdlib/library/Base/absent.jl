# The names that Julia exports and Fourtrack leaves out, so that using one is not reported as a typing mistake.

const ABSENT_FEATURES = (
    "tasks and threads are" => """
        AbstractChannel Channel Condition ConcurrencyViolationError Lockable OncePerProcess OncePerTask OncePerThread
        ReentrantLock Task TaskFailedException Timer @atomic @atomiconce @atomicreplace @atomicswap @lock
        @lock_conflicts @threadcall asyncmap asyncmap! bind current_task errormonitor fetch isfull islocked isready
        istaskdone istaskfailed istaskstarted lock notify put! schedule task_local_storage timedwait trylock unlock wait
        waitall waitany yield yieldto modifyfield! modifyglobal! modifyproperty! replacefield! replaceglobal!
        replaceproperty! setfieldonce! setglobalonce! setpropertyonce! swapfield! swapglobal! swapproperty!
        """,
    "pointers and raw memory are" => """
        AtomicMemory AtomicMemoryRef C_NULL Cstring Cwstring GenericMemory GenericMemoryRef Libc Memory MemoryRef Ptr
        ReadOnlyMemoryError SegmentationFault VecElement cglobal memoryref pointer pointer_from_objref
        unsafe_copyto! unsafe_load unsafe_modify! unsafe_pointer_to_objref unsafe_read unsafe_replace! unsafe_store!
        unsafe_string unsafe_swap! unsafe_wrap unsafe_write
        """,
    "commands and pipes are" => """
        Cmd Pipe ProcessFailedException RawFD addenv closewrite detach download fd fdio gethostname getpid ignorestatus
        kill pipeline process_exited process_running redirect_stdin run setcpuaffinity setenv success
        """,
    "floats other than Float32 and Float64 are" => "BigFloat ComplexF16 Float16 Inf16 NaN16 setprecision setrounding",
    "finalizers and weak references are" => "WeakKeyDict WeakRef finalize finalizer",
    "packages are" => "DEPOT_PATH LOAD_PATH include_dependency pathof pkgdir pkgversion",
    "links and the permissions of files are" => """
        chmod chown ctime diskstat filemode gperm hardlink isblockdev ischardev isexecutable isfifo ismount issetgid
        issetuid issocket issticky lstat operm readlink symlink uperm
        """,
    "displays other than standard output are" => """
        AbstractDisplay HTML TextDisplay @html_str displayable istextmime popdisplay pushdisplay redisplay
        """,
    "the workings of Julia's compiler and collector are" => """
        InitError @allocations @polly @world __precompile__ precompile
        """,
    "this name of Julia's is" => """
        AbstractSlices CapturedException DenseVecOrMat StackTraces StridedVecOrMat circcopy! extrema! findmax! findmin!
        functionloc hex2bytes! isdefinedglobal isimmutable kron! to_indices
        """,
    "signals and the modes of the processor are" => """
        atreplinit disable_sigint get_zero_subnormals reenable_sigint rounding set_zero_subnormals systemerror
        """,
)

"Why a name of Julia's is missing, or `nothing` if it is no such name."
function absence(name::Symbol)
    for (feature, names) in ABSENT_FEATURES
        String(name) in split(names) && return "$feature not part of Fourtrack"
    end
    return nothing
end
