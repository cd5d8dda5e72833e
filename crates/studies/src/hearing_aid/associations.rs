//! What goes with each aid: audiogram types, categories and keywords.

use otolab_cohort::words::{count, listed};
use otolab_learn::hypothesis::{ChiSquared, holm};

use super::{AIDS, TELLING};
use crate::Design;
use crate::exhibit::{Axes, Bar, Exhibit, Part, number, p_value};
use crate::frame::{Cases, pick, quantile, sorted};
use crate::intake::roles::{AGE, NOTES};
use crate::keywords::{self, Keyword};
use crate::report::cross_table;
use crate::types::Types;

const SHOWN_KEYWORDS: usize = 10;

pub(super) fn parts(design: &Design) -> Vec<Part> {
    let cases = &design.cases;
    let types = Types::new(&cases.predictors.curves, cases.patients.len(), design.settings.seed.into());
    let mut parts = match &types {
        Ok(types) => types.parts(),
        Err(problem) => vec![Part::new("Audiogram types", vec![Exhibit::Note(problem.to_string())])],
    };
    let groupings = types.iter().flat_map(|types| &types.groupings);
    let mut categories: Vec<_> =
        groupings.map(|own| (format!("Audiogram {}", own.noun.to_lowercase()), own.labels.clone())).collect();
    categories.extend(cases.predictors.numbers(AGE.label).map(|ages| (AGE.label.into(), age_bands(ages))));
    let columns = cases
        .predictors
        .columns
        .iter()
        .chain(&cases.context.columns)
        .filter(|column| column.name != NOTES.label);
    categories
        .extend(columns.filter_map(|column| Some((column.name.clone(), column.values.as_categories()?))));
    parts.extend(against_the_aid(cases, categories));
    parts.extend(keywords_part(design));
    parts
}

fn age_bands(ages: &[f32]) -> Vec<String> {
    let median = quantile(&sorted(ages.iter().copied()), 0.5).floor();
    let band = |&age: &f32| match age {
        _ if age.is_nan() => String::new(),
        _ if age <= median => format!("{median} or younger"),
        _ => format!("over {median}"),
    };
    ages.iter().map(band).collect()
}

fn against_the_aid(cases: &Cases, categories: Vec<(String, Vec<String>)>) -> Option<Part> {
    let rows = cases.first_ears();
    let aids = pick(&cases.outcomes[0].values, &rows);
    let tested = |(name, labels): (String, Vec<String>)| {
        Some((chi_squared_table(&name, &cross_table(&pick(&labels, &rows), &aids))?, name))
    };
    let (tests, names): (Vec<(ChiSquared, Exhibit)>, Vec<String>) =
        categories.into_iter().filter_map(tested).unzip();
    let adjusted = holm(&tests.iter().map(|(test, _)| test.p).collect::<Vec<_>>());
    let related: Vec<_> = names
        .iter()
        .zip(&adjusted)
        .filter(|(_, p)| **p < 0.05)
        .map(|(name, _)| format!("“{name}”"))
        .collect();
    let text = match related.is_empty() {
        true => "No category is shown to go with the aid.".into(),
        false => format!(
            "The aid goes with {}. Each table stands alone, and allows for no other.",
            listed(related)
        ),
    };
    let summary = |((name, (test, _)), &adjusted): ((&String, &(ChiSquared, _)), &f64)| {
        let sparse = if test.expected.iter().flatten().any(|&expected| expected < 5.0) {
            " (rough: small counts)"
        } else {
            ""
        };
        vec![
            name.clone(),
            number(test.statistic, 2),
            test.freedom.to_string(),
            p_value(test.p) + sparse,
            p_value(adjusted),
        ]
    };
    let summaries = names.iter().zip(&tests).zip(&adjusted).map(summary).collect();
    let headings = ["Category", "χ²", "Degrees of freedom", "p", "Adjusted p (Holm)"];
    let mut exhibits =
        vec![Exhibit::Text(text), Exhibit::table("Each category against the aid", &headings, summaries)];
    exhibits.extend(tests.into_iter().map(|(_, table)| table));
    (!names.is_empty()).then(|| Part::new("What goes with each aid", exhibits))
}

