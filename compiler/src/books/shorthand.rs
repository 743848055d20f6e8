//! Athletes' shorthand. Its forms are interchangeable: a chunk that has one is indexed under all.

/// Each group's forms mean the same.
const BUILT_IN: &[&[&str]] = &[
    &["LT", "lactate threshold"],
    &["MP", "marathon pace"],
    &["HMP", "half marathon pace"],
    &[
        "VO2max",
        "maximal oxygen uptake",
        "maximum oxygen uptake",
        "maximal oxygen consumption",
    ],
    &["carbs", "carbohydrate", "CHO"],
    &["HR", "heart rate"],
    &["HRV", "heart rate variability"],
    &["HRmax", "MHR", "maximum heart rate"],
    &["RPE", "perceived exertion"],
    &["FTP", "functional threshold power"],
    &["CSS", "critical swim speed"],
    &["TSS", "training stress score"],
    &["HIIT", "high intensity interval training"],
    &["LSD", "long slow distance"],
    &["DOMS", "delayed onset muscle soreness"],
    &["ITB", "ITBS", "IT band", "iliotibial band"],
    &["DNF", "did not finish"],
    &["PB", "personal best", "personal record"],
    &["mileage", "weekly distance", "running volume"],
    &["warmup", "warm up"],
    &["cooldown", "cool down"],
    &["bonk", "hit the wall"],
    &["program", "programme"],
    &["km", "kilometre", "kilometer"],
];

pub fn list_built_in_shorthand() -> Vec<Vec<String>> {
    let mut groups = Vec::new();
    for forms in BUILT_IN {
        groups.push(forms.iter().copied().map(str::to_owned).collect());
    }
    groups
}
