//! The files that an engine has open: how many there are, and which of them hold bytes that wait.
//!
//! A write that fails is never silent. The operation that meets the failure throws it. If the script makes no such
//! operation, the flush at the end of the host's call reports it, even if the file has been collected by then.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

const BUFFER_SIZE: usize = 8 << 10;

pub(crate) type Writer = BufWriter<File>;

/// One engine's open files.
pub(crate) struct OpenFiles {
    shared: Arc<Shared>,
    limit: Cell<Option<usize>>,
    next_id: Cell<u64>,
}

/// What a file updates by itself, since the collector drops it with no engine at hand.
struct Shared {
    has_output: Arc<AtomicBool>,
    records: Mutex<Records>,
}

#[derive(Default)]
struct Records {
    open_count: usize,
    /// The files that have been written to since their last flush, in the order of opening.
    unflushed: BTreeMap<u64, Weak<OpenFile>>,
    /// The first failure that nobody has heard of, and how many have followed it.
    lost: Option<(String, usize)>,
}

/// What the handle of a file owns.
pub(crate) struct OpenFile {
    id: u64,
    path: PathBuf,
    /// It is empty once closed.
    writer: Mutex<Option<Writer>>,
    /// It is in [`Records::unflushed`]. This spares most writes the second lock.
    is_listed: AtomicBool,
    shared: Arc<Shared>,
}

impl OpenFiles {
    /// `has_output` is set whenever there is something for [`OpenFiles::flush`] to do.
    pub fn new(has_output: Arc<AtomicBool>) -> OpenFiles {
        let shared = Arc::new(Shared { has_output, records: Mutex::default() });
        OpenFiles { shared, limit: Cell::new(None), next_id: Cell::new(0) }
    }

    pub fn set_limit(&self, limit: usize) {
        self.limit.set(Some(limit));
    }

    /// The limit, if it leaves no room for another file.
    pub fn reached_limit(&self) -> Option<usize> {
        self.limit.get().filter(|&limit| lock(&self.shared.records).open_count >= limit)
    }

    pub fn add(&self, path: &Path, file: File) -> Arc<OpenFile> {
        lock(&self.shared.records).open_count += 1;
        Arc::new(OpenFile {
            id: self.next_id.replace(self.next_id.get() + 1),
            path: path.to_owned(),
            writer: Mutex::new(Some(BufWriter::with_capacity(BUFFER_SIZE, file))),
            is_listed: AtomicBool::new(false),
            shared: self.shared.clone(),
        })
    }

    /// Flushes every file, and reports what has been lost since the last such call.
    pub fn flush(&self) -> io::Result<()> {
        for file in self.unflushed() {
            if let Some(Err(error)) = file.flush() {
                file.note_loss(error);
            }
        }
        match lock(&self.shared.records).lost.take() {
            None => Ok(()),
            Some((first, 0)) => Err(io::Error::other(first)),
            Some((first, others)) => Err(io::Error::other(format!("{first}, and {others} more failed"))),
        }
    }

    /// Flushes the files that can be. The others stay listed, so their failures are not thrown at unrelated code.
    pub fn try_flush(&self) {
        for file in self.unflushed() {
            if let Some(Err(_)) = file.flush() {
                file.list();
            }
        }
    }

    fn unflushed(&self) -> Vec<Arc<OpenFile>> {
        lock(&self.shared.records).unflushed.values().filter_map(Weak::upgrade).collect()
    }
}

/// An operation gives `None` if the file is closed.
impl OpenFile {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes that it owns outside the heap.
    pub fn size(&self) -> usize {
        size_of::<OpenFile>() + BUFFER_SIZE + self.path.capacity()
    }

    pub fn with_writer<T>(&self, action: impl FnOnce(&mut Writer) -> io::Result<T>) -> Option<io::Result<T>> {
        lock(&self.writer).as_mut().map(action)
    }

    pub fn write(self: &Arc<Self>, bytes: &[u8]) -> Option<io::Result<()>> {
        let written = self.with_writer(|writer| writer.write_all(bytes))?;
        if written.is_ok() {
            self.list();
        }
        Some(written)
    }

    /// The caller must pass a failure on. The bytes then stay in the buffer, for the script to try again.
    pub fn flush(&self) -> Option<io::Result<()>> {
        self.unlist();
        self.with_writer(Write::flush)
    }

    pub fn close(&self) -> io::Result<()> {
        let Some(mut writer) = lock(&self.writer).take() else { return Ok(()) };
        self.unlist();
        lock(&self.shared.records).open_count -= 1;
        writer.flush()
    }

    fn list(self: &Arc<Self>) {
        if !self.is_listed.load(Ordering::Relaxed) {
            self.is_listed.store(true, Ordering::Relaxed);
            self.shared.has_output.store(true, Ordering::Relaxed);
            lock(&self.shared.records).unflushed.insert(self.id, Arc::downgrade(self));
        }
    }

    fn unlist(&self) {
        if self.is_listed.swap(false, Ordering::Relaxed) {
            lock(&self.shared.records).unflushed.remove(&self.id);
        }
    }

    fn note_loss(&self, error: io::Error) {
        match &mut lock(&self.shared.records).lost {
            Some((_, others)) => *others += 1,
            lost => *lost = Some((format!("cannot write to {:?}: {error}", self.path), 0)),
        }
    }
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        // Bytes that wait in a file that is not listed have had their failure reported.
        let is_unreported = *self.is_listed.get_mut();
        if let Err(error) = self.close()
            && is_unreported
        {
            self.note_loss(error);
        }
    }
}

/// The locks only make an engine `Send`, and no panic leaves what they guard half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
