//! Measured values that the rest of their audiogram makes unlikely, such as 15 typed for 115.

use otolab_cohort::Status;
use otolab_impute::{Evidence, Forecaster, MIN_MEASURED};
use serde::{Deserialize, Serialize};

use super::pass::Material;
use super::stages::BLOCK_ROWS;
use crate::job::{Runner, Stage};
use crate::{Dataset, Result};

/// A value nearer than this, in dB, to what its neighbours or the model suggest is never listed.
const LEAST_DISTANCE: f32 = 30.0;
/// Only so many of the values that stand out most from their neighbours are put to the model.
const MOST_JUDGED: usize = 3000;
const LARGEST_CHANCE: f32 = 0.002;
const MOST_LISTED: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    pub curve: u32,
    pub id: String,
    /// As a spreadsheet names it: `C14`.
    pub cell: String,
    pub frequency: u32,
    pub level: f32,
    pub verdict: Verdict,
}

/// What the rest of an audiogram says of one value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub expected: f32,
    /// Of a level this far out or further, on its side.
    pub chance: f32,
}

#[derive(Serialize, Deserialize)]
pub struct JudgeStage(Forecaster);

impl Stage for JudgeStage {
    const LABEL: &'static str = "Looking for typing errors";
    /// Rows, and the column to judge in each.
    type Task = (Evidence, Vec<usize>);
    type Output = Vec<Verdict>;

    fn run(&self, (evidence, columns): Self::Task) -> Result<Vec<Verdict>> {
        let mut verdicts = Vec::new();
        self.0.predict_hidden(&evidence, &columns, |row, column, cell| {
            let (typed, expected) = (evidence.levels[[row, column]], cell.median());
            let is_as_far = |level: f32| (level - typed) * (typed - expected).signum() > -2.5;
            let beyond = cell.probabilities().filter(|&(level, _)| is_as_far(level));
            verdicts.push(Verdict { expected, chance: beyond.map(|(_, chance)| chance).sum() });
        });
        Ok(verdicts)
    }
}

/// The least likely first, and no more than one of an audiogram: a wrong value makes its neighbours look odd.
pub(super) async fn find(
    dataset: &Dataset,
    air: &Material,
    forecaster: Forecaster,
    runner: &impl Runner,
) -> Result<Vec<Suspect>> {
    let (source, candidates) = (&dataset.source, candidates(dataset, air));
    let task = |block: &[(usize, usize)]| {
        let (rows, columns): (Vec<_>, Vec<_>) = block.iter().copied().unzip();
        (air.evidence.select(&rows), columns)
    };
    let verdicts =
        runner.run(JudgeStage(forecaster), candidates.chunks(BLOCK_ROWS).map(task).collect()).await?;
    let distance = |&(&(row, index), verdict): &(&(usize, usize), Verdict)| {
        (air.evidence.levels[[row, index]] - verdict.expected).abs()
    };
    let mut judged: Vec<_> = candidates.iter().zip(verdicts.into_iter().flatten()).collect();
    judged.retain(|one| one.1.chance < LARGEST_CHANCE && distance(one) >= LEAST_DISTANCE);
    judged.sort_by(|a, b| a.1.chance.total_cmp(&b.1.chance).then(distance(b).total_cmp(&distance(a))));
    let suspect = |(&(row, index), verdict): (&(usize, usize), Verdict)| {
        let curve = air.curves[row];
        Some(Suspect {
            curve,
            id: source.id(curve as usize),
            cell: source.cell_name(source.place(curve as usize, air.columns[index])?),
            frequency: air.frequencies[index],
            level: air.evidence.levels[[row, index]],
            verdict,
        })
    };
    let mut listed = std::collections::BTreeSet::new();
    let suspects = judged.into_iter().filter_map(suspect).filter(|suspect| listed.insert(suspect.curve));
    Ok(suspects.take(MOST_LISTED).collect())
}

/// The rows and columns of the values that lie far from the middle of their measured neighbours.
fn candidates(dataset: &Dataset, air: &Material) -> Vec<(usize, usize)> {
    let (mut found, mut measured) = (Vec::new(), Vec::new());
    for (row, levels) in air.evidence.levels.rows().into_iter().enumerate() {
        measured.clear();
        measured.extend(levels.iter().copied().enumerate().filter(|(_, level)| !level.is_nan()));
        if measured.len() <= MIN_MEASURED {
            continue;
        }
        for (place, &(index, level)) in measured.iter().enumerate() {
            let below = measured[place.checked_sub(1).unwrap_or(1)].1;
            let above = measured.get(place + 1).map_or(below, |cell| cell.1);
            let distance = (level - (below + above) / 2.0).abs();
            let status = || dataset.source.cohort().status[[air.curves[row] as usize, air.columns[index]]];
            if distance >= LEAST_DISTANCE && status() == Status::Measured {
                found.push((distance, (row, index)));
            }
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().take(MOST_JUDGED).map(|(_, cell)| cell).collect()
}
