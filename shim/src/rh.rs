//! `rh`: the front door for agents that shell out instead of speaking MCP.

use std::process::ExitCode;

use clap::Parser;

/// The front door to Rabbithole's library. This version has no library, and so no commands:
/// `rabbitholectl` opens, asks and searches from a shell.
#[derive(Parser)]
#[command(name = "rh", version = rabbithole_home::version(), arg_required_else_help = true)]
struct Arguments;

pub fn main() -> ExitCode {
    let Err(message) = Arguments::try_parse() else { return ExitCode::SUCCESS };
    message.print().ok();
    if message.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
