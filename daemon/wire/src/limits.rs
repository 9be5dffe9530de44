//! What the daemon accepts. `docs/limits.md` lists these for users.

const MIB: usize = 1024 * 1024;

pub const CONTENT_BYTES: usize = 10 * MIB;
pub const DOCUMENT_FILE_BYTES: usize = 200 * MIB;
pub const IMPORT_FILE_BYTES: usize = 1024 * MIB;
pub const PDF_PAGES: usize = 2_000;
pub const ASSET_BYTES: usize = 20 * MIB;
pub const ASSETS_PER_CALL: usize = 50;
pub const ASSET_NAME_CHARS: usize = 300;
pub const ATTACHMENTS_PER_ASK: usize = 8;
pub const IMAGES_PER_UPLOAD: usize = 1_000;
pub const TITLE_CHARS: usize = 2_000;
pub const URL_CHARS: usize = 2_000;
pub const ID_CHARS: usize = 200;
pub const QUESTION_CHARS: usize = 100_000;
pub const SELECTION_CHARS: usize = 200_000;
pub const SELECTION_BOXES: usize = 20_000;
pub const SYNTHESIS_CARDS: usize = 1_000;
pub const LEFT_OUT_DOCUMENTS: usize = 1_000;
pub const QUIZ_RESULTS_BYTES: usize = MIB;
/// Room for the largest content even when JSON escaping inflates it.
pub const JSON_BODY_BYTES: usize = 64 * MIB;
pub const FOLDER_FILES: usize = 50_000;
/// A larger file of a folder is read only when it is opened.
pub const FOLDER_FILE_BYTES: usize = MIB;
