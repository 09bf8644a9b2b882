//! How much memory and how many cores this process can have.

use std::path::Path;

use crate::hardware::address_space_bytes;

/// The least of the machine's memory, its control group's, its Slurm job's, and the process's address space.
pub(super) fn usable_bytes() -> u64 {
    [control_group_bytes(), slurm_bytes(slurm), address_space_bytes()]
        .into_iter()
        .flatten()
        .fold(ram_bytes(), u64::min)
}

/// The cores that Slurm gave this task. Many clusters leave it to the task to keep to its allocation.
pub(super) fn slurm_cores() -> Option<u64> {
    slurm("SLURM_CPUS_PER_TASK").filter(|&cores| cores > 0)
}

/// The smaller of Slurm's per-core and per-node memory limits, which it gives in mebibytes. If the job sets no cores
/// per task, all of its cores on the node count.
fn slurm_bytes(slurm: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    // A size of 0 grants all of the node's memory, says `man sbatch`.
    let positive = |variable| slurm(variable).filter(|&number| number > 0);
    let cores = positive("SLURM_CPUS_PER_TASK").or_else(|| positive("SLURM_CPUS_ON_NODE"));
    let by_core = positive("SLURM_MEM_PER_CPU").map(|each| each.saturating_mul(cores.unwrap_or(1)));
    let mebibytes = by_core.into_iter().chain(positive("SLURM_MEM_PER_NODE")).min()?;
    Some(mebibytes.saturating_mul(1 << 20))
}

fn slurm(variable: &str) -> Option<u64> {
    std::env::var(variable).ok()?.parse().ok()
}

fn ram_bytes() -> u64 {
    const IF_UNKNOWN: u64 = 4 << 30;
    let Ok(mut system) = sysinfo::System::new() else { return IF_UNKNOWN };
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.total_memory()).filter(|&bytes| bytes > 0).unwrap_or(IF_UNKNOWN)
}

/// Reads the control group's limit directly. `sysinfo` finds no limit unless the process's own group has the memory
/// controller, although an ancestor's limit still applies.
fn control_group_bytes() -> Option<u64> {
    let membership = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    tightest_limit(Path::new("/sys/fs/cgroup"), &membership)
}

/// Slurm and systemd set the limit on an ancestor of the process's group, so all of them count.
fn tightest_limit(mount: &Path, membership: &str) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        Path::new(group)
            .ancestors()
            .filter_map(|group| std::fs::read_to_string(root.join(group).join(file)).ok())
            .filter_map(|text| text.trim().parse::<u64>().ok())
            .min()
    };
    membership.lines().filter_map(limit_of).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smaller_of_slurms_limits_counts_unless_it_is_zero() {
        for (per_cpu, per_node, mebibytes) in [
            (100, 250, Some(250)),
            (100, 900, Some(400)),
            (0, 900, Some(900)),
            (100, 0, Some(400)),
            (0, 0, None),
        ] {
            let bytes = slurm_bytes(|variable| match variable {
                "SLURM_MEM_PER_CPU" => Some(per_cpu),
                "SLURM_MEM_PER_NODE" => Some(per_node),
                "SLURM_CPUS_PER_TASK" => Some(4),
                _ => None,
            });
            assert_eq!(bytes.map(|bytes| bytes >> 20), mebibytes, "{per_cpu} and {per_node}");
        }
    }

    #[test]
    fn a_limit_on_an_ancestor_group_counts() {
        let mount = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(mount.path().join("job/step")).unwrap();
        std::fs::write(mount.path().join("job/memory.max"), "4096\n").unwrap();
        std::fs::write(mount.path().join("job/step/memory.max"), "max\n").unwrap();
        assert_eq!(tightest_limit(mount.path(), "3:cpuset:/\n0::/job/step\n"), Some(4096));
        assert_eq!(tightest_limit(mount.path(), "0::/\n"), None);
    }
}
