//! Reads every file of a directory that may hold account exports.

use std::collections::HashSet;

use dropbag_pack::contents::SeedDirectory;
use dropbag_values::text;
use itertools::Itertools;

use super::archive::{self, FileContents, FileReader};
use crate::build::Build;
use crate::diagnostic::Diagnostic;
use crate::seed::SeedFile;

/// An export holds hundreds of other files, so more than this many share one warning.
const MAX_NAMED_FILE_COUNT: usize = 5;

/// Returns the contents of all files. An unused file is named in a warning with `formats_hint`, but not in the pack.
pub fn read_directory<R: FileReader>(
    build: &mut Build,
    directory: SeedDirectory,
    create_reader: impl Fn(&SeedFile) -> R + Sync,
    formats_hint: &str,
) -> R::Contents {
    let cache = &build.options.cache;
    let files = build.list_files(directory);
    let mut contents = R::Contents::default();
    let mut unread_count = files.len();
    let mut unused_names = HashSet::new();
    for (file, file_contents) in build.read_files(directory, files, |file, _| {
        archive::read_file(file, &create_reader(file), cache)
    }) {
        unread_count -= 1;
        if let [unused_name] = file_contents.get_unused_files()
            && file.name.trim_end_matches(".gz") == unused_name.trim_end_matches(".gz")
        {
            unused_names.insert(file.name);
        }
        contents.append(file_contents);
    }
    build.remove_sources(|file| unused_names.contains(&file.name));
    contents.add_skipped_count(unread_count);
    build
        .diagnostics
        .extend(report_unused_files(directory, &contents, formats_hint));
    contents
}

fn report_unused_files(
    directory: SeedDirectory,
    contents: &impl FileContents,
    formats_hint: &str,
) -> Vec<Diagnostic> {
    let names = contents.get_unused_files();
    let subject = if directory == SeedDirectory::Wellness {
        "wellness data"
    } else {
        "activity"
    };
    if names.len() <= MAX_NAMED_FILE_COUNT {
        let problem = format!("this file is not used, as it holds no {subject}");
        let report_file = |name: &String| match contents.explain_unused_file(name) {
            Some(warning) => warning.clone(),
            None => Diagnostic::warning(name, &problem, formats_hint),
        };
        return names.iter().map(report_file).collect();
    }
    // A file that the user added is more likely to be missed than one deep in an export.
    let by_depth = names.iter().sorted_by_key(|name| name.matches('/').count());
    let examples = text::join_limited(by_depth, MAX_NAMED_FILE_COUNT);
    let problem = format!(
        "{} files that hold no {subject} are not used: {examples}",
        names.len()
    );
    let hint = format!("that is usual for a whole export; {formats_hint}");
    vec![Diagnostic::warning(&directory.to_string(), problem, hint)]
}
