//! Groups a calendar's lines into events and time zones. Each line is parsed alone, so that a
//! property keeps its line number and a broken event does not affect the rest.

use dropbag_values::ParseError;
use icalendar::parser;

use super::error::LineError;
use super::lines::ContentLine;

/// The properties of RFC 5545 and RFC 7986 that an event can have.
const EVENT_PROPERTY_NAMES: &str = "ATTACH ATTENDEE CATEGORIES CLASS COLOR COMMENT CONFERENCE CONTACT \
    CREATED DESCRIPTION DTEND DTSTAMP DTSTART DURATION EXDATE EXRULE GEO IMAGE LAST-MODIFIED LOCATION \
    ORGANIZER PRIORITY RDATE RECURRENCE-ID RELATED-TO REQUEST-STATUS RESOURCES RRULE SEQUENCE STATUS \
    SUMMARY TRANSP UID URL ACTION TRIGGER REPEAT";

#[derive(Debug, Clone)]
pub struct Property {
    pub line: usize,
    /// In upper case.
    pub name: String,
    pub value: String,
    parameters: Vec<(String, String)>,
}

#[derive(Debug, Default)]
pub struct Component {
    /// The line of its BEGIN.
    pub line: usize,
    /// The line that closes it: its END, unless that is missing.
    pub end_line: usize,
    pub name: String,
    properties: Vec<Property>,
    /// A time zone's STANDARD and DAYLIGHT components.
    pub children: Vec<Component>,
}

/// The top level of a file, which may hold several calendars one after another.
#[derive(Debug, Default)]
pub struct Document {
    pub header: Component,
    components: Vec<Component>,
    /// Lines inside a component that are not a property.
    pub invalid_lines: Vec<usize>,
}

impl Property {
    fn parse(line: &ContentLine) -> Option<Self> {
        let (name, rest) = line.text.split_at(line.text.find([':', ';'])?);
        let is_valid_name = name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if name.is_empty() || !is_valid_name {
            return None;
        }
        let mut property = Self {
            line: line.number,
            name: name.to_ascii_uppercase(),
            value: String::new(),
            parameters: Vec::new(),
        };
        if property.name == "BEGIN" || property.name == "END" {
            property.value = rest[1..].trim().to_ascii_uppercase();
            return Some(property);
        }
        let text = format!("{}{rest}", property.name);
        let parsed = parser::Property::try_from(text.as_str()).ok()?;
        property.value = parsed.val.as_str().trim().to_owned();
        for parameter in parsed.params {
            if let Some(value) = parameter.val {
                property
                    .parameters
                    .push((parameter.key.to_string(), value.to_string()));
            }
        }
        Some(property)
    }

    pub fn get_parameter(&self, key: &str) -> Option<&str> {
        let (_, value) = self
            .parameters
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(key))?;
        Some(value.trim())
    }

    pub fn has_parameter(&self, key: &str, expected: &str) -> bool {
        self.get_parameter(key)
            .is_some_and(|value| value.eq_ignore_ascii_case(expected))
    }

    /// Returns the items of a value that is separated by commas.
    pub fn iter_items(&self) -> impl Iterator<Item = &str> {
        self.value
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty())
    }

    pub fn build_error(&self, cause: ParseError) -> LineError {
        LineError {
            line: self.line,
            cause,
        }
    }

    /// Returns true if this is more likely a line of prose, such as "Distance: 10 km".
    fn resembles_prose(&self, source: &str) -> bool {
        let (written_name, rest) = source.split_at(self.name.len());
        if self.name == "BEGIN" || self.name == "END" {
            return !self.value.starts_with(['V', 'X']) || self.value.contains(' ');
        }
        let is_known = self.name.starts_with("X-")
            || EVENT_PROPERTY_NAMES
                .split(' ')
                .any(|name| name == self.name);
        let is_uppercase =
            written_name == self.name && written_name.starts_with(char::is_alphabetic);
        let has_space = rest.starts_with(": ") || rest == ":";
        // "Location: track" is prose, while "location:track" and a vendor's "VENUE:7" are not.
        if is_known {
            has_space && !is_uppercase
        } else {
            has_space || !is_uppercase
        }
    }
}

impl Component {
    pub fn is_from_outlook(&self) -> bool {
        self.properties
            .iter()
            .any(|property| property.name.starts_with("X-MICROSOFT-CDO-"))
    }

