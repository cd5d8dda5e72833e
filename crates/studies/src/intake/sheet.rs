//! The open table, with a study's roles given to its columns.

use std::collections::{BTreeMap, HashMap};

use otolab_cohort::words::counted;
use otolab_cohort::{Ear, Place, Series, Source, Stage, is_absent};

use super::Name;
use super::missing::{Codes, is_code};
use super::name::DAYS_IN_MONTH;
use super::roles::{AGE, Kind, NO_RESPONSE, NO_RESPONSE_CODE, Role, yes_or_no};
use crate::frame::Values;
use crate::{Error, Result, Settings};

/// The open file, as a study is given it.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub source: &'a Source,
    pub kept_rows: &'a [bool],
    pub simulated: bool,
}

/// The column with which a demo cohort says what it is, wherever its file goes.
pub(crate) const SIMULATED: &str = "Simulated";

impl File<'_> {
    pub fn is_simulated(&self) -> bool {
        let marked = |column| otolab_cohort::says_yes(self.text(0, column));
        self.simulated || self.source.column(SIMULATED).is_ok_and(marked)
    }

    pub(crate) fn name(&self, column: usize) -> &str {
        &self.source.columns()[column].name
    }

    pub(crate) fn with_role(&self, role: otolab_cohort::Role) -> Option<usize> {
        self.source.columns().iter().position(|column| column.role == role)
    }

    pub(crate) fn has_patients(&self) -> bool {
        self.with_role(otolab_cohort::Role::Patient).is_some()
    }

    fn has_later_columns(&self) -> bool {
        let mut series = self.source.columns().iter().filter_map(|column| column.role.series());
        series.any(|series| series.stage == Some(Stage::Post))
    }

    /// The column that says whether a row is from before or after treatment. A table without
    /// thresholds may have one too.
    pub(crate) fn stage_column(&self) -> Option<usize> {
        let names_stages = |&column: &usize| {
            Name::new(self.name(column)).has("stage phase time* visit period session")
                && self.filled_rows(column).any(|row| Series::named(self.text(row, column)).stage.is_some())
        };
        self.with_role(otolab_cohort::Role::Stage).or_else(|| self.open_columns().find(names_stages))
    }

    /// The columns that may take a study's role.
    pub(crate) fn open_columns(&self) -> impl Iterator<Item = usize> {
        use otolab_cohort::Role::{Ear, Other, Stage, Visit};
        let columns = self.source.columns().iter().enumerate();
        columns
            .filter(|(_, column)| matches!(column.role, Other | Ear | Stage | Visit { .. }))
            .map(|(index, _)| index)
    }

    /// Empty where the cell says that it has no value. Beside a plus, a dash is a minus.
    pub(crate) fn text(&self, row: usize, column: usize) -> &str {
        let text = self.source.text(Place { row: row as u32, column: column as u32 }).trim();
        match text {
            "-" | "−" | "–" if self.source.holds_sign(column, '+') => "-",
            _ if is_absent(text) => "",
            _ => text,
        }
    }

    /// The rows that the filter keeps and in which the column has a value.
    pub(crate) fn filled_rows(&self, column: usize) -> impl Iterator<Item = usize> {
        (0..self.source.rows()).filter(move |&row| self.kept_rows[row] && !self.text(row, column).is_empty())
    }

    /// A unit may follow the number, as in `45%` or `12 years`.
    pub(crate) fn number(&self, row: usize, column: usize) -> Option<f32> {
        let with_unit = || {
            let text = self.text(row, column);
            let digits =
                text.trim_end_matches(|letter: char| letter.is_alphabetic() || " %".contains(letter));
            let (number, unit) = (digits.replace(',', ".").parse().ok()?, Name::new(&text[digits.len()..]));
            let is_unit = digits.len() < text.len()
                && (unit.length() == 0 || unit.is_only("db hl") || unit.unit_in_months().is_some());
            is_unit.then_some(number)
        };
        let number = self.source.number(Place { row: row as u32, column: column as u32 }).or_else(with_unit);
        number.map(|number| number as f32).filter(|number| number.abs() < 1e15)
    }

    /// Whether most of its values pass.
    pub(crate) fn is_mostly(&self, column: usize, passes: impl Fn(usize) -> bool) -> bool {
        let (passed, all) = self
            .filled_rows(column)
            .fold((0, 0), |(passed, all), row| (passed + usize::from(passes(row)), all + 1));
        2 * passed > all
    }

    /// A column's texts, each in the spelling that came first, whatever its letter case.
    pub(crate) fn labels(&self, column: usize, rows: &[usize]) -> Vec<String> {
        let mut spellings = HashMap::new();
        let texts = rows.iter().map(|&row| self.text(row, column));
        texts.map(|text| (*spellings.entry(text.to_lowercase()).or_insert(text)).to_owned()).collect()
    }
}

