//! How `using` finds and loads packages, and what it says when it can't.

use std::fs;

use crate::fourtrack;

const A: &str = "11111111-1111-4111-8111-111111111111";
const B: &str = "22222222-2222-4222-8222-222222222222";

/// Runs code in a folder that holds these files, with `lib` as the load path. Gives standard output and then errors.
fn run(files: &[(&str, &str)], options: &[&str], code: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace("UUID_A", A).replace("UUID_B", B)).unwrap();
    }
    let mut command = fourtrack();
    command
        .current_dir(&folder)
        .env("JULIA_LOAD_PATH", "lib")
        .env("JULIA_DEPOT_PATH", "depot")
        .env_remove("JULIA_PROJECT");
    let output = command.args(options).args(["-e", code]).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap().replace('\\', "/")
}

#[track_caller]
fn assert_mentions(report: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| report.contains(part)), "{report}");
}

#[test]
fn a_package_is_loaded_once_and_initialized_before_its_user_goes_on() {
    let files = [
        ("lib/A/src/A.jl", "module A; using B; println(\"A sees \", B.state[]); include(\"more.jl\"); end"),
        ("lib/A/src/more.jl", "module Inner; import A; __init__() = println(\"Inner of \", A); end"),
        ("lib/B.jl", "module B; const state = Ref(0); __init__() = state[] += 1; end"),
    ];
    let code =
        "using A, B; println(A.B === B, B.state[], parentmodule(A), fullname(A.Inner), relpath(pkgdir(A.Inner)))";
    assert_eq!(run(&files, &[], code), "A sees 1\nInner of A\ntrue1A(:A, :Inner)lib/A\n");
}

#[test]
fn a_manifest_leads_to_paths_and_into_the_depot() {
    let manifest = "manifest_format = \"2.0\"\r\n[[deps.A]]\r\nuuid = \"UUID_A\"\r\npath = \"dev/A\"\r\n[[deps.B]]\r\n\
        uuid = \"864edb3b-99cc-5e75-8d2d-829cb0a9cfe8\"\r\ngit-tree-sha1 = \"4e1fe97fdaed23e9dc21d4d664bea76b65fc50a0\"";
    let files = [
        ("app/Project.toml", "\u{feff}[deps]\nA = \"UUID_A\""),
        ("app/Manifest.toml", manifest),
        (
            "app/dev/A/Project.toml",
            "uuid = \"UUID_A\"\nversion = \"1.2.3\"\ndeps.B = \"864edb3b-99cc-5e75-8d2d-829cb0a9cfe8\"",
        ),
        ("app/dev/A/src/A.jl", "module A; using B: b; end"),
        ("depot/packages/B/IrAJn/src/B.jl", "module B; b() = 7; end"),
    ];
    assert_eq!(run(&files, &["--project=app"], "import A; println(A.b(), ' ', pkgversion(A))"), "7 1.2.3\n");
    assert_mentions(&run(&files, &["--project=app"], "using B"), &["app/Project.toml, whose [deps] do not list it"]);
    assert_mentions(&run(&files[..4], &["--project=app"], "using A"), &["B, which A uses,", "packages/B/IrAJn"]);
}

#[test]
fn the_nearest_project_may_be_a_package() {
    let files = [("Project.toml", "name = \"A\"\nuuid = \"UUID_A\""), ("src/A.jl", "module A end")];
    assert_eq!(run(&files, &["--project"], "using A; print(Base.PkgId(A).uuid)"), A);
    assert_mentions(&run(&files, &[], "using A"), &["the package A was not found", "lib, which does not exist"]);
}

#[test]
fn an_extension_waits_for_all_that_it_names() {
    let project = "uuid = \"UUID_A\"\nweakdeps.B = \"UUID_B\"\nextensions.AExt = [\"B\", \"Printf\"]";
    let files = [
        ("lib/A/Project.toml", project),
        ("lib/A/src/A.jl", "module A; f(x) = 1; end"),
        ("lib/A/ext/AExt.jl", "module AExt; using A, B; A.f(::B.T) = 2; end"),
        ("lib/B/Project.toml", "uuid = \"UUID_B\""),
        ("lib/B/src/B.jl", "module B; struct T end; end"),
    ];
    let ask = "print(A.f(B.T()), Base.get_extension(A, :AExt), ' ')";
    assert_eq!(run(&files, &[], &format!("using A, B; {ask}; using Printf; {ask}")), "1nothing 2AExt ");
    assert_eq!(run(&files, &[], &format!("using Printf, B, A; {ask}")), "2AExt ");
}

