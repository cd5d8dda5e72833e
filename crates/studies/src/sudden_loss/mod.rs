//! Recovery from sudden sensorineural hearing loss.

mod demo;
mod features;
mod grades;
mod models;
mod results;
mod roles;
pub mod siegel;

pub use grades::{GradedFile, grade_file};

use crate::exhibit::{Exhibit, Part, percent, ranged_percent};
use crate::frame::{Cases, Frame, Hearing, Outcome, Values};
use crate::intake::roles::{AGE, FOLLOW_UP, NO_RESPONSE, NO_RESPONSE_CODE, SEX, SIDE, SITE};
use crate::intake::{Ear, Enrolment, Name, Role, Sheet, window};
use crate::model::Patient;
use crate::pipeline::Plan;
use crate::pipeline::plan::VALIDATION;
use crate::report::Findings;
use crate::settings::{Allowed, Setting};
use crate::study::Description;
use crate::{About, Result, SavedModel, Settings};
use roles::*;
use siegel::Grade;

pub(crate) const ABOUT: About = About {
    name: "sudden-loss",
    title: "Sudden hearing loss",
    question: "Will this patient's hearing recover?",
    needs: "Air thresholds before and after treatment, named like “Pre Right 500” and “Post Right 500”, or a column that says who recovered.",
    demo_file: "simulated-sudden-loss.csv",
    references: &[
        "Predicting Sudden Sensorineural Hearing Loss Recovery with Patient-Personalized Seigel’s Criteria Using Machine Learning. Diagnostics, 2024.",
    ],
};

const RECOVERY: &str = "Recovery";
const SILENT_RECOVERY: &str = "Recovery of an ear with no response";
const GRADES: [&str; 2] = ["Classic criteria", "Personalised criteria"];
const WINDOW: [Setting; 3] = window(["0", "1", "900"]);
const POSITIVE: Setting = Setting {
    key: "positive",
    label: "Ready outcomes that mean recovery",
    default: "",
    allowed: Allowed::Text,
};
const CRITERIA: Setting = Setting {
    key: "criteria",
    label: "Siegel's criteria",
    default: "personalised",
    allowed: Allowed::OneOf(&[
        ("personalised", "On each patient's impaired range"),
        ("classic", "On 0.5, 1, 2 and 3 kHz"),
    ]),
};
const MODELS: Setting = Setting {
    key: "models",
    label: "Models",
    default: "all",
    allowed: Allowed::OneOf(&[
        ("all", "All models, on every column"),
        ("bedside", "Logistic regression, on the first visit"),
    ]),
};

pub(crate) struct SuddenLoss;

impl Description for SuddenLoss {
    fn roles(&self) -> &'static [Role] {
        &[
            OUTCOME,
            AGE,
            SEX,
            DELAY,
            AVERAGE,
            OTHER_AVERAGE,
            SHAPE,
            VERTIGO,
            TINNITUS,
            FULLNESS,
            HYPERTENSION,
            DIABETES,
            SIDE,
            SITE,
            FOLLOW_UP,
        ]
    }

    fn settings(&self) -> &'static [Setting] {
        &[POSITIVE, CRITERIA, MODELS, VALIDATION, NO_RESPONSE_CODE, WINDOW[0], WINDOW[1], WINDOW[2]]
    }

    fn hearing(&self) -> &'static [Hearing] {
        &[Hearing::Air, Hearing::OtherEar]
    }

    fn needed_level(&self) -> Option<&'static str> {
        Some(AVERAGE.label)
    }

    fn supply_means(&self, frame: &mut Frame) -> Option<String> {
        features::supply_means(frame)
    }

    fn enrol(&self, sheet: &Sheet, enrolment: &mut Enrolment) -> Result<()> {
        enrol(sheet, enrolment)
    }

    fn outcomes(&self, sheet: &Sheet, ears: &[Ear]) -> Vec<Outcome> {
        let is_silent =
            |ear: &Ear| sheet.number(&AVERAGE, ear.row).is_some_and(|average| average >= NO_RESPONSE);
        let mut outcomes = vec![
            Outcome::event(RECOVERY, ears.iter().map(|ear| recovered(sheet, ear))),
            Outcome::event(
                SILENT_RECOVERY,
                ears.iter().map(|ear| recovered(sheet, ear).filter(|_| is_silent(ear))),
            ),
        ];
        let grades: Vec<_> = ears.iter().map(|ear| course(sheet.file.source, ear).grades()).collect();
        for (criteria, name) in GRADES.into_iter().enumerate() {
            outcomes.extend(Grade::ALL.map(|grade| {
                Outcome::event(
                    results::graded(name, grade),
                    grades.iter().map(|own| Some(own[criteria]? == grade)),
                )
            }));
        }
        outcomes
    }

    fn doubt(
        &self,
        name: &Name,
        values: &Values,
        recovery: &Outcome,
        settings: &Settings,
    ) -> Option<&'static str> {
        if settings.text(&MODELS) != MODELS.default {
            return Some("not asked at the bedside");
        }
        (name.has("siegel* prognos*") || crate::intake::nearly_determines(values, recovery))
            .then_some("nearly repeats the outcome")
    }

    fn construct(&self, frame: &mut Frame) {
        features::construct(frame);
        // A week's delay matters far more in the first month than in the third.
        for column in frame.columns.iter_mut().filter(|column| column.name == DELAY.label) {
            if let Values::Numbers(days) = &mut column.values {
                days.iter_mut().for_each(|days| *days = libm::log1pf(*days));
            }
        }
    }

    fn plan(&self, cases: &Cases, settings: &Settings) -> Result<Plan> {
        models::plan(cases, settings)
    }

    fn parts(&self, findings: &Findings) -> Vec<Part> {
        results::parts(findings)
    }

    fn methods(&self, settings: &Settings) -> String {
        format!(
            "Recovery from sudden hearing loss was {}. Single thresholds were replaced by both ears' averages over the impaired range, \
             their levels, the range's length and the audiogram's shape, and the delay by its logarithm. \
             Predictors that were more than half missing were dropped, and \
             the others were filled by chained equations and scaled from 0 to 1 within each fold. The recovered and unrecovered were \
             compared by Student's t-test where the Shapiro-Wilk test found both normal, else by the Mann-Whitney test, and by the χ² \
             test or, for a two-by-two table with an expected count under 5, Fisher's; p-values were adjusted by Holm's method.",
            definition(settings)
        )
    }

    fn counsel(&self, patient: &Patient) -> (String, Vec<Part>) {
        counsel(patient)
    }

    fn demo(&self, seed: u64) -> String {
        demo::cohort(seed)
    }
}

