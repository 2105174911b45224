//! Turns an uncaught exception into a report.

use fourtrack_lang::Diagnostic;
use fourtrack_runtime::{Cause, Exception, Halt, Runtime, Thrown};

use crate::{Error, ErrorKind};

pub(crate) fn error_for(rt: &Runtime, thrown: Thrown) -> Error {
    let exception = rt.take_exception(thrown);
    let status = if let Cause::Halt(Halt::Exit(status)) = exception.cause { Some(status) } else { None };
    Error { kind: ErrorKind::Script, report: describe(rt, exception, true), status }
}

fn describe(rt: &Runtime, exception: Exception, run_scripts: bool) -> String {
    let all = crate::engine::is_set("FOURTRACK_LIBRARY_FRAMES");
    let frames: Vec<_> = exception.trace.frames.iter().filter(|it| all || !rt.is_library(it.origin.module)).collect();
    let mut failure = None;
    let mut diagnostic = match exception.cause {
        Cause::Source(_, diagnostic) => *diagnostic,
        Cause::Halt(halt) => Diagnostic::new(format!("{halt:?}")),
        Cause::Value(value) => {
            rt.permanent.add(rt, value);
            let (mut title, name) = (rt.brief_text(value), rt.type_text(value.ty()));
            let show = || rt.call(&[rt.base("sprint")?, rt.base("showerror")?, value]);
            match run_scripts.then(|| rt.in_world(rt.latest_world(), show)) {
                Some(Ok(text)) => title = rt.as_str(text).unwrap_or_default().to_owned(),
                Some(Err(thrown)) => failure = Some(describe(rt, rt.take_exception(thrown), false)),
                None => {}
            }
            Diagnostic::new(if title.starts_with(&name) { title } else { format!("{name}: {title}") })
        }
    };
    if let Some(frame) = frames.first().filter(|_| diagnostic.labels.is_empty()) {
        diagnostic = diagnostic.with_primary(frame.span, "");
    }
    let sources = rt.sources.borrow();
    let mut report = diagnostic.render(&sources, false);
    for frame in frames {
        let (name, file) = (rt.text(frame.origin.name), sources.name(frame.span.file));
        report += &format!("  in {name} at {file}:{}\n", sources.line(frame.span));
    }
    report + &failure.map_or(String::new(), |failure| format!("\n`showerror` failed too:\n{failure}"))
}
