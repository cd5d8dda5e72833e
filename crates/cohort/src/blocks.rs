//! Tables stacked in one sheet, whose later rows the first header does not describe.

use std::collections::BTreeSet;

use crate::cell::{self, Reading};
use crate::header::Name;
use crate::sheet::Sheet;
use crate::table::Table;
use crate::{Conduction, Error, Role, Series};

/// The frequency and series in a cell that cannot be a level.
fn named_threshold(text: &str) -> Option<(u32, Series)> {
    // Most cells are short levels or plain words, and need no closer look.
    let is_short = text.len() < 3 && !text.ends_with(['k', 'K']);
    if is_short || !text.contains(char::is_numeric) || cell::read(text, false) != Reading::Unreadable {
        return None;
    }
    let name = Some(Name::parse(text)).filter(|name| !name.unknown)?;
    Some((name.frequency?, name.series))
}

/// Whether the row is the header again, in any spelling.
pub(crate) fn repeats_header(table: &Table, header: usize, row: usize) -> bool {
    // An export names the columns that it adds, from `imputed` on, only in the first header.
    let mut is_added = false;
    (0..table.width()).all(|column| {
        let (name, text) = (table.text(header, column).trim(), table.text(row, column).trim());
        is_added |= name.ends_with("imputed");
        let is_respelled = || {
            named_threshold(name).is_some_and(|named| Some(named) == named_threshold(text))
                && Name::parse(text).other_test == Name::parse(name).other_test
        };
        text.eq_ignore_ascii_case(name) || is_added && text.is_empty() || is_respelled()
    })
}

/// Refuses a second, different header, and a heading that says what no column does.
pub(crate) fn check(sheet: &Sheet) -> Result<(), Error> {
    let levels: Vec<usize> =
        (0..sheet.columns.len()).filter(|&column| sheet.columns[column].role.is_threshold()).collect();
    let keys: Vec<usize> =
        [Role::Patient, Role::Frequency].iter().filter_map(|&role| sheet.with_role(role)).collect();
    let has_level = |row: usize| levels.iter().any(|&column| sheet.number(row, column).is_some());
    // What follows the last level is a footnote.
    let end = (0..sheet.rows.len()).rfind(|&row| has_level(row)).unwrap_or(0);
    let starts_a_table = |&row: &usize| {
        is_header(sheet, &levels, &keys, row) || !has_level(row) && is_heading(sheet, &levels, row)
    };
    (0..end).find(starts_a_table).map_or(Ok(()), |row| {
        let texts: Vec<&str> = filled(&sheet.table, sheet.rows[row] as usize).map(|(_, text)| text).collect();
        Err(Error::StackedTables { row: sheet.line(row), text: texts.join(", ") })
    })
}

/// What only a title such as "Bone conduction thresholds", or the sheet's name, says of the ear and the conduction.
pub(crate) fn titled(sheet: &Sheet, sheet_name: Option<&str>) -> Series {
    let titles =
        (0..sheet.header_row).filter_map(|row| match filled(&sheet.table, row).collect::<Vec<_>>()[..] {
            [(_, title)] => Some(title),
            _ => None,
        });
    let names =
        titles.chain(sheet_name).filter(|title| is_telling(title)).map(read_title).filter(Name::is_clean);
    let said = names.fold(Series::default(), |said, name| said.or(name.series));
    let is_unsaid =
        |role: Role, says: fn(Series) -> bool| sheet.with_role(role).is_none() && !sheet.any_series(says);
    let is_bone = |&path: &Conduction| path == Conduction::Bone;
    Series {
        ear: said.ear.filter(|_| is_unsaid(Role::Ear, |series| series.ear.is_some())),
        conduction: said
            .conduction
            .filter(is_bone)
            .filter(|_| is_unsaid(Role::Conduction, |series| series.conduction.is_some())),
        ..Series::default()
    }
}

/// The B of "Test B" is not bone.
fn read_title(title: &str) -> Name {
    let words: Vec<&str> =
        title.split(' ').filter(|word| word.len() > 1 || word.parse::<u8>().is_ok()).collect();
    Name::parse(&words.join(" "))
}

/// Initials such as "AL" may be anyone's.
fn is_telling(heading: &str) -> bool {
    heading.len() > 3 || heading == "BC"
}

fn filled(table: &Table, row: usize) -> impl Iterator<Item = (usize, &str)> {
    table.row(row).map(str::trim).enumerate().filter(|(_, text)| !text.is_empty())
}

fn is_header(sheet: &Sheet, levels: &[usize], keys: &[usize], row: usize) -> bool {
    let text = |column: usize| sheet.text(row, column).trim();
    let texts = || levels.iter().map(|&column| text(column)).filter(|text| !text.is_empty());
    let named: BTreeSet<_> = texts().filter_map(named_threshold).collect();
    let names_a_key = keys.iter().any(|&key| text(key).eq_ignore_ascii_case(&sheet.columns[key].name));
    // The upper row of a repeated header names the patient column too.
    named.len() > 1 && 2 * named.len() > texts().count() || names_a_key && !is_above_header(sheet, row)
}

/// Whether the row also stands above the first header, as a page's title or a row of bands does.
fn is_above_header(sheet: &Sheet, row: usize) -> bool {
    let cells = |row: usize| filled(&sheet.table, row);
    let top = sheet.header_row.saturating_sub(5)..sheet.header_row;
    top.into_iter().any(|above| cells(above).eq(cells(sheet.rows[row] as usize)))
}

/// A row without levels that names the ear, conduction, time or test of the rows below it.
fn is_heading(sheet: &Sheet, levels: &[usize], row: usize) -> bool {
    let (table, line) = (&sheet.table, sheet.rows[row] as usize);
    let is_alone = filled(table, line).count() == 1;
    let mut below = (line + 1..table.height()).filter(|&below| !table.is_blank(below)).take(2);
    let header_follows = below.any(|below| repeats_header(table, sheet.header_row, below));
    let is_heading = |(column, text): (usize, &str)| {
        if header_follows && is_alone {
            return adds_to_columns(sheet, &read_title(text));
        }
        let may_head = if header_follows {
            levels.contains(&column)
        } else {
            is_alone && Some(&column) <= levels.last() && is_telling(text)
        };
        let only_air = Series { conduction: Some(Conduction::Air), ..Series::default() };
        may_head
            && Some(Name::parse(text)).is_some_and(|name| {
                !name.unknown
                    && name.frequency.is_none()
                    && (header_follows || name.series != only_air)
                    && adds_to_columns(sheet, &name)
            })
    };
    filled(table, line).any(is_heading) && !is_above_header(sheet, row)
}

fn adds_to_columns(sheet: &Sheet, name: &Name) -> bool {
    let lacks = |role: Role| sheet.with_role(role).is_none();
    let has_visits =
        sheet.columns.iter().any(|column| matches!(column.role, Role::Visit { .. } | Role::Stage));
    let Series { ear, conduction, stage, visit } = name.series;
    ear.is_some() && lacks(Role::Ear)
        || conduction.is_some() && lacks(Role::Conduction)
        || stage.is_some() && lacks(Role::Stage)
        || visit.is_some() && !has_visits
        || name.other_test && lacks(Role::Test)
}
