//! Gives every column its role, and checks that the roles fit together.

use std::collections::{BTreeMap, HashMap};

use crate::descriptions::{holds_test_years, is_taken, recognise, tested_ear};
use crate::header::Name;
use crate::patients::{self, Patients};
use crate::sheet::Sheet;
use crate::{Error, ReadOptions, Role, blocks, cell, ditto, responses};

/// A column with more different texts than this is judged by the rows up to there.
const MOST_LABELS: usize = 60;

/// Completes the roles that the header gave. The user's choices come first, and the rest is recognised.
pub(crate) fn assign(
    sheet: &mut Sheet,
    sheet_name: Option<&str>,
    options: &ReadOptions,
) -> Result<(), Error> {
    let mut decided = vec![false; sheet.columns.len()];
    for (name, &role) in &options.mapping.roles {
        match sheet.column(name) {
            Ok(column) => (sheet.columns[column].role, decided[column]) = (role, true),
            Err(error) if role.is_threshold() => return Err(error),
            Err(_) => {}
        }
    }
    if let Some(name) = &options.patient {
        let patient = sheet.column(name)?;
        sheet
            .columns
            .iter_mut()
            .filter(|column| column.role == Role::Patient)
            .for_each(|column| column.role = Role::Other);
        (sheet.columns[patient].role, decided[patient]) = (Role::Patient, true);
    }
    let mut open: Vec<usize> = (0..decided.len())
        .filter(|&column| !decided[column] && sheet.columns[column].role == Role::Other)
        .collect();
    if sheet.with_role(Role::Patient).is_none()
        && let Some(column) = patients::choose(sheet, &open)
    {
        sheet.columns[column].role = Role::Patient;
    }
    sheet.dittos = (0..sheet.columns.len()).map(|column| ditto::marked(sheet, column)).collect();
    if let Some(ear) = tested_ear(sheet, &open) {
        open.retain(|&column| column != ear);
        open.insert(0, ear);
    }
    for &column in &open {
        if sheet.columns[column].role == Role::Other {
            let role = recognise(sheet, column).filter(|role| *role == Role::Test || !is_taken(sheet, role));
            sheet.columns[column].role = role.unwrap_or(Role::Other);
        }
    }
    let titled = blocks::titled(sheet, sheet_name);
    for (column, _) in sheet.columns.iter_mut().zip(&decided).filter(|(_, decided)| !**decided) {
        if let Role::Threshold { series, .. } | Role::Level { series } = &mut column.role {
            *series = series.or(titled);
        }
    }
    for column in 0..sheet.columns.len() {
        if let Some(origins) = ditto::merged(sheet, column).or_else(|| ditto::marked(sheet, column)) {
            sheet.dittos[column] = Some(origins);
        }
    }
    // These come last, as they are told by how they vary within an ear's visit.
    for column in open {
        if sheet.columns[column].role != Role::Other {
            continue;
        }
        if responses::is_flag(sheet, column) {
            sheet.columns[column].role = Role::Response;
        } else if holds_test_years(sheet, column) {
            sheet.columns[column].role = Role::Visit { month_first: false };
        }
    }
    for column in 0..sheet.columns.len() {
        sheet.columns[column].resembles = resembles(sheet, column);
    }
    Ok(())
}

fn resembles(sheet: &Sheet, column: usize) -> Option<Role> {
    let text = &sheet.columns.get(column).filter(|column| column.role == Role::Other)?.name;
    // R names the second of two columns `X500` as `X500.1`, and the tidyverse as `500...7`.
    let first = text.rsplit_once('.').and_then(|(first, _)| {
        sheet
            .columns
            .iter()
            .find(|other| other.name == first.trim_end_matches('.') && other.role.is_threshold())
    });
    let name = Name::parse(text);
    let frequency = name.frequency.filter(|_| !name.doubtful);
    frequency
        .map(|frequency| Role::Threshold { frequency, series: name.series })
        .or(first.map(|first| first.role))
}

/// Refuses roles that give no thresholds, or two readings of one.
pub(crate) fn check(sheet: &Sheet) -> Result<(), Error> {
    if sheet.columns.iter().take(2).map(|column| &column.name).eq([".imp", ".id"]) {
        return Err(Error::Draws);
    }
    let mut seen = HashMap::new();
    for column in &sheet.columns {
        let role = match column.role {
            Role::Other | Role::Test | Role::Response | Role::Visit { .. } => continue,
            Role::Threshold { frequency, series } => Role::Threshold { frequency, series: series.or_air() },
            Role::Level { series } => Role::Level { series: series.or_air() },
            role => role,
        };
        if let Some(first) = seen.insert(role, &column.name) {
            return Err(Error::SameRole {
                first: first.clone(),
                second: column.name.clone(),
                role: role.to_string(),
            });
        }
    }
    let wide = seen.keys().any(|role| matches!(role, Role::Threshold { .. }));
    let long = seen.keys().any(|role| matches!(role, Role::Level { .. }));
    match (wide, long, seen.contains_key(&Role::Frequency)) {
        (false, false, _) => {
            Err(Error::NoThresholds(sheet.columns.iter().map(|column| column.name.clone()).collect()))
        }
        (true, false, false) | (false, true, true) => Ok(()),
        _ => Err(Error::MixedLayout),
    }
}

/// Whether the name is made of these words alone, with one of `needed` among them.
pub(crate) fn is_made_of(name: &str, needed: &str, allowed: &str) -> bool {
    let letters = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let needed = needed.split_whitespace().map(|word| (word, true));
    let words: Vec<_> = needed.chain(allowed.split_whitespace().map(|word| (word, false))).collect();
    // For each position that words lead to, whether a needed one was among them.
    let mut reached = vec![None; letters.len() + 1];
    reached[0] = Some(false);
    for (at, _) in letters.char_indices() {
        let Some(found) = reached[at] else { continue };
        for (word, needed) in words.iter().filter(|(word, _)| letters[at..].starts_with(word)) {
            reached[at + word.len()] = reached[at + word.len()].max(Some(found || *needed));
        }
    }
    reached[letters.len()] == Some(true)
}

pub(crate) fn mentions(name: &str, words: &str) -> bool {
    let name = name.to_lowercase();
    words.split(' ').any(|word| name.contains(word))
}

/// A column's different texts, with the number of rows of each. Bone rows may all stand at the end.
pub(crate) fn tally(sheet: &Sheet, column: usize) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for text in sheet.values(column) {
        *counts.entry(text).or_default() += 1;
        if counts.len() > MOST_LABELS {
            break;
        }
    }
    counts.retain(|text, _| !cell::is_absent(text));
    counts
}

/// Whether some ear has rows that differ in their `value`, in one visit if `by_visit`.
pub(crate) fn varies_within_an_ear<T: Copy + PartialEq>(
    sheet: &Sheet,
    by_visit: bool,
    value: impl Fn(usize) -> T,
) -> bool {
    let parts =
        |role: Role| role == Role::Ear || by_visit && matches!(role, Role::Stage | Role::Visit { .. });
    let keys: Vec<usize> = (0..sheet.columns.len()).filter(|&key| parts(sheet.columns[key].role)).collect();
    let (mut patients, mut first) = (Patients::new(sheet), HashMap::new());
    (0..sheet.rows.len()).any(|row| {
        let key: Vec<&str> = keys.iter().map(|&key| sheet.text(row, key).trim()).collect();
        *first.entry((patients.of(row).0, key)).or_insert(value(row)) != value(row)
    })
}
