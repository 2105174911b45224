//! The packages that a host supplies.

use std::io::{Error, ErrorKind::NotFound};

use fourtrack::{Engine, ErrorKind, Script};

#[test]
fn an_engine_finds_only_what_its_host_supplies() {
    let mut engine = Engine::builder().allow_all_files().allow_environment().build();
    assert!(engine.eval::<bool>("isempty(Base.load_path())").unwrap());
    assert!(engine.run("using Budgets").unwrap_err().message().contains("the package Budgets was not found"));
    let mut confined = Engine::builder().load_path(["examples"]).build();
    assert!(confined.run("using Budgets").unwrap_err().message().contains("the host does not allow"));
}

#[test]
fn a_resolver_works_with_supplied_sources() {
    let mut engine = Engine::builder()
        .packages(|name| match name {
            "Outer" => Ok(Script::new("mods/Outer.jl", r#"module Outer; using Inner; include("f.jl"); end"#)),
            "Inner" => Ok(Script::new("mods/Inner.jl", "module Inner; export N; const N = 4; end")),
            "Locked" => Err(Error::other("no licence")),
            _ if name.contains('/') => panic!("a path has reached the resolver"),
            _ => Err(NotFound.into()),
        })
        .include(|path| if path == "mods/f.jl" { Ok("f() = N + 1".into()) } else { Err(NotFound.into()) })
        .build();
    assert_eq!(engine.eval::<i64>("import Outer; Outer.f()").unwrap(), 5);
    assert!(engine.run("using Locked").unwrap_err().message().contains("no licence"));
    assert!(engine.run(r#"using var"../Inner""#).unwrap_err().message().contains("the host's packages"));
}

#[test]
fn a_package_that_meets_a_limit_can_be_tried_again() {
    let source = "module Slow; while Main.spins end; end";
    let mut engine = Engine::builder().fuel(3_000_000).packages(move |_| Ok(Script::new("Slow.jl", source))).build();
    assert_eq!(engine.run("spins = true; using Slow").unwrap_err().kind(), ErrorKind::OutOfFuel);
    assert_eq!(engine.eval::<String>("spins = false; using Slow; string(Slow)").unwrap(), "Slow");
}

#[test]
fn a_package_is_loaded_again_after_a_reload_that_failed() {
    let mut engine = Engine::builder().packages(|_| Ok(Script::new("A.jl", "module A; f() = 1; end"))).build();
    assert!(engine.reload(Script::new("main.jl", "using A; error()")).is_err());
    engine.reload(Script::new("main.jl", "using A; g() = A.f()")).unwrap();
    engine.reload(Script::new("main.jl", "using A; g() = A.f() + 1")).unwrap();
    assert_eq!(engine.eval::<i64>("g()").unwrap(), 2);
}
