//! An overlay, defined in Rust, that records and polices what a script does. The script doesn't know about it.

use fourtrack::{Engine, Overlay, Result, State};

const PAYROLL: &str = r#"
    const balances = Dict("company" => 10_000.0)

    function transfer(to, amount)
        balances["company"] -= amount
        balances[to] = get(balances, to, 0.0) + amount
    end

    pay_all(salaries) = foreach(((name, salary),) -> transfer(name, salary), salaries)
"#;

fn main() -> Result<()> {
    let mut engine = Engine::new();
    engine.run(PAYROLL)?;
    let audit = Overlay::new("Audit")
        .guard(
            "transfer",
            |to: &str, amount: f64| {
                if amount > 5000.0 { Err(format!("{amount} to {to} needs approval")) } else { Ok(()) }
            },
        )
        .posthook("transfer", |mut log: State<Vec<String>>, balance: f64, to: &str, amount: f64| {
            log.push(format!("{amount} to {to}, who now has {balance}"));
        });
    let audit = engine.register_overlay(audit)?;
    let pay_all = engine.function::<(Vec<(&str, f64)>,), ()>("pay_all")?.under(&audit);

    let mut log: Vec<String> = Vec::new();
    let refusal = pay_all.call_with(&mut engine, &mut log, (vec![("ada", 3000.0), ("eve", 6000.0)],)).unwrap_err();
    println!("{log:#?}\n{refusal}");
    assert_eq!(log, ["3000 to ada, who now has 3000"]);
    assert_eq!(engine.eval::<f64>(r#"balances["company"]"#)?, 7000.0);
    Ok(())
}

#[test]
fn runs() -> Result<()> {
    main()
}
