//! The weighted sum of the outer products of rows, on which every regression here rests.

use std::array::from_fn;

use wide::f64x2;

/// The side of a tile of sums that is kept in registers.
const SIDE: usize = 4;
/// Rows wait until there are this many, so that a tile is read and written once for all of them.
const WAITING_ROWS: usize = 32;

pub struct Products {
    width: usize,
    /// The width, in whole tiles.
    padded: usize,
    rows: Vec<f64>,
    weights: Vec<f64>,
    /// Those on and below the diagonal, row after row.
    tiles: Vec<[[f64x2; SIDE / 2]; SIDE]>,
}

impl Products {
    pub fn new(width: usize) -> Self {
        let across = width.div_ceil(SIDE).max(1);
        Self {
            width,
            padded: across * SIDE,
            rows: vec![0.0; WAITING_ROWS * across * SIDE],
            weights: Vec::with_capacity(WAITING_ROWS),
            tiles: vec![Default::default(); across * (across + 1) / 2],
        }
    }

    /// Adds the row that `write` writes.
    #[inline]
    pub fn add(&mut self, weight: f64, write: impl FnOnce(&mut [f64])) {
        write(&mut self.rows[self.weights.len() * self.padded..][..self.width]);
        self.weights.push(weight);
        if self.weights.len() == WAITING_ROWS {
            self.sum_waiting();
        }
    }

    fn sum_waiting(&mut self) {
        let (fours, across) = (self.rows.as_chunks::<SIDE>().0, self.padded / SIDE);
        let places = (0..across).flat_map(|down| (0..=down).map(move |along| (down, along)));
        for (tile, (down, along)) in self.tiles.iter_mut().zip(places) {
            let mut sums = *tile;
            for (row, &weight) in fours.chunks_exact(across).zip(&self.weights) {
                let weighted: [f64x2; SIDE / 2] =
                    from_fn(|pair| f64x2::from_array(row[along].as_chunks().0[pair]) * weight);
                for (sums, &cell) in sums.iter_mut().zip(&row[down]) {
                    sums.iter_mut().zip(weighted).for_each(|(sum, pair)| *sum += pair * cell);
                }
            }
            *tile = sums;
        }
        self.weights.clear();
    }

    /// The whole symmetric matrix, row after row.
    pub fn finish(mut self) -> Vec<f64> {
        self.sum_waiting();
        let mut matrix = vec![0.0; self.width * self.width];
        for i in 0..self.width {
            let tiles = &self.tiles[i / SIDE * (i / SIDE + 1) / 2..];
            for j in 0..=i {
                let sum = tiles[j / SIDE][i % SIDE][j % SIDE / 2].to_array()[j % 2];
                (matrix[i * self.width + j], matrix[j * self.width + i]) = (sum, sum);
            }
        }
        matrix
    }
}

/// Writes as many of the cells as there are values.
#[inline]
pub fn widen(values: &[f32], cells: &mut [f64]) {
    cells.iter_mut().zip(values).for_each(|(cell, &value)| *cell = f64::from(value));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_shape_gives_the_plain_sums() {
        for (rows, width) in [(0, 3), (1, 1), (31, 4), (32, 5), (70, 13)] {
            let cell = |row: usize, column: usize| ((row * 7 + column * 3) % 11) as f64 - 4.0;
            let mut products = Products::new(width);
            for row in 0..rows {
                products.add(row as f64, |cells| (0..width).for_each(|at| cells[at] = cell(row, at)));
            }
            let plain = |at: usize| {
                (0..rows).map(|row| row as f64 * cell(row, at / width) * cell(row, at % width)).sum::<f64>()
            };
            assert_eq!(products.finish(), Vec::from_iter((0..width * width).map(plain)));
        }
    }
}
