fn main() -> std::io::Result<()> {
    dropbag_compiler::embed_seed("../oslo")?;
    Ok(())
}
