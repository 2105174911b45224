//! Runs the scripts in `tests/cases`, as `FOLDER::NAME::TIER`.
//!
//! `NAME.jl` must print `NAME.out` exactly. If there is a `NAME.err`, it must fail, with each line of that file in its
//! report. It runs in each tier, or in those that a `# tiers:` line at its top names. A plain Julia program runs
//! once more under an overlay that does nothing, and a case of the language is stepped through in the debugger.
//! Stepping, and the tier `jit` in the library's folders, are slow, so they run a sample.
//! A script that allocates little runs once more with a collection at every
//! chance. So does every script about the compiler or the heap, with collections spread evenly if it allocates much.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};
use std::time::Duration;
use std::{env, fs};

use fourtrack::{Engine, Script, Stats, Tier};
use libtest_mimic::{Arguments, Failed, Trial};

const TIERS: [(&str, Tier); 4] =
    [("auto", Tier::Auto), ("interp", Tier::Interp), ("jit", Tier::Jit), ("manual", Tier::Manual)];
const USUAL_TIERS: &str = "auto interp jit";
/// The folders that also run under `passthrough.jl`.
const PLAIN_FOLDERS: [&str; 3] = ["language", "errors", "stdlib"];
const PASSTHROUGH: (&str, &str) = (include_str!("cases/passthrough.jl"), "Passthrough()");
const STEPPING: (&str, &str) = (include_str!("cases/stepping.jl"), "StepByStep.start()");
/// The folders whose scripts call so much of the library that compiling every method takes most of the tests' time.
const LIBRARY_FOLDERS: [&str; 3] = ["collections", "programs", "stdlib"];
/// The slow settings run one case in so many, unless `FOURTRACK_ALL_CASES` is set.
const SAMPLED_ONE_IN: usize = 3;
/// The folders whose scripts all run under stress.
const STRESSED_FOLDERS: [&str; 5] = ["engine", "optimization_scopes", "optimizer", "tagging", "tasks"];
const MOST_BYTES_UNDER_FULL_STRESS: u64 = 48 << 10;
const COLLECTIONS_UNDER_SPREAD_STRESS: u64 = 400;
/// Only ends a case that hangs.
const PATIENCE: Duration = Duration::from_secs(300);

/// All threads of a process have one working folder, so a case that changes it runs alone.
static WORKING_FOLDER: RwLock<()> = RwLock::new(());

#[derive(Clone, Copy, Default)]
struct Setting {
    tier: Tier,
    /// The bytes between two collections, under stress.
    gc_stress: Option<usize>,
    /// A script that defines an overlay, and the expression that gives it.
    overlay: Option<(&'static str, &'static str)>,
}

