//! Compiles a seed in a build script.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::build::Options;
use crate::diagnostic::Severity;
use crate::pipeline::compile;

/// Compiles the seed in `directory`, for `dropbag_server::include_pack!` to embed. Call it from `build.rs`.
///
/// Cargo shows the diagnostics, and runs the script again when the seed changes. Returns the path of the pack.
pub fn embed_seed(directory: impl AsRef<Path>) -> io::Result<PathBuf> {
    let directory = directory.as_ref();
    println!("cargo::rerun-if-changed={}", directory.display());
    let compiled = compile(directory, &Options::default());
    for diagnostic in &compiled.diagnostics {
        if diagnostic.severity != Severity::Note {
            for line in diagnostic.to_string().lines() {
                println!("cargo::warning={line}");
            }
        }
    }
    let Some(pack) = compiled.pack else {
        return Err(io::Error::other(format!(
            "the seed in {} has errors",
            directory.display()
        )));
    };

    #[expect(
        clippy::disallowed_methods,
        reason = "the output path does not affect the pack"
    )]
    let Some(output_directory) = env::var_os("OUT_DIR") else {
        return Err(io::Error::other(
            "OUT_DIR is not set; call embed_seed from a build script",
        ));
    };
    let path = Path::new(&output_directory).join("dropbag.pack");
    fs::write(&path, pack)?;
    Ok(path)
}
