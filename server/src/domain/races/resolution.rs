//! The result of resolving a query.

use super::edition::Edition;

#[derive(Debug)]
pub struct Resolution {
    pub outcome: Outcome,
    /// The one match, or the candidates, or the nearest races if nothing matches.
    pub editions: Vec<Edition>,
    /// For a query about the athlete's own races: the goals that name no race, or several.
    pub unresolved_goals: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Unique(Basis),
    Ambiguous(Basis),
    None(Mismatch),
}

/// How the races were selected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Name,
    CorrectedName,
    /// From the goals and the races in the plan.
    Targets,
    /// From the athlete's own race files, since there is no upcoming goal or planned race.
    RaceList,
}

/// The part of the query that no race satisfies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mismatch {
    Name,
    Year(i32),
    /// The event exists, but no one edition has the month, day, town, sport and distance.
    Edition,
    FullMarathon,
    /// No goal or planned race matches.
    Targets,
    NoUpcomingRace,
}

impl Resolution {
    pub fn new(outcome: Outcome, editions: Vec<Edition>) -> Self {
        Self {
            outcome,
            editions,
            unresolved_goals: Vec::new(),
        }
    }

    /// `editions` must not be empty.
    pub fn from_matches(basis: Basis, editions: Vec<Edition>) -> Self {
        match editions.len() {
            1 => Self::new(Outcome::Unique(basis), editions),
            _ => Self::new(Outcome::Ambiguous(basis), editions),
        }
    }

    pub fn get_unique(&self) -> Option<&Edition> {
        match self.outcome {
            Outcome::Unique(_) => self.editions.first(),
            _ => None,
        }
    }

    pub fn into_unique(mut self) -> Option<Edition> {
        self.get_unique()?;
        self.editions.pop()
    }

    pub fn has_match(&self) -> bool {
        !matches!(self.outcome, Outcome::None(_))
    }
}
