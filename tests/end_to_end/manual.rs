//! Runs each `console` block of the manual, which must print what it shows. `…` stands for any text.

use std::fs;
use std::path::{Path, PathBuf};

use crate::seed::{DROPBAG, PROJECT_DIRECTORY, Seed, run_command};

/// The examples come first, because the other pages query the files that they build.
fn list_pages() -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for root in ["examples", "docs", "README.md"] {
        for entry in walkdir::WalkDir::new(Path::new(PROJECT_DIRECTORY).join(root)) {
            pages.push(entry.unwrap().into_path());
        }
    }
    pages.retain(|page| page.extension() == Some("md".as_ref()));
    pages
}

fn remove_whitespace(text: &str) -> String {
    text.split_whitespace().collect()
}

fn matches_pattern(output: &str, pattern: &str) -> bool {
    let output = remove_whitespace(output);
    let mut remaining = output.as_str();
    for part in remove_whitespace(pattern).split('…') {
        match remaining.split_once(part) {
            Some((_, after)) => remaining = after,
            None => return false,
        }
    }
    true
}

fn check_block(seed: &Seed, page: &Path, block: &str) {
    let mut script = String::new();
    let mut expected = String::new();
    for line in block.lines().take_while(|line| *line != "```") {
        match line.strip_prefix("$ ") {
            Some(command) => script.extend([command, "\n"]),
            None => expected += line,
        }
    }
    let search_path = format!(
        "{}:/usr/bin:/bin",
        Path::new(DROPBAG).parent().unwrap().display()
    );
    let (succeeded, output) = run_command(
        seed.create_command("/bin/sh")
            .env("PATH", search_path)
            .args(["-ec", &script]),
    );
    assert!(
        succeeded && matches_pattern(&output, &expected),
        "{}:\n{script}{output}",
        page.display()
    );
}

#[test]
fn console_examples_print_what_they_show() {
    let seed = Seed::new();
    let examples = Path::new(PROJECT_DIRECTORY).join("examples");
    std::os::unix::fs::symlink(examples, seed.home().join("examples")).unwrap();
    let mut block_count = 0;
    for page in list_pages() {
        for block in fs::read_to_string(&page)
            .unwrap()
            .split("```console\n")
            .skip(1)
        {
            check_block(&seed, &page, block);
            block_count += 1;
        }
    }
    assert!(block_count >= 10, "found {block_count} blocks");
}
