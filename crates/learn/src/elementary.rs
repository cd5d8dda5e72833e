//! Functions to about seven digits, in plain arithmetic that the compiler can vectorise and that gives
//! the same bits on every platform.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Held between 2⁻⁴⁰ and 2⁴⁰.
#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    // Adding this leaves the nearest whole number in the lowest bits of a float.
    const ROUNDER: f32 = 12_582_912.0;
    let power = (x * LOG2_E).clamp(-40.0, 40.0);
    let rounded = power + ROUNDER;
    let rest = (power - (rounded - ROUNDER)) * LN_2;
    let series = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let fraction = series.iter().fold(1.0 / 720.0, |sum, term| sum * rest + term);
    fraction * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// Of a positive, normal number.
#[inline(always)]
pub(crate) fn ln(x: f32) -> f32 {
    // Taking out this power of two leaves a fraction within a factor of √2 of 1.
    let power = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()).cast_signed() >> 23;
    let fraction = f32::from_bits(x.to_bits().wrapping_sub((power << 23).cast_unsigned()));
    let ratio = (fraction - 1.0) / (fraction + 1.0);
    let series = [2.0 / 5.0, 2.0 / 3.0, 2.0].iter().fold(2.0 / 7.0, |sum, term| sum * (ratio * ratio) + term);
    power as f32 * LN_2 + ratio * series
}

#[inline(always)]
pub fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_the_exact_functions() {
        for x in (-2500..2500).map(|step| step as f32 / 100.0) {
            let exact = 1.0 / (1.0 + libm::exp(-f64::from(x)));
            assert!((f64::from(logistic(x)) / exact - 1.0).abs() < 3e-6, "{x}");
            let power = libm::expf(3.0 * x);
            assert!((ln(power) - libm::logf(power)).abs() < 3e-7 * (1.0 + 3.0 * x.abs()), "{power}");
        }
        assert!(logistic(-1e30) < 1e-12 && logistic(1e30) == 1.0);
    }
}
