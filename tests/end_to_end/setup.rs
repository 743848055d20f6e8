//! The setup commands: `init`, `check`, `build`, `inspect` and `install`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::client::Client;
use crate::seed::{DROPBAG, Seed, run_command};

/// Returns the output of `executable`. `arguments` are separated by spaces.
#[track_caller]
fn run_and_assert_status(
    seed: &Seed,
    executable: impl AsRef<Path>,
    arguments: &str,
    expected_success: bool,
) -> String {
    let mut command = seed.create_command(executable.as_ref());
    let (succeeded, output) = run_command(command.args(arguments.split_whitespace()));
    assert_eq!(succeeded, expected_success, "{arguments}: {output}");
    output
}

#[track_caller]
fn run_expecting_success(seed: &Seed, executable: impl AsRef<Path>, arguments: &str) -> String {
    run_and_assert_status(seed, executable, arguments, true)
}

#[track_caller]
fn run_expecting_failure(seed: &Seed, executable: impl AsRef<Path>, arguments: &str) -> String {
    run_and_assert_status(seed, executable, arguments, false)
}

/// `name` is relative to the home directory, which contains `seed/`.
fn read_home_file(seed: &Seed, name: &str) -> String {
    fs::read_to_string(seed.home().join(name)).unwrap()
}

/// Returns the header and the row that a comment in `manifest` shows for `file_name`.
fn extract_example_table(manifest: &str, file_name: &str) -> String {
    let (_, remainder) = manifest.split_once(file_name).unwrap();
    let mut table = String::new();
    for line in remainder.lines().skip(2).take(2) {
        table += line.trim_start_matches(['#', ' ']);
        table.push('\n');
    }
    table
}

/// A commented setting has no space after its `#`; an explanation has one.
fn uncomment_settings(manifest: &str) -> String {
    let mut lines = Vec::new();
    for line in manifest.lines() {
        match line.strip_prefix('#') {
            Some(setting) if !setting.starts_with(' ') => lines.push(setting),
            _ => lines.push(line),
        }
    }
    lines.join("\n")
}

#[test]
fn init_build_and_install_produce_working_server() {
    let seed = Seed::new();
    run_expecting_success(&seed, DROPBAG, "init mine --timezone europe/oslo");
    let output = run_expecting_success(&seed, DROPBAG, "build mine -o coach");
    assert!(output.contains("0 errors, 0 warnings"), "{output}");
    assert!(output.contains("./coach install claude-code\n"), "{output}");
    run_expecting_success(&seed, seed.home().join("coach"), "install claude-code");

    let config: Value = serde_json::from_str(&read_home_file(&seed, ".claude.json")).unwrap();
    let executable = config["mcpServers"]["coach"]["command"].as_str().unwrap();
    let mut client = Client::start(&mut seed.create_command(executable));
    let contents = client.read_resource("dropbag://contents");
    assert!(contents.contains("Europe/Oslo"), "{contents}");
}

#[test]
fn commented_examples_in_manifest_are_valid() {
    let mut seed = Seed::new();
    fs::remove_file(seed.path().join("dropbag.toml")).unwrap();
    run_expecting_success(&seed, DROPBAG, "init seed --timezone America/Chicago");
    let manifest = read_home_file(&seed, "seed/dropbag.toml");
    for file_name in ["races/mine.csv", "rides/mine.csv"] {
        seed = seed.with_file(file_name, extract_example_table(&manifest, file_name));
    }
    let seed = seed
        .with_file("dropbag.toml", uncomment_settings(&manifest))
        .with_file("tables/pools.csv", "name,lanes\nLido,8");

    let (_, output) = seed.check();
    assert!(output.contains("0 errors, 0 warnings"), "{output}");
}

#[test]
fn init_does_not_overwrite_manifest() {
    let seed = Seed::new();
    let original_manifest = read_home_file(&seed, "seed/dropbag.toml");
    run_expecting_failure(&seed, DROPBAG, "init seed --timezone UTC");
    assert_eq!(
        read_home_file(&seed, "seed/dropbag.toml"),
        original_manifest
    );
}

#[test]
fn check_reports_everything_in_one_run() {
    let manifest = "name = \"coach\"\ntimezone = \"Chicago\"\nunit = \"metric\"\n\n\
                    [home]\nlatitude = 143.0\nlongitude = -89.4\nelevaton = 264\nname = 7\n";
    let seed = Seed::new()
        .with_file("dropbag.toml", manifest)
        .with_file("book/a.md", "")
        .with_file("notes.docx", "")
        .with_file(".DS_Store", "")
        .with_file("races/~$races.xlsx", "")
        .with_file("plan/Thumbs.db", "");
    let (is_valid, text) = seed.check();
    assert!(!is_valid);
    insta::assert_snapshot!(text);
}

