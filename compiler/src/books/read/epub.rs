//! Reads an EPUB: the XHTML documents of its spine, in order.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Cursor, Read};

use dropbag_values::ParseError;
use rbook::Epub;
use zip::ZipArchive;

use super::epub_contents::{ContentsEntry, HeadingLevels};
use super::html::LineBuilder;
use crate::books::line::Line;
use crate::seed::MAX_FILE_BYTES;

/// The files that Adobe's, Apple's and Readium's copy protection add.
const DRM_FILES: [&str; 3] = [
    "META-INF/rights.xml",
    "META-INF/sinf.xml",
    "META-INF/license.lcpl",
];

pub fn read_epub(bytes: &[u8]) -> Result<Vec<Line>, ParseError> {
    check_archive(bytes)?;
    let epub = Epub::read(Cursor::new(bytes.to_vec())).map_err(build_read_error)?;
    let mut entries: HashMap<&str, VecDeque<ContentsEntry>> = HashMap::new();
    if let Some(contents) = epub.toc().contents() {
        for entry in contents.flatten() {
            if let Some(document) = entry.manifest_entry() {
                let entry = ContentsEntry::new(entry.depth(), entry.label());
                entries.entry(document.id()).or_default().push_back(entry);
            }
        }
    }

    let mut lines = Vec::new();
    let mut levels = HeadingLevels::default();
    // A spine may name one document many times.
    let mut total_bytes = 0;
    for document in epub.reader() {
        let document = document.map_err(build_read_error)?;
        total_bytes += document.content().len() as u64;
        check_size(total_bytes)?;
        let mut body = read_xhtml(document.content());
        let document_entries = entries.remove(document.manifest_entry().id());
        levels.apply_entries(&mut body, document_entries.unwrap_or_default());
        lines.append(&mut body);
    }
    Ok(lines)
}

fn read_xhtml(xhtml: &str) -> Vec<Line> {
    let mut builder = LineBuilder::default();
    builder.write_html(xhtml);
    builder.finish()
}

/// An archive can misstate its sizes, so they are measured.
fn check_archive(bytes: &[u8]) -> Result<(), ParseError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(build_read_error)?;
    if DRM_FILES
        .iter()
        .any(|name| archive.index_for_name(name).is_some())
    {
        return Err(ParseError::new(
            "this EPUB is copy-protected (DRM)",
            "use a copy that was sold without DRM",
        ));
    }
    let mut total_bytes = 0;
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(build_read_error)?;
        let mut limited = file.take(MAX_FILE_BYTES - total_bytes + 1);
        total_bytes += io::copy(&mut limited, &mut io::sink()).map_err(build_read_error)?;
        check_size(total_bytes)?;
    }
    Ok(())
}

fn check_size(total_bytes: u64) -> Result<(), ParseError> {
    if total_bytes > MAX_FILE_BYTES {
        let problem = format!("this EPUB unpacks to over {} MB", MAX_FILE_BYTES >> 20);
        return Err(ParseError::new(problem, "split it, or leave it out"));
    }
    Ok(())
}

