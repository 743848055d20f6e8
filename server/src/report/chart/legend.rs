//! A chart's legend.

use maud::{Markup, Render, html};

/// A sample of a mark, with the CSS classes that style it.
#[derive(Clone, Copy)]
pub enum Swatch {
    Line(&'static str),
    Block(&'static str),
}

#[derive(Default)]
pub struct Legend(Vec<(Swatch, &'static str)>);

impl Legend {
    pub fn add(&mut self, swatch: Swatch, meaning: &'static str) {
        self.0.push((swatch, meaning));
    }
}

impl Render for Legend {
    fn render(&self) -> Markup {
        html! {
            ul.legend {
                @for (swatch, meaning) in &self.0 {
                    li { svg width="22" height="12" aria-hidden="true" { (swatch) } (meaning) }
                }
            }
        }
    }
}

impl Render for Swatch {
    fn render(&self) -> Markup {
        match self {
            Self::Line(class) => html! { polyline class=(class) points="1,6 21,6" {} },
            Self::Block(class) => {
                html! { rect class=(class) x="1" y="1" width="20" height="10" rx="2" {} }
            }
        }
    }
}
