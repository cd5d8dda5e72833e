//! The grammar of a name: a frequency, an ear, a conduction, a stage and a visit, in any order.

use super::words::{self, MONTH_DAYS, Word};
use super::{FREQUENCIES, STANDARD_FREQUENCIES};
use crate::{Ear, Series, Stage, cell, visits};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Name {
    pub series: Series,
    pub frequency: Option<u32>,
    /// A frequency only among others like it: the 2 of `R2`, or the 500 of `PTA 500`.
    pub doubtful: bool,
    pub has_unit: bool,
    pub says_frequency: bool,
    pub says_level: bool,
    /// "Pre" or "before", and not a mere "baseline".
    pub says_before: bool,
    pub other_test: bool,
    /// There are words or numbers that the grammar has no place for.
    pub unknown: bool,
    pub nhanes: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Word(Word),
    /// Digits, with at most one `.` for whatever mark was used.
    Number(String),
}

impl Name {
    pub fn parse(text: &str) -> Self {
        if text.len() > 120 {
            return Self { unknown: true, ..Self::default() };
        }
        let text = cell::folded(visits::without_arm(text.trim()));
        if let Some(name) = nhanes(&text) {
            return name;
        }
        // A header that is a number may have been saved as 5.00E+02.
        let plain = text.contains("e+").then(|| text.replace(',', ".").parse::<f64>().ok()).flatten();
        let text = plain.map_or(text, |number| number.to_string());
        let (tokens, mut name) = (tokens(&text), Self::default());
        let mut rest = tokens.as_slice();
        while !rest.is_empty() {
            rest = &rest[name.take(rest)..];
        }
        name
    }

    pub fn is_clean(&self) -> bool {
        !self.unknown && !self.other_test
    }

    /// Reads one phrase, and returns how many tokens it had.
    fn take(&mut self, tokens: &[Token]) -> usize {
        use Token::{Number as N, Word as W};
        let small = |digits: &str| digits.parse::<u32>().ok().filter(|&number| number < 100);
        match tokens {
            [N(whole), W(Word::Kilo), N(half), ..] if half == "5" => {
                self.set_frequency(kilohertz(&format!("{whole}.5")), true);
                3
            }
            [N(digits), W(Word::Kilo), ..] => {
                self.set_frequency(kilohertz(digits), true);
                2
            }
            [N(digits), W(Word::Hertz), ..] => {
                self.set_frequency(hertz(digits), true);
                2
            }
            [W(Word::Visit), N(digits), after @ ..]
                if small(digits).is_some() && !matches!(after.first(), Some(W(Word::Kilo))) =>
            {
                self.unknown |= !set(&mut self.series.visit, small(digits));
                2
            }
            [N(digits), W(Word::Days(days)), ..] if small(digits).is_some() => {
                self.set_time(small(digits), *days)
            }
            [W(Word::Days(days)), N(digits), after @ ..]
                if small(digits).is_some() && !matches!(after.first(), Some(W(Word::Kilo))) =>
            {
                self.set_time(small(digits), *days)
            }
            [W(stage @ Word::Stage(_)), W(Word::Implant), ..] => {
                self.note(*stage);
                2
            }
            [W(Word::Without), W(Word::OtherTest | Word::Implant), ..] => 2,
            [W(Word::Without), W(Word::Filler), W(Word::OtherTest), ..] => 3,
            [N(digits), ..] => {
                let standard = |frequency: &u32| STANDARD_FREQUENCIES.contains(frequency);
                let in_hertz = hertz(digits).filter(standard);
                self.doubtful |= in_hertz.is_none();
                self.set_frequency(in_hertz.or(kilohertz(digits).filter(standard)), false);
                1
            }
            [W(word), ..] => {
                self.note(*word);
                1
            }
            [] => 0,
        }
    }

    /// The visit's number is the month that the time falls in.
    fn set_time(&mut self, count: Option<u32>, days: u32) -> usize {
        self.unknown |= !set(&mut self.series.visit, count.map(|count| (count * days).div_ceil(MONTH_DAYS)));
        2
    }

    fn set_frequency(&mut self, frequency: Option<u32>, has_unit: bool) {
        self.unknown |= frequency.is_none() || self.frequency.is_some();
        self.frequency = self.frequency.or(frequency);
        self.has_unit |= has_unit;
    }

    fn note(&mut self, word: Word) {
        match word {
            Word::Ear(ear) => self.unknown |= !set(&mut self.series.ear, Some(ear)),
            Word::Conduction(path) => self.unknown |= !set(&mut self.series.conduction, Some(path)),
            Word::Stage(stage) => {
                self.unknown |= !set(&mut self.series.stage, Some(stage));
                self.says_before |= stage == Stage::Pre;
            }
            Word::Baseline => self.unknown |= !set(&mut self.series.stage, Some(Stage::Pre)),
            Word::Hertz | Word::Kilo | Word::Frequency => self.says_frequency = true,
            Word::Level => self.says_level = true,
            Word::Pta => self.doubtful = true,
            Word::OtherTest | Word::Implant => self.other_test = true,
            Word::Days(_) | Word::Without | Word::Unknown => self.unknown = true,
            Word::Visit | Word::Filler => {}
        }
    }
}

