//! From a request to a stored document.

mod absent;
mod admit;
mod disks;
mod folder;
mod image;
mod lecture;
mod listing;
mod media;
mod program;
mod queue;
mod read;
mod run;
mod transcriber;
mod transcript;
mod watch;

pub use self::{
    admit::{admit, check, discard_upload, origin_of, upload_origin, url_origin},
    folder::id_for_file,
    lecture::{video_address, video_transcript},
    listing::walk_folder,
    queue::work_the_queue,
    transcriber::Transcribers,
    watch::{Watches, start_watching, stop_watching},
};
