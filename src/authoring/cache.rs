//! The compiler's cache: one directory for each version of the compiler, in the user's cache directory.

use std::fs::{self, DirEntry};
use std::path::Path;
use std::time::{Duration, SystemTime};

use dropbag_compiler::Cache;

use crate::private_file;

const DIRECTORY_PREFIX: &str = "compiler-";
const MAX_OTHER_VERSION_AGE: Duration = Duration::from_hours(7 * 24);

/// Without a writable cache directory, a build is only slower.
pub fn open_cache() -> Cache {
    let Some(user_directory) = dirs::cache_dir() else {
        return Cache::default();
    };
    let root = user_directory.join("dropbag");
    let directory = root.join(format!(
        "{DIRECTORY_PREFIX}{}",
        env!("DROPBAG_COMPILER_HASH")
    ));
    if private_file::create_directory(&directory).is_err() {
        return Cache::default();
    }
    remove_expired_versions(&root, &directory);
    Cache::in_directory(directory).with_start_time(SystemTime::now())
}

fn remove_expired_versions(root: &Path, current_directory: &Path) {
    let Ok(entries) = root.read_dir() else { return };
    for entry in entries.flatten() {
        // The user may keep other files here.
        let is_version = entry
            .file_name()
            .to_string_lossy()
            .starts_with(DIRECTORY_PREFIX);
        if is_version
            && entry.path() != current_directory
            && get_age(&entry) > Some(MAX_OTHER_VERSION_AGE)
        {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

fn get_age(entry: &DirEntry) -> Option<Duration> {
    entry.metadata().ok()?.modified().ok()?.elapsed().ok()
}
