//! `deepen cache`: the stored tables.

use std::fmt::Write;

use clap::Subcommand;
use indicatif::HumanBytes;

use super::session::{Session, Status};
use crate::heuristic::cache::{self, CachedTable};
use crate::{Error, Result};

#[derive(Debug, Subcommand)]
pub(super) enum Cache {
    /// Show each stored table and its size
    List,
    /// Delete the stored tables, and no other file
    Clear,
}

impl Cache {
    pub fn run(self, session: &Session) -> Result<Status> {
        let folder = cache::default_folder()
            .ok_or_else(|| Error::Failed("there is no cache folder: set DEEPEN_CACHE".into()))?;
        let mut text = String::new();
        let summary = match self {
            Self::List => {
                let tables = cache::list(&folder)?;
                for table in &tables {
                    let size = HumanBytes(table.bytes()).to_string();
                    let _ = writeln!(text, "{size:>11}  {}", name(table));
                }
                format!("{} in", summarise(&tables))
            }
            Self::Clear => format!("deleted {} from", summarise(&cache::clear(&folder)?)),
        };
        let _ = writeln!(text, "{summary} {}", folder.display());
        session.console.print(&text)?;
        Ok(Status::Done)
    }
}

/// The table's key, cut to one harmless line: it may be a user's text, and long.
fn name(table: &CachedTable) -> String {
    const LONGEST: usize = 100;
    let file = table.path().file_name().unwrap_or_default().display();
    let name = table.key().map_or_else(|| format!("(damaged) {file}"), String::from);
    let more = if name.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("{name:.LONGEST$}{more}").replace(char::is_control, " ")
}

fn summarise(tables: &[CachedTable]) -> String {
    let bytes = HumanBytes(tables.iter().map(CachedTable::bytes).sum());
    format!("{} table{} ({bytes})", tables.len(), if tables.len() == 1 { "" } else { "s" })
}
