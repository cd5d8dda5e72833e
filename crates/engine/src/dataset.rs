//! The open file seen through the row filter.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ndarray::Array2;
use otolab_cohort::{Conduction, Source, Status};
use otolab_studies::{Intake, Settings};

use crate::Result;
use crate::explore::SortedMap;
use crate::impute::Imputation;
use crate::labelling::Labels;

/// Results live here, so that they go when the file or the filter changes.
pub struct Dataset {
    pub name: String,
    /// The SHA-256 of the file, in hexadecimal.
    pub checksum: String,
    pub simulated: bool,
    pub source: Rc<Source>,
    pub filter: String,
    pub kept_rows: Vec<bool>,
    pub audiograms: Audiograms,
    pub(crate) imputation: RefCell<Option<Rc<Imputation>>>,
    /// As the latest form of a study read it, for the run that follows.
    pub(crate) intake: RefCell<Option<(Settings, Rc<Intake>)>>,
    /// As CSV.
    pub(crate) predictions: RefCell<Option<String>>,
    pub(crate) labels: RefCell<Option<Rc<Labels>>>,
    pub(crate) sorted_map: RefCell<Option<Rc<SortedMap>>>,
    /// Each data row with each curve that has a cell in it, sorted.
    rows_and_curves: OnceCell<Vec<(u32, u32)>>,
    partners: OnceCell<Vec<Option<u32>>>,
}

impl Dataset {
    pub(crate) fn new(
        name: String,
        checksum: String,
        simulated: bool,
        source: Rc<Source>,
        filter: &str,
    ) -> Result<Self> {
        let kept_rows = source.filter(filter)?;
        let audiograms = Audiograms::of(&source, &kept_rows, Conduction::Air);
        let filter = filter.trim().to_owned();
        let (imputation, rows_and_curves, partners) = Default::default();
        Ok(Self {
            name,
            checksum,
            simulated,
            source,
            filter,
            kept_rows,
            audiograms,
            imputation,
            intake: RefCell::default(),
            predictions: RefCell::default(),
            labels: RefCell::default(),
            sorted_map: RefCell::default(),
            rows_and_curves,
            partners,
        })
    }

    /// The curve of the other conduction, from the same ear and sitting.
    pub fn partner(&self, curve: usize) -> Option<usize> {
        self.partners.get_or_init(|| self.source.cohort().other_conductions())[curve]
            .map(|partner| partner as usize)
    }

    pub fn curves_in_row(&self, row: u32) -> impl Iterator<Item = usize> {
        let pairs = self.rows_and_curves.get_or_init(|| {
            let mut pairs = Vec::new();
            for ((curve, frequency), _) in self.source.cohort().status.indexed_iter() {
                let pair = self.source.place(curve, frequency).map(|place| (place.row, curve as u32));
                pairs.extend(pair.filter(|pair| pairs.last() != Some(pair)));
            }
            pairs.sort_unstable();
            pairs
        });
        let from_row = &pairs[pairs.partition_point(|pair| pair.0 < row)..];
        from_row.iter().take_while(move |pair| pair.0 == row).map(|pair| pair.1 as usize)
    }
}

/// The kept curves of one conduction that have a threshold, as a matrix to compute on.
pub struct Audiograms {
    /// Each row's index in the cohort, ascending.
    pub curves: Vec<u32>,
    /// Each column's index among the cohort's frequencies.
    pub columns: Vec<usize>,
    pub frequencies: Vec<u32>,
    /// NaN wherever nothing was measured, so a value filled earlier is never learned from.
    pub levels: Array2<f32>,
}

impl Audiograms {
    pub fn of(source: &Source, kept_rows: &[bool], conduction: Conduction) -> Self {
        let cohort = source.cohort();
        let level = |curve: usize, column: usize| match cohort.status[[curve, column]] {
            Status::Measured | Status::NoResponse => cohort.levels[[curve, column]],
            _ => f32::NAN,
        };
        let conducted: Vec<usize> =
            (0..cohort.curves.len()).filter(|&curve| cohort.curves[curve].conduction == conduction).collect();
        let conducted = || conducted.iter().copied();
        let columns: Vec<usize> = (0..cohort.frequencies.len())
            .filter(|&column| conducted().any(|curve| source.place(curve, column).is_some()))
            .collect();
        let curves: Vec<u32> = conducted()
            .filter(|&curve| kept_rows[cohort.curves[curve].row as usize])
            .filter(|&curve| columns.iter().any(|&column| !level(curve, column).is_nan()))
            .map(|curve| curve as u32)
            .collect();
        let levels = Array2::from_shape_fn((curves.len(), columns.len()), |(row, column)| {
            level(curves[row] as usize, columns[column])
        });
        let frequencies = columns.iter().map(|&column| cohort.frequencies[column]).collect();
        Self { curves, columns, frequencies, levels }
    }

    /// For each row, the gaps that are not filled until the user says what they mean.
    pub fn unreadable_counts(&self, source: &Source) -> impl Iterator<Item = usize> {
        let statuses = self.curves.iter().map(|&curve| source.cohort().status.row(curve as usize));
        statuses.map(|row| row.iter().filter(|&&status| status == Status::Unreadable).count())
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.levels.as_slice().expect("levels lie row after row").chunks_exact(self.columns.len().max(1))
    }

    /// How many frequencies each audiogram lacks.
    pub fn gap_counts(&self) -> impl Iterator<Item = usize> {
        self.rows().map(|row| row.iter().filter(|level| level.is_nan()).count())
    }
}
