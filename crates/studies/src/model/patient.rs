//! One patient's prediction, with its interval, its reasons and its warnings.

use std::collections::BTreeMap;

use otolab_cohort::words::listed;
use otolab_learn::{Loss, Predictor};
use serde::{Deserialize, Serialize};

use super::inputs::{self, Review};
use super::{SavedModel, Target, Uncertainty};
use crate::exhibit::{Axes, Bar, Exhibit, Part, number, percent};
use crate::frame::{Frame, Hearing, Quantity, pick};
use crate::intake::roles::{Kind, NO_RESPONSE};
use crate::report::Rate;
use crate::{Error, Result, Settings};

const SHOWN_REASONS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub finding: String,
    pub warnings: Vec<String>,
    pub parts: Vec<Part>,
}

/// What a study is given to counsel one patient with.
pub(crate) struct Patient<'a> {
    /// One row, as it was entered.
    pub entered: &'a Frame,
    pub answers: Vec<Answer<'a>>,
    model: &'a SavedModel,
}

#[derive(Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub about: &'a Quantity,
    pub value: f32,
    pub low: f32,
    pub high: f32,
    /// If not, an event's chance is the cohort's own rate.
    pub beats_baseline: bool,
}

impl Patient<'_> {
    pub fn answer(&self, name: &str) -> Option<&Answer<'_>> {
        self.answers.iter().find(|answer| answer.about.name == name)
    }

    /// Those of the study, with the columns that its roles had.
    pub fn settings(&self) -> &Settings {
        &self.model.settings
    }

    /// For a model that adds log odds: the start, and what each predictor adds.
    pub fn log_odds(&self) -> Option<(f32, Vec<(&str, f32)>)> {
        let fitted = &self.model.targets[0].fitted;
        let (start, terms) = fitted.model.log_odds(fitted.matrix(self.entered).row(0))?;
        let added = fitted
            .predictors()
            .into_iter()
            .map(|(name, columns)| (name, pick(&terms, &columns).iter().sum()));
        Some((start, added.collect()))
    }

    /// The row as the model sees it: with its gaps filled, its constructed predictors and its keywords.
    pub fn completed(&self) -> Frame {
        self.model.targets[0].fitted.preparation.complete(self.entered.clone())
    }

    pub fn rate(&self, name: &str) -> Option<Rate> {
        self.model.rate(name)
    }
}

impl SavedModel {
    /// `texts` are by the keys of the card's fields.
    pub fn predict(&self, texts: &BTreeMap<String, String>) -> Result<Prediction> {
        let description = self.settings.study.description();
        let mut texts = texts.clone();
        for role in description.roles().iter().filter(|role| role.kind == Kind::Level) {
            if let Some(text) = texts.get_mut(role.label).filter(|text| otolab_cohort::is_no_response(text)) {
                *text = NO_RESPONSE.to_string();
            }
        }
        let mut entered = inputs::typed(&self.inputs, &texts)?;
        for role in description.roles() {
            if let Some(&[value]) = entered.numbers(role.label) {
                role.check(value)?;
            }
        }
        description.amend(&mut entered);
        let review = inputs::review(&self.inputs, &entered, 0);
        if let Some(lack) = self.lack(&review) {
            return Err(Error::Unsuitable(format!("There is too little to predict from: {lack}.")));
        }
        let answers = self.targets.iter().map(|target| self.answers(target, &entered)[0]).collect();
        let (finding, mut parts) = description.counsel(&Patient { entered: &entered, answers, model: self });
        parts.extend(self.reasons_part(&entered));
        let mut warnings = self.cautions();
        warnings.extend(
            review.strange.iter().map(|strange| format!("{strange}, so the prediction may be far off.")),
        );
        if !review.blank.is_empty() {
            warnings
                .push(format!("Not given, and so estimated or taken as typical: {}.", listed(&review.blank)));
        }
        let finding = if self.simulated { format!("Simulated: {finding}") } else { finding };
        Ok(Prediction { finding, warnings, parts })
    }

    pub(super) fn cautions(&self) -> Vec<String> {
        let simulated = "This model was trained on a simulated cohort. Try it with made-up patients, never with real ones.";
        let weak = "In validation this model did not clearly beat a naive guess, so it should not guide counselling.";
        let cautions = [(self.simulated, simulated), (!self.targets[0].beats_baseline, weak)];
        cautions
            .into_iter()
            .filter(|caution| caution.0)
            .map(|caution| caution.1.into())
            .chain(self.caution.clone())
            .collect()
    }

