use std::iter::Sum;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Running totals of a regression's errors, which add up across folds. Metrics of no errors are NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Errors {
    count: u64,
    absolute: f64,
    squared: f64,
    truth: f64,
    truth_squared: f64,
}

impl Errors {
    pub fn of(truth: f32, predicted: f32) -> Self {
        let (truth, error) = (f64::from(truth), f64::from(predicted) - f64::from(truth));
        Self { count: 1, absolute: error.abs(), squared: error * error, truth, truth_squared: truth * truth }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn mae(&self) -> f64 {
        self.absolute / self.count as f64
    }

    pub fn rmse(&self) -> f64 {
        (self.squared / self.count as f64).sqrt()
    }

    /// The share of the truth's variance that is explained. Where it has none, 1 if all is right, else 0.
    pub fn r2(&self) -> f64 {
        let variation = self.truth_squared - self.truth * self.truth / self.count as f64;
        if variation <= 1e-12 * self.truth_squared {
            return f64::from(self.squared == 0.0);
        }
        1.0 - self.squared / variation
    }
}

impl AddAssign for Errors {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.absolute += other.absolute;
        self.squared += other.squared;
        self.truth += other.truth;
        self.truth_squared += other.truth_squared;
    }
}

/// Values that are added up for their mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Total {
    pub sum: f64,
    pub count: f64,
}

impl Total {
    pub fn of(values: impl IntoIterator<Item = f32>) -> Self {
        values.into_iter().fold(Self::default(), Self::with)
    }

    #[inline]
    pub fn with(self, value: f32) -> Self {
        Self { sum: self.sum + f64::from(value), count: self.count + 1.0 }
    }

    /// The mean, if there are at least so many values.
    pub fn mean_of(&self, least: usize) -> Option<f64> {
        (self.count >= least as f64).then(|| self.mean())
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count
    }
}

impl AddAssign for Total {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.sum += other.sum;
        self.count += other.count;
    }
}

impl Sum for Errors {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}