pub(crate) struct Sheet<'a> {
    pub file: File<'a>,
    pub settings: &'a Settings,
    columns: BTreeMap<&'static str, Reading>,
}

#[derive(Clone, Copy)]
struct Reading {
    column: usize,
    /// Turns the column's numbers into the role's unit.
    factor: f32,
    codes: Codes,
}

impl<'a> Sheet<'a> {
    /// The user's choices come first. Each other role takes the best of the columns that are left.
    pub fn new(file: File<'a>, settings: &'a Settings) -> Result<Self> {
        // A study may do without thresholds, but not with a table that was misread.
        if let Some(problem) =
            file.source.problem().filter(|problem| !matches!(problem, otolab_cohort::Error::NoThresholds(_)))
        {
            return Err(problem.clone().into());
        }
        let mut sheet = Self { file, settings, columns: BTreeMap::new() };
        let roles = settings.study.description().roles();
        for role in roles {
            if let Some(name) = settings.values.get(role.key).filter(|name| !name.is_empty()) {
                sheet.assign(role, file.source.column(name)?);
            }
        }
        let ignored = settings.predictors.iter().filter(|(_, used)| !**used);
        let ignored =
            ignored.map(|(name, _)| file.source.column(name)).collect::<std::result::Result<Vec<_>, _>>()?;
        for role in roles.iter().filter(|role| !settings.values.contains_key(role.key)) {
            let free =
                file.open_columns().filter(|&column| !sheet.is_taken(column) && !ignored.contains(&column));
            let named = free.map(|column| (Name::new(file.name(column)), column));
            // Beside thresholds from after treatment, a plain "PTA" may be their mean.
            let is_timed =
                |name: &Name| name.is_before() || !name.is_mean_threshold() || !file.has_later_columns();
            let fitting = named
                .filter(|(name, column)| (role.fits)(name) && is_timed(name) && sheet.suits(role, *column));
            // "Implant side" says more than "Ear", and of several follow-ups the one at a year is the usual one.
            let best = fitting.min_by_key(|(name, column)| {
                let from_a_year = name.months().map_or(1, |months| 2 * (months - 12.0).abs() as u32);
                let names_the_row = file.with_role(otolab_cohort::Role::Ear) == Some(*column);
                (
                    names_the_row,
                    name.is_mean_threshold() && !name.is_before(),
                    name.has("az* hint cuny bkb sentence* noise phonem*"),
                    from_a_year,
                    name.length(),
                )
            });
            best.into_iter().for_each(|(_, column)| sheet.assign(role, column));
        }
        Ok(sheet)
    }

    fn assign(&mut self, role: &Role, column: usize) {
        let name = Name::new(self.file.name(column));
        let unit = name.unit_in_months();
        let is_share = || {
            let mut numbers = self.file.filled_rows(column).filter_map(|row| self.file.number(row, column));
            numbers.all(|number| number <= 1.0)
                && self
                    .file
                    .filled_rows(column)
                    .filter_map(|row| self.file.number(row, column))
                    .any(|x| x.fract() > 0.0)
        };
        let factor = match role.kind {
            Kind::Percentage if is_share() => 100.0,
            Kind::Months => unit.unwrap_or(1.0),
            Kind::Days => unit.map_or(1.0, in_days),
            // The D of "Dur-D" is deafness, and hours are daily use.
            Kind::Years => unit
                .filter(|&months| months >= 1.0 || name.has("day* week*") && role.key == AGE.key)
                .map_or(1.0, |months| months / 12.0),
            _ => 1.0,
        };
        // A score or a threshold of 99 is real, and a code outside the role's range is blank as it is.
        let is_open =
            |range: std::ops::RangeInclusive<f32>, code| *range.start() >= 0.0 && range.contains(&code);
        let codes = Codes::of(self.file, column, |code| {
            role.kind != Kind::Percentage && role.range().is_some_and(|range| is_open(range, code))
        });
        self.columns.insert(role.key, Reading { column, factor, codes });
    }

    fn suits(&self, role: &Role, column: usize) -> bool {
        self.file.is_mostly(column, |row| {
            self.understands(role, Reading { column, factor: 1.0, codes: Codes::default() }, row)
        })
    }

    fn understands(&self, role: &Role, reading: Reading, row: usize) -> bool {
        match role.kind {
            Kind::Category | Kind::Sex => true,
            Kind::YesNo => yes_or_no(self.file.text(row, reading.column)).is_some(),
            Kind::Side => Series::named(self.file.text(row, reading.column)).ear.is_some(),
            _ => self.read_number(role, reading, row).is_some(),
        }
    }

