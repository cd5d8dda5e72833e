//! Decision trees grown from histograms, forests and boosting. Missing predictors need no filling.

mod adaboost;
mod bins;
mod boosting;
mod cart;
mod forest;
mod grow;
mod tree;
mod walk;

pub use adaboost::AdaBoost;
pub use bins::Binned;
pub use boosting::{BoostedTrees, Boosting};
pub use cart::Cart;
pub use forest::{AveragedTrees, Features, Forest};
pub use grow::{Grower, Growth, Sums};
pub use tree::{Node, Split, Tree};

/// The most splits on a path of a forest's tree, or of one read from a file. Walks of a tree recurse.
const DEEPEST: usize = 100;
