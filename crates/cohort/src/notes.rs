//! What the user must know of how a file was read.

use std::collections::{HashMap, HashSet};

use crate::columns::{is_made_of, tally};
use crate::export::RECORD_SHEET;
use crate::words::counted;
use crate::{Column, Role, Source};

/// The top of a file shows how it is laid out.
const COMPARED_CURVES: usize = 2000;
/// A column with more different texts holds measurements, and not kinds of test.
const MOST_KINDS: usize = 4;

impl Source {
    /// What was assumed or left out in reading the rows, a sentence each.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(sheet) =
            self.sheet().filter(|_| self.sheets().iter().filter(|name| *name != RECORD_SHEET).count() > 1)
        {
            notes.push(format!("Only the sheet \"{sheet}\" is read and exported."));
        }
        if let Some(&first) = self.sheet.aside.first() {
            let count = self.sheet.aside.len();
            notes.push(format!(
                "Rows of units, summaries or repeated headers take no part: {count}, from row {}.",
                first + 1
            ));
        }
        match (self.layout.continued, self.sheet.with_role(Role::Patient)) {
            (0, _) => {}
            (_, None) => {
                notes.push("There is no patient column, so all rows are taken for one patient.".into())
            }
            (count, _) => {
                notes.push(format!("Rows without an ID are taken for the patient above them: {count}."))
            }
        }
        for (column, _) in
            self.columns().iter().zip(&self.sheet.dittos).filter(|(_, origins)| origins.is_some())
        {
            notes.push(format!(
                "In \"{}\", a blank or a ditto mark is taken to repeat the cell above it.",
                column.name
            ));
        }
        let table = &self.sheet.table;
        let is_short = |&&row: &&u32| table.row_len(row as usize) < table.row_len(self.sheet.header_row);
        let mut short = self.sheet.rows.iter().filter(is_short);
        if let Some(first) = short.next().filter(|_| !self.is_workbook()) {
            notes.push(format!(
                "Rows with fewer cells than the header are taken to end in blanks: {}, from row {}.",
                short.count() + 1,
                first + 1
            ));
        }
        if self.layout.repeated > 0 {
            notes.push(format!(
                "Rows that repeat another row's threshold take no part: {}.",
                self.layout.repeated
            ));
        }
        if self.layout.masked_twins > 0 {
            notes.push(format!(
                "Where one row is masked and another is not, the masked threshold counts: {}.",
                counted(self.layout.masked_twins, "pair")
            ));
        }
        notes.extend(self.shared_ids().or_else(|| self.unexplained_repeats()));
        notes
    }

    /// Sites may each number their patients from 1, or a patient may be seen at several.
    fn shared_ids(&self) -> Option<String> {
        let names_sites = |column: &Column| {
            is_made_of(
                &column.name,
                "site centre center clinic hospital zentrum",
                "id no number code name study",
            )
        };
        let site =
            self.columns().iter().position(|column| column.role == Role::Other && names_sites(column))?;
        let (mut first, mut shared) = (HashMap::new(), HashSet::new());
        for (row, patient) in self.patients().into_iter().enumerate() {
            let own = self.sheet.text(row, site).trim();
            if !own.is_empty() && !first.entry(patient).or_insert(own).eq_ignore_ascii_case(own) {
                shared.insert(patient);
            }
        }
        (4 * shared.len() > first.len()).then(|| {
            format!(
                "An ID that stands under several values of \"{}\" is taken for one person: {}. \
             If each site numbers its own patients, put the site into their IDs.",
                self.columns()[site].name,
                counted(shared.len(), "ID")
            )
        })
    }

    /// Names a column without a role that tells an ear's undated rows apart, as one of tests or stages would.
    fn unexplained_repeats(&self) -> Option<String> {
        let curves = self.cohort().curves.iter().filter(|curve| curve.ear.is_some() && !self.is_long());
        let mut first = HashMap::new();
        let pairs = curves.take(if self.names_visits() { 0 } else { COMPARED_CURVES }).map(|curve| {
            [*first.entry((curve.patient, curve.ear, curve.conduction)).or_insert(curve.row), curve.row]
        });
        let pairs: Vec<[u32; 2]> = pairs.filter(|[first, later]| first != later).collect();
        let tells_apart = |&column: &usize| {
            let differ = |rows: &[u32; 2]| {
                self.sheet.text(rows[0] as usize, column) != self.sheet.text(rows[1] as usize, column)
            };
            self.columns()[column].role == Role::Other
                && pairs.iter().all(differ)
                && tally(&self.sheet, column).len() <= MOST_KINDS
        };
        let column = (0..self.columns().len()).filter(|_| !pairs.is_empty()).find(tells_apart)?;
        Some(format!(
            "An ear's rows are taken for visits, in their order. They differ in \"{}\": \
             if that names the test or the stage, give it that role.",
            self.columns()[column].name
        ))
    }
}
