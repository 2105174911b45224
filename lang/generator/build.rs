//! Generates the parser from the grammar, for `check.rs` to compare.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut lalrpop = lalrpop::Configuration::new();
    lalrpop.set_in_dir("../src").set_out_dir(std::env::var("OUT_DIR")?).emit_rerun_directives(true).process()
}
