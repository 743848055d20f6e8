use crate::activities::tests::scenario::read_file;

pub const TCX: &str = r#"   <?xml version="1.0"?><TrainingCenterDatabase><Activities><Activity Sport="Running">
<Id>2027-04-05T12:00:00Z</Id>
<Lap StartTime="2027-04-05T12:00:00Z"><TotalTimeSeconds>450</TotalTimeSeconds><DistanceMeters>1500</DistanceMeters>
<AverageHeartRateBpm><Value>140</Value></AverageHeartRateBpm>
<Track><Trackpoint><Time>2027-04-05T12:00:00Z</Time><DistanceMeters>3</DistanceMeters></Trackpoint>
<Trackpoint><Time>2027-04-05T12:07:30Z</Time><DistanceMeters>1500</DistanceMeters></Trackpoint></Track></Lap>
<Lap StartTime="2027-04-05T12:07:30Z"><TotalTimeSeconds>150</TotalTimeSeconds><DistanceMeters>500</DistanceMeters>
<AverageHeartRateBpm><Value>180</Value></AverageHeartRateBpm></Lap>
</Activity></Activities></TrainingCenterDatabase>"#;

/// Returns the sport of an "Other" activity that ends with `elements`.
fn read_other_sport(elements: &str) -> String {
    let document = TCX
        .replace("Running", "Other")
        .replace("</Activity>", &format!("{elements}</Activity>"));
    read_file("a.tcx", document)[0]
        .split(' ')
        .nth(2)
        .unwrap()
        .to_owned()
}

#[test]
fn activity_is_sum_of_its_laps() {
    assert_eq!(
        read_file("a.tcx", TCX),
        ["2027-04-05 07:00-05 run 2000m 0:10:00 150bpm laps=2"]
    );
}

#[test]
fn sport_comes_from_vendor_fields() {
    assert_eq!(
        read_other_sport("<Training><Plan><Name>Pool swimming</Name></Plan></Training>"),
        "swim"
    );
    assert_eq!(
        read_other_sport("<Creator><Name>Concept2 Logbook</Name></Creator>"),
        "row"
    );
    assert_eq!(read_other_sport(""), "other");
}

#[test]
fn truncated_file_keeps_laps_read_so_far() {
    let lines = read_file("a.tcx", &TCX[..TCX.find("<Trackpoint>").unwrap()]);
    assert_eq!(
        lines[0],
        "2027-04-05 07:00-05 run 1500m 0:07:30 140bpm laps=1"
    );
    assert!(
        lines[1].ends_with("the summary of what was read is kept, without analysis"),
        "{lines:?}"
    );
}

#[test]
fn samples_out_of_order_give_warning() {
    let mut points = String::new();
    for minute in (1..7).rev() {
        points += &format!("<Trackpoint><Time>2027-04-05T12:0{minute}:00Z</Time></Trackpoint>");
    }
    let lines = read_file(
        "a.tcx",
        TCX.replace("</Track>", &format!("{points}</Track>")),
    );
    assert_eq!(
        lines[0],
        "2027-04-05 07:00-05 run 2000m 0:10:00 150bpm laps=2"
    );
    assert!(lines[1].contains("not in order of time"), "{lines:?}");
}

#[test]
fn understated_lap_and_non_cumulative_odometer_are_replaced_by_positions() {
    let mut points = String::new();
    for minute in 0..=9 {
        let latitude = 40.0 + 0.002 * f64::from(minute);
        let odometer = 3 - minute % 2;
        points += &format!(
            "<Trackpoint><Time>2027-04-05T12:0{minute}:00Z</Time><DistanceMeters>{odometer}</DistanceMeters>\
             <Position><LatitudeDegrees>{latitude}</LatitudeDegrees><LongitudeDegrees>5</LongitudeDegrees>\
             </Position></Trackpoint>"
        );
    }
    let totals = "<TotalTimeSeconds>9</TotalTimeSeconds><DistanceMeters>2</DistanceMeters>";
    let document = format!(
        r#"<Activity Sport="Running"><Lap>{totals}<Track>{points}</Track></Lap></Activity>"#
    );
    assert_eq!(
        read_file("a.tcx", document),
        ["2027-04-05 07:00-05 run 2002m 0:09:00 laps=1"]
    );
}
