//! The columns and the inclusion rules of the implant study.

use otolab_cohort::clinical::Average;
use otolab_cohort::{says_no, says_yes};

use super::WINDOW;
use crate::frame::Hearing;
use crate::intake::roles::{AGE, Kind, Purpose};
use crate::intake::{Ear, Enrolment, Name, Role, Sheet, curves};
use crate::settings::Setting;
use crate::{Error, Result};

const OTHER_SIDE: &str = "*contra* other non nonimpl* opposite unimpl* gegen* c";

fn is_own_score(name: &Name) -> bool {
    (name.is_speech_score() || name.has("*score") && !name.has("ssq nciq qol moca mmse thi satisf*"))
        && !name.has(OTHER_SIDE)
        && !name.has("gain* improv* change* delta diff* bilateral binaural bimodal both date list srt")
}

fn is_average(name: &Name) -> bool {
    (name.has("pta* *pta") || name.has("average mean avg") && name.has("tone threshold* hearing ear"))
        && !name.is_after()
        && !name.has("aided bone bc low lf")
}

fn is_duration(name: &Name) -> bool {
    !name.has("age") && (name.has("dur* dauer length time") || name.unit_in_months().is_some())
}

pub(super) const BEFORE: Role = Role {
    key: "before",
    label: "Word score before",
    kind: Kind::Percentage,
    purpose: Purpose::Predictor,
    fits: |name| is_own_score(name) && (name.is_before() || name.has("ha aided") && !name.is_after()),
    without: "no gain is predicted, and no rule on that score applies",
};

pub(super) const OUTCOME: Role = Role {
    key: "outcome",
    label: "Word score after",
    kind: Kind::Percentage,
    purpose: Purpose::Other,
    fits: |name| is_own_score(name) && (name.is_after() || name.has("ci") && !name.is_before()),
    without: "",
};

pub(super) const ONSET: Role = Role {
    key: "onset",
    label: "Age at onset",
    kind: Kind::Years,
    purpose: Purpose::Predictor,
    fits: |name| name.has("age*") && name.has("*onset* *deaf* d loss hl"),
    without: "",
};

pub(super) const AID_YEARS: Role = Role {
    key: "aid-years",
    label: "Years of hearing-aid use",
    kind: Kind::Years,
    purpose: Purpose::Predictor,
    fits: |name| {
        name.has("aid aids ha hearingaid* amplification")
            && (is_duration(name) || name.has("use usage experience"))
            && !name.has("hour* daily")
    },
    without: "baselines B and C do without it",
};

pub(super) const DEAF_YEARS: Role = Role {
    key: "deaf-years",
    label: "Years of deafness",
    kind: Kind::Years,
    purpose: Purpose::Predictor,
    fits: |name| {
        (name.has("dod") || is_duration(name) && name.has("*deaf* d hl snhl loss sphl taub*"))
            && !name.has(OTHER_SIDE)
    },
    without: "the published baselines do without it",
};

pub(super) const ETIOLOGY: Role = Role {
    key: "etiology",
    label: "Etiology",
    kind: Kind::Category,
    purpose: Purpose::Predictor,
    fits: |name| {
        name.has("*etiolog* ätiolog* étiolog* cause diagnosis ursache") && !name.has("age date year")
    },
    without: "baselines A and B do without it",
};

pub(super) const OTHER_AVERAGE: Role = Role {
    key: "other-average",
    label: "Average, other ear",
    kind: Kind::Number(-20.0, 130.0),
    purpose: Purpose::Predictor,
    fits: |name| is_average(name) && name.has(OTHER_SIDE),
    without: "",
};

pub(super) const AVERAGE: Role = Role {
    key: "average",
    label: "Average, implanted ear",
    fits: |name| is_average(name) && !name.has(OTHER_SIDE) && !name.has("better worse left right l r"),
    ..OTHER_AVERAGE
};

pub(super) const PRELINGUAL: Role = Role {
    key: "prelingual",
    label: "Prelingual loss",
    kind: Kind::Category,
    purpose: Purpose::Other,
    fits: |name| name.has("*lingual*") && !name.has("bilingual multilingual monolingual"),
    without: "every loss counts as postlingual",
};

pub(super) const SECOND_IMPLANT: Role = Role {
    key: "second-implant",
    label: "Months to a second implant",
    kind: Kind::Months,
    purpose: Purpose::Other,
    fits: |name| {
        name.has("second nd sequential")
            && name.has("implant* ci")
            && (is_duration(name) || name.has("interval"))
    },
    without: "no ear is left out for one",
};

pub(super) const YEAR: Role = Role {
    key: "year",
    label: "Year of implantation",
    kind: Kind::CalendarYear,
    purpose: Purpose::Other,
    fits: |name| {
        name.is_date()
            && name.has("implant* ci surg* op operation")
            && !name.has("second nd birth*")
            && !name.is_after()
            && !name.is_before()
    },
    without: "no rule on years applies",
};

pub(super) const LEAST_AGE: Setting =
    Setting::between("least-age", "Youngest age (years)", "18", [0.0, 120.0]);
pub(super) const LEAST_AVERAGE: Setting =
    Setting::between("least-average", "Lowest average before (dB HL)", "60", [-20.0, 130.0]);
pub(super) const MOST_SCORE: Setting =
    Setting::between("most-score", "Highest word score before (%)", "50", [0.0, 100.0]);
pub(super) const LEAST_WAIT: Setting =
    Setting::between("least-wait", "Soonest second implant (months)", "12", [0.0, 900.0]);