#[test]
fn a_circle_is_named() {
    let files = [("lib/A.jl", "module A; using B; end"), ("lib/B.jl", "module B; using A; end")];
    assert_mentions(&run(&files, &[], "using A"), &["A depends on itself", "lib/A.jl, uses", "lib/B.jl, uses"]);
}

#[test]
fn a_broken_project_is_named() {
    for (project, cause) in [
        ("name = \"A\"\n[deps\n", "2:"),
        ("uuid = \"12\"", "`uuid` must be a UUID"),
        ("deps = 3", "`deps` must be a table"),
        ("uuid = \"UUID_A\"", "uses B, which the [deps]"),
    ] {
        let files = [("lib/A/Project.toml", project), ("lib/A/src/A.jl", "module A; using B; end")];
        assert_mentions(&run(&files, &[], "using A"), &["lib/A/Project.toml", cause]);
    }
}

#[test]
fn a_package_that_fails_can_be_tried_again() {
    let files = [("lib/A.jl", "module A; __init__() = Main.ready || error(\"not yet\"); end"), ("lib/B.jl", "x = 1")];
    let code =
        "ready = false; try using A catch e println(sprint(showerror, e)) end; ready = true; using A; println(A)";
    assert_mentions(&run(&files, &[], code), &["InitError: not yet", "\nA\n"]);
    assert_mentions(&run(&files, &[], "using B"), &["B.jl must define the module B"]);
}

#[test]
fn what_the_library_lacks_is_a_warning_until_it_is_reached() {
    let source = "module A; using Mmap; import Base: nonesuch; nonesuch() = 1; Base._hook(x) = 2; f() = ccall(:f, Cint, ()); end";
    let report = run(&[("lib/A.jl", source)], &[], "using A; println(A.nonesuch() + Base._hook(0)); A.f()");
    assert!(report.starts_with("3\n"), "{report}");
    assert_mentions(
        &report,
        &["module Mmap is not part", "Base.nonesuch was undeclared", "Base._hook is not", "calls into C"],
    );
    assert_mentions(&run(&[], &[], "Base._hook(x) = 2"), &["UndefVarError"]);
}

#[test]
fn checking_looks_for_a_package_and_does_not_run_it() {
    let files = [("lib/A.jl", "println(\"ran\"); module A end")];
    assert_eq!(run(&files, &["--check"], "using A; anything()"), "");
    assert_mentions(&run(&files, &["--check"], "using B"), &["the package B was not found"]);
}

#[test]
fn flags_for_julia_are_accepted() {
    let flags = ["-q", "-O3", "-t", "4", "--startup-file=no", "-O", "--threads=auto"];
    assert_eq!(run(&[], &flags, "print(1)"), "1");
    let output = fourtrack().args(["-O2", "-E", "ARGS", "a", "-O2"]).output().unwrap();
    assert_eq!(output.stdout, b"[\"a\", \"-O2\"]\n");
}

#[test]
fn a_signature_may_name_a_type_that_the_library_lacks() {
    let package = "module A
        f(::Union{Cstring,Int}) = 1
        f(::Base.NoSuchType{T}) where {T} = 2
        f(::Base.NoSuchType, y) = 3
    end";
    let expected =
        "1\nWARNING: Base.NoSuchType is not part of Fourtrack, so the methods that A has for it are never called.\n";
    assert_eq!(run(&[("lib/A.jl", package)], &[], "using A; println(A.f(0))"), expected);
    assert_mentions(&run(&[("lib/A.jl", "module A; f(::Intt) = 1; end")], &[], "using A"), &["`Intt` not defined"]);
    assert_mentions(&run(&[], &[], "f(::Cstring) = 1"), &["`Cstring` not defined"]);
}

#[test]
fn a_statement_can_call_what_it_has_included() {
    let files = [("lib/A.jl", "module A; if true; include(\"f.jl\"); println(f()); end; end"), ("lib/f.jl", "f() = 1")];
    assert_eq!(run(&files, &[], "using A"), "1\n");
}
