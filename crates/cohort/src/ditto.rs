//! A description that is typed once for several rows, with blanks below it, as merged cells leave it, or ditto marks.

use std::collections::HashSet;

use crate::Role;
use crate::patients::Patients;
use crate::sheet::Sheet;

/// For each row, the row that holds its value. `None` unless the column describes rows and has ditto marks.
pub(crate) fn marked(sheet: &Sheet, column: usize) -> Option<Vec<u32>> {
    use Role::{Conduction, Ear, Patient, Stage, Visit};
    let is_mark =
        |row: usize| matches!(sheet.text(row, column).trim(), "\"" | "''" | "”" | "„" | "〃" | "ditto");
    let rows = 0..sheet.rows.len();
    if !matches!(sheet.columns[column].role, Patient | Ear | Conduction | Stage | Visit { .. })
        || !rows.clone().any(is_mark)
    {
        return None;
    }
    let mut origin = 0;
    let origins = rows.map(|row| {
        origin = if is_mark(row) { origin } else { row as u32 };
        origin
    });
    Some(origins.collect())
}

/// As [`marked`], for a column whose blanks repeat the cell above.
pub(crate) fn merged(sheet: &Sheet, column: usize) -> Option<Vec<u32>> {
    let least_kinds = match sheet.columns[column].role {
        Role::Visit { .. } => 1,
        // Where only "BC" or "post" is ever typed, a blank is the other kind.
        Role::Ear | Role::Conduction | Role::Stage => 2,
        _ => return None,
    };
    if !sheet.is_sparse(column) || sheet.values(column).collect::<HashSet<_>>().len() < least_kinds {
        return None;
    }
    let (mut patients, is_named) = (Patients::new(sheet), sheet.with_role(Role::Patient).is_some());
    let (mut origins, mut latest) = (Vec::new(), None);
    let (mut runs, mut blank_starts) = (0, 0);
    for row in 0..sheet.rows.len() {
        let patient = is_named.then(|| patients.of(row).0);
        let (starts, is_blank) =
            (latest.replace(patient) != Some(patient), sheet.text(row, column).trim().is_empty());
        runs += usize::from(starts);
        blank_starts += usize::from(starts && is_blank);
        origins.push(if is_blank && !starts { origins[row - 1] } else { row as u32 });
    }
    // Values that are merely missing are missing from patients' first rows too.
    (10 * blank_starts <= runs && (0..).zip(&origins).any(|(row, &origin)| row != origin)).then_some(origins)
}
