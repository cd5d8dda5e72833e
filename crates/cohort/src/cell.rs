//! The text of one cell, as a number or as a threshold.

use std::ops::RangeInclusive;

/// In dB HL. A number outside is a code or a slip.
pub const LEVELS: RangeInclusive<f32> = -20.0..=130.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    Blank,
    NotTested,
    Level(f32),
    /// Felt, not heard.
    Vibrotactile(f32),
    /// With the highest level tried, if that is stated.
    NoResponse(Option<f32>),
    Unreadable,
}

const MINUS_SIGNS: [char; 4] = ['−', '–', '—', '‐'];

/// The mark that the file does not use is read too, unless it may be setting off thousands.
pub(crate) fn number(text: &str, decimal_comma: bool) -> Option<f64> {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let text = text.trim();
    let foreign = if decimal_comma { '.' } else { ',' };
    if text.split_once(foreign).is_some_and(|(whole, fraction)| fraction.len() == 3 && whole != "0") {
        return None;
    }
    let parsed = text.parse().or_else(|_| text.replace(',', ".").replace(MINUS_SIGNS, "-").parse());
    parsed.ok().filter(|number: &f64| number.is_finite())
}

/// Whether the text is a usual way to say that there is no value.
pub fn is_absent(text: &str) -> bool {
    !text.bytes().any(|byte| byte.is_ascii_digit())
        && matches!(read(text, false), Reading::Blank | Reading::NotTested)
}

/// Whether the text is a usual way to say that nothing was heard.
pub fn is_no_response(text: &str) -> bool {
    matches!(read(text, false), Reading::NoResponse(_))
}

pub(crate) fn read(text: &str, decimal_comma: bool) -> Reading {
    let text = text.trim();
    if text.is_empty() {
        return Reading::Blank;
    }
    // Nearly every threshold is a plain whole number.
    if let Some(level) = text.parse::<i16>().ok().map(f32::from).filter(|level| LEVELS.contains(level)) {
        return Reading::Level(level);
    }
    if let Some(level) = level(text, decimal_comma) {
        return Reading::Level(level);
    }
    // An export guards text such as "-5 dB" with an apostrophe.
    let text = folded(text.trim_start_matches('\''));
    let text = if text.is_ascii() { text } else { text.replace(MINUS_SIGNS, "-") };
    let Some(first) = text.find(|c: char| c.is_ascii_digit()) else { return without_level(&text) };
    let end = text.rfind(|c: char| c.is_ascii_digit()).map_or(first, |last| last + 1);
    let start = text[..first].trim_end_matches(['-', '+', '.', ',']).len();
    let (before, after) = (letters(&text[..start]), letters(&text[end..]));
    let marks = before + &after.replacen("dbhl", "", 1).replacen("db", "", 1).replacen("hl", "", 1);
    // "(5)" and "5-" are negative to some programs, and "45/" is half of a pair.
    let is_signed = text[..start].contains(['-', '(']) || text[end..].trim_start().starts_with(['-', '/']);
    if is_signed && marks.is_empty() {
        return Reading::Unreadable;
    }
    // In "NR-110" the dash is no minus sign.
    let digits =
        if says_no_response(&marks) { text[start..end].trim_start_matches('-') } else { &text[start..end] };
    let Some(level) = level(digits, decimal_comma) else { return Reading::Unreadable };
    match marks.replacen("masked", "m", 1).as_str() {
        "" | "m" | "unm" => Reading::Level(level),
        "vt" | "v" | "vib" | "vibro" | "vibrotactile" | "mvt" | "vtm" => Reading::Vibrotactile(level),
        ">" | ">=" | "≥" | "+" | ">nr" | "nr>" | "+nr" | "nrat" | "nr@" | "noresponseat" => {
            Reading::NoResponse(Some(level))
        }
        mark if says_no_response(mark) => Reading::NoResponse(Some(level)),
        _ => Reading::Unreadable,
    }
}

fn level(text: &str, decimal_comma: bool) -> Option<f32> {
    // "45,50" is two thresholds, and "1e2" a slip where "1.0E+02" is not.
    let listed = !decimal_comma && text.split_once(',').is_some_and(|(_, rest)| rest.len() > 1);
    let bare_exponent = text.split_once(['e', 'E']).is_some_and(|(_, power)| !power.starts_with(['+', '-']));
    if listed || bare_exponent {
        return None;
    }
    number(text, decimal_comma).map(|level| level as f32 + 0.0).filter(|level| LEVELS.contains(level))
}

/// In lower case, with the full-width letters and digits of East Asian keyboards made ordinary.
pub(crate) fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let narrow = |c: char| match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8),
        _ => c,
    };
    text.chars().map(narrow).flat_map(char::to_lowercase).collect()
}

/// Without the spaces and punctuation that people put between words.
fn letters(text: &str) -> String {
    text.chars()
        .filter(|&c| !c.is_whitespace() && !matches!(c, '.' | '/' | '-' | '_' | '(' | ')' | '[' | ']'))
        .collect()
}

fn says_no_response(letters: &str) -> bool {
    matches!(letters, "nr" | "noresponse" | "noresp" | "notheard" | "nrl" | "mnr" | "nrm" | "↓" | "↘" | "↙")
}

fn without_level(text: &str) -> Reading {
    match letters(text).as_str() {
        "" | "na" | "#na" | "<na>" | "nan" | "null" | "nd" | "missing" => Reading::NotTested,
        mark if is_untested(mark) => Reading::NotTested,
        mark if says_no_response(mark) => Reading::NoResponse(None),
        _ => Reading::Unreadable,
    }
}

/// Unlike a dash or `NA`, which say only that their own cell is empty.
pub(crate) fn says_untested(text: &str) -> bool {
    is_untested(&letters(&folded(text)))
}

fn is_untested(letters: &str) -> bool {
    matches!(
        letters,
        "dnt"
            | "nt"
            | "cnt"
            | "nottested"
            | "didnottest"
            | "couldnottest"
            | "notdone"
            | "notmeasured"
            | "couldnotobtain"
    )
}

/// Whether the text is one of the words, in any letter case.
pub fn is_among(text: &str, words: &str) -> bool {
    let text = folded(text.trim());
    words.split(' ').any(|word| word == text)
}

/// With the words for true that Excel writes in other languages.
pub fn says_yes(text: &str) -> bool {
    is_among(text, "1 y yes true t x ja oui si sí wahr vrai verdadero vero verdadeiro waar checked ✓ ✔")
}

pub fn says_no(text: &str) -> bool {
    is_among(text, "0 n no false f nein non falsch faux falso onwaar unchecked")
}
