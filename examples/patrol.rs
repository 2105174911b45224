//! A game whose guards wait across frames. Each is a coroutine, which the game resumes with its state lent.

use fourtrack::{Coroutine, Engine, Result, Script, State, Step};

/// What the guard that is being resumed may see and change.
#[derive(Default)]
struct Scene {
    frame: u32,
    speech: Vec<String>,
}

struct Guard {
    behaviour: Coroutine<String>,
    wakes_at: u32,
}

const BEHAVIOUR: &str = r#"
    const alarms = String[]

    wait_frames(count) = yield_to_host(count)
    wait_until(test) = while !test() wait_frames(1) end

    function patrol(name, posts)
        for post in posts
            wait_frames(30)
            say("$name is at the $post")
            post == "gate" && push!(alarms, "an intruder at the gate")
        end
        wait_until(() -> !isempty(alarms))
        return "$name runs to $(alarms[end])"
    end
"#;

fn main() -> Result<()> {
    // Each resume has this much fuel, so no guard can stall a frame.
    let mut engine = Engine::builder().fuel(200_000).build();
    engine.register_fn("say", |mut scene: State<Scene>, text: &str| {
        let line = format!("frame {}: {text}", scene.frame);
        scene.speech.push(line);
    });
    engine.run(Script::new("guards.jl", BEHAVIOUR))?;
    let patrol = engine.function::<(&str, Vec<&str>), String>("patrol")?;

    let mut guards = Vec::new();
    for route in [("the sentry", vec!["tower"]), ("the scout", vec!["well", "gate"])] {
        guards.push(Guard { behaviour: engine.coroutine(&patrol, route)?, wakes_at: 0 });
    }
    let mut scene = Scene::default();
    while !guards.is_empty() {
        let frame = scene.frame;
        for guard in guards.iter_mut().filter(|guard| guard.wakes_at <= frame) {
            match guard.behaviour.resume_with::<u32>(&mut engine, &mut scene, ())? {
                Step::Yielded(frames) => guard.wakes_at = frame + frames,
                Step::Done(text) => scene.speech.push(format!("frame {frame}: {text}")),
            }
        }
        guards.retain(|guard| !guard.behaviour.is_finished());
        scene.frame += 1;
    }
    println!("{}", scene.speech.join("\n"));
    assert_eq!(scene.speech.last().unwrap(), "frame 61: the sentry runs to an intruder at the gate");
    Ok(())
}

#[test]
fn runs() -> Result<()> {
    main()
}
