//! The parts of a neural network, and the multilayer perceptron that is built from them.
//!
//! Matrices are slices, row after row; a batch has one example per row.

mod adam;
mod dense;
mod mlp;
mod perceptron;
mod product;
mod residual;

pub use adam::Adam;
pub use dense::Dense;
pub use mlp::{Mlp, MlpModel};
pub use perceptron::{Perceptron, Trainer};
pub use product::{multiply, multiply_transposed};
pub use residual::{Residual, ResidualTrainer};
