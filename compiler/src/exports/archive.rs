//! Passes each file to a reader, through any gzip and zip layers around it.

use std::fmt::{Debug, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;
use zip::ZipArchive;

use crate::cache::Cache;
use crate::diagnostic::Diagnostic;
use crate::seed::{self, MAX_FILE_BYTES, SeedFile};

/// Garmin's export is a zip of zips, and users zip that again.
const MAX_ZIP_DEPTH: usize = 3;
/// XML, which compresses best, expands about 30 times.
const MAX_EXPANSION_RATIO: u64 = 100;
const MIN_EXPANSION_LIMIT_BYTES: u64 = 64 << 20;
/// Streamed content takes no memory, so this many of its bytes count as one toward the expansion limit.
const STREAM_DISCOUNT: u64 = 10;
const BUFFER_BYTES: usize = 1 << 16;

/// What a [`FileReader`] yields for one file, or for several.
pub trait FileContents: Default + Send + Serialize + DeserializeOwned {
    fn from_unused_file(name: &str) -> Self;
    fn from_error(error: Diagnostic) -> Self;
    fn append(&mut self, other: Self);
    fn get_unused_files(&self) -> &[String];
    fn add_skipped_count(&mut self, count: usize);

    /// Returns a warning that names why the file `name` is unused, if the reader knows.
    fn explain_unused_file(&self, _name: &str) -> Option<&Diagnostic> {
        None
    }
}

/// Its `Debug` form is part of the cache key. The names that it receives have no `.gz`.
pub trait FileReader: Sync + Debug {
    type Contents: FileContents;

    /// Returns true if [`Self::read_bytes`] handles this lower-case extension.
    fn accepts_extension(&self, extension: &str) -> bool;
    fn read_bytes(&self, name: &str, bytes: &[u8]) -> Self::Contents;
    /// Reads an `.xml` file, which may be larger than memory.
    fn read_xml(&self, name: &str, stream: &mut dyn BufRead) -> Self::Contents;
}

/// How the content of a file reaches its reader.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Unused,
    Zip,
    Streamed,
    InMemory,
}

/// Reads `file`, or takes its contents from `cache`. An error does not depend on the content alone, so is not cached.
pub fn read_file<R: FileReader>(
    file: &SeedFile,
    reader: &R,
    cache: &Cache,
) -> Result<R::Contents, Diagnostic> {
    let unpacker = Unpacker::new(reader, file.size);
    let name = file.name.as_str();
    let key = (name, format!("{reader:?}"));
    match unpacker.select_access(name) {
        Access::Unused => Ok(R::Contents::from_unused_file(name)),
        Access::InMemory => {
            let parse = |bytes: &[u8]| unpacker.finish(name, unpacker.read_in_memory(name, bytes));
            cache.get_or_compute(&key, file, || file.read_bytes(), parse)
        }
        access => {
            // The file can be larger than memory, so its hash is the cache key.
            let read_hash = || match hash_file(file.open()?) {
                Ok(hash) => Ok(hash.to_le_bytes().to_vec()),
                Err(error) => Err(build_io_error(name, error)),
            };
            cache.get_or_compute(&key, file, read_hash, |_| {
                let contents = match access {
                    Access::Zip => unpacker.read_zip(name, file.open()?, 1),
                    _ => unpacker.read_streamed(name, file.open()?),
                };
                unpacker.finish(name, contents)
            })
        }
    }
}

/// Returns the last extension of `name`, in lower case.
pub fn get_extension(name: &str) -> String {
    name.rsplit_once('.')
        .map(|(_, extension)| extension.to_lowercase())
        .unwrap_or_default()
}

fn strip_gzip_extension(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    extension.eq_ignore_ascii_case("gz").then_some(stem)
}

/// Reads one file of the seed, and counts the bytes that it expands to.
struct Unpacker<'a, R> {
    reader: &'a R,
    limit_bytes: u64,
    expanded_bytes: AtomicU64,
    /// The first error of the operating system, such as a full disk.
    os_error: OnceLock<String>,
}

/// A member of a zip archive.
struct Member {
    index: usize,
    name: String,
}

impl<'a, R: FileReader> Unpacker<'a, R> {
    fn new(reader: &'a R, file_bytes: u64) -> Self {
        Self {
            reader,
            limit_bytes: file_bytes
                .saturating_mul(MAX_EXPANSION_RATIO)
                .max(MIN_EXPANSION_LIMIT_BYTES),
            expanded_bytes: AtomicU64::new(0),
            os_error: OnceLock::new(),
        }
    }

