//! A masked retest in a row of its own. Its thresholds replace the unmasked ones, which may be the other ear's.

use crate::columns::is_made_of;
use crate::sheet::Sheet;
use crate::{Role, cell};

/// For each row, whether it says that it was masked. Empty if none does.
pub(crate) fn masked_rows(sheet: &Sheet) -> Vec<bool> {
    let mut masked = Vec::new();
    for (column, described) in sheet.columns.iter().enumerate() {
        let is_flag =
            !described.role.is_threshold() && is_made_of(&described.name, "masked masking", "is used");
        if !is_flag && !matches!(described.role, Role::Ear | Role::Conduction | Role::Test) {
            continue;
        }
        let says_masked = |&row: &usize| {
            let text = sheet.text(row, column);
            let words = text.split(|c: char| !c.is_alphabetic());
            let has = |wanted: &str| words.clone().any(|word| word.eq_ignore_ascii_case(wanted));
            is_flag && cell::says_yes(text) || has("masked") && !has("not") && !has("non")
        };
        for row in (0..sheet.rows.len()).filter(says_masked) {
            masked.resize(sheet.rows.len(), false);
            masked[row] = true;
        }
    }
    masked
}
