//! A last flush for a process that has no [`dump_on_exit`](super::dump_on_exit), such as a test's.

// The standard library has no safe way to run code when the process ends.
#![allow(unsafe_code)]

#[cfg(any(unix, windows))]
pub(super) fn call(hook: extern "C" fn()) {
    // SAFETY: this is the signature in the C library, and `atexit` only stores the pointer.
    unsafe extern "C" {
        safe fn atexit(hook: extern "C" fn()) -> std::ffi::c_int;
    }
    atexit(hook);
}

#[cfg(not(any(unix, windows)))]
pub(super) fn call(_: extern "C" fn()) {}
