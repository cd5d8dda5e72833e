//! Whose row each is.

use std::collections::HashMap;

use crate::Role;
use crate::sheet::Sheet;

pub(crate) struct Patients<'a> {
    sheet: &'a Sheet,
    column: Option<usize>,
    /// The ID stands only in a patient's first row, as merged cells leave it.
    runs_on: bool,
    known: HashMap<&'a str, u32>,
    count: u32,
    previous: Option<(u32, u32)>,
    pub continued: usize,
}

impl<'a> Patients<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        let column = sheet.with_role(Role::Patient);
        let has = |role| sheet.with_role(role).is_some();
        let sparse = column.is_some_and(|column| sheet.is_sparse(column));
        let runs_on = match column {
            Some(_) => {
                sparse && [Role::Frequency, Role::Ear, Role::Conduction, Role::Stage].into_iter().any(has)
            }
            None => has(Role::Frequency),
        };
        Self { sheet, column, runs_on, known: HashMap::new(), count: 0, previous: None, continued: 0 }
    }

    /// The row's patient, and the row that names them.
    pub fn of(&mut self, row: usize) -> (u32, u32) {
        let id = self.column.map_or("", |column| self.sheet.text(row, column).trim());
        if let Some(previous) = self.previous.filter(|_| id.is_empty() && self.runs_on) {
            self.continued += 1;
            return previous;
        }
        let unnamed = matches!(id, "" | "NA" | "N/A" | "-" | ".");
        let patient = if unnamed { self.count } else { *self.known.entry(id).or_insert(self.count) };
        self.count = self.count.max(patient + 1);
        *self.previous.insert((patient, row as u32))
    }
}
