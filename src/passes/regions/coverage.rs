//! How much of a program's loops the accepted regions cover.

use super::survey::Survey;
use crate::Reason;
use crate::passes::analysis::LoopId;

crate::reasons! {
    /// Figures of what region detection saw and accepted.
    pub(crate) enum Coverage in "region-coverage" on_demand {
        /// Loops in all functions.
        Loops,
        /// Loops inside accepted regions.
        LoopsInRegions,
        /// Accepted regions without a loop.
        RegionsOfDepth0,
        /// Accepted regions whose loops are not nested.
        RegionsOfDepth1,
        /// Accepted regions whose deepest nest has two loops.
        RegionsOfDepth2,
        /// Accepted regions whose deepest nest has three loops.
        RegionsOfDepth3,
        /// Accepted regions whose deepest nest has four loops.
        RegionsOfDepth4,
        /// Accepted regions whose deepest nest has five loops or more.
        DeeperRegions,
        /// The deepest nest of loops in any accepted region.
        DeepestNest: max,
        /// Functions left alone because they are marked `optnone` or `polly.skip.fn`.
        SkippedFunctions,
    }
}

/// The loops of an accepted region.
#[derive(Clone, Copy)]
pub(super) struct Nest {
    pub(super) loops: usize,
    pub(super) depth: u32,
}

/// Counts an accepted region.
pub(super) fn count(survey: &Survey, loops: &[LoopId]) -> Nest {
    let depths = || loops.iter().map(|&id| survey.facts.loops.depth(id));
    let depth = depths().max().zip(depths().min()).map_or(0, |(inner, outer)| inner - outer + 1);
    Coverage::LoopsInRegions.add(loops.len() as u64);
    Coverage::DeepestNest.add(depth.into());
    match depth {
        0 => Coverage::RegionsOfDepth0.count(),
        1 => Coverage::RegionsOfDepth1.count(),
        2 => Coverage::RegionsOfDepth2.count(),
        3 => Coverage::RegionsOfDepth3.count(),
        4 => Coverage::RegionsOfDepth4.count(),
        _ => Coverage::DeeperRegions.count(),
    }
    Nest { loops: loops.len(), depth }
}
