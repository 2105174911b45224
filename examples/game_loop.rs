//! A game that lends its state to a script in each frame, and reloads the script while it runs.

use fourtrack::{Engine, HostType, Result, Script, State};

#[derive(HostType, Debug)]
struct Ball {
    pub height: f64,
    pub speed: f64,
}

/// Host functions get this, and scripts never name it.
#[derive(Default)]
struct Mixer {
    sounds: Vec<String>,
}

const RULES: &str = r#"
    @isdefined(bounces) || (bounces = 0)

    function update!(ball::Ball, trail, seconds)
        ball.speed -= 9.8seconds
        ball.height += ball.speed * seconds
        if ball.height < 0
            ball.height, ball.speed = 0, -0.8ball.speed
            global bounces += 1
            play("thud $bounces")
        end
        trail .= [ball.height; trail[1:end-1]]
    end
"#;

fn main() -> Result<()> {
    let mut engine = Engine::new();
    engine.register_type::<Ball>()?;
    engine.register_fn("play", |mut mixer: State<Mixer>, sound: String| mixer.sounds.push(sound));
    engine.reload(Script::new("rules.jl", RULES))?;
    let update = engine.function::<(&mut Ball, &mut [f64], f64), ()>("update!")?;

    let mut ball = Ball { height: 2.0, speed: 0.0 };
    let mut trail = [0.0; 4];
    let mut mixer = Mixer::default();
    for frame in 0..180 {
        let edited = match frame {
            30 => Some(RULES.replace("0.8", "0.8 *)")),
            60 => Some(RULES.replace("thud", "boing")),
            _ => None,
        };
        // After an error the old rules stay. After a good edit, the handle follows and `bounces` is kept.
        if let Some(Err(error)) = edited.map(|rules| engine.reload(Script::new("rules.jl", rules))) {
            println!("frame {frame}: {}", error.message());
        }
        update.call_with(&mut engine, &mut mixer, (&mut ball, &mut trail, 1.0 / 60.0))?;
    }
    println!("{ball:.2?} after {trail:.2?}, to the sound of {:?}", mixer.sounds);
    assert_eq!(mixer.sounds, ["thud 1", "boing 2", "boing 3"]);
    Ok(())
}

#[test]
fn runs() -> Result<()> {
    main()
}