    fn read_number(
        &self,
        role: &Role,
        Reading { column, factor, codes }: Reading,
        row: usize,
    ) -> Option<f32> {
        let text = self.file.text(row, column);
        let own_unit =
            || text.contains(char::is_alphabetic).then(|| Name::new(text).unit_in_months()).flatten();
        let number = self.file.number(row, column).filter(|&number| !codes.has(number));
        let number = match role.kind {
            Kind::Years => {
                let years = number? * own_unit().map_or(factor, |months| months / 12.0);
                let outlasts_life = role.key != AGE.key
                    && is_code(number?)
                    && self.number(&AGE, row).is_some_and(|age| years > age);
                (!outlasts_life).then_some(years)?
            }
            Kind::Percentage => bounded_score(text, factor).or(number.map(|number| number * factor))?,
            Kind::Months => number
                .map(|number| number * own_unit().unwrap_or(factor))
                .or_else(|| Name::new(text).is_before().then_some(0.0))
                .or_else(|| Name::new(text).months())?,
            Kind::CalendarYear => {
                text.split(|c: char| !c.is_ascii_digit()).find(|digits| digits.len() == 4)?.parse().ok()?
            }
            Kind::Days => number? * own_unit().map_or(factor, in_days),
            Kind::Level if self.is_no_response(row, column) => NO_RESPONSE,
            _ => number? * factor,
        };
        role.range()?.contains(&number).then_some(number)
    }

    fn is_no_response(&self, row: usize, column: usize) -> bool {
        otolab_cohort::is_no_response(self.file.text(row, column))
            || self.file.number(row, column) == Some(self.settings.number(&NO_RESPONSE_CODE))
    }

    pub fn is_taken(&self, column: usize) -> bool {
        self.columns.values().any(|reading| reading.column == column)
    }

    pub fn column(&self, role: &Role) -> Option<usize> {
        self.columns.get(role.key).map(|reading| reading.column)
    }

    /// Empty if no column has the role.
    pub fn text(&self, role: &Role, row: usize) -> &str {
        self.column(role).map_or("", |column| self.file.text(row, column))
    }

    pub fn number(&self, role: &Role, row: usize) -> Option<f32> {
        self.read_number(role, *self.columns.get(role.key)?, row)
    }

    pub fn side(&self, row: usize) -> Option<Ear> {
        let column = self.column(&super::roles::SIDE)?;
        let text = self.file.text(row, column);
        let decided = self
            .file
            .source
            .labels()
            .iter()
            .find(|label| label.column as usize == column && label.text == text);
        decided.map_or_else(|| Series::named(text), |label| label.series).ear
    }

    pub fn values(&self, role: &Role, rows: &[usize]) -> Option<Values> {
        let column = self.column(role)?;
        Some(match role.kind {
            Kind::Category => Values::Labels(self.file.labels(column, rows)),
            Kind::YesNo => {
                let label = |&row: &usize| {
                    yes_or_no(self.file.text(row, column))
                        .map_or("", |yes| if yes { "Yes" } else { "No" })
                        .into()
                };
                Values::Labels(rows.iter().map(label).collect())
            }
            Kind::Sex => Values::Labels(self.file.labels(column, rows).into_iter().map(sex).collect()),
            Kind::Side => Values::Labels(rows.iter().map(|&row| side_label(self.side(row))).collect()),
            _ => {
                Values::Numbers(rows.iter().map(|&row| self.number(role, row).unwrap_or(f32::NAN)).collect())
            }
        })
    }

    /// The rows of a column of percentages that hold what looks like a share.
    fn shares_among_points(&self, role: &Role) -> Vec<usize> {
        let reading =
            self.columns.get(role.key).filter(|it| role.kind == Kind::Percentage && it.factor == 1.0);
        let rows = reading.into_iter().flat_map(|reading| self.file.filled_rows(reading.column));
        let is_share = |&row: &usize| {
            !self.text(role, row).ends_with('%')
                && self.number(role, row).is_some_and(|score| score > 0.0 && score < 1.0)
        };
        rows.filter(is_share).collect()
    }

    /// Refuses scores that are partly shares, as a spreadsheet holds those of its cells that show a percent sign.
    pub fn check(&self) -> Result<()> {
        for role in self.settings.study.description().roles() {
            let (rows, Some(column)) = (self.shares_among_points(role), self.column(role)) else { continue };
            // A real score is now and then under one percent.
            if rows.len() >= 2 && 20 * rows.len() > self.file.filled_rows(column).count() {
                let first = self.file.source.cell_name(Place { row: rows[0] as u32, column: column as u32 });
                return Err(Error::Unsuitable(format!(
                    "\"{}\" mixes scores from 0 to 100 with {} between 0 and 1, the first at {first}. Write them all one way.",
                    self.file.name(column),
                    counted(rows.len(), "share"),
                )));
            }
        }
        Ok(())
    }

