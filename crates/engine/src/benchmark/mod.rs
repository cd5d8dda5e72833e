//! Which method fills the open file's gaps best, and how many gaps it can fill safely.

mod report;
mod scope;
mod settings;
mod tally;
mod verdict;

use std::time::Duration;

use otolab_impute::Method;
use otolab_impute::benchmark::{Outcome, Protocol, Sample, Trial};
use otolab_impute::gaps::Distribution;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::job::{Runner, Stage};
use crate::weights::why_left_out;
use crate::{Dataset, Error, Request, Result, Session};
pub use report::{Benchmarked, Report, Score, Tuned, method_label};
pub use scope::{Scope, Survey};
pub use settings::{Benchmark, PAPER_SIZES, Preset};
use tally::Tally;
pub use verdict::{Agreement, Safety, Verdict};

/// The page draws each preview whole, on cores that the workers are using.
const PREVIEW_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone, Serialize, Deserialize)]
pub struct TrialStage {
    sample: Sample,
    protocol: Protocol,
}

/// A trial's outcome, and the seconds that it took.
type Timed = (Outcome, f64);

impl Stage for TrialStage {
    const LABEL: &'static str = "Hiding thresholds and filling them in";
    type Task = Trial;
    type Output = Timed;

    fn run(&self, trial: Trial) -> Result<Timed> {
        let start = Instant::now();
        Ok((self.protocol.run(&self.sample, &trial)?, start.elapsed().as_secs_f64()))
    }
}

/// The settings, checked and fitted to the open file.
struct Plan {
    settings: Benchmark,
    scope: Scope,
    stage: TrialStage,
    methods: Vec<Method>,
    /// Those of the sizes that the file can supply.
    sizes: Vec<usize>,
}

impl Plan {
    fn new(settings: Benchmark, dataset: &Dataset) -> Result<Self> {
        settings.check()?;
        let named = settings.methods.iter().map(|name| Ok(name.parse()?)).collect::<Result<Vec<Method>>>()?;
        let (scope, sample) = Scope::of(dataset, settings.frequencies.as_deref())?;
        let seed = settings.seed.into();
        let sample = Some(sample.at_most(settings.preset.most_complete(), seed))
            .filter(Sample::is_enough)
            .unwrap_or(sample);
        let width = sample.frequencies.len();
        let gap_counts = ascending(settings.gap_counts.clone().unwrap_or_else(|| (1..width).collect()));
        if let Some(gaps) = gap_counts.iter().find(|gaps| !(1..width).contains(gaps)) {
            let most = width - 1;
            return Err(Error::Input(format!(
                "{gaps} of {width} frequencies cannot be hidden. Ask for 1 to {most}."
            )));
        }
        let complete = sample.complete_counts().0;
        let sizes = ascending(settings.sizes.iter().copied().filter(|&size| size <= complete).collect());
        let (outer_folds, inner_folds) = settings.preset.folds();
        let distributions =
            Distribution::ALL.into_iter().filter(|one| settings.distributions.contains(one)).collect();
        let protocol = Protocol { outer_folds, inner_folds, distributions, gap_counts, seed };
        let fair = |method: &Method| !(scope.is_training_data && method.uses_weights());
        let methods: Vec<_> =
            Method::all().into_iter().filter(|one| named.contains(one) && fair(one)).collect();
        if methods.is_empty() {
            return Err(Error::Input(format!("{} Choose another method.", why_left_out())));
        }
        Ok(Self { settings, scope, stage: TrialStage { sample, protocol }, methods, sizes })
    }

    /// One simulation's trials: every method on each fold, for the whole sample and then for each size.
    fn trials(&self, simulation: usize) -> Vec<Trial> {
        let mut trials = Vec::new();
        for size in std::iter::once(None).chain(self.sizes.iter().copied().map(Some)) {
            for fold in 0..self.stage.protocol.outer_folds {
                trials.extend(self.methods.iter().map(|method| Trial {
                    method: method.clone(),
                    simulation,
                    fold,
                    size,
                }));
            }
        }
        trials
    }
}

fn ascending(mut numbers: Vec<usize>) -> Vec<usize> {
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

impl Request for Benchmark {
    type Reply = Benchmarked;

    /// Cancelling keeps the simulations that have finished.
    async fn serve(self, session: &Session, runner: &impl Runner) -> Result<Benchmarked> {
        let dataset = session.dataset()?;
        let plan = Plan::new(self, &dataset)?;
        let trials: Vec<Trial> =
            (0..plan.settings.simulations()).flat_map(|simulation| plan.trials(simulation)).collect();
        let per_simulation = trials.len() / plan.settings.simulations();
        let mut tally = Tally::new(&plan);
        let mut waiting: Vec<Option<Timed>> = vec![None; trials.len()];
        // Outcomes are counted in the order of their trials, whichever worker ends first.
        let (mut next, mut current, mut previewed) = (0, Vec::new(), None::<Instant>);
        let finished = |index: usize, output| {
            waiting[index] = Some(output);
            while let Some(output) = waiting.get_mut(next).and_then(Option::take) {
                next += 1;
                current.push(output);
                if current.len() == per_simulation {
                    tally.add_simulation(&std::mem::take(&mut current));
                    runner.publish(|| tally.report(&dataset));
                } else if next < per_simulation
                    && next.is_multiple_of(plan.methods.len())
                    && previewed.is_none_or(|at| at.elapsed() >= PREVIEW_PAUSE)
                {
                    previewed = Some(Instant::now());
                    runner.publish(|| Tally::new(&plan).preview(&current, &dataset));
                }
            }
        };
        match runner.stream(plan.stage.clone(), trials, finished).await {
            Err(Error::Cancelled) if next >= per_simulation => Ok(tally.report(&dataset)),
            ended => ended.map(|()| tally.report(&dataset)),
        }
    }
}
