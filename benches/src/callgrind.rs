//! Tells callgrind which frames to count. Until then it runs the program several times faster.

/// Counts the work, in a run under `valgrind --tool=callgrind --instr-atstart=no`.
pub fn instrumented<T>(work: impl FnOnce() -> T) -> T {
    const START: u64 = 0x4354_0004;
    const STOP: u64 = 0x4354_0005;
    request(START);
    let result = work();
    request(STOP);
    result
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn request(code: u64) {
    let arguments = [code, 0, 0, 0, 0, 0];
    // Valgrind's client request. On a real processor the rotations add up to two whole turns, so nothing changes.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(), inout("rdx") 0u64 => _, out("rdi") _,
        );
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn request(_: u64) {}
