//! `rabbitholectl`: the front door for people and scripts.

mod canvas;
mod cards;
mod daemon;
mod doctor;
mod edit;
mod files;
mod holes;
mod logs;
mod manuals;
mod output;
mod responders;
mod review;
mod service;
mod setup;
mod trash;

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, Parser, Subcommand, ValueEnum};
use rabbithole_home::Home;

use self::output::Report;
use crate::client::Daemon;

/// Open, ask and manage Rabbithole from a shell.
#[derive(Parser)]
#[command(name = "rabbitholectl", version = rabbithole_home::version())]
#[command(after_help = "HOLE is an id, the start of an id, or a title.")]
struct Arguments {
    /// Where all state is kept [default: $RABBITHOLE_DIR, else ~/.rabbithole]
    #[arg(long, global = true)]
    dir: Option<PathBuf>,
    /// Print JSON for scripts
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make a hole from a document and show it
    Open(Open),
    /// Add a document to a hole
    Add(Add),
    /// Show a hole again, and print what to say to an agent
    Resume {
        /// [default: the newest]
        hole: Option<String>,
        #[command(flatten)]
        browser: Browser,
    },
    /// Open the example hole, which comes with answers
    Tour(Browser),
    /// List holes, newest first
    List {
        /// List the deleted holes instead
        #[arg(long)]
        trash: bool,
    },
    /// Print a hole's cards
    Show { hole: String },
    /// Ask a question, as on the canvas
    Ask(Ask),
    /// Correct a card; what it said before stays as a version
    Edit(edit::Arguments),
    /// List the questions that are due, or grade one
    Review(review::Arguments),
    /// End the sessions of the agents on a hole
    Done { hole: String },
    /// Find cards by their words
    Search(Search),
    /// Give a hole a new title
    Rename { hole: String, title: String },
    /// Move a hole to the trash
    Delete { hole: String },
    /// Bring a hole back from the trash
    Restore {
        hole: String,
        /// Bring back this deleted branch of it instead
        #[arg(long, value_name = "ID")]
        node: Option<String>,
    },
    /// Destroy a hole, or all that is in the trash, for good
    Erase(Erase),
    /// Take in a hole's JSON, a .rabbithole file, an exported page, or a folder of them
    Import { path: PathBuf },
    /// Write a hole to a file
    Export(Export),
    /// Say whether the daemon runs, without starting it
    Status,
    /// Start the daemon
    Start,
    /// Stop the daemon, and end the calls of waiting agents
    Stop,
    /// Replace the daemon with a fresh one; agents notice nothing
    Restart,
    /// Sign every browser out
    SignOut,
    /// Copy everything to a folder, while the daemon runs
    Backup {
        /// A new or empty folder [default: one under backups/ in the Rabbithole folder]
        folder: Option<PathBuf>,
    },
    /// Register Rabbithole with the agents installed here
    Setup(setup::Arguments),
    /// Manage the models that answer when no agent is there
    #[command(subcommand)]
    Responder(responders::Command),
    /// Have systemd or launchd look after the daemon
    #[command(subcommand)]
    Service(service::Command),
    /// Check the installation, and say how to fix what is wrong
    Doctor,
    /// Print the end of the daemon's log
    Logs(logs::Arguments),
    /// Print a completion script for a shell
    Completions {
        shell: clap_complete::Shell,
        #[arg(default_value = "rabbitholectl")]
        program: manuals::Program,
    },
    /// Write the man pages of all four programs to a folder
    Manuals { folder: PathBuf },
}

impl Command {
    /// These do not put a backup that was moved or copied to use.
    fn only_reads(&self, home: &Home) -> bool {
        if let Self::Resume { .. } = self {
            // A folder that 0.1.0 ran in cannot be told from a copy of it, and its canvas must go on working.
            return home.last_run().is_none_or(|run| run.dir.is_some());
        }
        matches!(
            self,
            Self::List { .. }
                | Self::Show { .. }
                | Self::Search(_)
                | Self::Export(_)
                | Self::Status
                | Self::Stop
                | Self::Doctor
                | Self::Logs(_)
                | Self::Responder(responders::Command::List)
        )
    }
}

#[derive(Args)]
struct Erase {
    #[arg(required_unless_present = "trash")]
    hole: Option<String>,
    /// Erase every deleted hole and branch
    #[arg(long, conflicts_with = "hole")]
    trash: bool,
    /// Go ahead, although it cannot be undone
    #[arg(long)]
    yes: bool,
}

#[derive(Args)]
struct Open {
    /// A file, a folder, an http(s) address, arxiv:ID, doi:DOI, or - for stdin
    source: String,
    /// [default: the document's own]
    #[arg(long)]
    title: Option<String>,
    #[command(flatten)]
    browser: Browser,
}

#[derive(Args)]
struct Add {
    hole: String,
    /// A file, a folder, an http(s) address, arxiv:ID, doi:DOI, or - for stdin
    source: String,
    /// [default: the document's own]
    #[arg(long)]
    title: Option<String>,
}

#[derive(Args)]
struct Browser {
    /// Only print the link, as RABBITHOLE_NO_BROWSER=1 does
    #[arg(long)]
    no_browser: bool,
}

