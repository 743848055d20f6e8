//! Checks that imports point down the layers of ARCHITECTURE.md, and that no modules form a cycle.

mod imports;

use std::collections::{BTreeMap, BTreeSet};

use imports::{Import, list_imports};

const SOURCE_DIRECTORIES: [&str; 5] = [
    "values/src",
    "pack/src",
    "compiler/src",
    "server/src",
    "src",
];
/// Lowest first.
const SERVER_LAYERS: [&str; 10] = [
    "error", "json", "store", "domain", "context", "tool", "tools", "report", "server", "mcp",
];
const COMMAND_LAYERS: [&str; 5] = ["output", "private_file", "seal", "runtime", "authoring"];

/// Maps each module to the modules that it imports.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// Each import is an edge between the two siblings that contain its ends. A parent's own file is a sibling of its children.
fn build_graph(imports: &[Import]) -> Graph {
    let mut graph = Graph::new();
    for Import { importer, target } in imports {
        let shared_length = importer
            .iter()
            .zip(target)
            .take_while(|(left, right)| left == right)
            .count();
        let [from, to] =
            [importer, target].map(|path| path[..path.len().min(shared_length + 1)].join("::"));
        // A parent's own file has a suffix, to tell it from the parent with all its children.
        let from = if importer.len() == shared_length {
            format!("{from}::mod")
        } else {
            from
        };
        let to = if target.len() == shared_length {
            format!("{to}::mod")
        } else {
            to
        };
        if from != to {
            graph.entry(from).or_default().insert(to);
        }
    }
    graph
}

fn is_reachable(graph: &Graph, start: &str, goal: &str) -> bool {
    let mut visited = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(module) = pending.pop() {
        if module == goal {
            return true;
        }
        if visited.insert(module) {
            pending.extend(graph.get(module).into_iter().flatten().map(String::as_str));
        }
    }
    false
}

fn assert_no_violations(violations: &BTreeSet<String>) {
    assert!(
        violations.is_empty(),
        "\n{}",
        itertools::join(violations, "\n")
    );
}

#[test]
fn layers_have_no_import_cycle() {
    let mut violations = BTreeSet::new();
    for directory in SOURCE_DIRECTORIES {
        let graph = build_graph(&list_imports(directory));
        assert!(!graph.is_empty(), "{directory}");
        for (importer, targets) in &graph {
            for target in targets {
                if is_reachable(&graph, target, importer) {
                    violations.insert(format!("{directory}: {importer} -> {target}"));
                }
            }
        }
    }
    assert_no_violations(&violations);
}

#[test]
fn layers_import_only_lower_layers() {
    let mut violations = BTreeSet::new();
    for (directory, layers) in [
        ("server/src", &SERVER_LAYERS[..]),
        ("src", &COMMAND_LAYERS[..]),
    ] {
        for Import { importer, target } in list_imports(directory) {
            let find_rank = |path: &[String]| {
                layers
                    .iter()
                    .position(|layer| path.first().is_some_and(|name| name == layer))
            };
            let (Some(importer_rank), Some(target_rank)) =
                (find_rank(&importer), find_rank(&target))
            else {
                continue;
            };
            let is_tool_error_in_core = matches!(layers[importer_rank], "store" | "domain")
                && layers[target_rank] == "error";
            if target_rank > importer_rank || is_tool_error_in_core {
                violations.insert(format!(
                    "{directory}: {} -> {}",
                    importer.join("::"),
                    target.join("::")
                ));
            }
        }
    }
    assert_no_violations(&violations);
}
