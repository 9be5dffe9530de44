//! `rh`: the front door for agents that shell out instead of speaking MCP.
//!
//! Scripts depend on its output to the byte, and on its exit codes, which are only 0 and 1.

mod commands;
mod config;
mod endpoints;
mod location;
mod markdown;
mod progress;
mod remote;
mod research;
mod search;
mod service;

use std::{ops::RangeInclusive, path::PathBuf, process::ExitCode};

use clap::{Args, Parser, Subcommand, ValueEnum, error::ErrorKind};

pub(crate) use self::endpoints::check_endpoints;
use self::{config::Config, service::Service};

/// Search the web, research a topic, and keep a library of documents to recall passages from.
#[derive(Parser)]
#[command(name = "rh", version = rabbithole_home::version())]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Where all state is kept [default: $RABBITHOLE_DIR, else ~/.rabbithole]
    #[arg(long, global = true, help_heading = "Configuration")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    flags: config::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Search the web with SearXNG or Tavily
    Search(Search),
    /// Read about a topic, and write a report that cites what was read
    Research(Research),
    /// Add a file, a folder or a URL to the library
    Ingest(Ingest),
    /// Show how an ingest job is doing
    Status(Status),
    /// Stop an ingest job for good, and print its last status
    Cancel { job_id: String },
    /// Find the passages that best answer a query
    Recall(Recall),
    /// List what the library holds
    List {
        /// Print a table instead of JSON
        #[arg(long)]
        text: bool,
    },
    /// Remove a document or a folder from the library
    Forget {
        /// A path, a URL, a file's name, or the id of a document or a job
        what: String,
    },
    /// Print the configuration in force, without its keys
    Config,
}

#[derive(Args)]
struct Search {
    /// Any text. Put -- before one that starts with a dash
    #[arg(required = true)]
    query: Vec<String>,
    /// How many results
    #[arg(short, long, value_name = "N", default_value = "5", allow_hyphen_values = true, value_parser = within(1..=1000))]
    max: usize,
    /// Print markdown instead of JSON
    #[arg(long)]
    text: bool,
}

#[derive(Args)]
struct Research {
    /// A subject or a question
    #[arg(required = true)]
    topic: Vec<String>,
    /// The model plans one search more than this. With 0, the topic is the only search
    #[arg(short, long, value_name = "N", default_value = "2", allow_hyphen_values = true, value_parser = within(0..=10))]
    depth: usize,
    /// How many results of each search to read
    #[arg(long, value_name = "N", default_value = "4", allow_hyphen_values = true, value_parser = within(1..=20))]
    max_results: usize,
    /// Where to look
    #[arg(long, default_value = "web")]
    sources: Sources,
    /// Print JSON, with each source's passages
    #[arg(long)]
    json: bool,
    /// Also open the report as a hole, with its sources as documents that it cites
    #[arg(long)]
    open: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Sources {
    Web,
    Library,
    Both,
}

fn within(range: RangeInclusive<usize>) -> impl Fn(&str) -> Result<usize, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a whole number from {} to {}", range.start(), range.end()))
    }
}

#[derive(Args)]
struct Ingest {
    /// A path or an http(s) address
    source: String,
    /// The media type, where the content does not show it
    #[arg(short, long, value_name = "TYPE")]
    media_type: Option<String>,
    /// Return when the job has ended, and print its last status too
    #[arg(long)]
    wait: bool,
    /// Keep a folder current as its files change
    #[arg(long)]
    watch: bool,
    /// The id of an earlier job, whose document this replaces [default: a new one]
    #[arg(long, value_name = "ID")]
    job_id: Option<String>,
}

#[derive(Args)]
struct Status {
    job_id: String,
    /// Return when the job has ended
    #[arg(long)]
    wait: bool,
    /// For a completed job, also print what was extracted
    #[arg(long)]
    result: bool,
}

#[derive(Args)]
struct Recall {
    /// Any text. Put -- before one that starts with a dash
    #[arg(required = true)]
    query: Vec<String>,
    /// How many passages, up to 50
    #[arg(short = 'k', long, value_name = "N", default_value = "8", allow_hyphen_values = true)]
    top_k: String,
    /// Print markdown instead of JSON
    #[arg(long)]
    text: bool,
    /// Search by keywords, by meaning, or by both [default: hybrid]
    #[arg(long)]
    mode: Option<Mode>,
    /// Search only this file, or the files in this folder
    #[arg(long = "in", value_name = "PATH")]
    within: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    Hybrid,
    Keyword,
    Vector,
}

pub(crate) fn command() -> clap::Command {
    <Arguments as clap::CommandFactory>::command()
}

pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == "--extract") {
        return crate::terminal::exit_code("rh", rabbithole_extract::child::serve().map_err(Into::into));
    }
    let outcome = match Arguments::try_parse() {
        Ok(arguments) => run(arguments),
        Err(message) if message.kind() == ErrorKind::DisplayVersion => {
            commands::print(rabbithole_home::version())
        }
        Err(message) if message.use_stderr() => {
            let usage = message.to_string();
            Err(anyhow::Error::msg(usage.trim_start_matches("error: ").trim_end().to_owned()))
        }
        Err(help) => help.print().map_err(Into::into),
    };
    crate::terminal::exit_code("rh", outcome)
}

fn run(Arguments { command, dir, flags }: Arguments) -> anyhow::Result<()> {
    let config = Config::resolve(flags, dir.clone());
    crate::runtime()?.block_on(async {
        let service = || Service::choose(&config, dir.clone());
        match command {
            Command::Search(search) => search::run(&config, search).await,
            Command::Research(research) => research::run(&config, dir, research).await,
            Command::Ingest(ingest) => commands::ingest(&service()?, ingest).await,
            Command::Status(status) => commands::status(&service()?.for_reading()?, status).await,
            Command::Cancel { job_id } => commands::print_json(&service()?.cancel(&job_id).await?),
            Command::Recall(recall) => commands::recall(&service()?.for_reading()?, recall).await,
            Command::List { text } => commands::list(&service()?.for_reading()?, text).await,
            Command::Forget { what } => commands::forget(&service()?, what).await,
            Command::Config => commands::print_json(&config.without_keys()),
        }
    })
}

fn say(message: impl AsRef<str>) {
    crate::terminal::warn("rh", message.as_ref());
}
