//! From bytes in an unknown encoding to text with `\n` line endings.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, REPLACEMENT, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const SAMPLE_BYTES: usize = 64 * 1024;

/// `label` is the charset that a header or the document claims.
pub fn decode(bytes: &[u8], label: Option<&str>) -> String {
    let (text, _) = encoding_of(bytes, label).decode_with_bom_removal(bytes);
    // Old tools pad a file with NULs or end it with Ctrl-Z; others add a second byte order mark.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\x1a']);
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// The start of the file as text, or `None` when it is binary.
pub fn preview(bytes: &[u8], label: Option<&str>) -> Option<String> {
    let text = decode(sample(bytes), label);
    let is_noise = |c: &char| matches!(c, '\0'..='\x06' | '\x0e'..='\x1a' | '\x1c'..='\x1f');
    let noise = text.chars().filter(is_noise).count();
    let only_padding = text.is_empty() && bytes.starts_with(b"\0");
    (noise * 50 <= text.chars().count() && !only_padding).then_some(text)
}

fn sample(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(SAMPLE_BYTES)]
}

fn encoding_of(bytes: &[u8], label: Option<&str>) -> &'static Encoding {
    if let Some(encoding) = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(|| utf16(bytes)) {
        return encoding;
    }
    let claimed = label.and_then(|label| Encoding::for_label(label.trim_matches(['"', '\'']).as_bytes()));
    match claimed {
        // Its bytes are all ASCII, so they would pass for UTF-8.
        Some(encoding) if encoding == ISO_2022_JP => encoding,
        // Labels are often wrong, while valid UTF-8 hardly ever comes about by chance.
        _ if is_mostly_utf8(bytes) => UTF_8,
        Some(encoding) if encoding != UTF_8 && encoding != REPLACEMENT => encoding,
        _ => guess_legacy(bytes),
    }
}

/// Without a byte order mark, UTF-16 shows as a zero in every other byte.
fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (units, _) = sample(bytes).as_chunks::<2>();
    let mostly = |is_ascii: fn(&[u8; 2]) -> bool| {
        let zeros_on_the_wrong_side =
            units.iter().filter(|unit| unit.contains(&0) && !is_ascii(unit)).count();
        let ascii = units.iter().filter(|unit| is_ascii(unit)).count();
        ascii * 10 > units.len() && zeros_on_the_wrong_side * 10 < ascii
    };
    if mostly(|unit| matches!(unit, [b'\t'..=b'~', 0])) {
        Some(UTF_16LE)
    } else {
        mostly(|unit| matches!(unit, [0, b'\t'..=b'~'])).then_some(UTF_16BE)
    }
}

/// One stray byte must not turn every other accent in the file to nonsense.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        if chunk.valid().len() == bytes.len() {
            return true;
        }
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    sound >= broken * 2
}

fn guess_legacy(bytes: &[u8]) -> &'static Encoding {
    // The first accent may come late, so the evidence starts just before it.
    let evidence = sample(&bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(100)..]);
    let mut accents: Vec<u8> = evidence.iter().copied().filter(|byte| !byte.is_ascii()).collect();
    accents.sort_unstable();
    accents.dedup();
    let has_foreign_words = evidence.windows(3).any(|run| run.iter().all(|byte| !byte.is_ascii()));
    // A few lone accents fit many code pages, and the detector would choose among them at random.
    if accents.len() < 5 && !has_foreign_words {
        return WINDOWS_1252;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(evidence, false);
    detector.guess(None, Utf8Detection::Deny)
}
