//! Predictions for every ear of a file and, where it has outcomes, their scores.

use otolab_cohort::guarded;
use otolab_cohort::words::{count, counted, listed};
use otolab_learn::Loss;
use serde::{Deserialize, Serialize};

use super::SavedModel;
use super::inputs::{self, Kind};
use crate::exhibit::{Part, number};
use crate::frame::{Frame, Values};
use crate::intake::{self, Ear, Enrolment, Sheet, side_label};
use crate::report::ModelScore;
use crate::{Error, File, Intake, Result, Settings};

const LISTED_REASONS: usize = 3;
const BATCH_ROWS: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FilePrediction {
    pub finding: String,
    /// The ears that got a prediction, and their patients.
    pub rows: usize,
    pub patients: usize,
    /// The model and the naive guess on the file's own outcomes; empty if it has none.
    pub models: Vec<ModelScore>,
    pub warnings: Vec<String>,
    pub parts: Vec<Part>,
}

/// Some ears of a file, whose reasons are one task.
#[derive(Serialize, Deserialize)]
pub struct Batch(Frame);

impl SavedModel {
    /// The file's ears, in order. A forest's reasons take far longer than its predictions, so they are worked out apart.
    pub fn batches(&self, file: File) -> Result<Vec<Batch>> {
        let settings = self.settings_for(file)?;
        let sheet = Sheet::new(file, &settings)?;
        sheet.check()?;
        let frame = self.frame(&sheet, &Enrolment::of_treated_ears(&sheet)?.ears);
        let rows: Vec<usize> = (0..frame.rows).collect();
        Ok(rows.chunks(BATCH_ROWS).map(|rows| Batch(frame.select(rows))).collect())
    }

    /// For each ear, what moved its prediction most.
    pub fn leading_reasons(&self, batch: &Batch) -> Vec<String> {
        let phrase = |(name, added): &(&str, f32)| format!("{name} {added:+.2}");
        let leading = |(_, reasons): (f32, Vec<_>)| {
            reasons.iter().take(LISTED_REASONS).map(phrase).collect::<Vec<_>>().join("; ")
        };
        self.reasons(&batch.0).into_iter().map(leading).collect()
    }

    /// `reasons` are the [`Self::leading_reasons`] of all its [`Self::batches`]. The CSV has a line for each treated ear.
    pub fn predict_file(&self, file: File, reasons: &[String]) -> Result<(FilePrediction, String)> {
        let settings = self.settings_for(file)?;
        let sheet = Sheet::new(file, &settings)?;
        let Enrolment { ears, left_out, .. } = Enrolment::of_treated_ears(&sheet)?;
        let frame = self.frame(&sheet, &ears);
        let reviews: Vec<_> = (0..ears.len()).map(|row| inputs::review(&self.inputs, &frame, row)).collect();
        let predicted: Vec<usize> =
            (0..ears.len()).filter(|&row| self.lack(&reviews[row]).is_none()).collect();
        let absent: Vec<&String> = self
            .inputs
            .iter()
            .map(|input| &input.name)
            .filter(|name| reviews.iter().all(|review| review.blank.contains(name)))
            .collect();
        let causes: std::collections::BTreeSet<String> =
            reviews.iter().filter_map(|review| self.lack(review)).collect();
        let causes: String = causes.iter().map(|cause| format!(" ({cause})")).collect();
        if predicted.is_empty() {
            return Err(Error::Unsuitable(format!(
                "No ear of this file has enough to predict from{causes}. It lacks {}. Name its columns as in the study's template.",
                if absent.is_empty() { "thresholds".into() } else { listed(&absent) }
            )));
        }
        let mut warnings = self.cautions();
        warnings.extend(settings.study.description().roles().iter().flat_map(|role| sheet.remarks(role)));
        warnings.extend(self.read(&sheet, &ears).1);
        let numbers = self.inputs.iter().filter(|input| matches!(input.kind, Kind::Number { .. }));
        let others = numbers
            .filter_map(|input| file.source.column(&input.name).ok())
            .filter(|&column| !sheet.is_taken(column));
        warnings.extend(others.flat_map(|column| intake::remarks_on_numbers(file, column)));
        warnings.extend(
            left_out.iter().map(|(reason, ears)| format!("{reason}: {} left out.", counted(*ears, "ear"))),
        );
        if !absent.is_empty() {
            warnings.push(format!(
                "The file lacks {}, so predictions are less exact than their intervals say.",
                listed(&absent)
            ));
        }
        let strange = reviews.iter().filter(|review| !review.strange.is_empty()).count();
        warnings.extend((strange > 0).then(|| {
            format!("Ears with a value outside the training range, marked in the table: {}.", count(strange))
        }));
        let skipped = ears.len() - predicted.len();
        warnings.extend(
            (skipped > 0)
                .then(|| format!("Ears with too little to predict from{causes}: {}.", count(skipped))),
        );

        let patients: std::collections::BTreeSet<u32> =
            predicted.iter().map(|&row| ears[row].patient).collect();
        let mut prediction = FilePrediction {
            finding: format!(
                "Predicted for {}. The file has no results to check them against.",
                counted(predicted.len(), "ear")
            ),
            rows: predicted.len(),
            patients: patients.len(),
            models: Vec::new(),
            warnings,
            parts: Vec::new(),
        };
        // A file of new patients has no outcomes, and the study's refusal of it is no fault here.
        if let Ok(intake) = Intake::of(&sheet) {
            self.validate(&self.frame(&sheet, &intake.ears), &intake, &mut prediction);
        }
        Ok((prediction, self.csv(&ears, &frame, &reviews, reasons, &absent)))
    }

