//! Turns an exception that reached the host into an [`Error`] with its report.

mod hints;
mod methods;

use fourtrack_compiler::toplevel::Finding;
use fourtrack_lang::{Diagnostic, Span};
use fourtrack_runtime::{Cause, Exception, Halt, Outcome, Runtime, Thrown, Trace, TraceFrame, Value as Raw};

pub(crate) use hints::nearest;
pub(crate) use methods::{method_line_with_names, signature_with_names};

use crate::error::{Details, HostError, Origin};
use crate::realm::Bridge;
use crate::{Error, ErrorKind, Frame};

/// A longer message is cut, since it may show a huge value.
const LONGEST_MESSAGE: usize = 4000;
/// Frames that repeat with a period of up to this many are folded.
const LONGEST_CYCLE: usize = 8;

#[cold]
pub(crate) fn error_for(bridge: Bridge, thrown: Thrown) -> Error {
    let vm = bridge.vm;
    let Exception { mut cause, trace } = vm.take_exception(thrown);
    // A limit may be what has made a primitive or a host function throw.
    if cause.value().is_some()
        && let Err(stopped) = vm.check_limits()
    {
        cause = vm.take_exception(stopped).cause;
    }
    let (kind, mut diagnostic, origin) = match cause {
        Cause::Halt(halt) => {
            let (kind, message) = describe_halt(bridge, &halt);
            let diagnostic =
                hints::for_halt(vm, &halt, &trace).into_iter().fold(Diagnostic::new(message), Diagnostic::with_hint);
            (kind, diagnostic, Origin::Halt(halt, trace.clone(), bridge.realm.roots.identity.clone()))
        }
        Cause::Source(value, diagnostic) => (
            ErrorKind::Syntax,
            (*diagnostic).clone(),
            Origin::Exception(bridge.root(value), Some(diagnostic), trace.clone()),
        ),
        Cause::Value(value) => {
            let origin = Origin::Exception(bridge.root(value), None, trace.clone());
            let place = trace.frames.iter().fold(Span::NONE, |place, frame| place.or(frame.span));
            let kind = if library_name(vm, value) == Some("ConversionError") {
                ErrorKind::Conversion
            } else {
                ErrorKind::Script
            };
            (kind, vm.in_world(vm.latest_world(), || describe_exception(bridge, value, place)), origin)
        }
    };
    let shows_library = crate::builder::is_set("FOURTRACK_LIBRARY_FRAMES");
    let is_shown = |frame: &&TraceFrame| shows_library || !vm.properties(frame.origin.module).hides_frames;
    let shown: Vec<&TraceFrame> = trace.frames.iter().filter(is_shown).collect();
    let mut frames: Vec<Frame> =
        shown.iter().map(|it| frame(vm, vm.text(it.origin.name), it.span, it.repeats)).collect();
    let listing =
        list_frames(&frames, trace.frames.iter().take(Trace::KEPT_INNERMOST).filter(is_shown).count(), trace.dropped);
    match shown.iter().find(|frame| !frame.span.is_none()) {
        _ if !diagnostic.span().is_none() => frames.insert(0, frame(vm, TOP_LEVEL, diagnostic.span(), 1)),
        Some(innermost) => diagnostic = diagnostic.with_primary(first_line(vm, innermost.span), ""),
        None => {}
    }
    let [report, colored_report] =
        [false, true].map(|color| (diagnostic.render(&vm.sources.borrow(), color) + &listing).trim_end().to_owned());
    let host_error = host_error_in(bridge, &origin);
    let diagnostics = vec![crate::Diagnostic::of(vm, diagnostic)];
    let trace = frames.clone();
    frames.retain(|frame| !frame.is_host);
    Error(Box::new(Details { kind, diagnostics, report, colored_report, frames, trace, host_error, origin }))
}

const TOP_LEVEL: &str = "top-level scope";