    fn select_access(&self, name: &str) -> Access {
        let unzipped_name = strip_gzip_extension(name);
        match get_extension(unzipped_name.unwrap_or(name)).as_str() {
            "zip" if unzipped_name.is_none() => Access::Zip,
            "xml" => Access::Streamed,
            extension if self.reader.accepts_extension(extension) => Access::InMemory,
            _ => Access::Unused,
        }
    }

    /// Returns `contents` if they are complete.
    fn finish(&self, name: &str, contents: R::Contents) -> Result<R::Contents, Diagnostic> {
        if let Some(error) = self.os_error.get() {
            return Err(build_io_error(name, error));
        }
        if self.is_over_limit() {
            let problem = format!(
                "it expands to over {MAX_EXPANSION_RATIO} times its size, which no export does"
            );
            return Err(Diagnostic::error(
                name,
                problem,
                "unpack it yourself if you trust it, or remove it",
            ));
        }
        Ok(contents)
    }

    fn is_over_limit(&self) -> bool {
        self.expanded_bytes.load(Ordering::Relaxed) > self.limit_bytes
    }

    fn record_os_error(&self, error: &io::Error) {
        if error.raw_os_error().is_some() {
            self.os_error.get_or_init(|| error.to_string());
        }
    }

    fn report_unpack_error(&self, name: &str, error: impl Into<io::Error>) -> R::Contents {
        let error = error.into();
        self.record_os_error(&error);
        let problem = format!("it cannot be unpacked: {error}");
        R::Contents::from_error(Diagnostic::error(
            name,
            problem,
            "download it again, or unpack it yourself",
        ))
    }

    fn copy_metered(&self, source: impl Read, destination: &mut impl Write) -> io::Result<u64> {
        io::copy(
            &mut MeteredReader {
                source,
                unpacker: self,
                discount: 1,
            },
            destination,
        )
    }

    fn expand_to_memory(&self, source: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if self.copy_metered(source.take(MAX_FILE_BYTES + 1), &mut bytes)? > MAX_FILE_BYTES {
            return Err(io::Error::other(format!(
                "it is over {} MB",
                MAX_FILE_BYTES >> 20
            )));
        }
        Ok(bytes)
    }

    fn read_in_memory(&self, name: &str, bytes: &[u8]) -> R::Contents {
        let Some(unzipped_name) = strip_gzip_extension(name) else {
            return self.reader.read_bytes(name, bytes);
        };
        match self.expand_to_memory(MultiGzDecoder::new(bytes)) {
            Ok(bytes) => self.reader.read_bytes(unzipped_name, &bytes),
            Err(error) => self.report_unpack_error(name, error),
        }
    }

    fn read_streamed(&self, name: &str, source: impl Read) -> R::Contents {
        let (name, source): (_, Box<dyn Read>) = match strip_gzip_extension(name) {
            Some(unzipped_name) => (unzipped_name, Box::new(MultiGzDecoder::new(source))),
            None => (name, Box::new(source)),
        };
        let metered = MeteredReader {
            source,
            unpacker: self,
            discount: STREAM_DISCOUNT,
        };
        self.reader
            .read_xml(name, &mut BufReader::with_capacity(BUFFER_BYTES, metered))
    }

    fn read_zip(&self, name: &str, file: File, depth: usize) -> R::Contents {
        let mut archive = match ZipArchive::new(BufReader::new(file)) {
            Ok(archive) => archive,
            Err(error) => return self.report_unpack_error(name, error),
        };
        let mut contents = R::Contents::default();
        let mut in_memory_members = Vec::new();
        for member in list_members(&archive, name) {
            if self.is_over_limit() {
                break;
            }
            match self.select_access(&member.name) {
                Access::Unused => contents.append(R::Contents::from_unused_file(&member.name)),
                Access::InMemory => in_memory_members.push(member),
                access => contents.append(match archive.by_index(member.index) {
                    Ok(source) if access == Access::Zip => {
                        self.read_inner_zip(&member.name, source, depth)
                    }
                    Ok(source) => self.read_streamed(&member.name, source),
                    Err(error) => self.report_unpack_error(&member.name, error),
                }),
            }
        }
        contents.append(self.read_members_in_parallel(&mut archive, in_memory_members));
        contents
    }

