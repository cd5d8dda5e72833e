//! Groups rows and columns into curves.
//!
//! A record is one row of a wide table, or the rows of a long table that differ only in frequency.
//! Each record has a curve for each series of columns.

use std::collections::{BTreeSet, HashMap};

use crate::header::frequency_of;
use crate::labels::{Label, Labeller};
use crate::patients::Patients;
use crate::sheet::Sheet;
use crate::{Conduction, Curve, Error, Mapping, Place, Repeats, Role, Series, cell, limits, masking, visits};

#[derive(Debug)]
pub(crate) struct Record {
    pub row: u32,
    /// The row that holds its patient's ID.
    pub id_row: u32,
    patient: u32,
    series: Series,
    /// The rank of its visit's date or name.
    when: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub frequencies: Vec<u32>,
    pub series: Vec<Series>,
    /// For each series and frequency.
    columns: Vec<Option<u32>>,
    pub records: Vec<Record>,
    /// In a long table, the row for each record and frequency.
    pub long_rows: Option<Vec<Option<u32>>>,
    pub labels: Vec<Label>,
    /// Rows of a long table whose threshold another row gives too.
    pub repeated: usize,
    /// Rows without an ID, taken for the patient above them.
    pub continued: usize,
    /// In a wide table, by record and column: the masked or unmasked row whose cell counts in place of the record's own.
    retests: HashMap<(usize, u32), u32>,
    /// Rows that are another row's masked or unmasked twin.
    pub masked_twins: usize,
}

impl Layout {
    pub fn new(sheet: &Sheet, mapping: &Mapping) -> Result<Self, Error> {
        let mut layout = Self::default();
        let mut labeller = Labeller::new(sheet, mapping);
        let frequency_column = sheet.with_role(Role::Frequency);
        let mut patients = Patients::new(sheet);
        let mut keys = HashMap::new();
        let mut thresholds = Vec::new();
        let (mut masked, mut unpaired) = (masking::masked_rows(sheet), HashMap::new());
        let columns_name_ears = sheet.any_series(|series| series.ear.is_some());
        for (row, when) in visits::ranks(sheet).into_iter().enumerate() {
            let (patient, id_row) = patients.of(row);
            let Some((series, unknown)) = labeller.describe(row) else { continue };
            let series = Series { ear: series.ear.or(patients.ear(id_row)), ..series };
            // Rows that name no ear may be two ears, and not one ear twice.
            if let Some(masked) = masked.get_mut(row) {
                *masked &= series.ear.is_some() || columns_name_ears;
            }
            let record = Record { row: row as u32, id_row, patient, series, when };
            let Some(column) = frequency_column else {
                let twin = masked.get(row).and_then(|&own| unpaired.remove(&(patient, series, when, !own)));
                match twin {
                    Some(twin) => layout.add_retest(sheet, twin, row, masked[row]),
                    None => {
                        unpaired.extend(
                            masked.get(row).map(|&own| ((patient, series, when, own), layout.records.len())),
                        );
                        layout.records.push(record);
                    }
                }
                continue;
            };
            let Some(frequency) = frequency_of(sheet.text(row, column)) else {
                labeller.label(row, column);
                continue;
            };
            let index = *keys.entry((patient, series, when, unknown)).or_insert_with(|| {
                layout.records.push(record);
                layout.records.len() - 1
            });
            thresholds.push((index, frequency, row as u32));
        }
        (layout.labels, layout.continued) = (labeller.labels, patients.continued);
        layout.index_columns(sheet, thresholds.iter().map(|&(_, frequency, _)| frequency).collect())?;
        if frequency_column.is_some() {
            layout.index_rows(sheet, &thresholds, &masked, mapping.repeats)?;
        }
        Ok(layout)
    }

    fn add_retest(&mut self, sheet: &Sheet, record: usize, row: usize, is_masked: bool) {
        let has_value = |row: usize, column: usize| !cell::is_absent(sheet.text(row, column));
        for column in (0..sheet.columns.len()).filter(|&column| sheet.columns[column].role.is_threshold()) {
            if has_value(row, column) && (is_masked || !has_value(self.records[record].row as usize, column))
            {
                self.retests.insert((record, column as u32), row as u32);
            }
        }
        self.masked_twins += 1;
    }

