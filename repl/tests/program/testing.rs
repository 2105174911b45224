//! `--test` and `--coverage`.

use std::fs;

use crate::command_line::run_in;
use crate::fourtrack;

const LIBRARY: &str = "double(x) = 2x\nfunction unused(x)\n    return x\nend\n";
const TESTS: &str = "using Test\ninclude(\"../src/lib.jl\")\n@testset \"all\" begin\n    @test double(2) == 4\nend\n";

#[test]
fn runs_a_projects_tests_and_writes_their_coverage() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("src/lib.jl", LIBRARY), ("test/runtests.jl", TESTS), ("test/test_other.jl", "error()")] {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    for args in [&["--test", "--coverage", "lcov.info"][..], &["--coverage", "lcov.info", "--test", "."]] {
        let output = fourtrack().args(args).current_dir(&folder).output().unwrap();
        assert!(output.status.success() && output.stdout.ends_with(b"OK: 1 passed\n"), "{output:?}");
        let lcov = fs::read_to_string(folder.path().join("lcov.info")).unwrap();
        assert!(lcov.contains("lib.jl\nDA:1,1\nDA:3,0\nLF:2\nLH:1\nend_of_record\n"), "{lcov}");
        assert!(lcov.contains("runtests.jl\nDA:2,1\nDA:3,1\nDA:4,1\nLF:3\nLH:3\n"), "{lcov}");
    }
}

#[test]
fn runs_each_test_file_of_a_folder_whatever_the_others_do() {
    let files: [(&str, &[u8]); 5] = [
        ("checks/a.jl", b"using Test; const N = 1; @test N == 1; @test N == 2"),
        ("checks/deep/test_b.jl", b"using Test; const N = 2; @test N == 2; @test_broken false"),
        ("checks/test_broken.jl", b"f("),
        ("checks/test_throws.jl", b"error(\"early\")"),
        ("checks/helper.jl", b"println(\"no test\")"),
    ];
    let run = run_in(&files, &["--test", "checks"], "");
    assert!(run.stdout.ends_with("FAILED: 2 passed, 1 failed, 2 errored, 1 broken\n"), "{}", run.stdout);
    assert!(run.stdout.contains("early") && !run.stdout.contains("no test"));
    assert_eq!(run.status, Some(1));
    assert_eq!(run_in(&files, &["--test", "checks/deep/test_b.jl"], "").status, Some(0));
}

#[test]
fn fails_without_tests_or_a_place_for_the_coverage() {
    let cases = [
        (&["--test"][..], "no test file"),
        (&["--test", "missing"], "no file or folder missing"),
        (&["--coverage", "missing/lcov.info", "-e", "1"], "missing/lcov.info"),
    ];
    for (args, message) in cases {
        let run = run_in(&[], args, "");
        assert!(run.status == Some(1) && run.stderr.contains(message), "{}", run.stderr);
    }
}
