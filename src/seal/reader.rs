//! Reads the pack of this executable, or of another file without running it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use dropbag_pack::container::MAGIC;
use memchr::memmem;
use memmap2::MmapOptions;

use super::format::detect_system;
use super::payload::{find_payload, locate_appended_pack};

/// Maps this executable's pack for the rest of the process. Returns `None` if the executable is not sealed.
pub fn map_own_pack() -> Result<Option<&'static [u8]>> {
    // On Linux this link is still the running file after a rebuild has replaced its path.
    let path = if cfg!(target_os = "linux") {
        Ok(PathBuf::from("/proc/self/exe"))
    } else {
        std::env::current_exe()
    };
    path.and_then(map_pack)
        .context("cannot read this executable's file")
}

fn map_pack(path: PathBuf) -> io::Result<Option<&'static [u8]>> {
    let mut file = File::open(path)?;
    // A mapping of the whole file would make the code around the pack resident a second time.
    if let Some(range) = locate_appended_pack(&mut file)? {
        return map_range(&file, range).map(Some);
    }
    if !cfg!(target_os = "macos") {
        return Ok(None);
    }
    let image = map_range(&file, 0..file.metadata()?.len())?;
    Ok(find_payload(image).map(|payload| payload.pack))
}

#[expect(
    unsafe_code,
    reason = "mapping makes the cost of opening a pack independent of its size"
)]
fn map_range(own_file: &File, range: Range<u64>) -> io::Result<&'static [u8]> {
    let length = usize::try_from(range.end - range.start).map_err(io::Error::other)?;
    // SAFETY: the file must not change while it is mapped. The process's code is mapped from the same file, so this adds
    // no requirement; Linux and Windows deny writes to a running executable, and `build` replaces it by renaming.
    let mapping = unsafe {
        MmapOptions::new()
            .offset(range.start)
            .len(length)
            .map(own_file)?
    };
    Ok(Box::leak(Box::new(mapping)))
}

/// Returns the pack of the sealed file at `path`.
pub fn read_pack(path: &Path) -> Result<Vec<u8>> {
    let image = read_executable(path).with_context(|| format!("cannot read {}", path.display()))?;
    match find_payload(&image) {
        Some(payload) => Ok(payload.pack.to_vec()),
        None if contains_pack_magic(&image) => bail!(
            "{} has no pack that this dropbag reads: it is unsealed, truncated, or of another version; \
             build it again from its seed",
            path.display()
        ),
        None => bail!("{} is not a sealed file", path.display()),
    }
}

/// Returns true for a sealed file of any version, even a damaged one.
pub fn is_dropbag_executable(path: &Path) -> bool {
    // The usual case needs no more than the trailer.
    if path.is_file()
        && let Ok(mut file) = File::open(path)
        && let Ok(Some(_)) = locate_appended_pack(&mut file)
    {
        return true;
    }
    match read_executable(path) {
        Ok(image) => contains_pack_magic(&image),
        Err(_) => false,
    }
}

/// Returns no bytes if `path` is not an executable, so that a large file of another kind is never read.
fn read_executable(path: &Path) -> io::Result<Vec<u8>> {
    let mut magic = Vec::new();
    if path.metadata()?.is_file() {
        File::open(path)?.take(4).read_to_end(&mut magic)?;
    }
    match detect_system(&magic) {
        Some(_) => fs::read(path),
        None => Ok(Vec::new()),
    }
}

fn contains_pack_magic(image: &[u8]) -> bool {
    memmem::find(image, MAGIC).is_some()
}
