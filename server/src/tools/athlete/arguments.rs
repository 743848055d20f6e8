//! Arguments that the tools based on a prediction share.

use dropbag_pack::athlete::{Finish, Route};
use dropbag_pack::races::Course;
use dropbag_pack::weather::Reading;
use dropbag_values::sport::Sport;
use dropbag_values::text::normalize_key;
use dropbag_values::units::{Dimension, Temperature};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::domain::athlete::history::History;
use crate::domain::athlete::scaling::can_extrapolate;
use crate::domain::races::edition::Edition;
use crate::domain::races::resolve::has_resolvable_races;
use crate::error::ToolError;
use crate::tools::races::argument::{MatchInfo, resolve_race_argument};

/// Allows for two values that were rounded on different scales.
const DEW_POINT_TOLERANCE_CELSIUS: f64 = 0.5;
const DISTANCE_EXAMPLES: &str = r#""10 km", "marathon" or "70.3""#;

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct RecentResultArguments {
    /// Of a race; default: the athlete's own
    recent_distance: Option<String>,
    /// h:mm:ss
    recent_time: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct TargetArguments {
    race: Option<String>,
    /// "10K", "marathon", "70.3"
    distance: Option<String>,
    /// With distance; default run
    sport: Option<String>,
}

/// What [`TargetArguments`] refer to.
pub enum Target {
    Race {
        edition: Box<Edition>,
        info: MatchInfo,
    },
    Distance(Route),
    /// No race matches, or several do.
    Unresolved(MatchInfo),
}

impl RecentResultArguments {
    /// Parses the result as a run, unless its distance names a triathlon.
    pub fn parse_result(&self, context: &Context) -> Result<Option<Finish>, ToolError> {
        self.parse_in_sport(context, None)
    }

    /// Parses the result as evidence for `route`, and fails if it cannot be.
    pub fn parse_result_for(
        &self,
        context: &Context,
        route: Option<Route>,
    ) -> Result<Option<Finish>, ToolError> {
        let Some(route) = route else {
            return self.parse_result(context);
        };
        let Some(result) = self.parse_for_sport(context, route.sport)? else {
            return Ok(None);
        };
        let is_triathlon_leg =
            route.sport == Sport::Triathlon && route.sport.get_legs().contains(&result.route.sport);
        if is_triathlon_leg || can_extrapolate(result.route, route) {
            return Ok(Some(result));
        }
        Err(ToolError::new(format!(
            "A {} cannot predict a {}; give recent_distance in the same sport, and for a run 1500 m or more.",
            context.format_quantity(result.route),
            context.format_quantity(route),
        )))
    }

    /// The result is in `sport`, unless its distance names a run.
    fn parse_for_sport(
        &self,
        context: &Context,
        sport: Sport,
    ) -> Result<Option<Finish>, ToolError> {
        if sport == Sport::Triathlon {
            // To a triathlete, a "half" in 5:30 is a 70.3, and a "half" in 1:45 is a run.
            return match self.parse_in_sport(context, Some(sport)) {
                Ok(Some(result)) if result.route.legs.is_some() => Ok(Some(result)),
                _ => self.parse_result(context),
            };
        }
        let distance = self.recent_distance.as_deref().unwrap_or_default();
        if sport == Sport::Run || normalize_key(distance).contains("marathon") {
            return self.parse_result(context);
        }
        self.parse_in_sport(context, Some(sport))
    }

    fn parse_in_sport(
        &self,
        context: &Context,
        sport: Option<Sport>,
    ) -> Result<Option<Finish>, ToolError> {
        match (&self.recent_distance, &self.recent_time) {
            (None, None) => Ok(None),
            (Some(distance), Some(time)) => {
                let route = Route::parse(distance, sport.map(Into::into), context.units)?;
                Ok(Some(Finish::parse(route, time)?))
            }
            _ => Err(ToolError::new(
                r#"Give both recent_distance and recent_time, like "10 km" and "0:47:30", or neither."#,
            )),
        }
    }
}

impl TargetArguments {
    pub fn resolve_target(&self, context: &Context) -> Result<Target, ToolError> {
        let parse_route = |distance| Route::parse(distance, self.sport.as_deref(), context.units);
        if let Some(query) = &self.race
            && has_resolvable_races(context.store)
        {
            let race_match = resolve_race_argument(context, query)?;
            if let Some(edition) = race_match.edition {
                let edition = select_distance(context, edition, self.distance.as_deref())?;
                return Ok(Target::Race {
                    edition: Box::new(edition),
                    info: race_match.info,
                });
            }
            // "marathon" matches many races, and is also a distance.
            return Ok(
                parse_route(query).map_or(Target::Unresolved(race_match.info), Target::Distance)
            );
        }
        match (&self.distance, &self.race) {
            (Some(distance), _) => Ok(Target::Distance(parse_route(distance)?)),
            (None, Some(query)) => match parse_route(query) {
                Ok(route) => Ok(Target::Distance(route)),
                Err(_) => Err(ToolError::new(format!(
                    "This pack holds no races; give distance, such as {DISTANCE_EXAMPLES}."
                ))),
            },
            (None, None) => Err(ToolError::new(format!(
                "Give a race, or a distance such as {DISTANCE_EXAMPLES}."
            ))),
        }
    }
}

/// Applies a `distance` argument to `edition`.
pub fn select_distance(
    context: &Context,
    edition: Edition,
    distance: Option<&str>,
) -> Result<Edition, ToolError> {
    let Some(distance) = distance else {
        return Ok(edition);
    };
    let course = Course::parse(distance, edition.get_sport(), context.units)?;
    Ok(edition.select_course(course))
}

pub fn load_history<'a>(
    context: &Context<'a>,
    supplied_result: Option<Finish>,
) -> Result<History<'a>, ToolError> {
    // A real result must not be mixed with the sample athlete's data.
    let history = if supplied_result.is_some() && context.profile.sample {
        History::new(context.today)
    } else {
        History::load(
            context.store.open_athlete()?,
            context.store.open_log()?,
            context.now,
        )?
    };
    Ok(History {
        supplied_result,
        ..history
    })
}

/// Parses `temperature` and `dew_point` arguments into a reading with no wind.
pub fn parse_temperatures(
    context: &Context,
    temperature: &str,
    dew_point: Option<&str>,
) -> Result<Reading, ToolError> {
    let units = context.profile.get_units(Dimension::Temperature);
    let mut reading = Reading {
        temperature: Temperature::parse(temperature, units)?,
        dew_point: None,
        wind: None,
    };
    if let Some(text) = dew_point {
        let dew_point = Temperature::parse(text, units)?;
        if dew_point.celsius() > reading.temperature.celsius() + DEW_POINT_TOLERANCE_CELSIUS {
            return Err(ToolError::new(
                r#"dew_point cannot be above temperature; give each its unit, like "18 C"."#,
            ));
        }
        reading.dew_point = Some(dew_point);
    }
    Ok(reading)
}
