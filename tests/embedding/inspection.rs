//! Looking at values, functions and errors.

use fourtrack::{Access, Caller, Engine, ErrorKind, Result, Script, Value, ValueKind};

use crate::fails;

#[test]
fn a_value_has_a_kind_and_a_type() {
    let engine = &mut Engine::new();
    engine
        .run("struct Point x end; @enum Side left; primitive type Word 32 end; module Own struct Real end end")
        .unwrap();
    for (source, shown, type_name) in [
        ("nothing", "Value(Nothing)", "Nothing"),
        ("missing", "Value(Missing)", "Missing"),
        ("true", "Value(true)", "Bool"),
        ("3", "Value(3)", "Int64"),
        ("big(3)", "Value(Integer)", "BigInt"),
        ("0.5", "Value(0.5)", "Float64"),
        ("1//2", "Value(Real)", "Rational{Int64}"),
        ("'a'", "Value(Char)", "Char"),
        (r#"strip(" a")"#, "Value(String)", "SubString{String}"),
        (":a", "Value(Symbol)", "Symbol"),
        ("left", "Value(Enum)", "Side"),
        ("(1,)", "Value(Tuple)", "Tuple{Int64}"),
        ("(a = 1,)", "Value(NamedTuple)", "@NamedTuple{a::Int64}"),
        ("1:2", "Value(Array)", "UnitRange{Int64}"),
        ("Dict(1 => 2)", "Value(Dict)", "Dict{Int64, Int64}"),
        ("Set(1)", "Value(Set)", "Set{Int64}"),
        ("sin", "Value(Function)", "typeof(sin)"),
        ("Int", "Value(Type)", "DataType"),
        ("Base", "Value(Module)", "Module"),
        ("Point(1)", "Value(Struct)", "Point"),
        ("Own.Real()", "Value(Struct)", "Main.Own.Real"),
        ("reinterpret(Word, 1f0)", "Value(Other)", "Word"),
    ] {
        let value: Value = engine.eval(source).unwrap();
        assert_eq!((&*format!("{value:?}"), &*value.type_name(engine).unwrap()), (shown, type_name));
    }
    assert_eq!(engine.eval::<Value>("x -> x").unwrap().kind(), ValueKind::Function);
}

fn outline(engine: &mut impl Access, value: &Value) -> Result<String> {
    let mut parts = Vec::new();
    match value.kind() {
        ValueKind::Array => {
            for item in value.items::<Value>(engine)? {
                parts.push(outline(engine, &item)?);
            }
        }
        ValueKind::Dict => {
            for (key, item) in value.items::<(String, Value)>(engine)? {
                parts.push(format!("{key}: {}", outline(engine, &item)?));
            }
        }
        ValueKind::Struct | ValueKind::NamedTuple => {
            for name in value.property_names(engine)? {
                let property = value.property(engine, &name)?;
                parts.push(format!("{name} = {}", outline(engine, &property)?));
            }
        }
        _ => return engine.call("string", (value,)),
    }
    Ok(format!("<{}>", parts.join(", ")))
}

#[test]
fn generic_code_walks_a_value() {
    let mut engine = Engine::builder().gc_stress(true).build();
    engine.register_fn("outline", |mut caller: Caller, value: Value| outline(&mut caller, &value));
    let value = engine.eval(r#"struct Box x; y end; box = Box([1 2], Dict("k" => (z = :a,)))"#).unwrap();
    let expected = "<x = <1, 2>, y = <k: <z = a>>>";
    assert_eq!(outline(&mut engine, &value).unwrap(), expected);
    assert_eq!(engine.eval::<String>("outline(box)").unwrap(), expected);
}

#[test]
fn parts_are_assigned_as_a_script_would() {
    let engine = &mut Engine::new();
    let foe: Value = engine.eval("mutable struct Foe hp::Int; path end; foe = Foe(1, [0.0, 0.0])").unwrap();
    foe.set_property(engine, "hp", 3.0).unwrap();
    let path: Value = foe.property(engine, "path").unwrap();
    path.set_item(engine, 2, 7).unwrap();
    assert!(engine.eval::<bool>("foe.hp === 3 && foe.path == [0, 7]").unwrap());
    fails(foe.set_property(engine, "hp", 0.5), ErrorKind::Script, "InexactError");
    fails(path.item::<f64>(engine, 0), ErrorKind::Script, "BoundsError");
    fails(foe.items::<Value>(engine), ErrorKind::Script, "MethodError");
}

#[test]
fn only_the_scripts_functions_are_listed() {
    let mut engine = Engine::new();
    engine.register_fn("beep", || ());
    let text = "struct Foe end\nhit(foe::Foe, n = 1; loud) = n\nmacro m() end\nconst alias = hit\n\
                module Guard\nsay(::Int, words...) = 1\nend\nBase.length(::Foe) = 1";
    engine.run(Script::new("foes.jl", text)).unwrap();
    let line = |it: &fourtrack::FunctionInfo| {
        format!(
            "{}:{} {} {:?} {:?} {}",
            it.location.file, it.location.line, it.name, it.parameters, it.keywords, it.is_variadic
        )
    };
    assert_eq!(
        engine.functions().unwrap().iter().map(line).collect::<Vec<_>>(),
        [
            r#"foes.jl:2 hit [("foe", "Foe")] ["loud"] false"#,
            r#"foes.jl:2 hit [("foe", "Foe"), ("n", "Any")] ["loud"] false"#,
            r#"foes.jl:6 Guard.say [("", "Int64"), ("words", "Vararg{Any}")] [] true"#,
        ]
    );
    for name in ["hit", "Guard.say", "Main.Guard.say", "beep"] {
        assert!(engine.has_global(name), "{name}");
    }
    for name in ["filter", "Guard.filter", "Guard.hit", "Base.filter", "hit.x", "Nowhere.say", ".", ""] {
        assert!(!engine.has_global(name), "{name}");
    }
}

#[test]
fn an_error_has_its_faults_as_data() {
    let mut engine = Engine::new();
    let text = "größe(r) = pie * r\nlenght(1)";
    let error = engine.check(Script::new("rule.jl", text)).unwrap_err();
    let [first, second] = error.diagnostics() else { panic!("{error}") };
    let place = first.location.as_ref().unwrap();
    assert_eq!((&*place.file, place.line, place.column, place.end_line, place.end_column), ("rule.jl", 1, 12, 1, 15));
    assert_eq!(&text[place.bytes.clone()], "pie");
    assert_eq!(second.message, "UndefVarError: `lenght` is not defined");
    assert_eq!(second.notes, ["hint: did you mean `length`?"]);

    let error = engine.run("1 + 1\n1 ÷ 0").unwrap_err();
    assert_eq!(error.diagnostics()[0].location.as_ref().unwrap().line, 2);
    assert_eq!(engine.eval::<bool>("1").unwrap_err().diagnostics()[0].location, None);
}

#[test]
fn habits_from_other_languages_get_hints() {
    let mut engine = Engine::new();
    for (source, hint) in [
        (r#"Dict("id" => 1).id"#, r#"write `["id"]` in place of `.id`"#),
        ("for i in 1:2 contineu end", "did you mean `continue`?"),
        ("Dict(:id => 1).id", "write `[:id]`"),
        (r#""n: " + 1"#, "to join strings, write `a * b`"),
        ("module A export f; f() = 1 end; module B export f; f() = 2 end; using .A, .B; f()", "both `A` and `B`"),
        ("module C export g; g() = 1 end; using .C; module C export g; g() = 2 end; using .C; g()", "defined twice"),
    ] {
        fails(engine.run(source), ErrorKind::Script, hint);
    }
}

#[test]
fn a_trace_has_the_host_functions() {
    for mut engine in crate::TIERS.map(crate::engine_in) {
        engine.register_fn("each", |mut caller: Caller, f: Value| f.call::<()>(&mut caller, ()));
        engine.register_fn("port", |text: &str| text.parse::<u16>());
        let error = engine.run("inner() = port(\"x\")\nouter() = each(inner)\nouter()").unwrap_err();
        let trace: Vec<String> = error.trace().iter().map(ToString::to_string).collect();
        let scripts = ["inner at script:1", "outer at script:2", "top-level scope at script:3"];
        assert_eq!(trace, ["port (host function)", scripts[0], "each (host function)", scripts[1], scripts[2]]);
        assert_eq!(error.frames().iter().map(ToString::to_string).collect::<Vec<_>>(), scripts);
        assert!(error.to_string().contains("  in each (host function)\n"));
    }
}
