//! The ways in which the engine may treat one module differently from another.

/// How the engine treats a module and its code. The library has all of these, and a program has none.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ModuleProperties {
    /// It comes with the engine. Messages, checks and reflection tell its methods from a program's.
    pub is_built_in: bool,
    /// Its declarations are in the library's index, and each is loaded when it is first needed.
    pub is_lazy: bool,
    /// Its definitions are born in world 0, and its names keep their meaning.
    pub is_ageless: bool,
    /// Stack traces, remarks and printed stages leave out its frames, and point to the caller.
    pub hides_frames: bool,
    /// Overlays see its calls only if a program has defined the method that is called.
    pub is_quiet: bool,
    /// It marks with `@noinline` only what seldom runs, so a block with such a call is cold.
    pub has_cold_noinline: bool,
    /// It may add methods to `Core`'s functions. The compiler relies on how its code is written: a power needs no
    /// `literal_pow`, and a call that leads to a `throw` only builds the exception.
    pub is_trusted: bool,
}

impl ModuleProperties {
    pub const LIBRARY: ModuleProperties = ModuleProperties::all(true);
    pub const PROGRAM: ModuleProperties = ModuleProperties::all(false);

    const fn all(holds: bool) -> ModuleProperties {
        ModuleProperties {
            is_built_in: holds,
            is_lazy: holds,
            is_ageless: holds,
            hides_frames: holds,
            is_quiet: holds,
            has_cold_noinline: holds,
            is_trusted: holds,
        }
    }
}
