//! Finds the header, and the threshold columns in it.

mod bands;
mod name;
mod words;

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

pub(crate) use name::{Name, frequency_of};

use crate::cell::{self, Reading};
use crate::table::Table;
use crate::{Role, Series, Stage, limits};

/// In Hz.
pub(crate) const FREQUENCIES: RangeInclusive<u32> = 50..=20_000;

/// What a number without a unit must be, to be taken for a frequency (ISO 266 and ISO 389).
const STANDARD_FREQUENCIES: [u32; 30] = [
    125, 160, 200, 250, 315, 400, 500, 630, 750, 800, 1000, 1250, 1500, 1600, 2000, 2500, 3000, 3150, 4000,
    5000, 6000, 6300, 8000, 9000, 10_000, 11_200, 12_000, 12_500, 14_000, 16_000,
];

#[derive(Debug, Default)]
pub(crate) struct Header {
    /// The lowest row of the header.
    pub row: usize,
    pub names: Vec<String>,
    /// Only thresholds, levels and the frequency are told here. The rest are `Other`.
    pub roles: Vec<Role>,
    /// Higher for a likelier header, and zero for one without thresholds.
    pub score: usize,
}

/// The first row that names the most thresholds or, without any, the first well-filled row.
pub(crate) fn find(table: &Table) -> Header {
    // Fewer rows of a very wide table are tried, to keep a refusal quick.
    let top = 0..table.height().min((10_000 / table.width().max(1)).clamp(10, limits::HEADER_SEARCH));
    let mut best = Header::default();
    for row in top.clone() {
        // Below a header, only its own second or third row can be a better one.
        if best.score > 2 && row > best.row + 2 {
            break;
        }
        best = Some(at(table, row))
            .filter(|header| header.score > best.score && !is_data(table, header))
            .unwrap_or(best);
    }
    if best.score > 0 {
        return best;
    }
    let filled = |row: usize| table.row(row).filter(|text| !text.trim().is_empty()).count();
    let most = top.clone().map(filled).max().unwrap_or(0);
    at(table, top.into_iter().find(|&row| 2 * filled(row) > most).unwrap_or(0))
}

/// A row of data may hold a 250 and a 500. Its other numbers give it away, or a full row of names above it.
fn is_data(table: &Table, header: &Header) -> bool {
    let is_number = |text: &str| cell::number(text, table.dialect.decimal_comma).is_some();
    let filled = |row: usize| table.row(row).filter(|text| !text.trim().is_empty());
    let others = table.row(header.row).zip(&header.names).zip(&header.roles);
    // A number under a label, such as 500 under "UCL", is part of a name.
    let numbers = others
        .filter(|((text, name), role)| !role.is_threshold() && is_number(text) && is_number(name))
        .count();
    let is_names =
        |row: usize| filled(row).count() >= filled(header.row).count() && !filled(row).any(is_number);
    numbers > 2 * header.score || numbers > 0 && (0..header.row).any(is_names)
}

pub(crate) fn at(table: &Table, row: usize) -> Header {
    let names = bands::names(table, row);
    let mut parsed: Vec<Name> = names.iter().map(|name| parse_among(name, &names)).collect();
    mark_follow_ups(&mut parsed);
    let mut roles = wide_roles(&names, &parsed);
    let mut score = roles.iter().filter(|role| role.is_threshold()).collect::<HashSet<_>>().len();
    if score < 2
        && let Some(long) = long_roles(table, row, &parsed)
    {
        (roles, score) = (long, 3);
    }
    Header { row, names, roles, score }
}

/// Beside `Pre AC 500`, `1y AC 500` and `V2 AC 500` are after treatment.
fn mark_follow_ups(names: &mut [Name]) {
    if names.iter().any(|name| name.is_clean() && name.says_before) {
        for name in names.iter_mut().filter(|name| name.series.visit > Some(0)) {
            name.series.stage.get_or_insert(Stage::Post);
        }
    }
}

