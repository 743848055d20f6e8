//! Each test compiles a seed's files, and compares the log that they give.

mod account_exports;
mod archives;
mod hand_kept_tables;
mod json_lists;
mod merging;
mod mutations;
mod recordings;
mod scenario;
mod table_inference;
mod vendor_tables;
