//! The ends of pipes, which a script reads and writes without blocking the engine's thread.
//!
//! The standard library has only blocking pipes. So an end that a script uses gets a thread, which moves bytes between
//! the pipe and a queue of a bounded size. An end that only goes to a child has none.

use std::cell::{OnceCell, RefCell};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::process::Stdio;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{mem, thread};

use crate::files::lock;

const QUEUE_SIZE: usize = 64 << 10;
const STACK_SIZE: usize = 64 << 10;

pub(crate) struct PipeEnd {
    /// It is empty once closed.
    end: RefCell<Option<Arc<End>>>,
    queue: OnceCell<Arc<PipeQueue>>,
}

enum End {
    Reader(PipeReader),
    Writer(PipeWriter),
}

#[derive(Default)]
pub(crate) struct PipeQueue {
    state: Mutex<State>,
    /// Only the thread waits for this.
    changed: Condvar,
}

#[derive(Default)]
struct State {
    bytes: Vec<u8>,
    /// The thread has taken bytes, and not yet written them.
    is_writing: bool,
    is_closed: bool,
    /// Why the thread has ended.
    ending: Option<Result<(), io::ErrorKind>>,
}

impl PipeEnd {
    /// The queue, which one read can fill twice over, and the thread's own bytes.
    pub const MOST_BYTES: usize = 3 * QUEUE_SIZE;

    /// The end to read and the end to write.
    pub fn pair() -> io::Result<[PipeEnd; 2]> {
        let (reader, writer) = io::pipe()?;
        let ends = [End::Reader(reader), End::Writer(writer)];
        Ok(ends.map(|end| PipeEnd { end: RefCell::new(Some(Arc::new(end))), queue: OnceCell::new() }))
    }

    pub fn duplicate(&self) -> io::Result<Stdio> {
        match &*self.open_end()? {
            End::Reader(reader) => reader.try_clone().map(Stdio::from),
            End::Writer(writer) => writer.try_clone().map(Stdio::from),
        }
    }

    /// The bytes that have arrived, of which there are none at the end. It gives `None` if more may come.
    pub fn read(&self) -> io::Result<Option<Vec<u8>>> {
        let queue = self.queue(true)?;
        let mut state = lock(&queue.state);
        if state.bytes.is_empty() {
            return Ok(state.ending.transpose()?.map(|()| Vec::new()));
        }
        queue.changed.notify_one();
        Ok(Some(mem::take(&mut state.bytes)))
    }

    /// Takes as many bytes as there is room for, and counts them.
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        self.queue(false)?.push_some(bytes, QUEUE_SIZE)
    }

    pub fn is_drained(&self) -> bool {
        self.queue.get().is_none_or(|queue| {
            let state = lock(&queue.state);
            state.ending.is_some() || state.bytes.is_empty() && !state.is_writing
        })
    }

    /// A thread first writes what waits. One that is reading ends when the next bytes come, or the other end is closed.
    pub fn close(&self) {
        self.end.take();
        if let Some(queue) = self.queue.get() {
            lock(&queue.state).is_closed = true;
            queue.changed.notify_one();
        }
    }

    fn open_end(&self) -> io::Result<Arc<End>> {
        self.end.borrow().clone().ok_or_else(closed)
    }

    /// Starts the thread, unless that has been done.
    pub fn queue(&self, reads: bool) -> io::Result<&Arc<PipeQueue>> {
        let end = self.open_end()?;
        if matches!(*end, End::Reader(_)) != reads {
            return Err(io::Error::other("this is the wrong end of the pipe"));
        }
        if let Some(queue) = self.queue.get() {
            return Ok(queue);
        }
        let queue = Arc::<PipeQueue>::default();
        let theirs = queue.clone();
        thread::Builder::new().name("fourtrack pipe".to_owned()).stack_size(STACK_SIZE).spawn(move || {
            let ending = match &*end {
                End::Reader(reader) => theirs.fill(reader),
                End::Writer(writer) => theirs.drain(writer),
            };
            lock(&theirs.state).ending = Some(ending.map_err(|error| error.kind()));
        })?;
        Ok(self.queue.get_or_init(|| queue))
    }
}

impl Drop for PipeEnd {
    fn drop(&mut self) {
        self.close();
    }
}

impl PipeQueue {
    /// Adds bytes for a writer that can't wait, unless more than `most` would then be in the queue.
    pub fn push(&self, bytes: &[u8], most: usize) -> io::Result<()> {
        let fits = self.push_some(bytes, most)? == bytes.len();
        if fits { Ok(()) } else { Err(io::Error::other("too much output waits in a pipe that nothing reads")) }
    }

    fn push_some(&self, bytes: &[u8], most: usize) -> io::Result<usize> {
        let mut state = lock(&self.state);
        if state.is_closed {
            return Err(closed());
        }
        state.ending.transpose()?;
        if state.bytes.is_empty() {
            self.changed.notify_one();
        }
        let count = bytes.len().min(most.saturating_sub(state.bytes.len()));
        state.bytes.extend_from_slice(&bytes[..count]);
        Ok(count)
    }

    fn wait_while(&self, condition: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_while(lock(&self.state), |state| !state.is_closed && condition(state));
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    fn fill(&self, mut reader: &PipeReader) -> io::Result<()> {
        let mut chunk = vec![0; QUEUE_SIZE];
        while !self.wait_while(|state| state.bytes.len() >= QUEUE_SIZE).is_closed {
            match reader.read(&mut chunk) {
                Ok(0) => break,
                Ok(count) => lock(&self.state).bytes.extend_from_slice(&chunk[..count]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn drain(&self, mut writer: &PipeWriter) -> io::Result<()> {
        loop {
            let mut state = self.wait_while(|state| state.bytes.is_empty());
            if state.bytes.is_empty() {
                return Ok(());
            }
            let bytes = mem::take(&mut state.bytes);
            state.is_writing = true;
            drop(state);
            writer.write_all(&bytes)?;
            lock(&self.state).is_writing = false;
        }
    }
}

fn closed() -> io::Error {
    io::Error::other("stream is closed or unusable")
}
