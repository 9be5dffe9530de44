//! `rabbithole-mcp`: one agent's MCP server, on stdio. Only this folder knows rmcp.

mod arguments;
mod catalogue;
mod finding;
mod hosts;
mod listening;
mod server;
mod stdin;
mod tasks;
mod tools;

use std::{path::PathBuf, process::ExitCode, time::Duration};

use clap::Parser;
use rabbithole_home::Home;
use rmcp::{ServiceExt, service::ServerInitializeError, transport::async_rw::AsyncRwTransport};
use tokio_util::sync::CancellationToken;

use self::{server::Server, tools::Shim};

/// Rabbithole's MCP server. An agent's host runs it and speaks to it on stdin and stdout.
#[derive(Parser)]
#[command(name = "rabbithole-mcp", version = rabbithole_home::version())]
struct Options {
    /// Where all state is kept [default: $RABBITHOLE_DIR, else ~/.rabbithole]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Block this long before returning keep_listening [default: as long as the host allows]
    #[arg(long, env = "RABBITHOLE_MAX_BLOCK_MS", value_name = "MS", value_parser = milliseconds)]
    max_block_ms: Option<Duration>,
    /// Report progress this often while blocked [default: 15000]
    #[arg(long, env = "RABBITHOLE_PROGRESS_INTERVAL_MS", value_name = "MS", value_parser = milliseconds)]
    progress_interval_ms: Option<Duration>,
    /// Print the canvas's link on stderr instead of opening it, as RABBITHOLE_NO_BROWSER=1 does
    #[arg(long)]
    no_browser: bool,
}

/// An empty variable reads as zero, and zero as not set.
fn milliseconds(text: &str) -> Result<Duration, std::num::ParseIntError> {
    let count: u32 = if text.is_empty() { 0 } else { text.parse()? };
    Ok(Duration::from_millis(count.into()))
}

pub(crate) fn command() -> clap::Command {
    <Options as clap::CommandFactory>::command()
}

pub fn main() -> ExitCode {
    let options = Options::parse();
    let result = crate::runtime().map_err(anyhow::Error::from).and_then(|runtime| {
        let result = runtime.block_on(serve(options));
        // Waiting for the thread that reads stdin could hang for ever.
        runtime.shutdown_background();
        result
    });
    crate::terminal::exit_code("rabbithole-mcp", result)
}

async fn serve(options: Options) -> anyhow::Result<()> {
    let host_left = CancellationToken::new();
    let server = Server {
        shim: Shim::new(Home::locate(options.dir)?, options.no_browser || crate::browser::is_disabled())
            .into(),
        tasks: Default::default(),
        max_block: options.max_block_ms.filter(|time| !time.is_zero()),
        progress_interval: options.progress_interval_ms.filter(|time| !time.is_zero()),
        host_left: host_left.clone(),
    };
    // With no cap here, a message that is too long reaches its tool, which says so.
    let transport = AsyncRwTransport::new_server(stdin::mended(host_left), tokio::io::stdout());
    match server.serve(transport.with_max_line_length(usize::MAX)).await {
        Ok(running) => Ok(running.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
