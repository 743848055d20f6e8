//! The paragraph on what to eat and drink.

use dropbag_values::sport::Sport;
use dropbag_values::text::format_count;
use dropbag_values::units::Elapsed;

use super::prose::{Paragraph, RoundedDuration};
use crate::context::Context;
use crate::domain::athlete::timeline::Timeline;
use crate::domain::prep::fuel::{
    FuelPlan, HIGH_RATE, LOADING_RATE, LONG_RACE_DURATION, LegFuel, MIN_FUELLED_DURATION,
    MODERATE_RATE, ULTRA_DURATION, get_fluid_rate,
};

const GEL_GRAMS: f64 = 25.0;
/// From this duration, the previous day's meals and the drink's sodium matter.
const MEDIUM_RACE_DURATION: Elapsed = Elapsed::from_minutes(90.0);
const THIRST_WARNING: &str =
    "Drink to thirst and never force it: overdrinking causes hyponatraemia, which can kill.";

pub fn write_fueling(context: &Context, timeline: &Timeline, fuel: &FuelPlan) -> String {
    let duration = timeline.get_duration();
    let mut paragraph = Paragraph::default();
    push_pre_race_advice(&mut paragraph, context, duration, fuel);
    match &fuel.legs[..] {
        [] => paragraph.push(format!(
            "You need nothing during {} in the water. Drink to thirst until the start, no more, and have a snack and \
             warm clothes at the finish.",
            RoundedDuration(duration)
        )),
        [only_leg] => push_single_sport_advice(&mut paragraph, context, only_leg),
        _ => push_triathlon_advice(&mut paragraph, context, fuel),
    }
    if !fuel.legs.is_empty() {
        paragraph.push(THIRST_WARNING);
    }
    if duration >= MEDIUM_RACE_DURATION && fuel.get_total_carbohydrate().is_some() {
        paragraph.push("Choose a drink with sodium, 400-1100 mg a litre, and use only what you have practised in training.");
    }
    if duration >= ULTRA_DURATION {
        paragraph.push("Salt does not make overdrinking safe: if you feel bloated or puffy, stop drinking and tell the medics.");
    }
    paragraph.into_text()
}

/// For a race with no predicted time.
pub fn write_general_fueling(context: &Context) -> String {
    format!(
        "With no finish time there are no totals, only rates. Up to about an hour, you need no fuel. Up to {}, take {} \
         of carbohydrate an hour; for longer, {} of mixed sugars, if you have practised it. Each hour, drink {}. \
         {THIRST_WARNING}",
        RoundedDuration(LONG_RACE_DURATION),
        context.format_quantity(MODERATE_RATE),
        context.format_quantity(HIGH_RATE),
        context.format_quantity(get_fluid_rate(None)),
    )
}

fn push_pre_race_advice(
    paragraph: &mut Paragraph,
    context: &Context,
    duration: Elapsed,
    fuel: &FuelPlan,
) {
    if fuel.needs_loading {
        let rate = context.format_quantity(LOADING_RATE);
        let daily_amount = match context.format_optional(fuel.daily_loading) {
            Some(amount) => format!(" ({amount} at your weight)"),
            None => String::new(),
        };
        paragraph.push(format!(
            "For the last 36-48 hours, eat {rate} of carbohydrate per kg each day{daily_amount}."
        ));
    } else if duration >= MEDIUM_RACE_DURATION {
        paragraph.push("Make the day before rich in carbohydrate.");
    }
    let meal = if duration < MIN_FUELLED_DURATION {
        "light, familiar meal"
    } else {
        "familiar, low-fibre meal"
    };
    paragraph.push(format!("Have a {meal} 2-3 hours before the start."));
}

fn push_single_sport_advice(paragraph: &mut Paragraph, context: &Context, fuel: &LegFuel) {
    let duration = fuel.leg.duration;
    let fluid = context.format_quantity(fuel.get_fluid());
    let (Some(rate), Some(total)) = (fuel.carbohydrate_rate, fuel.get_carbohydrate()) else {
        paragraph.push(format!(
            "For {} you need no fuel on the way.",
            RoundedDuration(duration)
        ));
        paragraph.push(format!(
            "Water is optional; if you want it, {fluid} in all is plenty."
        ));
        return;
    };
    paragraph.push(format!(
        "Over {}, take {} of carbohydrate an hour, {} in all.",
        RoundedDuration(duration),
        context.format_quantity(rate),
        context.format_quantity(total)
    ));
    let allows_solid_food = duration >= ULTRA_DURATION
        || (fuel.leg.sport != Sport::Run && duration >= LONG_RACE_DURATION);
    if fuel.leg.sport == Sport::Swim {
        paragraph.push("Take it as a drink every 30 minutes, from your escort or a feed station.");
    } else if allows_solid_food {
        paragraph.push(
            "Start in the first half hour and eat little and often, mixing drink and gels with real and salty food; \
             carry enough to reach the next aid station.",
        );
    } else {
        let gels = format_count((total.min_grams / GEL_GRAMS).round(), "gel");
        paragraph.push(format!(
            "Start in the first 30-40 minutes; the low end is {gels} of {GEL_GRAMS} g, or fewer with sports drink."
        ));
    }
    if rate.max_grams > MODERATE_RATE.max_grams {
        paragraph.push(
            "Go over 60 g an hour only with glucose and fructose mixed, and a gut trained for it.",
        );
    }
    paragraph.push(format!(
        "Each hour, drink {}, which makes {fluid} in all.",
        context.format_quantity(fuel.fluid_rate)
    ));
}

fn push_triathlon_advice(paragraph: &mut Paragraph, context: &Context, fuel: &FuelPlan) {
    paragraph.push("Take nothing in the swim, and do most of your eating on the bike.");
    for leg_fuel in &fuel.legs {
        let sport = leg_fuel.leg.sport;
        let fluid = context.format_quantity(leg_fuel.get_fluid());
        let (Some(rate), Some(total)) = (leg_fuel.carbohydrate_rate, leg_fuel.get_carbohydrate())
        else {
            paragraph.push(format!(
                "On the {sport} you need no fuel, and {fluid} of water is plenty."
            ));
            continue;
        };
        paragraph.push(format!(
            "For each hour of the {sport}, take {} of carbohydrate and drink {}; that makes {} and {fluid}.",
            context.format_quantity(rate),
            context.format_quantity(leg_fuel.fluid_rate),
            context.format_quantity(total),
        ));
    }
    if let (Some(carbohydrate), Some(fluid)) =
        (fuel.get_total_carbohydrate(), fuel.get_total_fluid())
    {
        paragraph.push(format!(
            "The whole race comes to {} and {}.",
            context.format_quantity(carbohydrate),
            context.format_quantity(fluid)
        ));
    }
}
