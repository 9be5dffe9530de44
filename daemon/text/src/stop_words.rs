//! English words that say nothing of a subject: articles, pronouns, auxiliaries, prepositions.

use std::{collections::HashSet, sync::LazyLock};

const WORDS: &str = "\
    a about above after again against all also am an and any anyone anything are as at be because been \
    before being below between both but by can cannot could did do does doing done down during each either \
    else ever few for from further had has have having he her here hers herself him himself his how however \
    i if in into is it its itself just may me might more most much must my myself neither no nor not of off \
    on once only onto or other our ours ourselves out over own s same shall she should so some someone \
    something such t than that the their theirs them themselves then there these they this those through \
    thus to too under until up upon us very was we were what when where whether which while who whom whose \
    why will with within without would yet you your yours yourself";

pub fn is_stop_word(word: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| WORDS.split(' ').collect());
    SET.contains(word)
}
