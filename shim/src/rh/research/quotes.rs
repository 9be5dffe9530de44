//! The words that a citation quotes. The model names only a source, so the sentence is our choice.

use pulldown_cmark::{Event, Tag, TagEnd};
use rabbithole_text::{first_chars, one_line};
use unicode_segmentation::UnicodeSegmentation;

use super::{evidence::Source, prose, relevance};

const QUOTE_CHARS: usize = 300;
/// Enough of a sentence to know it by.
const OPENING_CHARS: usize = 24;

/// The sentences of a source that the model was shown, as the source has them.
pub struct Quotable(Vec<String>);

impl Quotable {
    pub fn of(source: &Source) -> Self {
        // Passages have lost their footnote marks, so a quote from them would not be found.
        let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).collect::<String>();
        let shown: String = source.passages.iter().map(|passage| letters(&passage.text)).collect();
        let mut sentences = sentences(&source.written);
        sentences.retain(|sentence| shown.contains(first_chars(&letters(sentence), OPENING_CHARS)));
        Self(sentences)
    }

    /// It shares the most words with the claim, which does not make it proof.
    pub fn closest_to(&self, claim: &str) -> Option<&str> {
        let scored = self.0.iter().zip(relevance::scores(claim, self.0.iter()));
        let (best, _) = scored.filter(|(_, score)| *score > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let start = first_chars(best, QUOTE_CHARS);
        Some(start.rsplit_once(' ').filter(|_| start.len() < best.len()).map_or(start, |(words, _)| words))
    }
}

/// Of the prose alone: a heading makes no claim, and code and pictures are not sentences.
fn sentences(markdown: &str) -> Vec<String> {
    let (mut sentences, mut block) = (Vec::new(), String::new());
    for (event, range) in prose::events(markdown) {
        match event {
            Event::Text(text) | Event::Code(text) => block.push_str(&text),
            Event::InlineMath(_) | Event::DisplayMath(_) => block.push_str(&markdown[range]),
            Event::SoftBreak | Event::HardBreak => block.push(' '),
            Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::Image) => block.clear(),
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell) | Event::Start(Tag::List(_)) => {
                sentences
                    .extend(one_line(&block).unicode_sentences().map(|sentence| sentence.trim().to_owned()));
                block.clear();
            }
            _ => {}
        }
    }
    sentences
}

#[cfg(test)]
mod tests {
    use super::{
        super::{
            evidence::{Origin, Passage},
            passages,
        },
        *,
    };

    #[test]
    fn a_quote_is_a_sentence_that_was_shown_as_the_source_has_it() {
        let shown = "# Bits\n\nEach *hash*[\\[3\\]](#n3) sets\na [bit](https://a.example). Keys never leave.";
        let source = Source {
            written: format!("{shown}\n\nUnseen, each hash sets a bit too."),
            passages: vec![Passage { text: passages::clean(shown), ..Passage::default() }],
            ..Source::new(Origin::Web, "Bits")
        };
        let quotable = Quotable::of(&source);
        assert_eq!(quotable.closest_to("Unseen hashes set bits"), Some("Each hash[3] sets a bit."));
        assert_eq!(quotable.closest_to("Cuckoos nest"), None);
    }
}
