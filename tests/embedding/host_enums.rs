//! Rust enums in scripts.

use fourtrack::{Engine, ErrorKind, HostType, Serde};

use crate::{fails, holds};

#[derive(HostType, Clone, Copy, PartialEq, Debug)]
#[fourtrack(plain)]
enum Team {
    Red,
    #[fourtrack(name = "Blue")]
    Azure = 5,
}

#[fourtrack::methods]
impl Team {
    fn rival(self) -> Team {
        if self == Team::Red { Team::Azure } else { Team::Red }
    }
}

#[derive(HostType, Clone, PartialEq, Debug)]
enum Light {
    Off,
    On,
    #[fourtrack(skip)]
    Broken,
}

#[derive(HostType, Clone, PartialEq, Debug)]
#[fourtrack(variants, operators(PartialEq))]
enum Order {
    Wait,
    Say(String),
    Join { team: Team, after: f64 },
}

#[derive(HostType)]
struct Player {
    pub team: Team,
    pub light: Light,
}

#[test]
fn a_plain_enum_is_an_enum() {
    let mut engine = Engine::new();
    engine.set_global("p", Player { team: Team::Red, light: Light::Off }).unwrap();
    holds(
        &mut engine,
        r#"p.team === Team.Red && p.team != Team.Blue && isbits(p.team) && p.team isa Enum
        instances(Team) == (Team.Red, Team.Blue) && Int(Team.Blue) == 5 && Team(5) === rival(Team.Red)
        (repr(Team.Red), string(Team.Red), Symbol(Team.Blue)) == ("Team.Red", "Red", :Blue)
        Dict(Team.Red => 1)[p.team] == 1 && Team.Red < Team.Blue && ([Team.Red, Team.Blue] .== p.team) == [1, 0]
        Team.name.name === :Team"#,
    );
    assert_eq!(engine.eval::<Team>("p.team = Team.Blue; p.team").unwrap(), Team::Azure);
    fails(engine.run("p.team = :Blue"), ErrorKind::Conversion, "expected a Team");
    fails(engine.run("Team(1)"), ErrorKind::Script, "invalid value for Enum Team");
    fails(engine.run("Team.Green"), ErrorKind::Script, "Team has no variant, constant or function `Green`");
}

#[test]
fn an_enum_without_fields_has_its_variants_and_can_be_lent() {
    let mut engine = Engine::new();
    engine.register_fn("switch!", |light: &mut Light| *light = Light::On);
    engine.set_global("p", Player { team: Team::Red, light: Light::Off }).unwrap();
    holds(
        &mut engine,
        r#"p.light == p.light == Light.Off != Light.On && p.light in Set([Light.Off])
        repr(p.light) == "Light.Off" && Symbol(p.light) === :Off
        switch!(p.light); p.light == Light.On"#,
    );
    let mut light = Light::Broken;
    engine.call::<()>("switch!", (&mut light,)).unwrap();
    assert_eq!(light, Light::On);
    fails(engine.run("Light.Broken"), ErrorKind::Script, "`Broken`");
}

#[test]
fn variants_with_fields_are_made_and_read() {
    let mut engine = Engine::new();
    engine.register_type::<Order>().unwrap();
    assert_eq!(
        engine.eval::<Vec<Order>>(r#"orders = [Order.Wait, Order.Say("hi"), Order.Join(Team.Red, 2)]"#).unwrap(),
        [Order::Wait, Order::Say("hi".into()), Order::Join { team: Team::Red, after: 2.0 }]
    );
    holds(
        &mut engine,
        r#"Symbol.(orders) == [:Wait, :Say, :Join] && orders[2]._1 == "hi" && orders[3].team === Team.Red
        repr.(orders) == ["Order.Wait", "Order.Say(\"hi\")", "Order.Join(Team.Red, 2.0)"]
        propertynames(orders[3]) == (:team, :after) && orders[1] == Order.Wait"#,
    );
    #[derive(serde::Deserialize, PartialEq, Debug)]
    enum Data {
        Wait,
        Say(String),
        Join { team: String },
    }
    let Serde::<Vec<Data>>(data) = engine.global("orders").unwrap();
    assert_eq!(data, [Data::Wait, Data::Say("hi".into()), Data::Join { team: "Red".into() }]);
    fails(engine.run("orders[1].team"), ErrorKind::Script, "this variant has no field");
}
