//! What a study asks of a file's columns, and the roles that studies share.

use std::ops::RangeInclusive;

use otolab_cohort::{is_among, says_no, says_yes};

use super::Name;
use crate::settings::Setting;
use crate::{Error, Result};

/// What a mean threshold counts as where nothing was heard.
pub(crate) const NO_RESPONSE: f32 = 120.0;
pub(crate) const NO_RESPONSE_CODE: Setting =
    Setting::between("no-response-code", "Code for no response in mean thresholds", "200", [100.0, 9999.0]);

pub(crate) struct Role {
    /// In settings and on the command line.
    pub key: &'static str,
    /// Also the name of its values, whatever the file calls them.
    pub label: &'static str,
    pub kind: Kind,
    pub purpose: Purpose,
    /// Whether a column of this name may have the role.
    pub fits: fn(&Name) -> bool,
    /// What is lost if no column has it.
    pub without: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// A value outside these ends is a code or a slip.
    Number(f32, f32),
    /// From 0 to 100, or a share of 1.
    Percentage,
    /// A number, in months if neither the name nor the cell gives a unit.
    Months,
    /// A number, in years if neither the name nor the cell gives a unit.
    Years,
    /// A year, or a date that has one.
    CalendarYear,
    /// A number, in days if neither the name nor the cell gives a unit.
    Days,
    /// A mean threshold in dB HL, or no response.
    Level,
    YesNo,
    Category,
    Sex,
    Side,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Predictor,
    /// Describes the cohort, and breaks its errors down.
    Context,
    /// Read by a rule, or as an outcome.
    Other,
}

impl Role {
    /// The ends of the values that are possible, in the role's unit.
    pub fn range(&self) -> Option<RangeInclusive<f32>> {
        match self.kind {
            Kind::Number(low, high) => Some(low..=high),
            Kind::Percentage => Some(0.0..=100.0),
            Kind::Months => Some(0.0..=900.0),
            Kind::CalendarYear => Some(1950.0..=2200.0),
            Kind::Years => Some(0.0..=120.0),
            Kind::Days => Some(0.0..=3650.0),
            Kind::Level => Some(otolab_cohort::LEVELS),
            Kind::YesNo | Kind::Category | Kind::Sex | Kind::Side => None,
        }
    }

    /// Refuses a typed value that is not possible.
    pub fn check(&self, value: f32) -> Result<()> {
        let Some(range) = self.range().filter(|range| !value.is_nan() && !range.contains(&value)) else {
            return Ok(());
        };
        let allowed = format!("from {} to {}", range.start(), range.end());
        Err(Error::BadValue { label: self.label.into(), value: value.to_string(), allowed })
    }
}

pub(crate) const AGE: Role = Role {
    key: "age",
    label: "Age",
    kind: Kind::Years,
    purpose: Purpose::Predictor,
    fits: |name| {
        name.has("age ageat* ageyears ageyrs ageci alter edad âge età idade leeftijd")
            && !name.has("*onset* *deaf* d diagnos* group band category loss hl aid ha")
            && !name.is_after()
    },
    without: "errors are not shown by age, and no rule on age applies",
};

pub(crate) const SEX: Role = Role {
    key: "sex",
    label: "Sex",
    kind: Kind::Sex,
    purpose: Purpose::Predictor,
    fits: |name| name.has("sex gender geschlecht sexe sexo sesso"),
    without: "errors are not shown by sex",
};

pub(crate) const SIDE: Role = Role {
    key: "side",
    label: "Treated side",
    kind: Kind::Side,
    purpose: Purpose::Predictor,
    fits: |name| {
        name.has("*side ear *edear opear laterality seite ohr lado côté oreille")
            && !name.has("better worse poorer contra* other non dominant aid ha")
    },
    without: "",
};

pub(crate) const SITE: Role = Role {
    key: "site",
    label: "Site",
    kind: Kind::Category,
    purpose: Purpose::Context,
    fits: |name| {
        name.has("site clinic centre center hospital institution klinik zentrum centro")
            && !name.has("lesion number no nr num mrn patient record")
    },
    without: "nothing is validated by site",
};

pub(crate) const SURGEON: Role = Role {
    key: "surgeon",
    label: "Surgeon",
    kind: Kind::Category,
    purpose: Purpose::Context,
    fits: Name::is_clinician,
    without: "errors are not shown by surgeon",
};

pub(crate) const REVISION: Role = Role {
    key: "revision",
    label: "Revision surgery",
    kind: Kind::Category,
    purpose: Purpose::Other,
    fits: |name| {
        name.has("revis* reop* redo reimplant*")
            && !name.has("need* requir* later subsequent* revised reimplanted reoperated")
            || name.has("surgery operation procedure op")
                && name.is_only("surgery operation procedure op type of kind")
    },
    without: "every operation counts as a first one",
};

pub(crate) const FOLLOW_UP: Role = Role {
    key: "follow-up",
    label: "Follow-up time",
    kind: Kind::Months,
    purpose: Purpose::Other,
    fits: |name| {
        let timing = "follow* up fu time* point interval since after post* op surgery implant* ci activation to at \
                      of in test visit length duration m mo mos month* week* wk wks day days year* yr yrs";
        name.is_only(timing)
            && (name.has("follow* fu interval timepoint")
                || name.is_only("month months")
                || name.unit_in_months().is_some() && name.has("since after post* visit"))
    },
    without: "results count whenever they were measured",
};

/// Its values are stemmed as they are read, and their keywords become predictors within each fold.
pub(crate) const NOTES: Role = Role {
    key: "notes",
    label: "Free-text notes",
    kind: Kind::Category,
    purpose: Purpose::Predictor,
    fits: |name| name.has("note* comment* remark* freetext text"),
    without: "no keywords are looked for",
};

pub(crate) fn yes_or_no(text: &str) -> Option<bool> {
    let number = text.replace(',', ".").parse::<f32>().ok();
    if says_yes(text) || number == Some(1.0) || is_among(text, "+ present positive") {
        return Some(true);
    }
    (says_no(text) || number == Some(0.0) || is_among(text, "- absent negative none")).then_some(false)
}
