//! The table with its header found, its data rows listed and a role for each column.

use std::collections::HashSet;

use crate::header::{self, Header, Name};
use crate::table::Table;
use crate::{Column, Error, Place, ReadOptions, Role, Series, blocks, cell, columns, limits};

#[derive(Debug)]
pub(crate) struct Sheet {
    pub table: Table,
    pub header_row: usize,
    /// The table's row for each data row.
    pub rows: Vec<u32>,
    /// Rows below the header that hold something other than data.
    pub aside: Vec<u32>,
    pub columns: Vec<Column>,
    /// For each column whose blanks or ditto marks repeat the cell above, the row that holds each row's value.
    pub dittos: Vec<Option<Vec<u32>>>,
}

impl Sheet {
    pub fn new(table: Table, name: Option<&str>, options: &ReadOptions) -> Result<Self, Error> {
        let header = match options.mapping.header_row {
            Some(row) if row == 0 || table.is_blank(row as usize - 1) => {
                return Err(Error::NoSuchHeader(row));
            }
            Some(row) => header::at(&table, row as usize - 1),
            None => header::find(&table),
        };
        let (aside, rows): (Vec<u32>, Vec<u32>) = (header.row as u32 + 1..table.height() as u32)
            .filter(|&row| !table.is_blank(row as usize))
            .partition(|&row| is_aside(&table, &header, row as usize));
        limits::check(rows.len() as u64, limits::ROWS, "rows")?;
        let columns = (unique(header.names).into_iter().zip(header.roles))
            .map(|(name, role)| Column { name, role, resembles: None })
            .collect();
        let mut sheet = Self { table, header_row: header.row, rows, aside, columns, dittos: Vec::new() };
        columns::assign(&mut sheet, name, options)?;
        Ok(sheet)
    }

    pub fn text(&self, row: usize, column: usize) -> &str {
        let origin = self.dittos.get(column).and_then(|origins| origins.as_ref()?.get(row));
        let row = origin.map_or(row, |&origin| origin as usize);
        self.rows.get(row).map_or("", |&row| self.table.text(row as usize, column))
    }

    pub fn at(&self, place: Place) -> &str {
        self.text(place.row as usize, place.column as usize)
    }

    pub fn number(&self, row: usize, column: usize) -> Option<f64> {
        cell::number(self.text(row, column), self.table.dialect.decimal_comma)
    }

    /// A column's cells that hold something, trimmed.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.rows.len()).map(move |row| self.text(row, column).trim()).filter(|text| !text.is_empty())
    }

    /// Whether it is blank often enough to have been typed once for several rows.
    pub fn is_sparse(&self, column: usize) -> bool {
        3 * self.values(column).count() <= 2 * self.rows.len()
    }

    /// The number that a spreadsheet shows beside a data row.
    pub fn line(&self, row: usize) -> usize {
        self.rows.get(row).map_or(0, |&row| row as usize + 1)
    }

    pub fn with_role(&self, role: Role) -> Option<usize> {
        self.columns.iter().position(|column| column.role == role)
    }

    /// Whether the name of any column of thresholds says it.
    pub fn any_series(&self, says: impl Fn(Series) -> bool) -> bool {
        self.columns.iter().filter_map(|column| column.role.series()).any(says)
    }

    /// By its exact name, or else whatever the case and punctuation.
    pub fn column(&self, name: &str) -> Result<usize, Error> {
        let plain = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let names = || self.columns.iter().map(|column| &column.name);
        let wanted = plain(name);
        let found = names()
            .position(|other| other == name)
            .or_else(|| names().position(|other| plain(other) == wanted));
        found.ok_or_else(|| {
            let mut near: Vec<_> =
                names().map(|other| (strsim::jaro_winkler(&wanted, &plain(other)), other)).collect();
            near.sort_by(|a, b| b.0.total_cmp(&a.0));
            Error::NoSuchColumn {
                name: name.into(),
                near: near.iter().take(3).map(|(_, name)| (*name).clone()).collect(),
            }
        })
    }

    /// In a text file, a row longer than the header has had a cell split in two.
    pub fn check_row_lengths(&self) -> Result<(), Error> {
        let table = &self.table;
        let columns = (self.header_row.saturating_sub(1)..=self.header_row)
            .map(|row| table.row_len(row))
            .max()
            .unwrap_or(0);
        let overflows = |row: &usize| table.row(*row).skip(columns).any(|text| !text.trim().is_empty());
        match self.rows.iter().map(|&row| row as usize).find(overflows) {
            Some(row) if !table.is_workbook() => {
                Err(Error::LongRow { row: row + 1, cells: table.row_len(row), columns })
            }
            _ => Ok(()),
        }
    }
}

/// A repeated header, a row of units below the header, or a summary such as "Mean".
fn is_aside(table: &Table, header: &Header, row: usize) -> bool {
    const SUMMARIES: [&str; 8] =
        ["mean", "average", "median", "total", "std dev", "standard deviation", "minimum", "maximum"];
    let filled = |row| table.row(row).map(str::trim).filter(|text| !text.is_empty());
    let first = filled(row).next().unwrap_or("").trim_end_matches(':');
    let is_unit = |text: &str| {
        let name = Name::parse(text);
        name.is_clean() && name.frequency.is_none() && (name.says_level || name.says_frequency)
    };
    let units = || {
        let mut under = table.row(row).zip(&header.roles).filter(|(_, role)| role.is_threshold()).peekable();
        under.peek().is_some() && under.all(|(text, _)| is_unit(text))
    };
    blocks::repeats_header(table, header.row, row)
        || header.score > 0 && SUMMARIES.iter().any(|word| first.eq_ignore_ascii_case(word))
        || row == header.row + 1 && units()
}

fn unique(names: Vec<String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let rename = |(index, name): (usize, String)| {
        let mut name = if name.is_empty() { format!("Column {}", index + 1) } else { name };
        while !taken.insert(name.clone()) {
            name = format!("{name} (column {})", index + 1);
        }
        name
    };
    names.into_iter().enumerate().map(rename).collect()
}