/// One error for all that a check has found, with a frame for each place.
pub(crate) fn error_for_faults(
    bridge: Bridge,
    faults: Vec<Finding>,
    misuses: Vec<Diagnostic>,
) -> Outcome<Option<Error>> {
    let vm = bridge.vm;
    let kind = if faults.iter().any(|fault| matches!(fault, Finding::Syntax(_))) {
        ErrorKind::Syntax
    } else {
        ErrorKind::Script
    };
    let mut diagnostics: Vec<Diagnostic> =
        faults.into_iter().map(|fault| describe_fault(vm, fault, &[])).collect::<Outcome<_>>()?;
    diagnostics.extend(misuses);
    diagnostics.sort_by_key(|diagnostic| diagnostic.span().start);
    let [report, colored_report] = [false, true].map(|color| {
        let each: Vec<String> =
            diagnostics.iter().map(|diagnostic| diagnostic.render(&vm.sources.borrow(), color)).collect();
        each.join("\n").trim_end().to_owned()
    });
    let frames: Vec<Frame> = diagnostics.iter().map(|diagnostic| frame(vm, TOP_LEVEL, diagnostic.span(), 1)).collect();
    let diagnostics: Vec<_> = diagnostics.into_iter().map(|diagnostic| crate::Diagnostic::of(vm, diagnostic)).collect();
    let details = Details {
        kind,
        diagnostics,
        report,
        colored_report,
        trace: frames.clone(),
        frames,
        host_error: None,
        origin: Origin::Outside,
    };
    Ok((!details.diagnostics.is_empty()).then(|| Error(Box::new(details))))
}

/// `others` are further candidates for a hint.
pub(crate) fn describe_fault(rt: &Runtime, fault: Finding, others: &[fourtrack_lang::Name]) -> Outcome<Diagnostic> {
    match fault {
        Finding::Syntax(diagnostic) => Ok(diagnostic),
        Finding::Undefined { name, span, module, own_names } => {
            let absence = hints::absence(rt, name)?;
            let name = rt.text(name);
            let near = others.iter().map(|name| &**name).chain(own_names.iter().map(|&name| rt.text(name)));
            let hint = absence.or_else(|| hints::for_undefined(rt, module, name, near));
            let diagnostic = Diagnostic::new(format!("UndefVarError: `{name}` is not defined")).with_primary(span, "");
            Ok(hint.into_iter().fold(diagnostic, Diagnostic::with_hint))
        }
    }
}

fn describe_halt(bridge: Bridge, halt: &Halt) -> (ErrorKind, String) {
    let vm = bridge.vm;
    match halt {
        Halt::Exit(status) => (ErrorKind::Exit, format!("the script exited with status {status}")),
        Halt::Interrupted => (ErrorKind::Interrupted, "InterruptException: the script was interrupted".to_owned()),
        Halt::Panic(message) => (ErrorKind::Panic, format!("Panic: {message}")),
        Halt::EndOfTimeSlice => (ErrorKind::Panic, "Panic: bug in Fourtrack: a script was cut off".to_owned()),
        Halt::OutOfFuel => (ErrorKind::OutOfFuel, "OutOfFuel: the script has used up its fuel".to_owned()),
        Halt::TypesTooComplex => {
            (ErrorKind::Script, "two types are too complex to tell whether one is a subtype of the other".to_owned())
        }
        Halt::Timeout => (ErrorKind::Timeout, format!("Timeout: {}", bridge.realm.limits.get().describe_timeout())),
        Halt::OutOfMemory => {
            let Some(limit) = vm.ledger.limit() else {
                return (
                    ErrorKind::OutOfMemory,
                    "OutOfMemory: the system has no more memory for the script".to_owned(),
                );
            };
            let limit = if limit >= 1 << 20 { format!("{} MiB", limit >> 20) } else { format!("{limit} bytes") };
            (ErrorKind::OutOfMemory, format!("OutOfMemory: the script needs more than its memory limit of {limit}"))
        }
    }
}

