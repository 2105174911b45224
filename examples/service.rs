//! A service on tokio. Ten requests go to one engine, and each waits 200 ms for a database. The waits overlap.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use fourtrack::{Engine, Result, Script};

const HANDLERS: &str = r#"
    const served = Ref(0)

    function handle(user)
        balance = query_balance(user)
        served[] += 1
        return "user $user has $balance"
    end
"#;

/// Counts how many queries wait at once.
#[derive(Default)]
struct Database {
    waiting: AtomicUsize,
    most_waiting: AtomicUsize,
}

impl Database {
    async fn balance(self: Arc<Self>, user: i64) -> i64 {
        self.most_waiting.fetch_max(self.waiting.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        tokio::time::sleep(Duration::from_millis(200)).await;
        self.waiting.fetch_sub(1, Ordering::SeqCst);
        100 * user
    }
}

async fn serve() -> Result<()> {
    let database = Arc::new(Database::default());
    let connection = database.clone();
    // Each request has these limits to itself.
    let mut engine = Engine::builder().fuel(1_000_000).timeout(Duration::from_secs(60)).build();
    engine.register_async_fn("query_balance", move |user: i64| connection.clone().balance(user));
    engine.run(Script::new("handlers.jl", HANDLERS))?;
    let engine = engine.into_shared();

    let started = Instant::now();
    let requests: Vec<_> =
        (1..=10_i64).map(|user| tokio::spawn(engine.call_async::<String>("handle", (user,)))).collect();
    for request in requests {
        println!("{}", request.await.expect("no request panics")?);
    }
    let most_waiting = database.most_waiting.load(Ordering::SeqCst);
    println!("10 requests took {:.0?}, and {most_waiting} waited at once", started.elapsed());
    assert!(most_waiting > 1);

    // A client that gives up drops its future. That ends its script, and the engine goes on.
    let abandoned = engine.run_async("query_balance(1); served[] += 1");
    assert!(tokio::time::timeout(Duration::from_millis(10), abandoned).await.is_err());
    assert_eq!(engine.eval_async::<i64>("served[]").await?, 10);
    Ok(())
}

fn main() -> Result<()> {
    tokio::runtime::Builder::new_multi_thread().enable_time().build().expect("the system has threads").block_on(serve())
}

#[test]
fn runs() -> Result<()> {
    main()
}
