use ndarray::Array2;
use otolab_impute::{Evidence, Fitted, Forecaster, Method, Part, Plan};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::job::Stage;

pub(super) const BLOCK_ROWS: usize = 384;
/// The methods that give values alone are so quick that a smaller task would be mostly messages.
pub(super) const PLAIN_BLOCK_ROWS: usize = 3072;

#[derive(Serialize, Deserialize)]
pub struct FitStage {
    pub method: Method,
    pub frequencies: Vec<u32>,
    pub seed: u64,
}

impl Stage for FitStage {
    const LABEL: &'static str = "Learning from your audiograms";
    type Task = Array2<f32>;
    type Output = Fitted;

    fn run(&self, training: Array2<f32>) -> Result<Fitted> {
        Ok(self.method.fit(&self.frequencies, training.view(), self.seed)?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct FillStage {
    pub fitted: Fitted,
}

impl Stage for FillStage {
    const LABEL: &'static str = "Filling gaps";
    type Task = Array2<f32>;
    type Output = Array2<f32>;

    fn run(&self, mut block: Array2<f32>) -> Result<Array2<f32>> {
        self.fitted.fill(block.view_mut());
        Ok(block)
    }
}

#[derive(Serialize, Deserialize)]
pub struct AutoStage(pub Plan);

impl Stage for AutoStage {
    const LABEL: &'static str = FitStage::LABEL;
    type Task = usize;
    type Output = Part;

    fn run(&self, task: usize) -> Result<Part> {
        Ok(self.0.run(task))
    }
}

/// What is kept of a gap's predictive distribution.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Forecast {
    pub mean: f32,
    pub median: f32,
    pub interval: (f32, f32),
    /// The root mean square error to expect of the mean.
    pub error: f32,
}

#[derive(Serialize, Deserialize)]
pub struct ForecastStage(pub Forecaster);

impl Stage for ForecastStage {
    const LABEL: &'static str = FillStage::LABEL;
    type Task = Evidence;
    /// For each gap, row by row.
    type Output = Vec<Forecast>;

    fn run(&self, block: Evidence) -> Result<Vec<Forecast>> {
        let mut forecasts = Vec::new();
        self.0.predict_gaps(&block, |_, _, cell| {
            let (interval, error) = (cell.interval(), cell.expected_error());
            forecasts.push(Forecast { mean: cell.mean(), median: cell.median(), interval, error });
        });
        Ok(forecasts)
    }
}
