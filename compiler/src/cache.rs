//! Stores the results of pure computations on files between builds.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use dropbag_pack::codec;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::seed::SeedFile;

/// The coarsest resolution of a file system's timestamps, FAT's.
const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);

/// The default stores nothing. An entry that cannot be read or written is computed again.
#[derive(Default)]
pub struct Cache {
    directory: Option<PathBuf>,
    start_time: Option<SystemTime>,
}

impl Cache {
    /// `directory` must be specific to this build of the compiler.
    pub fn in_directory(directory: PathBuf) -> Self {
        Self {
            directory: Some(directory),
            start_time: None,
        }
    }

    /// Given the time before the build starts, the cache recognises unchanged files by their metadata, as git does.
    pub fn with_start_time(self, start_time: SystemTime) -> Self {
        Self {
            start_time: Some(start_time),
            ..self
        }
    }

    /// Returns the result of `compute` for the content that `read_content` takes from `file`.
    ///
    /// An `Ok` result must depend only on `settings` and that content. An `Err` is not stored, so use it for I/O errors.
    pub(crate) fn get_or_compute<T: Serialize + DeserializeOwned, E>(
        &self,
        settings: &impl Serialize,
        file: &SeedFile,
        read_content: impl FnOnce() -> Result<Vec<u8>, E>,
        compute: impl FnOnce(&[u8]) -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(directory) = &self.directory else {
            return compute(&read_content()?);
        };
        let link_path = self
            .read_stamp(file)
            .map(|stamp| directory.join(compute_key::<T>(&(settings, stamp), &[])));
        if let Some(value) = link_path.as_deref().and_then(read_entry) {
            return Ok(value);
        }

        let content = read_content()?;
        let path = directory.join(compute_key::<T>(settings, &content));
        let value = match read_entry(&path) {
            Some(value) => value,
            None => {
                let value = compute(&content)?;
                write_entry(directory, &path, &value).ok();
                value
            }
        };
        if let Some(link_path) = link_path {
            fs::remove_file(&link_path).ok();
            fs::hard_link(path, link_path).ok();
        }
        Ok(value)
    }

    /// Returns `None` for a file that changed so recently that it could change again and keep its timestamps.
    fn read_stamp(&self, file: &SeedFile) -> Option<FileStamp> {
        let stamp = FileStamp::from_metadata(&file.path.metadata().ok()?)?;
        let age = self
            .start_time?
            .duration_since(stamp.status_change_time)
            .ok()?;
        if age > TIMESTAMP_RESOLUTION {
            Some(stamp)
        } else {
            None
        }
    }
}

/// Metadata that changes whenever a file's content does.
#[derive(Serialize)]
struct FileStamp {
    device: u64,
    inode: u64,
    size: u64,
    modification_time: (i64, i64),
    /// Unlike the modification time, no program can set this.
    status_change_time: SystemTime,
}

impl FileStamp {
    #[cfg(unix)]
    fn from_metadata(metadata: &fs::Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;

        let since_epoch = Duration::new(
            metadata.ctime().try_into().ok()?,
            metadata.ctime_nsec().try_into().ok()?,
        );
        Some(Self {
            device: metadata.dev(),
            inode: metadata.ino(),
            size: metadata.len(),
            modification_time: (metadata.mtime(), metadata.mtime_nsec()),
            status_change_time: SystemTime::UNIX_EPOCH.checked_add(since_epoch)?,
        })
    }

    /// Other systems have no status change time, so files are always read.
    #[cfg(not(unix))]
    fn from_metadata(_: &fs::Metadata) -> Option<Self> {
        None
    }
}

fn compute_key<T>(settings: &impl Serialize, content: &[u8]) -> String {
    let mut prefix = Vec::new();
    codec::encode(&(std::any::type_name::<T>(), settings), &mut prefix);
    let mut hasher = Xxh3::new();
    hasher.update(&prefix);
    hasher.update(content);
    format!("{:032x}", hasher.digest128())
}

/// An entry is the encoded value, followed by its checksum.
fn read_entry<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (encoded, checksum) = bytes.split_last_chunk()?;
    if xxh3_128(encoded).to_le_bytes() != *checksum {
        return None;
    }
    codec::decode(encoded)
}

fn write_entry(directory: &Path, path: &Path, value: &impl Serialize) -> io::Result<()> {
    let mut bytes = Vec::new();
    codec::encode(value, &mut bytes);
    bytes.extend(xxh3_128(&bytes).to_le_bytes());
    let mut file = tempfile::NamedTempFile::new_in(directory)?;
    file.write_all(&bytes)?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn create_file(directory: &TempDir, content: &str) -> SeedFile {
        let path = directory.path().join("log.csv");
        fs::write(&path, content).unwrap();
        SeedFile::from_path(directory.path(), path)
    }

    #[test]
    fn value_is_stored_and_error_is_not() {
        let directory = TempDir::new().unwrap();
        let file = create_file(&directory, "");
        let cache = Cache::in_directory(directory.path().to_owned());
        let get = |result: Result<u8, &'static str>| {
            cache.get_or_compute(&(), &file, || Ok(vec![7]), |_| result)
        };
        assert_eq!(get(Err("disk full")), Err("disk full"));
        assert_eq!(get(Ok(1)), Ok(1));
        assert_eq!(get(Ok(2)), Ok(1));
    }

    #[cfg(unix)]
    #[test]
    fn unchanged_file_is_read_again_only_if_it_is_recent() {
        for (age_seconds, expected) in [(0, Err("read")), (60, Ok(1))] {
            let directory = TempDir::new().unwrap();
            let file = create_file(&directory, "old");
            let start_time = file.path.metadata().unwrap().modified().unwrap()
                + Duration::from_secs(age_seconds);
            let cache =
                Cache::in_directory(directory.path().to_owned()).with_start_time(start_time);
            let get = |content: Result<Vec<u8>, &'static str>| {
                cache.get_or_compute(&(), &file, || content, |_| Ok(1))
            };
            assert_eq!(get(Ok(vec![7])), Ok(1));
            assert_eq!(get(Err("read")), expected);

            create_file(&directory, "changed");
            assert_eq!(get(Err("read")), Err("read"));
        }
    }
}
