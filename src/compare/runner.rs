//! One process's share of the runs.

use std::time::{Duration, UNIX_EPOCH};

use super::contenders::Contender;
use super::design::{Design, VERSION};
use super::run_file::RunFile;
use super::settings::Machine;
use super::units::printable;
use super::{Record, Runs};
use crate::puzzle::Rng;
use crate::{Error, Result};

const TASK: &str = "comparing";

pub(crate) struct Runner {
    design: Design,
    runs: Runs,
    file: Option<RunFile>,
    /// The fields that all its records share.
    common: Record,
    /// The runs of the shard, and those of them that are done.
    pub total: u64,
    pub done: u64,
}

impl Runner {
    /// Reads the runs that are stored already.
    pub fn new(design: Design) -> Result<Self> {
        let (runs, file) = design.open_output()?;
        let common = Record {
            experiment: Some(design.experiment.clone()),
            settings: Some(design.settings.to_json()?),
            version: Some(VERSION.to_owned()),
            machine: Some(Machine::this().to_json()?),
            started: UNIX_EPOCH.elapsed().ok().map(|time| time.as_micros() as u64),
            ..Record::default()
        };
        for warning in runs.warnings() {
            design.contenders.setup.progress().warn(warning);
        }
        let (total, missing) = design.progress(design.shard, &runs);
        Ok(Self { design, runs, file, common, total, done: total - missing })
    }

    /// Does the runs that are missing.
    pub fn finish(mut self) -> Result<Runs> {
        let outcome = self.run_all();
        self.design.contenders.setup.progress().finish(TASK);
        let closed = self.file.map_or(Ok(()), RunFile::close);
        outcome.and(closed).map(|()| self.runs)
    }

    /// Contenders take turns on each instance, so that a machine that drifts slows all alike. Their
    /// order is shuffled, so that none always inherits the caches that another has warmed.
    fn run_all(&mut self) -> Result<()> {
        let turns = self.design.contenders.all.iter().cloned();
        let mut turns: Vec<_> = turns.map(|contender| (contender, Duration::ZERO)).collect();
        let mut rng = Rng::new(0);
        for repeat in 1..=self.design.settings.repeats {
            for number in self.design.shard.instances(self.design.instances.len()) {
                rng.shuffle(&mut turns);
                for (contender, charged) in &mut turns {
                    if !self.runs.contains(number as u64, &contender.name, repeat) {
                        self.design
                            .contenders
                            .setup
                            .progress()
                            .advance(TASK, self.done, self.total);
                        let record = self.run(contender, charged, number, repeat);
                        self.store(&record.map_err(|error| self.blame(contender, number, error))?)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// One verified run. `charged` is the set-up that earlier records of `contender` account for.
    fn run(
        &mut self,
        contender: &Contender,
        charged: &mut Duration,
        number: usize,
        repeat: u32,
    ) -> Result<Record> {
        let Design { puzzle, instances, contenders, .. } = &mut self.design;
        let instance = &instances[number - 1];
        let prepared = contenders.prepare(contender, instance)?;
        let setup = prepared.saturating_sub(std::mem::replace(charged, prepared));
        let answer = contenders.solve(&contender.strategy, instance, &contenders.limits)?;
        answer.verify()?;
        let Record { experiment, settings, version, machine, started, .. } = self.common.clone();
        Ok(Record {
            setup_seconds: (setup + answer.setup_time()).as_secs_f64(),
            contender: Some(contender.name.clone()),
            repeat: Some(repeat),
            text: Some(instance.text()),
            experiment,
            settings,
            version,
            machine,
            started,
            ..Record::new(puzzle, number as u64, &answer)
        })
    }

    /// A run is stored even if it contradicts another, as either may be the wrong one. That way
    /// the file fails every later reading too.
    fn store(&mut self, record: &Record) -> Result<()> {
        if let Some(file) = &mut self.file {
            file.append(record)?;
        }
        self.done += 1;
        self.runs.add(record, "")
    }

    fn blame(&self, contender: &Contender, number: usize, error: Error) -> Error {
        let text = self.design.instances[number - 1].text();
        let place = printable(&format!("{} on instance {number} ({text})", contender.name));
        match error {
            Error::Failed(cause) => Error::Failed(format!("{place}: {cause}")),
            Error::Unsupported(cause) => Error::Unsupported(format!("{place}: {cause}")),
            other => other,
        }
    }
}
