//! Which field a heading names. Supporting a new export usually means adding its headings here.

use dropbag_values::sport::{NormalizedName, Sport};

use crate::exports::column::DATE_HEADINGS;
use crate::exports::heading::Heading;

/// What a column holds. Its name in snake case is the column's key in the manifest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Date,
    UtcDate,
    TimeOfDay,
    /// The time at which it ended, alone or with a date.
    End,
    Year,
    Month,
    Sport,
    Title,
    Description,
    Notes,
    Gear,
    Race,
    Indoor,
    Distance,
    DistanceUnit,
    /// Timer time.
    Duration,
    /// The hours, minutes or seconds of a duration that is split over columns.
    DurationPart,
    MovingTime,
    ElapsedTime,
    /// The part of the time from start to end that the timer was stopped.
    Pause,
    Pace,
    Speed,
    AverageHr,
    MaxHr,
    Ascent,
    Watts,
    /// Is true or positive if the watts were measured.
    PowerMeter,
    Cadence,
    Stride,
    /// The row's number among the parts of one activity.
    Lap,
    Id,
    File,
    Athlete,
    /// Whether the row was done, in a table that also has planned rows.
    Status,
}

/// Whole headings, in lower case, with no separators and no unit.
const HEADINGS: [(Field, &str); 30] = [
    (Field::Date, DATE_HEADINGS),
    (
        Field::Date,
        "rundate ridedate dateofactivity startdatelocal starttimelocal localdate datelocal startlocal timestart started begin \
         beginn from von debut inicio 开始时间",
    ),
    (
        Field::UtcDate,
        "starttimegmt starttimeutc startdateutc dateutc begintimestamp",
    ),
    (
        Field::TimeOfDay,
        "timeofday starthour uhrzeit startzeit hora heure",
    ),
    (
        Field::End,
        "end endtime timeend endlocal enddate enddatetime endtimestamp ended endedat stop stoptime to bis ende endzeit fin fim 结束时间",
    ),
    (Field::Year, "year"),
    (Field::Month, "month"),
    (
        Field::Sport,
        "sport type activity activitytype sporttype runtype \
         ridetype typeofrun eventtype exercise discipline category kind workout session activitytypetypekey sportart \
         art typ tipo deporte actividad activite aktivitat aktivitet activiteit atividade attivita esporte тип \
         运动类型",
    ),
    (
        Field::Title,
        "title name routename route titel titre titulo titolo nombre nome nom namn navn название",
    ),
    (
        Field::Description,
        "description details beschreibung descripcion descricao",
    ),
    (
        Field::Notes,
        "notes note comments comment remarks privatenote athletecomments coachcomments notizen \
         kommentar bemerkung notas comentarios commentaire",
    ),
    (
        Field::Gear,
        "gear gearname shoe shoes equipment schuhe zapatillas chaussures",
    ),
    (Field::Race, "race israce competition"),
    (Field::Indoor, "indoor treadmill trainer"),
    (
        Field::Distance,
        "distance dist totaldistance workdistance actualdistance distancecovered \
         mileage distanz distans distanse distancia distanza distanta strecke entfernung afstand avstand matka \
         dystans vzdalenost tavolsag mesafe jarak расстояние дистанция 距離 距离 거리 απόσταση 里程 运动里程",
    ),
    (
        Field::DistanceUnit,
        "unit units distanceunit totaldistanceunit",
    ),
    (
        Field::Duration,
        "duration time totaltime timetotal timertime worktime totalduration timetaken \
         actualduration dauer zeit duree temps duracion tiempo duracao tempo durata tijd duur tid varighet aika kesto \
         czas ido время длительность タイム 時間 时间 用时 시간 sporttime 时长 运动时长",
    ),
    (
        Field::MovingTime,
        "moving mov movingtime movingduration movetime timemoving fardtid",
    ),
    (
        Field::ElapsedTime,
        "elapsed elapsedtime elapsedduration tidsforbrug",
    ),
    (
        Field::Pace,
        "pace avgpace averagepace ritmo allure темп 配速",
    ),
    (Field::Pause, "pause paused pauseduration pausetime"),
    (Field::Speed, "speed avgspeed averagespeed"),
    (
        Field::Ascent,
        "climb climbing elevation elev vert gain hohenmeter desnivel denivele",
    ),
    (
        Field::Watts,
        "watts power avgwatts averagewatts avgpower averagepower poweraverage",
    ),
    (Field::PowerMeter, "powercount devicewatts"),
    (
        Field::Lap,
        "lap lapnumber lapno lapindex split section segment interval",
    ),
    (Field::Id, "id"),
    (Field::Status, "status completed iscompleted complete done"),
    (Field::File, "filename gpxfile file"),
    (
        Field::Athlete,
        "athlete athletename runner rider person user username userid",
    ),
];