#[derive(Args)]
struct Ask {
    hole: String,
    /// May be left out with --lens or --mode
    #[arg(required_unless_present_any = ["lens", "mode"])]
    question: Option<String>,
    /// The words to ask about
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    quote: Option<String>,
    /// The card to branch from [default: the root]
    #[arg(long, value_name = "ID")]
    node: Option<String>,
    /// Put it to every document of the hole, not to one card
    #[arg(long, conflicts_with_all = ["node", "quote"])]
    whole_hole: bool,
    /// A document not to draw on, by its card's id or its title; may be repeated
    #[arg(long, value_name = "DOCUMENT")]
    leave_out: Vec<String>,
    #[arg(long)]
    lens: Option<Lens>,
    /// Be quizzed or tutored, in place of an answer
    #[arg(long)]
    mode: Option<Mode>,
    /// Address it to one responder
    #[arg(long, value_name = "NAME")]
    responder: Option<String>,
    /// Wait for the answer and print it
    #[arg(long)]
    wait: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lens {
    Explain,
    Eli5,
    Example,
    Deeper,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    Quiz,
    Tutor,
}

#[derive(Args)]
struct Export {
    hole: String,
    #[arg(long, default_value = "rabbithole")]
    format: Format,
    /// The file to write, or - for stdout. For obsidian, a folder
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Put your notes in an html export too
    #[arg(long, conflicts_with = "no_notes")]
    notes: bool,
    /// Leave your notes out, whatever the format
    #[arg(long)]
    no_notes: bool,
    /// For obsidian, replace files of the same names
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Everything, for another Rabbithole to import
    Rabbithole,
    /// One page that works offline
    Html,
    /// One document
    Markdown,
    /// Linked notes and a canvas
    Obsidian,
    /// The quizzes, for Anki to import
    Anki,
}

#[derive(Args)]
struct Search {
    #[arg(required = true)]
    words: Vec<String>,
    /// Search only this hole
    #[arg(long)]
    hole: Option<String>,
    /// The most cards to list
    #[arg(long, default_value_t = 20)]
    limit: usize,
}

pub fn main() -> ExitCode {
    let Arguments { dir, json, command } = Arguments::parse();
    let outcome = || -> anyhow::Result<()> {
        let home = Home::locate(dir)?;
        let daemon = Daemon::new(if command.only_reads(&home) { home.for_reading()? } else { home });
        Ok(crate::runtime()?.block_on(run(&daemon, command, json))?.print(json)?)
    };
    crate::terminal::exit_code("rabbitholectl", outcome())
}

async fn run(daemon: &Daemon, command: Command, json: bool) -> anyhow::Result<Report> {
    match command {
        Command::Open(open) => files::open(daemon, open).await,
        Command::Add(add) => files::add(daemon, add).await,
        Command::Resume { hole, browser } => canvas::resume(daemon, hole, browser).await,
        Command::Tour(browser) => canvas::tour(daemon, browser).await,
        Command::List { trash: false } => holes::list(daemon).await,
        Command::List { trash: true } => trash::list(daemon).await,
        Command::Show { hole } => cards::show(daemon, &hole).await,
        Command::Ask(ask) => cards::ask(daemon, ask).await,
        Command::Edit(arguments) => edit::run(daemon, arguments).await,
        Command::Review(arguments) => review::run(daemon, arguments).await,
        Command::Done { hole } => holes::done(daemon, &hole).await,
        Command::Search(search) => cards::search(daemon, search).await,
        Command::Rename { hole, title } => holes::rename(daemon, &hole, title).await,
        Command::Delete { hole } => trash::delete(daemon, &hole).await,
        Command::Restore { hole, node: None } => trash::restore(daemon, &hole).await,
        Command::Restore { hole, node: Some(node) } => trash::restore_branch(daemon, &hole, &node).await,
        Command::Erase(erase) => trash::erase(daemon, erase).await,
        Command::Import { path } => files::import(daemon, path).await,
        Command::Export(export) => files::export(daemon, export).await,
        Command::Status => Ok(daemon::report(daemon.status().await?)),
        Command::Start => Ok(daemon::report(Some(daemon.get("/status").await?))),
        Command::Stop => daemon::stop(daemon).await,
        Command::Restart => daemon::restart(daemon).await,
        Command::SignOut => daemon::sign_out(daemon).await,
        Command::Setup(_) | Command::Service(_) if daemon.home().backup().is_some() => {
            anyhow::bail!("That folder is a backup. Copy it to another folder, and name that one.")
        }
        Command::Backup { folder } => daemon::backup(daemon, folder).await,
        Command::Setup(arguments) => setup::run(daemon.home(), arguments, json),
        Command::Responder(command) => responders::run(daemon, command).await,
        Command::Service(command) => service::run(daemon, command).await,
        Command::Doctor => doctor::run(daemon, json).await,
        Command::Logs(arguments) => logs::run(daemon.home(), arguments, json).await,
        Command::Completions { shell, program } => manuals::completions(shell, program),
        Command::Manuals { folder } => manuals::write(&folder),
    }
}
