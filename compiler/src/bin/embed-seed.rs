//! Calls `embed_seed` with every reader. dropbag's build script runs this only for a seed that needs them.

use std::{env, io};

fn main() -> io::Result<()> {
    let seed = env::args_os()
        .nth(1)
        .ok_or(io::Error::other("usage: embed-seed SEED"))?;
    dropbag_compiler::embed_seed(seed)?;
    Ok(())
}
