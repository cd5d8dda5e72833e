//! A document as one HTML file that needs nothing else, and prints well.

use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};
use otolab_engine::VERSION;
use otolab_engine::data::Overview;
use otolab_engine::words::count;

use crate::{Block, Document, Table, Theme};

const FIGURE_WIDTH: f64 = 680.0;
const STYLE: &str = include_str!("report.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

impl Document {
    /// `data` is the file that the result came from.
    pub fn to_html(&self, data: &Overview) -> String {
        let (title, finding) = (text(&self.title), text(&self.finding));
        let mut html = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title} · Otolab</title>\n<style>\n{STYLE}</style>\n\
             <main>\n<h1>{title}</h1>\n<p class=\"finding\">{finding}</p>\n"
        );
        if data.simulated {
            html += "<p class=\"note\">This cohort is simulated. It holds no real patient.</p>\n";
        }
        html += &format!("<h2>Cohort</h2>\n{}", cohort(data));
        for section in &self.sections {
            html += &format!("<h2>{}</h2>\n", text(&section.heading));
            html.extend(section.blocks.iter().map(block));
        }
        html += &format!("<h2>Methods</h2>\n<p>{}</p>\n<h2>To cite</h2>\n<ol>\n", text(&self.methods));
        html.extend(self.references.iter().map(|reference| format!("<li>{}</li>\n", text(reference))));
        html + &format!(
            "<li>The Otolab contributors. Otolab, version {VERSION}. Software.</li>\n</ol>\n\
             <footer>Otolab is a research and teaching tool, not a medical device.</footer>\n</main>\n</html>\n"
        )
    }
}

fn cohort(data: &Overview) -> String {
    let frequencies: Vec<String> = data.frequencies.iter().map(u32::to_string).collect();
    let with_audiograms = |fact: String| if data.audiograms > 0 { fact } else { String::new() };
    let facts = [
        ("File", data.name.clone()),
        ("SHA-256", data.checksum.clone()),
        ("Sheet", data.sheet.clone().unwrap_or_default()),
        ("Row filter", data.filter.clone()),
        ("Rows", format!("{} of {}", count(data.rows), count(data.file_rows))),
        (
            "Audiograms",
            with_audiograms(format!(
                "{}, of which {} complete",
                count(data.audiograms),
                count(data.complete)
            )),
        ),
        ("Frequencies (Hz)", frequencies.join(", ")),
        ("Otolab version", VERSION.into()),
    ];
    let stated = facts.iter().filter(|(_, value)| !value.is_empty());
    let lines: String =
        stated.map(|(name, value)| format!("<dt>{name}</dt><dd>{}</dd>\n", text(value))).collect();
    format!("<dl>\n{lines}</dl>\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Text(sentence) => format!("<p>{}</p>\n", text(sentence)),
        Block::Note(sentence) => format!("<p class=\"note\">{}</p>\n", text(sentence)),
        Block::Figure(figure) => {
            let (title, svg) = (figure.title(), figure.to_svg(FIGURE_WIDTH, &Theme::LIGHT));
            format!("<figure role=\"img\" aria-label=\"{}\">{svg}</figure>\n", attribute(&title))
        }
        Block::Table { title, table: numbers } => table(title, numbers),
    }
}

fn table(title: &str, table: &Table) -> String {
    let headings: String =
        table.headings.iter().map(|heading| format!("<th>{}</th>", text(heading))).collect();
    let mut html = format!(
        "<div class=\"table\"><table>\n<caption>{}</caption>\n<thead><tr>{headings}</tr></thead>\n",
        text(title)
    );
    for row in &table.rows {
        let cells: String = row.iter().map(|cell| format!("<td>{}</td>", text(&cell.to_string()))).collect();
        html += &format!("<tr>{cells}</tr>\n");
    }
    html + "</table></div>\n"
}
