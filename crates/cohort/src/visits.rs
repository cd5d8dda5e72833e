//! The order of a patient's visits.

use std::collections::HashMap;

use crate::header::Name;
use crate::sheet::Sheet;
use crate::{Role, Stage};

/// How their English, German, French and Spanish names begin.
const MONTHS: [&str; 12] = [
    "jan jän ene",
    "feb fév",
    "mar mär mrz",
    "apr avr abr",
    "may mai",
    "jun juin",
    "jul juil",
    "aug aoû agos",
    "sep",
    "oct okt",
    "nov",
    "dec dez déc dic",
];

fn numbers(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// REDCap ends an event's name with its study arm: `preop_arm_1`, or `Pre-op (Arm 1: Surgery)`.
pub(crate) fn without_arm(text: &str) -> &str {
    let mut parts = ["_arm_", "(Arm "].into_iter().filter_map(|mark| text.rsplit_once(mark));
    parts.find(|(_, arm)| arm.starts_with(|c: char| c.is_ascii_digit())).map_or(text, |(event, _)| event)
}

/// Whether the text states a time since something, as "3 months", "day 7" and "one year" do, or counts
/// visits, as "3" and "V2" do.
pub(crate) fn is_later(text: &str) -> bool {
    const UNITS: &str = "d day days w wk wks week weeks m mo mos mth mths month months y yr yrs year years \
        tag tage woche wochen monat monate jahr jahre jour jours semaine semaines mois an ans \
        día días semana semanas mes meses año años";
    const COUNTS: &str = "one two three four five six seven eight nine ten twelve eighteen";
    let text = without_arm(text).to_lowercase();
    let is_negative = text.starts_with(['-', '−']) || text.contains(" -") && !text.contains(" - ");
    let has = |list: &str| {
        text.split(|c: char| !c.is_alphabetic()).any(|word| list.split(' ').any(|known| known == word))
    };
    let counts_visits = text.trim().parse::<u8>().is_ok() || Name::parse(&text).series.visit.is_some();
    !is_negative
        && (has(UNITS) || counts_visits)
        && (has(COUNTS) || numbers(&text).iter().any(|&count| count > 0))
}

/// Whether dates such as 03/25/2020 show that the month comes first.
pub(crate) fn is_month_first<'a>(dates: impl Iterator<Item = &'a str>) -> bool {
    dates.map(numbers).any(|parts| matches!(parts[..], [1..=12, 13..=31, _, ..]))
}

/// Sorts dates, numbers and names such as "baseline", "6 months" or "visit 2" from earliest to latest.
fn order(text: &str, month_first: bool) -> Vec<u32> {
    let mut parts = numbers(text);
    let full_year = |year: u32| match year {
        0..70 => year + 2000,
        70..100 => year + 1900,
        _ => year,
    };
    if text.contains(char::is_alphabetic) {
        let lower = text.to_lowercase();
        let starts_a_word =
            |start: &str| lower.split(|c: char| !c.is_alphabetic()).any(|word| word.starts_with(start));
        let month =
            MONTHS.iter().position(|month| month.split(' ').any(starts_a_word)).map(|index| index as u32 + 1);
        let is_before = Name::parse(text).series.stage == Some(Stage::Pre);
        let days_in =
            [("day", 1), ("w", 7), ("m", 30), ("y", 365)].into_iter().find(|(unit, _)| lower.contains(unit));
        match (month, &parts[..]) {
            (Some(month), &[year @ (1000..), day, ..] | &[day, year, ..]) => {
                return vec![full_year(year), month, day];
            }
            (Some(month), &[year]) => return vec![full_year(year), month],
            (None, _) if is_before => return Vec::new(),
            (None, &[count]) => return vec![count.saturating_mul(days_in.map_or(1, |(_, days)| days))],
            (_, []) => return vec![u32::MAX],
            _ => {}
        }
    }
    if let [first @ ..=31, second, year, ..] = parts[..] {
        let (month, day) = if month_first { (first, second) } else { (second, first) };
        parts[..3].copy_from_slice(&[full_year(year), month, day]);
    }
    // An audiometer may stamp each threshold of one sitting with its own time of day.
    parts.truncate(3);
    parts
}

/// For each row, the rank in time of its visit. Spellings of one date or name share a rank.
pub(crate) fn ranks(sheet: &Sheet) -> Vec<u32> {
    let mut ranks = vec![0; sheet.rows.len()];
    let is_timed = |text: &str| text.contains(char::is_alphabetic) && !numbers(text).is_empty();
    for (index, column) in sheet.columns.iter().enumerate() {
        let month_first = match column.role {
            Role::Visit { month_first } => month_first,
            Role::Stage if sheet.values(index).map(without_arm).any(is_timed) => false,
            _ => continue,
        };
        let key = |row: usize| (ranks[row], without_arm(sheet.text(row, index).trim()));
        let (mut known, mut names) = (HashMap::new(), HashMap::new());
        let mut distinct = Vec::new();
        for (rank, text) in (0..ranks.len()).map(key).filter(|&key| known.insert(key, 0).is_none()) {
            let time = order(text, month_first);
            // Names that give no time of their own keep the order in which they first appear.
            let name = if time.len() < 2 {
                text.to_lowercase().replace(|c: char| !c.is_alphabetic(), "")
            } else {
                String::new()
            };
            let count = names.len();
            distinct.push(((rank, time, *names.entry(name).or_insert(count)), (rank, text)));
        }
        distinct.sort_unstable();
        for (rank, spellings) in (0..).zip(distinct.chunk_by(|a, b| a.0 == b.0)) {
            known.extend(spellings.iter().map(|(_, key)| (*key, rank)));
        }
        ranks = (0..ranks.len()).map(|row| known[&key(row)]).collect();
    }
    ranks
}
