//! The HTML that several cards share.

use std::fmt::Display;

use maud::{Markup, Render, html};

pub fn render_card(id: &str, title: impl Render, subtitle: impl Render, body: Markup) -> Markup {
    html! {
        section.card id=(id) {
            header { h2 { (title) } p.muted { (subtitle) } }
            (body)
        }
    }
}

/// Renders a headline figure, for a `dl.figures`.
pub fn render_figure(name: impl Render, value: impl Display, remark: impl Render) -> Markup {
    html! { div { dt { (name) } dd { b { (value) } small { (remark) } } } }
}

/// Renders a user's text as typed, in its own direction and without reordering its neighbours.
pub fn render_user_text(text: &str) -> Markup {
    html! { bdi { (text) } }
}

/// Renders a line of figures that wraps only between them.
pub fn render_figure_line(figures: &[String]) -> Markup {
    html! {
        small {
            @for (index, figure) in figures.iter().enumerate() {
                @if index > 0 { " · " }
                span.unbroken { (figure) }
            }
        }
    }
}

/// Renders the notes that are present as one paragraph.
pub fn render_notes<'a>(notes: impl IntoIterator<Item = Option<&'a str>>) -> Markup {
    html! { p.notes { @for note in notes.into_iter().flatten() { (render_prose(note)) " " } } }
}

/// Renders a sentence from a response, in which backticks mark commands and file names.
pub fn render_prose(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

pub fn render_table(headings: &[&str], rows: Markup) -> Markup {
    html! {
        table {
            thead { tr { @for heading in headings { th scope="col" { (heading) } } } }
            tbody { (rows) }
        }
    }
}
