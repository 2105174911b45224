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
    shared: OnceCell<Arc<Shared>>,
}

enum End {
    Reader(PipeReader),
    Writer(PipeWriter),
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    /// Only the thread waits for this.
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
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
        Ok(ends.map(|end| PipeEnd { end: RefCell::new(Some(Arc::new(end))), shared: OnceCell::new() }))
    }

    pub fn duplicate(&self) -> io::Result<Stdio> {
        match &*self.open_end()? {
            End::Reader(reader) => reader.try_clone().map(Stdio::from),
            End::Writer(writer) => writer.try_clone().map(Stdio::from),
        }
    }

    /// The bytes that have arrived, of which there are none at the end. It gives `None` if more may come.
    pub fn read(&self) -> io::Result<Option<Vec<u8>>> {
        let shared = self.shared(true)?;
        let mut queue = lock(&shared.queue);
        if queue.bytes.is_empty() {
            return Ok(queue.ending.transpose()?.map(|()| Vec::new()));
        }
        shared.changed.notify_one();
        Ok(Some(mem::take(&mut queue.bytes)))
    }

    /// Takes as many bytes as there is room for, and counts them.
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        let shared = self.shared(false)?;
        let mut queue = lock(&shared.queue);
        queue.ending.transpose()?;
        if queue.bytes.is_empty() {
            shared.changed.notify_one();
        }
        let count = bytes.len().min(QUEUE_SIZE - queue.bytes.len());
        queue.bytes.extend_from_slice(&bytes[..count]);
        Ok(count)
    }

    pub fn is_drained(&self) -> bool {
        self.shared.get().is_none_or(|shared| {
            let queue = lock(&shared.queue);
            queue.ending.is_some() || queue.bytes.is_empty() && !queue.is_writing
        })
    }

    /// A thread first writes what waits. One that is reading ends when the next bytes come, or the other end is closed.
    pub fn close(&self) {
        self.end.take();
        if let Some(shared) = self.shared.get() {
            lock(&shared.queue).is_closed = true;
            shared.changed.notify_one();
        }
    }

    fn open_end(&self) -> io::Result<Arc<End>> {
        self.end.borrow().clone().ok_or_else(|| io::Error::other("stream is closed or unusable"))
    }

    /// Starts the thread, unless that has been done.
    fn shared(&self, reads: bool) -> io::Result<&Shared> {
        let end = self.open_end()?;
        if matches!(*end, End::Reader(_)) != reads {
            return Err(io::Error::other("this is the wrong end of the pipe"));
        }
        if let Some(shared) = self.shared.get() {
            return Ok(shared);
        }
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        thread::Builder::new().name("fourtrack pipe".to_owned()).stack_size(STACK_SIZE).spawn(move || {
            let ending = match &*end {
                End::Reader(reader) => theirs.fill(reader),
                End::Writer(writer) => theirs.drain(writer),
            };
            lock(&theirs.queue).ending = Some(ending.map_err(|error| error.kind()));
        })?;
        Ok(self.shared.get_or_init(|| shared))
    }
}

impl Drop for PipeEnd {
    fn drop(&mut self) {
        self.close();
    }
}

impl Shared {
    fn wait_while(&self, condition: impl Fn(&Queue) -> bool) -> MutexGuard<'_, Queue> {
        let waited = self.changed.wait_while(lock(&self.queue), |queue| !queue.is_closed && condition(queue));
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    fn fill(&self, mut reader: &PipeReader) -> io::Result<()> {
        let mut chunk = vec![0; QUEUE_SIZE];
        while !self.wait_while(|queue| queue.bytes.len() >= QUEUE_SIZE).is_closed {
            match reader.read(&mut chunk) {
                Ok(0) => break,
                Ok(count) => lock(&self.queue).bytes.extend_from_slice(&chunk[..count]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn drain(&self, mut writer: &PipeWriter) -> io::Result<()> {
        loop {
            let mut queue = self.wait_while(|queue| queue.bytes.is_empty());
            if queue.bytes.is_empty() {
                return Ok(());
            }
            let bytes = mem::take(&mut queue.bytes);
            queue.is_writing = true;
            drop(queue);
            writer.write_all(&bytes)?;
            lock(&self.queue).is_writing = false;
        }
    }
}
