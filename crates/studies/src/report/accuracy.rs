//! How well each model predicts, beside the naive guesses.

use otolab_learn::Loss;
use otolab_learn::hypothesis::holm;
use otolab_learn::statistics::Estimate;

use super::{Forecasts, ModelScore, Tested, Verdict};
use crate::exhibit::{Axes, Bar, Exhibit, Part, Spread, number, p_value, ranged};
use crate::frame::{Quantity, deviation};

const CHOSEN: &str = "Chosen in each fold";
/// Fewer folds make no box.
const LEAST_BOXED: usize = 10;
const LEADING_METRICS: usize = 3;
const METRICS: [(&str, &str, usize); 10] = [
    ("mae", "MAE", 1),
    ("rmse", "RMSE", 1),
    ("r2", "R²", 2),
    ("auroc", "AUROC", 2),
    ("brier", "Brier score", 3),
    ("accuracy", "Accuracy", 2),
    ("balanced_accuracy", "Balanced accuracy", 2),
    ("recall", "Recall", 2),
    ("precision", "Precision", 2),
    ("f1", "F1", 2),
];

/// The cost by which an outcome's predictions are judged.
pub(crate) struct Measure {
    pub key: &'static str,
    pub heading: String,
    pub decimals: usize,
}

impl Measure {
    pub fn of(quantity: &Quantity) -> Self {
        match quantity.loss {
            Loss::Squared => {
                Self { key: "mae", heading: format!("Mean absolute error ({})", quantity.unit), decimals: 1 }
            }
            Loss::Logistic => Self { key: "brier", heading: "Brier score".into(), decimals: 3 },
        }
    }
}

pub(super) fn scores(tested: Tested, verdict: &Verdict) -> Vec<ModelScore> {
    let each = tested.question.candidates.iter().enumerate().map(|(index, candidate)| ModelScore {
        name: candidate.name.clone(),
        label: candidate.label.clone(),
        baseline: candidate.is_naive(),
        metrics: tested.forecasts(index).metrics(),
    });
    let chosen = ModelScore {
        name: "chosen".into(),
        label: CHOSEN.into(),
        baseline: false,
        metrics: verdict.chosen.metrics(),
    };
    each.chain([chosen]).collect()
}

pub(super) fn finding(tested: Tested, verdict: &Verdict) -> String {
    verdict.sentence(&tested.question.subject, tested.quantity())
}

impl Verdict<'_> {
    pub fn sentence(&self, subject: &str, Quantity { loss, unit, .. }: &Quantity) -> String {
        let (cost, naive) = (self.chosen.cost(), self.baseline.cost());
        let score = match loss {
            Loss::Squared => {
                format!("an average error of {} {unit}, against {}", number(cost, 1), number(naive, 1))
            }
            Loss::Logistic => format!(
                "an AUROC of {} and a Brier score of {}, against {}",
                number(self.chosen.auroc().mean, 2),
                number(cost, 3),
                number(naive, 3)
            ),
        };
        match self.contrast.is_better() {
            true => format!("The model predicts {subject} with {score} for the best naive guess."),
            false => format!(
                "The model does not clearly beat a naive guess at {subject}: it has {score} for the guess."
            ),
        }
    }
}

pub(super) fn part(tested: Tested, verdict: &Verdict, scores: &[ModelScore]) -> Part {
    let Measure { key, heading, decimals } = Measure::of(tested.quantity());
    let candidates = &tested.question.candidates;
    let entrants = entrants(tested, verdict);
    let bars =
        scores.iter().map(|score| Bar { muted: score.baseline, ..Bar::of(&score.label, score.metrics[key]) });
    let mut exhibits = vec![
        Exhibit::Text(format!(
            "The model that is saved is “{}”. It is judged by the row “{CHOSEN}”, in which each fold's training rows chose \
             a model for themselves, since picking the best row would flatter it. By {}, that error less the best \
             naive guess's ({}) is {}, p {} before any adjustment.",
            candidates[tested.winner()].label,
            tested.evaluation.name,
            verdict.baseline_label,
            ranged(verdict.contrast.difference, decimals),
            p_value(verdict.contrast.p),
        )),
        Exhibit::Bars {
            axes: Axes::new("Error of each model, with its 95% interval", "Model", &heading, decimals),
            horizontal: true,
            bars: bars.collect(),
        },
    ];
    if tested.evaluation.splits.len() >= LEAST_BOXED {
        // A far worse guess would flatten every other box, so only the best is drawn.
        let models = scores.iter().zip(&entrants).filter(|(score, _)| !score.baseline);
        let models = models.map(|(score, forecasts)| Spread::of(&score.label, forecasts.cost_by_split()));
        let guess =
            Spread { muted: true, ..Spread::of("Best naive guess", verdict.baseline.cost_by_split()) };
        let boxes = models.chain([guess]);
        exhibits.push(Exhibit::Boxes {
            axes: Axes::new("Error from fold to fold", "Model", &heading, decimals),
            horizontal: true,
            boxes: boxes.collect(),
        });
    }
    exhibits.push(score_table("Scores", scores, &entrants, verdict, decimals));
    if tested.question.outcomes.len() > 1 {
        exhibits.push(by_outcome(tested));
    }
    Part::new("Models against naive guesses", exhibits)
}

