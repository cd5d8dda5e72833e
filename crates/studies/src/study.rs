//! The list of studies, and what each must describe.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::exhibit::Part;
use crate::frame::{Cases, Frame, Hearing, Outcome, Values};
use crate::intake::{Ear, Enrolment, Name, Role, Sheet};
use crate::model::Patient;
use crate::pipeline::Plan;
use crate::report::Findings;
use crate::settings::Setting;
use crate::{Error, Result, Settings, hearing_aid, implant, stapedotomy, sudden_loss};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Study {
    Stapedotomy,
    Implant,
    SuddenLoss,
    HearingAid,
}

/// Kept apart from the [`Description`], so that the page can name a study without holding its code.
pub struct About {
    /// In addresses and on the command line.
    pub name: &'static str,
    pub title: &'static str,
    pub question: &'static str,
    /// What a file must hold.
    pub needs: &'static str,
    pub demo_file: &'static str,
    pub references: &'static [&'static str],
}

impl Study {
    pub const ALL: &[Self] = &[Self::Stapedotomy, Self::Implant, Self::SuddenLoss, Self::HearingAid];

    pub fn about(self) -> &'static About {
        match self {
            Self::Stapedotomy => &stapedotomy::ABOUT,
            Self::Implant => &implant::ABOUT,
            Self::SuddenLoss => &sudden_loss::ABOUT,
            Self::HearingAid => &hearing_aid::ABOUT,
        }
    }

    pub(crate) fn description(self) -> &'static dyn Description {
        match self {
            Self::Stapedotomy => &stapedotomy::Stapedotomy,
            Self::Implant => &implant::Implant,
            Self::SuddenLoss => &sudden_loss::SuddenLoss,
            Self::HearingAid => &hearing_aid::HearingAid,
        }
    }

    /// A simulated cohort of the paper's size, as CSV.
    pub fn demo(self, seed: u64) -> String {
        self.description().demo(seed)
    }

    /// The header of a file that the study reads without help.
    pub fn template(self) -> String {
        let demo = self.demo(0);
        let names = demo.lines().next().unwrap_or_default().split(',');
        names.filter(|&name| name != crate::intake::SIMULATED).collect::<Vec<_>>().join(",") + "\n"
    }
}

impl FromStr for Study {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|study| study.about().name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|study| study.about().name).collect();
            let allowed = format!("one of: {}", names.join(", "));
            Error::BadValue { label: "The study".into(), value: name.into(), allowed }
        })
    }
}

/// A task of its own, beside the trials.
pub(crate) type Analysis = fn(&crate::Design) -> Vec<Part>;

/// All that is particular to one study.
pub(crate) trait Description {
    /// In the order in which they take columns.
    fn roles(&self) -> &'static [Role];

    fn settings(&self) -> &'static [Setting];

    /// The curves from before treatment that are predictors.
    fn hearing(&self) -> &'static [Hearing];

    /// The ear to take where a row holds both and names neither.
    fn usual_side(&self) -> Option<otolab_cohort::Ear> {
        None
    }

    /// The study's own reason why a column without a role is no predictor by default, given the first outcome.
    fn doubt(&self, _: &Name, _: &Values, _: &Outcome, _: &Settings) -> Option<&'static str> {
        None
    }

    /// An ear with fewer air thresholds before treatment takes no part, and gets no prediction.
    fn least_thresholds(&self) -> usize {
        0
    }

    /// The predictor that holds the treated ear's level, where no prediction is given without that or an air threshold.
    fn needed_level(&self) -> Option<&'static str> {
        None
    }

    /// For a model that takes no single thresholds: works its blank means out from them, and says how if it did.
    fn supply_means(&self, _predictors: &mut Frame) -> Option<String> {
        None
    }

    /// Applies the inclusion rules, and leaves out the ears without a result.
    fn enrol(&self, sheet: &Sheet, enrolment: &mut Enrolment) -> Result<()>;

    /// The first is the one that folds are stratified by.
    fn outcomes(&self, sheet: &Sheet, ears: &[Ear]) -> Vec<Outcome>;

    /// Completes rows as they were read, each by itself.
    fn amend(&self, _predictors: &mut Frame) {}

    /// Adds constructed predictors, each row by itself, once the gaps of its curves are filled.
    fn construct(&self, predictors: &mut Frame);

    fn plan(&self, cases: &Cases, settings: &Settings) -> Result<Plan>;

    /// The study's own sections of the report.
    fn parts(&self, findings: &Findings) -> Vec<Part>;

    /// The sections that follow those, and need no trial's result.
    fn analyses(&self) -> &'static [Analysis] {
        &[]
    }

    /// The sentences that open the methods paragraph: the outcome and the predictors.
    fn methods(&self, settings: &Settings) -> String;

    /// The sentence that states one patient's prediction, and what is shown with it.
    fn counsel(&self, patient: &Patient) -> (String, Vec<Part>);

    fn demo(&self, seed: u64) -> String;
}
