use otolab_impute::gaps::Distribution;
use otolab_impute::pretrained::{Marks, Validation};
use otolab_learn::statistics::Estimate;
use serde::{Deserialize, Serialize};

use super::{Training, count_distinct};
use crate::job::{Runner, Stage};
use crate::{Error, Result};

const FOLDS: usize = 10;
const DRAWS: usize = 100;
const LEAST_PATIENTS: usize = 5 * FOLDS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Validated {
    /// The complete audiograms that were scored, and the patients that they belong to.
    pub rows: usize,
    pub patients: usize,
    pub folds: usize,
    pub draws: usize,
    /// With as many gaps in a row as the file has.
    pub results: Vec<Score>,
    pub by_gaps: Vec<Score>,
}

/// Each metric is pooled over the folds, then averaged over the draws, with Student's 95% interval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub method: String,
    pub distribution: Distribution,
    pub gaps: Option<usize>,
    pub rmse: Estimate,
    pub mae: Estimate,
    pub r2: Estimate,
    /// This and `coverage`, of the 90% intervals, are absent for a method that gives no distribution.
    pub median_mae: Option<Estimate>,
    pub coverage: Option<Estimate>,
}

#[derive(Serialize, Deserialize)]
struct FoldStage(Validation);

impl Stage for FoldStage {
    const LABEL: &'static str = "Training and scoring each fold";
    type Task = usize;
    type Output = Vec<[Marks; 3]>;

    fn run(&self, fold: usize) -> Result<Self::Output> {
        Ok(self.0.run(fold)?)
    }
}

impl Training {
    pub async fn cross_validate(&self, runner: &impl Runner) -> Result<Validated> {
        self.corpus()?;
        let validation = Validation {
            scored: self.files[0].1.clone(),
            others: self.files[1..].iter().map(|(_, file)| file.clone()).collect(),
            folds: FOLDS,
            draws: DRAWS,
            steps: self.steps,
            seed: self.seed,
        };
        let owners =
            validation.scored.patients.iter().enumerate().filter(|(row, _)| validation.is_complete(*row));
        let owners: Vec<u32> = owners.map(|(_, &patient)| patient).collect();
        let (rows, patients) = (owners.len(), count_distinct(owners));
        let name = &self.files[0].0;
        if patients < LEAST_PATIENTS {
            return Err(Error::Input(format!(
                "Cross-validation needs complete audiograms of {LEAST_PATIENTS} patients in the first file, and \
                 {name} has them of {patients}. Name a larger file first."
            )));
        }
        if let Some(copy) = validation.leaking_file() {
            return Err(Error::Input(format!(
                "{} repeats audiograms of {name}, so the weights would be scored on rows that trained them. \
                 Leave it out.",
                self.files[1 + copy].0
            )));
        }

        let conditions = validation.conditions();
        let folds = runner.run(FoldStage(validation), (0..FOLDS).collect()).await?;
        let mut scores = Vec::new();
        for (condition, (distribution, gaps)) in conditions.into_iter().enumerate() {
            for (index, method) in Validation::METHODS.into_iter().enumerate() {
                let mut draws = [Marks::default(); DRAWS];
                for fold in &folds {
                    draws
                        .iter_mut()
                        .zip(&fold[condition * DRAWS..])
                        .for_each(|(sum, marks)| *sum += marks[index]);
                }
                let estimate =
                    |metric: fn(&Marks) -> f64| Estimate::of_mean(&draws.each_ref().map(metric), 0.95);
                let distributional = draws[0].of_median.count() > 0;
                scores.push(Score {
                    method: method.into(),
                    distribution,
                    gaps,
                    rmse: estimate(|marks| marks.of_mean.rmse()),
                    mae: estimate(|marks| marks.of_mean.mae()),
                    r2: estimate(|marks| marks.of_mean.r2()),
                    median_mae: distributional.then(|| estimate(|marks| marks.of_median.mae())),
                    coverage: distributional
                        .then(|| estimate(|marks| marks.covered as f64 / marks.of_mean.count() as f64)),
                });
            }
        }
        let (results, by_gaps) = scores.into_iter().partition(|score| score.gaps.is_none());
        Ok(Validated { rows, patients, folds: FOLDS, draws: DRAWS, results, by_gaps })
    }
}
