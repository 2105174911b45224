//! The records of code that all later layers share, and the edits that they make to an IR.

mod assumptions;
mod constants;
mod edit;
mod profile;
mod recordings;
mod side_exits;
mod specializations;

pub(crate) use assumptions::{Assumptions, Fact, Lookups, Query, Worlds};
pub(crate) use constants::{changes_world, fill_static_params, fold_globals, pack_variable_arguments};
pub(crate) use edit::{
    StatementBuilder, copy_block, copy_blocks, cut_out, definition, demote_blocks, has_loop_hint, intrinsic_of,
    is_loop_hint, jump, splice,
};
pub(crate) use profile::TypeProfile;
pub(crate) use recordings::{
    RecordingId, Recordings, note, note_lookup, note_typing_facts, record, recorded, recording_for, unrecorded,
    with_typing_facts,
};
pub(crate) use side_exits::{CONTINUE_AT, Deoptimizer, SideExit, SideExits};
pub(crate) use specializations::{
    Forwarding, Specialization, SpecializationId, Specializations, Target, bytes_of_code,
};
