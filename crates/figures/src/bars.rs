use crate::axis::{self, Bands, Ticks};
use crate::{Align, Category, Cell, Figure, Font, Measure, Rect, Scene, Table, Tint, text};

#[derive(Clone, Debug, PartialEq)]
pub struct Bars {
    pub title: String,
    pub layout: BarLayout,
    /// What the categories are.
    pub heading: String,
    pub measure: Measure,
    /// Further quantities, for the hovers and the table.
    pub details: Vec<Measure>,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BarLayout {
    Vertical,
    /// Vertical bars that touch, each labelled at its lower edge.
    Histogram,
    Horizontal,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub category: Category,
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    pub tint: Tint,
    /// One for each of the chart's details.
    pub details: Vec<f64>,
}

impl Bar {
    pub fn new(category: Category, value: f64) -> Self {
        Self { category, value, interval: None, tint: Tint::Accent, details: Vec::new() }
    }

    fn extent(&self) -> (f64, f64) {
        let (low, high) = self.interval.unwrap_or((0.0, 0.0));
        (low.min(self.value).min(0.0), high.max(self.value).max(0.0))
    }
}

impl Bars {
    fn ticks(&self, count: f64) -> Ticks {
        let ends = self.bars.iter().flat_map(|bar| <[f64; 2]>::from(bar.extent()));
        Ticks::spanning(ends, count, self.measure.decimals)
    }

    fn categories(&self) -> impl Iterator<Item = &Category> {
        self.bars.iter().map(|bar| &bar.category)
    }

    fn value_label(&self, bar: &Bar) -> String {
        text::number(bar.value, self.measure.decimals)
    }

    fn widest_value(&self) -> f64 {
        text::widest(self.bars.iter().map(|bar| self.value_label(bar)))
    }

    fn hover_text(&self, bar: &Bar) -> String {
        let mut text =
            format!("{}\n{}: {}", bar.category.name, self.measure.name, self.measure.show(bar.value));
        if let Some((low, high)) = bar.interval {
            text +=
                &format!(" ({} to {})", text::number(low, self.measure.decimals), self.measure.show(high));
        }
        for (measure, &value) in self.details.iter().zip(&bar.details) {
            text += &format!("\n{}: {}", measure.name, measure.show(value));
        }
        text
    }

    fn draw_vertical(&self, scene: &mut Scene) {
        let theme = scene.theme;
        let ticks = self.ticks(4.0);
        let plot = Rect::new((ticks.margin(), scene.width - 2.0), (axis::HEAD, scene.height - axis::FOOT));
        let scale = ticks.draw_left(scene, plot, &self.measure.heading(), false);
        let bands = Bands::across(plot, self.bars.len());
        let touching = self.layout == BarLayout::Histogram;
        let breadth = if touching { bands.step - 1.0 } else { (bands.step * 0.68).min(56.0) };
        let values_fit = !touching && self.widest_value() + 2.0 <= bands.step;
        for (index, bar) in self.bars.iter().enumerate() {
            let x = bands.centre(index);
            if bar.value.is_finite() && bar.value != 0.0 {
                let rect = Rect::new(bands.span(index, breadth), (scale.at(0.0), scale.at(bar.value)));
                scene.rect(rect, theme.color(bar.tint));
            }
            if let Some((low, high)) = bar.interval {
                scene.whisker((x, scale.at(low)), (x, scale.at(high)), theme.ink);
            }
            if values_fit {
                let at = (x, scale.at(bar.extent().1) - 9.0);
                scene.label(at, &self.value_label(bar), Font::new(theme.ink, Align::Centre));
            }
            scene.hover(Rect::new(bands.edges(index), (plot.top, plot.bottom)), self.hover_text(bar));
        }
        if touching {
            bands.label_starts(scene, plot.bottom + 13.0, self.categories());
        } else {
            bands.label_across(scene, plot.bottom + 13.0, self.categories());
        }
        axis::heading_below(scene, plot, &self.heading);
    }

    fn draw_horizontal(&self, scene: &mut Scene) {
        let theme = scene.theme;
        let left = axis::names_margin(self.categories(), scene.width);
        let right = scene.width - self.widest_value() - axis::PAD;
        let plot = Rect::new((left, right), (axis::ABOVE_ROWS, scene.height - axis::FOOT));
        let scale = self.ticks(plot.width() / 70.0).draw_below(scene, plot, &self.measure.heading());
        let bands = Bands::down(plot, self.bars.len());
        for (index, bar) in self.bars.iter().enumerate() {
            let y = bands.centre(index);
            if bar.value.is_finite() && bar.value != 0.0 {
                let rect = Rect::new((scale.at(0.0), scale.at(bar.value)), bands.span(index, 15.0));
                scene.rect(rect, theme.color(bar.tint));
            }
            if let Some((low, high)) = bar.interval {
                scene.whisker((scale.at(low), y), (scale.at(high), y), theme.ink);
            }
            let at = (scale.at(bar.extent().1) + 5.0, y);
            scene.label(at, &self.value_label(bar), Font::new(theme.ink, Align::Start));
            scene.hover(Rect::new((0.0, scene.width), bands.edges(index)), self.hover_text(bar));
        }
        bands.label_down(scene, plot.left, self.categories());
    }
}

impl Figure for Bars {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn height(&self, width: f64) -> f64 {
        match self.layout {
            BarLayout::Horizontal => axis::height_of_rows(self.bars.len()),
            _ => (width * 0.5).clamp(200.0, 270.0),
        }
    }

    fn draw(&self, scene: &mut Scene) {
        match self.layout {
            BarLayout::Horizontal => self.draw_horizontal(scene),
            _ => self.draw_vertical(scene),
        }
    }

    fn table(&self) -> Table {
        let has_intervals = self.bars.iter().any(|bar| bar.interval.is_some());
        let mut headings = vec![self.heading.clone(), self.measure.heading()];
        if has_intervals {
            headings.extend(["Low", "High"].map(|end| self.measure.with_unit(end)));
        }
        headings.extend(self.details.iter().map(Measure::heading));
        let rows = self.bars.iter().map(|bar| {
            let mut row = vec![Cell::text(&bar.category.name), self.measure.cell(bar.value)];
            if has_intervals {
                let (low, high) = bar.interval.unwrap_or((f64::NAN, f64::NAN));
                row.extend([low, high].map(|end| self.measure.cell(end)));
            }
            row.extend(self.details.iter().zip(&bar.details).map(|(measure, &value)| measure.cell(value)));
            row
        });
        Table { headings, rows: rows.collect() }
    }
}
