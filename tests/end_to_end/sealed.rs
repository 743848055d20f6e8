//! A sealed file's promises: reproducible bytes, only its own data, no data loss, and no IO.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use memchr::memmem;

use crate::client::Client;
use crate::seed::{DROPBAG, DROPBAG_SERVER, Seed, run_command};

/// `home_name` is packed as plain text.
fn create_named_seed(home_name: &str) -> Seed {
    Seed::new().with_settings(&format!("name = \"{home_name}\""))
}

fn read_contents(seed: &Seed, executable: &Path) -> String {
    Client::start(&mut seed.create_command(executable)).read_resource("dropbag://contents")
}

/// Runs `command` with the arguments of a build, and returns the sealed file.
fn build_with(command: &mut Command, seed: &Seed, options: &[&str]) -> Vec<u8> {
    let (succeeded, output) =
        run_command(command.args(["build", "seed", "-o", "other"]).args(options));
    assert!(succeeded, "{output}");
    fs::read(seed.home().join("other")).unwrap()
}

fn build_without_cache(seed: &Seed) -> Vec<u8> {
    build_with(&mut seed.create_command(DROPBAG), seed, &["--no-cache"])
}

fn contains_text(bytes: &[u8], text: &str) -> bool {
    memmem::find(bytes, text.as_bytes()).is_some()
}

#[test]
fn bytes_do_not_depend_on_directory_environment_or_line_endings() {
    let original = Seed::from_project("seed");
    let copy = Seed::from_project("seed");
    for path in copy.list_files() {
        if let Ok(text) = fs::read_to_string(&path) {
            fs::write(path, text.replace("\r\n", "\n").replace('\n', "\r\n")).unwrap();
        }
    }
    let mut command = copy.create_command(DROPBAG);
    command.envs([
        ("TZ", "Asia/Tokyo"),
        ("LC_ALL", "tr_TR.UTF-8"),
        ("RAYON_NUM_THREADS", "5"),
    ]);
    command.env("DROPBAG_NOW", "2031-01-01T00:00:00Z");
    assert!(build_with(&mut command, &copy, &[]) == fs::read(original.seal()).unwrap());
}

#[test]
fn cache_does_not_change_the_bytes() {
    let seed = Seed::from_project("seed");
    seed.seal();
    assert!(
        fs::read(seed.seal()).unwrap() == build_without_cache(&seed),
        "with a full cache"
    );

    let seed = seed.with_settings("[books.shorthand]\nLSD = 'long run'");
    let expected = build_without_cache(&seed);
    assert!(
        fs::read(seed.seal()).unwrap() == expected,
        "with other settings"
    );

    let mut damaged_count = 0;
    for entry in walkdir::WalkDir::new(seed.home()).into_iter().flatten() {
        if entry.file_type().is_file() && entry.path().to_string_lossy().contains("compiler-") {
            let mut bytes = fs::read(entry.path()).unwrap();
            bytes[10] ^= 1;
            fs::write(entry.path(), bytes).unwrap();
            damaged_count += 1;
        }
    }
    assert!(damaged_count >= 3);
    assert!(
        fs::read(seed.seal()).unwrap() == expected,
        "with a damaged cache"
    );
}

#[test]
fn sealed_file_has_no_compiler_or_network_client() {
    let seed = Seed::new();
    let sealed = fs::read(seed.seal()).unwrap();
    let authoring = fs::read(DROPBAG).unwrap();
    for text in ["sync conflict copy", "api.open-meteo.com", "Horribly Hilly"] {
        assert!(
            contains_text(&authoring, text) && !contains_text(&sealed, text),
            "{text}"
        );
    }
}

#[test]
fn sealing_into_dropbag_erases_its_built_in_pack() {
    let seed = create_named_seed("Juniper Lane");
    let sealed = build_with(
        &mut seed.create_command(DROPBAG),
        &seed,
        &["--server", DROPBAG],
    );
    assert!(contains_text(&sealed, "Juniper Lane") && !contains_text(&sealed, "Horribly Hilly"));
    assert_eq!(
        read_contents(&seed, &seed.home().join("other")),
        read_contents(&seed, &seed.seal())
    );
}

