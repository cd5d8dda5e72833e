//! A figure's numbers.

use std::fmt;

use otolab_cohort::guarded;

use crate::text;

/// A quantity that a chart shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub name: String,
    /// Such as `dB` or `%`; empty for a count.
    pub unit: &'static str,
    pub decimals: usize,
}

impl Measure {
    pub fn new(name: impl Into<String>, unit: &'static str, decimals: usize) -> Self {
        Self { name: name.into(), unit, decimals }
    }

    /// The heading of an axis or a column, such as `RMSE (dB)`.
    pub fn heading(&self) -> String {
        self.with_unit(&self.name)
    }

    pub fn with_unit(&self, heading: &str) -> String {
        if self.unit.is_empty() { heading.to_owned() } else { format!("{heading} ({})", self.unit) }
    }

    pub fn show(&self, value: f64) -> String {
        let number = text::number(value, self.decimals);
        match self.unit {
            _ if !value.is_finite() => number,
            "" | "%" => number + self.unit,
            unit => format!("{number} {unit}"),
        }
    }

    pub fn cell(&self, value: f64) -> Cell {
        Cell::Number { value, decimals: self.decimals }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// NaN stands for no value.
    Number {
        value: f64,
        decimals: usize,
    },
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn count(count: u32) -> Self {
        Self::Number { value: f64::from(count), decimals: 0 }
    }

    fn field(&self) -> String {
        match self {
            Self::Text(text) => guarded(text).into(),
            Self::Number { value, decimals } if value.is_finite() => text::plain_number(*value, *decimals),
            Self::Number { .. } => String::new(),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => out.write_str(text),
            Self::Number { value, decimals } => out.write_str(&text::number(*value, *decimals)),
        }
    }
}

/// The first cell of a row names it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// UTF-8 with a byte order mark, without which Excel misreads accents.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::from("\u{feff}"));
        let headings: Vec<String> = self.headings.iter().map(|heading| guarded(heading).into()).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::field).collect());
        for record in std::iter::once(headings).chain(rows) {
            writer.write_record(record).expect("writing to memory cannot fail");
        }
        writer.into_inner().expect("writing to memory cannot fail")
    }
}
