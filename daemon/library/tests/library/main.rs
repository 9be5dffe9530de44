//! The library through its public API, on real SQLite or Postgres, ffmpeg and tesseract.

mod backend;
mod cancelling;
mod disks;
mod embedding;
mod folders;
mod forgetting;
mod held;
mod in_process;
mod ingest;
mod languages;
mod local_model;
mod media;
mod order;
mod random;
mod recall;
mod servers;
mod settings;
mod storage;
mod support;
