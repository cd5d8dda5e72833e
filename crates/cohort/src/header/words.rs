//! The vocabulary of column names and row labels.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::{Conduction, Ear, Stage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Word {
    Ear(Ear),
    Conduction(Conduction),
    Stage(Stage),
    /// The first of several tests, which need not lead to a treatment.
    Baseline,
    Hertz,
    Kilo,
    Frequency,
    Level,
    Visit,
    /// Days in one unit of time.
    Days(u32),
    /// What a stage may be before or after. By itself it names a test with the implant on.
    Implant,
    /// Pure-tone audiometry to some, the pure-tone average to others.
    Pta,
    /// Cancels the other test that follows it, as in "without hearing aid".
    Without,
    /// Adds nothing.
    Filler,
    /// Names something that is no unaided pure-tone threshold.
    OtherTest,
    Unknown,
}

pub(super) const MONTH_DAYS: u32 = 30;

const VOCABULARY: &[(Word, &str)] = &[
    (
        Word::Ear(Ear::Right),
        "r right rt re ad od rechts rechtes droite droit derecho der dx destro direito 右 右耳",
    ),
    (
        Word::Ear(Ear::Left),
        "l left lt le lft as os og oi oe li links linkes gauche izquierdo izq sx sinistro esquerdo 左 左耳",
    ),
    (
        Word::Conduction(Conduction::Air),
        "a ac air ll luft luftleitung lg luchtgeleiding ca va insert inserts headphone headphones \
         earphone earphones phones tdh 气导",
    ),
    (
        Word::Conduction(Conduction::Bone),
        "b bc bone kl knochen knochenleitung bg beengeleiding co vo vibrator oscillator 骨导",
    ),
    (Word::Stage(Stage::Pre), "pre pré bef before prä prae vor avant antes 术前"),
    (Word::Baseline, "baseline initial"),
    (Word::Stage(Stage::Post), "post aft after final followup follow fu nach après apres después 术后"),
    (Word::Hertz, "hz hertz"),
    (Word::Kilo, "k khz"),
    (Word::Frequency, "f fr freq variable frequency frequencies frequenz fréquence frequence frecuencia"),
    (
        Word::Level,
        "db hl dbhl htl ht th thr thld ptt thres thresh threshold thresholds level levels value result intensity \
         schwelle hörschwelle pegel seuil umbral",
    ),
    (Word::Visit, "v t visit time timepoint session wave"),
    (Word::Days(1), "d day days"),
    (Word::Days(7), "w wk wks week weeks"),
    (Word::Days(MONTH_DAYS), "m mo mos month months"),
    (Word::Days(12 * MONTH_DAYS), "y yr yrs year years"),
    (Word::Implant, "ci implant implantation"),
    (Word::Pta, "pta"),
    (Word::Without, "without ohne sans"),
    (
        Word::Filler,
        "x ear ears side ohr oreille oido oído conduction conducted cond op operative operation surgery treatment \
         tx up hearing audio audiogram audiometry audiometric aud pure tone pt unaided masked unmasked at in of test \
         affected operated loss operativ opératoire operatoire operatorio operatoria operatório therapy therapie \
         behandlung traitement tratamiento with mit avec stimulus conductor",
    ),
    (
        Word::OtherTest,
        "ucl ull ldl mcl discomfort uncomfortable comfortable aided aid aids ha hg hörgerät sf ff soundfield field \
         retest repeat avg average mean median sd diff difference change shift gain gap abg mask masking \
         noise reflex ar art oae dpoae teoae abr assr tymp tympanometry srt speech spl tinnitus low high",
    ),
];

static WORDS: LazyLock<HashMap<&str, Word>> = LazyLock::new(|| {
    VOCABULARY
        .iter()
        .flat_map(|&(word, spellings)| spellings.split(' ').map(move |spelling| (spelling, word)))
        .collect()
});
const LONGEST_WORD: usize = 16;

/// Splits letters that run together, such as `rbone` or `befair`, into the fewest known words.
pub(super) fn split(letters: &str) -> Vec<Word> {
    // For each position: the fewest words that spell the rest, and how many of them are single letters.
    let mut best: Vec<Option<(Vec<Word>, usize)>> = vec![None; letters.len() + 1];
    best[letters.len()] = Some((Vec::new(), 0));
    for (at, _) in letters.char_indices().rev() {
        best[at] = (at + 1..=letters.len().min(at + LONGEST_WORD))
            .filter_map(|end| {
                let (rest, singles) = best[end].as_ref()?;
                let word = *WORDS.get(letters.get(at..end)?)?;
                Some(([&[word], rest.as_slice()].concat(), singles + usize::from(end == at + 1)))
            })
            .min_by_key(|(words, singles)| (words.len(), *singles));
    }
    // Single letters spell too many ordinary words: "lab", "real", "lat".
    let is_anchored =
        |words: &[Word]| words.iter().any(|word| matches!(word, Word::Stage(_) | Word::Baseline));
    match best.swap_remove(0) {
        Some((words, singles)) if singles < 2 || words.len() == 2 || is_anchored(&words) => words,
        _ => vec![Word::Unknown],
    }
}
