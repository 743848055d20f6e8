//! Sample responses in BikeReg's format.

use serde_json::Value;
use serde_json::json;

/// Events on 12 June 2027, which BikeReg gives as midnight in New York.
pub fn create_bikereg_page(ids: std::ops::Range<usize>) -> Value {
    let day = "/Date(1812772800000-0400)/";
    let event = |id| {
        json!({
            "EventId": id, "EventName": format!("Sample Gravel {id}"), "EventDate": day, "EventEndDate": day,
            "EventCity": "Verona", "EventState": "WI", "Latitude": 42.99, "Longitude": -89.53,
            "EventTypes": ["Gravel Grinder"], "EventUrl": format!("https://races.invalid/{id}"),
            "EventPermalink": format!("https://races.invalid/{id}"),
            "Categories": [{"CategoryName": "Open", "CategoryDates": [day], "Distance": "50 miles"}],
        })
    };
    json!({"CompletionTime": 0, "ResultCount": ids.len(), "MatchingEvents": ids.map(event).collect::<Value>()})
}
