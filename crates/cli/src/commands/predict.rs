use std::path::PathBuf;

use otolab_engine::study::{Bedside, OpenModel, PredictFile, SavePredictions};
use otolab_engine::{Result, Session};
use serde_json::json;

use crate::input::{Input, read};
use crate::output::{print, print_json};
use crate::threads::ask;

#[derive(clap::Args)]
pub struct Arguments {
    /// A model saved by `otolab study --save` or from the page, or `bedside` for the sudden-loss model that Otolab ships
    model: PathBuf,
    /// Print the scores on the file's own outcomes as JSON, in place of the predictions
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let model = if self.model.as_os_str() == "bedside" {
            ask(&Session::default(), Bedside)?.into_bytes()
        } else {
            read(&self.model)?
        };
        let card = ask(&Session::default(), OpenModel(model.clone().into()))?;
        let (session, _) = self.input.open_any_table()?;
        let predicted = ask(&session, PredictFile(model.into()))?;
        if self.json {
            print_json(&json!({
                "study": card.study,
                "simulated": card.simulated,
                "finding": predicted.finding,
                "rows": predicted.rows,
                "patients": predicted.patients,
                "models": predicted.models,
                "notes": predicted.warnings,
            }))?;
        } else {
            print(&ask(&session, SavePredictions { for_excel: false })?.bytes)?;
        }
        eprintln!("{}", predicted.finding);
        predicted.warnings.iter().for_each(|warning| eprintln!("{warning}"));
        eprintln!("{} Otolab is a research and teaching tool, not a medical device.", card.origin);
        Ok(())
    }
}
