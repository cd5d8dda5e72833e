//! Reads every threshold cell into the cohort.

use std::collections::HashMap;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::cell::{self, Reading};
use crate::header::Name;
use crate::layout::Layout;
use crate::responses::Flags;
use crate::sheet::Sheet;
use crate::{Cohort, Conduction, Mapping, Meaning, Place, Role, Status};

const PLACES_LISTED: usize = 10;
/// Those that could also be levels.
const USUAL_CODES: [f32; 3] = [99.0, -9.0, -1.0];

/// A text in the threshold columns that is not a plain level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Code {
    pub text: String,
    pub meaning: Meaning,
    pub count: usize,
    /// The first few.
    pub places: Vec<Place>,
}

#[derive(Debug)]
pub(crate) struct Levels {
    pub cohort: Cohort,
    /// The unreadable ones first, then the commonest.
    pub codes: Vec<Code>,
    /// Curve and frequency index, sorted.
    pub vibrotactile: Vec<(usize, usize)>,
}

pub(crate) fn read(sheet: &Sheet, layout: &Layout, mapping: &Mapping) -> Levels {
    let levels = read_cells(sheet, layout, mapping);
    let mut doubting = None;
    for (curve, frequency) in likely_codes(&levels.cohort) {
        let text = layout.place(curve, frequency).map_or("", |place| sheet.at(place).trim());
        doubting
            .get_or_insert_with(|| mapping.clone())
            .codes
            .entry(text.into())
            .or_insert(Meaning::Unreadable);
    }
    doubting.map_or(levels, |mapping| read_cells(sheet, layout, &mapping))
}

/// The cells with a usual missing-value code, where the rest of the file keeps to 5 dB steps.
fn likely_codes(cohort: &Cohort) -> Vec<(usize, usize)> {
    let measured =
        cohort.levels.indexed_iter().zip(&cohort.status).filter(|(_, status)| **status == Status::Measured);
    let between_steps = measured.map(|(cell, _)| cell).filter(|(_, level)| (**level / 5.0).fract() != 0.0);
    let (coded, others): (Vec<_>, Vec<_>) = between_steps.partition(|(_, level)| USUAL_CODES.contains(level));
    let stand_out = coded.len() > 2 * others.len() + 1;
    coded.into_iter().filter(|_| stand_out).map(|(cell, _)| cell).collect()
}

fn read_cells(sheet: &Sheet, layout: &Layout, mapping: &Mapping) -> Levels {
    let curves = layout.curves();
    let shape = (curves.len(), layout.frequencies.len());
    let (mut levels, mut status) =
        (Array2::from_elem(shape, f32::NAN), Array2::from_elem(shape, Status::Missing));
    let (mut codes, mut vibrotactile) = (HashMap::<&str, Code>::new(), Vec::new());
    let reader = Reader::new(sheet, mapping);
    for ((curve, frequency), level) in levels.indexed_iter_mut() {
        let Some(place) = layout.place(curve, frequency) else { continue };
        let text = sheet.at(place).trim();
        let (reading, is_code) = reader.read(text, place);
        let (meaning, state) = match reading {
            Reading::Blank => continue,
            Reading::NotTested => (Meaning::Missing, Status::Missing),
            Reading::Unreadable => (Meaning::Unreadable, Status::Unreadable),
            Reading::Level(value) | Reading::Vibrotactile(value) => {
                *level = value;
                (
                    Meaning::Level(value),
                    if reader.was_filled(place) { Status::Filled } else { Status::Measured },
                )
            }
            Reading::NoResponse(stated) => {
                // By bone it marks only the vibrator's limit, and has no level.
                if curves[curve].conduction == Conduction::Air {
                    *level = mapping.no_response_level().max(stated.unwrap_or(f32::MIN));
                }
                (Meaning::NoResponse, Status::NoResponse)
            }
        };
        status[(curve, frequency)] = state;
        if matches!(reading, Reading::Vibrotactile(_)) {
            vibrotactile.push((curve, frequency));
        }
        if is_code {
            let code = codes.entry(text).or_insert_with(|| Code {
                text: text.into(),
                meaning,
                count: 0,
                places: Vec::new(),
            });
            code.count += 1;
            code.places.extend((code.places.len() < PLACES_LISTED).then_some(place));
        }
    }
    let mut codes: Vec<Code> = codes.into_values().collect();
    codes.sort_by_key(|code| {
        (code.meaning != Meaning::Unreadable, std::cmp::Reverse(code.count), code.places[0])
    });
    Levels {
        cohort: Cohort { frequencies: layout.frequencies.clone(), curves, levels, status },
        codes,
        vibrotactile,
    }
}

