//! Which column names the patient, and whose row each is.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::columns::is_made_of;
use crate::sheet::Sheet;
use crate::{Ear, Role};

/// With more records to each of its values, a column numbers hospitals and not people.
const MOST_RECORDS: usize = 6;

/// What a column's name says that it identifies. The surest sign of the patient comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Names {
    Patient,
    Anything,
    Chart,
    FullName,
}

fn names(sheet: &Sheet, column: usize) -> Option<Names> {
    const PERSON: &str =
        "patient patienten pat pt subject subj participant person client mrn urn ipp seqn pid paciente";
    const NUMBER: &str = "id identifier no nr num number nummer code key study unique";
    let name = &sheet.columns[column].name;
    // Alone, these name a site, or cases and controls.
    let is_binary = || kinds(sheet, column) <= 2 && sheet.rows.len() > 2;
    if name.eq_ignore_ascii_case("hospital") || name.eq_ignore_ascii_case("case") && is_binary() {
        return None;
    }
    [
        (Names::Patient, PERSON, NUMBER),
        (Names::Anything, "id identifier", "record study case number no unique"),
        (Names::Chart, "case record hospital hosp chart nhs", NUMBER),
        (Names::FullName, PERSON, "name"),
    ]
    .into_iter()
    .find_map(|(names, needed, allowed)| is_made_of(name, needed, allowed).then_some(names))
}

fn kinds(sheet: &Sheet, column: usize) -> usize {
    sheet.values(column).collect::<HashSet<_>>().len()
}

/// The likeliest of the `open` columns. A plain "ID" may count rows or ears, and then gives way to a hospital number.
pub(crate) fn choose(sheet: &Sheet, open: &[usize]) -> Option<usize> {
    let named = open.iter().filter_map(|&column| Some((names(sheet, column)?, column)));
    let named: Vec<(Names, usize)> = named.collect();
    let &(surest, best) = named.iter().min()?;
    let wider = named.iter().find(|&&(names, column)| {
        surest != Names::Patient && names != Names::FullName && column != best && gathers(sheet, column, best)
    });
    Some(wider.map_or(best, |&(_, column)| column))
}

/// Whether each value of the `wider` column gathers a few whole values of the `narrower` one.
fn gathers(sheet: &Sheet, wider: usize, narrower: usize) -> bool {
    let (few, many) = (kinds(sheet, wider), kinds(sheet, narrower));
    let counts_rows = many == sheet.rows.len();
    let counts_thresholds = counts_rows && sheet.with_role(Role::Frequency).is_some();
    let mut owners = HashMap::new();
    let is_whole = |row: usize| {
        let [wide, narrow] = [wider, narrower].map(|column| sheet.text(row, column).trim());
        (wide.len() > 2 || wide.is_empty() && counts_rows) && *owners.entry(narrow).or_insert(wide) == wide
    };
    (2..sheet.values(wider).count().min(many)).contains(&few)
        && (many <= MOST_RECORDS * few || counts_thresholds)
        && (0..sheet.rows.len()).all(is_whole)
}

/// The person and the ear of an ID such as `001R` or `001-L`.
fn split_ear(id: &str) -> Option<(&str, Ear)> {
    let person = id.strip_suffix(['R', 'L', 'r', 'l'])?.trim_end_matches([' ', '-', '_']);
    let ear = if id.ends_with(['R', 'r']) { Ear::Right } else { Ear::Left };
    person.ends_with(|last: char| last.is_ascii_digit()).then_some((person, ear))
}

/// Whether every ID ends in an ear, and not all in the same.
fn names_ears(sheet: &Sheet, column: usize) -> bool {
    let ears: Option<HashSet<Ear>> = sheet.values(column).map(|id| Some(split_ear(id)?.1)).collect();
    ears.is_some_and(|ears| ears.len() == 2)
}

pub(crate) struct Patients<'a> {
    sheet: &'a Sheet,
    column: Option<usize>,
    /// The ID stands only in a patient's first row, as merged cells leave it.
    runs_on: bool,
    names_ears: bool,
    known: HashMap<Cow<'a, str>, u32>,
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
        let names_ears = column.is_some_and(|column| names_ears(sheet, column));
        let known = HashMap::new();
        Self { sheet, column, runs_on, names_ears, known, count: 0, previous: None, continued: 0 }
    }

    /// The row's patient, and the row that names them.
    pub fn of(&mut self, row: usize) -> (u32, u32) {
        let id = self.column.map_or("", |column| self.sheet.text(row, column).trim());
        if let Some(previous) = self.previous.filter(|_| id.is_empty() && self.runs_on) {
            self.continued += 1;
            return previous;
        }
        let unnamed = matches!(id, "" | "NA" | "N/A" | "-" | ".");
        let patient =
            if unnamed { self.count } else { *self.known.entry(self.key(id)).or_insert(self.count) };
        self.count = self.count.max(patient + 1);
        *self.previous.insert((patient, row as u32))
    }

    /// The ear that the ID in this row names.
    pub fn ear(&self, row: u32) -> Option<Ear> {
        let column = self.column.filter(|_| self.names_ears)?;
        Some(split_ear(self.sheet.text(row as usize, column).trim())?.1)
    }

    /// People type an ID in either case, and spreadsheets drop its leading zeros.
    fn key(&self, id: &'a str) -> Cow<'a, str> {
        let id = split_ear(id)
            .filter(|_| self.names_ears)
            .map_or(id, |(person, _)| person)
            .trim_start_matches('0');
        if id.contains(char::is_lowercase) { id.to_uppercase().into() } else { id.into() }
    }
}
