//! How an experiment tells what it is doing.

/// Progress callback, called with the name of each compilation as it starts.
pub(crate) type Progress<'p> = &'p (dyn Fn(&str) + Sync);
