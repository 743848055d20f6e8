//! Names for region and country codes. An unlisted region or country matches only as its file spells it.

use dropbag_values::text;

/// A country's code, the label to show, and the region's other names, among them its GeoNames code.
#[rustfmt::skip]
const REGIONS: &[&str] = &[
    "US AL alabama", "US AK alaska", "US AZ arizona", "US AR arkansas", "US CA california", "US CO colorado",
    "US CT connecticut", "US DE delaware", "US DC district_of_columbia", "US FL florida", "US GA georgia",
    "US HI hawaii", "US ID idaho", "US IL illinois", "US IN indiana", "US IA iowa", "US KS kansas", "US KY kentucky",
    "US LA louisiana", "US ME maine", "US MD maryland", "US MA massachusetts", "US MI michigan", "US MN minnesota",
    "US MS mississippi", "US MO missouri", "US MT montana", "US NE nebraska", "US NV nevada", "US NH new_hampshire",
    "US NJ new_jersey", "US NM new_mexico", "US NY new_york", "US NC north_carolina", "US ND north_dakota",
    "US OH ohio", "US OK oklahoma", "US OR oregon", "US PA pennsylvania", "US RI rhode_island", "US SC south_carolina",
    "US SD south_dakota", "US TN tennessee", "US TX texas", "US UT utah", "US VT vermont", "US VA virginia",
    "US WA washington", "US WV west_virginia", "US WI wisconsin", "US WY wyoming", "CA AB alberta 01",
    "CA BC british_columbia 02", "CA MB manitoba 03", "CA NB new_brunswick 04", "CA NL newfoundland_and_labrador 05",
    "CA NS nova_scotia 07", "CA ON ontario 08", "CA PE prince_edward_island 09", "CA QC quebec 10",
    "CA SK saskatchewan 11", "CA YT yukon 12", "CA NT northwest_territories 13", "CA NU nunavut 14",
    "AU ACT australian_capital_territory 01", "AU NSW new_south_wales 02", "AU NT northern_territory 03",
    "AU QLD queensland 04", "AU SA south_australia 05", "AU TAS tasmania 06", "AU VIC victoria 07",
    "AU WA western_australia 08", "GB England eng", "GB Scotland sct", "GB Wales wls", "GB NIR northern_ireland",
];

/// A code, and the country's names.
#[rustfmt::skip]
const COUNTRIES: &[&str] = &[
    "AE uae united_arab_emirates", "AR argentina", "AT austria", "AU australia", "BE belgium", "BR brazil", "CA canada",
    "CH switzerland", "CL chile", "CN china", "CO colombia", "CZ czechia czech_republic", "DE germany deutschland",
    "DK denmark", "EE estonia", "ES spain", "ET ethiopia", "FI finland", "FR france",
    "GB uk united_kingdom britain great_britain", "GR greece", "HR croatia", "HU hungary", "ID indonesia", "IE ireland",
    "IL israel", "IN india", "IS iceland", "IT italy", "JP japan", "KE kenya", "KR south_korea korea", "LT lithuania",
    "LU luxembourg", "LV latvia", "MA morocco", "MX mexico", "MY malaysia", "NL netherlands the_netherlands",
    "NO norway norge", "NZ new_zealand", "PH philippines", "PL poland", "PT portugal", "RO romania", "SE sweden",
    "SG singapore", "SI slovenia", "SK slovakia", "TH thailand", "TR turkey turkiye", "TW taiwan",
    "US usa united_states united_states_of_america", "VN vietnam", "ZA south_africa",
];

/// Returns true if the normalized `key` is a name or the code of `country`.
pub fn matches_country(key: &str, country: Option<&str>) -> bool {
    let Some(country) = country.map(text::normalize_key) else {
        return false;
    };
    key == country
        || COUNTRIES
            .iter()
            .any(|names| contains_name(names, &country) && contains_name(names, key))
}

/// Returns true if the normalized `key` is a name or the code of `region`.
pub fn matches_region(key: &str, region: Option<&str>, country: Option<&str>) -> bool {
    let Some(region) = region.map(text::normalize_key) else {
        return false;
    };
    key == region
        || list_region_names(&region, country)
            .iter()
            .any(|names| contains_name(names, key))
}

/// Returns the label to show for `region`, or `None` for a numeric code with no known name.
pub fn get_region_label<'a>(region: &'a str, country: Option<&str>) -> Option<&'a str> {
    if let Some(names) = list_region_names(&text::normalize_key(region), country).first() {
        return names.split(' ').next();
    }
    if region.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(region)
}

/// Returns the space-separated names of each entry of [`REGIONS`] that matches `region_key` and `country`.
fn list_region_names(region_key: &str, country: Option<&str>) -> Vec<&'static str> {
    let mut matches = Vec::new();
    for entry in REGIONS {
        if let Some((country_code, names)) = entry.split_once(' ')
            && contains_name(names, region_key)
            && (country.is_none() || matches_country(&text::normalize_key(country_code), country))
        {
            matches.push(names);
        }
    }
    matches
}

fn contains_name(names: &str, key: &str) -> bool {
    names.split(' ').any(|name| name.eq_ignore_ascii_case(key))
}
