#![allow(dead_code, reason = "each test file uses some of these")]

use otolab_cohort::{ReadOptions, Source};
use otolab_learn::random::{Generator, generator};
use otolab_studies::exhibit::{Exhibit, Part};
use otolab_studies::{
    Design, File, FilePrediction, Intake, Report, Result, SavedModel, Settings, Setup, Study,
};
use rand::RngExt;

pub fn with_file<T>(csv: &str, then: impl FnOnce(File) -> T) -> T {
    let source = Source::draft(csv.as_bytes(), &ReadOptions::default()).unwrap();
    then(File { source: &source, kept_rows: &vec![true; source.rows()], simulated: false })
}

pub fn settings(study: Study, values: &[(&str, &str)]) -> Settings {
    Settings {
        values: values.iter().map(|&(key, value)| (key.into(), value.into())).collect(),
        ..Settings::new(study, 1)
    }
}

pub fn run(csv: &str, settings: &Settings) -> Result<Report> {
    let intake = with_file(csv, |file| Intake::read(file, settings))?;
    let design = Design::new(&intake, settings)?;
    let taken = design.steps().into_iter().map(|step| design.take(step)).collect::<Result<_>>()?;
    let refitted =
        design.refits(&taken).into_iter().map(|refit| design.refit(refit)).collect::<Result<Vec<_>>>()?;
    Report::new(&intake, &design, &taken, &refitted)
}

pub fn set_up(csv: &str, settings: &Settings) -> Setup {
    with_file(csv, |file| Setup::of(file, settings)).unwrap().0
}

pub fn model(report: &Report) -> SavedModel {
    SavedModel::open(report.model_file.as_bytes()).unwrap()
}

pub fn predict_file(report: &Report, csv: &str) -> Result<FilePrediction> {
    Ok(predict_with(&model(report), csv)?.0)
}

pub fn predict_with(model: &SavedModel, csv: &str) -> Result<(FilePrediction, String)> {
    with_file(csv, |file| {
        let reasons: Vec<String> =
            model.batches(file)?.iter().flat_map(|batch| model.leading_reasons(batch)).collect();
        model.predict_file(file, &reasons)
    })
}

pub fn mae(report: &Report, name: &str) -> f64 {
    report.models.iter().find(|model| model.name == name).unwrap().metrics["mae"].mean
}

/// The first row, of any table, that starts so.
pub fn row<'a>(parts: &'a [Part], start: &str) -> &'a [String] {
    let tables = parts.iter().flat_map(|part| &part.exhibits).filter_map(|exhibit| match exhibit {
        Exhibit::Table { rows, .. } => Some(rows),
        _ => None,
    });
    tables
        .flatten()
        .find(|row| row[0].starts_with(start))
        .unwrap_or_else(|| panic!("no row starts with {start}"))
}

pub struct Draws(Generator);

impl Draws {
    pub fn new(seed: u64) -> Self {
        Self(generator(seed))
    }

    pub fn normal(&mut self, mean: f64, deviation: f64) -> f64 {
        mean + deviation * ((0..12).map(|_| self.0.random::<f64>()).sum::<f64>() - 6.0)
    }
}

/// The mean absolute value of the noise in [`implants`].
pub const IMPLANT_NOISE: f64 = 8.0 * 0.798;

/// The score depends on the years of deafness and on a column without a role, and on nothing else.
pub fn implants(patients: usize, seed: u64) -> String {
    let mut draws = Draws::new(seed);
    let mut csv = String::from(
        "MRN,age_at_implant,gender,dur_deaf,Memory,Shoe size,CNC_preop,CNC_12mo,500,1000,2000,4000\n",
    );
    for patient in 0..patients {
        let [age, deaf, memory, shoes, before, level] =
            [(65.0, 8.0), (20.0, 6.0), (0.0, 1.0), (40.0, 3.0), (20.0, 6.0), (90.0, 6.0)]
                .map(|(mean, spread)| draws.normal(mean, spread));
        let after = draws.normal(50.0 - 1.8 * (deaf - 20.0) + 7.0 * memory, 8.0).clamp(0.0, 100.0);
        let levels = [0; 4].map(|_| format!("{:.0}", draws.normal(level, 4.0))).join(",");
        let (sex, deaf, before) = (["f", "M"][patient % 2], deaf.abs(), before.abs());
        csv += &format!(
            "name{patient},{age:.0},{sex},{deaf:.1},{memory:.2},{shoes:.0},{before:.0},{after:.0},{levels}\n"
        );
    }
    csv
}

/// The mean absolute value of the noise in [`stapedotomies`].
pub const STAPES_NOISE: f64 = 4.0 * 0.798;

/// Bone conduction stays, and air conduction comes to lie above it by a gap that grows with age.
pub fn stapedotomies(patients: usize, seed: u64) -> String {
    let mut draws = Draws::new(seed);
    let names = ["pre_ac", "pre_bc", "post_ac", "post_bc"]
        .map(|series| [500, 1000, 2000, 3000].map(|hertz| format!("{series}_{hertz}")));
    let mut csv = format!("ID,Age,{}\n", names.concat().join(","));
    for patient in 0..patients {
        let age = draws.normal(50.0, 10.0);
        let bone = [0; 4].map(|_| draws.normal(25.0, 9.0));
        let air = bone.map(|level| draws.normal(level + 30.0, 8.0));
        let after =
            [10.0 + 0.4 * (age - 50.0), 0.0].map(|gap| bone.map(|level| draws.normal(level + gap, 4.0)));
        let levels: Vec<String> =
            [air, bone, after[0], after[1]].concat().iter().map(|level| format!("{level:.0}")).collect();
        csv += &format!("p{patient},{age:.0},{}\n", levels.join(","));
    }
    csv
}

/// Changes the cells of each data row, given its index.
pub fn edited(csv: &str, mut change: impl FnMut(usize, &mut Vec<String>)) -> String {
    let mut lines = csv.lines();
    let header = lines.next().unwrap().to_owned();
    lines.enumerate().fold(header + "\n", |csv, (index, line)| {
        let mut cells = line.split(',').map(String::from).collect();
        change(index, &mut cells);
        csv + &cells.join(",") + "\n"
    })
}

pub fn with_column(csv: &str, name: &str, cell: impl Fn(usize) -> String) -> String {
    edited(csv, |row, cells| cells.push(cell(row))).replacen('\n', &format!(",{name}\n"), 1)
}

pub fn cycling(csv: &str, name: &str, values: &str) -> String {
    let values: Vec<&str> = values.split('|').collect();
    with_column(csv, name, |row| values[row % values.len()].into())
}
