//! A number with its unit or label is also one term, so that "zone 2" outranks a zone beside any other 2.

/// Returns the term for two adjacent words, if they are a number and its unit, or a label and its number.
pub fn format_number_term(first: &str, second: &str) -> Option<String> {
    if is_number(first) {
        return Some([first, "_", get_unit(second)?].concat());
    }
    if is_number(second) {
        return Some([get_label(first)?, "_", second].concat());
    }
    None
}

pub fn is_number(word: &str) -> bool {
    word.as_bytes().first().is_some_and(u8::is_ascii_digit)
}

fn get_unit(word: &str) -> Option<&'static str> {
    Some(match word {
        "km" | "kms" | "kilometer" | "kilometers" | "kilometre" | "kilometres" => "km",
        "mi" | "mile" | "miles" | "miler" => "mi",
        "m" | "meter" | "meters" | "metre" | "metres" => "m",
        "yd" | "yds" | "yard" | "yards" => "yd",
        "sec" | "secs" | "second" | "seconds" => "s",
        "min" | "mins" | "minute" | "minutes" => "min",
        "h" | "hr" | "hrs" | "hour" | "hours" => "h",
        "x" => "x",
        _ => return None,
    })
}

fn get_label(word: &str) -> Option<&'static str> {
    Some(match word {
        "week" | "wk" => "week",
        "zone" | "z" | "level" => "zone",
        "figure" | "fig" => "figure",
        "day" => "day",
        "month" => "month",
        "phase" => "phase",
        "table" => "table",
        "chapter" => "chapter",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_unit_or_label_give_one_term() {
        assert_eq!(format_number_term("9", "miles").unwrap(), "9_mi");
        assert_eq!(format_number_term("9", "mi").unwrap(), "9_mi");
        assert_eq!(format_number_term("z", "2").unwrap(), "zone_2");
    }

    #[test]
    fn other_neighbors_of_a_number_give_no_term() {
        assert_eq!(format_number_term("7", "long"), None);
        assert_eq!(format_number_term("run", "7"), None);
    }
}
