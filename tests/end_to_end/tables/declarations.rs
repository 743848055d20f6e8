//! What `check` says of tables and their declarations.

use serde_json::json;

use crate::seed::{Seed, run_command};

const POOLS: &str = "\
Pools I know
Name;Postcode;Length (m);Price;Heated;Water;Visited;Opens;Best;Rating;Phone
Quay;01234;25;4,50 €;yes;fresh;25.06.2026;6:30;21:05;1;555 0100
Lido;53703;50;6 €;no;salt;01.07.2026;7am;47:30;0;555 0101
Baths;53711;33,3;;x;Fresh;;12:00;;n/a;555 0102
Tarn;53715;25;3 €;NO;salt;2026-08-01;9:00;19:59;1;555 0103
";

#[test]
fn proposed_block_builds_as_pasted() {
    let seed = Seed::new().with_file("tables/My Pools.csv", POOLS);
    let (passed, report) = seed.check();
    assert!(passed && !super::is_packed(&seed, "Baths"), "{report}");
    let is_toml = |line: &&str| line.trim_start().starts_with(['[', '#']) || line.contains(" = ");
    let block = report
        .lines()
        .filter(is_toml)
        .map(str::trim)
        .collect::<Vec<_>>()
        .join("\n");
    insta::assert_snapshot!(block);

    let seed = seed.with_settings(&block);
    assert!(!seed.check().1.contains("warning:"));
    insta::assert_json_snapshot!(
        seed.serve()
            .call_tool("get_my_pools_details", json!({"name": "quay"}))
    );
}

#[test]
fn all_declaration_errors_are_reported_together() {
    let pools = "name,lanes,size,visited,water\nA,6,big,06/07/2027,salt\n\
        B,a few,small,07/07/2027,slat\nC,8,big,01/02/2027,";
    let seed = Seed::new()
        .with_file("tables/pools.csv", pools)
        .with_settings(
            r#"[tables.pools]
columns.water = { choices = ["fresh", "salt"] }
[tables.pools.tools.find_pools]
kind = "search"
show = ["nmae", "water"]
date = "visited"
sum = "lanes"
filters.limit = { at_least = "lanes" }
filters.min_size = { at_least = "size" }
filters.both = { at_least = "lanes", at_most = "lanes" }
colour = "blue"
[tables.pools.tools.find-pools]
kind = "latest"
description = "The last one."
show = "name"
[tables.polls]"#,
        );
    let (passed, report) = seed.check();
    assert!(!passed);
    insta::assert_snapshot!(report);
}

#[test]
fn column_settings_override_inference() {
    let seed = Seed::new()
        .with_file(
            "tables/export (3).csv",
            "When,Ref,Climb\n06/07/2027 09:00,1234,1000",
        )
        .with_settings(
            r#"[tables.log]
file = "export (3).csv"
columns.at = { from = "When", order = "day-first", timezone = "Europe/Oslo" }
columns.ref = { type = "text" }
columns.climb = { unit = "ft" }
tools.ask = { kind = "search", description = "Ask.", show = ["at", "ref", "climb"] }"#,
        );
    let row = json!({"at": "2027-07-06T02:00:00-05:00", "ref": "1234", "climb": "304.8 m"});
    assert_eq!(
        seed.serve().call_tool("ask", json!({}))["rows"],
        json!([row])
    );
}

fn declare_tool(name: &str) -> Seed {
    let tool = format!("[tables.t.tools.{name}]\nkind = 'search'\ndescription = 'A.'\nshow = 'a'");
    Seed::new()
        .with_file("tables/t.csv", "a\nb")
        .with_settings(&tool)
}

#[test]
fn reserved_names_are_rejected() {
    for (name, owner) in [
        ("get_weather", "a built-in tool"),
        ("check", "a dropbag command"),
    ] {
        let (_, report) = declare_tool(name).check();
        assert!(
            report.contains(&format!("`{name}` is the name of {owner}")),
            "{report}"
        );
    }
}

#[test]
fn table_tool_replaces_a_later_built_in_tool() {
    let response = declare_tool("race_pacing")
        .serve()
        .call_tool("race_pacing", json!({}));
    assert_eq!(response["rows"], json!([{"a": "b"}]));
}

#[test]
fn table_tool_replaces_a_later_command() {
    let seed = declare_tool("test");
    let (_, output) = run_command(seed.create_command(seed.seal()).args(["test", "--json"]));
    assert!(output.contains(r#""rows":[{"a":"b"}]"#), "{output}");
}

const SUM_TOOL: &str =
    "[tables.t.tools.sum]\nkind = 'summary'\ndescription = 'Sum.'\nsum = 'amount'\n";

#[test]
fn ambiguous_cells_are_left_out_until_a_setting_settles_them() {
    for (cells, setting, expected_sum) in [
        ("2:15\n0:50", r#"unit = "h:mm""#, "3:05:00"),
        ("€2.400\n€15", r#"decimal = "comma""#, "€2415"),
    ] {
        let seed = Seed::new()
            .with_file("tables/t.csv", format!("amount\n{cells}"))
            .with_settings(SUM_TOOL);
        let (passed, report) = seed.check();
        assert!(
            passed && report.contains("under [tables.t.columns.amount]"),
            "{report}"
        );
        assert!(
            seed.serve().call_tool("sum", json!({}))["rows_not_recorded"]["amount"].is_number()
        );

        let seed = seed.with_settings(&format!("[tables.t.columns.amount]\n{setting}"));
        assert_eq!(
            seed.serve().call_tool("sum", json!({}))["sums"]["amount"],
            expected_sum
        );
    }
}

#[test]
fn date_column_converts_offsets_to_the_local_day() {
    let csv = "day\n2027-04-05T03:00:00Z\n2027-04-07T00:00:00Z";
    let seed = Seed::new().with_file("tables/t.csv", csv).with_settings(
        "[tables.t]\ncolumns.day = { type = 'date' }\ntools.ask = { kind = 'search', description = 'A.', show = 'day' }",
    );
    let rows = &seed.serve().call_tool("ask", json!({}))["rows"];
    assert_eq!(*rows, json!([{"day": "2027-04-04"}, {"day": "2027-04-07"}]));
}
