//! Slices and matrices, which pass both ways without a copy.

use fourtrack::{Caller, Engine, ErrorKind, Function, Lent, Matrix, Value};

use crate::{TIERS, engine_in, fails, holds};

/// An engine whose `address(v)` is that of the slice that a host function gets.
fn with_address(mut engine: Engine) -> Engine {
    engine.register_fn("address", |v: &[f64]| v.as_ptr().addr());
    engine.register_fn("address", |m: Matrix<&[f64]>| m.elements.as_ptr().addr());
    engine.register_fn("double!", |v: &mut [f64]| v.iter_mut().for_each(|x| *x *= 2.0));
    engine
}

#[test]
fn a_read_only_loan_is_not_copied_and_cannot_be_written() {
    static SAMPLES: [f64; 4] = [4.0, 1.0, 3.0, 2.0];
    for tier in TIERS {
        let mut engine = with_address(engine_in(tier));
        assert_eq!(engine.call::<usize>("address", (Lent(&SAMPLES),)).unwrap(), SAMPLES.as_ptr().addr());
        let summary: Value = engine.eval("v -> (global kept = v; (sum(v), sort(v)[1], (v .* 2)[2], repr(v)))").unwrap();
        let summary: (f64, f64, f64, String) = summary.call(&mut engine, (Lent(&SAMPLES),)).unwrap();
        assert_eq!(summary, (10.0, 1.0, 2.0, "[4.0, 1.0, 3.0, 2.0]".into()));
        fails(engine.run("kept[1]"), ErrorKind::Script, "to a call that has returned");
        for (misuse, text) in [
            ("v -> v[1] = 0", "only for reading"),
            ("sort!", "only for reading"),
            ("double!", "only for reading"),
            ("v -> double!(view(v, 1:2))", "only for reading"),
            ("v -> v.elements[1] = 0", "MethodError"),
            ("v -> Core.array_set!(v.elements, 0.0, 1)", "MethodError"),
            ("v -> v[5]", "BoundsError"),
            ("(v::Vector) -> 0", "declare the parameter as an `AbstractVector`"),
        ] {
            let misuse: Function<(Lent<f64>,), ()> = engine.eval(misuse).unwrap();
            fails(misuse.call(&mut engine, (Lent(&SAMPLES),)), ErrorKind::Script, text);
        }
    }
}

#[test]
fn a_bare_slice_is_copied() {
    let samples = [2.0, 1.0];
    assert_eq!(Engine::new().call::<Vec<f64>>("sort!", (&samples[..],)).unwrap(), [1.0, 2.0]);
    assert_eq!(samples, [2.0, 1.0]);
}

#[test]
fn a_hot_loop_reads_a_read_only_loan() {
    let samples: Vec<f32> = (0..100_000).map(|n| (n % 3) as f32).collect();
    for tier in TIERS {
        let mut engine = engine_in(tier);
        engine.run("function total(v, n) s = 0.0; for i in 1:n; s += v[i] end; s end").unwrap();
        assert_eq!(engine.call::<f64>("total", (Lent(&samples), 100_000_i64)).unwrap(), 99_999.0);
        fails(engine.call::<f64>("total", (Lent(&samples), 100_001_i64)), ErrorKind::Script, "BoundsError");
    }
}

#[test]
fn a_lent_slice_cannot_move_to_other_memory() {
    for tier in TIERS {
        let mut engine = engine_in(tier);
        for grow in ["push!(v.elements, 5.0)", "sizehint!(v.elements, 100)", "resize!(v.elements, 9)"] {
            let grow: Value = engine.eval(format!("v -> {grow}")).unwrap();
            fails(grow.call::<()>(&mut engine, (&mut [1.0, 2.0][..],)), ErrorKind::Script, "cannot grow");
        }
    }
}

#[test]
fn a_method_for_a_vector_takes_a_lent_slice() {
    for tier in TIERS {
        let mut engine = with_address(engine_in(tier));
        engine.run("stamp!(v::Vector{Float64}) = (v[1] = 7; address(v)); grow!(v::Vector) = push!(v, 1)").unwrap();
        let mut samples = [1.0, 2.0];
        assert_eq!(engine.call::<usize>("stamp!", (&mut samples[..],)).unwrap(), samples.as_ptr().addr());
        assert_eq!(samples, [7.0, 2.0]);
        fails(engine.call::<()>("grow!", (&mut samples[..],)), ErrorKind::Script, "cannot grow");
        fails(engine.call::<()>("pop!", (&mut samples[..],)), ErrorKind::Script, "MethodError");
    }
}

#[test]
fn a_loan_is_copied_and_assigned_from_itself_as_an_array_is() {
    let mut engine = Engine::new();
    engine.run("turn!(v, m) = (v .= view(v, 3:-1:1); m .= m'; deepcopy(m))").unwrap();
    let mut samples = [1, 2, 3];
    let mut table = [1, 2, 3, 4];
    let copy: Value = engine.call("turn!", (&mut samples[..], Matrix::by_rows(&mut table[..], 2, 2))).unwrap();
    assert_eq!((samples, table), ([3, 2, 1], [1, 3, 2, 4]));
    assert_eq!(copy.as_slice(&engine), Some(&[1, 2, 3, 4][..]));
    engine.call::<()>("deepcopy", (Matrix::by_rows(&table[..], 2, 2),)).unwrap();
}