/// `AR 500` is an acoustic reflex and `BL 500` a baseline, unless `AL 500` or `BR 500` stands beside it.
fn parse_among(text: &str, names: &[String]) -> Name {
    let lower = text.to_lowercase();
    let stands_alone = |at: usize| {
        !lower[..at].ends_with(char::is_alphabetic) && !lower[at + 2..].starts_with(char::is_alphabetic)
    };
    let holds = |pair: &str| lower.match_indices(pair).any(|(at, _)| stands_alone(at));
    let has_twin = |pair: &str, twin: &str| {
        let twin = lower.replace(pair, twin);
        names.iter().any(|name| name.eq_ignore_ascii_case(&twin))
    };
    if holds("ar") && has_twin("ar", "al") {
        return Name::parse(&lower.replace("ar", " a r "));
    }
    let name = Name::parse(text);
    Name { unknown: name.unknown || holds("bl") && !has_twin("bl", "br"), ..name }
}

fn wide_roles(names: &[String], parsed: &[Name]) -> Vec<Role> {
    let mut families: HashMap<(Series, bool), HashSet<u32>> = HashMap::new();
    for name in parsed.iter().filter(|name| name.is_clean()) {
        families.entry((name.series.or_air(), name.doubtful)).or_default().extend(name.frequency);
    }
    let sure =
        parsed.iter().filter(|name| name.is_clean() && name.frequency.is_some() && !name.doubtful).count();
    // 1, 2 and 4 are kilohertz only beside 0.5, or where they carry on from 250 and 500.
    let supported = |name: &Name| {
        let family =
            |doubtful| families.get(&(name.series.or_air(), doubtful)).filter(|family| !family.is_empty());
        family(true).is_some_and(|doubtful| {
            doubtful.len() >= 3
                && match family(false) {
                    Some(plain) => {
                        plain.iter().all(|&hertz| hertz < 1000) && doubtful.iter().min() == Some(&1000)
                    }
                    None => {
                        (sure == 0 || name.series.conduction.is_some())
                            && doubtful.iter().any(|hertz| matches!(hertz, 250 | 500))
                    }
                }
        })
    };
    let among_years = |text: &str| {
        text.contains("2000")
            && ["1999", "2001"].iter().any(|year| names.contains(&text.replace("2000", year)))
    };
    let role = |(text, name): (&String, &Name)| {
        let frequency = name.frequency.filter(|_| name.is_clean() && !among_years(text))?;
        let accepted = if name.doubtful { supported(name) } else { name.has_unit || sure > 1 };
        accepted.then_some(Role::Threshold { frequency, series: name.series })
    };
    names.iter().zip(parsed).map(|column| role(column).unwrap_or(Role::Other)).collect()
}

fn long_roles(table: &Table, row: usize, parsed: &[Name]) -> Option<Vec<Role>> {
    let plain = |name: &Name| name.is_clean() && name.frequency.is_none() && !name.doubtful;
    let below = |column: usize| {
        (row + 1..table.height())
            .map(move |row| table.text(row, column))
            .filter(|text| !text.trim().is_empty())
            .take(20)
    };
    let mostly = |column: usize, test: fn(&str) -> bool| {
        2 * below(column).filter(|text| test(text)).count() > below(column).count()
    };
    let frequency = (0..parsed.len()).find(|&column| {
        let name = &parsed[column];
        plain(name) && name.says_frequency && mostly(column, |text| frequency_of(text).is_some())
    })?;
    let role = |(column, name): (usize, &Name)| {
        let names_levels = name.says_level || name.series.ear.is_some() || name.series.conduction.is_some();
        let holds_labels = || {
            mostly(column, |text| {
                cell::read(text, true) == Reading::Unreadable && cell::number(text, true).is_none()
            })
        };
        if column == frequency {
            Role::Frequency
        } else if plain(name) && names_levels && !holds_labels() {
            Role::Level { series: name.series }
        } else {
            Role::Other
        }
    };
    Some(parsed.iter().enumerate().map(role).collect::<Vec<_>>())
        .filter(|roles| roles.iter().any(Role::is_threshold))
}
