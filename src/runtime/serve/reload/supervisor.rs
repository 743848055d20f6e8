//! Owns the current worker, and replaces it when the executable changes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, io, mem, thread};

use anyhow::{Context, Result, ensure};
use dropbag_server::mcp::McpHandler;
use rmcp::ErrorData;

use super::worker::{Worker, run_probe};
use crate::output::print_to_stderr;

const POLL_INTERVAL: Duration = Duration::from_millis(250);
const INITIALIZED_NOTIFICATION: &[u8] =
    br#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;

/// Clones share one worker. A request holds the lock until its response arrives, so a reload loses none.
#[derive(Clone)]
pub struct Supervisor(Arc<Mutex<Session>>);

struct Session {
    worker: Worker,
    /// The client's `initialize` request, which is replayed to each new worker.
    initialize_request: Option<Vec<u8>>,
}

impl Supervisor {
    /// `handler` has this process's own pack. `on_catalog_change` runs after a reload that changes a list.
    pub fn start(
        handler: McpHandler,
        on_catalog_change: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let executable = env::current_exe().context("cannot find this executable")?;
        let version = read_file_version(&executable);
        let worker = Worker::spawn(&executable)
            .with_context(|| format!("cannot start {}", executable.display()))?;
        let supervisor = Self(Arc::new(Mutex::new(Session {
            worker,
            initialize_request: None,
        })));
        let watcher = Watcher {
            supervisor: supervisor.clone(),
            executable,
            version,
            handler,
            catalog: None,
        };
        thread::Builder::new().spawn(move || watcher.poll_forever(on_catalog_change))?;
        Ok(supervisor)
    }

    pub fn send_request(&self, message: &[u8]) -> Result<Vec<u8>, ErrorData> {
        self.lock_session()
            .worker
            .send_request(message)
            .map_err(convert_worker_error)
    }

    pub fn send_initialize_request(&self, message: &[u8]) -> Result<Vec<u8>, ErrorData> {
        let mut session = self.lock_session();
        session.initialize_request = Some(message.to_vec());
        session
            .worker
            .send_request(message)
            .map_err(convert_worker_error)
    }

    pub fn send_notification(&self, message: &[u8]) {
        // A notification has no response to carry an error, and the watcher restarts a worker that has exited.
        self.lock_session().worker.send_notification(message).ok();
    }

    fn replace_worker(&self, mut worker: Worker) -> io::Result<()> {
        let mut session = self.lock_session();
        if let Some(request) = &session.initialize_request {
            worker.send_request(request)?;
            worker.send_notification(INITIALIZED_NOTIFICATION)?;
        }
        let old_worker = mem::replace(&mut session.worker, worker);
        // Requests continue while the old worker exits.
        drop(session);
        drop(old_worker);
        Ok(())
    }

    fn lock_session(&self) -> MutexGuard<'_, Session> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn convert_worker_error(error: io::Error) -> ErrorData {
    ErrorData::internal_error(
        format!("The worker process exited ({error}); retry the request."),
        None,
    )
}

#[derive(Clone, Copy, PartialEq)]
struct FileVersion {
    size_bytes: u64,
    modified_at: SystemTime,
}

fn read_file_version(path: &Path) -> Option<FileVersion> {
    let metadata = path.metadata().ok()?;
    Some(FileVersion {
        size_bytes: metadata.len(),
        modified_at: metadata.modified().ok()?,
    })
}

struct Watcher {
    supervisor: Supervisor,
    executable: PathBuf,
    /// The last version that was loaded or rejected.
    version: Option<FileVersion>,
    handler: McpHandler,
    /// The current worker's catalog. Before the first reload it is `handler`'s, and is not yet serialized.
    catalog: Option<String>,
}

impl Watcher {
    fn poll_forever(mut self, on_catalog_change: impl Fn()) {
        let mut last_error_message = String::new();
        loop {
            thread::sleep(POLL_INTERVAL);
            match self.reload_if_changed(&on_catalog_change) {
                Ok(()) => last_error_message.clear(),
                Err(error) => {
                    let message = format!(
                        "warning: {} was not reloaded: {error:#}",
                        self.executable.display()
                    );
                    if message != last_error_message {
                        print_to_stderr(&message);
                    }
                    last_error_message = message;
                }
            }
        }
    }

    fn reload_if_changed(&mut self, on_catalog_change: &impl Fn()) -> Result<()> {
        let version = read_file_version(&self.executable);
        let has_worker_exited = self.supervisor.lock_session().worker.has_exited();
        if version.is_none() || (version == self.version && !has_worker_exited) {
            return Ok(());
        }
        // A file that cannot start is retried: closing it or making it executable does not change its version.
        let probe = run_probe(&self.executable)?;
        self.version = version;
        let error_output = String::from_utf8_lossy(&probe.stderr);
        ensure!(
            probe.status.success() && probe.stdout.starts_with(b"{"),
            "verification failed ({}) {}",
            probe.status,
            error_output.trim()
        );

        let worker = Worker::spawn(&self.executable)?;
        if read_file_version(&self.executable) != version {
            // The worker may come from a file that was not verified. The next poll tries again.
            return Ok(());
        }
        self.supervisor.replace_worker(worker)?;

        let catalog = String::from_utf8_lossy(probe.stdout.trim_ascii()).into_owned();
        let old_catalog = self.catalog.replace(catalog.clone());
        if old_catalog.unwrap_or_else(|| self.handler.serialize_catalog()) != catalog {
            on_catalog_change();
        }
        Ok(())
    }
}