#[test]
fn a_host_function_borrows_the_memory_of_an_array() {
    let mut engine = with_address(Engine::new());
    let v: Value = engine.eval("v = collect(1.0:6.0); m = reshape(v, 2, 3); v").unwrap();
    let start = v.as_slice::<f64>(&engine).unwrap().as_ptr().addr();
    let addresses = "address(v), address(m), address(view(v, 2:3)), address(view(m, :, 2)), address(view(m, :, 2:3))";
    assert_eq!(engine.eval::<[usize; 5]>(addresses).unwrap(), [0, 0, 8, 16, 16].map(|offset| start + offset));
    holds(
        &mut engine,
        "double!(v); double!(view(v, 1:2)); v == [4, 8, 6, 8, 10, 12]
        double!(view(m, 1, :)); double!(view(v, 6:-1:5)); double!(Float64[]); v == [8, 8, 12, 8, 40, 24]
        address(1:3) > 0",
    );
    fails(engine.run("double!([1, 2])"), ErrorKind::Script, "MethodError");
    v.as_mut_slice::<f64>(&mut engine).unwrap()[0] = 0.5;
    holds(&mut engine, "m[1, 1] == 0.5");
    assert!(v.as_slice::<i64>(&engine).is_none() && v.as_slice::<f64>(&Engine::new()).is_none());
}

#[test]
fn a_mutable_slice_never_shares_its_memory() {
    let mut engine = Engine::new();
    engine.register_fn("assign!", |to: &mut [i64], from: &[i64]| to.copy_from_slice(from));
    engine.register_fn("tabulate!", |mut caller: Caller, all: &mut [i64], f: Function<(), i64>| {
        all.iter_mut().try_for_each(|item| f.call(&mut caller, ()).map(|value| *item = value))
    });
    holds(
        &mut engine,
        "v = [1, 2, 3, 4]; assign!(view(v, 1:2), view(v, 3:4)); v == [3, 4, 3, 4]
        tabulate!(v, () -> (sizehint!(v, 1000); GC.gc(); length(v))); v == [4, 4, 4, 4]",
    );
    fails(engine.run("assign!(v, v)"), ErrorKind::Script, "overlaps with another argument");
    fails(engine.run("assign!(view(v, 1:2), view(v, 2:3))"), ErrorKind::Script, "overlaps with another argument");
}

#[test]
fn a_long_vec_moves_in_and_is_an_ordinary_vector() {
    for tier in TIERS {
        let mut engine = with_address(engine_in(tier));
        let samples = vec![1.0; 1000];
        let start = samples.as_ptr().addr();
        engine.set_global("v", samples).unwrap();
        engine.collect_garbage();
        assert_eq!(engine.eval::<usize>("address(v::Vector{Float64})").unwrap(), start);
        engine.run("m = reshape(v, 10, 100); v[1] = 5; pop!(v); popfirst!(v); push!(v, 7); pushfirst!(v, 8)").unwrap();
        engine.collect_garbage();
        holds(&mut engine, "sum(v) == 1013 && length(v) == 1000 && m[1] == 5 && sum(m) == 1004");
    }
}

#[test]
fn moved_memory_counts_and_is_freed() {
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    engine.register_fn("block", || vec![0_u8; 1 << 20]);
    engine.run("for _ in 1:100 block() end").unwrap();
    assert_eq!(engine.run("[block() for _ in 1:100]").unwrap_err().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn matrices_pass_both_ways() {
    for tier in TIERS {
        let mut engine = with_address(engine_in(tier));
        engine.register_fn("clear_column!", |m: Matrix<&mut [f64]>| m.elements[..m.rows].fill(0.0));
        engine.run("mark!(m) = (m[1, 2] = 9; clear_column!(m); size(m))").unwrap();
        let numbers = || vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
        let mut table = numbers();
        assert_eq!(
            engine.call::<usize>("address", (Matrix::by_columns(&table[..], 2, 3),)).unwrap(),
            table.as_ptr().addr()
        );
        assert_eq!(engine.call::<(i64, i64)>("mark!", (Matrix::by_rows(&mut table[..], 2, 3),)).unwrap(), (2, 3));
        assert_eq!(table, [0.0, 9.0, 3.0, 0.0, 5.0, 6.0]);
        engine.call::<()>("mark!", (Matrix::by_columns(&mut table[..], 2, 3),)).unwrap();
        assert_eq!(table, [0.0, 0.0, 9.0, 0.0, 5.0, 6.0]);

        engine.set_global("m", Matrix::by_rows(numbers(), 2, 3)).unwrap();
        holds(&mut engine, "m isa Matrix{Float64} && m == [1 2 3; 4 5 6]");
        let product: Matrix<Vec<f64>> =
            engine.call("*", (Matrix::by_rows(&numbers()[..], 2, 3), Matrix::by_columns(numbers(), 3, 2))).unwrap();
        assert_eq!(product, Matrix::by_columns(vec![14.0, 32.0, 32.0, 77.0], 2, 2));
        fails(
            engine.value(Matrix::by_rows(numbers(), 2, 2)),
            ErrorKind::Conversion,
            "a 2×2 matrix cannot have 6 elements",
        );
        fails(engine.eval::<Matrix<Vec<f64>>>("[1.0]"), ErrorKind::Conversion, "expected a matrix");
    }
}