/// Words that may precede any of [`HEADINGS`], as in "Workout Timestamp".
const NEUTRAL_PREFIXES: [&str; 5] = ["activity", "workout", "session", "training", "exercise"];

/// A field that is recognised by the stems in its heading, since exports translate and abbreviate it freely.
struct StemRule {
    field: Field,
    stems: &'static str,
    excluded_stems: &'static str,
}

const MAXIMUM_STEMS: &str = "max maks макс 最大 最高 최대 μέγιστ";
const STEM_RULES: [StemRule; 8] = [
    StemRule {
        field: Field::TimeOfDay,
        stems: "_hora_de_ _heure_de_",
        excluded_stems: "_fi _term _lleg _cheg",
    },
    StemRule {
        field: Field::AverageHr,
        stems: "_hr_ _hf_ _hs_ _fc_ _sf_ _st_ _bpm_ _avghr_ _maxhr_ heart herz hartslag cardia _puls puls_ pulzus syke tetn \
                _tep_ tepov чсс пульс 心拍 心率 심박",
        excluded_stems: "rest ruhe repos vilo hvile rust _min zone variab recover _has_ _opt time speed _km _cal drift \
                         thresh percent pct",
    },
    StemRule {
        field: Field::Ascent,
        stems: "ascen elev_gain elevation_gain elevationgain anstieg positiver stijging subida ascesa stigning nousu \
                hojdeforog gain_altitude altitude_gain wznios vystup emelked подъем 上昇 上升 爬升 상승",
        excluded_stems: "nedstigning speed rate time _per_ percent",
    },
    StemRule {
        field: Field::ElapsedTime,
        stems: "verstrich verstrek ecoule transcurr decorr trascors forflut 経過 全程 경과",
        excluded_stems: "vitesse veloci geschwind snelheid",
    },
    StemRule {
        field: Field::MovingTime,
        stems: "in_bewegung bewegungszeit beweegtijd bewogen _en_mouvement de_deplacement en_movimiento \
                em_movimento in_movimento i_bevaegelse i_bevegelse 移動時間 移动时间",
        excluded_stems: "vitesse veloci geschwind snelheid ritmo allure pace",
    },
    StemRule {
        field: Field::Watts,
        stems: "o_leistung puissance_moyenne_ potencia_media_ potenza_media_ gem_vermogen gennemsnitlig_effekt \
                medeleffekt 平均パワー 平均功率",
        excluded_stems: "ponder",
    },
    StemRule {
        field: Field::Cadence,
        stems: "caden cadans kaden rittfreq frekv pedalutem ピッチ 步频 步頻",
        excluded_stems: "bike",
    },
    StemRule {
        field: Field::Stride,
        stems: "stride schrittlang staplengte foulee zancada passada lunghezza_media steglang skrittlengde skridtl \
                歩幅 步长 步幅",
        excluded_stems: "strides",
    },
];

const PLANNED_STEMS: &str = "_plan _target _goal _scheduled";
const AGGREGATE_STEMS: &str = "_week _cum _ytd _monthly _yearly _rolling";

/// What a heading names.
#[derive(Clone, Copy)]
pub struct Meaning {
    pub field: Field,
    /// The sport in a heading such as "Run (km)" or "Bike time".
    pub sport: Option<Sport>,
}

impl Field {
    pub fn get_key(self) -> &'static str {
        self.into()
    }
}

pub fn classify_heading(text: &str) -> Option<Meaning> {
    if is_derived_heading(text) {
        return None;
    }
    let heading = Heading::parse(text);
    match find_by_name(&heading).or(find_by_stem(&heading.words)) {
        Some(field) => Some(Meaning { field, sport: None }),
        None => classify_sport_heading(&heading),
    }
}

pub fn is_date_heading(text: &str) -> bool {
    classify_heading(text).is_some_and(|meaning| meaning.field == Field::Date)
}

/// Returns true for a column that does not measure its row's activity, such as a target or a weekly total.
pub fn is_derived_heading(text: &str) -> bool {
    is_planned_heading(text) || NormalizedName::new(text).contains_stem(AGGREGATE_STEMS)
}

/// Returns true for a column of what was planned rather than done.
pub fn is_planned_heading(text: &str) -> bool {
    NormalizedName::new(text).contains_stem(PLANNED_STEMS)
}