    /// Why a row gets no prediction.
    pub(super) fn lack(&self, review: &Review) -> Option<String> {
        let least = self.settings.study.description().least_thresholds();
        if review.air_thresholds < least {
            return Some(format!("the model needs at least {least} air thresholds"));
        }
        if let Some(level) = self.settings.study.description().needed_level() {
            let takes_mean = self.inputs.iter().any(|input| input.name == level);
            let has_mean = takes_mean && !review.blank.iter().any(|name| name == level);
            if (takes_mean || self.takes_thresholds()) && !has_mean && review.air_thresholds == 0 {
                return Some("the model needs the affected ear's hearing level".into());
            }
        }
        (review.given == 0).then(|| "nothing that the model uses is given".into())
    }

    pub(super) fn takes_thresholds(&self) -> bool {
        self.inputs
            .iter()
            .any(|input| matches!(input.kind, inputs::Kind::Threshold { hearing: Hearing::Air, .. }))
    }

    fn rate(&self, name: &str) -> Option<Rate> {
        self.rates.iter().find(|(event, _)| event == name).map(|&(_, rate)| rate)
    }

    /// For each row.
    pub(super) fn answers<'a>(&self, target: &'a Target, frame: &Frame) -> Vec<Answer<'a>> {
        let about = &target.about;
        let rate = self.rate(&about.name).filter(|_| !target.beats_baseline).map(Rate::estimate);
        let answer = |value: f32| {
            let value = about.within_range(value);
            let [value, low, high] = match (&target.uncertainty, rate) {
                (_, Some(rate)) => [rate.mean, rate.low, rate.high].map(|share| share as f32),
                (Uncertainty::Margin(margin), _) => {
                    let margin = margin.unwrap_or(f32::INFINITY);
                    [value, value - margin, value + margin]
                }
                (Uncertainty::Bands(bands), _) => {
                    let nearest =
                        bands.iter().min_by(|a, b| (a[0] - value).abs().total_cmp(&(b[0] - value).abs()));
                    nearest
                        .map_or([value, 0.0, 1.0], |&[_, low, high]| [value, low.min(value), high.max(value)])
                }
            };
            Answer {
                about,
                value,
                low: about.within_range(low),
                high: about.within_range(high),
                beats_baseline: target.beats_baseline,
            }
        };
        target.fitted.model.predict(target.fitted.matrix(frame).view()).into_iter().map(answer).collect()
    }

    /// For each row, the typical prediction and what each predictor adds, the largest first.
    pub(super) fn reasons(&self, frame: &Frame) -> Vec<(f32, Vec<(&str, f32)>)> {
        let is_explained = |target: &&Target| {
            self.explained.as_ref().is_some_and(|(_, names)| names.contains(&target.about.name))
        };
        let explained: Vec<&Target> = self.targets.iter().filter(is_explained).collect();
        let mut rows = vec![(0.0, BTreeMap::<&str, f32>::new()); frame.rows];
        for Target { fitted, .. } in &explained {
            let (predictors, share) = (fitted.predictors(), 1.0 / explained.len() as f32);
            for ((typical, sums), (base, added)) in rows.iter_mut().zip(fitted.reasons(&fitted.matrix(frame)))
            {
                *typical += share * base;
                predictors
                    .iter()
                    .zip(added)
                    .for_each(|((name, _), added)| *sums.entry(name).or_default() += share * added);
            }
        }
        let ranked = |(typical, sums): (f32, BTreeMap<_, f32>)| {
            let mut reasons: Vec<_> = sums.into_iter().filter(|&(_, added)| added != 0.0).collect();
            reasons.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            (typical, reasons)
        };
        rows.into_iter().map(ranked).collect()
    }

    fn reasons_part(&self, entered: &Frame) -> Option<Part> {
        let ((subject, _), about) = (self.explained.as_ref()?, &self.targets[0].about);
        let (typical, reasons) = self.reasons(entered).pop().filter(|(_, reasons)| !reasons.is_empty())?;
        let (scale, unit) = if about.loss == Loss::Logistic {
            (100.0, "percentage points")
        } else {
            (1.0, about.unit.as_str())
        };
        let show = |value: f32| {
            if about.loss == Loss::Logistic { percent(value) } else { format!("{} {unit}", number(value, 1)) }
        };
        let total = typical + reasons.iter().map(|reason| reason.1).sum::<f32>();
        let (shown, rest) = reasons.split_at(reasons.len().min(SHOWN_REASONS));
        let mut bars: Vec<Bar> = shown.iter().map(|&(name, added)| Bar::new(name, scale * added)).collect();
        if !rest.is_empty() {
            bars.push(Bar {
                muted: true,
                ..Bar::new("All the others", scale * rest.iter().map(|reason| reason.1).sum::<f32>())
            });
        }
        let exhibits = vec![
            Exhibit::Text(format!(
                "For {subject}, the typical prediction is {}. This patient's values move it to {}.",
                show(typical),
                show(total)
            )),
            Exhibit::Bars {
                axes: Axes::new("SHAP values", "Predictor", format!("Added to the prediction ({unit})"), 1),
                horizontal: true,
                bars,
            },
        ];
        Some(Part::new("Reasons", exhibits))
    }
}
