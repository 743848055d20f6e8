//! The words of a query that say little or nothing about its subject.

use tantivy::tokenizer::{Language, RawTokenizer, StopWordFilter, TextAnalyzer};

#[derive(Clone)]
pub struct StopWords {
    /// One for each language other than English.
    filters: Vec<TextAnalyzer>,
}

impl StopWords {
    /// English stop words always apply, because a model may ask in English about a book in any language.
    pub fn new(languages: &[Language]) -> Self {
        let mut filters = Vec::new();
        for &language in languages {
            if language != Language::English
                && let Some(filter) = StopWordFilter::new(language)
            {
                filters.push(
                    TextAnalyzer::builder(RawTokenizer::default())
                        .filter(filter)
                        .build(),
                );
            }
        }
        Self { filters }
    }

    pub fn contains(&mut self, word: &str) -> bool {
        if is_english_stop_word(word) {
            return true;
        }
        self.filters
            .iter_mut()
            .any(|filter| !filter.token_stream(word).advance())
    }
}

/// Returns true for a word that is usually filler but can matter: "eating before a race", "eating during a race".
#[rustfmt::skip]
pub fn is_minor_word(word: &str) -> bool {
    matches!(word,
        "above" | "after" | "bad" | "before" | "below" | "best" | "better" | "big" | "call" | "called" | "come"
        | "comes" | "common" | "down" | "during" | "else" | "enough" | "even" | "find" | "get" | "gets" | "getting"
        | "give" | "giving" | "go" | "goes" | "going" | "gone" | "good" | "got" | "help" | "idea" | "keep" | "know"
        | "let" | "like" | "look" | "lot" | "lots" | "make" | "makes" | "matter" | "matters" | "may" | "mean" | "means"
        | "meant" | "need" | "needs" | "never" | "off" | "one" | "out" | "over" | "people" | "point" | "put" | "real"
        | "right" | "say" | "says" | "seem" | "seems" | "still" | "take" | "tell" | "thing" | "things" | "think" | "try"
        | "under" | "up" | "us" | "want" | "way" | "well" | "went" | "without" | "worth" | "wrong")
}

#[rustfmt::skip]
pub(super) fn is_english_stop_word(word: &str) -> bool {
    matches!(word,
        "a" | "about" | "actually" | "again" | "all" | "also" | "am" | "an" | "and" | "any" | "anybody" | "anyone"
        | "anything" | "anyway" | "are" | "as" | "at" | "basically" | "be" | "because" | "been" | "being" | "between"
        | "both" | "bother" | "but" | "by" | "can" | "could" | "did" | "do" | "does" | "doing" | "done" | "each"
        | "ever" | "everybody" | "everyone" | "everything" | "few" | "for" | "from" | "further" | "gonna" | "had"
        | "has" | "have" | "having" | "he" | "her" | "here" | "him" | "his" | "how" | "i" | "if" | "in" | "into" | "is"
        | "it" | "its" | "itself" | "just" | "many" | "maybe" | "me" | "might" | "more" | "most" | "much" | "my"
        | "myself" | "no" | "nor" | "not" | "of" | "ok" | "okay" | "on" | "once" | "only" | "or" | "other" | "our"
        | "own" | "please" | "pretty" | "quite" | "really" | "s" | "same" | "shall" | "she" | "should" | "so" | "some"
        | "somebody" | "someone" | "something" | "stuff" | "such" | "supposed" | "t" | "than" | "thanks" | "that"
        | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this" | "those" | "through" | "to" | "too"
        | "until" | "very" | "wanna" | "was" | "we" | "were" | "what" | "when" | "where" | "whether" | "which"
        | "while" | "who" | "whom" | "whose" | "why" | "will" | "with" | "wondering" | "would" | "you" | "your"
        | "yourself")
}
