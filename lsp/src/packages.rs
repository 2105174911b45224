//! Finds the file of a package. It asks the library, so the answer is the one that `using` would get.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fourtrack::{Engine, Tier};
use rustc_hash::FxHashMap;

/// An answer is kept for so long, since nothing tells the server that a package has been installed.
const SHELF_LIFE: Duration = Duration::from_secs(10);
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// Where the command line and the environment say that packages are.
pub struct Search {
    /// Without one, each file has the projects in the folders around it.
    pub project: Option<String>,
    /// The entries of `LOAD_PATH`.
    pub load_path: Vec<PathBuf>,
}

/// A package's name, the projects that it is looked for in, and the file of the package that asks.
type Question = (String, Vec<PathBuf>, Option<PathBuf>);

pub struct Packages {
    search: Search,
    answers: RefCell<FxHashMap<Question, (Instant, Option<PathBuf>)>>,
}

impl Packages {
    pub fn new(search: Search) -> Packages {
        Packages { search, answers: RefCell::default() }
    }

    pub fn forget(&self) {
        self.answers.borrow_mut().clear();
    }

    /// The file that `using name` loads for the program in `script`. `dependent` is the package that asks, if one does.
    pub fn find(&self, name: &str, script: Option<&Path>, dependent: Option<&Path>) -> Option<PathBuf> {
        let projects = script.into_iter().flat_map(Path::ancestors).filter(|folder| is_project(folder));
        let question = (name.to_owned(), projects.map(Path::to_owned).collect(), dependent.map(Path::to_owned));
        let mut answers = self.answers.borrow_mut();
        answers.retain(|_, (time, _)| time.elapsed() < SHELF_LIFE);
        let answer = answers.entry(question).or_insert_with_key(|it| (Instant::now(), self.ask(it)));
        answer.1.clone()
    }

    fn ask(&self, (name, projects, dependent): &Question) -> Option<PathBuf> {
        let mut builder = Engine::builder().tier(Tier::Interp).timeout(TIME_LIMIT).capture_output();
        builder =
            builder.allow_all_files().allow_environment().load_path(projects.iter().chain(&self.search.load_path));
        if let Some(project) = &self.search.project {
            builder = builder.project(project);
        }
        let dependent = dependent.as_deref().and_then(Path::to_str);
        let found: Option<String> = builder.build().call("Base.find_package_for", (name.as_str(), dependent)).ok()?;
        found.map(PathBuf::from)
    }
}

pub fn is_project(folder: &Path) -> bool {
    ["Project.toml", "JuliaProject.toml"].iter().any(|name| folder.join(name).is_file())
}
