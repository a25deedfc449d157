//! The inliner's settings, and the two presets.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::policy::Policy;

/// A user's policy, under the name of its type.
#[derive(Clone)]
pub(crate) struct OwnPolicy {
    pub(crate) name: &'static str,
    pub(crate) policy: Arc<dyn Policy + RefUnwindSafe>,
}

impl fmt::Debug for OwnPolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Preset {
    /// Tuned for LLVM IR.
    #[default]
    Default,
    /// The formula and the values of Graal's inliner of 2012.
    Graal,
}

/// `docs/inlining.md` says what each means.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Options {
    preset: Preset,
    #[serde(skip)]
    pub(crate) own_policy: Option<OwnPolicy>,
    pub(super) max_weight: f64,
    pub(super) desired_size: usize,
    pub(super) size_penalty: f64,
    pub(super) penalty_base: f64,
    pub(super) keep_filling: bool,
    pub(super) max_level: u32,
    pub(super) max_recursion: usize,
    pub(super) max_frame: Option<u64>,
    pub(super) max_growth: usize,

    /// Points of ratio and size, by rising ratio.
    pub(super) normal_size: Vec<(f64, f64)>,
    pub(super) min_ratio: f64,
    pub(super) hint_ratio: f64,
    pub(crate) hints: Vec<String>,
    pub(crate) forbid: Vec<String>,
    pub(super) hinted_only: bool,

    pub(super) phi_cost: u32,
    pub(super) call_cost: u32,
    pub(super) argument_cost: u32,
    pub(super) free_instructions: bool,
    pub(super) constant_arguments: bool,

    pub(super) always_inline: bool,
    pub(super) only_call_size: f64,
    pub(super) inlinehint_factor: f64,
    pub(super) hot_share: f64,
    pub(super) hot_size: f64,
    pub(super) cold_size: Option<u32>,
}

impl Options {
    pub(crate) fn of(preset: Preset) -> Self {
        let graal = Self {
            preset,
            own_policy: None,
            max_weight: 1.25,
            desired_size: 3000,
            size_penalty: 1.0,
            penalty_base: 20.0,
            keep_filling: false,
            max_level: 30,
            max_recursion: 1,
            max_frame: None,
            max_growth: 10,
            normal_size: vec![(0.0, 0.0), (0.5, 10.0), (2.0, 35.0), (20.0, 35.0), (40.0, 350.0)],
            min_ratio: 0.01,
            hint_ratio: 1e6,
            hints: Vec::new(),
            forbid: Vec::new(),
            hinted_only: false,
            phi_cost: 5,
            call_cost: 0,
            argument_cost: 0,
            free_instructions: false,
            constant_arguments: false,
            always_inline: false,
            only_call_size: 0.0,
            inlinehint_factor: 1.0,
            hot_share: 0.0,
            hot_size: 0.0,
            cold_size: None,
        };
        match preset {
            Preset::Graal => graal,
            Preset::Default => Self {
                max_weight: 1.0,
                desired_size: 15_000,
                keep_filling: true,
                max_recursion: 0,
                max_frame: Some(4096),
                normal_size: vec![(0.0, 4.0), (0.25, 20.0), (1.0, 45.0), (10.0, 60.0), (40.0, 100.0)],
                phi_cost: 0,
                call_cost: 3,
                argument_cost: 1,
                free_instructions: true,
                constant_arguments: true,
                always_inline: true,
                only_call_size: 3000.0,
                inlinehint_factor: 3.0,
                hot_share: 0.0005,
                hot_size: 500.0,
                cold_size: Some(1),
                ..graal
            },
        }
    }

    /// What the types of the fields leave open.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let limits =
            [self.max_weight, self.size_penalty, self.min_ratio, self.hint_ratio, self.only_call_size];
        let points = self.normal_size.iter().flat_map(|&(ratio, size)| [ratio, size]);
        let mut numbers =
            limits.into_iter().chain([self.inlinehint_factor, self.hot_share, self.hot_size]).chain(points);
        if !numbers.all(|number| number.is_finite() && number >= 0.0) {
            Err("expected a finite number, zero or more")
        } else if self.desired_size == 0 || !(1.0..f64::INFINITY).contains(&self.penalty_base) {
            Err("expected 1 or more")
        } else if self.normal_size.is_empty() || !self.normal_size.is_sorted_by(|a, b| a.0 < b.0) {
            Err("expected points [ratio, size] with rising ratios")
        } else {
            Ok(())
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::of(Preset::Default)
    }
}
