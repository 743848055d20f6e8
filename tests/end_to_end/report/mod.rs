//! `dropbag report`, and its views as an MCP App. Today is Sunday 18 April 2027. `tests/browser`
//! checks layout and interaction.

mod app;
mod html;
mod page;
