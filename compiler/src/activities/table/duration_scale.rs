//! Selects the meaning of a duration such as "45" or "1:06". The candidates are a factor of 60 apart, so at most one
//! gives a possible speed.

use std::ops::RangeInclusive;

use dropbag_values::sport::Sport;

use crate::exports::column::Column;

/// The seconds that most activities take.
const TYPICAL_SECONDS: RangeInclusive<f64> = 300.0..=17_999.0;
/// The ratio of one activity's timer, moving and elapsed times, at most.
const MAX_REFERENCE_RATIO: f64 = 7.0;

/// One meaning of a cell: its number, or its clock value in seconds, times `factor`.
#[derive(Clone, Copy, PartialEq)]
pub struct Scale {
    pub factor: f64,
    pub name: &'static str,
}

const SECONDS: Scale = Scale {
    factor: 1.0,
    name: "seconds",
};
const MINUTES_SECONDS: Scale = Scale {
    factor: 1.0,
    name: "m:ss",
};
pub const HOURS_MINUTES: Scale = Scale {
    factor: 60.0,
    name: "h:mm",
};
pub const FULL_CLOCK: Scale = Scale {
    factor: 1.0,
    name: "h:mm:ss",
};

/// The syntax of a cell. In a tie, the first of its scales is selected.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Number,
    TwoParts,
    /// "47:30:00", which a spreadsheet makes of 47:30.
    ThreePartsZeroSeconds,
    Unambiguous,
}

impl Syntax {
    pub const ALL: [Self; 4] = [
        Self::Number,
        Self::TwoParts,
        Self::ThreePartsZeroSeconds,
        Self::Unambiguous,
    ];

    fn list_scales(self) -> &'static [Scale] {
        match self {
            Self::Number => &[
                SECONDS,
                Scale {
                    factor: 60.0,
                    name: "minutes",
                },
                Scale {
                    factor: 3600.0,
                    name: "hours",
                },
                Scale {
                    factor: 0.001,
                    name: "milliseconds",
                },
                Scale {
                    factor: 86_400.0,
                    name: "days",
                },
            ],
            Self::TwoParts => &[MINUTES_SECONDS, HOURS_MINUTES],
            Self::ThreePartsZeroSeconds => &[
                FULL_CLOCK,
                Scale {
                    factor: 1.0 / 60.0,
                    name: "m:ss:00",
                },
            ],
            Self::Unambiguous => &[FULL_CLOCK],
        }
    }
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub syntax: Syntax,
    pub value: f64,
}

/// What the rest of a row says about its duration.
#[derive(Clone, Copy)]
pub struct RowEvidence {
    pub sport: Sport,
    /// It may be wrong by the factor between kilometres and miles.
    pub metres: Option<f64>,
}

pub struct Selection {
    pub syntax: Syntax,
    pub scale: Scale,
    /// A row may take another scale, if only that one fits it.
    is_flexible: bool,
    pub evidence: &'static str,
    pub cell_count: usize,
}

impl Selection {
    /// Returns the scale for `cell`, which has this selection's syntax.
    pub fn get_scale(&self, cell: Cell, check: Check) -> Scale {
        if self.is_flexible
            && check.is_plausible_duration(cell.value * self.scale.factor) == Some(false)
        {
            for scale in cell.syntax.list_scales() {
                if check.is_plausible_duration(cell.value * scale.factor) == Some(true) {
                    return *scale;
                }
            }
        }
        self.scale
    }
}

/// Tests a duration against the rest of its row.
#[derive(Clone, Copy)]
pub struct Check {
    pub evidence: RowEvidence,
    /// The row's moving or elapsed time, if it is unambiguous.
    pub reference_seconds: Option<f64>,
}

impl Check {
    /// Returns `None` if the row has no evidence.
    fn is_plausible_duration(self, seconds: f64) -> Option<bool> {
        if let Some(reference) = self.reference_seconds.filter(|&reference| reference > 0.0) {
            return Some(seconds.max(reference) / seconds.min(reference) <= MAX_REFERENCE_RATIO);
        }
        let metres = self.evidence.metres.filter(|&metres| metres > 0.0)?;
        Some(get_possible_speeds(self.evidence.sport).contains(&(metres / seconds)))
    }
}

/// Returns metres per second, with a margin for miles that are taken as kilometres.
pub fn get_possible_speeds(sport: Sport) -> RangeInclusive<f64> {
    match sport {
        Sport::Run => 0.7..=8.0,
        Sport::Ride => 1.2..=18.0,
        Sport::Swim => 0.15..=2.5,
        Sport::Walk => 0.15..=3.0,
        _ => 0.4..=18.0,
    }
}

/// Selects the scale that fits most of the `cells` that have `syntax`.
pub fn select_scale(column: &Column, syntax: Syntax, cells: &[(Cell, Check)]) -> Option<Selection> {
    let matching: Vec<_> = cells
        .iter()
        .filter(|(cell, _)| cell.syntax == syntax)
        .collect();
    let cell_count = matching.len();
    if cell_count == 0 {
        return None;
    }
    let build = |scale, is_flexible, evidence| {
        Some(Selection {
            syntax,
            scale,
            is_flexible,
            evidence,
            cell_count,
        })
    };
    if let Some(scale) = get_stated_scale(column, syntax) {
        return build(scale, false, "stated");
    }
    // One real duration in sixty has zero seconds.
    if syntax == Syntax::ThreePartsZeroSeconds && 5 * cell_count < cells.len() {
        return build(FULL_CLOCK, false, "");
    }
    let mut selected = syntax.list_scales()[0];
    let mut best_score = (0, 0);
    for scale in syntax.list_scales() {
        let mut score = (0, 0);
        for (cell, check) in &matching {
            let seconds = cell.value * scale.factor;
            score.0 += usize::from(check.is_plausible_duration(seconds) == Some(true));
            score.1 += usize::from(TYPICAL_SECONDS.contains(&seconds));
        }
        if score > best_score {
            (selected, best_score) = (*scale, score);
        }
    }
    let evidence = if best_score.0 > 0 {
        "the rest of each row shows"
    } else {
        "the numbers' size shows"
    };
    build(selected, syntax != Syntax::Number, evidence)
}

fn get_stated_scale(column: &Column, syntax: Syntax) -> Option<Scale> {
    let unit_seconds = column.unit.get_duration()?.seconds();
    match syntax {
        Syntax::Number => syntax
            .list_scales()
            .iter()
            .copied()
            .find(|scale| scale.factor == unit_seconds),
        Syntax::TwoParts if unit_seconds >= 3600.0 => Some(HOURS_MINUTES),
        Syntax::TwoParts => Some(MINUTES_SECONDS),
        _ => None,
    }
}
