//! What the chosen model relies on, judged on rows that it never saw.

use std::collections::BTreeMap;

use otolab_cohort::words::listed;
use otolab_learn::statistics::Estimate;

use super::score::CONFIDENCE;
use super::{Findings, Measure};
use crate::Refitted;
use crate::exhibit::{Axes, Bar, Exhibit, Part};
use crate::frame::{mean, sorted};
use crate::pipeline::Influence;

const SHOWN: usize = 12;

/// For each fold, the influences on each explained outcome.
fn folds<'a>(findings: &Findings<'a>) -> Vec<Vec<&'a [Influence]>> {
    let mut folds = BTreeMap::<_, Vec<_>>::new();
    for refitted in findings.refitted {
        if let Refitted::Explained(trial, influences) = refitted
            && trial.evaluation == 0
        {
            folds.entry(trial.split).or_default().push(influences.as_slice());
        }
    }
    folds.into_values().collect()
}

fn named<'a>(fold: &[&'a [Influence]], name: &str) -> Vec<&'a Influence> {
    fold.iter().copied().flatten().filter(|influence| influence.name == name).collect()
}

/// A predictor that a fold did not select counts as nothing there.
pub(super) fn importance(findings: &Findings) -> Vec<(String, Estimate)> {
    let folds = folds(findings);
    let names: std::collections::BTreeSet<&String> =
        folds.iter().flatten().copied().flatten().map(|influence| &influence.name).collect();
    let estimate = |name: &String| {
        let in_fold = |fold: &Vec<_>| {
            named(fold, name).iter().map(|one| one.importance).sum::<f64>() / fold.len() as f64
        };
        (name.clone(), Estimate::of_mean(&folds.iter().map(in_fold).collect::<Vec<_>>(), CONFIDENCE))
    };
    let mut ranked: Vec<_> = names.into_iter().map(estimate).collect();
    ranked.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
    ranked
}

pub(super) fn part(findings: &Findings, importance: &[(String, Estimate)]) -> Option<Part> {
    let main = findings.tested(0);
    let (subject, _) = main.question.explained.as_ref().filter(|_| !importance.is_empty())?;
    let (Measure { heading, decimals, .. }, folds) = (Measure::of(main.quantity()), folds(findings));
    let leading: Vec<_> = importance
        .iter()
        .take(3)
        .filter(|(_, rise)| rise.low > 0.0)
        .map(|(name, _)| format!("“{name}”"))
        .collect();
    let text = match leading.is_empty() {
        true => format!("No single predictor is shown to matter for {subject}."),
        false => format!("For {subject}, the model relies most on {}.", listed(leading)),
    };
    let bars = importance
        .iter()
        .take(SHOWN)
        .map(|(name, rise)| if folds.len() > 1 { Bar::of(name, *rise) } else { Bar::new(name, rise.mean) });
    let mut rows: Vec<_> = importance.iter().map(|(name, _)| (name.clone(), swarm(&folds, name))).collect();
    let reach = |dots: &[(f32, f32)]| mean(dots.iter().map(|dot| dot.0.abs()));
    rows.sort_by(|a, b| reach(&b.1).total_cmp(&reach(&a.1)));
    let is_event = main.quantity().unit.is_empty();
    rows.truncate(if is_event { 20 } else { SHOWN });
    let added = if is_event {
        "Added to the chance".into()
    } else {
        format!("Added to the prediction ({})", main.quantity().unit)
    };
    let exhibits = vec![
        Exhibit::Text(
            text + " Predictors that resemble each other share their credit, and none of this shows a cause.",
        ),
        Exhibit::Bars {
            axes: Axes::new(
                "Permutation importance",
                "Predictor",
                format!("Rise when shuffled: {heading}"),
                decimals + 1,
            ),
            horizontal: true,
            bars: bars.collect(),
        },
        Exhibit::Swarm { axes: Axes::new("SHAP values", "Predictor", added, decimals + 1), rows },
    ];
    Some(Part::new("What the model relies on", exhibits))
}

/// Each predictor's dots are sorted by themselves and carry only ranks, so they cannot be joined into a patient's row.
fn swarm(folds: &[Vec<&[Influence]>], name: &str) -> Vec<(f32, f32)> {
    let mut dots = Vec::new();
    for fold in folds {
        let (own, rows) =
            (named(fold, name), fold.iter().copied().flatten().next().map_or(0, |any| any.reasons.len()));
        for row in 0..rows {
            let added = own.iter().map(|one| one.reasons[row].0).sum::<f32>() / fold.len() as f32;
            dots.push((added, own.first().map_or(f32::NAN, |one| one.reasons[row].1)));
        }
    }
    let values = sorted(dots.iter().map(|dot| dot.1));
    for (_, value) in dots.iter_mut() {
        let (below, up_to) =
            (values.partition_point(|other| other < value), values.partition_point(|other| other <= value));
        *value = if value.is_nan() { -1.0 } else { (below + up_to) as f32 / (2 * values.len()) as f32 };
    }
    dots.sort_by(|a, b| a.0.total_cmp(&b.0));
    dots
}
