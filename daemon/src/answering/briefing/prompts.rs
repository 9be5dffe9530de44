//! The words that stand for a lens, a mode, a synthesis or a bare image.

use rabbithole_wire::{AskMode, Lens, Origin};

const QUIZ: &str = r#"Quiz me on this. Write three to five questions that test understanding, and nothing else. Favour what I highlighted, asked about or missed before. Write each as a fenced block, either multiple choice or with a hidden answer, and follow it with a line that cites its source:

```check id=q1
{"question": "…", "options": ["…", "…", "…"], "answer": 0, "explanation": "…"}
```
[Source](cite:REF "exact words")

```check id=q2
{"question": "…", "answer": "…"}
```
[Source](cite:REF "exact words")"#;
const TUTOR: &str = "Be my tutor on this, and do not lecture. If I have explained or answered something, say briefly what is \
    right, and correct what is not from the sources, citing them. Then ask me one question that takes me a small step on, \
    and stop there. Give a hint before you give an answer.";

/// The question as an agent reads it: the person's own words, and the style they picked in full.
pub fn spell_out(origin: &Origin) -> String {
    let style = match (origin.lens, &origin.synthesis) {
        _ if origin.mode == Some(AskMode::Quiz) => QUIZ,
        _ if origin.mode == Some(AskMode::Tutor) => TUTOR,
        (Some(lens), _) => lens_prompt(lens),
        (None, Some(_)) => {
            "Write a synthesis of the cards in `sources`: what they establish together, how the ideas \
             connect, where they disagree, and what is still open."
        }
        (None, None) if origin.question.is_empty() => {
            "Look at the attached image and explain how it bears on this."
        }
        (None, None) => return origin.question.clone(),
    };
    format!("{}\n\n{style}", origin.question).trim_start().to_owned()
}

fn lens_prompt(lens: Lens) -> &'static str {
    match lens {
        Lens::Explain => "Explain this clearly: what it means here, how it works and why it matters.",
        Lens::Eli5 => {
            "Explain this like I'm five: simple everyday words, one familiar analogy, and no jargon or formulas."
        }
        Lens::Example => "Show this with one concrete example, worked through step by step with real values.",
        Lens::Deeper => {
            "Go deeper on this, as for an expert: the mechanism underneath, the trade-offs, the edge cases \
             and what the usual account leaves out."
        }
    }
}
