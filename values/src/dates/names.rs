//! Names of months and weekdays.

use chrono::{Month, Weekday};
use itertools::Itertools;

use crate::error::ParseError;
use crate::text::fold_to_ascii;

/// Shorter prefixes of a name are too often other words. One Chinese character is this long.
const MIN_PREFIX_BYTES: usize = 3;

const WEEKDAY_NAMES: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

/// German, Dutch, Scandinavian, French, Spanish, Italian, Portuguese, Finnish, Polish, Russian and
/// Indonesian, folded to ASCII.
const INTERNATIONAL_MONTHS: [&str; 12] = [
    "januari janner janvier enero gennaio janeiro tammikuuta styczen stycznia ianvaria",
    "februari fevrier febrero febbraio fevereiro helmikuuta luty lutego fevralia",
    "marz maerz mrz maart mrt marts mars marzo marco maaliskuuta marzec marca marta maret",
    "aprile avril abril huhtikuuta kwiecien kwietnia aprelia",
    "mei maja mayo maggio maio toukokuuta maia",
    "juni juin junio giugno junho kesakuuta czerwiec czerwca iiunia",
    "juli juillet julio luglio julho heinakuuta lipiec lipca iiulia",
    "augustus augusti aout agosto elokuuta sierpien sierpnia avgusta agustus",
    "septembre septiembre settembre setembro syyskuuta wrzesien wrzesnia sentiabria",
    "oktober octobre octubre ottobre outubro lokakuuta pazdziernika oktiabria",
    "novembre noviembre novembro marraskuuta listopada noiabria",
    "dezember desember decembre diciembre dicembre dezembro joulukuuta grudzien grudnia dekabria",
];

/// German, Dutch, Scandinavian, French, Spanish, Italian, Portuguese, Finnish, Polish and Czech,
/// folded to ASCII, with the two-letter forms of English, German and Dutch. Then Russian, Chinese,
/// Japanese and Korean.
const INTERNATIONAL_WEEKDAYS: [&str; 7] = [
    "mo ma montag maandag mandag lundi lunes lunedi segunda \
     maanantai poniedzialek pondeli понедельник пн 周一 週一 星期一 月曜日 월요일",
    "tu di dienstag dinsdag tirsdag tisdag mardi martes martedi terca \
     tiistai wtorek utery вторник вт 周二 週二 星期二 火曜日 화요일",
    "we mi wo mittwoch woensdag onsdag mercredi miercoles mercoledi quarta \
     keskiviikko sroda streda среда ср 周三 週三 星期三 水曜日 수요일",
    "th do donnerstag donderdag torsdag jeudi jueves giovedi quinta \
     torstai czwartek ctvrtek четверг чт 周四 週四 星期四 木曜日 목요일",
    "fr vr freitag vrijdag fredag vendredi viernes venerdi sexta \
     perjantai piatek patek пятница пт 周五 週五 星期五 金曜日 금요일",
    "sa za samstag zaterdag lordag samedi sabado sabato \
     lauantai sobota суббота сб 周六 週六 星期六 土曜日 토요일",
    "su so zo sonntag zondag sondag dimanche domingo domenica \
     sunnuntai niedziela nedele воскресенье вс 周日 週日 星期日 日曜日 일요일",
];

/// Returns a month's number from its English name, whole or abbreviated.
pub fn parse_month(name: &str) -> Option<u32> {
    let name = if name.eq_ignore_ascii_case("sept") {
        "sep"
    } else {
        name
    };
    let month: Month = name.parse().ok()?;
    Some(month.number_from_month())
}

/// [`parse_month`], in other languages too. Use it only where a month is expected: "mars" and "set"
/// are also English words.
pub fn parse_international_month(name: &str) -> Option<u32> {
    let name = name.trim().trim_end_matches('.');
    if let Some(month) = parse_month(name) {
        return Some(month);
    }
    Some(find_name_index(&INTERNATIONAL_MONTHS, name)? as u32 + 1)
}

/// Parses "Tuesday", "tue", "Tues." or "Tuesdays".
pub fn parse_weekday(text: &str) -> Result<Weekday, ParseError> {
    let lower = text.trim().trim_end_matches('.').to_lowercase();
    let prefix = lower.strip_suffix('s').unwrap_or(&lower);
    if prefix.len() >= MIN_PREFIX_BYTES {
        for weekday in iter_week(Weekday::Mon) {
            let name_prefix = get_weekday_name(weekday)
                .get(..prefix.len())
                .unwrap_or_default();
            if name_prefix.eq_ignore_ascii_case(prefix) {
                return Ok(weekday);
            }
        }
    }
    Err(ParseError::invalid_value(
        text,
        "a weekday",
        "write Monday to Sunday",
    ))
}

/// [`parse_weekday`], in other languages too. Use it only where a weekday is expected.
pub fn parse_international_weekday(name: &str) -> Option<Weekday> {
    if let Ok(weekday) = parse_weekday(name) {
        return Some(weekday);
    }
    let name = name.trim().trim_end_matches('.');
    iter_week(Weekday::Mon).nth(find_name_index(&INTERNATIONAL_WEEKDAYS, name)?)
}

pub fn get_weekday_name(weekday: Weekday) -> &'static str {
    WEEKDAY_NAMES[weekday.num_days_from_monday() as usize]
}

/// Seven weekdays, starting at `first`.
pub(super) fn iter_week(first: Weekday) -> impl Iterator<Item = Weekday> {
    std::iter::successors(Some(first), |weekday| Some(weekday.succ())).take(7)
}

/// Returns the index of the only list that has `name`, whole or as a prefix.
fn find_name_index(lists: &[&str], name: &str) -> Option<usize> {
    let find_index = |name: &str| {
        let is_match = |known: &str| {
            known == name || (name.len() >= MIN_PREFIX_BYTES && known.starts_with(name))
        };
        let matches = lists.iter().positions(|list| list.split(' ').any(is_match));
        matches.exactly_one().ok()
    };
    // A Russian soft sign folds to an apostrophe.
    find_index(&name.to_lowercase()).or_else(|| find_index(&fold_to_ascii(name).replace('\'', "")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn months_are_parsed_in_other_languages() {
        let names = [
            "März",
            "août",
            "juil.",
            "fev",
            "апр.",
            "июнь",
            "października",
            "mar",
            "Mai",
        ];
        assert_eq!(
            names.map(parse_international_month),
            [3, 8, 7, 2, 4, 6, 10, 3, 5].map(Some)
        );
        assert_eq!(["jui", "de", ""].map(parse_international_month), [None; 3]);
        assert_eq!(parse_month("mars"), None);
    }

    #[test]
    fn weekdays_are_parsed_in_other_languages() {
        for name in [
            "Saturdays",
            "Sa.",
            "samedi",
            "sáb",
            "lørdag",
            "sobota",
            "Сб",
            "周六",
            "土",
        ] {
            assert_eq!(
                parse_international_weekday(name),
                Some(Weekday::Sat),
                "{name}"
            );
        }
    }
}
