//! Converts one row to outings.

use dropbag_pack::plan::{Effort, QuantityRange};
use dropbag_pack::races::{DayRule, Terrain};
use dropbag_pack::rides::{LastChecked, Ride, Season, parse_terrain};
use dropbag_values::ParseError;
use dropbag_values::dates::YEARS;
use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;
use dropbag_values::text::normalize_key;
use dropbag_values::units::{Distance, Units};
use itertools::Itertools;

use super::cells::{parse_distances, parse_duration, parse_efforts, parse_no_drop};
use super::schedule::{Slot, apply_start_times, parse_slots};
use crate::sheet::{FileSettings, Row, is_unknown};

/// The sports that are inferred from a name. "Tri" and "Row" more often belong to a place name.
const INFERABLE_SPORTS: [Sport; 4] = [Sport::Run, Sport::Ride, Sport::Swim, Sport::Walk];

pub struct RowParser<'a> {
    units: Units,
    settings: &'a FileSettings,
    /// The sport in the file's name, as in `run-clubs.csv`.
    file_sport: Option<Sport>,
}

impl<'a> RowParser<'a> {
    pub fn new(file_name: &str, settings: &'a FileSettings, units: Units) -> Self {
        let base_name = file_name.rsplit('/').next().unwrap_or_default();
        // `rides.csv` only repeats the name of the directory, which is for every sport.
        let is_generic = normalize_key(base_name).starts_with("rides_");
        let file_sport = match list_named_sports(base_name)[..] {
            [sport] if !is_generic => Some(sport),
            _ => None,
        };
        Self {
            units,
            settings,
            file_sport,
        }
    }

    /// Returns one outing for each start time.
    pub fn parse_row(&self, row: &mut Row) -> Option<Vec<Ride>> {
        let Some(name) = row.get_text("name").or(row.get_text("organiser")) else {
            let hint = format!(
                "fill it in, or set columns.name = \"its heading\" under [{}] in dropbag.toml",
                self.settings.get_section()
            );
            row.skip_row("name", ParseError::new("the cell is empty", hint));
            return None;
        };
        let sport = self.read_sport(row, &name);
        let slots = read_slots(row);
        let ride = Ride {
            terrain: read_terrain(row),
            season: row.parse_cell("season", Season::parse),
            efforts: read_efforts(row),
            pace: read_known_text(row, "pace"),
            distance: read_distance(row, self.units),
            duration: row.parse_cell("duration", parse_duration),
            no_drop: read_no_drop(row),
            meeting_place: row.get_text("meeting_place"),
            town: read_known_text(row, "town"),
            coordinates: read_coordinates(row),
            organiser: row.get_text("organiser"),
            notes: read_notes(row),
            source_url: read_source_url(row),
            last_checked: read_last_checked(row),
            ..Ride::new(name, sport?, Vec::new())
        };
        let mut rides = Vec::new();
        for Slot { days, start } in slots? {
            rides.push(Ride {
                days,
                start,
                ..ride.clone()
            });
        }
        Some(rides)
    }

    fn read_sport(&self, row: &mut Row, name: &str) -> Option<Sport> {
        let result = match row.get_text("sport") {
            Some(cell) => Sport::parse(&cell),
            None => self.infer_sport(name),
        };
        result.map_err(|error| row.skip_row("sport", error)).ok()
    }

    /// The outing's name and the file's name must not disagree.
    fn infer_sport(&self, name: &str) -> Result<Sport, ParseError> {
        match (self.file_sport, &list_named_sports(name)[..]) {
            (Some(sport), named_sports)
                if named_sports.is_empty() || named_sports.contains(&sport) =>
            {
                Ok(sport)
            }
            (None, &[sport]) => Ok(sport),
            _ => {
                let hint = format!(
                    "add a sport column, or set defaults.sport = \"run\" or \"ride\" under [{}] in dropbag.toml",
                    self.settings.get_section()
                );
                Err(ParseError::new("the sport is not stated", hint))
            }
        }
    }
}

fn list_named_sports(name: &str) -> Vec<Sport> {
    let key = normalize_key(name);
    let sports = key.split('_').filter_map(Sport::from_word);
    sports
        .filter(|sport| INFERABLE_SPORTS.contains(sport))
        .unique()
        .collect()
}

fn read_slots(row: &mut Row) -> Option<Vec<Slot>> {
    let day_cell = row.get_text("weekday")?;
    let mut slots = match parse_day_cell(&day_cell, row) {
        Ok(slots) => slots,
        Err(error) => {
            row.report_invalid_cell("weekday", error);
            return None;
        }
    };
    if let Some(time_cell) = read_known_text(row, "start_time") {
        match apply_start_times(
            &slots,
            &remove_remarks(&time_cell),
            row.get_format("start_time"),
        ) {
            Ok(timed_slots) => slots = timed_slots,
            Err(error) => row.report_invalid_cell("start_time", error),
        }
    }
    check_frequency(row, &slots);
    Some(slots)
}

