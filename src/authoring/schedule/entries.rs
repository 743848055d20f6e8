//! The text of each scheduler's entry. Every entry runs `dropbag schedule run JOB_FILE`, and contains no secret.

use anyhow::{Result, ensure};
use chrono::{NaiveTime, Timelike};
use maud::html;

pub struct Entry {
    /// The entry's name in the scheduler, such as `dropbag-coach`.
    pub id: String,
    pub start_time: NaiveTime,
    pub executable: String,
    pub job_path: String,
}

impl Entry {
    fn list_arguments(&self) -> [&str; 4] {
        [&self.executable, "schedule", "run", &self.job_path]
    }

    pub fn format_systemd_service(&self) -> String {
        let command = self.list_arguments().map(quote_systemd_argument).join(" ");
        // The prefix `:` disables the substitution of environment variables.
        format!(
            "[Unit]\nDescription=Daily rebuild ({})\n\n[Service]\nType=oneshot\nExecStart=:{command}\n",
            self.id
        )
    }

    /// `Persistent` runs a job that was missed while the computer was off.
    pub fn format_systemd_timer(&self) -> String {
        let time = self.start_time.format("%H:%M");
        format!(
            "[Timer]\nOnCalendar=*-*-* {time}\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n"
        )
    }

    /// Returns `crontab` with this entry in place of any earlier version of it.
    pub fn add_to_crontab(&self, crontab: &str) -> Result<String> {
        // cron treats an unescaped `%` as a line feed.
        let command = shlex::try_join(self.list_arguments())?.replace('%', r"\%");
        ensure!(
            !command.contains(r"\\"),
            "cron cannot run a path that contains a backslash: {command}"
        );
        let schedule = self.start_time.format("%-M %-H * * *");
        Ok(format!(
            "{}{schedule} {command} # {}\n",
            self.remove_from_crontab(crontab),
            self.id
        ))
    }

    pub fn remove_from_crontab(&self, crontab: &str) -> String {
        let marker = format!(" # {}", self.id);
        let mut remaining_text = String::new();
        for line in crontab.lines() {
            if !line.ends_with(&marker) {
                remaining_text.extend([line, "\n"]);
            }
        }
        remaining_text
    }

    pub fn format_launchd_plist(&self) -> String {
        let plist = html! {
            plist version="1.0" {
                dict {
                    key { "Label" }
                    string { (self.id) }
                    key { "ProgramArguments" }
                    array { @for argument in self.list_arguments() { string { (argument) } } }
                    key { "StartCalendarInterval" }
                    dict {
                        key { "Hour" }
                        integer { (self.start_time.hour()) }
                        key { "Minute" }
                        integer { (self.start_time.minute()) }
                    }
                }
            }
        };
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n",
            plist.into_string()
        )
    }

    /// The flags of `schtasks` cannot allow a late start, or a start on battery power; a task definition can.
    pub fn format_windows_task(&self) -> String {
        let task = html! {
            Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task" {
                Triggers {
                    CalendarTrigger {
                        StartBoundary { "2020-01-01T" (self.start_time.format("%H:%M:00")) }
                        ScheduleByDay { DaysInterval { "1" } }
                    }
                }
                Settings {
                    DisallowStartIfOnBatteries { "false" }
                    StopIfGoingOnBatteries { "false" }
                    StartWhenAvailable { "true" }
                }
                Actions {
                    Exec {
                        Command { "\"" (self.executable) "\"" }
                        Arguments { "schedule run \"" (self.job_path) "\"" }
                    }
                }
            }
        };
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-16\"?>\n{}\n",
            task.into_string()
        )
    }
}

fn quote_systemd_argument(argument: &str) -> String {
    let escaped = argument
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('%', "%%");
    format!("\"{escaped}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_entry() -> Entry {
        Entry {
            id: "dropbag-coach".to_owned(),
            start_time: NaiveTime::from_hms_opt(5, 7, 0).unwrap(),
            executable: "/R&D tools/dropbag".to_owned(),
            job_path: "/100% $USER/coach.json".to_owned(),
        }
    }

    #[test]
    fn entries_escape_paths_for_each_scheduler() {
        let entry = create_entry();
        let texts = [
            entry.format_systemd_service(),
            entry.format_systemd_timer(),
            entry.add_to_crontab("").unwrap(),
            entry.format_launchd_plist(),
            entry.format_windows_task(),
        ];
        insta::assert_snapshot!(texts.join("\n"));
    }

    #[test]
    fn crontab_keeps_other_lines() {
        let entry = create_entry();
        let original = "MAILTO=\"\"\n0 1 * * * backup # dropbag-coach-2\n";
        let installed = entry.add_to_crontab(original).unwrap();
        assert_eq!(entry.add_to_crontab(&installed).unwrap(), installed);
        assert_eq!(entry.remove_from_crontab(&installed), original);
    }
}
