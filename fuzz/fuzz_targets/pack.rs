//! The sample's pack, with some bytes changed and its end cut off.

#![no_main]

use dropbag_fuzz::{SAMPLE, call_every_tool};

libfuzzer_sys::fuzz_target!(|damage: (u8, Vec<(u32, u8)>)| {
    let (removed_count, changes) = damage;
    let mut pack = SAMPLE.clone();
    for (position, byte) in changes {
        pack[position as usize % SAMPLE.len()] = byte;
    }
    pack.truncate(SAMPLE.len() - usize::from(removed_count.saturating_sub(200)));
    call_every_tool(pack);
});
