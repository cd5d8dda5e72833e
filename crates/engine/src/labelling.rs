//! Labels for each ear that need no outcome model: Siegel's grades, and audiogram types.

use std::rc::Rc;

use otolab_cohort::{Export, ExportFormat, Extra};
use otolab_studies::exhibit::Part;
use otolab_studies::{Settings, Types, grade_file};
use serde::{Deserialize, Serialize};

use crate::impute::Downloaded;
use crate::job::Runner;
use crate::study::file;
use crate::{DEFAULT_SEED, Dataset, Request, Result, Session, VERSION};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Label {
    /// With the sudden-loss study's settings, which name the affected side and the follow-up.
    Grades(Settings),
    Types,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Labelled {
    pub finding: String,
    pub parts: Vec<Part>,
}

/// The latest labels, which are kept for saving.
pub(crate) struct Labels {
    label: Label,
    labelled: Labelled,
    columns: Vec<Extra>,
}

impl Label {
    fn apply(self, dataset: &Dataset) -> Result<Rc<Labels>> {
        if let Some(labels) = dataset.labels.borrow().clone().filter(|labels| labels.label == self) {
            return Ok(labels);
        }
        let (labelled, columns) = match &self {
            Self::Grades(settings) => {
                let graded = grade_file(file(dataset), settings)?;
                (Labelled { finding: graded.finding, parts: graded.parts }, graded.columns)
            }
            Self::Types => {
                let (types, columns) = Types::of_file(file(dataset), DEFAULT_SEED.into())?;
                (Labelled { finding: types.finding(), parts: types.parts() }, columns)
            }
        };
        Ok(dataset.labels.borrow_mut().insert(Rc::new(Labels { label: self, labelled, columns })).clone())
    }
}

impl Request for Label {
    type Reply = Labelled;

    async fn serve(self, session: &Session, _: &impl Runner) -> Result<Labelled> {
        Ok(self.apply(&*session.dataset()?)?.labelled.clone())
    }
}

/// The open table with the labels as added columns.
#[derive(Serialize, Deserialize)]
pub struct SaveLabelled(pub Label, pub ExportFormat);

impl Request for SaveLabelled {
    type Reply = Downloaded;

    async fn serve(self, session: &Session, _: &impl Runner) -> Result<Downloaded> {
        let (Self(label, format), dataset) = (self, session.dataset()?);
        let Labels { label, labelled, columns } = &*label.apply(&dataset)?;
        let record =
            [("Otolab version", VERSION), ("Input file", &dataset.name), ("Finding", &labelled.finding)];
        let record = record.map(|(label, value)| (label.to_owned(), value.to_owned()));
        let bytes = dataset.source.export_with(&Export { format, fills: &[], record: &record }, columns)?;
        let suffix = if *label == Label::Types { "types" } else { "graded" };
        Ok(Downloaded::of(&dataset, suffix, format, bytes))
    }
}
