//! The columns of a long table that say whether a row's tone was heard.

use std::collections::BTreeSet;

use crate::columns::{is_made_of, mentions, tally, varies_within_an_ear};
use crate::sheet::Sheet;
use crate::{Place, Role, Series, cell};

/// In dB HL. Audiometers reach at least this far by air at most frequencies.
const NEAR_THE_LIMIT: f64 = 100.0;

/// The column's ways to say no response. Those with a number are left out: "65+" may be an age.
fn marks(sheet: &Sheet, column: usize) -> BTreeSet<&str> {
    let is_mark = |text: &&str| !text.contains(|c: char| c.is_ascii_digit()) && cell::is_no_response(text);
    tally(sheet, column).into_keys().filter(is_mark).collect()
}

/// What a name such as `RightStatus` says of the levels that it describes.
fn series_of(name: &str) -> Series {
    Series::named(&name.to_lowercase().replace("status", " ").replace("response", " "))
}

pub(crate) fn is_flag(sheet: &Sheet, column: usize) -> bool {
    if sheet.with_role(Role::Frequency).is_none() {
        return false;
    }
    let name = &sheet.columns[column].name;
    // "Nr" is also German for the row's number.
    let counts_rows =
        || (0..sheet.rows.len()).any(|row| sheet.number(row, column).is_some_and(|number| number > 1.0));
    if is_made_of(name, "nr", "") && counts_rows() {
        return false;
    }
    if is_made_of(name, "noresponse noresp notheard nr status response heard", "is flag") {
        return true;
    }
    let mut marks = marks(sheet, column);
    if mentions(name, "status") {
        marks.extend(sheet.values(column).find(|text| cell::says_untested(text)));
    }
    let levels: Vec<usize> =
        (0..sheet.columns.len()).filter(|&level| sheet.columns[level].role.is_threshold()).collect();
    if marks.is_empty() || levels.len() > 1 && series_of(name) == Series::default() {
        return false;
    }
    // A cause may be "NR", not reported, and a treatment may get no response. Those hold for a whole
    // audiogram, which a tone's mark does only in a dead ear.
    let marks_dead_ears = || {
        let marked = (0..sheet.rows.len()).filter(|&row| marks.contains(sheet.text(row, column).trim()));
        let is_loud = |&row: &usize| {
            levels.iter().any(|&level| sheet.number(row, level).is_none_or(|level| level >= NEAR_THE_LIMIT))
        };
        2 * marked.clone().filter(is_loud).count() > marked.count()
    };
    varies_within_an_ear(sheet, true, |row| marks.contains(sheet.text(row, column).trim()))
        || mentions(name, "status respon outcome result heard") && marks_dead_ears()
}

struct Flag {
    column: usize,
    series: Series,
    /// The answer, yes or no, that means no response.
    unheard: Option<bool>,
}

pub(crate) struct Flags<'a> {
    sheet: &'a Sheet,
    flags: Vec<Flag>,
}

impl<'a> Flags<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        let flag = |column: usize| {
            let name = &sheet.columns[column].name;
            let unheard = if is_made_of(name, "noresponse noresp notheard nr", "is flag") {
                Some(true)
            } else if is_made_of(name, "response heard", "is flag") {
                Some(false)
            } else {
                // Beside "NR", a yes says that the tone was heard.
                (!mentions(name, "status") && marks(sheet, column).is_empty()).then_some(true)
            };
            Flag { column, series: series_of(name), unheard }
        };
        let columns = (0..sheet.columns.len()).filter(|&column| sheet.columns[column].role == Role::Response);
        Self { sheet, flags: columns.map(flag).collect() }
    }

    /// The flags that describe a level, each with its text.
    fn of(&self, place: Place) -> impl Iterator<Item = (&Flag, &str)> {
        let level = self.sheet.columns[place.column as usize].role.series().unwrap_or_default();
        let agreeing = self.flags.iter().filter(move |flag| flag.series.or(level) == level.or(flag.series));
        agreeing.map(move |flag| (flag, self.sheet.text(place.row as usize, flag.column).trim()))
    }

    pub fn say_no_response(&self, place: Place) -> bool {
        self.of(place).any(|(flag, text)| {
            cell::is_no_response(text)
                || match flag.unheard {
                    // Access writes yes as -1.
                    Some(true) => cell::says_yes(text) || text == "-1",
                    Some(false) => cell::says_no(text),
                    None => false,
                }
        })
    }

    /// The level beside such a flag only holds a place.
    pub fn say_untested(&self, place: Place) -> bool {
        self.of(place).any(|(_, text)| cell::says_untested(text))
    }

    pub fn say_filled(&self, place: Place) -> bool {
        self.of(place).any(|(_, text)| text == "filled")
    }
}