    /// Expands `members` one at a time, and parses them in parallel.
    fn read_members_in_parallel(
        &self,
        archive: &mut ZipArchive<BufReader<File>>,
        members: Vec<Member>,
    ) -> R::Contents {
        let expand = |member: Member| {
            let bytes = match archive.by_index(member.index) {
                Ok(source) => self.expand_to_memory(source),
                Err(error) => Err(error.into()),
            };
            (member, bytes)
        };
        let parse = |(member, bytes): (Member, io::Result<Vec<u8>>)| match bytes {
            Ok(bytes) => (member.index, self.read_in_memory(&member.name, &bytes)),
            Err(error) => (member.index, self.report_unpack_error(&member.name, error)),
        };
        let members = members.into_iter().take_while(|_| !self.is_over_limit());
        let mut results: Vec<_> = members.map(expand).par_bridge().map(parse).collect();
        results.sort_by_key(|(index, _)| *index);
        let mut contents = R::Contents::default();
        for (_, member_contents) in results {
            contents.append(member_contents);
        }
        contents
    }

    fn read_inner_zip(&self, name: &str, source: impl Read, outer_depth: usize) -> R::Contents {
        if outer_depth == MAX_ZIP_DEPTH {
            let problem = format!("zips nest over {MAX_ZIP_DEPTH} deep");
            return R::Contents::from_error(Diagnostic::error(
                name,
                problem,
                "unpack the outer ones",
            ));
        }
        match self.expand_to_temporary_file(source) {
            Ok(file) => self.read_zip(name, file, outer_depth + 1),
            Err(error) => self.report_unpack_error(name, error),
        }
    }

    fn expand_to_temporary_file(&self, source: impl Read) -> io::Result<File> {
        // tempfile wraps its error, which hides that it is the operating system's.
        let mut file =
            tempfile::tempfile().inspect_err(|error| drop(self.os_error.set(error.to_string())))?;
        self.copy_metered(source, &mut file)?;
        Ok(file)
    }
}

/// Counts what it reads toward the expansion limit, and fails past it.
struct MeteredReader<'a, S, R> {
    source: S,
    unpacker: &'a Unpacker<'a, R>,
    discount: u64,
}

impl<S: Read, R: FileReader> Read for MeteredReader<'_, S, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self
            .source
            .read(buffer)
            .inspect_err(|error| self.unpacker.record_os_error(error))?;
        let cost = (byte_count as u64).div_ceil(self.discount);
        self.unpacker
            .expanded_bytes
            .fetch_add(cost, Ordering::Relaxed);
        if self.unpacker.is_over_limit() {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        Ok(byte_count)
    }
}

/// Lists the files of `archive` that are not ignored, with names under `archive_name`.
fn list_members(archive: &ZipArchive<BufReader<File>>, archive_name: &str) -> Vec<Member> {
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let Some(Ok(path)) = archive.name_for_index(index) else {
            continue;
        };
        let path = path.replace('\\', "/");
        let is_ignored = path
            .split('/')
            .any(|part| part != "." && seed::is_ignored_file(part));
        if !is_ignored && !path.ends_with('/') {
            members.push(Member {
                index,
                name: format!("{archive_name}/{path}"),
            });
        }
    }
    members
}

fn build_io_error(name: &str, error: impl Display) -> Diagnostic {
    let hint = "check the file, and the free space in the temporary directory; then build again";
    Diagnostic::error(
        name,
        format!("reading or unpacking it failed: {error}"),
        hint,
    )
}

fn hash_file(mut file: File) -> io::Result<u128> {
    let mut hasher = Xxh3::new();
    let mut buffer = vec![0; BUFFER_BYTES];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.digest128()),
            byte_count => hasher.update(&buffer[..byte_count]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl FileContents for Vec<String> {
        fn from_unused_file(name: &str) -> Self {
            vec![name.to_owned()]
        }

        fn from_error(error: Diagnostic) -> Self {
            vec![error.problem]
        }

        fn append(&mut self, other: Self) {
            self.extend(other);
        }

        fn get_unused_files(&self) -> &[String] {
            self
        }

        fn add_skipped_count(&mut self, _: usize) {}
    }

    #[derive(Debug)]
    struct EmptyReader;

    impl FileReader for EmptyReader {
        type Contents = Vec<String>;

        fn accepts_extension(&self, _: &str) -> bool {
            true
        }

        fn read_bytes(&self, _: &str, _: &[u8]) -> Vec<String> {
            Vec::new()
        }

        fn read_xml(&self, _: &str, _: &mut dyn BufRead) -> Vec<String> {
            Vec::new()
        }
    }

    struct FailingSource;

    impl Read for FailingSource {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::from_raw_os_error(5))
        }
    }

    #[test]
    fn os_error_in_inner_zip_is_an_error_and_not_cacheable_contents() {
        let unpacker = Unpacker::new(&EmptyReader, 0);
        let contents = unpacker.read_inner_zip("a.zip/b.zip", FailingSource, 1);
        let error = unpacker.finish("a.zip", contents).unwrap_err();
        assert!(
            error.is_error() && error.problem.starts_with("reading or unpacking it failed"),
            "{error}"
        );
    }
}
