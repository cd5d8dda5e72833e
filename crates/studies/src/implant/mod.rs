//! The word score a year after cochlear implantation.

mod demo;
mod gain;
mod models;
mod reach;
mod roles;

use otolab_cohort::clinical::Average;

use crate::exhibit::Part;
use crate::frame::{Cases, Frame, Hearing, Outcome, Values, quantile, sorted};
use crate::intake::roles::{AGE, FOLLOW_UP, REVISION, SEX, SIDE, SITE, SURGEON};
use crate::intake::{Ear, Enrolment, Name, REVISIONS, Role, Sheet, window};
use crate::model::Patient;
use crate::pipeline::Plan;
use crate::pipeline::plan::VALIDATION;
use crate::report::Findings;
use crate::settings::Setting;
use crate::study::Description;
use crate::{About, Result, Settings};
use roles::*;

pub(crate) const ABOUT: About = About {
    name: "implant",
    title: "Cochlear implant",
    question: "What word score will this patient reach a year after implantation?",
    needs: "A word score after implantation, and what was known before: thresholds or averages, age and history.",
    demo_file: "simulated-cochlear-implant.csv",
    references: &[
        "Shafieibavani E, Goudey B, Kiral I, et al. Predictive models for cochlear implant outcomes: performance, generalizability, and the impact of cohort size. Trends in Hearing, 2021.",
    ],
};

const WINDOW: [Setting; 3] = window(["6", "12", "24"]);
const GAIN: Setting = Setting::between("gain", "Gain that counts as success (points)", "10", [0.0, 100.0]);
const BETTER_AVERAGE: &str = "Average, better ear";
const QUARTILES: [&str; 4] = ["Lowest quartile", "Second quartile", "Third quartile", "Highest quartile"];
/// An ear that hears nothing below this level is not given a word test.
const UNTESTABLE: f32 = 110.0;

pub(crate) struct Implant;

impl Description for Implant {
    fn roles(&self) -> &'static [Role] {
        &[
            OUTCOME,
            BEFORE,
            AGE,
            SEX,
            SIDE,
            DEAF_YEARS,
            AID_YEARS,
            ONSET,
            ETIOLOGY,
            AVERAGE,
            OTHER_AVERAGE,
            SITE,
            SURGEON,
            REVISION,
            FOLLOW_UP,
            PRELINGUAL,
            SECOND_IMPLANT,
            YEAR,
        ]
    }

    fn settings(&self) -> &'static [Setting] {
        &[
            VALIDATION,
            REVISIONS,
            WINDOW[0],
            WINDOW[1],
            WINDOW[2],
            LEAST_AGE,
            LEAST_AVERAGE,
            MOST_SCORE,
            LEAST_WAIT,
            FIRST_YEAR,
            LAST_YEAR,
            GAIN,
        ]
    }

    fn hearing(&self) -> &'static [Hearing] {
        &[Hearing::Air, Hearing::OtherEar]
    }

    fn enrol(&self, sheet: &Sheet, enrolment: &mut Enrolment) -> Result<()> {
        enrol(sheet, enrolment)
    }

    fn outcomes(&self, sheet: &Sheet, ears: &[Ear]) -> Vec<Outcome> {
        let scores: Vec<f32> =
            ears.iter().map(score_after(sheet)).map(|score| score.unwrap_or(f32::NAN)).collect();
        let ascending = sorted(scores.iter().copied());
        let quartile = |&score: &f32| {
            [0.25, 0.5, 0.75].iter().filter(|&&share| score > quantile(&ascending, share)).count()
        };
        let quartiles = (0..)
            .zip(QUARTILES)
            .map(|(own, name)| Outcome::event(name, scores.iter().map(|score| Some(quartile(score) == own))));
        let score = Outcome::amount(OUTCOME.label, "points", (0.0, 100.0), scores.clone())
            .measured_before_as(BEFORE.label);
        [score].into_iter().chain(quartiles).collect()
    }

    fn doubt(&self, name: &Name, _: &Values, _: &Outcome, _: &Settings) -> Option<&'static str> {
        may_follow_the_implant(name).then_some("may be measured after treatment")
    }

    fn amend(&self, frame: &mut Frame) {
        if frame.numbers(BEFORE.label).is_none() {
            return;
        }
        let is_untestable = |row: usize| {
            let levels = Average::Who
                .frequencies()
                .into_iter()
                .filter_map(|hertz| frame.hearing(Hearing::Air)?.level(row, hertz));
            levels
                .reduce(f32::min)
                .or(frame.numbers(AVERAGE.label).map(|averages| averages[row]))
                .is_some_and(|best| best >= UNTESTABLE)
        };
        let zeros = (0..frame.rows).map(|row| if is_untestable(row) { 0.0 } else { f32::NAN }).collect();
        frame.supply(BEFORE.label, zeros);
    }

    fn construct(&self, frame: &mut Frame) {
        for (hearing, role) in [(Hearing::Air, AVERAGE), (Hearing::OtherEar, OTHER_AVERAGE)] {
            if let Some(averages) =
                frame.hearing(hearing).map(|curves| curves.means(&Average::Who.frequencies()))
            {
                frame.supply(role.label, averages);
            }
        }
        let mut combine = |name, [a, b]: [Role; 2], rule: fn(f32, f32) -> f32| {
            if let Some((a, b)) = frame.numbers(a.label).zip(frame.numbers(b.label)) {
                frame.supply(name, a.iter().zip(b).map(|(&a, &b)| rule(a, b)).collect());
            }
        };
        combine(BETTER_AVERAGE, [AVERAGE, OTHER_AVERAGE], f32::min);
        combine(ONSET.label, [AGE, DEAF_YEARS], |age, years| age - years);
        combine(DEAF_YEARS.label, [AGE, ONSET], |age, onset| age - onset);
    }

    fn plan(&self, cases: &Cases, settings: &Settings) -> Result<Plan> {
        models::plan(cases, settings)
    }

    fn parts(&self, findings: &Findings) -> Vec<Part> {
        [
            gain::groups(findings),
            gain::quartiles(findings),
            reach::sites(findings),
            reach::learning_curve(findings),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn methods(&self, settings: &Settings) -> String {
        format!(
            "The word score after cochlear implantation was predicted from the file's thresholds before it, the averages over {} \
             and the patient's history. A missing score before implantation counted as 0 where all measured thresholds of the average \
             were {UNTESTABLE} dB HL or worse. The predicted gain was the predicted score less that before, and {} points counted as success.",
            Average::Who.label(),
            settings.number(&GAIN),
        )
    }

    fn counsel(&self, patient: &Patient) -> (String, Vec<Part>) {
        gain::counsel(patient)
    }

    fn demo(&self, seed: u64) -> String {
        demo::cohort(seed)
    }
}
