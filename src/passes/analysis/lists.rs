//! One list per index, all in a single allocation.

/// The values of each key, in the order in which they were given.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Groups `pairs` by key with a counting sort. Every key is below `keys`.
    pub(crate) fn group(keys: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        // Shifted by two, so that filling leaves each list's start in its own slot.
        let mut starts = vec![0_u32; keys + 2];
        let mut filler = None;
        for (key, value) in pairs.clone() {
            starts[key + 2] += 1;
            filler = Some(value);
        }
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut values = filler.map_or_else(Vec::new, |v| vec![v; starts[keys + 1] as usize]);
        for (key, value) in pairs {
            values[starts[key + 1] as usize] = value;
            starts[key + 1] += 1;
        }
        Self { starts, values }
    }

    pub(crate) fn of(&self, key: usize) -> &[T] {
        &self.values[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