pub(super) const FIRST_YEAR: Setting =
    Setting::between("first-year", "First year of implantation", "1950", [1950.0, 2200.0]);
pub(super) const LAST_YEAR: Setting =
    Setting::between("last-year", "Last year of implantation", "2200", [1950.0, 2200.0]);

/// Where rows are stages and one column holds the score of each, the result stands in a later row.
fn holds_every_stage(sheet: &Sheet) -> bool {
    let is_unmarked =
        sheet.column(&OUTCOME).is_some_and(|column| !Name::new(sheet.file.name(column)).is_after());
    sheet.column(&OUTCOME) == sheet.column(&BEFORE) || is_unmarked && sheet.file.stage_column().is_some()
}

/// For each ear, its score after implantation.
pub(super) fn score_after(sheet: &Sheet) -> impl Fn(&Ear) -> Option<f32> {
    let own_row_is_before = holds_every_stage(sheet);
    move |ear| {
        let mut rows =
            [ear.result_row(), ear.row].into_iter().filter(|&row| row != ear.row || !own_row_is_before);
        rows.find_map(|row| sheet.number(&OUTCOME, row))
    }
}

/// A rule leaves an ear out only where its value is known.
pub(super) fn enrol(sheet: &Sheet, enrolment: &mut Enrolment) -> Result<()> {
    let why = "The study predicts a word score after implantation, in percent";
    let name = sheet.file.name(sheet.column(&OUTCOME).ok_or_else(|| sheet.lacks(&OUTCOME, why))?);
    check_timing(sheet, name)?;
    if name != OUTCOME.label && Name::new(name).side().is_none() {
        enrolment.notes.push(format!("The result is the score \"{name}\"."));
    }
    enrolment.leave_out_revisions(sheet);
    if sheet.settings.inclusion_rules {
        let limit = |setting| sheet.settings.number(setting);
        let is_under = |role, least: f32| {
            move |ear: &Ear| sheet.number(role, ear.row).is_some_and(|value| value < least)
        };
        let is_over =
            |role, most: f32| move |ear: &Ear| sheet.number(role, ear.row).is_some_and(|value| value > most);
        let (age, wait, average, score) =
            (limit(&LEAST_AGE), limit(&LEAST_WAIT), limit(&LEAST_AVERAGE), limit(&MOST_SCORE));
        enrolment.leave_out(format!("Younger than {age}"), is_under(&AGE, age));
        enrolment.leave_out("Prelingual loss", |ear| is_prelingual(sheet, ear.row));
        enrolment.leave_out(format!("Second implant within {wait} months"), is_under(&SECOND_IMPLANT, wait));
        enrolment.leave_out(
            format!("Implanted before {}", limit(&FIRST_YEAR)),
            is_under(&YEAR, limit(&FIRST_YEAR)),
        );
        enrolment
            .leave_out(format!("Implanted after {}", limit(&LAST_YEAR)), is_over(&YEAR, limit(&LAST_YEAR)));
        enrolment.leave_out(format!("Average better than {average} dB HL"), |ear| {
            let measured = || {
                Average::Who.of(|hertz| curves(sheet.file.source, Hearing::Air, &[ear.air])?.level(0, hertz))
            };
            sheet.number(&AVERAGE, ear.row).or_else(measured).is_some_and(|own| own < average)
        });
        enrolment.leave_out(format!("Word score before above {score}%"), is_over(&BEFORE, score));
    }
    // An audiogram in the ear's own row says nothing of when its words were tested.
    enrolment.ears.iter_mut().for_each(|ear| ear.follow_ups.retain(|visit| visit.row != ear.row));
    let score = score_after(sheet);
    enrolment.choose_follow_up(sheet, &WINDOW, |ear| score(ear).is_some());
    Ok(())
}

/// The outcome's name may say when it was measured.
fn check_timing(sheet: &Sheet, name: &str) -> Result<()> {
    let [from, _, to] = WINDOW.each_ref().map(|setting| sheet.settings.number(setting));
    if !sheet.settings.inclusion_rules
        || Name::new(name).months().is_none_or(|months| (from..=to).contains(&months))
    {
        return Ok(());
    }
    Err(Error::Unsuitable(format!(
        "\"{name}\" lies outside the follow-up from {from} to {to} months. \
         Choose another column as \"{}\" (--outcome), or change the settings {} and {}.",
        OUTCOME.label, WINDOW[0].key, WINDOW[2].key
    )))
}

/// What is measured only, or mostly, with the implant on.
pub(super) fn may_follow_the_implant(name: &Name) -> bool {
    let of_the_implant = name.has("wear* impedance* ecap nrt nciq sir cap ssq aphab")
        || name.has("electrode* channel*") && name.has("*active* disabled");
    (of_the_implant || is_own_score(name) && !name.is_speech_score() && name.has("best peak max* ci"))
        && !name.is_before()
        && !name.has("aid ha")
}

/// The column may name the onset, or answer whether it was pre- or postlingual.
fn is_prelingual(sheet: &Sheet, row: usize) -> bool {
    let Some(column) = sheet.column(&PRELINGUAL) else { return false };
    let (heading, text) = (Name::new(sheet.file.name(column)), sheet.text(&PRELINGUAL, row));
    Name::new(text).has("pre* prä*")
        || match (heading.has("pre* prä*"), heading.has("post*")) {
            (true, false) => says_yes(text),
            (false, true) => says_no(text),
            _ => false,
        }
}