/// False where the slot already held something else.
fn set<T: PartialEq + Copy>(slot: &mut Option<T>, value: Option<T>) -> bool {
    *slot = slot.or(value);
    *slot == value
}

fn in_range(hertz: f64) -> Option<u32> {
    Some(hertz.round() as u32)
        .filter(|whole| FREQUENCIES.contains(whole) && (f64::from(*whole) - hertz).abs() < 1e-6)
}

fn hertz(digits: &str) -> Option<u32> {
    match digits.split_once('.') {
        Some((whole, thousandths)) if thousandths.len() == 3 && whole != "0" => {
            in_range(format!("{whole}{thousandths}").parse().ok()?)
        }
        _ => in_range(digits.parse().ok()?),
    }
}

fn kilohertz(digits: &str) -> Option<u32> {
    // Names that may hold no punctuation write 0.5 as 05.
    let value: f64 = match digits {
        "0125" | "025" | "05" | "075" => format!("0.{}", &digits[1..]).parse().ok()?,
        _ => digits.parse().ok()?,
    };
    in_range(value * 1000.0)
}

/// The frequency in a cell of a frequency column: `500`, `500 Hz`, `0.5` or `0,5 kHz`.
pub(crate) fn frequency_of(text: &str) -> Option<u32> {
    let is_plain = |name: &Name| name.is_clean() && name.series == Series::default();
    text.trim()
        .parse()
        .ok()
        .and_then(in_range)
        .or_else(|| Some(Name::parse(text)).filter(is_plain)?.frequency)
}

/// `AUXU500R` and `AUXU1K1L` are thresholds. `AUXU1K2L` is a retest, and so is any `AUXR`.
fn nhanes(text: &str) -> Option<Name> {
    let rest = text.strip_prefix("auxu").or(text.strip_prefix("auxr"))?;
    let (code, ear) = match rest.strip_suffix('r') {
        Some(code) => (code, Ear::Right),
        None => (rest.strip_suffix('l')?, Ear::Left),
    };
    let frequency = match code.split_once('k') {
        Some((thousands, "" | "1" | "2")) => kilohertz(thousands)?,
        _ => hertz(code).or(kilohertz(code))?,
    };
    Some(Name {
        series: Series { ear: Some(ear), ..Series::default() },
        frequency: Some(frequency),
        has_unit: true,
        other_test: text.starts_with("auxr") || code.ends_with("k2"),
        nhanes: true,
        ..Name::default()
    })
}

fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if first.is_ascii_digit() {
            let counts_visits = match tokens[..] {
                [.., Token::Number(_), Token::Word(Word::Days(_))] => false,
                _ => matches!(tokens.last(), Some(Token::Word(Word::Visit | Word::Days(_)))),
            };
            let (digits, length) = number(&text[..at], rest, counts_visits);
            tokens.push(Token::Number(digits));
            at += length;
        } else if first == 'k'
            && matches!(tokens.last(), Some(Token::Number(digits)) if kilohertz(digits).is_some())
        {
            // "1kL" is the left ear, where "500KL" is the German for bone.
            tokens.push(Token::Word(Word::Kilo));
            at += 1;
        } else if first.is_alphanumeric() {
            let length =
                rest.find(|c: char| !c.is_alphanumeric() || c.is_ascii_digit()).unwrap_or(rest.len());
            tokens.extend(words::split(&rest[..length]).into_iter().map(Token::Word));
            at += length;
        } else {
            if "%Δδ∆±".contains(first) {
                tokens.push(Token::Word(Word::Unknown));
            }
            at += first.len_utf8();
        }
    }
    tokens
}

/// The number that `rest` starts with, and its length there.
fn number(before: &str, rest: &str, counts_visits: bool) -> (String, usize) {
    let digits = |text: &str| text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    let (whole, after) = rest.split_at(digits(rest));
    let fraction_of_a_kilohertz = |part: &str| matches!(part, "125" | "25" | "5" | "75");
    let mut following = after.chars();
    if let Some(mark) = following.next() {
        let part = &following.as_str()[..digits(following.as_str())];
        let joins = match (mark, whole, part) {
            (_, _, "") => false,
            // In "v1.500" and "visit 1 500" the mark sets two numbers apart.
            _ if counts_visits && whole != "0" && part.len() > 2 => false,
            ('.' | ',', ..) => true,
            (' ' | '\u{a0}' | '\u{202f}', "1" | "12", "500") => true,
            ('_' | 'p' | ' ' | '-' | '\u{a0}' | '\u{202f}', ..) => {
                part == "000" || whole == "0" && fraction_of_a_kilohertz(part) || (whole, part) == ("1", "5")
            }
            _ => false,
        };
        if joins {
            return (format!("{whole}.{part}"), whole.len() + mark.len_utf8() + part.len());
        }
    }
    // ".5k" is half a kilohertz, but "ac.500" and "ac.125" are in hertz.
    let in_kilohertz = whole != "125" || after.trim_start().starts_with('k');
    let after_point = before.ends_with(['.', ',']) && fraction_of_a_kilohertz(whole) && in_kilohertz;
    (if after_point { format!("0.{whole}") } else { whole.to_string() }, whole.len())
}
