//! Installs a seccomp filter: system calls outside `ALLOWED_SYSCALLS` return `EPERM`.

use anyhow::Result;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

/// IO on open descriptors, memory management, the clock, signals and exit.
const ALLOWED_SYSCALLS: [libc::c_long; 19] = [
    libc::SYS_read,
    libc::SYS_write,
    libc::SYS_writev,
    libc::SYS_close,
    libc::SYS_brk,
    libc::SYS_mmap,
    libc::SYS_mremap,
    libc::SYS_mprotect,
    libc::SYS_madvise,
    libc::SYS_munmap,
    libc::SYS_futex,
    libc::SYS_getrandom,
    libc::SYS_clock_gettime,
    libc::SYS_restart_syscall,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_sigaltstack,
    libc::SYS_exit,
    libc::SYS_exit_group,
];

/// Applies to the calling thread, which can then create no other.
pub fn install_seccomp_filter() -> Result<()> {
    let default_action = if cfg!(profiling) {
        // The instrumented server of `scripts/build-release` writes its profile at exit, and never ships.
        SeccompAction::Log
    } else {
        // Returning an error instead of killing the process lets a newer libc or tokio try an optional system call.
        SeccompAction::Errno(libc::EPERM as u32)
    };
    let rules = ALLOWED_SYSCALLS.map(|syscall| (syscall, Vec::new())).into();
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, default_action, SeccompAction::Allow, architecture)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::net::TcpListener;
    use std::process::Command;

    #[test]
    fn filter_denies_open_bind_and_exec() {
        let attempts = || {
            let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
            let attempts = [
                File::open(manifest).map(drop),
                TcpListener::bind("127.0.0.1:0").map(drop),
                Command::new("true").status().map(drop),
            ];
            attempts.map(|attempt| attempt.map_err(|error| error.raw_os_error()))
        };
        assert_eq!(attempts(), [Ok(()); 3]);
        let filtered_thread = std::thread::spawn(move || {
            super::install_seccomp_filter()
                .map(|()| attempts())
                .unwrap()
        });
        assert_eq!(filtered_thread.join().unwrap(), [Err(Some(libc::EPERM)); 3]);
    }
}
