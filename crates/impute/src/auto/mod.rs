//! The two methods that give each gap a whole predictive distribution.
//!
//! [`Pretrained`] needs no fit. [`Auto`] blends it with models of the open file: see [`Plan`].
//! Both give a [`Forecaster`].

mod blend;
mod check;
mod evidence;
mod local;
mod panel;
mod plan;
mod trials;

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::contract::{Imputer, Model, Training, count_gaps};
use crate::fitted::check_levels;
use crate::predictive::{Predictive, Span};
use crate::pretrained::{Columns, Weights};
use crate::settings::{Field, choices};
use blend::Blend;
pub use check::{Accuracy, Check};
use evidence::Layout;
pub use evidence::{Context, Evidence};
use local::Local;
pub use panel::Expert;
use panel::{Panel, Question, Source};
pub use plan::{Part, Plan};

/// Rows are turned into questions this many at a time, which bounds the memory used.
const BLOCK_ROWS: usize = 256;

choices!(
    /// The weights know air conduction only, so leave them out for bone curves.
    Pretraining {
        Used = "used", "Blend it in";
        LeftOut = "left-out", "Learn from this file alone";
    }
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Auto {
    pub pretraining: Pretraining,
}

impl Default for Auto {
    fn default() -> Self {
        Self { pretraining: Pretraining::Used }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pretrained {}

impl Pretrained {
    /// Frequencies that the weights do not know are interpolated.
    pub fn forecaster(frequencies: &[u32]) -> Result<Forecaster, Error> {
        check_levels(frequencies, Array2::zeros((0, frequencies.len())).view())?;
        Ok(Forecaster::pretrained(frequencies, Source::BuiltIn))
    }
}

impl Weights {
    /// As [`Pretrained::forecaster`], with these weights.
    pub fn forecaster(self, frequencies: &[u32]) -> Forecaster {
        Forecaster::pretrained(frequencies, Source::Given(self))
    }
}

/// Predicts cells of any rows at the frequencies that it was made for, each row from its own evidence.
///
/// Its methods panic if the rows have another number of frequencies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forecaster {
    panel: Panel,
    locals: Vec<Local>,
    blend: Blend,
    check: Option<Check>,
}

impl Forecaster {
    fn pretrained(frequencies: &[u32], source: Source) -> Self {
        let layout = Layout::of(frequencies, &Evidence::default(), &[]);
        let panel = Panel { layout, span: Span::AUDIOMETER, columns: Columns::of(frequencies), source };
        let weights = Expert::ALL.map(|expert| f32::from(expert == Expert::Pretrained));
        Self { panel, locals: Vec::new(), blend: Blend::fixed(frequencies.len(), weights), check: None }
    }

    /// What Auto measured on the file. The pretrained model alone measures nothing.
    pub fn check(&self) -> Option<&Check> {
        self.check.as_ref()
    }

    /// Calls `each` with the row, column and distribution of every gap, in order. Empty rows are skipped.
    pub fn predict_gaps(&self, evidence: &Evidence, each: impl FnMut(usize, usize, Predictive)) {
        let width = self.panel.layout.width();
        let question = |_, record: Vec<f32>| {
            let columns = (0..width).filter(|&column| record[column].is_nan()).collect();
            Question { record, columns }
        };
        self.predict(evidence, question, each);
    }

    /// As `predict_gaps`, for one cell of each row, which is predicted from the rest of its row.
    pub fn predict_hidden(
        &self,
        evidence: &Evidence,
        columns: &[usize],
        each: impl FnMut(usize, usize, Predictive),
    ) {
        let question = |row: usize, mut record: Vec<f32>| {
            record[columns[row]] = f32::NAN;
            Question { record, columns: vec![columns[row]] }
        };
        self.predict(evidence, question, each);
    }

    /// The distribution in each gap of one audiogram, and `None` where it was measured.
    pub fn predict_audiogram(&self, levels: &[f32]) -> Vec<Option<Predictive>> {
        let mut cells = vec![None; levels.len()];
        self.predict_gaps(&evidence_of(levels, levels.len()), |_, column, cell| cells[column] = Some(cell));
        cells
    }

    fn predict(
        &self,
        evidence: &Evidence,
        question_of: impl Fn(usize, Vec<f32>) -> Question,
        mut each: impl FnMut(usize, usize, Predictive),
    ) {
        let (layout, (count, width)) = (&self.panel.layout, evidence.levels.dim());
        assert_eq!(width, layout.width(), "rows must have the frequencies that were fitted");
        for first in (0..count).step_by(BLOCK_ROWS) {
            let (rows, questions): (Vec<usize>, Vec<Question>) = (first..count.min(first + BLOCK_ROWS))
                .map(|row| (row, question_of(row, layout.record(evidence, row))))
                .filter(|(_, q)| !q.columns.is_empty() && count_gaps(&q.record[..width]) < width)
                .unzip();
            self.panel.ask(&self.locals, &questions, |question, opinions| {
                each(rows[question], opinions.column, self.blend.predict(opinions, self.panel.span));
            });
        }
    }
}

fn evidence_of(cells: &[f32], width: usize) -> Evidence {
    let levels = ArrayView2::from_shape((cells.len() / width, width), cells);
    levels.expect("cells are whole rows").to_owned().into()
}

impl Model for Forecaster {
    fn fill(&self, cells: &mut [f32]) {
        let width = self.panel.layout.width();
        self.predict_gaps(&evidence_of(cells, width), |row, column, cell| {
            cells[row * width + column] = cell.mean()
        });
    }
}

impl Imputer for Pretrained {
    const NAME: &'static str = "pretrained";
    const LABEL: &'static str = "Pretrained";
    const LEARNS: bool = false;
    type Model = Forecaster;

    fn fields(&mut self) -> Vec<Field<'_>> {
        Vec::new()
    }

    fn fit(&self, training: &Training) -> Forecaster {
        Forecaster::pretrained(training.frequencies, Source::BuiltIn)
    }

    fn grid() -> Vec<Self> {
        vec![Self {}]
    }
}

impl Imputer for Auto {
    const NAME: &'static str = "auto";
    const LABEL: &'static str = "Auto";
    const STUDIES_INCOMPLETE_ROWS: bool = true;
    const LEARNS: bool = false;
    type Model = Forecaster;

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![Field::choice("pretraining", "Pretrained model", &mut self.pretraining)]
    }

    /// Without context, and with each row as a patient.
    fn fit(&self, training: &Training) -> Forecaster {
        let evidence = evidence_of(training.cells, training.width());
        let patients: Vec<u32> = (0..evidence.levels.nrows() as u32).collect();
        let plan = self.plan(training.frequencies, &evidence, &patients, training.seed);
        plan.expect("training rows have been checked").fit()
    }

    fn grid() -> Vec<Self> {
        vec![Self::default()]
    }
}
