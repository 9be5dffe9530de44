//! The words that stand for a lens, a synthesis or a bare image.

use rabbithole_wire::{Lens, Origin};

/// The question as an agent reads it: the person's own words, and the style they picked in full.
pub fn spell_out(origin: &Origin) -> String {
    let style = match (origin.lens, &origin.synthesis) {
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
