//! Any tool of the sample, with any arguments. The first byte picks the tool, and each line fills a parameter.

#![no_main]

use std::sync::LazyLock;

use dropbag_fuzz::{SAMPLE, create_context};
use dropbag_server::Server;

static SERVER: LazyLock<Server> =
    LazyLock::new(|| Server::open(&SAMPLE).expect("the sample opens"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, values)) = input.split_first() else {
        return;
    };
    let (tool, values) = (
        &SERVER.get_tools()[usize::from(choice) % SERVER.get_tools().len()],
        String::from_utf8_lossy(values),
    );
    let arguments = tool
        .get_parameters()
        .iter()
        .zip(values.split('\n'))
        .map(|(parameter, value)| (parameter.name.clone(), value.into()));
    if let Ok(response) = tool.call(&create_context(&SERVER), arguments.collect()) {
        assert!(!response.contains("\":null"), "{response}");
    }
});
