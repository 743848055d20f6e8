//! Fitness, fatigue and form, day by day.

use chrono::{DateTime, Days, NaiveDate};
use dropbag_pack::PackError;
use dropbag_pack::activities::{Activity, MissingDataReason};
use dropbag_pack::athlete::AthleteProfile;
use dropbag_values::dates::DateRange;
use dropbag_values::time_zone::Tz;

use super::load_model::{LoadModel, LoadSource, Score, TypicalTraining};
use crate::domain::activities::heart_rate::HeartRateProfile;
use crate::store::activities::Log;

pub const FITNESS_DAYS: u16 = 42;
pub const FATIGUE_DAYS: u16 = 7;
/// Older training is under 0.02% of fitness, and says little about the athlete's current training.
pub const RECENT_DAYS: u16 = 365;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Recorded,
    /// Neither the log nor the plan gives the day's load. Fitness and fatigue are held level.
    Unknown,
    /// As it would be if the plan were followed.
    Projected,
}

#[derive(Debug, Clone, Copy)]
pub struct LoadDay {
    pub date: NaiveDate,
    pub basis: Basis,
    /// `None` on an unknown day.
    pub load: Option<f64>,
    /// At the end of the day, as `fatigue` is.
    pub fitness: f64,
    pub fatigue: f64,
    /// In the morning: the previous day's fitness less its fatigue.
    pub form: f64,
}

/// Consecutive days. The figures start from zero.
#[derive(Debug, Default)]
pub struct LoadSeries {
    days: Vec<LoadDay>,
    consecutive_unknown_count: u16,
}

impl LoadSeries {
    /// `date` follows the last day. A day without `load` is unknown, whatever `basis` is.
    pub fn push_day(&mut self, date: NaiveDate, basis: Basis, load: Option<f64>) {
        let (fitness, fatigue) = match self.days.last() {
            Some(day) if self.consecutive_unknown_count < RECENT_DAYS => (day.fitness, day.fatigue),
            _ => (0.0, 0.0),
        };
        let mut day = LoadDay {
            date,
            basis,
            load,
            fitness,
            fatigue,
            form: fitness - fatigue,
        };
        if let Some(load) = load {
            day.fitness += get_daily_weight(FITNESS_DAYS) * (load - fitness);
            day.fatigue += get_daily_weight(FATIGUE_DAYS) * (load - fatigue);
            self.consecutive_unknown_count = 0;
        } else {
            day.basis = Basis::Unknown;
            self.consecutive_unknown_count = self.consecutive_unknown_count.saturating_add(1);
        }
        self.days.push(day);
    }

    pub fn get_day(&self, date: NaiveDate) -> Option<&LoadDay> {
        self.get_days(DateRange::from_day(date)).first()
    }

    pub fn get_last_day(&self) -> Option<&LoadDay> {
        self.days.last()
    }

    pub fn get_days(&self, range: DateRange) -> &[LoadDay] {
        let end = self.days.partition_point(|day| day.date <= range.end);
        let start = self.days[..end].partition_point(|day| day.date < range.start);
        &self.days[start..end]
    }

    pub fn find_last_recorded_day(&self, latest_date: NaiveDate) -> Option<&LoadDay> {
        let days = self.get_days(DateRange {
            start: NaiveDate::MIN,
            end: latest_date,
        });
        days.iter().rfind(|day| day.basis == Basis::Recorded)
    }

    /// Counts the days of `basis` among the `day_count` days that end on `end`.
    pub fn count_days(&self, basis: Basis, end: NaiveDate, day_count: u16) -> usize {
        let start = end - Days::new(u64::from(day_count) - 1);
        count_basis(self.get_days(DateRange { start, end }), basis)
    }

    /// Returns the change in fitness over the seven days up to `date`, if all are recorded.
    pub fn get_weekly_ramp(&self, date: NaiveDate) -> Option<f64> {
        if self.count_days(Basis::Recorded, date, 7) < 7 {
            return None;
        }
        let earlier_fitness = self
            .get_day(date - Days::new(7))
            .map_or(0.0, |day| day.fitness);
        Some(self.get_day(date)?.fitness - earlier_fitness)
    }
}

