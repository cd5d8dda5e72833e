//! A finished run: its finding, its sections, its methods and its model.

mod accuracy;
mod calibration;
mod cohort;
mod findings;
mod groups;
mod reasons;
mod score;

use std::collections::BTreeMap;

use otolab_cohort::words::{count, counted, listed};
use otolab_learn::statistics::Estimate;
use otolab_learn::{MOST_SAMPLED_ROWS, Recipe};
use serde::{Deserialize, Serialize};

pub(crate) use accuracy::{Measure, by_outcome, score_table_of};
pub(crate) use calibration::calibration;
pub(crate) use findings::{Findings, Tested, Verdict};
pub(crate) use groups::{compare_groups, cross_table};
pub(crate) use score::{COVERAGE, Forecast, Forecasts, Rate};

use crate::exhibit::{Exhibit, Part, percent};
use crate::pipeline::plan::{Candidate, Method, Predictors};
use crate::{Design, Error, Intake, Refitted, Result, SavedModel, Settings, Taken};

/// Below this, scores move much from one cohort to the next.
const SMALL_COHORT: usize = 100;
const TOO_GOOD_AUROC: f64 = 0.97;

/// It holds no patient's row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub settings: Settings,
    pub simulated: bool,
    pub finding: String,
    /// The ears that took part.
    pub rows: usize,
    pub patients: usize,
    /// Every candidate, and last the choice among them, named `chosen`.
    pub models: Vec<ModelScore>,
    /// The name of the candidate that is saved.
    pub saved: String,
    pub beats_baseline: bool,
    /// How often the 90% intervals held, in folds that did not set them.
    pub coverage: Option<Estimate>,
    /// Predictors by permutation importance, the highest first.
    pub importance: Vec<(String, Estimate)>,
    pub notes: Vec<String>,
    pub parts: Vec<Part>,
    pub methods: String,
    pub model_file: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelScore {
    pub name: String,
    pub label: String,
    /// Whether it is a naive guess.
    pub baseline: bool,
    pub metrics: BTreeMap<String, Estimate>,
}

impl Report {
    pub fn new(intake: &Intake, design: &Design, taken: &Taken, refitted: &[Refitted]) -> Result<Self> {
        let (cases, settings, record) = (&design.cases, &design.settings, &intake.record);
        let findings = Findings { design, cases, settings, tried: &taken.tried, refitted };
        let main = findings.tested(0);
        let verdict = main.verdict();
        if verdict.chosen.all.is_empty() {
            return Err(Error::Unsuitable(
                "No tested ear has a result that the others could teach. Choose another validation.".into(),
            ));
        }
        let patients = cases.patients_in(&cases.rows());
        let models = accuracy::scores(main, &verdict);
        let finding = accuracy::finding(main, &verdict);
        let auroc = models.last().and_then(|chosen| chosen.metrics.get("auroc")).map(|auroc| auroc.mean);
        let cautions = cautions(record.simulated, patients, &verdict, auroc);
        let coverage = verdict.chosen.coverage().filter(|_| !verdict.chosen.is_of_events());
        let importance = reasons::importance(&findings);

        let mut performance = accuracy::part(main, &verdict, &models);
        performance.exhibits.splice(0..0, cautions.iter().cloned().map(Exhibit::Note));
        let mut parts = vec![performance];
        parts.extend(settings.study.description().parts(&findings));
        parts.extend_from_slice(&taken.parts);
        parts.push(calibration::part(main, &verdict, coverage));
        parts.extend(reasons::part(&findings, &importance));
        parts.push(cohort::part(cases, record));
        let model = SavedModel::new(&findings, record, &finding, &parts[0]);
        Ok(Self {
            settings: settings.clone(),
            simulated: record.simulated,
            finding,
            rows: cases.patients.len(),
            patients,
            models,
            saved: main.question.candidates[main.winner()].name.clone(),
            beats_baseline: verdict.contrast.is_better(),
            coverage,
            importance,
            notes: [
                cautions,
                record.notes.clone(),
                record.lacking.clone(),
                cohort::unused(record).into_iter().collect(),
            ]
            .concat(),
            parts,
            methods: methods(&findings, intake),
            model_file: model.to_file(),
        })
    }
}

