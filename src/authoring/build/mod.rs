//! `dropbag build`: compiles a seed, and seals its pack into a server executable.

mod bundle;
mod server_image;
mod watch;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use dropbag_compiler::Severity;

use self::server_image::ServerImage;
use super::compile::{self, DiagnosticCounts, SeedArguments};
use super::fetch;
use crate::output::{print_line, print_to_stderr};
use crate::private_file::{self, Access};
use crate::runtime::clock::Clock;
use crate::runtime::shell::quote_path;
use crate::seal::{self, System};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    seed: SeedArguments,
    /// The executable to write, or the sealed file to replace
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Run `fetch` first. If a source fails the build still happens, and the exit status is 3
    #[arg(long)]
    fetch: bool,
    /// Replace the output even if it is not a sealed file
    #[arg(long)]
    force: bool,
    /// The dropbag-server to seal into, which may be another system's
    #[arg(long, value_name = "FILE")]
    server: Option<PathBuf>,
    /// Write an MCP Bundle (.mcpb), which a client installs in one click
    #[arg(long)]
    bundle: bool,
    /// Keep running, and build again whenever the seed changes
    #[arg(long)]
    watch: bool,
}

pub fn run(arguments: &Arguments, clock: Clock) -> Result<ExitCode> {
    let server = ServerImage::load(arguments.server.as_deref())?;
    let output = get_output_path(arguments, server.system);
    if !arguments.force {
        ensure_output_replaceable(&output, arguments.bundle, &server)?;
    }

    let mut fetch_result = Ok(ExitCode::SUCCESS);
    if arguments.fetch {
        fetch_result = fetch::run(
            &fetch::Arguments {
                dir: arguments.seed.directory.clone(),
            },
            clock.get_time(),
        );
    }
    if arguments.watch {
        watch::run_on_each_change(&arguments.seed.directory, || {
            if let Err(error) = build_output(arguments, server.clone(), &output) {
                print_to_stderr(format_args!("error: {error:#}"));
            }
        });
    }
    build_output(arguments, server, &output)?;
    fetch_result
}

fn get_output_path(arguments: &Arguments, system: System) -> PathBuf {
    let output = &arguments.output;
    match output.extension() {
        None if arguments.bundle => output.with_extension("mcpb"),
        None if system == System::Windows => output.with_extension("exe"),
        _ => output.clone(),
    }
}

fn ensure_output_replaceable(output: &Path, is_bundle: bool, server: &ServerImage) -> Result<()> {
    if is_bundle {
        return private_file::ensure_replaceable(
            output,
            "a bundle that dropbag wrote",
            bundle::is_dropbag_bundle,
        );
    }
    let is_sealed_file =
        |path: &Path| !server.is_installed_file(path) && seal::is_dropbag_executable(path);
    private_file::ensure_replaceable(output, "a sealed file", is_sealed_file)
}

fn build_output(arguments: &Arguments, server: ServerImage, output: &Path) -> Result<()> {
    let compiled = compile::compile_seed(&arguments.seed.directory, !arguments.seed.no_cache)?;
    compile::print_diagnostics(&compiled, &[Severity::Error, Severity::Warning]);
    compile::print_summaries(&compiled);
    let counts = DiagnosticCounts::from_diagnostics(&compiled.diagnostics);
    let profile = compiled.profile.clone();
    let pack = compile::take_pack(compiled, arguments.seed.deny_warnings)?;

    let sealed = seal::seal_image(server.bytes, &pack)
        .with_context(|| format!("cannot seal into {}", server.path.display()))?;
    // A shell would search PATH for a bare name.
    let displayed_path = quote_path(
        &Path::new(".")
            .join(output)
            .components()
            .collect::<PathBuf>(),
    );
    let next_step = if arguments.bundle {
        let archive = bundle::write_bundle(&sealed, server.system, &profile)?;
        private_file::replace_file(output, &archive, Access::Data)?;
        "To install it, open the file with Claude Desktop, or another client that takes MCP Bundles.".to_owned()
    } else {
        private_file::replace_file(output, &sealed, Access::Executable)?;
        format!(
            "To register it with your assistant (`install --help` lists the others):\n  {displayed_path} install claude-code"
        )
    };
    // The file is written, so a closed pipe is not a failure.
    print_line(format_args!(
        "\n{next_step}\n\nSealed {displayed_path}: {counts}."
    ))
    .ok();
    Ok(())
}