fn chi_squared_table(name: &str, table: &[(String, [u64; 2])]) -> Option<(ChiSquared, Exhibit)> {
    let test = ChiSquared::of(&table.iter().map(|row| row.1).collect::<Vec<_>>())?;
    let row = |(at, (label, observed)): (usize, &(String, [u64; 2]))| {
        let cells = |aid: usize| {
            [
                count(observed[aid] as usize),
                number(test.expected[at][aid], 2),
                number(test.contributions[at][aid], 2),
            ]
        };
        [label.clone()].into_iter().chain([0, 1].map(cells).concat()).collect()
    };
    let columns =
        AIDS.map(|aid| ["observed", "expected", "contribution"].map(|kind| format!("{aid} {kind}"))).concat();
    let headings: Vec<&str> = [name].into_iter().chain(columns.iter().map(String::as_str)).collect();
    let exhibit = Exhibit::table(
        format!("{name} against the aid"),
        &headings,
        table.iter().enumerate().map(row).collect(),
    );
    Some((test, exhibit))
}

fn keywords_part(design: &Design) -> Option<Part> {
    let cases = &design.cases;
    let mut ranked =
        keywords::ranked(cases.predictors.labels(NOTES.label)?, &cases.outcomes[0].values, &cases.patients);
    ranked.retain(Keyword::is_significant);
    let of_aid = |aid: usize| ranked.iter().filter(move |word| word.class() == aid).take(SHOWN_KEYWORDS);
    let first = [1, 0]
        .into_iter()
        .filter_map(|aid| Some(format!("“{}” goes most with {}", of_aid(aid).next()?.stem, AIDS[aid])));
    let first = if ranked.is_empty() { "no word goes clearly with either aid".into() } else { listed(first) };
    let least = keywords::LEAST_PATIENTS;
    let mut exhibits = vec![Exhibit::Text(format!(
        "In the notes, {first}. Words are cut to their stems, and count only if {least} patients share them."
    ))];
    let telling: Vec<String> =
        ranked.iter().filter(|word| word.is_telling()).map(|word| format!("“{}”", word.stem)).collect();
    if !telling.is_empty() {
        let fate = match design.plan.handling.keeps_telling_keywords {
            true => "They were kept as predictors, so the scores may be too good".into(),
            false => format!("They predict nothing here, unless “{}” is set to keep them", TELLING.label),
        };
        exhibits.push(Exhibit::Note(format!(
            "Some words nearly determine the aid, and were probably written after it was chosen: {}. {fate}.",
            listed(telling)
        )));
    }
    for aid in [1, 0].into_iter().filter(|&aid| of_aid(aid).next().is_some()) {
        let bars = of_aid(aid)
            .map(|word| Bar { muted: word.is_telling(), ..Bar::new(&word.stem, word.chi_squared) });
        exhibits.push(Exhibit::Bars {
            axes: Axes::new(format!("Keywords of {}", AIDS[aid]), "Stem", "χ²", 1),
            horizontal: true,
            bars: bars.collect(),
        });
    }
    let row = |word: &Keyword| {
        let [inside, behind] = word.observed.map(|patients| count(patients as usize));
        let (aid, expected) = (AIDS[word.class()].into(), number(word.expected[1], 1));
        vec![
            word.stem.clone(),
            aid,
            inside,
            behind,
            expected,
            number(word.chi_squared, 1),
            p_value(word.adjusted_p),
        ]
    };
    let headings = [
        "Stem",
        "Goes with",
        "ITE patients",
        "BTE patients",
        "BTE expected",
        "χ²",
        "Adjusted p (Bonferroni)",
    ];
    exhibits.extend(
        (!ranked.is_empty())
            .then(|| Exhibit::table("Keywords", &headings, of_aid(1).chain(of_aid(0)).map(row).collect())),
    );
    Some(Part::new("Keywords", exhibits))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tabled(counts: &[[u64; 2]]) -> (ChiSquared, Vec<Vec<String>>) {
        let named: Vec<_> = counts.iter().map(|&counts| (String::new(), counts)).collect();
        let Some((test, Exhibit::Table { rows, .. })) = chi_squared_table("", &named) else { unreachable!() };
        (test, rows)
    }

    #[test]
    fn the_papers_tables_give_its_values() {
        let (sex, rows) = tabled(&[[3647, 3196], [3617, 3850]]);
        assert_eq!((number(sex.statistic, 2), sex.freedom), ("33.68".into(), 1));
        assert_eq!(rows[0][1..], ["3,647", "3473.62", "8.65", "3,196", "3369.38", "8.92"]);
        let (types, rows) = tabled(&[[2036, 1119], [1341, 1166], [476, 1165], [75, 59]]);
        assert_eq!((number(types.statistic, 2), types.freedom), ("548.07".into(), 3));
        assert_eq!(rows[2][1..], ["476", "866.73", "176.14", "1,165", "774.27", "197.18"]);
    }
}
