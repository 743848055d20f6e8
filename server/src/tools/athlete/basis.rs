//! Describes the evidence for a prediction or for paces.

use chrono::NaiveDate;
use dropbag_pack::athlete::Route;
use dropbag_values::sport::Sport;
use dropbag_values::text::{format_count, truncate_text};
use dropbag_values::units::{Distance, Elapsed, Formatted};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::messages::join_with_and;
use crate::context::Context;
use crate::domain::athlete::evidence::{Evidence, EvidenceSource, WeightedEvidence};
use crate::domain::athlete::prediction::Basis;
use crate::tools::activities::attribution::format_device_credit;

const MAX_EVIDENCE_PER_SPORT: usize = 3;
const MAX_NAME_LENGTH: usize = 80;

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct EvidenceResponse {
    source: EvidenceSource,
    name: Option<String>,
    date: Option<NaiveDate>,
    course: Formatted<Route>,
    time: Formatted<Elapsed>,
    /// For get_activities.
    activity_id: Option<u64>,
    /// Among the evidence in its sport.
    weight_percent: u8,
}

/// Lists the heaviest evidence from the manifest and the log. A supplied result is already known to the caller.
pub fn list_evidence(context: &Context, basis: &Basis) -> Vec<EvidenceResponse> {
    let mut responses = Vec::new();
    for WeightedEvidence {
        evidence, weight, ..
    } in select_listed_evidence(basis)
    {
        if evidence.source == EvidenceSource::SuppliedResult {
            continue;
        }
        responses.push(EvidenceResponse {
            source: evidence.source,
            name: evidence
                .name
                .map(|name| truncate_text(name, MAX_NAME_LENGTH)),
            date: evidence.date,
            course: context.format_quantity(evidence.finish.route),
            time: context.format_quantity(evidence.finish.time),
            activity_id: evidence.activity_id,
            weight_percent: (weight * 100.0).round() as u8,
        });
    }
    responses
}

/// Returns a phrase that completes "an estimate from …".
pub fn format_basis(context: &Context, basis: &Basis, sport: Sport) -> String {
    if let Some(field) = basis.typical_field {
        return format!("the typical field ({field}), since no {sport} result of yours is known");
    }
    if basis.evidence.is_empty() {
        return "the typical field, since no result of yours is known".to_owned();
    }
    let mut parts = Vec::new();
    for term in select_listed_evidence(basis) {
        parts.push(format_evidence(context, &term.evidence));
    }
    let omitted_count = basis.evidence.len() - parts.len();
    if omitted_count > 0 {
        parts.push(format_count(omitted_count, "other effort"));
    }
    if let Some(weekly_distance) = basis.weekly_distance {
        let unit = Distance::get_road_unit(context.units);
        let rounded = unit * (weekly_distance / unit).round();
        parts.push(format!(
            "{} of running a week",
            context.format_quantity(rounded)
        ));
    }
    if !basis.typical_legs.is_empty() {
        parts.push(format!(
            "the typical field for the {}",
            basis.typical_legs.iter().format(" and the ")
        ));
    }
    let mut phrase = join_with_and(&parts);
    if basis.evidence[0].evidence.finish.route.sport == Sport::Triathlon {
        phrase += ", shared among the legs as the typical field's time is";
    }
    let devices = basis
        .evidence
        .iter()
        .map(|term| term.evidence.credited_device);
    if let Some(credit) = format_device_credit(devices) {
        phrase += &format!(" (with {credit})");
    }
    phrase
}

/// Returns true if `basis` includes data of the sample's made-up athlete.
pub fn uses_sample_data(context: &Context, basis: &Basis) -> bool {
    context.profile.sample
        && !matches!(
            basis.get_source(),
            EvidenceSource::SuppliedResult | EvidenceSource::TypicalField
        )
}

fn select_listed_evidence<'a>(basis: &Basis<'a>) -> Vec<WeightedEvidence<'a>> {
    let get_sport = |term: &WeightedEvidence| term.evidence.finish.route.sport;
    let mut listed = Vec::new();
    for terms in basis
        .evidence
        .chunk_by(|first, second| get_sport(first) == get_sport(second))
    {
        listed.extend(terms.iter().take(MAX_EVIDENCE_PER_SPORT));
    }
    listed
}

/// Returns a phrase such as "your half marathon in 1:45:00 on 2026-10-18".
fn format_evidence(context: &Context, evidence: &Evidence) -> String {
    let owner = if evidence.source == EvidenceSource::SuppliedResult {
        "the supplied"
    } else {
        "your"
    };
    let mut phrase = format!(
        "{owner} {} in {}",
        context.format_quantity(evidence.finish.route),
        evidence.finish.time
    );
    if let Some(date) = evidence.date {
        phrase += &format!(" on {date}");
    }
    if evidence.is_best_effort {
        phrase += " (part of a training session)";
    } else if evidence.source == EvidenceSource::Training {
        phrase += " (not known to be a race)";
    } else if evidence.is_stale(context.today) {
        phrase += " (over two years ago)";
    }
    phrase
}
