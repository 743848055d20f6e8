//! Races, on a made-up list. Today is Sunday 2027-04-18.

mod find_races;
mod listings;
mod lists;
mod resolution;
mod tables;

use serde_json::{Value, json};

use crate::client::Client;
use crate::seed::Seed;

const RACES: &str = "\
name,sport,date,start_time,distances,town,latitude,longitude,source_url
Alder Marathon,run,2027-10-03,07:00,marathon|half marathon|5 km,Alder,43.07,-89.38,https://example.org/alder
Alder Marathon,run,2026-10-04,07:00,marathon|half marathon|5 km,Alder,43.07,-89.38,https://example.org/alder
Heron Lake Triathlon,triathlon,second Sunday of September,06:45,Olympic|70.3,Heron,43.5,-89.3,https://example.org/heron
Foxtown Half Marathon,run,2027-08-22,08:00,,Foxtown,44.5,-88.0,https://example.org/fox
Turkey Trot,run,fourth Thursday of November,,5K,Alder,43.07,-89.38,https://example.org/trot
Turkey Trot,run,fourth Thursday of November,,8K,Foxtown,44.5,-88.0,https://example.org/trot
Ridge Scramble,trail run,2027-06-05,,,,,,https://example.org/ridge
Midsummer Swim,swim,July,,1500 m,Heron,43.5,-89.3,https://example.org/swim
Lost Loppet,ski,,,25 km,,,,https://example.org/loppet
";

fn create_seed() -> Seed {
    Seed::new().with_file("races/mine.csv", RACES)
}

fn get_race(client: &mut Client, race: &str) -> Value {
    client.call_tool("get_race", json!({ "race": race }))
}
