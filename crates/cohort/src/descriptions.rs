//! Recognises the columns that describe a row: which ear, which test and when.

use std::collections::BTreeSet;

use crate::columns::{is_made_of, mentions, tally, varies_within_an_ear};
use crate::header::Name;
use crate::sheet::Sheet;
use crate::{Conduction, Role, Series, Stage, cell, labels, visits};

pub(crate) fn recognise(sheet: &Sheet, column: usize) -> Option<Role> {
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
            && sheet.any_series(|series| !says(&series))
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
            && sheet.any_series(|series| !says(&series))
            && varies_within_an_ear(sheet, false, |row| sheet.text(row, column).trim())
    };

    if names_ear(name) && !sheet.any_series(|series| series.ear.is_some())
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

fn names_ear(name: &str) -> bool {
    let ear = "ear side laterality ohr seite oreille côté oido oído lado oor lr rl";
    is_made_of(name, ear, "test tested left right l r or of")
}

/// Beside "Ear", a "Side" may be that of the disease, which is the same in all of a patient's rows.
pub(crate) fn tested_ear(sheet: &Sheet, open: &[usize]) -> Option<usize> {
    let named = open.iter().copied().filter(|&column| names_ear(&sheet.columns[column].name));
    named.clone().nth(1)?;
    named.min_by_key(|&column| {
        let varies = varies_within_an_ear(sheet, false, |row| sheet.text(row, column).trim());
        (!varies, !mentions(&sheet.columns[column].name, "ear test"))
    })
}

/// A year that never varies may be that of birth or of surgery.
pub(crate) fn holds_test_years(sheet: &Sheet, column: usize) -> bool {
    is_made_of(&sheet.columns[column].name, "year jahr année año", "test exam audiogram visit of")
        && !is_taken(sheet, &Role::Visit { month_first: false })
        && varies_within_an_ear(sheet, true, |row| sheet.text(row, column).trim())
}

pub(crate) fn is_taken(sheet: &Sheet, role: &Role) -> bool {
    sheet.columns.iter().any(|column| std::mem::discriminant(&column.role) == std::mem::discriminant(role))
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
