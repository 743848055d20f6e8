//! With no arguments, queries the embedded seed in-process. With any, such as `serve`, acts as a sealed file.

use std::error::Error;
use std::process::ExitCode;

use serde_json::json;

static PACK: &[u8] = dropbag::include_pack!();

fn main() -> Result<ExitCode, Box<dyn Error>> {
    if std::env::args_os().len() > 1 {
        return Ok(dropbag::run_embedded(PACK));
    }
    let server = dropbag::Server::open(PACK)?;
    let now = "2027-08-01T10:00:00+02:00".parse()?;
    let response = server.call_tool("get_race", json!({"race": "fjord"}), now)?;
    println!(
        "{} is on {}",
        response["race"]["name"], response["race"]["date"]
    );
    Ok(ExitCode::SUCCESS)
}