/// The message is the script's own `showerror`, which runs under the limits of the call that failed.
fn describe_exception(bridge: Bridge, exception: Raw, place: Span) -> Diagnostic {
    let vm = bridge.vm;
    let attempt =
        |run: &dyn Fn() -> Outcome<Vec<String>>| vm.contain_panic(run).map_err(|thrown| vm.take_exception(thrown)).ok();
    let shown = attempt(&|| {
        let text = bridge.call_base("sprint", &[vm.base("showerror")?, exception])?;
        Ok(vm.copy_text(text).into_iter().collect())
    });
    let mut message = shown.and_then(|mut shown| shown.pop()).unwrap_or_else(|| vm.brief_text(exception));
    if message.len() > LONGEST_MESSAGE {
        message.replace_range(message.floor_char_boundary(LONGEST_MESSAGE).., "…");
    }
    let ty = vm.types.widen_singleton(exception.ty());
    let name = vm.types.name_of(ty).map_or("", |name| vm.text(vm.types.declaration(name).name));
    let names_its_type =
        message.split([' ', ':', '(', '{']).next().is_some_and(|word| word.rsplit('.').next() == Some(name));
    let title = if names_its_type { message } else { format!("{name}: {message}") };
    let notes = attempt(&|| hints::for_exception(vm, exception, place)).unwrap_or_default();
    notes.into_iter().fold(Diagnostic::new(title.replace(":\n", ": ").trim_end()), Diagnostic::with_note)
}

/// The name of a value's type, if that is the library's.
pub(crate) fn library_name(rt: &Runtime, value: Raw) -> Option<&str> {
    let declaration = rt.types.declaration(rt.types.name_of(value.ty())?);
    rt.properties(fourtrack_runtime::ModuleId::from_u32(declaration.module))
        .is_built_in
        .then(|| rt.text(declaration.name))
}

fn host_error_in(bridge: Bridge, origin: &Origin) -> Option<HostError> {
    let Origin::Exception(value, ..) = origin else { return None };
    let exception = bridge.open(value).ok().filter(|&value| library_name(bridge.vm, value) == Some("HostError"))?;
    bridge.vm.as_handle(bridge.vm.field(exception, 1)?).as_deref().cloned()
}

fn frame(rt: &Runtime, function: &str, span: Span, repeats: usize) -> Frame {
    if span.is_none() {
        return Frame {
            function: function.to_owned(),
            file: String::new(),
            line: 0,
            column: 0,
            repeats,
            is_host: function != TOP_LEVEL,
        };
    }
    let sources = rt.sources.borrow();
    let function =
        if function.starts_with('#') { "anonymous function" } else { function.split('#').next().unwrap_or(function) };
    Frame {
        function: function.to_owned(),
        file: sources.name(span.file).to_owned(),
        line: sources.line(span),
        column: sources.column(span),
        repeats,
        is_host: false,
    }
}

/// A loop or a definition is marked by its first line.
fn first_line(rt: &Runtime, span: Span) -> Span {
    let length =
        rt.sources.borrow().slice(span).and_then(|text| text.lines().next()).map_or(0, |line| line.trim_end().len());
    Span { end: span.start + length as u32, ..span }
}

/// `dropped` frames were left out after the first `innermost`.
fn list_frames(frames: &[Frame], innermost: usize, dropped: usize) -> String {
    let (inner, outer) = frames.split_at(innermost);
    let gap = (dropped > 0).then(|| format!("  ... {dropped} more frames ...\n"));
    match gap {
        Some(gap) => folded(inner) + &gap + &folded(outer),
        None => folded(frames),
    }
}

fn folded(mut frames: &[Frame]) -> String {
    let mut text = String::new();
    while !frames.is_empty() {
        let turns = |period: usize| frames.chunks(period).take_while(|&chunk| chunk == &frames[..period]).count();
        let cycle =
            (2..=LONGEST_CYCLE.min(frames.len())).map(|period| (period, turns(period))).find(|&(_, turns)| turns > 2);
        let (period, turns) = cycle.unwrap_or((1, 1));
        for frame in frames[..period].iter() {
            text += &format!("  in {frame}\n");
        }
        if turns > 1 {
            text += &format!("  (these {period} frames repeat {turns} times)\n");
        }
        frames = &frames[period * turns..];
    }
    text
}
