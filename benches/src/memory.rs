//! Memory as the system counts it, which treats Rust and C alike.

/// Runs a function, and gives the bytes by which it grew the resident heap. Zero anywhere but Linux with glibc.
pub fn growth<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let before = resident();
    let result = work();
    ((resident() - before).max(0.0), result)
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn resident() -> f64 {
    unsafe extern "C" {
        safe fn malloc_trim(keep: usize) -> i32;
    }
    // Otherwise one engine would grow for free into what the last one freed.
    malloc_trim(0);
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
    line.and_then(|line| line.split_whitespace().next()?.parse::<f64>().ok()).unwrap_or(0.0) * 1024.0
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn resident() -> f64 {
    0.0
}