#[test]
fn missing_manifest_error_suggests_init() {
    let output = run_expecting_failure(&Seed::new(), DROPBAG, "check nowhere");
    assert!(output.contains("dropbag init"), "{output}");
}

#[test]
fn install_writes_each_clients_config_file() {
    let seed = Seed::new();
    let executable = seed.seal();
    let settings_directory = if cfg!(target_os = "macos") {
        "Library/Application Support"
    } else {
        ".config"
    };
    let desktop_file = format!("{settings_directory}/Claude/claude_desktop_config.json");
    let vscode_file = format!("{settings_directory}/Code/User/mcp.json");
    let cases = [
        ("claude-code --project", ".mcp.json", "mcpServers"),
        ("claude-desktop", &desktop_file, "mcpServers"),
        ("cursor", ".cursor/mcp.json", "mcpServers"),
        ("vscode", &vscode_file, "servers"),
        ("vscode --project", ".vscode/mcp.json", "servers"),
        ("gemini", ".gemini/settings.json", "mcpServers"),
        ("codex", ".codex/config.toml", "mcp_servers"),
    ];
    for (client, file_name, servers_key) in cases {
        run_expecting_success(&seed, &executable, &format!("install {client}"));
        let text = read_home_file(&seed, file_name);
        let config: Value = if file_name.ends_with(".toml") {
            toml::from_str(&text).unwrap()
        } else {
            serde_json::from_str(&text).unwrap()
        };
        let entry = &config[servers_key]["test"];
        assert_eq!(entry["command"], json!(executable.canonicalize().unwrap()));
        assert_eq!(entry["args"], json!(["serve", "--reload"]));
    }
}

#[cfg(unix)]
#[test]
fn install_preserves_comments_symlink_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let config = "{\n  // Mine.\n  \"theme\": \"dark\"\n}\n";
    let seed = Seed::new().with_file("../target.json", config);
    let target_path = seed.home().join("target.json");
    let link_path = seed.home().join(".claude.json");
    fs::set_permissions(&target_path, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&target_path, &link_path).unwrap();

    run_expecting_success(&seed, seed.seal(), "install claude-code");
    let text = fs::read_to_string(&target_path).unwrap();
    let expected_prefix = "{\n  // Mine.\n  \"theme\": \"dark\",\n  \"mcpServers\"";
    assert!(text.starts_with(expected_prefix), "{text}");
    assert!(link_path.is_symlink());
    let mode = target_path.metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o640);
}

#[test]
fn install_rejects_invalid_config_and_print_still_works() {
    let seed = Seed::new().with_file("../.claude.json", "{ broken");
    let executable = seed.seal();
    let output = run_expecting_failure(&seed, &executable, "install claude-code");
    assert!(output.contains("not valid JSON"), "{output}");
    let output = run_expecting_success(&seed, &executable, "install claude-code --print");
    assert!(output.contains("\"serve\""), "{output}");
    assert_eq!(read_home_file(&seed, ".claude.json"), "{ broken");
}

#[test]
fn no_arguments_prints_help() {
    let output = run_expecting_success(&Seed::new(), DROPBAG, "");
    assert!(output.contains("Usage: dropbag"), "{output}");
}

#[test]
fn install_replaces_foreign_entry_only_with_force() {
    let foreign_entry = json!({"command": "seed/dropbag.toml", "args": ["serve"]});
    let foreign_config = json!({"mcpServers": {"test": foreign_entry}}).to_string();
    let seed = Seed::new().with_file("../.claude.json", &foreign_config);
    let executable = seed.seal();

    let output = run_expecting_failure(&seed, &executable, "install claude-code");
    assert!(output.contains("--force"), "{output}");
    assert_eq!(read_home_file(&seed, ".claude.json"), foreign_config);
    run_expecting_success(&seed, &executable, "install claude-code --force");
    // The entry is now this executable's own.
    run_expecting_success(&seed, &executable, "install claude-code");
}

#[test]
fn sample_is_installed_only_with_sample_flag() {
    let seed = Seed::new();
    let output = run_expecting_failure(&seed, DROPBAG, "install cursor");
    assert!(output.contains("--sample"), "{output}");
    run_expecting_success(&seed, DROPBAG, "install cursor --sample");
}
