//! Writes a file atomically, and readable only by its owner.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

const TEMPORARY_PREFIX: &str = ".dropbag-";
const TEMPORARY_SUFFIX: &str = ".partial";
const MAX_SYMLINK_DEPTH: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Data,
    Executable,
    /// The permissions of the file being replaced, which belongs to another program; `Data` if there is none.
    Unchanged,
}

/// Fails if writing to `path` would destroy a file that is not `expected_kind`, as `is_expected_kind` judges it.
pub fn ensure_replaceable(
    path: &Path,
    expected_kind: &str,
    is_expected_kind: impl FnOnce(&Path) -> bool,
) -> Result<()> {
    if let Ok(metadata) = path.metadata()
        && metadata.is_file()
        && metadata.len() > 0
        && !is_expected_kind(path)
    {
        bail!(
            "{} exists, and is not {expected_kind}; name another file, or pass --force to replace it",
            path.display()
        );
    }
    Ok(())
}

/// Writes `bytes` to a temporary file, and renames that to `path`, or to its target if it is a symbolic link. A crash
/// or a full disk leaves the old file intact, and a process that is running the old file keeps it.
pub fn replace_file(path: &Path, bytes: &[u8], access: Access) -> Result<()> {
    write_and_rename(path, bytes, access)
        .with_context(|| format!("cannot write {}", path.display()))
}

fn write_and_rename(path: &Path, bytes: &[u8], access: Access) -> Result<()> {
    if path.exists() && !path.is_file() {
        bail!("it is not a regular file");
    }
    let path = resolve_symlinks(path)?;
    let directory = path.parent().context("it has no parent directory")?;
    fs::create_dir_all(directory)?;
    remove_abandoned_files(directory);

    let mut file = create_temporary_file(directory)?;
    // The lock tells `remove_abandoned_files` in another process that the file is in use. Some file systems have none.
    file.as_file().lock().ok();
    file.write_all(bytes)?;
    set_permissions(file.as_file(), &path, access)?;
    file.as_file().sync_all()?;

    let Err(failure) = file.persist(&path) else {
        return Ok(());
    };
    if !(cfg!(windows) && access == Access::Executable) {
        return Err(failure.error.into());
    }
    // Windows allows a running executable to be renamed, but not replaced. A later build removes it.
    let retired_path = create_temporary_file(directory)?.into_temp_path().keep()?;
    fs::rename(&path, &retired_path)?;
    if let Err(failure) = failure.file.persist(&path) {
        fs::rename(&retired_path, &path)?;
        return Err(failure.error.into());
    }
    Ok(())
}

/// Unlike `fs::canonicalize`, this also resolves a link whose target does not exist yet.
fn resolve_symlinks(path: &Path) -> Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_SYMLINK_DEPTH {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    bail!("it has more than {MAX_SYMLINK_DEPTH} levels of symbolic links")
}

/// On Unix the file has mode 0600. On Windows it inherits the access list of `directory`.
fn create_temporary_file(directory: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .suffix(TEMPORARY_SUFFIX)
        .tempfile_in(directory)
}

fn set_permissions(file: &File, destination: &Path, access: Access) -> io::Result<()> {
    match access {
        Access::Unchanged if destination.exists() => {
            file.set_permissions(destination.metadata()?.permissions())
        }
        #[cfg(unix)]
        Access::Executable => {
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
        }
        _ => Ok(()),
    }
}

/// Removes the temporary files that interrupted commands left in `directory`.
fn remove_abandoned_files(directory: &Path) {
    let Ok(entries) = directory.read_dir() else {
        return;
    };
    for entry in entries.flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(TEMPORARY_PREFIX)
            && name.ends_with(TEMPORARY_SUFFIX)
            && is_abandoned(&entry.path())
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}

fn is_abandoned(path: &Path) -> bool {
    // A writer takes the lock before its first byte, so an empty file may be one that is about to be locked.
    let has_content = path
        .metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
    has_content && File::open(path).is_ok_and(|file| file.try_lock().is_ok())
}

/// Creates `path` and its missing parents, accessible only by their owner.
pub fn create_directory(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abandoned_temporary_file_is_removed_and_locked_one_is_kept() {
        let directory = tempfile::tempdir().unwrap();
        let paths = [
            ".dropbag-a.partial",
            ".dropbag-b.partial",
            ".dropbag-config",
        ]
        .map(|name| directory.path().join(name));
        for path in &paths {
            fs::write(path, "content").unwrap();
        }
        let file_in_use = File::open(&paths[1]).unwrap();
        file_in_use.lock().unwrap();
        replace_file(&directory.path().join("coach"), b"new", Access::Data).unwrap();
        assert_eq!(paths.map(|path| path.exists()), [false, true, true]);
    }

    #[cfg(unix)]
    #[test]
    fn symlink_is_kept_and_its_target_is_written() {
        let directory = tempfile::tempdir().unwrap();
        let link = directory.path().join("link");
        std::os::unix::fs::symlink("target", &link).unwrap();
        for content in ["created", "replaced"] {
            replace_file(&link, content.as_bytes(), Access::Data).unwrap();
            assert_eq!(
                fs::read_to_string(directory.path().join("target")).unwrap(),
                content
            );
        }
    }
}
