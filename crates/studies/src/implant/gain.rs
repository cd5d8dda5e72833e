//! What a predicted score tells a patient: the gain, the quartile, and the one patient's own range.

use std::collections::BTreeMap;

use otolab_cohort::words::count;

use super::GAIN;
use super::models::THE_QUARTILE;
use super::roles::{BEFORE, OUTCOME};
use crate::exhibit::{Axes, Bar, Exhibit, Part, Spread, number, percent, ranged_percent};
use crate::model::Patient;
use crate::report::{Findings, Forecast, Forecasts, Rate};

const BREAKS: [f32; 6] = [5.0, 15.0, 25.0, 35.0, 45.0, 55.0];
const GROUPS: [&str; 7] = ["5 or less", "5 to 15", "15 to 25", "25 to 35", "35 to 45", "45 to 55", "Over 55"];
/// A box of fewer would show single patients.
const LEAST_BOXED: u32 = 5;

/// The paper's seven groups of predicted gain.
pub(super) fn groups(findings: &Findings) -> Option<Part> {
    let (cases, wanted) = (findings.cases, findings.settings.number(&GAIN));
    let before = cases.predictors.numbers(BEFORE.label)?;
    let forecasts = findings.tested(0).chosen().only(|one| one.repeat == 0 && !before[one.row].is_nan());
    let gain = |row: usize| cases.outcomes[0].values[row] - before[row];
    let group =
        |one: &Forecast| BREAKS.iter().filter(|&&edge| one.predicted - before[one.row] > edge).count();
    let rows_in = |groups: std::ops::Range<usize>| {
        forecasts.all.iter().filter(|one| groups.contains(&group(one))).map(|one| one.row).collect::<Vec<_>>()
    };
    let rate = |groups, succeeds| {
        Some(Rate::among(cases, &rows_in(groups), |row| (gain(row) >= wanted) == succeeds))
            .filter(|rate| rate.ears > 0)
    };
    let overall = rate(0..GROUPS.len(), true)?;

    let boxes = GROUPS.iter().enumerate().map(|(index, name)| {
        match Spread::of(name, rows_in(index..index + 1).into_iter().map(gain)) {
            spread if spread.count < LEAST_BOXED => Spread { marks: [f32::NAN; 5], ..spread },
            spread => spread,
        }
    });
    let rows = BREAKS.iter().enumerate().map(|(index, edge)| {
        let cells = [rate(index + 1..GROUPS.len(), true), rate(0..index + 1, false)].into_iter();
        let cells = cells.flat_map(|rate| {
            rate.map_or(["0".into(), "–".into()], |rate| {
                [count(rate.ears), ranged_percent(rate.estimate())]
            })
        });
        [format!("{edge} points")].into_iter().chain(cells).collect()
    });
    let exhibits = vec![
        Exhibit::Text(format!(
            "Whatever was predicted, {} of the ears gained {wanted} points or more. The PPV is that share among the ears predicted above \
             a cut-off, and the NPV is the share that gained less among the others.",
            ranged_percent(overall.estimate())
        )),
        Exhibit::Boxes {
            axes: Axes::new("Real gain in each group", "Predicted gain (points)", "Real gain (points)", 0),
            horizontal: false,
            boxes: boxes.collect(),
        },
        Exhibit::table(
            format!("Predicting a gain of {wanted} points"),
            &["Cut-off", "Ears above", "PPV", "Ears at or below", "NPV"],
            rows.collect(),
        ),
    ];
    Some(Part::new("Groups of predicted gain", exhibits))
}

/// Each quartile has a classifier of its own, and the likeliest is the answer.
pub(super) fn quartiles(findings: &Findings) -> Option<Part> {
    let heading = "Predicting the quartile";
    let Some(tested) = findings.about(THE_QUARTILE) else {
        return Some(Part::new(
            heading,
            vec![Exhibit::Text(
                "The scores are too few, or too often tied, to form four quartiles of ten patients.".into(),
            )],
        ));
    };
    let bar = |index: usize| {
        let (candidate, forecasts) = (&tested.question.candidates[index], tested.forecasts(index));
        let mut likeliest = BTreeMap::new();
        for one in &forecasts.all {
            let best = likeliest.entry((one.split, one.row)).or_insert(*one);
            *best = if one.predicted > best.predicted { *one } else { *best };
        }
        let accuracy = Forecasts { all: likeliest.into_values().collect(), ..forecasts }
            .mean(|one| 100.0 * f64::from(one.truth));
        Bar { muted: candidate.is_naive(), ..Bar::of(&candidate.label, accuracy) }
    };
    let bars: Vec<Bar> = (0..tested.question.candidates.len()).map(bar).collect();
    let shares = |naive| bars.iter().filter(move |bar| bar.muted == naive).map(|bar| bar.value / 100.0);
    let text = format!(
        "The models name the right quartile for {} to {} of the ears, against {} for always naming the commonest.",
        percent(shares(false).reduce(f64::min)?),
        percent(shares(false).reduce(f64::max)?),
        percent(shares(true).next()?),
    );
    let axes = Axes::new("Right quartile, with the 95% interval", "Model", "Accuracy (%)", 0);
    Some(Part::new(heading, vec![Exhibit::Text(text), Exhibit::Bars { axes, horizontal: true, bars }]))
}

pub(super) fn counsel(patient: &Patient) -> (String, Vec<Part>) {
    let Some(score) = patient.answer(OUTCOME.label) else { return Default::default() };
    let [value, low, high] = [score.value, score.low, score.high].map(|score| number(score, 0));
    let before =
        patient.entered.numbers(BEFORE.label).map(|scores| scores[0]).filter(|score| !score.is_nan());
    let change = before.map_or(String::new(), |before| format!(", against {before}% now"));
    let finding = format!(
        "The word score is expected to be {value}% with the implant{change}; nine in ten such patients score from {low}% to {high}%."
    );
    let mut bars: Vec<Bar> =
        before.map(|before| Bar { muted: true, ..Bar::new("Before", before) }).into_iter().collect();
    bars.push(Bar {
        interval: Some((score.low.into(), score.high.into())),
        ..Bar::new("Predicted", score.value)
    });
    let axes = Axes::new("Word score, with the 90% interval", "When", "Word score (%)", 0);
    (finding, vec![Part::new("With the implant", vec![Exhibit::Bars { axes, horizontal: true, bars }])])
}
