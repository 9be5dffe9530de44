//! Questions that come back, and the log of how the person did.

use macro_rules_attribute::apply;

#[apply(choice)]
#[derive(Default)]
pub enum Grade {
    Again,
    Hard,
    #[default]
    Good,
    Easy,
}

/// What a `check` block asks.
#[apply(record)]
pub struct Quiz {
    pub question: String,
    /// Absent where the answer is hidden and the person grades themselves.
    pub options: Option<Vec<String>>,
    /// With options, the words of the right one.
    pub answer: String,
    pub explanation: Option<String>,
}

/// Where a question's answer can be read.
#[apply(record)]
pub struct QuizSource {
    pub node_id: String,
    pub quote: Option<String>,
    pub page: Option<u32>,
}

#[apply(record)]
pub struct ReviewItem {
    pub id: String,
    pub hole_id: String,
    pub hole_title: String,
    pub node_id: String,
    #[serde(flatten)]
    pub quiz: Quiz,
    pub source: QuizSource,
    pub due_at: String,
}

#[apply(record)]
pub struct ReviewQuery {
    /// Also those that are not due yet.
    pub all: Option<bool>,
    pub limit: Option<u32>,
}

/// Longest due first.
#[apply(record)]
pub struct Review {
    pub items: Vec<ReviewItem>,
    /// How many are due, whatever the limit.
    pub due: u32,
    /// When the first of the others will be.
    pub next_due_at: Option<String>,
}

#[apply(record)]
pub struct NewGrade {
    /// Sending it again grades nothing twice.
    pub id: Option<String>,
    pub grade: Grade,
    /// When it was given, if that was before it could be sent.
    pub at: Option<String>,
    /// Where the person's days turn, such as `Europe/Lisbon`. The daemon's own if absent.
    pub time_zone: Option<String>,
}

#[apply(record)]
pub struct Scheduled {
    pub id: String,
    pub due_at: String,
}

#[apply(record)]
pub struct QuestionPatch {
    pub quiz: Option<Quiz>,
    /// A dropped question keeps its log, and does not come back.
    pub dropped: Option<bool>,
}

/// A card's questions, by whether the person had the answer when last asked.
#[apply(record)]
pub struct Standing {
    pub node_id: String,
    pub solid: u32,
    pub shaky: u32,
}

#[apply(record)]
pub struct Standings {
    pub cards: Vec<Standing>,
}
