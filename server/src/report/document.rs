//! The two documents that contain cards: the report's page, and the MCP App's shell.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::render_hatch_pattern;
use super::components::{render_notes, render_user_text};
use crate::context::Context;

/// Makes the browser refuse to load or run anything.
const CONTENT_SECURITY_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub fn render_page(context: &Context, cards: &[Markup], attribution: Option<&str>) -> Markup {
    let head = html! {
        meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
        link rel="icon" href="data:,";
    };
    let body = html! {
        header.masthead {
            h1 { (render_user_text(&context.profile.name)) }
            p.muted {
                (context.now.format("%A %-d %B %Y, %H:%M"))
                @if let Some(note) = context.get_sample_note() { " · " (note) }
            }
        }
        main { @for card in cards { (card) } }
        footer { (render_notes([attribution])) }
    };
    // `dropbag report` recognises a file that it may overwrite by this title.
    let title = format!("{}: season report, {}", context.profile.name, context.today);
    render_document("page", &title, head, body)
}

/// The shell contains no data. Its script can request a call's view under `views_uri`.
pub fn render_shell(views_uri: &str) -> Markup {
    let body = html! {
        main data-views=(views_uri) data-version=(env!("CARGO_PKG_VERSION")) {}
        script { (PreEscaped(include_str!("shell.js"))) }
    };
    render_document("app", "dropbag", Markup::default(), body)
}

fn render_document(class: &str, title: &str, head: Markup, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" class=(class) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                (head)
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { (render_hatch_pattern()) (body) }
        }
    }
}