#[test]
fn packed_names_have_no_email_address_or_unused_file() {
    let seed = Seed::new()
        .with_file(
            "books/runner@example.org_notes.md",
            "# Notes\n\nAn easy run is one at which you can talk.",
        )
        .with_file(
            "races/runner@example.org_races.csv",
            "name,sport,date,source_url\nLake Run,run,2027-06-05,https://example.org",
        )
        .with_file(
            "activities/runner@example.org_1.csv",
            "Activity Type,Date,Title,Distance,Time\nRunning,2027-04-14 06:00:00,A,8,00:40:00",
        )
        .with_file("activities/tax return.pdf", "")
        .with_file("activities/tax return.json", "{}");
    let sealed = fs::read(seed.seal()).unwrap();
    for text in [
        "runner@example",
        "runner-example",
        "runner_example",
        "tax return",
    ] {
        assert!(!contains_text(&sealed, text), "{text}");
    }
}

#[test]
fn invalid_seed_leaves_the_previous_file() {
    let seed = Seed::new();
    let previous = fs::read(seed.seal()).unwrap();
    let seed = seed.with_file("dropbag.toml", "name = ");
    let (succeeded, output) = seed.run(&["build", "seed", "-o", "sealed"]);
    assert!(!succeeded && output.contains("cannot be built"), "{output}");
    assert!(fs::read(seed.home().join("sealed")).unwrap() == previous);
}

#[test]
fn output_of_another_kind_is_replaced_only_with_force() {
    for command in [
        &["build", "seed"][..],
        &["build", "seed", "--bundle"],
        &["report"],
    ] {
        let seed = Seed::new().with_file("../diary.md", "My diary");
        let arguments = [command, &["-o", "diary.md"]].concat();
        let (succeeded, output) = seed.run(&arguments);
        assert!(!succeeded && output.contains("--force"), "{output}");
        assert_eq!(
            fs::read_to_string(seed.home().join("diary.md")).unwrap(),
            "My diary"
        );

        assert!(
            seed.run(&[&arguments, &["--force"][..]].concat()).0,
            "{command:?}"
        );
        assert!(
            seed.run(&arguments).0,
            "{command:?} must replace its own output"
        );
    }
}

#[test]
fn build_succeeds_if_its_output_streams_are_closed() {
    let seed = Seed::new().with_file("stray.txt", "");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = seed.create_command(DROPBAG);
    command
        .args(["build", "seed", "-o", "sealed"])
        .stderr(writer.try_clone().unwrap())
        .stdout(writer);
    assert!(command.status().unwrap().success());
    assert!(seed.home().join("sealed").exists());
}

#[test]
fn rebuild_does_not_affect_a_running_server() {
    let seed = Seed::new();
    let mut running = seed.serve();
    let seed = seed.with_imperial_units();
    assert!(read_contents(&seed, &seed.seal()).contains("imperial"));
    assert!(
        running
            .read_resource("dropbag://contents")
            .contains("metric")
    );
}

#[test]
fn watch_rebuilds_after_a_change() {
    use std::io::{BufRead, BufReader};

    let seed = Seed::new();
    let mut command = seed.create_command(DROPBAG);
    let mut process = command
        .args(["build", "seed", "-o", "sealed", "--watch"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("Sealed")));
    let seed = seed.with_imperial_units();
    assert!(lines.any(|line| line.unwrap().starts_with("Sealed")));
    process.kill().unwrap();
    process.wait().unwrap();
    assert!(read_contents(&seed, &seed.home().join("sealed")).contains("imperial"));
}

#[test]
fn unsealed_server_says_how_to_seal_it() {
    let (succeeded, output) =
        run_command(Seed::new().create_command(DROPBAG_SERVER).arg("find-races"));
    assert!(
        !succeeded && output.contains("dropbag build SEED"),
        "{output}"
    );
}

#[cfg(target_os = "linux")]
mod linux {
    use std::io::{BufRead, BufReader, Write};
    use std::os::fd::OwnedFd;
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::net::UnixStream;

    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    use serde_json::json;

    use super::*;

    fn count_seccomp_filters(process_id: u32) -> usize {
        let status = fs::read_to_string(format!("/proc/{process_id}/status")).unwrap();
        let count = status
            .lines()
            .find_map(|line| line.strip_prefix("Seccomp_filters:"));
        count.unwrap().trim().parse().unwrap()
    }