/// For an evaluation other than the main one.
pub(crate) fn score_table_of(tested: Tested) -> Exhibit {
    let verdict = tested.verdict();
    let title = format!("Scores on {},", tested.evaluation.name);
    score_table(
        &title,
        &scores(tested, &verdict),
        &entrants(tested, &verdict),
        &verdict,
        Measure::of(tested.quantity()).decimals,
    )
}

/// Every candidate, and last the choice among them.
fn entrants<'a>(tested: Tested<'a>, verdict: &Verdict<'a>) -> Vec<Forecasts<'a>> {
    (0..tested.question.candidates.len())
        .map(|index| tested.forecasts(index))
        .chain([verdict.chosen.clone()])
        .collect()
}

fn score_table(
    title: &str,
    scores: &[ModelScore],
    entrants: &[Forecasts],
    verdict: &Verdict,
    decimals: usize,
) -> Exhibit {
    let metrics: Vec<_> =
        METRICS.into_iter().filter(|(key, ..)| scores[0].metrics.contains_key(*key)).collect();
    let mut headings = vec!["Model"];
    headings.extend(metrics.iter().map(|metric| metric.1));
    // The tests stand before the lesser scores, which a narrow page scrolls to.
    let tests = 1 + metrics.len().min(LEADING_METRICS);
    headings
        .splice(tests..tests, ["Error less the best guess's", "p against the guess", "p against the choice"]);
    let learned: Vec<usize> = (0..scores.len()).filter(|&index| !scores[index].baseline).collect();
    let against = |other: &Forecasts| {
        let (differences, p): (Vec<Estimate>, Vec<f64>) = learned
            .iter()
            .map(|&index| entrants[index].against(other))
            .map(|contrast| (contrast.difference, contrast.p))
            .unzip();
        (differences, holm(&p))
    };
    let ((differences, guess_p), (_, choice_p)) = (against(&verdict.baseline), against(&verdict.chosen));
    let row = |(index, score): (usize, &ModelScore)| {
        let mut row = vec![score.label.clone()];
        row.extend(metrics.iter().map(|&(key, _, decimals)| ranged(score.metrics[key], decimals)));
        row.splice(
            tests..tests,
            learned.iter().position(|&other| other == index).map_or_else(Default::default, |place| {
                let choice = if index + 1 < scores.len() { p_value(choice_p[place]) } else { String::new() };
                [ranged(differences[place], decimals), p_value(guess_p[place]), choice]
            }),
        );
        row
    };
    Exhibit::table(
        format!("{title} with 95% intervals, and signed-rank tests with Holm's adjustment"),
        &headings,
        scores.iter().enumerate().map(row).collect(),
    )
}

/// MAE ± SD of the errors for each outcome and model, beside the outcome's own best naive guess.
pub(crate) fn by_outcome(tested: Tested) -> Exhibit {
    let candidates = &tested.question.candidates;
    let learned: Vec<usize> = (0..candidates.len()).filter(|&index| !candidates[index].is_naive()).collect();
    let Verdict { chosen, baseline, .. } = tested.verdict();
    let entrants: Vec<Forecasts> =
        learned.iter().map(|&index| tested.forecasts(index)).chain([chosen, baseline]).collect();
    let mut headings = vec!["Outcome"];
    headings.extend(learned.iter().map(|&index| candidates[index].label.as_str()));
    headings.extend([CHOSEN, "Best naive guess", "Choice beats it"]);
    let cell = |forecasts: &Forecasts| {
        let errors: Vec<f32> = forecasts.all.iter().map(|one| one.predicted - one.truth).collect();
        format!("{}\u{a0}±\u{a0}{}", number(forecasts.cost(), 1), number(deviation(&errors), 1))
    };
    let row = |&outcome: &usize| {
        let own: Vec<Forecasts> = entrants.iter().map(|all| all.only(|one| one.outcome == outcome)).collect();
        let [.., chosen, guess] = &own[..] else { return None };
        let is_better = chosen.against(guess).is_better();
        let mut row = vec![guess.cases.outcomes[outcome].about.name.clone()];
        row.extend(own.iter().map(cell));
        row.push(if is_better { "Yes" } else { "No" }.into());
        Some(row)
    };
    let title =
        format!("MAE ± SD for each outcome ({}), by {}", tested.quantity().unit, tested.evaluation.name);
    Exhibit::table(title, &headings, tested.question.outcomes.iter().filter_map(row).collect())
}
