//! The library: ingest jobs and recall.
