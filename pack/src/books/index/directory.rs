//! Presents the pack's sections to tantivy as a read-only directory.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    DirectoryLock, FileHandle, Lock, OwnedBytes, WatchCallback, WatchHandle, WritePtr,
};
use tantivy::{Directory, HasLen};

use crate::container::{Blob, Pack, Region};

pub const META_FILE_NAME: &str = "meta.json";

/// Returns the section that holds a file. A segment's files differ only in their extensions.
pub fn get_section(path: &Path) -> Option<Blob> {
    Some(Blob(match path.extension()?.to_str()? {
        "json" if path == Path::new(META_FILE_NAME) => "books.index.meta",
        "term" => "books.index.terms",
        "idx" => "books.index.postings",
        "pos" => "books.index.positions",
        "fieldnorm" => "books.index.norms",
        "fast" => "books.index.columns",
        "store" => "books.index.store",
        _ => return None,
    }))
}

#[derive(Clone)]
pub struct PackDirectory(pub Pack);

impl fmt::Debug for PackDirectory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the pack's book index")
    }
}

impl PackDirectory {
    fn open_file(&self, path: &Path) -> Result<Region, OpenReadError> {
        match get_section(path) {
            Some(section) if self.0.has_section(section.0) => Ok(self.0.open_blob(section)),
            _ => Err(OpenReadError::FileDoesNotExist(path.to_owned())),
        }
    }
}

impl Directory for PackDirectory {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        Ok(Arc::new(self.open_file(path)?))
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.open_file(path).is_ok())
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        match self.open_file(path)?.read_all() {
            Ok(bytes) => Ok(bytes.to_vec()),
            Err(error) => Err(OpenReadError::wrap_io_error(
                io::Error::other(error),
                path.to_owned(),
            )),
        }
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        Err(OpenWriteError::wrap_io_error(
            build_read_only_error(),
            path.to_owned(),
        ))
    }

    fn atomic_write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(build_read_only_error())
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        Err(DeleteError::IoError {
            io_error: Arc::new(build_read_only_error()),
            filepath: path.to_owned(),
        })
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn acquire_lock(&self, _: &Lock) -> Result<DirectoryLock, LockError> {
        Ok(Box::new(()).into())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}

fn build_read_only_error() -> io::Error {
    io::ErrorKind::ReadOnlyFilesystem.into()
}

/// tantivy asks for one term's postings at a time, so only those are checked and paged in.
impl FileHandle for Region {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        self.read(range)
            .map(OwnedBytes::new)
            .map_err(io::Error::other)
    }
}

impl HasLen for Region {
    fn len(&self) -> usize {
        Region::len(self)
    }
}
