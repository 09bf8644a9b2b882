//! `compare --slurm`: the shards of an experiment as one job array.

use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::{Command, Stdio};

use itertools::Itertools;

use crate::compare::units;
use crate::{Error, Result};

/// The highest task number that Slurm takes unless its `MaxArraySize` was raised.
const USUAL_MOST_TASKS: u32 = 1000;

/// The highest that any `MaxArraySize` allows.
pub(super) const MOST_TASKS: u32 = 4_000_000;

/// A job array whose task K runs shard K.
pub(super) struct Job {
    /// For each size: the program and its arguments, all but `--shard`.
    pub commands: Vec<Vec<String>>,
    /// The folder that the command runs in.
    pub directory: String,
    pub shards: u32,
    /// The shards to run, in ascending order.
    pub tasks: Vec<u32>,
    pub cores: usize,
}

impl Job {
    /// The batch script. Its directives hold only numbers, since no quoting makes text safe there.
    pub fn script(&self) -> Result<String> {
        let (Self { shards, cores, .. }, array) = (self, self.array());
        let directory = quote(&self.directory)?;
        let mut commands = Vec::new();
        for words in &self.commands {
            let words: Vec<_> = words.iter().map(|word| quote(word)).try_collect()?;
            commands.push(format!(
                "{} \\\n    --shard=\"$SLURM_ARRAY_TASK_ID/{shards}\"",
                words.join(" \\\n    ")
            ));
        }
        let commands = commands.join(" &&\n");
        Ok(format!(
            "#!/bin/sh
#SBATCH --job-name=deepen
#SBATCH --array={array}
#SBATCH --ntasks=1
#SBATCH --cpus-per-task={cores}
cd {directory} || exit 1
{commands}
"
        ))
    }

    /// The tasks as `1-3,7`.
    fn array(&self) -> String {
        let ranges = self.tasks.chunk_by(|a, b| a + 1 == *b);
        let ends =
            |tasks: &[u32]| RangeInclusive::new(tasks[0].into(), tasks[tasks.len() - 1].into());
        ranges.map(|tasks| units::range(&ends(tasks))).join(",")
    }

    /// Hands the job to `sbatch`, with the logs going to `folder`. Options on its command line win
    /// over the script's directives, so `arguments` have the last word.
    pub fn submit(&self, folder: &str, arguments: &[String], wait: bool) -> Result<()> {
        let (script, mut sbatch) = (self.script()?, Command::new("sbatch"));
        // Unlike `--output`, `--chdir` takes a `%` in the name literally.
        sbatch.arg(format!("--chdir={folder}")).stdin(Stdio::piped());
        if wait {
            // Standard output is for the report.
            sbatch.arg("--wait").stdout(io::stderr());
        }
        let mut sbatch = sbatch.args(arguments).spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::Failed(
                "sbatch is not on the PATH; `--print-script` writes the job for submitting elsewhere"
                    .to_owned(),
            ),
            _ => Error::io("sbatch", error),
        })?;
        // If sbatch refuses its arguments it never reads this, and its status tells why.
        let written = sbatch.stdin.take().map(|mut input| input.write_all(script.as_bytes()));
        let status = sbatch.wait().map_err(|error| Error::io("sbatch", error))?;
        if status.success() {
            return written.unwrap_or(Ok(())).map_err(|error| Error::io("sbatch", error));
        }
        // With `--wait`, a failed task also sets the status, so it cannot be distinguished from a refused job.
        let mut cause = if wait {
            format!("the job was refused, or a task failed ({status}); its logs are in {folder}")
        } else {
            format!("sbatch refused the job ({status})")
        };
        if self.tasks.last().is_some_and(|&last| last > USUAL_MOST_TASKS) {
            cause += "; an array ends at task 1000 unless the cluster's MaxArraySize allows more";
        }
        Err(Error::Failed(cause))
    }
}

/// `path` made absolute, as text for a script.
pub(super) fn absolute(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path).map_err(|error| Error::io(path.display(), error))?;
    absolute.into_os_string().into_string().map_err(|_| {
        Error::Invalid(format!("{}: a batch script needs paths in UTF-8", path.display()))
    })
}

/// Writes a file in `folder`, and gives its path. Tasks of an earlier submission may be reading it, so it is
/// replaced in one step.
pub(super) fn store(folder: &str, name: &str, text: &str) -> Result<String> {
    let path = Path::new(folder).join(name);
    let write = || {
        fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        file.persist(&path).map_err(|failure| failure.error)
    };
    write().map_err(|error| Error::io(path.display(), error))?;
    absolute(&path)
}

/// `text` as one word of the shell.
fn quote(text: &str) -> Result<Cow<'_, str>> {
    shlex::try_quote(text).map_err(|error| Error::Invalid(format!("{text:?}: {error}")))
}
