//! Compiles `seed/`, or `$DROPBAG_SEED`, into the pack that is built into `dropbag`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use dropbag_pack::Pack;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

/// The compiler's output depends on these, so each version of them has its own cache.
const COMPILER_INPUTS: [&str; 4] = ["Cargo.lock", "compiler/src", "pack/src", "values/src"];
/// This script's copy of the compiler has no readers for these, as they are slow to compile. A zip may contain them.
const OPTIONAL_EXTENSIONS: [&str; 7] = ["epub", "ods", "pdf", "xls", "xlsm", "xlsx", "zip"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=DROPBAG_SEED");
    let custom_seed = env::var_os("DROPBAG_SEED");
    let seed = PathBuf::from(custom_seed.clone().unwrap_or("seed".into()));
    let output_directory = PathBuf::from(env::var("OUT_DIR")?);
    if needs_optional_readers(&seed) {
        embed_with_all_readers(&seed, &output_directory)?;
    } else {
        dropbag_compiler::embed_seed(&seed)?;
    }
    if custom_seed.is_none() {
        let pack = Pack::open(fs::read(output_directory.join("dropbag.pack"))?.leak())?;
        let fingerprint = pack.get_fingerprint();
        println!("cargo::rustc-env=DROPBAG_SAMPLE_FINGERPRINT={fingerprint}");
    }

    let compiler_hash = hash_compiler_inputs()?;
    println!("cargo::rustc-env=DROPBAG_COMPILER_HASH={compiler_hash:016x}");

    // Sealing adds a load command to a Mach-O header, which has little spare room by default.
    if env::var("CARGO_CFG_TARGET_OS")? == "macos" {
        println!("cargo::rustc-link-arg-bins=-Wl,-headerpad,0x1000");
    }
    Ok(())
}

fn needs_optional_readers(seed: &Path) -> bool {
    for entry in WalkDir::new(seed).follow_links(true).into_iter().flatten() {
        let extension = entry.path().extension().unwrap_or_default();
        if OPTIONAL_EXTENSIONS.contains(&extension.to_string_lossy().to_lowercase().as_str()) {
            return true;
        }
    }
    false
}

/// Builds and runs the whole compiler. Its standard output is this script's, so cargo reads its instructions.
fn embed_with_all_readers(seed: &Path, output_directory: &Path) -> Result<(), Box<dyn Error>> {
    // The cargo that runs this script holds the lock on its own directories.
    let build_directory = output_directory.join("compiler");
    let status = Command::new(env::var("CARGO")?)
        .args([
            "run",
            "--locked",
            "--package",
            "dropbag-compiler",
            "--features",
            "embed-seed",
        ])
        .args(["--target", &env::var("HOST")?, "--"])
        .arg(seed)
        .env("CARGO_TARGET_DIR", &build_directory)
        .env("CARGO_BUILD_BUILD_DIR", &build_directory)
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .status()?;
    if !status.success() {
        return Err(format!("compiling {} failed: {status}", seed.display()).into());
    }
    Ok(())
}

fn hash_compiler_inputs() -> Result<u64, Box<dyn Error>> {
    let mut hasher = Xxh3::new();
    for input in COMPILER_INPUTS {
        println!("cargo::rerun-if-changed={input}");
        for entry in WalkDir::new(input).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.update(&fs::read(entry.path())?);
            }
        }
    }
    Ok(hasher.digest())
}
