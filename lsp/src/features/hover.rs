//! Hover: the declarations and the docstrings of the name under the pointer.

use lsp_types::{Hover, HoverContents, HoverParams};

use super::Selection;
use super::descriptions::describe;
use crate::files::Workspace;
use crate::server::Refusal;

pub fn hover(workspace: &Workspace, params: HoverParams) -> Result<Option<Hover>, Refusal> {
    let selection = Selection::of(workspace, &params.text_document_position_params);
    Ok(selection.and_then(|selection| {
        let contents = HoverContents::Markup(describe(&selection.program, &selection.target)?);
        Some(Hover { contents, range: Some(selection.range()) })
    }))
}
