//! Runs other people's pricing rules under limits. A rule that misbehaves fails alone.

use std::time::Duration;

use fourtrack::{Engine, ErrorKind, Result, Script, Serde};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
struct Order {
    country: &'static str,
    prices: Vec<f64>,
}

#[derive(Deserialize, PartialEq, Debug)]
enum Decision {
    FullPrice,
    Discount { percent: u8 },
}

const RULES: [(&str, &str); 6] = [
    ("bulk", "decide(order) = sum(order.prices) > 100 ? (Discount = (percent = 10,),) : :FullPrice"),
    ("typo", "decide(order) = is_membr(order.country)"),
    ("generous", "decide(order) = (Discount = (percent = 1000,),)"),
    ("endless", "decide(order) = while true end"),
    ("greedy", "decide(order) = zeros(10^9)"),
    ("nosy", r#"decide(order) = read("customers.csv")"#),
];

fn decide(name: &str, rule: &str, order: &Order) -> Result<Decision> {
    // An engine is cheap, so each author gets one, and can't redefine what the others use.
    let mut engine = Engine::builder()
        .fuel(1_000_000)
        .timeout(Duration::from_secs(10))
        .memory_limit(32 << 20)
        .capture_output()
        .build();
    engine.register_fn("is_member", |country: &str| ["NO", "SE"].contains(&country));
    let script = Script::new(format!("{name}.jl"), rule);
    engine.check(script.clone())?;
    engine.run(script)?;
    engine.call("decide", (Serde(order),)).map(|Serde(decision)| decision)
}

fn main() {
    let order = Order { country: "NO", prices: vec![60.0, 70.0] };
    let outcomes = RULES.map(|(name, rule)| {
        let outcome = decide(name, rule, &order);
        match &outcome {
            Ok(decision) => println!("{name}: {decision:?}"),
            Err(error) => println!("{name}: {}", error.message()),
        }
        outcome.map_err(|error| error.kind())
    });
    assert_eq!(outcomes[0], Ok(Decision::Discount { percent: 10 }));
    assert_eq!(
        outcomes[1..],
        [ErrorKind::Script, ErrorKind::Conversion, ErrorKind::OutOfFuel, ErrorKind::OutOfMemory, ErrorKind::Script]
            .map(Err)
    );
}

#[test]
fn runs() {
    main();
}