fn find_by_name(heading: &Heading) -> Option<Field> {
    if heading.name.is_empty() {
        return classify_unit(heading);
    }
    find_field(&heading.name).or_else(|| {
        let mut names = NEUTRAL_PREFIXES
            .iter()
            .filter_map(|prefix| heading.name.strip_prefix(prefix));
        find_field(names.next()?)
    })
}

fn find_field(name: &str) -> Option<Field> {
    let (field, _) = HEADINGS
        .iter()
        .find(|(_, names)| names.split_whitespace().any(|known| known == name))?;
    Some(*field)
}

/// Classifies a heading that is only a unit, such as "Miles", "Minutes" or "min/km".
fn classify_unit(heading: &Heading) -> Option<Field> {
    let unit = heading.unit.get_text();
    match (heading.unit.get_length(), heading.unit.get_duration()) {
        // "m" may be metres, minutes or a month.
        _ if unit == "m" || unit == "mm" => None,
        _ if ["mph", "kmh", "kph", "km h"].contains(&unit.as_str()) => Some(Field::Speed),
        _ if unit.starts_with("min") && unit.contains(' ') => Some(Field::Pace),
        _ if unit == "ft" || unit == "feet" => None,
        (Some(_), None) if !unit.contains(' ') => Some(Field::Distance),
        (None, Some(_)) => Some(Field::DurationPart),
        _ => None,
    }
}

fn find_by_stem(words: &NormalizedName) -> Option<Field> {
    let is_match = |rule: &&StemRule| {
        words.contains_stem(rule.stems) && !words.contains_stem(rule.excluded_stems)
    };
    let field = STEM_RULES.iter().find(is_match)?.field;
    match field {
        _ if !words.contains_stem(MAXIMUM_STEMS) => Some(field),
        Field::AverageHr => Some(Field::MaxHr),
        _ => None,
    }
}

/// Classifies "Run", "Run (km)", "Miles run", "Swim distance" or "Bike time".
fn classify_sport_heading(heading: &Heading) -> Option<Meaning> {
    let mut sport = None;
    let mut other_words = Vec::new();
    for word in heading.words.iter_words() {
        match Sport::from_word(if word == "ran" { "run" } else { word }) {
            Some(named) if sport.is_none() && named != Sport::Other => sport = Some(named),
            _ => other_words.push(word),
        }
    }
    sport?;
    let remainder = Heading::parse(&other_words.join(" "));
    let is_bare = other_words.is_empty();
    let field = match find_by_name(&remainder) {
        Some(Field::Duration | Field::DurationPart) => Field::Duration,
        Some(Field::Distance) => Field::Distance,
        None if is_bare
            && heading.unit.get_length().is_none()
            && heading.unit.get_duration().is_some() =>
        {
            Field::Duration
        }
        None if is_bare => Field::Distance,
        _ => return None,
    };
    Some(Meaning { field, sport })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heading_names_its_field() {
        let cases = [
            (
                Field::Distance,
                "Distance (km)|DistanceInMeters|Miles|km|Total distance (km)|Miles run|Afstand",
            ),
            (
                Field::Duration,
                "Time|TimeTotalInHours|time_mmss|Work Time (Seconds)|Run (min)|Bike time",
            ),
            (
                Field::AverageHr,
                "Avg HR|HeartRateAverage|average_heartrate|Medelpuls|Ø Herzfrequenz|bpm",
            ),
            (
                Field::Date,
                "Workout Timestamp|Activity Date/Time|training_day",
            ),
            (Field::MaxHr, "Max HR|HeartRateMax|Maxpuls"),
            (
                Field::Ascent,
                "Total Ascent|Climb (m)|total_elevation_gain|Samlet stigning",
            ),
            (Field::Pace, "Avg Pace|pace_min_per_km|min/km"),
        ];
        for (expected, headings) in cases {
            for heading in headings.split('|') {
                assert_eq!(
                    classify_heading(heading).map(|meaning| meaning.field),
                    Some(expected),
                    "{heading}"
                );
            }
        }
    }

    #[test]
    fn similar_heading_of_another_quantity_names_no_field() {
        let headings = "Resting HR|has_heartrate|Min HR|Dirt Distance|Best Lap Time|PlannedDuration|Distance (planned)|\
                        Weekly miles|Max Elevation|Samlet nedstigning|Max Power|Cal/Hr";
        for heading in headings.split('|') {
            assert!(classify_heading(heading).is_none(), "{heading}");
        }
    }
}