fn cautions(simulated: bool, patients: usize, verdict: &Verdict, auroc: Option<f64>) -> Vec<String> {
    let cautions = [
        simulated.then(|| "This cohort is simulated. Its results say nothing of real patients, and its model is not for them.".into()),
        (patients < SMALL_COHORT).then(|| {
            format!("With {}, the cohort is too small for firm conclusions: another like it may rank the models differently.", counted(patients, "patient"))
        }),
        (auroc > Some(TOO_GOOD_AUROC)).then(|| {
            "A score this high usually means that a predictor was recorded after the outcome. \
             Check the leading predictors, and leave out any that was."
                .into()
        }),
        (!verdict.contrast.is_better()).then(|| "The model is not shown to beat a naive guess, so it should not guide counselling.".into()),
    ];
    cautions.into_iter().flatten().collect()
}

fn methods(findings: &Findings, intake: &Intake) -> String {
    let (main, cases, settings) = (findings.tested(0), findings.cases, findings.settings);
    let labels = |naive: bool| {
        let candidates = main.question.candidates.iter().filter(|candidate| candidate.is_naive() == naive);
        candidates
            .map(|candidate| match &candidate.method {
                Method::Learned(_, grid) if grid.len() > 1 => {
                    format!("{} ({} settings)", candidate.label, grid.len())
                }
                _ => candidate.label.clone(),
            })
            .collect::<Vec<_>>()
            .join("; ")
    };
    let selection = main.question.candidates.iter().find_map(|candidate| match candidate.method {
        Method::Learned(Predictors::Selected(collinear), _) => Some(format!(
            " Predictors were selected for each outcome by the lasso, at the penalty with the lowest AIC, and of two \
             with a Spearman correlation above {collinear} the weaker was dropped."
        )),
        _ => None,
    });
    let samples_rows = |candidate: &Candidate| matches!(&candidate.method, Method::Learned(_, grid) if grid.iter().any(Recipe::samples_rows));
    let sampling = (cases.patients.len() > MOST_SAMPLED_ROWS && main.question.candidates.iter().any(samples_rows))
        .then(|| format!(" Each tree of a forest, and KNN where it was used, learned from at most {} training rows, drawn at random.", count(MOST_SAMPLED_ROWS)));
    let exclusions =
        intake.record.left_out.iter().map(|(reason, ears)| format!("{}, {ears}", reason.to_lowercase()));
    let exclusions = exclusions.collect::<Vec<_>>().join("; ");
    let mut with_roles = settings.clone();
    with_roles.values.extend(intake.record.roles.iter().cloned());
    let columns = listed(cases.predictors.columns.iter().map(|column| &column.name));
    format!(
        "The {}cohort held {} of {}{}. {}{}{} Models ({}) were compared with naive guesses ({}) by {}, with each patient's ears in one fold. \
         {}Encoding, scaling and selection were learned from the training rows of each fold, and tuning and the choice of model by {}-fold \
         cross-validation within them, so the chosen model's score allows for the choice. Intervals are 95% bootstrap intervals over patients, \
         and models were compared by Wilcoxon's signed-rank test on each patient's mean error, with Holm's adjustment. {} \
         The analysis used Otolab {} with seed {}.",
        if intake.record.simulated { "simulated " } else { "" },
        counted(cases.patients.len(), "ear"),
        counted(cases.patients_in(&cases.rows()), "patient"),
        if exclusions.is_empty() { exclusions } else { format!(" after exclusions ({exclusions})") },
        settings.study.description().methods(&with_roles),
        if columns.is_empty() { columns } else { format!(" Predictors read from the table were {columns}.") },
        selection.into_iter().chain(sampling).collect::<String>(),
        labels(false),
        labels(true),
        main.evaluation.name,
        if cases.predictors.curves.is_empty() {
            ""
        } else {
            "Missing thresholds before treatment were filled by MICE, fitted within each fold. "
        },
        main.evaluation.inner_folds,
        match main.quantity().loss {
            otolab_learn::Loss::Squared => format!(
                "Prediction intervals are {} conformal intervals from the out-of-fold errors.",
                percent(COVERAGE)
            ),
            otolab_learn::Loss::Logistic =>
                "Probabilities were calibrated on the inner folds by Platt's method.".into(),
        },
        env!("CARGO_PKG_VERSION"),
        settings.seed,
    )
}
