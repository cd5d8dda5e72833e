//! Each message names the cause and the remedy.

/// How the message begins for a table whose columns the user may still map by hand.
pub const NO_THRESHOLDS: &str = "No column of hearing thresholds was found";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("The file is empty. Choose a file with a header row and a row for each audiogram.")]
    Empty,
    #[error("The file is not a table. Save it from your spreadsheet program as CSV or XLSX, and open that.")]
    NotATable,
    #[error(
        "The workbook cannot be read: it is cut off, damaged or protected by a password ({0}). \
         Copy it again, or save it from your spreadsheet program as XLSX without a password."
    )]
    DamagedWorkbook(String),
    #[error("The file has more than {} {what}, which is Otolab's limit. Split it, or remove what is not needed.", crate::words::count(*limit as usize))]
    TooLarge { limit: u64, what: &'static str },
    #[error(
        "A quotation mark in row {0} is never closed, so the rows below it run together. Close or remove it."
    )]
    OpenQuote(usize),
    #[error(
        "Row {row} has {cells} cells but the header has {columns}, so its values may be in the wrong columns. \
         Put quotes around text that holds the separator, or give every column a name."
    )]
    LongRow { row: usize, cells: usize, columns: usize },
    #[error(
        "Row {row} (\"{text:.60}\") starts another table below the first, so the rows under it would be misread. \
         Put all rows under one header, with a column for the ear, conduction or stage that tells them apart."
    )]
    StackedTables { row: usize, text: String },
    #[error(
        "The file holds multiple imputations, so every audiogram stands in it several times. \
         Analyse it in R, and open the original or the filled table here."
    )]
    Draws,
    #[error("There is no sheet named \"{name}\". Choose one of: {}.", sheets.join(", "))]
    NoSuchSheet { name: String, sheets: Vec<String> },
    #[error("Row {0} cannot be the header, as it is empty. Choose the row that names the columns.")]
    NoSuchHeader(u32),
    #[error("The file has a header but no rows below it. Add the audiograms, or choose another file.")]
    HeaderOnly,
    #[error(
        "{NO_THRESHOLDS} among {}. Name each after its frequency, such as \
         \"500 Hz\" or \"R AC 1k\", or set the columns' roles on the Data screen.", listed(.0)
    )]
    NoThresholds(Vec<String>),
    #[error(
        "The columns \"{first}\" and \"{second}\" both read as \"{role}\". Rename or remove one, \
         or choose between them on the Data screen."
    )]
    SameRole { first: String, second: String, role: String },
    #[error(
        "Rows {first} and {second} give different thresholds at {frequency} Hz for the same patient and ear. \
         Name the column that tells them apart (patient, ear, visit), or choose on the Data screen which counts."
    )]
    RepeatedThreshold { first: usize, second: usize, frequency: u32 },
    #[error(
        "A table with a row per threshold needs a frequency column and a level column, and no column per \
         frequency. Change the columns' roles on the Data screen."
    )]
    MixedLayout,
    #[error("There is no column named \"{name}\". Did you mean {}?", listed(near))]
    NoSuchColumn { name: String, near: Vec<String> },
    #[error("The filter cannot be read: {0}. Write it like Age >= 18 and Sex = female.")]
    Filter(String),
    #[error("The mapping cannot be used: {0}. Save it again from the Data screen.")]
    Mapping(String),
    #[error("The table cannot be written: {0}. Try the other file format.")]
    Export(String),
}

fn listed(names: &[String]) -> String {
    let shown: Vec<_> = names.iter().take(8).map(|name| format!("\"{name:.40}\"")).collect();
    shown.join(", ") + if names.len() > shown.len() { ", …" } else { "" }
}
