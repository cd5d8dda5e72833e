//! Path-dependent TreeSHAP in one walk of the tree.
//!
//! A feature's Shapley value is the integral over `t` of its effect when every other feature is known with
//! chance `t`. That is a polynomial, so Gauss's rule on 12 points is exact for paths of up to 24 different
//! features, and all but exact beyond.

use std::array::from_fn;

use wide::f32x4;

use super::Explanation;
use crate::trees::{Split, Tree};

/// The positive half of the Gauss-Legendre rule on -1 to 1: each point and its weight.
const RULE: [(f32, f32); 6] = [
    (0.125_233_41, 0.249_147_04),
    (0.367_831_5, 0.233_492_54),
    (0.587_317_94, 0.203_167_42),
    (0.769_902_65, 0.160_078_33),
    (0.904_117_2, 0.106_939_32),
    (0.981_560_65, 0.047_175_337),
];

/// A polynomial's values at the rule's points.
type Curve = [f32x4; 3];

fn curve(at: impl Fn(f32, f32) -> f32) -> Curve {
    let value = |i: usize| {
        at(0.5 + RULE[i / 2].0 * if i.is_multiple_of(2) { 0.5 } else { -0.5 }, RULE[i / 2].1 / 2.0)
    };
    from_fn(|four| f32x4::from_array(from_fn(|lane| value(4 * four + lane))))
}

#[inline(always)]
fn each(four: impl Fn(usize) -> f32x4) -> Curve {
    [four(0), four(1), four(2)]
}

/// What the splits so far on one feature let through.
#[derive(Clone, Copy)]
struct Passage {
    /// The share of training rows.
    unknown: f32,
    /// Whether the row being explained passes.
    known: bool,
    /// The inverse of the chance of passing, at each `t`.
    inverse: Curve,
}

struct Walk<'a> {
    row: &'a [f32],
    points: Curve,
    /// The effect of a feature by which the row does not pass: -1 / (1 - `t`).
    barred: Curve,
    passages: Vec<Passage>,
    base: f64,
    values: Vec<f64>,
}

/// Explains `scale` times the sum of the trees.
pub(super) fn explain(trees: &[Tree], row: &[f32], scale: f64) -> Explanation {
    let mut walk = Walk {
        row,
        points: curve(|t, _| t),
        barred: curve(|t, _| -1.0 / (1.0 - t)),
        passages: vec![Passage { unknown: 1.0, known: true, inverse: [f32x4::ONE; 3] }; row.len()],
        base: 0.0,
        values: vec![0.0; row.len()],
    };
    let weights = curve(|_, weight| weight);
    for tree in trees {
        walk.visit(tree, 0, 1.0, weights);
    }
    let values = walk.values.iter().map(|value| (scale * value) as f32).collect();
    Explanation { base: (scale * walk.base) as f32, values }
}

impl Walk<'_> {
    /// Returns the sum, over the leaves below, of each one's value times its chance of being reached.
    #[inline(always)]
    fn visit(&mut self, tree: &Tree, index: usize, share: f32, reach: Curve) -> Curve {
        let node = &tree.nodes[index];
        let Some(split) = &node.split else {
            self.base += f64::from(share * node.value);
            return each(|i| reach[i] * node.value);
        };
        self.visit_children(tree, split, share, &reach)
    }

    fn visit_children(&mut self, tree: &Tree, split: &Split, share: f32, reach: &Curve) -> Curve {
        let (before, taken) = (self.passages[split.feature], split.child(self.row));
        let (other, cover) = (2 * split.left + 1 - taken, |child: usize| tree.nodes[child].cover.max(1e-6));
        let [taken_part, other_part] =
            [taken, other].map(|child| cover(child) / (cover(taken) + cover(other)));
        if !before.known {
            // An earlier split on this feature has barred the row, so this one has no effect of its own.
            let first = self.visit(tree, taken, share * taken_part, each(|i| reach[i] * taken_part));
            let second = self.visit(tree, other, share * other_part, each(|i| reach[i] * other_part));
            return each(|i| first[i] + second[i]);
        }
        let (points, unsplit) = (self.points, each(|i| reach[i] * before.inverse[i]));
        let unknown = before.unknown * taken_part;
        let chance = each(|i| points[i] * (1.0 - unknown) + unknown);
        let inverse = each(|i| f32x4::ONE / chance[i]);
        self.passages[split.feature] = Passage { unknown, known: true, inverse };
        let passed = self.visit(tree, taken, share * taken_part, each(|i| unsplit[i] * chance[i]));

        self.passages[split.feature].known = false;
        let chance = each(|i| (1.0 - points[i]) * (before.unknown * other_part));
        let barred = self.visit(tree, other, share * other_part, each(|i| unsplit[i] * chance[i]));
        self.passages[split.feature] = before;

        // An earlier split on this feature will be credited with these leaves too, so take that back.
        let total = each(|i| passed[i] + barred[i]);
        let [a, b, c] = each(|i| {
            passed[i] * inverse[i] * (1.0 - unknown) + barred[i] * self.barred[i]
                - total[i] * before.inverse[i] * (1.0 - before.unknown)
        });
        let [a, b, c, d] = (a + b + c).to_array();
        self.values[split.feature] += f64::from((a + b) + (c + d));
        total
    }
}