fn build_read_error(error: impl std::fmt::Display) -> ParseError {
    ParseError::new(
        format!("this EPUB cannot be read: {error}"),
        "download or export it again",
    )
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;
    use crate::books::line::LineKind;

    const CONTAINER: &str = r#"<container><rootfiles>
        <rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"#;
    const PACKAGE: &str = r#"<package version="3.0"><metadata></metadata><manifest>
        <item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
        <item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
        <item id="b" href="b.xhtml" media-type="application/xhtml+xml"/>
        </manifest><spine><itemref idref="b"/><itemref idref="a"/></spine></package>"#;
    const CONTENTS: &str = r#"<html><body><nav epub:type="toc"><ol><li><a href="a.xhtml">Taper</a></li></ol></nav></body></html>"#;

    fn build_epub(extra_file: &str) -> Vec<u8> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in [
            ("META-INF/container.xml", CONTAINER),
            ("book.opf", PACKAGE),
            ("nav.xhtml", CONTENTS),
            (
                "a.xhtml",
                "<html><body><p>TAPER</p><p>Rest.</p></body></html>",
            ),
            (
                "b.xhtml",
                "<html><body><h1>Base</h1><p>Run.</p></body></html>",
            ),
            (extra_file, ""),
        ] {
            archive
                .start_file(name, SimpleFileOptions::default())
                .unwrap();
            archive.write_all(content.as_bytes()).unwrap();
        }
        archive.finish().unwrap().into_inner()
    }

    fn list_text_lines(mut lines: Vec<Line>) -> Vec<Line> {
        lines.retain(|line| line.kind != LineKind::Blank);
        lines
    }

    #[test]
    fn chapters_follow_the_spine_and_take_missing_headings_from_the_contents() {
        let expected = [
            Line::new(LineKind::Heading(1), "Base"),
            Line::new(LineKind::Plain, "Run."),
            Line::new(LineKind::Heading(1), "TAPER"),
            Line::new(LineKind::Plain, "Rest."),
        ];
        assert_eq!(
            list_text_lines(read_epub(&build_epub("mimetype")).unwrap()),
            expected
        );
    }

    #[test]
    fn xhtml_gives_headings_lists_tables_and_printed_pages() {
        let xhtml = r#"<?xml version="1.0"?><html><head><title>No</title><style/></head><body>
            <h2>Fuel &amp; <i>fluid</i></h2><p>Drink&#160;early.</p><span epub:type="pagebreak" title="41"/>
            <ol><li><p>Sip</p></li><li>Eat</li></ol>
            <table><tr><th>Hour</th><th>Gels</th></tr> <tr><td><p>1</p></td><td>2<sup>3</sup></td></tr></table>"#;
        let expected = [
            Line::new(LineKind::Heading(2), "Fuel & fluid"),
            Line::new(LineKind::Plain, "Drink early."),
            Line::new(LineKind::PageBreak, "41"),
            Line::new(LineKind::Item, "1. Sip"),
            Line::new(LineKind::Item, "2. Eat"),
            Line::from_cells(["Hour", "Gels"]),
            Line::from_cells(["1", "2³"]),
        ];
        assert_eq!(list_text_lines(read_xhtml(xhtml)), expected);
    }

    #[test]
    fn note_reference_is_raised_and_page_list_is_skipped() {
        let xhtml = r##"<div>Run 20<a epub:type="noteref" href="#n">4</a><p>Rest</p></div>
            <nav epub:type="page-list"><ol><li>169</li></ol></nav>"##;
        let expected = ["Run 20⁴", "Rest"].map(|text| Line::new(LineKind::Plain, text));
        assert_eq!(list_text_lines(read_xhtml(xhtml)), expected);
    }

    #[test]
    fn contents_nest_flat_headings_and_promote_paragraphs() {
        let mut body = read_xhtml(
            "<h1>Part 1: Base</h1><h1>Hills</h1><h2>Tip</h2><p>LONG RUNS</p><p>Eat.</p><h1>Taper</h1>",
        );
        let entries = [(1, "Base"), (2, "Hills"), (2, "Long runs"), (1, "Taper")];
        let entries = entries.map(|(depth, label)| ContentsEntry::new(depth, label));
        HeadingLevels::default().apply_entries(&mut body, entries.into());
        let expected = [
            Line::new(LineKind::Heading(1), "Part 1: Base"),
            Line::new(LineKind::Heading(7), "Hills"),
            Line::new(LineKind::Heading(8), "Tip"),
            Line::new(LineKind::Heading(7), "LONG RUNS"),
            Line::new(LineKind::Plain, "Eat."),
            Line::new(LineKind::Heading(1), "Taper"),
        ];
        assert_eq!(list_text_lines(body), expected);
    }

    #[test]
    fn protected_or_damaged_book_is_refused() {
        assert!(
            read_epub(&build_epub("META-INF/rights.xml"))
                .unwrap_err()
                .problem
                .contains("DRM")
        );
        assert!(
            read_epub(b"PK")
                .unwrap_err()
                .problem
                .contains("cannot be read")
        );
    }
}
