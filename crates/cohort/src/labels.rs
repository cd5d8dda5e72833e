//! The words with which a row names its ear, conduction, stage or test.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::columns::mentions;
use crate::header::Name;
use crate::sheet::Sheet;
use crate::{Column, Conduction, Mapping, Role, Series, Stage, cell, visits};

/// A text in a column that describes rows, and how it was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub column: u32,
    pub text: String,
    pub rows: usize,
    pub series: Series,
    pub understood: bool,
    /// Its rows take no part: they hold another test, or one that is not known.
    pub excluded: bool,
}

pub(crate) struct Labeller<'a> {
    sheet: &'a Sheet,
    mapping: &'a Mapping,
    known: HashMap<(usize, &'a str), usize>,
    /// Some rows are said to be before treatment, so a stated later time is after it.
    has_treatment: bool,
    pub labels: Vec<Label>,
}

impl<'a> Labeller<'a> {
    pub fn new(sheet: &'a Sheet, mapping: &'a Mapping) -> Self {
        let has_treatment = sheet.with_role(Role::Stage).is_some_and(|column| {
            let texts: HashSet<&str> = sheet.values(column).collect();
            texts
                .iter()
                .any(|text| Name::parse(chosen(sheet, mapping, column, text).unwrap_or(text)).says_before)
        });
        Self { sheet, mapping, known: HashMap::new(), has_treatment, labels: Vec::new() }
    }

    /// What the row's labels say, and those of them that were not understood. `None` if it takes no part.
    pub fn describe(&mut self, row: usize) -> Option<(Series, Vec<usize>)> {
        let (mut series, mut unknown, mut excluded) = (Series::default(), Vec::new(), false);
        for (column, described) in self.sheet.columns.iter().enumerate() {
            let is_label = matches!(described.role, Role::Ear | Role::Conduction | Role::Stage | Role::Test);
            if is_label && !self.sheet.text(row, column).trim().is_empty() {
                let index = self.label(row, column);
                let label = &self.labels[index];
                series = series.or(label.series);
                excluded |= label.excluded;
                unknown.extend((!label.understood).then_some(index));
            }
        }
        (!excluded).then_some((series, unknown))
    }

    pub fn label(&mut self, row: usize, column: usize) -> usize {
        let text = self.sheet.text(row, column).trim();
        let index = *self.known.entry((column, text)).or_insert_with(|| {
            self.labels.push(read_label(self.sheet, self.mapping, column, text, self.has_treatment));
            self.labels.len() - 1
        });
        self.labels[index].rows += 1;
        index
    }
}

/// What the user said that a label means.
fn chosen<'a>(sheet: &Sheet, mapping: &'a Mapping, column: usize, text: &str) -> Option<&'a str> {
    mapping.labels.get(&sheet.columns[column].name)?.get(text).map(String::as_str)
}

/// The conduction or stage that a column of yes and no asks about, as "Bone conduction" and "postop" do.
pub(crate) fn asked_by(heading: &str) -> Series {
    let Name { series, says_before, frequency, .. } =
        Some(Name::parse(heading)).filter(Name::is_clean).unwrap_or_default();
    // "Final" and "Baseline" say nothing of a treatment.
    let stage = series.stage.filter(|_| says_before || mentions(heading, "post after"));
    let asked = Series { conduction: series.conduction, stage, ..Series::default() };
    if heading.len() > 1 && frequency.is_none() { asked } else { Series::default() }
}

/// Some texts mean something only under their column's name.
fn read_in_column(column: &Column, text: &str) -> Name {
    let asked = asked_by(&column.name);
    let opposite = Series {
        conduction: asked
            .conduction
            .map(|path| if path == Conduction::Air { Conduction::Bone } else { Conduction::Air }),
        stage: asked.stage.map(|stage| if stage == Stage::Pre { Stage::Post } else { Stage::Pre }),
        ..asked
    };
    match (column.role, text) {
        // Droite and gauche, derecho and izquierdo.
        (Role::Ear, "D" | "d") => Name::parse("right"),
        (Role::Ear, "G" | "g" | "I" | "i") => Name::parse("left"),
        (Role::Conduction | Role::Stage, _) if cell::says_yes(text) => {
            Name { series: asked, ..Name::default() }
        }
        (Role::Conduction | Role::Stage, _) if cell::says_no(text) => {
            Name { series: opposite, ..Name::default() }
        }
        _ => Name::parse(text),
    }
}

fn read_label(sheet: &Sheet, mapping: &Mapping, index: usize, text: &str, has_treatment: bool) -> Label {
    let column = &sheet.columns[index];
    let chosen = chosen(sheet, mapping, index, text);
    let mut name = match chosen {
        Some(word) => Name::parse(word),
        None => read_in_column(column, text),
    };
    if has_treatment && column.role == Role::Stage && visits::is_later(chosen.unwrap_or(text)) {
        name.series.stage.get_or_insert(Stage::Post);
    }
    let is_flag = chosen.is_none() && column.role == Role::Test && Name::parse(&column.name).other_test;
    let other_test = name.other_test || is_flag && cell::says_yes(text);
    // Numbers may follow a transducer or a stage: "TDH 39", "post 6 weeks".
    let understood = match column.role {
        Role::Ear => name.series.ear.is_some() && !name.unknown,
        Role::Conduction => name.series.conduction.is_some(),
        Role::Stage => {
            name.series.stage.is_some()
                || visits::without_arm(text).contains(|c: char| c.is_ascii_digit())
                    && text.contains(char::is_alphabetic)
        }
        Role::Test => is_flag || !name.unknown,
        _ => false,
    };
    let series =
        if understood && !is_flag { Series { visit: None, ..name.series } } else { Series::default() };
    let excluded = other_test || !understood && !matches!(column.role, Role::Ear | Role::Stage);
    Label {
        column: index as u32,
        text: text.into(),
        rows: 0,
        series,
        understood: understood || other_test,
        excluded,
    }
}

impl Label {
    /// How it was read, in words.
    pub fn reading(&self) -> String {
        match (self.understood, self.excluded) {
            (true, true) => "another test, left alone".into(),
            (false, true) => "not understood, left alone".into(),
            (false, false) => "not understood".into(),
            (true, false) if self.series == Series::default() => "thresholds".into(),
            (true, false) => self.series.tag().replace('_', " "),
        }
    }
}
