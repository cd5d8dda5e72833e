//! A model's file, and predictions from it.

mod common;

use std::sync::LazyLock;

use common::*;
use otolab_studies::exhibit::Exhibit;
use otolab_studies::{Error, Prediction, Report, Result, SavedModel, Study};

/// One category is a patient's name.
static COHORT: LazyLock<String> = LazyLock::new(|| {
    let etiology = |index: usize| if index == 3 { "Mrs Rarely" } else { ["Noise", "Genetic"][index / 2 % 2] };
    edited(&implants(120, 1), |index, cells| cells[5] = etiology(index).into())
        .replace("Shoe size", "Etiology")
});
static REPORT: LazyLock<Report> = LazyLock::new(|| run(&COHORT, &settings(Study::Implant, &[])).unwrap());

fn predict(typed: &[(&str, &str)]) -> Result<Prediction> {
    model(&REPORT).predict(&typed.iter().map(|&(key, value)| (key.into(), value.into())).collect())
}

#[test]
fn neither_the_model_nor_the_report_names_a_patient() {
    let everything = format!("{:?}", *REPORT);
    assert!(
        everything.contains("Genetic") && !everything.contains("Rarely") && !everything.contains("name17")
    );
}

#[test]
fn a_seed_fixes_the_report_and_the_model() {
    // As text, since an empty box has marks that are NaN.
    assert!(format!("{:?}", run(&COHORT, &REPORT.settings).unwrap()) == format!("{:?}", *REPORT));
}

#[test]
fn a_damaged_or_newer_file_is_refused() {
    let file = &REPORT.model_file;
    let open = |text: &str| SavedModel::open(text.as_bytes()).unwrap_err();
    for damaged in [
        "",
        "{}",
        "ID,500\n1,2",
        &file[..file.len() / 2],
        &file.replace("\"simulated\":false", "\"simulated\":true"),
    ] {
        assert!(matches!(open(damaged), Error::DamagedModel(_)), "{}", open(damaged));
    }
    assert_eq!(
        open("{\"otolab_model_version\":2,\"all\":\"new\"}"),
        Error::ModelVersion { found: 2, known: 1 }
    );
}

#[test]
fn a_typed_patient_gets_what_the_same_row_of_a_file_gets() {
    let typed = predict(&[
        ("Age", "60"),
        ("Years of deafness", "12,5"),
        ("Memory", "1"),
        ("Etiology", "noise"),
        ("Air 500 Hz", "90"),
    ])
    .unwrap();
    let (file, csv) = predict_with(
        &model(&REPORT),
        "Patient,Age,Years of deafness,Memory,Cause,500 Hz,1000 Hz\n=x,60,12.5,1,Noise,90,\n",
    )
    .unwrap();
    let cells: Vec<&str> = csv.lines().nth(1).unwrap().split(',').collect();
    assert!(cells[0] == "'=x" && file.models.is_empty());
    let bars = |part: usize| {
        typed.parts[part]
            .exhibits
            .iter()
            .find_map(|exhibit| if let Exhibit::Bars { bars, .. } = exhibit { Some(bars) } else { None })
            .unwrap()
    };
    let (value, (low, high)) = (bars(0)[0].value, bars(0)[0].interval.unwrap());
    assert_eq!([value, low, high].map(|end| format!("{end:.1}")), cells[3..6]);
    assert!((value - 70.5).abs() < 5.0, "the planted score is 70.5, not {value}");

    // The reasons add up to the prediction.
    assert!(
        matches!(&typed.parts[1].exhibits[0], Exhibit::Text(text) if text.ends_with(&format!("move it to {value:.1} points.")))
    );
    assert!(bars(1).iter().take(2).any(|reason| reason.name == "Years of deafness" && reason.value > 0.0));
}

#[test]
fn strange_values_get_a_warning_and_impossible_ones_a_refusal() {
    let warnings = predict(&[("Age", "19"), ("Etiology", "Trauma")]).unwrap().warnings.join(" ");
    assert!(
        warnings.contains("Age is 19, outside the training range")
            && warnings.contains("\"Trauma\", which the model did not learn")
    );
    for (typed, cause) in [
        (("Age", "old"), "a number"),
        (("Age", "400"), "from 0 to 120"),
        (("Air 500 Hz", "200"), "-20 to 130"),
        (("Age", ""), "too little"),
    ] {
        assert!(predict(&[typed]).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_simulated_model_says_so_and_refuses_a_real_file() {
    let demo: String = Study::Stapedotomy.demo(1).lines().take(31).map(|line| format!("{line}\n")).collect();
    let report = run(&demo, &settings(Study::Stapedotomy, &[("validation", "hold-out")])).unwrap();
    assert!(report.model_file.contains("\"simulated\":true") && model(&report).card().simulated);
    assert_eq!(predict_file(&report, &stapedotomies(5, 1)).unwrap_err(), Error::SimulatedModel);
    assert!(
        predict_with(&model(&report), &demo)
            .unwrap()
            .1
            .lines()
            .skip(1)
            .all(|line| line.contains("simulated model"))
    );
}
