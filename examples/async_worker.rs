//! Scripts from async code: a worker thread owns the engine, and dropping a request's future stops its script.
//! This works with any executor.

use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use fourtrack::{Caller, Engine, InterruptHandle, Result, State};
use futures_channel::oneshot;
use futures_lite::future;

struct Request {
    source: String,
    progress: Arc<Mutex<Progress>>,
    answer: oneshot::Sender<Result<f64>>,
}

#[derive(PartialEq)]
enum Progress {
    Waiting,
    Running,
    Over,
}

/// Interrupts only its own request, and not the one after it.
struct CancelOnDrop(Arc<Mutex<Progress>>, InterruptHandle);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        let mut progress = self.0.lock().unwrap();
        if std::mem::replace(&mut *progress, Progress::Over) == Progress::Running {
            self.1.interrupt();
        }
    }
}

struct Worker {
    requests: mpsc::Sender<Request>,
    interrupt: InterruptHandle,
}

impl Worker {
    fn start(mut engine: Engine) -> (Worker, thread::JoinHandle<()>) {
        // An interrupt before a call has begun is forgotten, so a request is marked as running from inside the call.
        engine.register_fn("serve", |mut caller: Caller, progress: State<Arc<Mutex<Progress>>>, source: &str| {
            let was_waiting = std::mem::replace(&mut *progress.lock().unwrap(), Progress::Running) == Progress::Waiting;
            if was_waiting { caller.eval::<f64>(source) } else { Ok(f64::NAN) }
        });
        let serve = engine.function::<(String,), f64>("serve").expect("it has just been registered");
        let (requests, inbox) = mpsc::channel();
        let interrupt = engine.interrupt_handle();
        let thread = thread::spawn(move || {
            for Request { source, mut progress, answer } in inbox {
                let result = serve.call_with(&mut engine, &mut progress, (source,));
                *progress.lock().unwrap() = Progress::Over;
                answer.send(result).ok();
            }
        });
        (Worker { requests, interrupt }, thread)
    }

    async fn eval(&self, source: &str) -> Result<f64> {
        let (answer, answered) = oneshot::channel();
        let progress = Arc::new(Mutex::new(Progress::Waiting));
        let _cancel = CancelOnDrop(progress.clone(), self.interrupt.clone());
        self.requests.send(Request { source: source.to_owned(), progress, answer }).expect("the worker is running");
        answered.await.expect("the worker answers each request")
    }
}

fn main() -> Result<()> {
    let mut engine = Engine::new();
    let (started, has_started) = oneshot::channel();
    let started = Mutex::new(Some(started));
    engine.register_fn("announce", move || {
        started.lock().unwrap().take().is_some_and(|started| started.send(()).is_ok())
    });
    let (worker, thread) = Worker::start(engine);

    future::block_on(async {
        // The endless script loses this race, as it would one against a timer or a closed connection.
        let endless = async { worker.eval("kept = 1.5; announce(); while true end").await.is_ok() };
        assert!(!future::or(endless, async { has_started.await.is_err() }).await);

        let answer = worker.eval("2kept").await?;
        println!("the first script was cancelled, and the next gave {answer}");
        assert_eq!(answer, 3.0);
        Result::<()>::Ok(())
    })?;
    drop(worker);
    thread.join().expect("the worker doesn't panic");
    Ok(())
}

#[test]
fn runs() -> Result<()> {
    main()
}
