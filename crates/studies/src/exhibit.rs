//! Results as plain data, made where the numbers are and sent to whatever draws them.

use otolab_cohort::{Conduction, Ear};
use otolab_learn::statistics::Estimate;
use serde::{Deserialize, Serialize};

use crate::frame::{quantile, sorted};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub heading: String,
    pub exhibits: Vec<Exhibit>,
}

impl Part {
    pub fn new(heading: impl Into<String>, exhibits: Vec<Exhibit>) -> Self {
        Self { heading: heading.into(), exhibits }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exhibit {
    Text(String),
    /// A caution.
    Note(String),
    Table {
        title: String,
        headings: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    Bars {
        axes: Axes,
        horizontal: bool,
        bars: Vec<Bar>,
    },
    Boxes {
        axes: Axes,
        horizontal: bool,
        boxes: Vec<Spread>,
    },
    Lines {
        axes: Axes,
        lines: Vec<Line>,
    },
    /// For each predictor, what it added to predictions, each with the rank of its value from 0 to 1,
    /// which is negative for a category or a blank.
    Swarm {
        axes: Axes,
        rows: Vec<(String, Vec<(f32, f32)>)>,
    },
    /// Thresholds before treatment, and those predicted after it.
    Audiogram {
        title: String,
        ear: Option<Ear>,
        curves: Vec<Curve>,
    },
}

impl Exhibit {
    pub fn table(title: impl Into<String>, headings: &[&str], rows: Vec<Vec<String>>) -> Self {
        Self::Table {
            title: title.into(),
            headings: headings.iter().map(|&text| text.into()).collect(),
            rows,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axes {
    pub title: String,
    /// What the categories are, or the horizontal axis of lines.
    pub across: String,
    /// What is measured, with its unit.
    pub measure: String,
    pub decimals: usize,
}

impl Axes {
    pub fn new(title: impl ToString, across: impl ToString, measure: impl ToString, decimals: usize) -> Self {
        Self { title: title.to_string(), across: across.to_string(), measure: measure.to_string(), decimals }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub name: String,
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    /// Drawn grey, as a baseline is.
    pub muted: bool,
}

impl Bar {
    pub fn new(name: impl ToString, value: impl Into<f64>) -> Self {
        Self { name: name.to_string(), value: value.into(), interval: None, muted: false }
    }

    pub fn of(name: impl ToString, estimate: Estimate) -> Self {
        Self { interval: Some((estimate.low, estimate.high)), ..Self::new(name, estimate.mean) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub name: String,
    pub count: u32,
    /// The 5th, 25th, 50th, 75th and 95th percentiles.
    pub marks: [f32; 5],
    pub muted: bool,
}

impl Spread {
    pub fn of(name: impl ToString, values: impl IntoIterator<Item = f32>) -> Self {
        let values = sorted(values);
        let marks = [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| quantile(&values, share));
        Self { name: name.to_string(), count: values.len() as u32, marks, muted: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub name: String,
    pub stroke: Stroke,
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stroke {
    Dotted,
    Plain,
    /// Grey dashes, for an ideal or an extrapolation.
    Reference,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub conduction: Conduction,
    /// A level with an interval is a prediction.
    pub levels: Vec<Level>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub frequency: u32,
    pub level: f32,
    pub interval: Option<(f32, f32)>,
}

/// A dash where there is no value, and never `-0.0`.
pub fn number(value: impl Into<f64>, decimals: usize) -> String {
    let value = value.into();
    let text = format!("{value:.decimals$}");
    match text.strip_prefix('-') {
        _ if !value.is_finite() => "–".into(),
        Some(digits) if digits.parse() == Ok(0.0) => digits.into(),
        _ => text,
    }
}

/// Such as `6.1 (5.2 to 7.0)`.
pub fn ranged(Estimate { mean, low, high }: Estimate, decimals: usize) -> String {
    format!("{} ({} to {})", number(mean, decimals), number(low, decimals), number(high, decimals))
}

pub fn percent(share: impl Into<f64>) -> String {
    match share.into() * 100.0 {
        share if share.is_nan() => "–".into(),
        share if share > 0.0 && share < 9.95 || share > 99.0 && share < 100.0 => format!("{share:.1}%"),
        share => format!("{share:.0}%"),
    }
}

/// Such as `82% (74% to 88%)`.
pub fn ranged_percent(Estimate { mean, low, high }: Estimate) -> String {
    format!("{} ({} to {})", percent(mean), percent(low), percent(high))
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { number(p, 3) }
}
