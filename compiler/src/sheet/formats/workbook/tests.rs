use std::io::{Cursor, Write};

use itertools::Itertools;
use zip::write::SimpleFileOptions;

use crate::sheet::formats::read_grids;
use crate::sheet::table::Sheet;

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/// Styles 1 to 4 are a date, five digits, a percentage and pounds.
const STYLES: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/>
    <numFmt numFmtId="165" formatCode="[$£-809]#,##0.00"/></numFmts><cellXfs><xf numFmtId="0"/>
    <xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="9"/><xf numFmtId="165"/></cellXfs></styleSheet>"#;

fn build_zip(entries: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        archive
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn format_relationship(id: &str, kind: &str, target: &str) -> String {
    format!(r#"<Relationship Id="{id}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>"#)
}

fn build_xlsx(worksheets: &[&str]) -> Vec<u8> {
    let mut entries = vec![("xl/styles.xml".to_owned(), STYLES.to_owned())];
    let mut sheets = String::new();
    let mut links = String::new();
    for (rows, id) in worksheets.iter().zip(1..) {
        sheets += &format!(r#"<sheet name="Sheet{id}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &format_relationship(
            &format!("r{id}"),
            "worksheet",
            &format!("worksheets/{id}.xml"),
        );
        let xml = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        entries.push((format!("xl/worksheets/{id}.xml"), xml));
    }
    let root = format_relationship("r", "officeDocument", "xl/workbook.xml");
    let workbook =
        format!(r#"<workbook xmlns:r="{RELATIONSHIPS}"><sheets>{sheets}</sheets></workbook>"#);
    entries.extend([
        (
            "_rels/.rels".to_owned(),
            format!("<Relationships>{root}</Relationships>"),
        ),
        ("xl/workbook.xml".to_owned(), workbook),
        (
            "xl/_rels/workbook.xml.rels".to_owned(),
            format!("<Relationships>{links}</Relationships>"),
        ),
    ]);
    build_zip(&entries)
}

fn format_text_row(number: usize, cells: &[&str]) -> String {
    let cells = cells
        .iter()
        .map(|text| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#))
        .join("");
    format!(r#"<row r="{number}">{cells}</row>"#)
}

#[test]
fn worksheet_with_the_expected_headings_is_selected() {
    let notes = format_text_row(1, &["Read", "me", "first", "please", "do"]);
    let races = format_text_row(3, &["Date", "Name"]) + &format_text_row(9, &["soon", "Dale"]);
    let bytes = build_xlsx(&[&notes, &races]);
    let mut diagnostics = Vec::new();
    let sheet = Sheet::from_bytes("a.xlsx", &bytes, &["name"], &mut diagnostics).unwrap();
    assert_eq!(
        (sheet.rows[0].number, sheet.rows[0].get_cell(1)),
        (9, "Dale")
    );
    assert_eq!(
        diagnostics[0].problem,
        r#"the sheet "Sheet1" is not used, only "Sheet2""#
    );
}

#[test]
fn xlsx_number_formats_are_applied() {
    let cells = [
        (2, "2134"),
        (3, "0.07"),
        (4, "12.5"),
        (0, "0.30000000000000004"),
        (1, "46563.75"),
        (1, "0.5"),
    ];
    let cells = cells
        .map(|(style, value)| format!(r#"<c s="{style}"><v>{value}</v></c>"#))
        .concat();
    let grids = read_grids(
        "a.xlsx",
        &build_xlsx(&[&format!(r#"<row r="1">{cells}</row>"#)]),
    )
    .unwrap();
    assert_eq!(
        grids[0].lines[0].cells,
        [
            "02134",
            "7%",
            "£12.5",
            "0.3",
            "2027-06-25 18:00:00",
            "12:00:00"
        ]
    );
}

#[test]
fn ods_dates_times_and_numbers_are_read() {
    let content = r#"<office:document-content><office:body><office:spreadsheet>
        <table:table table:name="Log"><table:table-row><table:table-cell/></table:table-row><table:table-row>
        <table:table-cell table:number-columns-repeated="2"/>
        <table:table-cell office:value-type="date" office:date-value="2027-06-25"/>
        <table:table-cell office:value-type="time" office:time-value="PT01H05M30S"/>
        <table:table-cell office:value-type="float" office:value="8.125"/>
        <table:table-cell office:value-type="string"><text:p>Hill</text:p></table:table-cell>
        </table:table-row></table:table></office:spreadsheet></office:body></office:document-content>"#;
    let entries = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", content),
    ];
    let bytes = build_zip(&entries.map(|(name, content)| (name.to_owned(), content.to_owned())));
    let grids = read_grids("a.ods", &bytes).unwrap();
    assert_eq!(grids[0].lines[0].number, 2);
    assert_eq!(
        grids[0].lines[0].cells,
        ["", "", "2027-06-25", "1:05:30", "8.1250", "Hill"]
    );
}

#[test]
fn distant_cell_exceeds_the_column_limit() {
    let bytes = build_xlsx(&[r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#]);
    assert_eq!(
        read_grids("a.xlsx", &bytes).unwrap_err().problem,
        "the table has over 2000 columns"
    );
}

#[test]
fn text_with_a_workbook_extension_is_rejected() {
    let error = read_grids("a.xls", b"name,date").unwrap_err();
    assert!(
        error.problem.starts_with("the workbook cannot be read"),
        "{error}"
    );
}

/// The file was written with Python's xlwt.
#[test]
fn xls_dates_times_and_numbers_are_read() {
    let grids = read_grids("log.xls", include_bytes!("log.xls")).unwrap();
    let expected = ["Café Run", "2027-06-25", "8.1250", "12", "1:05:30", "true"];
    assert_eq!(grids[0].lines[1].cells, expected);
}

#[test]
fn csv_lines_in_one_column_are_split() {
    let rows = format_text_row(2, &["Date,Name,Town"])
        + &format_text_row(5, &["soon,\"Dale, Upper\",Oslo"]);
    let grids = read_grids("a.xlsx", &build_xlsx(&[&rows])).unwrap();
    assert_eq!(grids[0].lines[1].cells, ["soon", "Dale, Upper", "Oslo"]);
    assert_eq!(grids[0].lines[1].number, 5);
}

#[test]
fn text_column_with_commas_is_not_split() {
    let rows = format_text_row(1, &["Town"]) + &format_text_row(2, &["Dale, Vestland, Norway"]);
    let grids = read_grids("a.xlsx", &build_xlsx(&[&rows])).unwrap();
    assert_eq!(grids[0].lines[1].cells, ["Dale, Vestland, Norway"]);
}
