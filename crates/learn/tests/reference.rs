//! Agreement with scikit-learn and SciPy. `scripts/fixtures/learn.py` writes the fixture.

use ndarray::{Array2, Axis};
use otolab_learn::bootstrap::Bootstrap;
use otolab_learn::metrics::Errors;
use otolab_learn::neural::Mlp;
use otolab_learn::penalised::NormalEquations;
use otolab_learn::statistics::{Estimate, rank_sum_p};
use otolab_learn::trees::Boosting;
use otolab_learn::{Estimator, Examples, Loss, Predictor};

const TRAIN: usize = 300;

fn doubles(name: &str) -> Vec<f64> {
    let all: serde_json::Value = serde_json::from_str(include_str!("fixtures/reference.json")).unwrap();
    all[name].as_array().unwrap().iter().map(|value| value.as_f64().unwrap_or(f64::NAN)).collect()
}

fn floats(name: &str) -> Vec<f32> {
    doubles(name).into_iter().map(|value| value as f32).collect()
}

fn matrix(name: &str) -> Array2<f32> {
    Array2::from_shape_vec((400, 4), floats(name)).unwrap()
}

#[track_caller]
fn assert_matches<T: Copy + Into<f64>>(name: &str, got: &[T], tolerance: f64) {
    let wanted = doubles(name);
    assert_eq!(got.len(), wanted.len());
    for (&got, wanted) in got.iter().zip(wanted) {
        assert!((got.into() - wanted).abs() < tolerance, "{name}: {} for {wanted}", got.into());
    }
}

#[test]
fn boosting_matches_scikit_learn() {
    let (x, weights) = (matrix("gappy"), floats("weights"));
    let x = x.view().split_at(Axis(0), TRAIN).0;
    for (name, outcome, loss, max_depth, max_leaves, weights) in [
        ("level_wise", "y", Loss::Squared, 3, None, Some(&weights[..])),
        ("leaf_wise", "y", Loss::Squared, usize::MAX, Some(6), None),
        ("logistic", "classes", Loss::Logistic, 3, None, Some(&weights[..])),
    ] {
        let mut boosting = Boosting { trees: 20, ..Boosting::new(loss) };
        (boosting.growth.max_depth, boosting.growth.max_leaves) = (max_depth, max_leaves);
        let model = boosting.fit(&Examples { x, y: &floats(outcome)[..TRAIN], weights }, 0).unwrap();
        assert_matches(name, &model.predict(x), 1e-4);
    }
}

#[test]
fn the_network_predicts_new_rows_as_well_as_scikit_learn() {
    let x = matrix("x");
    let (train, test) = x.view().split_at(Axis(0), TRAIN);
    let cases = [("y", Loss::Squared), ("classes", Loss::Logistic)];
    for ((outcome, loss), peer) in cases.into_iter().zip(doubles("network_losses")) {
        let y = floats(outcome);
        let model = Mlp { epochs: 200, weight_penalty: 3e-4, ..Mlp::new(loss) };
        let predicted = model.fit(&Examples::new(train, &y[..TRAIN]), 0).unwrap().predict(test);
        let errors: Errors = y[TRAIN..].iter().zip(predicted).map(|(&y, p)| Errors::of(y, p)).sum();
        assert!(errors.rmse() < 1.1 * peer.sqrt(), "{outcome}: {} for {}", errors.rmse(), peer.sqrt());
    }
}

#[test]
fn ridge_and_lasso_match_scikit_learn() {
    let x = matrix("x").mapv(f64::from);
    let x = &x - &x.mean_axis(Axis(0)).unwrap();
    let xy = x.t().dot(&ndarray::arr1(&doubles("y"))).to_vec();
    let mut equations = NormalEquations { xx: x.t().dot(&x).into_iter().collect(), xy };
    assert_matches("lasso", &equations.solve_lasso(0.5 * 400.0), 1e-6);
    equations.add_ridge(500.0);
    assert_matches("ridge", &equations.solve(), 1e-9);
}

#[test]
fn metrics_intervals_and_tests_match() {
    let (x, y) = (matrix("x"), doubles("y"));
    let errors: Errors = floats("y").iter().zip(x.column(1)).map(|(&y, &x)| Errors::of(y, x)).sum();
    assert_matches("metrics", &[errors.mae(), errors.rmse(), errors.r2()], 1e-5);

    let interval = Estimate::of_mean(&y[..10], 0.99);
    assert_matches("interval", &[interval.low, interval.high], 1e-8);
    let interval = Bootstrap::of(&y, 0).estimate(0.95, |sum| sum / 400.0);
    assert_matches("bootstrap", &[interval.low, interval.high], 0.03);

    let x = x.mapv(f64::from);
    let (a, b) = (x.column(0).to_vec(), (&x.column(1) + 3.0).to_vec());
    assert_matches("rank_sum", &[rank_sum_p(&a[..10], &b[..12])], 1e-12);
}
