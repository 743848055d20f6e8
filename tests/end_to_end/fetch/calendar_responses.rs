//! A sample calendar feed.

/// One workout, on 19 April 2027.
pub fn create_calendar(title: &str) -> String {
    let event = format!(
        "BEGIN:VEVENT\r\nUID:1\r\nDTSTART;VALUE=DATE:20270419\r\nSUMMARY:{title}\r\nEND:VEVENT"
    );
    format!("BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{event}\r\nEND:VCALENDAR\r\n")
}