/// Of settings that name the roles' columns.
fn definition(settings: &Settings) -> &'static str {
    if settings.values.get(OUTCOME.key).is_some_and(|column| !column.is_empty()) {
        "as the cohort's own records define it"
    } else if settings.text(&CRITERIA) == CRITERIA.default {
        "complete or partial by Siegel's criteria, on the patient's impaired range (three or more neighbouring frequencies at 30 dB or worse)"
    } else {
        "complete or partial by Siegel's criteria, on 0.5, 1, 2 and 3 kHz"
    }
}

fn counsel(patient: &Patient) -> (String, Vec<Part>) {
    let Some(chance) = patient.answer(RECOVERY) else { return Default::default() };
    let [value, low, high] = [chance.value, chance.low, chance.high].map(percent);
    let (finding, source) = match chance.beats_baseline {
        false => (
            format!("The model is no guide, and {value} of its cohort recovered ({low} to {high})."),
            "The cohort's own rate",
        ),
        true => (
            format!("The chance of recovery is {value} ({low} to {high} among patients predicted alike)."),
            "The model, with the range seen at such chances",
        ),
    };
    let mut rows = vec![vec!["This patient".into(), format!("{value} ({low} to {high})"), source.into()]];
    let mut exhibits = vec![Exhibit::Text(format!("Recovery is {}.", definition(patient.settings())))];
    let is_silent = patient.entered.numbers(AVERAGE.label).is_some_and(|average| average[0] >= NO_RESPONSE);
    for (name, label, applies) in
        [(RECOVERY, "The whole cohort", true), (SILENT_RECOVERY, "Its ears with no response", is_silent)]
    {
        rows.extend(patient.rate(name).filter(|_| applies).map(|rate| {
            vec![
                label.into(),
                ranged_percent(rate.estimate()),
                format!("{} of {} ears", rate.events, rate.ears),
            ]
        }));
    }
    exhibits.extend(is_silent.then(|| Exhibit::Note(results::SILENT_CAUTION.into())));
    exhibits.push(Exhibit::table("Chance of recovery", &["For", "Chance (95% interval)", "From"], rows));
    (finding, vec![Part::new("Recovery", exhibits)])
}

impl SavedModel {
    /// The model that Otolab ships, made by `scripts/train-bedside`.
    pub fn bedside() -> Result<Self> {
        let caution = "The bedside model comes from one cohort, with that cohort's own definition of recovery, which is not \
                       Siegel's. It has not been tested elsewhere. Its mean thresholds and shapes are that cohort's too: \
                       “profound” is a mean of 81 dB or worse.";
        Ok(Self::open(include_bytes!("../../models/bedside.json"))?.with_caution(caution))
    }
}
