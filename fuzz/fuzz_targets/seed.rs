//! What the fuzz targets share: the sample's pack, and a call of every tool.

use std::path::Path;
use std::sync::LazyLock;

use dropbag_server::{Arguments, Context, Server};

pub static SAMPLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let seed = Path::new(env!("CARGO_MANIFEST_DIR")).join("../seed");
    dropbag_compiler::compile(&seed, &Default::default())
        .pack
        .expect("the sample builds")
});

pub fn create_context(server: &Server) -> Context<'_> {
    server.create_context("2027-01-02T15:00:00Z".parse().expect("a valid time"))
}

/// Opens `pack`, and calls each of its tools. An error is acceptable; a panic is not.
pub fn call_every_tool(pack: Vec<u8>) {
    let pack = Box::into_raw(pack.into_boxed_slice());
    // SAFETY: the server, and all that borrows from it, is dropped before the bytes are freed below.
    if let Ok(server) = Server::open(unsafe { &*pack }) {
        for tool in server.get_tools() {
            let mut arguments = Arguments::new();
            for parameter in tool.get_parameters() {
                let value = match parameter.name.as_str() {
                    "race" | "query" => "madtown half run",
                    "start_date" => "this month",
                    _ => continue,
                };
                arguments.insert(parameter.name.clone(), value.into());
            }
            tool.call(&create_context(&server), arguments).ok();
        }
    }
    // SAFETY: this came from `Box::into_raw` above, and nothing refers to it now.
    drop(unsafe { Box::from_raw(pack) });
}
