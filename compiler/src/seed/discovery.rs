//! Lists a seed's files, and warns of each one that is not used.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use dropbag_pack::contents::SeedDirectory;
use dropbag_values::text;
use itertools::Itertools;
use strum::IntoEnumIterator;
use walkdir::WalkDir;

use super::file::{MANIFEST_FILE_NAME, SeedFile};
use super::file_names::{
    is_ignored_file, parse_icloud_placeholder, strip_conflict_suffix, strip_copy_suffix,
};
use crate::diagnostic::Diagnostic;

/// Holds the seed's own tests, and is not packed.
const TESTS_DIRECTORY_NAME: &str = "tests";

pub struct DirectoryFile {
    pub directory: SeedDirectory,
    pub file: SeedFile,
}

/// Returns the files of the known directories, sorted by name, with copies after all originals.
pub fn find_files(root: &Path, diagnostics: &mut Vec<Diagnostic>) -> Vec<DirectoryFile> {
    let files = walk_seed(root, diagnostics);
    let names: HashSet<String> = files.iter().map(|entry| entry.file.name.clone()).collect();
    let mut used_files = Vec::new();
    for mut entry in files {
        if let Some(original_name) = find_original(&entry.file, &names, strip_conflict_suffix) {
            let problem = format!("skipped: this is a sync conflict copy of {original_name}");
            let hint = "merge its changes into that file and delete it, or rename it";
            diagnostics.push(entry.file.build_warning(problem, hint));
            continue;
        }
        entry.file.original_name = find_original(&entry.file, &names, strip_copy_suffix);
        used_files.push(entry);
    }
    used_files.sort_by_cached_key(|entry| (entry.file.is_copy(), entry.file.name.clone()));
    used_files
}

/// Returns a hash of the names, sizes and modification times of the files that a build of `root` reads.
pub fn fingerprint_seed(root: &Path) -> u64 {
    let mut paths = vec![root.join(MANIFEST_FILE_NAME)];
    for entry in walk_seed(root, &mut Vec::new()) {
        paths.push(entry.file.path);
    }
    let mut hasher = DefaultHasher::new();
    for path in paths {
        if let Ok(metadata) = path.metadata() {
            (path, metadata.len(), metadata.modified().ok()).hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// Returns the name that `file` has without the suffix that `strip_suffix` removes, if `names` contains it.
fn find_original(
    file: &SeedFile,
    names: &HashSet<String>,
    strip_suffix: fn(&str) -> Option<&str>,
) -> Option<String> {
    let (directory, file_name) = file.name.rsplit_once('/')?;
    let (stem, extension) = file_name.rsplit_once('.')?;
    let original_name = format!("{directory}/{}.{extension}", strip_suffix(stem)?);
    names.get(&original_name).cloned()
}

fn walk_seed(root: &Path, diagnostics: &mut Vec<Diagnostic>) -> Vec<DirectoryFile> {
    let mut files = Vec::new();
    let walker = WalkDir::new(root)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut walker = walker.filter_entry(|entry| !is_silently_skipped(entry.path()));
    while let Some(entry) = walker.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                // An editor's lock file is a dangling symbolic link.
                if !is_silently_skipped(&path) {
                    diagnostics
                        .push(SeedFile::from_path(root, path).build_io_diagnostic(&error.into()));
                }
                continue;
            }
        };
        let file = SeedFile::from_path(root, entry.path().to_owned());
        let directory = find_directory(&file.name);
        if entry.file_type().is_dir() {
            if directory.is_none() {
                diagnostics.extend(warn_of_unused_directory(&file));
                walker.skip_current_dir();
            }
        } else if let Some(name) = parse_icloud_placeholder(&entry.file_name().to_string_lossy()) {
            let problem = format!("{name} is in iCloud, and is not downloaded");
            diagnostics.push(file.build_warning(
                problem,
                "choose Keep Downloaded for the seed directory in Finder",
            ));
        } else if let Some(directory) = directory
            && entry.file_type().is_file()
            && entry.depth() > 1
        {
            files.push(DirectoryFile { directory, file });
        } else if file.name != MANIFEST_FILE_NAME {
            let hint = format!(
                "dropbag reads plain files in {}/",
                SeedDirectory::iter().join("/, ")
            );
            diagnostics.push(file.build_warning("this file is not used", hint));
        }
    }
    files
}

fn is_silently_skipped(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_ignored_file(&name) && parse_icloud_placeholder(&name).is_none()
}

fn find_directory(file_name: &str) -> Option<SeedDirectory> {
    let first_component = file_name.split('/').next()?;
    SeedDirectory::iter().find(|directory| first_component.eq_ignore_ascii_case(directory.into()))
}

fn warn_of_unused_directory(directory: &SeedFile) -> Option<Diagnostic> {
    if directory.name == TESTS_DIRECTORY_NAME {
        return None;
    }
    let known_names = SeedDirectory::iter()
        .map(<&str>::from)
        .chain([TESTS_DIRECTORY_NAME]);
    let hint = text::suggest_name(&directory.name, known_names);
    Some(directory.build_warning("this folder is not used", hint))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Returns the names of the files found, followed by the diagnostics' files and problems.
    fn list_seed(names: &[&str]) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        for name in names {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        let mut diagnostics = Vec::new();
        let mut lines = find_files(root.path(), &mut diagnostics)
            .into_iter()
            .map(|entry| entry.file.name)
            .collect_vec();
        for diagnostic in diagnostics {
            lines.push(format!("{}: {}", diagnostic.file, diagnostic.problem));
        }
        lines
    }

    #[test]
    fn copy_is_listed_after_its_original() {
        assert_eq!(
            list_seed(&["races/a copy.csv", "races/a.csv"]),
            ["races/a.csv", "races/a copy.csv"]
        );
    }

    #[test]
    fn conflict_copy_is_skipped_only_beside_its_original() {
        let lines = list_seed(&[
            "books/a.md",
            "books/a_conflict-1.md",
            "books/b_conflict-1.md",
        ]);
        let warning = "books/a_conflict-1.md: skipped: this is a sync conflict copy of books/a.md";
        assert_eq!(lines, ["books/a.md", "books/b_conflict-1.md", warning]);
    }

    #[test]
    fn icloud_placeholder_is_reported() {
        let expected = ["activities/.a.fit.icloud: a.fit is in iCloud, and is not downloaded"];
        assert_eq!(list_seed(&["activities/.a.fit.icloud"]), expected);
    }

    #[test]
    fn system_and_test_directories_are_skipped_silently() {
        assert_eq!(
            list_seed(&[
                "books/@eaDir/a.md",
                "books/$RECYCLE.BIN/a.md",
                "tests/a.toml"
            ]),
            [""; 0]
        );
    }
}