    /// Roles keep their columns where the file has them, and are guessed anew where it does not.
    fn settings_for(&self, file: File) -> Result<Settings> {
        if self.simulated && !file.is_simulated() {
            return Err(Error::SimulatedModel);
        }
        let mut settings = self.settings.clone();
        let roles = settings.study.description().roles();
        settings
            .values
            .retain(|key, name| roles.iter().all(|role| role.key != key) || file.source.column(name).is_ok());
        settings.predictors.retain(|name, _| file.source.column(name).is_ok());
        Ok(settings)
    }

    /// The file's predictors, and how any means were worked out.
    fn read(&self, sheet: &Sheet, ears: &[Ear]) -> (Frame, Option<String>) {
        let mut read = intake::predictors(sheet, ears);
        let description = self.settings.study.description();
        let note = if self.takes_thresholds() { None } else { description.supply_means(&mut read) };
        (read, note)
    }

    fn frame(&self, sheet: &Sheet, ears: &[Ear]) -> Frame {
        let (read, rows): (_, Vec<usize>) =
            (self.read(sheet, ears).0, ears.iter().map(|ear| ear.row).collect());
        let mut frame = inputs::assemble(&self.inputs, ears.len(), |input| match input.kind {
            Kind::Threshold { hearing, frequency, .. } => {
                let curves = read.hearing(hearing)?;
                Some(Values::Numbers(curves.levels.column(curves.column(frequency)?).to_vec()))
            }
            _ => read.values(&input.name).cloned().or_else(|| {
                let column = sheet.file.source.column(&input.name).ok()?;
                Some(intake::values(sheet.file, column, &rows, matches!(input.kind, Kind::Number { .. })))
            }),
        });
        self.settings.study.description().amend(&mut frame);
        frame
    }

    /// The inputs that are `absent` from the whole file are not named in each line.
    fn csv(
        &self,
        ears: &[Ear],
        frame: &Frame,
        reviews: &[inputs::Review],
        reasons: &[String],
        absent: &[&String],
    ) -> String {
        let answers: Vec<_> = self.targets.iter().map(|target| self.answers(target, frame)).collect();
        let ends = self.targets.iter().flat_map(|target| {
            ["predicted", "low", "high"].map(|end| format!("{} {end}", target.about.name))
        });
        let named: Vec<&String> = self
            .inputs
            .iter()
            .filter(|input| matches!(input.kind, Kind::Number { .. } | Kind::Category(_)))
            .map(|input| &input.name)
            .filter(|name| !absent.contains(name))
            .collect();
        let mut lines = vec![
            ["id", "row", "ear"]
                .map(String::from)
                .into_iter()
                .chain(ends)
                .chain(["reasons".into(), "warnings".into()])
                .collect(),
        ];
        for (row, ((ear, review), reasons)) in ears.iter().zip(reviews).zip(reasons).enumerate() {
            let lack = self.lack(review);
            let mut line = vec![
                guarded(&ear.id).into_owned(),
                (ear.row + 1).to_string(),
                side_label(ear.side).to_lowercase(),
            ];
            for answer in answers.iter().map(|answers| answers[row]) {
                let decimals = if answer.about.loss == Loss::Logistic { 3 } else { 1 };
                line.extend(
                    [answer.value, answer.low, answer.high]
                        .map(|end| if lack.is_some() { String::new() } else { number(end, decimals) }),
                );
            }
            line.push(if lack.is_some() { String::new() } else { guarded(reasons).into_owned() });
            let simulated = self.simulated.then(|| "simulated model".to_owned());
            let blank = review
                .blank
                .iter()
                .filter(|name| named.contains(name))
                .map(|name| format!("{name} is not known"));
            let warnings: Vec<String> = simulated
                .into_iter()
                .chain(lack)
                .chain(blank)
                .chain(review.strange.iter().cloned())
                .collect();
            line.push(guarded(&warnings.join("; ")).into_owned());
            lines.push(line);
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        lines.iter().for_each(|line: &Vec<String>| {
            writer.write_record(line).expect("every line is as long as the header")
        });
        String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into_owned()
    }
}
