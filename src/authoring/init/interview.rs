//! The questions that `init` asks on a terminal.

use std::env;
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use dropbag_compiler::{parse_name, parse_units};
use dropbag_values::ParseError;
use dropbag_values::geo::Coordinates;
use dropbag_values::text::clean_line;
use dropbag_values::units::Units;

#[derive(Debug, PartialEq)]
pub struct Answers {
    pub name: String,
    pub town: Option<String>,
    pub coordinates: Option<Coordinates>,
    pub units: Units,
    pub export_path: Option<PathBuf>,
}

pub struct Interview<R, W> {
    pub input: R,
    pub output: W,
}

impl<R: BufRead, W: Write> Interview<R, W> {
    /// An empty reply keeps the current value in `answers`.
    pub fn ask_questions(&mut self, answers: &mut Answers) -> Result<()> {
        let question = format!(
            "What should your assistant call this server? [{}]",
            answers.name
        );
        if let Some(name) = self.ask_until_valid(&question, parse_name)? {
            answers.name = name;
        }
        answers.town = self.ask_until_valid("Your town, like Madison, WI [skip]", parse_town)?;
        if answers.town.is_some() {
            let question =
                "Its latitude and longitude, for distances and sunset, like 43.07, -89.38 [skip]";
            answers.coordinates = self.ask_until_valid(question, parse_coordinates)?;
        }
        let question = format!("Units, metric or imperial [{}]", answers.units);
        if let Some(units) = self.ask_until_valid(&question, parse_units)? {
            answers.units = units;
        }
        let question = "The path of a Garmin or Strava export, to copy into the seed [skip]";
        answers.export_path = self.ask_until_valid(question, parse_existing_path)?;
        Ok(())
    }

    /// Returns `None` for an empty reply.
    fn ask_until_valid<T>(
        &mut self,
        question: &str,
        parse: fn(&str) -> Result<T, ParseError>,
    ) -> Result<Option<T>> {
        loop {
            write!(self.output, "{question}: ")?;
            self.output.flush()?;
            let mut reply = String::new();
            ensure!(
                self.input.read_line(&mut reply)? > 0,
                "the input ended; nothing was written"
            );
            if reply.trim().is_empty() {
                return Ok(None);
            }
            match parse(reply.trim()) {
                Ok(value) => return Ok(Some(value)),
                Err(error) => writeln!(self.output, "  {error}")?,
            }
        }
    }
}

fn parse_town(text: &str) -> Result<String, ParseError> {
    Ok(clean_line(text))
}

fn parse_coordinates(text: &str) -> Result<Coordinates, ParseError> {
    if let Some((latitude, longitude)) = text.split_once([',', ' '])
        && let (Ok(latitude), Ok(longitude)) = (latitude.trim().parse(), longitude.trim().parse())
    {
        return Coordinates::new(latitude, longitude);
    }
    Err(ParseError::invalid_value(
        text,
        "a latitude and a longitude",
        "south and west are negative, as in -33.45, -70.67",
    ))
}

/// A terminal quotes or escapes the path of a file that is dropped on it.
fn parse_existing_path(text: &str) -> Result<PathBuf, ParseError> {
    let unescaped_text = shlex::split(text).unwrap_or_default().join(" ");
    for candidate in [text, text.trim_matches('"'), &unescaped_text] {
        let path = expand_home_directory(Path::new(candidate));
        if path.exists() {
            return Ok(path);
        }
    }
    Err(ParseError::invalid_value(
        text,
        "an existing file or directory",
        "type its path, or drop it on this window",
    ))
}

fn expand_home_directory(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(relative_path), Some(home_directory)) => home_directory.join(relative_path),
        _ => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_defaults() -> Answers {
        Answers {
            name: "coach".to_owned(),
            town: None,
            coordinates: None,
            units: Units::Metric,
            export_path: None,
        }
    }

    fn run_interview(input: &str) -> Result<Answers> {
        let mut answers = create_defaults();
        Interview {
            input: input.as_bytes(),
            output: Vec::new(),
        }
        .ask_questions(&mut answers)?;
        Ok(answers)
    }

    #[test]
    fn empty_replies_keep_defaults() {
        assert_eq!(run_interview("\n\n\n\n").unwrap(), create_defaults());
    }

    #[test]
    fn invalid_replies_are_asked_again() {
        let directory = tempfile::Builder::new()
            .prefix("my export")
            .tempdir()
            .unwrap();
        let path = directory.path().display();
        let input = format!(
            "Club Coach\nTromsø\nnorth\n69.65, 18.96\nfurlongs\nimperial\nmissing.zip\n'{path}' \n"
        );
        let expected = Answers {
            name: "club-coach".to_owned(),
            town: Some("Tromsø".to_owned()),
            coordinates: Coordinates::new(69.65, 18.96).ok(),
            units: Units::Imperial,
            export_path: Some(directory.path().to_owned()),
        };
        assert_eq!(run_interview(&input).unwrap(), expected);
    }

    #[test]
    fn end_of_input_cancels_interview() {
        assert_eq!(
            run_interview("coach\n").unwrap_err().to_string(),
            "the input ended; nothing was written"
        );
    }
}
