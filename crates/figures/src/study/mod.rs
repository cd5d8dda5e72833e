//! A study's exhibits as figures and tables.

mod plot;
mod swarm;

use otolab_cohort::Stage;
use otolab_engine::audiogram::{Point, PointKind, Trace};
use otolab_engine::study::Report;
use otolab_engine::study::exhibit::{self, Axes, Exhibit, Part};

use crate::{
    Audiogram, Bar, BarLayout, Bars, Block, BoxPlot, Category, Cell, Document, Measure, Rising, Section,
    Spread, Table, Tint,
};
use plot::Plot;
use swarm::Swarm;

pub fn document(report: &Report) -> Document {
    let about = report.settings.study.about();
    Document {
        title: format!("{} study", about.title),
        finding: report.finding.clone(),
        sections: sections(&report.parts),
        methods: report.methods.clone(),
        references: about.references.to_vec(),
    }
}

pub fn sections(parts: &[Part]) -> Vec<Section> {
    parts
        .iter()
        .map(|part| Section::new(&part.heading, part.exhibits.iter().cloned().map(block).collect()))
        .collect()
}

fn block(exhibit: Exhibit) -> Block {
    let tint = |muted| if muted { Tint::Muted } else { Tint::Accent };
    match exhibit {
        Exhibit::Text(text) => Block::Text(text),
        Exhibit::Note(text) => Block::Note(text),
        Exhibit::Table { title, headings, rows } => {
            let rows = rows.into_iter().map(|row| row.into_iter().map(Cell::Text).collect()).collect();
            Block::table(title, Table { headings, rows })
        }
        Exhibit::Bars { axes, horizontal, bars } => {
            let bar = |bar: exhibit::Bar| Bar {
                interval: bar.interval,
                tint: tint(bar.muted),
                ..Bar::new(Category::new(bar.name), bar.value)
            };
            Block::figure(Bars {
                layout: if horizontal { BarLayout::Horizontal } else { BarLayout::Vertical },
                measure: measure(&axes),
                title: axes.title,
                heading: axes.across,
                details: Vec::new(),
                bars: bars.into_iter().map(bar).collect(),
            })
        }
        Exhibit::Boxes { axes, horizontal, boxes } => {
            let spread = |spread: exhibit::Spread| Spread {
                category: Category::new(spread.name),
                count: spread.count,
                marks: spread.marks.map(f64::from),
                tint: tint(spread.muted),
            };
            Block::figure(BoxPlot {
                measure: measure(&axes),
                title: axes.title,
                heading: axes.across,
                whiskers: ["5th percentile", "95th percentile"],
                rising: if horizontal { Rising::Right } else { Rising::Up },
                boxes: boxes.into_iter().map(spread).collect(),
            })
        }
        Exhibit::Lines { axes, lines } => Block::figure(Plot { axes, lines }),
        Exhibit::Swarm { axes, rows } => Block::figure(Swarm { axes, rows }),
        Exhibit::Audiogram { title, ear, curves } => {
            let trace = |curve: exhibit::Curve| {
                let is_predicted = curve.levels.iter().any(|level| level.interval.is_some());
                let (stage, kind) = if is_predicted {
                    (Stage::Post, PointKind::Filled)
                } else {
                    (Stage::Pre, PointKind::Measured)
                };
                let point = |exhibit::Level { frequency, level, interval }| Point {
                    frequency,
                    level,
                    kind,
                    interval,
                };
                Trace {
                    ear,
                    conduction: curve.conduction,
                    stage: Some(stage),
                    points: curve.levels.into_iter().map(point).collect(),
                }
            };
            Block::figure(Audiogram {
                estimated: "Predicted",
                ..Audiogram::new(title, curves.into_iter().map(trace).collect())
            })
        }
    }
}

fn measure(axes: &Axes) -> Measure {
    Measure::new(&axes.measure, "", axes.decimals)
}
