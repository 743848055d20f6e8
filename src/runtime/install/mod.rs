//! `dropbag install`: registers this executable with an MCP client.

mod client;
mod edit;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use dropbag_server::Server;

use self::client::{Client, ConfigFormat};
use self::edit::ServerEntry;
use crate::host::Host;
use crate::output::print_line;
use crate::private_file::{self, Access};
use crate::runtime::sample;
use crate::seal;

#[derive(clap::Args)]
pub struct Arguments {
    client: Client,
    /// Register in the current directory's configuration, and not the user's
    #[arg(long, conflicts_with = "config")]
    project: bool,
    /// Edit this configuration file, and not the client's default one
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Register under this name, and not the seed's
    #[arg(long)]
    name: Option<String>,
    /// Print the entry, and change no file
    #[arg(long)]
    print: bool,
    /// Register the built-in sample data
    #[arg(long)]
    sample: bool,
    /// Replace another program's entry of the same name
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: Arguments, server: &Server) -> Result<ExitCode> {
    ensure!(
        arguments.sample || arguments.print || !sample::is_built_in_sample(server),
        "this executable contains only the sample. To install your own data, run `dropbag build DIR -o FILE` and then \
         `FILE install CLIENT`; to try the sample, add --sample"
    );
    let executable = env::current_exe().context("cannot find this executable")?;
    let entry = ServerEntry {
        name: arguments
            .name
            .as_deref()
            .unwrap_or(&server.get_profile().name),
        command: executable
            .to_str()
            .context("this executable's path is not valid Unicode; move it")?,
        force: arguments.force,
        is_dropbag_command: |command| seal::is_dropbag_executable(Path::new(command)),
    };
    let format = arguments.client.get_config_format();
    if arguments.print {
        print_line(entry.add_to_config("", format)?.trim_end())?;
        return Ok(ExitCode::SUCCESS);
    }

    let path = match arguments.config {
        Some(path) => path,
        None if arguments.project => arguments.client.get_project_config_path()?,
        None => arguments.client.get_user_config_path(&Host::detect()?),
    };
    update_config_file(&path, &entry, format).with_context(|| {
        format!(
            "{} was not changed (--print shows the entry to add)",
            path.display()
        )
    })?;
    print_line(format_args!(
        "Registered `{}` in {}. Restart the client to use it.",
        entry.name,
        path.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn update_config_file(path: &Path, entry: &ServerEntry, format: ConfigFormat) -> Result<()> {
    let old_text = match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        result => result?,
    };
    let new_text = entry.add_to_config(&old_text, format)?;
    private_file::replace_file(path, new_text.as_bytes(), Access::Unchanged)
}
