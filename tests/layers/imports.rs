//! Finds the imports between the modules of one crate.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// A module's path from its crate's root.
pub type ModulePath = Vec<String>;

pub struct Import {
    pub importer: ModulePath,
    pub target: ModulePath,
}

struct Module {
    path: ModulePath,
    file: PathBuf,
}

/// Returns the imports of the crate in `directory`, other than those of its tests.
pub fn list_imports(directory: &str) -> Vec<Import> {
    let modules = list_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join(directory));
    let module_paths: BTreeSet<&ModulePath> = modules.iter().map(|module| &module.path).collect();
    let mut imports = Vec::new();
    for module in &modules {
        for written_path in list_paths(&fs::read_to_string(&module.file).unwrap()) {
            let Some(mut target) = resolve_path(&module.path, &written_path, &module_paths) else {
                continue;
            };
            while !module_paths.contains(&target) {
                target.pop();
            }
            imports.push(Import {
                importer: module.path.clone(),
                target,
            });
        }
    }
    imports
}

fn list_modules(root: &Path) -> Vec<Module> {
    let mut modules = Vec::new();
    for entry in WalkDir::new(root) {
        let file = entry.unwrap().into_path();
        let relative_path = file.strip_prefix(root).unwrap().with_extension("");
        let mut path: ModulePath = relative_path
            .iter()
            .map(|part| part.to_string_lossy().into_owned())
            .collect();
        path.pop_if(|name| name == "mod" || name == "lib");
        let is_test_or_binary = path.iter().any(|name| name == "tests" || name == "bin");
        if file.extension() == Some("rs".as_ref()) && !is_test_or_binary {
            modules.push(Module { path, file });
        }
    }
    modules
}

/// Returns the absolute form of `written_path`, or `None` if it is not in this crate.
fn resolve_path(
    importer: &ModulePath,
    written_path: &[String],
    modules: &BTreeSet<&ModulePath>,
) -> Option<ModulePath> {
    let mut resolved = importer.clone();
    let first = written_path.first()?;
    let is_child = modules.contains(&[importer.as_slice(), &written_path[..1]].concat());
    if !is_child && !matches!(first.as_str(), "crate" | "super" | "self") {
        return None;
    }
    for segment in written_path {
        match segment.as_str() {
            "crate" => resolved.clear(),
            "super" => resolved.truncate(resolved.len() - 1),
            "self" => {}
            _ => resolved.push(segment.clone()),
        }
    }
    Some(resolved)
}

/// Returns every `a::b::c` in `source` before its test module, with `a::{b, c}` expanded.
fn list_paths(source: &str) -> Vec<Vec<String>> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut paths = Vec::new();
    let mut group_prefixes: Vec<String> = Vec::new();
    for line in code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
    {
        for token in line.split_inclusive(|character: char| {
            !character.is_alphanumeric() && !"_:".contains(character)
        }) {
            let word = token.trim_end_matches(|character: char| {
                !character.is_alphanumeric() && !"_:".contains(character)
            });
            let path = format!("{}{word}", group_prefixes.concat());
            if token.ends_with("::{") {
                group_prefixes.push(word.to_owned());
            } else if !word.is_empty() && path.contains("::") {
                paths.push(path.split("::").map(str::to_owned).collect());
            }
            if token.ends_with('}') {
                group_prefixes.pop();
            }
        }
    }
    paths
}
