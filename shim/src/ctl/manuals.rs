//! Shell completions and man pages, made from the command lines themselves.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result};
use clap::{Command, CommandFactory, ValueEnum};
use clap_complete::Shell;
use clap_mangen::Man;
use serde_json::json;

use super::output::{Report, count};
use crate::whole_files::Drafts;

/// Kept by hand, because this crate may not link the daemon.
const DAEMON_PAGE: &str = include_str!("../../../packaging/man/rabbitholed.1");

#[derive(Clone, Copy, ValueEnum)]
pub enum Program {
    Rabbitholectl,
    Rh,
}

pub fn completions(shell: Shell, program: Program) -> Result<Report> {
    let mut command = match program {
        Program::Rabbitholectl => super::Arguments::command(),
        Program::Rh => crate::rh::command(),
    };
    let name = command.get_name().to_owned();
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, name, &mut script);
    io::stdout().write_all(&script)?;
    Ok(Report::SILENT)
}

pub fn write(folder: &Path) -> Result<Report> {
    let mut pages = vec![("rabbitholed.1".to_owned(), DAEMON_PAGE.as_bytes().to_vec())];
    for program in [super::Arguments::command(), crate::rh::command(), crate::mcp::command()] {
        let mut program = program.disable_help_subcommand(true);
        program.build();
        render(&program, &mut pages)?;
    }
    let save = || {
        let mut drafts = Drafts::default();
        pages.iter().try_for_each(|(name, page)| drafts.add(&folder.join(name), page.as_slice()))?;
        drafts.put_in_place()
    };
    save().with_context(|| format!("{} cannot be written to. Choose another folder", folder.display()))?;
    Ok(Report {
        json: json!({ "pages": pages.iter().map(|(name, _)| folder.join(name).display().to_string()).collect::<Vec<_>>() }),
        text: format!("Wrote {} to {}", count(pages.len(), "man page"), folder.display()),
    })
}

fn render(command: &Command, pages: &mut Vec<(String, Vec<u8>)>) -> io::Result<()> {
    let man = Man::new(command.clone()).source(format!("Rabbithole {}", rabbithole_home::version()));
    let mut page = Vec::new();
    man.render(&mut page)?;
    pages.push((man.get_filename(), page));
    command.get_subcommands().filter(|inner| !inner.is_hide_set()).try_for_each(|inner| render(inner, pages))
}
