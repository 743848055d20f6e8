//! `dropbag schedule`, with shell scripts in place of the schedulers' programs.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use super::mock::{FEED_PATH, Mock, TOKEN};
use super::scenario::{capture_output, create_seed, start_services};
use crate::seed::{DROPBAG, Seed};

const RECORDING_SCRIPT: &str = "#!/bin/sh\necho \"${0##*/} $*\" >> \"$HOME/calls\"\n";
const CRONTAB_SCRIPT: &str = r#"#!/bin/sh
if [ "$1" = - ]; then /bin/cat > "$HOME/crontab"
elif [ -f "$HOME/crontab" ]; then /bin/cat "$HOME/crontab"
else echo "no crontab for test" >&2; exit 1
fi
"#;

/// `PATH` contains only the scripts, so no test can reach a real scheduler.
struct Fixture {
    seed: Seed,
    mock: Mock,
}

impl Fixture {
    fn new() -> Self {
        let fixture = Self {
            seed: create_seed("calendar = true"),
            mock: start_services(),
        };
        fs::create_dir(fixture.seed.home().join("bin")).unwrap();
        for program in ["systemctl", "launchctl", "schtasks"] {
            fixture.write_script(program, RECORDING_SCRIPT);
        }
        fixture.write_script("crontab", CRONTAB_SCRIPT);
        fixture.write_script("id", "#!/bin/sh\necho 501\n");
        fixture
    }

    fn write_script(&self, name: &str, text: &str) {
        let path = self.seed.home().join("bin").join(name);
        fs::write(&path, text).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o700)).unwrap();
    }

    fn create_command(&self, arguments: &str) -> Command {
        let mut command = self.mock.create_command(&self.seed);
        command
            .env("PATH", self.seed.home().join("bin"))
            .arg("schedule")
            .args(arguments.split_whitespace());
        command
    }

    fn run_schedule(&self, arguments: &str) -> String {
        let (status, output) = capture_output(&mut self.create_command(arguments));
        assert_eq!(status, 0, "{output}");
        output
    }

    fn install_job(&self, scheduler: &str) -> PathBuf {
        let output = self.run_schedule(&format!(
            "install seed -o sealed --at 6am --scheduler {scheduler}"
        ));
        assert!(!output.contains(TOKEN), "{output}");
        output
            .lines()
            .find_map(|line| line.strip_prefix("  job file: "))
            .unwrap()
            .into()
    }

    fn read_home_file(&self, name: &str) -> String {
        fs::read_to_string(self.seed.home().join(name)).unwrap()
    }
}

#[test]
fn job_fetches_with_saved_secrets_and_logs_its_output() {
    let fixture = Fixture::new();
    let job_path = fixture.install_job("cron");
    assert_eq!(
        job_path.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    let crontab = fixture.read_home_file("crontab");
    assert!(
        crontab.starts_with("0 6 * * * ") && !crontab.contains(TOKEN),
        "{crontab}"
    );

    let mut command = fixture.seed.create_command(DROPBAG);
    let (status, output) = capture_output(command.args(["schedule", "run"]).arg(job_path));
    assert_eq!(status, 0, "{output}");
    assert_eq!(fixture.mock.take_requests(FEED_PATH).len(), 1);
    assert!(fixture.seed.home().join("sealed").is_file());
    assert!(fixture.run_schedule("show").contains("1 fresh, none stale"));
}

#[test]
fn install_and_remove_call_each_scheduler() {
    let fixture = Fixture::new();
    for scheduler in ["systemd", "launchd", "task-scheduler"] {
        let job_path = fixture.install_job(scheduler);
        fixture.run_schedule("remove");
        assert_eq!(fs::read_dir(job_path.parent().unwrap()).unwrap().count(), 0);
    }
    let calls = fixture.read_home_file("calls");
    for expected_call in [
        "systemctl --user enable --now dropbag-test.timer",
        "systemctl --user disable --now dropbag-test.timer",
        "launchctl bootstrap gui/501 ",
        "launchctl bootout gui/501/dropbag-test",
        "schtasks /Create /F /TN dropbag-test /XML ",
        "schtasks /Delete /F /TN dropbag-test",
    ] {
        assert!(calls.contains(expected_call), "{calls}");
    }
}

#[test]
fn install_fails_without_required_secret() {
    let fixture = Fixture::new();
    let mut command = fixture.create_command("install seed -o sealed --scheduler cron");
    let (status, output) = capture_output(command.env_remove("DROPBAG_CALENDAR_URL"));
    assert!(
        status == 1 && output.contains("DROPBAG_CALENDAR_URL is not set"),
        "{output}"
    );
}

#[test]
fn unreadable_crontab_is_not_overwritten() {
    let fixture = Fixture::new();
    fixture.write_script(
        "crontab",
        &CRONTAB_SCRIPT.replace("no crontab for test", "permission denied"),
    );
    let (status, output) =
        capture_output(&mut fixture.create_command("install seed -o sealed --scheduler cron"));
    assert!(
        status == 1 && output.contains("permission denied"),
        "{output}"
    );
    assert!(!fixture.seed.home().join("crontab").exists());
}
