//! Sample responses in the format of intervals.icu.

use serde_json::Value;
use serde_json::json;

use super::mock::Mock;

pub fn create_activity(id: u32, day: &str, metres: u32) -> Value {
    json!({
        "id": format!("i{id}"), "start_date_local": format!("{day}T07:00:00"), "start_date": format!("{day}T12:00:00Z"),
        "type": "Run", "name": "Morning Run", "distance": metres, "moving_time": 3000, "elapsed_time": 3100,
        "icu_recording_time": 3000, "average_heartrate": 140, "max_heartrate": null, "icu_weight": 61.5,
        "source": "GARMIN_CONNECT", "analyzed": "2027-04-18T12:00:00.000+00:00",
    })
}

/// Serves the activities from `oldest` on, newest first, as intervals.icu does.
pub fn serve_activities(mock: &Mock, activities: Vec<Value>) {
    mock.set_handler("/api/v1/athlete/0/activities", move |request| {
        let oldest = request.get_query_value("oldest");
        let requested = activities
            .iter()
            .filter(|activity| activity["start_date_local"].as_str() >= oldest.as_deref());
        requested.rev().cloned().collect::<Value>().into()
    });
}
