//! The log: one file of bounded size, and the one before it.

use std::sync::Mutex;

use file_rotate::{ContentLimit, FileRotate, compression::Compression, suffix::AppendCount};
use rabbithole_home::Home;
use tracing::Level;
use tracing_subscriber::{filter::LevelFilter, fmt::layer, prelude::*};

const FILE_BYTES: usize = 2 << 20;

pub fn start(home: &Home) {
    let limit = ContentLimit::BytesSurpassed(FILE_BYTES);
    let file = FileRotate::new(home.log(), AppendCount::new(1), limit, Compression::None, None);
    let to_file =
        layer().with_writer(Mutex::new(file)).with_ansi(false).with_target(false).log_internal_errors(false);
    // Whoever starts the daemon sees its warnings. A fatal error is printed by `main`.
    let warnings = std::io::stderr.with_min_level(Level::WARN).with_max_level(Level::WARN);
    let to_starter = layer().with_writer(warnings).with_ansi(false).with_target(false).without_time();
    tracing_subscriber::registry().with(to_file).with(to_starter).with(LevelFilter::INFO).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}