    /// Returns the properties named `name` that have a value.
    pub fn iter_properties(&self, name: &'static str) -> impl Iterator<Item = &Property> {
        self.properties
            .iter()
            .filter(move |property| property.name == name && !property.value.is_empty())
    }

    pub fn get_property(&self, name: &'static str) -> Option<&Property> {
        self.iter_properties(name).next()
    }

    /// Returns "" if the property is absent.
    pub fn get_text(&self, name: &'static str) -> &str {
        self.get_property(name)
            .map_or("", |property| &property.value)
    }
}

impl Document {
    pub fn parse(lines: &[ContentLine]) -> Result<Self, LineError> {
        let mut parser = DocumentParser::default();
        for line in lines {
            parser.add_line(line);
        }
        parser.finish()
    }

    pub fn iter_components(&self, name: &'static str) -> impl Iterator<Item = &Component> {
        self.components
            .iter()
            .filter(move |component| component.name == name)
    }
}

#[derive(Default)]
struct DocumentParser {
    document: Document,
    /// From the outermost to the innermost.
    open_components: Vec<Component>,
    /// The line of a BEGIN:VCALENDAR that has no END yet.
    open_calendar_line: Option<usize>,
    is_calendar: bool,
}

impl DocumentParser {
    fn add_line(&mut self, line: &ContentLine) {
        let property = Property::parse(line);
        // Some generators leave the line breaks of a text unescaped.
        if let Some(text) = self.get_open_text()
            && property
                .as_ref()
                .is_none_or(|property| property.resembles_prose(&line.text))
        {
            text.push('\n');
            text.push_str(&line.text);
            return;
        }
        let Some(property) = property else {
            if !self.open_components.is_empty() && !line.text.trim().is_empty() {
                self.document.invalid_lines.push(line.number);
            }
            return;
        };
        match property.name.as_str() {
            "BEGIN" => self.begin_component(property.value, line.number),
            "END" => self.end_component(&property.value, line.number),
            _ => {
                let owner = self
                    .open_components
                    .last_mut()
                    .unwrap_or(&mut self.document.header);
                owner.properties.push(property);
            }
        }
    }

    /// Returns the value of the previous property, if that is free text.
    fn get_open_text(&mut self) -> Option<&mut String> {
        let property = self.open_components.last_mut()?.properties.last_mut()?;
        let is_text = matches!(
            property.name.as_str(),
            "DESCRIPTION" | "SUMMARY" | "LOCATION"
        );
        is_text.then_some(&mut property.value)
    }

    fn begin_component(&mut self, name: String, line: usize) {
        self.is_calendar |= name == "VCALENDAR" || name == "VEVENT";
        if name == "VCALENDAR" {
            self.open_calendar_line = Some(line);
            return;
        }
        // Nothing nests deeper than an alarm in an event, so anything deeper lacks its END.
        let is_top_level = matches!(name.as_str(), "VEVENT" | "VTIMEZONE" | "VTODO");
        self.close_components(if is_top_level { 0 } else { 1 }, line);
        self.open_components.push(Component {
            line,
            name,
            ..Component::default()
        });
    }

    fn end_component(&mut self, name: &str, line: usize) {
        if name.starts_with("VCALENDAR") {
            self.close_components(0, line);
            self.open_calendar_line = None;
        } else if let Some(depth) = self
            .open_components
            .iter()
            .position(|component| component.name == name)
        {
            self.close_components(depth, line);
        }
    }

    /// Closes the innermost components until only `depth` are open.
    fn close_components(&mut self, depth: usize, end_line: usize) {
        while self.open_components.len() > depth
            && let Some(mut component) = self.open_components.pop()
        {
            component.end_line = end_line;
            match self.open_components.last_mut() {
                Some(parent) => parent.children.push(component),
                None => self.document.components.push(component),
            }
        }
    }

    fn finish(self) -> Result<Document, LineError> {
        if !self.is_calendar {
            return Err(LineError::new(
                1,
                "this is not a calendar",
                "export an .ics file, which starts with BEGIN:VCALENDAR",
            ));
        }
        let open_line = self.open_components.first().map(|component| component.line);
        if let Some(line) = open_line.or(self.open_calendar_line) {
            return Err(LineError::new(
                line,
                "the calendar is truncated: this BEGIN has no END",
                "export or download it again",
            ));
        }
        Ok(self.document)
    }
}
