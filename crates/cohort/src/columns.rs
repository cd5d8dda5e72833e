//! The roles of the columns that describe a row: whose it is, which ear, which test and when.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::header::Name;
use crate::patients::{self, Patients};
use crate::sheet::Sheet;
use crate::{
    Conduction, Error, ReadOptions, Role, Series, Stage, blocks, cell, ditto, labels, responses, visits,
};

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

fn names_ear(name: &str) -> bool {
    let ear = "ear side laterality ohr seite oreille côté oido oído lado oor lr rl";
    is_made_of(name, ear, "test tested left right l r or of")
}

/// Beside "Ear", a "Side" may be that of the disease, which is the same in all of a patient's rows.
fn tested_ear(sheet: &Sheet, open: &[usize]) -> Option<usize> {
    let named = open.iter().copied().filter(|&column| names_ear(&sheet.columns[column].name));
    named.clone().nth(1)?;
    named.min_by_key(|&column| {
        let varies = varies_within_an_ear(sheet, false, |row| sheet.text(row, column).trim());
        (!varies, !mentions(&sheet.columns[column].name, "ear test"))
    })
}

/// A year that never varies may be that of birth or of surgery.
fn holds_test_years(sheet: &Sheet, column: usize) -> bool {
    is_made_of(&sheet.columns[column].name, "year jahr année año", "test exam audiogram visit of")
        && !is_taken(sheet, &Role::Visit { month_first: false })
        && varies_within_an_ear(sheet, true, |row| sheet.text(row, column).trim())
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

fn is_taken(sheet: &Sheet, role: &Role) -> bool {
    sheet.columns.iter().any(|column| std::mem::discriminant(&column.role) == std::mem::discriminant(role))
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

fn recognise(sheet: &Sheet, column: usize) -> Option<Role> {
    let name = sheet.columns[column].name.as_str();
    let named = |needed: &str, allowed: &str| is_made_of(name, needed, allowed);
    let long = sheet.with_role(Role::Frequency).is_some();
    let counts = tally(sheet, column);
    let distinct: BTreeSet<&str> = counts.keys().copied().collect();
    if is_imputed(sheet, name, &distinct) {
        return Some(Role::Imputed);
    }
    let labels: Vec<Name> = distinct.iter().map(|text| Name::parse(text)).collect();
    let rows = |test: &dyn Fn(&str, &Name) -> bool| -> usize {
        let passing = counts.iter().zip(&labels).filter(|((text, _), label)| test(text, label));
        passing.map(|((_, count), _)| count).sum()
    };
    let is_most = |count: usize| 2 * count > sheet.rows.len();
    let varies = |flag: &dyn Fn(&str, &Name) -> bool| {
        let flagged = distinct.iter().zip(&labels).filter(|(text, label)| flag(text, label));
        let flagged: BTreeSet<&str> = flagged.map(|(text, _)| *text).collect();
        varies_within_an_ear(sheet, false, |row| flagged.contains(sheet.text(row, column).trim()))
    };
    let all_series = || sheet.columns.iter().filter_map(|column| column.role.series());
    let general = named(
        "type test kind mode measure measurement condition method curve stimulus",
        "of threshold audiogram",
    );
    let has_label = |word: &str| distinct.iter().any(|text| text.to_lowercase().starts_with(word));
    // A hearing aid conducts by air or bone too, CA, CO and BC are places, and a report may be final.
    let names_another_thing = mentions(name, "aid device implant prosth fitting state province")
        || mentions(name, "status") && has_label("final");
    // Under a vague name the labels must speak for themselves: "Type" A or B is a tympanogram's.
    let is_plain = |text: &str, label: &Name| text.len() > 1 && !label.unknown;
    let speaks = |says: fn(&Series) -> bool| {
        let saying = rows(&|text, label| is_plain(text, label) && !label.other_test && says(&label.series));
        let most_speak = saying > 0 && is_most(saying + rows(&|_, label| label.other_test));
        let all_speak = rows(&|text, label| !is_plain(text, label)) == 0;
        general && most_speak || (general || long && !names_another_thing) && all_speak
    };
    let holds = |says: fn(&Series) -> bool, by_name: bool| {
        (by_name || speaks(says))
            && all_series().any(|series| !says(&series))
            && labels.iter().any(|label| !label.other_test && says(&label.series))
    };
    let names_conduction = named(
        "conduction transducer pathway acbc airbone airorbone leitung geleiding",
        "type mode method test",
    );
    let by_path = |path| {
        let letters_count = named("ab route voie via modality messart", "test");
        rows(&|text, label| {
            label.is_clean() && (text.len() > 1 || letters_count) && label.series.conduction == Some(path)
        })
    };
    let (air, bone) = (by_path(Conduction::Air), by_path(Conduction::Bone));
    let has_air_and_bone = air.min(bone) > 0 && (general || is_most(air + bone)) && !names_another_thing;
    let names_stage = named(
        "stage phase period prepost preorpost beforeafter timing event",
        "of test op treatment study redcap name",
    );
    // "Onset" may be pre or post too, but is the same in all of a patient's rows.
    let has_before_and_after = || {
        let before = rows(&|_, label| label.is_clean() && label.says_before);
        let after = rows(&|text, label| {
            label.series.stage.map_or_else(|| visits::is_later(text), |stage| stage == Stage::Post)
        });
        before.min(after) > 0
            && 2 * (before + after) > sheet.values(column).count()
            && varies(&|_, label| label.says_before)
    };
    let is_clock = |text: &&str| text.contains(':') && !text.contains(['-', '/', '.']);
    let names_visit = named(
        "visit date datum fecha session timepoint wave occasion",
        "test exam audio audiogram of no nr number id time",
    ) || named("time followup", "point") && !distinct.iter().any(is_clock);
    // "Implant side" is not the ear that a row is of.
    let names_a_side = mentions(name, "ear side");
    let tells_tests_apart = labels.iter().any(|label| label.other_test && !label.unknown)
        && if long {
            general || labels.iter().any(|label| label.says_level)
        } else {
            general && labels.iter().any(Name::is_clean)
        };
    let names_a_flag = named("aided retest", "is");
    let has_aided_and_unaided = has_label("aided") && has_label("unaided");
    let flag_varies = || varies(&|text, label| cell::says_yes(text) || label.other_test);

    // As "Bone conduction" with yes and no, or "AC/BC" with 1 and 2, which are then listed for the user.
    let is_coded = |by_name: bool, says: fn(&Series) -> bool| {
        let is_answer = |text: &&str| cell::says_yes(text) || cell::says_no(text);
        let asks = says(&labels::asked_by(name)) && distinct.iter().all(is_answer);
        (asks || by_name && distinct.len() == 2)
            && all_series().any(|series| !says(&series))
            && varies_within_an_ear(sheet, false, |row| sheet.text(row, column).trim())
    };

    if names_ear(name) && all_series().all(|series| series.ear.is_none())
        || !names_a_side && !is_taken(sheet, &Role::Ear) && holds(|series| series.ear.is_some(), false)
    {
        Some(Role::Ear)
    } else if holds(
        |series| series.conduction.is_some(),
        names_conduction || general && long || has_air_and_bone,
    ) || names_conduction && long
        || is_coded(names_conduction, |series| series.conduction.is_some())
    {
        Some(Role::Conduction)
    } else if holds(|series| series.stage.is_some(), names_stage || names_visit || has_before_and_after())
        || is_coded(false, |series| series.stage.is_some())
    {
        Some(Role::Stage)
    } else if names_visit {
        Some(Role::Visit { month_first: visits::is_month_first(sheet.values(column)) })
    } else {
        // "Aided" that never varies says that the patient wears an aid, and nothing of the row's test.
        let is_test = tells_tests_apart
            || names_a_flag && (long || flag_varies())
            || has_aided_and_unaided && (general || names_a_flag || flag_varies());
        is_test.then_some(Role::Test)
    }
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

/// Otolab's own column lists threshold columns. A user's column of the same name does not.
fn is_imputed(sheet: &Sheet, name: &str, values: &BTreeSet<&str>) -> bool {
    let names_a_column = |part: &str| {
        sheet.column(part.trim()).is_ok()
            || Some(Name::parse(part)).is_some_and(|name| name.frequency.is_some() && !name.doubtful)
    };
    is_made_of(name, "imputed", "otolab")
        && (values.is_empty() || values.iter().take(50).any(|value| value.split(';').any(names_a_column)))
}