fn parse_day_cell(cell: &str, row: &Row) -> Result<Vec<Slot>, ParseError> {
    let slots = parse_slots(cell, row.get_format("weekday"))?;
    if slots.first().is_none_or(|slot| slot.days.is_empty()) {
        return Err(ParseError::invalid_value(
            cell,
            "a weekday",
            r#"write it like "Tuesday" or "Tue 6 pm, Sat 8 am""#,
        ));
    }
    Ok(slots)
}

/// Skips the row if `weekday` alone would list a fortnightly or monthly outing every week.
fn check_frequency(row: &mut Row, slots: &[Slot]) {
    let Some(frequency) = read_known_text(row, "frequency") else {
        return;
    };
    let is_weekly = matches!(
        normalize_key(&frequency).as_str(),
        "weekly" | "every_week" | "twice_weekly" | "daily"
    );
    let has_weekly_rule = slots
        .iter()
        .flat_map(|slot| &slot.days)
        .any(|rule| matches!(rule, DayRule::Weekly(_)));
    if has_weekly_rule && !is_weekly {
        let hint = r#"name the weeks in `weekday`, like "first and third Tuesday""#;
        row.skip_row(
            "frequency",
            ParseError::invalid_value(&frequency, "weekly", hint),
        );
    }
}

/// Removes the text in parentheses.
fn remove_remarks(cell: &str) -> String {
    cell.split(['(', ')']).step_by(2).collect()
}

/// A start time with a remark, such as "7:00 (6:00 in summer)", is repeated in the notes.
fn read_notes(row: &Row) -> Option<String> {
    let mut notes = Vec::from_iter(row.get_text("notes"));
    if let Some(time_cell) = row.get_text("start_time")
        && time_cell.contains('(')
    {
        notes.insert(0, format!("Listed start: {time_cell}."));
    }
    (!notes.is_empty()).then_some(notes.join(" "))
}

fn read_known_text(row: &Row, key: &str) -> Option<String> {
    row.get_text(key).filter(|text| !is_unknown(text))
}

fn read_terrain(row: &mut Row) -> Option<Terrain> {
    if let Some(terrain) = row.parse_cell("terrain", parse_terrain) {
        return Some(terrain);
    }
    Terrain::find_in_text(&row.get_text("sport")?)
}

/// `pace` is free text, and counts only if it names efforts.
fn read_efforts(row: &mut Row) -> Vec<Effort> {
    if let Some(efforts) = row.parse_cell("effort", parse_efforts) {
        return efforts;
    }
    parse_efforts(&row.get_text("pace").unwrap_or_default()).unwrap_or_default()
}

fn read_distance(row: &mut Row, units: Units) -> Option<QuantityRange<Distance>> {
    let distances = row.parse_list("distance", |text| parse_distances(text, units));
    let (min, max) = distances.into_iter().flatten().minmax().into_option()?;
    Some(QuantityRange { min, max })
}

/// Notes are not searched, as they may describe only one of several groups.
fn read_no_drop(row: &mut Row) -> Option<bool> {
    if let Some(no_drop) = row.parse_cell("no_drop", parse_no_drop) {
        return Some(no_drop);
    }
    for key in ["name", "effort", "pace"] {
        if normalize_key(&row.get_text(key).unwrap_or_default()).contains("no_drop") {
            return Some(true);
        }
    }
    None
}

fn read_coordinates(row: &mut Row) -> Option<Coordinates> {
    let (Some(latitude), Some(longitude)) =
        (row.parse_number("latitude"), row.parse_number("longitude"))
    else {
        return None;
    };
    // Geocoding scripts write 0, 0 for an address that they did not find.
    if latitude == 0.0 && longitude == 0.0 {
        return None;
    }
    Coordinates::new(latitude, longitude)
        .map_err(|error| row.report_invalid_cell("latitude", error))
        .ok()
}

/// Of a JSON list of links, the first is used.
fn read_source_url(row: &Row) -> Option<String> {
    let cell = row.get_text("source_url")?;
    Some(cell.split("|http").next()?.to_owned())
}

fn read_last_checked(row: &mut Row) -> Option<LastChecked> {
    if let Ok(year) = row.get_text("last_checked")?.parse()
        && YEARS.contains(&year)
    {
        return Some(LastChecked::Year(year));
    }
    row.parse_date("last_checked").map(LastChecked::Date)
}
