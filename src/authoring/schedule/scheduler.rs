//! Registers an entry with the system's scheduler, and removes it.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::entries::Entry;
use super::job::Scheduler;
use crate::host::{Host, OperatingSystem};
use crate::output::print_to_stderr;
use crate::private_file::{self, Access};

pub fn detect_scheduler(system: OperatingSystem) -> Scheduler {
    match system {
        // This is the test that sd_booted(3) documents.
        OperatingSystem::Linux if Path::new("/run/systemd/system").is_dir() => Scheduler::Systemd,
        OperatingSystem::Linux => Scheduler::Cron,
        OperatingSystem::MacOs => Scheduler::Launchd,
        OperatingSystem::Windows => Scheduler::TaskScheduler,
    }
}

pub fn register_entry(scheduler: Scheduler, entry: &Entry, host: &Host) -> Result<()> {
    let id = &entry.id;
    match scheduler {
        Scheduler::Systemd => {
            write_file(
                &get_unit_path(host, id, "service"),
                entry.format_systemd_service(),
            )?;
            write_file(
                &get_unit_path(host, id, "timer"),
                entry.format_systemd_timer(),
            )?;
            run_program("systemctl", &["--user", "daemon-reload"], "")?;
            run_program(
                "systemctl",
                &["--user", "enable", "--now", &format!("{id}.timer")],
                "",
            )?;
        }
        Scheduler::Cron => {
            run_program("crontab", &["-"], &entry.add_to_crontab(&read_crontab()?)?)?;
        }
        Scheduler::Launchd => {
            let path = get_plist_path(host, id);
            write_file(&path, entry.format_launchd_plist())?;
            run_program(
                "launchctl",
                &["bootstrap", &get_launchd_domain()?, &path.to_string_lossy()],
                "",
            )?;
        }
        Scheduler::TaskScheduler => {
            let path = get_task_path(entry);
            write_file(&path, encode_utf16_with_bom(&entry.format_windows_task()))?;
            run_program(
                "schtasks",
                &["/Create", "/F", "/TN", id, "/XML", &path.to_string_lossy()],
                "",
            )?;
        }
    }
    Ok(())
}

/// A scheduler's failure is a warning, because the user may have removed the entry there already.
pub fn unregister_entry(scheduler: Scheduler, entry: &Entry, host: &Host) -> Result<()> {
    let id = &entry.id;
    match scheduler {
        Scheduler::Systemd => {
            warn_on_error(run_program(
                "systemctl",
                &["--user", "disable", "--now", &format!("{id}.timer")],
                "",
            ));
            remove_file_if_exists(&get_unit_path(host, id, "timer"))?;
            remove_file_if_exists(&get_unit_path(host, id, "service"))
        }
        Scheduler::Cron => {
            run_program(
                "crontab",
                &["-"],
                &entry.remove_from_crontab(&read_crontab()?),
            )?;
            Ok(())
        }
        Scheduler::Launchd => {
            warn_on_error(run_program(
                "launchctl",
                &["bootout", &format!("{}/{id}", get_launchd_domain()?)],
                "",
            ));
            remove_file_if_exists(&get_plist_path(host, id))
        }
        Scheduler::TaskScheduler => {
            warn_on_error(run_program("schtasks", &["/Delete", "/F", "/TN", id], ""));
            remove_file_if_exists(&get_task_path(entry))
        }
    }
}

pub fn remove_file_if_exists(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove {}", path.display())),
    }
}

fn get_unit_path(host: &Host, id: &str, extension: &str) -> PathBuf {
    host.get_config_directory()
        .join(format!("systemd/user/{id}.{extension}"))
}

fn get_plist_path(host: &Host, id: &str) -> PathBuf {
    host.home_directory
        .join(format!("Library/LaunchAgents/{id}.plist"))
}

fn get_task_path(entry: &Entry) -> PathBuf {
    Path::new(&entry.job_path).with_extension("xml")
}

fn get_launchd_domain() -> Result<String> {
    Ok(format!("gui/{}", run_program("id", &["-u"], "")?.trim()))
}

/// Any failure other than a missing crontab is an error, so that the user's entries are never overwritten.
fn read_crontab() -> Result<String> {
    match run_program("crontab", &["-l"], "") {
        Err(error) if error.to_string().contains("no crontab for") => Ok(String::new()),
        result => result,
    }
}

fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    private_file::replace_file(path, content.as_ref(), Access::Data)
}

fn encode_utf16_with_bom(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

fn warn_on_error(result: Result<String>) {
    if let Err(error) = result {
        print_to_stderr(format_args!("warning: {error:#}"));
    }
}

/// Returns the program's standard output.
fn run_program(program: &str, arguments: &[&str], input: &str) -> Result<String> {
    let mut process = Command::new(program)
        .args(arguments)
        .env("LC_ALL", "C")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| {
            format!("cannot run {program}; install it, or pass another --scheduler")
        })?;
    if let Some(mut stdin) = process.stdin.take() {
        stdin.write_all(input.as_bytes())?;
    }
    let output = process.wait_with_output()?;
    let error_output = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "`{program} {}` failed: {}",
        arguments.join(" "),
        error_output.trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
