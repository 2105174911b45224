//! `--test` and `--coverage`.

use fourtrack::Result;

use crate::Program;

impl Program {
    /// Says whether all tests have passed.
    pub fn run_tests(&mut self, path: &str) -> Result<bool> {
        self.engine.run("import Test")?;
        let run = self.engine.function::<(String,), bool>("Test.run_tests")?;
        let run = self.active_overlays().fold(run, |run, overlay| run.under(overlay));
        run.call(&mut self.engine, (path.to_owned(),))
    }

    pub fn start_coverage(&mut self) -> Result<()> {
        self.coverage = Some(self.engine.call("Overlays.Coverage", ())?);
        Ok(())
    }

    /// Writes the counts of the files that have run, and shows their shares.
    pub fn write_coverage(&mut self, file: &str) -> Result<()> {
        let Some(coverage) = self.coverage.take() else { return Ok(()) };
        self.engine.call("Overlays.report_coverage", (file, coverage))
    }
}
