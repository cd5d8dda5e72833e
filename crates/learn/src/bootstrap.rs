//! Percentile bootstrap intervals of statistics that are worked out from totals.

use std::ops::AddAssign;

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::random::{Generator, generator};
use crate::statistics::Estimate;

const RESAMPLES: usize = 1000;
/// More units are dealt at random into this many groups, whose totals vary just as the units' do.
const MOST_UNITS: usize = 1000;
const PLACE_BITS: u32 = MOST_UNITS.ilog2() + 1;

/// The total over independent units, such as patients, and the totals over resamples of them.
pub struct Bootstrap<T> {
    whole: T,
    resampled: Vec<T>,
}

impl<T: Copy + Default + AddAssign> Bootstrap<T> {
    pub fn of(units: &[T], seed: u64) -> Self {
        let generator = &mut generator(seed);
        let mut groups = vec![T::default(); units.len().min(MOST_UNITS)];
        for (&unit, group) in units.iter().zip(deal(units.len(), generator)) {
            groups[group] += unit;
        }
        let total = |places: &[usize]| {
            // Four sums side by side need not wait for each other.
            let ([mut a, mut b, mut c, mut d], (fours, rest)) = ([T::default(); 4], places.as_chunks::<4>());
            for four in fours {
                a += groups[four[0]];
                b += groups[four[1]];
                c += groups[four[2]];
                d += groups[four[3]];
            }
            rest.iter().map(|&place| groups[place]).chain([b, c, d]).for_each(|part| a += part);
            a
        };
        let mut places: Vec<usize> = (0..groups.len()).collect();
        let whole = total(&places);
        let resample = |_| {
            redraw(&mut places, generator);
            total(&places)
        };
        Self { whole, resampled: (0..RESAMPLES).map(resample).collect() }
    }

    /// Resamples on which the statistic is NaN are left out.
    pub fn estimate(&self, confidence: f64, statistic: impl Fn(&T) -> f64) -> Estimate {
        percentiles(statistic(&self.whole), self.resampled.iter().map(statistic).collect(), confidence)
    }
}

/// The group of each unit.
fn deal(units: usize, generator: &mut Generator) -> Vec<usize> {
    let mut groups: Vec<usize> = (0..units).map(|unit| unit % MOST_UNITS).collect();
    if units > MOST_UNITS {
        groups.shuffle(generator);
    }
    groups
}

/// One random number gives four places: it is read as a fraction, and they are its first digits in base `count`.
fn redraw(places: &mut [usize], generator: &mut Generator) {
    let count = places.len() as u64;
    for four in places.chunks_mut(4) {
        let mut fraction = generator.random::<u64>() >> PLACE_BITS;
        for place in four {
            fraction *= count;
            *place = (fraction >> (64 - PLACE_BITS)) as usize;
            fraction &= u64::MAX >> PLACE_BITS;
        }
    }
}

fn percentiles(mean: f64, mut values: Vec<f64>, confidence: f64) -> Estimate {
    values.retain(|value| !value.is_nan());
    values.sort_unstable_by(f64::total_cmp);
    let at =
        |share: f64| values.get((share * (values.len() as f64 - 1.0)).round() as usize).map_or(mean, |&x| x);
    Estimate { mean, low: at(0.5 - confidence / 2.0), high: at(0.5 + confidence / 2.0) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::Total;

    #[test]
    fn neighbouring_places_are_uniform_and_independent() {
        let (mut places, mut generator, mut pairs) = ([0; 7], generator(1), [[[0_u32; 7]; 7]; 6]);
        for _ in 0..49_000 {
            redraw(&mut places, &mut generator);
            places.windows(2).zip(&mut pairs).for_each(|(pair, counts)| counts[pair[0]][pair[1]] += 1);
        }
        assert!(
            pairs.as_flattened().as_flattened().iter().all(|count| count.abs_diff(1000) < 130),
            "{pairs:?}"
        );
    }

    #[test]
    fn many_sorted_units_keep_the_width_of_students_interval() {
        let values: Vec<f64> = (0..25_500).map(|unit| f64::from(unit * unit) / 1e6).collect();
        let student = Estimate::of_mean(&values, 0.95);
        for seed in 0..5 {
            let units: Vec<_> = values.iter().map(|&value| Total { sum: value, count: 1.0 }).collect();
            let found = Bootstrap::of(&units, seed).estimate(0.95, Total::mean);
            assert!((found.mean - student.mean).abs() < 1e-9);
            assert!(
                ((found.high - found.low) / (student.high - student.low) - 1.0).abs() < 0.12,
                "{found:?}"
            );
        }
    }
}