    /// Runs `inspect` on an executable with the content `bytes`, which must fail, and returns its message.
    fn inspect_damaged_file(seed: &Seed, bytes: &[u8]) -> String {
        // A child process writes the executable. If this process did, another test that forked meanwhile would hold it
        // open for writing, and it could not be run.
        fs::write(seed.home().join("bytes"), bytes).unwrap();
        assert!(
            run_command(
                Command::new("install")
                    .current_dir(seed.home())
                    .args(["bytes", "damaged"])
            )
            .0
        );
        let output = seed
            .create_command(seed.home().join("damaged"))
            .arg("inspect")
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    }

    #[test]
    fn sealed_file_has_mode_0700() {
        let seed = Seed::new();
        assert_eq!(
            seed.seal().metadata().unwrap().permissions().mode() & 0o777,
            0o700
        );
    }

    #[test]
    fn damaged_or_truncated_file_gives_an_error() {
        let seed = Seed::from_project("examples/oslo");
        let original = fs::read(seed.seal()).unwrap();
        let pack_offset = memmem::rfind(&original, b"DROPBAG\0").unwrap();
        // In the magic number, the table, the body and the trailer.
        for offset in [
            pack_offset,
            pack_offset + 80,
            original.len() - 100,
            original.len() - 1,
        ] {
            let mut bytes = original.clone();
            bytes[offset] ^= 0x40;
            assert!(
                inspect_damaged_file(&seed, &bytes).contains("damaged"),
                "{offset}"
            );
        }
        assert!(inspect_damaged_file(&seed, &original[..pack_offset + 500]).contains("truncation"));
    }

    #[test]
    fn full_disk_leaves_the_previous_file_and_no_temporary_file() {
        let seed = Seed::new();
        let previous = fs::read(seed.seal()).unwrap();
        let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" build seed --no-cache -o sealed";
        let (succeeded, output) =
            run_command(seed.create_command("/bin/sh").args(["-c", script, DROPBAG]));
        assert!(
            !succeeded && output.contains("cannot write sealed"),
            "{output}"
        );
        assert!(fs::read(seed.home().join("sealed")).unwrap() == previous);
        for entry in seed.home().read_dir().unwrap() {
            assert!(
                !entry
                    .unwrap()
                    .file_name()
                    .to_string_lossy()
                    .starts_with(".dropbag")
            );
        }
    }

    #[test]
    fn seccomp_filter_is_installed_over_pipes() {
        let client = Client::start_sample();
        assert_eq!(
            count_seccomp_filters(client.process.id()),
            count_seccomp_filters(std::process::id()) + 1
        );
    }

    #[test]
    fn seccomp_filter_is_installed_over_sockets() {
        let (mut client_socket, server_socket) = UnixStream::pair().unwrap();
        let [input, output] =
            [server_socket.try_clone().unwrap(), server_socket].map(OwnedFd::from);
        let mut server = Command::new(DROPBAG)
            .arg("serve")
            .stdin(input)
            .stdout(output)
            .spawn()
            .unwrap();
        writeln!(
            client_socket,
            "{}",
            json!({"jsonrpc": "2.0", "id": 1, "method": "ping"})
        )
        .unwrap();
        let response = BufReader::new(&client_socket)
            .lines()
            .next()
            .unwrap()
            .unwrap();
        assert!(response.contains("\"result\""));
        assert_eq!(
            count_seccomp_filters(server.id()),
            count_seccomp_filters(std::process::id()) + 1
        );
        drop(client_socket);
        assert!(server.wait().unwrap().success());
    }

    #[test]
    fn server_responds_if_seccomp_is_unavailable() {
        // Child processes inherit a thread's filter.
        let thread = std::thread::spawn(|| {
            let rules = [(libc::SYS_seccomp, vec![])].into();
            let not_implemented = SeccompAction::Errno(libc::ENOSYS as u32);
            let architecture = std::env::consts::ARCH.try_into().unwrap();
            let filter =
                SeccompFilter::new(rules, SeccompAction::Allow, not_implemented, architecture)
                    .unwrap();
            seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
            Client::start_sample().read_resource("dropbag://contents")
        });
        assert!(thread.join().unwrap().contains("dropbag-sample"));
    }
}
