//! Turns files as people save them into markdown, and PDFs into text and images.

mod error;
mod job;
mod output;

pub use error::{ErrorKind, ExtractError};
pub use job::{CropJob, Job, Quad, ReadJob, Region, RenderJob, RenderSize};
pub use output::{Asset, Crop, Document, Format, Output, Page, PageText, Picture, RenderedPage, Rendering};

/// What a child process reports to its parent.
pub type Outcome = Result<Output, ExtractError>;

pub fn run(job: Job) -> Outcome {
    let (Job::Read(ReadJob { name, .. })
    | Job::Render(RenderJob { name, .. })
    | Job::Crop(CropJob { name, .. })) = job;
    let cause = format!("This build has no reader for “{name}”.");
    Err(ExtractError::new(ErrorKind::Unsupported, cause, "Paste its text instead."))
}