    fn index_columns(&mut self, sheet: &Sheet, mut frequencies: BTreeSet<u32>) -> Result<(), Error> {
        for column in &sheet.columns {
            if let Role::Threshold { frequency, .. } = column.role {
                frequencies.insert(frequency);
            }
            if let Some(series) = column.role.series().filter(|&series| self.series_index(series).is_none()) {
                self.series.push(series);
            }
        }
        self.frequencies = frequencies.into_iter().collect();
        let width = self.frequencies.len();
        limits::check(width as u64, limits::FREQUENCIES, "frequencies")?;
        limits::check(
            self.records.len() as u64 * (self.series.len() * width) as u64,
            limits::CELLS,
            "thresholds",
        )?;
        self.columns = vec![None; self.series.len() * width];
        for (index, column) in sheet.columns.iter().enumerate() {
            let Some(series) = column.role.series().and_then(|series| self.series_index(series)) else {
                continue;
            };
            for (slot, hertz) in self.columns[series * width..].iter_mut().zip(&self.frequencies) {
                if !matches!(column.role, Role::Threshold { frequency, .. } if frequency != *hertz) {
                    *slot = Some(index as u32);
                }
            }
        }
        Ok(())
    }

    fn series_index(&self, series: Series) -> Option<usize> {
        self.series.iter().position(|other| other.or_air() == series.or_air())
    }

    fn index_rows(
        &mut self,
        sheet: &Sheet,
        thresholds: &[(usize, u32, u32)],
        masked: &[bool],
        repeats: Option<Repeats>,
    ) -> Result<(), Error> {
        let width = self.frequencies.len();
        let mut rows = vec![None; self.records.len() * width];
        let level_columns: Vec<usize> =
            (0..sheet.columns.len()).filter(|&c| sheet.columns[c].role.is_threshold()).collect();
        let levels =
            |row: u32| level_columns.iter().map(move |&column| sheet.text(row as usize, column).trim());
        for &(record, frequency, row) in thresholds {
            let slot =
                &mut rows[record * width + self.frequencies.partition_point(|&other| other < frequency)];
            let Some(earlier) = *slot else {
                *slot = Some(row);
                continue;
            };
            let are_twins = masked.get(row as usize) != masked.get(earlier as usize);
            *(if are_twins { &mut self.masked_twins } else { &mut self.repeated }) += 1;
            if levels(row).eq(levels(earlier)) || levels(row).all(cell::is_absent) {
                continue;
            }
            let replaces = if are_twins { masked[row as usize] } else { repeats == Some(Repeats::Last) };
            if replaces || levels(earlier).all(cell::is_absent) {
                *slot = Some(row);
            } else if repeats.is_none() && !are_twins {
                let (first, second) = (sheet.line(earlier as usize), sheet.line(row as usize));
                return Err(Error::RepeatedThreshold { first, second, frequency });
            }
        }
        self.long_rows = Some(rows);
        Ok(())
    }

    /// A curve's record and series.
    pub fn split(&self, curve: usize) -> (usize, usize) {
        let count = self.series.len().max(1);
        (curve / count, curve % count)
    }

    pub fn column(&self, series: usize, frequency: usize) -> Option<u32> {
        let width = self.frequencies.len();
        self.columns.get(series * width..(series + 1) * width)?.get(frequency).copied().flatten()
    }

    pub fn place(&self, curve: usize, frequency: usize) -> Option<Place> {
        let (record, series) = self.split(curve);
        let (first_row, column) = (self.records.get(record)?.row, self.column(series, frequency)?);
        let row = match &self.long_rows {
            Some(rows) => rows[record * self.frequencies.len() + frequency]?,
            None => self.retests.get(&(record, column)).copied().unwrap_or(first_row),
        };
        Some(Place { row, column })
    }

    pub fn curves(&self) -> Vec<Curve> {
        let mut curves = Vec::with_capacity(self.records.len() * self.series.len());
        // Without a date, a second curve of the same kind belongs to a second visit.
        let mut seen: HashMap<(u32, u32, Series), u32> = HashMap::new();
        let mut sittings = Vec::with_capacity(curves.capacity());
        for record in &self.records {
            for series in self.series.iter().map(|series| series.or(record.series).or_air()) {
                let earlier = seen.entry((record.patient, record.when, series)).or_default();
                sittings.push(((record.patient, record.when, series.visit, *earlier), curves.len()));
                *earlier += 1;
                let Series { ear, stage, conduction, .. } = series;
                let conduction = conduction.unwrap_or(Conduction::Air);
                curves.push(Curve {
                    patient: record.patient,
                    visit: 0,
                    ear,
                    conduction,
                    stage,
                    row: record.row,
                });
            }
        }
        sittings.sort_unstable();
        for patient in sittings.chunk_by(|a, b| a.0.0 == b.0.0) {
            for (visit, sitting) in patient.chunk_by(|a, b| a.0 == b.0).enumerate() {
                sitting.iter().for_each(|&(_, curve)| curves[curve].visit = visit as u32);
            }
        }
        curves
    }
}