fn main() -> io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut trials = Vec::new();
    for folder in sorted_entries(&root)?.into_iter().filter(|path| path.is_dir()) {
        for case in sorted_entries(&folder)?.into_iter().filter(|path| is_case(path)) {
            trials.extend(trials_of(&case)?);
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn is_case(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jl")
}

fn trials_of(case: &Path) -> io::Result<Vec<Trial>> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let folder = case.parent().map(stem).unwrap_or_default();
    let text = fs::read_to_string(case)?;
    let wanted = text.lines().take(2).find_map(|line| line.strip_prefix("# tiers:")).unwrap_or(USUAL_TIERS);
    let tiers = TIERS.into_iter().filter(|(name, _)| wanted.split_whitespace().any(|word| word == *name));
    let mut settings: Vec<_> = tiers.map(|(name, tier)| (name, Setting { tier, ..Setting::default() })).collect();
    if !cfg!(feature = "jit") {
        settings.retain(|(_, setting)| setting.tier == Tier::Interp);
    }
    if wanted == USUAL_TIERS && LIBRARY_FOLDERS.contains(&folder.as_str()) && !is_sampled(&stem(case)) {
        settings.retain(|(_, setting)| setting.tier != Tier::Jit);
    }
    if PLAIN_FOLDERS.contains(&folder.as_str()) && cfg!(feature = "jit") {
        settings.push(("passthrough", Setting { overlay: Some(PASSTHROUGH), ..Setting::default() }));
    }
    if folder == "language" && cfg!(feature = "jit") && is_sampled(&stem(case)) {
        settings.push(("stepped", Setting { overlay: Some(STEPPING), ..Setting::default() }));
    }
    let changes_folder = text.contains(" cd(");
    let trial = |(name, setting): (&str, Setting)| {
        let path = case.to_owned();
        let is_always_stressed = STRESSED_FOLDERS.contains(&folder.as_str());
        Trial::test(format!("{folder}::{}::{name}", stem(case)), move || {
            let _alone = changes_folder.then(|| WORKING_FOLDER.write());
            let _shared = (!changes_folder).then(|| WORKING_FOLDER.read());
            check_also_under_stress(&path, setting, is_always_stressed)
        })
    };
    Ok(settings.into_iter().map(trial).collect())
}

/// The sample goes by the name, so a new case doesn't change it for the others.
fn is_sampled(name: &str) -> bool {
    let is_in_sample = name.bytes().map(usize::from).sum::<usize>().is_multiple_of(SAMPLED_ONE_IN);
    env::var_os("FOURTRACK_ALL_CASES").is_some() || is_in_sample && !name.starts_with("hot_")
}

fn check_also_under_stress(case: &Path, setting: Setting, is_always_stressed: bool) -> Result<(), Failed> {
    let gap = match check(case, setting)?.allocated {
        ..=MOST_BYTES_UNDER_FULL_STRESS if is_always_stressed || setting.tier != Tier::Auto => 0,
        bytes if is_always_stressed => (bytes / COLLECTIONS_UNDER_SPREAD_STRESS) as usize,
        _ => return Ok(()),
    };
    let stressed = check(case, Setting { gc_stress: Some(gap), ..setting });
    stressed
        .map(drop)
        .map_err(|failed| format!("with FOURTRACK_GC_STRESS=1: {}", failed.message().unwrap_or_default()).into())
}

fn check(case: &Path, setting: Setting) -> Result<Stats, Failed> {
    let stderr = SharedBuffer::default();
    let mut engine = Engine::builder()
        .tier(setting.tier)
        .gc_stress_every(setting.gc_stress)
        .timeout(PATIENCE)
        .program(case.to_string_lossy(), [""; 0])
        .capture_output()
        .stderr(stderr.clone())
        .allow_all_files()
        .allow_environment()
        .allow_exit()
        .build();
    let mut script = Script::from_file(case)?;
    if let Some((definition, overlay)) = setting.overlay {
        engine.run(definition)?;
        script = script.under(&engine.eval(overlay)?);
    }
    let error = engine.run(script).and(engine.run_exit_hooks()).err().filter(|error| error.exit_status() != Some(0));

    match (error, fs::read_to_string(case.with_extension("err"))) {
        (None, Err(_)) => {}
        (None, Ok(_)) => return Err("it should have failed".into()),
        (Some(error), Err(_)) => return Err(error.into()),
        (Some(error), Ok(expected)) => {
            let report = format!("{}{error}", String::from_utf8_lossy(&stderr.0.lock()?));
            if let Some(line) = expected.lines().find(|&line| !report.contains(line)) {
                return Err(format!("the report lacks {line:?}:\n{report}").into());
            }
        }
    }
    compare(&engine.take_output(), &String::from_utf8_lossy(&fs::read(case.with_extension("out"))?))?;
    let stats = engine.stats();
    if stats.refused.is_empty() { Ok(stats) } else { Err(format!("not compiled: {}", stats.refused.join("\n")).into()) }
}

fn compare(output: &str, expected: &str) -> Result<(), Failed> {
    let same = output.split_inclusive('\n').zip(expected.split_inclusive('\n')).take_while(|(a, b)| a == b).count();
    match [output, expected].map(|text| text.split_inclusive('\n').nth(same)) {
        [None, None] => Ok(()),
        [got, wanted] => Err(format!("line {} of the output\n      is {got:?}\nexpected {wanted:?}", same + 1).into()),
    }
}

#[derive(Clone, Default)]
struct SharedBuffer(Arc<Mutex<Vec<u8>>>);

impl Write for SharedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().expect("no writer panics").write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
