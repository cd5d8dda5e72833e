//! Otolab's charts, each written once over any plotters back end.
//!
//! A [`Figure`] lays itself out on a [`Scene`], in CSS pixels, with the help of [`axis`] and [`legend`].
//! The scene is then painted on a back end, at any pixel density.

mod audiogram;
pub mod axis;
mod bars;
pub mod benchmark;
mod boxes;
mod document;
pub mod explore;
mod figure;
mod heat_map;
pub mod imputation;
pub mod legend;
mod lines;
mod paint;
mod report;
mod scene;
pub mod study;
mod symbol;
mod table;
pub mod text;
mod theme;

pub use audiogram::{Audiogram, GradedAudiogram, GuessedAudiogram};
pub use axis::Category;
pub use bars::{Bar, BarLayout, Bars};
pub use boxes::{BoxPlot, Rising, Spread};
pub use document::{Block, Document, Section};
pub use figure::Figure;
pub use heat_map::HeatMap;
pub use lines::{Line, LinePoint, Lines};
pub use scene::{Align, Font, Hover, Position, Rect, Scene};
pub use symbol::Symbol;
pub use table::{Cell, Measure, Table};
pub use theme::{Theme, Tint};
