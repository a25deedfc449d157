//! What the recording of all compilers shares: a compiler's call, the jobs in it, and the plan that records them.

pub(crate) mod arguments;
pub(crate) mod call;
pub(crate) mod driver_call;
pub(crate) mod job;
pub(crate) mod objects;
pub(crate) mod plan;
pub(crate) mod probe;
pub(crate) mod recorder;
pub(crate) mod shims;
#[cfg(test)]
mod tests;
