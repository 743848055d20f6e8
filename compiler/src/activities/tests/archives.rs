//! gzip, zip, whole exports and the cache.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;

use super::json_lists::GARMIN_EXPORT;
use super::scenario::{
    build_tcx, build_zip, compile_files, compile_seed, contains_text, create_seed, read_file,
    read_files,
};
use crate::build::Options;
use crate::cache::Cache;
use crate::pipeline;

fn build_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn build_run() -> Vec<u8> {
    build_tcx("Running", "2027-04-05T12:00:00Z", 5000, 1500)
}

#[test]
fn export_is_read_alike_as_zip_or_directory_with_one_warning() {
    let uploads = build_zip(&[
        ("1.tcx", &build_run()),
        ("2.jpg", b"photo"),
        ("3.xml", b"<settings/>"),
    ]);
    let members: [(&str, &[u8]); 8] = [
        (
            "fitness/0_summarizedActivities.json",
            GARMIN_EXPORT.as_bytes(),
        ),
        ("uploads/part1.zip", &uploads),
        ("uploads/4.tcx.gz", &build_gzip(&build_run())),
        ("user/consent.json", br#"[{"calendarDate": "2027-04-05"}]"#),
        (
            "goals.csv",
            b"Goal Type,Activity Type,Goal,Start Date\nDistance,Run,40000,2027-01-01",
        ),
        (
            "logins.csv",
            b"IP,Source,Date\n192.0.2.1,web,2027-01-01 10:00:00",
        ),
        ("media/1.jpg", b"photo"),
        ("__MACOSX/._1.fit", b"ignored"),
    ];
    for log in [
        read_files(&members),
        read_file("export.zip", build_zip(&members)),
    ] {
        assert_eq!(
            log[0],
            "2027-04-05 13:00+01 run 5000m 0:25:00 171bpm +42m laps=1 race 'Parkrun'"
        );
        assert!(
            log.len() == 2
                && log[1].starts_with("warning activities: 6 files that hold no activity"),
            "{log:?}"
        );
    }
}

#[test]
fn pack_has_no_email_address_and_no_name_of_unused_file() {
    let zip = build_zip(&[(
        "someone@example.com_0_summarizedActivities.json",
        GARMIN_EXPORT.as_bytes(),
    )]);
    let files: [(&str, &[u8]); 3] = [
        ("a.zip", &zip),
        ("someone@example.com_1.tcx", &build_run()),
        ("tax-return.json", b"{}"),
    ];
    let pack = compile_files("", &files).pack.unwrap();
    assert!(
        contains_text(&pack, "a.zip")
            && !contains_text(&pack, "example.com")
            && !contains_text(&pack, "tax-return")
    );
}

#[test]
fn truncated_archive_is_skipped() {
    for (name, bytes) in [
        ("a.tcx.gz", build_gzip(&build_run())),
        ("a.zip", build_zip(&[("a.tcx", &build_run())])),
    ] {
        let log = read_file(name, &bytes[..bytes.len() / 2]);
        assert!(
            log[0].starts_with(&format!(
                "warning activities/{name}: skipped: it cannot be unpacked"
            )),
            "{log:?}"
        );
    }
}

#[test]
fn zip_nesting_is_limited() {
    let mut zip = build_zip(&[("a.tcx", &build_run())]);
    for _ in 0..3 {
        zip = build_zip(&[("a.zip", &zip)]);
    }
    assert_eq!(
        read_file("a.zip", zip),
        ["warning activities/a.zip/a.zip/a.zip/a.zip: skipped: zips nest over 3 deep"]
    );
}

#[test]
fn expansion_is_limited() {
    let zip = build_zip(&[("a.fit.gz", &build_gzip(&vec![0; 1 << 20]).repeat(2000))]);
    let error =
        "error activities/a.zip: it expands to over 100 times its size, which no export does";
    assert_eq!(read_file("a.zip", zip), [error]);
}

#[test]
fn cached_build_gives_same_pack_and_diagnostics() {
    let zip = build_zip(&[("a.tcx", &build_run()), ("b.fit", b"invalid")]);
    let root = create_seed(
        "",
        &[
            ("runs.csv", b"date,distance\n2027-04-01,5"),
            ("b.zip", &zip),
        ],
    );
    let cache_directory = TempDir::new().unwrap();
    let options = Options {
        cache: Cache::in_directory(cache_directory.path().to_owned()),
        ..Options::default()
    };
    pipeline::compile(root.path(), &options);
    assert_eq!(fs::read_dir(cache_directory.path()).unwrap().count(), 2);
    let (warm, cold) = (
        pipeline::compile(root.path(), &options),
        compile_seed(root.path()),
    );
    assert_eq!((warm.pack, warm.diagnostics), (cold.pack, cold.diagnostics));
}