struct Reader<'a> {
    sheet: &'a Sheet,
    mapping: &'a Mapping,
    nhanes: bool,
    flags: Flags<'a>,
    imputed: Option<usize>,
    /// The columns that each text of the `imputed` column lists.
    listed: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Reader<'a> {
    fn new(sheet: &'a Sheet, mapping: &'a Mapping) -> Self {
        Self {
            sheet,
            mapping,
            nhanes: sheet.columns.iter().any(|column| Name::parse(&column.name).nhanes),
            flags: Flags::new(sheet),
            imputed: sheet.with_role(Role::Imputed),
            listed: listed_columns(sheet),
        }
    }

    /// The reading, and whether the text is more than a level.
    fn read(&self, text: &str, place: Place) -> (Reading, bool) {
        let known = self.mapping.codes.get(text).copied().or(match text {
            "666" | "666.0" if self.nhanes => Some(Meaning::NoResponse),
            "888" | "888.0" if self.nhanes => Some(Meaning::Missing),
            _ => None,
        });
        let typed = cell::read(text, self.sheet.table.dialect.decimal_comma);
        let reading = match (known, typed) {
            (None, _) | (Some(Meaning::NoResponse), Reading::NoResponse(_)) => typed,
            (Some(Meaning::NoResponse), _) => Reading::NoResponse(None),
            (Some(Meaning::Missing), _) => Reading::NotTested,
            (Some(Meaning::Level(level)), _) => Reading::Level(level),
            (Some(Meaning::Unreadable), _) => Reading::Unreadable,
        };
        match reading {
            Reading::Level(level) if self.flags.say_no_response(place) => {
                (Reading::NoResponse(Some(level)), false)
            }
            Reading::Level(_) if self.flags.say_untested(place) && !self.was_filled(place) => {
                (Reading::NotTested, false)
            }
            Reading::Blank | Reading::NotTested if self.flags.say_no_response(place) => {
                (Reading::NoResponse(None), false)
            }
            _ => (reading, known.is_some() || !matches!(reading, Reading::Level(_))),
        }
    }

    fn was_filled(&self, place: Place) -> bool {
        let cell = |column: usize| self.sheet.text(place.row as usize, column);
        let lists_it = |columns: &Vec<usize>| columns.contains(&(place.column as usize));
        self.flags.say_filled(place)
            || self.imputed.is_some_and(|column| self.listed.get(cell(column).trim()).is_some_and(lists_it))
    }
}

fn listed_columns(sheet: &Sheet) -> HashMap<&str, Vec<usize>> {
    // A column that was renamed since the export is still found by what it holds.
    let find = |part: &str| {
        sheet.column(part).ok().or_else(|| {
            let name = Some(Name::parse(part)).filter(Name::is_clean)?;
            sheet.columns.iter().position(|column| match column.role {
                Role::Threshold { frequency, series } => {
                    (Some(frequency), series.or_air()) == (name.frequency, name.series.or_air())
                }
                Role::Level { series } => series.or_air() == name.series.or_air(),
                _ => false,
            })
        })
    };
    let (mut lists, mut parts) = (HashMap::new(), HashMap::new());
    for text in sheet.with_role(Role::Imputed).into_iter().flat_map(|column| sheet.values(column)) {
        lists.entry(text).or_insert_with(|| {
            text.split(';')
                .filter_map(|part| *parts.entry(part).or_insert_with(|| find(part.trim())))
                .collect()
        });
    }
    lists
}

/// Semicolons part the names in the `imputed` column.
pub(crate) fn listed_name(name: &str) -> String {
    name.trim_start_matches('\'').replace(';', ",")
}