    /// What was assumed of the role's column, and which of its cells took no part.
    pub fn remarks(&self, role: &Role) -> Vec<String> {
        let Some(&reading) = self.columns.get(role.key) else { return Vec::new() };
        let name = self.file.name(reading.column);
        let shares = (role.kind == Kind::Percentage && reading.factor > 1.0)
            .then(|| format!("\"{name}\" runs from 0 to 1, so it was read as shares and multiplied by 100."));
        let is_silent = |&row: &usize| role.kind == Kind::Level && self.is_no_response(row, reading.column);
        let silent = Some(self.file.filled_rows(reading.column).filter(is_silent).count()).filter(|&cells| cells > 0).map(|cells| {
            let (cells, code) = (counted(cells, "cell"), self.settings.text(&NO_RESPONSE_CODE));
            format!("In \"{name}\", {cells} said no response (NR, or the code {code} in the settings) and counted as {NO_RESPONSE} dB.")
        });
        let is_bounded = |&row: &usize| {
            role.kind == Kind::Percentage && bounded_score(self.text(role, row), reading.factor).is_some()
        };
        let bounded = Some(self.file.filled_rows(reading.column).filter(is_bounded).count()).filter(|&cells| cells > 0).map(|cells| {
            let cells = counted(cells, "cell");
            format!("In \"{name}\", {cells} gave only a bound and counted as the middle of what it allows, as 5 for <10 and 95 for >90.")
        });
        let is_coded =
            |row| self.file.number(row, reading.column).is_some_and(|number| reading.codes.has(number));
        let unread =
            |&row: &usize| role.kind != Kind::Side && !self.understands(role, reading, row) && !is_coded(row);
        let small = Some(self.shares_among_points(role).len()).filter(|&cells| cells > 0).map(|cells| {
            format!(
                "In \"{name}\", {} lay between 0 and 1, and counted as less than 1%.",
                counted(cells, "cell")
            )
        });
        let read = [shares, small, silent, bounded].into_iter().flatten().chain(reading.codes.notes(name));
        read.chain(unreadable(self.file, reading.column, unread)).collect()
    }

    /// The refusal for a role that the study cannot do without.
    pub fn lacks(&self, role: &Role, why: &str) -> Error {
        let names: Vec<&str> =
            self.file.open_columns().take(25).map(|column| self.file.name(column)).collect();
        let choice =
            if names.is_empty() { "Add one".into() } else { format!("Choose it from: {}", names.join(", ")) };
        Error::Unsuitable(format!(
            "{why}, but no column was recognised as \"{}\" ({}). {choice}.",
            role.label, role.key
        ))
    }
}

/// Counts the cells that cannot be read, and says where the first is. Their text may be a patient's, so it stays out.
pub(crate) fn unreadable(file: File, column: usize, is_unread: impl Fn(&usize) -> bool) -> Option<String> {
    let rows: Vec<usize> = file.filled_rows(column).filter(is_unread).collect();
    let first = file.source.cell_name(Place { row: *rows.first()? as u32, column: column as u32 });
    let (name, cells) = (file.name(column), counted(rows.len(), "cell"));
    Some(format!("In \"{name}\", {cells} held no possible value and counted as blank, the first at {first}."))
}

/// The middle of what a score such as `<10` allows. As blanks, these would take the worst results out of a cohort.
fn bounded_score(text: &str, factor: f32) -> Option<f32> {
    let (end, bound) = [(['<', '≤'], 0.0), (['>', '≥'], 100.0)]
        .into_iter()
        .find_map(|(signs, end)| Some((end, text.strip_prefix(signs)?)))?;
    let bound = factor * bound.trim_matches(['=', ' ', '%']).replace(',', ".").parse::<f32>().ok()?;
    (0.0..=100.0).contains(&bound).then_some((end + bound) / 2.0)
}

fn in_days(months: f32) -> f32 {
    let days = months * DAYS_IN_MONTH;
    if days < 0.5 { days } else { days.round() }
}

pub(crate) fn side_label(side: Option<Ear>) -> String {
    side.map_or("", |side| if side == Ear::Right { "Right" } else { "Left" }).into()
}

fn sex(label: String) -> String {
    match label.to_lowercase().as_str() {
        "f" | "w" | "female" | "woman" | "weiblich" | "femme" | "mujer" => "Female".into(),
        "m" | "male" | "man" | "männlich" | "homme" | "hombre" => "Male".into(),
        _ => label,
    }
}
