//! Sends several rows down a tree side by side and without branching, which keeps the processor busy.

use super::Tree;

const ABREAST: usize = 8;

/// A node. At a leaf, every row stays where it is.
#[derive(Clone, Copy)]
struct Step {
    threshold: f32,
    feature: u32,
    left: u32,
    missing_right: bool,
}

/// For each row, `base` plus what each tree predicts.
pub(super) fn sum_of_trees(trees: &[Tree], base: f32, rows: &[&[f32]]) -> Vec<f32> {
    let (mut sums, mut steps) = (vec![base; rows.len()], Vec::new());
    let (groups, rest) = rows.as_chunks::<ABREAST>();
    // Tree by tree, so that each stays in the cache for all the rows.
    for tree in trees {
        let (grouped, single) = sums.as_chunks_mut::<ABREAST>();
        single.iter_mut().zip(rest).for_each(|(sum, row)| *sum += tree.predict(row));
        if groups.is_empty() {
            continue;
        }
        steps.clear();
        steps.extend((0..).zip(&tree.nodes).map(|(index, node)| match node.split {
            Some(split) => Step {
                threshold: split.threshold,
                feature: split.feature as u32,
                left: split.left as u32,
                missing_right: !split.missing_left,
            },
            None => Step { threshold: f32::INFINITY, feature: 0, left: index, missing_right: false },
        }));
        for (sums, rows) in grouped.iter_mut().zip(groups) {
            sums.iter_mut()
                .zip(leaves(&steps, rows))
                .for_each(|(sum, leaf)| *sum += tree.nodes[leaf as usize].value);
        }
    }
    sums
}

fn leaves(steps: &[Step], rows: &[&[f32]; ABREAST]) -> [u32; ABREAST] {
    let (mut places, mut moving) = ([0; ABREAST], steps.len() > 1);
    while moving {
        let before = places;
        for (place, row) in places.iter_mut().zip(rows) {
            let step = steps[*place as usize];
            let value = row[step.feature as usize];
            *place = step.left + u32::from((value > step.threshold) | (value.is_nan() & step.missing_right));
        }
        moving = places != before;
    }
    places
}