pub fn count_basis(days: &[LoadDay], basis: Basis) -> usize {
    days.iter().filter(|day| day.basis == basis).count()
}

/// Returns one day's weight in an exponential average, as GoldenCheetah defines it.
#[inline]
fn get_daily_weight(time_constant_days: u16) -> f64 {
    1.0 - (-1.0 / f64::from(time_constant_days)).exp()
}

pub struct ScoredActivity<'a> {
    pub activity: &'a Activity<'static>,
    /// `None` if it has neither a time nor a distance.
    pub score: Option<Score>,
}

/// The load of the whole log. It never depends on the range of a request, so a day has one fitness.
pub struct LoadHistory<'a> {
    pub series: LoadSeries,
    pub activities: Vec<ScoredActivity<'a>>,
    pub heart_rate: HeartRateProfile,
    /// Over the log's last `RECENT_DAYS` days.
    pub recent_training: TypicalTraining,
    /// False if no activity has a measurable load, so that load is minutes.
    pub has_measured_load: bool,
}

impl<'a> LoadHistory<'a> {
    /// Returns `None` if the log covers no date up to `now`.
    pub fn new(
        log: &'a Log,
        athlete: &AthleteProfile,
        now: DateTime<Tz>,
    ) -> Result<Option<Self>, PackError> {
        let today = now.date_naive();
        let Some(log_range) = log.get_date_range(today) else {
            return Ok(None);
        };
        let activities = log.list_activities(log_range, now)?;
        let heart_rate = HeartRateProfile::new(athlete, log.get_observed_max_hr());
        let model = LoadModel::new(athlete, heart_rate, &activities);
        let recent_start = log_range.end - Days::new(RECENT_DAYS.into());

        let mut typical_training = TypicalTraining::default();
        let mut recent_training = TypicalTraining::default();
        let mut scored_activities = Vec::with_capacity(activities.len());
        for activity in activities {
            let score = model.measure_load(activity);
            typical_training.add_activity(activity, score);
            if activity.get_date() >= recent_start {
                recent_training.add_activity(activity, score);
            }
            scored_activities.push(ScoredActivity { activity, score });
        }
        for scored in &mut scored_activities {
            if scored.score.is_none() {
                scored.score = estimate_score(&typical_training, scored.activity);
            }
        }
        Ok(Some(Self {
            series: build_series(log, log_range, &scored_activities, today),
            activities: scored_activities,
            heart_rate,
            recent_training,
            has_measured_load: typical_training.has_measured_load(),
        }))
    }

    pub fn get_activities(&self, range: DateRange) -> &[ScoredActivity<'a>] {
        let end = self
            .activities
            .partition_point(|scored| scored.activity.get_date() <= range.end);
        let start = self.activities[..end]
            .partition_point(|scored| scored.activity.get_date() < range.start);
        &self.activities[start..end]
    }
}

fn estimate_score(typical_training: &TypicalTraining, activity: &Activity) -> Option<Score> {
    let metrics = &activity.metrics;
    let load =
        typical_training.estimate_load(Some(activity.sport), metrics.duration, metrics.distance)?;
    Some(Score {
        load,
        source: LoadSource::Estimate,
    })
}

fn build_series(
    log: &Log,
    log_range: DateRange,
    activities: &[ScoredActivity],
    today: NaiveDate,
) -> LoadSeries {
    let mut series = LoadSeries::default();
    let mut remaining = activities.iter().peekable();
    for date in log_range.iter_days() {
        let mut load = Some(0.0);
        let mut has_activity = false;
        while let Some(scored) = remaining.next_if(|scored| scored.activity.get_date() == date) {
            has_activity = true;
            load = match (load, scored.score) {
                (Some(load), Some(score)) => Some(load + score.load),
                _ => None,
            };
        }
        let is_known = match log.get_missing_data_reason(None, date, today) {
            None => true,
            Some(MissingDataReason::LastDay | MissingDataReason::DayNotOver) => has_activity,
            Some(_) => false,
        };
        // Today, if still empty, is left for the plan to fill.
        if is_known {
            series.push_day(date, Basis::Recorded, load);
        } else if date < today {
            series.push_day(date, Basis::Unknown, None);
        }
    }
    series
}
